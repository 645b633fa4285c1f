package io.secchi.sql.worker;

import static java.util.Objects.requireNonNull;

import io.secchi.catalog.DaemonThreads;
import io.secchi.catalog.SecchiException;
import io.secchi.sql.cache.CacheDatabase;
import io.secchi.sql.request.Cancellation;
import io.secchi.sql.run.ResultMemoryBudget;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps worker processes for reuse, and holds them to their memory. Together they may have as much
 * as the engine's limit, and with what the server has grown by, less than half as much again. Past
 * that, idle workers are ended, and then the query of the largest.
 */
final class WorkerPool implements AutoCloseable {

  /** A process can take some 20 MiB of new pages in this time. */
  private static final Duration TICK = Duration.ofMillis(10);

  private static final Duration KEPT_IDLE = Duration.ofMinutes(5);

  /** Two workers need this to do anything, however little the engine has. */
  private static final long LEAST_BUDGET = 384 << 20;

  /** Short of 1.5 by what a worker can take between two looks. */
  private static final double ALL_PER_ENGINE = 1.4;

  private static final long LEAST_DUCKDB_BYTES = 128 << 20;

  /** A process gives little memory back, so one that has grown past this is not kept. */
  private static final long MOST_IDLE_BYTES = 192 << 20;

  private record Idle(WorkerProcess worker, CacheDatabase database, long sinceNanos) {}

  private record Busy(CacheDatabase database, Cancellation cancellation) {}

  private final long engineLimit;
  private final ResultMemoryBudget results;
  private final Deque<Idle> idle = new ConcurrentLinkedDeque<>();
  private final Map<WorkerProcess, Busy> busy = new ConcurrentHashMap<>();
  private final ScheduledExecutorService timers =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("secchi-workers"));
  private final long serverAtStart = ProcessMemory.of(ProcessHandle.current());
  private @Nullable Future<?> watch;
  private boolean isClosed;

  WorkerPool(long engineLimit, ResultMemoryBudget results) {
    this.results = results;
    this.engineLimit = engineLimit;
    Future<?> unused = timers.scheduleWithFixedDelay(this::endUnused, 1, 1, TimeUnit.MINUTES);
  }

  /** A worker for one query, which is cancelled if it takes too much. The caller releases it. */
  WorkerProcess take(CacheDatabase database, Cancellation cancellation) {
    WorkerProcess worker = reuse(database).orElseGet(() -> start(database));
    synchronized (this) {
      if (!isClosed) {
        busy.put(worker, new Busy(database, cancellation));
        if (watch == null) {
          watch =
              timers.scheduleWithFixedDelay(
                  this::enforce, TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
        }
        return worker;
      }
    }
    worker.dispose();
    throw SecchiException.unavailable("The server is shutting down.");
  }

  /** Takes a worker back, and keeps it only if it {@code isReady} for another request. */
  void release(WorkerProcess worker, boolean isReady) {
    boolean isKept = isReady && worker.residentBytes() <= MOST_IDLE_BYTES;
    synchronized (this) {
      Busy was = requireNonNull(busy.remove(worker));
      if (busy.isEmpty() && watch != null) {
        watch.cancel(false);
        watch = null;
      }
      if (isKept && !isClosed) {
        idle.addFirst(new Idle(worker, was.database(), System.nanoTime()));
        return;
      }
    }
    worker.dispose();
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    timers.shutdown();
    busy.values().forEach(query -> query.cancellation().cancel());
    endIdle(unused -> true);
  }

  private Optional<WorkerProcess> reuse(CacheDatabase database) {
    endIdle(one -> one.database() != database || !one.worker().isAlive());
    return Optional.ofNullable(idle.pollFirst()).map(Idle::worker);
  }

  private WorkerProcess start(CacheDatabase database) {
    try {
      // With the rest of the process, this fits in the least budget that the engine leaves.
      return new WorkerProcess(
          database.newWorkerPath(), Math.max(LEAST_DUCKDB_BYTES, engineLimit / 4));
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot start a worker process for this query", e);
    }
  }

  private void enforce() {
    long budget = budget();
    Map<WorkerProcess, Long> sizes = new HashMap<>();
    busy.forEach(
        (worker, query) -> {
          // One that was killed is about to give its memory back.
          if (!query.cancellation().isCancelled()) {
            sizes.put(worker, worker.residentBytes());
          }
        });
    long working = sizes.values().stream().mapToLong(Long::longValue).sum();
    if (working > budget) {
      Busy largest =
          busy.get(Collections.max(sizes.entrySet(), Map.Entry.comparingByValue()).getKey());
      if (largest != null) {
        largest
            .cancellation()
            .cancel(
                SecchiException.limit(
                    "The query needs more memory than the limit of %d MiB that is left for the workers. Make its lists and texts smaller, or raise --engine-memory."
                        .formatted(budget >> 20)));
      }
    } else if (working + idle.stream().mapToLong(one -> one.worker().residentBytes()).sum()
        > budget) {
      endIdle(unused -> true);
    }
  }

  private void endUnused() {
    endIdle(one -> System.nanoTime() - one.sinceNanos() > KEPT_IDLE.toNanos());
  }

  /** What the server holds counts, and not what DuckDB does, whose allocator keeps freed pages. */
  private long budget() {
    long serverGrowth = ProcessMemory.of(ProcessHandle.current()) - serverAtStart;
    long left = (long) (ALL_PER_ENGINE * engineLimit) - serverGrowth;
    long least = Math.max(LEAST_BUDGET, (long) ((ALL_PER_ENGINE - 1) * engineLimit));
    return Math.max(least - results.reservedBytes(), Math.min(engineLimit, left));
  }

  private void endIdle(Predicate<Idle> which) {
    for (Idle one : List.copyOf(idle)) {
      if (which.test(one) && idle.remove(one)) {
        one.worker().dispose();
      }
    }
  }
}
