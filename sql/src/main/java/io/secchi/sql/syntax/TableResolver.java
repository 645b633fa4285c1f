package io.secchi.sql.syntax;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.NameResolver;
import io.secchi.catalog.SecchiException;
import io.secchi.sql.schema.Catalog;
import io.secchi.sql.schema.CatalogTable;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the catalog table behind every table name, minding the scope of {@code WITH}. All access
 * rests on this: a name that it cannot resolve is refused, and DuckDB sees none that it could.
 */
final class TableResolver {
  private final SqlSource source;
  private final Catalog catalog;
  private final List<String> searchPath;
  private final IdentityHashMap<JsonNode, CatalogTable> tables = new IdentityHashMap<>();

  private TableResolver(SqlSource source, Catalog catalog, List<String> searchPath) {
    this.source = source;
    this.catalog = catalog;
    this.searchPath = searchPath;
  }

  /** Also takes the schema off column names such as {@code summary.table_stats.row_count}. */
  static ResolvedQuery resolve(
      ObjectNode query, SqlSource source, Catalog catalog, List<String> searchPath) {
    TableResolver resolver = new TableResolver(source, catalog, searchPath);
    resolver.visit(query, name -> false);
    Map<String, List<ObjectNode>> references =
        SyntaxTrees.find(query, SyntaxTrees::isTableReference).stream()
            .collect(groupingBy(node -> SyntaxTrees.fold(ResolvedQuery.visibleName(node))));
    for (ObjectNode column :
        SyntaxTrees.find(query, node -> node.path("column_names").size() > 2)) {
      resolver.unqualify(column, references);
    }
    return new ResolvedQuery(query, resolver.tables);
  }

  /** {@code isLocal} says whether a folded, dotted name belongs to a WITH clause in scope. */
  private void visit(JsonNode node, Predicate<List<String>> isLocal) {
    if (node.isArray()) {
      node.forEach(element -> visit(element, isLocal));
      return;
    }
    if (SyntaxTrees.isTableReference(node) && SyntaxTrees.type(node).equals("BASE_TABLE")) {
      resolveTable(node, isLocal);
    }
    Set<List<String>> defined = new HashSet<>();
    Predicate<List<String>> scope = node.has("cte_map") ? isLocal.or(defined::contains) : isLocal;
    for (JsonNode entry : node.path("cte_map").path("map")) {
      // A definition sees those before it, and neither itself nor later ones.
      visit(entry.path("value"), scope);
      defined.add(List.of(SyntaxTrees.fold(entry.path("key").asText())));
    }
    for (Map.Entry<String, JsonNode> part : node.properties()) {
      JsonNode child = part.getValue();
      if (part.getKey().equals("right") && SyntaxTrees.type(node).equals("RECURSIVE_CTE_NODE")) {
        String name = SyntaxTrees.fold(node.path("cte_name").asText());
        visit(child, scope.or(List.of(name)::equals).or(List.of("recurring", name)::equals));
      } else if (!part.getKey().equals("cte_map")) {
        visit(child, scope);
      }
    }
  }

  private void resolveTable(JsonNode reference, Predicate<List<String>> isLocal) {
    List<String> path = SyntaxTrees.qualifiedName(reference);
    if (!isLocal.test(path.stream().map(SyntaxTrees::fold).toList())) {
      try {
        tables.put(reference, catalog.table(path, searchPath));
      } catch (SecchiException e) {
        throw source.locate(SyntaxTrees.offset(reference), e);
      }
    }
  }

  private void unqualify(ObjectNode column, Map<String, List<ObjectNode>> references) {
    List<String> parts = Json.texts(column.path("column_names"));
    int schemaAt = parts.size() > 3 && Catalog.isCatalog(parts.get(0)) ? 1 : 0;
    String schema = NameResolver.fold(parts.get(schemaAt));
    String name = SyntaxTrees.fold(parts.get(schemaAt + 1));
    List<ObjectNode> namesakes = references.getOrDefault(name, List.of());
    Predicate<JsonNode> isMeant =
        reference -> {
          CatalogTable table = tables.get(reference);
          return table != null
              && SyntaxTrees.alias(reference).isEmpty()
              && NameResolver.fold(table.schema()).equals(schema);
        };
    if (namesakes.stream().noneMatch(isMeant)) {
      return; // A field of a struct, or a mistake that DuckDB will name.
    }
    if (!namesakes.stream().allMatch(isMeant)) {
      throw source.refuse(
          column,
          "Two tables of this query are called \"%s\". Give each an alias, and use that here."
              .formatted(parts.get(schemaAt + 1)));
    }
    ArrayNode shortened = column.putArray("column_names");
    parts.subList(schemaAt + 1, parts.size()).forEach(shortened::add);
  }
}
