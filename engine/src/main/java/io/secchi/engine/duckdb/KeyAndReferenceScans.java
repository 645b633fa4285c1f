package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.secchi.engine.ComparisonOperands;
import io.secchi.engine.Condition;
import io.secchi.engine.Measurement;
import io.secchi.engine.RowValue;
import io.secchi.table.TableColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts a table's keys and looks up its references, in a {@link KeyBitmap} where one fits. */
final class KeyAndReferenceScans {
  /** In two tables smaller than this, a hash table costs less than finding a bitmap's bounds. */
  static final long LEAST_ROWS_FOR_LOOKUP = 65_536;

  private final DuckDbSession session;
  private final DuckDbRelation table;
  private final Map<TableColumn, KeyBitmap> own = new HashMap<>();

  KeyAndReferenceScans(DuckDbSession session, DuckDbRelation table) {
    this.session = session;
    this.table = table;
  }

  /** The column whose bounds {@link #count} could use. */
  static Optional<TableColumn> boundedBy(Measurement.DistinctKeys keys) {
    return keys.key().size() == 1
        ? Optional.of(keys.key().get(0)).filter(KeyBitmap::suits)
        : Optional.empty();
  }

  /** Takes a column's bounds from a scan that was due anyway. */
  void learnBounds(TableColumn column, ResultSet row, int index) throws SQLException {
    KeyBitmap.within(row, index, table.declaredRows()).ifPresent(bitmap -> own.put(column, bitmap));
  }

  long count(Measurement.DistinctKeys keys) throws SQLException {
    DuckDbConditionTranslator rows = new DuckDbConditionTranslator(session, table);
    String where = rows.sql(keys.where());
    String columns = keys.key().stream().map(rows.values()::of).collect(joining(", "));
    String from = rows.source() + " WHERE " + where;
    return session.scan(
        boundedBy(keys)
            .map(own::get)
            .map(bitmap -> "SELECT " + bitmap.countSql(columns) + " FROM " + from)
            .orElse("SELECT count(*) FROM (SELECT DISTINCT " + columns + " FROM " + from + ")"),
        row -> row.getLong(1));
  }

  /** The bitmaps for those references of these measurements that have one. */
  Map<Condition.FoundIn, KeyBitmap> lookups(List<Measurement<?>> measurements) throws SQLException {
    List<Condition.FoundIn> references =
        measurements.stream()
            .flatMap(measurement -> measurement.where().within())
            .filter(Condition.FoundIn.class::isInstance)
            .map(Condition.FoundIn.class::cast)
            .distinct()
            .toList();
    Map<Condition.FoundIn, KeyBitmap> bitmaps = new HashMap<>();
    for (Condition.FoundIn found : references) {
      DuckDbRelation other = (DuckDbRelation) found.table();
      long rows = table.declaredRows() + other.declaredRows();
      ComparisonOperands pair = found.key().get(0);
      if (isOfIntegers(found) && rows >= LEAST_ROWS_FOR_LOOKUP) {
        String bounds =
            KeyBitmap.boundsSql(new DuckDbValueTranslator(other.view()).of(pair.right()));
        String query = "SELECT " + bounds + " FROM " + other.name();
        Optional<KeyBitmap> fitting = session.scan(query, row -> KeyBitmap.within(row, 1, rows));
        fitting.ifPresent(bitmap -> bitmaps.put(found, bitmap));
      }
    }
    return bitmaps;
  }

  /** Whether a reference is from one column of BIGINTs or less to another. */
  static boolean isOfIntegers(Condition.FoundIn found) {
    return found.key().size() == 1
        && suits(found.key().get(0).left())
        && suits(found.key().get(0).right());
  }

  private static boolean suits(RowValue value) {
    return value instanceof RowValue.Stored stored
        && !stored.column().isInList()
        && KeyBitmap.suits(stored.column());
  }
}
