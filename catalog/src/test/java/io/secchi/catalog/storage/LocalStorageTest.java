package io.secchi.catalog.storage;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest extends StorageContract {
  @BeforeEach
  void open(@TempDir Path folder) {
    storage = new LocalStorage(folder);
  }
}
