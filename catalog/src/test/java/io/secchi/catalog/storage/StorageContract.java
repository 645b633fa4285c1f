package io.secchi.catalog.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every {@link Storage} must do. */
public abstract class StorageContract {
  private static final int WRITERS = 6;

  /** Empty at the start of each test. */
  protected Storage storage;

  @Test
  void listsFoldersAndFilesButNotTheirNamesakes() throws IOException {
    for (String path : List.of("t/b", "t/a/1", "t/a/_x/2", "t/_y", "t2/c", "t.parquet")) {
      put(path, "x");
    }

    assertThat(storage.folders("")).containsExactly("t", "t2");
    assertThat(storage.folders("t")).containsExactly("a");
    assertThat(paths(storage.filesIn("t"))).containsExactly("t/_y", "t/b");
    assertThat(paths(storage.filesIn(""))).containsExactly("t.parquet");
    assertThat(paths(storage.files("t", name -> name.startsWith("_"))))
        .containsExactly("t/a/1", "t/b");
    assertThat(paths(storage.files("t/a/_x", name -> name.startsWith("_"))))
        .containsExactly("t/a/_x/2");
    assertThat(storage.files("t.parquet", name -> false)).isEmpty();
  }

  @Test
  void whatDoesNotExistIsEmpty() throws IOException {
    assertThat(storage.folders("none")).isEmpty();
    assertThat(storage.files("none", name -> false)).isEmpty();
    assertThat(storage.find("none")).isEmpty();
    storage.delete("none");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a b",
        "a+b",
        "100%",
        "a%20b",
        "a%2Fb",
        "#1?x=y&z",
        "é 湖 🌊",
        "it's <\"x\">",
        "[*]",
        "a..b"
      })
  void anOddNameComesBackAsItWas(String name) throws IOException {
    String path = name + "/" + name;
    StoredFile file = put(path, name);

    assertThat(storage.folders("")).containsExactly(name);
    assertThat(storage.files(name, skipped -> false)).containsExactly(file);
    assertThat(text(file)).isEqualTo(name);
    assertThat(storage.uri(path).getPath()).endsWith("/" + path);
    assertThat(storage.address(path)).endsWith("/" + path);
    storage.delete(path);
    assertThat(storage.find(path)).isEmpty();
  }

  @Test
  void readsExactlyARange() throws IOException {
    StoredFile file = put("f", "0123456789");

    assertThat(storage.read(file, 3, 4)).asString(UTF_8).isEqualTo("3456");
    assertThat(storage.read(put("empty", ""), 0, 0)).isEmpty();
    assertThatIOException().isThrownBy(() -> storage.read(file, 8, 3));
    assertThatIOException().isThrownBy(() -> storage.read(file, 10, 1));
  }

  @Test
  void fetchesFilesOfAnySize() throws IOException {
    String large = "0123456".repeat(1_300_000);
    List<StoredFile> files = List.of(put("empty", ""), put("small", "s"), put("large", large));

    try (LocalFiles local = storage.fetch(files)) {
      assertThat(local.path(files.get(0))).isEmptyFile();
      assertThat(local.path(files.get(1))).hasContent("s");
      assertThat(Files.readString(local.path(files.get(2))).equals(large)).isTrue();
      assertThat(files).allMatch(local::isCurrent);
    }
  }

  @Test
  void aFileThatChangedOrVanishedIsNotCurrent() throws IOException {
    List<StoredFile> files = new ArrayList<>();
    for (int index = 0; index < 6; index++) {
      files.add(put("t/k=" + index + "/f", "old"));
    }
    assertThat(storage.areUnchanged(files)).isTrue();
    put(files.get(0).path(), "newer");
    storage.delete(files.get(5).path());

    assertThat(storage.areUnchanged(files.subList(1, 5))).isTrue();
    assertThat(storage.areUnchanged(files.subList(0, 5))).isFalse();
    assertThat(storage.areUnchanged(files.subList(1, 6))).isFalse();
    try (LocalFiles local = storage.fetch(files)) {
      assertThat(files).filteredOn(local::isCurrent).isEqualTo(files.subList(1, 5));
    }
  }

  @Test
  void aFailedWriteStoresNothing() throws IOException {
    assertThatIOException()
        .isThrownBy(
            () ->
                storage.put(
                    "t/f",
                    scratch -> {
                      Files.writeString(scratch, "half");
                      throw new IOException("no more");
                    }));

    assertThat(storage.files("", name -> false)).isEmpty();
  }

  @Test
  void ofSeveralWritersOfOnePathExactlyOneSucceeds() throws Exception {
    List<Boolean> stored =
        sideBySide(() -> storage.putIfAbsent("f", scratch -> Files.writeString(scratch, "same")));

    assertThat(stored).containsOnlyOnce(true);
  }

  @Test
  void noUpdateUndoesAnother() throws Exception {
    sideBySide(
        () -> {
          for (int round = 0; round < 3; round++) {
            append("f", "x");
          }
          return true;
        });

    assertThat(text("f")).isEqualTo("x".repeat(3 * WRITERS));
  }

  @Test
  void anUpdateMayKeepOrEmptyAFile() throws IOException {
    put("f", "old");
    storage.update("f", scratch -> Storage.Update.Outcome.UNCHANGED);
    assertThat(text("f")).isEqualTo("old");

    storage.update(
        "f",
        scratch -> {
          Files.createFile(scratch);
          return Storage.Update.Outcome.DELETED;
        });

    assertThat(text("f")).isEmpty();
  }

  protected StoredFile put(String path, String text) throws IOException {
    storage.put(path, scratch -> Files.writeString(scratch, text));
    return storage.find(path).orElseThrow();
  }

  protected void append(String path, String more) throws IOException {
    storage.update(
        path,
        scratch -> {
          Files.writeString(scratch, text(path) + more);
          return Storage.Update.Outcome.REPLACED;
        });
  }

  /** Empty if there is no such file. */
  protected String text(String path) throws IOException {
    Optional<StoredFile> file = storage.find(path);
    return file.isPresent() ? text(file.get()) : "";
  }

  protected String text(StoredFile file) throws IOException {
    return new String(storage.read(file, 0, (int) file.size()), UTF_8);
  }

  protected static List<String> paths(List<StoredFile> files) {
    return files.stream().map(StoredFile::path).toList();
  }

  private static List<Boolean> sideBySide(Callable<Boolean> writer) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
    try {
      List<Boolean> results = new ArrayList<>();
      for (Future<Boolean> result :
          threads.invokeAll(IntStream.range(0, WRITERS).mapToObj(index -> writer).toList())) {
        results.add(result.get());
      }
      return results;
    } finally {
      threads.shutdown();
    }
  }
}
