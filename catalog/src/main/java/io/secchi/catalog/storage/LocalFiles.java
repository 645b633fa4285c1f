package io.secchi.catalog.storage;

import java.io.IOException;
import java.nio.file.Path;

/**
 * Stored files on this machine's disk, where native readers can open them. Safe to share between
 * threads. Copies may be deleted once this is closed.
 */
public interface LocalFiles extends AutoCloseable {
  /**
   * Where one of the files lies.
   *
   * @throws IOException with the reason, if it could not be brought here
   */
  Path path(StoredFile file) throws IOException;

  /** Whether what has been read of a file, or has failed, is of the version that was listed. */
  boolean isCurrent(StoredFile file);

  /** Whether these are copies of whole objects, and not files that someone may still be filling. */
  boolean areCopies();

  @Override
  void close();
}
