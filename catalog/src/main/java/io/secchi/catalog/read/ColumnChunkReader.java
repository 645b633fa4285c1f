package io.secchi.catalog.read;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.SizeStatistics;
import org.apache.parquet.format.Util;

/**
 * Reads the plain and dictionary pages of one flat column, in file after file. It throws at
 * whatever else it meets, and at anything that is out of bounds.
 */
final class ColumnChunkReader implements AutoCloseable {
  private static final int NO_DICTIONARY = -1;

  private final SchemaElement column;
  private final PageDecompressor decompressor;

  /** The chunk's dictionary, followed by the values of its plain pages. */
  private final FieldVector values;

  private int valueCount;
  private int dictionarySize;
  private int[] positions = new int[0];
  private int rowsRead;

  ColumnChunkReader(
      SchemaElement column, Field field, PageDecompressor decompressor, BufferAllocator memory) {
    this.column = column;
    this.decompressor = decompressor;
    values = field.createVector(memory);
    values.setInitialCapacity(1);
  }

  /** The result is valid until the next call. */
  StoredColumn read(byte[] file, ColumnMetaData chunk, int rowCount) throws IOException {
    require(chunk.getType() == column.getType() && chunk.getNum_values() == rowCount);
    require(!chunk.isSetSize_statistics() || fits(chunk.getSize_statistics()));
    int start = Math.toIntExact(ParquetFooter.firstPage(chunk));
    HeapInputStream pages =
        new HeapInputStream(file, start, Math.toIntExact(chunk.getTotal_compressed_size()));
    if (values instanceof BaseVariableWidthVector texts) {
      texts.setLastSet(-1);
    }
    valueCount = 0;
    dictionarySize = NO_DICTIONARY;
    positions = new int[rowCount];
    rowsRead = 0;
    for (boolean isFirst = true; rowsRead < rowCount; isFirst = false) {
      PageHeader header = Util.readPageHeader(pages);
      ByteBuffer page = pages.take(header.getCompressed_page_size());
      int size = header.getUncompressed_page_size();
      switch (header.getType()) {
        case DICTIONARY_PAGE -> {
          require(isFirst);
          readDictionary(
              header.getDictionary_page_header(),
              decompressor.decompress(chunk.getCodec(), page, size));
        }
        case DATA_PAGE ->
            readPage(
                header.getData_page_header(),
                decompressor.decompress(chunk.getCodec(), page, size));
        case DATA_PAGE_V2 ->
            readPage(header.getData_page_header_v2(), page, chunk.getCodec(), size);
        case INDEX_PAGE -> require(false);
      }
    }
    return new StoredColumn(values, positions, Math.max(0, dictionarySize));
  }

  @Override
  public void close() {
    values.close();
  }

  private void readDictionary(DictionaryPageHeader header, ByteBuffer page) throws IOException {
    Encoding encoding = header.getEncoding();
    require(encoding == Encoding.PLAIN || encoding == Encoding.PLAIN_DICTIONARY);
    require(!(values instanceof BitVector));
    readPlain(page, header.getNum_values());
    dictionarySize = valueCount;
  }

  private void readPage(DataPageHeader header, ByteBuffer page) throws IOException {
    require(!isOptional() || header.getDefinition_level_encoding() == Encoding.RLE);
    ByteBuffer levels = take(page, isOptional() ? page.getInt() : 0);
    readRows(header.getNum_values(), levels, header.getEncoding(), page);
  }

  /** This form of page leaves its levels uncompressed. */
  private void readPage(DataPageHeaderV2 header, ByteBuffer page, CompressionCodec codec, int size)
      throws IOException {
    require(header.getRepetition_levels_byte_length() == 0);
    require(header.getNum_rows() == header.getNum_values());
    ByteBuffer levels = take(page, header.getDefinition_levels_byte_length());
    ByteBuffer data =
        decompressor.decompress(
            header.isIs_compressed() ? codec : CompressionCodec.UNCOMPRESSED,
            page,
            size - levels.remaining());
    int present = readRows(header.getNum_values(), levels, header.getEncoding(), data);
    require(present == header.getNum_values() - header.getNum_nulls());
  }

  /** Returns how many of the rows are not NULL. */
  private int readRows(int count, ByteBuffer levels, Encoding encoding, ByteBuffer data)
      throws IOException {
    require(count >= 0 && count <= positions.length - rowsRead);
    int[] defined = isOptional() ? RleHybridDecoder.decode(levels, 1, count, 2) : null;
    int present = defined == null ? count : sum(defined);
    int firstPlain = valueCount;
    int[] indexes = null;
    if (encoding == Encoding.PLAIN) {
      readPlain(data, present);
    } else {
      require(encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY);
      require(dictionarySize != NO_DICTIONARY);
      indexes = RleHybridDecoder.decode(data, data.get(), present, dictionarySize);
    }
    for (int row = 0, next = 0; row < count; row++) {
      if (defined != null && defined[row] == 0) {
        positions[rowsRead++] = StoredColumn.NULL;
      } else {
        positions[rowsRead++] = indexes == null ? firstPlain + next++ : indexes[next++];
      }
    }
    return present;
  }

  private void readPlain(ByteBuffer data, int count) throws IOException {
    require(count >= 0);
    if (values instanceof BaseVariableWidthVector texts) {
      for (int index = 0; index < count; index++) {
        int length = data.getInt();
        require(length >= 0 && length <= data.remaining());
        texts.setSafe(
            valueCount + index, data.array(), data.arrayOffset() + data.position(), length);
        data.position(data.position() + length);
      }
    } else if (values instanceof BitVector flags) {
      for (int index = 0; index < count; index++) {
        int eight = data.get(data.position() + index / Byte.SIZE);
        flags.setSafe(valueCount + index, (eight >> (index % Byte.SIZE)) & 1);
      }
    } else if (values instanceof BaseFixedWidthVector numbers) {
      // Parquet and Arrow lay numbers out alike.
      long width = numbers.getTypeWidth();
      require(count * width <= data.remaining());
      while (numbers.getValueCapacity() < valueCount + count) {
        numbers.reAlloc();
      }
      numbers
          .getDataBuffer()
          .setBytes(
              valueCount * width,
              data.array(),
              data.arrayOffset() + data.position(),
              count * width);
      numbers
          .getValidityBuffer()
          .setOne(
              0L,
              Math.min(
                  (valueCount + count) / Byte.SIZE + 1L, numbers.getValidityBuffer().capacity()));
    } else {
      require(count == 0);
    }
    valueCount += count;
  }

  private boolean fits(SizeStatistics sizes) {
    int levels = sizes.getDefinition_level_histogramSize();
    return sizes.getRepetition_level_histogramSize() <= 1
        && (levels == 0 || levels == (isOptional() ? 2 : 1))
        && (!sizes.isSetUnencoded_byte_array_data_bytes()
            || values instanceof BaseVariableWidthVector);
  }

  private boolean isOptional() {
    return column.getRepetition_type() == FieldRepetitionType.OPTIONAL;
  }

  private void require(boolean expected) throws IOException {
    if (!expected) {
      throw new IOException("column " + column.getName() + " is damaged, or uncommonly encoded");
    }
  }

  private static int sum(int[] numbers) {
    int sum = 0;
    for (int number : numbers) {
      sum += number;
    }
    return sum;
  }

  private static ByteBuffer take(ByteBuffer bytes, int length) {
    ByteBuffer taken = bytes.slice(bytes.position(), length);
    bytes.position(bytes.position() + length);
    return taken;
  }
}
