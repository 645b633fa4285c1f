package io.secchi.measure.run;

import static java.util.stream.Collectors.toSet;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TableName;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.table.Annotations;
import io.secchi.catalog.table.Annotations.HealthState;
import io.secchi.catalog.table.Annotations.Source;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.write.SidecarWriter;
import io.secchi.measure.config.ConfigFolder;
import io.secchi.measure.config.ProviderTables;
import io.secchi.measure.config.TableSelector;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** Writes what an operator says of a table's health. */
public final class AnnotationWriter {
  private AnnotationWriter() {}

  /**
   * Sets the operator's state of a table, typed as {@code connector.table}. It counts until the
   * next one, and {@code UNKNOWN} withdraws it.
   */
  public static TableName annotate(Lake lake, String typed, HealthState state, String reason) {
    if (reason.isBlank()) {
      throw SecchiException.invalid("The reason is blank. Say why the table is in that state.");
    }
    return write(
        lake,
        typed,
        earlier ->
            row(MeasureRun.now(RunColumns.Lifecycle.MANUAL), Source.OPERATOR, state, reason));
  }

  /** Takes a table out of the current state until it has new data. Its history stays. */
  public static TableName retire(Lake lake, String typed) {
    return write(
        lake,
        typed,
        earlier ->
            row(
                    MeasureRun.now(RunColumns.Lifecycle.MANUAL),
                    Source.RETIRE,
                    HealthState.UNKNOWN,
                    "An operator retired the table.")
                .with(
                    Annotations.RETIRED_RUN_ID,
                    earlier
                        .newest(Source.MEASURE)
                        .map(row -> row.get(RunColumns.RUN_ID))
                        .orElse(null)));
  }

  private static TableName write(
      Lake lake, String typed, Function<AnnotationHistory, Row> annotation) {
    // No config is read, so that a wrong one cannot keep an operator from raising the alarm.
    ProviderTables providers = new ProviderTables(lake, ConfigFolder.of(lake));
    Set<String> connectors = new TreeSet<>(providers.connectors());
    connectors.addAll(lake.connectors());
    Function<String, Collection<String>> tables =
        connector ->
            Stream.concat(
                    providers.storedTables(connector).stream(),
                    lake.sidecarFolders(connector).stream().map(folder -> folder.table().table()))
                .collect(toSet());
    TableName table = TableSelector.table(typed, connectors, tables);
    TableSelector.requireSidecars(table.connector());
    try (BufferAllocator memory = new RootAllocator()) {
      TableSidecarReader stored = new TableSidecarReader(lake.storage(), table, memory);
      Row row =
          annotation
              .apply(stored.annotations())
              .with(Annotations.MISDATED_RUNS, stored.newlyMisdatedRuns().orElse(null));
      new SidecarWriter(lake.storage()).write(table, Kind.ANNOTATIONS, List.of(row));
    }
    return table;
  }

  /** Who runs the command. */
  static String actor() {
    String actor = Objects.requireNonNullElse(System.getenv("SECCHI_ACTOR"), "");
    return actor.isBlank() ? System.getProperty("user.name") : actor;
  }

  static Row row(MeasureRun run, Source source, HealthState state, String reason) {
    return run.event()
        .withWord(Annotations.SOURCE, source)
        .withWord(Annotations.HEALTH_STATE, state)
        .with(Annotations.HEALTH_REASON, reason)
        .with(Annotations.ACTOR, actor());
  }
}
