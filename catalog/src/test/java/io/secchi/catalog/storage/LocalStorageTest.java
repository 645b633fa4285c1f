package io.secchi.catalog.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import io.secchi.catalog.TestJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest extends StorageContract {
  @BeforeEach
  void open(@TempDir Path folder) {
    storage = new LocalStorage(folder);
  }

  @Test
  void twoProcessesMayEachWaitForAFolderThatTheOtherUpdates(@TempDir Path lake) throws Exception {
    List<String> command = TestJvm.command(CrossingWriter.class, lake);
    command.addAll(List.of(lake.toString(), "b", "a"));
    Process other = new ProcessBuilder(command).redirectErrorStream(true).start();
    try {
      CrossingWriter.main(new String[] {lake.toString(), "a", "b"});
      assertThat(other.inputReader().lines()).isEmpty();
    } finally {
      other.destroyForcibly();
    }

    assertThat(lake.resolve("a/from-b")).hasContent("b");
    assertThat(lake.resolve("b/from-a")).hasContent("a");
  }

  /** While both processes hold their own folders, a second thread of each asks for the other's. */
  static final class CrossingWriter {
    private CrossingWriter() {}

    public static void main(String[] arguments) throws Exception {
      Path lake = Path.of(arguments[0]);
      String own = arguments[1];
      String other = arguments[2];
      Storage storage = new LocalStorage(lake);
      FutureTask<Boolean> crossing =
          new FutureTask<>(() -> write(storage, other + "/from-" + own, own));
      storage.update(
          own + "/file",
          scratch -> {
            Files.createFile(lake.resolve(own + "-is-held"));
            await()
                .atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(5))
                .until(() -> Files.exists(lake.resolve(other + "-is-held")));
            new Thread(crossing).start();
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(300));
            return Storage.Update.Outcome.UNCHANGED;
          });
      crossing.get();
    }

    private static boolean write(Storage storage, String path, String text) throws IOException {
      storage.update(
          path,
          scratch -> {
            Files.writeString(scratch, text);
            return Storage.Update.Outcome.REPLACED;
          });
      return true;
    }
  }
}
