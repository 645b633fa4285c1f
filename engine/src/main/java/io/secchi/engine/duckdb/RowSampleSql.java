package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.secchi.engine.Measurement;
import io.secchi.engine.RowValue;
import io.secchi.table.DataType;
import io.secchi.table.TableColumn;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** The SQL that draws a repeatable sample of a table's rows, and that hashes them. */
final class RowSampleSql {
  private static final String POSITION_HASH = "__secchi_position";

  private RowSampleSql() {}

  /** The table's rows, with what {@link #isDrawn} needs if one of the measurements does. */
  static DuckDbConditionTranslator rowsFor(
      DuckDbSession session, DuckDbRelation table, List<Measurement<?>> measurements) {
    DuckDbConditionTranslator rows = new DuckDbConditionTranslator(session, table);
    if (measurements.stream()
        .anyMatch(
            one ->
                one instanceof Measurement.SampledValues sample
                    && isDrawn(sample, table).isPresent())) {
      rows.readFrom(table.withPositionHash(POSITION_HASH));
    }
    return rows;
  }

  /** Empty if all rows are. */
  static Optional<String> isDrawn(Measurement.SampledValues sample, DuckDbRelation table) {
    double rate = sample.rate(table.declaredRows());
    return rate < 1
        ? Optional.of("(%s >> 1 < %d)".formatted(POSITION_HASH, (long) (rate * Long.MAX_VALUE)))
        : Optional.empty();
  }

  /** A column's value, as {@link Measurement.SampledValues} gives it. */
  static String value(DuckDbValueTranslator values, TableColumn column) {
    if (column.type().isTime()) {
      return values.finiteMicros(new RowValue.Time(column, ZoneOffset.UTC));
    }
    if (column.type().kind() == DataType.Kind.TIME) {
      return "floor(epoch(CAST(%s AS TIME))) / 3600".formatted(values.timeOfDay(column));
    }
    String value = values.asRead(column);
    if (column.type().isNumber()) {
      return column.type().name().equals("DOUBLE") ? value : value + "::DOUBLE";
    }
    return "left(%s, %d)"
        .formatted(
            column.type().name().equals("VARCHAR") ? value : value + "::VARCHAR",
            Measurement.SampledValues.LONGEST_TEXT);
  }

  /** A BIGINT that is not negative. */
  static String hash(DuckDbValueTranslator values, Measurement.RowHashes hashes) {
    return hashes.columns().stream()
        .map(values::asRead)
        .collect(joining(", ", "CAST(hash(", ") >> 1 AS BIGINT)"));
  }
}
