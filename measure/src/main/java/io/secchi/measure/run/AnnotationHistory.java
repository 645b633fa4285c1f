package io.secchi.measure.run;

import static java.util.stream.Collectors.groupingBy;

import io.secchi.catalog.summary.MisdatedRuns;
import io.secchi.catalog.summary.RunOrder;
import io.secchi.catalog.table.Annotations;
import io.secchi.catalog.table.Annotations.Source;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** What a table's annotations say of its earlier runs. */
public final class AnnotationHistory {
  private final List<Row> rows;
  private final Instant now = Instant.now();

  /** For each misdated run, the time of the annotation that lists it. */
  private final Map<String, Instant> listedAt = new HashMap<>();

  private final Comparator<Row> order =
      Comparator.comparing(this::trueTime).thenComparing(RunOrder.ORDER);

  public AnnotationHistory(List<Row> rows) {
    this.rows = rows;
    for (Row row : rows) {
      for (String runId : MisdatedRuns.listedIn(List.of(row))) {
        listedAt.merge(
            runId,
            row.require(RunColumns.CAPTURED_AT),
            BinaryOperator.minBy(Comparator.naturalOrder()));
      }
    }
  }

  /** Whether a row of any kind is from a run that a wrong clock stamped in the future. */
  public boolean isMisdated(Row row) {
    return lists(row) || MisdatedRuns.isInTheFuture(row, now);
  }

  boolean lists(Row row) {
    return listedAt.containsKey(row.get(RunColumns.RUN_ID));
  }

  Optional<Row> newest(Source source) {
    return of(source).max(order);
  }

  public boolean isRetired() {
    return newest(Source.MEASURE)
        .map(row -> row.get(RunColumns.RUN_ID))
        .filter(
            runId ->
                of(Source.RETIRE)
                    .anyMatch(row -> runId.equals(row.get(Annotations.RETIRED_RUN_ID))))
        .isPresent();
  }

  Optional<Instant> watermark() {
    return newestWithWatermark().map(row -> row.get(Annotations.WATERMARK));
  }

  /** That of the run that was written last, whatever time it speaks of. */
  Optional<Row> lastCheckpoint() {
    return withCheckpoint()
        .map(row -> Map.entry(MeasureCheckpoint.of(row).revision(), row))
        .max(Map.Entry.<Long, Row>comparingByKey().thenComparing(Map.Entry::getValue, order))
        .map(Map.Entry::getValue);
  }

  /** What each run has said of the load that it judged. */
  Stream<LatestLoad> loads() {
    return withCheckpoint().map(row -> MeasureCheckpoint.of(row).latestLoad());
  }

  /** The time of the newest run of version 0.1, which wrote no checkpoint. */
  Instant lastRunWithoutCheckpoint() {
    return of(Source.MEASURE)
        .filter(row -> row.get(Annotations.CHECKPOINT_JSON) == null)
        .max(order)
        .map(row -> row.require(RunColumns.CAPTURED_AT))
        .orElse(Instant.MIN);
  }

  /** The annotations that the table's present state, or its next run, depends on. */
  public Stream<Row> inForce() {
    return Stream.of(
            rows.stream()
                .collect(groupingBy(row -> Optional.ofNullable(row.get(Annotations.SOURCE))))
                .values()
                .stream()
                .map(ofSource -> Collections.max(ofSource, order)),
            rows.stream().filter(row -> row.get(Annotations.MISDATED_RUNS) != null),
            newestWithWatermark().stream(),
            lastCheckpoint().stream(),
            overtakenCheckpoints())
        .flatMap(kept -> kept);
  }

  public Optional<Row> newestWithWatermark() {
    return rows.stream().filter(row -> row.get(Annotations.WATERMARK) != null).max(order);
  }

  private Stream<Row> withCheckpoint() {
    return of(Source.MEASURE).filter(row -> row.get(Annotations.CHECKPOINT_JSON) != null);
  }

  /** Of runs that overlapped with the last, and found a failure in the load that it did not see. */
  private Stream<Row> overtakenCheckpoints() {
    MeasureCheckpoint last = MeasureCheckpoint.last(this);
    return withCheckpoint()
        .filter(
            row -> {
              MeasureCheckpoint other = MeasureCheckpoint.of(row);
              return (other.revision() == last.revision()
                      || other.latestLoad().isOf(last.latestLoad().tableVersion()))
                  && !last.latestLoad().failing().containsAll(other.latestLoad().failing());
            });
  }

  private Stream<Row> of(Source source) {
    return rows.stream().filter(row -> source.name().equals(row.get(Annotations.SOURCE)));
  }

  /** A misdated run took place just before it was found out. */
  private Instant trueTime(Row row) {
    return isMisdated(row)
        ? listedAt.getOrDefault(row.get(RunColumns.RUN_ID), now).minusNanos(1)
        : row.require(RunColumns.CAPTURED_AT);
  }
}
