package io.secchi.sql.run;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.text.Durations;
import io.secchi.sql.request.Cancellation;
import java.time.Duration;
import java.util.Set;

/**
 * The time that one query has left. It runs while the server works or waits for the query, and
 * stands still while the client does. When it runs out, the query is cancelled.
 */
public final class QueryDeadline {
  /** What a query spends its time on. */
  public enum Phase {
    LOADING("waited for the cache to load", "Try again in a moment, or raise --query-timeout."),
    WAITING("waited for its turn", "Try again, or raise --max-queries or --query-timeout."),
    PLANNING("was being planned", "Simplify it, or raise --query-timeout."),
    RUNNING("ran", "Filter it further, or raise --query-timeout.");

    private final String did;
    private final String advice;

    Phase(String did, String advice) {
      this.did = did;
      this.advice = advice;
    }
  }

  /** Time that counts, until it is closed. */
  public interface Span extends AutoCloseable {
    @Override
    void close();
  }

  private final Duration limit;
  private final String client;
  private final Cancellation cancellation;
  private final Set<QueryDeadline> running;
  private long nanosLeft;
  private long deadline;
  private int openSpans;
  private long stoppedAt = System.nanoTime();
  private Phase phase = Phase.PLANNING;

  /** It is in {@code running} while it runs, for a timer to {@link #enforce}. */
  QueryDeadline(
      Duration limit, String client, Cancellation cancellation, Set<QueryDeadline> running) {
    this.client = client;
    this.limit = limit;
    this.cancellation = cancellation;
    this.running = running;
    nanosLeft = limit.toNanos();
  }

  /** Whose share of the slots the query waits for. */
  String client() {
    return client;
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  /** Of spans that overlap, the first names the phase. */
  public Span start(Phase next) {
    synchronized (this) {
      if (openSpans++ == 0) {
        phase = next;
        deadline = System.nanoTime() + nanosLeft;
        running.add(this);
      }
    }
    // The timer may never catch a query whose steps are all short.
    enforce();
    return this::stop;
  }

  /** How long it has stood still since it last ran, as it does while the client is not reading. */
  synchronized Duration pause() {
    return Duration.ofNanos(openSpans == 0 ? System.nanoTime() - stoppedAt : 0);
  }

  void enforce() {
    Phase late;
    synchronized (this) {
      if (openSpans == 0 || System.nanoTime() - deadline <= 0) {
        return;
      }
      late = phase;
    }

    cancellation.cancel(
        SecchiException.limit(
            "The query %s past the time limit of %s s. %s"
                .formatted(late.did, Durations.seconds(limit), late.advice)));
  }

  private synchronized void stop() {
    if (--openSpans == 0) {
      stoppedAt = System.nanoTime();
      nanosLeft = deadline - stoppedAt;
      running.remove(this);
    }
  }
}
