package io.secchi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.LocalFolders;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** Measures the tables of the connector {@code c} through the command line. */
abstract class GateTestBase extends CommandTestBase {
  static final String DAILY = "tables: {t: {partitionBy: dt, roles: {required: id}%s}}";
  static final String GOOD = "SELECT 1 AS id";
  static final String BAD = "SELECT NULL::INT AS id";

  private int day;

  @BeforeEach
  void useTheLake() {
    environment.put("SECCHI_LAKE", lake.root().toString());
  }

  void load(String path, String query) throws IOException {
    Path target = lake.root().resolve("providers/c/" + path);
    Files.createDirectories(target.getParent());
    Files.move(
        lake.writeForeign("staged.parquet", query), target, StandardCopyOption.REPLACE_EXISTING);
  }

  void loadABadDayAndAGoodOne(String settings) throws IOException {
    configure(DAILY.formatted(settings));
    load("t/dt=1/a.parquet", BAD);
    load("t/dt=2/a.parquet", GOOD);
  }

  void delete(String path) throws IOException {
    LocalFolders.delete(lake.root().resolve(path));
  }

  void configure(String config) throws IOException {
    Files.writeString(
        Files.createDirectories(lake.root().resolve("taps")).resolve("c.yml"), config);
  }

  /** Measures a day later than the last time, and expects an exit status. */
  Outcome measure(int status, Object... more) {
    Outcome outcome =
        secchi(
            Stream.concat(
                    Stream.of("measure", "--at", LocalDate.of(2026, 6, 1).plusDays(day++)),
                    Arrays.stream(more))
                .toArray());
    assertThat(outcome.status()).as(outcome.out() + outcome.err()).isEqualTo(status);
    return outcome;
  }

  List<Row> rows(Kind kind) {
    return lake.read("c.t", kind).rows();
  }

  /** Every stored row and sample of a table. */
  String stored(String table) {
    return Arrays.stream(Kind.values()).map(kind -> lake.read(table, kind).rows()).toList()
        + secchi("query", "--format", "json", "SELECT * FROM history.error_samples").out();
  }

  /** Writes all rows of {@code c.t} anew, as another writer would have stored them. */
  void rewrite(UnaryOperator<Row> change) throws IOException {
    for (Kind kind : Kind.values()) {
      List<Row> rows = rows(kind);
      if (!rows.isEmpty()) {
        delete("providers_quality/c/t__" + kind.suffix());
        lake.write("c.t", kind, rows.stream().map(change).toArray(Row[]::new));
      }
    }
  }
}
