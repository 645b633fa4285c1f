package io.secchi.catalog.duckdb;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;

/** Reads DuckDB's results as Arrow batches. */
public final class ArrowResults {
  private ArrowResults() {}

  /** The caller closes it. */
  public static ArrowReader reader(ResultSet rows, BufferAllocator memory, long batchRows)
      throws SQLException {
    return (ArrowReader) rows.unwrap(DuckDBResultSet.class).arrowExportStream(memory, batchRows);
  }

  /** Hands over each batch that is left. One is valid until the next is read. */
  public static void forEach(ArrowReader batches, Consumer<VectorSchemaRoot> action)
      throws IOException {
    while (batches.loadNextBatch()) {
      action.accept(batches.getVectorSchemaRoot());
    }
  }
}
