package io.secchi.sql.cache;

import static io.secchi.catalog.table.ValueVisibility.SHOWN;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multiset;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Row;
import io.secchi.sql.schema.SystemColumns;
import io.secchi.sql.schema.ValueLengths;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Counts each cached file's long values by their length, and derives the cache's {@link
 * ValueLengths} from those counts.
 */
final class LongValues {
  /** In bytes. A vector of shorter values is too small to matter. */
  private static final int LONG = 256;

  /** Lengths are rounded up by at most an eighth, so that a file has few counts. */
  private static final int STEPS_PER_DOUBLING = 8;

  private static final Column<Long> BYTES = Column.count("bytes", SHOWN, "");
  private static final Column<Long> VALUE_COUNT = Column.count("value_count", SHOWN, "");

  static final List<Column<?>> COLUMNS =
      List.of(CacheTables.FILE_ID, SystemColumns.COLUMN_NAME, BYTES, VALUE_COUNT);

  private LongValues() {}

  /**
   * The rows of {@link CacheTables#LONG_VALUES} for a file, whose own rows lie from {@code first}
   * up to {@code end}.
   */
  static List<Row> count(long fileId, VectorSchemaRoot rows, int first, int end) {
    List<Row> counts = new ArrayList<>();
    for (FieldVector column : rows.getFieldVectors()) {
      if (column instanceof BaseVariableWidthVector values
          && first < end
          && values.getStartOffset(end) - values.getStartOffset(first) > LONG) {
        Multiset<Long> lengths = HashMultiset.create();
        for (int row = first; row < end; row++) {
          int length = values.getStartOffset(row + 1) - values.getStartOffset(row);
          if (length > LONG) {
            lengths.add(roundedUp(length));
          }
        }
        lengths.forEachEntry(
            (bytes, count) ->
                counts.add(
                    Row.EMPTY
                        .with(CacheTables.FILE_ID, fileId)
                        .with(SystemColumns.COLUMN_NAME, column.getName())
                        .with(BYTES, bytes)
                        .with(VALUE_COUNT, (long) count)));
      }
    }
    return counts;
  }

  static ValueLengths lengths(CacheTransaction transaction) throws SQLException {
    String sql =
        """
        SELECT column_name, max(bytes), CAST(sum(bytes * least(counted, greatest(0, %1$d - longer))) // %1$d AS BIGINT)
        FROM (SELECT column_name, bytes, sum(value_count) AS counted,
                     sum(counted) OVER (PARTITION BY column_name ORDER BY bytes DESC) - counted AS longer
              FROM %2$s GROUP BY column_name, bytes)
        GROUP BY column_name"""
            .formatted(ValueLengths.VECTOR_ROWS, CacheTables.LONG_VALUES);
    return new ValueLengths(
        ImmutableMap.copyOf(
            transaction.query(
                sql,
                row ->
                    Map.entry(
                        row.getString(1),
                        new ValueLengths.Lengths(row.getLong(2), row.getLong(3))))));
  }

  private static long roundedUp(long length) {
    long step = Long.highestOneBit(length) / STEPS_PER_DOUBLING;
    return (length + step - 1) / step * step;
  }
}
