package io.secchi.catalog.storage.s3;

import io.secchi.catalog.Causes;
import io.secchi.catalog.Folders;
import io.secchi.catalog.storage.OutageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This process's folder for objects on their way to or from S3, which only its user can read. It is
 * deleted at the exit or, after a kill, by the next process, which finds its lock free.
 */
final class Scratch {
  private static final Logger LOG = LoggerFactory.getLogger(Scratch.class);
  private static final String PREFIX = "secchi-s3-";
  private static final String LOCK = "lock";

  private record Held(Path folder, FileChannel lock) {}

  private static @Nullable Held held;
  private static long files;

  private Scratch() {}

  /** A path that nothing has. No part of it comes from a key, which could lead anywhere. */
  static synchronized Path newFile() {
    return folder().resolve(Long.toString(files++));
  }

  /** Refuses a download before it fills the disk. */
  static void requireRoom(long bytes) {
    try {
      long free = Files.getFileStore(folder()).getUsableSpace();
      if (bytes > free) {
        throw failure(
            String.format(
                Locale.ROOT,
                "they take %,d MB, and %,d MB are free",
                bytes / 1_000_000,
                free / 1_000_000));
      }
    } catch (IOException e) {
      throw failure(Causes.describe(e));
    }
  }

  static OutageException failure(String cause) {
    return new OutageException(
        "Cannot keep copies of S3 objects in %s: %s. Give another folder with SECCHI_JAVA_OPTS=-Djava.io.tmpdir=DIR."
            .formatted(parent(), cause));
  }

  static void delete(Path file) {
    try {
      Folders.delete(file);
    } catch (IOException | UncheckedIOException e) {
      LOG.debug("Cannot delete {}", file, e);
    }
  }

  private static synchronized Path folder() {
    // Cleaners of temporary folders do not know that a quiet server still needs its own.
    if (held == null || !Files.isDirectory(held.folder())) {
      try {
        Path folder = Files.createTempDirectory(parent(), PREFIX);
        // It gets its name once it is locked, so that nobody finds it free in between.
        Path fresh = folder.resolve("new");
        FileChannel lock =
            FileChannel.open(fresh, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        lock.lock();
        Files.move(fresh, folder.resolve(LOCK));
        if (held != null) {
          held.lock().close();
        }
        held = new Held(folder, lock);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
        deleteAbandoned(folder);
      } catch (IOException e) {
        throw failure(Causes.describe(e));
      }
    }
    return held.folder();
  }

  private static void deleteAbandoned(Path own) {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent(), PREFIX + "*")) {
      for (Path folder : folders) {
        if (!folder.equals(own) && isAbandoned(folder, own)) {
          delete(folder);
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      LOG.debug("Cannot look for abandoned copies", e);
    }
  }

  private static boolean isAbandoned(Path folder, Path own) {
    try {
      if (!Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
        return false;
      }
      try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
        return lock.tryLock() != null;
      }
    } catch (IOException e) {
      return false;
    }
  }

  private static Path parent() {
    return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
  }
}
