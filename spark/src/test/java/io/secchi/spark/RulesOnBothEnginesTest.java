package io.secchi.spark;

import static io.secchi.measure.ProviderLake.check;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.Json;
import io.secchi.catalog.table.Checks;
import io.secchi.measure.ProviderLake;
import io.secchi.measure.run.TableResult;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The cases of the rules' own test, side by side as the columns of one table. */
@EnabledIfSystemProperty(
    named = SparkServer.PROPERTY,
    matches = ".+",
    disabledReason = SparkServer.NEEDS)
class RulesOnBothEnginesTest extends SparkTestBase {
  private final List<String> columns = new ArrayList<>(List.of("n"));
  private final List<String> rules = new ArrayList<>();
  private final Map<String, Long> failed = new LinkedHashMap<>();

  @Test
  void eachRuleFailsExactlyItsRows() throws IOException {
    for (List<String> given : cases("rule/failing-rows")) {
      String v = "v" + columns.size();
      columns.add("(%s)[n + 1] AS %s".formatted(given.get(0), v));
      List<Long> failing = Stream.of(given.get(2).split(", ", -1)).map(Long::valueOf).toList();
      String rule = "column: %s, %s".formatted(v, given.get(1).replaceAll("\\bv\\b", v));
      // Shorter cases are filled up with NULLs, which the filters leave out.
      columns.add("n < len(%s) AS has_%s".formatted(given.get(0), v));
      expect(v, rule + ", filter: has_" + v, failing.size());
      if (!rule.contains("is_unique: true")) {
        expect(v + "_those", rule + ", filter: 'n IN (" + given.get(2) + ")'", failing.size());
      }
    }

    judge(10);
  }

  @Test
  void columnsCompareAndReferByWhatTheyMean() throws IOException {
    for (List<String> given : cases("rule/comparisons")) {
      String a = "a" + columns.size();
      columns.add("%s AS %s, %s AS other_%2$s".formatted(given.get(0), a, given.get(2)));
      String rule =
          "column: %1$s, checks: {compare_columns: {other_column: other_%1$s, operator: %2$s}}";
      expect(a, rule.formatted(a, given.get(1)), 0);
      expect(
          "not_" + a,
          rule.formatted(
              a, Map.of("gt", "le", "lt", "ge", "eq", "ne", "ne", "eq").get(given.get(1))),
          2);
    }
    List<String> parents = new ArrayList<>();
    for (List<String> given : cases("rule/orphans")) {
      String child = "c" + columns.size();
      columns.add("(%s)[n + 1] AS %s".formatted(given.get(0), child));
      parents.add("unnest(%s) AS %s".formatted(given.get(1), child));
      expect(
          child,
          "column: %1$s, checks: {referential_integrity: {reference_file: p.parquet, reference_column: %1$s}}"
              .formatted(child),
          1);
    }
    lake.file("taps/p.parquet", "SELECT " + String.join(", ", parents));

    judge(2);
  }

  /** Each predicate is true of some rows. Its rule, and that of its negation, see the NULLs too. */
  @Test
  void sqlMeansWhatItDoesToDuckDb() throws IOException {
    lake.table(
        "t",
        """
        SELECT unnest([-7, 0, 1, 2, 2147483647, NULL, 3]) AS i, unnest([5, 0, 255, 1])::UTINYINT AS u,
          unnest([18446744073709551615, 9007199254740993, 1])::UBIGINT AS big,
          unnest(['nan', '-0.0', '0.1', 'inf', '-2.5', '0', NULL])::DOUBLE AS d, unnest(['0.1', '16777216', 'nan', '0'])::FLOAT AS f,
          unnest([0.1, -12.35, 0, 1234567.89])::DECIMAL(18, 2) AS m, unnest([true, false, NULL, true]) AS ok,
          unnest(['a\\1', 'Straße', chr(160) || chr(9) || 'x ', '😀b', '', 'İ' || chr(10), NULL]) AS s,
          unnest(['2026-03-01', 'infinity', '1500-02-28', '1969-12-31', '-infinity'])::DATE AS day,
          unnest(['2026-03-01 23:30', '1969-12-31 23:59:59.5', '1500-02-28', 'infinity'])::TIMESTAMP AS local,
          unnest(['2026-03-02 00:30+01', '1970-01-01 03:00Z', '2999-01-01 00:00Z'])::TIMESTAMPTZ AS instant,
          unnest(['2026-01-01 00:00:00.000000001', '2026-01-01'])::TIMESTAMP_NS AS nanos, unnest(['08:00', '10:00:00.5'])::TIME AS clock,
          unnest(['a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '00eebc99-9c0b-4ef8-0b6d-6bb9bd380a11'])::UUID AS id,
          unnest([{'a b': 1}, {'a b': NULL}, {'a b': 2}]) AS "St", unnest([[1, NULL], []]) AS list""");
    List<String> predicates =
        cases("/io/secchi/spark/predicates").stream().map(line -> line.get(0)).toList();
    for (String predicate : predicates) {
      for (String sql : List.of(predicate, "NOT (" + predicate + "\n)")) {
        rules.add("{code: R%d, checks: {sql: %s}}".formatted(rules.size(), Json.textOf(sql)));
      }
    }
    lake.configure("profile: false, samples: {limit: 0}, spc: {columns: [i]}, rules: " + rules);

    TableResult.Measured table = measuredOnBoth();

    for (int index = 0; index < predicates.size(); index++) {
      assertThat(check(table, "R" + 2 * index).get(Checks.ROWS_FAILED))
          .as(predicates.get(index))
          .isBetween(1L, 6L);
    }
  }

  private void expect(String code, String rule, long rows) {
    rules.add("{code: " + code + ", " + rule + "}");
    failed.put(code, rows);
  }

  private void judge(int rows) throws IOException {
    lake.table(
        "t", "SELECT %s FROM range(%d) AS rows(n)".formatted(String.join(", ", columns), rows));
    lake.configure("profile: false, samples: {limit: 0}, spc: {columns: [n]}, rules: " + rules);

    TableResult.Measured table = measuredOnBoth();

    Map<String, Long> found = new LinkedHashMap<>();
    failed.keySet().forEach(code -> found.put(code, check(table, code).get(Checks.ROWS_FAILED)));
    assertThat(found).containsAllEntriesOf(failed);
  }

  private static List<List<String>> cases(String name) throws IOException {
    try (InputStream file = ProviderLake.class.getResourceAsStream(name + ".txt")) {
      return new String(file.readAllBytes(), UTF_8)
          .lines()
          .skip(1)
          .map(line -> List.of(line.split(" ¦ ", -1)))
          .toList();
    }
  }
}
