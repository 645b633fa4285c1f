package io.secchi.report;

import io.secchi.catalog.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A table as it stands. A check of a partitioned table counts once, by its worst partition.
 *
 * @param checkedAt the time of its newest run
 * @param findings the most urgent first
 */
record TableOverview(
    TableName name,
    Optional<String> owner,
    String health,
    Optional<Instant> checkedAt,
    long passed,
    long failed,
    long skipped,
    List<FindingGroup> findings) {

  List<FindingGroup> findings(FindingCategory category) {
    return findings.isEmpty()
        ? findings
        : findings.stream().filter(finding -> finding.category() == category).toList();
  }
}
