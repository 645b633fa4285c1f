package io.secchi.table;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.OutageException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the table that a folder is a part of. Read by itself, it would count dead rows. */
final class EnclosingTables {
  static final String STREAM = "Spark streaming";

  /**
   * The tables of a warehouse share the folders above them, and each look is a request. The cache
   * has a class of its own since a process's first one searches every jar for a logger.
   */
  private static final class Remote {
    static final Cache<String, Optional<String>> KINDS =
        CacheBuilder.newBuilder().maximumSize(1000).expireAfterWrite(Duration.ofMinutes(1)).build();
  }

  private EnclosingTables() {}

  /** Throws if the folder or file lies in a table that has a log. */
  static void requireNone(Location inner) {
    boolean isLocal = inner instanceof LocalPath;
    Location at = isLocal ? inner.real() : inner;
    // A hidden folder, such as one for staging, is no part of the table around it.
    while (!TableDiscovery.isHidden(at.name()) && at.parent().isPresent()) {
      Location above = at.parent().get();
      Optional<String> kind =
          isLocal
              ? kindOf(above)
              : Remote.KINDS.asMap().computeIfAbsent(above.toString(), unused -> kindOf(above));
      if (kind.isPresent()) {
        throw SecchiException.invalid(
            "%s lies inside the %s table %s, whose log alone says which rows count. Measure that table."
                .formatted(inner, kind.get(), above));
      }
      at = above;
    }
  }

  /** The kind of log that a folder has itself. */
  static Optional<String> kindOf(Location folder) {
    try {
      // A folder on disk may have thousands of tables in it, and each of them asks.
      List<String> subfolders =
          folder instanceof LocalPath
              ? Stream.of(
                      TableFormat.DELTA_LOG,
                      TableFormat.ICEBERG_METADATA,
                      StreamSinkLog.FOLDER,
                      FolderListing.HUDI_LOG)
                  .filter(name -> folder.child(name).isFolder())
                  .toList()
              : folder.inside().folders("");
      if (subfolders.isEmpty()) {
        return Optional.empty();
      }
      if (subfolders.contains(StreamSinkLog.FOLDER)) {
        return Optional.of(STREAM);
      }
      return subfolders.contains(FolderListing.HUDI_LOG)
          ? Optional.of("Hudi")
          : TableFormat.of(folder.inside(), "", subfolders).map(TableFormat::toString);
    } catch (IOException | OutageException e) {
      // Access to a table seldom extends to all the folders above it.
      return Optional.empty();
    }
  }
}
