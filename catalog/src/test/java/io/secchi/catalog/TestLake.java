package io.secchi.catalog;

import static java.util.stream.Collectors.joining;

import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.lake.SidecarFolder;
import io.secchi.catalog.read.SidecarFolderRows;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.write.SidecarWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.duckdb.DuckDBConnection;

/** A lake in a temporary folder, filled as Secchi would or as another program might. */
public final class TestLake implements AutoCloseable {
  private final Path root;
  private final BufferAllocator memory = new RootAllocator();
  private final Lake lake;
  private final SidecarWriter writer;
  private final DuckDBConnection foreignWriter;

  public TestLake(Path root) throws IOException, SQLException {
    this.root = Files.createDirectories(root);
    lake = Lake.open(root.toString());
    writer = new SidecarWriter(lake.storage());
    foreignWriter = DuckDb.shared();
  }

  /** Parses {@code connector.table}. */
  public static TableName table(String name) {
    int dot = name.indexOf('.');
    return new TableName(name.substring(0, dot), name.substring(dot + 1));
  }

  /** The start of a row of the run at an ISO 8601 time. */
  public static Row run(String capturedAt) {
    return Row.EMPTY.with(RunColumns.CAPTURED_AT, Timestamps.parse(capturedAt).orElseThrow());
  }

  public Path root() {
    return root;
  }

  public Lake lake() {
    return lake;
  }

  public BufferAllocator memory() {
    return memory;
  }

  /** Writes a sidecar with Secchi's writer. */
  public Path write(String table, Kind kind, Row... rows) {
    return root.resolve(writer.write(table(table), kind, List.of(rows)));
  }

  /**
   * Has DuckDB write a query's result, as a program that knows nothing of Secchi would.
   *
   * @param path from the sidecar folder, such as {@code google/users__checks/a.parquet}
   * @param options for DuckDB's {@code COPY}
   */
  public Path writeForeign(String path, String query, String... options) throws IOException {
    return copy(LakeLayout.CATALOG + "/" + path, query, options);
  }

  /**
   * Has DuckDB write error samples, to a path such as {@code
   * c=shop/t=providers.orders/m=2026-03-01/errorsamples.0.parquet}.
   */
  public Path writeSamples(String path, String query) throws IOException {
    return copy(LakeLayout.ERROR_SAMPLES + "/" + path, query);
  }

  private Path copy(String path, String query, String... options) throws IOException {
    String allOptions =
        Stream.concat(Stream.of("FORMAT parquet"), Arrays.stream(options)).collect(joining(", "));
    return put(
        path,
        scratch -> {
          try {
            DuckDb.execute(
                foreignWriter,
                "COPY (%s) TO %s (%s)"
                    .formatted(query, SqlText.literal(scratch.toString()), allOptions));
          } catch (SQLException e) {
            throw new IOException(e);
          }
        });
  }

  /** Leaves a file that has no Parquet footer, and is too old to be still being written. */
  public Path writeCutShort(String path) throws IOException {
    return put(
        LakeLayout.CATALOG + "/" + path,
        scratch -> {
          Files.writeString(scratch, "PAR1 and then the power went out");
          Files.setLastModifiedTime(scratch, FileTime.from(Instant.now().minusSeconds(3600)));
        });
  }

  public SidecarFolderRows read(String table, Kind kind) {
    return SidecarFolderRows.read(lake.storage(), SidecarFolder.of(table(table), kind), memory);
  }

  /** Fails if Arrow memory was left allocated. */
  @Override
  public void close() throws SQLException {
    foreignWriter.close();
    memory.close();
  }

  private Path put(String path, Storage.Content content) throws IOException {
    lake.storage().put(path, content);
    return root.resolve(path);
  }
}
