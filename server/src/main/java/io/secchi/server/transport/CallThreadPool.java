package io.secchi.server.transport;

import io.secchi.catalog.DaemonThreads;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A pool that grows only when no thread is idle, and past its bound lets tasks wait. */
public final class CallThreadPool {
  /** Calcite and DuckDB both recurse over a query's tree. */
  private static final long STACK_BYTES = 16 << 20;

  private static final long IDLE_SECONDS = 60;

  private CallThreadPool() {}

  /** A task goes to the thread that became idle last, whose memory is still in the CPU's caches. */
  public static ExecutorService upTo(int threads) {
    Executor backlog =
        new ThreadPoolExecutor(
            0,
            1,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            named("secchi-backlog"));
    return new ThreadPoolExecutor(
        0,
        threads,
        IDLE_SECONDS,
        TimeUnit.SECONDS,
        new SynchronousQueue<>(/* fair= */ false),
        named("secchi-call"),
        (task, pool) -> backlog.execute(() -> handOver(task, pool)));
  }

  /** Waits until one of the pool's threads is idle, or the pool has ended. */
  private static void handOver(Runnable task, ThreadPoolExecutor pool) {
    try {
      boolean taken = false;
      while (!taken && !pool.isShutdown()) {
        taken = pool.getQueue().offer(task, 1, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Makes threads that do not keep the JVM alive. */
  public static ThreadFactory named(String name) {
    return DaemonThreads.named(name, STACK_BYTES);
  }
}
