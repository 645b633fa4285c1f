package io.secchi.catalog.storage.s3;

import io.secchi.catalog.TerminalText;
import io.secchi.catalog.storage.LocalFiles;
import io.secchi.catalog.storage.ScratchFolder;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.RandomAccessFiles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A lake under a prefix of a bucket. A folder is there as long as some key starts with it. */
public final class S3Storage implements Storage {
  private static final Logger LOG = LoggerFactory.getLogger(S3Storage.class);

  /** Each lost race is another writer's success, so only a crowd uses these up. */
  private static final int UPDATE_ATTEMPTS = 100;

  /** As many ids as fit well within the 2 KB of an object's metadata. */
  private static final int REMEMBERED_WRITES = 32;

  private static final Set<S3Address> WARNED_OF = ConcurrentHashMap.newKeySet();

  /** The buckets that were found to keep the conditions of a write. */
  private static final Set<Object> TESTED = ConcurrentHashMap.newKeySet();

  private final S3Address root;
  private final S3Bucket bucket;

  /** What every path starts with, before the part that is below the root. */
  private final String lead;

  public S3Storage(S3Address root, S3Settings settings) {
    this(root, settings, "");
  }

  private S3Storage(S3Address root, S3Settings settings, String lead) {
    this.root = root;
    this.lead = lead;
    bucket = new S3Bucket(root.bucket(), settings);
  }

  /** A whole bucket, in which a path is a whole {@code s3://} address, and so fit for messages. */
  public static S3Storage byAddress(String bucket, S3Settings settings) {
    S3Address top = new S3Address(bucket, "");
    return new S3Storage(top, settings, top + "/");
  }

  /** Whether any key lies below a folder, or marks it. The bucket's own top always is one. */
  public boolean isFolder(String folder) {
    S3Address address = locate(folder);
    // Asked in any case, since that is how a missing bucket shows.
    return bucket.holdsAny(address.prefix()) || address.key().isEmpty();
  }

  /** Leaves the empty object that stands for a folder, as the S3 console does. */
  public void makeRoot() throws IOException {
    if (!isFolder("")) {
      store(root.prefix(), Files::createFile);
    }
  }

  @Override
  public List<String> folders(String folder) {
    S3Address address = locate(folder);
    int start = address.prefix().length();
    Set<String> names = new TreeSet<>();
    for (String key : bucket.list(address.prefix(), false, object -> {})) {
      names.add(key.substring(start, key.length() - 1));
    }
    if (names.remove("") && WARNED_OF.add(address)) {
      LOG.warn(
          "The keys under {}// are passed over, because a doubled slash names no folder. Rename them.",
          TerminalText.line(address.toString()));
    }
    return List.copyOf(names);
  }

  @Override
  public List<StoredFile> files(String folder, Predicate<String> skipped) {
    return list(folder, true, below -> Arrays.stream(below.split("/", -1)).noneMatch(skipped));
  }

  @Override
  public List<StoredFile> filesIn(String folder) {
    return list(folder, false, below -> true);
  }

  @Override
  public Optional<StoredFile> find(String path) throws IOException {
    return key(path).isEmpty()
        ? Optional.empty()
        : bucket.head(key(path)).map(head -> head.object().at(path));
  }

  @Override
  public byte[] read(StoredFile file, long offset, int length) throws IOException {
    if (length == 0) {
      return new byte[0];
    }
    DownloadCache.Key key = copyKey(file);
    Optional<Path> copy = DownloadCache.SHARED.use(key);
    if (copy.isEmpty()) {
      return bucket.get(key.key(), file.version(), offset, length);
    }
    try (RandomAccessFile content = new RandomAccessFile(copy.get().toFile(), "r")) {
      return RandomAccessFiles.read(content, offset, length);
    } finally {
      DownloadCache.SHARED.release(key);
    }
  }

  @Override
  public LocalFiles fetch(List<StoredFile> files) {
    return ObjectDownload.of(bucket, files, this::copyKey);
  }

  @Override
  public URI uri(String path) {
    return locate(path).uri();
  }

  @Override
  public String address(String path) {
    return locate(path).toString();
  }

  @Override
  public void put(String path, Content content) throws IOException {
    store(key(path), content);
  }

  @Override
  public boolean putIfAbsent(String path, Content content) throws IOException {
    Path scratch = S3TempFiles.newFile();
    try {
      content.writeTo(scratch);
      return putOver(Optional.empty(), path, scratch);
    } finally {
      ScratchFolder.delete(scratch);
    }
  }

  /**
   * An emptied file is stored, and not deleted: many stores ignore {@code If-Match} on a deletion,
   * which could then take another writer's change with it.
   */
  @Override
  public void update(String path, Update update) throws IOException {
    for (int attempt = 0; attempt < UPDATE_ATTEMPTS; attempt++) {
      Optional<S3Bucket.Head> before = bucket.head(key(path));
      Path scratch = S3TempFiles.newFile();
      try {
        Update.Outcome outcome = update.apply(scratch);
        if (outcome == Update.Outcome.UNCHANGED
            || (outcome == Update.Outcome.DELETED && before.isEmpty())
            || putOver(before, path, scratch)) {
          return;
        }
      } catch (IOException e) {
        // Reading fails when another writer gets in first, and that is just a lost race.
        if (bucket.head(key(path)).equals(before)) {
          throw e;
        }
      } finally {
        ScratchFolder.delete(scratch);
      }
    }
    throw new IOException("other writers keep changing it");
  }

  @Override
  public void requireConditionalWrites() {
    bucket.requireConditionalWrites(key(".data/condition-test-" + UUID.randomUUID()));
    TESTED.add(bucket.identity());
  }

  @Override
  public void delete(String path) throws IOException {
    bucket.delete(key(path));
  }

  @Override
  public Optional<Watcher> watch(String folder) {
    return Optional.empty();
  }

  @Override
  public String toString() {
    return root.toString();
  }

  /**
   * Stores a file if the path still holds what it did. When an answer is lost, the request is sent
   * again and is refused because of its own success. So each write leaves its id with the object,
   * and the next writer passes that on.
   */
  private boolean putOver(Optional<S3Bucket.Head> before, String path, Path content)
      throws IOException {
    if (!TESTED.contains(bucket.identity())) {
      requireConditionalWrites();
    }
    String id = UUID.randomUUID().toString();
    List<String> writes =
        Stream.concat(Stream.of(id), before.stream().flatMap(head -> head.writes().stream()))
            .limit(REMEMBERED_WRITES)
            .toList();
    try {
      bucket.putIf(key(path), content, before.map(head -> head.object().version()), writes);
      return true;
    } catch (S3Errors.Changed | NoSuchFileException e) {
      return bucket.head(key(path)).filter(now -> now.writes().contains(id)).isPresent();
    }
  }

  private List<StoredFile> list(String folder, boolean deep, Predicate<String> wanted) {
    String prefix = locate(folder).prefix();
    int top = root.prefix().length();
    List<StoredFile> files = new ArrayList<>();
    bucket.list(
        prefix,
        deep,
        object -> {
          String key = object.path();
          if (wanted.test(key.substring(prefix.length())) && !Storage.isFolderMarker(key)) {
            files.add(object.at(lead + key.substring(top)));
          }
        });
    // S3 sorts by UTF-8 bytes, and a directory bucket not at all.
    files.sort(Comparator.comparing(StoredFile::path));
    return files;
  }

  private void store(String key, Content content) throws IOException {
    Path scratch = S3TempFiles.newFile();
    try {
      content.writeTo(scratch);
      bucket.put(key, scratch);
    } finally {
      ScratchFolder.delete(scratch);
    }
  }

  private DownloadCache.Key copyKey(StoredFile file) {
    return new DownloadCache.Key(bucket.identity(), key(file.path()), file.version(), file.size());
  }

  private String key(String path) {
    return locate(path).key();
  }

  private S3Address locate(String path) {
    return root.child(path.substring(Math.min(lead.length(), path.length())));
  }
}
