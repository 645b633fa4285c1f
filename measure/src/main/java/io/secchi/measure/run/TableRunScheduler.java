package io.secchi.measure.run;

import static java.util.stream.Collectors.toSet;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Row;
import io.secchi.drift.load.TableLoadTimeline;
import io.secchi.measure.config.ProviderTable;
import io.secchi.table.Partition;
import io.secchi.table.TableSnapshot;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Decides which runs a table is due, in order. It lists files, and opens none. */
record TableRunScheduler(
    ProviderTable table,
    MeasureRequest request,
    MeasureRun run,
    StoredHistory stored,
    ChangedReads reads) {
  /**
   * What a command does with a table.
   *
   * @param runs empty if the request asks for a partition that the table does not have
   * @param stillUnmeasured the partitions that an earlier run could not measure, and that get no
   *     run now
   * @param isComplete whether every partition is up to date once these runs have succeeded
   */
  record Schedule(
      List<TableRun> runs,
      List<Partition> stillUnmeasured,
      RetriedPartitions load,
      TableLoadTimeline loads,
      boolean isComplete) {
    /** Once these runs have been added to {@code load}. */
    LatestLoad latestLoad() {
      return load.toCheckpoint(
          runs.stream().map(one -> one.run().id()).max(Comparator.naturalOrder()).orElseThrow());
    }
  }

  /** The table's files, or the staged ones; those of one partition, if it is given. */
  static TableSnapshot files(
      ProviderTable table, MeasureRequest request, Optional<Partition> partition) {
    if (request.input().isPresent()) {
      TableSnapshot staged = request.input().get().asTable().snapshot();
      return partition.map(staged::stagedFor).orElse(staged);
    }
    if (partition.isEmpty()) {
      return table.files();
    }
    TableSnapshot files =
        table.files().partitionsAndEmptyLoads(table.config().partitionBy()).get(partition.get());
    if (files == null) {
      throw SecchiException.notFound("Its files were removed while they were read.");
    }
    return files;
  }

  /** {@code listed} has the table's own files, which a run with staged ones may lack. */
  Schedule schedule(Optional<TableSnapshot> listed) {
    boolean isBackfill = stored.baselines().hasRunAfter(run.capturedAt());
    if (table.config().partitionBy().isEmpty()) {
      return new Schedule(
          List.of(
              new TableRun(
                  table,
                  listed.orElseGet(() -> files(table, request, Optional.empty())),
                  Optional.empty(),
                  run,
                  request,
                  Optional.empty(),
                  true,
                  isBackfill,
                  Optional.empty())),
          List.of(),
          new RetriedPartitions(stored, table.config(), request, "", Map.of(), Set.of()),
          loads(Set.of()),
          true);
    }
    NavigableMap<Partition, TableSnapshot> all = partitions(listed);
    if (listed.isPresent()) {
      if (all.isEmpty()) {
        throw SecchiException.notFound("It has no rows, and so no partition to judge.");
      }
      stored
          .checkpoint()
          .bookmark()
          .ifPresent(
              last ->
                  last.keepVersions(
                      listed.get(), table.config().partitionBy(), all, stored.partitions()));
    }
    Set<Partition> arrivals =
        all.entrySet().stream()
            .filter(entry -> isTaken(entry.getKey(), all))
            .filter(
                entry ->
                    !stored.partitions().isMeasured(entry.getKey(), entry.getValue())
                        || hasOtherGap(entry.getKey(), all))
            .map(Map.Entry::getKey)
            .collect(toSet());
    RetriedPartitions load =
        new RetriedPartitions(
            stored,
            table.config(),
            request,
            listed.map(TableSnapshot::version).orElse(""),
            all,
            arrivals);
    TableLoadTimeline loads = loads(all.keySet());
    Predicate<Partition> isDue =
        partition ->
            arrivals.contains(partition)
                || load.needsJudging(partition)
                || loads.needsJudging(partition, arrivals);
    Map<Partition, Set<String>> rechecked = new HashMap<>();
    Predicate<Partition> isAffected =
        partition -> {
          List<Row> affected = reads.affected(partition, stored.partitions());
          if (!affected.isEmpty() && !load.has(partition) && !partition.equals(all.lastKey())) {
            rechecked.put(
                partition,
                affected.stream()
                    .filter(row -> !CheckRows.has(row, Checks.CheckStatus.FAIL))
                    .map(row -> row.require(Checks.CHECK_NAME))
                    .collect(toSet()));
          }
          return !affected.isEmpty();
        };
    Map<Partition, TableSnapshot> due =
        request.input().isPresent() ? staged(all) : due(all, isDue.or(isAffected));
    List<TableRun> runs = new ArrayList<>();
    due.forEach(
        (partition, files) -> {
          int following = due.size() - 1 - runs.size();
          runs.add(
              new TableRun(
                  table,
                  files,
                  nearestWithFiles(partition, all),
                  run.of(partition, following),
                  request,
                  previousDate(partition, all),
                  following == 0,
                  isBackfill,
                  Optional.ofNullable(rechecked.get(partition))));
        });
    return new Schedule(
        runs,
        all.entrySet().stream()
            .filter(
                entry ->
                    !due.containsKey(entry.getKey())
                        && stored.partitions().mayHaveFailed(entry.getKey(), entry.getValue()))
            .map(Map.Entry::getKey)
            .toList(),
        load,
        loads,
        request.partition().isEmpty() && !isBackfill);
  }

  private TableLoadTimeline loads(Set<Partition> partitions) {
    return new TableLoadTimeline(
        stored.loads(),
        partitions,
        stored.evidence().anomalies().decisions(),
        table.config().zone());
  }

  /** Every run ends with the last partition, so that the summary is about it. */
  private boolean isTaken(Partition partition, NavigableMap<Partition, TableSnapshot> all) {
    return request.partition().map(partition::isWithin).orElse(true)
        || partition.equals(all.lastKey());
  }

  private NavigableMap<Partition, TableSnapshot> partitions(Optional<TableSnapshot> listed) {
    try {
      return listed.orElseGet(table::files).partitionsAndEmptyLoads(table.config().partitionBy());
    } catch (SecchiException e) {
      // A table's very first load can be gated too.
      if (request.input().isPresent() && e.category() == SecchiException.Category.NOT_FOUND) {
        return new TreeMap<>();
      }
      throw e;
    }
  }

  /** A partition that the table has keeps its own spelling, so that it is not its own baseline. */
  private Map<Partition, TableSnapshot> staged(NavigableMap<Partition, TableSnapshot> all) {
    Partition typed = request.partition().orElseThrow();
    if (typed.hasWildcard()) {
      throw SecchiException.invalid(
          "--input stands in for one partition, so --partition takes no *.");
    }
    Partition partition = all.keySet().stream().filter(typed::isWithin).findFirst().orElse(typed);
    // It would sort before all the others, and so be judged with no baseline and no gap.
    if (!all.isEmpty()
        && !all.containsKey(partition)
        && !partition.hasNull()
        && all.lastKey().date().isPresent()
        && partition.date().isEmpty()) {
      throw SecchiException.invalid(
          "--partition %s gives no date, as the table's %s does.".formatted(typed, all.lastKey()));
    }
    return Map.of(partition, files(table, request, Optional.of(partition)));
  }

  private Map<Partition, TableSnapshot> due(
      NavigableMap<Partition, TableSnapshot> all, Predicate<Partition> isDue) {
    NavigableMap<Partition, TableSnapshot> due = new TreeMap<>(all);
    if (request.partition().isPresent()) {
      due.keySet().removeIf(partition -> !partition.isWithin(request.partition().get()));
      if (due.isEmpty()) {
        return due;
      }
    } else {
      due.keySet().removeIf(isDue.negate());
    }
    due.put(all.lastKey(), all.lastEntry().getValue());
    return due;
  }

  private static Optional<TableSnapshot> nearestWithFiles(
      Partition partition, NavigableMap<Partition, TableSnapshot> all) {
    for (Map<Partition, TableSnapshot> side :
        List.of(all.headMap(partition, false).descendingMap(), all.tailMap(partition, false))) {
      for (TableSnapshot other : side.values()) {
        if (!other.files().isEmpty()) {
          return Optional.of(other);
        }
      }
    }
    return Optional.empty();
  }

  /** Whether a partition before it has come or gone, so that its gap has opened or closed. */
  private boolean hasOtherGap(Partition partition, NavigableMap<Partition, TableSnapshot> all) {
    return partition
        .date()
        .filter(
            date ->
                stored
                    .partitions()
                    .overturnsGap(
                        partition,
                        ChronoUnit.DAYS.between(previousDate(partition, all).orElse(date), date)))
        .isPresent();
  }

  /**
   * By region and date, the partition just before may be another region's last, and so a later one.
   */
  private static Optional<LocalDate> previousDate(
      Partition partition, NavigableMap<Partition, TableSnapshot> all) {
    if (partition.date().isPresent()) {
      for (Partition earlier : all.headMap(partition, false).descendingKeySet()) {
        if (earlier.date().filter(date -> !date.isAfter(partition.date().get())).isPresent()) {
          return earlier.date();
        }
      }
    }
    return Optional.empty();
  }
}
