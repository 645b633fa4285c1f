package io.secchi.sql.export;

import static java.util.stream.Collectors.joining;

import io.secchi.catalog.duckdb.SqlText;
import io.secchi.sql.schema.CatalogColumn;
import io.secchi.sql.schema.ExportableTable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces tables in the connection's current schema. A table's rows are deleted and copied in
 * anew, so that its views and grants survive, and its readers never wait or see it empty.
 */
final class PostgresTransaction {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresTransaction.class);

  /** "secchi" in ASCII: the advisory lock with which exports to one database take turns. */
  private static final long EXPORT_LOCK = 0x736563636869L;

  private final Connection connection;
  private final PGConnection postgres;
  private final String schema;

  /** Begins it. The caller commits, or else closes the connection. */
  PostgresTransaction(Connection connection) throws SQLException {
    this.connection = connection;
    postgres = connection.unwrap(PGConnection.class);
    connection.setAutoCommit(false);
    // Under a stricter default, DELETE would miss the rows of the export that this one waited for.
    execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
    execute(
        "SELECT set_config('lock_timeout', '60s', true) WHERE current_setting('lock_timeout') = '0'");
    execute("SELECT pg_advisory_xact_lock(" + EXPORT_LOCK + ")");
    String current = connection.getSchema();
    if (current == null) {
      throw new SQLException(
          "no schema of the search path exists and is open to this user. Name one with currentSchema= in the URL");
    }
    schema = current;
  }

  void replace(PreparedExportTable table) throws SQLException, IOException {
    String name = SqlText.identifier(schema) + "." + SqlText.identifier(table.name());
    List<CatalogColumn> columns = table.asset().columns();
    if (columnsOf(name)
        .containsAll(columns.stream().map(PostgresTransaction::definition).toList())) {
      if (isPublishedWithoutIdentity(name)) {
        identifyByWholeRow(name);
      }
      execute("DELETE FROM " + name);
    } else {
      create(name, table.asset());
    }
    PostgresCopyWriter text = new PostgresCopyWriter(columns);
    String names =
        columns.stream().map(column -> SqlText.identifier(column.name())).collect(joining(", "));
    CopyIn copy = postgres.getCopyAPI().copyIn("COPY " + name + " (" + names + ") FROM STDIN");
    try (ArrowReader batches = table.rows()) {
      while (batches.loadNextBatch()) {
        byte[] lines = text.of(batches.getVectorSchemaRoot());
        copy.writeToCopy(lines, 0, lines.length);
      }
    }
    copy.endCopy();
    if (text.changedValues() > 0) {
      LOG.warn(
          "PostgreSQL cannot store the character NUL, so it is U+FFFD in {} of the values of {}.",
          text.changedValues(),
          table.name());
    }
  }

  /** Without CASCADE: a table of another shape stays, and the export fails, if a view needs it. */
  private void create(String name, ExportableTable asset) throws SQLException {
    execute("DROP TABLE IF EXISTS " + name);
    execute(
        asset.columns().stream()
            .map(PostgresTransaction::definition)
            .collect(joining(", ", "CREATE TABLE " + name + " (", ")")));
    identifyByWholeRow(name);
    StringJoiner comments =
        new StringJoiner("; ").add(comment("TABLE " + name, asset.description()));
    for (CatalogColumn column : asset.columns()) {
      String subject = "COLUMN " + name + "." + SqlText.identifier(column.name());
      comments.add(comment(subject, column.description()));
    }
    execute(comments.toString());
  }

  /** PostgreSQL refuses to delete from a published table whose rows have no identity. */
  private void identifyByWholeRow(String table) throws SQLException {
    execute("ALTER TABLE " + table + " REPLICA IDENTITY FULL");
  }

  /** Altering a table takes its owner and waits for its readers, so it is done only if needed. */
  private boolean isPublishedWithoutIdentity(String table) throws SQLException {
    String sql =
        """
        SELECT FROM pg_class JOIN pg_publication_tables ON schemaname = ? AND tablename = relname
          JOIN pg_publication USING (pubname)
        WHERE pg_class.oid = to_regclass(?) AND relreplident = 'd' AND pubdelete
          AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = pg_class.oid AND indisprimary)""";
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, schema);
      statement.setString(2, table);
      try (ResultSet rows = statement.executeQuery()) {
        return rows.next();
      }
    }
  }

  private String comment(String subject, String text) throws SQLException {
    return "COMMENT ON " + subject + " IS '" + postgres.escapeLiteral(text) + "'";
  }

  /** Each as {@link #definition} writes it; none if there is no such table. */
  private Set<String> columnsOf(String table) throws SQLException {
    String sql =
        """
        SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
        WHERE attrelid = to_regclass(?) AND relkind IN ('r', 'p') AND attnum > 0 AND NOT attisdropped""";
    Set<String> columns = new HashSet<>();
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, table);
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          columns.add(SqlText.identifier(rows.getString(1)) + " " + rows.getString(2));
        }
      }
    }
    return columns;
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static String definition(CatalogColumn column) {
    return SqlText.identifier(column.name())
        + " "
        + switch (PostgresCopyWriter.typeOf(column)) {
          case TEXT -> "text";
          case JSON -> "jsonb";
          case REAL -> "double precision";
          case COUNT -> "bigint";
          case FLAG -> "boolean";
          case INSTANT -> "timestamp with time zone";
          case INTEGER -> "integer";
          case DATE -> "date";
          case LOCAL_TIME -> "timestamp without time zone";
          case TIME_OF_DAY -> "time without time zone";
          case BINARY -> "bytea";
        };
  }
}
