package io.secchi.sql.run;

import com.google.common.primitives.Ints;
import io.secchi.sql.request.Cancellation;
import io.secchi.sql.request.QueryLimits;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * The memory that the server's own queries may hold in long values, which DuckDB does not count.
 */
public final class ResultMemoryBudget {
  /** What is reserved of it is taken from the least that the workers get. */
  private static final int PARTS_OF_ENGINE_MEMORY = 3;

  /** Most queries end in less than this. A result that nobody reads may stay for minutes. */
  private static final Duration MOST_WAIT = Duration.ofMillis(500);

  /** Any query may hold so much, as one with short values does. */
  private static final long FREE_BYTES = 8 << 20;

  private static final int KIB = 1024;

  private final int kibInAll;
  private final Semaphore kibLeft;

  public ResultMemoryBudget(QueryLimits limits) {
    kibInAll = Ints.saturatedCast(limits.engineMemoryBytes() / PARTS_OF_ENGINE_MEMORY / KIB);
    kibLeft = new Semaphore(kibInAll);
  }

  public long reservedBytes() {
    return (long) KIB * (kibInAll - kibLeft.availablePermits());
  }

  /** Empty if there is no room. The caller closes the slot. */
  public Optional<Slot> reserve(long bytes) {
    int kib = Ints.saturatedCast(Math.max(0, bytes - FREE_BYTES) / KIB);
    try {
      return kib <= kibInAll && kibLeft.tryAcquire(kib, MOST_WAIT.toMillis(), TimeUnit.MILLISECONDS)
          ? Optional.of(() -> kibLeft.release(kib))
          : Optional.empty();
    } catch (InterruptedException e) {
      throw Cancellation.interrupted(e);
    }
  }
}
