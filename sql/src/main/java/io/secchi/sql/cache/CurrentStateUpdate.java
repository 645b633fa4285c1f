package io.secchi.sql.cache;

import io.secchi.catalog.TableName;
import io.secchi.catalog.Timestamps;
import io.secchi.catalog.summary.CurrentStateSql;
import io.secchi.catalog.summary.CurrentStateTable;
import io.secchi.catalog.table.Annotations;
import io.secchi.catalog.table.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One transaction that derives the {@link CurrentStateTable}s anew for the tables whose sidecars or
 * config have changed, or that have turned stale. It is apart from {@link CacheUpdate}, because it
 * reads a table's whole history, which is loaded over many rounds and which few queries wait for.
 */
record CurrentStateUpdate(CacheTransaction transaction, CacheContent content) {
  /** A config names its tables in any letter case. */
  private static final String IS_OUTDATED =
      "(lower(connector), lower(table_name)) IN (SELECT lower(connector), lower(table_name) FROM %s)"
          .formatted(CacheTables.OUTDATED);

  void configure(Map<TableName, Optional<String>> owners) throws SQLException {
    List<Row> named = new ArrayList<>();
    owners.forEach(
        (table, owner) ->
            named.add(Row.EMPTY.withTable(table).with(Annotations.OWNER, owner.orElse(null))));
    transaction.createTemporary("named", CacheTables.CONFIGURED_COLUMNS, named);
    transaction.execute(
        """
        INSERT INTO %1$s SELECT connector, table_name
        FROM ((FROM named EXCEPT FROM %2$s) UNION (FROM %2$s EXCEPT FROM named));
        DELETE FROM %2$s; INSERT INTO %2$s FROM named"""
            .formatted(CacheTables.OUTDATED, CacheTables.CONFIGURED));
  }

  /** Returns the last instant at which the result holds, if nothing but the time changes. */
  Instant apply() throws SQLException {
    String status = CacheTables.state(CurrentStateTable.TABLE_STATUS);
    transaction.execute(
        "INSERT INTO %s SELECT connector, table_name FROM %s WHERE stale_at < now()"
            .formatted(CacheTables.OUTDATED, status));
    if (transaction.hasRows("FROM " + CacheTables.OUTDATED)) {
      derive();
    }
    String next = "SELECT epoch_us(stale_at) FROM %s WHERE stale_at IS NOT NULL ORDER BY 1 LIMIT 1";
    List<Long> micros = transaction.query(next.formatted(status), row -> row.getLong(1));
    return micros.isEmpty() ? Instant.MAX : Timestamps.fromMicros(micros.get(0));
  }

  private void derive() throws SQLException {
    // By file, because a table's files lie together and DuckDB can skip the rest by their ids.
    transaction.execute(
        "CREATE TEMPORARY TABLE outdated_files AS SELECT file_id, kind FROM "
            + outdated(CacheTables.FILES));
    for (String statement :
        CurrentStateSql.statements(
            kind ->
                "(FROM %s WHERE file_id IN (SELECT file_id FROM outdated_files WHERE kind = '%s'))"
                    .formatted(CacheTables.history(kind), kind.suffix()),
            outdated(CacheUpdate.TABLES),
            outdated(CacheTables.CONFIGURED),
            outdated(ProblemRows.DISCREET),
            "now()",
            content.incidents)) {
      transaction.execute(statement);
    }
    for (CurrentStateTable table : CurrentStateTable.values()) {
      transaction.execute(
          "DELETE FROM %1$s WHERE %2$s; INSERT INTO %1$s %3$s"
              .formatted(CacheTables.state(table), IS_OUTDATED, CurrentStateSql.rows(table)));
    }
    transaction.execute("DELETE FROM " + CacheTables.OUTDATED);
  }

  private static String outdated(String relation) {
    return "(FROM " + relation + " WHERE " + IS_OUTDATED + ")";
  }
}
