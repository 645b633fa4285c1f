package io.secchi.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.secchi.sql.request.Session;
import io.secchi.sql.run.BatchStream;
import io.secchi.sql.run.CompiledQuery;
import io.secchi.sql.run.InProcessRunner;
import io.secchi.sql.run.QueryDeadline;
import io.secchi.sql.run.QueryRunner;
import io.secchi.sql.run.QueryScheduler;
import io.secchi.sql.run.ResultMemoryBudget;
import io.secchi.sql.run.ResultSchema;
import io.secchi.sql.run.Slot;
import io.secchi.sql.schema.ScanDependency;
import io.secchi.sql.schema.ValueLengths;
import io.secchi.sql.worker.WorkerRunner;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Chooses where a query runs: in a worker process, unless the server's own limits contain it. */
final class QueryRunners implements AutoCloseable {
  /** A batch of results counts against no limit. */
  private static final int MOST_COLUMNS_IN_PROCESS = 256;

  private static final int MOST_TEXTS_IN_PROCESS = 64;
  private static final int MOST_BATCH_ROWS = 8192;

  /** A result that waits for its client holds a batch. */
  private static final int BATCH_BYTES = 4 << 20;

  /** What a value is taken to have, on average, unless it is known to be long. */
  private static final int VALUE_BYTES = 32;

  /** What a query holds, while the values that it reads have some lengths. */
  private record Held(ValueLengths lengths, long bytes) {}

  private final QueryScheduler scheduler;
  private final InProcessRunner inProcess;
  private final Optional<WorkerRunner> workers;
  private final ResultMemoryBudget budget;

  /** An entry lives as long as the compiler remembers its query. */
  private final Cache<CompiledQuery, Held> held =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  QueryRunners(QueryScheduler scheduler, EngineSettings settings, BufferAllocator memory) {
    this.scheduler = scheduler;
    inProcess = new InProcessRunner(scheduler, memory);
    budget = new ResultMemoryBudget(settings.limits());
    workers =
        settings.usesWorkers()
            ? Optional.of(new WorkerRunner(scheduler, settings.limits(), budget))
            : Optional.empty();
  }

  QueryRunner toBind(CompiledQuery query, Session session) {
    return query.isBounded() || !mayUseWorker(session) ? inProcess : workers.orElseThrow();
  }

  /** As {@link QueryRunner#start}. */
  BatchStream start(
      QueryRunner.Context context,
      CompiledQuery query,
      ResultSchema shape,
      List<ScanDependency> required,
      Session session,
      BufferAllocator memory)
      throws SQLException, IOException {
    ValueLengths lengths =
        context.database().valueLengths().of(query.tables(), query.columns()::contains);
    long rowBytes =
        query.computedRowBytes().orElse(0)
            + lengths.rowBytes()
            + (long) VALUE_BYTES * shape.schema().getFields().size();
    int batchRows = (int) Math.min(MOST_BATCH_ROWS, 1 + BATCH_BYTES / rowBytes);
    Optional<Slot> room =
        mayUseWorker(session)
            ? roomInProcess(query, shape.schema(), lengths, context.deadline())
            : Optional.of(Slot.NONE);
    if (room.isEmpty()) {
      return workers
          .orElseThrow()
          .start(context, shape, batchRows, required, session.grants(), memory);
    }
    try {
      return inProcess
          .start(context, shape, batchRows, required, session.grants(), memory)
          .holding(room.get());
    } catch (SQLException | IOException | RuntimeException e) {
      room.get().close();
      throw e;
    }
  }

  @Override
  public void close() {
    workers.ifPresent(WorkerRunner::close);
  }

  static boolean isNarrow(Schema result) {
    return result.getFields().size() <= MOST_COLUMNS_IN_PROCESS
        && texts(result).size() <= MOST_TEXTS_IN_PROCESS;
  }

  private boolean mayUseWorker(Session session) {
    return workers.isPresent() && !session.isOwnSql();
  }

  private Optional<Slot> roomInProcess(
      CompiledQuery query, Schema result, ValueLengths lengths, QueryDeadline deadline) {
    if (!query.isBounded() || !isNarrow(result)) {
      return Optional.empty();
    }
    if (lengths.isEmpty()) {
      return Optional.of(Slot.NONE);
    }
    Held known = held.getIfPresent(query);
    if (known == null || !known.lengths().equals(lengths)) {
      known =
          new Held(
              lengths,
              scheduler.plan(
                  deadline, () -> query.heldBytes().applyAsLong(lengths, texts(result))));
      held.put(query, known);
    }
    return budget.reserve(known.bytes());
  }

  /** The names of the columns whose values can be long. */
  private static List<String> texts(Schema result) {
    return result.getFields().stream()
        .filter(
            field ->
                field.getType().isComplex()
                    || field.getType() instanceof ArrowType.Utf8
                    || field.getType() instanceof ArrowType.Binary)
        .map(Field::getName)
        .toList();
  }
}
