package io.secchi.engine.duckdb;

import io.secchi.engine.CentralMoments;
import io.secchi.engine.QuantileSketch;
import io.secchi.engine.ValueDistribution;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;

/** Adds up a column's different numbers, each with its count, into moments and a sketch. */
final class NumericStatistics {
  private static final int BATCH = 1024;

  private final double min;
  private final double max;
  private final QuantileSketch quantiles = new QuantileSketch();
  private final double[] distances = new double[BATCH];
  private final long[] counts = new long[BATCH];
  private int waiting;
  private long rows;

  /** A power of two, so that dividing by it changes no digit. */
  private final double unit;

  private CentralMoments moments;

  /** In units, and with what rounding has lost so far kept apart, as Neumaier does it. */
  private double sum;

  private double lost;

  NumericStatistics(double min, double max) {
    this.min = min;
    this.max = max;
    unit = Math.scalb(1.0, Math.getExponent(Math.max(Math.abs(min), Math.abs(max))));
    moments = CentralMoments.none(unit);
  }

  static double mean(BigDecimal sum, long count) {
    return sum.divide(BigDecimal.valueOf(count), MathContext.DECIMAL128).doubleValue();
  }

  void add(double number, long times) {
    addInUnits(number, times, number / unit - min / unit);
  }

  /** For a number that the double has rounded, whose spread may lie in the lost digits. */
  void add(double number, long times, double aboveMin) {
    addInUnits(number, times, aboveMin / unit);
  }

  /** {@code exactSum} is there if the type allows one. */
  ValueDistribution.Numeric result(Optional<BigDecimal> exactSum) {
    flush();
    double mean = exactSum.map(exact -> mean(exact, rows)).orElse((sum + lost) / rows * unit);
    return new ValueDistribution.Numeric(
        min,
        max,
        exactSum.map(BigDecimal::doubleValue).orElse((sum + lost) * unit),
        Math.max(min, Math.min(max, mean)),
        moments,
        quantiles);
  }

  private void addInUnits(double number, long times, double distance) {
    rows += times;
    quantiles.add(number, times);
    addToSum(times * (number / unit));
    counts[waiting] = times;
    distances[waiting] = distance;
    if (++waiting == BATCH) {
      flush();
    }
  }

  private void addToSum(double term) {
    double next = sum + term;
    lost += Math.abs(sum) >= Math.abs(term) ? (sum - next) + term : (term - next) + sum;
    sum = next;
  }

  private void flush() {
    moments = moments.plus(distances, counts, waiting);
    waiting = 0;
  }
}
