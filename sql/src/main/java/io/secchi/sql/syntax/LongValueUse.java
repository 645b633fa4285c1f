package io.secchi.sql.syntax;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.secchi.catalog.Json;
import io.secchi.sql.schema.CatalogColumn;
import io.secchi.sql.schema.ValueLengths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a query does with long stored values. {@link BoundedQueries} judges its text alone, and
 * takes them to be short. Where the cache has found them long, the vectors that hold them, and all
 * that is computed from them, are larger.
 */
public final class LongValueUse {
  /**
   * As measured: a vector is in each thread that scans, in DuckDB's streaming buffer, and in its
   * driver.
   */
  private static final int COPIES_OF_A_RESULT = 5;

  /** A value on its way is in each thread that scans, and the cache has few row groups. */
  private static final int COPIES_ON_THE_WAY = 2;

  /** What DuckDB adds to the name of a subquery's column that has the name of another. */
  private static final Pattern NUMBERING = Pattern.compile("([_:]\\d+)+$");

  private final ResolvedQuery query;
  private final JsonNode tree;

  public LongValueUse(ResolvedQuery query) {
    this.query = query;
    this.tree = query.tree();
  }

  /** The names of the stored columns that it may read. */
  public Set<String> columns() {
    if (BoundedQueries.returnsStar(tree)
        || BoundedQueries.has(tree, LongValueUse::readsByPosition)
        || (renames() && BoundedQueries.has(tree, node -> SyntaxTrees.is(node, "STAR")))) {
      return storedColumns().collect(toSet());
    }
    return SyntaxTrees.find(tree, node -> SyntaxTrees.is(node, "COLUMN_REF")).stream()
        .flatMap(column -> Json.texts(column.path("column_names")).stream())
        .map(LongValueUse::storedName)
        .collect(toSet());
  }

  /**
   * The bytes that it may hold outside DuckDB's memory limit, also while it waits for its client.
   *
   * @param lengths of its {@link #columns}
   * @param resultTexts the names of its result's columns whose values can be long
   */
  public long heldBytes(ValueLengths lengths, List<String> resultTexts) {
    // A vector may then hold one value in all its rows.
    boolean repeats =
        BoundedQueries.has(
            tree, node -> BoundedQueries.repeatsValues(node) || SyntaxTrees.is(node, "WINDOW"));
    Map<String, Double> sizes =
        new HashMap<>(
            Maps.transformValues(
                lengths.byColumn(), one -> (double) (repeats ? one.longest() : one.perRow())));
    double widest = sizes.values().stream().reduce(0.0, Math::max);
    boolean renames = renames();
    storedColumns().forEach(name -> sizes.putIfAbsent(name, 0.0));
    ValueGrowth values =
        renames ? new ValueGrowth(tree, Map.of(), widest) : new ValueGrowth(tree, sizes, 0);
    double named =
        resultTexts.stream()
            .mapToDouble(name -> renames ? widest : sizes.getOrDefault(storedName(name), 0.0))
            .sum();
    double starred =
        BoundedQueries.returnsStar(tree) ? Math.max(named, (double) lengths.rowBytes()) : 0;
    return (long)
        (ValueLengths.VECTOR_ROWS
            * (COPIES_OF_A_RESULT * (starred + values.largestRow())
                + COPIES_ON_THE_WAY * Math.max(0, values.total() - values.largestRow())));
  }

  /** Whether a stored value may be reached by another name than its column's, or an alias's. */
  private boolean renames() {
    return BoundedQueries.has(
        tree,
        node ->
            Stream.of("column_name_alias", "aliases", "rename_list")
                    .anyMatch(list -> !node.path(list).isEmpty())
                || SyntaxTrees.is(node, "POSITIONAL_REFERENCE")
                || node.path("function_name").asText().equalsIgnoreCase("unnest")
                || readsSetOperation(node));
  }

  private static boolean readsSetOperation(JsonNode node) {
    return Stream.of("from_table", "cte_map")
        .anyMatch(
            part ->
                BoundedQueries.has(
                    node.path(part),
                    inner -> SyntaxTrees.type(inner).equals("SET_OPERATION_NODE")));
  }

  private static boolean readsByPosition(JsonNode node) {
    return SyntaxTrees.is(node, "POSITIONAL_REFERENCE")
        || (SyntaxTrees.type(node).equals("BASE_TABLE")
            && !node.path("column_name_alias").isEmpty());
  }

  private Stream<String> storedColumns() {
    return query.tables().stream()
        .flatMap(table -> table.columns().stream())
        .map(CatalogColumn::name);
  }

  private static String storedName(String name) {
    return NUMBERING.matcher(SyntaxTrees.fold(name)).replaceFirst("");
  }
}
