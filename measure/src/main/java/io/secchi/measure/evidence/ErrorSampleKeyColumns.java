package io.secchi.measure.evidence;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.TextTruncation;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.ErrorSamples;
import io.secchi.catalog.table.Row;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The columns whose values tell a sample's row and group. A sample has no place for their names, so
 * they stand in its check's evidence, where a later masking finds them.
 *
 * @param sources for the rows of a query or a comparison, as {@link
 *     io.secchi.measure.check.DerivedFailures#sources}
 */
public record ErrorSampleKeyColumns(
    List<String> rowIds, List<String> groups, Optional<Map<String, Set<String>>> sources) {
  private static final String KEY = "samples";
  private static final String SEPARATOR = " / ";

  /** Those of a check's row, if it was sampled. */
  public static Optional<ErrorSampleKeyColumns> of(Row check) {
    JsonNode noted = check.json(Checks.EVIDENCE_JSON).path(KEY);
    return noted.isObject()
        ? Optional.of(
            new ErrorSampleKeyColumns(
                Json.texts(noted.path("row_ids")),
                Json.texts(noted.path("groups")),
                Optional.ofNullable(noted.get("sources")).map(ErrorSampleKeyColumns::sources)))
        : Optional.empty();
  }

  void addTo(ObjectNode evidence, int count) {
    ObjectNode noted = evidence.putObject(KEY).put("count", count);
    rowIds.forEach(noted.putArray("row_ids")::add);
    groups.forEach(noted.putArray("groups")::add);
    sources.ifPresent(known -> noted.set("sources", Json.MAPPER.valueToTree(new TreeMap<>(known))));
  }

  /** The last row id takes the rest of a longer key. */
  static Row withRowIds(Row sample, List<Optional<String>> key) {
    int last = ErrorSamples.ROW_IDS.size() - 1;
    Row labelled = sample;
    for (int index = 0; index < key.size() && index <= last; index++) {
      Optional<String> id =
          index == last && key.size() > last + 1
              ? Optional.of(joined(key.subList(last, key.size())))
              : key.get(index);
      labelled =
          labelled.with(
              ErrorSamples.ROW_IDS.get(index),
              id.map(text -> TextTruncation.cut(text, ErrorSampleValues.LONGEST_TEXT))
                  .orElse(null));
    }
    return labelled;
  }

  /** Sets all that derives from a group's values. The sample must have its check's hash. */
  public static Row withGroup(Row sample, List<Optional<String>> levels) {
    Row grouped = sample;
    for (int index = 0; index < levels.size(); index++) {
      grouped =
          grouped.with(ErrorSamples.GROUPING_LEVELS.get(index), levels.get(index).orElse(null));
    }
    long hash =
        levels.isEmpty() ? 0 : DqopsHashes.of(levels.stream().map(level -> level.orElse("\0")));
    return grouped
        .with(ErrorSamples.SCOPE, levels.isEmpty() ? "table" : "data_group")
        .with(ErrorSamples.DATA_GROUP_NAME, levels.isEmpty() ? "no grouping" : joined(levels))
        .with(ErrorSamples.DATA_GROUP_HASH, hash)
        .with(
            ErrorSamples.TIME_SERIES_ID,
            new UUID(Objects.requireNonNullElse(sample.get(ErrorSamples.CHECK_HASH), 0L), hash)
                .toString());
  }

  private static Map<String, Set<String>> sources(JsonNode json) {
    return json.propertyStream()
        .collect(toMap(Map.Entry::getKey, column -> Set.copyOf(Json.texts(column.getValue()))));
  }

  private static String joined(List<Optional<String>> parts) {
    return parts.stream().map(part -> part.orElse("NULL")).collect(joining(SEPARATOR));
  }
}
