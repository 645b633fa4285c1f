package io.secchi.sql.syntax;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.SecchiException;
import io.secchi.sql.request.QueryArgument;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.request.SessionSettings;
import io.secchi.sql.schema.Catalog;
import java.util.List;
import java.util.Optional;

/** One statement that is known to be a pure query, with or without EXPLAIN before it. */
public final class ParsedStatement {
  /** In characters. A longer text's tree is not worth the memory of a second copy. */
  private static final int LONGEST_VERBATIM = 16 << 10;

  private final SqlSource source;
  private final boolean explain;
  private final ObjectNode tree;

  /** The tree as DuckDB gave it. */
  private final Optional<ObjectNode> unchanged;

  private final List<String> parameters;
  private final DuckDbParser parser;
  private final QueryLimits limits;

  private ParsedStatement(
      SqlSource typed, boolean explain, DuckDbParser parser, QueryLimits limits) {
    source = PivotMarker.mark(JdbcEscapes.translate(Pragmas.translate(typed), limits), limits);
    this.explain = explain;
    this.parser = parser;
    this.limits = limits;
    tree = parser.parseUntrusted(source);
    unchanged =
        source.text().length() <= LONGEST_VERBATIM
            ? Optional.of(tree.deepCopy())
            : Optional.empty();
    ReadOnlyValidator.check(tree, source, limits);
    ImplicitAliases.pin(tree, source, parser);
    Macros.normalizeCalls(tree, source, parser);
    parameters = QueryParameters.number(tree, source);
    List<ObjectNode> openPivots = SyntaxTrees.find(tree, PivotValues::isOpen);
    if (!parameters.isEmpty() && !openPivots.isEmpty()) {
      throw source.refuse(
          openPivots.get(0).at("/pivot_expressions/0"),
          "In a query with parameters, a PIVOT must list its values with IN.");
    }
  }

  /**
   * Parses and checks a user's text.
   *
   * @throws SecchiException with the line and column of what is refused
   */
  public static ParsedStatement parse(String sql, DuckDbParser parser, QueryLimits limits) {
    // Editors on Windows start a file with a byte-order mark.
    SqlSource source = new SqlSource(sql.startsWith("\uFEFF") ? sql.substring(1) : sql);
    DuckDbParser.requireLength(source, limits);
    SqlSource.Word first = source.wordAfter(0);
    if (!first.is("EXPLAIN")) {
      return new ParsedStatement(source, false, parser, limits);
    }
    SqlSource.Word second = source.wordAfter(first.end());
    if (second.is("ANALYZE") || second.is("ANALYSE")) {
      throw source.locateIndex(
          second.start(),
          SecchiException.invalid(
              "EXPLAIN ANALYZE is not available. EXPLAIN shows the plan, and diagnostics.queries the time."));
    }
    SqlSource.Word third = source.wordAfter(second.end());
    SqlSource query = source.without(first);
    if (second.is("PLAN") && third.is("FOR")) {
      query = query.without(second).without(third);
    }
    return new ParsedStatement(query, true, parser, limits);
  }

  public SqlSource source() {
    return source;
  }

  public boolean isExplain() {
    return explain;
  }

  /** The parameters' names or numbers, in the order in which they are bound. */
  public List<String> parameters() {
    return parameters;
  }

  /**
   * The statement's own text, if resolving it has changed nothing and DuckDB can take it as it is.
   */
  public Optional<PrintedQuery> verbatim(ResolvedQuery query) {
    return parameters.isEmpty() && unchanged.filter(query.tree()::equals).isPresent()
        ? PrintedQuery.verbatim(source)
        : Optional.empty();
  }

  /** The query with its parameters still open. */
  public ResolvedQuery resolveUnbound(Catalog catalog, SessionSettings settings) {
    return resolveNames(tree.deepCopy(), catalog, settings);
  }

  /**
   * The query that gives the results for each row of arguments, one after the other. While a pivot
   * column has no values, it is instead the query that finds them.
   */
  public ResolvedQuery resolve(
      List<List<QueryArgument>> argumentRows,
      PivotValues pivots,
      Catalog catalog,
      SessionSettings settings) {
    for (List<QueryArgument> row :
        argumentRows.isEmpty() ? List.of(List.<QueryArgument>of()) : argumentRows) {
      if (row.size() != parameters.size()) {
        throw SecchiException.invalid(
            "The query has %d parameters, but %d values were bound."
                .formatted(parameters.size(), row.size()));
      }
    }
    if (parameters.isEmpty()) {
      ObjectNode query = tree.deepCopy();
      Optional<ObjectNode> finding = pivots.fill(query, source, parser);
      if (!pivots.equals(PivotValues.NONE)) {
        ReadOnlyValidator.checkSize(query, pivots, limits);
      }
      return finding
          .map(next -> resolveNames(next, catalog, settings).findingPivotValues())
          .orElseGet(() -> resolveNames(query, catalog, settings));
    }
    List<ObjectNode> runs = QueryParameters.bind(tree, argumentRows, parser);
    ObjectNode query = runs.get(0);
    if (runs.size() > 1) {
      query = parser.template("SELECT 1 UNION ALL SELECT 2");
      query.putArray("children").addAll(runs);
    }
    ReadOnlyValidator.check(query, source, limits);
    return resolveNames(query, catalog, settings);
  }

  private ResolvedQuery resolveNames(ObjectNode query, Catalog catalog, SessionSettings settings) {
    Histograms.expand(query, source, parser);
    new CatalogListings(source, parser, catalog, settings).expand(query);
    return TableResolver.resolve(query, source, catalog, settings.searchPath());
  }
}
