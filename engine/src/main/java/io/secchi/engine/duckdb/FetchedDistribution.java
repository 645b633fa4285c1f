package io.secchi.engine.duckdb;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.secchi.engine.FrequencyOfFrequencies;
import io.secchi.engine.ValueDistribution;
import io.secchi.table.DataType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/** How the finite values of a {@link FetchedColumn} are spread. */
final class FetchedDistribution {
  /** A value, and the rows that hold it. */
  private static final class Tally {
    final Object value;
    int rows;

    Tally(Object value) {
      this.value = value;
    }
  }

  private final DataType type;
  private final List<Tally> counts = new ArrayList<>();
  private final long distinctWithInfinite;
  private final Supplier<BigDecimal> exactSum = Suppliers.memoize(this::addUp);

  FetchedDistribution(FetchedColumn column) {
    type = column.type();
    Map<Object, Tally> tallies = Maps.newHashMapWithExpectedSize(column.rows());
    for (int row = 0; row < column.rows(); row++) {
      Object key = column.key(row);
      if (key != null) {
        Tally tally = tallies.computeIfAbsent(key, Tally::new);
        if (tally.rows++ == 0 && column.isFinite(key)) {
          counts.add(tally);
        }
      }
    }
    distinctWithInfinite = tallies.size();
  }

  long distinctWithInfinite() {
    return distinctWithInfinite;
  }

  ValueDistribution describe() {
    FrequencyOfFrequencies frequencies = new FrequencyOfFrequencies();
    counts.forEach(tally -> frequencies.add(tally.rows, 1));
    return new ValueDistribution(
        frequencies,
        counts.size() <= ValueDistribution.MOST_BUCKETS
            ? Optional.of(histogram())
            : Optional.empty(),
        type.isText() && !counts.isEmpty() ? Optional.of(lengths()) : Optional.empty(),
        type.isNumber() && !counts.isEmpty() ? Optional.of(numeric()) : Optional.empty());
  }

  OptionalDouble mean() {
    long rows = counts.stream().mapToLong(tally -> tally.rows).sum();
    if (rows == 0) {
      return OptionalDouble.empty();
    } else if (type.family() != DataType.Family.FLOAT) {
      return OptionalDouble.of(NumericStatistics.mean(exactSum.get(), rows));
    }
    double scale = DuckDbScanPlanner.MEAN_SCALE;
    return OptionalDouble.of(
        counts.stream().mapToDouble(tally -> (Double) tally.value / scale * tally.rows).sum()
            / rows
            * scale);
  }

  private List<ValueDistribution.Bucket> histogram() {
    return counts.stream()
        .sorted(
            Comparator.<Tally>comparingInt(tally -> tally.rows)
                .reversed()
                .thenComparing(tally -> tally.value, FetchedColumn::compare))
        .map(tally -> new ValueDistribution.Bucket(DuckDbText.of(tally.value, type), tally.rows))
        .toList();
  }

  private ValueDistribution.Lengths lengths() {
    IntSummaryStatistics lengths =
        counts.stream()
            .map(tally -> (String) tally.value)
            .mapToInt(text -> text.codePointCount(0, text.length()))
            .summaryStatistics();
    return new ValueDistribution.Lengths(lengths.getMin(), lengths.getMax());
  }

  private ValueDistribution.Numeric numeric() {
    List<Object> numbers = Lists.transform(counts, tally -> tally.value);
    Number least = (Number) Collections.min(numbers, FetchedColumn::compare);
    Number greatest = (Number) Collections.max(numbers, FetchedColumn::compare);
    NumericStatistics statistics =
        new NumericStatistics(least.doubleValue(), greatest.doubleValue());
    if (type.family() == DataType.Family.FLOAT) {
      counts.forEach(tally -> statistics.add((Double) tally.value, tally.rows));
      return statistics.result(Optional.empty());
    }
    BigDecimal origin = exact(least);
    for (Tally tally : counts) {
      BigDecimal number = exact(tally.value);
      statistics.add(number.doubleValue(), tally.rows, number.subtract(origin).doubleValue());
    }
    return statistics.result(Optional.of(exactSum.get()));
  }

  private BigDecimal addUp() {
    BigDecimal sum = BigDecimal.ZERO;
    for (Tally tally : counts) {
      sum = sum.add(exact(tally.value).multiply(BigDecimal.valueOf(tally.rows)));
    }
    return sum;
  }

  private static BigDecimal exact(Object number) {
    return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
  }
}
