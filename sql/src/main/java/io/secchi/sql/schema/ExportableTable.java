package io.secchi.sql.schema;

import static java.util.stream.Collectors.joining;

import io.secchi.catalog.summary.RevisionOrder;
import io.secchi.catalog.table.Kind;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * What can be exported. Each is a table of {@code exports}, with the columns that Qualytics has.
 */
public enum ExportableTable {
  CHECKS("quality_checks", "One row for each check that a table has or had."),
  ANOMALIES("anomalies", "One row for each anomaly."),
  FIELD_PROFILES("field_profiles", "One row for each column in each table's newest profile.");

  private final String tableName;
  private final String description;

  ExportableTable(String tableName, String description) {
    this.tableName = tableName;
    this.description = description;
  }

  /** Its table in {@code exports}. */
  public String tableName() {
    return tableName;
  }

  public String description() {
    return description;
  }

  public List<CatalogColumn> columns() {
    return derivations().stream().map(ExportColumns.Derived::column).toList();
  }

  /** The sidecars that it is made of. */
  public Set<Kind> kinds() {
    return switch (this) {
      case CHECKS -> Set.of(Kind.DEFINITIONS, Kind.CHECKS);
      case ANOMALIES -> Set.of(Kind.ANOMALIES);
      case FIELD_PROFILES -> Set.of(Kind.PROFILES);
    };
  }

  /**
   * A query for its rows, by table.
   *
   * @param history the relation that holds every run of a kind
   * @param current the relation that holds a kind's summary
   */
  public String query(Function<Kind, String> history, Function<Kind, String> current) {
    String rows =
        switch (this) {
          case CHECKS -> assertedChecks(history) + " ORDER BY connector, table_name, check_name";
          case ANOMALIES -> current.apply(Kind.ANOMALIES) + " ORDER BY connector, table_name, uuid";
          case FIELD_PROFILES ->
              current.apply(Kind.PROFILES)
                  + " ORDER BY connector, table_name, field_position, field_name";
        };
    return derivations().stream()
        .map(ExportColumns.Derived::sql)
        .collect(joining(", ", "SELECT ", " FROM " + rows));
  }

  boolean derives(CatalogColumn column, String stored) {
    return derivations().stream()
        .anyMatch(
            derived -> derived.column().equals(column) && derived.expression().contains(stored));
  }

  private List<ExportColumns.Derived> derivations() {
    return switch (this) {
      case CHECKS -> ExportColumns.CHECKS;
      case ANOMALIES -> ExportColumns.ANOMALIES;
      case FIELD_PROFILES -> ExportColumns.FIELD_PROFILES;
    };
  }

  /**
   * Each check's definition beside its first and last verdict. Verdicts are in the checks' history
   * and, once a vacuum has dropped that, in the definitions. Of two at one time, history wins, then
   * the later run, and within a run a failure.
   */
  private static String assertedChecks(Function<Kind, String> history) {
    String definitions = history.apply(Kind.DEFINITIONS);
    return """
        (%1$s) LEFT JOIN (
          SELECT connector, table_name, check_name, min(earliest) AS first_verdict_at, max(latest) AS last_verdict_at,
                 arg_max(passed, (latest, in_history, tie, NOT passed)) FILTER (WHERE latest IS NOT NULL) AS last_passed
          FROM (SELECT connector, table_name, check_name, captured_at AS earliest, captured_at AS latest,
                       true AS in_history, coalesce(run_id, '') AS tie, check_status = 'PASS' AS passed
                FROM %2$s WHERE check_status IN ('PASS', 'FAIL')
                UNION ALL
                SELECT connector, table_name, check_name, first_asserted, last_asserted, false, coalesce(run_id, ''), is_passing
                FROM %3$s)
          GROUP BY connector, table_name, check_name
        ) USING (connector, table_name, check_name)"""
        .formatted(
            RevisionOrder.currentDefinitions(definitions), history.apply(Kind.CHECKS), definitions);
  }
}
