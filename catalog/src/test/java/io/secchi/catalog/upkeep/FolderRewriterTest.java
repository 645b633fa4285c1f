package io.secchi.catalog.upkeep;

import static io.secchi.catalog.TestLake.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secchi.catalog.LakeTestBase;
import io.secchi.catalog.TestLake;
import io.secchi.catalog.lake.SidecarFolder;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Stats;
import io.secchi.catalog.write.SidecarWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderRewriterTest extends LakeTestBase {
  private static final SidecarFolder FOLDER = SidecarFolder.of(TestLake.table("c.t"), Kind.STATS);

  private SidecarWriter writer;
  private FolderRewriter rewriter;

  @BeforeEach
  void start() {
    writer = new SidecarWriter(lake.lake().storage());
    rewriter = new FolderRewriter(lake.lake().storage(), writer, lake.memory());
  }

  @Test
  void finishesWhatAKilledRunLeft() throws IOException {
    Path input = add(1);
    byte[] bytes = Files.readAllBytes(input);
    add(2);
    rewriter.merge(FOLDER);
    Files.write(input, bytes);
    assertThat(counts()).containsExactly(1L, 2L);
    add(3);

    FolderRewriteResult rewrite = rewriter.merge(FOLDER);
    Files.write(input, bytes);

    assertThat(List.of(rewrite.before().files(), rewrite.after().files())).containsExactly(3L, 1L);
    assertThat(counts())
        .as("the new generation lists the old one's undeleted input")
        .containsExactly(1L, 2L, 3L);
  }

  @Test
  void aNewFileWithAReplacedOnesNameAndSizeIsKept() throws IOException {
    String latest = "SELECT TIMESTAMP '2026-01-01' AS captured_at, %d AS row_count";
    add(1);
    long size = Files.size(lake.writeForeign("c/t__stats/latest.parquet", latest.formatted(2)));
    rewriter.merge(FOLDER);

    assertThat(lake.writeForeign("c/t__stats/latest.parquet", latest.formatted(3))).hasSize(size);

    assertThat(counts()).containsExactly(1L, 2L, 3L);
    rewriter.merge(FOLDER);
    assertThat(counts()).containsExactly(1L, 2L, 3L);
  }

  @Test
  void leavesWhatItCannotCarryOver() throws IOException {
    add(1);
    add(2);
    Path cut = lake.writeCutShort("c/t__stats/cut.parquet");
    Path richer =
        lake.writeForeign(
            "c/t__stats/richer.parquet", "SELECT now() AS captured_at, 3 AS row_count, 1 AS extra");

    FolderRewriteResult rewrite = rewriter.merge(FOLDER);

    assertThat(rewrite.leftAlone()).hasSize(2);
    assertThat(List.of(cut, richer)).allMatch(Files::exists);
    assertThat(counts()).containsExactly(1L, 2L, 3L);
  }

  @Test
  void neverHidesAGenerationThatItCannotRead() throws IOException {
    lake.writeCutShort("c/t__stats/compact-1.parquet");
    add(1);
    add(2);

    assertThatThrownBy(() -> rewriter.merge(FOLDER))
        .hasMessageContaining("compact-1.parquet holds earlier runs");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void startsOverWhenOthersCommitFirst(int rivals) {
    add(0);
    add(1);
    AtomicBoolean first = new AtomicBoolean(true);

    rewriter.revise(
        FOLDER,
        rows -> {
          if (first.getAndSet(false)) {
            for (int rival = 0; rival < rivals; rival++) {
              add(2 + rival);
              rewriter.merge(FOLDER);
            }
          }
          return row -> Optional.of(row).filter(kept -> kept.require(Stats.ROW_COUNT) > 0);
        });

    assertThat(counts()).isEqualTo(LongStream.rangeClosed(1, 1 + rivals).boxed().toList());
  }

  @Test
  void aReaderSeesEveryRowOnceWhileTwoRewritersRace() {
    AtomicLong written = new AtomicLong();
    Runnable work =
        () -> {
          for (int round = 0; round < 12; round++) {
            synchronized (written) {
              add(written.get());
              written.incrementAndGet();
            }
            rewriter.merge(FOLDER);
          }
        };
    CompletableFuture<Void> both =
        CompletableFuture.allOf(CompletableFuture.runAsync(work), CompletableFuture.runAsync(work));

    do {
      long atLeast = written.get();
      assertThat(counts())
          .doesNotHaveDuplicates()
          .containsAll(LongStream.range(0, atLeast).boxed().toList());
    } while (!both.isDone());

    both.join();
    assertThat(counts()).hasSize(24);
  }

  private Path add(long count) {
    return lake.write("c.t", Kind.STATS, run("2026-01-01").with(Stats.ROW_COUNT, count));
  }

  private List<Long> counts() {
    return lake.read("c.t", Kind.STATS).rows().stream()
        .map(row -> row.get(Stats.ROW_COUNT))
        .sorted()
        .toList();
  }
}
