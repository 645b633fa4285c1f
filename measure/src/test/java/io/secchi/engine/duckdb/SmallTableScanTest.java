package io.secchi.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.ErrorSamples;
import io.secchi.engine.ComparisonOperator;
import io.secchi.engine.Condition;
import io.secchi.engine.Engine;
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
          ['0.1', '0.1', '0', '2.5', 'nan', '-nan', 'inf', '-inf', NULL]::FLOAT[] ¦ true
          ['0', '-0.0', '1.5e308', '1.4e308', '5e-324', 'nan']::DOUBLE[] ¦ true
          ['nan', 'inf']::DOUBLE[] ¦ true
          [0.5, -0.25, 0.5, 0.1]::DECIMAL(2, 2)[] ¦ true
          ['10000000000000000000000.01', '10000000000000000000000.02', '10000000000000000000000.07']::DECIMAL(25, 2)[] ¦ true
          ['99999999999999999999999999999999999999', '-1']::DECIMAL(38, 0)[] ¦ true
          [true, false, true, NULL] ¦ true
          ['', 'a', 'A', 'a ', 'é', 'ﬀ', '🌊', '🌊🌊', 'a' || chr(0), NULL] ¦ true
          ['2026-03-01', '2026-03-01T23:30:00Z', 'never'] ¦ true
          [repeat('x', 1000) || 'a', repeat('x', 1000) || 'b'] ¦ false
          ['1969-12-31', '2026-03-01', '2026-03-01', 'infinity', '-infinity', NULL]::DATE[] ¦ true
          ['1969-12-31 23:59:59.5', '2026-03-01 23:30', 'infinity']::TIMESTAMP[] ¦ true
          ['2026-03-01 23:59:59.9999999', '2026-03-01 23:59:59.9999998', '-infinity']::TIMESTAMP_NS[] ¦ true
          ['2026-03-01 23:30:00.001', '2026-03-02']::TIMESTAMP_MS[] ¦ true
          ['2026-03-01 23:30:00Z', '2026-03-02 00:30:00+01', 'infinity']::TIMESTAMPTZ[] ¦ true
          [NULL, NULL]::INTEGER[] ¦ true
          []::VARCHAR[] ¦ true
          [18446744073709551615, 1]::UBIGINT[] ¦ false
          ['01:02:03', '23:59:59']::TIME[] ¦ false
          ['{"a": 1}', '{"a":1}']::JSON[] ¦ false
          [hash(i) / 7 FOR i IN range(101)] ¦ true
          [i % 1500 FOR i IN range(4000)] ¦ true
          """)
  void agreesWithDuckDb(String values, boolean isFetched) {
    lake.table(
        "t",
        "SELECT generate_subscripts(l, 1) AS n, unnest(l) AS v FROM (SELECT %s AS l)"
            .formatted(values));

    assertAgreement();

    assertThat(SCANS.stream().noneMatch(sql -> sql.contains("count("))).isEqualTo(isFetched);
  }

  @Test
  void drawsTheSameSampleOfMoreRowsThanASampleHolds() {
    lake.table("t", "SELECT range AS n, 'v' || range % 900 AS v FROM range(9000)");

    assertAgreement();

    assertThat(SCANS).hasSize(1);
  }

  @Test
  void aConditionThatFailsOnlyOutsideItsFilterCostsNoOtherCheck() {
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

  private void assertAgreement() {
    SCANS.clear();
    TableSnapshot files = lake.providers().select(List.of("c.t")).get(0).files();
    try (Relation fetching = FETCHING.open(files, ZoneOffset.UTC);
        Relation aggregating = AGGREGATING.open(files, ZoneOffset.UTC)) {
      List<Measurement<?>> all = measurementsOf(fetching.schema());
      MeasurementResults fetched = fetching.measure(all);
      MeasurementResults aggregated = aggregating.measure(all);
      for (Measurement<?> one : all) {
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
      if (v.type().isTime() || v.type().isText()) {
        RowValue.Time time = RowValue.time(v, ZoneId.of("Europe/Berlin"));
        all.add(new Measurement.Latest(time, where));
        all.add(new Measurement.Dates(time, where));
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
