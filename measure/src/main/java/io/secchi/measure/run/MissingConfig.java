package io.secchi.measure.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.TableName;
import io.secchi.catalog.summary.RevisionOrder;
import io.secchi.catalog.summary.RunOrder;
import io.secchi.catalog.table.Annotations;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Definitions;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Profiles;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.text.MessageText;
import io.secchi.measure.check.CheckType;
import io.secchi.measure.config.ConfigSource;
import io.secchi.measure.config.ProviderTables;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table's config that a command does not find. Measured without it, a failing table would pass,
 * and the values of its masked columns would be stored.
 *
 * @param last the config that the table was last measured with
 */
public record MissingConfig(TableName table, ConfigSource last, ConfigSource found) {
  /** In version 0.1, which had none of the learned ones. */
  private static final int CHECKS_OF_EVERY_TABLE = 7;

  /** Empty if the command has the table's config, or the table never had one. */
  public static Optional<MissingConfig> of(
      TableName table, ProviderTables providers, TableSidecarReader stored) {
    ConfigSource found = providers.configSourceOf(table);
    MeasureCheckpoint last = MeasureCheckpoint.last(stored.annotations());
    if (last.revision() == 0) {
      ConfigSource likely =
          new ConfigSource(ConfigSource.Coverage.SHARED, Optional.of(table.connector() + ".yml"));
      return found.file().isEmpty() && showsSettings(stored)
          ? Optional.of(new MissingConfig(table, likely, found))
          : Optional.empty();
    }
    // The same file may move. Another one that lacks a mask is more likely an outdated copy.
    boolean isLost =
        found.coverage().compareTo(last.config().coverage()) < 0
            || (!found.file().equals(last.config().file())
                && !last.scrubbed().own().stream()
                    .allMatch(providers.configOf(table).masked()::hides));
    return isLost ? Optional.of(new MissingConfig(table, last.config(), found)) : Optional.empty();
  }

  public String message() {
    return "%s was last measured with the config %s, and %s. Pass that config's folder with --config DIR. To drop the config on purpose, run \"secchi measure %s --drop-config\". If the table is gone for good, run \"secchi retire %s\"."
        .formatted(
            table,
            last.file().orElse("of another folder"),
            found
                .file()
                .map(
                    file ->
                        file
                            + (found.coverage().compareTo(last.coverage()) < 0
                                ? " has no entry for it"
                                : " masks less of it"))
                .orElse("this command finds none for it"),
            table,
            table);
  }

  /**
   * Version 0.1 named no config in its annotations, but what it stored shows that there was one.
   */
  private static boolean showsSettings(TableSidecarReader stored) {
    List<Row> definitions =
        stored
            .newest(Kind.DEFINITIONS, Kind.DEFINITIONS.columns(), RevisionOrder.OF_DEFINITIONS)
            .stream()
            .filter(
                row ->
                    row.get(Definitions.DELETED_AT) == null
                        && !CheckType.isLearned(row.get(Checks.CHECK_ID)))
            .toList();
    if (definitions.isEmpty()) {
      return false;
    }
    List<Row> profile =
        stored.newest(Kind.PROFILES, List.of(Profiles.FIELD_STATUS), RunOrder.ORDER);
    return definitions.size() != CHECKS_OF_EVERY_TABLE
        || definitions.stream().anyMatch(MissingConfig::isConfigured)
        || stored
            .annotations()
            .newest(Annotations.Source.MEASURE)
            .map(row -> row.get(Annotations.STALE_AFTER_SECONDS))
            .isPresent()
        || stored.newest(Kind.STATS, List.of(RunColumns.PARTITION_PATH), RunOrder.ORDER).stream()
            .anyMatch(row -> row.get(RunColumns.PARTITION_PATH) != null)
        || Stream.of(Profiles.FieldStatus.MASKED, Profiles.FieldStatus.EXCLUDED)
            .map(MessageText::lower)
            .anyMatch(
                status ->
                    profile.stream()
                        .anyMatch(row -> status.equals(row.get(Profiles.FIELD_STATUS))));
  }

  private static boolean isConfigured(Row definition) {
    JsonNode properties = definition.json(Definitions.PROPERTIES_JSON);
    // Every check has a name and a severity.
    return properties.size() > 2
        || !properties.path("severity").asText().equals(MessageText.lower(Checks.Severity.ERROR))
        || !definition.json(Definitions.FIELDS_JSON).isEmpty()
        || definition.get(Definitions.FILTER) != null
        || definition.get(Definitions.TEMPLATE) != null;
  }
}
