package io.secchi.catalog.summary;

import io.secchi.catalog.read.DecodedBatch;
import io.secchi.catalog.read.Selection;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.RowKind;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.table.Spc;
import io.secchi.catalog.table.Spc.SeriesStatus;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Reduces sidecars to what {@link CurrentStateSql} reads of them. Nearly all of a lake's rows are
 * checks that passed and points that lay in bounds, and of those it reads little.
 */
public final class StateInputs {
  /** Raise this when more is kept: it makes the caches that hold such rows start anew. */
  public static final int VERSION = 1;

  private static final List<Column<?>> OF_A_PASS =
      List.of(
          RunColumns.CONNECTOR,
          RunColumns.TABLE_NAME,
          RunColumns.PARTITION_PATH,
          RunColumns.CAPTURED_AT,
          RunColumns.RUN_ID,
          Checks.CHECK_NAME,
          Checks.COLUMN_NAME,
          Checks.CHECK_STATUS);

  private static final List<Column<?>> ONLY_OF_OTHER_VERDICTS =
      Kind.CHECKS.columns().stream().filter(column -> !OF_A_PASS.contains(column)).toList();

  private StateInputs() {}

  /** It decodes all that SQL serves, since a file with a fault in any of that is a finding. */
  public static Selection of(RowKind kind) {
    return new Selection(kind.servedColumns(), batch -> reduce(kind, batch));
  }

  /** Error samples stay whole, because their rows name their connectors, which may be at fault. */
  private static void reduce(RowKind kind, DecodedBatch batch) {
    if (kind == Kind.CHECKS) {
      batch.clear(
          ONLY_OF_OTHER_VERDICTS, batch.holds(Checks.CHECK_STATUS, Checks.CheckStatus.PASS.name()));
    } else if (kind == Kind.SPC) {
      batch.retain(isTelling(batch));
    } else if (kind instanceof Kind sidecars && !CurrentStateSql.KINDS.contains(sidecars)) {
      batch.retain(row -> false);
    }
  }

  /** A point may fail, show that its run took place, or give the version of the data. */
  private static IntPredicate isTelling(DecodedBatch points) {
    IntPredicate passes =
        points.holds(
            Spc.SERIES_STATUS,
            SeriesStatus.IN_BOUNDS.name(),
            SeriesStatus.WARNING.name(),
            SeriesStatus.INSUFFICIENT_HISTORY.name());
    IntPredicate ofKnownRun =
        points.repeats(
            RunColumns.CAPTURED_AT, List.of(RunColumns.RUN_ID, RunColumns.PARTITION_PATH));
    IntPredicate countsRows = points.holds(Spc.SERIES_ID, "row_count");
    return row -> !passes.test(row) || !ofKnownRun.test(row) || countsRows.test(row);
  }
}
