package io.secchi.sql.syntax;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.SecchiException;
import io.secchi.sql.request.Argument;
import io.secchi.sql.request.Limits;
import io.secchi.sql.schema.Catalog;
import java.util.List;
import java.util.Optional;

/** One statement that is known to be a pure query, with or without EXPLAIN before it. */
public final class ParsedStatement {
  private final SqlSource source;
  private final boolean explain;
  private final ObjectNode tree;
  private final List<String> parameters;
  private final Grammar grammar;
  private final Limits limits;

  private ParsedStatement(SqlSource source, boolean explain, Grammar grammar, Limits limits) {
    this.source = source;
    this.explain = explain;
    this.grammar = grammar;
    this.limits = limits;
    tree = grammar.parseUntrusted(source);
    Guard.check(tree, source, limits);
    ColumnNames.pin(tree, source, grammar);
    parameters = Parameters.number(tree, source);
  }

  /**
   * Parses and checks a user's text.
   *
   * @throws SecchiException with the line and column of what is refused
   */
  public static ParsedStatement parse(String sql, Grammar grammar, Limits limits) {
    // Editors on Windows start a file with a byte-order mark.
    SqlSource source = new SqlSource(sql.startsWith("\uFEFF") ? sql.substring(1) : sql);
    SqlSource.Word first = source.wordAfter(0);
    if (!first.is("EXPLAIN")) {
      return new ParsedStatement(source, false, grammar, limits);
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
    return new ParsedStatement(query, true, grammar, limits);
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

  /** The query with its parameters still open. */
  public ResolvedQuery resolveUnbound(Catalog catalog, Optional<String> defaultSchema) {
    return Resolver.resolve(tree.deepCopy(), source, catalog, defaultSchema);
  }

  /** The query that gives the results for each row of arguments, one after the other. */
  public ResolvedQuery resolve(
      List<List<Argument>> argumentRows, Catalog catalog, Optional<String> defaultSchema) {
    for (List<Argument> row :
        argumentRows.isEmpty() ? List.of(List.<Argument>of()) : argumentRows) {
      if (row.size() != parameters.size()) {
        throw SecchiException.invalid(
            "The query has %d parameters, but %d values were bound."
                .formatted(parameters.size(), row.size()));
      }
    }
    if (parameters.isEmpty()) {
      return resolveUnbound(catalog, defaultSchema);
    }
    List<ObjectNode> runs = Parameters.bind(tree, argumentRows, grammar);
    ObjectNode query = runs.get(0);
    if (runs.size() > 1) {
      query = grammar.template("SELECT 1 UNION ALL SELECT 2");
      query.putArray("children").addAll(runs);
    }
    Guard.check(query, source, limits);
    return Resolver.resolve(query, source, catalog, defaultSchema);
  }
}
