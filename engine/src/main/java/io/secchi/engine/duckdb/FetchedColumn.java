package io.secchi.engine.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.secchi.engine.Measurement;
import io.secchi.table.DataType;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A column's value in each row, as a {@link Projection} has it. Text is cut, as for a sample. */
final class FetchedColumn {
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final long MOST_DAYS = Long.MAX_VALUE / MICROS_PER_DAY;

  private final DataType type;
  private final @Nullable Object[] values;
  private final boolean mayBeCut;
  private @Nullable FetchedDistribution distribution;

  FetchedColumn(DataType type, @Nullable Object[] values) {
    this.type = type;
    this.values = values;
    mayBeCut =
        type.isText()
            && Arrays.stream(values)
                .anyMatch(
                    value ->
                        value instanceof String text
                            && text.length() >= Measurement.SampledValues.LONGEST_TEXT);
  }

  DataType type() {
    return type;
  }

  BitSet present() {
    BitSet rows = new BitSet(values.length);
    for (int row = 0; row < values.length; row++) {
      rows.set(row, values[row] != null);
    }
    return rows;
  }

  /** The rows of a column of integers that have one of these, which are in order. */
  BitSet among(long[] integers) {
    BitSet rows = new BitSet(values.length);
    for (int row = 0; row < values.length; row++) {
      rows.set(row, values[row] instanceof Long value && Arrays.binarySearch(integers, value) >= 0);
    }
    return rows;
  }

  /** Equal in two rows if DuckDB takes their values for equal. Adding zero turns -0.0 into 0.0. */
  @Nullable Object key(int row) {
    if (mayBeCut) {
      throw new NotFetchedException();
    }
    return values[row] instanceof Double number && number == 0
        ? (Object) (number + 0.0)
        : values[row];
  }

  FetchedDistribution distribution() {
    if (distribution == null) {
      distribution = new FetchedDistribution(this);
    }
    return distribution;
  }

  int rows() {
    return values.length;
  }

  /** Empty for NULL. */
  Optional<String> printed(int row) {
    return Optional.ofNullable(mayBeCut ? key(row) : values[row])
        .map(value -> DuckDbText.of(value, type));
  }

  /** A row's value as {@link Measurement.SampledValues} gives it. */
  @Nullable Object sampled(int row) {
    Object value = values[row];
    if (value == null || (type.isTime() && !isFinite(value))) {
      return null;
    } else if (type.isTime()) {
      return micros((Long) value);
    }
    return value instanceof Number number ? (Object) number.doubleValue() : value.toString();
  }

  /** Of the finite dates or timestamps in some rows. One with no zone is taken to be in UTC. */
  LongStream micros(BitSet rows) {
    return rows.stream()
        .filter(row -> values[row] != null && isFinite(values[row]))
        .mapToLong(row -> micros((Long) requireNonNull(values[row])));
  }

  LongStream epochDays(BitSet rows) {
    return micros(rows).map(micros -> Math.floorDiv(micros, MICROS_PER_DAY));
  }

  boolean isFinite(@Nullable Object value) {
    if (value instanceof Double number) {
      return Double.isFinite(number);
    }
    return !(value instanceof Long time && Math.abs(time) == Projection.INFINITY && type.isTime());
  }

  /**
   * DuckDB's order of keys, with NULL last. It orders text by its bytes, and Java by its UTF-16
   * units.
   */
  @SuppressWarnings("unchecked") // The values of a column are all of one comparable class.
  static int compare(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a == null, b == null);
    }
    return a instanceof String text
        ? Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) b).getBytes(UTF_8))
        : ((Comparable<Object>) a).compareTo(b);
  }

  private long micros(long time) {
    if (type.kind() == DataType.Kind.DATE && Math.abs(time) < MOST_DAYS) {
      return time * MICROS_PER_DAY;
    } else if ("us".equals(type.unit())) {
      return time;
    } else if ("ms".equals(type.unit()) && Math.abs(time) < Long.MAX_VALUE / 1000) {
      return time * 1000;
    } else if ("ns".equals(type.unit())) {
      return Math.floorDiv(time, 1000);
    }
    throw new NotFetchedException();
  }
}
