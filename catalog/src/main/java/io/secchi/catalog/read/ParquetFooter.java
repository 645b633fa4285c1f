package io.secchi.catalog.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secchi.catalog.ExceptionText;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;
import shaded.parquet.org.apache.thrift.transport.TMemoryBuffer;

/**
 * A Parquet file's footer, read directly because Arrow's reader can hide its keys.
 *
 * @param schema the file's columns, flattened depth first
 */
public record ParquetFooter(List<SchemaElement> schema, Map<String, String> keys, long rowCount) {
  /** Why a finished file that has none cannot be read. */
  public static final String MISSING =
      "it has no Parquet footer, so it was cut short or is not Parquet";

  public static final int MAGIC_BYTES = 4;

  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);
  private static final byte[] ENCRYPTED_MAGIC = "PARE".getBytes(UTF_8);

  /** A file ends with the footer's length and the magic. */
  private static final int TRAILER = Integer.BYTES + MAGIC_BYTES;

  static final int SHORTEST_FILE = MAGIC_BYTES + TRAILER;

  /** The key under which Arrow's writers keep the types that Parquet's cannot express. */
  static final String ARROW_SCHEMA_KEY = "ARROW:schema";

  /** Holds most footers whole, so that one read is enough. */
  private static final int FIRST_READ = 32 * 1024;

  private static final Pattern UNKNOWN_ENUM =
      Pattern.compile("Required field '(encoding|codec)' was not");

  static {
    // Thrift skips unknown fields by recursion, in footers and page headers. Arrow stops here too.
    TProtocolUtil.setMaxSkipDepth(64);
  }

  /**
   * Reads the footer; empty if the file does not end in one, or not yet.
   *
   * @throws SecchiException if the footer is damaged or encrypted
   */
  public static Optional<ParquetFooter> read(Storage storage, StoredFile file) throws IOException {
    return metadata(storage, file).map(ParquetFooter::of);
  }

  /** Like {@link #read}, with the row groups and their statistics. */
  public static Optional<FileMetaData> metadata(Storage storage, StoredFile file)
      throws IOException {
    if (file.size() < SHORTEST_FILE) {
      return Optional.empty();
    }
    int first = (int) Math.min(file.size(), FIRST_READ);
    byte[] tail = storage.read(file, file.size() - first, first);
    OptionalInt length = length(tail, file.size());
    if (length.isPresent() && length.getAsInt() + TRAILER > tail.length) {
      int whole = length.getAsInt() + TRAILER;
      byte[] start = storage.read(file, file.size() - whole, whole - first);
      tail = ByteBuffer.allocate(whole).put(start).put(tail).array();
    }
    return parse(tail, length);
  }

  /** The same, of a whole file that has at least {@link #SHORTEST_FILE} bytes. */
  static Optional<FileMetaData> metadata(byte[] file) {
    return parse(file, length(file, file.length));
  }

  /** The length of the footer in which a file ends, if it does. */
  private static OptionalInt length(byte[] tail, long fileSize) {
    if (endsWith(tail, ENCRYPTED_MAGIC)) {
      throw SecchiException.unreadable("it is encrypted");
    }
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt(tail.length - TRAILER);
    long room = Math.min(fileSize - MAGIC.length, Integer.MAX_VALUE) - TRAILER;
    // A file that is still being written may have stopped on the magic's four bytes by chance.
    return endsWith(tail, MAGIC) && length > 0 && length <= room
        ? OptionalInt.of(length)
        : OptionalInt.empty();
  }

  /** A whole Parquet file that has these columns, and no row. */
  public static byte[] withoutRows(FileMetaData metadata) throws IOException {
    return ArrayUtils.addAll(
        MAGIC, tail(metadata.deepCopy().setRow_groups(List.of()).setNum_rows(0)));
  }

  /** Makes a Parquet file of pages that lie between the magic's place and {@code end}. */
  public static void enclose(FileChannel pages, long end, FileMetaData metadata)
      throws IOException {
    Channels.newOutputStream(pages.position(0)).write(MAGIC);
    Channels.newOutputStream(pages.position(end)).write(tail(metadata));
  }

  /** The bytes that a file starts with. */
  public static byte[] magic() {
    return MAGIC.clone();
  }

  /** The bytes that follow a file's last page. */
  public static byte[] tail(FileMetaData metadata) throws IOException {
    ByteArrayOutputStream footer = new ByteArrayOutputStream();
    Util.writeFileMetaData(metadata, footer);
    return ByteBuffer.allocate(footer.size() + TRAILER)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(footer.toByteArray())
        .putInt(footer.size())
        .put(MAGIC)
        .array();
  }

  public Optional<String> key(String name) {
    return Optional.ofNullable(keys.get(name));
  }

  /** Whether the file has no columns and no rows, as pandas writes an empty frame. */
  public boolean isEmpty() {
    return schema.size() == 1 && rowCount == 0;
  }

  public boolean hasInt96() {
    return schema.stream().anyMatch(element -> element.getType() == Type.INT96);
  }

  /** Where a column chunk starts. Some writers state a dictionary at 0 when there is none. */
  public static long firstPage(ColumnMetaData chunk) {
    long dictionary = chunk.getDictionary_page_offset();
    return dictionary > 0
        ? Math.min(dictionary, chunk.getData_page_offset())
        : chunk.getData_page_offset();
  }

  /** Thrift reports an encoding or a codec that is newer than itself as a missing field. */
  static Optional<String> unsupported(Exception failure) {
    Matcher field = UNKNOWN_ENUM.matcher(ExceptionText.describe(failure));
    if (!field.find()) {
      return Optional.empty();
    }
    String what = field.group(1).equals("codec") ? "compression" : "encoding";
    return Optional.of("it uses an unsupported " + what + ". Write it with an older one");
  }

  private static Optional<FileMetaData> parse(byte[] tail, OptionalInt length) {
    if (length.isEmpty()) {
      return Optional.empty();
    }
    int size = length.getAsInt();
    try {
      // Parquet's own Util reads through a stream, a byte at a time, and interns every string.
      TConfiguration limits = new TConfiguration();
      limits.setMaxMessageSize(size);
      TMemoryBuffer footer = new TMemoryBuffer(limits, size);
      footer.write(tail, tail.length - TRAILER - size, size);
      FileMetaData metadata = new FileMetaData();
      metadata.read(new TCompactProtocol(footer));
      return Optional.of(metadata);
    } catch (TException | RuntimeException e) {
      throw SecchiException.unreadable(unsupported(e).orElse("its footer is damaged"), e);
    }
  }

  public static ParquetFooter of(FileMetaData metadata) {
    Map<String, String> keys = new HashMap<>();
    if (metadata.isSetKey_value_metadata()) {
      for (KeyValue entry : metadata.getKey_value_metadata()) {
        keys.put(entry.getKey(), Objects.requireNonNullElse(entry.getValue(), ""));
      }
    }
    // Some writers leave the file's own row count at zero.
    long rowCount = metadata.getRow_groups().stream().mapToLong(RowGroup::getNum_rows).sum();
    return new ParquetFooter(metadata.getSchema(), keys, rowCount);
  }

  private static boolean endsWith(byte[] bytes, byte[] end) {
    return Arrays.equals(bytes, bytes.length - end.length, bytes.length, end, 0, end.length);
  }
}
