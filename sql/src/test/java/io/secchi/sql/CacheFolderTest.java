package io.secchi.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.secchi.catalog.LocalFolders;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.sql.cache.CacheDatabase;
import io.secchi.sql.cache.CacheSettings;
import io.secchi.sql.cache.SidecarCache;
import io.secchi.sql.request.Cancellation;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.schema.ScanDependency;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the cache keeps on disk, and how it gets over the loss of it. */
class CacheFolderTest extends CacheTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"halved", "zeroed", "scrambled", "deleted"})
  void aDamagedCacheCostsTimeOnly(String damage) throws IOException {
    lake.writeForeign(
        "c/t__stats/a.parquet",
        "SELECT TIMESTAMP '2026-01-01' + to_seconds(range) AS captured_at, md5(range::VARCHAR) AS run_id FROM range(40000)");
    String digest = "SELECT count(*), bit_xor(hash(run_id)) FROM history.stats";
    List<String> expected;
    try (TestEngine secchi = open()) {
      expected = secchi.rows(digest);
    }
    Path file = cacheFile();
    byte[] bytes = Files.readAllBytes(file);
    switch (damage) {
      case "halved" -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
      case "zeroed" -> Files.write(file, new byte[bytes.length]);
      case "scrambled" -> {
        Arrays.fill(bytes, bytes.length / 3, bytes.length / 2, (byte) 7);
        Files.write(file, bytes);
      }
      default -> Files.delete(file);
    }

    try (TestEngine secchi = open()) {
      assertThat(secchi.rows(digest)).isEqualTo(expected);
    }
  }

  @Test
  void cachesThatNobodyHasUsedForWeeksAreEmptied() throws IOException {
    Path otherVersion = scratch.resolve("cache").resolve(UUID.randomUUID().toString());
    Path old = leaveCache(otherVersion.resolve("slot-0"), 15);
    Path recent = leaveCache(otherVersion.resolve("slot-1"), 13);
    Path foreign = leaveCache(scratch.resolve("cache/notes/slot-0"), 15);

    try (TestEngine longRunning = open()) {
      assertThat(old).doesNotExist();
      assertThat(List.of(recent, foreign)).allMatch(Files::exists);

      Path inUse = cacheFile();
      age(inUse.getParent().getParent(), 15);
      open().close();
      assertThat(inUse).exists();
      assertThat(longRunning.rows(HISTORY)).isEmpty();
    }
  }

  private static Path leaveCache(Path slot, int days) throws IOException {
    Path file =
        Files.createFile(Files.createDirectories(slot.resolve("generation-1")).resolve("a"));
    age(slot, days);
    return file;
  }

  private static void age(Path slot, int days) throws IOException {
    Files.setLastModifiedTime(slot, FileTime.from(Instant.now().minus(Duration.ofDays(days))));
  }

  @Test
  void aCacheThatIsDeletedWhileInUseGoesOn() throws IOException {
    write("c.t", "2026-01-01", 1);
    try (TestEngine secchi = open()) {
      assertThat(secchi.rows(HISTORY)).containsExactly("1");
      LocalFolders.delete(scratch.resolve("cache"));

      write("c.t", "2026-01-02", 2);
      secchi.eventually(HISTORY, "1", "2");
    }
  }

  @Test
  void aCacheThatCannotBeMadeAnewFailsQueriesUntilItCan() throws IOException, SQLException {
    write("c.t", "2026-01-01", 1);
    Set<ScanDependency> nothing = Set.of();
    try (SidecarCache cache =
        SidecarCache.open(
            lake.lake(),
            TestEngine.cache(scratch.resolve("cache")),
            QueryLimits.DEFAULT,
            lake.memory())) {
      CacheDatabase failed = cache.await(nothing, new Cancellation());
      Path obstacle = scratch.resolve("cache");
      Files.move(obstacle, scratch.resolve("elsewhere"));
      Files.writeString(obstacle, "");
      cache.discard(failed);

      assertThatThrownBy(() -> cache.await(nothing, new Cancellation()))
          .hasMessageContaining("cannot update its cache");

      Files.delete(obstacle);
      await()
          .atMost(Duration.ofSeconds(30))
          .ignoreExceptions()
          .until(() -> !cache.await(nothing, new Cancellation()).equals(failed));
    }
  }

  @Test
  void withoutPreloadingOnlyWhatIsAskedForIsRead() throws IOException, SQLException {
    write("c.asked", "2026-01-01", 1);
    write("c.other", "2026-01-01", 2);
    CacheSettings lazy = new CacheSettings(scratch.resolve("cache"), Duration.ofMinutes(1), false);
    try (TestEngine secchi =
        new TestEngine(lake, new EngineSettings(lazy, QueryLimits.DEFAULT, false))) {
      assertThat(secchi.rows("SELECT row_count FROM history.stats WHERE table_name = 'asked'"))
          .containsExactly("1");
    }

    try (Connection cache = DuckDb.inFile(cacheFile(), Map.of());
        Statement statement = cache.createStatement();
        ResultSet files =
            statement.executeQuery("SELECT string_agg(table_name) FROM cache.files")) {
      assertThat(files.next()).isTrue();
      assertThat(files.getString(1)).isEqualTo("asked");
    }
  }

  @Test
  void aCacheFolderThatCannotBeMadeSaysWhatToDo() throws IOException {
    Path file = Files.writeString(scratch.resolve("cache"), "");

    assertThatThrownBy(this::open).hasMessageContainingAll(file.toString(), "--cache-dir");
  }

  private Path cacheFile() throws IOException {
    try (Stream<Path> files = Files.walk(scratch.resolve("cache"))) {
      return files.filter(file -> file.toString().endsWith(".duckdb")).findFirst().orElseThrow();
    }
  }
}
