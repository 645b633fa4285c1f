package io.secchi.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.ErrorSamples;
import io.secchi.engine.ComparisonOperator;
import io.secchi.engine.Condition;
import io.secchi.engine.Engine;
import io.secchi.engine.FailingRows;
import io.secchi.engine.Measurement;
import io.secchi.engine.MeasurementResults;
import io.secchi.engine.Relation;
import io.secchi.engine.RowValue;
import io.secchi.engine.ValueDistribution;
import io.secchi.measure.MeasureTestBase;
import io.secchi.measure.ProviderLake;
import io.secchi.measure.run.TableResult;
import io.secchi.table.TableColumn;
import io.secchi.table.TableSchema;
import io.secchi.table.TableSnapshot;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Fetched values give the answers that DuckDB's own aggregates give, at the edges of each type too.
 */
class SmallTableScanTest extends MeasureTestBase {
  private static final List<String> SCANS = new ArrayList<>();
  private static final Engine FETCHING =
      new DuckDbEngine(SCANS::add, /* fetchesSmallTables= */ true);
  private static final Engine AGGREGATING =
      new DuckDbEngine(sql -> {}, /* fetchesSmallTables= */ false);

  @AfterAll
  static void closeEngines() {
    FETCHING.close();
    AGGREGATING.close();
  }

  /** {@code isFetched} says that no aggregate is left for DuckDB. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          [-128, 127, 127, 0, NULL]::TINYINT[] ¦ true
          [4294967295, 0, 1, 1]::UINTEGER[] ¦ true
          [9223372036854775807, 9223372036854775806, 9223372036854775803] ¦ true
          [-9223372036854775808, 9223372036854775807, 5]::BIGINT[] ¦ true
          ['0.1', '0.1', '0', '2.5', 'nan', '-nan', 'inf', '-inf', NULL]::FLOAT[] ¦ false
          ['0', '-0.0', '1.5e308', '1.4e308', '5e-324', 'nan']::DOUBLE[] ¦ false
          ['nan', 'inf']::DOUBLE[] ¦ false
          [0.1, 2.5, -3, 0.0002, 12345.6]::FLOAT[] ¦ true
          [0.5, -0.25, 0.5, 0.1]::DECIMAL(2, 2)[] ¦ false
          [0.5, -0.25, 0.5, 0]::DECIMAL(3, 2)[] ¦ true
          ['10000000000000000000000.01', '10000000000000000000000.02', '10000000000000000000000.07']::DECIMAL(25, 2)[] ¦ true
          ['99999999999999999999999999999999999999', '-1']::DECIMAL(38, 0)[] ¦ true
          [true, false, true, NULL] ¦ true
          ['', 'a', 'A', 'a ', 'é', 'ﬀ', '🌊', '🌊🌊', 'a' || chr(0), NULL] ¦ true
          ['2026-03-01', '2026-03-01T23:30:00Z', 'never'] ¦ true
          [repeat('x', 1000) || 'a', repeat('x', 1000) || 'b'] ¦ false
          ['1969-12-31', '2026-03-01', '2026-03-01', 'infinity', '-infinity', NULL]::DATE[] ¦ false
          ['1600-01-01', '1969-12-31', '9999-12-31', NULL]::DATE[] ¦ true
          ['0001-01-01', '1582-10-10', '12026-01-01']::TIMESTAMPTZ[] ¦ false
          ['1969-12-31 23:59:59.5', '2026-03-01 23:30', '2026-03-01 23:30:00.000120']::TIMESTAMP[] ¦ true
          ['2026-03-01 23:59:59.9999999', '2026-03-01 23:59:59.9999998', '1969-12-31 23:59:59.9999999']::TIMESTAMP_NS[] ¦ true
          ['2026-03-01', 'infinity', '-infinity']::TIMESTAMP_NS[] ¦ false
          ['2026-03-01 23:30:00.001', '2026-03-02']::TIMESTAMP_MS[] ¦ true
          ['2026-03-01 23:30:00Z', '2026-03-02 00:30:00+01', '1600-01-01 00:00:00.25Z']::TIMESTAMPTZ[] ¦ true
          ['2026-03-01 23:59:59.9999999Z', '1969-12-31 00:00:00Z']::TIMESTAMPTZ_NS[] ¦ true
          [NULL, NULL]::INTEGER[] ¦ true
          []::VARCHAR[] ¦ true
          [18446744073709551615, 1]::UBIGINT[] ¦ false
          ['01:02:03', '23:59:59']::TIME[] ¦ false
          ['{"a": 1}', '{"a":1}']::JSON[] ¦ false
          [(hash(i) % 999999999999999 + 1) / 10 ** (i % 15) FOR i IN range(2000)] ¦ true
          [(hash(i) % 999999 + 1) / 10 ** (i % 4) FOR i IN range(2000)]::FLOAT[] ¦ true
          [3293.84375, 1294061.75]::FLOAT[] ¦ false
          [i % 1500 FOR i IN range(4000)] ¦ true
          """)
  void agreesWithDuckDb(String values, boolean isFetched) {
    lake.table(
        "t",
        "SELECT generate_subscripts(l, 1) AS n, unnest(l) AS v FROM (SELECT %s AS l)"
            .formatted(values));

    assertAgreement();

    assertThat(SCANS.stream().noneMatch(sql -> sql.contains("count(") || sql.contains("ORDER BY")))
        .isEqualTo(isFetched);
  }

  @Test
  void drawsTheSameSampleOfMoreRowsThanASampleHolds() {
    lake.table("t", "SELECT range AS n, 'v' || range % 900 AS v FROM range(9000)");

    assertAgreement();

    assertThat(SCANS).hasSize(1);
  }

  @Test
  void leavesFewRowsOfMuchTextToDuckDb() {
    lake.table("t", "SELECT repeat('海', 900) || range % 3 AS v FROM range(4000)");
    SCANS.clear();

    try (Relation table =
        FETCHING.open(lake.providers().select(List.of("c.t")).get(0).files(), ZoneOffset.UTC)) {
      Measurement<Long> distinct = new Measurement.DistinctValues(table.schema().require("v"));
      assertThat(table.measure(List.of(distinct)).get(distinct)).isEqualTo(3);
    }
    assertThat(SCANS).last().asString().contains("count(DISTINCT");
  }

  @Test
  void oneStatementServesTheChecksTheirSamplesAndTheProfile() {
    lake.table(
        "t",
        "SELECT range AS id, range / 4 AS share, 'n' || range % 7 AS name, to_timestamp(range) AS t FROM range(50)");
    lake.configure(
        "roles: {businessKey: id, eventTime: t}, checks: {string_pattern_rate: {column: name, pattern: n3}}");

    TableResult.Measured table = measure();

    assertThat(table.evidence().samples()).hasSize(7);
    assertThat(table.evidence().profile()).hasSize(4);
    assertThat(SCANS).hasSize(1);
  }

  @Test
  void aConditionThatCannotBeEvaluatedCostsNoOtherCheck() {
    lake.table("t", "SELECT unnest(['1', 'x', '3']) AS v");
    lake.configure("roles: {required: v}, rules: [{code: R, checks: {sql: 'v::INT > 1'}}]");

    TableResult.Measured table = lake.measure();

    assertThat(ProviderLake.verdict(table, "null_rate")).startsWith("PASS");
    assertThat(ProviderLake.verdict(table, "R")).startsWith("FAIL").contains("could not");
  }

  @Test
  void searchesALargeTableForItsOwnKeys() {
    lake.table("t", "SELECT unnest(['k1', 'k1', 'k69999', 'k70000', 'K1', NULL]) AS v");
    lake.table("parent", "SELECT if(range = 5, NULL, 'k' || range) AS k FROM range(70000)");
    lake.configure(
        "checks: {referential_integrity: {name: r, column: v, references: {table: parent, column: k}}}");

    TableResult.Measured table = lake.measure();

    assertThat(ProviderLake.check(table, "r").get(Checks.ROWS_FAILED)).isEqualTo(2);
    assertThat(table.evidence().samples())
        .map(row -> row.get(ErrorSamples.RESULT_STRING))
        .containsExactly("K1", "k70000");
  }

  @Test
  void readsAParentsKeysOnceForManyRunsUntilItChanges() {
    lake.table("t", "SELECT unnest([-1, 0, 5, 5, 9, NULL])::TINYINT AS v");
    lake.configure(
        "checks: {referential_integrity: {name: r, column: v, references: {table: parent, column: k}}}");

    lake.table("parent", "SELECT unnest([9, NULL, 4294967296, -1]) AS k");
    assertThat(Stream.generate(this::orphans).limit(3)).containsExactly(3L, 3L, 3L);
    assertThat(SCANS).singleElement().asString().doesNotContain(" IN (");

    lake.table("parent", "SELECT unnest([9, NULL, 4294967296, 5]) AS k");
    assertThat(Stream.generate(this::orphans).limit(3)).containsExactly(2L, 2L, 2L);
  }

  private Long orphans() {
    return ProviderLake.check(measure(), "r").get(Checks.ROWS_FAILED);
  }

  private TableResult.Measured measure() {
    SCANS.clear();
    return lake.measureWith(FETCHING);
  }

  private void assertAgreement() {
    SCANS.clear();
    TableSnapshot files = lake.providers().select(List.of("c.t")).get(0).files();
    try (Relation fetching = FETCHING.open(files, ZoneOffset.UTC);
        Relation aggregating = AGGREGATING.open(files, ZoneOffset.UTC)) {
      List<Measurement<?>> all = measurementsOf(fetching.schema());
      MeasurementResults fetched = fetching.measure(all);
      MeasurementResults aggregated = aggregating.measure(all);
      for (Measurement<?> one : all) {
        if (aggregated.get(one).equals(fetched.get(one))) {
          continue;
        }
        assertThat(comparable(fetched.get(one)))
            .as(one.toString())
            .usingRecursiveComparison()
            .withEqualsForType(SmallTableScanTest::isClose, Double.class)
            .isEqualTo(comparable(aggregated.get(one)));
      }
    }
  }

  private static List<Measurement<?>> measurementsOf(TableSchema schema) {
    TableColumn v = schema.require("v");
    TableColumn n = schema.require("n");
    Condition later = Condition.compare(RowValue.of(n), ComparisonOperator.GT, BigDecimal.ONE);
    List<Measurement<?>> all =
        new ArrayList<>(List.of(new Measurement.DistinctValues(v), new Measurement.Profile(v)));
    if (v.type().isNumber()) {
      all.add(new Measurement.Mean(v));
    }
    for (Condition where :
        List.of(
            Condition.always(),
            Condition.never(),
            later,
            later.and(Condition.present(v)).not(),
            later.not().or(Condition.isNull(v)))) {
      all.add(new Measurement.Count(where));
      all.add(new Measurement.DistinctKeys(List.of(v), where));
      all.add(new Measurement.DistinctKeys(List.of(v, n), where));
      all.add(new Measurement.SampledValues(List.of(n, v), where));
      all.add(new Measurement.RowHashes(List.of(n, v), where));
      FailingRows failing =
          FailingRows.ofAny(
              where, List.of(n, v), column -> column.equals(n) ? later.not() : Condition.always());
      all.add(
          new Measurement.Sample(
              failing, List.of(v), List.of(), 2000, where.equals(Condition.always()) ? 2000 : 3));
      if (v.type().isTime() || v.type().isText()) {
        for (ZoneId zone : List.of(ZoneOffset.UTC, ZoneId.of("Europe/Berlin"))) {
          all.add(new Measurement.Latest(RowValue.time(v, zone), where));
          all.add(new Measurement.Dates(RowValue.time(v, zone), where));
        }
      }
    }
    return all;
  }

  /** What is stored of an answer. */
  private static Object comparable(Object answer) {
    if (answer instanceof OptionalDouble mean) {
      return mean.stream().boxed().toList();
    }
    if (!(answer instanceof ValueDistribution spread)) {
      return answer;
    }
    return List.of(
        spread.frequencies(),
        spread.histogram(),
        spread.lengths(),
        spread
            .numeric()
            .map(
                numbers ->
                    List.of(
                        numbers.min(),
                        numbers.max(),
                        numbers.sum(),
                        numbers.mean(),
                        numbers.quantiles().at(0.25),
                        numbers.moments().deviation(),
                        numbers.moments().kurtosis())));
  }

  private static boolean isClose(Double a, Double b) {
    return a.equals(b) || Math.abs(a - b) <= 1e-13 * Math.abs(b);
  }
}
