package io.secchi.measure.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Kind;
import io.secchi.measure.ProviderLake;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReconciliationTest extends EvidenceTestBase {
  @Test
  void namesTheRowsThatAreMissingExtraAndDifferent() {
    lake.table(
        "t",
        "FROM (VALUES (1, 10.00, 'a'), (2, 20.02, 'b'), (3, 30.01, NULL), (4, 40, 'd'), (NULL, 0, 'n')) AS t(id, amount, status)");
    lake.table(
        "raw",
        "SELECT id::BIGINT AS id, amount::DOUBLE AS amount, status, 1 AS loaded FROM (VALUES (1, 10.01, 'a'), (2, 20, 'b'), (3, 30, 'c'), (5, 50, 'e'), (NULL, 0, 'n')) AS t(id, amount, status)");
    configure("key: id, tolerance: 0.01");

    assertThat(lake.verdict("r"))
        .isEqualTo(
            "FAIL The table differs from c.raw in 4 of 6 rows (66.7%): 1 missing here, 1 extra and 2 different, in \"amount\" (1) and \"status\" (1); the limit is 0%. Only one of the tables has \"loaded\".");
    assertThat(samples("row_id_1, row_id_2, column_name, row_id_3"))
        .containsExactlyInAnyOrder(
            "2|different|amount|20.0",
            "3|different|status|c",
            "4|extra|null|null",
            "5|missing|null|null");
    assertThat(rows(Kind.ANOMALIES)).hasSize(4);
  }

  @ParameterizedTest
  @CsvSource({
    "9007199254740993::BIGINT, 9007199254740992::DOUBLE, 0.5, FAIL",
    "9007199254740992::DOUBLE, 9007199254740993::BIGINT, 0.5, FAIL",
    "9007199254740993::BIGINT, 9007199254740992::DOUBLE, 1, PASS",
    "2000000000000001::BIGINT, 2e15::DOUBLE, 0.5, FAIL",
    "9007199254740994::DOUBLE, 9007199254740992::DOUBLE, 1, FAIL",
    "10.01, 10::DOUBLE, 0.01, PASS",
    "10.01::DOUBLE, 10::DOUBLE, 0.01, PASS",
    "1::BIGINT, 1e300::DOUBLE, 1, FAIL",
    "1::BIGINT, 1e308::DOUBLE * 10, 1, FAIL"
  })
  void aToleranceHidesNoUnitOfALargeNumber(
      String own, String other, String tolerance, String verdict) {
    lake.table("t", "SELECT 1 AS id, " + own + " AS amount");
    lake.table("raw", "SELECT 1 AS id, " + other + " AS amount");
    configure("key: id, tolerance: " + tolerance);

    assertThat(lake.verdict("r")).startsWith(verdict);
  }

  @Test
  void rowsThatShareAKeyArePairedOneToOne() {
    configure("key: id");
    Random random = new Random(7);
    for (int round = 0; round < 8; round++) {
      List<Integer> own = random.ints(1 + random.nextInt(12), 0, 4).boxed().toList();
      List<Integer> other = random.ints(1 + random.nextInt(12), 0, 4).boxed().toList();
      lake.table("t", "SELECT unnest(" + own + ") AS id");
      lake.table("raw", "SELECT unnest(" + other + ") AS id");

      assertThat(ProviderLake.check(lake.measure(), "r").get(Checks.ROWS_FAILED))
          .as("%s against %s", own, other)
          .isEqualTo(
              IntStream.range(0, 4)
                  .mapToLong(
                      id ->
                          Math.abs(
                              Collections.frequency(own, id) - Collections.frequency(other, id)))
                  .sum());
    }
  }

  @Test
  void equalRowsOfAKeyArePairedFirst() {
    lake.table("t", "SELECT 1 AS id, unnest([1, 1, 2, 3, NULL, 7]) AS v");
    lake.table("raw", "SELECT 1 AS id, unnest([1, 2, 3, NULL, 0])::BIGINT AS v");
    configure("key: id");

    assertThat(lake.verdict("r")).contains("0 missing here, 1 extra and 1 different");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theLastPartitionAnswersForThoseThatTheTableLacks(boolean isDividedAlike) {
    IntConsumer load =
        day ->
            lake.file(
                "providers/c/t/dt=2026-03-0%d/a.parquet".formatted(day),
                "SELECT %d AS id".formatted(day));
    for (int day = 1; day <= 4; day++) {
      lake.file(
          "providers/c/raw/"
              + (isDividedAlike ? "dt=2026-03-0%d/a.parquet" : "%d.parquet").formatted(day),
          "SELECT %d AS id%s"
              .formatted(day, isDividedAlike ? "" : ", DATE '2026-03-0" + day + "' AS dt"));
    }
    IntStream.of(1, 3).forEach(load);
    lake.configure("partitionBy: dt, checks: {reconciliation: {name: r, with: raw, key: id}}");
    assertThat(lake.run("2026-03-09T00:00:00Z", "c.t"))
        .map(run -> ProviderLake.verdict(run, "r"))
        .satisfiesExactly(
            first -> assertThat(first).startsWith("PASS"),
            last -> assertThat(last).contains("2 missing here"));

    IntStream.of(2, 4).forEach(load);

    assertThat(lake.run(ProviderLake.NOW, "c.t"))
        .map(run -> ProviderLake.verdict(run, "r"))
        .hasSize(3)
        .allMatch(verdict -> verdict.startsWith("PASS"));
  }

  @Test
  void aKeyWithOneValueCostsNoProductOfTheTables() {
    lake.table("t", "SELECT 1 AS id, range AS v FROM range(300000)");
    lake.table("raw", "SELECT 1 AS id, range AS v FROM range(300001)");
    configure("key: id");

    assertThat(lake.verdict("r")).contains("1 missing here, 0 extra and 0 different");
  }

  @Test
  void withNoKeyItComparesTheCountAndTheAggregates() {
    lake.table(
        "t",
        "SELECT unnest([1e14, 0.01])::DECIMAL(20, 2) AS amount, unnest([0.1, 0.2])::DOUBLE AS share");
    lake.table("raw", "SELECT 1e14::DECIMAL(20, 2) AS amount, 0.3::DOUBLE AS share");
    configure("aggregates: [sum(amount), sum(share)]");

    assertThat(lake.verdict("r"))
        .isEqualTo(
            "FAIL The table differs from c.raw: the row count is 2 here and 1 there; sum(amount) is 100,000,000,000,000.01 here and 100,000,000,000,000.00 there.");
  }

  @Test
  void theFilterHoldsForBothTablesUnlessTheOtherHasItsOwn() {
    lake.table("t", "SELECT range AS id FROM range(5)");
    lake.table("raw", "SELECT range AS id FROM range(9)");
    configure("key: id, filter: id < 3");
    assertThat(lake.verdict("r"))
        .isEqualTo("PASS The table agrees with c.raw in 3 rows, in the key and 0 columns.");

    configure("key: id, filter: id < 3, withFilter: id < 4");

    assertThat(lake.verdict("r")).contains("1 missing here");
  }

  @Test
  void theOtherTablesMasksHoldForBothSides() {
    lake.table("t", "SELECT 1 AS id, 'own.secret' AS email, 5 AS v UNION ALL SELECT 2, 'same', 6");
    lake.table(
        "raw", "SELECT 1 AS id, 'other.secret' AS email, 5 AS v UNION ALL SELECT 2, 'same', 7");
    lake.text(
        "taps/c.yml",
        "tables: {raw: {masked: email}, t: {checks: {reconciliation: {name: r, with: raw, key: id}}}}");

    lake.measure();

    assertThat(samples("row_id_1, column_name, result_string, row_id_3"))
        .containsExactlyInAnyOrder("1|email|***MASKED***|***MASKED***", "2|v|null|7");
  }

  @Test
  void aPartitionIsComparedWithTheRowsThatHaveItsValues() {
    lake.file("providers/c/t/dt=2026-03-01/a.parquet", "SELECT 1 AS id");
    lake.text("providers/c/t/dt=2026-03-02/_SUCCESS", "");
    lake.table("raw", "FROM (VALUES (1, DATE '2026-03-01'), (2, DATE '2026-03-02')) AS t(id, dt)");
    lake.configure("partitionBy: dt, checks: {reconciliation: {name: r, with: raw, key: id}}");

    assertThat(lake.run(ProviderLake.NOW, "c.t"))
        .map(run -> ProviderLake.verdict(run, "r"))
        .satisfiesExactly(
            full -> assertThat(full).startsWith("PASS"),
            empty -> assertThat(empty).contains("1 missing here"));
  }

  @Test
  void aPartitionThatTheOtherTableLacksIsExtra() {
    for (String folder :
        List.of("t/dt=2026-03-01", "t/dt=2026-03-02", "t/dt=2026-03-03", "raw/dt=2026-03-02")) {
      lake.file("providers/c/" + folder + "/a.parquet", "SELECT 1 AS id");
    }
    lake.configure(
        "partitionBy: dt, checks: {reconciliation: {name: r, with: raw, key: id, columns: []}}");

    assertThat(lake.run(ProviderLake.NOW, "c.t"))
        .map(run -> ProviderLake.verdict(run, "r").contains("0 missing here, 1 extra"))
        .containsExactly(true, false, true);
  }

  private void configure(String settings) {
    lake.configure("checks: {reconciliation: {name: r, with: c.raw, " + settings + "}}");
  }
}
