package io.secchi.measure.upkeep;

import static java.util.stream.Collectors.groupingBy;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TableName;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.lake.SidecarFolder;
import io.secchi.catalog.samples.ErrorSampleFiles;
import io.secchi.catalog.table.Runs.Operation;
import io.secchi.catalog.text.MessageText;
import io.secchi.catalog.upkeep.FolderRewriteResult;
import io.secchi.catalog.upkeep.FolderRewriter;
import io.secchi.catalog.write.SidecarWriter;
import io.secchi.measure.config.ProviderTables;
import io.secchi.measure.config.TableSelector;
import io.secchi.measure.run.MissingConfig;
import io.secchi.measure.run.TableSidecarReader;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** Compacts and vacuums sidecars, table by table. One table's failure leaves the others done. */
public final class SidecarMaintenance implements AutoCloseable {
  private final Lake lake;
  private final BufferAllocator memory = new RootAllocator();
  private final SidecarWriter writer;
  private final FolderRewriter rewriter;

  public SidecarMaintenance(Lake lake) {
    this.lake = lake;
    this.writer = new SidecarWriter(lake.storage());
    this.rewriter = new FolderRewriter(lake.storage(), writer, memory);
  }

  /**
   * Merges each kind of sidecar into one file, for these {@code connector[.table]} names or all.
   */
  public void compact(List<String> names, Consumer<MaintenanceResult> results) {
    select(names)
        .forEach(
            (table, folders) -> {
              MaintenanceJob job = new MaintenanceJob(table, folders);
              job.each(kind -> true, rewriter::merge);
              results.accept(
                  job.record(
                      writer,
                      Operation.COMPACTION,
                      "Compacted %s into %s."
                          .formatted(
                              MessageText.count(
                                  job.size(FolderRewriteResult::before).files(), "file"),
                              MessageText.count(job.size(FolderRewriteResult::after).files()))));
            });
  }

  /**
   * Drops the runs that are older than {@code keep} and that nothing needs.
   *
   * @throws SecchiException before anything is changed, if a config is wrong
   */
  public void vacuum(
      ProviderTables providers,
      Duration keep,
      boolean dryRun,
      Consumer<MaintenanceResult> results) {
    Instant cutoff = Instant.now().minus(keep);
    SortedMap<TableName, List<SidecarFolder>> tables = select(List.of());
    tables.keySet().forEach(providers::configOf);
    tables.forEach(
        (table, folders) -> {
          TableSidecarReader stored = new TableSidecarReader(lake.storage(), table, memory);
          Optional<MissingConfig> lost =
              MissingConfig.of(table, providers, stored)
                  .filter(unused -> !stored.annotations().isRetired());
          if (lost.isPresent()) {
            results.accept(
                new MaintenanceResult(
                    table, "Not vacuumed.", List.of(), List.of(lost.get().message())));
            return;
          }
          MaintenanceJob job = new MaintenanceJob(table, folders);
          String summary =
              new TableVacuum(
                      table,
                      providers,
                      LivePartitions.of(providers.find(table)),
                      cutoff,
                      dryRun,
                      stored,
                      rewriter,
                      new ErrorSampleFiles(lake.storage(), memory))
                  .run(job);
          results.accept(
              dryRun ? job.result(summary) : job.record(writer, Operation.VACUUM, summary));
        });
  }

  @Override
  public void close() {
    memory.close();
  }

  private SortedMap<TableName, List<SidecarFolder>> select(List<String> names) {
    Map<String, Map<String, List<SidecarFolder>>> found = new HashMap<>();
    Function<String, Map<String, List<SidecarFolder>>> tablesOf =
        connector ->
            found.computeIfAbsent(
                connector,
                unused ->
                    lake.sidecarFolders(connector).stream()
                        .collect(groupingBy(f -> f.table().table())));
    SortedMap<TableName, List<SidecarFolder>> selected = new TreeMap<>();
    for (TableName table :
        TableSelector.of(names, lake.connectors(), c -> tablesOf.apply(c).keySet())) {
      selected.put(table, tablesOf.apply(table.connector()).get(table.table()));
    }
    return selected;
  }
}
