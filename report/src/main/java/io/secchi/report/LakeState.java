package io.secchi.report;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** What is wrong in a lake now. The status text and the report both tell of this. */
public final class LakeState {
  private final List<TableState> tables;
  private final List<Finding> unreadFolders;
  private final Optional<String> lag;
  private final boolean whole;

  private LakeState(
      List<TableState> tables, List<Finding> unreadFolders, Optional<String> lag, boolean whole) {
    this.lag = lag;
    this.tables = List.copyOf(tables);
    this.unreadFolders = List.copyOf(unreadFolders);
    this.whole = whole;
  }

  /**
   * Asks the lake how its tables stand.
   *
   * @param lake must pass over unreadable files, which become findings
   * @param choice picks the tables of interest from all that have a sidecar
   */
  public static LakeState read(QueryFunction lake, UnaryOperator<Set<TableName>> choice) {
    Map<TableName, JsonNode> rows = new TreeMap<>();
    Sql.named("tables").forEachRow(lake, row -> rows.put(Sql.table(row), row));
    Set<TableName> chosen = Set.copyOf(choice.apply(Set.copyOf(rows.keySet())));
    boolean whole = !rows.keySet().retainAll(chosen);
    Set<String> connectors = chosen.stream().map(TableName::connector).collect(toSet());

    Map<TableName, List<Finding>> findings = new HashMap<>();
    Sql.named("check-findings")
        .forEachRow(lake, row -> add(findings, row, Finding.of(row, row.path("message").asText())));
    Sql.named("series-findings")
        .forEachRow(lake, row -> add(findings, row, Finding.of(row, breach(row))));

    // Last, so that it knows of every file that the queries before it passed over.
    List<Finding> unreadFolders = new ArrayList<>();
    List<String> lags = new ArrayList<>();
    Sql.named("problems")
        .forEachRow(
            lake,
            row -> {
              Finding file =
                  Finding.of(
                      Trouble.UNREADABLE, row.path("path").asText(), row.path("message").asText());
              if (row.path("problem").asText().equals("BEHIND")) {
                lags.add(file.message());
              } else if (rows.containsKey(Sql.table(row))) {
                add(findings, row, file);
              } else if (whole || (!row.has("table_name") && concerns(row, connectors))) {
                unreadFolders.add(file);
              }
            });

    return new LakeState(
        rows.values().stream()
            .map(row -> table(row, findings.getOrDefault(Sql.table(row), List.of())))
            .toList(),
        unreadFolders,
        lags.stream().findFirst(),
        whole);
  }

  /** In the order of their names. */
  List<TableState> tables() {
    return tables;
  }

  /** What could not be read and is of no known table, so that whole tables may be missing. */
  List<Finding> unreadFolders() {
    return unreadFolders;
  }

  /** Since when and why all of this is out of date, if the lake's storage has an outage. */
  Optional<String> lag() {
    return lag;
  }

  /** Whether no table was left out by choice. */
  boolean isWhole() {
    return whole;
  }

  private static void add(Map<TableName, List<Finding>> findings, JsonNode row, Finding finding) {
    findings.computeIfAbsent(Sql.table(row), unused -> new ArrayList<>()).add(finding);
  }

  private static boolean concerns(JsonNode problem, Set<String> connectors) {
    return !problem.has("connector") || connectors.contains(problem.path("connector").asText());
  }

  private static TableState table(JsonNode row, List<Finding> found) {
    List<Finding> findings = new ArrayList<>(found);
    String health = row.path("health_state").asText();
    String reason = row.path("health_reason").asText("No reason is given.");
    switch (health) {
      case "HEALTHY", "UNKNOWN" -> {}
      case "UNHEALTHY", "DEGRADED", "STALE" ->
          findings.add(Finding.of(Trouble.valueOf(health), "", reason));
      default ->
          findings.add(
              Finding.of(
                  Trouble.NOT_JUDGED,
                  "",
                  "Its health is %s, a state that Secchi does not know. %s"
                      .formatted(health, reason)));
    }
    Optional<Instant> checkedAt =
        Optional.ofNullable(row.get("checked_at")).map(time -> Instant.ofEpochMilli(time.asLong()));
    long passed = row.path("passed").asLong();
    long failed = row.path("failed").asLong();
    if (passed + failed == 0) {
      findings.add(
          Finding.of(
              Trouble.NOT_JUDGED,
              "",
              checkedAt.isEmpty()
                  ? "It has no check results."
                  : "None of its checks passed or failed."));
    }
    findings.sort(Finding.URGENCY);
    return new TableState(
        Sql.table(row),
        health,
        checkedAt,
        passed,
        failed,
        row.path("skipped").asLong(),
        List.copyOf(findings));
  }

  /** The stored words on a point beyond its limits, or else the query's own. */
  private static String breach(JsonNode row) {
    String plain = row.path("message").asText();
    try {
      for (JsonNode violation : Json.MAPPER.readTree(row.path("violations_json").asText())) {
        if (violation.path("rule").asText().equals("BEYOND_3_SIGMA")) {
          return violation.path("message").asText(plain);
        }
      }
      return plain;
    } catch (JsonProcessingException notJson) {
      return plain;
    }
  }
}
