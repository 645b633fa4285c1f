package io.secchi.engine.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secchi.table.DataType;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Expressions whose value in each row of a small table is fetched by one statement. */
final class Projection {
  /** What a date or a timestamp of infinity is fetched as. Minus infinity is its negation. */
  static final long INFINITY = Long.MAX_VALUE;

  /** A small file can hold far more text than this, and many tables are measured at once. */
  private static final long MOST_BYTES = 8 << 20;

  private final Map<String, @Nullable Object[]> values = new LinkedHashMap<>();
  private boolean isFetched;
  private int rows;
  private long bytes;

  /** Whether values of a type are equal, and ordered, in Java as they are in DuckDB. */
  static boolean takes(DataType type) {
    return switch (type.kind()) {
      case INT8,
          INT16,
          INT32,
          INT64,
          UINT8,
          UINT16,
          UINT32,
          FLOAT32,
          FLOAT64,
          DECIMAL,
          BOOL,
          DATE,
          TIMESTAMP ->
          true;
      case STRING -> type.name().equals("VARCHAR");
      default -> false;
    };
  }

  /**
   * An expression's value in each row. An integer, a date and a timestamp are each a {@link Long},
   * and a float is a {@link Double}. Until {@link #fetch}, there is no row, and the expression is
   * noted.
   */
  @Nullable Object[] of(String expression) {
    @Nullable Object[] column =
        isFetched
            ? values.get(expression)
            : values.computeIfAbsent(expression, unused -> new Object[0]);
    if (column == null) {
      throw new NotFetchedException();
    }
    return column;
  }

  /**
   * @throws NotFetchedException if the values would take too much of the heap
   */
  void fetch(DuckDbSession session, String source) throws SQLException {
    if (values.isEmpty()) {
      values.put("true", new Object[0]);
    }
    session.scanBatches(
        "SELECT " + String.join(",\n", values.keySet()) + "\nFROM " + source, this::append);
    isFetched = true;
  }

  int rows() {
    return rows;
  }

  private void append(VectorSchemaRoot batch) {
    bytes += batch.getFieldVectors().stream().mapToLong(FieldVector::getBufferSize).sum();
    if (bytes > MOST_BYTES) {
      throw new NotFetchedException();
    }
    Iterator<FieldVector> vectors = batch.getFieldVectors().iterator();
    int added = batch.getRowCount();
    values.replaceAll(
        (expression, earlier) -> {
          FieldVector vector = vectors.next();
          IntFunction<Object> reader = readerOf(vector);
          boolean hasNulls = vector.getNullCount() > 0;
          @Nullable Object[] column = Arrays.copyOf(earlier, rows + added);
          for (int row = 0; row < added; row++) {
            column[rows + row] = hasNulls && vector.isNull(row) ? null : reader.apply(row);
          }
          return column;
        });
    rows += added;
  }

  private static IntFunction<Object> readerOf(FieldVector vector) {
    if (vector instanceof BaseIntVector integers) {
      return integers::getValueAsLong;
    } else if (vector instanceof FloatingPointVector floats) {
      return floats::getValueAsDouble;
    } else if (vector instanceof VarCharVector texts) {
      return row -> new String(texts.get(row), UTF_8);
    } else if (vector instanceof TimeStampVector times) {
      return times::get;
    } else if (vector instanceof DateDayVector dates) {
      return row -> {
        long day = dates.get(row);
        return Math.abs(day) == Integer.MAX_VALUE ? Long.signum(day) * INFINITY : day;
      };
    }
    return vector::getObject;
  }
}
