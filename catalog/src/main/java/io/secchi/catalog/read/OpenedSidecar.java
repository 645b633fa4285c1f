package io.secchi.catalog.read;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.storage.LocalFiles;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * A file whose footer and checksums are sound.
 *
 * @param bytes all of it, if it is small
 */
record OpenedSidecar(
    Sidecar sidecar,
    ParquetFooter footer,
    List<RowGroup> rowGroups,
    long uncompressedBytes,
    Optional<byte[]> bytes) {
  private static final Pattern FORMAT = Pattern.compile("\\d{1,9}");

  /**
   * Empty if the file does not end in a footer, or not yet.
   *
   * @throws SecchiException if it is damaged, or of a newer format
   */
  static Optional<OpenedSidecar> open(Sidecar sidecar, Storage storage, LocalFiles local)
      throws IOException {
    StoredFile file = sidecar.file();
    Path path = local.path(file);
    byte[] bytes = isSmall(file) ? storage.readAll(file) : null;
    Optional<FileMetaData> metadata =
        bytes == null ? ParquetFooter.metadata(storage, file) : ParquetFooter.metadata(bytes);
    if (metadata.isEmpty()) {
      return Optional.empty();
    }
    ParquetFooter footer = ParquetFooter.of(metadata.get());
    requireKnownFormat(footer);
    if (bytes == null) {
      PageChecksums.verify(path, metadata.get());
    } else {
      PageChecksums.verify(bytes, metadata.get());
    }
    // For its refusal of a list that makes no sense.
    Optional<CompactedFile> unused = CompactedFile.of(sidecar, footer);
    List<RowGroup> groups = metadata.get().getRow_groups();
    long uncompressed = groups.stream().mapToLong(RowGroup::getTotal_byte_size).sum();
    return Optional.of(
        new OpenedSidecar(sidecar, footer, groups, uncompressed, Optional.ofNullable(bytes)));
  }

  int heldBytes() {
    return bytes.map(all -> all.length).orElse(0);
  }

  /** One that is too short for a footer is not read at all. */
  private static boolean isSmall(StoredFile file) {
    return file.size() >= ParquetFooter.SHORTEST_FILE && file.size() <= SmallFileScan.LARGEST_FILE;
  }

  private static void requireKnownFormat(ParquetFooter footer) {
    Optional<String> format = footer.key(Sidecar.FORMAT_KEY);
    if (format.isPresent()
        && (!FORMAT.matcher(format.get()).matches()
            || Integer.parseInt(format.get()) > Sidecar.FORMAT)) {
      throw SecchiException.unreadable(
          "it has sidecar format %s, and this Secchi reads formats up to %d. Upgrade Secchi"
              .formatted(format.get(), Sidecar.FORMAT));
    }
  }
}
