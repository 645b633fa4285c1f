package io.secchi.catalog.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.secchi.catalog.table.Column;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some rows of one file, after they have been decoded and before they are kept. */
public final class DecodedBatch {
  /** By name. A column that is missing holds only NULLs. */
  private final Map<String, ColumnBatch> columns = new HashMap<>();

  private int rowCount;

  DecodedBatch(int rowCount) {
    this.rowCount = rowCount;
  }

  public int rowCount() {
    return rowCount;
  }

  /** Tells the rows in which a column has one of these texts. */
  public IntPredicate holds(Column<String> column, String... texts) {
    ColumnBatch batch = column(column);
    byte[][] wanted = Arrays.stream(texts).map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    return row -> batch != null && batch.holds(row, wanted);
  }

  /**
   * Tells the rows that have the same values in some columns as the last earlier row of their time.
   * The time must not be NULL.
   */
  public IntPredicate repeats(Column<Instant> time, List<Column<?>> others) {
    ColumnBatch times = requireNonNull(column(time));
    ColumnBatch[] compared =
        others.stream().map(this::column).filter(Objects::nonNull).toArray(ColumnBatch[]::new);
    Map<Long, Integer> lastRowAt = new HashMap<>();
    boolean[] repeats = new boolean[rowCount];
    for (int row = 0; row < rowCount; row++) {
      Integer earlier = lastRowAt.put(times.number(row), row);
      repeats[row] = earlier != null && areEqual(compared, earlier, row);
    }
    return row -> repeats[row];
  }

  /** Makes these columns NULL in the rows that pass a test. */
  public void clear(List<Column<?>> cleared, IntPredicate test) {
    int[] rows = rowsWhere(test);
    for (Column<?> column : cleared) {
      ColumnBatch batch = column(column);
      if (batch != null) {
        batch.clear(rows);
      }
    }
  }

  /** Drops the rows that fail a test. */
  public void retain(IntPredicate test) {
    int[] rows = rowsWhere(test);
    columns.replaceAll((name, batch) -> batch.only(rows));
    rowCount = rows.length;
  }

  @Nullable ColumnBatch column(Column<?> column) {
    return columns.get(column.name());
  }

  void put(Column<?> column, ColumnBatch batch) {
    columns.put(column.name(), batch);
  }

  private static boolean areEqual(ColumnBatch[] columns, int one, int other) {
    for (ColumnBatch column : columns) {
      if (!column.areEqual(one, other)) {
        return false;
      }
    }
    return true;
  }

  private int[] rowsWhere(IntPredicate test) {
    return IntStream.range(0, rowCount).filter(test).toArray();
  }
}
