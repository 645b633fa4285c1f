package io.secchi.measure.evidence;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.samples.SampleIds;
import io.secchi.catalog.table.Anomalies;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.ErrorSamples;
import io.secchi.catalog.table.Profiles;
import io.secchi.catalog.table.Row;
import io.secchi.measure.Words;
import io.secchi.measure.check.Evidence;
import io.secchi.measure.config.TableConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes the values of columns that have been masked since out of stored evidence. */
public record Scrubber(TableConfig config) {
  private static final String WITHHELD = "Its message is withheld, since its column is masked.";

  public Row profile(Row row) {
    String name = row.get(Profiles.FIELD_NAME);
    boolean measured =
        Stream.of(Profiles.FieldStatus.MISSING, Profiles.FieldStatus.EXCLUDED)
            .noneMatch(status -> Words.lower(status).equals(row.get(Profiles.FIELD_STATUS)));

    return measured && name != null && config.masked().covers(name)
        ? ProfileMeasures.masked(row, config.profile().includeMasked())
        : row;
  }

  public Row anomaly(Row row) {
    String message = row.get(Anomalies.MESSAGE);
    String column = row.get(Anomalies.COLUMN_NAME);
    if (message != null && !message.contains(Evidence.MASKED)) {
      message =
          column != null && config.masked().touches(column)
              ? WITHHELD
              : Evidence.withoutEngineWords(message);
    }
    Row scrubbed =
        row.with(Anomalies.MESSAGE, message == null ? null : config.masked().redact(message));
    if (row.json(Anomalies.ROW_KEY_JSON) instanceof ObjectNode key) {
      key.propertyStream()
          .map(Map.Entry::getKey)
          .filter(config.masked()::touches)
          .toList()
          .forEach(name -> key.put(name, Evidence.MASKED));
      scrubbed = scrubbed.with(Anomalies.ROW_KEY_JSON, Json.text(key));
    }
    return scrubbed;
  }

  /** Without {@code labels}, any of the sample's row ids and groups may be a masked value. */
  public Row sample(Row row, Optional<SampleLabels> labels) {
    String column = row.get(ErrorSamples.COLUMN_NAME);
    Row scrubbed =
        column != null && config.masked().touches(column) ? SampleValues.masked(row) : row;
    for (int index = 0; index < ErrorSamples.ROW_IDS.size(); index++) {
      Column<String> id = ErrorSamples.ROW_IDS.get(index);
      int end = index == ErrorSamples.ROW_IDS.size() - 1 ? Integer.MAX_VALUE : index + 1;
      if (row.get(id) != null && anyMasked(labels.map(SampleLabels::rowIds), index, end)) {
        scrubbed = scrubbed.with(id, Evidence.MASKED);
      }
    }
    return withoutGroups(scrubbed, labels.map(SampleLabels::groups));
  }

  private Row withoutGroups(Row row, Optional<List<String>> columns) {
    List<Optional<String>> stored =
        new ArrayList<>(
            ErrorSamples.GROUPING_LEVELS.stream()
                .map(level -> Optional.ofNullable(row.get(level)))
                .toList());
    while (stored.size() > columns.map(List::size).orElse(0)
        && stored.get(stored.size() - 1).isEmpty()) {
      stored.remove(stored.size() - 1);
    }
    List<Optional<String>> levels =
        IntStream.range(0, stored.size())
            .mapToObj(
                index ->
                    anyMasked(columns, index, index + 1)
                        ? Optional.of(Evidence.MASKED)
                        : stored.get(index))
            .toList();
    // The id is a digest of the group's values, among other things.
    return levels.equals(stored)
        ? row
        : SampleLabels.withGroup(row, levels).with(ErrorSamples.ID, SampleIds.anonymous(row));
  }

  private boolean anyMasked(Optional<List<String>> columns, int from, int to) {
    return columns
        .map(names -> names.stream().limit(to).skip(from).anyMatch(config.masked()::touches))
        .orElse(true);
  }
}
