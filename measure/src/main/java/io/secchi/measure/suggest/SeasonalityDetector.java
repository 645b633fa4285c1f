package io.secchi.measure.suggest;

import com.google.common.primitives.Doubles;
import io.secchi.drift.Median;
import io.secchi.measure.spc.BaselineFilter.Seasonality;
import io.secchi.table.Partition;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Finds the daily or weekly pattern in the sizes of dated partitions. */
final class SeasonalityDetector {
  private static final int CYCLES_SEEN = 12;

  /**
   * The least difference between the fullest and the emptiest slot, as a share of the usual size.
   */
  private static final double LEAST_SWING = 0.15;

  /** And in deviations of one slot's noise. Chance alone gives about two. */
  private static final int LEAST_DEVIATIONS = 4;

  /** The median distance between two draws from a normal distribution, in deviations. */
  private static final double MEDIAN_DISTANCE = 0.954;

  private SeasonalityDetector() {}

  static Seasonality of(Map<Partition, Long> rows) {
    NavigableMap<Long, Long> days = new TreeMap<>();
    NavigableMap<Long, Long> hours = new TreeMap<>();
    rows.forEach(
        (partition, count) ->
            partition
                .date()
                .map(LocalDate::toEpochDay)
                .ifPresent(
                    day -> {
                      days.merge(day, count, Long::sum);
                      partition
                          .hour()
                          .ifPresent(hour -> hours.merge(day * 24 + hour, count, Long::sum));
                    }));
    if (repeats(hours, 24)) {
      return repeats(days, 7) ? Seasonality.HOUR_OF_WEEK : Seasonality.HOUR_OF_DAY;
    }
    return repeats(days, 7) ? Seasonality.DAY_OF_WEEK : Seasonality.NONE;
  }

  /**
   * By medians throughout, so that neither an old incident nor a load in progress makes a pattern.
   */
  private static boolean repeats(NavigableMap<Long, Long> sizes, int period) {
    if (sizes.isEmpty()) {
      return false;
    }
    // As shares of their own cycle's level, which takes growth out.
    Map<Long, Double> shares = new HashMap<>();
    for (long cycle = 0; cycle < CYCLES_SEEN; cycle++) {
      long last = sizes.lastKey() - cycle * period;
      Map<Long, Long> own = sizes.subMap(last - period, false, last, true);
      double level =
          median(own.values().stream().map(Long::doubleValue).filter(size -> size > 0).toList());
      if (level > 0 && last - period + 1 >= sizes.firstKey()) {
        own.forEach((time, size) -> shares.put(time, size / level));
      }
    }
    Map<Integer, List<Double>> slots = new HashMap<>();
    List<Double> distances = new ArrayList<>();
    shares.forEach(
        (time, share) -> {
          slots
              .computeIfAbsent(Math.floorMod(time, period), unused -> new ArrayList<>())
              .add(share);
          Optional.ofNullable(shares.get(time - period))
              .ifPresent(before -> distances.add(Math.abs(share - before)));
        });
    List<Double> levels =
        slots.values().stream()
            .filter(slot -> slot.size() > 2)
            .map(SeasonalityDetector::median)
            .toList();
    return !levels.isEmpty()
        && Collections.max(levels) - Collections.min(levels)
            > Math.max(LEAST_SWING, LEAST_DEVIATIONS * median(distances) / MEDIAN_DISTANCE);
  }

  /** 0 of no values. */
  private static double median(List<Double> values) {
    return values.isEmpty() ? 0 : Median.of(Doubles.toArray(values));
  }
}
