package io.secchi.measure.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.secchi.catalog.Timestamps;
import io.secchi.measure.engine.Condition;
import io.secchi.measure.engine.Measurement;
import io.secchi.measure.engine.Numbers;
import io.secchi.measure.table.DataType;
import io.secchi.measure.table.TableColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * Turns measurements into as few queries as they allow: one for all plain aggregates, and one for
 * each key, whose groups need the memory to themselves. Spreads and samples have their own.
 */
final class Scans {
  /** Each DISTINCT aggregate holds memory that cannot spill, so a wide table needs more scans. */
  static final int DISTINCT_PER_SCAN = 48;

  /** The rows that are read ahead to choose each column's {@link DistinctSample}. */
  private static final long PILOT_ROWS = 2L * DistinctSample.K;

  /** Keeps a sum of doubles from overflowing. A power of two changes no digit. */
  private static final String MEAN_SCALE = "CAST(1099511627776 AS DOUBLE)";

  /** One output column, and what to do with it. */
  private record Aggregate(String sql, Answer answer) {}

  private interface Answer {
    void take(ResultSet row, int index) throws SQLException;
  }

  private final Session session;
  private final DuckDbRelation table;
  private final Keys keyCounts;
  private final Map<Measurement.DistinctValues, DistinctSample> samples = new HashMap<>();

  Scans(Session session, DuckDbRelation table) {
    this.session = session;
    this.table = table;
    this.keyCounts = new Keys(session, table);
  }

  void take(List<Measurement<?>> measurements, Numbers numbers) throws SQLException {
    List<Measurement<?>> plain = new ArrayList<>();
    List<Measurement<?>> apart = new ArrayList<>();
    List<Measurement.DistinctKeys> keys = new ArrayList<>();
    Deque<Measurement.DistinctValues> distinct = new ArrayDeque<>();
    for (Measurement<?> measurement : measurements) {
      if (measurement instanceof Measurement.DistinctKeys key) {
        keys.add(key);
      } else if (measurement instanceof Measurement.DistinctValues values) {
        distinct.add(values);
      } else if (measurement instanceof Measurement.Spread
          || measurement instanceof Measurement.Sample) {
        apart.add(measurement);
      } else {
        plain.add(measurement);
      }
    }
    List<TableColumn> bounded = keys.stream().flatMap(key -> Keys.boundedBy(key).stream()).toList();
    while (!plain.isEmpty() || !distinct.isEmpty()) {
      List<Measurement.DistinctValues> batch = new ArrayList<>();
      while (!distinct.isEmpty() && batch.size() < DISTINCT_PER_SCAN) {
        batch.add(distinct.remove());
      }
      chooseSamples(batch.stream().filter(values -> !samples.containsKey(values)).toList());
      scan(plain, batch, bounded, numbers);
      plain.clear();
      bounded = List.of();
      batch.stream().filter(values -> !numbers.has(values)).forEach(distinct::add);
    }
    for (Measurement.DistinctKeys key : keys) {
      numbers.put(key, keyCounts.count(key));
    }
    for (Measurement<?> measurement : apart) {
      if (measurement instanceof Measurement.Spread spread) {
        numbers.put(spread, Distributions.of(session, table, spread.column()));
      } else if (measurement instanceof Measurement.Sample sample) {
        numbers.put(sample, Samples.of(session, table, sample));
      }
    }
  }

  private void scan(
      List<Measurement<?>> plain,
      List<Measurement.DistinctValues> distinct,
      List<TableColumn> bounded,
      Numbers numbers)
      throws SQLException {
    Rows rows = new Rows(session, table);
    keyCounts.lookups(plain).forEach(rows::lookUpIn);
    List<Aggregate> aggregates = new ArrayList<>();
    plain.forEach(measurement -> aggregates.add(plain(measurement, rows, numbers)));
    distinct.forEach(measurement -> aggregates.add(distinct(measurement, rows, numbers)));
    for (TableColumn key : bounded) {
      aggregates.add(
          new Aggregate(
              Bitmap.boundsSql(rows.values().of(key)),
              (row, index) -> keyCounts.learnBounds(key, row, index)));
    }
    String list = aggregates.stream().map(Aggregate::sql).collect(joining(",\n"));
    session.scan(
        "SELECT " + list + "\nFROM " + rows.source(),
        row -> {
          for (int index = 0; index < aggregates.size(); index++) {
            aggregates.get(index).answer().take(row, index + 1);
          }
          return true;
        });
  }

  private static Aggregate plain(Measurement<?> measurement, Rows rows, Numbers numbers) {
    if (measurement instanceof Measurement.Count count) {
      return new Aggregate(
          count.where().equals(Condition.always())
              ? "count(*)"
              : "coalesce(count_if(" + rows.sql(count.where()) + "), 0)",
          (row, index) -> numbers.put(count, row.getLong(index)));
    }
    if (measurement instanceof Measurement.Mean mean) {
      return new Aggregate(
          mean(rows.values().asRead(mean.column()), mean.column().type()),
          (row, index) -> {
            double value = row.getDouble(index);
            numbers.put(mean, row.wasNull() ? OptionalDouble.empty() : OptionalDouble.of(value));
          });
    }
    if (measurement instanceof Measurement.Latest latest) {
      return new Aggregate(
          "max(" + rows.onlyWhere(latest.where(), rows.values().finiteMicros(latest.time())) + ")",
          (row, index) ->
              numbers.put(
                  latest,
                  Optional.ofNullable(row.getObject(index, Long.class))
                      .map(Timestamps::fromMicros)));
    }
    Measurement.Dates dates = (Measurement.Dates) measurement;
    return new Aggregate(
        "coalesce(list(DISTINCT %s), [])"
            .formatted(rows.onlyWhere(dates.where(), rows.values().epochDay(dates.time()))),
        (row, index) ->
            numbers.put(
                dates,
                list(row, index).stream()
                    .map(day -> LocalDate.ofEpochDay(day.longValue()))
                    .sorted()
                    .toList()));
  }

  /** Integers add up exactly. Floats are added with Kahan's correction, so order hardly shows. */
  private static String mean(String value, DataType type) {
    if (type.family() == DataType.Family.FLOAT) {
      return "favg(CASE WHEN isfinite(%1$s) THEN %1$s / %2$s END) * %2$s"
          .formatted(value, MEAN_SCALE);
    }
    return type.name().matches("DECIMAL\\((29|3\\d),.*")
        ? "favg(CAST(" + value + " AS DOUBLE))"
        : "avg(" + value + ")";
  }

  private Aggregate distinct(Measurement.DistinctValues values, Rows rows, Numbers numbers) {
    String value = rows.values().asRead(values.column());
    DistinctSample sample = samples.get(values);
    if (sample == null) {
      return new Aggregate(
          "count(DISTINCT " + value + ")",
          (row, index) -> {
            long exact = row.getLong(index);
            if (exact < DistinctSample.K) {
              numbers.put(values, exact);
            } else {
              // A series that is now exact and now estimated would jump where the data did not.
              samples.put(values, DistinctSample.forAbout((double) exact));
            }
          });
    }
    return new Aggregate(
        sample.sql(value, values.column().type()),
        (row, index) -> {
          List<Number> found = list(row, index);
          double kept = found.get(0).doubleValue();
          sample
              .count(kept, found.get(1).doubleValue())
              .ifPresentOrElse(
                  count -> numbers.put(values, Math.min(count, table.declaredRows())),
                  () -> samples.put(values, sample.widened(kept)));
        });
  }

  /** A column with few values in the rows read ahead gets no sample, and is counted exactly. */
  private void chooseSamples(List<Measurement.DistinctValues> columns) throws SQLException {
    long rows = table.declaredRows();
    if (columns.isEmpty() || rows < DistinctSample.K) {
      return;
    }
    String counts =
        columns.stream()
            .map(values -> table.view().sql(values.column()))
            .map(value -> "count(DISTINCT %1$s), count(%1$s)".formatted(value))
            .collect(joining(", "));
    double scale = Math.max(1, (double) rows / PILOT_ROWS);
    session.ask(
        "SELECT %s FROM (FROM %s LIMIT %d)".formatted(counts, table.name(), PILOT_ROWS),
        row -> {
          row.next();
          for (int index = 0; index < columns.size(); index++) {
            long present = row.getLong(2 * index + 2);
            double guess =
                DistinctSample.guess(row.getLong(2 * index + 1), present, scale * present);
            if (guess > DistinctSample.K / 2.0) {
              samples.put(columns.get(index), DistinctSample.forAbout(guess));
            }
          }
          return true;
        });
  }

  private static List<Number> list(ResultSet row, int index) throws SQLException {
    return Arrays.stream((Object[]) row.getArray(index).getArray())
        .filter(Objects::nonNull)
        .map(Number.class::cast)
        .toList();
  }
}
