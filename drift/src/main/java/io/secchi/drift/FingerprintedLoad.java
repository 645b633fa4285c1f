package io.secchi.drift;

import io.secchi.drift.fingerprint.Fingerprint;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A load, as drift detection sees it.
 *
 * @param name as a message calls it
 * @param time the start of its partition's period if it {@code isDated}, and else its arrival
 * @param alarms the folded names of the columns that drifted in it, with {@link #WHOLE_LOAD} if its
 *     volume or its repeated rows did
 * @param isExpected whether someone has closed its anomaly as expected
 */
public record FingerprintedLoad(
    String name,
    ZonedDateTime time,
    boolean isDated,
    Fingerprint fingerprint,
    Set<String> alarms,
    boolean isExpected) {
  /** Stands in the place of a column's name for what concerns the load as a whole. */
  public static final String WHOLE_LOAD = "*";

  /** The median of the seconds between these loads; 0 for fewer than two. */
  static double usualGap(List<FingerprintedLoad> loads) {
    return loads.size() < 2
        ? 0
        : Median.of(
            IntStream.range(1, loads.size())
                .mapToDouble(index -> loads.get(index).secondsAfter(loads.get(index - 1)))
                .toArray());
  }

  double secondsAfter(FingerprintedLoad other) {
    return (double) (time.toEpochSecond() - other.time.toEpochSecond());
  }
}
