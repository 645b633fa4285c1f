package io.secchi.cli;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Hook;
import io.secchi.catalog.Json;
import io.secchi.catalog.LocalFolders;
import io.secchi.catalog.QuickTries;
import io.secchi.catalog.Thoroughness;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.SqlText;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.duckdb.DuckDBConnection;

/**
 * Plays random histories of one partitioned table with the real commands, and holds SQL, {@code
 * status}, the report and a webhook to a model of what is wrong.
 */
class CurrentStatePropertyTest {
  private static final int STEPS = Thoroughness.isThorough() ? 12 : 6;
  private static final String ERROR = "null_rate";
  private static final String WARN = "dupe_rate";

  /** What a partition holds. */
  private enum Load {
    GOOD("[1, 2]", ""),
    NULLS("[1, NULL]", ERROR),
    TWINS("[2, 2]", WARN);

    final String ids;
    final String fails;

    Load(String ids, String fails) {
      this.ids = ids;
      this.fails = fails;
    }
  }

  private record Failure(String check, int partition) {}

  /** The rules of the manual, applied run by run. */
  private static final class Model {
    final NavigableMap<Integer, Load> partitions = new TreeMap<>();
    final Set<Integer> changed = new TreeSet<>();
    final Set<Failure> failing = new HashSet<>();
    final Set<Failure> superseded = new HashSet<>();
    final Set<Failure> dismissed = new HashSet<>();

    void measure() {
      changed.add(partitions.lastKey());
      changed.retainAll(partitions.keySet());
      for (int partition : changed) {
        for (String check : List.of(ERROR, WARN)) {
          Failure failure = new Failure(check, partition);
          superseded.remove(failure);
          if (partitions.get(partition).fails.equals(check)) {
            failing.add(failure);
          } else {
            failing.remove(failure);
            dismissed.remove(failure);
            failing.stream()
                .filter(old -> check.equals(WARN) && old.check().equals(WARN))
                .filter(old -> old.partition() < partition)
                .forEach(superseded::add);
          }
        }
      }
      changed.clear();
    }

    Set<Failure> findings() {
      return failing.stream()
          .filter(failure -> !superseded.contains(failure) && !dismissed.contains(failure))
          .collect(toSet());
    }

    Set<String> checks() {
      return findings().stream().map(Failure::check).collect(toSet());
    }

    String status() {
      return checks().contains(ERROR) ? "FAILING" : checks().isEmpty() ? "OK" : "WARNING";
    }
  }

  private Path folder;
  private Path lake;
  private Map<String, String> environment;
  private Model model;
  private List<String> history;

  @QuickTries(1)
  @Property(tries = 3, seed = "3", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void everyReaderAgreesWithTheModel(@ForAll long seed) throws Exception {
    folder = Files.createTempDirectory("secchi-test");
    lake = folder.resolve("lake");
    model = new Model();
    history = new ArrayList<>();
    try (Hook hook = new Hook();
        DuckDBConnection duck = DuckDb.inMemory(Map.of())) {
      environment = new HashMap<>(hook.environment());
      environment.put("SECCHI_CACHE_DIR", folder.resolve("cache").toString());
      Files.writeString(
          Files.createDirectories(lake.resolve("taps")).resolve("c.yml"),
          """
          tables:
            t: {partitionBy: n, roles: {required: id, businessKey: id}, checks: {dupe_rate: {severity: warn}}}
          notify: [{webhook: '${HOOK}', events: [checks]}]
          """);
      Random random = new Random(seed);
      Set<Failure> alerted = new HashSet<>();
      load(duck, 1, Load.GOOD);
      for (int step = 1; step <= STEPS; step++) {
        act(duck, random, step);
        secchi("measure", "--at", LocalDate.of(2026, 3, step));
        model.measure();
        hook.take().forEach(body -> body.get("changes").forEach(change -> hear(change, alerted)));
        assertThat(alerted).as("the webhook after %s", history).isEqualTo(model.findings());
        if (step % 6 == 0) {
          assertSqlAgrees();
          assertStatusAndReportAgree();
        }
      }
    } finally {
      LocalFolders.delete(folder);
    }
  }

  private void act(DuckDBConnection duck, Random random, int step) throws Exception {
    List<Integer> stored = List.copyOf(model.partitions.keySet());
    int some = stored.get(random.nextInt(stored.size()));
    Load load = Load.values()[random.nextInt(Load.values().length)];
    switch (random.nextInt(9)) {
      case 0, 1, 2 -> load(duck, step + 1, load);
      case 3, 4 -> load(duck, some, load);
      case 5 -> {
        if (stored.size() > 1) {
          history.add("delete " + some);
          LocalFolders.delete(lake.resolve("providers/c/t/n=" + some));
          model.partitions.remove(some);
        }
      }
      case 6 -> {
        for (Failure finding : model.findings()) {
          if (random.nextBoolean()) {
            dismiss(finding);
          }
        }
      }
      case 7 -> {
        history.add("compact");
        if (step > 1) {
          secchi("compact");
        }
      }
      default -> history.add("retry");
    }
  }

  private void load(DuckDBConnection duck, int partition, Load load)
      throws IOException, SQLException {
    history.add("load " + partition + " " + load);
    Path files = lake.resolve("providers/c/t/n=" + partition);
    LocalFolders.delete(files);
    Path file = Files.createDirectories(files).resolve(history.size() + ".parquet");
    DuckDb.execute(
        duck,
        "COPY (SELECT unnest(%s) AS id) TO %s"
            .formatted(load.ids, SqlText.literal(file.toString())));
    model.partitions.put(partition, load);
    model.changed.add(partition);
  }

  private void dismiss(Failure finding) throws IOException {
    history.add("dismiss " + finding);
    for (JsonNode anomaly :
        query(
            "SELECT uuid FROM summary.anomalies WHERE subject = '%s' AND partition_path = 'n=%d'"
                .formatted(finding.check(), finding.partition()))) {
      secchi("anomaly", "set", anomaly.get("uuid").asText(), "invalid");
    }
    model.dismissed.add(finding);
  }

  private void assertSqlAgrees() throws IOException {
    List<JsonNode> findings =
        query(
            "FROM summary.findings LEFT JOIN (SELECT incident_id, opened_at, resolved_at FROM history.incidents) AS i USING (incident_id)");
    assertThat(findings.stream().map(CurrentStatePropertyTest::failure))
        .as("summary.findings after %s", history)
        .containsExactlyInAnyOrderElementsOf(model.findings());
    assertThat(findings)
        .allSatisfy(
            row -> {
              assertThat(row.get("since").asText()).isEqualTo(row.get("opened_at").textValue());
              assertThat(row.get("resolved_at").isNull()).isTrue();
            });
    JsonNode table = query("FROM summary.table_status").get(0);
    assertThat(table.get("status").asText()).isEqualTo(model.status());
    assertThat(table.get("finding_count").asInt()).isEqualTo(findings.size());
  }

  private void assertStatusAndReportAgree() throws IOException {
    String status = secchi("status", "--all");
    Path report = folder.resolve("report.html");
    secchi("report", "-o", report);
    Matcher index =
        Pattern.compile("id=\"index\"[^>]*>(.*?)</script>").matcher(Files.readString(report));
    assertThat(index.find()).isTrue();
    JsonNode shown = Json.MAPPER.readTree(index.group(1)).at("/tables/tables/0/findings");
    assertThat(shown).hasSameSizeAs(model.checks());
    assertThat(status.startsWith("Nothing wrong")).isEqualTo(model.checks().isEmpty());
    for (JsonNode finding : shown) {
      String check = finding.get("subject").asText();
      List<Integer> partitions =
          model.findings().stream()
              .filter(failure -> failure.check().equals(check))
              .map(Failure::partition)
              .sorted()
              .toList();
      assertThat(finding.get("partitions").asInt()).isEqualTo(partitions.size());
      String last = "n=" + partitions.get(partitions.size() - 1);
      assertThat(finding.get("partition_path").asText()).isEqualTo(last);
      assertThat(status).containsPattern(check + " in " + last + "[ :]");
    }
  }

  private static void hear(JsonNode change, Set<Failure> alerted) {
    boolean isNews =
        change.get("to").asText().equals("FAIL")
            ? alerted.add(failure(change))
            : alerted.remove(failure(change));
    assertThat(isNews).as("%s is news", change).isTrue();
  }

  private static Failure failure(JsonNode row) {
    return new Failure(
        row.get("name").asText(),
        Integer.parseInt(row.get("partition_path").asText().substring(2)));
  }

  private List<JsonNode> query(String sql) throws IOException {
    return Json.MAPPER.readTree(secchi("query", "--format", "json", sql)).valueStream().toList();
  }

  private String secchi(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words =
        Stream.concat(Stream.of(arguments), Stream.of("--lake", lake))
            .map(Object::toString)
            .toArray(String[]::new);
    int status = Main.run(words, environment, new PrintWriter(out), new PrintWriter(err, true));
    assertThat(status).as("%s after %s", err, history).isBetween(0, 1);
    return out.toString();
  }
}
