package io.secchi.measure.rule;

import static io.secchi.measure.ProviderLake.check;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Kind;
import io.secchi.measure.MeasureTestBase;
import io.secchi.measure.ProviderLake;
import io.secchi.measure.run.TableResult;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** The cases in the files also run on Spark. */
class RulesTest extends MeasureTestBase {
  /** Row {@code n} has the nth value. A second rule must find its failures in just these rows. */
  @ParameterizedTest(name = "{1} on {0}")
  @CsvFileSource(resources = "failing-rows.txt", delimiter = '¦', quoteCharacter = '§')
  void failsExactlyTheseRows(String values, String rule, String failing) {
    lake.table(
        "t",
        "SELECT generate_subscripts(l, 1) - 1 AS n, unnest(l) AS v FROM (SELECT "
            + values
            + " AS l)");
    lake.configure(
        "profile: false, rules: [{code: all, column: v, %1$s}, {code: these, column: v, filter: 'n IN (%2$s)', %1$s}]"
            .formatted(rule, failing));

    TableResult.Measured table = lake.measure();

    long expected = failing.split(",", -1).length;
    assertThat(check(table, "all").get(Checks.ROWS_FAILED))
        .as(check(table, "all").get(Checks.MESSAGE))
        .isEqualTo(expected);
    assertThat(check(table, "these").get(Checks.OBSERVED)).isEqualTo(1.0);
  }

  @ParameterizedTest(name = "{0} is {1} {2}")
  @CsvFileSource(resources = "comparisons.txt", delimiter = '¦', quoteCharacter = '§')
  void comparesColumnsByWhatTheyMean(String left, String operator, String right) {
    lake.table("t", "SELECT %s AS a, %s AS b".formatted(left, right));
    String opposite = Map.of("gt", "le", "lt", "ge", "eq", "ne", "ne", "eq").get(operator);
    String rule =
        "{code: %1$s, column: a, checks: {compare_columns: {other_column: b, operator: %1$s}}}";
    lake.configure("rules: [" + rule.formatted(operator) + ", " + rule.formatted(opposite) + "]");

    TableResult.Measured table = lake.measure();

    assertThat(
            Stream.of(operator, opposite).map(code -> check(table, code).get(Checks.ROWS_FAILED)))
        .as(check(table, operator).get(Checks.MESSAGE))
        .containsExactly(0L, 1L);
  }

  @ParameterizedTest(name = "{0} in {1}")
  @CsvFileSource(resources = "orphans.txt", delimiter = '¦', quoteCharacter = '§')
  void roundsNoOrphanIntoItsParent(String children, String parents) {
    lake.table("t", "SELECT unnest(" + children + ") AS v");
    lake.file("taps/p.parquet", "SELECT unnest(" + parents + ") AS k");
    lake.configure(
        "rules: [{code: R, column: v, checks: {referential_integrity: {reference_file: p.parquet, reference_column: k}}}]");

    assertThat(check(lake.measure(), "R").get(Checks.ROWS_FAILED)).isEqualTo(1);
  }

  @Test
  void aRowCountsOnceInItsColumnsSeries() {
    lake.table("t", "SELECT unnest(['', 'x', 'okay', 'test']) AS v");
    lake.configure(
        "checks: {string_pattern_rate: [{column: V, pattern: 'test|x'}]},"
            + " rules: [{code: R, level: warn, column: v, message: Too short, maxRate: 0.25, checks: {not_null: true, min_length: 2}}]");

    TableResult.Measured table = lake.measure();

    assertThat(check(table, "R").get(Checks.MESSAGE))
        .isEqualTo(
            "Too short. The rule that \"v\" must have at least 2 characters is broken in 2 of 4 rows (50%); the limit is 25%.");
    assertThat(check(table, "R").get(Checks.SEVERITY)).isEqualTo("WARN");
    assertThat(ProviderLake.values(table)).containsEntry("validation_failure_pct:v", 75.0);
  }

  @Test
  void requiresColumnsInAnyLetterCase() {
    lake.table("t", "SELECT 1 AS a, 2 AS b");
    lake.configure(
        "rules: [{code: there, checks: {required_columns: [A, b]}}, {code: gone, checks: {required_columns: [a, c]}}]");

    TableResult.Measured table = lake.measure();

    assertThat(check(table, "there").get(Checks.CHECK_STATUS)).isEqualTo("PASS");
    assertThat(check(table, "gone").get(Checks.OBSERVED)).isEqualTo(1.0);
    assertThat(check(table, "gone").get(Checks.MESSAGE)).contains("must have \"c\" is broken");
  }

  @Test
  void comparesColumnsWithAReferenceFile() {
    lake.table("t", "SELECT 1 AS a, 2 AS b");
    lake.file("taps/same.parquet", "SELECT 'x' AS b, 'y' AS a");
    lake.file("taps/fewer.parquet", "SELECT 1 AS a");
    lake.configure(
        Stream.of("same", "fewer", "gone")
            .map(
                name ->
                    "{code: %1$s, checks: {valid_schema_columns: %1$s.parquet}}".formatted(name))
            .collect(joining(", ", "rules: [", "]")));

    TableResult.Measured table = lake.measure();

    assertThat(check(table, "same").get(Checks.CHECK_STATUS)).isEqualTo("PASS");
    assertThat(check(table, "fewer").get(Checks.OBSERVED)).isEqualTo(1.0);
    assertThat(check(table, "fewer").get(Checks.MESSAGE)).contains("(unexpected \"b\")");
    assertThat(check(table, "gone").get(Checks.MESSAGE)).startsWith("There is no reference file");
  }

  @Test
  void aRuleThatPassesSaysThatItHolds() {
    lake.table("t", "SELECT unnest([1, 2]) AS v");
    lake.configure("rules: [{code: R, column: v, checks: {not_null: true}}]");

    assertThat(check(lake.measure(), "R").get(Checks.MESSAGE))
        .isEqualTo("The rule that \"v\" must not be NULL holds in 2 of 2 rows.");
  }

  @Test
  void validValuesNamesAValueThatItDoesNotAllowUntilTheColumnIsMasked() {
    String rules = "rules: [{code: R, column: v, checks: {not_null: true, valid_values: [0, 1]}}]";
    lake.table("t", "SELECT unnest([NULL, 1, 3]) AS v");
    lake.configure(rules);
    String counts =
        "must be one of the 2 allowed values is broken in 2 of 3 rows (66.7%); the limit is 0%.";

    assertThat(check(lake.measure(), "R").get(Checks.MESSAGE))
        .endsWith(counts + " One such value is \"3\".");

    lake.configure(rules + ", masked: v");
    assertThat(check(lake.measure(), "R").get(Checks.MESSAGE)).endsWith(counts);
    assertThat(lake.sidecars().read("c.t", Kind.CHECKS).rows())
        .map(row -> row.get(Checks.MESSAGE))
        .anySatisfy(
            message -> assertThat(message).endsWith(counts + " One such value is ***MASKED***."));
  }
}
