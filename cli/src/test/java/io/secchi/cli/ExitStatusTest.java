package io.secchi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.summary.MisdatedRuns;
import io.secchi.catalog.table.Annotations;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.RunColumns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExitStatusTest extends GateTestBase {
  @Test
  void onlyTheNamedPartitionsCount() throws IOException {
    loadABadDayAndAGoodOne("");
    load("t/dt=3/a.parquet", BAD);

    assertThat(measure(0, "--partition", "dt=2").out())
        .contains("does not count for the exit status");
    assertThat(measure(0, "--partition", "dt=2", "--format", "junit").out())
        .doesNotContain("<failure");
    measure(1, "--partition", "dt=1");
    Files.writeString(lake.root().resolve("providers/c/t/dt=3/a.parquet"), "PAR1");
    measure(0, "--partition", "dt=2");
    measure(2, "--partition", "dt=3");
  }

  @Test
  void aLinkToAConfigThatIsGoneIsNoPass() throws IOException {
    load("t/a.parquet", BAD);
    Path config = Files.createDirectories(lake.root().resolve("taps")).resolve("c.yml");
    Files.createSymbolicLink(config, lake.root().resolve("moved.yml"));

    assertThat(measure(2).err()).contains("taps/c.yml");
  }

  @Test
  void failOnAddsToErrors() throws IOException {
    loadABadDayAndAGoodOne("");

    measure(1, "--fail-on", "spc");
    measure(1, "--fail-on", "spc");
  }

  @Test
  void aStaleTableFailsEvenIfItsLastLoadHasNoTime() throws IOException {
    configure("tables: {t: {roles: {eventTime: seen}, staleAfter: 2d}}");
    load("t/a.parquet", "SELECT DATE '2026-05-30' AS seen");

    measure(0);
    assertThat(measure(1).out()).contains("The table is stale", "2026-05-30", "2d");
    load("t/a.parquet", "SELECT NULL::DATE AS seen");
    measure(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '~',
      textBlock =
          """
          false) OR (true ¦ 2 ¦ taps/c.yml:4: The SQL `false) OR (true` is not one expression
          id ¦ 2 ¦ taps/c.yml:4: The SQL `id` gives INTEGER, and not true or false.
          lenght(id) > 0 ¦ 2 ¦ taps/c.yml:4: The SQL `lenght(id) > 0` cannot run
          sum(id) > 0 ¦ 2 ¦ taps/c.yml:4: The SQL `sum(id) > 0` cannot run
          gone > 0 ¦ 1 ¦ gone
          gone.x > 0 ¦ 1 ¦ gone
          s.gone > 0 ¦ 1 ¦ gone
          """)
  void wrongSqlIsNoVerdictButAColumnThatIsGoneIs(String sql, int status, String words)
      throws IOException {
    load("t/a.parquet", "SELECT 1 AS id, {x: 1} AS s");
    for (String check :
        List.of(
            "roles: {required: id}, checks: {null_rate: {\n      filter: '%s'}}",
            "rules: [{code: R, checks: {\n      sql: '%s'}}]")) {
      configure("tables:\n  t:\n    {" + check.formatted(sql) + "}");

      assertThat(measure(status).out()).contains(words);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
          [{code: B, column: id, checks: {not_null: true}}] ¦ 1
          [] ¦ 1
          [{code: A, column: id, checks: {not_null: true}}] ¦ 0
          [{code: A, enabled: false}] ¦ 0
          null ¦ 0
          """)
  void aTablesRulesAddToTheDefaults(String rules, int status) throws IOException {
    load("t/a.parquet", GOOD);
    configure(
        "defaults: {rules: [{code: A, column: id, checks: {valid_range: {min: 5}}}]}\ntables: {t: {rules: "
            + rules
            + "}}");

    measure(status);
  }

  @Test
  void runsFromAWrongClockAreListedOnceAndJudgedAgain() throws IOException {
    loadABadDayAndAGoodOne("");
    measure(1);
    rewrite(
        row ->
            row.with(
                RunColumns.CAPTURED_AT,
                row.require(RunColumns.CAPTURED_AT).plus(Duration.ofDays(70_000))));
    List<String> misdated =
        rows(Kind.STATS).stream().map(row -> row.get(RunColumns.RUN_ID)).toList();
    load("t/dt=2/a.parquet", BAD);

    measure(1);
    measure(1);
    assertThat(secchi("vacuum", "--keep", "0s").status()).isZero();

    assertThat(rows(Kind.ANNOTATIONS))
        .filteredOn(row -> row.get(Annotations.MISDATED_RUNS) != null)
        .hasSize(1);
    assertThat(MisdatedRuns.listedIn(rows(Kind.ANNOTATIONS)))
        .containsExactlyInAnyOrderElementsOf(misdated);
    assertThat(rows(Kind.STATS))
        .filteredOn(row -> !misdated.contains(row.get(RunColumns.RUN_ID)))
        .extracting(row -> row.get(RunColumns.PARTITION_PATH))
        .containsExactly("dt=1", "dt=2");
    assertThat(rows(Kind.ANOMALIES))
        .extracting(row -> row.get(RunColumns.PARTITION_PATH))
        .contains("dt=2");
  }
}
