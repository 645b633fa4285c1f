package io.secchi.catalog.storage;

import static java.util.Objects.requireNonNull;

import io.secchi.catalog.DaemonThreads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Makes several requests at a time, since each spends most of its time waiting. */
public final class ParallelRequests {
  public static final int WIDTH = 16;

  /** Starts each job at once. */
  public static final Executor THREADS =
      Executors.newCachedThreadPool(DaemonThreads.named("secchi-request"));

  /** Asks a storage one thing. */
  @FunctionalInterface
  public interface Request<T, R> {
    R make(T subject) throws IOException;
  }

  /** Does one of several jobs. */
  @FunctionalInterface
  public interface Work<T, E extends Exception> {
    void accept(T job) throws E;
  }

  private ParallelRequests() {}

  /** The answers, in order. A local storage answers at once, and so is asked on this thread. */
  public static <T, R> List<R> ask(Storage storage, List<T> subjects, Request<T, R> request)
      throws IOException {
    if (subjects.size() < 2 || storage.isLocal()) {
      List<R> answers = new ArrayList<>();
      for (T subject : subjects) {
        answers.add(request.make(subject));
      }
      return answers;
    }
    Map<Integer, R> answers = new ConcurrentSkipListMap<>();
    forEach(
        IntStream.range(0, subjects.size()).boxed().toList(),
        index -> answers.put(index, request.make(subjects.get(index))));
    return List.copyOf(answers.values());
  }

  /** Waits until all have ended, and then throws what one of them threw, if any did. */
  public static void await(CompletableFuture<?>... requests) {
    try {
      CompletableFuture.allOf(requests).join();
    } catch (CompletionException e) {
      ExceptionUtils.rethrow(requireNonNull(e.getCause()));
    }
  }

  /** After a failure no further job is started, and it is thrown once the running ones end. */
  public static <T, E extends Exception> void forEach(List<T> jobs, Work<T, E> work) throws E {
    forEach(jobs, WIDTH, work);
  }

  /** The same on at most so many threads. The jobs start in their order. */
  public static <T, E extends Exception> void forEach(List<T> jobs, int threads, Work<T, E> work)
      throws E {
    AtomicInteger next = new AtomicInteger();
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Runnable worker =
        () -> {
          try {
            for (int job = next.getAndIncrement();
                job < jobs.size() && failure.get() == null;
                job = next.getAndIncrement()) {
              work.accept(jobs.get(job));
            }
          } catch (Exception | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    List<CompletableFuture<Void>> others =
        Stream.generate(() -> CompletableFuture.runAsync(worker, THREADS))
            .limit(Math.max(0, Math.min(threads, jobs.size()) - 1))
            .toList();
    worker.run();
    others.forEach(CompletableFuture::join);
    if (failure.get() != null) {
      ExceptionUtils.rethrow(failure.get());
    }
  }
}
