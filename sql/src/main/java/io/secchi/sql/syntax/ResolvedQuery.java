package io.secchi.sql.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import io.secchi.sql.schema.CatalogTable;
import io.secchi.sql.schema.TableRowSource;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A checked query, each of whose table names is a known table or belongs to a WITH clause. */
public final class ResolvedQuery {
  private static final Set<String> VIRTUAL_COLUMNS = Set.of("rowid", "row_number");

  private final ObjectNode tree;
  private final IdentityHashMap<JsonNode, CatalogTable> tables;
  private final boolean findsPivotValues;

  ResolvedQuery(ObjectNode tree, IdentityHashMap<JsonNode, CatalogTable> tables) {
    this(tree, tables, false);
  }

  private ResolvedQuery(
      ObjectNode tree, IdentityHashMap<JsonNode, CatalogTable> tables, boolean findsPivotValues) {
    this.findsPivotValues = findsPivotValues;
    this.tree = tree;
    this.tables = tables;
  }

  ResolvedQuery findingPivotValues() {
    return new ResolvedQuery(tree, tables, true);
  }

  /** Whether its rows are not the answer, but the next of the {@link PivotValues}. */
  public boolean findsPivotValues() {
    return findsPivotValues;
  }

  /** Not to be changed. */
  public JsonNode tree() {
    return tree;
  }

  /** The schema and name of the table that a node names; as typed, for a WITH clause's name. */
  public List<String> pathAt(JsonNode reference) {
    CatalogTable table = tables.get(reference);
    return table == null
        ? SyntaxTrees.qualifiedName(reference)
        : List.of(table.schema(), table.name());
  }

  boolean namesWithClause(JsonNode reference) {
    return SyntaxTrees.type(reference).equals("BASE_TABLE") && !tables.containsKey(reference);
  }

  public Set<CatalogTable> tables() {
    return Set.copyOf(tables.values());
  }

  /** Whether the same rows always give an answer that is as good as the first. */
  public boolean isRepeatable() {
    Set<TableRowSource> momentary =
        Set.of(TableRowSource.Fixed.HEALTH, TableRowSource.Fixed.QUERIES);
    return tables.values().stream().map(CatalogTable::source).noneMatch(momentary::contains)
        && SyntaxTrees.find(tree, ResolvedQuery::isUnrepeatable).isEmpty();
  }

  private static boolean isUnrepeatable(JsonNode node) {
    return node.hasNonNull("sample")
        || SyntaxTrees.possibleFunctions(node).anyMatch(AllowedFunctions.unrepeatable()::contains);
  }

  /** The name by which the rest of the query knows a FROM item; empty if it has none. */
  public static String visibleName(JsonNode reference) {
    return SyntaxTrees.alias(reference).isEmpty()
        ? reference.path("table_name").asText()
        : SyntaxTrees.alias(reference);
  }

  /**
   * Whether DuckDB would read its names alike, if it had the tables: each is written with its
   * schema, and no column could be taken for one of those that DuckDB adds to a stored table.
   */
  public boolean meansTheSameToDuckDb() {
    return qualifiesItsTables()
        && SyntaxTrees.find(tree, ResolvedQuery::namesVirtualColumn).isEmpty();
  }

  private static boolean namesVirtualColumn(JsonNode node) {
    return Stream.of("column_names", "using_columns")
        .filter(node::has)
        .flatMap(names -> Json.texts(node.get(names)).stream())
        .map(SyntaxTrees::fold)
        .anyMatch(VIRTUAL_COLUMNS::contains);
  }

  private boolean qualifiesItsTables() {
    return tables.entrySet().stream()
        .allMatch(
            named ->
                SyntaxTrees.qualifiedName(named.getKey()).stream()
                    .map(SyntaxTrees::fold)
                    .toList()
                    .equals(List.of(named.getValue().schema(), named.getValue().name())));
  }

  /** Whether its outermost FROM leads to a table, so that DuckDB's plan is sure to hold a scan. */
  public boolean scansTable() {
    return scansTable(tree);
  }

  private boolean scansTable(JsonNode node) {
    return tables.containsKey(node)
        || Stream.concat(
                Stream.of("from_table", "subquery", "node", "left", "right")
                    .filter(node::has)
                    .map(node::get),
                node.path("children").valueStream())
            .anyMatch(this::scansTable);
  }

  /** Refuses a query that is too large for DuckDB to bind, once each table is a subquery. */
  public void requireRoom(DuckDbParser parser, Function<CatalogTable, String> subqueries) {
    long size = SyntaxTreeBudget.sizeOf(tree);
    for (CatalogTable table : tables.values()) {
      size += parser.templateSize(from(subqueries.apply(table)));
      parser.budget().require(size);
    }
  }

  private static String from(String subquery) {
    return "FROM (" + subquery + ")";
  }

  /** The query with a subquery in the place of each table. Call {@link #requireRoom} first. */
  public PrintedQuery print(
      SqlSource source, DuckDbParser parser, Function<CatalogTable, String> subqueries) {
    ObjectNode copy = tree.deepCopy();
    List<ObjectNode> originals = SyntaxTrees.find(tree, SyntaxTrees::isTableReference);
    List<ObjectNode> copies = SyntaxTrees.find(copy, SyntaxTrees::isTableReference);
    for (int index = 0; index < originals.size(); index++) {
      ObjectNode original = originals.get(index);
      ObjectNode reference = copies.get(index);
      CatalogTable table = tables.get(original);
      if (table != null) {
        ObjectNode subquery =
            (ObjectNode) parser.template(from(subqueries.apply(table))).path("from_table");

        SyntaxTrees.replace(reference, subquery);
        reference.put("alias", visibleName(original));
        reference.set("column_name_alias", original.get("column_name_alias"));
        reference.set("sample", original.get("sample"));
      }
    }
    return PrintedQuery.of(copy, source, parser);
  }
}
