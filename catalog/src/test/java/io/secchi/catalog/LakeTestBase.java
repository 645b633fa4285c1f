package io.secchi.catalog;

import java.nio.file.Path;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty lake, under a path that needs quoting and escaping. */
public abstract class LakeTestBase {
  protected Path scratch;
  protected TestLake lake;

  @BeforeAll
  static void allowForABusyMachine() {
    Awaitility.setDefaultTimeout(Duration.ofMinutes(1));
  }

  @BeforeEach
  void openLake(@TempDir Path folder) throws Exception {
    scratch = folder;
    lake = new TestLake(folder.resolve("it's a lake #1 100% é"));
  }

  @AfterEach
  void closeLake() throws Exception {
    lake.close();
  }
}
