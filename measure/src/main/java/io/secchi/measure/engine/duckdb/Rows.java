package io.secchi.measure.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.secchi.catalog.duckdb.SqlText;
import io.secchi.measure.engine.Condition;
import io.secchi.measure.table.TableColumn;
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
  private final DuckDbRelation table;
  private final ValueSql values;
  private final Map<Condition, String> lookups = new HashMap<>();
  private final Map<Condition.FoundIn, Bitmap> bitmaps = new HashMap<>();
  private String source;

  Rows(Session session, DuckDbRelation table) {
    this(session, table, table.name());
  }

  /**
   * Rows from {@code source}, which has the table's rows and columns, and may have more columns.
   */
  Rows(Session session, DuckDbRelation table, String source) {
    this.session = session;
    this.table = table;
    this.values = new ValueSql(table.view());
    this.source = source;
  }

  ValueSql values() {
    return values;
  }

  /** Has a reference use a bitmap that covers all values of its table. */
  void lookUpIn(Condition.FoundIn reference, Bitmap bitmap) {
    bitmaps.put(reference, bitmap);
  }

  /** What follows FROM. Ask once all conditions have been turned into SQL. */
  String source() {
    return source;
  }

  /** The value in the rows that meet the condition, and NULL in the others. */
  String onlyWhere(Condition where, String value) {
    return where.equals(Condition.always())
        ? value
        : "CASE WHEN %s THEN %s END".formatted(sql(where), value);
  }

  /** Follows a WHERE clause, and leaves out the first row by {@code order} of each key, if any. */
  String sparing(List<TableColumn> key, String order) {
    return key.isEmpty()
        ? ""
        : "\nQUALIFY row_number() OVER (PARTITION BY %s ORDER BY %s) > 1"
            .formatted(key.stream().map(values::of).collect(joining(", ")), order);
  }

  String sql(Condition condition) {
    if (condition instanceof Condition.All all) {
      return all.parts().isEmpty() ? "true" : joined(all.parts(), " AND ");
    }
    if (condition instanceof Condition.Any any) {
      return any.parts().isEmpty() ? "false" : joined(any.parts(), " OR ");
    }
    if (condition instanceof Condition.Not not) {
      return not.negated() instanceof Condition.Present present
          ? "(" + values.nullable(present.value()) + " IS NULL)"
          : "(" + sql(not.negated()) + " IS NOT TRUE)";
    }
    if (condition instanceof Condition.Sql sql) {
      return Predicates.enclose(sql.predicate());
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
      return "regexp_matches(%s, %s)"
          .formatted(values.of(matches.text()), SqlText.literal(matches.pattern()));
    }
    if (condition instanceof Condition.HasFormat format) {
      return FormatSql.matches(values.of(format.text()), format.format());
    }
    Condition.Converts converts = (Condition.Converts) condition;
    return CastSql.converts(values, converts.column(), converts.target());
  }

  private String lookup(Condition condition) {
    String known = lookups.get(condition);
    if (known != null) {
      return known;
    }
    String flag = session.newName();
    source =
        condition instanceof Condition.FoundIn found
            ? withMatches(found, flag)
            : withRepeats((Condition.Repeated) condition, flag);
    lookups.put(condition, flag);
    return flag;
  }

  private String withMatches(Condition.FoundIn found, String flag) {
    DuckDbRelation other = (DuckDbRelation) found.table();
    String here = new Comparisons(values).key(found.value(), found.there());
    String there = new Comparisons(new ValueSql(other.view())).key(found.there(), found.value());
    Bitmap bitmap = bitmaps.get(found);
    String test =
        bitmap == null
            ? "(%s) IN (SELECT %s FROM %s)".formatted(here, there, other.name())
            : bitmap.containsSql(here, there, other.name());
    return "(SELECT *, %s AS %s FROM %s)".formatted(test, flag, source);
  }

  private String withRepeats(Condition.Repeated repeated, String flag) {
    Rows others = new Rows(session, table);
    String among = others.sql(repeated.among());
    StringJoiner keys = new StringJoiner(", ");
    StringJoiner equal = new StringJoiner(" AND ");
    for (TableColumn column : repeated.key()) {
      String alias = session.newName();
      keys.add(values.of(column) + " AS " + alias);
      equal.add(values.of(column) + " = " + alias);
    }
    return """
        (SELECT * FROM %s LEFT JOIN (
          SELECT %s, count(*) > 1 AS %s FROM %s WHERE %s GROUP BY ALL HAVING count(*) > 1) ON %s)"""
        .formatted(source, keys, flag, others.source(), among, equal);
  }

  private String joined(List<Condition> parts, String operator) {
    return parts.stream().map(this::sql).collect(joining(operator, "(", ")"));
  }
}
