package io.secchi.catalog.duckdb;

import java.io.IOException;
import java.sql.SQLException;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.duckdb.DuckDBConnection;

/** Hands Arrow vectors to one DuckDB statement without copying them. */
public final class DuckDbArrowInput {
  /** The name under which the statement reads the vectors. It may do so only once. */
  public static final String RELATION = "arrow_feed";

  private DuckDbArrowInput() {}

  /** Runs {@code sql}. The caller keeps owning {@code vectors}, which {@code memory} allocated. */
  public static void execute(
      DuckDBConnection connection, VectorSchemaRoot vectors, BufferAllocator memory, String sql)
      throws SQLException {
    execute(connection, new OneBatch(vectors, memory), memory, sql);
  }

  /** Runs {@code sql} over a reader's batches, and closes the reader. */
  public static void execute(
      DuckDBConnection connection, ArrowReader batches, BufferAllocator memory, String sql)
      throws SQLException {
    try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(memory)) {
      Data.exportArrayStream(memory, batches, stream);
      try {
        connection.registerArrowStream(RELATION, stream);
        DuckDb.execute(connection, sql);
      } finally {
        // DuckDB releases the stream only if the statement came as far as reading it.
        if (stream.snapshot().release != 0) {
          stream.release();
        }
      }
    }
  }

  private static final class OneBatch extends ArrowReader {
    private final VectorSchemaRoot vectors;
    private boolean delivered;

    OneBatch(VectorSchemaRoot vectors, BufferAllocator memory) {
      super(memory);
      this.vectors = vectors;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
      if (delivered) {
        return false;
      }
      delivered = true;
      prepareLoadNextBatch();
      loadRecordBatch(new VectorUnloader(vectors).getRecordBatch());
      return true;
    }

    @Override
    public long bytesRead() {
      return 0;
    }

    @Override
    protected void closeReadSource() {}

    @Override
    protected Schema readSchema() {
      return vectors.getSchema();
    }
  }
}
