package io.secchi.measure.run;

import io.secchi.catalog.SecchiException;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.table.Partition;
import io.secchi.measure.table.TableFiles;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Decides which runs a table is due, in order. It lists files, and opens none. */
record Schedule(ProviderTable table, Request request, Run run, StoredHistory stored) {
  /**
   * What a command does with a table.
   *
   * @param runs empty if the request asks for a partition that the table does not have
   * @param unmended the partitions that an earlier run could not measure, and that get no run now
   */
  record Agenda(List<TableRun> runs, List<Partition> unmended) {}

  /** The table's files, or the staged ones; those of one partition, if it is given. */
  static TableFiles files(ProviderTable table, Request request, Optional<Partition> partition) {
    if (request.input().isPresent()) {
      TableFiles staged = request.input().get().asTable();
      return partition.map(staged::stagedFor).orElse(staged);
    }
    if (partition.isEmpty()) {
      return table.files();
    }
    TableFiles files =
        table.files().partitionsAndEmptyLoads(table.config().partitionBy()).get(partition.get());
    if (files == null) {
      throw SecchiException.notFound("Its files were removed while they were read.");
    }
    return files;
  }

  /** Throws {@link SecchiException} if the table cannot be listed. */
  Agenda agenda() {
    boolean isBackfill = stored.baselines().hasRunAfter(run.capturedAt());
    if (table.config().partitionBy().isEmpty()) {
      return new Agenda(
          List.of(
              new TableRun(
                  table,
                  files(table, request, Optional.empty()),
                  Optional.empty(),
                  run,
                  request,
                  Optional.empty(),
                  true,
                  isBackfill)),
          List.of());
    }
    NavigableMap<Partition, TableFiles> all = partitions();
    Map<Partition, TableFiles> due = request.input().isPresent() ? staged(all) : due(all);
    List<TableRun> runs = new ArrayList<>();
    due.forEach(
        (partition, files) -> {
          int following = due.size() - 1 - runs.size();
          runs.add(
              new TableRun(
                  table,
                  files,
                  files.files().isEmpty() ? nearestWithFiles(partition, all) : Optional.empty(),
                  run.of(partition, following),
                  request,
                  previousDate(partition, all),
                  following == 0,
                  isBackfill));
        });
    return new Agenda(
        runs,
        all.entrySet().stream()
            .filter(
                entry ->
                    !due.containsKey(entry.getKey())
                        && stored.partitions().mayHaveFailed(entry.getKey(), entry.getValue()))
            .map(Map.Entry::getKey)
            .toList());
  }

  private NavigableMap<Partition, TableFiles> partitions() {
    try {
      return table.files().partitionsAndEmptyLoads(table.config().partitionBy());
    } catch (SecchiException e) {
      // A table's very first load can be gated too.
      if (request.input().isPresent() && e.category() == SecchiException.Category.NOT_FOUND) {
        return new TreeMap<>();
      }
      throw e;
    }
  }

  /** A partition that the table has keeps its own spelling, so that it is not its own baseline. */
  private Map<Partition, TableFiles> staged(NavigableMap<Partition, TableFiles> all) {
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

  private Map<Partition, TableFiles> due(NavigableMap<Partition, TableFiles> all) {
    NavigableMap<Partition, TableFiles> due = new TreeMap<>(all);
    if (request.partition().isPresent()) {
      due.keySet().removeIf(partition -> !partition.isWithin(request.partition().get()));
      if (due.isEmpty()) {
        return due;
      }
    } else {
      due.entrySet()
          .removeIf(
              entry ->
                  stored.partitions().isMeasured(entry.getKey(), entry.getValue())
                      && !hasOtherGap(entry.getKey(), all));
    }
    due.put(all.lastKey(), all.lastEntry().getValue());
    return due;
  }

  private static Optional<TableFiles> nearestWithFiles(
      Partition partition, NavigableMap<Partition, TableFiles> all) {
    return Stream.of(all.headMap(partition, false).descendingMap(), all.tailMap(partition, false))
        .flatMap(side -> side.values().stream())
        .filter(other -> !other.files().isEmpty())
        .findFirst();
  }

  /** Whether a partition before it has come or gone, so that its gap has opened or closed. */
  private boolean hasOtherGap(Partition partition, NavigableMap<Partition, TableFiles> all) {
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
      Partition partition, NavigableMap<Partition, TableFiles> all) {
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
