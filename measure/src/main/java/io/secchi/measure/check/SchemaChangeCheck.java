package io.secchi.measure.check;

import com.google.common.collect.Lists;
import io.secchi.catalog.table.Checks.CheckId;
import io.secchi.catalog.table.Fingerprints;
import io.secchi.catalog.table.Fingerprints.SchemaVerdict;
import io.secchi.catalog.text.MessageText;
import io.secchi.drift.Baseline;
import io.secchi.drift.load.CurrentLoad;
import io.secchi.drift.load.LoadSchema;
import io.secchi.drift.load.SchemaChange;
import io.secchi.drift.load.StoredLoad;
import io.secchi.rules.EvaluationContext;
import io.secchi.table.Partition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A load has the usual columns, in their usual types or wider ones. */
record SchemaChangeCheck() implements LoadCheck {
  private static final int MOST_NAMED = 8;

  static CheckType type() {
    return new CheckType(
        CheckId.SCHEMA_CHANGE,
        CheckType.Form.LEARNED,
        List.of(),
        (settings, roles) -> new SchemaChangeCheck());
  }

  @Override
  public CheckClassification classification() {
    return new CheckClassification(
        "schemaChange", "schema", "Consistency", CheckClassification.ALL_ROWS);
  }

  @Override
  public CheckPlan plan(EvaluationContext context, CurrentLoad current) {
    return CheckPlan.settled(judge(current));
  }

  private static Verdict judge(CurrentLoad current) {
    if ((current.load().files().files().isEmpty() && current.load().files().commit().isEmpty())
        || current.schema().columns().isEmpty()) {
      return new Verdict.Skipped("The load has no file with columns.");
    }
    List<StoredLoad> earlier = current.load().earlier();
    List<StoredLoad> usual = usual(earlier, current);
    LoadSchema schema = LoadSchema.of(current.schema());
    List<SchemaChange> changes =
        usual.stream()
            .map(load -> SchemaChange.between(load.schema(), schema))
            .min(
                Comparator.comparing(
                    found -> found.stream().anyMatch(change -> change.kind().isBreaking())))
            .orElse(List.of());
    List<SchemaChange> breaking =
        changes.stream().filter(change -> change.kind().isBreaking()).toList();
    Optional<Partition> conflict =
        breaking.stream()
            .filter(change -> change.kind() == SchemaChange.Kind.CONFLICTING)
            .findFirst()
            .flatMap(unused -> current.table().conflictWith(schema, earlier));
    SchemaVerdict verdict =
        conflict.isPresent()
            ? SchemaVerdict.CONFLICTING
            : breaking.isEmpty() ? SchemaVerdict.COMPATIBLE : SchemaVerdict.CHANGED;
    current.put(Fingerprints.SCHEMA_VERDICT, verdict.name());
    if (usual.isEmpty()) {
      return new Verdict.Learning("The history is too short: there is no earlier load.");
    }
    boolean isExpected =
        verdict == SchemaVerdict.CHANGED
            && current
                .load()
                .stored()
                .filter(own -> current.table().isExpected(own, CheckId.SCHEMA_CHANGE))
                .isPresent();
    String message =
        describe(changes)
            + conflict
                .map(" The table cannot be read as a whole while %s has the old type."::formatted)
                .orElse("")
            + (isExpected ? " This was closed as expected." : "");
    return new Verdict.Attributed(
        new Verdict.Judged(
            isExpected ? 0 : breaking.size(),
            0,
            Optional.empty(),
            message,
            new VerdictEvidence()
                .with(
                    "changes",
                    changes.stream()
                        .map(
                            change ->
                                new TreeMap<>(
                                    Map.of(
                                        "column",
                                        change.column(),
                                        "kind",
                                        MessageText.lower(change.kind()))))
                        .toList())),
        breaking.stream().findFirst().map(SchemaChange::column),
        conflict.isPresent());
  }

  /**
   * The newest load whose schema passed. If a change has lasted since or was closed as expected,
   * the newest such load comes first, and going back to the old schema passes too.
   */
  private static List<StoredLoad> usual(List<StoredLoad> loads, CurrentLoad current) {
    List<StoredLoad> judged =
        loads.stream()
            .filter(load -> load.changedSchema() || load.has(SchemaVerdict.COMPATIBLE))
            .toList();
    List<StoredLoad> changed =
        Lists.reverse(judged).stream().takeWhile(StoredLoad::changedSchema).toList();
    return Stream.concat(
            changed.stream()
                .filter(
                    load ->
                        changed.size() >= Math.min(Baseline.LASTING, judged.size())
                            || current.table().isExpected(load, CheckId.SCHEMA_CHANGE))
                .limit(1),
            Lists.reverse(judged).stream().skip(changed.size()).limit(1))
        .toList();
  }

  private static String describe(List<SchemaChange> changes) {
    if (changes.isEmpty()) {
      return "The schema has not changed.";
    }
    List<String> named =
        new ArrayList<>(changes.stream().limit(MOST_NAMED).map(SchemaChange::toString).toList());
    if (changes.size() > MOST_NAMED) {
      named.add(MessageText.count(changes.size() - MOST_NAMED) + " more have changed");
    }
    return "Column " + MessageText.list(named, "and") + ".";
  }
}
