package io.secchi.engine.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secchi.table.DataType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/** Expressions whose value in each row of a small table is fetched by one statement. */
final class Projection {
  /** What a date or a timestamp of infinity is fetched as. Minus infinity is its negation. */
  static final long INFINITY = Long.MAX_VALUE;

  private final Map<String, List<@Nullable Object>> values = new LinkedHashMap<>();
  private int rows;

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
   * The list that {@link #fetch} fills. An integer, a date and a timestamp are each a {@link Long},
   * and a float is a {@link Double}.
   */
  List<@Nullable Object> add(String expression) {
    return values.computeIfAbsent(expression, unused -> new ArrayList<>());
  }

  void fetch(DuckDbSession session, String source) throws SQLException {
    if (values.isEmpty()) {
      add("true");
    }
    session.scanBatches(
        "SELECT " + String.join(",\n", values.keySet()) + "\nFROM " + source,
        batch -> {
          Iterator<FieldVector> vectors = batch.getFieldVectors().iterator();
          for (List<@Nullable Object> column : values.values()) {
            FieldVector vector = vectors.next();
            IntFunction<Object> reader = readerOf(vector);
            for (int row = 0; row < batch.getRowCount(); row++) {
              column.add(vector.isNull(row) ? null : reader.apply(row));
            }
          }
          rows += batch.getRowCount();
        });
  }

  int rows() {
    return rows;
  }

  private static IntFunction<Object> readerOf(FieldVector vector) {
    if (vector instanceof BaseIntVector integers) {
      return integers::getValueAsLong;
    } else if (vector instanceof FloatingPointVector floats) {
      // Adding zero turns -0.0, which DuckDB takes for the same value, into 0.0.
      return row -> floats.getValueAsDouble(row) + 0.0;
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
