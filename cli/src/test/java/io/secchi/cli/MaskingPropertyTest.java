package io.secchi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.LocalFolders;
import io.secchi.catalog.QuickTries;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.SqlText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.duckdb.DuckDBConnection;

/** Plants marker values in a masked column, and searches everything that Secchi writes or says. */
class MaskingPropertyTest {
  /** The SQL of the column's value in row i, and what any trace of one looks like. */
  enum Secret {
    TEXT("'zqx' || i % 3", "zqx"),
    INTEGER("-7654321 - i % 3", "76543\\d\\d"),
    DOUBLE("-7654321.25::DOUBLE - i % 3", "7\\.?65432"),
    DATE("DATE '1987-06-05' + (i % 3 * 9)::INT", "1987-06"),
    TIMESTAMP("TIMESTAMPTZ '1987-06-05 04:03:02Z' + to_days(i % 3 * 9)", "1987-06"),
    STRUCT("{'inner': 'zqx' || i % 3}", "zqx"),
    FOLDER("'zqx' || i % 3", "zqx");

    final String sql;
    final Pattern trace;

    Secret(String sql, String trace) {
      this.sql = sql;
      // Digests and times hold any run of digits now and then, but not at the start of a word.
      this.trace = Pattern.compile("(?<![\\w.])" + trace);
    }
  }

  enum Role {
    KEY("roles: {businessKey: [secret, id]}"),
    NO_KEY("roles: {required: [secret, v]}"),
    TIME("roles: {businessKey: id, eventTime: secret, metadataTimestamps: secret}"),
    GROUP("roles: {businessKey: id}, samples: {groupBy: [secret, v]}");

    final String settings;

    Role(String settings) {
      this.settings = settings;
    }
  }

  private static final String CHECKS =
      """
      checks: {timestamp_coverage: {window: {last: 1d}}, string_pattern_rate: {column: secret, pattern: '[0-9]'},
          referential_integrity: {column: secret, references: {table: t, column: id}}},
        rules: [{code: never, column: secret, checks: {sql: 'false'}}, {code: other, column: v, checks: {valid_range: {min: 0}}},
          {code: engine, checks: {sql: 'CAST(CAST(secret AS VARCHAR) AS UUID) IS NULL'}}]""";

  @QuickTries(2)
  @Property(tries = 10, seed = "5", shrinking = ShrinkingMode.OFF)
  void noValueOfAMaskedColumnLeavesItsTable(
      @ForAll Secret secret, @ForAll Role role, @ForAll boolean maskedLater) throws Exception {
    search(secret, role, maskedLater);
  }

  @Example
  void norDoesAHiveFolder() throws Exception {
    search(Secret.FOLDER, Role.KEY, false);
  }

  private static void search(Secret secret, Role role, boolean maskedLater) throws Exception {
    Path folder = Files.createTempDirectory("secchi-test");
    PrintStream log = System.err;
    ByteArrayOutputStream logged = new ByteArrayOutputStream();
    try (DuckDBConnection duck = DuckDb.inMemory(Map.of())) {
      Path lake = folder.resolve("lake");
      Path table = Files.createDirectories(lake.resolve("providers/c/t"));
      Path config = Files.createDirectories(lake.resolve("taps")).resolve("c.yml");
      DuckDb.execute(
          duck,
          "COPY (SELECT i AS id, %s AS secret, nullif(-i, 0) AS v FROM range(9) AS rows(i)) TO %s"
              .formatted(
                  secret.sql,
                  secret == Secret.FOLDER
                      ? SqlText.literal(table.toString()) + " (FORMAT parquet, PARTITION_BY secret)"
                      : SqlText.literal(table + "/a.parquet")));
      String settings = role.settings + ", " + CHECKS;
      if (maskedLater) {
        Files.writeString(config, "defaults: {" + settings + "}");
        run(1, folder, "measure", "--lake", lake, "--at", "2026-03-01");
        assertThat(stored(duck, folder)).containsPattern(secret.trace);
      }
      Files.writeString(
          config,
          "defaults: {masked: %s, %s}"
              .formatted(secret == Secret.STRUCT ? "secret.inner" : "SECRET", settings));
      System.setErr(new PrintStream(logged, true, UTF_8));

      StringBuilder said =
          new StringBuilder(run(1, folder, "measure", "--lake", lake, "--format", "json"));
      said.append(run(1, folder, "measure", "--lake", lake, "--dry-run"));
      if (secret == Secret.FOLDER) {
        Files.writeString(table.resolve("secret=zqx0/cut.parquet"), "PAR1");
        said.append(run(2, folder, "measure", "--lake", lake, "--format", "junit"));
      }
      said.append(run(0, folder, "vacuum", "--lake", lake, "--keep", "9999d"));
      said.append(run(0, folder, "anomaly", "list", "--lake", lake, "--all", "--format", "json"));
      said.append(
          run(
              0,
              folder,
              "export",
              "--lake",
              lake,
              "--to",
              folder.resolve("out"),
              "--include-masked"));

      assertThat(said + logged.toString(UTF_8) + stored(duck, folder))
          .contains("***MASKED***")
          .doesNotContainPattern(secret.trace);
    } finally {
      System.setErr(log);
      LocalFolders.delete(folder);
    }
  }

  private static String run(int status, Path folder, Object... arguments) {
    StringWriter said = new StringWriter();
    PrintWriter out = new PrintWriter(said);
    int actual =
        Main.run(
            Arrays.stream(arguments).map(Object::toString).toArray(String[]::new),
            Map.of("SECCHI_CACHE_DIR", folder.resolve("cache").toString()),
            out,
            out);
    assertThat(actual).as(said.toString()).isEqualTo(status);
    return said.toString();
  }

  /**
   * The name and every row of each Parquet file but the table's own. A sketch counts as a trace.
   */
  private static String stored(DuckDBConnection duck, Path folder)
      throws IOException, SQLException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder);
        Statement statement = duck.createStatement()) {
      for (Path file :
          files
              .filter(
                  path ->
                      path.toString().endsWith(".parquet")
                          && !path.startsWith(folder.resolve("lake/providers")))
              .toList()) {
        try (ResultSet rows =
            statement.executeQuery(
                "SELECT to_json(stored) FROM read_parquet("
                    + SqlText.literal(file.toString())
                    + ", hive_partitioning = false) AS stored")) {
          while (rows.next()) {
            JsonNode row = Json.MAPPER.readTree(rows.getString(1));
            boolean isSecret = row.path("field_name").asText().equals("secret");
            text.append(file)
                .append(row)
                .append(isSecret && row.hasNonNull("kll") ? " zqx 7654321" : "")
                .append('\n');
          }
        }
      }
    }
    return text.toString();
  }
}
