package io.secchi.catalog.read;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * Part of an array, for Thrift. That reads one byte at a time, and the JDK's stream takes a lock
 * for each.
 */
final class HeapInputStream extends InputStream {
  private final byte[] bytes;
  private final int end;
  private int position;

  HeapInputStream(byte[] bytes, int offset, int length) {
    this.bytes = bytes;
    position = Objects.checkFromIndexSize(offset, length, bytes.length);
    end = offset + length;
  }

  @Override
  public int read() {
    return position < end ? Byte.toUnsignedInt(bytes[position++]) : -1;
  }

  @Override
  public int read(byte[] target, int offset, int most) {
    int length = Math.min(most, end - position);
    if (length == 1) {
      target[offset] = bytes[position];
    } else {
      System.arraycopy(bytes, position, target, offset, length);
    }
    position += length;
    return length == 0 && most > 0 ? -1 : length;
  }

  /** The next bytes, which must be there. They are not copied. */
  ByteBuffer take(int length) {
    position = Objects.checkFromIndexSize(position, length, end) + length;
    return ByteBuffer.wrap(bytes, position - length, length);
  }
}
