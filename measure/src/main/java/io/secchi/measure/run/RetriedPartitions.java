package io.secchi.measure.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.measure.config.TableConfig;
import io.secchi.table.Partition;
import io.secchi.table.TableSnapshot;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The partitions that were new or changed when a table last had any. A run that finds nothing new
 * is a retry of that load, and fails for them as the first try did.
 *
 * <p>A partition without a verdict need not be new: its sidecars may be unreadable, stored in part,
 * or of an earlier time. So a load is over only once the table's own files have changed too.
 */
final class RetriedPartitions {
  private final StoredPartitions stored;
  private final TableConfig config;
  private final MeasureRequest request;
  private final Set<Partition> arrivals;
  private final String tableVersion;

  /** The load's partitions that have their verdicts already, with their data versions. */
  private final Map<Partition, String> judged = new TreeMap<>();

  private final Set<String> versions = new TreeSet<>();

  /**
   * Finds the load among {@code all} partitions.
   *
   * @param version of the whole table; blank if it was not listed
   * @param arrivals the partitions that this run judges because their data has no verdict
   */
  RetriedPartitions(
      StoredHistory history,
      TableConfig config,
      MeasureRequest request,
      String version,
      Map<Partition, TableSnapshot> all,
      Set<Partition> arrivals) {
    this.stored = history.partitions();
    this.config = config;
    this.request = request;
    this.arrivals = arrivals;
    LatestLoad last = history.checkpoint().latestLoad();
    // Runs that overlap do not see each other's checkpoints, so each one of this load counts.
    List<LatestLoad> tries =
        history
            .annotations()
            .loads()
            .filter(load -> load.isOf(version) || load.isOf(last.tableVersion()))
            .toList();
    boolean isRetry = tries.stream().anyMatch(load -> load.isOf(version)) || wereAllTried(all);
    // A run of some partitions has not seen what else may have arrived.
    tableVersion = isRetry && request.partition().isPresent() ? last.tableVersion() : version;
    Set<String> earlier =
        isRetry
            ? Stream.concat(Stream.of(last), tries.stream())
                .flatMap(load -> load.failing().stream())
                .collect(toSet())
            : Set.of();
    Predicate<StoredPartitions.Judged> wasKilled = isInNoCheckpoint(history);
    all.forEach(
        (partition, files) -> {
          StoredPartitions.Judged run = stored.judged().get(partition.path());
          if (run != null
              && (earlier.contains(run.version()) || wasKilled.test(run))
              && stored.isJudged(partition, files)) {
            judged.put(partition, run.version());
            versions.add(run.version());
          }
        });
  }

  /** Whether an earlier run has left each arrival without a verdict. */
  private boolean wereAllTried(Map<Partition, TableSnapshot> all) {
    return arrivals.stream()
        .allMatch(
            partition ->
                stored.isStoredInPart(partition)
                    || stored.mayHaveFailed(partition, requireNonNull(all.get(partition))));
  }

  /** So are the results of a run that was killed, or is still going. */
  private static Predicate<StoredPartitions.Judged> isInNoCheckpoint(StoredHistory history) {
    String lastRunId = history.checkpoint().latestLoad().lastRunId();
    if (lastRunId.isEmpty()) {
      Instant upgradedAt = history.annotations().lastRunWithoutCheckpoint();
      return run -> run.capturedAt().isAfter(upgradedAt);
    }
    return run -> run.runId().compareTo(lastRunId) > 0;
  }

  /**
   * Whether a partition's stored verdict cannot stand in for a new one: a chart counts, the config
   * of a failed check has changed, or that check has not noted the state of the table that it
   * refers to.
   */
  boolean needsJudging(Partition partition) {
    return judged.containsKey(partition)
        && (request.failOn().contains(FailOn.SPC)
            || failedChecks(partition).stream()
                .anyMatch(
                    row ->
                        config.checks().stream()
                            .noneMatch(
                                check ->
                                    check.definitionId().equals(row.get(Checks.DEFINITION_ID))
                                        && (check.check().tables().isEmpty()
                                            || TableRead.areIn(row)))));
  }

  /** Whether a partition is of the load that is being retried. */
  boolean has(Partition partition) {
    return judged.containsKey(partition);
  }

  /** Takes a result of this run. */
  void add(TableResult.Measured result) {
    result
        .partition()
        .ifPresent(
            partition -> {
              String version = result.stats().require(RunColumns.DATA_VERSION);
              boolean isOfTheLoad =
                  judged.remove(partition) != null
                      || arrivals.contains(partition)
                      || (result.isGated()
                          && (request.partition().isEmpty()
                              || result.source().rechecked().isPresent()));
              versions.remove(version);
              if (isOfTheLoad
                  && Arrays.stream(FailOn.values())
                      .anyMatch(reason -> !reason.findIn(result).isEmpty())) {
                versions.add(version);
              }
            });
  }

  /** By partition, the checks that fail this run though it has not judged them again. */
  Map<Partition, List<String>> standingFailures() {
    Map<Partition, List<String>> failures = new TreeMap<>();
    if (request.partition().isEmpty()) {
      for (Partition partition : judged.keySet()) {
        failures.put(
            partition,
            failedChecks(partition).stream().map(row -> row.require(Checks.CHECK_NAME)).toList());
      }
    }
    failures.values().removeIf(List::isEmpty);
    return failures;
  }

  /**
   * What the next run needs to know of this load. {@code lastRunId} is the greatest of this run's
   * ids.
   */
  LatestLoad toCheckpoint(String lastRunId) {
    return new LatestLoad(tableVersion, lastRunId, List.copyOf(versions));
  }

  private List<Row> failedChecks(Partition partition) {
    return requireNonNull(stored.judged().get(partition.path())).checks().stream()
        .filter(
            check -> request.failOn().stream().anyMatch(reason -> reason.matches(check, config)))
        .toList();
  }
}
