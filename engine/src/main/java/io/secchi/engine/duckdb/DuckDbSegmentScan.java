package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.secchi.engine.Condition;
import io.secchi.engine.Measurement;
import io.secchi.engine.MeasurementResults;
import io.secchi.engine.Segment;
import io.secchi.table.TableColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes the measurements that divide the same rows by the same columns, in one grouped query. */
final class DuckDbSegmentScan {
  private final DuckDbSession session;
  private final DuckDbRows table;
  private final List<TableColumn> by;
  private final Condition among;
  private final List<Measurement.BySegment<?>> plain = new ArrayList<>();
  private final List<Measurement.BySegment<?>> keys = new ArrayList<>();

  DuckDbSegmentScan(
      DuckDbSession session, DuckDbRows table, List<TableColumn> by, Condition among) {
    this.session = session;
    this.table = table;
    this.by = by;
    this.among = among;
  }

  static String count(DuckDbConditionTranslator rows, Measurement.Count count) {
    Condition where = count.where();
    if (where.equals(Condition.always())) {
      return "count(*)";
    }
    boolean isNegated = where instanceof Condition.Not;
    if ((where instanceof Condition.Not not ? not.negated() : where)
            instanceof Condition.Present present
        && where.columns().noneMatch(TableColumn::isInList)) {
      // This reads only the bits that mark the NULLs.
      return (isNegated ? "(count(*) - count(%s))" : "count(%s)")
          .formatted(rows.values().nullable(present.value()));
    }
    return "coalesce(count_if(" + rows.sql(where) + "), 0)";
  }

  static String printed(String aggregate) {
    return Measurement.Aggregate.printedSql(PredicateValidator.enclose(aggregate));
  }

  static Optional<Number> number(ResultSet row, int index) throws SQLException {
    return Optional.ofNullable(row.getString(index)).map(Measurement.Aggregate::parse);
  }

  /** An aggregate whose filter cannot be put into it. */
  static Optional<Number> alone(
      DuckDbSession session, DuckDbRows table, Measurement.Aggregate aggregate)
      throws SQLException {
    String rows = new DuckDbConditionTranslator(session, table).select(aggregate.where());
    return session.scan(
        "SELECT %s FROM (%s)".formatted(printed(aggregate.sql().text()), rows),
        row -> number(row, 1));
  }

  void add(Measurement.BySegment<?> segments) {
    (segments.each() instanceof Measurement.DistinctKeys ? keys : plain).add(segments);
  }

  void run(MeasurementResults results) throws SQLException {
    if (!plain.isEmpty()) {
      DuckDbConditionTranslator rows = new DuckDbConditionTranslator(session, table);
      List<String> aggregates = plain.stream().map(one -> aggregate(rows, one.each())).toList();
      String where = rows.sql(among);
      take(plain, aggregates, rows.source() + " WHERE " + where, results);
    }
    for (Measurement.BySegment<?> segments : keys) {
      DuckDbConditionTranslator rows = new DuckDbConditionTranslator(session, table);
      String where = rows.sql(segments.where());
      String columns =
          Stream.concat(by.stream(), ((Measurement.DistinctKeys) segments.each()).key().stream())
              .map(column -> rows.values().of(column) + " AS " + session.newName())
              .collect(joining(", "));
      String distinct =
          "(SELECT DISTINCT %s FROM %s WHERE %s)".formatted(columns, rows.source(), where);
      take(List.of(segments), List.of("count(*)"), distinct, results);
    }
  }

  private String aggregate(DuckDbConditionTranslator rows, Measurement<?> each) {
    if (each instanceof Measurement.Aggregate aggregate) {
      session.confine();
      return printed(aggregate.sql().text());
    }
    return count(rows, (Measurement.Count) each);
  }

  private void take(
      List<Measurement.BySegment<?>> wanted,
      List<String> aggregates,
      String from,
      MeasurementResults results)
      throws SQLException {
    DuckDbValueTranslator values = new DuckDbValueTranslator(table.view());
    boolean isOfKeys = keys.contains(wanted.get(0));
    List<String> groups =
        IntStream.range(0, by.size())
            .mapToObj(at -> isOfKeys ? "#" + (at + 1) : values.of(by.get(at)))
            .toList();
    List<Map<Segment, Object>> answers =
        Stream.<Map<Segment, Object>>generate(HashMap::new).limit(wanted.size()).toList();
    String query =
        "SELECT %s, %s FROM %s GROUP BY %s LIMIT %d"
            .formatted(
                groups.stream().map("CAST(%s AS VARCHAR)"::formatted).collect(joining(", ")),
                String.join(", ", aggregates),
                from,
                IntStream.rangeClosed(1, by.size())
                    .mapToObj(Integer::toString)
                    .collect(joining(", ")),
                Segment.MOST + 1);
    List<Segment> found =
        session.scanRows(
            query,
            row -> {
              List<Optional<String>> own = new ArrayList<>();
              while (own.size() < by.size()) {
                own.add(Optional.ofNullable(row.getString(own.size() + 1)));
              }
              Segment segment = new Segment(own);
              for (int index = 0; index < wanted.size(); index++) {
                int column = by.size() + index + 1;
                answers
                    .get(index)
                    .put(
                        segment,
                        wanted.get(index).each() instanceof Measurement.Aggregate
                            ? number(row, column)
                            : row.getLong(column));
              }
              return segment;
            });
    for (int index = 0; index < wanted.size(); index++) {
      if (found.size() > Segment.MOST) {
        results.fail(
            wanted.get(index), new MeasurementResults.Failure(Segment.TOO_MANY, Optional.empty()));
      } else {
        results.putSegments(wanted.get(index), answers.get(index));
      }
    }
  }
}
