package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.engine.ComparisonTranslator;
import io.secchi.engine.Condition;
import io.secchi.engine.ConditionTranslator;
import io.secchi.engine.DateFormatRegex;
import io.secchi.table.TableColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** The rows of one query, and conditions over them in DuckDB's SQL. */
final class DuckDbConditionTranslator extends ConditionTranslator {
  /** A table with so many times as many rows is searched for this one's keys, and not hashed. */
  private static final int MUCH_LARGER = 16;

  private final DuckDbSession session;
  private final DuckDbRows table;
  private final DuckDbValueTranslator values;

  private final Map<Condition.FoundIn, KeyBitmap> bitmaps = new HashMap<>();
  private String source;
  private boolean knowsTheView = true;

  DuckDbConditionTranslator(DuckDbSession session, DuckDbRows table) {
    this.session = session;
    this.table = table;
    this.values = new DuckDbValueTranslator(table.view());
    this.source = table.name();
  }

  /** For a query that runs in another database, in which {@code source} has the table's rows. */
  static DuckDbConditionTranslator outside(DuckDbSession session, DuckDbRows table, String source) {
    DuckDbConditionTranslator rows = new DuckDbConditionTranslator(session, table);
    rows.readFrom(source);
    rows.knowsTheView = false;
    return rows;
  }

  /**
   * Comes before any condition. {@code other} has the table's rows and columns, and may have more
   * columns.
   */
  void readFrom(String other) {
    source = other;
  }

  @Override
  public DuckDbValueTranslator values() {
    return values;
  }

  /** Has a reference use a bitmap that covers all values of its table. */
  void lookUpIn(Condition.FoundIn reference, KeyBitmap bitmap) {
    bitmaps.put(reference, bitmap);
  }

  /** What follows FROM. Ask once all conditions have been turned into SQL. */
  String source() {
    return source;
  }

  /**
   * A row's list of the values of a column in a list, with NULL where a condition does not hold.
   */
  String eachWhere(TableColumn column, Condition where, String value) {
    return table
        .view()
        .each(column, "CASE WHEN %s THEN %s END".formatted(sqlWithin(column, where), value));
  }

  /** The chosen rows, with the table's columns alone. */
  String select(Condition among) {
    String where = sql(among);
    return "SELECT %s FROM %s WHERE %s"
        .formatted(
            table.view().schema().columns().stream().map(values::asRead).collect(joining(", ")),
            source,
            where);
  }

  /** Follows a WHERE clause, and leaves out the first row by {@code order} of each key, if any. */
  String sparing(List<TableColumn> key, String order) {
    return key.isEmpty()
        ? ""
        : "\nQUALIFY row_number() OVER (PARTITION BY %s ORDER BY %s) > 1"
            .formatted(key.stream().map(values::of).collect(joining(", ")), order);
  }

  @Override
  protected ComparisonTranslator comparisons() {
    return new DuckDbComparisonSql(values);
  }

  @Override
  protected String matches(String text, String pattern) {
    return "regexp_matches(%s, %s)".formatted(text, SqlText.literal(pattern));
  }

  /** strptime also takes the words "infinity" and "epoch". */
  @Override
  protected String hasFormat(String text, String format) {
    String shaped =
        DateFormatRegex.of(format)
            .map(shape -> "regexp_full_match(%s, %s)".formatted(text, SqlText.literal(shape)))
            .orElse("NOT " + DuckDbValueTranslator.isWhole(text, "(?i:-?inf(inity)?|epoch)"));
    return "try_strptime(%s, %s) IS NOT NULL AND %s"
        .formatted(text, SqlText.literal(format), shaped);
  }

  @Override
  protected String converts(Condition.Converts converts) {
    return DuckDbCastSql.converts(values, converts.column(), converts.target());
  }

  @Override
  protected String predicate(String sql) {
    session.confine();
    return PredicateValidator.enclose(sql);
  }

  /** A lambda can hold no subquery. */
  @Override
  protected String anyElement(List<String> element, String condition, boolean looksUp) {
    return (looksUp
            ? "EXISTS (SELECT 1 FROM unnest(%1$s) AS %2$s(%2$s) WHERE %3$s)"
            : "(len(list_filter(%s, lambda %s: %s)) > 0)")
        .formatted(table.view().listOf(element), DuckDbTableView.variable(element), condition);
  }

  @Override
  protected String foundIn(Condition.FoundIn found) {
    DuckDbRelation other = (DuckDbRelation) found.table();
    DuckDbComparisonSql theirs = new DuckDbComparisonSql(new DuckDbValueTranslator(other.view()));
    List<String> here =
        Lists.transform(found.key(), pair -> comparisons().key(pair.left(), pair.right()));
    List<String> there =
        Lists.transform(found.key(), pair -> theirs.key(pair.right(), pair.left()));
    KeyBitmap bitmap = bitmaps.get(found);
    String test;
    if (bitmap != null) {
      test = bitmap.containsSql(here.get(0), there.get(0), other.name());
    } else if (here.size() == 1) {
      String members = "SELECT %s FROM %s".formatted(there.get(0), other.name());
      if (isFarSmallerThan(other) && found.columns().noneMatch(TableColumn::isInList)) {
        members +=
            " WHERE (%s) IN (SELECT %s FROM %s)".formatted(there.get(0), here.get(0), table.name());
      }
      test = "(%s) IN (%s)".formatted(here.get(0), members);
    } else {
      // Inside a row, NULL would equal NULL.
      test =
          "row(%s) IN (SELECT row(%s) FROM %s WHERE %s IS NOT NULL)"
              .formatted(
                  String.join(", ", here),
                  String.join(", ", there),
                  other.name(),
                  String.join(" IS NOT NULL AND ", there));
    }
    if (found.columns().anyMatch(TableColumn::isInList)) {
      return "(" + test + ")";
    }
    String flag = session.newName();
    source = "(SELECT *, %s AS %s FROM %s)".formatted(test, flag, source);
    return flag;
  }

  @Override
  protected String repeated(Condition.Repeated repeated) {
    String flag = session.newName();
    DuckDbConditionTranslator others = new DuckDbConditionTranslator(session, table);
    String among = others.sql(repeated.among());
    StringJoiner keys = new StringJoiner(", ");
    StringJoiner equal = new StringJoiner(" AND ");
    for (TableColumn column : repeated.key()) {
      String alias = session.newName();
      keys.add(values.of(column) + " AS " + alias);
      equal.add(values.of(column) + " = " + alias);
    }
    source =
        """
        (SELECT * FROM %s LEFT JOIN (
          SELECT %s, count(*) > 1 AS %s FROM %s WHERE %s GROUP BY ALL HAVING count(*) > 1) ON %s)"""
            .formatted(source, keys, flag, others.source(), among, equal);
    return flag;
  }

  private boolean isFarSmallerThan(DuckDbRelation other) {
    return knowsTheView
        && table instanceof DuckDbRelation own
        && MUCH_LARGER * own.declaredRows() < other.declaredRows()
        && other.declaredRows() >= KeyAndReferenceScans.LEAST_ROWS_FOR_LOOKUP;
  }
}
