package io.secchi.catalog.write;

import io.secchi.catalog.Timestamps;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.ColumnType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/**
 * How a catalog column is stored in Parquet.
 *
 * @param inMillis whether its times are cut to milliseconds, and not to microseconds
 */
record ParquetColumnType(Column<?> column, boolean inMillis) {
  Type physical() {
    return switch (column.type()) {
      case TEXT, JSON, BINARY -> Type.BYTE_ARRAY;
      case REAL -> Type.DOUBLE;
      case FLAG -> Type.BOOLEAN;
      case COUNT, INSTANT, LOCAL_TIME -> Type.INT64;
      case INTEGER, DATE -> Type.INT32;
      case TIME_OF_DAY -> inMillis ? Type.INT32 : Type.INT64;
    };
  }

  /** Older readers know only the converted type. */
  SchemaElement declaration() {
    SchemaElement element =
        new SchemaElement(column.name())
            .setType(physical())
            .setRepetition_type(FieldRepetitionType.OPTIONAL);
    TimeUnit unit =
        inMillis ? TimeUnit.MILLIS(new MilliSeconds()) : TimeUnit.MICROS(new MicroSeconds());
    return switch (column.type()) {
      case TEXT, JSON ->
          element
              .setLogicalType(LogicalType.STRING(new StringType()))
              .setConverted_type(ConvertedType.UTF8);
      case INSTANT, LOCAL_TIME ->
          element
              .setLogicalType(
                  LogicalType.TIMESTAMP(
                      new TimestampType(column.type() == ColumnType.INSTANT, unit)))
              .setConverted_type(
                  inMillis ? ConvertedType.TIMESTAMP_MILLIS : ConvertedType.TIMESTAMP_MICROS);
      case DATE ->
          element
              .setLogicalType(LogicalType.DATE(new DateType()))
              .setConverted_type(ConvertedType.DATE);
      case TIME_OF_DAY -> element.setLogicalType(LogicalType.TIME(new TimeType(false, unit)));
      case REAL, COUNT, FLAG, INTEGER, BINARY -> element;
    };
  }

  /** A value of a column that is stored as INT32 or INT64. */
  long toInteger(Object value) {
    return switch (column.type()) {
      case INSTANT -> sinceEpoch((Instant) value);
      case LOCAL_TIME -> sinceEpoch(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
      case DATE -> ((LocalDate) value).toEpochDay();
      case TIME_OF_DAY ->
          ((LocalTime) value)
              .getLong(inMillis ? ChronoField.MILLI_OF_DAY : ChronoField.MICRO_OF_DAY);
      default -> ((Number) value).longValue();
    };
  }

  private long sinceEpoch(Instant time) {
    return inMillis ? time.toEpochMilli() : Timestamps.toMicros(time);
  }
}
