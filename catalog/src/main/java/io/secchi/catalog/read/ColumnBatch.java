package io.secchi.catalog.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;

/**
 * Some decoded rows of one column, which go into a vector at once. Arrow's setters check the
 * vector's bounds several times for each value, which takes longer than decoding it.
 */
final class ColumnBatch {
  private static final int LARGEST_GUESS = 4 << 20;
  private static final int LARGEST_PIECE = 16 << 10;

  private final int rowCount;
  private final boolean isText;
  private final boolean[] present;

  /** The bits of each value, if the type has a fixed width. */
  private final long[] numbers;

  /** The values of text and binary columns. Rows may share one. */
  private final byte[][] texts;

  /** All of its rows are NULL at first. */
  ColumnBatch(FieldVector target, int rowCount) {
    this(target instanceof BaseVariableWidthVector, rowCount);
  }

  private ColumnBatch(boolean isText, int rowCount) {
    this.rowCount = rowCount;
    this.isText = isText;
    present = new boolean[rowCount];
    numbers = new long[isText ? 0 : rowCount];
    texts = new byte[isText ? rowCount : 0][];
  }

  void set(int row, long bits) {
    present[row] = true;
    numbers[row] = bits;
  }

  void set(int row, byte[] text) {
    present[row] = true;
    texts[row] = text;
  }

  void fill(byte[] text) {
    Arrays.fill(present, true);
    Arrays.fill(texts, text);
  }

  void copy(int row, ColumnBatch source, int sourceRow) {
    present[row] = source.present[sourceRow];
    if (isText) {
      texts[row] = source.texts[sourceRow];
    } else {
      numbers[row] = source.numbers[sourceRow];
    }
  }

  long number(int row) {
    return numbers[row];
  }

  boolean holds(int row, byte[][] wanted) {
    for (byte[] text : wanted) {
      if (Arrays.equals(texts[row], text)) {
        return true;
      }
    }
    return false;
  }

  boolean areEqual(int one, int other) {
    return present[one] == present[other]
        && (isText ? Arrays.equals(texts[one], texts[other]) : numbers[one] == numbers[other]);
  }

  void clear(int[] rows) {
    ColumnBatch nothing = new ColumnBatch(isText, 1);
    for (int row : rows) {
      copy(row, nothing, 0);
    }
  }

  ColumnBatch only(int[] rows) {
    ColumnBatch some = new ColumnBatch(isText, rows.length);
    for (int row = 0; row < rows.length; row++) {
      some.copy(row, this, rows[row]);
    }
    return some;
  }

  /** Adds the rows to a vector that has {@code offset} rows. */
  void appendTo(FieldVector target, int offset) {
    if (rowCount == 0) {
      return;
    }
    if (target instanceof BaseVariableWidthVector vector) {
      appendTexts(vector, offset);
    } else {
      appendNumbers((BaseFixedWidthVector) target, offset);
    }
    appendBits(target.getValidityBuffer(), offset, present);
  }

  /** Makes a vector, to which nothing has been added, one of NULLs. */
  static void fillWithNulls(FieldVector target, int rowCount) {
    if (target instanceof BaseVariableWidthVector texts) {
      // Its offsets are all zero already, and Arrow would write each one.
      reserve(texts, rowCount);
      texts.setLastSet(rowCount - 1);
    }
  }

  private static void reserve(BaseVariableWidthVector target, int rowCount) {
    while (target.getValueCapacity() < rowCount) {
      target.reallocValidityAndOffsetBuffers();
    }
  }

  private void appendTexts(BaseVariableWidthVector target, int offset) {
    reserve(target, offset + rowCount);
    int start = target.getOffsetBuffer().getInt((long) offset * Integer.BYTES);
    int[] ends = new int[rowCount];
    int end = start;
    for (int row = 0; row < rowCount; row++) {
      end = present[row] ? Math.addExact(end, texts[row].length) : end;
      ends[row] = end;
    }
    if (target.getByteCapacity() < end) {
      // The vector was sized for the rows that it will get, which are taken to be like these.
      long expected = (long) end * target.getValueCapacity() / (offset + rowCount);
      target.reallocDataBuffer(
          Math.max(
              Math.max(end, Math.min(2L * start, Integer.MAX_VALUE)),
              Math.min(expected, LARGEST_GUESS)));
    }
    appendData(target.getDataBuffer(), start, end - start);
    byte[] offsets = new byte[rowCount * Integer.BYTES];
    littleEndian(offsets).asIntBuffer().put(ends);
    target.getOffsetBuffer().setBytes((offset + 1L) * Integer.BYTES, offsets);
    target.setLastSet(offset + rowCount - 1);
  }

  /** In pieces, since rows that share a long text may make more than the heap should hold. */
  private void appendData(ArrowBuf target, long start, int length) {
    byte[] piece = new byte[Math.min(length, LARGEST_PIECE)];
    long at = start;
    int filled = 0;
    for (byte[] text : texts) {
      if (text == null) {
        continue;
      }
      if (text.length > piece.length - filled) {
        target.setBytes(at, piece, 0, filled);
        target.setBytes(at + filled, text);
        at += filled + text.length;
        filled = 0;
      } else {
        System.arraycopy(text, 0, piece, filled, text.length);
        filled += text.length;
      }
    }
    target.setBytes(at, piece, 0, filled);
  }

  private void appendNumbers(BaseFixedWidthVector target, int offset) {
    while (target.getValueCapacity() < offset + rowCount) {
      target.reAlloc();
    }
    if (target instanceof BitVector) {
      boolean[] flags = new boolean[rowCount];
      for (int row = 0; row < rowCount; row++) {
        flags[row] = numbers[row] != 0;
      }
      appendBits(target.getDataBuffer(), offset, flags);
      return;
    }
    int width = target.getTypeWidth();
    byte[] data = new byte[rowCount * width];
    ByteBuffer bytes = littleEndian(data);
    if (width == Long.BYTES) {
      bytes.asLongBuffer().put(numbers);
    } else {
      for (long number : numbers) {
        bytes.putInt((int) number);
      }
    }
    target.getDataBuffer().setBytes((long) offset * width, data);
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static void appendBits(ArrowBuf target, int offset, boolean[] bits) {
    int shift = offset % Byte.SIZE;
    byte[] bytes = new byte[(shift + bits.length + Byte.SIZE - 1) / Byte.SIZE];
    bytes[0] = target.getByte(offset / Byte.SIZE);
    for (int index = 0, bit = shift; index < bits.length; index++, bit++) {
      if (bits[index]) {
        bytes[bit >> 3] |= (byte) (1 << (bit & 7));
      }
    }
    target.setBytes(offset / Byte.SIZE, bytes);
  }
}
