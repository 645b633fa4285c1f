package io.secchi.measure.run;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TableName;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.table.Annotations;
import io.secchi.catalog.table.RunColumns.Lifecycle;
import io.secchi.catalog.write.SidecarWriter;
import io.secchi.engine.Engine;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.config.ProviderTables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Measures tables and records the results. One thread uses it at a time. */
public final class LakeMeasurer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LakeMeasurer.class);

  /** Follows a run. */
  public interface Listener {
    /**
     * A table or a partition is about to be measured, after {@code done} of {@code total} tables.
     */
    default void starting(String subject, int done, int total) {}

    /** The results of a table, or of one of its partitions, are stored. */
    void finished(TableResult result);

    /** All that the run has to write of a table is written. Not called if it writes nothing. */
    default void recorded(ProviderTable table) {}
  }

  private final Storage storage;
  private final Engine engine;
  private final BufferAllocator memory = new RootAllocator();
  private final SidecarWriter writer;

  /** Spares a watch the reading of a missing table's annotations at every look. */
  private final Map<TableName, Boolean> wasMeasured = new HashMap<>();

  /** The caller keeps owning the engine. */
  public LakeMeasurer(Lake lake, Engine engine) {
    this.storage = lake.storage();
    this.engine = engine;
    this.writer = new SidecarWriter(storage);
  }

  /**
   * The tables that the names stand for, with those that were measured and whose folder is gone.
   */
  public List<ProviderTable> select(ProviderTables providers, List<String> names) {
    return providers.select(
        names,
        table ->
            wasMeasured.computeIfAbsent(
                table,
                unused ->
                    new TableSidecarReader(storage, table, memory)
                        .annotations()
                        .newest(Annotations.Source.MEASURE)
                        .isPresent()));
  }

  /**
   * Measures the tables of a request. There is a result for each table or partition.
   *
   * @throws SecchiException before anything is written, if the request or a config is wrong
   */
  public List<TableResult> run(
      ProviderTables providers, MeasureRequest request, MeasureRun run, Listener listener) {
    List<ProviderTable> tables = select(providers, request.names());
    Map<String, String> unlisted = request.names().isEmpty() ? providers.unlisted() : Map.of();
    if (tables.isEmpty() && unlisted.isEmpty()) {
      throw providers.nothingFound();
    }
    request.requireFit(tables);
    tables.forEach(table -> table.requireRunnableOn(engine));
    if (request.names().isEmpty()) {
      providers.idleConfigs().forEach(path -> LOG.warn("{} applies to no table.", path));
    }
    List<TableResult> results = new ArrayList<>(run(providers, tables, request, run, listener));
    // Tables that nobody could list must not pass for tables with no failure.
    unlisted.forEach(
        (connector, outage) -> {
          TableResult all =
              new TableResult.Unmeasured(
                  new TableName(connector, "*"), Optional.empty(), outage, true);
          results.add(all);
          listener.finished(all);
        });
    return results;
  }

  /** A table that cannot be measured is annotated {@code UNHEALTHY}, and the others go on. */
  public List<TableResult> run(
      ProviderTables providers,
      List<ProviderTable> tables,
      MeasureRequest request,
      MeasureRun run,
      Listener listener) {
    List<TableResult> results = new ArrayList<>();
    Consumer<TableResult> finished =
        result -> {
          results.add(result);
          listener.finished(result);
        };
    TableMeasurer.Shared shared = shared(providers, request, run);
    BiFunction<ProviderTable, Engine, ParallelTableRunner.Done> quietly =
        (table, own) -> {
          List<TableResult> found = new ArrayList<>();
          return new ParallelTableRunner.Done(
              found, new TableMeasurer(shared, own, table, found::add).measure(subject -> {}));
        };
    try (ParallelTableRunner small = new ParallelTableRunner(tables, engine, quietly)) {
      for (int index = 0; index < tables.size(); index++) {
        ProviderTable table = tables.get(index);
        int done = index;
        Consumer<String> starting = subject -> listener.starting(subject, done, tables.size());
        starting.accept(table.name().toString());
        Optional<ParallelTableRunner.Done> early = small.takeNext();
        early.ifPresent(measured -> measured.results().forEach(finished));
        boolean recorded =
            early
                .map(ParallelTableRunner.Done::recorded)
                .orElseGet(
                    () -> new TableMeasurer(shared, engine, table, finished).measure(starting));
        if (recorded && request.writes()) {
          wasMeasured.remove(table.name());
          listener.recorded(table);
        }
      }
    }
    return results;
  }

  /**
   * The rows that fail a check of the one table of a request, in all partitions unless it names
   * some.
   *
   * @throws SecchiException if there is no such table or check
   */
  public FailingRowsExport failingRows(
      ProviderTables providers, MeasureRequest request, String check) {
    List<ProviderTable> tables = providers.select(request.names());
    if (tables.size() != 1) {
      throw SecchiException.invalid("Name one table, as connector.table.");
    }
    request.requireFit(tables);
    MeasureRequest all = request.ofAllPartitions(tables.get(0).config().partitionBy());
    return new FailingRowsExport(
        shared(providers, all, MeasureRun.now(Lifecycle.MANUAL)), engine, tables.get(0), check);
  }

  private TableMeasurer.Shared shared(
      ProviderTables providers, MeasureRequest request, MeasureRun run) {
    return new TableMeasurer.Shared(
        storage, writer, memory, providers, new MaskedColumnResolver(providers), request, run);
  }

  @Override
  public void close() {

    memory.close();
  }
}
