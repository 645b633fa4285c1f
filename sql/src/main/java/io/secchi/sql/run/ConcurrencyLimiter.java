package io.secchi.sql.run;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.secchi.catalog.SecchiException;
import io.secchi.sql.request.Cancellation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Lets a limited number of queries run, and gives each client a fair share. A client may take three
 * quarters of the slots that the others leave, and as much of the queue. A slot that becomes free
 * goes to the client that has the fewest, and within a client to the oldest query.
 */
final class ConcurrencyLimiter {
  private record Waiter(String client, Thread thread) {}

  private final int slots;
  private final int mostWaiting;
  private final Multiset<String> holding = HashMultiset.create();
  private final List<Waiter> queue = new ArrayList<>();

  ConcurrencyLimiter(int slots, int mostWaiting) {
    this.slots = slots;
    this.mostWaiting = mostWaiting;
  }

  Slot acquire(String client, Cancellation cancellation) {
    cancellation.onCancel(this::wake);
    Waiter waiter = new Waiter(client, Thread.currentThread());
    synchronized (this) {
      requireRoom(client);
      queue.add(waiter);
      try {
        while (!next().equals(Optional.of(waiter))) {
          cancellation.throwIfCancelled();
          wait();
        }
        holding.add(client);
      } catch (InterruptedException e) {
        throw Cancellation.interrupted(e);
      } finally {
        queue.remove(waiter);
        notifyAll();
      }
    }
    return () -> release(client);
  }

  synchronized int waiting() {
    return queue.size();
  }

  /** Whether a query waits, and every slot is taken. */
  synchronized boolean isExhausted() {
    return !queue.isEmpty() && holding.size() == slots;
  }

  synchronized int taken() {
    return holding.size();
  }

  private void requireRoom(String client) {
    int own = (int) queue.stream().filter(waiter -> waiter.client().equals(client)).count();
    int held = holding.count(client);
    int spareSlots = Math.max(0, share(slots - (holding.size() - held)) - held);
    if (own >= spareSlots + share(mostWaiting - (queue.size() - own))) {
      throw SecchiException.limit(
          "The server is at its limit of %d running and %d waiting queries, of which one user may have three quarters. Try again in a moment, or raise --max-queries or --max-waiting."
              .formatted(slots, mostWaiting));
    }
  }

  /** Of equal waiters, {@code min} gives the first. */
  private Optional<Waiter> next() {
    return queue.stream()
        .filter(waiter -> mayTakeSlot(waiter.client()))
        .min(Comparator.comparingInt(waiter -> holding.count(waiter.client())));
  }

  private boolean mayTakeSlot(String client) {
    int held = holding.count(client);
    return held < share(slots - (holding.size() - held));
  }

  private static int share(int leftByOthers) {
    return leftByOthers <= 0 ? 0 : Math.max(1, (int) (3L * leftByOthers / 4));
  }

  private synchronized void release(String client) {
    holding.remove(client);
    notifyAll();
  }

  private synchronized void wake() {
    notifyAll();
  }
}
