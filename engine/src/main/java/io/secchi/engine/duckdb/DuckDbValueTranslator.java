package io.secchi.engine.duckdb;

import io.secchi.catalog.Timestamps;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.engine.ExactNumberRange;
import io.secchi.engine.RowValue;
import io.secchi.engine.ValueTranslator;
import io.secchi.table.DataType;
import io.secchi.table.DataType.Family;
import io.secchi.table.TableColumn;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/**
 * Values in DuckDB's SQL. A time is a BIGINT of microseconds, which compares without a calendar.
 */
record DuckDbValueTranslator(DuckDbTableView view) implements ValueTranslator {
  static final String ISO_DATE = "\\d{4}-\\d\\d-\\d\\d";
  static final String ISO_CLOCK = "\\d\\d:\\d\\d(:\\d\\d([.,]\\d+)?)?";
  private static final String ISO_OFFSET = "([Zz]|[+-]\\d\\d(:?\\d\\d)?)";
  private static final String BASIC_DATE = "\\d{8}";
  private static final String ANY_DATE = "(" + ISO_DATE + "|" + BASIC_DATE + ")";
  private static final String ANY_CLOCK =
      "[Tt ](" + ISO_CLOCK + "|\\d\\d(\\d\\d(\\d\\d([.,]\\d+)?)?)?)";
  private static final String ANY_OFFSET = " ?(" + ISO_OFFSET + "|(?i:UTC|GMT))";
  private static final String NUMBER = "[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?";

  /** A column's exact values. The scan fails if DuckDB has rounded them. */
  String of(TableColumn column) {
    String sql = asRead(column);
    if (!view.rounded().contains(column.path().get(0))
        || !column.type().name().contains("DOUBLE")) {
      return sql;
    }
    return "CASE WHEN %1$s IS NULL THEN %1$s ELSE %2$s END"
        .formatted(
            sql,
            RaiseErrorSql.sql(
                "Column %s has decimals of more than 38 digits, which cannot be compared exactly."
                    .formatted(column)));
  }

  /** A column's values, for a statistic that bears rounding. */
  String asRead(TableColumn column) {
    return view.sql(column);
  }

  @Override
  public String nullable(TableColumn column) {
    return asRead(column);
  }

  @Override
  public String nullable(RowValue value) {
    return value instanceof RowValue.Time time && time.column().type().isTime()
        ? nullable(time.column())
        : ValueTranslator.super.nullable(value);
  }

  /** DuckDB would compare other text as a UUID or as JSON, and fail on what is neither. */
  @Override
  public String stored(TableColumn column) {
    return column.type().isText() ? printed(column) : of(column);
  }

  /** Parquet keeps no offset but UTC's, so dropping it loses nothing. */
  @Override
  public String timeOfDay(TableColumn column) {
    return ("ns".equals(column.type().unit()) ? "%s" : "CAST(CAST(%s AS TIME) AS TIME_NS)")
        .formatted(of(column));
  }

  @Override
  public String parsed(TableColumn column) {
    return "CASE WHEN %s THEN TRY_CAST(%s AS DOUBLE) END"
        .formatted(isNumber(numeral(column)), numeral(column));
  }

  /** A time's date in its zone; NULL for what is no finite time. */
  String date(RowValue.Time time) {
    Family family = time.column().type().family();
    String local =
        family == Family.DATE || family == Family.LOCAL_TIME || Timestamps.isUtc(time.zone())
            ? "make_timestamp(%s)"
                .formatted(finiteMicros(new RowValue.Time(time.column(), ZoneOffset.UTC)))
            : "timezone(%s, make_timestamptz(%s))"
                .formatted(SqlText.literal(time.zone().getId()), finiteMicros(time));
    return "CAST(" + local + " AS DATE)";
  }

  /** NULL for the infinities. */
  String finiteMicros(RowValue.Time time) {
    String stored = of(time.column());
    DataType type = time.column().type();
    if (type.isTime() && "ns".equals(type.unit())) {
      stored = DuckDbTypes.withoutNanos(stored);
    }
    return switch (type.family()) {
      case INSTANT -> "epoch_us(" + stored + ")";
      case DATE, LOCAL_TIME -> localMicros(stored, time.zone());
      default -> textMicros(printed(time.column()), time.zone());
    };
  }

  /** A column's text, for reading as a number. */
  String numeral(TableColumn column) {
    return view.numerals().getOrDefault(column.name(), printed(column));
  }

  static String isNumber(String text) {
    return isWhole(text, NUMBER);
  }

  /** Whether text is the pattern and no more, outer spaces aside. */
  static String isWhole(String text, String pattern) {
    return "regexp_full_match(%s, %s)".formatted(text, SqlText.literal(" *(" + pattern + ") *"));
  }

  @Override
  public String printed(TableColumn column) {
    return "CAST(" + of(column) + " AS VARCHAR)";
  }

  @Override
  public String micros(RowValue.Time time) {
    if (!time.column().type().isTime()) {
      return finiteMicros(time);
    }
    // PostgreSQL exports end open intervals with infinity, which has no epoch.
    return "coalesce(%s, CASE %s WHEN 'infinity' THEN %d WHEN '-infinity' THEN %d END)"
        .formatted(finiteMicros(time), of(time.column()), Long.MAX_VALUE, -Long.MAX_VALUE);
  }

  private static String localMicros(String local, ZoneId zone) {
    return "epoch_us(" + (Timestamps.isUtc(zone) ? local : DuckDbTypes.inZone(local, zone)) + ")";
  }

  /** DuckDB's cast alone would also take "epoch", "26-3-1" and "2026/03/01". */
  private static String textMicros(String text, ZoneId zone) {
    String tidy = "replace(upper(trim(%s)), ',', '.')".formatted(text);
    String branches = "WHEN %s THEN epoch_us(TRY_CAST(%s AS TIMESTAMPTZ)) WHEN %s THEN %s";
    // The usual forms come first, so that only the others pay for being rewritten.
    return "CASE %s %s END"
        .formatted(
            branches.formatted(
                isWhole(text, ISO_DATE + "[Tt ]" + ISO_CLOCK + ISO_OFFSET),
                tidy,
                isWhole(text, ISO_DATE + "([Tt ]" + ISO_CLOCK + ")?"),
                localMicros("TRY_CAST(" + tidy + " AS TIMESTAMP)", zone)),
            branches.formatted(
                isWhole(text, ANY_DATE + ANY_CLOCK + ANY_OFFSET),
                spelledOut(tidy),
                isWhole(text, ANY_DATE + "(" + ANY_CLOCK + ")?"),
                localMicros("TRY_CAST(" + spelledOut(tidy) + " AS TIMESTAMP)", zone)));
  }

  /** Gives a time all its separators, and zeros for the parts that it leaves out. */
  private static String spelledOut(String text) {
    String parts =
        "^ *(\\d{4})-?(\\d\\d)-?(\\d\\d)[T ]?(\\d\\d)?:?(\\d\\d)?:?(\\d\\d[.\\d]*)? *(\\S*)$";
    String separated =
        "regexp_replace(regexp_replace(%s, 'UTC|GMT', 'Z'), '%s', '\\1-\\2-\\3 \\4:\\5:\\6\\7')"
            .formatted(text, parts);
    return "regexp_replace(replace(replace(%s, ' :', ' 00:'), '::', ':00:'), ':($|[Z+-])', ':00\\1')"
        .formatted(separated);
  }

  @Override
  public String constant(Object value) {
    if (value instanceof BigDecimal number) {
      String plain = number.toPlainString();
      return plain.length() > ExactNumberRange.MAX_DIGITS
          ? "CAST('" + number + "' AS DOUBLE)"
          : "(" + plain + ")";
    }
    if (value instanceof Instant instant) {
      return "(" + Timestamps.toMicros(instant) + ")";
    }
    if (value instanceof LocalTime time) {
      return "CAST('" + DateTimeFormatter.ISO_LOCAL_TIME.format(time) + "' AS TIME_NS)";
    }
    return value instanceof Boolean flag ? flag.toString() : SqlText.literal((String) value);
  }
}
