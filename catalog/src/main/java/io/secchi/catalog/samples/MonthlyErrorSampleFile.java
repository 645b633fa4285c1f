package io.secchi.catalog.samples;

import io.secchi.catalog.ExceptionText;
import io.secchi.catalog.read.ArrowNative;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.ColumnType;
import io.secchi.catalog.table.ErrorSamples;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RowVectors;
import io.secchi.catalog.write.ParquetRowWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.arrow.dataset.file.FileSystemDatasetFactory;
import org.apache.arrow.dataset.jni.NativeDataset;
import org.apache.arrow.dataset.jni.NativeScanner;
import org.apache.arrow.dataset.scanner.ScanOptions;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.VectorSchemaRootAppender;

/**
 * One month of samples in memory: those of its file, in the types that DQOps stores, and new ones.
 */
final class MonthlyErrorSampleFile implements AutoCloseable {
  private static final int BATCH_ROWS = 32 * 1024;
  private static final Schema STORED =
      new Schema(
          ErrorSamples.COLUMNS.stream()
              .map(column -> Field.nullable(column.name(), storedType(column.type())))
              .toList());

  private final BufferAllocator memory;
  private final List<VectorSchemaRoot> loaded = new ArrayList<>();
  private final List<Row> added = new ArrayList<>();

  MonthlyErrorSampleFile(BufferAllocator memory) {
    this.memory = memory;
  }

  /** Adds a file's rows. Columns that it lacks are NULL. */
  void load(Path file) throws IOException {
    try (FileSystemDatasetFactory factory = ArrowNative.parquet(List.of(file), memory)) {
      List<String> unknown =
          new ArrayList<>(factory.inspect().getFields().stream().map(Field::getName).toList());
      STORED.getFields().forEach(field -> unknown.remove(field.getName()));
      if (!unknown.isEmpty()) {
        throw new IOException(
            "it has columns that rewriting it would lose: " + String.join(", ", unknown));
      }
      try (NativeDataset dataset = factory.finish(STORED);
          NativeScanner scanner = dataset.newScan(new ScanOptions(BATCH_ROWS));
          ArrowReader batches = scanner.scanBatches()) {
        while (batches.loadNextBatch()) {
          keep(batches.getVectorSchemaRoot());
        }
      }
    } catch (RuntimeException e) {
      throw new IOException(ExceptionText.describe(e), e);
    }
  }

  boolean isEmpty() {
    return loaded.isEmpty() && added.isEmpty();
  }

  List<Row> rows() {
    return rows(ErrorSamples.COLUMNS).toList();
  }

  void add(List<Row> rows) {
    added.addAll(rows);
  }

  /** Removes the rows that meet a test of a few columns, and says whether there were any. */
  boolean removeIf(List<Column<?>> tested, Predicate<Row> test) {
    if (rows(tested).noneMatch(test)) {
      return false;
    }
    List<Row> kept = rows(ErrorSamples.COLUMNS).filter(test.negate()).toList();
    clear();
    add(kept);
    return true;
  }

  void clear() {
    loaded.forEach(VectorSchemaRoot::close);
    loaded.clear();
    added.clear();
  }

  void writeTo(Path path) throws IOException {
    try (ParquetRowWriter file =
        new ParquetRowWriter(path, ErrorSamples.COLUMNS, ParquetRowWriter.Layout.ERROR_SAMPLES)) {
      for (VectorSchemaRoot group : loaded) {
        file.addRowGroup(group.getRowCount(), column -> RowVectors.cells(column, group));
      }
      file.add(added);
      file.finish(Map.of());
    }
  }

  @Override
  public void close() {
    clear();
  }

  private Stream<Row> rows(List<Column<?>> atLeast) {
    return Stream.concat(
        loaded.stream().flatMap(group -> RowVectors.toRows(atLeast, group).stream()),
        added.stream());
  }

  /** Joins small batches, or each run would add a row group for good. */
  private void keep(VectorSchemaRoot batch) {
    if (batch.getRowCount() == 0) {
      return;
    }
    if (loaded.isEmpty() || lastLoaded().getRowCount() >= BATCH_ROWS) {
      loaded.add(VectorSchemaRoot.create(STORED, memory));
      lastLoaded().allocateNew();
    }
    VectorSchemaRootAppender.append(false, lastLoaded(), batch);
  }

  private VectorSchemaRoot lastLoaded() {
    return loaded.get(loaded.size() - 1);
  }

  private static ArrowType storedType(ColumnType type) {
    return switch (type) {
      case INSTANT -> new ArrowType.Timestamp(TimeUnit.MILLISECOND, "UTC");
      case LOCAL_TIME -> new ArrowType.Timestamp(TimeUnit.MILLISECOND, null);
      case TIME_OF_DAY -> new ArrowType.Time(TimeUnit.MILLISECOND, 32);
      default -> type.arrowType();
    };
  }
}
