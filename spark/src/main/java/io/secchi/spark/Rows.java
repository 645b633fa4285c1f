package io.secchi.spark;

import static java.util.stream.Collectors.joining;

import io.secchi.measure.engine.Condition;
import io.secchi.measure.engine.FormatShape;
import io.secchi.measure.table.DataType.Family;
import io.secchi.spark.function.TimeFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * The rows of one query, and conditions over them. A condition that needs other rows adds a join
 * that keeps each row exactly once, and equal conditions share it. In the SQL, NULL means false.
 */
final class Rows {
  private final Session session;
  private final TableView view;
  private final ValueSql values;
  private final Map<Condition, String> lookups = new HashMap<>();
  private final Map<String, String> named = new HashMap<>();

  /** Each step reads the one before it. Nested, they would soon be too deep for Spark's parser. */
  private final StringJoiner steps = new StringJoiner(",\n", "WITH ", "\n").setEmptyValue("");

  private String source;

  Rows(Session session, TableView view) {
    this.session = session;
    this.view = view;
    this.values = new ValueSql(view, this::once);
    this.source = view.name();
  }

  ValueSql values() {
    return values;
  }

  /** A query over the rows. Ask once all conditions and values have been turned into SQL. */
  String select(String list) {
    return steps + "SELECT " + list + "\nFROM " + source;
  }

  /** The value in the rows that meet the condition, and NULL in the others. */
  String onlyWhere(Condition where, String value) {
    return where.equals(Condition.always()) ? value : SparkSql.onlyWhere(sql(where), value);
  }

  String sql(Condition condition) {
    if (condition instanceof Condition.All all) {
      return all.parts().isEmpty() ? "true" : joined(all.parts(), " AND ");
    }
    if (condition instanceof Condition.Any any) {
      return any.parts().isEmpty() ? "false" : joined(any.parts(), " OR ");
    }
    if (condition instanceof Condition.Not not) {
      return "(" + sql(not.negated()) + " IS NOT TRUE)";
    }
    if (condition instanceof Condition.Sql sql) {
      return view.predicate(sql.predicate());
    }
    if (condition instanceof Condition.Repeated || condition instanceof Condition.FoundIn) {
      return lookup(condition);
    }
    return "(" + test(condition) + ")";
  }

  private String test(Condition condition) {
    if (condition instanceof Condition.Present present) {
      return values.nullable(present.value()) + " IS NOT NULL";
    }
    if (condition instanceof Condition.Compare compare) {
      return new Comparisons(values).compare(compare);
    }
    if (condition instanceof Condition.OneOf oneOf) {
      return new Comparisons(values).oneOf(oneOf);
    }
    if (condition instanceof Condition.Matches matches) {
      return matches(values.of(matches.text()), matches.pattern());
    }
    if (condition instanceof Condition.HasFormat format) {
      return hasFormat(values.of(format.text()), format.format());
    }
    Condition.Converts converts = (Condition.Converts) condition;
    return CastSql.converts(values, view.type(converts.column()), converts);
  }

  private static String matches(String text, String pattern) {
    return ClusterFunction.MATCHES.call(text, SparkSql.literal(pattern));
  }

  private static String hasFormat(String text, String format) {
    if (TimeFormat.of(format).isEmpty()) {
      throw QueryFailure.refusal(
          "Spark cannot test the format %s, which has a week, a weekday's number, a zone's name or one field twice."
              .formatted(format));
    }
    return ClusterFunction.HAS_FORMAT.call(text, SparkSql.literal(format))
        + FormatShape.of(format)
            .map(shape -> " AND " + matches(text, "^(?:" + shape + ")$"))
            .orElse("");
  }

  private String once(String expression) {
    return named.computeIfAbsent(
        expression,
        unused -> {
          String name = session.newName();
          step("SELECT *, %s AS %s FROM %s".formatted(expression, name, source));
          return name;
        });
  }

  private String lookup(Condition condition) {
    String flag = lookups.get(condition);
    if (flag == null) {
      flag =
          condition instanceof Condition.FoundIn found
              ? matchOf(found)
              : repeatOf((Condition.Repeated) condition);
      lookups.put(condition, flag);
    }
    return flag;
  }

  private String matchOf(Condition.FoundIn found) {
    if (found.value().is(Family.NULL) || found.there().is(Family.NULL)) {
      return "false";
    }
    Rows others = new Rows(session, ((SparkRelation) found.table()).view());
    return join(
        List.of(new Comparisons(values).key(found.value(), found.there())),
        others,
        List.of(new Comparisons(others.values).key(found.there(), found.value())),
        "true",
        0);
  }

  private String repeatOf(Condition.Repeated repeated) {
    Rows others = new Rows(session, view);
    List<String> key = repeated.key().stream().map(view::sql).toList();
    return join(key, others, key, others.sql(repeated.among()), 1);
  }

  /** Whether more than {@code least} of the other rows {@code among} have a row's key. */
  private String join(
      List<String> key, Rows others, List<String> theirKey, String among, int least) {
    String flag = session.newName();
    StringJoiner list = new StringJoiner(", ");
    StringJoiner equal = new StringJoiner(" AND ");
    for (int index = 0; index < key.size(); index++) {
      String alias = session.newName();
      list.add(theirKey.get(index) + " AS " + alias);
      equal.add(key.get(index) + " = " + alias);
    }
    step(
        "SELECT * FROM %s LEFT JOIN (SELECT *, true AS %s FROM (%s WHERE %s) GROUP BY ALL HAVING count(*) > %d) ON %s"
            .formatted(source, flag, others.select(list.toString()), among, least, equal));
    return flag;
  }

  private void step(String query) {
    source = session.newName();
    steps.add(source + " AS (" + query + ")");
  }

  private String joined(List<Condition> parts, String operator) {
    return parts.stream().map(this::sql).collect(joining(operator, "(", ")"));
  }
}
