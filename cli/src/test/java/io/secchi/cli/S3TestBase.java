package io.secchi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secchi.catalog.Minio;
import io.secchi.catalog.S3Proxy;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Runs commands against MinIO, through a proxy that counts and breaks requests. */
abstract class S3TestBase extends PipelineTestBase {
  final Minio minio = Minio.shared();
  S3Proxy proxy;

  @BeforeEach
  void openProxy() throws IOException {
    proxy = new S3Proxy();
  }

  @AfterEach
  void closeProxy() throws IOException {
    proxy.close();
  }

  /** With no {@code =} above the files, as in a lake of {@link Minio}. */
  @Override
  Path path(String name) {
    return scratch.resolve("it's [a] é").resolve(name);
  }

  /** The output of a command that must succeed. */
  String ok(Object... arguments) {
    Outcome outcome = secchi(arguments);
    assertStatus(outcome, 0);
    return outcome.out();
  }

  /** Stores an object just before the next GET is answered. */
  void putDuringDownload(String address, String path, Path file) {
    proxy.next(
        1,
        S3Proxy.kind("GET"),
        (request, store) -> {
          minio.put(address, path, file);
          return store.answer();
        });
  }

  static List<String> keys(String address, String folder) {
    return Minio.storage(address).files(folder, name -> false).stream()
        .map(StoredFile::path)
        .toList();
  }

  static String text(String address, String path) throws IOException {
    Storage storage = Minio.storage(address);
    StoredFile file = storage.find(path).orElseThrow();
    return new String(storage.read(file, 0, (int) file.size()), UTF_8);
  }
}
