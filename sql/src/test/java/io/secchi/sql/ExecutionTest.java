package io.secchi.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.secchi.catalog.LakeTestBase;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TestLake;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.sql.cache.CacheSettings;
import io.secchi.sql.request.Cancellation;
import io.secchi.sql.request.Query;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.request.Session;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Streaming, failing, cancelling and the limits. Closing the engine checks that no memory is left.
 */
class ExecutionTest extends LakeTestBase {
  /** Gives more rows at once than DuckDB buffers, and then searches in vain for hours. */
  private static final String STALLS =
      "FROM range(1000000000000) WHERE range < 3000000 OR hash(range) = 1";

  private static final String NEVER_STARTS = "SELECT max(hash(range)) FROM range(1000000000000)";

  private final AtomicLong delivered = new AtomicLong();

  @ParameterizedTest
  @ValueSource(strings = {STALLS, NEVER_STARTS})
  void aCancelReachesARunningQuery(String sql) {
    try (TestEngine secchi = new TestEngine(lake, scratch.resolve("cache"))) {
      Cancellation cancellation = new Cancellation();
      CompletableFuture<Void> query =
          CompletableFuture.runAsync(() -> drain(secchi, sql, cancellation));
      await()
          .during(Duration.ofMillis(500))
          .until(
              () ->
                  secchi.engine.runningQueries() == 1
                      && (sql.equals(NEVER_STARTS) || delivered.get() > 1_000_000));

      cancellation.cancel();

      assertThat(query)
          .failsWithin(Duration.ofSeconds(20))
          .withThrowableThat()
          .withMessageContaining("cancelled");
      assertThat(secchi.engine.runningQueries()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {STALLS, NEVER_STARTS})
  void aQueryIsStoppedAtTheTimeLimit(String sql) {
    try (TestEngine secchi = engine(QueryLimits.DEFAULT.withQueryTime(Duration.ofMillis(300)))) {
      assertThatThrownBy(() -> drain(secchi, sql, new Cancellation()))
          .hasMessageContaining("time limit of 0.3 s");
    }
  }

  /**
   * A call on constants is one step that no interrupt reaches, and DuckDB takes it while it plans.
   */
  @Test
  void aQueryThatCannotBeStoppedIsRefusedAndKeepsItsSlotUntilItEnds() {
    try (TestEngine secchi = engine(QueryLimits.DEFAULT.withQueryTime(Duration.ofSeconds(1)))) {
      secchi.engine.warmUp();

      assertThatThrownBy(
              () -> secchi.rows("SELECT levenshtein(repeat('a', 30000), repeat('b', 30000))"))
          .hasMessage(
              "The query was being planned past the time limit of 1 s. Simplify it, or raise --query-timeout.");

      assertThat(secchi.engine.runningQueries()).isOne();
      await().atMost(Duration.ofSeconds(60)).until(() -> secchi.engine.runningQueries() == 0);
    }
  }

  @Test
  void aBatchOfWideRowsHoldsNoMoreMemoryThanOneOfNarrowRows() {
    String wide = "SELECT " + "repeat('x', 500), ".repeat(6) + "range FROM range(20000)";
    try (TestEngine secchi = new TestEngine(lake, scratch.resolve("cache"));
        QueryResult result =
            secchi.engine.run(Query.of(wide), Session.DEFAULT, secchi.memory, new Cancellation());
        VectorSchemaRoot batch = VectorSchemaRoot.create(result.schema(), secchi.memory)) {
      assertThat(result.next(batch)).isTrue();

      assertThat(batch.getRowCount() * 3000).isBetween(2 << 20, 4 << 20);
    }
  }

  @Test
  void waitingForASlotCountsAndWaitingForTheClientDoesNot() {
    try (TestEngine secchi =
        engine(new QueryLimits(1000, 200, Duration.ofSeconds(2), 1, 1, 1L << 28))) {
      secchi.engine.warmUp();
      try (QueryResult unread =
              secchi.engine.run(
                  Query.of("SELECT 1"), Session.DEFAULT, secchi.memory, new Cancellation());
          VectorSchemaRoot batch = VectorSchemaRoot.create(unread.schema(), secchi.memory)) {
        assertThatThrownBy(() -> secchi.rows("SELECT 2"))
            .hasMessageContainingAll("waited for its turn past the time limit", "--max-queries");
        assertThat(unread.next(batch)).isTrue();
      }
    }
  }

  @Test
  void aQueryPastTheEnginesMemoryIsRefusedAndTheNextAnswered() {
    try (TestEngine secchi =
        engine(new QueryLimits(1000, 5, Duration.ofSeconds(60), 1, 1, 64 << 20))) {
      assertThatThrownBy(() -> secchi.rows("SELECT len(list(range)) FROM range(100000000)"))
          .hasMessageContaining("--engine-memory");
      // Secchi's own SQL for this table is deeper than that limit.
      assertThat(secchi.rows("FROM exports.quality_checks")).isEmpty();
    }
  }

  @Test
  void aFailureInMidStreamIsNeverAShorterResult() {
    try (TestEngine secchi = new TestEngine(lake, scratch.resolve("cache"))) {
      assertThatThrownBy(
              () ->
                  drain(
                      secchi,
                      "SELECT if(range < 5000000, 1, error('late')) FROM range(6000000)",
                      new Cancellation()))
          .hasMessageEndingWith("late");
      assertThat(secchi.rows("SELECT row_count > 0, error LIKE '%late' FROM diagnostics.queries"))
          .containsExactly("true true");
    }
  }

  @Test
  void queriesWaitForASlotUntilTooManyDo() {
    QueryLimits one = new QueryLimits(1000, 200, Duration.ofSeconds(60), 1, 1, 1L << 28);
    try (TestEngine secchi = engine(one)) {
      CompletableFuture<List<String>> waiting;
      try (QueryResult running =
          secchi.engine.run(
              Query.of("SELECT 1"), Session.DEFAULT, secchi.memory, new Cancellation())) {
        waiting = CompletableFuture.supplyAsync(() -> secchi.rows("SELECT 2"));
        await().until(() -> secchi.engine.waitingQueries() == 1);
        assertThatThrownBy(() -> secchi.rows("SELECT 3"))
            .hasMessageContainingAll("limit of 1 running and 1 waiting", "--max-waiting");
        assertThat(running.schema().getFields()).hasSize(1);
      }
      assertThat(waiting).succeedsWithin(Duration.ofSeconds(20)).isEqualTo(List.of("2"));
    }
  }

  @Test
  void describingAQueryDoesNotRunIt() {
    try (TestEngine secchi = new TestEngine(lake, scratch.resolve("cache"))) {
      assertThat(
              secchi
                  .engine
                  .describe(NEVER_STARTS, Session.DEFAULT, new Cancellation())
                  .result()
                  .getFields())
          .extracting(Field::getName)
          .containsExactly("max(hash(\"range\"))");
    }
  }

  @Test
  void aCacheSaysHowMuchOfTheLakeItHasLoaded() {
    Row run = TestLake.run("2026-03-01T00:00:00Z").with(Checks.CHECK_NAME, "c");
    List.of("a.t", "a.u", "b.t", "b.u").forEach(table -> lake.write(table, Kind.CHECKS, run));
    CacheSettings onDemand =
        new CacheSettings(scratch.resolve("cache"), Duration.ofHours(1), false);
    try (TestEngine secchi =
        new TestEngine(lake, new EngineSettings(onDemand, QueryLimits.DEFAULT, false))) {
      secchi.rows("FROM a.t__checks");

      assertThat(secchi.engine.loadProgress().whileNotLoaded())
          .endsWith("It has 1 of 4 folders of sidecars (25%).");
    }
  }

  @Test
  void recentQueriesAreListed() {
    try (TestEngine secchi = new TestEngine(lake, scratch.resolve("cache"))) {
      secchi.rows("FROM range(3)");
      assertThatThrownBy(() -> secchi.rows("SELECT nope")).isInstanceOf(SecchiException.class);

      assertThat(
              secchi.rows(
                  "SELECT sql_text, user_name, row_count, error IS NULL FROM diagnostics.queries ORDER BY started_at"))
          .containsExactly("FROM range(3) anonymous 3 true", "SELECT nope anonymous 0 false");
    }
  }

  private TestEngine engine(QueryLimits limits) {
    return new TestEngine(
        lake, new EngineSettings(TestEngine.cache(scratch.resolve("cache")), limits, false));
  }

  private void drain(TestEngine secchi, String sql, Cancellation cancellation) {
    try (QueryResult result =
            secchi.engine.run(Query.of(sql), Session.DEFAULT, secchi.memory, cancellation);
        VectorSchemaRoot batch = VectorSchemaRoot.create(result.schema(), secchi.memory)) {
      while (result.next(batch)) {
        delivered.addAndGet(batch.getRowCount());
      }
    }
  }
}
