package io.secchi.measure.run;

import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.table.Spc;
import io.secchi.catalog.table.Stats;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.config.TableConfig;
import io.secchi.measure.spc.Baselines;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;

/**
 * What a table's sidecars say of its earlier runs.
 *
 * @param warnings a sentence for each file whose rows are missing
 */
record StoredHistory(
    Baselines baselines,
    StoredPartitions partitions,
    StoredEvidence evidence,
    List<String> warnings) {
  private static final List<Column<?>> POINTS =
      List.of(
          RunColumns.RUN_ID,
          RunColumns.CAPTURED_AT,
          RunColumns.PARTITION_PATH,
          RunColumns.DATA_VERSION,
          Spc.SERIES_ID,
          Spc.LATEST_VALUE);

  static StoredHistory read(
      Storage storage, ProviderTable table, Request request, BufferAllocator memory) {
    TableConfig config = table.config();
    StoredRows rows = new StoredRows(storage, table.name(), memory);
    Baselines baselines =
        rows.gather(
            Kind.SPC,
            POINTS,
            () -> new Baselines(config.partitionBy(), config.spc(), config.zone()),
            Baselines::add);
    List<String> warnings = new ArrayList<>();
    rows.unreadable()
        .forEach(
            (path, cause) ->
                warnings.add("The baselines lack " + path + ", which cannot be read: " + cause));
    StoredRows more = new StoredRows(storage, table.name(), memory);
    boolean partitioned = !config.partitionBy().isEmpty();
    Map<Optional<String>, List<Row>> stats =
        request.writes() || partitioned
            ? more.newestByPartition(Kind.STATS, RunColumns.DATA_VERSION, Stats.SCHEMA_JSON)
            : Map.of();
    StoredEvidence evidence =
        request.writes() ? StoredEvidence.read(more, stats.values()) : StoredEvidence.none();
    more.unreadable()
        .forEach(
            (path, cause) ->
                warnings.add(
                    "The earlier evidence lacks " + path + ", which cannot be read: " + cause));
    return new StoredHistory(
        baselines,
        partitioned ? StoredPartitions.read(rows, stats) : StoredPartitions.none(),
        evidence,
        warnings);
  }
}
