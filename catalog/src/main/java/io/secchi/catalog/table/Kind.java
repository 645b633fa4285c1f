package io.secchi.catalog.table;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The kinds of sidecar. */
public enum Kind implements RowKind {
  CHECKS("Check results: one row for each check in each run.", Checks.COLUMNS),
  SPC("Control charts: one row for each series in each run.", Spc.COLUMNS),
  STATS("Shape statistics: one row for each run.", Stats.COLUMNS),
  RUNS("Upkeep: one row for each compaction or vacuum.", Runs.COLUMNS),
  ANNOTATIONS("Health annotations, from measuring and from operators.", Annotations.COLUMNS),
  PROFILES("Column profiles: one row for each column in each profile.", Profiles.COLUMNS),
  ANOMALIES("Anomalies: one row for each change to one.", Anomalies.COLUMNS),
  DEFINITIONS(
      "Check definitions: one row for each check, whenever any changed.", Definitions.COLUMNS),
  FINGERPRINTS(
      "Load fingerprints: a row for each load, and another whenever its verdict changes.",
      Fingerprints.COLUMNS),
  TRIAGE("Triage: one row for each thing that a person did to an incident.", Triage.COLUMNS);

  private final String suffix = name().toLowerCase(Locale.ROOT);
  private final String description;

  @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable list of records.
  private final List<Column<?>> columns;

  Kind(String description, List<Column<?>> columns) {
    this.description = description;
    this.columns = columns;
  }

  /** The kind with this suffix, in any letter case. */
  public static Optional<Kind> ofSuffix(String suffix) {
    for (Kind kind : values()) {
      if (kind.name().equalsIgnoreCase(suffix)) {
        return Optional.of(kind);
      }
    }
    return Optional.empty();
  }

  @Override
  public String suffix() {
    return suffix;
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public List<Column<?>> columns() {
    return columns;
  }

  /** Whether every table that has any sidecar is listed with this kind, even if it is empty. */
  public boolean alwaysListed() {
    return this == CHECKS || this == SPC || this == STATS || this == RUNS;
  }
}
