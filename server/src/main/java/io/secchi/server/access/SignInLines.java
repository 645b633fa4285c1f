package io.secchi.server.access;

import io.secchi.catalog.SecchiException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Lets each client address check one password at a time. So addresses take turns at hashing, and
 * guesses sent all at once are slowed like those sent one after another.
 */
final class SignInLines {
  /** The second half of the places is kept for addresses that have none yet. */
  static final int PLACES = 256;

  private static final class Line {
    final Lock turn = new ReentrantLock(true);
    int length;
  }

  private final Map<String, Line> lines = new HashMap<>();
  private int taken;

  <T> T inTurn(String network, Supplier<T> work) {
    Line line = join(network);
    line.turn.lock();
    try {
      return work.get();
    } finally {
      line.turn.unlock();
      leave(network, line);
    }
  }

  private synchronized Line join(String network) {
    if (taken >= (lines.containsKey(network) ? PLACES / 2 : PLACES)) {
      throw SecchiException.limit(
          "The server is at its limit of waiting sign-ins. Try again in a moment.");
    }
    Line line = lines.computeIfAbsent(network, unused -> new Line());
    line.length++;
    taken++;
    return line;
  }

  private synchronized void leave(String network, Line line) {
    taken--;
    if (--line.length == 0) {
      lines.remove(network);
    }
  }
}
