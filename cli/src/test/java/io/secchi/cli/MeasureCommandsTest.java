package io.secchi.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.secchi.catalog.TestJvm;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.RunColumns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MeasureCommandsTest extends CommandTestBase {
  @BeforeEach
  void useTheLake() throws IOException {
    environment.put("SECCHI_LAKE", lake.root().toString());
    load("orders", "SELECT i AS id FROM range(5) AS rows(i)");
  }

  @Test
  void fromAFirstConfigToAFailedGate() throws IOException {
    assertThat(secchi("init").out()).startsWith("Wrote taps/shop.yml for 1 table.");
    assertThat(secchi("measure", "--at", "2026-01-01", "--lifecycle", "Promotion").status())
        .isZero();
    load("orders", "SELECT 1 AS id FROM range(2)");

    Outcome failed = secchi("measure", "SHOP.orders");

    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.out()).contains("fail  dupe_rate: The key \"id\" repeats");
    assertThat(secchi("compact").out())
        .isEqualToIgnoringNewLines("shop.orders: Compacted 14 files into 8.");
    assertThat(secchi("vacuum", "--keep", "0d").out()).startsWith("shop.orders: Dropped 13 rows");
  }

  @Test
  void aTableThatCannotBeMeasuredIsNamedWhereverTheReportGoes() throws IOException {
    Files.writeString(lake.root().resolve("providers/shop/cut.parquet"), "PAR1");

    assertError(secchi("measure", "--format", "junit"), "shop.cut was not measured", "cut.parquet");
  }

  @Test
  void anOperatorsWordCountsUntilItIsCleared() {
    secchi("measure");
    Supplier<String> health =
        () -> secchi("query", "SELECT health_state FROM summary.table_health").out();

    secchi("annotate", "shop.orders", "--state", "degraded", "--reason", "reloading");
    assertThat(health.get()).contains("DEGRADED");
    secchi("annotate", "shop.orders", "--clear");
    assertThat(health.get()).contains("HEALTHY");
  }

  @Test
  void refusesOptionsThatWouldDoNothing() {
    assertError(secchi("measure", "--every", "1h"), "need --watch");
    assertError(secchi("measure", "--watch", "--at", "2026-01-01"), "takes no --at");
    assertError(secchi("measure", "--at", "yesterday"), "not an ISO 8601 time");
    assertError(secchi("annotate", "shop.orders", "--state", "stale"), "--state and --reason");
    assertError(
        secchi("vacuum", "--keep", "1d", "--config", scratch.resolve("none")), "no config folder");
  }

  @Test
  void aKilledWatchLeavesAReadableLake() throws Exception {
    List<String> command = TestJvm.command(EntryPoint.class, scratch);
    command.addAll(
        List.of(
            "measure",
            "--lake",
            lake.root().toString(),
            "--watch",
            "--every",
            "1ms",
            "--settle",
            "1ms"));
    Process watch =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(scratch.resolve("log").toFile())
            .start();
    try {
      await().atMost(Duration.ofMinutes(1)).until(() -> !lifecycles().isEmpty());
      load("orders", "SELECT 1 AS id");
      await().atMost(Duration.ofMinutes(1)).until(() -> lifecycles().contains("PROMOTION"));
    } finally {
      watch.destroyForcibly().waitFor();
    }

    assertThat(lifecycles()).startsWith("SCHEDULED").containsOnlyOnce("PROMOTION");
    assertThat(Kind.values())
        .allSatisfy(kind -> assertThat(lake.read("shop.orders", kind).unreadable()).isEmpty());
  }

  private List<String> lifecycles() {
    return lake.read("shop.orders", Kind.STATS).rows().stream()
        .map(row -> row.get(RunColumns.LIFECYCLE))
        .toList();
  }

  private void load(String table, String query) throws IOException {
    Path file = lake.writeForeign("staged.parquet", query);
    Path folder = Files.createDirectories(lake.root().resolve("providers/shop/" + table));
    Files.move(file, folder.resolve("a.parquet"), StandardCopyOption.ATOMIC_MOVE);
  }
}
