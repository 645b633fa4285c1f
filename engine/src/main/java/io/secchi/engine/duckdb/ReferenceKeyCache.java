package io.secchi.engine.duckdb;

import io.secchi.engine.Condition;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.arrow.vector.BigIntVector;

/**
 * The whole numbers in columns that small tables keep referring to. Many tables or partitions often
 * share one parent, whose scan would take longer than all else that each of them needs.
 */
final class ReferenceKeyCache {
  private static final long MOST_ROWS = 1_000_000;
  private static final int MOST_COLUMNS = 8;

  /** The rows of a table at one time, and a column of them. */
  private record Key(String query, String version, String column) {}

  /** Empty for a column that has been asked for only once, for which a join is cheaper. */
  private final Map<Key, Optional<long[]>> columns = new HashMap<>();

  /** The values that a reference may have, in order. Empty if it is for DuckDB to look them up. */
  Optional<long[]> of(DuckDbSession session, Condition.FoundIn reference) {
    DuckDbRelation other = (DuckDbRelation) reference.table();
    if (!KeyAndReferenceScans.isOfIntegers(reference) || other.declaredRows() > MOST_ROWS) {
      return Optional.empty();
    }
    Key key =
        new Key(
            other.view().query(),
            other.files().version(),
            new DuckDbValueTranslator(other.view()).of(reference.key().get(0).right()));
    Optional<long[]> known = columns.get(key);
    if (known == null && columns.size() == MOST_COLUMNS) {
      columns.clear();
    }
    Optional<long[]> keys =
        known == null ? Optional.empty() : known.or(() -> fetch(session, other, key.column()));
    columns.put(key, keys);
    return keys;
  }

  private static Optional<long[]> fetch(
      DuckDbSession session, DuckDbRelation table, String column) {
    LongStream.Builder values = LongStream.builder();
    try {
      session.scanBatches(
          "SELECT CAST(%1$s AS BIGINT) FROM %2$s WHERE %1$s IS NOT NULL"
              .formatted(column, table.name()),
          batch -> {
            BigIntVector keys = (BigIntVector) batch.getVector(0);
            for (int row = 0; row < batch.getRowCount(); row++) {
              values.add(keys.get(row));
            }
          });
    } catch (SQLException e) {
      // The join fails in the same way, where the fault can be put down to a check or a file.
      return Optional.empty();
    }
    return Optional.of(values.build().sorted().toArray());
  }
}
