package io.secchi.cli;

import static io.secchi.catalog.TestLake.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Profiles;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Exports to a folder and to a DuckDB file, and what is refused before any target is opened. */
class ExportCommandTest extends ExportTestBase {
  private static final String CHECKS = "_secchi_checks_export.parquet";
  private static final String ANOMALIES = "_secchi_anomalies_export.parquet";
  private static final String PROFILES = "_secchi_field_profiles_export.parquet";

  @Test
  void aFolderAndAFileGetTheSameRows() throws Exception {
    Path folder = scratch.resolve("new/it's out");
    Path file = scratch.resolve("newer/it's; out?.duckdb");

    assertThat(export(folder).out())
        .isEqualToNormalizingNewlines(
            """
        Wrote _secchi_checks_export to %1$s: 2 rows.
        Wrote _secchi_anomalies_export to %1$s: 2 rows.
        Wrote _secchi_field_profiles_export to %1$s: 2 rows.
        """
                .formatted(folder));
    assertExports(file);

    assertThat(folder.toFile().list()).containsExactlyInAnyOrder(CHECKS, ANOMALIES, PROFILES);
    for (String name : List.of(CHECKS, ANOMALIES, PROFILES)) {
      assertThat(
              inFile(file, "SELECT t::VARCHAR, typeof(t) FROM " + name.replace(".parquet", " t")))
          .isEqualTo(read(folder.resolve(name), "t::VARCHAR, typeof(t)"));
    }
    assertThat(
            read(
                folder.resolve(CHECKS),
                "container.datastore.name, description, is_passing, first_asserted::VARCHAR"))
        .containsExactly(
            "hr " + AWKWARD + " false 2026-03-01 01:02:03.456789+00",
            "shop " + AWKWARD + " false 2026-03-01 01:02:03.456789+00");
    assertThat(
            read(
                folder.resolve(PROFILES),
                "name, mean, sum, min, hex(kll), histogram_buckets[1].value"))
        .containsExactly(
            "email null null null null ***MASKED***",
            "a\0b NaN -Infinity 0.30000000000000004 0041 x\0");
  }

  @Test
  void assetsTablesAndPrefixCanBeChosen() throws Exception {
    Path folder = scratch.resolve("out");
    lake.writeCutShort("hr/staff__anomalies/a.parquet");
    lake.writeCutShort("shop/orders__profiles/a.parquet");

    assertExports(folder, "--asset", "anomalies,checks", "--prefix", "é-1", "SHOP.orders");

    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("_é-1_anomalies_export.parquet", "_é-1_checks_export.parquet");
    assertThat(read(folder.resolve("_é-1_anomalies_export.parquet"), "container.name"))
        .containsExactly("orders");
    assertThat(read(folder.resolve("_é-1_checks_export.parquet"), "container.name"))
        .containsExactly("orders");
  }

  @Test
  void onlyIncludeMaskedShowsWhatMaskingHides() throws Exception {
    Path folder = scratch.resolve("out");
    assertExports(folder, "--include-masked");
    assertThat(read(folder.resolve(PROFILES), "histogram_buckets[1].value"))
        .containsExactly("zqx", "x\0");

    assertExports(folder);
    assertThat(read(folder.resolve(PROFILES), "histogram_buckets[1].value"))
        .containsExactly("***MASKED***", "x\0");
  }

  @Test
  void aFaultInTheLakeReplacesNothing() throws Exception {
    Path folder = scratch.resolve("out");
    assertExports(folder);
    addAnomaly("hr.staff", "second");

    Path cut = lake.writeCutShort("shop/orders__profiles/cut.parquet");
    assertError(export(folder), "incomplete", "shop/orders__profiles/cut.parquet");
    Files.delete(cut);
    lake.write(
        "shop.orders", Kind.PROFILES, run("2026-04-01").with(Profiles.HISTOGRAM_JSON, "[oops"));
    assertError(export(folder), "shop.orders has a histogram_json that is no JSON array");

    assertThat(read(folder.resolve(ANOMALIES), "count(*)")).containsExactly("2");
  }

  @Test
  void aFolderThatFailsHalfWayKeepsWholeFiles() throws Exception {
    Path folder = scratch.resolve("out");
    assertExports(folder);
    Files.delete(folder.resolve(ANOMALIES));
    Files.createDirectories(folder.resolve(ANOMALIES).resolve("in the way"));

    Outcome outcome = export(folder, "hr");

    assertError(outcome, ANOMALIES, "Only the files before it were replaced");
    assertThat(outcome.out()).contains("checks_export").hasLineCount(1);
    assertThat(read(folder.resolve(CHECKS), "count(*)")).containsExactly("1");
    assertThat(read(folder.resolve(PROFILES), "count(*)")).containsExactly("2");
    assertThat(folder.toFile().list()).hasSize(3);
  }

  @Test
  void aDuckDbFileKeepsItsOtherTablesAndChangesAllAtOnce() throws Exception {
    Path file = scratch.resolve("mine.duckdb");
    assertExports(file);
    change(
        file,
        "CREATE TABLE mine AS SELECT 42; CREATE VIEW queue AS SELECT uuid FROM _secchi_anomalies_export");
    addAnomaly("hr.staff", "second");
    assertExports(file);
    assertThat(inFile(file, "SELECT count(*), (FROM mine) FROM queue")).containsExactly("3 42");

    change(
        file,
        "DROP TABLE _secchi_field_profiles_export; CREATE VIEW _secchi_field_profiles_export AS FROM mine");
    addAnomaly("hr.staff", "third");
    assertError(export(file), "_secchi_field_profiles_export", "No table was replaced");
    assertThat(inFile(file, "SELECT count(*) FROM queue")).containsExactly("3");
  }

  @Test
  void aFileOfAnotherKindIsLeftAlone() throws Exception {
    for (String name : List.of("notes.duckdb", "notes.db")) {
      Path file = Files.writeString(scratch.resolve(name), "my notes");
      assertError(export(file), name, "DuckDB");
      assertThat(file).hasContent("my notes");
    }
  }

  @Test
  void wrongInputIsRefusedAndWritesNothing() throws Exception {
    Path folder = scratch.resolve("out");
    assertError(export(folder, "shop.order"), "Did you mean \"shop.orders\"?");
    assertError(export(folder, "--asset", "samples"), "--asset", "samples");
    assertError(export(folder, "--prefix", "../up"), "letters, digits");
    assertError(export(folder, "--prefix", "é".repeat(21)), "at most 40 bytes");
    assertError(export("gs://bucket/out"), "local folder");
    assertError(
        secchi("export", "--lake", Files.createDirectory(scratch.resolve("empty")), "--to", folder),
        "has no sidecars");
    assertThat(folder).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://127.0.0.1:%d/db?user=u&password=zqx.zqx",
        "jdbc:postgresql://127.0.0.1:%d/db;password=zqx zqx",
        "jdbc:postgresql://127.0.0.1:%d/db?password=zqx%%zz",
        "jdbc:postgresql://127.0.0.1:%d?password=zqx",
        "jdbc:postgresql://u:zqx.z/zqx@127.0.0.1:%d/db",
        "postgresql://u:zqx@127.0.0.1:%d/db",
        "u:zqx@127.0.0.1:%d/db",
        "host=127.0.0.1 port=%d password = 'zqx zqx'"
      })
  void noMessageHoldsAPassword(String form) throws Exception {
    // Bound and not listening, so that the port is this test's own and refuses every connection.
    try (Socket closed = new Socket()) {
      closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = form.formatted(closed.getLocalPort());
      Path folder = scratch.resolve("out");
      for (Outcome outcome :
          List.of(
              export(address),
              export(folder, address),
              export(folder, "--too=" + address),
              export(folder, "--asset", address),
              export(folder, "--prefix", address),
              secchi("export", "--lake", address, "--to", folder),
              secchi("exprot", "--to", address))) {
        assertError(outcome, "secchi: ");
        assertThat(outcome.out() + outcome.err()).doesNotContain("zqx");
      }
    }
  }

  private static List<String> read(Path parquet, String columns) throws SQLException {
    try (Connection connection = DuckDb.inMemory(Map.of())) {
      return rows(
          connection, "SELECT " + columns + " FROM " + SqlText.literal(parquet.toString()) + " t");
    }
  }

  private static List<String> inFile(Path file, String sql) throws SQLException {
    try (Connection connection = open(file)) {
      return rows(connection, sql);
    }
  }

  private static void change(Path file, String sql) throws SQLException {
    try (Connection connection = open(file)) {
      DuckDb.execute(connection, sql);
    }
  }

  private static Connection open(Path file) throws SQLException {
    Connection connection = DuckDb.inMemory(Map.of());
    DuckDb.execute(connection, "ATTACH " + SqlText.literal(file.toString()) + " AS db; USE db");
    return connection;
  }
}
