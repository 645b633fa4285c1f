package io.secchi.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.SharedResources;
import io.secchi.spark.SparkServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code bin/secchi measure --engine}, which loads Spark's client from its own folder. */
@ExtendWith(SharedResources.Resolver.class)
class SparkClusterTest {
  private static final String RESULTS =
      """
      SELECT concat_ws(' ', 'check', table_name, check_name, check_status, observed, rows_failed, message) AS line
      FROM summary.quality_checks
      UNION ALL SELECT concat_ws(' ', 'series', table_name, series_id, round(latest_value, 6))
      FROM summary.spc_results
      UNION ALL SELECT concat_ws(' ', 'profile', table_name, field_name, completeness,
        approximate_distinct_values, min, max, round(std_dev, 6), histogram_json)
      FROM summary.profiles
      UNION ALL SELECT concat_ws(' ', 'sample', table_name, check_display_name, sample_index, row_id_1, result_string)
      FROM history.error_samples
      ORDER BY line""";

  @TempDir Path scratch;

  @Test
  @EnabledIfSystemProperty(
      named = SparkServer.PROPERTY,
      matches = ".+",
      disabledReason = SparkServer.NEEDS)
  void twoExecutorsFillTheLakeAsDuckDbDoes(SharedResources shared) throws Exception {
    Demo demo = Demo.of(shared);
    Path folder = Files.createDirectory(scratch.resolve("spark"));
    String now = Instant.now().toString();

    // Small splits give both executors a share of the files.
    try (SparkServer spark =
        new SparkServer(folder, "local-cluster[2,1,1024]", "spark.sql.files.minPartitionNum=2")) {
      List<String> found = results(demo.lake(), "sc://127.0.0.1:" + spark.port(), now);

      assertThat(found).isEqualTo(results(demo.lake(), "duckdb", now));
      for (String start : List.of("check .* FAIL ", "series ", "profile ", "sample ")) {
        assertThat(found).anyMatch(line -> line.matches("\"?" + start + ".*"));
      }
      assertThat(spark.log()).containsPattern("Finished task .*\\(executor 0\\)");
      assertThat(spark.log()).containsPattern("Finished task .*\\(executor 1\\)");
    }
  }

  @Test
  void aClusterThatDoesNotAnswerIsOneLineAndWritesNothing() throws Exception {
    Path lake = Files.createDirectory(scratch.resolve("lake"));
    try (ServerSocket rude = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      new Thread(() -> hangUp(rude)).start();
      String url = "sc://127.0.0.1:" + rude.getLocalPort();
      ProcessBuilder command = Processes.command(Processes.SECCHI, "measure", "--lake", lake);
      command.environment().put("SECCHI_ENGINE", url + "/;token=hunter22");

      Processes.Outcome outcome = Processes.run(command, "");

      assertThat(outcome.err())
          .startsWith("secchi: Spark at " + url + " cannot be reached.")
          .doesNotContain("hunter22")
          .hasLineCount(1);
      assertThat(outcome.status()).isEqualTo(2);
      assertThat(lake).isEmptyDirectory();
    }
  }

  /** Measures a copy of the demo's Google tables in a new lake. */
  private List<String> results(Path demo, String engine, String now) throws Exception {
    Path lake = Files.createTempDirectory(scratch, "lake");
    Processes.output(
        Processes.command("cp", "-pR", demo.resolve("providers"), demo.resolve("taps"), lake), "");
    Processes.Outcome measured =
        Processes.run(
            Processes.command(
                Processes.SECCHI,
                "measure",
                "--lake",
                lake,
                "google",
                "--at",
                now,
                "--engine",
                engine),
            "");
    assertThat(measured.err()).isEmpty();
    assertThat(measured.status()).as(measured.out()).isEqualTo(1);
    ProcessBuilder query =
        Processes.command(Processes.SECCHI, "query", "--lake", lake, "--format", "csv", RESULTS);
    query.environment().put("XDG_CACHE_HOME", scratch.toString());
    return Processes.output(query, "").lines().toList();
  }

  private static void hangUp(ServerSocket socket) {
    try {
      while (true) {
        socket.accept().close();
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }
}
