package io.secchi.engine.duckdb;

import io.secchi.engine.Measurement;
import io.secchi.engine.MeasurementResults;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Measures a small table by fetching its values and counting them here. On a few thousand rows,
 * DuckDB takes far longer to parse and bind each aggregate, and to set up its hash table, than to
 * compute it. What a condition means is still for DuckDB to say, by the same SQL as in any scan.
 *
 * <p>The rows that were fetched for the checks are kept, since they mostly serve the samples and
 * the profile too.
 */
final class SmallTableScan {
  /** Fewer than {@link DistinctCountSketch#K}, so distinct counts are exact either way. */
  private static final long MOST_ROWS = 10_000;

  private static final long MOST_CELLS = 250_000;

  /** A cell of text may take kilobytes. */
  private static final int CELLS_PER_TEXT = 4;

  private final DuckDbSession session;
  private final DuckDbRelation table;
  private @Nullable FetchedRows kept;
  private boolean hasFailed;

  SmallTableScan(DuckDbSession session, DuckDbRelation table) {
    this.session = session;
    this.table = table;
  }

  /** Takes what it can, and gives the measurements that are left for {@link DuckDbScanPlanner}. */
  List<Measurement<?>> take(List<Measurement<?>> measurements, MeasurementResults results) {
    List<Measurement<?>> open = kept == null ? measurements : takeFrom(kept, measurements, results);
    if (open.isEmpty() || hasFailed || !isSmall()) {
      return open;
    }
    FetchedRows rows = new FetchedRows(session, RowSampleSql.rowsFor(session, table, open));
    // Measuring no rows tells what must be fetched.
    if (takeFrom(rows, open, new MeasurementResults()).size() == open.size()) {
      return open;
    }
    try {
      rows.fetch();
    } catch (SQLException | NotFetchedException e) {
      // The general scan finds out whose fault it is, and whether it is one.
      hasFailed = true;
      return open;
    }
    kept = Objects.requireNonNullElse(kept, rows);
    return takeFrom(rows, open, results);
  }

  private List<Measurement<?>> takeFrom(
      FetchedRows rows, List<Measurement<?>> measurements, MeasurementResults results) {
    FetchedMeasurements fetched = new FetchedMeasurements(table, rows, results);
    List<Measurement<?>> left = new ArrayList<>();
    for (Measurement<?> measurement : measurements) {
      try {
        measurement.accept(fetched);
      } catch (NotFetchedException e) {
        left.add(measurement);
      }
    }
    return left;
  }

  private boolean isSmall() {
    long cellsPerRow =
        table.schema().columns().stream()
            .mapToLong(column -> column.type().isText() ? CELLS_PER_TEXT : 1)
            .sum();
    return table.declaredRows() <= MOST_ROWS && table.declaredRows() * cellsPerRow <= MOST_CELLS;
  }
}
