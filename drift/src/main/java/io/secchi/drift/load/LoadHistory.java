package io.secchi.drift.load;

import com.google.common.collect.Lists;
import io.secchi.catalog.table.Fingerprints;
import io.secchi.catalog.table.Fingerprints.LoadKind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.drift.Baseline;
import io.secchi.engine.Relation;
import io.secchi.table.DataFile;
import io.secchi.table.Partition;
import io.secchi.table.TableSnapshot;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A table's stored loads, from which it tells what a run's load is and which loads it follows. */
public final class LoadHistory {
  /** The loads of the table without partitions, by their ids. */
  private final Map<String, StoredLoad> whole = new HashMap<>();

  /** By {@link Partition#series}, each partition's loads by their ids. */
  private final Map<String, NavigableMap<Partition, Map<String, StoredLoad>>> series =
      new HashMap<>();

  /** Adds a row of {@code fingerprints}, in any order. */
  public void add(Row row) {
    StoredLoad.of(row)
        .ifPresent(
            load ->
                load.partition()
                    .map(
                        partition ->
                            series
                                .computeIfAbsent(partition.series(), unused -> new TreeMap<>())
                                .computeIfAbsent(partition, unused -> new HashMap<>()))
                    .orElse(whole)
                    .merge(load.id(), load, LoadHistory::lastWritten));
  }

  /** A partition's loads, oldest first. */
  public List<StoredLoad> of(Partition partition) {
    return sorted(partitionsLike(partition).getOrDefault(partition, Map.of()).values());
  }

  public Optional<StoredLoad> newest(Partition partition) {
    return last(of(partition));
  }

  /** The newest load of each of the last partitions before one in its series, oldest first. */
  List<StoredLoad> before(Partition partition) {
    return Lists.reverse(
        partitionsLike(partition).headMap(partition, false).descendingMap().values().stream()
            .limit(Baseline.MOST_LOADS)
            .map(loads -> Collections.max(loads.values(), StoredLoad.BY_ARRIVAL))
            .toList());
  }

  /** Whether a load had been seen when an id was made, and no other had taken its place. */
  boolean wasNewestAt(StoredLoad load, String runId) {
    return load.partition().<Collection<StoredLoad>>map(this::of).orElse(whole.values()).stream()
        .map(StoredLoad::id)
        .filter(id -> id.compareTo(runId) < 0)
        .max(Comparator.naturalOrder())
        .equals(Optional.of(load.id()));
  }

  /**
   * A partition as a load. A day follows the days before it. One that has no place in time, such as
   * a region's, follows its own earlier versions.
   */
  public Load ofPartition(Partition partition, TableSnapshot files, String runId, Instant now) {
    List<StoredLoad> own = of(partition);
    Optional<StoredLoad> stored =
        last(own).filter(load -> files.version().equals(load.row().get(RunColumns.DATA_VERSION)));
    List<StoredLoad> versions = own.subList(0, own.size() - (stored.isPresent() ? 1 : 0));
    List<StoredLoad> earlier = partition.isInSequence() ? before(partition) : versions;
    return stored
        .map(same -> Load.again(same, files, files, earlier))
        .orElseGet(
            () ->
                Load.fresh(
                    runId,
                    LoadKind.PARTITION,
                    files,
                    files,
                    arrival(files, versions, now),
                    earlier))
        .in(partition);
  }

  /** Staged files as a load: the next append, or else the whole table. */
  public Load ofStaged(TableSnapshot files, Relation opened, String runId, Instant now) {
    List<StoredLoad> loads = sorted(whole.values());
    boolean appends =
        last(loads).filter(load -> AppendDetector.areAppend(opened, load)).isPresent();
    return Load.fresh(
        runId, appends ? LoadKind.APPEND : LoadKind.WHOLE_TABLE, files, files, now, loads);
  }

  /** The newest load of a table without partitions. */
  public Load ofTable(TableSnapshot table, Relation opened, String runId, Instant now) {
    List<StoredLoad> loads =
        sorted(whole.values()).stream().filter(load -> !load.arrivedAt().isAfter(now)).toList();
    if (table.commit().isPresent()) {
      return new CommittedLoads(table, loads, runId, now).newest(opened.schema());
    }
    Set<String> known = new HashSet<>();
    for (StoredLoad load : sinceRewrite(loads)) {
      known.addAll(load.fileHashes());
      known.addAll(load.rewrittenHashes());
    }
    FileHashes hashes = new FileHashes(table);
    Set<String> present = Set.copyOf(hashes.all());
    // A load whose files have been deleted or replaced is not what the next one follows.
    int standing = loads.size();
    while (standing > 0 && Collections.disjoint(present, loads.get(standing - 1).fileHashes())) {
      standing--;
    }
    TableSnapshot added = hashes.select(hash -> !known.contains(hash));
    if (added.files().isEmpty() && standing > 0) {
      StoredLoad same = loads.get(standing - 1);
      return Load.again(
          same,
          table,
          hashes.select(Set.copyOf(same.fileHashes())::contains),
          loads.subList(0, standing - 1));
    }
    List<DataFile> appended =
        last(loads)
            .map(load -> AppendDetector.appended(table, opened, added.dataFiles(), load))
            .orElse(List.of());
    if (appended.isEmpty()) {
      return Load.fresh(
          runId, LoadKind.WHOLE_TABLE, table, table, arrival(table, loads, now), loads);
    }
    TableSnapshot files = table.only(appended);
    Set<DataFile> own = Set.copyOf(appended);
    List<String> rewritten =
        added.dataFiles().stream().filter(data -> !own.contains(data)).map(hashes::of).toList();
    return Load.append(
        runId,
        table,
        files,
        rewritten,
        arrival(files, loads, now),
        rewritten.isEmpty() ? loads.subList(0, standing) : loads);
  }

  /**
   * The rows that later runs need: those of the baselines, those by which a table's files are
   * known, and those of partitions whose schema is in conflict.
   */
  public Stream<Row> neededRows(Predicate<String> isLive) {
    Stream<StoredLoad> ofPartitions =
        series.values().stream()
            .flatMap(
                partitions ->
                    partitions.firstKey().isInSequence()
                        ? recent(
                            partitions.keySet().stream()
                                .flatMap(one -> newest(one).stream())
                                .toList())
                        : partitions.keySet().stream()
                            .filter(one -> isLive.test(one.path()))
                            .flatMap(one -> recent(of(one))));
    Stream<StoredLoad> conflicting =
        series.values().stream()
            .flatMap(partitions -> partitions.keySet().stream())
            .flatMap(partition -> newest(partition).stream())
            .filter(load -> load.has(Fingerprints.SchemaVerdict.CONFLICTING));
    List<StoredLoad> loads = sorted(whole.values());
    return Stream.of(recent(loads), sinceRewrite(loads).stream(), ofPartitions, conflicting)
        .flatMap(some -> some.map(StoredLoad::row));
  }

  private static Stream<StoredLoad> recent(List<StoredLoad> loads) {
    // One more, since the newest load is not in its own baseline.
    return Lists.reverse(loads).stream()
        .limit(1L + Baseline.memory(Lists.transform(loads, load -> load.time(ZoneOffset.UTC))));
  }

  private static List<StoredLoad> sinceRewrite(List<StoredLoad> loads) {
    int first = loads.size() - 1;
    while (first > 0 && loads.get(first).isAppend()) {
      first--;
    }
    return loads.subList(Math.max(0, first), loads.size());
  }

  /**
   * A copy may keep a time from before the last load, and a pinned run may speak of an earlier one.
   */
  static Instant arrival(TableSnapshot files, List<StoredLoad> earlier, Instant now) {
    Instant previous = last(earlier).map(StoredLoad::arrivedAt).orElse(Instant.MIN);
    return files
        .arrivals()
        .max(Comparator.naturalOrder())
        .map(time -> time.truncatedTo(ChronoUnit.MILLIS))
        .filter(time -> time.isAfter(previous) && time.isBefore(now))
        .orElse(now);
  }

  private NavigableMap<Partition, Map<String, StoredLoad>> partitionsLike(Partition partition) {
    return series.getOrDefault(partition.series(), Collections.emptyNavigableMap());
  }

  private static List<StoredLoad> sorted(Collection<StoredLoad> loads) {
    List<StoredLoad> sorted = new ArrayList<>(loads);
    sorted.sort(StoredLoad.BY_ARRIVAL);
    return sorted;
  }

  private static Optional<StoredLoad> last(List<StoredLoad> loads) {
    return Lists.reverse(loads).stream().findFirst();
  }

  private static StoredLoad lastWritten(StoredLoad one, StoredLoad other) {
    return one.row().require(RunColumns.RUN_ID).compareTo(other.row().require(RunColumns.RUN_ID))
            > 0
        ? one
        : other;
  }
}
