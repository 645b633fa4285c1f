package io.secchi.measure.run;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.table.Stats;
import io.secchi.catalog.text.MessageText;
import io.secchi.drift.load.CurrentLoad;
import io.secchi.engine.FailingRows;
import io.secchi.engine.MeasurementResults;
import io.secchi.engine.Relation;
import io.secchi.measure.check.CheckPlan;
import io.secchi.measure.config.CheckConfig;
import io.secchi.measure.evidence.ColumnProfiler;
import io.secchi.measure.evidence.DefinitionRows;
import io.secchi.measure.evidence.DerivedRowSamples;
import io.secchi.measure.evidence.ErrorSampleKeyColumns;
import io.secchi.measure.evidence.FailingRowSampler;
import io.secchi.measure.evidence.RunContext;
import io.secchi.measure.evidence.RunObservations;
import io.secchi.measure.masking.Masker;
import io.secchi.table.Partition;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gathers the evidence behind one judged run, while its table is open. It changes nothing, and
 * hands on only what has been through the masker.
 */
final class EvidenceCollector {
  private final TableResult.Measured judged;
  private final TableRun source;
  private final Relation relation;
  private final RunContext context;
  private final Masker masker;
  private final Set<String> warnings = new LinkedHashSet<>();

  EvidenceCollector(TableResult.Measured judged, Relation relation, String engine, Masker masker) {
    this.masker = masker;
    this.judged = judged;
    this.source = judged.source();
    this.relation = relation;
    Row event =
        source
            .run()
            .event()
            .with(
                RunColumns.PARTITION_PATH,
                source.run().partition().map(Partition::path).orElse(null));
    this.context =
        new RunContext(
            source.table().name(),
            source.table().config(),
            event,
            AnnotationWriter.actor(),
            engine);
  }

  TableResult.Measured complete(
      MeasurementPlan plan,
      MeasurementResults results,
      Optional<CurrentLoad> load,
      StoredEvidence stored) {
    FailingRowSampler sampler = new FailingRowSampler(context, relation, warnings::add);
    RunObservations seen = new RunObservations(context);
    List<CheckPlan> plans = plan.checkPlans();
    List<Row> checks = new ArrayList<>();
    List<Row> samples = new ArrayList<>();
    for (CheckConfig config : context.config().checks()) {
      FailingRowSampler.Sampled sampled =
          sample(sampler, config, judged.checks().get(checks.size()), plans.get(checks.size()));
      Row check = masker.check(sampled.check());
      Optional<ErrorSampleKeyColumns> labels =
          sampled.samples().isEmpty() ? Optional.empty() : ErrorSampleKeyColumns.of(check);
      checks.add(check);
      sampled.samples().forEach(sample -> samples.add(masker.sample(sample, labels)));
      seen.check(
          config,
          check,
          sampled.observations().stream()
              .map(row -> row.withDetails(masker.anomaly(row.details())))
              .toList());
    }
    List<Row> fingerprints =
        load
            .flatMap(
                own -> own.changedRow(context.event(), judged.stats().require(Stats.ROW_COUNT)))
            .map(masker::metrics)
            .stream()
            .toList();
    if (!source.writes()) {
      return result(checks, RunEvidence.of(fingerprints));
    }
    judged
        .series()
        .forEach(point -> seen.series(point, () -> SpcRows.describe(point).orElseThrow()));
    List<Row> profile = List.of();
    List<Row> definitions = List.of();
    if (source.isLast()) {
      stored.stats().ifPresent(earlier -> seen.schema(earlier, judged.stats()));
      profile = profile(results, stored.profile()).stream().map(masker::profile).toList();
      definitions = DefinitionRows.next(context, relation.schema(), stored.definitions());
    }
    RunEvidence evidence =
        new RunEvidence(
            samples,
            profile,
            definitions,
            fingerprints,
            Optional.of(seen).filter(unused -> !source.isBackfill()));
    return result(checks, evidence);
  }

  private TableResult.Measured result(List<Row> checks, RunEvidence evidence) {
    return new TableResult.Measured(
        source,
        judged.stats(),
        judged.series().stream()
            .flatMap(point -> masker.storedRow(Kind.SPC, point).stream())
            .toList(),
        checks,
        masker.annotation(judged.annotation()),
        evidence,
        List.of(),
        Stream.concat(judged.warnings().stream(), warnings.stream()).map(masker::message).toList());
  }

  private FailingRowSampler.Sampled sample(
      FailingRowSampler sampler, CheckConfig config, Row check, CheckPlan plan) {
    if (plan.derived().isPresent() && CheckRows.has(check, Checks.CheckStatus.FAIL)) {
      return new DerivedRowSamples(context, masker::isMaskedSource)
          .of(config, check, plan.derived().get());
    }
    Optional<FailingRows> failingRows = plan.failingRows();
    Long failed = check.get(Checks.ROWS_FAILED);
    if (CheckRows.status(check) != Checks.CheckStatus.FAIL
        || failingRows.isEmpty()
        || failed == null
        || failed == 0) {
      return new FailingRowSampler.Sampled(check, List.of(), List.of());
    }
    Row explained = plan.examples().map(rows -> sampler.withExample(check, rows)).orElse(check);
    return source.writes()
        ? sampler.sample(config, explained, failingRows.get())
        : sampler.list(explained, failingRows.get());
  }

  /** A profile that the machine has no room for must not cost the verdicts. */
  private List<Row> profile(MeasurementResults results, List<Row> newest) {
    ColumnProfiler profiler = new ColumnProfiler(context, source.files());
    if (!source.request().profiles()
        || (source.neighbour().isPresent() && judged.stats().require(Stats.ROW_COUNT) == 0)
        || !profiler.isDue(newest)) {
      return List.of();
    }
    try {
      return profiler.profile(relation, results, newest, warnings::add);
    } catch (SecchiException e) {
      if (e.category() != SecchiException.Category.LIMIT) {
        throw e;
      }
      warnings.add("The table has no new profile. " + MessageText.sentence(e.getMessage()));
      return List.of();
    }
  }
}
