package io.secchi.server.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CallThreadPoolTest {
  @Test
  void tasksPastTheBoundWaitAndAllRun() {
    ExecutorService pool = CallThreadPool.upTo(2);
    CompletableFuture<Void> gate = new CompletableFuture<>();
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    Runnable task =
        () -> {
          threads.add(Thread.currentThread());
          gate.join();
        };
    try {
      List<CompletableFuture<Void>> tasks =
          IntStream.range(0, 50)
              .mapToObj(unused -> CompletableFuture.runAsync(task, pool))
              .toList();
      gate.complete(null);

      assertThat(tasks).allSatisfy(one -> assertThat(one).succeedsWithin(Duration.ofSeconds(30)));
      assertThat(threads).hasSize(2);
    } finally {
      pool.shutdown();
    }
  }
}
