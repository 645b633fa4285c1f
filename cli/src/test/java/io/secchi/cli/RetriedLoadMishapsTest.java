package io.secchi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.secchi.catalog.Thoroughness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whatever happens between a bad load and its retry, in seeded random histories, the retry fails.
 */
class RetriedLoadMishapsTest extends RetryTestBase {
  private static final int LOADS = 3;

  /** In the order in which a run stores them. */
  private static final List<String> KINDS = List.of("stats", "spc", "checks", "annotations");

  private enum Mishap {
    NONE,
    KILL,
    EARLIER_TIME,
    ONE_PARTITION,
    OVERLAP,
    OUTAGE,
    UNREADABLE_SIDECAR,
    COMPACT,
    VACUUM
  }

  private final NavigableSet<Integer> partitions = new TreeSet<>(List.of(10));
  private final List<String> history = new ArrayList<>();
  private Random random;
  private int rows;

  static IntStream seeds() {
    return IntStream.range(0, Thoroughness.isThorough() ? 6 : 2);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noMishapLetsABadLoadPass(int seed) throws IOException {
    random = new Random(new SplittableRandom(seed).nextLong());
    configure(DAILY.formatted(", profile: false"));
    load("t/dt=10/a.parquet", GOOD);
    measure(0);
    for (int load = 0; load < LOADS; load++) {
      loadABadPartitionAndAGoodLastOne();
      for (int retry = 0; retry < 2; retry++) {
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
          suffer(Mishap.values()[random.nextInt(Mishap.values().length)]);
        }
        history.add("retry");
        assertThat(secchi("measure").status()).as("the status after %s", history).isOne();
      }
    }
  }

  /** The bad one is new or loaded again. */
  private void loadABadPartitionAndAGoodLastOne() throws IOException {
    int bad = partitions.last() + 1 - random.nextInt(4);
    int good = Math.max(bad + 1, partitions.last() + random.nextInt(2));
    rows++;
    load("t/dt=" + bad + "/a.parquet", BAD + " FROM range(" + rows + ")");
    load("t/dt=" + good + "/a.parquet", GOOD + " FROM range(" + rows + ")");
    partitions.addAll(List.of(bad, good));
    history.add("bad %d, good %d".formatted(bad, good));
  }

  private void suffer(Mishap mishap) throws IOException {
    String partition = "dt=" + Iterables.get(partitions, random.nextInt(partitions.size()));
    List<String> kinds = KINDS.subList(random.nextInt(KINDS.size()), KINDS.size());
    history.add(mishap + " " + partition + " " + kinds.get(0));
    switch (mishap) {
      case NONE -> secchi("measure");
      case KILL -> without(kinds, () -> secchi("measure"));
      case EARLIER_TIME -> assertThat(measureEarlier()).as("the status after %s", history).isOne();
      case ONE_PARTITION -> secchi("measure", "--partition", partition);
      case OVERLAP ->
          overlap(() -> secchi("measure"), () -> secchi("measure", "--partition", partition));
      case OUTAGE -> {
        Path table = lake.root().resolve("providers/c/t");
        Path away = Files.move(table, lake.root().resolve("away"));
        secchi("measure", "c.t");
        Files.move(away, table);
      }
      case UNREADABLE_SIDECAR -> {
        List<Path> files = sidecars(kinds.get(0)).stream().sorted().toList();
        Files.writeString(files.get(random.nextInt(files.size())), "PAR1");
      }
      case COMPACT -> secchi("compact");
      case VACUUM -> secchi("vacuum", "--keep", "0s");
    }
  }
}
