package io.secchi.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secchi.sql.plan.QueryPlan;
import io.secchi.sql.schema.ScanDependency;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Calcite learns from a query. */
class QueryPlanTest extends ExampleLakeTestBase {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          FROM google.users__checks                                                           | checks of tables [users] in connectors [google]
          FROM summary.table_stats                                                            | stats of all tables
          FROM history.spc WHERE connector = 'zoom' AND latest_value::INT > 1                 | spc of all tables in connectors [zoom]
          FROM history.spc WHERE table_name IN ('a', 'b') OR 'c' = table_name                 | spc of tables [a, b, c]
          FROM history.spc WHERE table_name = 'a' OR mean > 1                                 | spc of all tables
          FROM (SELECT table_name AS t FROM history.spc) WHERE t = 'größe'                    | spc of tables [größe]
          FROM (FROM history.spc LIMIT 3) WHERE table_name = 'a'                              | spc of all tables
          SELECT count(*), max(mean) FROM history.spc WHERE table_name = 'a' GROUP BY ALL     | spc of tables [a]
          SELECT (SELECT count(*) FROM history.spc WHERE table_name = 'a')                    | spc of tables [a]
          WITH w AS (FROM history.spc) FROM w a JOIN range(2) ON true WHERE table_name = 'a'  | spc of tables [a]
          FROM history.spc WHERE table_name = 'a' QUALIFY rank() OVER (ORDER BY mean) = 1     | spc of tables [a]
          SELECT DISTINCT ON (run_id) mean FROM history.spc WHERE table_name = 'a'            | spc of tables [a]
          SELECT * EXCLUDE (mean) FROM history.spc WHERE table_name = 'a'                     | spc of tables [a]
          SELECT mean FROM history.spc WHERE table_name IN ['a'] GROUP BY ALL ORDER BY ALL    | spc of tables [a]
          FROM history.spc a JOIN history.spc b USING (table_name) WHERE table_name = 'a'     | spc of tables [a]
          FROM (SELECT unnest({a: 1, b: 'a'}), table_name FROM history.spc) t(x, y) WHERE y = 'a' | spc of all tables
          FROM history.spc WHERE table_name = 'a' USING SAMPLE 3                              | spc of all tables
          WITH unused AS (FROM history.spc) SELECT 1                                          | spc of all tables
          """)
  void needsOnlyWhatCanReachTheAnswer(String sql, String dependency) {
    QueryPlan plan = example.plan(sql);

    assertThat(plan.dependencies())
        .as(plan.text())
        .extracting(ScanDependency::toString)
        .containsExactly(dependency);
  }

  @Test
  void describingATableNeedsNoSidecar() {
    assertThat(example.plan("DESCRIBE history.checks").dependencies()).isEmpty();
  }

  @Test
  void explainShowsThePlanTheNeedsAndTheSql() {
    List<String> rows =
        secchi.rows(
            "/* why? */ explain SELECT count(*) FROM history.checks WHERE connector = 'zoom'");

    assertThat(rows).hasSize(3);
    assertThat(rows.get(0))
        .startsWith("plan LogicalAggregate")
        .contains("LogicalTableScan(table=[[history, checks]])");
    assertThat(rows.get(1)).isEqualTo("needs checks of all tables in connectors [zoom]");
    assertThat(rows.get(2))
        .endsWith("SELECT count(*) FROM history.checks WHERE connector = 'zoom'");
    assertThat(secchi.rows("EXPLAIN SELECT count(*) FROM zoom.users__checks").get(2))
        .startsWith("sql SELECT count_star() FROM (SELECT connector")
        .contains("providers_quality.\"cache\".history_checks");
  }

  @Test
  void theCachesRowNumbersAreNoColumn() {
    assertThatThrownBy(() -> secchi.rows("SELECT t.RowId FROM summary.table_stats t"))
        .hasMessageContaining("There is no column \"RowId\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", ";", " ;;\n", " -- the end", " -- the end;", "; -- the end", " /*\u00a0*/"})
  void aTextMayEndInAnyWayThoughItsColumnsNeedCasts(String ending) {
    assertThat(secchi.rows("SELECT '101'::BIT, {n: count(*)} FROM summary.table_stats" + ending))
        .containsExactly("101 {\"n\":5}");
  }

  @Test
  void aQueryThatCalciteCannotPlanSaysWhy() {
    assertThat(secchi.rows("EXPLAIN PLAN FOR FROM history.spc USING SAMPLE 3").get(0))
        .contains("Not planned", "Sampling");
  }
}
