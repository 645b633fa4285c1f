package io.secchi.sql.run;

import io.secchi.catalog.table.ErrorSampleKind;
import io.secchi.sql.plan.QueryPlan;
import io.secchi.sql.schema.CatalogTable;
import io.secchi.sql.schema.ScanDependency;
import io.secchi.sql.schema.TableRowSource;
import io.secchi.sql.schema.ValueLengths;
import io.secchi.sql.syntax.BoundedQueries;
import io.secchi.sql.syntax.PrintedQuery;
import io.secchi.sql.syntax.SqlSource;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongBiFunction;

/**
 * A user's query, ready for DuckDB.
 *
 * @param findsPivotValues whether it is only a step towards that query, whose pivot needs its rows
 * @param setUp the statements that its connection must run first
 * @param wholeTables the sidecars of all rows of its tables that its user may see
 * @param planner has Calcite plan it, each time that it is called
 * @param scansTable whether DuckDB's plan is sure to hold a scan of the cache
 * @param computedRowBytes as {@link BoundedQueries#computedRowBytes}
 * @param columns as {@link LongValueUse#columns}
 * @param heldBytes works out {@link LongValueUse#heldBytes}, each time that it is called
 */
public record CompiledQuery(
    SqlSource source,
    boolean isExplain,
    boolean findsPivotValues,
    List<String> setUp,
    PrintedQuery printed,
    Set<CatalogTable> tables,
    Set<ScanDependency> wholeTables,
    Supplier<QueryPlan> planner,
    boolean scansTable,
    boolean isRepeatable,
    OptionalInt computedRowBytes,
    Set<String> columns,
    ToLongBiFunction<ValueLengths, List<String>> heldBytes) {
  /** Whether DuckDB's memory limit and interrupt are enough to contain it. */
  public boolean isBounded() {
    return computedRowBytes.isPresent();
  }

  /**
   * Whether its prepared statement may wait for another run. DuckDB binds one that scans a table
   * anew for each run. Of any other it keeps the plan, with its folded constants and its operators'
   * memory. History is too long for a prepared statement, whose rows DuckDB streams on a single
   * thread.
   */
  public boolean isWorthKeeping() {
    return scansTable && isBounded() && wholeTables.stream().noneMatch(ScanDependency::complete);
  }

  public boolean readsSamples() {
    return tables.stream()
        .anyMatch(
            read ->
                read.source() instanceof TableRowSource.History history
                    && history.kind() == ErrorSampleKind.ERROR_SAMPLES);
  }

  public boolean reads(TableRowSource table) {
    return tables.stream().anyMatch(read -> read.source().equals(table));
  }
}
