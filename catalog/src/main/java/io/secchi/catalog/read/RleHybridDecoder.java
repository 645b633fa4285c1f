package io.secchi.catalog.read;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Parquet's mix of repeated and bit-packed runs, which holds NULLs and dictionary indexes.
 * parquet-java's decoder fills a run that is cut short with zeros, which would serve a damaged file
 * as values.
 */
final class RleHybridDecoder {
  private static final int VALUES_PER_GROUP = 8;

  private RleHybridDecoder() {}

  /** Reads {@code count} values, and throws unless all are there and less than {@code limit}. */
  static int[] decode(ByteBuffer runs, int bitWidth, int count, int limit) throws IOException {
    if (bitWidth < 0 || bitWidth >= Integer.SIZE) {
      throw new IOException("a run has values of " + bitWidth + " bits");
    }
    int[] values = new int[count];
    for (int from = 0, to; from < count; from = to) {
      int header = varint(runs);
      boolean isPacked = (header & 1) == 1;
      int length = isPacked ? Math.multiplyExact(header >>> 1, VALUES_PER_GROUP) : header >>> 1;
      if (length == 0) {
        throw new IOException("a run is empty");
      }
      to = from + Math.min(length, count - from);
      if (isPacked) {
        int end = Math.addExact(runs.position(), Math.multiplyExact(header >>> 1, bitWidth));
        unpack(runs, bitWidth, values, from, to);
        runs.position(end);
      } else {
        Arrays.fill(values, from, to, repeated(runs, bitWidth));
      }
    }
    for (int value : values) {
      if (value < 0 || value >= limit) {
        throw new IOException("a run holds " + value + ", and its limit is " + limit);
      }
    }
    return values;
  }

  private static void unpack(ByteBuffer packed, int bitWidth, int[] values, int from, int to) {
    long bits = 0;
    int bitCount = 0;
    for (int index = from; index < to; index++) {
      for (; bitCount < bitWidth; bitCount += Byte.SIZE) {
        bits |= Byte.toUnsignedLong(packed.get()) << bitCount;
      }
      values[index] = (int) (bits & ((1L << bitWidth) - 1));
      bits >>>= bitWidth;
      bitCount -= bitWidth;
    }
  }

  private static int repeated(ByteBuffer runs, int bitWidth) {
    int value = 0;
    for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
      value |= Byte.toUnsignedInt(runs.get()) << shift;
    }
    return value;
  }

  private static int varint(ByteBuffer runs) throws IOException {
    long value = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += 7) {
      byte next = runs.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return Math.toIntExact(value);
      }
    }
    throw new IOException("a run's length does not end");
  }
}
