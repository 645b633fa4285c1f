package io.secchi.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.secchi.catalog.LakeTestBase;
import io.secchi.catalog.TestLake;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.sql.request.Cancellation;
import io.secchi.sql.request.Grants;
import io.secchi.sql.request.Query;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.request.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Queries that run in a worker process. {@link SqlPromiseTest} holds their answers to DuckDB's. */
class WorkersTest extends LakeTestBase {
  private static final String FOR_HOURS =
      "SELECT levenshtein(repeat('a', 3000000), repeat('b', 3000000))";
  private static final String MESSAGES = "SELECT message FROM history.checks";
  private static final String MEDIAN = "SELECT median(rows_checked) FROM history.checks";

  @Test
  @EnabledOnOs(OS.LINUX)
  void aQueryThatTakesTooMuchMemoryIsRefusedAndItsWorkerGone() {
    try (TestEngine secchi = engine()) {
      assertThatThrownBy(() -> secchi.rows("SELECT list_sum(range(300000000))"))
          .hasMessageContainingAll("that is left for the workers", "--engine-memory");

      assertThat(workers()).isEmpty();
      assertThat(secchi.engine.runningQueries()).isZero();
    }
  }

  @Test
  void aCancelEndsAStepThatNoInterruptReachesWhileOthersAreAnswered() {
    try (TestEngine secchi = engine()) {
      Cancellation cancellation = new Cancellation();
      CompletableFuture<?> runaway =
          CompletableFuture.supplyAsync(
              () ->
                  secchi.engine.describe(
                      FOR_HOURS, Session.DEFAULT.ofClient("other"), cancellation));
      await().until(() -> workers().size() == 1);
      ProcessHandle worker = workers().get(0);
      assertThat(secchi.rows("SELECT list_sum(range(4))")).containsExactly("6");

      cancellation.cancel();

      assertThat(runaway)
          .failsWithin(Duration.ofSeconds(20))
          .withThrowableThat()
          .withMessageContaining("cancelled");
      assertThat(worker.isAlive()).isFalse();
    }
    assertThat(workers()).isEmpty();
  }

  @Test
  void aWorkerSeesEachChangeAndEachUnreadableFile() throws IOException {
    Row check = TestLake.run("2026-03-01T00:00:00Z").with(Checks.CHECK_NAME, "c");
    lake.write("a.t", Kind.CHECKS, check.with(Checks.ROWS_CHECKED, 2L));
    try (TestEngine secchi = engine()) {
      assertThat(secchi.rows(MEDIAN)).containsExactly("2.0");

      lake.write("a.t", Kind.CHECKS, check.with(Checks.ROWS_CHECKED, 4L));
      secchi.eventually(MEDIAN, "3.0");
      assertThat(secchi.rows("SELECT len(list(sql_text)) > 1 FROM diagnostics.queries"))
          .containsExactly("true");
      assertThat(
              secchi.rows(
                  "SELECT list(DISTINCT table_schema) FROM information_schema.tables WHERE table_schema = 'a'"))
          .containsExactly("[\"a\"]");
      assertThat(
              secchi
                  .answer(
                      Query.of(MEDIAN),
                      Session.of("bo", new Grants(Optional.of(Set.of("b")), false, false)))
                  .rows())
          .containsExactly(List.of("null"));

      lake.writeCutShort("a/t__checks/bad.parquet");
      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> secchi.rows(MEDIAN))
                      .hasMessageContaining("bad.parquet cannot be read"));
    }
  }

  @Test
  void largeValuesArriveWholeAndAFailureInMidStreamIsNeverAShorterResult() {
    try (TestEngine secchi = engine()) {
      assertThat(secchi.rows("SELECT range || repeat('x', 1000000) FROM range(20)"))
          .isEqualTo(IntStream.range(0, 20).mapToObj(n -> n + "x".repeat(1_000_000)).toList());
      assertThatThrownBy(() -> secchi.rows("SELECT repeat('x', 34000000)"))
          .hasMessageContaining("larger than the limit of 32 MiB");
      assertThatThrownBy(
              () ->
                  secchi.rows(
                      "SELECT if(range < 200000, list_sum([range]), error('late')) FROM range(300000)"))
          .hasMessageEndingWith("late");

      try (QueryResult result =
              secchi.engine.run(
                  Query.of("SELECT printf('%d', range) FROM range(1000000000)"),
                  Session.DEFAULT,
                  secchi.memory,
                  new Cancellation());
          VectorSchemaRoot batch = VectorSchemaRoot.create(result.schema(), secchi.memory)) {
        workers().forEach(ProcessHandle::destroyForcibly);
        assertThatThrownBy(() -> Stream.generate(() -> result.next(batch)).allMatch(more -> more))
            .hasMessageContaining("worker process ended");
      }
    }
  }

  @Test
  void aResultThatIsLeftUnreadGivesUpItsWorkerToAQueryThatWaits() {
    Query endless = Query.of("SELECT printf('%d', range) FROM range(1000000000)");
    Cancellation first = new Cancellation();
    Cancellation second = new Cancellation();
    try (TestEngine secchi = engine()) {
      QueryResult oldest =
          secchi.engine.run(endless, Session.DEFAULT.ofClient("a"), secchi.memory, first);
      try (QueryResult unused =
          secchi.engine.run(endless, Session.DEFAULT.ofClient("b"), secchi.memory, second)) {
        CompletableFuture<List<String>> waiting =
            CompletableFuture.supplyAsync(() -> secchi.rows("SELECT list_sum(range(4))"));
        await().until(first::isCancelled);
        oldest.close();

        assertThat(waiting.join()).containsExactly("6");
        assertThatThrownBy(first::throwIfCancelled).hasMessageContaining("left unread");
        assertThat(second.isCancelled()).isFalse();
      }
    }
  }

  @Test
  void longStoredValuesComeInSmallBatchesAndPastTheServersShareFromAWorker() throws IOException {
    writeLongMessages();
    try (TestEngine secchi = engine()) {
      assertThat(secchi.rows("SELECT count(run_id) FROM history.checks")).containsExactly("2048");
      // Each gives its share back.
      for (int turn = 0; turn < 3; turn++) {
        assertThat(secchi.rows(MESSAGES)).hasSize(2048);
      }
      try (QueryResult unread =
              secchi.engine.run(
                  Query.of(MESSAGES), Session.DEFAULT, secchi.memory, new Cancellation());
          VectorSchemaRoot batch = VectorSchemaRoot.create(unread.schema(), secchi.memory)) {
        assertThat(unread.next(batch)).isTrue();
        assertThat(batch.getRowCount()).isLessThan(1000);
        assertThat(hasRunInWorker()).isFalse();

        assertThat(secchi.rows(MESSAGES)).hasSize(2048).allMatch(text -> text.length() == 10_000);
        assertThat(hasRunInWorker()).isTrue();
      }
    }
  }

  @Test
  void theLengthsOfStoredValuesOutlastARestartButNotTheirFile() throws IOException {
    String growing = "SELECT max(length(concat(message, message, message))) FROM history.checks";
    Path file = writeLongMessages();
    try (TestEngine secchi = engine()) {
      assertThat(secchi.rows("SELECT count(*) FROM history.checks")).containsExactly("2048");
    }
    try (TestEngine secchi = engine()) {
      assertThat(secchi.rows(growing)).containsExactly("30000");
      assertThat(hasRunInWorker()).isTrue();
    }
    Files.delete(file);
    try (TestEngine secchi = engine()) {
      assertThat(secchi.rows(growing)).containsExactly("null");
      assertThat(hasRunInWorker()).isFalse();
    }
  }

  /** A worker that has grown is ended at once, but the folder for workers stays until a restart. */
  private boolean hasRunInWorker() throws IOException {
    try (Stream<Path> files = Files.walk(scratch.resolve("cache"))) {
      return files.anyMatch(file -> file.endsWith("workers"));
    }
  }

  private Path writeLongMessages() throws IOException {
    return lake.writeForeign(
        "a/t__checks/long.parquet",
        "SELECT 'r' AS run_id, now() AS captured_at, repeat('x', 10000) AS message FROM range(2048)");
  }

  private TestEngine engine() {
    QueryLimits limits = new QueryLimits(1000, 200, Duration.ofSeconds(60), 4, 4, 512 << 20);
    return new TestEngine(
        lake, new EngineSettings(TestEngine.cache(scratch.resolve("cache")), limits, false, true));
  }

  private List<ProcessHandle> workers() {
    return ProcessHandle.current()
        .children()
        .filter(child -> child.info().commandLine().orElse("").contains(scratch.toString()))
        .toList();
  }
}
