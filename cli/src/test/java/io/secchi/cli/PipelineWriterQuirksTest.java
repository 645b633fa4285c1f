package io.secchi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.ParquetFixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineWriterQuirksTest extends PipelineTestBase {
  private static final String SOURCE = "source: {prefix: data, recursive: true}\n";

  @ParameterizedTest
  @ValueSource(strings = {"null-doubles", "null-doubles-no-statistics", "no-columns"})
  void aFileWithNoValueInAColumnIsLikeTheOthers(String fixture) throws Exception {
    ParquetFixtures.copy(fixture, path("data/a.parquet"));
    parquet("data/_day=1/b.parquet", "SELECT 1::BIGINT AS id, 'x' AS note");
    ParquetFixtures.copy(fixture, path("data/0.parquet"));
    file("data/_day=1_$folder$", "");
    Files.createSymbolicLink(path("data/latest"), Path.of("_day=1"));

    assertStatus(schema(SOURCE), 0);
    assertStatus(validate(SOURCE), 0);
    assertThat(rows("valid", "note, _day")).containsOnlyOnce("x|1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLinkToAFileThatIsGoneIsNoPass(boolean recursive) throws Exception {
    parquet("data/a.parquet", "SELECT 1::BIGINT AS id");
    Files.createSymbolicLink(path("data/b.parquet"), Path.of("moved.parquet"));

    Outcome outcome = validate(SOURCE.replace("recursive: true", "recursive: " + recursive));

    assertStatus(outcome, 2);
    assertThat(outcome.err()).contains("b.parquet");
  }

  @Test
  void aFileWithNoColumnsHasNoRows() throws Exception {
    ParquetFixtures.copy("no-columns", path("data/a.parquet"));

    assertStatus(validate(SOURCE), 0);
    assertThat(rows("valid", "*")).isEmpty();
  }

  @Test
  void aDamagedPageGivesNoVerdict() throws Exception {
    ParquetFixtures.damage(ParquetFixtures.copy("checksums-v1", path("data/a.parquet")));

    Outcome outcome = validate(SOURCE, "--mode", "report");

    assertStatus(outcome, 2);
    assertThat(outcome.err()).contains("a.parquet", "its checksum does not match");
  }

  @Test
  void int96FromSparkIsWrittenAsAnInstant() throws Exception {
    ParquetFixtures.copy("int96-spark", path("data/a.parquet"));

    assertStatus(validate(SOURCE), 0);
    assertThat(rows("valid", "t, s.all[1], m['k']"))
        .containsExactly("2026-03-01 12:00:00+00|2026-03-01 12:00:00+00|2026-03-01 12:00:00+00");
  }
}
