package io.secchi.engine.duckdb;

import io.secchi.catalog.duckdb.SqlText;
import io.secchi.engine.FrequencyOfFrequencies;
import io.secchi.engine.ValueDistribution;
import io.secchi.table.DataType;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Streams each different number of a column, with its count, into its statistics. */
final class NumericStatisticsScan {

  /** Whole numbers up to here are doubles too. */
  private static final double EXACT_DOUBLES = 0x1p53;

  /**
   * What a first pass finds.
   *
   * @param least the minimum with all its digits
   * @param sum exact, if the type allows it
   */
  private record Range(long count, double min, double max, String least, Optional<BigDecimal> sum) {
    static Range of(ResultSet row) throws SQLException {
      double min = Double.parseDouble(row.getString(3));
      double max = Double.parseDouble(row.getString(4));
      Optional<BigDecimal> sum = Optional.ofNullable(row.getString(5)).map(BigDecimal::new);
      return new Range(row.getLong(1), min, max, row.getString(2), sum);
    }

    double magnitude() {
      return Math.max(Math.abs(min), Math.abs(max));
    }
  }

  private final Range range;
  private final FrequencyOfFrequencies frequencies;
  private final NumericStatistics statistics;

  private NumericStatisticsScan(Range range, FrequencyOfFrequencies frequencies) {
    this.range = range;
    this.frequencies = frequencies;
    this.statistics = new NumericStatistics(range.min(), range.max());
  }

  /** Empty if the query {@code values} gives no {@code v}. Counts each into {@code frequencies}. */
  static Optional<ValueDistribution.Numeric> of(
      DuckDbSession session, String values, DataType type, FrequencyOfFrequencies frequencies)
      throws SQLException {
    Optional<Range> range = range(session, values, type);
    return range.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new NumericStatisticsScan(range.get(), frequencies).scan(session, values, type));
  }

  private static Optional<Range> range(DuckDbSession session, String values, DataType type)
      throws SQLException {
    // A sum has 38 digits, which leaves room for ten billion rows of 28.
    boolean summable =
        type.family() != DataType.Family.FLOAT && !type.name().matches("DECIMAL\\((29|3\\d),.*");
    String query =
        "SELECT count(*), CAST(min(v) AS VARCHAR), CAST(%s AS VARCHAR), CAST(%s AS VARCHAR), CAST(%s AS VARCHAR) FROM %s"
            .formatted(
                exactly("min(v)", type),
                exactly("max(v)", type),
                summable ? "sum(v)" : "NULL",
                values);
    return session.scan(
        query, row -> row.getLong(1) == 0 ? Optional.empty() : Optional.of(Range.of(row)));
  }

  /** A 32-bit float prints with too few digits to be read back as a double. */
  private static String exactly(String number, DataType type) {
    return type.family() == DataType.Family.FLOAT ? "CAST(" + number + " AS DOUBLE)" : number;
  }

  private ValueDistribution.Numeric scan(DuckDbSession session, String values, DataType type)
      throws SQLException {
    String query =
        "SELECT count(*), CAST(v AS DOUBLE)%s FROM %s GROUP BY v"
            .formatted(distance(type).map(", "::concat).orElse(""), values);
    session.stream(query, this::add);
    if (frequencies.rows() != range.count()) {
      throw new SQLException("The stream of values ended early.");
    }
    return statistics.result(range.sum());
  }

  /**
   * Numbers that a double would round are centred first: their spread may lie in the lost digits.
   */
  private Optional<String> distance(DataType type) {
    String least = SqlText.literal(range.least());
    if (type.family() == DataType.Family.DECIMAL) {
      return Optional.of(
          "coalesce(TRY(CAST(v - CAST(%1$s AS %2$s) AS DOUBLE)), CAST(v AS DOUBLE) - CAST(%1$s AS DOUBLE))"
              .formatted(least, type.name()));
    }
    return type.family() == DataType.Family.INTEGER && range.magnitude() >= EXACT_DOUBLES
        ? Optional.of("CAST(v - CAST(%s AS HUGEINT) AS DOUBLE)".formatted(least))
        : Optional.empty();
  }

  private void add(VectorSchemaRoot batch) {
    BigIntVector counts = (BigIntVector) batch.getVector(0);
    Float8Vector numbers = (Float8Vector) batch.getVector(1);
    Float8Vector centred =
        batch.getFieldVectors().size() > 2 ? (Float8Vector) batch.getVector(2) : null;
    for (int row = 0; row < batch.getRowCount(); row++) {
      frequencies.add(counts.get(row), 1);
      if (centred == null) {
        statistics.add(numbers.get(row), counts.get(row));
      } else {
        statistics.add(numbers.get(row), counts.get(row), centred.get(row));
      }
    }
  }
}
