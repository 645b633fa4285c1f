package io.secchi.measure.run;

import static java.util.concurrent.CompletableFuture.supplyAsync;

import io.secchi.catalog.storage.ParallelRequests;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.table.Spc;
import io.secchi.catalog.table.Stats;
import io.secchi.drift.load.LoadHistory;
import io.secchi.measure.config.TableConfig;
import io.secchi.measure.spc.ChartBaselines;
import io.secchi.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * What a table's sidecars say of its earlier runs.
 *
 * @param warnings a sentence for each file whose rows are missing
 */
record StoredHistory(
    AnnotationHistory annotations,
    MeasureCheckpoint checkpoint,
    ChartBaselines baselines,
    StoredPartitions partitions,
    StoredEvidence evidence,
    LoadHistory loads,
    List<String> warnings) {
  private static final List<Column<?>> POINTS =
      List.of(RunColumns.PARTITION_PATH, RunColumns.DATA_VERSION, Spc.SERIES_ID, Spc.LATEST_VALUE);

  static StoredHistory read(TableSidecarReader rows, TableConfig config, MeasureRequest request) {
    AnnotationHistory annotations = rows.annotations();
    // The results of a thousand partitions take longer to read than a new one takes to measure.
    boolean isPartitioned = !config.partitionBy().isEmpty();
    Executor threads = isPartitioned ? ParallelRequests.THREADS : Runnable::run;
    CompletableFuture<ChartBaselines> baselines =
        supplyAsync(() -> baselines(rows, config), threads);
    CompletableFuture<LoadHistory> loads =
        supplyAsync(() -> config.readsLoads() ? loads(rows) : new LoadHistory(), threads);
    CompletableFuture<Map<Optional<String>, List<Row>>> stats =
        supplyAsync(
            () -> rows.newestByPartition(Kind.STATS, RunColumns.DATA_VERSION, Stats.SCHEMA_JSON),
            threads);
    CompletableFuture<StoredEvidence> evidence =
        stats.thenApplyAsync(
            newest -> StoredEvidence.read(rows, newest.values(), request.writes()), threads);
    CompletableFuture<StoredPartitions> partitions =
        stats.thenApplyAsync(
            newest -> isPartitioned ? StoredPartitions.read(rows, newest) : StoredPartitions.none(),
            threads);
    ParallelRequests.await(baselines, loads, evidence, partitions);
    List<String> warnings = new ArrayList<>();
    rows.unreadable()
        .forEach(
            (path, cause) ->
                warnings.add(
                    "%s %s, which cannot be read: %s"
                        .formatted(
                            path.contains("__" + Kind.SPC.suffix() + "/")
                                ? "The baselines lack"
                                : "The earlier evidence lacks",
                            path,
                            cause)));
    return new StoredHistory(
        annotations,
        MeasureCheckpoint.last(annotations),
        baselines.join(),
        partitions.join(),
        evidence.join(),
        loads.join(),
        warnings);
  }

  private static ChartBaselines baselines(TableSidecarReader rows, TableConfig config) {
    return rows.gather(
        Kind.SPC,
        POINTS,
        () -> new ChartBaselines(config.partitionBy(), config.spc(), config.zone()),
        ChartBaselines::add);
  }

  private static LoadHistory loads(TableSidecarReader rows) {
    return rows.gather(
        Kind.FINGERPRINTS, Kind.FINGERPRINTS.columns(), LoadHistory::new, LoadHistory::add);
  }

  /** Whether the table's last run saw these very files. */
  boolean hasSeen(TableSnapshot files, List<String> partitionBy) {
    if (checkpoint.revision() > 0) {
      return checkpoint.dataVersion().equals(files.version());
    }
    return partitionBy.isEmpty()
        ? evidence
            .stats()
            .filter(row -> files.version().equals(row.get(RunColumns.DATA_VERSION)))
            .isPresent()
        : files.partitionsAndEmptyLoads(partitionBy).entrySet().stream()
            .allMatch(entry -> partitions.isJudged(entry.getKey(), entry.getValue()));
  }
}
