package io.secchi.cli;

import io.secchi.server.SecchiServer;
import java.io.PrintWriter;
import java.util.concurrent.CountDownLatch;

/**
 * What {@code serve} and {@code demo} share: the lines that tell people how to connect, and the
 * wait.
 */
final class Serving implements AutoCloseable {
  private final CountDownLatch stopRequested = new CountDownLatch(1);
  private final CountDownLatch stopped = new CountDownLatch(1);

  /** Open this before the server, so that it is closed last: the JVM ends when it is. */
  Serving() {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  stopRequested.countDown();
                  waitFor(stopped);
                }));
  }

  static void announce(SecchiServer server, PrintWriter out) {
    out.printf("listening on %s%n", server.uri());
    server.adminUri().ifPresent(admin -> out.printf("metrics and health on %s%n", admin));
    out.printf("%n%s", ConnectionStrings.of(server.invitation()));
    out.flush();
  }

  /** Returns on SIGTERM or Ctrl-C. */
  void awaitStop() {
    waitFor(stopRequested);
  }

  @Override
  public void close() {
    stopped.countDown();
  }

  private static void waitFor(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
