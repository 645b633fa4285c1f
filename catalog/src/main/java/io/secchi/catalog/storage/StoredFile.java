package io.secchi.catalog.storage;

import java.time.Instant;
import java.util.List;

/**
 * One version of a file. Two equal values are taken to have the same content.
 *
 * @param path from the lake's top, with {@code /} between its parts
 * @param version changes when the content does: a modification time or an ETag
 */
public record StoredFile(String path, long size, Instant modifiedAt, String version) {
  /** The deepest folder that holds all of these, of which there is at least one. */
  public static String commonFolder(List<StoredFile> files) {
    String folder = files.get(0).path();
    for (StoredFile file : files) {
      while (!folder.isEmpty() && !file.path().startsWith(folder + "/")) {
        folder = folder.substring(0, Math.max(0, folder.lastIndexOf('/')));
      }
    }
    return folder;
  }

  /** The same version of the file, known by another path. */
  public StoredFile at(String otherPath) {
    return new StoredFile(otherPath, size, modifiedAt, version);
  }

  /** The time is left out: a store's listing gives it more precisely than its other answers do. */
  @Override
  public boolean equals(Object other) {
    return other instanceof StoredFile file
        && path.equals(file.path)
        && size == file.size
        && version.equals(file.version);
  }

  @Override
  public int hashCode() {
    return 31 * path.hashCode() + version.hashCode();
  }

  /** The last part of the path. */
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
