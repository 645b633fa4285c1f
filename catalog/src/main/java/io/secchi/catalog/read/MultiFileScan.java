package io.secchi.catalog.read;

import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.dataset.file.FileSystemDatasetFactory;
import org.apache.arrow.dataset.jni.NativeDataset;
import org.apache.arrow.dataset.jni.NativeScanner;
import org.apache.arrow.dataset.scanner.ScanOptions;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** One pass of Arrow's Parquet reader over files that have the same columns. */
final class MultiFileScan {
  /** A column that Arrow adds on request: the position of the row's file in the scan. */
  private static final String FILE_INDEX = "__fragment_index";

  private static final int BATCH_ROWS = 32 * 1024;

  private MultiFileScan() {}

  /** Fills {@code target}, and throws if any of the files cannot be decoded. */
  static List<DecodedSidecars.Part> decode(
      LocalFiles local,
      List<Sidecar> files,
      ParquetFooter footer,
      Selection selection,
      VectorSchemaRoot target,
      BufferAllocator memory)
      throws IOException {

    List<Path> paths = new ArrayList<>();
    for (Sidecar sidecar : files) {
      paths.add(local.path(sidecar.file()));
    }

    try (FileSystemDatasetFactory factory = ArrowNative.parquet(paths, memory)) {
      SidecarDecoder decoder = new SidecarDecoder(selection, factory.inspect(), target);
      Schema wanted = PlainArrowTypes.of(decoder.storedFields());
      String[] columns =
          Stream.concat(wanted.getFields().stream().map(Field::getName), Stream.of(FILE_INDEX))
              .toArray(String[]::new);
      try (NativeDataset dataset = factory.finish(wanted);
          NativeScanner scanner =
              dataset.newScan(new ScanOptions(BATCH_ROWS, Optional.of(columns)));
          ArrowReader batches = scanner.scanBatches()) {
        List<DecodedSidecars.Part> parts = decode(batches, files, decoder);
        if (footer.hasInt96()) {
          Int96RangeCheck.require(paths, wanted.getFields());
        }
        return parts;
      }
    }
  }

  private static List<DecodedSidecars.Part> decode(
      ArrowReader batches, List<Sidecar> files, SidecarDecoder decoder) throws IOException {
    List<DecodedSidecars.Part> parts = new ArrayList<>();
    while (batches.loadNextBatch()) {
      VectorSchemaRoot batch = batches.getVectorSchemaRoot();
      if (batch.getRowCount() == 0) {
        continue;
      }
      // Batches come in the order of the files, and none spans two. An empty file has none.
      int index = ((IntVector) batch.getVector(FILE_INDEX)).get(0);
      if (index < parts.size()) {
        throw new IllegalStateException("Arrow read the files out of order");
      }
      while (parts.size() < index) {
        parts.add(decoder.finishFile(files.get(parts.size())));
      }
      decoder.append(
          batch.getRowCount(),
          name -> new StoredColumn(batch.getVector(name)),
          files.get(index).folder());
    }
    while (parts.size() < files.size()) {
      parts.add(decoder.finishFile(files.get(parts.size())));
    }
    decoder.finish();
    return parts;
  }
}
