package io.secchi.catalog.read;

import io.secchi.catalog.ExceptionText;
import io.secchi.catalog.SecchiException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** Verifies the CRC-32 of a Parquet file's pages, which DuckDB's and Arrow's readers ignore. */
public final class PageChecksums {
  private static final int HEADER_BUFFER = 256;
  private static final int PAGE_BUFFER = 64 << 10;

  /** A file's bytes from some place on. */
  private interface Source {
    InputStream from(long offset, int buffer) throws IOException;
  }

  private PageChecksums() {}

  /**
   * Reads the row groups that have checksums whole, and a few page headers of the others.
   *
   * @throws SecchiException if a page is damaged
   */
  public static void verify(Path file, FileMetaData footer) throws IOException {
    List<ColumnMetaData> summed;
    try (FileChannel channel = FileChannel.open(file)) {
      summed = summed((offset, buffer) -> at(channel, offset, buffer), footer);
    }
    requireNone(summed.parallelStream().map(chunk -> fault(file, chunk)));
  }

  /** The same, of a small file that has been read whole. */
  static void verify(byte[] file, FileMetaData footer) {
    Source source =
        (offset, buffer) ->
            new HeapInputStream(file, Math.toIntExact(offset), file.length - (int) offset);
    requireNone(summed(source, footer).stream().map(chunk -> fault(source, chunk)));
  }

  private static void requireNone(Stream<Optional<String>> faults) {
    Optional<String> fault = faults.flatMap(Optional::stream).findFirst();
    if (fault.isPresent()) {
      throw SecchiException.unreadable(fault.get());
    }
  }

  private static List<ColumnMetaData> summed(Source file, FileMetaData footer) {
    List<ColumnMetaData> summed = new ArrayList<>();
    for (RowGroup group : footer.getRow_groups()) {
      List<ColumnMetaData> chunks =
          group.getColumns().stream()
              .map(ColumnChunk::getMeta_data)
              .filter(chunk -> chunk != null && chunk.getNum_values() > 0)
              .toList();
      if (!chunks.isEmpty() && haveChecksums(file, chunks)) {
        summed.addAll(chunks);
      }
    }
    return summed;
  }

  /** A writer sums all pages of a kind or none. Two data pages are tried, as one may be damaged. */
  private static boolean haveChecksums(Source file, List<ColumnMetaData> chunks) {
    LongStream dataPages =
        Stream.of(chunks.get(0), chunks.get(chunks.size() - 1))
            .mapToLong(ColumnMetaData::getData_page_offset);
    LongStream dictionary =
        chunks.stream()
            .filter(chunk -> ParquetFooter.firstPage(chunk) != chunk.getData_page_offset())
            .mapToLong(ParquetFooter::firstPage)
            .limit(1);
    return LongStream.concat(dataPages, dictionary).anyMatch(page -> hasChecksum(file, page));
  }

  private static boolean hasChecksum(Source file, long offset) {
    try {
      return Util.readPageHeader(file.from(offset, HEADER_BUFFER)).isSetCrc();
    } catch (IOException | RuntimeException e) {
      // With no checksum to go by, it is for the file's reader to accept or refuse it.
      return false;
    }
  }

  private static Optional<String> fault(Path file, ColumnMetaData chunk) {
    try (FileChannel channel = FileChannel.open(file)) {
      return fault((offset, buffer) -> at(channel, offset, buffer), chunk);
    } catch (IOException e) {
      return Optional.of(ExceptionText.describe(e));
    }
  }

  private static Optional<String> fault(Source file, ColumnMetaData chunk) {
    try {
      int size =
          (int) Math.max(HEADER_BUFFER, Math.min(PAGE_BUFFER, chunk.getTotal_compressed_size()));
      InputStream pages = file.from(ParquetFooter.firstPage(chunk), size);
      byte[] buffer = new byte[size];
      for (long values = 0; values < chunk.getNum_values(); ) {
        PageHeader page = Util.readPageHeader(pages);
        int crc = crc(pages, page.getCompressed_page_size(), buffer);
        if (page.isSetCrc() && page.getCrc() != crc) {
          return Optional.of(damaged(chunk) + ": its checksum does not match");
        }
        if (page.getType() == PageType.DATA_PAGE) {
          values += page.getData_page_header().getNum_values();
        } else if (page.getType() == PageType.DATA_PAGE_V2) {
          values += page.getData_page_header_v2().getNum_values();
        }
      }
      return Optional.empty();
    } catch (IOException | RuntimeException e) {
      return Optional.of(ParquetFooter.unsupported(e).orElse(damaged(chunk)));
    }
  }

  private static String damaged(ColumnMetaData chunk) {
    return "a page of column \"%s\" is damaged"
        .formatted(String.join(".", chunk.getPath_in_schema()));
  }

  private static int crc(InputStream page, int length, byte[] buffer) throws IOException {
    CRC32 crc = new CRC32();
    for (int left = length; left > 0; ) {
      int read = page.read(buffer, 0, Math.min(left, buffer.length));
      if (read < 0) {
        throw new EOFException();
      }
      crc.update(buffer, 0, read);
      left -= read;
    }
    return (int) crc.getValue();
  }

  private static InputStream at(FileChannel channel, long offset, int buffer) throws IOException {
    return new BufferedInputStream(Channels.newInputStream(channel.position(offset)), buffer);
  }
}
