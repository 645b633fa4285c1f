package io.secchi.engine.duckdb;

import com.google.common.collect.Iterables;
import com.google.common.collect.Ordering;
import io.secchi.catalog.Timestamps;
import io.secchi.engine.FailingRows;
import io.secchi.engine.Measurement;
import io.secchi.engine.MeasurementResults;
import io.secchi.engine.RowValue;
import io.secchi.table.DataType;
import io.secchi.table.TableColumn;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes measurements from {@link FetchedRows}. Each asks for all that it needs even if there is no
 * row, or throws {@link NotFetchedException}.
 */
record FetchedMeasurements(DuckDbRelation table, FetchedRows rows, MeasurementResults results)
    implements Measurement.Visitor {
  @Override
  public void visit(Measurement.Count count) {
    results.put(count, (long) rows.meeting(count.where()).cardinality());
  }

  @Override
  public void visit(Measurement.DistinctKeys keys) {
    List<FetchedColumn> key = keys.key().stream().map(this::exactColumn).toList();
    IntFunction<@Nullable Object> keyOf =
        key.size() == 1
            ? key.get(0)::key
            : row -> key.stream().map(column -> column.key(row)).toList();
    results.put(keys, rows.meeting(keys.where()).stream().mapToObj(keyOf).distinct().count());
  }

  @Override
  public void visit(Measurement.DistinctValues distinct) {
    results.put(distinct, rows.column(distinct.column()).distribution().distinctWithInfinite());
  }

  @Override
  public void visit(Measurement.Mean mean) {
    results.put(mean, rows.column(mean.column()).distribution().mean());
  }

  @Override
  public void visit(Measurement.Profile profile) {
    results.put(profile, rows.column(profile.column()).distribution().describe());
  }

  @Override
  public void visit(Measurement.Latest latest) {
    RowValue.Time time = flat(latest.time());
    BitSet among = rows.meeting(latest.where());
    LongStream micros =
        time.column().type().family() == DataType.Family.INSTANT || isTimeInUtc(time)
            ? rows.column(time.column()).micros(among)
            : integers(rows.sql().finiteMicros(time), among);
    results.put(latest, micros.max().stream().mapToObj(Timestamps::fromMicros).findAny());
  }

  @Override
  public void visit(Measurement.Dates dates) {
    RowValue.Time time = flat(dates.time());
    BitSet among = rows.meeting(dates.where());
    DataType type = time.column().type();
    LongStream days =
        (type.isTime() && type.family() != DataType.Family.INSTANT) || isTimeInUtc(time)
            ? rows.column(time.column()).epochDays(among)
            : integers(rows.sql().date(time), among);
    results.put(dates, days.distinct().sorted().mapToObj(LocalDate::ofEpochDay).toList());
  }

  @Override
  public void visit(Measurement.SampledValues sample) {
    BitSet among = rows.meeting(sample.where());
    RowSampleSql.isDrawn(sample, table).map(rows::whereTrue).ifPresent(among::and);
    int[] drawn = among.stream().toArray();
    List<List<Object>> columns = new ArrayList<>();
    for (TableColumn column : sample.columns()) {
      IntFunction<@Nullable Object> cells =
          FetchedRows.takes(column)
              ? rows.column(column)::sampled
              : Arrays.asList(rows.values(RowSampleSql.value(rows.sql(), column)))::get;
      List<Object> values = new ArrayList<>(drawn.length);
      for (int row : drawn) {
        Object value = cells.apply(row);
        if (value != null) {
          values.add(value);
        }
      }
      columns.add(values);
    }
    results.put(sample, columns);
  }

  @Override
  public void visit(Measurement.RowHashes request) {
    long[] hashes =
        integers(RowSampleSql.hash(rows.sql(), request), rows.meeting(request.where()))
            .sorted()
            .toArray();
    long checksum = Arrays.stream(hashes).reduce(0, FetchedMeasurements::addModulo);
    results.put(
        request,
        new Measurement.RowHashes.Digest(
            checksum, Arrays.stream(hashes).limit(Measurement.RowHashes.KEPT).boxed().toList()));
  }

  @Override
  public void visit(Measurement.Sample sample) {
    FailingRows failing = sample.failingRows();
    if (!sample.groupBy().isEmpty() || !failing.sparedKey().isEmpty()) {
      throw new NotFetchedException();
    }
    List<BitSet> blames =
        failing.failingColumns().stream().map(column -> rows.meeting(column.rows())).toList();
    IntUnaryOperator blamed = row -> Iterables.indexOf(blames, blame -> blame.get(row));
    List<Comparator<Integer>> order = new ArrayList<>();
    for (TableColumn column : sample.columns()) {
      order.add(Comparator.comparing(rows.column(column)::key, FetchedColumn::compare));
    }
    order.add(Comparator.comparingInt(blamed::applyAsInt));
    results.put(
        sample,
        rows.meeting(failing.rows()).stream()
            .boxed()
            .sorted(Ordering.compound(order))
            .limit(sample.inAll())
            .map(
                row ->
                    sample.row(blamed.applyAsInt(row), column -> rows.column(column).printed(row)))
            .toList());
  }

  @Override
  public void visit(Measurement.Aggregate aggregate) {
    throw new NotFetchedException();
  }

  @Override
  public void visit(Measurement.BySegment<?> segments) {
    throw new NotFetchedException();
  }

  private FetchedColumn exactColumn(TableColumn column) {
    if (table.view().rounded().contains(column.path().get(0))) {
      throw new NotFetchedException();
    }
    return rows.column(column);
  }

  private LongStream integers(String expression, BitSet among) {
    @Nullable Object[] values = rows.values(expression);
    return among.stream()
        .mapToObj(row -> values[row])
        .filter(Objects::nonNull)
        .mapToLong(Long.class::cast);
  }

  /**
   * Modulo the greatest long. A sum that overflows is negative, and right once that is taken off.
   */
  private static long addModulo(long a, long b) {
    long sum = a + b;
    return sum < 0 || sum == Long.MAX_VALUE ? sum - Long.MAX_VALUE : sum;
  }

  private static RowValue.Time flat(RowValue.Time time) {
    if (time.column().isInList()) {
      throw new NotFetchedException();
    }
    return time;
  }

  /** Other zones are left to DuckDB, whose rules may be of another year than Java's. */
  private static boolean isTimeInUtc(RowValue.Time time) {
    return time.column().type().isTime() && Timestamps.isUtc(time.zone());
  }
}
