package io.secchi.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.secchi.sql.request.Cancellation;
import io.secchi.sql.request.Grants;
import io.secchi.sql.request.Query;
import io.secchi.sql.request.Session;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;

/** A statement that is kept for another run holds nothing of its last one. */
class RepeatedQueriesTest extends CacheTestBase {
  @Test
  void aKeptStatementSeesRowsThatItsFirstPlanRuledOut() {
    write("google.users", "2026-01-01T00:00:00", 1);
    Session ana = Session.of("ana", new Grants(Optional.of(Set.of("google")), true, false));
    try (TestEngine secchi = open()) {
      List<Query> queries =
          Stream.of("summary.table_stats", "providers_quality.summary.table_stats", "history.stats")
              .map(table -> Query.of("SELECT row_count FROM " + table + " WHERE row_count > 1000"))
              .toList();
      for (Query query : queries) {
        assertThat(secchi.answer(query, Session.DEFAULT).rows()).isEmpty();
        assertThat(secchi.answer(query, ana).rows()).isEmpty();
      }

      write("google.users", "2026-01-02T00:00:00", 5000);
      secchi.eventually(HISTORY, "1", "5000");

      for (Query query : queries) {
        assertThat(secchi.answer(query, Session.DEFAULT).rows()).containsExactly(List.of("5000"));
        assertThat(secchi.answer(query, ana).rows()).containsExactly(List.of("5000"));
      }
    }
  }

  @Test
  void theClockMovesBetweenRuns() {
    write("google.users", "2026-01-01T00:00:00", 1);
    try (TestEngine secchi = open()) {
      for (String sql :
          List.of(
              "SELECT current_localtimestamp()",
              "SELECT current_localtimestamp() FROM summary.table_stats",
              "SELECT current_localtimestamp() FROM (FROM summary.table_stats LIMIT 0) RIGHT JOIN range(1) ON true",
              "WITH unused AS (FROM summary.table_stats) SELECT current_localtimestamp()")) {
        List<String> first = secchi.rows(sql);
        await().until(() -> !secchi.rows(sql).equals(first));
      }
    }
  }

  @Test
  void cancellingAQueryThatHasEndedLeavesTheNextAlone() {
    write("google.users", "2026-01-01T00:00:00", 1);
    Query query =
        Query.of("SELECT range FROM summary.table_stats, range(1000000) WHERE random() < 2");
    try (TestEngine secchi = open()) {
      Cancellation ofFirst = new Cancellation();
      assertThat(count(secchi, query, ofFirst, () -> {})).isEqualTo(1_000_000);
      assertThat(count(secchi, query, new Cancellation(), ofFirst::cancel)).isEqualTo(1_000_000);
    }
  }

  private static long count(
      TestEngine secchi, Query query, Cancellation cancellation, Runnable onBatch) {
    long rows = 0;
    try (QueryResult result =
            secchi.engine.run(query, Session.DEFAULT, secchi.memory, cancellation);
        VectorSchemaRoot batch = VectorSchemaRoot.create(result.schema(), secchi.memory)) {
      while (result.next(batch)) {
        rows += batch.getRowCount();
        onBatch.run();
      }
    }
    return rows;
  }
}
