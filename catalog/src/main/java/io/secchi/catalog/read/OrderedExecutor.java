package io.secchi.catalog.read;

import io.secchi.catalog.DaemonThreads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Does jobs on several threads, and hands their results over on the caller's, in order. A lone job
 * runs on the caller's thread too.
 */
final class OrderedExecutor<T> implements AutoCloseable {
  /** Each job holds its rows in memory until they are taken, so more cores do not raise this. */
  private static final int MOST_AHEAD = Math.min(8, Runtime.getRuntime().availableProcessors() + 1);

  private static final Executor THREADS =
      Executors.newCachedThreadPool(DaemonThreads.named("secchi-decode"));

  private final Consumer<T> take;
  private final Consumer<T> discard;
  private final Deque<CompletableFuture<T>> ahead = new ArrayDeque<>();
  private @Nullable Supplier<T> held;

  /** {@code discard} frees a result that is not taken, because taking an earlier one failed. */
  OrderedExecutor(Consumer<T> take, Consumer<T> discard) {
    this.take = take;
    this.discard = discard;
  }

  void add(Supplier<T> job) {
    if (held != null) {
      ahead.add(CompletableFuture.supplyAsync(held, THREADS));
    }
    held = job;
    while (ahead.size() >= MOST_AHEAD) {
      takeOldest();
    }
  }

  /** Returns once every result has been taken. */
  void finish() {
    if (held != null) {
      ahead.add(CompletableFuture.completedFuture(held.get()));
    }
    held = null;
    while (!ahead.isEmpty()) {
      takeOldest();
    }
  }

  @Override
  public void close() {
    ahead.forEach(job -> job.thenAccept(discard).exceptionally(failure -> null).join());
  }

  private void takeOldest() {
    try {
      take.accept(ahead.remove().join());
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }
}
