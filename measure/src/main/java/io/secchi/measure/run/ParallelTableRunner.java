package io.secchi.measure.run;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.OutageException;
import io.secchi.engine.Engine;
import io.secchi.measure.config.ProviderTable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;

/**
 * Measures small tables ahead of their turn, side by side. A small table's time goes into planning
 * its queries and syncing its files, which keeps one core busy at most. A large one has the
 * engine's threads and memory to itself.
 */
final class ParallelTableRunner implements AutoCloseable {
  private static final long MOST_BYTES = 4 << 20;

  /** Two for each core, since each waits for the disk while its files are synced. */
  private static final int THREADS = Math.min(16, 2 * Runtime.getRuntime().availableProcessors());

  private final List<ProviderTable> tables;
  private final Engine engine;
  private final BiFunction<ProviderTable, Engine, Done> work;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final Queue<Engine> idle = new ConcurrentLinkedQueue<>();
  private final Deque<CompletableFuture<Done>> ahead = new ArrayDeque<>();

  /** The first table that has not been started, and the one that was last found to be large. */
  private int next;

  private int large = -1;

  /** {@code recorded} unless the table's results could not be stored. */
  record Done(List<TableResult> results, boolean recorded) {}

  ParallelTableRunner(
      List<ProviderTable> tables, Engine engine, BiFunction<ProviderTable, Engine, Done> work) {
    this.tables = tables;
    this.engine = engine;
    this.work = work;
  }

  /** Call this once for each table, in order. Empty if the caller must measure it, alone. */
  Optional<Done> takeNext() {
    while (tables.size() > 1
        && next < tables.size()
        && next != large
        && ahead.size() < 2 * THREADS) {
      ProviderTable table = tables.get(next);
      if (isSmall(table)) {
        ahead.add(CompletableFuture.supplyAsync(() -> measure(table), threads));
        next++;
      } else {
        large = next;
      }
    }
    if (ahead.isEmpty()) {
      next++;
      return Optional.empty();
    }
    try {
      return Optional.of(ahead.remove().join());
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Waits for the tables that have been started, since they use the engine. */
  @Override
  public void close() {
    ahead.forEach(started -> started.exceptionally(failure -> new Done(List.of(), false)).join());
    threads.shutdown();
    idle.forEach(Engine::close);
  }

  private Done measure(ProviderTable table) {
    Engine own = Objects.requireNonNullElseGet(idle.poll(), engine::fork);
    try {
      return work.apply(table, own);
    } finally {
      idle.add(own);
    }
  }

  private static boolean isSmall(ProviderTable table) {
    try {
      return table.config().partitionBy().isEmpty() && table.files().bytes() <= MOST_BYTES;
    } catch (SecchiException | OutageException unreadable) {
      return true;
    }
  }
}
