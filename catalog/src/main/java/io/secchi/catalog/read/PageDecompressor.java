package io.secchi.catalog.read;

import io.airlift.compress.Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** Unpacks pages with the codecs that Parquet's writers choose by default. For one thread. */
final class PageDecompressor {
  /** Writers aim at 1 MiB. A damaged header must not be able to ask for the whole heap. */
  private static final int LARGEST_PAGE = 16 << 20;

  private final Decompressor snappy = new SnappyDecompressor();
  private @Nullable Decompressor zstd;
  private byte[] page = new byte[0];

  /** The result, which must have {@code size} bytes, is valid until the next call. */
  ByteBuffer decompress(CompressionCodec codec, ByteBuffer packed, int size) throws IOException {
    ByteBuffer plain = packed;
    if (codec != CompressionCodec.UNCOMPRESSED) {
      if (size > LARGEST_PAGE) {
        throw new IOException("a page has " + size + " bytes");
      }
      if (size > page.length) {
        page = new byte[size];
      }
      int from = packed.arrayOffset() + packed.position();
      int length = of(codec).decompress(packed.array(), from, packed.remaining(), page, 0, size);
      plain = ByteBuffer.wrap(page, 0, length);
    }
    if (plain.remaining() != size) {
      throw new IOException("a page is not of the size that its header states");
    }
    return plain.order(ByteOrder.LITTLE_ENDIAN);
  }

  private Decompressor of(CompressionCodec codec) throws IOException {
    if (codec == CompressionCodec.SNAPPY) {
      return snappy;
    }
    if (codec != CompressionCodec.ZSTD) {
      throw new IOException("a page is compressed with " + codec);
    }
    if (zstd == null) {
      zstd = new ZstdDecompressor();
    }
    return zstd;
  }
}
