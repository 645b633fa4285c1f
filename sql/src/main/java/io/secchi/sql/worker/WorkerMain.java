package io.secchi.sql.worker;

import static java.util.Objects.requireNonNull;

import io.secchi.catalog.DaemonThreads;
import io.secchi.catalog.SecchiException;
import io.secchi.sql.cache.CacheDatabase;
import io.secchi.sql.cache.LiveRows;
import io.secchi.sql.request.Cancellation;
import io.secchi.sql.request.Grants;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.run.BatchStream;
import io.secchi.sql.run.InProcessRunner;
import io.secchi.sql.run.QueryRunner;
import io.secchi.sql.run.QueryScheduler;
import io.secchi.sql.run.ResultSchema;
import io.secchi.sql.worker.WorkerProtocol.Reply;
import io.secchi.sql.worker.WorkerProtocol.Request;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.jspecify.annotations.Nullable;

/**
 * A worker process. It answers one request at a time, and limits neither its memory nor its time.
 */
public final class WorkerMain {
  /** The system property that names the folder for its files. */
  static final String SCRATCH = "secchi.worker";

  /** The server holds a batch whole, so larger ones are split. */
  private static final int BATCH_BYTES = 8 << 20;

  private static final int MOST_ROW_BYTES = 32 << 20;
  private static final Duration NO_LIMIT = Duration.ofDays(365);

  private final DataOutputStream out =
      new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
  private final BufferAllocator memory = new RootAllocator();
  private final QueryScheduler scheduler = new QueryScheduler(QueryLimits.DEFAULT);
  private final QueryRunner runner = new InProcessRunner(scheduler, memory);
  private final Path scratch;
  private final long memoryBytes;

  /** By the folder of their copy. Beside the empty one, only the latest stays open. */
  private final Map<Optional<Path>, CacheDatabase> databases = new HashMap<>();

  private WorkerMain(Path scratch, long memoryBytes) {
    this.scratch = scratch;
    this.memoryBytes = memoryBytes;
  }

  /** Takes DuckDB's memory limit in bytes. */
  public static void main(String[] arguments) throws Exception {
    BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
    DaemonThreads.named("secchi-requests").newThread(() -> readUntilServerEnds(requests)).start();
    WorkerMain worker =
        new WorkerMain(Path.of(System.getProperty(SCRATCH)), Long.parseLong(arguments[0]));
    while (true) {
      worker.answer(requests.take());
    }
  }

  /** However the server ends, the pipe is closed, and then the worker ends even in mid-query. */
  private static void readUntilServerEnds(BlockingQueue<Request> requests) {
    try (DataInputStream in = new DataInputStream(new BufferedInputStream(System.in))) {
      while (true) {
        requests.add(WorkerProtocol.read(in, Request.class));
      }
    } catch (IOException e) {
      Runtime.getRuntime().halt(0);
    }
  }

  private void answer(Request request) throws IOException {
    Reply last;
    try {
      last = work(request);
    } catch (SecchiException e) {
      last = failed(e.category(), e.getMessage());
    } catch (SQLException | IOException e) {
      last = failed(null, String.valueOf(e.getMessage()));
    }
    WorkerProtocol.write(out, last);
  }

  private Reply work(Request request) throws SQLException, IOException {
    CacheDatabase database = database(Optional.ofNullable(request.copy()).map(Path::of));
    LiveRows.write(database, request.liveRows());
    QueryRunner.Context context =
        new QueryRunner.Context(
            database,
            request.setUp(),
            Set.of(),
            /* isBounded= */ false,
            /* keepsStatement= */ false,
            scheduler.deadline(NO_LIMIT, "", new Cancellation()));
    return switch (request.operation()) {
      case DESCRIBE ->
          new Reply(
              false,
              null,
              WorkerProtocol.Shape.of(runner.describe(context, request.sql(), request.types())),
              List.of());
      case PARAMETER_TYPES ->
          new Reply(
              false,
              null,
              null,
              runner.parameterTypes(context, request.sql(), request.parameters()));
      case RUN ->
          run(context, requireNonNull(request.shape()).toResultSchema(), request.batchRows());
    };
  }

  private Reply run(QueryRunner.Context context, ResultSchema shape, int batchRows)
      throws SQLException, IOException {
    try (BatchStream batches =
            runner.start(context, shape, batchRows, List.of(), Grants.ALL, memory);
        VectorSchemaRoot rows = VectorSchemaRoot.create(shape.schema(), memory)) {
      for (Optional<ArrowRecordBatch> next = batches.next();
          next.isPresent();
          next = batches.next()) {
        try (ArrowRecordBatch batch = next.get()) {
          new VectorLoader(rows).load(batch);
        }
        send(rows);
      }
    }
    return Reply.END;
  }

  private void send(VectorSchemaRoot rows) throws IOException {
    int count = rows.getRowCount();
    try (ArrowRecordBatch batch = new VectorUnloader(rows).getRecordBatch()) {
      if (batch.computeBodyLength() <= (count > 1 ? BATCH_BYTES : MOST_ROW_BYTES)) {
        WorkerProtocol.write(out, Reply.BATCH);
        MessageSerializer.serialize(new WriteChannel(Channels.newChannel(out)), batch);
        out.flush();
        return;
      }
    }
    if (count == 1) {
      throw SecchiException.limit(
          "A row of the result is larger than the limit of %d MiB. Shorten its values, or unnest its lists."
              .formatted(MOST_ROW_BYTES >> 20));
    }
    try (VectorSchemaRoot first = rows.slice(0, count / 2);
        VectorSchemaRoot second = rows.slice(count / 2)) {
      send(first);
      send(second);
    }
  }

  private CacheDatabase database(Optional<Path> copy) throws SQLException {
    CacheDatabase database = databases.get(copy);
    if (database == null) {
      for (Optional<Path> older : List.copyOf(databases.keySet())) {
        if (older.isPresent() && copy.isPresent()) {
          requireNonNull(databases.remove(older)).close();
        }
      }
      database = CacheDatabase.openInWorker(copy, scratch, memoryBytes, memory);
      databases.put(copy, database);
    }
    return database;
  }

  private static Reply failed(SecchiException.@Nullable Category category, String message) {
    return new Reply(false, new WorkerProtocol.Failure(category, message), null, List.of());
  }
}
