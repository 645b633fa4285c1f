package io.secchi.measure.run;

import io.secchi.engine.Condition;
import io.secchi.table.DataFile;
import io.secchi.table.Partition;
import io.secchi.table.TableSnapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The files in which another table has the rows of one of this table's partitions. */
final class CounterpartFiles {
  /**
   * Files that hold the wanted rows.
   *
   * @param rows which of their rows those are; empty if only their values can tell
   */
  record Choice(TableSnapshot files, Optional<Condition> rows) {}

  private final TableSnapshot table;
  private final Map<Partition, TableSnapshot> partitions;

  CounterpartFiles(TableSnapshot table, List<String> partitionBy) {
    this.table = table;
    boolean isDividedAlike =
        !partitionBy.isEmpty()
            && table.dataFiles().stream()
                .allMatch(
                    file ->
                        partitionBy.stream()
                            .allMatch(
                                column ->
                                    file.partition().stream()
                                        .anyMatch(folder -> folder.isOf(column))));
    this.partitions =
        isDividedAlike && !table.files().isEmpty()
            ? table.partitionsAndEmptyLoads(partitionBy)
            : Map.of();
  }

  Choice choose(Partition partition) {
    return choice(
        Optional.ofNullable(partitions.get(partition)).filter(own -> !own.files().isEmpty()));
  }

  /** The rows of all its partitions but these. */
  Choice chooseExcept(Set<Partition> taken) {
    List<DataFile> files =
        partitions.entrySet().stream()
            .filter(one -> !taken.contains(one.getKey()))
            .flatMap(one -> one.getValue().dataFiles().stream())
            .sorted(Comparator.comparing(data -> data.file().path()))
            .toList();
    return choice(files.isEmpty() ? Optional.empty() : Optional.of(table.only(files)));
  }

  /**
   * A table that lacks the wanted partitions still stands in for them, with its columns and no row.
   */
  private Choice choice(Optional<TableSnapshot> wanted) {
    boolean isDividedAlike = partitions.values().stream().anyMatch(own -> !own.files().isEmpty());
    return wanted
        .map(files -> new Choice(files, Optional.of(Condition.always())))
        .orElseGet(
            () ->
                new Choice(table, Optional.of(Condition.never()).filter(unused -> isDividedAlike)));
  }
}
