package io.secchi.catalog.summary;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TableName;
import io.secchi.catalog.Timestamps;
import io.secchi.catalog.duckdb.ArrowResults;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.DuckDbArrowInput;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.lake.SidecarFolder;
import io.secchi.catalog.read.SidecarFolderScan;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Problems;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RowVectors;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;

/** Runs {@link CurrentStateSql} over the sidecars of one table, with no server and no cache. */
public record CurrentStateReader(DuckDBConnection connection, BufferAllocator memory) {
  private static final int BATCH_ROWS = 4096;
  private static final String PROBLEMS = "problems";

  /** A sidecar that cannot be read becomes a finding. */
  public static CurrentState read(
      Storage storage, TableName table, Instant now, BufferAllocator memory) {
    // With no folder to spill to, no value of a sidecar reaches the disk.
    try (DuckDBConnection connection =
        DuckDb.inMemory(Map.of("threads", "1", "temp_directory", ""))) {
      return new CurrentStateReader(connection, memory).read(storage, table, now);
    } catch (SQLException | IOException e) {
      throw SecchiException.unavailable("Cannot work out the state of " + table, e);
    }
  }

  private CurrentState read(Storage storage, TableName table, Instant now)
      throws SQLException, IOException {
    Row problem =
        Row.EMPTY.withTable(table).withWord(Problems.PROBLEM, Problems.Problem.UNREADABLE);
    List<Row> problems = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      SidecarFolderScan<String> scan = load(storage, SidecarFolder.of(table, kind));
      scan.unreadable()
          .forEach(
              (file, cause) ->
                  problems.add(
                      problem.with(Problems.PATH, file.path()).with(Problems.MESSAGE, cause)));
    }
    try (VectorSchemaRoot rows = RowVectors.toVectors(Problems.COLUMNS, problems, memory)) {
      append(create(PROBLEMS, Problems.COLUMNS), rows);
    }
    String tables =
        "(SELECT %s AS connector, %s AS table_name)"
            .formatted(SqlText.literal(table.connector()), SqlText.literal(table.table()));
    String noConfig = "(SELECT *, NULL::VARCHAR AS owner FROM " + tables + ")";
    for (String statement :
        CurrentStateSql.statements(
            CurrentStateReader::history,
            tables,
            noConfig,
            PROBLEMS,
            "make_timestamptz(" + Timestamps.toMicros(now) + ")")) {
      DuckDb.execute(connection, statement);
    }
    return new CurrentState(
        rows(CurrentStateTable.TABLE_STATUS).stream().findFirst(),
        rows(CurrentStateTable.FINDINGS),
        rows(CurrentStateTable.INCIDENTS));
  }

  /** The other kinds are read only to learn whether they can be. */
  private SidecarFolderScan<String> load(Storage storage, SidecarFolder folder) {
    if (!CurrentStateSql.KINDS.contains(folder.kind())) {
      return SidecarFolderScan.of(storage, folder, memory, () -> "", (table, decoded) -> {});
    }
    Supplier<String> emptyTable = () -> create(history(folder.kind()), folder.kind().columns());
    return SidecarFolderScan.of(
        storage, folder, memory, emptyTable, (table, decoded) -> append(table, decoded.rows()));
  }

  private String create(String table, List<Column<?>> columns) {
    try {
      DuckDb.execute(
          connection,
          "CREATE OR REPLACE TABLE %s (%s)".formatted(table, SqlText.definitions(columns)));
      return table;
    } catch (SQLException e) {
      throw SecchiException.unavailable("Cannot load " + table, e);
    }
  }

  private void append(String table, VectorSchemaRoot rows) {
    try {
      DuckDbArrowInput.execute(
          connection, rows, memory, "INSERT INTO " + table + " FROM " + DuckDbArrowInput.RELATION);
    } catch (SQLException e) {
      throw SecchiException.unavailable("Cannot load " + table, e);
    }
  }

  private List<Row> rows(CurrentStateTable table) throws SQLException, IOException {
    List<Row> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(CurrentStateSql.rows(table));
        ArrowReader batches = ArrowResults.reader(result, memory, BATCH_ROWS)) {
      ArrowResults.forEach(
          batches, batch -> rows.addAll(RowVectors.toRows(table.columns(), batch)));
    }
    return rows;
  }

  private static String history(Kind kind) {
    return "history_" + kind.suffix();
  }
}
