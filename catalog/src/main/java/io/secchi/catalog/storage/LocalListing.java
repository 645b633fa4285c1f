package io.secchi.catalog.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BinaryOperator;

/** Gathers the files that are found below a folder, each once however many links lead to it. */
final class LocalListing {
  private final Path root;
  private final Map<Object, List<StoredFile>> byInode = new HashMap<>();

  LocalListing(Path root) {
    this.root = root;
  }

  static StoredFile describe(String path, BasicFileAttributes attributes) {
    Instant modifiedAt = attributes.lastModifiedTime().toInstant();
    String version = Long.toString(attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS));
    return new StoredFile(path, attributes.size(), modifiedAt, version);
  }

  /** {@code path} starts at the root. */
  void add(String path, BasicFileAttributes attributes) {
    if (!Storage.isFolderMarker(path)) {
      byInode
          .computeIfAbsent(
              Objects.requireNonNullElse(attributes.fileKey(), attributes.size()),
              unused -> new ArrayList<>())
          .add(describe(path, attributes));
    }
  }

  boolean isEmpty() {
    return byInode.isEmpty();
  }

  /** Sorted by path. */
  List<StoredFile> files() throws IOException {
    List<StoredFile> files = new ArrayList<>();
    for (List<StoredFile> alike : byInode.values()) {
      files.addAll(alike.size() == 1 ? alike : withoutAliases(alike));
    }
    files.sort(Comparator.comparing(StoredFile::path));
    return files;
  }

  /**
   * One path for each file that symbolic links lead to: that with the most Hive folders, which give
   * it columns, and then its own. Hard links are separate files, as tools that save space make
   * them.
   */
  private Collection<StoredFile> withoutAliases(List<StoredFile> files) throws IOException {
    Path top = root.toRealPath();
    Map<Path, StoredFile> chosen = new HashMap<>();
    for (StoredFile file : files) {
      Path path = root.resolve(file.path());
      Path real = Files.exists(path) ? path.toRealPath() : path;
      Comparator<StoredFile> preference =
          Comparator.comparingLong(
                  (StoredFile one) -> -one.path().chars().filter(unit -> unit == '=').count())
              .thenComparing(one -> !top.resolve(one.path()).equals(real))
              .thenComparing(StoredFile::path);
      chosen.merge(real, file, BinaryOperator.minBy(preference));
    }
    return chosen.values();
  }
}
