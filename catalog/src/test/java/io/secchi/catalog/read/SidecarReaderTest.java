package io.secchi.catalog.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.LakeTestBase;
import io.secchi.catalog.lake.ErrorSampleFolder;
import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Stats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class SidecarReaderTest extends LakeTestBase {
  private static final String FOLDER = "c/t__stats/";

  @Test
  void rowsStayWithTheirFilesInASharedScan() throws IOException {
    for (int file = 0; file < 30; file++) {
      lake.writeForeign(FOLDER + file + ".parquet", stats(file, file % 4 == 3 ? 70_000 : file % 4));
    }

    SidecarFolderRows read = lake.read("c.t", Kind.STATS);

    assertThat(read.files()).hasSize(30);
    for (SidecarFolderRows.FileRows file : read.files()) {
      long number = Long.parseLong(file.part().sidecar().file().name().replace(".parquet", ""));
      assertThat(file.rows()).hasSize(number % 4 == 3 ? 70_000 : (int) (number % 4));
      assertThat(file.rows()).allMatch(row -> row.require(Stats.ROW_COUNT) == number);
    }
  }

  @Test
  void filesWithOtherColumnNamesDoNotShareAScan() throws IOException {
    lake.writeForeign(FOLDER + "a.parquet", stats(1, 1));
    lake.writeForeign(FOLDER + "b.parquet", stats(2, 1).replace("row_count", "rowCount"));

    assertThat(counts()).containsExactlyInAnyOrder(1L, 2L);
  }

  @Test
  void aDamagedFileCostsOnlyItsOwnRows() throws IOException {
    for (int file = 0; file < 5; file++) {
      lake.writeForeign(FOLDER + file + ".parquet", stats(file, 1));
    }
    Path damaged = lake.root().resolve("providers_quality/" + FOLDER + "2.parquet");
    byte[] bytes = Files.readAllBytes(damaged);
    Arrays.fill(bytes, 4, 40, (byte) 0xFF);
    Files.write(damaged, bytes);

    assertThat(counts()).containsExactlyInAnyOrder(0L, 1L, 3L, 4L);
    assertThat(lake.read("c.t", Kind.STATS).unreadable())
        .hasSize(1)
        .allSatisfy(
            (file, cause) -> {
              assertThat(file.pathInFolder()).isEqualTo("2.parquet");
              assertThat(cause).doesNotContain(scratch.toString());
            });
  }

  @Test
  void aPageHeaderThatNestsWithoutEndIsUnreadable() throws IOException {
    Path file =
        lake.writeForeign(
            FOLDER + "a.parquet",
            "SELECT TIMESTAMP '2026-01-01' + to_seconds(range) AS captured_at FROM range(100000)",
            "COMPRESSION uncompressed");
    byte[] bytes = Files.readAllBytes(file);
    byte startOfAStruct = (byte) 0xFC;
    Arrays.fill(bytes, 4, 700_000, startOfAStruct);
    Files.write(file, bytes);

    assertThat(causes()).hasSize(1);
  }

  @Test
  void aFileWithNoFooterGetsAMinuteToBeFinished() throws IOException {
    Path file = lake.writeCutShort(FOLDER + "a.parquet");
    assertThat(causes())
        .containsExactly("it has no Parquet footer, so it was cut short or is not Parquet.");

    Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
    assertThat(causes()).isEmpty();
  }

  @Test
  void aNewerFormatIsNotGuessedAt() throws IOException {
    lake.writeForeign(FOLDER + "a.parquet", stats(1, 1), "KV_METADATA {'secchi.format': '2'}");

    assertThat(causes()).singleElement().asString().contains("format 2", "Upgrade Secchi");
  }

  @Test
  void aLinkToNowhereIsUnreadable() throws IOException {
    Path file = lake.writeForeign(FOLDER + "a.parquet", stats(1, 1));
    Files.createSymbolicLink(file.resolveSibling("b.parquet"), scratch.resolve("nowhere"));

    assertThat(causes()).containsExactly("no such file or folder.");
  }

  @Test
  @EnabledOnOs(OS.LINUX) // Other systems refuse such a name.
  void aNameThatIsNotUtf8IsUnreadableAndHoldsNothingUp() throws Exception {
    Path file = lake.writeForeign(FOLDER + "a.parquet", stats(1, 1));
    Process copy =
        new ProcessBuilder("sh", "-c", "cp a.parquet \"$(printf 'caf\\351.parquet')\"")
            .directory(file.getParent().toFile())
            .start();
    assertThat(copy.waitFor()).isZero();

    assertThat(counts()).containsExactly(1L);
    assertThat(causes()).containsExactly("its name is not UTF-8.");
  }

  @Test
  void hiddenAndOtherFilesAreIgnored() throws IOException {
    lake.writeForeign(FOLDER + "dt=old/deep/A.PARQUET", stats(1, 1));
    for (String name :
        List.of(".a.parquet", "_a.parquet", "_temporary/a.parquet", "a.parquet.crc")) {
      lake.writeForeign(FOLDER + name, stats(2, 1));
    }

    assertThat(counts()).containsExactly(1L);
  }

  @Test
  void theHighestGenerationReplacesWhatItLists() throws IOException {
    Path merged = lake.writeForeign(FOLDER + "old/merged.parquet", stats(1, 1));
    Path rewritten = lake.writeForeign(FOLDER + "rewritten.parquet", stats(2, 1));
    lake.writeForeign(FOLDER + "later.parquet", stats(3, 1));
    lake.writeForeign(FOLDER + "compact-9.parquet", stats(4, 1), replaces("[]"));
    lake.writeForeign(
        FOLDER + "compact-10.parquet",
        stats(5, 1),
        replaces(
            "[{\"path\": \"old/merged.parquet\", \"size\": %d}, {\"path\": \"rewritten.parquet\", \"size\": %d}]"
                .formatted(Files.size(merged), Files.size(rewritten) + 1)));

    assertThat(counts()).containsExactlyInAnyOrder(2L, 3L, 5L);
  }

  @Test
  void aNameAloneMakesNoGeneration() throws IOException {
    lake.writeForeign(FOLDER + "compact-1.parquet", stats(1, 1));
    lake.writeForeign(FOLDER + "compact-2.parquet", stats(2, 1), replaces("[]"));
    lake.writeForeign(FOLDER + "compact-3.parquet", stats(3, 1));

    assertThat(counts()).containsExactlyInAnyOrder(1L, 2L, 3L);
  }

  @Test
  void aGenerationWithAGarbledListIsUnreadableAndDoublesNothing() throws IOException {
    lake.writeForeign(FOLDER + "a.parquet", stats(1, 1));
    lake.writeForeign(FOLDER + "compact-1.parquet", stats(1, 1), replaces("[\"a.parquet\"]"));

    assertThat(counts()).containsExactly(1L);
    assertThat(causes()).singleElement().asString().contains("secchi.replaces");
  }

  @Test
  void everyRowIsSeenOnceWhileFilesAreReplaced() throws Exception {
    int generations = 25;
    lake.writeForeign(FOLDER + "compact-0.parquet", stats(7, 1), replaces("[]"));
    ExecutorService upkeep = Executors.newSingleThreadExecutor();
    Future<?> done =
        upkeep.submit(
            () -> {
              for (int number = 1; number <= generations; number++) {
                Path file =
                    lake.writeForeign(
                        FOLDER + "compact-" + number + ".parquet", stats(7, 1), replaces("[]"));
                Files.delete(file.resolveSibling("compact-" + (number - 1) + ".parquet"));
              }
              return null;
            });
    do {
      assertThat(counts()).containsExactly(7L);
    } while (!done.isDone());
    done.get();
    upkeep.shutdown();
  }

  @Test
  void aMonthOfSamplesThatWasReplacedSinceItWasListedIsNotPassedOver() throws IOException {
    String path = "c=c/t=s.t/m=2026-03-01/errorsamples.0.parquet";
    lake.writeSamples(path, "SELECT '1' AS id");
    List<Sidecar> listed =
        SidecarFolderListing.of(lake.lake().storage(), new ErrorSampleFolder("c=c", "t=s.t"))
            .live();
    lake.writeSamples(path, "SELECT range::VARCHAR AS id FROM range(100)");
    List<String> heard = new ArrayList<>();

    new SidecarReader(lake.lake().storage(), lake.memory())
        .read(
            listed,
            new SidecarReader.Listener() {
              @Override
              public void decoded(DecodedSidecars decoded) {
                heard.add("decoded");
              }

              @Override
              public void unreadable(Sidecar sidecar, String cause) {
                heard.add(cause);
              }

              @Override
              public void stillBeingWritten(Sidecar sidecar) {
                heard.add("being written");
              }

              @Override
              public void outdated(Sidecar sidecar) {
                heard.add("outdated");
              }
            });

    assertThat(heard).containsExactly("outdated");
  }

  private static String stats(long rowCount, int rows) {
    return "SELECT TIMESTAMP '2026-01-01' AS captured_at, %d::BIGINT AS row_count FROM range(%d)"
        .formatted(rowCount, rows);
  }

  private static String replaces(String json) {
    return "KV_METADATA {'secchi.replaces': '" + json + "'}";
  }

  private List<Long> counts() {
    return lake.read("c.t", Kind.STATS).rows().stream()
        .map(row -> row.get(Stats.ROW_COUNT))
        .toList();
  }

  private Collection<String> causes() {
    return lake.read("c.t", Kind.STATS).unreadable().values();
  }
}
