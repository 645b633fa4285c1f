package io.secchi.measure.run;

import io.secchi.catalog.Lake;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TableName;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.write.SidecarWriter;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.config.Providers;
import io.secchi.measure.engine.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Measures tables and records the results. One thread uses it at a time. */
public final class Measurer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Measurer.class);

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

  /** The caller keeps owning the engine. */
  public Measurer(Lake lake, Engine engine) {
    this.storage = lake.storage();
    this.engine = engine;
    this.writer = new SidecarWriter(storage, memory);
  }

  /**
   * Measures the tables of a request. There is a result for each table or partition.
   *
   * @throws SecchiException before anything is written, if the request or a config is wrong
   */
  public List<TableResult> run(Providers providers, Request request, Run run, Listener listener) {
    List<ProviderTable> tables = providers.select(request.names());
    Map<String, String> unlisted = request.names().isEmpty() ? providers.unlisted() : Map.of();
    if (tables.isEmpty() && unlisted.isEmpty()) {
      throw providers.nothingFound();
    }
    request.requireFit(tables);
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
      Providers providers,
      List<ProviderTable> tables,
      Request request,
      Run run,
      Listener listener) {
    List<TableResult> results = new ArrayList<>();
    Consumer<TableResult> finished =
        result -> {
          results.add(result);
          listener.finished(result);
        };
    MaskedNames maskedNames = new MaskedNames(providers);
    Function<Engine, TableMeasurer> on =
        own ->
            new TableMeasurer(own, storage, writer, memory, providers, maskedNames, request, run);
    try (SmallTables small =
        new SmallTables(tables, engine, (table, own) -> on.apply(own).measureQuietly(table))) {
      for (int index = 0; index < tables.size(); index++) {
        ProviderTable table = tables.get(index);
        int done = index;
        Consumer<String> starting = subject -> listener.starting(subject, done, tables.size());
        starting.accept(table.name().toString());
        Optional<SmallTables.Done> early = small.takeNext();
        early.ifPresent(measured -> measured.results().forEach(finished));
        boolean recorded =
            early
                .map(SmallTables.Done::recorded)
                .orElseGet(() -> on.apply(engine).measure(table, starting, finished));
        if (recorded && request.writes()) {
          listener.recorded(table);
        }
      }
    }
    return results;
  }

  @Override
  public void close() {
    writer.close();
    memory.close();
  }
}
