package io.secchi.measure.engine;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An integer or decimal type. Where two of them need more than 38 digits together, an engine's own
 * conversions round or fail, so nothing is left to those.
 *
 * @param max has the type's scale
 */
public record ExactType(String name, BigDecimal min, BigDecimal max) {
  public static final int MAX_DIGITS = 38;

  /** A double tells apart all numbers of this many digits. */
  public static final int DOUBLE_DIGITS = 15;

  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");

  /** A comparison with a number that the type holds. */
  public record Bound(Operator operator, BigDecimal number) {}

  /** Empty unless the value is a column of such a type. */
  public static Optional<ExactType> of(Value value) {
    return value instanceof Value.Stored stored
        ? of(stored.column().type().name())
        : Optional.empty();
  }

  /** Empty for a target that is neither an integer nor a decimal. */
  public static Optional<ExactType> of(Target target) {
    return switch (target.name()) {
      case INT8 -> of("TINYINT");
      case INT16 -> of("SMALLINT");
      case INT32 -> of("INTEGER");
      case INT64 -> of("BIGINT");
      case UINT8 -> of("UTINYINT");
      case UINT16 -> of("USMALLINT");
      case UINT32 -> of("UINTEGER");
      case UINT64 -> of("UBIGINT");
      case DECIMAL -> Optional.of(decimal(target.precision(), target.scale()));
      default -> Optional.empty();
    };
  }

  public static Optional<ExactType> of(String name) {
    Matcher decimal = DECIMAL.matcher(name);
    if (decimal.matches()) {
      return Optional.of(
          decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2))));
    }
    return switch (name) {
      case "TINYINT", "UTINYINT" -> Optional.of(integer(name, 8));
      case "SMALLINT", "USMALLINT" -> Optional.of(integer(name, 16));
      case "INTEGER", "UINTEGER" -> Optional.of(integer(name, 32));
      case "BIGINT", "UBIGINT" -> Optional.of(integer(name, 64));
      case "HUGEINT", "UHUGEINT" -> Optional.of(integer(name, 128));
      default -> Optional.empty();
    };
  }

  /** The decimal with the greater scale. The largest values of the other type may not fit it. */
  public ExactType with(ExactType other) {
    int scale = Math.max(max.scale(), other.max.scale());
    int whole = Math.max(wholeDigits(), other.wholeDigits());
    return decimal(Math.min(MAX_DIGITS, whole + scale), scale);
  }

  public boolean fitsIn(ExactType wider) {
    return wider.holds(min) && wider.holds(max);
  }

  /** A sum has 38 digits, which leaves room for ten billion rows of 28. */
  public boolean isSummable() {
    return max.precision() <= MAX_DIGITS - 10;
  }

  public boolean fitsInDouble() {
    return max.precision() <= DOUBLE_DIGITS;
  }

  public boolean holds(BigDecimal number) {
    return number.compareTo(min) >= 0
        && number.compareTo(max) <= 0
        && number.stripTrailingZeros().scale() <= max.scale();
  }

  /** All the digits of a number that the type {@link #holds}. */
  public String digits(BigDecimal number) {
    return number.setScale(max.scale(), RoundingMode.UNNECESSARY).toPlainString();
  }

  /**
   * A comparison with any number, as one with the type's nearest own value. Empty if no value of
   * the type meets it.
   */
  public Optional<Bound> bound(Operator operator, BigDecimal number) {
    if (holds(number)) {
      return Optional.of(new Bound(operator, number));
    }
    return switch (operator) {
      case EQ -> Optional.empty();
      case NE -> Optional.of(new Bound(Operator.GE, min));
      case LT, LE ->
          number.compareTo(min) < 0
              ? Optional.empty()
              : Optional.of(
                  new Bound(
                      Operator.LE, number.min(max).setScale(max.scale(), RoundingMode.FLOOR)));
      case GT, GE ->
          number.compareTo(max) > 0
              ? Optional.empty()
              : Optional.of(
                  new Bound(
                      Operator.GE, number.max(min).setScale(max.scale(), RoundingMode.CEILING)));
    };
  }

  private int wholeDigits() {
    return max.precision() - max.scale();
  }

  private static ExactType decimal(int precision, int scale) {
    BigDecimal max = new BigDecimal(BigInteger.TEN.pow(precision).subtract(BigInteger.ONE), scale);
    return new ExactType("DECIMAL(%d,%d)".formatted(precision, scale), max.negate(), max);
  }

  private static ExactType integer(String name, int bits) {
    boolean signed = !name.startsWith("U");
    BigDecimal end = new BigDecimal(BigInteger.ONE.shiftLeft(signed ? bits - 1 : bits));
    return new ExactType(
        name, signed ? end.negate() : BigDecimal.ZERO, end.subtract(BigDecimal.ONE));
  }
}
