package io.secchi.measure.engine;

import static io.secchi.measure.ProviderLake.check;
import static io.secchi.measure.ProviderLake.values;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.secchi.catalog.ParquetFixtures;
import io.secchi.catalog.table.Annotations;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.table.Stats;
import io.secchi.engine.Engine;
import io.secchi.measure.MeasureTestBase;
import io.secchi.measure.ProviderLake;
import io.secchi.measure.run.LakeMeasurer;
import io.secchi.measure.run.MeasureRequest;
import io.secchi.measure.run.MeasureRun;
import io.secchi.measure.run.TableResult;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as their writers leave them, of which every engine must make the same. */
public abstract class WriterQuirksContract extends MeasureTestBase {
  private static final String TABLE = "providers/c/t/";

  protected abstract Engine engine();

  @ParameterizedTest
  @ValueSource(strings = {"checksums-v1", "checksums-v2-dictionary"})
  void aPageWithAWrongChecksumIsNoPass(String fixture) throws IOException {
    Path file = copy(fixture);
    assertThat(rowCount()).isEqualTo(40);

    ParquetFixtures.damage(file);

    assertThat(refusal())
        .contains("b.parquet cannot be read", "is damaged: its checksum does not match");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          ['2025-03-30 00:00Z', '2025-03-31 23:00Z']::TIMESTAMPTZ[] ¦ Europe/London ¦ 2 days, from 2025-03-30 to 2025-04-01
          ['2025-10-25 23:00Z', '2025-10-27 00:00Z']::TIMESTAMPTZ[] ¦ Europe/London ¦ 1 day, from 2025-10-26 to 2025-10-27
          ['1969-12-30 00:00', '1969-12-31 23:59', 'infinity']::TIMESTAMP[] ¦ Asia/Tokyo ¦ 1 day, from 1969-12-30 to 1969-12-31
          ['2026-03-01', '2026-03-02 23:59:59.9999999']::TIMESTAMPTZ_NS[] ¦ UTC ¦ 1 day, from 2026-03-01 to 2026-03-02
          ['2026-03-01', '2026-03-02 23:00', '2026-03-04T01:00Z'] ¦ America/New_York ¦ 1 day, from 2026-03-02 to 2026-03-03
          """)
  void gapsAreCountedInTheTablesZone(String times, String zone, String gap) {
    lake.table("t", "SELECT unnest(" + times + ") AS t");
    lake.configure("profile: false, timeZone: " + zone + ", roles: {eventTime: t}");

    assertThat(check(measured(), "timeline_gaps").get(Checks.MESSAGE)).contains(gap);
  }

  @Test
  void aDateAmongInstantsKeepsItsDay() {
    lake.table("t", "SELECT TIMESTAMPTZ '2026-03-02 15:00:00Z' AS t");
    lake.file(TABLE + "b.parquet", "SELECT DATE '2026-03-01' AS t");
    lake.configure("profile: false, timeZone: Asia/Tokyo, roles: {eventTime: t}");

    assertThat(check(measured(), "timeline_gaps").get(Checks.MESSAGE))
        .contains("from 2026-03-01 to 2026-03-03");
  }

  @ParameterizedTest
  @CsvSource({
    "int96-spark, t, 12",
    "int96-spark, s.at, 12",
    "int96-arrow-zone, t, 12",
    "int96-no-zone, t, 17"
  })
  void int96IsAnInstantIfItsWriterMeantOne(String fixture, String column, int hour)
      throws IOException {
    copy(fixture);
    lake.configure("timeZone: America/New_York, roles: {eventTime: " + column + "}");

    assertThat(measured().annotation().get(Annotations.WATERMARK))
        .isEqualTo(Instant.parse("2026-03-01T" + hour + ":00:00Z"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          DATE '1582-10-14' ¦ version: '2.4.8' ¦ true
          DATE '1582-10-15' ¦ version: '2.4.8' ¦ false
          DATE '1000-01-01' ¦ version: '3.0.0' ¦ false
          {'a': [DATE '1000-01-01']} ¦ sql.parquet.row.metadata: '{}' ¦ true
          MAP {'k': TIMESTAMPTZ '1899-12-31 00:00Z'} ¦ version: '4.0.0', "org.apache.spark.legacyDateTime": '' ¦ true
          TIMESTAMP '1000-01-01' ¦ version: '4.0.0', "org.apache.spark.legacyDateTime": '' ¦ false
          """)
  void aTimeThatSparksLegacyCalendarWouldShiftIsRefused(
      String value, String keys, boolean refused) {
    lake.file(
        TABLE + "a.parquet",
        "SELECT " + value + " AS v",
        "KV_METADATA {" + keys.replaceFirst("^[^:]*", "\"org.apache.spark.$0\"") + "}");
    lake.configure("roles: {businessKey: v}");

    assertThat(run().toString().contains("in Spark's legacy calendar")).isEqualTo(refused);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null-doubles",
        "null-doubles-no-statistics",
        "null-doubles-plain",
        "null-doubles-v2",
        "null-lists"
      })
  void aColumnThatIsAllNullTakesTheTypeOfTheOthers(String fixture) throws IOException {
    copy(fixture);
    lake.file(TABLE + "c.parquet", "SELECT 1 AS id, 'x' AS NOTE FROM range(100)");
    lake.configure(
        "profile: false, rules: [{code: R, column: note, checks: {matches_pattern: x}}]");

    TableResult.Measured table = measured();

    assertThat(values(table)).containsEntry("null_pct:note", 50.0);
    assertThat(check(table, "R").get(Checks.OBSERVED)).isEqualTo(0.5);
  }

  @Test
  void nullDoublesDoNotMakeIntegersFloats() throws IOException {
    copy("null-doubles");
    lake.table("t", "SELECT 1 AS id, 9007199254740993 AS note");

    assertThat(measured().stats().get(Stats.SCHEMA_JSON)).doesNotContain("DOUBLE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"one-double-plain", "empty-lists"})
  void aColumnWithAValueKeepsItsType(String fixture) throws IOException {
    copy(fixture);
    lake.table("t", "SELECT 'x' AS note");

    assertThat(refusal()).startsWith("Column \"note\" is VARCHAR in");
  }

  @Test
  void aFooterThatHidesValuesIsNotBelieved() throws IOException {
    lake.table("t", "SELECT 'x' AS v");
    ProviderLake.rewriteFooter(
        lake.file(TABLE + "b.parquet", "SELECT unnest([1, NULL]) AS v"),
        footer -> ProviderLake.firstChunk(footer).setStatistics(new Statistics().setNull_count(2)));
    lake.configure("roles: {required: v}");

    assertThat(run().toString())
        .contains("has a value in a file whose footer says that it is all NULL");
  }

  @Test
  void aFileWithNoColumnsIsEmpty() throws IOException {
    copy("no-columns");
    assertThat(rowCount()).isZero();

    lake.table("t", "FROM range(2)");
    assertThat(rowCount()).isEqualTo(2);
  }

  @Test
  void foldersThatStartWithAnUnderscoreMayHoldRows() {
    for (String folder :
        List.of(
            "_day=1",
            "_day=NULL",
            "_day=__HIVE_DEFAULT_PARTITION__",
            "_NULL_",
            "_temporary/_day=2")) {
      lake.file(TABLE + folder + "/a.parquet", "SELECT 1 AS id");
    }

    assertThat(values(measured()))
        .containsEntry("null_pct:_day", 50.0)
        .containsEntry("distinct_count:_day", 2.0);
  }

  private Path copy(String fixture) throws IOException {
    return ParquetFixtures.copy(fixture, lake.path(TABLE + "b.parquet"));
  }

  private long rowCount() {
    return measured().stats().require(Stats.ROW_COUNT);
  }

  private TableResult.Measured measured() {
    TableResult result = run();
    assertThat(result).isInstanceOf(TableResult.Measured.class);
    return (TableResult.Measured) result;
  }

  private String refusal() {
    return ((TableResult.Unmeasured) run()).reason();
  }

  private TableResult run() {
    try (LakeMeasurer measurer = new LakeMeasurer(lake.sidecars().lake(), engine())) {
      MeasureRun run = MeasureRun.at(Instant.parse(ProviderLake.NOW), RunColumns.Lifecycle.MANUAL);
      return Iterables.getLast(
          measurer.run(lake.providers(), MeasureRequest.of(List.of("c.t")), run, result -> {}));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"null-doubles", "no-columns"})
  void aPartitionWithNoValueInAColumnTakesItsTypeFromAnother(String fixture) throws IOException {
    lake.file(TABLE + "dt=1/a.parquet", "SELECT 1 AS id, 'x' AS note");
    ParquetFixtures.copy(fixture, lake.path(TABLE + "dt=2/a.parquet"));
    lake.configure(
        "partitionBy: [dt], rules: [{code: R, column: note, checks: {sql: \"note LIKE 'y%'\"}}]");

    TableResult.Measured last = measured();

    assertThat(last.stats().get(RunColumns.PARTITION_PATH)).isEqualTo("dt=2");
    assertThat(last.stats().get(Stats.SCHEMA_JSON))
        .contains("{\"name\":\"note\",\"type\":\"VARCHAR\"}");
    assertThat(check(last, "R").get(Checks.MESSAGE)).doesNotContain("cannot");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nanosecondsNeverRoundUpToABound(boolean isWidened) {
    lake.table("t", "SELECT '2026-02-28 23:59:59.9999999'::TIMESTAMP_NS AS t");
    lake.file(
        TABLE + "b.parquet", "SELECT 'infinity'::TIMESTAMP" + (isWidened ? "TZ" : "_NS") + " AS t");
    lake.configure(
        "profile: false, timeZone: Asia/Tokyo, rules: [{code: R, column: t, checks: {valid_range: {min: 2026-03-01}}}]");

    assertThat(check(measured(), "R").get(Checks.OBSERVED)).isEqualTo(0.5);
  }
}
