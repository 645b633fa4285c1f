package io.secchi.engine;

import io.secchi.engine.MeasurementResults.Failure;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * A relation that halves a failed scan until the measurements at fault stand alone, which keeps the
 * others together.
 *
 * @param <F> how the engine reports a failed query
 */
public abstract class BisectingRelation<F> implements Measurable {
  /**
   * A measurement that fails costs about ten. A fault that they all share, or memory that holds
   * only a few at a time, would cost a scan for each.
   */
  static final int MOST_FAILED_SCANS = 500;

  /** Takes the measurements, but for those in which {@code precheck} finds a fault with no scan. */
  protected final MeasurementResults measure(
      Collection<Measurement<?>> measurements,
      Function<Measurement<?>, Optional<String>> precheck) {
    MeasurementResults results = new MeasurementResults();
    List<Measurement<?>> distinct = measurements.stream().distinct().toList();
    for (Measurement<?> one : distinct) {
      Optional<String> fault = precheck.apply(one);
      fault.ifPresent(reason -> results.fail(one, new Failure(reason, Optional.empty())));
    }
    bisect(distinct, results, new AtomicInteger());
    return results;
  }

  /** Puts what it can into {@code results}, and gives the failure that stopped it, if one did. */
  protected abstract Optional<F> scan(
      List<Measurement<?>> measurements, MeasurementResults results);

  /**
   * Whether the table could be repaired, so that the same scan is worth another try.
   *
   * @throws SecchiException if the table or the machine is at fault, and not a measurement
   */
  protected abstract boolean recover(F failure);

  /** Why a measurement fails on its own; empty if it is worth another try. */
  protected abstract Optional<Failure> explain(Measurement<?> measurement, F failure);

  private void bisect(
      List<Measurement<?>> measurements, MeasurementResults results, AtomicInteger failedScans) {
    List<Measurement<?>> open =
        measurements.stream()
            .filter(one -> !results.has(one) && results.failure(one).isEmpty())
            .toList();
    Optional<F> failure = open.isEmpty() ? Optional.empty() : scan(open, results);
    if (failure.isEmpty()) {
      return;
    }
    if (recover(failure.get())) {
      bisect(open, results, failedScans);
    } else if (failedScans.incrementAndGet() > MOST_FAILED_SCANS) {
      giveUp(open, failure.get(), results);
    } else if (open.size() > 1) {
      bisect(open.subList(0, open.size() / 2), results, failedScans);
      bisect(open.subList(open.size() / 2, open.size()), results, failedScans);
    } else {
      explain(open.get(0), failure.get())
          .ifPresentOrElse(
              reason -> results.fail(open.get(0), reason),
              () -> bisect(open, results, failedScans));
    }
  }

  private void giveUp(List<Measurement<?>> measurements, F failure, MeasurementResults results) {
    Failure shared =
        new Failure(
            "The check shares a scan that failed, and the search for the cause ended at the limit of %d failed scans. Mend the table's other broken checks."
                .formatted(MOST_FAILED_SCANS),
            explain(measurements.get(0), failure).flatMap(Failure::detail));
    measurements.stream()
        .filter(one -> !results.has(one))
        .forEach(one -> results.fail(one, shared));
  }
}
