package io.secchi.catalog.write;

import static io.secchi.catalog.TestLake.run;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secchi.catalog.LakeTestBase;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.read.PageChecksums;
import io.secchi.catalog.read.ParquetFooter;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Profiles;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.FileMetaData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SidecarWriterTest extends LakeTestBase {
  @ParameterizedTest
  @EnumSource(Kind.class)
  void everyColumnComesBackAsWritten(Kind kind) {
    Row full = Row.EMPTY;
    for (Column<?> column : kind.columns()) {
      full = withExample(full, column);
    }
    Row sparse = run("1969-12-31T23:59:59.999999");

    lake.write("zoom.Meeting Logs", kind, full, sparse);

    assertThat(lake.read("zoom.Meeting Logs", kind).rows())
        .containsExactly(named(full), named(sparse));
  }

  /** Many pages, both codecs and two row groups, with NULLs in every position of a byte. */
  @ParameterizedTest
  @ValueSource(ints = {1, 8, 9, 1024, 140_000})
  void anotherReaderFindsTheSameValues(int count) throws SQLException {
    Row start = run("2026-01-01");
    Row[] rows =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    start
                        .with(Profiles.FIELD_NAME, i % 3 == 1 ? null : "größer " + i)
                        .with(Profiles.POSITION, i % 5 == 2 ? null : -7L * i)
                        .with(Profiles.COMPLETENESS, i % 7 == 3 ? null : i / 8.0)
                        .with(Profiles.TYPE_DECLARED, i % 11 == 4 ? null : i % 13 < 5))
            .toArray(Row[]::new);

    Path file = lake.write("c.t", Kind.PROFILES, rows);

    String agreeing =
        """
        SELECT count(*) FROM (SELECT *, file_row_number AS i FROM read_parquet(%s))
        WHERE field_name IS NOT DISTINCT FROM if(i %% 3 = 1, NULL, 'größer ' || i)
          AND field_position IS NOT DISTINCT FROM if(i %% 5 = 2, NULL, -7 * i)
          AND completeness IS NOT DISTINCT FROM if(i %% 7 = 3, NULL, i / 8)
          AND type_declared IS NOT DISTINCT FROM if(i %% 11 = 4, NULL, i %% 13 < 5)
          AND captured_at = TIMESTAMPTZ '2026-01-01 00:00:00+00' AND field_description IS NULL"""
            .formatted(SqlText.literal(file.toString()));
    try (Connection duckDb = DuckDb.shared()) {
      assertThat(DuckDb.query(duckDb, agreeing, row -> row.getInt(1))).containsExactly(count);
    }
  }

  @Test
  void aDamagedValueIsReportedAndNotServed() throws IOException {
    Path file = lake.write("c.t", Kind.CHECKS, run("2026-01-01").with(Checks.MESSAGE, "limit 12"));
    Files.writeString(
        file, Files.readString(file, ISO_8859_1).replace("limit 12", "limit 13"), ISO_8859_1);

    assertThatThrownBy(() -> PageChecksums.verify(file, footerOf(file)))
        .hasMessageContaining("\"message\" is damaged");
  }

  private FileMetaData footerOf(Path file) throws IOException {
    Storage storage = lake.lake().storage();
    return ParquetFooter.metadata(
            storage, storage.find(lake.root().relativize(file).toString()).orElseThrow())
        .orElseThrow();
  }

  @Test
  void leavesOneFileThatNamesItsFormat() throws IOException {
    Path file = lake.write("c.t", Kind.STATS, run("2026-01-01"));

    try (Stream<Path> files = Files.list(file.getParent())) {
      assertThat(files).containsExactly(file);
    }
    StoredFile stored = lake.read("c.t", Kind.STATS).listing().live().get(0).file();
    assertThat(ParquetFooter.read(lake.lake().storage(), stored).orElseThrow().keys())
        .containsEntry("secchi.format", "1");
  }

  @Test
  void aFailedWriteLeavesNothing() {
    assertThatThrownBy(
            () ->
                lake.lake()
                    .storage()
                    .put(
                        "folder/a.parquet",
                        scratch -> {
                          Files.writeString(scratch, "half");
                          throw new IOException("disk full");
                        }))
        .hasMessage("disk full");
    assertThat(lake.root().resolve("folder")).isEmptyDirectory();
  }

  @Test
  void refusesAColumnOfAnotherKind() {
    assertThatThrownBy(
            () -> lake.write("c.t", Kind.STATS, run("2026-01-01").with(Checks.OBSERVED, 1.0)))
        .hasMessageContaining("observed");
  }

  @Test
  void laterIdsSortHigher() {
    assertThat(Stream.generate(RunIds::next).limit(1000).toList())
        .isSorted()
        .doesNotHaveDuplicates();
  }

  private static Row named(Row row) {
    return row.with(RunColumns.CONNECTOR, "zoom").with(RunColumns.TABLE_NAME, "Meeting Logs");
  }

  private static <T> Row withExample(Row row, Column<T> column) {
    Object value =
        switch (column.type()) {
          case TEXT ->
              column.vocabulary().map(words -> words.words().get(0)).orElse("it's \"größer\" 🌊");
          case JSON -> "{\"a\": [1]}";
          case REAL -> Double.NaN;
          case COUNT -> Long.MAX_VALUE;
          case FLAG -> true;
          case BINARY -> ByteBuffer.wrap(new byte[] {0, -1, 7});
          case INTEGER -> Integer.MIN_VALUE;
          case DATE -> LocalDate.parse("1969-12-31");
          case LOCAL_TIME -> LocalDateTime.parse("2026-03-01T12:00:00.123");
          case TIME_OF_DAY -> LocalTime.parse("01:02:03.004");
          case INSTANT -> Instant.parse("2026-03-01T12:00:00.123456Z");
        };
    return row.with(column, column.valueClass().cast(value));
  }
}
