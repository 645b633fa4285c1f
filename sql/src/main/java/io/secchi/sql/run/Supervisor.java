package io.secchi.sql.run;

import io.secchi.catalog.SecchiException;
import io.secchi.sql.cache.CacheDatabase;
import io.secchi.sql.request.Cancellation;
import io.secchi.sql.request.Limits;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBConnection;

/** Admits queries, and stops those that are cancelled or out of time. */
public final class Supervisor implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(50);

  private final Limits limits;
  private final Slots slots;
  private final Set<Watch> watched = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "secchi-supervisor");
            thread.setDaemon(true);
            return thread;
          });

  public Supervisor(Limits limits) {
    this.limits = limits;
    slots = new Slots(limits);
    Future<?> unused =
        timer.scheduleWithFixedDelay(
            () -> watched.forEach(Watch::enforce),
            TICK.toMillis(),
            TICK.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  /**
   * Waits for a slot, connects, and runs the statements of {@code setUp}. The caller closes the
   * result to give slot and connection back.
   */
  public Watch admit(CacheDatabase database, List<String> setUp, Cancellation cancellation)
      throws SQLException {
    slots.acquire(cancellation);
    try {
      return new Watch(database.connect(setUp), cancellation);
    } catch (SQLException | RuntimeException e) {
      slots.release();
      throw e;
    }
  }

  /** How many queries hold a slot. */
  public int running() {
    return watched.size();
  }

  public int waiting() {
    return slots.waiting();
  }

  @Override
  public void close() {
    watched.forEach(watch -> watch.cancellation.cancel());
    timer.shutdownNow();
  }

  /** Work inside DuckDB. */
  @FunctionalInterface
  public interface Step<T> {
    T run(DuckDBConnection connection) throws SQLException, IOException;
  }

  /** One query's slot and connection. */
  public final class Watch implements AutoCloseable {
    private final DuckDBConnection connection;
    private final Cancellation cancellation;
    private long nanosLeft = limits.queryTime().toNanos();
    private volatile OptionalLong deadline = OptionalLong.empty();

    private Watch(DuckDBConnection connection, Cancellation cancellation) {
      this.connection = connection;
      this.cancellation = cancellation;
      watched.add(this);
      cancellation.onCancel(() -> Interrupts.send(connection));
    }

    /**
     * Runs a step on the query's clock. However DuckDB takes an interrupt, its reason is thrown.
     */
    public <T> T run(Step<T> step) throws SQLException, IOException {
      cancellation.throwIfCancelled();
      long end = System.nanoTime() + nanosLeft;
      deadline = OptionalLong.of(end);
      try {
        enforce();
        T result = step.run(connection);
        cancellation.throwIfCancelled();
        return result;
      } catch (SQLException | IOException e) {
        cancellation.throwIfCancelled();
        throw e;
      } finally {
        deadline = OptionalLong.empty();
        nanosLeft = end - System.nanoTime();
      }
    }

    @Override
    public void close() throws SQLException {
      if (watched.remove(this)) {
        try {
          connection.close();
        } finally {
          slots.release();
        }
      }
    }

    private void enforce() {
      OptionalLong end = deadline;
      if (end.isPresent() && System.nanoTime() - end.getAsLong() > 0) {
        cancellation.cancel(
            SecchiException.limit(
                "The query ran past the time limit of %s s. Filter it further, or raise --query-timeout."
                    .formatted(
                        BigDecimal.valueOf(limits.queryTime().toMillis(), 3)
                            .stripTrailingZeros()
                            .toPlainString())));
      }
      if (cancellation.isCancelled()) {
        Interrupts.send(connection);
      }
    }
  }
}
