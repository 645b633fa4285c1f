package io.secchi.sql.schema;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/**
 * How long the stored values are, in the columns that have long ones.
 *
 * @param byColumn by the column's name, in whichever table
 */
public record ValueLengths(Map<String, Lengths> byColumn) {
  public static final ValueLengths NONE = new ValueLengths(Map.of());

  /** The rows that DuckDB takes through each step at once, and holds outside its memory limit. */
  public static final int VECTOR_ROWS = 2048;

  /**
   * Upper bounds, in bytes.
   *
   * @param perRow the mean in a vector of the column's longest values
   */
  public record Lengths(long longest, long perRow) {
    Lengths plus(Lengths other) {
      return new Lengths(longest + other.longest, perRow + other.perRow);
    }
  }

  /**
   * Those of some tables' columns that are {@code wanted}, under the names that they have there.
   */
  public ValueLengths of(Set<CatalogTable> tables, Predicate<String> wanted) {
    Map<String, Lengths> found = new HashMap<>();
    for (CatalogTable table : tables) {
      for (CatalogColumn column : table.columns()) {
        if (wanted.test(column.name())) {
          byColumn.keySet().stream()
              .filter(stored -> table.derives(column, stored))
              .map(byColumn::get)
              .reduce(Lengths::plus)
              .ifPresent(
                  lengths ->
                      found.merge(
                          column.name(),
                          lengths,
                          BinaryOperator.maxBy(Comparator.comparingLong(Lengths::perRow))));
        }
      }
    }
    return new ValueLengths(found);
  }

  public boolean isEmpty() {
    return byColumn.isEmpty();
  }

  /** What all these columns add to a row, on average over a vector. */
  public long rowBytes() {
    return byColumn.values().stream().mapToLong(Lengths::perRow).sum();
  }
}
