package io.secchi.sql.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.secchi.catalog.ExceptionText;
import io.secchi.catalog.LocalFolders;
import io.secchi.catalog.SecchiException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A cache folder that this process has to itself. DuckDB allows one process a file, so each takes
 * the first slot that is free.
 */
final class LockedCacheFolder implements AutoCloseable {
  /** Closing any handle on a lock file frees the whole JVM's lock, so none is opened twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private static final Logger LOG = LoggerFactory.getLogger(LockedCacheFolder.class);
  private static final String GENERATION = "generation-";

  /** Long enough for a weekly job, or an older version that is still in use, to find its cache. */
  private static final Duration KEPT_UNUSED = Duration.ofDays(14);

  private final Path folder;
  private final FileChannel lock;

  private LockedCacheFolder(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  /** {@code key} names all that the cache's content depends on. */
  static LockedCacheFolder acquire(Path cacheDir, String key) throws IOException {
    UUID digest = UUID.nameUUIDFromBytes(key.getBytes(UTF_8));
    Path home = Files.createDirectories(cacheDir).toRealPath().resolve(digest.toString());
    createPrivate(home);
    for (int number = 0; ; number++) {
      Optional<LockedCacheFolder> slot =
          tryTake(Files.createDirectories(home.resolve("slot-" + number)));
      if (slot.isPresent()) {
        slot.get().noteUse();
        emptyUnused(requireNonNull(home.getParent()));
        return slot.get();
      }
    }
  }

  static SecchiException cannotKeep(Path cacheDir, Exception cause) {
    return new SecchiException(
        SecchiException.Category.UNAVAILABLE,
        "Cannot keep a cache in %s: %s. Give a writable folder with --cache-dir."
            .formatted(cacheDir, ExceptionText.describe(cause)),
        cause);
  }

  /** The folder of the database that was last in use, or of a new one. */
  Path currentGeneration() throws IOException {
    List<Path> generations = generations();
    return generations.size() == 1 ? generations.get(0) : newGeneration();
  }

  /**
   * Deletes the databases, and makes a folder for the next. It has a new name because queries may
   * still hold the old database open, and closing that removes files by their path.
   */
  Path newGeneration() throws IOException {
    empty();
    return Files.createDirectory(folder.resolve(GENERATION + UUID.randomUUID()));
  }

  @Override
  public void close() throws IOException {
    noteUse();
    lock.close();
    HELD.remove(folder);
  }

  /** On the folder, since setting a time opens a file, and closing the lock file would free it. */
  private void noteUse() {
    try {
      Files.setLastModifiedTime(folder, FileTime.from(Instant.now()));
    } catch (IOException e) {
      LOG.debug("Cannot note the use of {}", folder, e);
    }
  }

  /**
   * Frees the space of caches that an upgrade, or a lake that is gone, has left behind. Their lock
   * files stay, since two processes could otherwise each lock a file of that name.
   */
  private static void emptyUnused(Path cacheDir) {
    FileTime longAgo = FileTime.from(Instant.now().minus(KEPT_UNUSED));
    for (Path home : children(cacheDir, "*-*-*-*-*")) {
      for (Path folder : children(home, "slot-*")) {
        try {
          if (Files.getLastModifiedTime(folder).compareTo(longAgo) < 0) {
            Optional<LockedCacheFolder> free = tryTake(folder);
            if (free.isPresent()) {
              try (LockedCacheFolder slot = free.get()) {
                slot.empty();
              }
            }
          }
        } catch (IOException e) {
          LOG.debug("Cannot empty the unused cache {}", folder, e);
        }
      }
    }
  }

  /** None if the folder cannot be listed, as when it is another user's. */
  private static List<Path> children(Path folder, String glob) {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
      entries.forEach(children::add);
    } catch (IOException | DirectoryIteratorException e) {
      LOG.debug("Cannot list {}", folder, e);
    }
    children.removeIf(Files::isSymbolicLink);
    return children;
  }

  private static Optional<LockedCacheFolder> tryTake(Path folder) throws IOException {
    if (!HELD.add(folder)) {
      return Optional.empty();
    }
    FileChannel lock = null;
    boolean taken = false;
    try {
      lock =
          FileChannel.open(
              folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      taken = lock.tryLock() != null;
      return taken ? Optional.of(new LockedCacheFolder(folder, lock)) : Optional.empty();
    } finally {
      if (!taken) {
        IOUtils.closeQuietly(lock);
        HELD.remove(folder);
      }
    }
  }

  private void empty() throws IOException {
    for (Path generation : generations()) {
      LocalFolders.delete(generation);
    }
  }

  private List<Path> generations() throws IOException {
    createPrivate(requireNonNull(folder.getParent()));
    try (Stream<Path> entries = Files.list(Files.createDirectories(folder))) {
      return entries
          .filter(entry -> entry.getFileName().toString().startsWith(GENERATION))
          .toList();
    }
  }

  /** The cache holds the lake's rows, which other users of the machine may have no right to. */
  private static void createPrivate(Path folder) throws IOException {
    Files.createDirectories(folder);
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    }
  }
}
