package io.secchi.spark;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;

/** Passes loopback connections on to a port, counts what comes back, and can cut them. */
final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicLong returned = new AtomicLong();
  private volatile long mostReturned = Long.MAX_VALUE;
  private volatile boolean isDown;

  Relay(int port) throws IOException {
    inBackground(
        () -> {
          while (true) {
            Socket near = listener.accept();
            if (isDown) {
              near.close();
              continue;
            }
            Socket far = new Socket(InetAddress.getLoopbackAddress(), port);
            sockets.addAll(List.of(near, far));
            inBackground(() -> pass(near, far, new AtomicLong()));
            inBackground(() -> pass(far, near, returned));
          }
        });
  }

  String url() {
    return "sc://127.0.0.1:" + listener.getLocalPort();
  }

  long bytesReturned() {
    return returned.get();
  }

  void cut() throws IOException {
    isDown = true;
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  void cutAfter(long bytesReturned) {
    mostReturned = bytesReturned;
  }

  void mend() {
    mostReturned = Long.MAX_VALUE;
    isDown = false;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }

  private long pass(Socket from, Socket to, AtomicLong passed) throws IOException {
    try (to) {
      to.setTcpNoDelay(true);
      byte[] bytes = new byte[8192];
      for (int count; (count = from.getInputStream().read(bytes)) >= 0; ) {
        passed.addAndGet(count);
        if (returned.get() > mostReturned) {
          cut();
        }
        to.getOutputStream().write(bytes, 0, count);
      }
      return passed.get();
    }
  }

  /** The work ends with an exception when its socket is closed. */
  private static void inBackground(Callable<?> work) {
    Thread thread = new Thread(new FutureTask<>(work));
    thread.setDaemon(true);
    thread.start();
  }
}
