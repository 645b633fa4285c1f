package io.secchi.spark;

import io.secchi.catalog.NameResolver;
import io.secchi.catalog.SecchiException;
import io.secchi.engine.CheckSql;
import io.secchi.engine.Measurable;
import io.secchi.engine.Measurement;
import io.secchi.engine.MeasurementResults;
import io.secchi.engine.ScanErrorMessages;
import io.secchi.engine.TableRows;
import io.secchi.table.TableSchema;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A check's own Spark SQL over tables that go by their Secchi names. Its rows are only counted. */
final class SparkTableQuery implements Measurable {
  private static final Pattern SOURCE =
      Pattern.compile("'Unresolved(?:Relation|TableValuedFunction) \\[([^]]*)]");
  private static final Pattern COMMON_TABLES = Pattern.compile("CTE \\[([^]]*)]");

  /** These run any class of the cluster, or make a name out of text that no plan shows. */
  private static final Pattern FORBIDDEN =
      Pattern.compile(
          "(?i)\\b(reflect|try_reflect|java_method|identifier|transform\\s*\\(.*\\)\\s*using)\\b",
          Pattern.DOTALL);

  private static final Set<String> ROW_FUNCTIONS =
      Set.of("range", "explode", "explode_outer", "posexplode", "inline", "stack");

  private final SparkConnectSession session;
  private final String query;

  /** {@code names} are those of the tables that the check reads. */
  SparkTableQuery(
      SparkConnectSession session,
      CheckSql sql,
      List<String> names,
      Function<String, TableRows> tables) {
    this.session = session;
    String own = sql.spark().orElseThrow().strip().replaceFirst(";$", "");
    StringJoiner with = new StringJoiner(",\n", "WITH ", "\n").setEmptyValue("");
    for (String name : names) {
      TableRows rows = tables.apply(name);
      SparkRelation table = (SparkRelation) rows.relation();
      table
          .fault()
          .ifPresent(
              fault -> {
                throw SecchiException.unreadable(fault);
              });
      try {
        with.add(
            "%s AS (%s)"
                .formatted(
                    SparkSql.identifier(name),
                    new SparkConditionTranslator(session, table.view()).asTable(rows.among())));
      } catch (SparkQueryException e) {
        throw SecchiException.invalid(e.getMessage());
      }
      own =
          own.replaceAll(
              "(?i)(?<![\\w.`'\"])" + Pattern.quote(name) + "(?![\\w`])",
              Matcher.quoteReplacement(name.contains(".") ? SparkSql.identifier(name) : name));
    }
    try {
      requireOnly(session, "SELECT * FROM (" + own + "\n)", names);
    } catch (SparkQueryException e) {
      throw SecchiException.invalid(
          ScanErrorMessages.aboutSql(sql.spark().get()) + "cannot run: " + e.getMessage());
    }
    query = with + "SELECT count(*) FROM (" + own + "\n)";
  }

  /**
   * Throws if a query reads anything but these tables, as its plan shows before any is looked up.
   */
  static void requireOnly(SparkConnectSession session, String query, List<String> tables) {
    if (FORBIDDEN.matcher(query).find()) {
      throw SparkQueryException.refusal("A check's SQL reads only tables, and runs no program.");
    }
    String plan =
        session
            .query("EXPLAIN EXTENDED " + query)
            .get(0)
            .text()
            .orElseThrow()
            .split("== Analyzed Logical Plan ==", 2)[0];
    Set<String> known = new HashSet<>(ROW_FUNCTIONS);
    tables.forEach(name -> known.add(NameResolver.fold(name)));
    COMMON_TABLES
        .matcher(plan)
        .results()
        .forEach(names -> known.addAll(List.of(NameResolver.fold(names.group(1)).split(", ", -1))));
    SOURCE
        .matcher(plan)
        .results()
        .map(source -> NameResolver.fold(source.group(1)))
        .filter(name -> !known.contains(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw SparkQueryException.refusal(
                  "It reads %s, which is none of the tables of the check's sql."
                      .formatted(name.replace(", ", ".")));
            });
  }

  @Override
  public TableSchema schema() {
    return new TableSchema(List.of());
  }

  @Override
  public MeasurementResults measure(Collection<Measurement<?>> measurements) {
    MeasurementResults results = new MeasurementResults();
    try {
      results.put(Measurement.count(), session.query(query).get(0).whole());
    } catch (SparkQueryException e) {
      results.fail(
          Measurement.count(),
          new MeasurementResults.Failure(
              "Spark could not evaluate the check.", Optional.of(e.getMessage())));
    }
    return results;
  }
}
