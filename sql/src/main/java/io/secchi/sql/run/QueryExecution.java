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
  private final QueryScheduler.Watch watch;
  private final boolean keepsStatement;
  private final int batchRows;
  private @Nullable ArrowReader batches;

  /** Takes over the watch. */
  QueryExecution(QueryScheduler.Watch watch, boolean keepsStatement, int batchRows) {
    this.keepsStatement = keepsStatement;
    this.batchRows = batchRows;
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

    batches = ArrowResults.reader(rows, memory, batchRows);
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
