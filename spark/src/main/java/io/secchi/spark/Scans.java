package io.secchi.spark;

import static java.util.stream.Collectors.joining;

import io.secchi.catalog.Timestamps;
import io.secchi.measure.engine.Measurement;
import io.secchi.measure.engine.Numbers;
import io.secchi.measure.table.DataType.Family;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Turns measurements into as few queries as they allow: one for all plain aggregates, one for each
 * key and each sample, and three for all spreads. What Spark cannot take fails without a query.
 */
final class Scans {
  /** Exact up to 2^15 values, and above that with a standard error of 0.55%. */
  private static final int SKETCH_BITS = 15;

  /** Some output columns, and what to do with them. */
  record Aggregate(String sql, Consumer<Cells> answer) {}

  private final Session session;
  private final SparkRelation table;
  private final TableView view;
  private final Numbers numbers;

  Scans(Session session, SparkRelation table, Numbers numbers) {
    this.session = session;
    this.table = table;
    this.view = table.view();
    this.numbers = numbers;
  }

  void take(List<Measurement<?>> measurements) {
    Rows rows = new Rows(session, view);
    Spreads spreads = new Spreads(session, view, numbers);
    List<Aggregate> aggregates = new ArrayList<>();
    List<Runnable> apart = new ArrayList<>(List.of(spreads::finish));
    for (Measurement<?> measurement : measurements) {
      try {
        if (measurement instanceof Measurement.DistinctKeys keys) {
          String query = query(keys);
          apart.add(() -> numbers.put(keys, session.query(query).get(0).whole()));
        } else if (measurement instanceof Measurement.Sample sample) {
          Samples samples = new Samples(session, view, sample);
          apart.add(() -> numbers.put(sample, samples.fetch()));
        } else if (measurement instanceof Measurement.Spread spread) {
          aggregates.add(spreads.start(spread));
        } else {
          aggregates.add(plain(measurement, rows));
        }
      } catch (QueryFailure refusal) {
        numbers.fail(measurement, new Numbers.Failure(refusal.getMessage(), Optional.empty()));
      }
    }
    if (!aggregates.isEmpty()) {
      Cells row =
          session
              .query(
                  rows.select(
                      aggregates.stream()
                          .map(Aggregate::sql)
                          .collect(joining(",\n", "count(*),\n", ""))))
              .get(0);
      table.requireRows(row.whole());
      aggregates.forEach(aggregate -> aggregate.answer().accept(row));
    }
    apart.forEach(Runnable::run);
  }

  /** An aggregate for the different values that are not NULL. */
  static String distinct(String value, Family family) {
    return "theta_sketch_estimate(theta_sketch_agg(%s, %d))"
        .formatted(
            SparkSql.onlyWhere(
                value + " IS NOT NULL", "xxhash64(" + HeldTypes.normalized(value, family) + ")"),
            SKETCH_BITS);
  }

  private Aggregate plain(Measurement<?> measurement, Rows rows) {
    if (measurement instanceof Measurement.Count count) {
      return new Aggregate(
          "count(" + rows.onlyWhere(count.where(), "1") + ")",
          row -> numbers.put(count, row.whole()));
    }
    if (measurement instanceof Measurement.DistinctValues values) {
      return new Aggregate(
          distinct(view.sql(values.column()), values.column().type().family()),
          row -> numbers.put(values, Math.min(row.whole(), view.declaredRows())));
    }
    if (measurement instanceof Measurement.Mean mean) {
      return new Aggregate(
          Total.sql(view.sql(mean.column()), view.type(mean.column())),
          row -> numbers.put(mean, Total.read(row).mean()));
    }
    if (measurement instanceof Measurement.Latest latest) {
      return new Aggregate(
          "max(" + rows.onlyWhere(latest.where(), rows.values().finiteMicros(latest.time())) + ")",
          row ->
              numbers.put(
                  latest, row.number().map(micros -> Timestamps.fromMicros(micros.longValue()))));
    }
    Measurement.Dates dates = (Measurement.Dates) measurement;
    return new Aggregate(
        "concat_ws(' ', CAST(sort_array(collect_set(%s)) AS ARRAY<STRING>))"
            .formatted(rows.onlyWhere(dates.where(), rows.values().epochDay(dates.time()))),
        row ->
            numbers.put(
                dates,
                Arrays.stream(row.text().orElseThrow().split(" ", -1))
                    .filter(day -> !day.isEmpty())
                    .map(day -> LocalDate.ofEpochDay(Long.parseLong(day)))
                    .toList()));
  }

  private String query(Measurement.DistinctKeys keys) {
    Rows rows = new Rows(session, view);
    String where = rows.sql(keys.where());
    String key = keys.key().stream().map(view::sql).collect(joining(", "));
    return "SELECT count(*) FROM (%s WHERE %s)".formatted(rows.select("DISTINCT " + key), where);
  }
}
