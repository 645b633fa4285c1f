package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.engine.ComparisonOperands;
import io.secchi.engine.DerivedRows;
import io.secchi.engine.Reconciliation;
import io.secchi.engine.RowValue;
import io.secchi.engine.TableRows;
import io.secchi.table.DataType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A {@link Reconciliation} as one full join. */
record ReconciliationSql(
    DuckDbSession session, TableRows own, TableRows other, Reconciliation how) {
  /** Allows for the last digits of two doubles, so that 10.01 is within 0.01 of 10. */
  private static final double ROUNDING = 4 * Math.ulp(1.0);

  DerivedRows rows() {
    List<Reconciliation.Pair> pairs =
        Stream.concat(how.key().stream(), how.columns().stream()).toList();
    Map<String, Set<String>> sources = new HashMap<>();
    StringJoiner list = new StringJoiner(", ");
    StringJoiner on = new StringJoiner(" AND ");
    for (int index = 0; index < pairs.size(); index++) {
      Reconciliation.Pair pair = pairs.get(index);
      Set<String> name = Set.of(pair.own().name());
      sources.put(pair.own().name(), name);
      String identifier = SqlText.identifier(pair.own().name());
      if (index < how.key().size()) {
        String type = isAlike(pair) ? "" : "::VARCHAR";
        list.add("coalesce(a.v%1$d%2$s, b.v%1$d%2$s) AS %3$s".formatted(index, type, identifier));
        // A value that has no equal in the other type is NULL in the shared one.
        on.add(
            "a.%1$s IS NOT DISTINCT FROM b.%1$s".formatted(compared(pair, index))
                + (isAlike(pair)
                    ? ""
                    : " AND (a.v%1$d IS NULL) = (b.v%1$d IS NULL) AND (a.v%1$d IS NULL) = (a.k%1$d IS NULL)"
                        .formatted(index)));
      } else {
        sources.put(pair.otherValue(), name);
        list.add(
            "a.v%1$d AS %2$s, b.v%1$d AS %3$s"
                .formatted(index, identifier, SqlText.identifier(pair.otherValue())));
        list.add(
            "coalesce(a.present AND b.present AND %s, false) AS %s"
                .formatted(differs(pair, index), SqlText.identifier(pair.differs())));
      }
    }
    String here = side(own, pairs, true);
    String there = side(other, pairs, false);
    String query =
        "SELECT %s, a.present IS NULL AS %s, b.present IS NULL AS %s FROM (%s) AS a FULL JOIN (%s) AS b ON %s%s"
            .formatted(
                list,
                Reconciliation.MISSING,
                Reconciliation.EXTRA,
                how.mostRows().isEmpty() ? numbered(here, there) : here,
                how.mostRows().isEmpty() ? numbered(there, here) : there,
                on,
                how.mostRows().isEmpty()
                    ? " AND a.copy = b.copy"
                    : " LIMIT " + how.mostRows().getAsLong());
    try {
      return new DerivedRows(
          DuckDbDerivedRelation.of(session, query, List.of(table(own), table(other))), sources);
    } catch (SQLException e) {
      throw SecchiException.invalid("The tables cannot be compared: " + DuckDbSession.describe(e));
    }
  }

  /** Each column as it is stored, {@code v}, and in the type that both sides share, {@code k}. */
  private String side(TableRows side, List<Reconciliation.Pair> pairs, boolean isOwn) {
    DuckDbConditionTranslator rows = new DuckDbConditionTranslator(session, table(side));
    StringJoiner list = new StringJoiner(", ").add("true AS present");
    List<String> keys = new ArrayList<>();
    for (Reconciliation.Pair pair : pairs) {
      ComparisonOperands both = pair.compared();
      String key =
          isOwn
              ? rows.comparisons().key(both.left(), both.right())
              : rows.comparisons().key(both.right(), both.left());
      list.add(
          "%2$s AS v%1$d, %3$s AS k%1$d"
              .formatted(keys.size(), rows.values().of(isOwn ? pair.own() : pair.other()), key));
      keys.add(key);
    }
    String where = rows.sql(side.among());
    return "SELECT %s FROM %s WHERE %s".formatted(list, rows.source(), where);
  }

  /**
   * Numbers the rows of each key as {@code copy}. Those with an equal on the other side come first,
   * in the same order on both.
   */
  private String numbered(String side, String otherSide) {
    List<String> all =
        IntStream.range(0, how.key().size() + how.columns().size())
            .mapToObj(index -> "k" + index)
            .toList();
    return """
        SELECT *, row_number() OVER (PARTITION BY %1$s ORDER BY has_equal DESC, %2$s) AS copy
        FROM (SELECT s.*, s.nth <= coalesce(t.equals, 0) AS has_equal
          FROM (SELECT *, row_number() OVER (PARTITION BY %2$s) AS nth FROM (%3$s)) AS s
          LEFT JOIN (SELECT %2$s, count(*) AS equals FROM (%4$s) GROUP BY ALL) AS t ON %5$s)"""
        .formatted(
            String.join(", ", all.subList(0, how.key().size())),
            String.join(", ", all),
            side,
            otherSide,
            all.stream()
                .map("s.%1$s IS NOT DISTINCT FROM t.%1$s"::formatted)
                .collect(joining(" AND ")));
  }

  private String differs(Reconciliation.Pair pair, int index) {
    String unequal =
        isAlike(pair)
            ? "a.%1$s IS DISTINCT FROM b.%1$s".formatted(compared(pair, index))
            : "(a.v%1$d IS NOT NULL OR b.v%1$d IS NOT NULL) AND (a.k%1$d = b.k%1$d) IS NOT TRUE";
    List<DataType> types = List.of(pair.own().type(), pair.other().type());
    if (how.tolerance().signum() == 0 || !types.stream().allMatch(DataType::isNumber)) {
      return unequal.formatted(index);
    }
    String own = "a.v" + index;
    String other = "b.v" + index;
    return "CASE WHEN %s THEN (%s) IS NOT TRUE END"
        .formatted(unequal.formatted(index), near(own, types.get(0), other, types.get(1)));
  }

  private String near(String own, DataType ownType, String other, DataType otherType) {
    String tolerance = how.tolerance().toPlainString();
    int scale =
        Math.max(
            Objects.requireNonNullElse(ownType.scale(), 0),
            Objects.requireNonNullElse(otherType.scale(), 0));
    String decimal = "DECIMAL(38, " + scale + ")";
    String exactly =
        "abs(CAST(%1$s AS %3$s) - CAST(%2$s AS %3$s)) <= %4$s"
            .formatted(exact(own, ownType), exact(other, otherType), decimal, tolerance);
    if (!isFloat(ownType) && !isFloat(otherType)) {
      return exactly;
    }
    String roughly =
        "isfinite(%1$s) AND abs(CAST(%1$s AS DOUBLE) - %2$s) <= %3$s + abs(CAST(%1$s AS DOUBLE)) * %4$s"
            .formatted(own, other, tolerance, ROUNDING);
    return "coalesce(TRY(%s), %s)".formatted(exactly, roughly);
  }

  /**
   * NULL for a float with a fraction. A whole one gets no allowance for {@link #ROUNDING}, which in
   * large numbers would hide whole units.
   */
  private static String exact(String value, DataType type) {
    return isFloat(type)
        ? "CASE WHEN %1$s = trunc(%1$s) THEN CAST(%1$s AS HUGEINT) END".formatted(value)
        : value;
  }

  private static boolean isFloat(DataType type) {
    return type.family() == DataType.Family.FLOAT;
  }

  /** Where the stored value will do, the join's hash table need not hold it twice. */
  private static String compared(Reconciliation.Pair pair, int index) {
    return (isAlike(pair) && pair.compared().left() instanceof RowValue.Stored ? "v" : "k") + index;
  }

  private static boolean isAlike(Reconciliation.Pair pair) {
    return pair.own().type().name().equals(pair.other().type().name());
  }

  private static DuckDbRelation table(TableRows rows) {
    return (DuckDbRelation) rows.relation();
  }
}
