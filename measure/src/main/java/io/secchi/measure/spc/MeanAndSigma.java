package io.secchi.measure.spc;

import io.secchi.drift.Median;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The centre and the deviation of at least two values. */
record MeanAndSigma(double mean, double sigma) {
  /** The mean range of two draws from a normal distribution, in deviations. */
  private static final double D2 = 1.128;

  /** The median absolute deviation of a normal distribution, in deviations. */
  private static final double MAD = 0.6745;

  /**
   * How many deviations from the median make an outlier. At 5, a half load among noisy ones is
   * none.
   */
  private static final int OUTLYING = 4;

  static MeanAndSigma of(double[] values, SpcSettings.Sigma estimate) {
    // Dividing by a power of two is exact, and keeps the squares of huge values finite.
    double greatest = Arrays.stream(values).map(Math::abs).max().orElseThrow();
    double scale = greatest == 0 ? 1 : Math.scalb(1.0, Math.getExponent(greatest));
    // Centred on one of them, equal values have a deviation of exactly zero.
    double origin = values[0] / scale;
    double[] offsets = Arrays.stream(values).map(value -> value / scale - origin).toArray();
    double centre = Arrays.stream(offsets).average().orElseThrow();
    double sigma =
        switch (estimate) {
          case SAMPLE, ROBUST ->
              Math.sqrt(
                  Arrays.stream(offsets).map(x -> (x - centre) * (x - centre)).sum()
                      / (values.length - 1));
          case MOVING_RANGE ->
              Arrays.stream(steps(offsets)).map(Math::abs).average().orElseThrow() / D2;
        };
    return new MeanAndSigma((origin + centre) * scale, sigma * scale);
  }

  /**
   * The values that {@code estimate} looks at. One doubled load would widen the limits enough to
   * hide the next, so a robust chart leaves outliers out, unless more than a third of the values
   * are: then they are how the series behaves.
   */
  static double[] usual(double[] values, SpcSettings.Sigma estimate) {
    if (estimate != SpcSettings.Sigma.ROBUST || values.length == 0) {
      return values;
    }
    double centre = Median.of(values);
    double reach =
        OUTLYING * Median.of(Arrays.stream(values).map(x -> Math.abs(x - centre)).toArray()) / MAD;
    double[] near = Arrays.stream(values).filter(x -> Math.abs(x - centre) <= reach).toArray();
    return values.length - near.length <= values.length / 3 ? near : values;
  }

  static double[] steps(double[] values) {
    return IntStream.range(1, values.length).mapToDouble(i -> values[i] - values[i - 1]).toArray();
  }
}
