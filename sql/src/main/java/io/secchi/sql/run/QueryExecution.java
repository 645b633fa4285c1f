package io.secchi.sql.run;

import static java.util.Objects.requireNonNull;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.duckdb.ArrowResults;
import io.secchi.catalog.duckdb.StatementPool;
import io.secchi.sql.cache.ProblemRows;
import io.secchi.sql.request.Grants;
import io.secchi.sql.schema.ScanDependency;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/** One query in DuckDB, on one snapshot of the cache, from its start to its last batch. */
final class QueryExecution implements BatchStream {
  private static final int MOST_BATCH_ROWS = 8192;

  /**
   * A result that waits for its client holds a batch, which counts against no limit of DuckDB's.
   */
  private static final int BATCH_BYTES = 4 << 20;

  /** What a value is taken to have, on average, unless an expression makes it long. */
  private static final int VALUE_BYTES = 32;

  private final QueryScheduler.Watch watch;
  private final boolean keepsStatement;
  private final int computedRowBytes;
  private @Nullable ArrowReader batches;

  /** Takes over the watch. */
  QueryExecution(QueryScheduler.Watch watch, QueryRunner.Context context) {
    this.keepsStatement = context.keepsStatement();
    this.computedRowBytes = context.computedRowBytes().orElse(0);
    this.watch = watch;
  }

  /** Starts the query, unless a file that one of {@code completeNeeds} covers is unreadable. */
  void start(
      ResultSchema shape,
      List<ScanDependency> requiredDependencies,
      Grants grants,
      BufferAllocator memory)
      throws SQLException, IOException {
    if (!requiredDependencies.isEmpty()) {
      watch.run(
          lease -> {
            Connection connection = lease.connection();
            connection.setAutoCommit(false);
            ProblemRows.requireReadable(connection, requiredDependencies, grants);
            return connection;
          });
    }
    try {
      watch.run(lease -> open(lease, shape, memory));
    } catch (SQLException e) {
      if (new DuckDbError(e).hasLostItsCause()) {
        watch.run(lease -> failAgain(lease.connection(), shape));
      }
      throw e;
    }
  }

  @Override
  public Optional<ArrowRecordBatch> next() throws SQLException, IOException {
    ArrowReader reader = requireNonNull(batches);
    return watch.run(lease -> loadNextBatch(lease, reader))
        ? Optional.of(new VectorUnloader(reader.getVectorSchemaRoot()).getRecordBatch())
        : Optional.empty();
  }

  @Override
  public void close() throws SQLException, IOException {
    try (watch) {
      if (batches != null) {
        batches.close();
      }
    }
  }

  private boolean loadNextBatch(StatementPool.Lease lease, ArrowReader reader)
      throws SQLException, IOException {
    boolean more = reader.loadNextBatch();
    lease.setReusable(!more && keepsStatement && lease.connection().getAutoCommit());
    return more;
  }

  /** The statement is left to the connection, which closes it. */
  private ArrowReader open(StatementPool.Lease lease, ResultSchema shape, BufferAllocator memory)
      throws SQLException, IOException {
    // Preparing binds a query once more than running it does.
    ResultSet rows =
        keepsStatement
            ? lease.statement().executeQuery()
            : lease.connection().createStatement().executeQuery(shape.sql());
    int rowBytes = computedRowBytes + VALUE_BYTES * shape.schema().getFields().size();
    batches =
        ArrowResults.reader(rows, memory, Math.min(MOST_BATCH_ROWS, 1 + BATCH_BYTES / rowBytes));
    if (!shape.matches(batches.getVectorSchemaRoot().getSchema())) {
      throw SecchiException.invalid(
          "The types of this query's columns change from run to run. Cast them.");
    }
    return batches;
  }

  /** The driver's chunked interface reports the error that its streaming one drops. */
  private static Connection failAgain(DuckDBConnection connection, ResultSchema shape)
      throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.rollback();
    }
    try (DuckDBPreparedStatement statement =
        (DuckDBPreparedStatement) connection.prepareStatement(shape.sql())) {
      statement.query().close();
    }
    return connection;
  }
}
