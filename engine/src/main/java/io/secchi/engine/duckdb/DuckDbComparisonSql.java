package io.secchi.engine.duckdb;

import io.secchi.catalog.Timestamps;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.engine.ComparisonOperator;
import io.secchi.engine.ComparisonTranslator;
import io.secchi.engine.Condition;
import io.secchi.engine.ExactNumberRange;
import io.secchi.engine.RowValue;
import io.secchi.table.DataType;
import io.secchi.table.DataType.Family;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Exact comparisons in DuckDB's SQL. */
final class DuckDbComparisonSql extends ComparisonTranslator {
  private final DuckDbValueTranslator texts;

  DuckDbComparisonSql(DuckDbValueTranslator values) {
    super(values);
    this.texts = values;
  }

  @Override
  public String compare(Condition.Compare compare) {
    String plain = ordered(compare.left(), compare.operator(), compare.right());
    // To DuckDB, NaN equals itself and is greater than all else.
    List<String> nan =
        Stream.of(compare.left(), compare.right())
            .filter(side -> side.is(Family.FLOAT))
            .map(side -> "isnan(" + values.of(side) + ")")
            .toList();
    if (nan.isEmpty()) {
      return plain;
    }
    if (compare.operator() != ComparisonOperator.NE) {
      return "(%s) AND NOT (%s)".formatted(plain, String.join(" OR ", nan));
    }
    return nan.size() == 1 ? plain : "(%s) OR (%s)".formatted(plain, String.join(" AND ", nan));
  }

  @Override
  protected String isAmong(RowValue value, String choices) {
    return "list_contains([" + choices + "], " + values.of(value) + ")";
  }

  @Override
  public String key(RowValue value, RowValue other) {
    String sql = values.of(value);
    Optional<ExactNumberRange> own = ExactNumberRange.of(value);
    Optional<ExactNumberRange> others = ExactNumberRange.of(other);
    if (own.isPresent() && others.isPresent() && !own.equals(others)) {
      return value.is(Family.INTEGER) && other.is(Family.INTEGER)
          ? sql
          : "TRY_CAST(%s AS %s)".formatted(sql, own.get().with(others.get()).name());
    }
    if (!other.is(Family.FLOAT)) {
      return value.is(Family.FLOAT) && others.isPresent() ? "CAST(" + sql + " AS DOUBLE)" : sql;
    }
    if (own.isPresent()) {
      return DoubleComparisonSql.ofExact(sql, own.get()).lossless();
    }
    // A bound of 0.1 must equal a stored 0.1, in whichever precision that was stored.
    String stored = ((RowValue.Stored) other).column().type().name();
    BigDecimal number = value.asNumber().orElse(null);
    return number == null
        ? sql
        : "CAST('%s' AS %s)"
            .formatted(number, Float.isFinite(number.floatValue()) ? stored : "DOUBLE");
  }

  @Override
  protected String orderedByKeys(RowValue left, ComparisonOperator operator, RowValue right) {
    if (left instanceof RowValue.Time time
        && right instanceof RowValue.Constant constant
        && constant.value() instanceof Instant instant
        && isStoredAsMicros(time)) {
      // The infinities compare as they should, and no row needs converting.
      return "%s %s %s(%d)"
          .formatted(
              texts.of(time.column()),
              operator.symbol(),
              time.column().type().family() == Family.INSTANT
                  ? "make_timestamptz"
                  : "make_timestamp",
              Timestamps.toMicros(instant));
    }
    Optional<ExactNumberRange> a = ExactNumberRange.of(left);
    Optional<ExactNumberRange> b = ExactNumberRange.of(right);

    if (left instanceof RowValue.Parsed
        || right instanceof RowValue.Parsed
        || (a.isPresent() && right.is(Family.FLOAT))
        || (left.is(Family.FLOAT) && b.isPresent())) {
      return asDouble(left).compare(operator, asDouble(right));
    }
    String plain = key(left, right) + " " + operator.symbol() + " " + key(right, left);
    if (a.isEmpty() || b.isEmpty() || a.equals(b)) {
      return plain;
    }
    // What overflows the shared type is further from zero than any value of the other side.
    ExactNumberRange shared = a.get().with(b.get());
    if (!a.get().fitsIn(shared)) {
      return "coalesce(%s, sign(%s) %s 0 AND %s IS NOT NULL)"
          .formatted(plain, values.of(left), operator.symbol(), values.of(right));
    }
    return b.get().fitsIn(shared)
        ? plain
        : "coalesce(%s, 0 %s sign(%s) AND %s IS NOT NULL)"
            .formatted(plain, operator.symbol(), values.of(right), values.of(left));
  }

  private static boolean isStoredAsMicros(RowValue.Time time) {
    DataType type = time.column().type();
    return type.kind() == DataType.Kind.TIMESTAMP
        && !"ns".equals(type.unit())
        && (type.family() == Family.INSTANT || Timestamps.isUtc(time.zone()));
  }

  private DoubleComparisonSql asDouble(RowValue value) {
    if (value instanceof RowValue.Parsed parsed) {
      return DoubleComparisonSql.ofText(texts.numeral(parsed.column()), values.of(value));
    }
    Optional<String> text = value.asNumber().map(number -> SqlText.literal(number.toString()));
    if (text.isPresent()) {
      return DoubleComparisonSql.ofText(text.get(), "CAST(" + text.get() + " AS DOUBLE)");
    }
    String sql = values.of(value);
    return ExactNumberRange.of(value)
        .map(type -> DoubleComparisonSql.ofExact(sql, type))
        .orElseGet(() -> DoubleComparisonSql.ofFloat(sql));
  }

  @Override
  protected String exactLiteral(ExactNumberRange type, BigDecimal number) {
    return "CAST('%s' AS %s)".formatted(type.digits(number), type.name());
  }
}
