package io.secchi.sql;

import io.secchi.sql.request.Query;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.request.Session;
import io.secchi.sql.run.CompiledQuery;
import io.secchi.sql.schema.Catalog;
import io.secchi.sql.syntax.PivotValues;
import java.sql.SQLException;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Compiles queries against an empty lake. */
abstract class CompilerTestBase {
  static final Catalog CATALOG = new Catalog(Set.of(), Set.of());
  private static QueryCompiler compiler;

  @BeforeAll
  static void open() throws SQLException {
    compiler = new QueryCompiler(QueryLimits.DEFAULT);
  }

  @AfterAll
  static void close() throws SQLException {
    compiler.close();
  }

  static CompiledQuery compile(String sql) {
    return compiler.compile(Query.of(sql), PivotValues.NONE, Session.DEFAULT, CATALOG);
  }
}
