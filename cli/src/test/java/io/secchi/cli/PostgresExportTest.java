package io.secchi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Exports to a real PostgreSQL. Each test has a schema of its own. */
@EnabledIfSystemProperty(
    named = "secchi.postgres",
    matches = "true",
    disabledReason = "needs PostgreSQL: run bin/test --all")
class PostgresExportTest extends ExportTestBase {
  private static final String QUEUE = "SELECT count(*) FROM _secchi_anomalies_export";

  private static PostgresServer server;

  private Connection database;
  private String url;

  @BeforeAll
  static void startServer() throws IOException {
    server = new PostgresServer();
  }

  @AfterAll
  static void stopServer() throws IOException {
    server.close();
  }

  @BeforeEach
  void makeSchema() throws SQLException {
    String schema = "s" + UUID.randomUUID().toString().replace("-", "");
    database = server.connect();
    execute("CREATE SCHEMA " + schema + "; SET search_path = " + schema + "; SET TimeZone = 'UTC'");
    url = server.url() + "&currentSchema=" + schema;
    environment.put("PGPASSWORD", PostgresServer.PASSWORD);
  }

  @AfterEach
  void disconnect() throws SQLException {
    database.close();
  }

  @Test
  void everyValueArrivesAndNestedOnesAsJsonb() throws SQLException {
    assertExports(url, "--include-masked");

    assertThat(
            rows(
                database,
                "SELECT container #>> '{datastore,name}', description, properties ->> 'name', first_asserted, is_passing, global_tags, template FROM _secchi_checks_export LIMIT 1"))
        .containsExactly(
            "hr " + AWKWARD + " " + AWKWARD + " 2026-03-01 01:02:03.456789+00 f [] null");
    assertThat(
            rows(
                database,
                "SELECT name, mean, sum, min, kll, histogram_buckets #>> '{0,value}' FROM _secchi_field_profiles_export"))
        .containsExactly(
            "email null null null null zqx",
            "a\uFFFDb NaN -Infinity 0.30000000000000004 \\x0041 x\uFFFD");
    assertThat(
            rows(
                database,
                "SELECT column_name FROM information_schema.columns WHERE table_schema = current_schema() AND table_name = '_secchi_checks_export' AND data_type = 'jsonb' ORDER BY ordinal_position"))
        .containsExactly(
            "container",
            "template",
            "fields",
            "properties",
            "global_tags",
            "last_editor",
            "additional_metadata");
  }

  @Test
  void viewsAndAddedColumnsSurviveAndAReaderIsNotDisturbed() throws SQLException {
    assertExports(url);
    execute(
        "ALTER TABLE _secchi_anomalies_export ADD mine int DEFAULT 1; CREATE VIEW queue AS SELECT uuid, mine FROM _secchi_anomalies_export");
    addAnomaly("hr.staff", "second");

    execute("BEGIN ISOLATION LEVEL REPEATABLE READ");
    assertThat(rows(database, "SELECT sum(mine) FROM queue")).containsExactly("2");
    assertExports(url);
    assertThat(rows(database, "SELECT sum(mine) FROM queue")).containsExactly("2");
    execute("COMMIT");

    assertThat(rows(database, "SELECT sum(mine) FROM queue")).containsExactly("3");
  }

  @Test
  void aFailureInTheLastTableLeavesAllAsTheyWere() throws SQLException {
    assertExports(url);
    execute(
        "ALTER TABLE _secchi_field_profiles_export ADD CONSTRAINT no_shops CHECK (source_datastore != 'shop') NOT VALID");
    addAnomaly("hr.staff", "second");

    Outcome outcome = export(url);

    assertError(outcome, "no_shops", "No table was replaced");
    assertThat(outcome.out()).isEmpty();
    assertThat(
            rows(database, QUEUE + " UNION ALL SELECT count(*) FROM _secchi_field_profiles_export"))
        .containsExactly("2", "2");
  }

  @Test
  void aTableOfAnotherShapeIsReplacedUnlessAViewNeedsIt() throws SQLException {
    execute(
        "CREATE TABLE _secchi_anomalies_export (uuid int); CREATE VIEW queue AS TABLE _secchi_anomalies_export");
    assertError(export(url), "view queue depends on");

    execute("DROP VIEW queue");
    assertExports(url);
    assertThat(rows(database, QUEUE)).containsExactly("2");
  }

  @Test
  void exportsThatOverlapDoNotDoubleTheRows() throws SQLException {
    assertExports(url);
    execute("BEGIN; LOCK _secchi_field_profiles_export");
    String strict = url + "&options=-c%20default_transaction_isolation=serializable";
    List<CompletableFuture<Void>> exports =
        Stream.generate(
                () ->
                    CompletableFuture.runAsync(
                        () -> assertExports(strict), task -> new Thread(task).start()))
            .limit(2)
            .toList();
    await()
        .atMost(Duration.ofSeconds(50))
        .until(() -> rows(database, "SELECT 1 FROM pg_locks WHERE NOT granted").size() == 2);
    execute("COMMIT");

    exports.forEach(CompletableFuture::join);
    assertThat(rows(database, QUEUE)).containsExactly("2");
  }

  @Test
  void aPublishedTableIsReplacedAndKeepsAnIdentityOfItsOwn() throws SQLException {
    assertExports(url);
    execute(
        """
        ALTER TABLE _secchi_anomalies_export REPLICA IDENTITY DEFAULT;
        ALTER TABLE _secchi_checks_export REPLICA IDENTITY DEFAULT, ADD mine serial PRIMARY KEY;
        CREATE PUBLICATION feed FOR TABLE _secchi_anomalies_export, _secchi_checks_export, _secchi_field_profiles_export""");
    addAnomaly("hr.staff", "second");

    assertExports(url);

    assertThat(rows(database, QUEUE)).containsExactly("3");
    assertThat(
            rows(
                database,
                "SELECT relname, relreplident FROM pg_class JOIN pg_publication_rel ON prrelid = pg_class.oid"))
        .containsExactlyInAnyOrder(
            "_secchi_anomalies_export f",
            "_secchi_checks_export d",
            "_secchi_field_profiles_export f");
  }

  /** Only a table's owner may alter it, and the user who exports need not be that. */
  @Test
  void aPublicationOfInsertsAltersNothing() throws SQLException {
    assertExports(url);
    execute(
        """
        ALTER TABLE _secchi_checks_export REPLICA IDENTITY DEFAULT;
        CREATE PUBLICATION inserts FOR TABLE _secchi_checks_export WITH (publish = 'insert')""");

    assertExports(url);

    assertThat(
            rows(
                database,
                "SELECT relreplident FROM pg_class WHERE oid = '_secchi_checks_export'::regclass"))
        .containsExactly("d");
    execute("DROP PUBLICATION inserts");
  }

  @Test
  void theLongestPrefixFits() throws SQLException {
    String prefix = "É".repeat(20);
    assertExports(url, "--prefix", prefix);
    assertThat(
            rows(database, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"))
        .contains("_" + prefix + "_field_profiles_export");
  }

  @Test
  void aPasswordWorksFromTheUrlTooAndIsNeverPrinted() {
    environment.put("PGPASSWORD", "zqx-wrong");
    String right = url + "&password=" + URLEncoder.encode(PostgresServer.PASSWORD, UTF_8);
    Outcome done = export(right);
    assertThat(done.out()).contains("PostgreSQL at 127.0.0.1:").doesNotContain("zqx");

    Map<String, String> faults =
        Map.of(
            url,
            "password authentication failed",
            url + "&user=zqx-wrong",
            "password authentication failed",
            url + "&user=u;password=zqx",
            "password authentication failed",
            right + "&currentSchema=none",
            "currentSchema=",
            right.replace("/postgres?", "/db;password=zqx?"),
            "database");
    faults.forEach(
        (address, cause) -> {
          Outcome outcome = export(address);
          assertError(outcome, cause);
          assertThat(outcome.err()).doesNotContain("zqx");
        });
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    }
  }
}
