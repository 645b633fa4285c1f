package io.secchi.catalog.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CountingOutputStream;
import io.airlift.compress.Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.IntFunction;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Writes column chunks, one after the other, as data pages of plain values with a checksum. */
final class ColumnChunkWriter {
  private static final int PAGE_BYTES = 1 << 20;

  /** On less, Zstandard takes longer to set up than Snappy takes to finish. */
  private static final int LEAST_BYTES_FOR_ZSTD = 32 << 10;

  private final CountingOutputStream file;
  private final boolean compresses;
  private final Compressor snappy = new SnappyCompressor();

  /** Of the page being filled: which rows are not NULL, and their values. */
  private final BitSet present = new BitSet();

  private final BitSet flags = new BitSet();
  private ByteBuffer values = littleEndian(4096);

  ColumnChunkWriter(CountingOutputStream file, boolean compresses) {
    this.file = file;
    this.compresses = compresses;
  }

  ColumnMetaData write(ParquetColumnType type, int rows, IntFunction<@Nullable Object> cells)
      throws IOException {
    ColumnMetaData chunk =
        new ColumnMetaData()
            .setType(type.physical())
            .setPath_in_schema(List.of(type.column().name()))
            .setEncodings(List.of(Encoding.PLAIN, Encoding.RLE))
            .setNum_values(rows)
            .setTotal_uncompressed_size(0)
            .setData_page_offset(file.getCount());
    LongSummaryStatistics integers = new LongSummaryStatistics();
    long nulls = rows;
    for (int row = 0; row < rows; ) {
      int first = row;
      int count = 0;
      for (; row < rows && values.position() < PAGE_BYTES; row++) {
        Object value = cells.apply(row);
        if (value != null) {
          present.set(row - first);
          add(type, value, count++, integers);
        }
      }
      if (type.physical() == Type.BOOLEAN) {
        room(bytesFor(count)).put(packed(flags, count));
      }
      nulls -= count;
      writePage(chunk, row - first);
    }
    Statistics statistics = new Statistics().setNull_count(nulls);
    if (integers.getCount() > 0) {
      statistics
          .setMin_value(plain(type, integers.getMin()))
          .setMax_value(plain(type, integers.getMax()));
    }
    return chunk
        .setStatistics(statistics)
        .setTotal_compressed_size(file.getCount() - chunk.getData_page_offset());
  }

  private void add(
      ParquetColumnType type, Object value, int position, LongSummaryStatistics integers) {
    if (value instanceof String text) {
      byte[] bytes = text.getBytes(UTF_8);
      room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
    } else if (value instanceof ByteBuffer bytes) {
      room(Integer.BYTES + bytes.remaining()).putInt(bytes.remaining()).put(bytes.duplicate());
    } else if (value instanceof Double number) {
      room(Double.BYTES).putDouble(number);
    } else if (value instanceof Boolean flag) {
      flags.set(position, flag);
    } else {
      long number = type.toInteger(value);
      integers.accept(number);
      putInteger(room(Long.BYTES), type, number);
    }
  }

  private void writePage(ColumnMetaData chunk, int rows) throws IOException {
    byte[] levels = definitionLevels(rows);
    byte[] page =
        littleEndian(Integer.BYTES + levels.length + values.position())
            .putInt(levels.length)
            .put(levels)
            .put(values.flip())
            .array();
    if (!chunk.isSetCodec()) {
      chunk.setCodec(codecFor(page.length));
    }
    byte[] stored =
        switch (chunk.getCodec()) {
          case SNAPPY -> compress(snappy, page);
          case ZSTD -> compress(new ZstdCompressor(), page);
          default -> page;
        };
    CRC32 checksum = new CRC32();
    checksum.update(stored);
    long start = file.getCount();
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, page.length, stored.length)
            .setCrc((int) checksum.getValue())
            .setData_page_header(
                new DataPageHeader(rows, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
        file);
    chunk.setTotal_uncompressed_size(
        chunk.getTotal_uncompressed_size() + (file.getCount() - start) + page.length);
    file.write(stored);
    present.clear();
    flags.clear();
    values.clear();
  }

  /** A single bit-packed run. Its header is a varint of its length in bytes, with a 1 appended. */
  private byte[] definitionLevels(int rows) {
    ByteArrayOutputStream run = new ByteArrayOutputStream();
    int header = (bytesFor(rows) << 1) | 1;
    for (; header > 0x7f; header >>>= 7) {
      run.write(header | 0x80);
    }
    run.write(header);
    run.writeBytes(packed(present, rows));
    return run.toByteArray();
  }

  private CompressionCodec codecFor(int firstPageBytes) {
    if (!compresses) {
      return CompressionCodec.UNCOMPRESSED;
    }
    return firstPageBytes < LEAST_BYTES_FOR_ZSTD ? CompressionCodec.SNAPPY : CompressionCodec.ZSTD;
  }

  private ByteBuffer room(int bytes) {
    if (values.remaining() < bytes) {
      values = littleEndian(2 * values.position() + bytes).put(values.flip());
    }
    return values;
  }

  private static byte[] compress(Compressor compressor, byte[] page) {
    byte[] compressed = new byte[compressor.maxCompressedLength(page.length)];
    return Arrays.copyOf(
        compressed, compressor.compress(page, 0, page.length, compressed, 0, compressed.length));
  }

  private static ByteBuffer plain(ParquetColumnType type, long number) {
    return putInteger(littleEndian(Long.BYTES), type, number).flip();
  }

  private static ByteBuffer putInteger(ByteBuffer to, ParquetColumnType type, long number) {
    return type.physical() == Type.INT32 ? to.putInt(Math.toIntExact(number)) : to.putLong(number);
  }

  private static byte[] packed(BitSet bits, int count) {
    return Arrays.copyOf(bits.toByteArray(), bytesFor(count));
  }

  private static int bytesFor(int bits) {
    return (bits + Byte.SIZE - 1) / Byte.SIZE;
  }

  private static ByteBuffer littleEndian(int capacity) {
    return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
  }
}
