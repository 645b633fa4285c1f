package io.secchi.measure.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.table.Annotations;
import io.secchi.catalog.table.Row;
import io.secchi.measure.config.ConfigSource;
import java.util.List;
import java.util.Optional;

/**
 * What one run of a table leaves for the next, in its annotation.
 *
 * @param revision one above that of the checkpoint that the run found; 0 if there has been none
 * @param dataVersion of the whole table; blank if it could not be listed
 */
record MeasureCheckpoint(
    long revision,
    ConfigSource config,
    Optional<String> owner,
    String dataVersion,
    LatestLoad latestLoad,
    Scrubbed scrubbed,
    MaskedColumnResolver.Memory masks,
    Optional<CommitBookmark> bookmark) {
  static final MeasureCheckpoint NONE = of(Row.EMPTY);

  /**
   * The masked names whose values no sidecar holds any more: the table's, and those of the tables
   * that its checks read.
   */
  record Scrubbed(List<String> own, List<String> elsewhere) {
    boolean covers(Scrubbed wanted) {
      return own.containsAll(wanted.own) && elsewhere.containsAll(wanted.elsewhere);
    }
  }

  /** That of a table's last run, or {@link #NONE}. */
  static MeasureCheckpoint last(AnnotationHistory annotations) {
    return annotations.lastCheckpoint().map(MeasureCheckpoint::of).orElse(NONE);
  }

  static MeasureCheckpoint of(Row annotation) {
    JsonNode json = annotation.json(Annotations.CHECKPOINT_JSON);
    Optional<String> file = Optional.ofNullable(annotation.get(Annotations.CONFIG_FILE));
    ConfigSource.Coverage coverage =
        json.path("named").asBoolean() ? ConfigSource.Coverage.NAMED : ConfigSource.Coverage.SHARED;
    return new MeasureCheckpoint(
        json.path("revision").asLong(),
        file.isEmpty() ? ConfigSource.NONE : new ConfigSource(coverage, file),
        Optional.ofNullable(annotation.get(Annotations.OWNER)),
        json.path("data_version").asText(),
        LatestLoad.read(json),
        new Scrubbed(texts(json, "scrubbed"), texts(json, "scrubbed_elsewhere")),
        new MaskedColumnResolver.Memory(
            texts(json, "verified"), texts(json, "had"), texts(json, "withheld")),
        CommitBookmark.read(json.path("bookmark")));
  }

  MeasureCheckpoint withConfig(ConfigSource source, Optional<String> itsOwner) {
    return new MeasureCheckpoint(
        revision, source, itsOwner, dataVersion, latestLoad, scrubbed, masks, bookmark);
  }

  MeasureCheckpoint withDataVersion(String version) {
    return new MeasureCheckpoint(
        revision, config, owner, version, latestLoad, scrubbed, masks, bookmark);
  }

  MeasureCheckpoint withScrubbed(Scrubbed names) {
    return new MeasureCheckpoint(
        revision, config, owner, dataVersion, latestLoad, names, masks, bookmark);
  }

  MeasureCheckpoint withResults(LatestLoad load, MaskedColumnResolver.Memory learned) {
    return new MeasureCheckpoint(
        revision, config, owner, dataVersion, load, scrubbed, learned, bookmark);
  }

  MeasureCheckpoint withBookmark(Optional<CommitBookmark> reached) {
    return new MeasureCheckpoint(
        revision, config, owner, dataVersion, latestLoad, scrubbed, masks, reached);
  }

  /** Stores this as the next revision. */
  Row addTo(Row annotation) {
    ObjectNode json =
        Json.MAPPER
            .createObjectNode()
            .put("revision", revision + 1)
            .put("named", config.coverage() == ConfigSource.Coverage.NAMED)
            .put("data_version", dataVersion);
    latestLoad.addTo(json);
    scrubbed.own().forEach(json.putArray("scrubbed")::add);
    scrubbed.elsewhere().forEach(name -> json.withArrayProperty("scrubbed_elsewhere").add(name));
    masks.verified().forEach(json.putArray("verified")::add);
    masks.had().forEach(json.putArray("had")::add);
    masks.withheld().forEach(json.putArray("withheld")::add);
    bookmark.ifPresent(reached -> json.set("bookmark", reached.json()));
    return annotation
        .with(Annotations.OWNER, owner.orElse(null))
        .with(Annotations.CONFIG_FILE, config.file().orElse(null))
        .with(Annotations.CHECKPOINT_JSON, Json.text(json));
  }

  private static List<String> texts(JsonNode json, String key) {
    return Json.texts(json.path(key));
  }
}
