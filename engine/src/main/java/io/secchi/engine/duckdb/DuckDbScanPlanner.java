package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.secchi.catalog.Timestamps;
import io.secchi.engine.Condition;
import io.secchi.engine.Measurement;
import io.secchi.engine.MeasurementResults;
import io.secchi.engine.duckdb.ColumnGroups.Reads;
import io.secchi.table.DataType;
import io.secchi.table.TableColumn;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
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
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * Turns measurements into as few queries as they allow: one for all plain aggregates, and one for
 * each key, whose groups need the memory to themselves. Spreads and samples have their own.
 */
final class DuckDbScanPlanner implements Measurement.Visitor {
  /** Each DISTINCT aggregate holds memory that cannot spill, so a wide table needs more scans. */
  static final int DISTINCT_PER_SCAN = 48;

  /** The rows that are read ahead to choose each column's {@link DistinctCountSketch}. */
  private static final long PILOT_ROWS = 2L * DistinctCountSketch.K;

  /** Taking one field out of a list of structs costs time for every field. */
  private static final int COLUMNS_PER_DRAW = 32;

  /** DuckDB plans a query in time that grows with the square of its aggregates. */
  private static final int TERMS_PER_WIDE_SCAN = 512;

  /** A FILTER costs time for each aggregate of its query. */
  private static final int MOST_AGGREGATES_FOR_FILTER = 32;

  /** Keeps a sum of doubles from overflowing. A power of two changes no digit. */
  static final double MEAN_SCALE = 0x1p40;

  /**
   * One output column, and what to do with it.
   *
   * @param sqlAmongFew gives the same answer, and is quicker in a query of few aggregates
   */
  private record Aggregate(String sql, String sqlAmongFew, int terms, Reads reads, Answer answer) {
    Aggregate(String sql, int terms, Reads reads, Answer answer) {
      this(sql, sql, terms, reads, answer);
    }
  }

  private interface Answer {
    void take(ResultSet row, int index) throws SQLException;
  }

  private interface OwnScan {
    void run() throws SQLException;
  }

  private final DuckDbSession session;
  private final DuckDbRelation table;
  private final MeasurementResults results;
  private final KeyAndReferenceScans keyCounts;
  private final Map<Measurement.DistinctValues, DistinctCountSketch> samples = new HashMap<>();
  private final Deque<Measurement.DistinctValues> distinct = new ArrayDeque<>();
  private final List<Aggregate> aggregates = new ArrayList<>();
  private final List<Measurement.Profile> profiles = new ArrayList<>();
  private final List<TableColumn> bounded = new ArrayList<>();
  private final List<OwnScan> ownScans = new ArrayList<>();
  private final Map<List<?>, DuckDbSegmentScan> segmentScans = new HashMap<>();
  private DuckDbConditionTranslator rows;

  DuckDbScanPlanner(DuckDbSession session, DuckDbRelation table, MeasurementResults results) {
    this.session = session;
    this.table = table;
    this.results = results;
    this.keyCounts = new KeyAndReferenceScans(session, table);
    this.rows = new DuckDbConditionTranslator(session, table);
  }

  void take(List<Measurement<?>> measurements) throws SQLException {
    rows = RowSampleSql.rowsFor(session, table, measurements);
    keyCounts
        .lookups(
            measurements.stream()
                .filter(
                    one ->
                        !(one instanceof Measurement.Sample
                            || one instanceof Measurement.BySegment
                            || one instanceof Measurement.DistinctKeys))
                .toList())
        .forEach(rows::lookUpIn);
    measurements.forEach(measurement -> measurement.accept(this));
    takeAggregates();
    for (OwnScan scan : ownScans) {
      scan.run();
    }
    takeProfiles();
  }

  @Override
  public void visit(Measurement.Count count) {
    add(
        DuckDbSegmentScan.count(rows, count),
        Reads.of(count.where(), List.of()),
        (row, index) -> results.put(count, row.getLong(index)));
  }

  @Override
  public void visit(Measurement.Aggregate aggregate) {
    session.confine();
    Optional<String> shared =
        aggregate.where().equals(Condition.always())
            ? Optional.of(aggregate.sql().text())
            : AggregateFilter.apply(session, aggregate.sql().text(), rows.sql(aggregate.where()));
    if (shared.isPresent()) {
      add(
          DuckDbSegmentScan.printed(shared.get()),
          Reads.of(aggregate.where(), List.of()).opaque(),
          (row, index) -> results.put(aggregate, DuckDbSegmentScan.number(row, index)));
    } else {
      ownScans.add(
          () -> results.put(aggregate, DuckDbSegmentScan.alone(session, table, aggregate)));
    }
  }

  @Override
  public void visit(Measurement.BySegment<?> segments) {
    segmentScans
        .computeIfAbsent(
            List.of(segments.by(), segments.among()),
            unused -> {
              DuckDbSegmentScan scan =
                  new DuckDbSegmentScan(session, table, segments.by(), segments.among());
              ownScans.add(() -> scan.run(results));
              return scan;
            })
        .add(segments);
  }

  @Override
  public void visit(Measurement.DistinctKeys keys) {
    KeyAndReferenceScans.boundedBy(keys).ifPresent(bounded::add);
    ownScans.add(() -> results.put(keys, keyCounts.count(keys)));
  }

  @Override
  public void visit(Measurement.DistinctValues values) {
    distinct.add(values);
  }

  @Override
  public void visit(Measurement.Mean mean) {
    add(
        mean(rows.values().asRead(mean.column()), mean.column().type()),
        Reads.of(mean.column()),
        (row, index) -> {
          double value = row.getDouble(index);
          results.put(mean, row.wasNull() ? OptionalDouble.empty() : OptionalDouble.of(value));
        });
  }

  @Override
  public void visit(Measurement.Latest latest) {
    TableColumn column = latest.time().column();
    String micros = rows.values().finiteMicros(latest.time());
    add(
        column.isInList()
            ? "max(list_max(" + rows.eachWhere(column, latest.where(), micros) + "))"
            : "max(" + rows.onlyWhere(latest.where(), micros) + ")",
        Reads.of(latest.where(), List.of(column)),
        (row, index) ->
            results.put(
                latest,
                Optional.ofNullable(row.getObject(index, Long.class)).map(Timestamps::fromMicros)));
  }

  @Override
  public void visit(Measurement.Dates dates) {
    TableColumn column = dates.time().column();
    String day = rows.values().date(dates.time());
    String days =
        column.isInList()
            ? "coalesce(list_distinct(flatten(list(DISTINCT list_distinct(%s)))), [])"
                .formatted(rows.eachWhere(column, dates.where(), day))
            : "coalesce(list(DISTINCT %s), [])".formatted(rows.onlyWhere(dates.where(), day));
    add(
        "list_transform(%s, lambda day: day - DATE '1970-01-01')".formatted(days),
        Reads.of(dates.where(), List.of(column)),
        (row, index) ->
            results.put(
                dates,
                items(row.getArray(index), Number.class).stream()
                    .map(one -> LocalDate.ofEpochDay(one.longValue()))
                    .sorted()
                    .toList()));
  }

  @Override
  public void visit(Measurement.Profile spread) {
    profiles.add(spread);
  }

  @Override
  public void visit(Measurement.Sample sample) {
    ownScans.add(() -> results.put(sample, DuckDbFailingRowSampler.of(session, table, sample)));
  }

  @Override
  public void visit(Measurement.SampledValues sample) {
    String isDrawn =
        "(%s) AND %s"
            .formatted(
                rows.sql(sample.where()), RowSampleSql.isDrawn(sample, table).orElse("true"));
    List<List<Object>> columns = new ArrayList<>();
    List<List<TableColumn>> parts =
        Lists.partition(sample.columns(), isWide() ? COLUMNS_PER_DRAW : Integer.MAX_VALUE);
    for (List<TableColumn> part : parts) {
      draw(
          part,
          isDrawn,
          Reads.of(sample.where(), part).opaque(),
          drawn -> {
            columns.addAll(drawn);
            if (columns.size() == sample.columns().size()) {
              results.put(sample, columns);
            }
          });
    }
  }

  private void draw(
      List<TableColumn> part, String isDrawn, Reads reads, Consumer<List<List<Object>>> answer) {
    StringJoiner values = new StringJoiner(", ");
    StringJoiner lists = new StringJoiner(", ");
    for (int index = 0; index < part.size(); index++) {
      values.add("c%d := %s".formatted(index, RowSampleSql.value(rows.values(), part.get(index))));
      lists.add("c%1$d := list_transform(drawn, lambda one: one.c%1$d)".formatted(index));
    }
    // One list of rows, since each aggregate with a filter costs time for every column of the scan.
    aggregates.add(
        new Aggregate(
            """
        list_transform(
          [coalesce(list(CASE WHEN %1$s THEN struct_pack(%2$s) END) FILTER (WHERE %1$s), [])],
          lambda drawn: struct_pack(%3$s))[1]"""
                .formatted(isDrawn, values, lists),
            part.size(),
            reads,
            (row, index) -> {
              List<List<Object>> columns = new ArrayList<>();
              for (Object list : ((Struct) row.getObject(index)).getAttributes()) {
                columns.add(items((Array) list, Object.class));
              }
              answer.accept(columns);
            }));
  }

  @Override
  public void visit(Measurement.RowHashes hashes) {
    String hash = rows.onlyWhere(hashes.where(), RowSampleSql.hash(rows.values(), hashes));
    add(
        "list_prepend(CAST(coalesce(sum(%1$s), 0) %% %2$d AS BIGINT), min(%1$s, %3$d))"
            .formatted(hash, Long.MAX_VALUE, Measurement.RowHashes.KEPT),
        Reads.of(hashes.where(), hashes.columns()),
        (row, index) -> {
          List<Long> found = items(row.getArray(index), Long.class);
          results.put(
              hashes,
              new Measurement.RowHashes.Digest(found.get(0), found.subList(1, found.size())));
        });
  }

  private void add(String sql, Reads reads, Answer answer) {
    aggregates.add(new Aggregate(sql, 1, reads, answer));
  }

  private void takeAggregates() throws SQLException {
    List<TableColumn> counted = distinct.stream().map(Measurement.DistinctValues::column).toList();
    try (ColumnCopies copies = new ColumnCopies(session, table, counted)) {
      while (!aggregates.isEmpty() || !distinct.isEmpty()) {
        List<Measurement.DistinctValues> batch = new ArrayList<>();
        while (!distinct.isEmpty() && batch.size() < DISTINCT_PER_SCAN) {
          batch.add(distinct.remove());
        }
        boolean isAlone = aggregates.isEmpty() && bounded.isEmpty();
        String columns =
            isAlone
                ? copies.with(Lists.transform(batch, Measurement.DistinctValues::column))
                : table.name();
        chooseSamples(
            batch.stream().filter(values -> !samples.containsKey(values)).toList(), columns);
        batch.forEach(values -> aggregates.add(distinct(values)));
        scan(isAlone ? columns : rows.source());
        batch.stream().filter(values -> !results.has(values)).forEach(distinct::add);
      }
    }
  }

  private void takeProfiles() throws SQLException {
    try (ColumnCopies copies =
        new ColumnCopies(session, table, Lists.transform(profiles, Measurement.Profile::column))) {
      for (Measurement.Profile spread : profiles) {
        results.put(spread, DuckDbDistributionScan.of(session, table, spread.column(), copies));
      }
    }
  }

  private void scan(String source) throws SQLException {
    for (TableColumn key : bounded) {
      add(
          KeyBitmap.boundsSql(rows.values().of(key)),
          Reads.of(key),
          (row, index) -> keyCounts.learnBounds(key, row, index));
    }
    List<Aggregate> part = new ArrayList<>();
    int terms = 0;
    for (Aggregate aggregate : aggregates) {
      if (isWide() && terms >= TERMS_PER_WIDE_SCAN) {
        scan(part, source);
        part.clear();
        terms = 0;
      }
      part.add(aggregate);
      terms += aggregate.terms();
    }
    scan(part, source);
    aggregates.clear();
    bounded.clear();
    rows = new DuckDbConditionTranslator(session, table);
  }

  private void scan(List<Aggregate> part, String source) throws SQLException {
    List<Aggregate> ordered = new ArrayList<>();
    List<String> queries = new ArrayList<>();
    if (isWide() || !table.isCheapToReopen()) {
      ordered.addAll(part);
      queries.add(select(part, source));
    } else {
      for (ColumnGroups.Group<Aggregate> group : ColumnGroups.of(part, Aggregate::reads)) {
        ordered.addAll(group.aggregates());
        queries.add(select(group.aggregates(), group.isOpaque() ? source : table.name()));
      }
    }
    session.scan(
        queries.size() == 1
            ? queries.get(0)
            : queries.stream().collect(joining("),\n(", "SELECT * FROM (", ")")),
        row -> {
          for (int index = 0; index < ordered.size(); index++) {
            ordered.get(index).answer().take(row, index + 1);
          }
          return true;
        });
  }

  private static String select(List<Aggregate> some, String source) {
    boolean areFew = some.size() <= MOST_AGGREGATES_FOR_FILTER;
    return some.stream()
        .map(areFew ? Aggregate::sqlAmongFew : Aggregate::sql)
        .collect(joining(",\n", "SELECT ", "\nFROM " + source));
  }

  private boolean isWide() {
    return table.schema().columns().size() > ColumnCopies.NARROW_COLUMNS;
  }

  /** Integers add up exactly. Floats are added with Kahan's correction, so order hardly shows. */
  private static String mean(String value, DataType type) {
    if (type.family() == DataType.Family.FLOAT) {
      return "favg(CASE WHEN isfinite(%1$s) THEN %1$s * (1 / %2$s) END) * %2$s"
          .formatted(value, (long) MEAN_SCALE + "::DOUBLE");
    }
    return type.name().matches("DECIMAL\\((29|3\\d),.*")
        ? "favg(CAST(" + value + " AS DOUBLE))"
        : "avg(" + value + ")";
  }

  private Aggregate distinct(Measurement.DistinctValues values) {
    String value = rows.values().asRead(values.column());
    DistinctCountSketch sample = samples.get(values);
    if (sample == null) {
      return new Aggregate(
          "count(DISTINCT " + ValueDigestSql.of(value, values.column().type()) + ")",
          1,
          Reads.of(values.column()),
          (row, index) -> {
            long exact = row.getLong(index);
            if (exact < DistinctCountSketch.K) {
              results.put(values, exact);
            } else {
              // A series that is now exact and now estimated would jump where the data did not.
              samples.put(values, DistinctCountSketch.forAbout((double) exact));
            }
          });
    }
    return new Aggregate(
        sample.sql(value, values.column().type(), table.declaredRows(), false),
        sample.sql(value, values.column().type(), table.declaredRows(), true),
        1,
        Reads.of(values.column()),
        (row, index) -> {
          List<Number> found = items(row.getArray(index), Number.class);
          double kept = found.get(0).doubleValue();
          sample
              .count(kept, found.get(1).doubleValue())
              .ifPresentOrElse(
                  count -> results.put(values, Math.min(count, table.declaredRows())),
                  () -> samples.put(values, sample.widened(kept)));
        });
  }

  /** A column with few values in the rows read ahead gets no sample, and is counted exactly. */
  private void chooseSamples(List<Measurement.DistinctValues> columns, String source)
      throws SQLException {
    long rowCount = table.declaredRows();
    if (columns.isEmpty() || rowCount < DistinctCountSketch.K) {
      return;
    }
    String counts =
        columns.stream()
            .map(
                values ->
                    ValueDigestSql.of(table.view().sql(values.column()), values.column().type()))
            .map(value -> "count(DISTINCT %1$s), count(%1$s)".formatted(value))
            .collect(joining(", "));
    double scale = Math.max(1, (double) rowCount / PILOT_ROWS);
    session.askAmongScans(
        "SELECT %s FROM (FROM %s LIMIT %d)".formatted(counts, source, PILOT_ROWS),
        row -> {
          row.next();
          for (int index = 0; index < columns.size(); index++) {
            long present = row.getLong(2 * index + 2);
            double guess =
                DistinctCountSketch.guess(row.getLong(2 * index + 1), present, scale * present);
            if (guess > DistinctCountSketch.K / 2.0) {
              samples.put(columns.get(index), DistinctCountSketch.forAbout(guess));
            }
          }
          return true;
        });
  }

  private static <T> List<T> items(Array list, Class<T> type) throws SQLException {
    return Arrays.stream((Object[]) list.getArray())
        .filter(Objects::nonNull)
        .map(type::cast)
        .toList();
  }
}
