package io.secchi.measure.run;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.secchi.catalog.TableName;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.table.Annotations;
import io.secchi.catalog.table.Anomalies;
import io.secchi.catalog.table.Findings;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.table.Triage;
import io.secchi.catalog.triage.Incident;
import io.secchi.catalog.triage.TriageChange;
import io.secchi.catalog.write.SidecarWriter;
import io.secchi.measure.evidence.AnomalyTracker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/**
 * Stores what people do to incidents. Each change is a new file, so any number of processes may do
 * so at once. Safe to share between threads.
 */
public record IncidentTriage(Lake lake) {
  /** Whom the changes of this process are put down to, if no user has signed in. */
  public static String localActor() {
    return AnnotationWriter.actor();
  }

  /** Makes the change to each incident, or to none if it does not fit them all. */
  public void apply(TriageChange change, List<Incident> incidents, String actor) {
    incidents.forEach(change::requireFits);
    Map<TableName, List<Incident>> byTable =
        incidents.stream().collect(groupingBy(Incident::table, TreeMap::new, toList()));
    SidecarWriter writer = new SidecarWriter(lake.storage());
    try (BufferAllocator memory = new RootAllocator()) {
      byTable.forEach(
          (table, own) ->
              new OfTable(
                      table, new TableSidecarReader(lake.storage(), table, memory), change, actor)
                  .write(own, writer));
    }
  }

  private record OfTable(
      TableName table, TableSidecarReader stored, TriageChange change, String actor) {
    void write(List<Incident> incidents, SidecarWriter writer) {
      List<Row> earlier =
          stored.gather(Kind.TRIAGE, Kind.TRIAGE.columns(), ArrayList::new, List::add);
      long revision =
          1
              + earlier.stream()
                  .mapToLong(row -> requireNonNullElse(row.get(Triage.REVISION), 0L))
                  .max()
                  .orElse(0);
      Row event = MeasureRun.now(RunColumns.Lifecycle.MANUAL).event();
      writer.write(
          table,
          Kind.TRIAGE,
          incidents.stream()
              .map(incident -> row(event, incident).with(Triage.REVISION, revision))
              .toList());
      List<Row> anomalies = anomalyChanges(incidents, earlier, event);
      if (!anomalies.isEmpty()) {
        writer.write(table, Kind.ANOMALIES, anomalies);
      }
    }

    private Row row(Row event, Incident incident) {
      boolean closes = change.action().closes();
      return event
          .with(Findings.INCIDENT_ID, incident.id())
          .withWord(Findings.KIND, incident.kind())
          .with(Findings.NAME, incident.name())
          .withWord(Triage.ACTION, change.action())
          .with(Triage.ACTOR, actor)
          .with(Triage.ASSIGNEE, change.assignee().orElse(null))
          .with(Triage.MUTED_UNTIL, change.mutedUntil().orElse(null))
          .with(Triage.NOTE, change.note().orElse(null))
          .with(Triage.SEEN_FAILED_AT, closes ? incident.lastFailedAt() : null)
          .with(Triage.SEEN_RUN_COUNT, closes ? incident.runCount() : null);
    }

    /**
     * An incident's anomalies end and return with it. Through them, later runs know which rows and
     * which drift were expected.
     */
    private List<Row> anomalyChanges(List<Incident> incidents, List<Row> earlier, Row event) {
      return switch (change.action()) {
        case RESOLVE -> give(Anomalies.AnomalyStatus.RESOLVED, isOpenIn(incidents), event);
        case EXPECT -> give(Anomalies.AnomalyStatus.INVALID, isOpenIn(incidents), event);
        case REOPEN ->
            give(Anomalies.AnomalyStatus.ACTIVE, wasClosedWith(incidents, earlier), event);
        case ACKNOWLEDGE, ASSIGN, NOTE, MUTE, UNMUTE -> List.of();
      };
    }

    private List<Row> give(Anomalies.AnomalyStatus status, Predicate<Row> chosen, Row event) {
      AnomalyTracker tracker = StoredEvidence.anomalies(stored);
      String note = change.note().orElse(null);
      return List.copyOf(tracker.current()).stream()
          .filter(chosen)
          .map(row -> tracker.change(row, status, event, Annotations.Source.OPERATOR, actor, note))
          .toList();
    }

    private static Predicate<Row> isOpenIn(List<Incident> incidents) {
      return anomaly ->
          AnomalyTracker.status(anomaly).filter(Anomalies.AnomalyStatus::isOpen).isPresent()
              && incidents.stream()
                  .filter(
                      incident ->
                          incident.kind().name().equalsIgnoreCase(anomaly.get(Anomalies.FOUND_BY)))
                  .filter(incident -> incident.name().equals(anomaly.get(Anomalies.SUBJECT)))
                  .anyMatch(
                      incident ->
                          incident
                              .partitions()
                              .contains(
                                  requireNonNullElse(anomaly.get(RunColumns.PARTITION_PATH), "")));
    }

    /** An action and its changes to anomalies share a run id. */
    private static Predicate<Row> wasClosedWith(List<Incident> incidents, List<Row> actions) {
      Set<String> ids = incidents.stream().map(Incident::id).collect(toSet());
      List<Row> own =
          actions.stream().filter(row -> ids.contains(row.get(Findings.INCIDENT_ID))).toList();
      return anomaly ->
          own.stream()
              .anyMatch(
                  action ->
                      Objects.equals(action.get(RunColumns.RUN_ID), anomaly.get(RunColumns.RUN_ID))
                          && Objects.equals(
                              action.get(Findings.NAME), anomaly.get(Anomalies.SUBJECT)));
    }
  }
}
