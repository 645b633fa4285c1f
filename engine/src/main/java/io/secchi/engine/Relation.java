package io.secchi.engine;

import java.util.Map;
import java.util.function.Function;

/** A table that an engine has opened. */
public interface Relation extends Measurable, AutoCloseable {
  /**
   * By path, the rows that each file's footer declares, deleted ones too. An empty file may be left
   * out.
   */
  Map<String, Long> fileRows();

  /** From now on it has its columns and no row, as an empty load does. */
  void dropRows();

  /**
   * A config's query, which can read the tables that it names and nothing else.
   *
   * @param tables by their names in the query. This engine has opened them.
   * @throws SecchiException if the query is wrong, or a table is missing
   */
  DerivedRows query(CheckSql sql, Function<String, TableRows> tables);

  /** These rows beside those of another table. It takes {@link Capability#RECONCILIATION}. */
  default DerivedRows reconcile(Condition among, TableRows other, Reconciliation how) {
    throw new UnsupportedOperationException();
  }

  @Override
  void close();
}
