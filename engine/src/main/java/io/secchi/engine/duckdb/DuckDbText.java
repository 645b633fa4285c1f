package io.secchi.engine.duckdb;

import com.google.common.collect.Range;
import com.google.common.math.LongMath;
import io.secchi.table.DataType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Objects;

/** Prints the ordinary values of a {@link Projection} as DuckDB casts them to text, in UTC. */
final class DuckDbText {
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .toFormatter(Locale.ROOT);

  /** The days from the start of the year 1600 to the end of 9999. */
  private static final Range<Long> DAYS = Range.closed(-135_140L, 2_932_896L);

  /** Up to so many digits, a decimal is the only one of its length that rounds to its float. */
  private static final MathContext FLOAT_DIGITS = new MathContext(6);

  private static final MathContext DOUBLE_DIGITS = new MathContext(15);

  /** DuckDB gives a smaller float an exponent. */
  private static final double LEAST_PLAIN = 1e-4;

  private DuckDbText() {}

  /**
   * @throws NotFetchedException for a value that DuckDB has a special form for
   */
  static String of(Object value, DataType type) {
    return switch (type.kind()) {
      case FLOAT32, FLOAT64 -> ofFloat((Double) value, type);
      case DECIMAL -> {
        require(!Objects.equals(type.precision(), type.scale()));
        yield ((BigDecimal) value).toPlainString();
      }
      case DATE -> {
        require(DAYS.contains((Long) value));
        yield LocalDate.ofEpochDay((Long) value).toString();
      }
      case TIMESTAMP -> ofTimestamp((Long) value, type);
      default -> value.toString();
    };
  }

  private static String ofFloat(double value, DataType type) {
    if (value == 0) {
      return Double.toString(value);
    }
    boolean isDouble = type.kind() == DataType.Kind.FLOAT64;
    MathContext digits = isDouble ? DOUBLE_DIGITS : FLOAT_DIGITS;
    require(Math.abs(value) > LEAST_PLAIN && Math.abs(value) < Math.pow(10, digits.getPrecision()));
    BigDecimal number = new BigDecimal(value).round(digits).stripTrailingZeros();
    require(value == (isDouble ? number.doubleValue() : number.floatValue()));
    return number.setScale(Math.max(1, number.scale())).toPlainString();
  }

  private static String ofTimestamp(long value, DataType type) {
    long perSecond = LongMath.pow(1000, DataType.UNITS.indexOf(type.unit()));
    long second = Math.floorDiv(value, perSecond);
    require(Math.abs(value) != Projection.INFINITY && DAYS.contains(Math.floorDiv(second, 86_400)));
    int nanos = (int) (Math.floorMod(value, perSecond) * (1_000_000_000 / perSecond));
    return TIMESTAMP.format(LocalDateTime.ofEpochSecond(second, nanos, ZoneOffset.UTC))
        + (type.family() == DataType.Family.INSTANT ? "+00" : "");
  }

  private static void require(boolean isOrdinary) {
    if (!isOrdinary) {
      throw new NotFetchedException();
    }
  }
}
