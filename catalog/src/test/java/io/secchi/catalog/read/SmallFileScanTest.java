package io.secchi.catalog.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secchi.catalog.LakeLayout;
import io.secchi.catalog.LakeTestBase;
import io.secchi.catalog.ParquetFixtures;
import io.secchi.catalog.TestLake;
import io.secchi.catalog.lake.LakeFolder;
import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.lake.SidecarFolder;
import io.secchi.catalog.storage.LocalFiles;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RowVectors;
import io.secchi.catalog.table.Spc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the scan of small files accepts, Arrow's reader must read as the same rows. */
class SmallFileScanTest extends LakeTestBase {
  private static final String FILE = "c/t__checks/a.parquet";
  private static final int DAMAGED_FILES = Integer.getInteger("secchi.damagedFiles", 150);
  private static final String MANY_ROWS =
      """
      SELECT TIMESTAMPTZ '2026-03-01' + to_hours(n // 9) AS captured_at, 'run ' || n // 9 AS runId,
        if(n % 7 = 0, NULL, ['Pass', 'FAIL', 'odd', ''][n % 4 + 1]) AS check_status,
        if(n % 3 = 0, NULL, md5(n::VARCHAR) || 'é') AS message, n / 7 AS observed,
        (n % 300)::INTEGER AS threshold, if(n > 4000, n << 33, NULL) AS rows_failed,
        NULL::DOUBLE AS rows_checked, '{}'::JSON AS evidence_json, n % 2 = 0 AS extra
      FROM range(5000) AS t(n)""";

  private record Decoded(List<DecodedSidecars.Part> parts, List<Row> rows) {}

  private interface Scan {
    List<DecodedSidecars.Part> into(VectorSchemaRoot target) throws IOException;
  }

  @ParameterizedTest
  @ValueSource(strings = {"uncompressed", "snappy", "zstd"})
  void itAgreesOnWhatDuckDbWrites(String codec) throws IOException {
    lake.writeForeign(FILE, MANY_ROWS, "COMPRESSION " + codec, "ROW_GROUP_SIZE 2048");
    lake.writeForeign("c/t__checks/b.parquet", MANY_ROWS + " LIMIT 0");
    lake.writeForeign("c/t__checks/c.parquet", MANY_ROWS + " LIMIT 3 OFFSET 4500");

    assertThat(agreed(folder(Kind.CHECKS))).hasSize(5003);
  }

  @ParameterizedTest
  @ValueSource(strings = {"checks-v1", "checks-v2"})
  void itAgreesOnWhatPyarrowWrites(String fixture) throws IOException {
    copy(fixture);

    assertThat(agreed(folder(Kind.CHECKS))).hasSize(20);
  }

  @Test
  void itReadsWhatSecchiWrites() throws IOException {
    Row run = TestLake.run("2026-03-01T12:00");
    lake.write(
        "c.t",
        Kind.SPC,
        run.with(Spc.HAS_VIOLATIONS, true).with(Spc.POINT_COUNT, 3L),
        run.with(Spc.SERIES_ID, "row_count"),
        run.with(Spc.HAS_VIOLATIONS, false).with(Spc.MEAN, Double.NaN));

    assertThat(agreed(folder(Kind.SPC)))
        .map(row -> row.get(Spc.HAS_VIOLATIONS))
        .containsExactly(true, null, false);
  }

  @ParameterizedTest
  @ValueSource(strings = {"COMPRESSION gzip", "PARQUET_VERSION v2"})
  void whatItRefusesIsStillRead(String option) throws IOException {
    lake.writeForeign(FILE, MANY_ROWS, option);

    assertThatThrownBy(() -> small(open(folder(Kind.CHECKS)))).isInstanceOf(IOException.class);
    assertThat(lake.read("c.t", Kind.CHECKS).rows()).hasSize(5000);
  }

  @Test
  void aDurationIsNoCount() throws IOException {
    copy("duration");

    assertThat(lake.read("c.t", Kind.CHECKS).unreadable().values())
        .singleElement()
        .asString()
        .contains("has the type Duration");
  }

  @ParameterizedTest
  @ValueSource(strings = {"checks-v1", "checks-v2"})
  void itAcceptsNoDamageThatArrowRefuses(String fixture) throws IOException {
    Path file = copy(fixture);
    byte[] sound = Files.readAllBytes(file);
    Random random = new Random(1);
    List<String> disagreements = new ArrayList<>();
    int accepted = 0;

    for (int attempt = 0; attempt < DAMAGED_FILES; attempt++) {
      byte[] damaged = sound.clone();
      int at = random.nextInt(damaged.length);
      damaged[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      Files.write(file, damaged);
      List<OpenedSidecar> files;
      Decoded small;
      try {
        files = open(folder(Kind.CHECKS));
        small = small(files);
      } catch (IOException | RuntimeException refused) {
        continue;
      }
      accepted++;
      try {
        if (!arrow(files).equals(small)) {
          disagreements.add("byte " + at + ": other rows");
        }
      } catch (IOException | RuntimeException e) {
        disagreements.add("byte " + at + ": " + e.getMessage());
      }
    }

    assertThat(disagreements).isEmpty();
    assertThat(accepted).isStrictlyBetween(DAMAGED_FILES / 10, DAMAGED_FILES * 9 / 10);
  }

  private List<Row> agreed(LakeFolder folder) throws IOException {
    List<OpenedSidecar> files = open(folder);
    Decoded small = small(files);
    assertThat(small).isEqualTo(arrow(files));
    return small.rows();
  }

  private Decoded small(List<OpenedSidecar> files) throws IOException {
    try (LocalFiles local = lake.lake().storage().fetch(List.of())) {
      return decode(
          files,
          target ->
              SmallFileScan.decode(
                  local, files, Selection.of(columns(files)), target, lake.memory()));
    }
  }

  private Decoded arrow(List<OpenedSidecar> files) throws IOException {
    List<Sidecar> sidecars = files.stream().map(OpenedSidecar::sidecar).toList();
    try (LocalFiles local = lake.lake().storage().fetch(List.of())) {
      ParquetFooter footer = files.get(0).footer();
      return decode(
          files,
          target ->
              MultiFileScan.decode(
                  local, sidecars, footer, Selection.of(columns(files)), target, lake.memory()));
    }
  }

  private Decoded decode(List<OpenedSidecar> files, Scan scan) throws IOException {
    try (VectorSchemaRoot target =
        VectorSchemaRoot.create(Column.schema(columns(files)), lake.memory())) {
      return new Decoded(scan.into(target), RowVectors.toRows(columns(files), target));
    }
  }

  private List<OpenedSidecar> open(LakeFolder folder) throws IOException {
    Storage storage = lake.lake().storage();
    List<OpenedSidecar> files = new ArrayList<>();
    try (LocalFiles local = storage.fetch(List.of())) {
      for (Sidecar sidecar : SidecarFolderListing.of(storage, folder).live()) {
        files.add(OpenedSidecar.open(sidecar, storage, local).orElseThrow());
      }
    }
    return files;
  }

  private Path copy(String fixture) throws IOException {
    return ParquetFixtures.copy(fixture, lake.root().resolve(LakeLayout.CATALOG).resolve(FILE));
  }

  private static LakeFolder folder(Kind kind) {
    return SidecarFolder.of(TestLake.table("c.t"), kind);
  }

  private static List<Column<?>> columns(List<OpenedSidecar> files) {
    return files.get(0).sidecar().folder().kind().columns();
  }
}
