package io.secchi.measure.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import java.util.List;

/**
 * What a checkpoint says of the partitions that were new or changed when its table last had any.
 *
 * @param tableVersion the data version of the whole table with that load; blank if unknown
 * @param lastRunId no result with a later id was known when this was written; blank if unknown
 * @param failing the data versions of those of the partitions that may fail a run
 */
record LatestLoad(String tableVersion, String lastRunId, List<String> failing) {
  static LatestLoad read(JsonNode checkpoint) {
    return new LatestLoad(
        checkpoint.path("load_version").asText(),
        checkpoint.path("load_run_id").asText(),
        Json.texts(checkpoint.path("latest_load")));
  }

  void addTo(ObjectNode checkpoint) {
    failing.forEach(
        checkpoint
                .put("load_version", tableVersion)
                .put("load_run_id", lastRunId)
                .putArray("latest_load")
            ::add);
  }

  boolean isOf(String version) {
    return !tableVersion.isEmpty() && tableVersion.equals(version);
  }
}
