package io.secchi.catalog.storage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.util.concurrent.Striped;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.FileLockInterruptionException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** A lake in a folder. Symbolic links are followed, and a listing has each file once. */
public final class LocalStorage implements Storage {
  private static final Striped<Lock> FOLDER_LOCKS = Striped.lock(64);
  private static final long LOCK_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private final Path root;
  private final Optional<Object> rootIdentity;

  public LocalStorage(Path root) {
    this.root = root.toAbsolutePath().normalize();
    rootIdentity = identity(this.root);
  }

  @Override
  public List<String> folders(String folder) throws IOException {
    return entries(folder).stream()
        // What cannot be looked at may be a folder, and listing it will say what is wrong.
        .filter(entry -> Files.isDirectory(entry) || !Files.exists(entry))
        .map(entry -> entry.getFileName().toString())
        .sorted()
        .toList();
  }

  @Override
  public List<StoredFile> files(String folder, Predicate<String> skipped) throws IOException {
    Path top = resolve(folder);
    LocalListing listing = new LocalListing(root);
    Files.walkFileTree(
        top,
        EnumSet.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path entry, BasicFileAttributes attributes) {
            return isSkipped(entry) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path entry, BasicFileAttributes attributes) {
            if (!entry.equals(top) && !isSkipped(entry)) {
              listing.add(pathOf(entry), attributes);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path entry, IOException e) throws IOException {
            if (e instanceof NoSuchFileException || isSkipped(entry)) {
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }

          private boolean isSkipped(Path entry) {
            return !entry.equals(top) && skipped.test(entry.getFileName().toString());
          }
        });
    if (listing.isEmpty() && Files.notExists(top)) {
      requireAbsent(top);
    }
    return listing.files();
  }

  @Override
  public List<StoredFile> filesIn(String folder) throws IOException {
    String above = Storage.child(pathOf(resolve(folder)), "");
    LocalListing listing = new LocalListing(root);
    for (Path entry : entries(folder)) {
      attributes(entry)
          .filter(found -> !found.isDirectory())
          .ifPresent(found -> listing.add(above + entry.getFileName(), found));
    }
    return listing.files();
  }

  private List<Path> entries(String folder) throws IOException {
    try (Stream<Path> entries = Files.list(resolve(folder))) {
      return entries.toList();
    } catch (NoSuchFileException e) {
      requireAbsent(root.resolve(folder));
      return List.of();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  /**
   * Those of what a link leads to. One that leads nowhere is listed as itself, so that reading it
   * fails.
   */
  private static Optional<BasicFileAttributes> attributes(Path entry) throws IOException {
    try {
      BasicFileAttributes own =
          Files.readAttributes(entry, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      return Optional.of(
          own.isSymbolicLink() && Files.exists(entry)
              ? Files.readAttributes(entry, BasicFileAttributes.class)
              : own);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public Optional<StoredFile> find(String path) throws IOException {
    return attributes(resolve(path)).map(found -> LocalListing.describe(path, found));
  }

  @Override
  public byte[] read(StoredFile file, long offset, int length) throws IOException {
    try (FileChannel channel = FileChannel.open(resolve(file.path()))) {
      ByteBuffer bytes = ByteBuffer.allocate(length);
      while (bytes.hasRemaining()) {
        if (channel.read(bytes, offset + bytes.position()) < 0) {
          throw new EOFException("the file ends early");
        }
      }
      return bytes.array();
    }
  }

  @Override
  public LocalFiles fetch(List<StoredFile> files) {
    return new UncopiedLocalFiles(this);
  }

  @Override
  public URI uri(String path) {
    return root.resolve(path).toUri();
  }

  @Override
  public String address(String path) {
    return root.resolve(path).toString();
  }

  @Override
  public void put(String path, Content content) throws IOException {
    store(path, content, /* replace= */ true);
  }

  @Override
  public boolean putIfAbsent(String path, Content content) throws IOException {
    return store(path, content, /* replace= */ false);
  }

  @Override
  public void update(String path, Update update) throws IOException {
    Path target = root.resolve(path);
    Path folder = Files.createDirectories(target.getParent());
    Path lock = folder.resolve(".lock");
    // Closing any handle on a lock file releases the whole process's lock, so threads take turns
    // too.
    Lock turn = FOLDER_LOCKS.get(folder.toRealPath());
    turn.lock();
    try (FileChannel channel =
            FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock unused = lock(channel)) {
      Path scratch = scratchBeside(target);
      try {
        switch (update.apply(scratch)) {
          case UNCHANGED -> {}
          case DELETED -> Files.deleteIfExists(target);
          case REPLACED -> {
            sync(scratch);
            Files.move(scratch, target, StandardCopyOption.ATOMIC_MOVE);
          }
        }
        sync(folder);
      } finally {
        Files.deleteIfExists(scratch);
      }
    } finally {
      turn.unlock();
    }
  }

  /**
   * Asks again and again, and does not wait in the kernel. That knows only processes, and reports a
   * deadlock if each of two has one thread that holds a lock and another that waits for one.
   */
  private static FileLock lock(FileChannel channel) throws IOException {
    FileLock lock = channel.tryLock();
    for (; lock == null; lock = channel.tryLock()) {
      LockSupport.parkNanos(LOCK_PAUSE_NANOS);
      if (Thread.currentThread().isInterrupted()) {
        throw new FileLockInterruptionException();
      }
    }
    return lock;
  }

  @Override
  public void delete(String path) throws IOException {
    Files.deleteIfExists(root.resolve(path));
  }

  @Override
  public Optional<Watcher> watch(String folder) {
    FolderChangePoller times = new FolderChangePoller(root.resolve(folder));
    return Optional.of(() -> times.changed().stream().map(this::pathOf).collect(toSet()));
  }

  @Override
  public String toString() {
    return root.toString();
  }

  private boolean store(String path, Content content, boolean replace) throws IOException {
    Path target = root.resolve(path);
    Path folder = Files.createDirectories(target.getParent());
    Path scratch = scratchBeside(target);
    try {
      content.writeTo(scratch);
      sync(scratch);
      boolean published = publish(scratch, target, replace);
      sync(folder);
      return published;
    } finally {
      Files.deleteIfExists(scratch);
    }
  }

  private static boolean publish(Path scratch, Path target, boolean replace) throws IOException {
    if (replace) {
      Files.move(scratch, target, StandardCopyOption.ATOMIC_MOVE);
      return true;
    }
    try {
      // A rename would overwrite; a hard link is refused if the name is taken.
      Files.createLink(target, scratch);
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  private static Path scratchBeside(Path target) {
    return target.resolveSibling("." + UUID.randomUUID() + ".tmp");
  }

  /** Java lists a name that is not UTF-8 with U+FFFD in it, and under that name finds nothing. */
  private Path resolve(String path) throws IOException {
    Path entry = root.resolve(path);
    if (path.indexOf('\uFFFD') >= 0 && Files.notExists(entry)) {
      throw new IOException("its name is not UTF-8");
    }
    return entry;
  }

  /**
   * A folder that is out of reach, as on an unmounted volume, is a failure and not an empty one.
   */
  private void requireAbsent(Path folder) throws IOException {
    // Unmounting leaves another, empty folder in the root's place.
    if (!Files.isDirectory(root)
        || (!identity(root).equals(rootIdentity) && PathUtils.isEmptyDirectory(root))) {
      throw new IOException("the lake's folder is gone");
    }
    for (Path above = folder; above != null && above.startsWith(root); above = above.getParent()) {
      if (Files.isSymbolicLink(above) && Files.notExists(above)) {
        throw new IOException("the link " + pathOf(above) + " leads nowhere");
      }
    }
  }

  private static Optional<Object> identity(Path folder) {
    try {
      return Optional.ofNullable(Files.readAttributes(folder, BasicFileAttributes.class).fileKey());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private String pathOf(Path entry) {
    return root.relativize(entry).toString().replace(File.separatorChar, '/');
  }

  private static void sync(Path entry) throws IOException {
    try (FileChannel channel = FileChannel.open(entry)) {
      channel.force(true);
    }
  }
}
