package io.secchi.drift.load;

import io.secchi.catalog.table.Fingerprints;
import io.secchi.catalog.table.Fingerprints.LoadKind;
import io.secchi.catalog.table.RunColumns;
import io.secchi.table.CommitRange;
import io.secchi.table.TableSchema;
import io.secchi.table.TableSnapshot;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells the newest load of a table that has a log, and no partitions, from the commits since the
 * last one. A compaction or a delete is no load.
 *
 * @param loads the stored ones, oldest first
 */
record CommittedLoads(TableSnapshot table, List<StoredLoad> loads, String runId, Instant now) {
  Load newest(TableSchema schema) {
    if (loads.isEmpty()) {
      return fresh(LoadKind.WHOLE_TABLE, table);
    }
    StoredLoad last = loads.get(loads.size() - 1);
    Optional<CommitRange> range =
        Optional.ofNullable(last.row().get(Fingerprints.COMMIT_KEY))
            .flatMap(table.commit().orElseThrow().log()::since);
    if (range.map(CommitRange::bringsRows).orElseGet(() -> !isAllOf(last))) {
      return range
          .flatMap(commits -> commits.newFiles(table))
          .filter(own -> !own.files().equals(table.dataFiles()))
          .map(
              own ->
                  fresh(
                      own.isUpsert() ? LoadKind.UPSERT : LoadKind.APPEND, table.only(own.files())))
          .orElseGet(() -> fresh(LoadKind.WHOLE_TABLE, table));
    }
    if (!LoadSchema.of(schema).equals(last.schema())) {
      return Load.fresh(runId, LoadKind.SCHEMA, table, table, last.arrivedAt(), loads);
    }
    return Load.again(last, table, filesOf(last), loads.subList(0, loads.size() - 1));
  }

  private Load fresh(LoadKind kind, TableSnapshot files) {
    return Load.fresh(runId, kind, table, files, LoadHistory.arrival(files, loads, now), loads);
  }

  private boolean isAllOf(StoredLoad load) {
    return table.version().equals(load.row().get(RunColumns.DATA_VERSION));
  }

  /** Where they are not all as they were, the table stands for them, under their version. */
  private TableSnapshot filesOf(StoredLoad load) {
    if (load.is(LoadKind.WHOLE_TABLE) || load.is(LoadKind.SCHEMA)) {
      return table;
    }
    TableSnapshot own = new FileHashes(table).select(Set.copyOf(load.fileHashes())::contains);
    return own.files().size() == load.files()
        ? own
        : table.withRowsOf(load.row().require(RunColumns.DATA_VERSION));
  }
}
