package io.secchi.catalog.read;

import static java.util.Objects.requireNonNull;

import io.secchi.catalog.lake.LakeFolder;
import io.secchi.catalog.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.dataset.file.FileSystemDatasetFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/**
 * Decodes small, flat files from the heap, since Arrow's reader takes a millisecond to set up for
 * each. It gives the rows that {@link MultiFileScan} would give, or throws. What it throws is for
 * no user: that scan then reads the files, or says what is wrong with them.
 */
final class SmallFileScan implements AutoCloseable {
  /** From here on, what Arrow's reader spends on each file no longer counts. */
  static final int LARGEST_FILE = 1 << 20;

  /** Bounds what a damaged footer can have allocated. */
  private static final int MOST_ROWS = 1 << 20;

  private final SidecarDecoder decoder;
  private final List<Field> fields;

  /** By the column's place in the files. */
  private final Map<Integer, ColumnChunkReader> readers = new HashMap<>();

  private SmallFileScan(SidecarDecoder decoder, List<Field> fields) {
    this.decoder = decoder;
    this.fields = fields;
  }

  /** Fills {@code target} from files that have the same columns. */
  static List<DecodedSidecars.Part> decode(
      LocalFiles local,
      List<OpenedSidecar> files,
      Selection selection,
      VectorSchemaRoot target,
      BufferAllocator memory)
      throws IOException {
    ParquetFooter footer = files.get(0).footer();
    Schema stored = schema(files.get(0), local, memory);
    SidecarDecoder decoder = new SidecarDecoder(selection, stored, target);
    try (SmallFileScan scan = new SmallFileScan(decoder, stored.getFields())) {
      PageDecompressor decompressor = new PageDecompressor();
      for (Field field : decoder.storedFields()) {
        int place = stored.getFields().indexOf(field);
        SchemaElement column = footer.schema().get(1 + place);
        scan.readers.put(place, new ColumnChunkReader(column, field, decompressor, memory));
      }
      List<DecodedSidecars.Part> parts = new ArrayList<>();
      for (OpenedSidecar file : files) {
        byte[] bytes = file.bytes().orElseThrow();
        for (RowGroup group : file.rowGroups()) {
          scan.append(bytes, group, file.sidecar().folder());
        }
        parts.add(decoder.finishFile(file.sidecar()));
      }
      decoder.finish();
      return parts;
    }
  }

  @Override
  public void close() {
    readers.values().forEach(ColumnChunkReader::close);
  }

  private static Schema schema(OpenedSidecar file, LocalFiles local, BufferAllocator memory)
      throws IOException {
    if (file.bytes().isEmpty()) {
      throw new IOException("it is large");
    }
    Schema stored =
        FlatSchema.of(file.footer())
            .orElseThrow(() -> new IOException("it has an uncommon column"));
    if (file.footer().key(ParquetFooter.ARROW_SCHEMA_KEY).isPresent()) {
      List<Path> path = List.of(local.path(file.sidecar().file()));
      try (FileSystemDatasetFactory arrow = ArrowNative.parquet(path, memory)) {
        if (!FlatSchema.changesNoValue(arrow.inspect().getFields(), stored.getFields())) {
          throw new IOException("its Arrow schema gives a column another type");
        }
      }
    }
    return stored;
  }

  private void append(byte[] file, RowGroup group, LakeFolder folder) throws IOException {
    if (group.getNum_rows() > MOST_ROWS || group.getColumnsSize() != fields.size()) {
      throw new IOException("it has an uncommon row group");
    }
    int rowCount = Math.toIntExact(group.getNum_rows());
    Map<String, StoredColumn> columns = new HashMap<>();
    for (Map.Entry<Integer, ColumnChunkReader> reader : readers.entrySet()) {
      ColumnChunk chunk = group.getColumns().get(reader.getKey());
      if (chunk.isSetFile_path() || chunk.isSetCrypto_metadata()) {
        throw new IOException("a column lies elsewhere, or is encrypted");
      }
      columns.put(
          fields.get(reader.getKey()).getName(),
          reader.getValue().read(file, chunk.getMeta_data(), rowCount));
    }
    decoder.append(rowCount, name -> requireNonNull(columns.get(name)), folder);
  }
}
