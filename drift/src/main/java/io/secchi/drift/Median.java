package io.secchi.drift;

import java.util.Arrays;

/** The middle of some numbers. */
public final class Median {
  private Median() {}

  /**
   * There must be a value. The middle two are halved before they are added, so that huge ones stay
   * finite.
   */
  public static double of(double... values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    return sorted[(sorted.length - 1) / 2] / 2 + sorted[sorted.length / 2] / 2;
  }
}
