package io.secchi.measure.check;

import io.secchi.catalog.table.Checks;
import io.secchi.engine.Capability;
import io.secchi.engine.CheckSql;
import io.secchi.engine.ComparisonOperator;
import io.secchi.engine.Condition;
import io.secchi.engine.Measurement;
import io.secchi.engine.Segment;
import io.secchi.rules.EvaluationContext;
import io.secchi.rules.yaml.Setting;
import io.secchi.rules.yaml.Settings;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An aggregate of the table, or of each segment, is within its limits. With none, its own history
 * sets them.
 *
 * @param maxChange as a share of the last load's value
 */
record MetricCheck(CheckSql sql, List<MetricLimit> bounds, Optional<BigDecimal> maxChange)
    implements Check {
  static CheckType type() {
    return new CheckType(
        Checks.CheckId.METRIC,
        CheckType.Form.NAMED_LIST,
        List.of(
            "sql",
            "sparkSql",
            "min",
            "max",
            "exclusiveMin",
            "exclusiveMax",
            "maxChange",
            CheckType.BY),
        (settings, roles) ->
            new MetricCheck(
                sqlOf(settings),
                bounds(settings),
                settings.find("maxChange", MetricCheck::notNegative)));
  }

  static CheckSql sqlOf(Settings settings) {
    return new CheckSql(
        settings.require("sql").someText(), settings.find("sparkSql", Setting::someText));
  }

  static BigDecimal notNegative(Setting written) {
    if (written.number().signum() < 0) {
      throw written.error(written.name() + " cannot be negative.");
    }
    return written.number();
  }

  private static List<MetricLimit> bounds(Settings settings) {
    List<MetricLimit> bounds =
        Stream.of(
                bound(settings, "min", ComparisonOperator.GE, "at least"),
                bound(settings, "exclusiveMin", ComparisonOperator.GT, "more than"),
                bound(settings, "max", ComparisonOperator.LE, "at most"),
                bound(settings, "exclusiveMax", ComparisonOperator.LT, "less than"))
            .flatMap(Optional::stream)
            .toList();
    for (MetricLimit one : bounds) {
      for (MetricLimit other : bounds) {
        if (one.isLower() != other.isLower() && !one.admits(Optional.of(other.value()))) {
          throw settings
              .whole()
              .error("No value is both %s and %s.".formatted(one.phrase(), other.phrase()));
        }
      }
    }
    return bounds;
  }

  private static Optional<MetricLimit> bound(
      Settings settings, String key, ComparisonOperator operator, String words) {
    return settings
        .find(key, Setting::number)
        .map(
            value ->
                new MetricLimit(operator, value, words + " " + MetricValues.show(value), true));
  }

  @Override
  public Threshold limit() {
    return bounds.isEmpty() ? MetricLimit.UNKNOWN : bounds.get(0);
  }

  @Override
  public List<String> columns() {
    return List.of();
  }

  @Override
  public boolean judgesSegments() {
    return true;
  }

  @Override
  public boolean readsLoads() {
    return true;
  }

  @Override
  public Set<Capability> needs() {
    return sql.spark().isPresent() ? Set.of() : Set.of(Capability.DUCKDB_SQL);
  }

  @Override
  public CheckClassification classification() {
    return new CheckClassification(
        "metric", "custom_sql", "Reasonableness", CheckClassification.ALL_ROWS);
  }

  boolean isLearned() {
    return bounds.isEmpty() && maxChange.isEmpty();
  }

  @Override
  public CheckPlan plan(EvaluationContext context, CheckScope scope) {
    MetricJudge judge = new MetricJudge(this, context, scope);
    Measurement.Count rows = context.count();
    if (scope.by().isEmpty()) {
      Measurement.Aggregate whole = new Measurement.Aggregate(sql, context.rows());
      return CheckPlan.of(
          List.of(rows, whole),
          results ->
              judge.of(
                  Map.of(Segment.WHOLE, results.get(whole)), Optional.empty(), results.get(rows)));
    }
    Measurement.BySegment<Optional<Number>> each =
        new Measurement.BySegment<>(
            scope.by(), context.rows(), new Measurement.Aggregate(sql, Condition.always()));
    Measurement.Aggregate ofNoRows = new Measurement.Aggregate(sql, Condition.never());
    return CheckPlan.of(
        List.of(rows, each, ofNoRows),
        results -> judge.of(results.get(each), results.get(ofNoRows), results.get(rows)));
  }
}
