package io.secchi.sql.worker;

import static java.util.Objects.requireNonNull;

import io.secchi.sql.cache.CacheCopy;
import io.secchi.sql.cache.LiveRows;
import io.secchi.sql.request.Grants;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.request.Session;
import io.secchi.sql.run.BatchStream;
import io.secchi.sql.run.QueryRunner;
import io.secchi.sql.run.QueryScheduler;
import io.secchi.sql.run.ResultMemoryBudget;
import io.secchi.sql.run.ResultSchema;
import io.secchi.sql.schema.ScanDependency;
import io.secchi.sql.worker.WorkerProtocol.Operation;
import io.secchi.sql.worker.WorkerProtocol.Reply;
import io.secchi.sql.worker.WorkerProtocol.Request;
import io.secchi.sql.worker.WorkerProtocol.Shape;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Runs each query in a worker process, on a copy of the cache. Binding happens there too, since
 * DuckDB evaluates constant expressions while it plans.
 */
public final class WorkerRunner implements QueryRunner, AutoCloseable {
  private final QueryScheduler scheduler;
  private final WorkerPool pool;

  /** No process is started before a query needs one. */
  public WorkerRunner(QueryScheduler scheduler, QueryLimits limits, ResultMemoryBudget results) {
    this.scheduler = scheduler;
    pool = new WorkerPool(limits.engineMemoryBytes(), results);
  }

  @Override
  public ResultSchema describe(Context context, String sql, Session.TypeSet types)
      throws SQLException {
    return requireNonNull(bind(Operation.DESCRIBE, context, sql, types, 0).shape())
        .toResultSchema();
  }

  @Override
  public List<String> parameterTypes(Context context, String sql, int count) throws SQLException {
    return bind(Operation.PARAMETER_TYPES, context, sql, Session.TypeSet.ARROW, count)
        .parameterTypes();
  }

  @Override
  public BatchStream start(
      Context context,
      ResultSchema shape,
      int batchRows,
      List<ScanDependency> required,
      Grants grants,
      BufferAllocator memory)
      throws SQLException, IOException {
    Rows rows = new Rows(new WorkerCall(scheduler, pool, context), memory);
    try {
      rows.start(context, shape, batchRows, required, grants);
      return rows;
    } catch (SQLException | IOException | RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  @Override
  public void close() {
    pool.close();
  }

  /** Empty tables do for that. */
  private Reply bind(
      Operation operation, Context context, String sql, Session.TypeSet types, int parameters)
      throws SQLException {
    try (WorkerCall call = new WorkerCall(scheduler, pool, context)) {
      return call.ask(
          new Request(operation, null, Map.of(), context.setUp(), sql, types, parameters, null, 0));
    }
  }

  private static final class Rows implements BatchStream {
    private final WorkerCall call;
    private final BufferAllocator memory;
    private @Nullable CacheCopy copy;

    /** A reply that was received, and not yet acted on. */
    private @Nullable Reply pending;

    Rows(WorkerCall call, BufferAllocator memory) {
      this.call = call;
      this.memory = memory;
    }

    void start(
        Context context,
        ResultSchema shape,
        int batchRows,
        List<ScanDependency> required,
        Grants grants)
        throws SQLException, IOException {
      String folder = null;
      if (!context.tables().stream().allMatch(LiveRows::suffice)) {
        copy = context.database().copy();
        copy.requireReadable(required, grants);
        folder = copy.folder().toString();
      }
      Map<String, byte[]> liveRows = LiveRows.read(context.database(), context.tables());
      pending =
          call.ask(
              new Request(
                  Operation.RUN,
                  folder,
                  liveRows,
                  context.setUp(),
                  "",
                  Session.TypeSet.ARROW,
                  0,
                  Shape.of(shape),
                  batchRows));
    }

    @Override
    public Optional<ArrowRecordBatch> next() throws SQLException {
      Reply reply = pending == null ? call.nextReply() : pending;
      pending = reply.hasBatch() ? null : reply;
      return reply.hasBatch() ? Optional.of(call.batch(memory)) : Optional.empty();
    }

    @Override
    public void close() {
      call.close();
      if (copy != null) {
        copy.close();
        copy = null;
      }
    }
  }
}
