package io.secchi.engine.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.secchi.engine.FrequencyOfFrequencies;
import io.secchi.engine.ValueDistribution;
import io.secchi.table.DataType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a column's values are spread, from the values that a {@link Projection} has fetched. */
final class FetchedDistribution {
  private final DataType type;
  private final Multiset<Object> counts;

  FetchedDistribution(DataType type, List<@Nullable Object> values) {
    this.type = type;
    counts = HashMultiset.create(values.size());
    for (Object value : values) {
      if (value != null && isFinite(value)) {
        counts.add(value);
      }
    }
  }

  /** Whether it has a histogram of values that only DuckDB can print as DuckDB does. */
  boolean needsPrinting() {
    return hasHistogram()
        && !counts.isEmpty()
        && !type.isText()
        && type.family() != DataType.Family.INTEGER
        && type.family() != DataType.Family.BOOLEAN;
  }

  ValueDistribution describe(Function<Object, String> printed) {
    FrequencyOfFrequencies frequencies = new FrequencyOfFrequencies();
    counts.forEachEntry((value, times) -> frequencies.add(times, 1));
    return new ValueDistribution(
        frequencies,
        hasHistogram() ? Optional.of(histogram(printed)) : Optional.empty(),
        type.isText() && !counts.isEmpty() ? Optional.of(lengths()) : Optional.empty(),
        type.isNumber() && !counts.isEmpty() ? Optional.of(numeric()) : Optional.empty());
  }

  /** The mean of the finite numbers. */
  static OptionalDouble mean(DataType type, List<@Nullable Object> values) {
    List<Object> numbers = values.stream().filter(Objects::nonNull).toList();
    if (type.family() == DataType.Family.FLOAT || numbers.isEmpty()) {
      return numbers.stream()
          .mapToDouble(number -> (Double) number / DuckDbScanPlanner.MEAN_SCALE)
          .filter(Double::isFinite)
          .average()
          .stream()
          .map(mean -> mean * DuckDbScanPlanner.MEAN_SCALE)
          .findAny();
    }
    BigDecimal sum =
        numbers.stream().map(FetchedDistribution::exact).reduce(BigDecimal.ZERO, BigDecimal::add);
    return OptionalDouble.of(NumericStatistics.mean(sum, numbers.size()));
  }

  private boolean isFinite(Object value) {
    if (type.isTime()) {
      return Math.abs((Long) value) != Projection.INFINITY;
    }
    return !(value instanceof Double number) || Double.isFinite(number);
  }

  private boolean hasHistogram() {
    return counts.elementSet().size() <= ValueDistribution.MOST_BUCKETS;
  }

  private List<ValueDistribution.Bucket> histogram(Function<Object, String> printed) {
    return counts.elementSet().stream()
        .sorted(
            Comparator.comparingInt(counts::count)
                .reversed()
                .thenComparing(FetchedDistribution::compare))
        .map(value -> new ValueDistribution.Bucket(printed.apply(value), counts.count(value)))
        .toList();
  }

  private ValueDistribution.Lengths lengths() {
    IntSummaryStatistics lengths =
        counts.elementSet().stream()
            .map(String.class::cast)
            .mapToInt(text -> text.codePointCount(0, text.length()))
            .summaryStatistics();
    return new ValueDistribution.Lengths(lengths.getMin(), lengths.getMax());
  }

  private ValueDistribution.Numeric numeric() {
    Number least = (Number) Collections.min(counts.elementSet(), FetchedDistribution::compare);
    Number greatest = (Number) Collections.max(counts.elementSet(), FetchedDistribution::compare);
    NumericStatistics statistics =
        new NumericStatistics(least.doubleValue(), greatest.doubleValue());
    if (type.family() == DataType.Family.FLOAT) {
      counts.forEachEntry((value, times) -> statistics.add((Double) value, times));
      return statistics.result(Optional.empty());
    }
    BigDecimal sum = BigDecimal.ZERO;
    for (Multiset.Entry<Object> entry : counts.entrySet()) {
      BigDecimal number = exact(entry.getElement());
      statistics.add(
          number.doubleValue(), entry.getCount(), number.subtract(exact(least)).doubleValue());
      sum = sum.add(number.multiply(BigDecimal.valueOf(entry.getCount())));
    }
    return statistics.result(Optional.of(sum));
  }

  private static BigDecimal exact(Object number) {
    return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
  }

  /** DuckDB orders text by its bytes, and Java by its UTF-16 units. */
  @SuppressWarnings("unchecked") // The values of a column are all of one comparable class.
  private static int compare(Object a, Object b) {
    return a instanceof String text
        ? Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) b).getBytes(UTF_8))
        : ((Comparable<Object>) a).compareTo(b);
  }
}
