package io.secchi.sql.run;

import io.secchi.sql.cache.CacheDatabase;
import io.secchi.sql.request.Grants;
import io.secchi.sql.request.Session;
import io.secchi.sql.schema.CatalogTable;
import io.secchi.sql.schema.ScanDependency;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;

/** Has DuckDB bind and run queries. Its failures are DuckDB's own, for {@link DuckDbError}. */
public interface QueryRunner {
  /**
   * What a query runs on.
   *
   * @param setUp the statements that its connection must run first
   * @param tables those that it reads
   * @param isBounded whether DuckDB's memory limit and interrupt are known to contain it
   * @param keepsStatement whether its prepared statement should wait for another run
   */
  record Context(
      CacheDatabase database,
      List<String> setUp,
      Set<CatalogTable> tables,
      boolean isBounded,
      boolean keepsStatement,
      QueryDeadline deadline) {
    public Context(CacheDatabase database, CompiledQuery query, QueryDeadline deadline) {
      this(
          database,
          query.setUp(),
          query.tables(),
          query.isBounded(),
          query.isWorthKeeping(),
          deadline);
    }
  }

  ResultSchema describe(Context context, String sql, Session.TypeSet types)
      throws SQLException, IOException;

  /** DuckDB's names for the types of the first so many parameters. */
  List<String> parameterTypes(Context context, String sql, int count)
      throws SQLException, IOException;

  /**
   * Starts a query, unless a file that one of the {@code required} dependencies covers is
   * unreadable. The caller closes the stream, whose batches {@code memory} will own.
   */
  BatchStream start(
      Context context,
      ResultSchema shape,
      int batchRows,
      List<ScanDependency> required,
      Grants grants,
      BufferAllocator memory)
      throws SQLException, IOException;
}
