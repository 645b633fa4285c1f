package io.secchi.drift.fingerprint;

import io.secchi.catalog.Timestamps;
import io.secchi.drift.fingerprint.QuantileGrid.Axis;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * One column of one load, in less than 1 KiB.
 *
 * @param nulls among all the load's rows. The other counts are of the sample.
 * @param sampled the sample's values that are not NULL
 * @param top the count of the commonest value
 * @param shapes of text, such as {@code A-9999}
 */
public record ColumnFingerprint(
    String name,
    Kind kind,
    long nulls,
    int sampled,
    int distinct,
    int top,
    Optional<ValueCounts> values,
    Optional<ValueCounts> shapes,
    Optional<QuantileGrid> quantiles,
    Optional<Map<ValueTrait, Integer>> traits) {
  private static final int VALUE_BYTES = 330;
  private static final int SHAPE_BYTES = 100;
  private static final int LONGEST_VALUE = 40;
  private static final Pattern NUMERAL = Pattern.compile("-?(0|[1-9]\\d{0,14})(\\.\\d{1,30})?");
  private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  /** Types whose values can be compared with each other. */
  public enum Kind {
    NUMBER,
    TIME,
    /** Booleans too. */
    TEXT,
    /** Only the NULLs are counted. */
    OTHER
  }

  public static ColumnFingerprint ofNulls(String name, long nulls) {
    return counts(name, Kind.OTHER, nulls, 0, 0, 0);
  }

  /** Of numbers, or of times in seconds since 1970. */
  public static ColumnFingerprint ofNumbers(String name, Kind kind, long nulls, double[] sample) {
    boolean isTime = kind == Kind.TIME;
    double[] finite =
        Arrays.stream(sample)
            .filter(Double::isFinite)
            .map(value -> isTime ? Math.floor(value) : value + 0.0)
            .toArray();
    Map<Double, Integer> counts = new HashMap<>();
    for (double value : finite) {
      counts.merge(value, 1, Integer::sum);
    }
    Map<ValueTrait, Integer> traits =
        traits(counts, isTime ? ValueTrait::ofTime : ValueTrait::ofNumber);
    if (finite.length < sample.length) {
      traits.put(ValueTrait.NOT_FINITE, sample.length - finite.length);
    }
    return new ColumnFingerprint(
        name,
        kind,
        nulls,
        sample.length,
        counts.size(),
        top(counts),
        Optional.of(
            ValueCounts.of(counts, value -> isTime ? time(value) : numeral(value), VALUE_BYTES)),
        Optional.empty(),
        grid(isTime ? Axis.TIME : Axis.NUMBER, finite),
        Optional.of(traits));
  }

  /** Text that mostly spells numbers or times has their quantiles, unless it is to be masked. */
  public static ColumnFingerprint ofText(
      String name, long nulls, List<String> sample, boolean parses) {
    Map<String, Integer> counts = new HashMap<>();
    sample.forEach(text -> counts.merge(text, 1, Integer::sum));
    Map<String, Integer> shapes = new HashMap<>();
    counts.forEach((text, count) -> shapes.merge(ValueTrait.shape(text), count, Integer::sum));
    return new ColumnFingerprint(
        name,
        Kind.TEXT,
        nulls,
        sample.size(),
        counts.size(),
        top(counts),
        Optional.of(ValueCounts.of(counts, ColumnFingerprint::shortened, VALUE_BYTES)),
        Optional.of(ValueCounts.of(shapes, shape -> shape, SHAPE_BYTES)),
        (parses ? parsed(sample) : Optional.<QuantileGrid>empty()).or(() -> lengths(sample)),
        Optional.of(traits(counts, ValueTrait::ofText)));
  }

  /**
   * What is left for a masked column: counts and, of text, its lengths and classes of character. No
   * guess at a value can be confirmed from these.
   */
  public ColumnFingerprint masked() {
    return kind == Kind.TEXT
        ? new ColumnFingerprint(
            name,
            kind,
            nulls,
            sampled,
            distinct,
            top,
            Optional.empty(),
            Optional.empty(),
            quantiles.filter(grid -> grid.axis() == Axis.LENGTH),
            traits)
        : counts(name, kind, nulls, sampled, distinct, top);
  }

  private static ColumnFingerprint counts(
      String name, Kind kind, long nulls, int sampled, int distinct, int top) {
    return new ColumnFingerprint(
        name,
        kind,
        nulls,
        sampled,
        distinct,
        top,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  private static Optional<QuantileGrid> parsed(List<String> sample) {
    List<String> first = sample.subList(0, Math.min(sample.size(), 100));
    if (first.stream().filter(NUMERAL.asMatchPredicate()).count() * 2 > first.size()) {
      return grid(
          Axis.NUMBER,
          sample.stream()
              .filter(NUMERAL.asMatchPredicate())
              .mapToDouble(Double::parseDouble)
              .toArray());
    }
    if (first.stream().filter(text -> ISO_DATE.matcher(text).lookingAt()).count() * 2
        > first.size()) {
      return grid(
          Axis.TIME,
          sample.stream()
              .flatMap(text -> Timestamps.parse(text).stream())
              .mapToDouble(Instant::getEpochSecond)
              .toArray());
    }
    return Optional.empty();
  }

  private static Optional<QuantileGrid> lengths(List<String> sample) {
    return grid(
        Axis.LENGTH,
        sample.stream().mapToDouble(text -> text.codePointCount(0, text.length())).toArray());
  }

  private static Optional<QuantileGrid> grid(Axis axis, double[] values) {
    return values.length == 0 ? Optional.empty() : Optional.of(QuantileGrid.of(axis, values));
  }

  @SuppressWarnings("EnumOrdinal") // It only indexes the counters.
  private static <T> Map<ValueTrait, Integer> traits(
      Map<T, Integer> counts, Function<T, Set<ValueTrait>> traitsOf) {
    int[] totals = new int[ValueTrait.values().length];
    counts.forEach(
        (value, count) -> {
          for (ValueTrait trait : traitsOf.apply(value)) {
            totals[trait.ordinal()] += count;
          }
        });
    Map<ValueTrait, Integer> traits = new EnumMap<>(ValueTrait.class);
    for (ValueTrait trait : ValueTrait.values()) {
      if (totals[trait.ordinal()] > 0) {
        traits.put(trait, totals[trait.ordinal()]);
      }
    }
    return traits;
  }

  private static int top(Map<?, Integer> counts) {
    return counts.values().stream().mapToInt(Integer::intValue).max().orElse(0);
  }

  private static String time(double seconds) {
    return Instant.ofEpochSecond((long) seconds).toString().replace("T00:00:00Z", "");
  }

  private static String numeral(double value) {
    BigDecimal number = BigDecimal.valueOf(QuantileGrid.rounded(value)).stripTrailingZeros();
    return Math.abs(number.scale()) < 15 ? number.toPlainString() : number.toString();
  }

  /** Long values with one beginning stay apart by their hash. */
  private static String shortened(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST_VALUE
        ? text
        : "%s…%04x"
            .formatted(
                text.substring(0, text.offsetByCodePoints(0, LONGEST_VALUE - 5)),
                text.hashCode() & 0xffff);
  }
}
