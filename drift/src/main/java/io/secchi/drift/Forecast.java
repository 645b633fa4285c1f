package io.secchi.drift;

import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/**
 * The value that a metric is expected to have next, and how far the same method was off in the
 * baseline.
 *
 * @param error the root mean square of its errors
 * @param degrees of freedom of {@code error}
 */
record Forecast(double expected, double error, int degrees) {
  /**
   * No cycle; weekends against weekdays; each weekday; each hour; each hour of either kind of day.
   */
  private static final List<ToIntFunction<ZonedDateTime>> CYCLES =
      List.of(
          time -> 0,
          time -> time.getDayOfWeek().getValue() / 6,
          time -> time.getDayOfWeek().getValue(),
          ZonedDateTime::getHour,
          time -> time.getHour() + 24 * (time.getDayOfWeek().getValue() / 6));

  /** With fewer degrees of freedom, Student's t would allow anything. */
  private static final int LEAST_DEGREES = 6;

  /** The best of several methods looks better than it is, so the plain one gets a head start. */
  private static final double HEAD_START = 1.3;

  /**
   * By the median, or by a recent level with a cycle if that has done clearly better.
   *
   * @param times of the values, and then of the one to forecast
   */
  static Forecast of(double[] values, ZonedDateTime[] times, double surprise) {
    double median = Median.of(values);
    Forecast best = of(median, Arrays.stream(values).map(value -> value - median).toArray(), 1);
    double least = best.reach(surprise) / HEAD_START;
    for (ToIntFunction<ZonedDateTime> cycle : CYCLES) {
      Optional<Forecast> other = seasonal(values, Arrays.stream(times).mapToInt(cycle).toArray());
      if (other.isPresent() && other.get().reach(surprise) < least) {
        best = other.get();
        least = best.reach(surprise);
      }
    }
    return best;
  }

  /**
   * How far off a value may be by chance, where chance is at most e^-surprise. This is Student's t
   * by its likelihood ratio, which tends to the normal bound √(2 surprise) as the baseline grows.
   */
  double reach(double surprise) {
    int freedom = Math.max(LEAST_DEGREES, degrees);
    return error * Math.sqrt(freedom * Math.expm1(2 * surprise / freedom));
  }

  /** The median of the slot's last values, plus what such medians have lately been off by. */
  private static Optional<Forecast> seasonal(double[] values, int[] slots) {
    double[] offsets = new double[values.length];
    double[] errors = new double[values.length];
    int count = 0;
    for (int index = 0; index <= values.length; index++) {
      double[] alike = new double[4];
      int found = 0;
      for (int before = index - 1; before >= 0 && found < alike.length; before--) {
        if (slots[before] == slots[index]) {
          alike[found++] = values[before];
        }
      }
      if (found > 0) {
        double level = Median.of(Arrays.copyOf(alike, found));
        double trend =
            count < 3 ? 0 : Median.of(Arrays.copyOfRange(offsets, Math.max(0, count - 5), count));
        if (index == values.length) {
          return count < LEAST_DEGREES
              ? Optional.empty()
              : Optional.of(of(level + trend, Arrays.copyOf(errors, count), 0));
        }
        offsets[count] = values[index] - level;
        errors[count] = offsets[count] - trend;
        count++;
      }
    }
    return Optional.empty();
  }

  private static Forecast of(double expected, double[] errors, int fitted) {
    double[] sizes = Arrays.stream(errors).map(Math::abs).sorted().toArray();
    int last = sizes.length - 1;
    // One incident that came before anything was judged must not hide all later ones. Within two
    // weeks, though, a lone outlier may be the only Sunday.
    if (sizes.length >= 14) {
      sizes[last] = Math.min(sizes[last], 2 * sizes[last - 1]);
    }
    int degrees = Math.max(1, sizes.length - fitted);
    return new Forecast(
        expected,
        Math.sqrt(Arrays.stream(sizes).map(size -> size * size).sum() / degrees),
        degrees);
  }
}
