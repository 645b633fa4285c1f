package io.secchi.engine.duckdb;

import io.secchi.engine.Condition;
import io.secchi.engine.RowValue;
import io.secchi.table.TableColumn;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Columns of a small table, and the rows that meet conditions, all from one {@link Projection}.
 * What is asked for before {@link #fetch} has no rows, and is what gets fetched.
 */
final class FetchedRows {
  private final DuckDbSession session;
  private final DuckDbConditionTranslator translator;
  private final Projection projection = new Projection();
  private final Map<TableColumn, FetchedColumn> columns = new HashMap<>();
  private final Map<Condition, BitSet> tests = new HashMap<>();
  private final Map<Condition.FoundIn, Optional<long[]>> references = new HashMap<>();

  FetchedRows(DuckDbSession session, DuckDbConditionTranslator translator) {
    this.session = session;
    this.translator = translator;
  }

  void fetch() throws SQLException {
    projection.fetch(session, translator.source());
    columns.clear();
    tests.clear();
  }

  DuckDbValueTranslator sql() {
    return translator.values();
  }

  static boolean takes(TableColumn column) {
    return !column.isInList() && Projection.takes(column.type());
  }

  FetchedColumn column(TableColumn column) {
    if (!takes(column)) {
      throw new NotFetchedException();
    }
    return columns.computeIfAbsent(
        column,
        unused ->
            new FetchedColumn(
                column.type(),
                projection.of(
                    column.type().isText()
                        ? RowSampleSql.value(sql(), column)
                        : sql().asRead(column))));
  }

  @Nullable Object[] values(String expression) {
    return projection.of(expression);
  }

  /** Checks share most of their tests, so each is fetched once, and they are combined here. */
  BitSet meeting(Condition condition) {
    BitSet rows = new BitSet(projection.rows());
    // Parts that test one list must hold of the same element.
    boolean splits = condition.columns().noneMatch(TableColumn::isInList);
    if (splits && condition instanceof Condition.All all) {
      rows.set(0, projection.rows());
      all.parts().forEach(part -> rows.and(meeting(part)));
    } else if (splits && condition instanceof Condition.Any any) {
      any.parts().forEach(part -> rows.or(meeting(part)));
    } else if (splits && condition instanceof Condition.Not not) {
      rows.set(0, projection.rows());
      rows.andNot(meeting(not.negated()));
    } else {
      rows.or(tests.computeIfAbsent(condition, this::passing));
    }
    return rows;
  }

  BitSet whereTrue(String sql) {
    @Nullable Object[] outcomes = projection.of(sql + " IS TRUE");
    BitSet rows = new BitSet(outcomes.length);
    for (int row = 0; row < outcomes.length; row++) {
      rows.set(row, Objects.equals(outcomes[row], true));
    }
    return rows;
  }

  private BitSet passing(Condition test) {
    if (test instanceof Condition.FoundIn found) {
      Optional<long[]> keys =
          references.computeIfAbsent(found, unused -> session.referenceKeys().of(session, found));
      if (keys.isPresent()) {
        return column(found.key().get(0).left().source().orElseThrow()).among(keys.get());
      }
    }
    return test instanceof Condition.Present present
            && present.value() instanceof RowValue.Stored stored
            && takes(stored.column())
        ? column(stored.column()).present()
        : whereTrue(translator.sql(test));
  }
}
