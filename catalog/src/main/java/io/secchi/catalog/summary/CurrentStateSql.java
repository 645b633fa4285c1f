package io.secchi.catalog.summary;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import io.secchi.catalog.Resources;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Spc;
import io.secchi.catalog.table.TableStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The one definition of what is wrong now. The SQL catalog, {@code status}, the report, the gate
 * and the webhooks all read its result. Each step is a query in a file beside this class, and fills
 * a temporary table of the same name. A step that reads more of the checks or the series than
 * before needs a change in {@link StateInputs}.
 */
public final class CurrentStateSql {
  /** The sidecars that the state is derived from. */
  public static final List<Kind> KINDS =
      List.of(Kind.CHECKS, Kind.SPC, Kind.ANNOTATIONS, Kind.ANOMALIES, Kind.TRIAGE);

  static final Resources QUERIES = new Resources(CurrentStateSql.class);

  /** An expression over {@code partition_path} that sorts a table's last partition last. */
  public static final String PARTITION_ORDER = QUERIES.text("partition-order.sql");

  private static final List<String> STEPS =
      List.of(
          "health-verdicts",
          "runs",
          "failures",
          "decisions",
          "streaks",
          "tables",
          "incidents",
          "findings",
          "table-status");

  /** What follows a step if only the open incidents are wanted. */
  private static final Map<String, String> FORGETTING =
      Map.of(
          "health-verdicts", "forget-mended-health.sql", "failures", "forget-mended-failures.sql");

  /** The incidents that are worked out. */
  public enum IncidentScope {
    ALL,
    /** All that are open, and only some of those that have ended, which are far more. */
    OPEN
  }

  private CurrentStateSql() {}

  /**
   * The statements after which {@link #rows} can be read on the same connection. Each relation has
   * a {@code connector} and a {@code table_name}.
   *
   * @param history the rows of each of the {@link #KINDS}
   * @param tables the tables that have a sidecar
   * @param configured the tables that a config names, with their {@code owner}
   * @param problems their rows of {@code diagnostics.problems}
   * @param now an expression for the present time
   */
  public static List<String> statements(
      Function<Kind, String> history,
      String tables,
      String configured,
      String problems,
      String now) {
    return statements(history, tables, configured, problems, now, IncidentScope.ALL);
  }

  /** The same, for only some incidents. The other tables' rows do not depend on that. */
  public static List<String> statements(
      Function<Kind, String> history,
      String tables,
      String configured,
      String problems,
      String now,
      IncidentScope wanted) {
    List<String> statements = new ArrayList<>();
    statements.add(table("misdated_runs", MisdatedRuns.query(history.apply(Kind.ANNOTATIONS))));
    for (Kind kind : KINDS) {
      statements.add(
          "CREATE OR REPLACE TEMPORARY VIEW %s AS FROM %s"
              .formatted(
                  kind.suffix(), MisdatedRuns.corrected(history.apply(kind), "misdated_runs")));
    }
    Map<String, String> placeholders =
        Map.ofEntries(
            entry("now", now),
            entry("tables", tables),
            entry("configured", configured),
            entry("unreadable", TableHealth.unreadable(problems)),
            entry("stale_reason", TableHealth.STALE_REASON),
            entry("needs_attention", Spc.NEEDS_ATTENTION_SQL),
            entry("current_anomalies", RevisionOrder.currentAnomalies(Kind.ANOMALIES.suffix())),
            entry("newest_first", RunOrder.NEWEST_FIRST),
            entry("partition_order", PARTITION_ORDER),
            entry("clock_tolerance", MisdatedRuns.CLOCK_TOLERANCE_SQL),
            entry(
                "worst_first",
                Arrays.stream(TableStatus.Status.values())
                    .map(status -> SqlText.literal(status.name()))
                    .collect(joining(", ", "[", "]"))));
    for (String step : STEPS) {
      statements.add(table(step.replace('-', '_'), QUERIES.filled(step + ".sql", placeholders)));
      if (wanted == IncidentScope.OPEN && FORGETTING.containsKey(step)) {
        statements.add(QUERIES.filled(FORGETTING.get(step), placeholders));
      }
    }
    return statements;
  }

  /** A query for a table's rows. */
  public static String rows(CurrentStateTable table) {
    return "SELECT " + SqlText.names(table.columns()) + " FROM temp.main." + table.tableName();
  }

  private static String table(String name, String query) {
    return "CREATE OR REPLACE TEMPORARY TABLE " + name + " AS " + query;
  }
}
