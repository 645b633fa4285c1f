package io.secchi.measure.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.secchi.catalog.summary.RunOrder;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.table.Partition;
import io.secchi.table.TableSnapshot;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a table's sidecars say of each partition's newest run.
 *
 * @param judged by the partition's path
 * @param checked the paths of those that have checks, be it of a run that is stored only in part
 */
record StoredPartitions(
    Map<String, Judged> judged, Set<String> checked, Optional<UnmeasuredPartitions> failed) {
  /**
   * A run, by its data version, its id and time, and its checks that did not pass, judge a gap or
   * read another table.
   */
  record Judged(String version, String runId, Instant capturedAt, List<Row> checks) {}

  static StoredPartitions none() {
    return new StoredPartitions(Map.of(), Set.of(), Optional.empty());
  }

  /**
   * A run that was killed after its {@code stats} has judged nothing, so it needs {@code checks}
   * too.
   */
  static StoredPartitions read(TableSidecarReader rows, Map<Optional<String>, List<Row>> allStats) {
    Map<Optional<String>, List<Row>> allChecks =
        rows.newestByPartition(
            Kind.CHECKS,
            Checks.CHECK_ID,
            Checks.OBSERVED,
            Checks.THRESHOLD,
            Checks.CHECK_NAME,
            Checks.CHECK_STATUS,
            Checks.SEVERITY,
            Checks.DEFINITION_ID,
            Checks.EVIDENCE_JSON);
    Map<String, Judged> judged = new HashMap<>();
    allStats.forEach(
        (partition, stats) -> {
          List<Row> checks = allChecks.get(partition);
          String version = stats.get(0).get(RunColumns.DATA_VERSION);
          if (partition.isPresent()
              && version != null
              && checks != null
              && RunOrder.ORDER.compare(checks.get(0), stats.get(0)) == 0) {
            judged.put(
                partition.get(),
                new Judged(
                    version,
                    Objects.requireNonNullElse(stats.get(0).get(RunColumns.RUN_ID), ""),
                    stats.get(0).require(RunColumns.CAPTURED_AT),
                    checks.stream()
                        .filter(
                            check ->
                                isGap(check)
                                    || TableRead.areIn(check)
                                    || !CheckRows.has(check, Checks.CheckStatus.PASS))
                        .toList()));
          }
        });
    Set<String> checked = allChecks.keySet().stream().flatMap(Optional::stream).collect(toSet());
    return new StoredPartitions(judged, checked, UnmeasuredPartitions.read(rows));
  }

  /**
   * Whether its newest run judged these very files, and no attempt is known to have failed since.
   */
  boolean isMeasured(Partition partition, TableSnapshot files) {
    return isJudged(partition, files) && !isFirstFailure(partition);
  }

  boolean isJudged(Partition partition, TableSnapshot files) {
    Judged run = judged.get(partition.path());
    return run != null && run.version().equals(files.version());
  }

  /**
   * Whether its newest stats and checks are of different runs. One of those was killed, could not
   * store its samples, or is still writing.
   */
  boolean isStoredInPart(Partition partition) {
    return checked.contains(partition.path()) && !judged.containsKey(partition.path());
  }

  /** Whether it may be one of those that the table's newest run could not measure. */
  boolean mayHaveFailed(Partition partition, TableSnapshot files) {
    return isFirstFailure(partition)
        || (failed.filter(UnmeasuredPartitions::hasOthers).isPresent()
            && !isMeasured(partition, files));
  }

  /**
   * The paths of the partitions in whose newest run a check that is set up, and is no mere warning,
   * did not pass.
   */
  Stream<String> withoutAPass() {
    return judged.keySet().stream()
        .filter(
            path ->
                requireNonNull(judged.get(path)).checks().stream()
                    .anyMatch(
                        check ->
                            !CheckRows.has(check, Checks.CheckStatus.PASS)
                                && !Checks.Severity.WARN.name().equals(check.get(Checks.SEVERITY))
                                && !CheckRows.isNotSetUp(check)));
  }

  /** Whether a gap of so many days would get another verdict than the gap that was judged. */
  boolean overturnsGap(Partition partition, long days) {
    Judged run = judged.get(partition.path());
    return run != null
        && run.checks().stream().anyMatch(check -> isGap(check) && overturns(check, days));
  }

  private boolean isFirstFailure(Partition partition) {
    return failed.filter(failures -> failures.first().equals(partition)).isPresent();
  }

  private static boolean isGap(Row check) {
    return Checks.CheckId.TIMELINE_GAPS.name().equalsIgnoreCase(check.get(Checks.CHECK_ID));
  }

  private static boolean overturns(Row gap, long days) {
    Double observed = gap.get(Checks.OBSERVED);
    Double most = gap.get(Checks.THRESHOLD);
    return observed != null && most != null && (observed > most) != (days > most);
  }
}
