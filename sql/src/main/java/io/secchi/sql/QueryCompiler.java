package io.secchi.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.sql.cache.AccessControlledViews;
import io.secchi.sql.plan.Planner;
import io.secchi.sql.plan.QueryPlan;
import io.secchi.sql.request.Query;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.request.Session;
import io.secchi.sql.request.SessionSettings;
import io.secchi.sql.request.ViewerPermissions;
import io.secchi.sql.run.CompiledQuery;
import io.secchi.sql.schema.Catalog;
import io.secchi.sql.schema.CatalogTable;
import io.secchi.sql.schema.ScanDependency;
import io.secchi.sql.syntax.BoundedQueries;
import io.secchi.sql.syntax.DuckDbParser;
import io.secchi.sql.syntax.LongValueUse;
import io.secchi.sql.syntax.Macros;
import io.secchi.sql.syntax.ParsedStatement;
import io.secchi.sql.syntax.PivotValues;
import io.secchi.sql.syntax.PrintedQuery;
import io.secchi.sql.syntax.ResolvedQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns text into what DuckDB runs, and remembers the results. It takes the whole catalog, and lets
 * a query name and read only what its session may see.
 */
final class QueryCompiler implements AutoCloseable {
  private static final long CACHE_BYTES = 32 << 20;

  /** For what every query holds beside its texts: its tables, its needs and its schema. */
  private static final int ENTRY_BYTES = 4096;

  /** A catalog is equal only to itself, and is replaced whenever its tables change. */
  private record Key(
      Query query,
      PivotValues pivots,
      ViewerPermissions viewer,
      SessionSettings settings,
      Catalog catalog) {
    Key(Query query, PivotValues pivots, Session session, Catalog catalog) {
      this(query, pivots, session.viewer(), session.settings(), catalog);
    }
  }

  private final QueryLimits limits;
  private final DuckDbParser parser;
  private volatile AccessControlledViews views = AccessControlledViews.withRandomKey();
  private final Cache<Key, CompiledQuery> compiled =
      Caffeine.newBuilder()
          .maximumWeight(CACHE_BYTES)
          .weigher(QueryCompiler::bytes)
          .executor(Runnable::run)
          .build();
  private volatile @Nullable Catalog cachedCatalog;

  QueryCompiler(QueryLimits limits) throws SQLException {
    this.limits = limits;
    parser = new DuckDbParser(limits);
  }

  void usePseudonymKey(byte[] key) {
    views = new AccessControlledViews(key);
    compiled.invalidateAll();
  }

  /** What {@link #compile} gave before, if it is still known. */
  Optional<CompiledQuery> recall(
      Query query, PivotValues pivots, Session session, Catalog catalog) {
    if (cachedCatalog != catalog) {
      cachedCatalog = catalog;
      compiled.invalidateAll();
    }
    return Optional.ofNullable(compiled.getIfPresent(new Key(query, pivots, session, catalog)));
  }

  CompiledQuery compile(Query query, PivotValues pivots, Session session, Catalog catalog) {
    CompiledQuery result =
        compile(
            query.sql(),
            (statement, visible) ->
                statement.resolve(query.argumentRows(), pivots, visible, session.settings()),
            pivots,
            session,
            catalog);
    compiled.put(new Key(query, pivots, session, catalog), result);
    return result;
  }

  /** The names of a statement's parameters, in the order in which they are bound. */
  List<String> parameters(String sql) {
    return parser.workOn(() -> ParsedStatement.parse(sql, parser, limits).parameters());
  }

  /** The query with its parameters still open, as far as that can be compiled. */
  CompiledQuery compileUnbound(String sql, Session session, Catalog catalog) {
    return compile(
        sql,
        (statement, visible) -> statement.resolveUnbound(visible, session.settings()),
        PivotValues.NONE,
        session,
        catalog);
  }

  /** DuckDB's own spelling of a time zone. */
  String timeZone(String typed) {
    return parser.timeZone(typed);
  }

  /** A query whose rows say how another is answered. */
  static Query explain(CompiledQuery query, QueryPlan plan) {
    Set<ScanDependency> needs = plan.dependencies();
    String listed = needs.stream().map(ScanDependency::toString).collect(joining("\n"));
    return Query.of(
        "FROM (VALUES ('plan', %s), ('needs', %s), ('sql', %s)) AS parts(explain_key, explain_value)"
            .formatted(
                SqlText.literal(plan.text()),
                SqlText.literal(needs.isEmpty() ? "no sidecars" : listed),
                SqlText.literal(query.printed().sql())));
  }

  @Override
  public void close() throws SQLException {
    parser.close();
  }

  private static int bytes(Key key, CompiledQuery query) {
    return ENTRY_BYTES
        + key.query().sql().length()
        + query.printed().bytes()
        + query.setUp().stream().mapToInt(String::length).sum();
  }

  private CompiledQuery compile(
      String sql,
      BiFunction<ParsedStatement, Catalog, ResolvedQuery> resolve,
      PivotValues pivots,
      Session session,
      Catalog catalog) {
    return parser.workOn(
        () -> {
          Catalog visible = catalog.visibleTo(session.grants());
          ParsedStatement statement = ParsedStatement.parse(sql, parser, limits);
          ResolvedQuery query = resolve.apply(statement, visible);
          Map<CatalogTable, AccessControlledViews.Subquery> subqueries =
              query.tables().stream()
                  .collect(toMap(table -> table, table -> views.of(table, session.viewer())));
          List<String> setUp = new ArrayList<>(timeZoneOf(session.settings()));
          subqueries.values().forEach(subquery -> subquery.setUp().ifPresent(setUp::add));
          setUp.addAll(Macros.definitions(query, session, visible));
          setUp.addAll(pivots.definitions());
          return new CompiledQuery(
              statement.source(),
              statement.isExplain(),
              query.findsPivotValues(),
              List.copyOf(setUp),
              rewrite(statement, query, subqueries),
              query.tables(),
              Planner.wholeTables(query, session.grants().connectors()),
              () ->
                  again(
                      sql,
                      resolve,
                      catalog.visibleTo(session.grants()),
                      tree -> Planner.plan(tree).onlyOf(session.grants().connectors())),
              query.scansTable(),
              query.isRepeatable(),
              BoundedQueries.computedRowBytes(query),
              new LongValueUse(query).columns(),
              (lengths, texts) ->
                  again(
                      sql,
                      resolve,
                      catalog.visibleTo(session.grants()),
                      tree -> new LongValueUse(tree).heldBytes(lengths, texts)));
        });
  }

  /**
   * A query that hides nothing and names only what the cache has under the same name needs no
   * rewriting.
   */
  private PrintedQuery rewrite(
      ParsedStatement statement,
      ResolvedQuery query,
      Map<CatalogTable, AccessControlledViews.Subquery> subqueries) {
    Function<CatalogTable, String> rows = table -> requireNonNull(subqueries.get(table)).sql();
    query.requireRoom(parser, rows);
    boolean readsAlike =
        query.meansTheSameToDuckDb()
            && subqueries.values().stream()
                .allMatch(AccessControlledViews.Subquery::isUnderOwnName);
    Optional<PrintedQuery> verbatim = readsAlike ? statement.verbatim(query) : Optional.empty();
    return verbatim.orElseGet(() -> query.print(statement.source(), parser, rows));
  }

  /**
   * Parses the text again, since few queries need more of their tree, which is too large to keep.
   */
  private <T> T again(
      String sql,
      BiFunction<ParsedStatement, Catalog, ResolvedQuery> resolve,
      Catalog visible,
      Function<ResolvedQuery, T> work) {
    return parser.workOn(
        () -> work.apply(resolve.apply(ParsedStatement.parse(sql, parser, limits), visible)));
  }

  private List<String> timeZoneOf(SessionSettings settings) {
    return settings.timeZone().equals(SessionSettings.DEFAULT.timeZone())
        ? List.of()
        : List.of("SET SESSION TimeZone = " + SqlText.literal(timeZone(settings.timeZone())));
  }
}
