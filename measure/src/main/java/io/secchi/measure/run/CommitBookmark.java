package io.secchi.measure.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.Timestamps;
import io.secchi.table.CommitLog;
import io.secchi.table.CommitRange;
import io.secchi.table.Partition;
import io.secchi.table.TableCommit;
import io.secchi.table.TableSnapshot;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A state of a Delta Lake or Iceberg table up to which all has been judged. The commits since then
 * show which changes of its files are changes of its rows.
 *
 * @param key as {@link CommitLog#key}
 * @param partitionBy the partitions that were judged
 * @param loadedAt when rows had last arrived
 */
record CommitBookmark(
    String key, String dataVersion, List<String> partitionBy, Optional<Instant> loadedAt) {
  static Optional<CommitBookmark> of(TableSnapshot table, List<String> partitionBy) {
    return table
        .commit()
        .map(TableCommit::log)
        .map(log -> new CommitBookmark(log.key(), table.version(), partitionBy, log.lastLoad()));
  }

  static Optional<CommitBookmark> read(JsonNode json) {
    return Optional.of(json)
        .filter(JsonNode::isObject)
        .map(
            own ->
                new CommitBookmark(
                    own.path("key").asText(),
                    own.path("data_version").asText(),
                    Json.texts(own.path("partition_by")),
                    Timestamps.parse(own.path("loaded_at").asText())));
  }

  ObjectNode json() {
    ObjectNode json =
        Json.MAPPER.createObjectNode().put("key", key).put("data_version", dataVersion);
    partitionBy.forEach(json.putArray("partition_by")::add);
    return json.put("loaded_at", loadedAt.map(Instant::toString).orElse(null));
  }

  /** The table, with this version and this time of arrival as far as its rows are the same. */
  TableSnapshot keepVersion(TableSnapshot table) {
    Optional<CommitRange> range = since(table).filter(commits -> !commits.bringsRows());
    TableSnapshot dated = range.flatMap(unused -> loadedAt).map(table::loadedAt).orElse(table);
    return range.filter(commits -> !commits.changesRows()).isPresent()
        ? dated.withRowsOf(dataVersion)
        : dated;
  }

  /** Gives each partition whose rows have not changed the version that it was judged under. */
  void keepVersions(
      TableSnapshot table,
      List<String> columns,
      Map<Partition, TableSnapshot> partitions,
      StoredPartitions stored) {
    since(table)
        .filter(unused -> columns.equals(partitionBy))
        .map(range -> range.touches(columns))
        .ifPresent(
            isTouched ->
                partitions.replaceAll(
                    (partition, files) -> {
                      StoredPartitions.Judged judged = stored.judged().get(partition.path());
                      return judged == null || isTouched.test(partition)
                          ? files
                          : files.withRowsOf(judged.version());
                    }));
  }

  private Optional<CommitRange> since(TableSnapshot table) {
    return table.commit().flatMap(commit -> commit.log().since(key));
  }
}
