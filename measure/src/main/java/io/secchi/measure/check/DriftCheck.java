package io.secchi.measure.check;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.NameResolver;
import io.secchi.catalog.table.Checks.CheckId;
import io.secchi.catalog.table.Fingerprints;
import io.secchi.catalog.text.MessageText;
import io.secchi.drift.Baseline;
import io.secchi.drift.DriftDetector;
import io.secchi.drift.DriftSensitivity;
import io.secchi.drift.DriftSymptom;
import io.secchi.drift.FingerprintedLoad;
import io.secchi.drift.fingerprint.Fingerprint;
import io.secchi.drift.fingerprint.FingerprintJson;
import io.secchi.drift.fingerprint.FingerprintPlan;
import io.secchi.drift.load.CurrentLoad;
import io.secchi.drift.load.Load;
import io.secchi.drift.load.StoredLoad;
import io.secchi.engine.Condition;
import io.secchi.engine.MeasurementResults;
import io.secchi.rules.EvaluationContext;
import io.secchi.rules.yaml.Setting;
import io.secchi.table.HiveFolder;
import io.secchi.table.Partition;
import io.secchi.table.TableColumn;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A load is like the table's earlier loads.
 *
 * @param ignored the columns that are neither judged nor stored
 * @param stamps the columns that tell when rows were loaded
 */
public record DriftCheck(DriftSensitivity sensitivity, List<String> ignored, List<String> stamps)
    implements LoadCheck {
  private static final int MOST_NAMED = 8;

  static CheckType type() {
    return new CheckType(
        CheckId.DRIFT,
        CheckType.Form.LEARNED,
        List.of("sensitivity", "ignore"),
        (settings, roles) ->
            new DriftCheck(
                settings.get(
                    "sensitivity",
                    word -> word.word(DriftSensitivity.class),
                    DriftSensitivity.MEDIUM),
                settings.get("ignore", Setting::names, List.of()),
                roles.metadataTimestamps()));
  }

  @Override
  public CheckClassification classification() {
    return new CheckClassification("drift", "anomaly", "Consistency", CheckClassification.ALL_ROWS);
  }

  @Override
  public CheckPlan plan(EvaluationContext context, CurrentLoad current) {
    Load load = current.load();
    List<String> keys = load.partition().map(Partition::columns).orElse(List.of());
    List<String> folders =
        load.files().dataFiles().stream()
            .limit(1)
            .flatMap(file -> file.partition().stream())
            .map(HiveFolder::column)
            .toList();
    Predicate<String> isLeftOut =
        current
            .columns()
            .isExcluded()
            .or(name -> NameResolver.isWithin(name, ignored) || NameResolver.isWithin(name, keys));
    if (load.kind() == Fingerprints.LoadKind.SCHEMA) {
      return CheckPlan.settled(
          new Verdict.Skipped("The last commit changed the columns, and brought no rows."));
    }
    Optional<Fingerprint> kept =
        load.stored().filter(unused -> load.isRewritten()).flatMap(StoredLoad::fingerprint);
    if (kept.isPresent()) {
      return CheckPlan.settled(
          judge(
              kept.get().without(isLeftOut).masked(current.columns().isMasked()),
              earlier(current, context.zone()),
              context,
              current));
    }
    if (load.isRewritten()
        && load.partition().isEmpty()
        && load.kind() != Fingerprints.LoadKind.WHOLE_TABLE) {
      return CheckPlan.settled(
          new Verdict.Skipped(
              "The last load has been compacted, so its rows cannot be told from the others."));
    }
    FingerprintPlan plan =
        new FingerprintPlan(
            leaves(current.schema().columns())
                .filter(column -> !isLeftOut.test(column.name()))
                .toList(),
            context.rows(),
            current.columns().isMasked(),
            name -> NameResolver.isWithin(name, stamps) || NameResolver.isWithin(name, folders));
    return current
        .ownRows()
        .map(
            rows ->
                CheckPlan.of(
                    List.of(),
                    unused -> judgeOwn(rows.measure(plan.needs()), plan, context, current)))
        .orElseGet(
            () -> CheckPlan.of(plan.needs(), results -> judge(results, plan, context, current)));
  }

  private Verdict judgeOwn(
      MeasurementResults results,
      FingerprintPlan plan,
      EvaluationContext context,
      CurrentLoad current) {
    return plan.needs().stream()
        .flatMap(need -> results.failure(need).stream())
        .findFirst()
        .<Verdict>map(failure -> new Verdict.Broken(failure.reason()))
        .orElseGet(() -> judge(results, plan, context, current));
  }

  private Verdict judge(
      MeasurementResults results,
      FingerprintPlan plan,
      EvaluationContext context,
      CurrentLoad current) {
    List<FingerprintedLoad> earlier = earlier(current, context.zone());
    Fingerprint fingerprint =
        plan.of(
            results,
            earlier.stream().flatMap(other -> other.fingerprint().digest().stream()).toList());
    return judge(fingerprint, earlier, context, current);
  }

  private Verdict judge(
      Fingerprint fingerprint,
      List<FingerprintedLoad> earlier,
      EvaluationContext context,
      CurrentLoad current) {
    Load load = current.load();
    current.put(Fingerprints.ROW_COUNT, fingerprint.rows());
    if (current.table().isFilling(load, current.speaksForTable(), context.now())) {
      current.put(Fingerprints.IS_FILLING, true);
      return new Verdict.Skipped(
          "The partition is still being loaded. It is judged once its period is over.");
    }
    current.put(Fingerprints.FINGERPRINT_JSON, FingerprintJson.write(fingerprint));
    DriftDetector detector =
        new DriftDetector(
            new FingerprintedLoad(
                "this load",
                load.start(context.zone()).orElseGet(() -> load.arrivedAt().atZone(context.zone())),
                load.start(context.zone()).isPresent(),
                fingerprint,
                Set.of(),
                false),
            earlier,
            sensitivity);
    if (detector.baselineSize() < Baseline.LEAST_LOADS) {
      if (load.kind() == Fingerprints.LoadKind.WHOLE_TABLE
          && load.earlier().stream().anyMatch(other -> other.is(Fingerprints.LoadKind.APPEND))) {
        return new Verdict.Skipped(
            "The table usually gains files, but has been rewritten, so its new rows cannot be told from the old.");
      }
      return new Verdict.Learning(
          "The history is too short: %d of the %d earlier loads that it takes."
              .formatted(detector.baselineSize(), Baseline.LEAST_LOADS));
    }
    List<DriftSymptom> symptoms = detector.symptoms();
    VerdictEvidence evidence =
        new VerdictEvidence().with("baseline_loads", detector.baselineSize());
    if (symptoms.isEmpty()) {
      String message =
          "The load is like the %s before it."
              .formatted(MessageText.count(detector.baselineSize(), "load"));
      return new Verdict.Judged(0, fingerprint.rows(), Optional.empty(), message, evidence);
    }
    current.put(
        Fingerprints.DRIFTED_JSON,
        Json.textOf(
            symptoms.stream()
                .map(symptom -> symptom.column().orElse(FingerprintedLoad.WHOLE_LOAD))
                .toList()));
    ArrayNode listed = Json.MAPPER.createArrayNode();
    for (DriftSymptom symptom : symptoms.subList(0, Math.min(symptoms.size(), 1 + MOST_NAMED))) {
      listed.add(
          symptom
              .json()
              .put("masked", symptom.column().filter(current.columns().isMasked()).isPresent()));
    }
    boolean isExpected =
        load.stored().filter(own -> current.table().isExpected(own, CheckId.DRIFT)).isPresent();
    return new Verdict.Attributed(
        new Verdict.Judged(
            isExpected ? 0 : symptoms.size(),
            fingerprint.rows(),
            Optional.empty(),
            (context.rows().equals(Condition.always())
                    ? ""
                    : "Among the rows that pass the filter: ")
                + message(symptoms)
                + (isExpected ? " This was closed as expected." : ""),
            evidence.with(VerdictEvidence.SYMPTOMS, listed)),
        symptoms.get(0).column(),
        false);
  }

  /** Only the first symptom quotes values, so that masking its column clears the message. */
  private static String message(List<DriftSymptom> symptoms) {
    StringBuilder message = new StringBuilder(symptoms.get(0).sentence());
    List<String> others = new ArrayList<>();
    for (DriftSymptom symptom : symptoms.subList(1, symptoms.size())) {
      if (symptom.column().isEmpty()) {
        message.append(' ').append(symptom.sentence());
      } else if (!symptom.sentence().equals(symptoms.get(0).sentence())) {
        others.add(MessageText.quote(symptom.column().get()));
      }
    }
    List<String> named = new ArrayList<>(others.subList(0, Math.min(others.size(), MOST_NAMED)));
    if (others.size() > MOST_NAMED) {
      named.add(MessageText.count(others.size() - MOST_NAMED, "more column"));
    }
    return others.isEmpty()
        ? message.toString()
        : message + " Also unusual: " + MessageText.list(named, "and") + ".";
  }

  private static List<FingerprintedLoad> earlier(CurrentLoad current, ZoneId zone) {
    List<StoredLoad> loads = current.load().comparable();
    int memory = Baseline.memory(loads.stream().map(load -> load.time(zone)).toList());
    return loads.subList(loads.size() - memory, loads.size()).stream()
        .flatMap(
            load ->
                load
                    .fingerprint()
                    .map(
                        fingerprint ->
                            new FingerprintedLoad(
                                load.name(),
                                load.time(zone),
                                load.partition().flatMap(own -> own.start(zone)).isPresent(),
                                fingerprint,
                                load.drifted(),
                                current.table().isExpected(load, CheckId.DRIFT)))
                    .stream())
        .toList();
  }

  private static Stream<TableColumn> leaves(List<TableColumn> columns) {
    return columns.stream()
        .flatMap(column -> column.fields().isEmpty() ? Stream.of(column) : leaves(column.fields()));
  }
}
