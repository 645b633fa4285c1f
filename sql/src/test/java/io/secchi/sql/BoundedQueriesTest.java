package io.secchi.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoundedQueriesTest extends CompilerTestBase {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM history.checks WHERE connector = 'a' AND message LIKE '%late%' ORDER BY captured_at DESC LIMIT 9",
        "SELECT connector || '.' || table_name, count(*) FILTER (check_status = 'FAIL'), max(message) FROM summary.quality_checks GROUP BY ALL",
        "SELECT date_trunc('day', captured_at), round(avg(observed), 2), labels_json ->> 'job' FROM history.checks WHERE captured_at > now() - INTERVAL 7 DAY GROUP BY ALL",
        "SELECT lag(observed) OVER (PARTITION BY check_name ORDER BY captured_at) FROM history.checks",
        "SELECT c.message FROM history.checks c JOIN history.stats s ON c.run_id = s.run_id AND c.table_name = s.table_name WHERE c.severity = 'warn' OR c.observed > 1",
        "FROM history.checks WHERE run_id IN (SELECT run_id FROM summary.quality_checks)",
        "SELECT *, repeat('x', 200) FROM history.checks, range(1000000000000)",
        "FROM information_schema.columns WHERE table_name IN ('a', 'b')",
        "SELECT c.message FROM history.checks c LEFT JOIN history.stats s ON c.run_id = s.run_id AND s.row_count > 0",
        "SELECT c.table_name FROM history.checks c JOIN history.stats s USING (run_id) GROUP BY ALL HAVING sum(c.rows_failed) > sum(s.row_count)",
        "SELECT row_number() OVER (ORDER BY c.observed) FROM history.checks c JOIN history.stats USING (run_id)",
        "WITH w AS (SELECT run_id, avg(observed) OVER (ORDER BY captured_at ROWS 6 PRECEDING) AS m FROM history.checks) SELECT w.m FROM w JOIN history.stats s ON w.run_id = s.run_id",
        "DESCRIBE history.checks"
      })
  void everydayQueriesStayInTheServer(String sql) {
    assertThat(isBounded(sql)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT list_sum(range(1000000000))",
        "SELECT unnest(generate_series(1, 1000000000))",
        "FROM unnest(range(1000000000))",
        "FROM range(len(repeat('x', 1000000000)))",
        "SELECT 1 LIMIT len(lpad('', 1000000000, 'x'))",
        "SELECT count(*) FILTER (len(repeat(message, rows_checked)) > 0) FROM history.checks",
        "SELECT message.repeat(100) FROM history.checks",
        "SELECT printf('%1000000000d', 1)",
        "SELECT replace(message, 'a', message) FROM history.checks",
        "SELECT NULL::INT[100000][100000]",
        "SELECT levenshtein(message, message) FROM history.checks",
        "SELECT message LIKE '%a%a%a%a%a%_b' FROM history.checks",
        "SELECT string_agg(message) FROM history.checks",
        "SELECT min(message, 100000) FROM history.checks",
        "SELECT first(message ORDER BY observed) FROM history.checks",
        "SELECT list_reduce([message, message], lambda a, b: a || a) FROM history.checks",
        "WITH RECURSIVE r(s) AS (SELECT 'x' UNION ALL SELECT s || s FROM r) FROM r",
        "SELECT c::VARCHAR FROM history.checks c",
        "SELECT count(*) FROM history.checks a JOIN history.checks b ON a.observed + b.observed = -1",
        "SELECT 1 FROM (SELECT a.observed - b.observed AS gap FROM history.checks a, history.checks b) WHERE gap = -1",
        "FROM history.fingerprints, range(10000)",
        "SELECT 1 FROM history.checks a LEFT JOIN history.checks b ON a.connector = b.connector AND a.observed = -1",
        "SELECT 1 FROM history.checks a FULL JOIN history.checks b ON a.connector = b.connector AND b.observed = -1",
        "WITH p AS (SELECT a.observed AS x, b.observed AS y FROM history.checks a JOIN history.checks b USING (connector)) FROM p WHERE p.x > p.y + 9",
        "SELECT 1 FROM history.checks a, history.checks b GROUP BY a.observed, b.observed HAVING a.observed > b.observed + 9",
        "FROM history.checks WHERE (run_id, partition_path) NOT IN (SELECT run_id, partition_path FROM history.stats)",
        "SELECT stddev(range) OVER (ROWS 100 PRECEDING) FROM range(100000000)",
        "WITH p AS (SELECT a.observed FROM history.checks a, history.checks b) SELECT avg(observed) OVER (ROWS 6 PRECEDING) FROM p",
        "SELECT max(schema_json) OVER () FROM history.stats",
        "SELECT sql_text FROM diagnostics.queries, range(100000)",
        "SELECT repeat('x', 2000) FROM range(1000000000)",
        "SUMMARIZE history.checks"
      })
  void whatDuckDbCannotContainDoesNot(String sql) {
    assertThat(isBounded(sql)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT s || s AS s FROM (%s)",
        "FROM (SELECT concat(#1, #1) FROM (%s)) AS t(s)",
        "WITH w AS (%s) SELECT * REPLACE (s || s AS s) FROM w",
        "SELECT '' AS s UNION ALL SELECT s || s FROM (%s)",
        "SELECT (SELECT s || s) AS s FROM (%s)",
        "SELECT v AS s FROM (%s), (VALUES (s || s)) AS t(v)",
        "SELECT [s]::VARCHAR AS s FROM (%s)",
        "SELECT regexp_replace(s, '', 'x', 'g') AS s FROM (%s)"
      })
  void aValueThatDoublesAtEachLevelIsFollowed(String level) {
    String sql = "SELECT 'x' AS s";
    for (int depth = 0; depth < 8; depth++) {
      sql = level.formatted(sql);
    }

    assertThat(isBounded(sql)).isFalse();
  }

  @Test
  void everyTableIsNarrowEnoughForTheServerButNotTwoHundredTexts() {
    Field text = Field.nullable("text", ArrowType.Utf8.INSTANCE);

    assertThat(CATALOG.tables())
        .isNotEmpty()
        .allMatch(
            table ->
                QueryRunners.isNarrow(
                    new Schema(Collections.nCopies(table.columns().size(), text))));
    assertThat(QueryRunners.isNarrow(new Schema(Collections.nCopies(200, text)))).isFalse();
  }

  private static boolean isBounded(String sql) {
    return compile(sql).isBounded();
  }
}
