package io.secchi.spark;

import static io.secchi.measure.ProviderLake.check;
import static io.secchi.measure.ProviderLake.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secchi.catalog.LakeLayout;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.ErrorSamples;
import io.secchi.catalog.table.Stats;
import io.secchi.engine.Condition;
import io.secchi.engine.Engine;
import io.secchi.engine.FailingRows;
import io.secchi.engine.Measurement;
import io.secchi.engine.Relation;
import io.secchi.engine.SampledFailingRow;
import io.secchi.measure.ProviderLake;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.run.TableResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Whole runs, of which every check, series, sample and profile must be the same on both engines.
 */
@EnabledIfSystemProperty(
    named = SparkServer.PROPERTY,
    matches = ".+",
    disabledReason = SparkServer.NEEDS)
class TablesOnBothEnginesTest extends SparkTestBase {
  @Test
  void driftInLoadsThatAreSampled() throws IOException {
    lake.configure("partitionBy: [dt], profile: false, spc: {kinds: []}");
    for (int day = 1; day <= 10; day++) {
      lake.file(
          "providers/c/t/dt=2026-03-%02d/a.parquet".formatted(day),
          "SELECT %1$d * 100000 + i AS id, (20 + hash(i, %1$d) %% 30)::INT * %2$d AS amount FROM range(20000) AS rows(i), range(%3$d)"
              .formatted(day, day == 9 ? 100 : 1, day == 10 ? 2 : 1));
    }

    for (Engine engine : List.of(lake.engine(), spark)) {
      assertThat(on(engine).subList(7, 10))
          .map(
              result ->
                  ProviderLake.check((TableResult.Measured) result, "drift").get(Checks.MESSAGE))
          .satisfiesExactly(
              healthy -> assertThat(healthy).isEqualTo("The load is like the 7 loads before it."),
              cents ->
                  assertThat(cents)
                      .startsWith("Column \"amount\" is about 100 times its usual size"),
              twice -> assertThat(twice).startsWith("The load has every row twice."));
    }
  }

  @Test
  void metricsSegmentsAndQueries() throws IOException {
    lake.table(
        "t",
        "SELECT i % 9 AS id, ['EU', 'US', NULL][i % 3 + 1] AS region, nullif(i, 4)::DECIMAL(20, 2) + 1e14::BIGINT AS amount, DATE '2026-03-01' + i::INT AS day FROM range(12) AS rows(i)");
    lake.table("lines", "SELECT range AS id, 'EU' AS region FROM range(5)");
    lake.configure(
        """
        samples: {limit: 0}, roles: {required: amount, businessKey: id}, checks: {null_rate: {by: region}, dupe_rate: {by: [region]},
          referential_integrity: {columns: [id, region], references: {table: lines, columns: [id, region]}},
          reconciliation: {name: counts, with: lines},
          metric: [{name: sum, sql: &sum sum(amount), sparkSql: *sum, max: 1100000000000061.99},
            {name: days, sql: count(DISTINCT day(day)), sparkSql: count(DISTINCT dayofmonth(day)), by: region, min: 4, filter: id > 0}],
          failing_rows: {name: q, sql: FROM c.t ANTI JOIN c.lines USING (id), sparkSql: SELECT * FROM c.t LEFT ANTI JOIN c.lines USING (id)}}""");

    TableResult.Measured table = measuredOnBoth();

    assertThat(
            Stream.of(
                "null_rate",
                "dupe_rate",
                "referential_integrity:id,region",
                "counts",
                "sum",
                "days",
                "q"))
        .map(name -> ProviderLake.check(table, name))
        .allMatch(
            row -> "FAIL".equals(row.get(Checks.CHECK_STATUS)) && row.get(Checks.OBSERVED) != null);

    lake.configure(
        "checks: {failing_rows: {name: q, sql: FROM t, sparkSql: 'SELECT * FROM text.`/etc/hostname`'}}");
    assertThat(refusal(on(spark))).contains("which is none of the tables");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "checks: {metric: {name: own, sql: count(*)}}",
        "checks: {reconciliation: {name: own, with: raw, key: id}}",
        "rules: {code: own, column: 'ids[]', checks: {not_null: true}}"
      })
  void whatSparkCannotRunIsRefusedByName(String settings) {
    lake.table("t", "SELECT 1 AS id, [1] AS ids");
    lake.configure(settings);

    assertThatThrownBy(() -> on(spark))
        .hasMessageStartingWith(
            "taps/c.yml:2: The engine spark cannot run the check \"own\" of c.t, which ");
    assertThat(lake.path(LakeLayout.CATALOG)).doesNotExist();
  }

  @Test
  void everyCheckWithItsSamples() throws IOException {
    lake.table(
        "t",
        """
        SELECT i % 38 AS id, nullif('u' || i % 7 || '@example.com', 'u3@example.com') AS email, ['b', 'B', NULL][i % 3 + 1] AS team,
               TIMESTAMP '2025-10-26 02:30' + INTERVAL (i * i * 2) HOUR AS seen, {'org': i % 5} AS s,
               ['2026-03-10T21:06', '20260301', 'soon', '2026-03-10 12:05:01Z'][i % 4 + 1] AS loaded,
               ['infinity', '2025-10-26', '-infinity', NULL][i % 4 + 1]::DATE AS until
        FROM range(40) AS rows(i)""");
    lake.table("orgs", "SELECT unnest([0, 1, 1, 2, NULL])::DOUBLE AS id");
    lake.configure(
        """
        timeZone: Europe/Berlin, masked: [email], samples: {limit: 2, groupBy: [team]},
            roles: {required: [email, team], businessKey: id, eventTime: seen, effectiveFrom: seen, effectiveTo: until, metadataTimestamps: loaded},
            checks: {timestamp_coverage: {window: {from: 2025-10-27, to: now}, filter: '"ID" > 0 AND year(seen) > 2000 -- all'},
              timeline_gaps: {maxGapDays: 2}, string_pattern_rate: {column: email, pattern: '[12]@'},
              referential_integrity: {column: s.org, references: {table: orgs, column: id}}}""");

    TableResult.Measured table = measuredOnBoth();

    assertThat(table.checks())
        .filteredOn(row -> "FAIL".equals(row.get(Checks.CHECK_STATUS)))
        .hasSize(8)
        .allMatch(row -> row.get(Checks.OBSERVED) != null);
    assertThat(table.evidence().samples())
        .hasSizeGreaterThan(25)
        .allMatch(row -> "spark".equals(row.get(ErrorSamples.PROVIDER)));
    assertThat(table.evidence().toString() + table.checks())
        .contains("read_parquet")
        .doesNotContain("@example.com");
  }

  @Test
  void everyTypeIsProfiledAndPrintedAlike() throws IOException {
    lake.table(
        "t",
        """
        SELECT unnest([1, 2, 3, 4, 5, 6]) AS n, unnest([-128, 127, 0, 0])::TINYINT AS "a.b", unnest([255, 0])::UTINYINT AS "`odd' \\",
          unnest([4294967295, 1])::UINTEGER AS _metadata, unnest([18446744073709551615, 18446744073709551614, 18446744073709551610])::UBIGINT AS "名前",
          unnest(['nan', '-inf', '0.1', '2e23', '1e-5', '1e15'])::DOUBLE AS d, unnest(['0.1', '3.4e38', 'inf', '0', '16777216'])::FLOAT AS f,
          unnest([1.5e308, 1.5e308, 1e300]) AS huge, unnest([1e-300, 3e-300, 4e-300]) AS tiny, 7 AS constant, NULL::INT AS none,
          unnest(['0.5', '-0.25', '0'])::DECIMAL(2, 2) AS cents,
          unnest(['1000000000000000000.0000000001', '1000000000000000000.0000000002', '1000000000000000000.0000000009'])::DECIMAL(38, 10) AS wide,
          unnest([true, false, true]) AS flag, unnest(['😀', 'ｚ', '', 'a' || chr(0), ' x']) AS text, unnest(['\\x00a\\x27', ''])::BLOB AS bytes,
          unnest(['0001-01-01', 'infinity', '0044-03-15 (BC)', '12345-01-01'])::DATE AS day, unnest(['24:00', '01:02:03.5'])::TIME AS clock,
          unnest(['1500-01-01 00:00:00.12', '-infinity'])::TIMESTAMP AS local, unnest(['2026-01-01 10:00:00+05'])::TIMESTAMPTZ AS instant,
          unnest(['1969-12-31 23:59:59.999999999', '1969-12-31 23:59:59.999999998'])::TIMESTAMP_NS AS nanos, unnest(['2026-01-01 00:00:00.001'])::TIMESTAMP_MS AS millis,
          unnest(['a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'])::UUID AS id, unnest(['{"a": 1}'])::JSON AS json,
          unnest([['a b', '', 'null', 'it''s', 'x\\y', NULL], []]) AS list, unnest([MAP {'k,': [0.5::DOUBLE, NULL]}]) AS map,
          unnest([{'a''b': DATE '2020-01-01', 't': [TIMESTAMP '2020-01-01'], 'none': NULL::INT}]) AS struct""");
    lake.configure("rules: [{code: R, column: list, checks: {sql: 'n < 0 AND struct.t IS NULL'}}]");

    TableResult.Measured table = measuredOnBoth();

    assertThat(table.evidence().profile()).hasSize(27);
    assertThat(table.evidence().samples()).hasSize(6);
    // With no key, an anomaly is known by all the values of its row.
    assertThat(allValues(spark)).isEqualTo(allValues(lake.engine()));
  }

  @Test
  void filesAreMatchedByColumnNameAndWidened() throws IOException {
    lake.file(
        "providers/c/t/dt=2026-03-01/zip=01234/x[1].parquet",
        "SELECT 16777217 AS ID, TIMESTAMP '2026-03-01 09:00' AS t, {'a': 1, 'l': [1]} AS s, 0.1::FLOAT AS f, 1::UBIGINT AS u");
    lake.file(
        "providers/c/t/dt=2026-03-02/zip=a%20b+%2F{é}*/x?.parquet",
        "SELECT 1 AS ID, TIMESTAMP '2026-03-01 09:00' AS t, {'a': 1, 'l': [2]} AS s, 0.1::FLOAT AS f, 2::UBIGINT AS u");
    lake.file(
        "providers/c/t/dt=2026-03-09/zip=__HIVE_DEFAULT_PARTITION__/000000_0",
        "SELECT {'b': 'x', 'L': [0.5]} AS s, TIMESTAMPTZ '2026-03-01 00:00:00Z' AS t, 1::FLOAT AS id, 0.1::DOUBLE AS f, -1 AS u, 'late' AS added");
    lake.file("providers/c/t/dt=2026-03-09/more.parquet", "SELECT DATE '2026-03-01' AS t");
    lake.configure(
        "timeZone: Asia/Tokyo, roles: {required: s.a, metadataTimestamps: t}, checks: {null_rate: {filter: \"dt > DATE '2026-03-01'\"}}");

    TableResult.Measured table = measuredOnBoth();

    assertThat(values(table))
        .containsEntry("distinct_count:f", 1.0)
        .containsEntry("distinct_count:t", 2.0)
        .containsEntry("distinct_count:zip", 2.0);
    assertThat(allValues(spark)).isEqualTo(allValues(lake.engine()));
  }

  @Test
  void partitionsAndOneWithNoRows() throws IOException {
    lake.file("providers/c/t/dt=2026-03-01/a.parquet", "SELECT 1 AS a, 'x' AS b");
    lake.file("providers/c/t/dt=2026-03-02/a.parquet", "SELECT 1 AS a, 'x' AS b WHERE false");
    lake.configure("partitionBy: [dt], roles: {required: a, eventTime: dt}");

    List<TableResult> results = onBoth();

    assertThat(results)
        .map(result -> ((TableResult.Measured) result).stats().get(Stats.ROW_COUNT))
        .containsExactly(1L, 0L);
  }

  @Test
  void aStaleFooterAndNamesThatDifferOnlyInCase() throws IOException {
    Path file =
        lake.table(
            "t", "SELECT unnest([-77, 5, 5, 900, NULL]::INT[]) AS a, NULL::INT AS x, 1 AS ab");
    ProviderLake.rewriteFooter(
        file,
        footer -> {
          byte[] five = {5, 0, 0, 0};
          footer.getSchema().get(2).setName("AB");
          footer
              .getRow_groups()
              .get(0)
              .getColumns()
              .get(1)
              .getMeta_data()
              .setPath_in_schema(List.of("AB"));
          ProviderLake.firstChunk(footer)
              .setStatistics(
                  new Statistics().setMin_value(five).setMax_value(five).setNull_count(0));
        });
    lake.configure(
        "profile: false, roles: {businessKey: a}, checks: {dupe_rate: {filter: a <> 5}}, rules: [{code: R, column: a, checks: {valid_range: {min: 0}}}]");

    TableResult.Measured table = measuredOnBoth();

    assertThat(table.evidence().samples())
        .map(row -> row.get(ErrorSamples.RESULT_INTEGER))
        .containsExactly(-77L);
    assertThat(values(table)).containsEntry("null_pct:AB", 100.0).containsEntry("null_pct:ab", 0.0);
  }

  @Test
  void int96FromSparkIsAnInstant() throws IOException {
    try (SparkConnectSession session =
        SparkConnectSession.open(ClusterUrl.parse("sc://127.0.0.1:" + port))) {
      session.set(Map.of("spark.sql.parquet.outputTimestampType", "INT96"));
      Path folder = lake.sidecars().root().resolveSibling("written");
      session.query(
          "INSERT OVERWRITE DIRECTORY %s USING parquet SELECT explode(array(TIMESTAMP '1500-01-01 23:00:00', TIMESTAMP '9999-12-31 00:00:00.000001')) AS t"
              .formatted(SparkSql.literal(folder.toString())));
      Files.move(folder, Files.createDirectories(lake.path("providers/c")).resolve("t"));
    }
    lake.configure("timeZone: America/New_York, roles: {eventTime: t}");

    TableResult.Measured table = measuredOnBoth();

    assertThat(check(table, "timeline_gaps").get(Checks.MESSAGE))
        .contains("from 1500-01-01 to 9999-12-30");
  }

  @Test
  void aValueThatWideningWouldChangeIsRefused() throws IOException {
    lake.table("t", "SELECT 9007199254740993 AS v");
    lake.file("providers/c/t/part-1.parquet", "SELECT 0.5::DOUBLE AS v");

    assertThat(refusal(onBoth())).startsWith("Column \"v\" has a BIGINT value that does not fit");
  }

  private List<List<Optional<String>>> allValues(Engine engine) {
    ProviderTable table = lake.providers().select(List.of("c.t")).get(0);
    try (Relation relation = engine.open(table.files(), table.config().zone())) {
      Measurement.Sample sample =
          new Measurement.Sample(
              FailingRows.of(Condition.always(), Optional.empty()),
              relation.schema().columns(),
              List.of(),
              9,
              9);
      return relation.measure(List.of(sample)).get(sample).stream()
          .map(SampledFailingRow::identity)
          .toList();
    }
  }
}
