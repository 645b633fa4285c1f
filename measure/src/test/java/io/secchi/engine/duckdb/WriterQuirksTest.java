package io.secchi.engine.duckdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.table.Checks;
import io.secchi.engine.Engine;
import io.secchi.measure.ProviderLake;
import io.secchi.measure.engine.WriterQuirksContract;
import io.secchi.measure.run.TableResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageType;
import org.junit.jupiter.api.Test;

class WriterQuirksTest extends WriterQuirksContract {
  @Override
  protected Engine engine() {
    return lake.engine();
  }

  @Test
  void aCodecThatNoReaderHasIsUnsupported() throws IOException {
    ProviderLake.rewriteFooter(
        lake.table("t", "FROM range(9)"),
        footer -> ProviderLake.firstChunk(footer).setCodec(CompressionCodec.LZO));

    assertThat(lake.refusal())
        .contains("part-0.parquet cannot be read: it uses an unsupported")
        .doesNotContain("damaged");
  }

  @Test
  void anEncodingThatIsNewerThanTheReadersIsUnsupported() throws IOException {
    Path file = lake.table("t", "FROM range(9)");
    ProviderLake.rewriteFooter(
        file,
        footer ->
            ProviderLake.firstChunk(footer)
                .addToEncoding_stats(
                    new PageEncodingStats(PageType.DATA_PAGE, Encoding.BYTE_STREAM_SPLIT, 1)));
    // In Thrift's compact form, 0x15 starts a number, and its double follows: 9 becomes 40.
    Files.writeString(
        file,
        Files.readString(file, ISO_8859_1)
            .replace("\025\000\025\022\025\002\000", "\025\000\025\120\025\002\000"),
        ISO_8859_1);

    assertThat(lake.refusal())
        .contains("part-0.parquet cannot be read: it uses an unsupported encoding");
  }

  @Test
  void sqlNeverSeesRoundedDecimals() throws IOException {
    ProviderLake.rewriteFooter(
        lake.table("t", "SELECT 1::DECIMAL(38, 0) AS wide, 1 AS n"),
        footer ->
            footer
                .getSchema()
                .get(1)
                .setPrecision(39)
                .getLogicalType()
                .getDECIMAL()
                .setPrecision(39));
    lake.configure(
        "rules: [{code: W, column: n, checks: {sql: wide > 1}}, {code: N, column: n, checks: {sql: n > 1}}]");

    TableResult.Measured table = lake.measure();

    assertThat(ProviderLake.check(table, "W").get(Checks.MESSAGE)).contains("more than 38 digits");
    assertThat(ProviderLake.check(table, "N").get(Checks.OBSERVED)).isNotNull();
  }

  @Test
  void temporaryFilesLieWhereOnlyTheUserCanReadThem() throws Exception {
    try (DuckDbSession session = DuckDbSession.start(Map.of(), query -> {})) {
      String spill =
          session.ask(
              "SELECT current_setting('temp_directory')",
              rows -> rows.next() ? rows.getString(1) : "");
      for (Path path : List.of(Path.of(spill), session.newFile())) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path.getParent())))
            .isEqualTo("rwx------");
      }
    }
  }
}
