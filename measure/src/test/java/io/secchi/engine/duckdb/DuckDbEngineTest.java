package io.secchi.engine.duckdb;

import static io.secchi.measure.ProviderLake.check;
import static io.secchi.measure.ProviderLake.rewriteFooter;
import static io.secchi.measure.ProviderLake.values;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Profiles;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.engine.Engine;
import io.secchi.measure.MeasureTestBase;
import io.secchi.measure.ProviderLake;
import io.secchi.measure.run.CheckRows;
import io.secchi.measure.run.LakeMeasurer;
import io.secchi.measure.run.MeasureRequest;
import io.secchi.measure.run.MeasureRun;
import io.secchi.measure.run.TableResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DuckDbEngineTest extends MeasureTestBase {
  @Test
  void oneScanServesAllButTheKeyAndARunWithNoFailureSamplesNothing() {
    lake.table(
        "t",
        "SELECT i AS id, 'n' || i AS name, TIMESTAMP '2026-01-01' AS t FROM range(100) AS rows(i)");
    lake.table("parent", "SELECT range AS id FROM range(100)");
    lake.configure(
        "profile: false, roles: {required: [id, name], businessKey: id, eventTime: t, effectiveFrom: t, effectiveTo: t, metadataTimestamps: t},"
            + " checks: {timestamp_coverage: {window: {from: 2026-01-01}, filter: id > 5}, string_pattern_rate: {column: name, pattern: x},"
            + " referential_integrity: {column: id, references: {table: parent, column: id}},"
            + " metric: [{name: sum, sql: sum(id), min: 0}, {name: some, sql: max(id) - min(id), min: 0, filter: id > 5}]},"
            + " rules: [{code: R, column: id, checks: {valid_range: {min: 0}}}]");
    List<String> scans = new ArrayList<>();

    try (Engine engine = new DuckDbEngine(scans::add, /* fetchesSmallTables= */ false);
        LakeMeasurer measurer = new LakeMeasurer(lake.sidecars().lake(), engine)) {
      TableResult result =
          measurer
              .run(
                  lake.providers(),
                  MeasureRequest.of(List.of("c.t")),
                  MeasureRun.now(RunColumns.Lifecycle.MANUAL),
                  done -> {})
              .get(0);
      assertThat(((TableResult.Measured) result).checks())
          .filteredOn(row -> !CheckRows.isLearning(row))
          .hasSize(12)
          .allMatch(row -> "PASS".equals(row.get(Checks.CHECK_STATUS)));
    }

    assertThat(scans).hasSize(2);
    assertThat(scans.get(1)).contains("bit_count");
  }

  /** The first rows make "cycling" look larger than it is, and "sorted" and "late" smaller. */
  @Test
  void countsFewValuesExactlyAndManyClosely() {
    lake.table(
        "t",
        """
        SELECT i AS all_differ, i % 10000 AS few, 'v' || i % 70000 AS cycling, i // 8 AS sorted,
               CASE WHEN i > 590000 THEN (i - 595000)::DECIMAL(38, 0) END AS late
        FROM range(600000) AS rows(i)""");

    Map<String, Double> series = values(lake.measure());

    assertThat(series)
        .containsEntry("distinct_count:few", 10_000.0)
        .containsEntry("distinct_count:late", 9_999.0);
    Map.of("all_differ", 600_000, "cycling", 70_000, "sorted", 75_000)
        .forEach(
            (column, exact) ->
                assertThat(series.get("distinct_count:" + column))
                    .as(column)
                    .isCloseTo(exact, within(0.03 * exact)));
  }

  @Test
  void aLargeFileIsReadInGroupsOfColumnsAndGivesTheNumbersOfSmallFiles() {
    String rows =
        """
        SELECT i AS id, i % 50000 AS parent, 'u' || i % 45000 AS name, nullif(i % 7, 3) AS few,
               if(i % 1000 = 0, 'nan'::DOUBLE, i / 4) AS share, [i % 3] AS items,
               if(i = 5, 'infinity', TIMESTAMP '2025-12-01' + to_seconds(i * 60)) AS t
        FROM range(110000) AS rows(i)""";
    lake.file("providers/c/t/a.parquet", rows, "COMPRESSION uncompressed");
    lake.table("parent", "SELECT range AS id FROM range(49000)");
    lake.configure(
        "profile: false, samples: {limit: 0}, roles: {required: [id, few], businessKey: id, eventTime: t},"
            + " checks: {drift: {enabled: false}, timestamp_coverage: {window: {from: 2026-01-01}},"
            + " string_pattern_rate: {column: name, pattern: '7$'},"
            + " referential_integrity: {column: parent, references: {table: parent, column: id}},"
            + " metric: {name: sum, sql: sum(few), min: 0}}");
    List<String> grouped = new ArrayList<>();
    TableResult.Measured large =
        measure(new DuckDbEngine(grouped::add, /* fetchesSmallTables= */ false));

    lake.file("providers/c/t/a.parquet", rows + " WHERE i % 2 = 0", "COMPRESSION uncompressed");
    lake.file("providers/c/t/b.parquet", rows + " WHERE i % 2 = 1", "COMPRESSION uncompressed");
    List<String> whole = new ArrayList<>();
    TableResult.Measured small =
        measure(new DuckDbEngine(whole::add, /* fetchesSmallTables= */ false));

    assertThat(grouped).anyMatch(sql -> sql.startsWith("SELECT * FROM (SELECT"));
    assertThat(whole).noneMatch(sql -> sql.startsWith("SELECT * FROM (SELECT"));
    assertThat(values(large)).containsEntry("distinct_count:few", 6.0).isEqualTo(values(small));
    assertThat(observed(large)).hasSize(10).isSubsetOf(observed(small));
  }

  private static List<String> observed(TableResult.Measured table) {
    return table.checks().stream()
        .filter(row -> !CheckRows.isLearning(row))
        .map(row -> row.get(Checks.CHECK_NAME) + " " + row.get(Checks.OBSERVED))
        .toList();
  }

  @Test
  void aWideTableFitsInMemory() {
    lake.table(
        "t",
        IntStream.range(0, 150)
            .mapToObj(n -> "i + " + n)
            .collect(joining(", ", "SELECT ", " FROM range(3) AS r(i)")));

    assertThat(lake.measure().series()).hasSize(1 + 3 * 150);
  }

  @Test
  void aWideTableIsReadAFewTimesAndEachColumnKeepsItsOwnNumbers() {
    lake.table(
        "t",
        IntStream.range(0, 200)
            .mapToObj(n -> "i %% %d AS c%d".formatted(n + 1, n))
            .collect(joining(", ", "SELECT ", " FROM range(300) AS r(i)")));
    List<String> scans = new ArrayList<>();

    TableResult.Measured table =
        measure(new DuckDbEngine(scans::add, /* fetchesSmallTables= */ false));

    Map<String, Double> series = values(table);
    for (int n = 0; n < 200; n++) {
      assertThat(series).containsEntry("distinct_count:c" + n, n + 1.0);
      assertThat(table.evidence().profile().get(n).get(Profiles.MAX)).isEqualTo(n);
    }
    assertThat(scans).filteredOn(sql -> !sql.matches("(?s)SELECT.*_copy.*")).hasSizeLessThan(10);
  }

  /** 150 MB of different texts, which agree in their first 5,000 bytes. */
  @Test
  void longTextsAreCountedExactlyInLessMemoryThanTheyTake() {
    lake.file(
        "providers/c/t/a.parquet",
        "SELECT repeat('x', 5000) || (i % 30000) AS body FROM range(30100) AS r(i)",
        "ROW_GROUP_SIZE 2048");

    TableResult.Measured table = measure(new DuckDbEngine(new DuckDbMemory(128 << 20)));

    assertThat(values(table)).containsEntry("distinct_count:body", 30_000.0);
    assertThat(table.evidence().profile().get(0).get(Profiles.MAX_LENGTH)).isEqualTo(5005);
  }

  @Test
  void meansLeaveOutWhatIsNotFinite() {
    lake.table(
        "t",
        """
        SELECT unnest([1, 2, 'nan'::DOUBLE, 'inf'::DOUBLE]::DOUBLE[]) AS odd, 1.5e308 AS huge, NULL::INT AS none,
               9223372036854775807 AS big, 99999999999999999999999999999999999999::DECIMAL(38, 0) AS long, [1] AS list""");

    Map<String, Double> series = values(lake.measure());

    assertThat(series)
        .containsEntry("avg:odd", 1.5)
        .containsEntry("avg:huge", 1.5e308)
        .containsEntry("avg:big", 0x1p63)
        .containsEntry("avg:long", 1e38)
        .containsEntry("null_pct:none", 100.0)
        .containsEntry("null_pct:list", 0.0)
        .doesNotContainKeys("avg:none", "distinct_count:list");
  }

  @Test
  void aStaleFooterChangesNoVerdict() throws IOException {
    Path file = lake.table("t", "SELECT unnest([-77, 5, 5, 900, NULL]::INT[]) AS a");
    rewriteFooter(
        file,
        footer -> {
          byte[] five = {5, 0, 0, 0};
          ProviderLake.firstChunk(footer)
              .setStatistics(
                  new Statistics().setMin_value(five).setMax_value(five).setNull_count(0));
        });
    lake.configure(
        "roles: {required: a, businessKey: a}, checks: {dupe_rate: {filter: a <> 5}},"
            + " rules: [{code: R, column: a, checks: {valid_range: {min: 0}}}, {code: U, column: a, checks: {is_unique: true}}]");

    TableResult.Measured table = lake.measure();

    assertThat(
            Stream.of("null_rate", "dupe_rate", "R", "U")
                .map(name -> check(table, name).get(Checks.ROWS_FAILED)))
        .containsExactly(1L, 0L, 1L, 3L);
    assertThat(values(table)).containsEntry("distinct_count:a", 3.0).containsEntry("avg:a", 208.25);
  }

  @Test
  void filesAreMatchedByColumnName() {
    lake.file(
        "providers/c/t/dt=2026-03-01/zip=01234/x[1].parquet",
        "SELECT 16777217 AS ID, TIMESTAMP '2026-03-01 09:00' AS t, {'a': 1} AS s");
    lake.file(
        "providers/c/t/dt=2026-03-01/zip=01234/x1.parquet",
        "SELECT 1 AS ID, TIMESTAMP '2026-03-01 09:00' AS t, {'a': 1} AS s");
    lake.file(
        "providers/c/t/dt=2026-03-09/zip=__HIVE_DEFAULT_PARTITION__/000000_0",
        "SELECT {'b': 'x'} AS s, TIMESTAMPTZ '2026-03-01 00:00:00Z' AS t, 1::FLOAT AS id");
    lake.file("providers/c/t/_temporary/a.parquet", "SELECT 9 AS id");
    lake.text("providers/c/t/notes.txt", "not a table");
    lake.configure(
        "timeZone: Asia/Tokyo, roles: {required: s.a, eventTime: dt}, checks: {null_rate: {filter: \"zip = '01234'\"}}");

    TableResult.Measured table = lake.measure();

    assertThat(values(table))
        .containsEntry("row_count", 3.0)
        .containsEntry("avg:ID", 16777219.0 / 3)
        .containsEntry("distinct_count:t", 1.0)
        .containsEntry("null_pct:zip", 100.0 / 3);
    assertThat(check(table, "timeline_gaps").get(Checks.OBSERVED)).isEqualTo(8.0);
    assertThat(check(table, "null_rate").get(Checks.ROWS_CHECKED)).isEqualTo(2);
  }

  @Test
  void columnsThatDifferOnlyInCaseStayApart() throws IOException {
    Path file = lake.table("t", "SELECT 1 AS ab, NULL::INT AS x");
    rewriteFooter(file, footer -> footer.getSchema().get(2).setName("AB"));
    lake.configure("roles: {required: AB, businessKey: Ab}");

    TableResult.Measured table = lake.measure();

    assertThat(check(table, "null_rate").get(Checks.OBSERVED)).isEqualTo(1.0);
    assertThat(check(table, "dupe_rate").get(Checks.MESSAGE)).contains("\"ab\" or \"AB\"");
  }

  @Test
  void namesTheFilesWhoseTypesClash() {
    lake.table("t", "SELECT 1 AS id");
    lake.file("providers/c/t/part-1.parquet", "SELECT 'x' AS id");

    assertThat(lake.refusal())
        .isEqualTo(
            "Column \"id\" is VARCHAR in providers/c/t/part-1.parquet, but INTEGER in providers/c/t/part-0.parquet.");
  }

  @ParameterizedTest(name = "{0} and {1}")
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          1::DECIMAL(38, 2) ¦ (-0.0049)::DECIMAL(38, 4) ¦ column: v, checks: {valid_range: {min: 0}}
          1::DECIMAL(38, 0) ¦ (-0.4)::DECIMAL(10, 2) ¦ column: v, checks: {valid_range: {min: 0}}
          0.1::FLOAT ¦ 0.5::DOUBLE ¦ column: v, checks: {valid_values: [0.1]}
          {'a': 1099511627777} ¦ {'A': 1.5::FLOAT, 'b c': 1} ¦ column: v.a, checks: {valid_range: {max: 1099511627776}}
          {'s': {'t': TIMESTAMP '2026-03-01 23:00'}} ¦ {'s': {'t': TIMESTAMPTZ '2026-03-01 12:00:00Z'}} ¦ column: v.s.t, checks: {valid_range: {max: '2026-03-02T00:00Z'}}
          NULL::STRUCT(a INT) ¦ {'b': 1} ¦ column: v, checks: {not_null: true}
          [{'a': 1099511627777}] ¦ [{'a': 1.5::FLOAT}] ¦ checks: {sql: 'v[1].a <= 1099511627776'}
          MAP {1: 1::DECIMAL(38, 0)} ¦ MAP {1: -0.4} ¦ checks: {sql: 'v[1] >= 0'}
          """)
  void wideningKeepsEachValue(String first, String second, String rule) {
    lake.table("t", "SELECT " + first + " AS v");
    lake.file("providers/c/t/part-1.parquet", "SELECT " + second + " AS v");
    lake.configure("timeZone: America/New_York, rules: [{code: R, " + rule + "}]");

    Row result = check(lake.measure(), "R");

    assertThat(result.get(Checks.ROWS_FAILED)).as(result.get(Checks.MESSAGE)).isEqualTo(1);
  }

  @ParameterizedTest(name = "{0} and {1}")
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          '1e37'::DECIMAL(38, 0) ¦ 0.25 ¦ DECIMAL(38,0) value that does not fit DECIMAL(38,2)
          9007199254740993 ¦ 0.5::DOUBLE ¦ BIGINT value that does not fit DOUBLE
          """)
  void refusesAValueThatWideningWouldChange(String first, String second, String cause) {
    lake.table("t", "SELECT " + first + " AS v");
    lake.file("providers/c/t/part-1.parquet", "SELECT " + second + " AS v");

    assertThat(lake.refusal()).startsWith("Column \"v\" has a " + cause);
  }

  @Test
  void aDecimalOfMoreThan38DigitsIsCountedButNotCompared() throws IOException {
    Path file = lake.table("t", "SELECT unnest([1, 2, NULL])::DECIMAL(38, 0) AS v");
    rewriteFooter(
        file,
        footer ->
            footer
                .getSchema()
                .get(1)
                .setPrecision(50)
                .getLogicalType()
                .getDECIMAL()
                .setPrecision(50));
    lake.configure("roles: {required: v, businessKey: v}");

    TableResult.Measured table = lake.measure();

    assertThat(check(table, "null_rate").get(Checks.ROWS_FAILED)).isEqualTo(1);
    assertThat(values(table)).containsEntry("avg:v", 1.5);
    assertBroken(check(table, "dupe_rate"), "Column \"v\" has decimals of more than 38 digits");
  }

  @Test
  void aDateWithoutDashesIsItself() {
    lake.table("t", "SELECT unnest(['2026-03-01', '20260303']) AS v");
    lake.configure("timeZone: Europe/Berlin, roles: {eventTime: v}");

    assertThat(check(lake.measure(), "timeline_gaps").get(Checks.OBSERVED)).isEqualTo(2.0);
  }

  @Test
  void foldersThatSpellOneNumberTwiceAreText() {
    lake.file("providers/c/t/code=01/a.parquet", "SELECT 1 AS x");
    lake.file("providers/c/t/code=1/a.parquet", "SELECT 1 AS x");

    assertThat(values(lake.measure())).containsEntry("distinct_count:code", 2.0);
  }

  @Test
  void namesTheFileWithDamagedPages() throws IOException {
    lake.table("t", "FROM range(5000)");
    Path damaged = lake.file("providers/c/t/part-1.parquet", "FROM range(5000)");
    byte[] bytes = Files.readAllBytes(damaged);
    Arrays.fill(bytes, 4, 2000, (byte) -1);
    Files.write(damaged, bytes);

    assertThat(lake.refusal()).startsWith("providers/c/t/part-1.parquet cannot be read: ");
  }

  private TableResult.Measured measure(Engine engine) {
    try (engine) {
      return lake.measureWith(engine);
    }
  }

  private static void assertBroken(Row check, String cause) {
    assertThat(check.get(Checks.CHECK_STATUS)).isEqualTo("FAIL");
    assertThat(check.get(Checks.OBSERVED)).isNull();
    assertThat(check.get(Checks.MESSAGE)).contains(cause);
  }
}
