package io.secchi.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.sql.cache.VisibleRows;
import io.secchi.sql.plan.Planner;
import io.secchi.sql.request.Limits;
import io.secchi.sql.request.Query;
import io.secchi.sql.request.Session;
import io.secchi.sql.request.Viewer;
import io.secchi.sql.run.CompiledQuery;
import io.secchi.sql.schema.Catalog;
import io.secchi.sql.schema.CatalogTable;
import io.secchi.sql.schema.Need;
import io.secchi.sql.syntax.Grammar;
import io.secchi.sql.syntax.ParsedStatement;
import io.secchi.sql.syntax.ResolvedQuery;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns text into what DuckDB runs, and remembers the results. It takes the whole catalog, and lets
 * a query name and read only what its session may see.
 */
final class QueryCompiler implements AutoCloseable {
  /** In characters of SQL. */
  private static final long CACHE_WEIGHT = 8 << 20;

  /** A catalog is equal only to itself, and is replaced whenever its tables change. */
  private record Key(Query query, Viewer viewer, Optional<String> defaultSchema, Catalog catalog) {}

  private final Limits limits;
  private final Grammar grammar;
  private final VisibleRows rows = new VisibleRows();
  private final Cache<Key, CompiledQuery> compiled =
      Caffeine.newBuilder()
          .maximumWeight(CACHE_WEIGHT)
          .weigher(
              (Key key, CompiledQuery query) ->
                  key.query().sql().length()
                      + query.printed().sql().length()
                      + query.setUp().stream().mapToInt(String::length).sum())
          .executor(Runnable::run)
          .build();
  private volatile @Nullable Catalog cachedCatalog;

  QueryCompiler(Limits limits) throws SQLException {
    this.limits = limits;
    grammar = new Grammar(limits);
  }

  CompiledQuery compile(Query query, Session session, Catalog catalog) {
    if (cachedCatalog != catalog) {
      cachedCatalog = catalog;
      compiled.invalidateAll();
    }
    Key key = new Key(query, session.viewer(), session.schema(), catalog);
    CompiledQuery known = compiled.getIfPresent(key);
    if (known != null) {
      return known;
    }
    ParsedStatement statement = parse(query.sql());
    ResolvedQuery resolved =
        statement.resolve(
            query.argumentRows(), catalog.visibleTo(session.grants()), session.schema());
    CompiledQuery result = compile(statement, resolved, session.viewer());
    compiled.put(key, result);
    return result;
  }

  ParsedStatement parse(String sql) {
    return ParsedStatement.parse(sql, grammar, limits);
  }

  /** The query with its parameters still open, as far as that can be compiled. */
  CompiledQuery compileUnbound(ParsedStatement statement, Session session, Catalog catalog) {
    return compile(
        statement,
        statement.resolveUnbound(catalog.visibleTo(session.grants()), session.schema()),
        session.viewer());
  }

  /** A query whose rows say how another is answered. */
  CompiledQuery explain(CompiledQuery query, Catalog catalog) {
    Map<String, String> parts = new LinkedHashMap<>();
    parts.put("plan", query.plan().text());
    parts.put(
        "needs",
        query.plan().needs().isEmpty()
            ? "no sidecars"
            : query.plan().needs().stream().map(Need::toString).collect(joining("\n")));
    parts.put("sql", query.printed().sql());
    String rows =
        parts.entrySet().stream()
            .map(
                part ->
                    "("
                        + SqlText.literal(part.getKey())
                        + ", "
                        + SqlText.literal(part.getValue())
                        + ")")
            .collect(joining(", "));
    return compile(
        Query.of("FROM (VALUES " + rows + ") AS parts(explain_key, explain_value)"),
        Session.DEFAULT,
        catalog);
  }

  @Override
  public void close() throws SQLException {
    grammar.close();
  }

  private CompiledQuery compile(ParsedStatement statement, ResolvedQuery query, Viewer viewer) {
    Map<CatalogTable, VisibleRows.Subquery> subqueries =
        query.tables().stream().collect(toMap(table -> table, table -> rows.of(table, viewer)));
    return new CompiledQuery(
        statement.source(),
        statement.isExplain(),
        subqueries.values().stream().flatMap(subquery -> subquery.setUp().stream()).toList(),
        query.print(
            statement.source(), grammar, table -> requireNonNull(subqueries.get(table)).sql()),
        query.tables(),
        Planner.plan(query).onlyOf(viewer.grants().connectors()),
        query.isRepeatable());
  }
}
