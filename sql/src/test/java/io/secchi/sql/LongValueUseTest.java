package io.secchi.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.sql.run.CompiledQuery;
import io.secchi.sql.schema.ValueLengths;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LongValueUseTest extends CompilerTestBase {

  private static final long PER_ROW = 10_000;
  private static final ValueLengths.Lengths LONG = new ValueLengths.Lengths(100 * PER_ROW, PER_ROW);
  private static final ValueLengths STORED =
      new ValueLengths(Map.of("message", LONG, "histogram_json", LONG));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT check_name, count(*) FROM history.checks GROUP BY ALL",
        "SELECT check_name FROM (SELECT * FROM history.checks)",
        "SELECT run_id FROM history.checks UNION ALL SELECT run_id FROM history.spc",
        "SELECT check_name, n FROM history.checks, range(3) AS t(n)",
        "FROM history.stats"
      })
  void aQueryThatReadsNoLongColumnIsNotAffected(String sql) {
    assertThat(lengths(compile(sql)).isEmpty()).isTrue();
  }

  /** The copies are the fewest vectors of long values that the query is sure to make. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT MESSAGE FROM history.checks ¦ message ¦ 1
          FROM history.checks ¦ run_id message ¦ 1
          SELECT *, * FROM (SELECT *, * FROM history.checks) ¦ message message_1 message message_1 ¦ 4
          SELECT length(message || message || message) FROM history.checks ¦ ¦ 3
          SELECT length(m || m || m) FROM (SELECT message || message AS m FROM history.checks) ¦ ¦ 6
          SELECT length(run_id || run_id) FROM (SELECT message FROM history.checks) AS t(run_id) ¦ ¦ 2
          SELECT length(run_id || run_id) FROM (SELECT * EXCLUDE run_id RENAME message AS run_id FROM history.checks) ¦ ¦ 2
          SELECT length(run_id || run_id) FROM (SELECT run_id FROM history.spc UNION ALL SELECT message FROM history.checks) ¦ ¦ 2
          SELECT length(#20 || #20) FROM history.checks ¦ ¦ 2
          SELECT histogram_buckets FROM exports.field_profiles ¦ histogram_buckets ¦ 1
          SELECT message FROM history.checks JOIN history.stats USING (run_id) ¦ message ¦ 100
          SELECT first_value(message) OVER () AS m FROM history.checks ¦ m ¦ 100
          """)
  void whatAQueryHoldsGrowsWithItsCopiesOfLongValues(String sql, String resultTexts, int copies) {
    CompiledQuery query = compile(sql);
    List<String> texts = resultTexts == null ? List.of() : List.of(resultTexts.split(" "));
    long vectors = copies * PER_ROW * ValueLengths.VECTOR_ROWS;

    assertThat(query.heldBytes().applyAsLong(lengths(query), texts))
        .isBetween(2 * vectors, 12 * vectors);
  }

  private static ValueLengths lengths(CompiledQuery query) {
    return STORED.of(query.tables(), query.columns()::contains);
  }
}
