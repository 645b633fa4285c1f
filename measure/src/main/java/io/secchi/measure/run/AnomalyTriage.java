package io.secchi.measure.run;

import static java.util.stream.Collectors.toSet;

import io.secchi.catalog.NameResolver;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TableName;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.table.Annotations;
import io.secchi.catalog.table.Anomalies;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.text.MessageText;
import io.secchi.catalog.write.SidecarWriter;
import io.secchi.measure.config.TableSelector;
import io.secchi.measure.evidence.AnomalyTracker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/** Lists a lake's anomalies, and takes what people decide about them. */
public final class AnomalyTriage implements AutoCloseable {
  /** As with Git's hashes, the start of a uuid is enough. */
  private static final int SHORTEST_PREFIX = 8;

  private static final Comparator<Row> NEWEST_FIRST =
      Comparator.comparing(
          (Row row) -> row.get(Anomalies.FIRST_SEEN),
          Comparator.nullsLast(Comparator.reverseOrder()));

  private final Lake lake;
  private final BufferAllocator memory = new RootAllocator();
  private final SortedMap<String, String> unreadable = new TreeMap<>();

  public AnomalyTriage(Lake lake) {
    this.lake = lake;
  }

  /** The present state of each anomaly of these {@code connector[.table]} names, or of all. */
  public List<Row> list(List<String> names) {
    Map<String, Set<String>> tables = new HashMap<>();
    List<Row> anomalies = new ArrayList<>();
    for (TableName table :
        TableSelector.of(
            names,
            lake.connectors(),
            connector -> tables.computeIfAbsent(connector, this::tablesOf))) {
      TableSidecarReader rows = new TableSidecarReader(lake.storage(), table, memory);
      anomalies.addAll(StoredEvidence.anomalies(rows).current());
      unreadable.putAll(rows.unreadable());
    }
    anomalies.sort(NEWEST_FIRST);
    return anomalies;
  }

  /** Throws if what has been listed so far lacks the changes in some file. */
  public void requireComplete() {
    if (!unreadable.isEmpty()) {
      throw SecchiException.unreadable(
          "The list lacks the changes in %s, which cannot be read: %s"
              .formatted(unreadable.firstKey(), unreadable.get(unreadable.firstKey())));
    }
  }

  /**
   * Gives the anomaly whose uuid starts with {@code typed} a status, and returns the changes.
   *
   * @param wholeCheck whether the other open anomalies of its check and partition get it too
   */
  public List<Row> set(
      String typed, Anomalies.AnomalyStatus status, @Nullable String note, boolean wholeCheck) {
    List<Row> all = list(List.of());
    Row anomaly = find(typed, all);
    List<Column<?>> check =
        List.of(
            RunColumns.CONNECTOR,
            RunColumns.TABLE_NAME,
            RunColumns.PARTITION_PATH,
            Anomalies.FOUND_BY,
            Anomalies.SUBJECT);
    Predicate<Row> isAlike =
        row ->
            wholeCheck
                && row.only(check).equals(anomaly.only(check))
                && AnomalyTracker.status(row).filter(Anomalies.AnomalyStatus::isOpen).isPresent();
    Row event = MeasureRun.now(RunColumns.Lifecycle.MANUAL).event();
    List<Row> changes =
        Stream.concat(Stream.of(anomaly), all.stream().filter(isAlike))
            .distinct()
            .map(
                row ->
                    new AnomalyTracker()
                        .change(
                            row,
                            status,
                            event,
                            Annotations.Source.OPERATOR,
                            AnnotationWriter.actor(),
                            note))
            .toList();
    new SidecarWriter(lake.storage())
        .write(
            new TableName(
                anomaly.require(RunColumns.CONNECTOR), anomaly.require(RunColumns.TABLE_NAME)),
            Kind.ANOMALIES,
            changes);
    return changes;
  }

  @Override
  public void close() {
    memory.close();
  }

  private Row find(String typed, List<Row> all) {
    String prefix = NameResolver.fold(typed.strip());
    if (prefix.length() < SHORTEST_PREFIX) {
      throw SecchiException.invalid(
          "\"%s\" is too short. Give an anomaly's uuid, or its first %d characters."
              .formatted(typed, SHORTEST_PREFIX));
    }
    List<Row> found =
        all.stream()
            .filter(row -> NameResolver.fold(row.require(Anomalies.UUID)).startsWith(prefix))
            .toList();
    if (found.isEmpty()) {
      throw SecchiException.notFound(
          "There is no anomaly %s%s. \"secchi anomaly list\" shows them."
              .formatted(
                  typed,
                  unreadable.isEmpty()
                      ? ""
                      : ", unless it is in " + unreadable.firstKey() + ", which cannot be read"));
    }
    if (found.size() > 1) {
      throw SecchiException.invalid(
          "%s anomalies start with %s, among them %s and %s."
              .formatted(
                  MessageText.count(found.size()),
                  typed,
                  found.get(0).get(Anomalies.UUID),
                  found.get(1).get(Anomalies.UUID)));
    }
    return found.get(0);
  }

  private Set<String> tablesOf(String connector) {
    return lake.sidecarFolders(connector).stream()
        .map(folder -> folder.table().table())
        .collect(toSet());
  }
}
