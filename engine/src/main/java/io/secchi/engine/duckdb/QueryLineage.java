package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.NameResolver;
import io.secchi.engine.DerivedRows;
import io.secchi.table.TableColumn;
import io.secchi.table.TableSchema;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Traces a query's columns to those of its tables. It goes by names alone, whichever table has
 * them, so it may find too many sources, and never too few.
 */
final class QueryLineage {
  /** What DuckDB adds to the second of two columns of one name. */
  private static final Pattern REPEAT = Pattern.compile("([_:]\\d+)+$");

  /** These give columns new names, or take them by position. */
  private static final List<String> RENAMING_KEYS =
      List.of("column_name_alias", "aliases", "rename_list", "replace_list");

  private static final Set<String> OPAQUE_TYPES =
      Set.of("SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "PIVOT", "POSITIONAL_REFERENCE");

  /** DuckDB adds a number to this for each further subquery without an alias. */
  private static final String UNNAMED_SUBQUERY = "unnamed_subquery";

  private final Set<String> stored;

  /** By the name of an item of any select list, the names in its expression. */
  private final Map<String, Set<String>> named = new HashMap<>();

  /** The names in the expressions that DuckDB names itself. */
  private final Set<String> unnamed = new HashSet<>();

  private final Set<String> tables = new HashSet<>();

  /** The names before a star. */
  private final Set<String> starred = new HashSet<>();

  private boolean isTraceable;

  /** {@code stored} has the names of the columns of all the query's tables. */
  QueryLineage(SyntaxTree tree, Set<String> stored) {
    this.stored = stored.stream().map(NameResolver::fold).collect(toSet());
    Stream.of("BASE_TABLE", "SUBQUERY", "TABLE_FUNCTION", "EXPRESSION_LIST", "JOIN")
        .flatMap(tree::all)
        .filter(node -> !node.has("class"))
        .map(node -> node.path("alias").asText(node.path("table_name").asText(UNNAMED_SUBQUERY)))
        .forEach(name -> tables.add(NameResolver.fold(name)));
    isTraceable = SyntaxTree.within(tree.root()).noneMatch(QueryLineage::isOpaque);
    tree.all("SELECT_NODE")
        .flatMap(select -> select.path("select_list").valueStream())
        .forEach(this::add);
    isTraceable &= Collections.disjoint(starred, named.keySet());
  }

  /** For each column of the result. */
  Map<String, Set<String>> of(TableSchema result) {
    return result.columns().stream()
        .map(TableColumn::name)
        .collect(toMap(name -> name, this::sourcesOf));
  }

  private static boolean isOpaque(JsonNode node) {
    boolean makesRows =
        SyntaxTree.is(node, "TABLE_FUNCTION") || SyntaxTree.is(node, "EXPRESSION_LIST");
    return OPAQUE_TYPES.contains(node.path("type").asText())
        || RENAMING_KEYS.stream().anyMatch(node::has)
        || node.path("columns").asBoolean()
        || Set.of("unnest", "unlist")
            .contains(NameResolver.fold(node.path("function_name").asText()))
        || (makesRows && !namesIn(node).isEmpty());
  }

  private void add(JsonNode item) {
    if (SyntaxTree.is(item, "STAR")) {
      // The star of a struct shows its fields under their own names.
      String of = NameResolver.fold(item.path("relation_name").asText());
      isTraceable &= of.isEmpty() || (tables.contains(of) && !stored.contains(of));
      starred.add(of);
      return;
    }
    isTraceable &=
        SyntaxTree.within(item).noneMatch(node -> SyntaxTree.is(node, "STAR") || isWholeRow(node));
    String name =
        item.has("alias") ? NameResolver.fold(item.path("alias").asText()) : lastName(item);
    (name.isEmpty() ? unnamed : named.computeIfAbsent(name, unused -> new HashSet<>()))
        .addAll(namesIn(item));
  }

  /** A table's name as a value, also before a call such as {@code t.to_json()}. */
  private boolean isWholeRow(JsonNode node) {
    return Stream.of(lastName(node), NameResolver.fold(node.path("schema").asText()))
        .anyMatch(name -> tables.contains(name) || name.startsWith(UNNAMED_SUBQUERY));
  }

  private Set<String> sourcesOf(String column) {
    if (!isTraceable) {
      return Set.of(DerivedRows.ANY_COLUMN);
    }
    Set<String> found = new TreeSet<>();
    for (Deque<String> open = new ArrayDeque<>(List.of(NameResolver.fold(column)));
        !open.isEmpty(); ) {
      String name = open.remove();
      if (found.add(name)) {
        open.add(REPEAT.matcher(name).replaceFirst(""));
        open.addAll(named.getOrDefault(name, Set.of()));
        if (!stored.contains(name) && !tables.contains(name) && !isAlias(name)) {
          open.addAll(unnamed);
        }
      }
    }
    found.retainAll(stored);
    return found;
  }

  /** An item that only repeats a name does not say where that comes from. */
  private boolean isAlias(String name) {
    return !named.getOrDefault(name, Set.of(name)).contains(name);
  }

  /** With the prefix of a call such as {@code email.lower()}. */
  private static Set<String> namesIn(JsonNode expression) {
    return SyntaxTree.within(expression)
        .flatMap(
            node ->
                Stream.concat(
                    Json.texts(node.path("column_names")).stream(),
                    Stream.of("schema", "catalog")
                        .filter(node::has)
                        .map(key -> node.path(key).asText())))
        .map(NameResolver::fold)
        .collect(toSet());
  }

  /** Blank unless it is a reference to a column. */
  private static String lastName(JsonNode node) {
    JsonNode names = node.path("column_names");
    return NameResolver.fold(names.path(names.size() - 1).asText());
  }
}
