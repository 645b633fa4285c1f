package io.secchi.catalog.write;

import com.google.common.collect.Lists;
import com.google.common.io.CountingOutputStream;
import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.read.ParquetFooter;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Row;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows of catalog columns as a Parquet file. Most such files hold a few rows, and a run
 * writes nine for each table. DuckDB and Arrow each spend milliseconds on setting a file up; the
 * first cannot store times in milliseconds, and the second drops footer keys.
 */
public final class ParquetRowWriter implements Closeable {
  private static final int ROW_GROUP_ROWS = 128 * 1024;

  /** The forms in which rows are stored. */
  public enum Layout {
    /** Compressed, with times in microseconds. */
    SIDECAR,
    /** Uncompressed, with times in milliseconds, as DQOps stores them. */
    ERROR_SAMPLES
  }

  private final CountingOutputStream file;
  private final ColumnChunkWriter chunks;
  private final List<ParquetColumnType> columns;
  private final List<RowGroup> groups = new ArrayList<>();

  /** Starts a file, which is whole after {@link #finish}. */
  public ParquetRowWriter(Path path, List<Column<?>> columns, Layout layout) throws IOException {
    this.columns =
        columns.stream()
            .map(column -> new ParquetColumnType(column, layout == Layout.ERROR_SAMPLES))
            .toList();
    file =
        new CountingOutputStream(new BufferedOutputStream(Files.newOutputStream(path), 32 << 10));
    chunks = new ColumnChunkWriter(file, layout == Layout.SIDECAR);
    file.write(ParquetFooter.magic());
  }

  public void add(List<Row> rows) throws IOException {
    Row.requireWithin(Lists.transform(columns, ParquetColumnType::column), rows);
    for (List<Row> group : Lists.partition(List.copyOf(rows), ROW_GROUP_ROWS)) {
      addRowGroup(group.size(), column -> index -> group.get(index).get(column));
    }
  }

  /** {@code cells} gives a column's value in each row, as a {@link Row} would hold it. */
  public void addRowGroup(int rows, Function<Column<?>, IntFunction<@Nullable Object>> cells)
      throws IOException {
    List<ColumnChunk> written = new ArrayList<>();
    long bytes = 0;
    for (ParquetColumnType column : columns) {
      ColumnMetaData chunk = chunks.write(column, rows, cells.apply(column.column()));
      written.add(new ColumnChunk(0).setMeta_data(chunk));
      bytes += chunk.getTotal_uncompressed_size();
    }
    groups.add(new RowGroup(written, bytes, rows));
  }

  public void finish(Map<String, String> footerKeys) throws IOException {
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(new SchemaElement("schema").setNum_children(columns.size()));
    columns.forEach(column -> schema.add(column.declaration()));
    FileMetaData footer =
        new FileMetaData(1, schema, groups.stream().mapToLong(RowGroup::getNum_rows).sum(), groups)

            // parquet-java logs an exception for a writer that states no version.
            .setCreated_by("Secchi format version " + Sidecar.FORMAT)
            .setColumn_orders(
                Collections.nCopies(
                    columns.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    footerKeys.forEach(
        (key, value) -> footer.addToKey_value_metadata(new KeyValue(key).setValue(value)));
    file.write(ParquetFooter.tail(footer));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
