package io.secchi.sql.run;

import static java.util.Objects.requireNonNull;

import io.secchi.catalog.DaemonThreads;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.duckdb.StatementPool;
import io.secchi.catalog.text.Durations;
import io.secchi.sql.request.Cancellation;
import io.secchi.sql.request.QueryLimits;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Admits queries, and stops those that are cancelled or out of time. */
public final class QueryScheduler implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(50);

  /**
   * Workers are few, so a result that is unread for so long gives up its own to a query that waits.
   */
  private static final Duration MOST_PAUSE_IN_WORKER = Duration.ofSeconds(5);

  private final ConcurrencyLimiter slots;
  private final ConcurrencyLimiter planningSlots;
  private final ConcurrencyLimiter workerSlots;
  private final Set<QueryDeadline> clocks = ConcurrentHashMap.newKeySet();
  private final Set<QueryDeadline> inWorkers = ConcurrentHashMap.newKeySet();
  private final Set<Watch> watched = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("secchi-supervisor"));

  public QueryScheduler(QueryLimits limits) {
    slots = new ConcurrencyLimiter(limits.runningQueries(), limits.waitingQueries());
    planningSlots = new ConcurrencyLimiter(limits.runningQueries(), limits.waitingQueries());
    workerSlots = new ConcurrencyLimiter(limits.workers(), limits.waitingQueries());
    Future<?> unused =
        timer.scheduleWithFixedDelay(
            this::tick, TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** The clock of a query that has just arrived. */
  public QueryDeadline deadline(Duration limit, String client, Cancellation cancellation) {
    return new QueryDeadline(limit, client, cancellation, clocks);
  }

  /** Compiles a query. If that is given up, it keeps its slot until it really ends. */
  public <T> T plan(QueryDeadline deadline, Supplier<T> work) {
    Slot slot = acquire(planningSlots, deadline);
    try (QueryDeadline.Span unused = deadline.start(QueryDeadline.Phase.PLANNING)) {
      return UninterruptibleWork.call(
          () -> {
            try (slot) {
              return work.get();
            }
          },
          deadline.cancellation());
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Has DuckDB prepare a query. If that is given up, it keeps its slot until it really ends. */
  public <T> T prepare(QueryRunner.Context context, String sql, Step<T> step)
      throws SQLException, IOException {
    QueryDeadline deadline = context.deadline();
    Watch watch = admit(context, sql);
    if (context.isBounded()) {
      // An interrupt is enough to stop it, so it needs no other thread.
      try (watch) {
        return watch.run(step);
      }
    }
    try (QueryDeadline.Span unused = deadline.start(QueryDeadline.Phase.PLANNING)) {
      return UninterruptibleWork.call(
          () -> {
            try (watch) {
              return watch.run(step);
            }
          },
          deadline.cancellation());
    } catch (ExecutionException e) {
      if (e.getCause() instanceof SQLException failure) {
        throw failure;
      }
      throw (IOException) requireNonNull(e.getCause());
    }
  }

  /**
   * Waits for a slot, and leases a connection for {@code sql}. The caller closes the result to give
   * both back.
   */
  public Watch admit(QueryRunner.Context context, String sql) throws SQLException {
    Slot slot = acquire(slots, context.deadline());
    try {
      return new Watch(context.database().lease(context.setUp(), sql), slot, context.deadline());
    } catch (SQLException | RuntimeException e) {
      slot.close();
      throw e;
    }
  }

  /** Waits for the turn of a query that runs in a worker. The caller closes the slot. */
  public Slot admitToWorker(QueryDeadline deadline) {
    Slot worker = acquire(workerSlots, deadline);
    try {
      Slot running = acquire(slots, deadline);
      inWorkers.add(deadline);
      return () -> {
        inWorkers.remove(deadline);
        running.close();
        worker.close();
      };
    } catch (RuntimeException e) {
      worker.close();
      throw e;
    }
  }

  /** How many queries hold a slot. */
  public int running() {
    return slots.taken();
  }

  public int waiting() {
    return slots.waiting() + planningSlots.waiting() + workerSlots.waiting();
  }

  @Override
  public void close() {
    watched.forEach(watch -> watch.cancellation.cancel());
    timer.shutdownNow();
  }

  private static Slot acquire(ConcurrencyLimiter slots, QueryDeadline deadline) {
    try (QueryDeadline.Span unused = deadline.start(QueryDeadline.Phase.WAITING)) {
      return slots.acquire(deadline.client(), deadline.cancellation());
    }
  }

  private void tick() {
    clocks.forEach(QueryDeadline::enforce);
    for (Watch watch : watched) {
      if (watch.cancellation.isCancelled()) {
        watch.interrupt();
      }
    }
    if (workerSlots.isExhausted()) {
      freeAWorker();
    }
  }

  /** One that is cancelled is about to give up its worker. */
  private void freeAWorker() {
    if (inWorkers.stream().noneMatch(query -> query.cancellation().isCancelled())) {
      inWorkers.stream()
          .filter(query -> query.pause().compareTo(MOST_PAUSE_IN_WORKER) > 0)
          .max(Comparator.comparing(QueryDeadline::pause))
          .ifPresent(
              query ->
                  query
                      .cancellation()
                      .cancel(
                          SecchiException.limit(
                              "The result was left unread for more than %s s while another query waited for its worker, so it was dropped. Read it without pausing, or raise --engine-memory for more workers."
                                  .formatted(Durations.seconds(MOST_PAUSE_IN_WORKER)))));
    }
  }

  /** Work inside DuckDB. */
  @FunctionalInterface
  public interface Step<T> {
    T run(StatementPool.Lease lease) throws SQLException, IOException;
  }

  /** One query's slot and connection. */
  public final class Watch implements AutoCloseable {
    private final StatementPool.Lease lease;
    private final Cancellation cancellation;
    private final Slot slot;
    private final QueryDeadline deadline;

    private Watch(StatementPool.Lease lease, Slot slot, QueryDeadline deadline) {
      this.slot = slot;
      this.lease = lease;
      this.deadline = deadline;
      this.cancellation = deadline.cancellation();
      watched.add(this);
      cancellation.onCancel(this::interrupt);
    }

    /**
     * Runs a step on the query's clock. However DuckDB takes an interrupt, its reason is thrown.
     */
    public <T> T run(Step<T> step) throws SQLException, IOException {
      try (QueryDeadline.Span unused = deadline.start(QueryDeadline.Phase.RUNNING)) {
        cancellation.throwIfCancelled();
        T result = step.run(lease);
        cancellation.throwIfCancelled();
        return result;
      } catch (SQLException | IOException e) {
        cancellation.throwIfCancelled();
        throw e;
      }
    }

    @Override
    public void close() throws SQLException {
      if (stopWatching()) {
        try (slot;
            lease) {
          if (cancellation.isCancelled()) {
            lease.setReusable(false);
          }
        }
      }
    }

    /** A query can be cancelled after its end, when its connection may already be another's. */
    private synchronized void interrupt() {
      if (watched.contains(this)) {
        ConnectionInterrupter.send(lease.connection());
      }
    }

    private synchronized boolean stopWatching() {
      return watched.remove(this);
    }
  }
}
