package io.secchi.measure.run;

import io.secchi.catalog.SecchiException;
import io.secchi.drift.load.CurrentLoad;
import io.secchi.engine.MeasurementResults;
import io.secchi.engine.Relation;
import io.secchi.engine.ScanErrorMessages;
import io.secchi.measure.check.CheckPlan;
import io.secchi.measure.check.CheckScope;
import io.secchi.measure.check.Segments;
import io.secchi.measure.check.Verdict;
import io.secchi.measure.config.CheckConfig;
import io.secchi.measure.config.TableConfig;
import io.secchi.rules.EvaluationContext;
import io.secchi.rules.yaml.FileLine;
import io.secchi.table.TableColumn;
import io.secchi.table.TableSchema;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Plans the checks of one run, whose table is open. */
final class CheckPlanner {
  /**
   * A check's plan.
   *
   * @param column the one that it judges, if there is just one
   * @param reads the other tables on which its verdict rests
   */
  record Planned(
      CheckConfig config, Optional<TableColumn> column, CheckPlan plan, List<TableRead> reads) {
    /** Throws for a mistake in the config's SQL, which is no verdict on the data. */
    Verdict judge(MeasurementResults results) {
      Verdict verdict =
          Verdict.Broken.among(plan.needs(), results).orElseGet(() -> plan.judge().apply(results));
      Optional<FileLine> place =
          verdict instanceof Verdict.Broken
              ? config
                  .declaration()
                  .placeOf(sql -> ScanErrorMessages.blamesSql(verdict.message(), sql))
              : Optional.empty();
      if (place.isPresent()) {
        throw place.get().error(verdict.message());
      }
      return verdict;
    }
  }

  private final TableRun run;
  private final ReferencedTables references;
  private final EvaluationContext context;
  private final CheckScope.Tables tables;
  private final Optional<CurrentLoad> load;

  CheckPlanner(
      TableRun run,
      Relation relation,
      ReferencedTables references,
      Instant now,
      Optional<CurrentLoad> load) {
    this.run = run;
    this.references = references;
    this.context = run.context(relation.schema(), now, references);
    this.tables = references.beside(relation, context);
    this.load = load;
  }

  EvaluationContext context() {
    return context;
  }

  /** A check that cannot run as configured gets a plan that says why. */
  Planned plan(CheckConfig check) {
    List<String> names = check.check().columns();
    Optional<TableColumn> column = Optional.empty();
    CheckPlan plan;
    try {
      column = names.size() == 1 ? context.schema().find(names.get(0)) : column;
      plan =
          Stream.of(names, check.by())
              .filter(context.schema()::lacksAll)
              .findFirst()
              .map(
                  patterns ->
                      CheckPlan.settled(
                          new Verdict.Skipped(TableSchema.noMatch(patterns), List.of())))
              .orElseGet(() -> planOf(check));
    } catch (SecchiException e) {
      if (e.category() == SecchiException.Category.LIMIT) {
        throw e;
      }
      plan = CheckPlan.settled(new Verdict.Broken(e.getMessage()));
    }
    return new Planned(check, column, plan, references.takeReads());
  }

  private CheckPlan planOf(CheckConfig check) {
    TableConfig config = run.table().config();
    EvaluationContext own = context.narrowedTo(check.filter());
    List<TableColumn> by = context.schema().require(check.by());
    by.forEach(column -> column.requireOnePerRow("divided by"));
    CheckPlan plan =
        check
            .check()
            .plan(
                own,
                new CheckScope(
                    check.name(),
                    check.definitionId(),
                    by,
                    load,
                    tables,
                    run.writes() ? config.samples().limit() : 0,
                    config.roles().businessKey()));
    return by.isEmpty() || check.check().judgesSegments()
        ? plan
        : Segments.divide(plan, check.check().limit(), by, own.rows());
  }
}
