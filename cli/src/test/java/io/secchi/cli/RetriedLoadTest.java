package io.secchi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A load that has failed fails each retry, until the data or the config changes. */
class RetriedLoadTest extends RetryTestBase {
  @Test
  void everyRetryExitsAsTheFirstTryUntilThereIsNewData() throws IOException {
    loadABadDayAndAGoodOne("");
    measure(1);

    assertThat(measure(1).out()).contains("dt=1 has not changed, and still fails null_rate.");
    measure(0, "--partition", "dt=2");
    assertThat(secchi("vacuum", "--keep", "0s").status()).isZero();
    assertThat(measure(1, "--format", "junit").out()).contains("failures=\"1\"", "dt=1");

    load("t/dt=3/a.parquet", GOOD);
    assertThat(measure(0).out()).containsOnlyOnce("dt=1").contains("Other partitions still fail");
    measure(1, "--partition", "dt=1");
    measure(0);
  }

  @Test
  void aRetryKnowsWhatElseFailsTheRun() throws IOException {
    loadABadDayAndAGoodOne(", checks: {null_rate: {severity: warn}}");

    measure(1, "--fail-on", "warn");
    measure(0);
    measure(1, "--fail-on", "warn");
  }

  @Test
  void aRetryAfterAKillFailsForWhatWasStored() throws IOException {
    loadABadDayAndAGoodOne("");
    measure(1);
    delete("providers_quality/c/t__annotations");

    measure(1);
    measure(1);
  }

  /** A kill leaves no checks, and samples that cannot be written leave no stats. */
  @ParameterizedTest
  @ValueSource(strings = {"annotations", "checks annotations", "spc checks annotations", "stats"})
  void aRetryThatWasStoredInPartIsNoNewLoad(String missingKinds) throws IOException {
    loadABadDayAndAGoodOne("");
    measure(1);
    without(List.of(missingKinds.split(" ", -1)), () -> measure(1));

    assertThat(measure(1).out()).contains("dt=1 has not changed, and still fails null_rate.");
    measure(1);
    load("t/dt=3/a.parquet", GOOD);
    measure(0);
  }

  @Test
  void aRetryFollowsAMendedConfig() throws IOException {
    loadABadDayAndAGoodOne("");
    measure(1);
    configure(DAILY.formatted(", checks: {null_rate: {maxRate: 1}}"));

    measure(0);
    measure(0);
  }

  @Test
  void aRetryOfAnEarlierTimeIsNoNewLoad() throws IOException {
    measureAGoodDayAndLoadTwoMore();
    load("t/dt=1/a.parquet", "SELECT 22 AS id UNION ALL SELECT 3");

    assertThat(measureEarlier()).isOne();
    assertThat(measureEarlier()).isOne();
    measure(1);
  }

  @Test
  void aPartitionWhoseSidecarIsUnreadableIsNoNewLoad() throws IOException {
    measureAGoodDayAndLoadTwoMore();
    Set<Path> first = sidecars("checks");
    measure(1);
    for (Path file : first) {
      Files.writeString(file, "PAR1");
    }

    measure(1);
    measure(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRunThatOverlappedWithTheLoadsOwnDoesNotHideIt(boolean vacuums) throws IOException {
    measureAGoodDayAndLoadTwoMore();
    overlap(() -> measure(1), () -> measure(0, "--partition", "dt=1"));
    if (vacuums) {
      assertThat(secchi("vacuum", "--keep", "0s").status()).isZero();
    }

    measure(1);
    load("t/dt=4/a.parquet", GOOD);
    measure(0);
  }

  @Test
  void anOutageAfterAKillDoesNotHideWhatWasStored() throws IOException {
    measureAGoodDayAndLoadTwoMore();
    without(List.of("annotations"), () -> measure(1));
    Path table = lake.root().resolve("providers/c/t");
    Path away = Files.move(table, lake.root().resolve("away"));
    measure(2, "c.t");
    Files.move(away, table);

    measure(1);
  }

  @Test
  void norDoesAKilledRunsEarlierTime() throws IOException {
    measureAGoodDayAndLoadTwoMore();
    without(List.of("annotations"), () -> assertThat(measureEarlier()).isOne());

    assertThat(measureEarlier()).isOne();
  }

  @Test
  void aBackfillIsANewLoadEvenAfterARunOfAnotherPartition() throws IOException {
    loadABadDayAndAGoodOne("");
    measure(1);
    load("t/dt=0/a.parquet", GOOD);
    measure(0, "--partition", "dt=2");

    measure(0);
  }

  /** It has no verdict on its drift until the next partition shows that it is complete. */
  @Test
  void aPartitionThatFailsOnceItIsFilledBelongsToThatLoad() throws IOException {
    configure("tables: {t: {partitionBy: dt, profile: false, checks: {drift: {severity: error}}}}");
    String rows =
        "SELECT %d * 10000 + range AS id, %d * (50 + hash(id) %% 50)::DOUBLE AS amount FROM range(%d)";
    for (int day = 1; day <= 15; day++) {
      load("t/dt=" + day + "/a.parquet", rows.formatted(day, 1, 900));
    }
    measure(0);
    for (int size : List.of(870, 880, 890, 900)) {
      load("t/dt=16/a.parquet", rows.formatted(16, size == 900 ? 100 : 1, size));
      measure(0);
    }
    load("t/dt=17/a.parquet", rows.formatted(17, 1, 900));

    assertThat(measure(1).out()).contains("dt=16");
    assertThat(measure(1).out()).contains("dt=16 has not changed, and still fails drift.");
  }

  private void measureAGoodDayAndLoadTwoMore() throws IOException {
    configure(DAILY.formatted(""));
    load("t/dt=1/a.parquet", GOOD);
    measure(0);
    load("t/dt=2/a.parquet", BAD);
    load("t/dt=3/a.parquet", GOOD);
  }
}
