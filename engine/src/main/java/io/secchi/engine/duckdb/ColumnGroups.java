package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.toSet;

import io.secchi.engine.Condition;
import io.secchi.table.TableColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Divides the aggregates of a large scan into groups that share no column, so that each column is
 * still read once. DuckDB takes 2,048 rows at a time through all aggregates of a query, and the
 * vectors of a hundred aggregates do not fit in a core's cache. Those of a group do.
 */
final class ColumnGroups {
  /** The vectors of so many fit. */
  private static final int FEW_AGGREGATES = 16;

  /** Each group opens every file and parses its footer. */
  private static final int ABOUT_MOST_GROUPS = 8;

  /**
   * What some aggregates read.
   *
   * @param columns at the top level of the table
   * @param isOpaque whether they also read a join, the rows' positions or what a config's SQL names
   */
  record Reads(Set<String> columns, boolean isOpaque) {
    static Reads of(Condition where, List<TableColumn> values) {
      return new Reads(
          Stream.concat(where.columns(), values.stream())
              .map(column -> column.path().get(0))
              .collect(toSet()),
          where
              .within()
              .anyMatch(
                  part ->
                      part instanceof Condition.Sql
                          || part instanceof Condition.FoundIn
                          || part instanceof Condition.Repeated));
    }

    static Reads of(TableColumn column) {
      return of(Condition.always(), List.of(column));
    }

    Reads opaque() {
      return new Reads(columns, true);
    }
  }

  /** Aggregates that are taken together. */
  static final class Group<T> {
    private final List<T> aggregates = new ArrayList<>();
    private final Set<String> columns = new HashSet<>();
    private boolean isOpaque;

    List<T> aggregates() {
      return aggregates;
    }

    /** True of at most one group. */
    boolean isOpaque() {
      return isOpaque;
    }

    private void add(List<T> more, Set<String> theirColumns, boolean areOpaque) {
      aggregates.addAll(more);
      columns.addAll(theirColumns);
      isOpaque |= areOpaque;
    }

    private void add(Group<T> other) {
      add(other.aggregates, other.columns, other.isOpaque);
    }

    private boolean overlaps(Reads reads) {
      return (isOpaque && reads.isOpaque()) || !Collections.disjoint(columns, reads.columns());
    }
  }

  private ColumnGroups() {}

  static <T> List<Group<T>> of(List<T> aggregates, Function<T, Reads> readsOf) {
    int most = Math.max(FEW_AGGREGATES, aggregates.size() / ABOUT_MOST_GROUPS);
    List<Group<T>> packed = new ArrayList<>();
    for (Group<T> group : inseparable(aggregates, readsOf)) {
      packed.stream()
          .filter(other -> other.aggregates.size() + group.aggregates.size() <= most)
          .findFirst()
          .ifPresentOrElse(other -> other.add(group), () -> packed.add(group));
    }
    return packed;
  }

  private static <T> List<Group<T>> inseparable(List<T> aggregates, Function<T, Reads> readsOf) {
    List<Group<T>> groups = new ArrayList<>();
    for (T aggregate : aggregates) {
      Reads reads = readsOf.apply(aggregate);
      List<Group<T>> overlapping = groups.stream().filter(group -> group.overlaps(reads)).toList();
      groups.removeAll(overlapping);
      Group<T> merged = new Group<>();
      overlapping.forEach(merged::add);
      merged.add(List.of(aggregate), reads.columns(), reads.isOpaque());
      groups.add(merged);
    }
    return groups;
  }
}
