package io.secchi.catalog.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secchi.catalog.ArrowJson;
import io.secchi.catalog.Timestamps;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeMilliVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Converts between {@link Row}s and Arrow vectors of the same columns. */
public final class RowVectors {
  private RowVectors() {}

  /** The caller closes the result. */
  public static VectorSchemaRoot toVectors(
      List<Column<?>> columns, List<Row> rows, BufferAllocator memory) {
    Row.requireWithin(columns, rows);
    VectorSchemaRoot vectors = VectorSchemaRoot.create(Column.schema(columns), memory);
    try {
      for (Column<?> column : columns) {
        FieldVector vector = vectors.getVector(column.name());
        vector.setInitialCapacity(rows.size());
        for (int index = 0; index < rows.size(); index++) {
          Object value = rows.get(index).get(column);
          if (value != null) {
            write(column.type(), vector, index, value);
          }
        }
      }
      vectors.setRowCount(rows.size());
      return vectors;
    } catch (RuntimeException e) {
      vectors.close();
      throw e;
    }
  }

  public static List<Row> toRows(List<Column<?>> columns, VectorSchemaRoot vectors) {
    List<Row> rows = new ArrayList<>(vectors.getRowCount());
    for (int index = 0; index < vectors.getRowCount(); index++) {
      Map<String, Object> values = new HashMap<>();
      for (Column<?> column : columns) {
        FieldVector vector = vectors.getVector(column.name());
        if (!vector.isNull(index)) {
          values.put(column.name(), read(column.type(), vector, index));
        }
      }
      rows.add(new Row(values));
    }
    return rows;
  }

  /** A column's value in each row, as a {@link Row} would hold it. */
  public static IntFunction<@Nullable Object> cells(Column<?> column, VectorSchemaRoot vectors) {
    FieldVector vector = vectors.getVector(column.name());
    return index -> vector.isNull(index) ? null : read(column.type(), vector, index);
  }

  private static void write(ColumnType type, FieldVector vector, int index, Object value) {
    switch (type) {
      case TEXT, JSON -> ((VarCharVector) vector).setSafe(index, ((String) value).getBytes(UTF_8));
      case REAL -> ((Float8Vector) vector).setSafe(index, (Double) value);
      case COUNT -> ((BigIntVector) vector).setSafe(index, (Long) value);
      case FLAG -> ((BitVector) vector).setSafe(index, (Boolean) value ? 1 : 0);
      case INSTANT -> writeTime((TimeStampVector) vector, index, (Instant) value);
      case LOCAL_TIME ->
          writeTime(
              (TimeStampVector) vector, index, ((LocalDateTime) value).toInstant(ZoneOffset.UTC));
      case INTEGER -> ((IntVector) vector).setSafe(index, (Integer) value);
      case DATE ->
          ((DateDayVector) vector)
              .setSafe(index, Math.toIntExact(((LocalDate) value).toEpochDay()));
      case TIME_OF_DAY ->
          ((TimeMicroVector) vector)
              .setSafe(index, ((LocalTime) value).getLong(ChronoField.MICRO_OF_DAY));
      case BINARY -> {
        ByteBuffer bytes = (ByteBuffer) value;
        ((VarBinaryVector) vector)
            .setSafe(index, bytes.duplicate(), bytes.position(), bytes.remaining());
      }
    }
  }

  private static void writeTime(TimeStampVector vector, int index, Instant time) {
    vector.setSafe(index, Timestamps.toMicros(time));
  }

  private static Object read(ColumnType type, FieldVector vector, int index) {
    return switch (type) {
      case TEXT, JSON -> vector.getObject(index).toString();
      case REAL, COUNT, FLAG, INTEGER -> vector.getObject(index);
      case INSTANT -> ArrowJson.instant((TimeStampVector) vector, index);
      case LOCAL_TIME ->
          LocalDateTime.ofInstant(
              ArrowJson.instant((TimeStampVector) vector, index), ZoneOffset.UTC);
      case DATE -> LocalDate.ofEpochDay(((DateDayVector) vector).get(index));
      case TIME_OF_DAY ->
          LocalTime.ofNanoOfDay(
              vector instanceof TimeMilliVector millis
                  ? millis.get(index) * 1_000_000L
                  : ((TimeMicroVector) vector).get(index) * 1000);
      case BINARY -> ByteBuffer.wrap(((VarBinaryVector) vector).get(index));
    };
  }
}
