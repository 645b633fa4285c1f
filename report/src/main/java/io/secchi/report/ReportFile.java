package io.secchi.report;

import static java.util.Objects.requireNonNull;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.LocalStorage;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.s3.S3Address;
import io.secchi.catalog.storage.s3.S3Settings;
import io.secchi.catalog.storage.s3.S3Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Optional;

/** Where a report goes. A reader sees the old file or the new one, and never a part. */
public final class ReportFile {
  @FunctionalInterface
  interface Content {
    void writeTo(Writer out) throws IOException;
  }

  private final Storage folder;
  private final String name;

  private ReportFile(Storage folder, String name) {
    this.folder = folder;
    this.name = name;
  }

  /** Follows a link, so that the file behind it is replaced. */
  public static ReportFile at(String location) {
    Optional<S3Address> object = S3Address.parse(location);
    if (object.isPresent()) {
      if (location.endsWith("/") || object.get().key().isEmpty()) {
        throw noFile(location);
      }
      return new ReportFile(
          S3Storage.byAddress(object.get().bucket(), S3Settings.UNSTATED), object.get().toString());
    }
    if (Storage.isUrl(location)) {
      throw SecchiException.invalid(
          "Cannot write the report to "
              + location
              + ", which is a URL. Give a local file, or s3://bucket/key.");
    }
    Path path = Path.of(location);
    if (location.endsWith("/") || (Files.exists(path) && !Files.isRegularFile(path))) {
      throw noFile(location);
    }
    try {
      Path real = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
      return new ReportFile(
          new LocalStorage(requireNonNull(real.getParent())), real.getFileName().toString());
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot write the report to " + location, e);
    }
  }

  /** A {@code file:} URI, which a terminal makes a link of, or an {@code s3://} address. */
  public String link() {
    return folder.isLocal() ? folder.uri(name).toString() : folder.address(name);
  }

  void replace(Content content) {
    try {
      folder.put(
          name,
          scratch -> {
            // Ctrl-C ends the JVM without unwinding this thread.
            scratch.toFile().deleteOnExit();
            try (Writer out = Files.newBufferedWriter(scratch)) {
              keepPermissions(scratch);
              content.writeTo(out);
            }
          });
    } catch (IOException | UncheckedIOException e) {
      throw SecchiException.unavailable("Cannot write the report to " + folder.address(name), e);
    }
  }

  private static SecchiException noFile(String location) {
    return SecchiException.invalid(
        "Cannot write the report to %s, which is a folder or a device. Give a file, such as report.html."
            .formatted(location));
  }

  /** A report holds sample rows, so one that was made private stays so. */
  private void keepPermissions(Path scratch) throws IOException {
    if (!folder.isLocal()) {
      return;
    }
    Path path = Path.of(folder.address(name));
    if (Files.exists(path)
        && Files.getFileAttributeView(path, PosixFileAttributeView.class) != null) {
      Files.setPosixFilePermissions(scratch, Files.getPosixFilePermissions(path));
    }
  }
}
