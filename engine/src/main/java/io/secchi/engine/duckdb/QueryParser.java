package io.secchi.engine.duckdb;

import io.secchi.catalog.SecchiException;
import java.util.List;
import java.util.Map;

/** Tells whether checks could have some queries, without opening a table. */
public final class QueryParser implements AutoCloseable {
  private final DuckDbSession session = DuckDbSession.start(Map.of("threads", "1"), query -> {});

  /**
   * The tables that a query names.
   *
   * @throws SecchiException if the text is no query or reads anything but tables
   */
  public List<String> tablesOf(String sql) {
    return new TableQuery(session, sql).tables();
  }

  @Override
  public void close() {
    session.close();
  }
}
