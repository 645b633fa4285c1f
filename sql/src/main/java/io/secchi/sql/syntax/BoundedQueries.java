package io.secchi.sql.syntax;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.ColumnType;
import io.secchi.catalog.table.RunColumns;
import io.secchi.sql.schema.CatalogColumn;
import io.secchi.sql.schema.ServedType;
import io.secchi.sql.schema.SystemColumns;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells whether DuckDB's own memory limit and interrupt are enough to contain a query. They reach
 * hash tables, sorts and the steps between vectors of 2,048 rows, but not the vectors themselves,
 * the inside of a function or of a join's loop, or most of planning. Whatever is not known to be
 * bounded is taken not to be, which costs a query some speed and never its answer.
 */
public final class BoundedQueries {
  private static final int MOST_TERMS = 1000;
  private static final int MOST_JOINS = 10;
  private static final int MOST_STARS = 16;

  /** A result that waits for its client holds a few vectors of these. */
  private static final int MOST_ROW_BYTES = 4 << 10;

  /** Each thread holds these for 2,048 rows. */
  private static final int MOST_BYTES_IN_ALL = 16 << 10;

  private static final Set<String> QUERIES = Set.of("SELECT_NODE", "SET_OPERATION_NODE");
  private static final Set<String> SOURCES =
      Set.of(
          "EMPTY",
          "BASE_TABLE",
          "SUBQUERY",
          "EXPRESSION_LIST",
          "JOIN",
          "TABLE_FUNCTION",
          "SHOW_REF");

  private static final Set<String> SHORT_JSON =
      Set.of(RunColumns.LABELS_JSON.name(), Checks.EVIDENCE_JSON.name());

  private final ResolvedQuery query;

  private BoundedQueries(ResolvedQuery query) {
    this.query = query;
  }

  /**
   * The most bytes that a row of the result has in long computed values; empty if the query is not
   * bounded.
   */
  public static OptionalInt computedRowBytes(ResolvedQuery query) {
    return new BoundedQueries(query).computedRowBytes();
  }

  private OptionalInt computedRowBytes() {
    if (ExpandedSizeEstimator.inDuckDb(query.tree(), PivotValues.NONE) > MOST_TERMS
        || find(JoinConditions::isJoin).size() > MOST_JOINS
        || find(node -> SyntaxTrees.is(node, "STAR")).size() > MOST_STARS
        || !find(BoundedQueries::isUnboundedClause).isEmpty()) {
      return OptionalInt.empty();
    }
    ValueGrowth values = new ValueGrowth(query.tree());
    boolean isBounded =
        values.largestRow() <= MOST_ROW_BYTES
            && values.total() <= MOST_BYTES_IN_ALL
            && JoinConditions.areAllKeys(query)
            && !aggregatesWindowsOfMadeRows()
            && !repeatsDocuments();
    return isBounded ? OptionalInt.of((int) values.largestRow()) : OptionalInt.empty();
  }

  private static boolean isUnboundedClause(JsonNode node) {
    return (SyntaxTrees.isQuery(node) && !QUERIES.contains(SyntaxTrees.type(node)))
        || (SyntaxTrees.isTableReference(node) && !SOURCES.contains(SyntaxTrees.type(node)))
        || node.path("show_type").asText().equals("SUMMARY")
        || node.path("ref_type").asText().equals("NEAREST")
        || node.hasNonNull("sample");
  }

  /**
   * An aggregate over a window builds a tree over its whole partition, in memory that is not
   * counted and with no look for an interrupt. That is small only for as many rows as are stored.
   */
  private boolean aggregatesWindowsOfMadeRows() {
    return find(SyntaxTrees::isQuery).stream()
        .filter(
            select ->
                Stream.of("select_list", "qualify", "modifiers")
                    .anyMatch(part -> has(select.path(part), BoundedQueries::isWindowAggregate)))
        .map(select -> select.path("from_table"))
        .anyMatch(
            from ->
                makesRows(from)
                    || (has(from, query::namesWithClause)
                        && has(query.tree(), node -> makesRows(node.path("cte_map")))));
  }

  private static boolean isWindowAggregate(JsonNode node) {
    return SyntaxTrees.is(node, "WINDOW")
        && AllowedFunctions.isAggregate(node.path("function_name").asText());
  }

  private static boolean makesRows(JsonNode root) {
    return has(root, node -> repeatsRows(node) || SyntaxTrees.type(node).equals("TABLE_FUNCTION"));
  }

  private static boolean repeatsRows(JsonNode node) {
    return JoinConditions.isJoin(node)
        || node.path("function_name").asText().equalsIgnoreCase("unnest");
  }

  static boolean repeatsValues(JsonNode node) {
    return repeatsRows(node) || node.path("subquery_type").asText().equals("SCALAR");
  }

  /** Stored documents can have megabytes, of which a join or a window makes a copy for each row. */
  private boolean repeatsDocuments() {
    Set<String> documents =
        query.tables().stream()
            .flatMap(table -> table.columns().stream())
            .filter(BoundedQueries::isDocument)
            .map(column -> SyntaxTrees.fold(column.name()))
            .collect(toSet());
    if (documents.isEmpty()) {
      return false;
    }
    JsonNode tree = query.tree();
    return has(
            tree,
            node ->
                SyntaxTrees.is(node, "WINDOW")
                    && SyntaxTrees.namesAny(node.path("arguments"), documents))
        || (has(tree, BoundedQueries::repeatsValues)
            && (returnsStar(tree)
                || SyntaxTrees.namesAny(tree, documents)
                || has(tree, node -> SyntaxTrees.is(node, "POSITIONAL_REFERENCE"))));
  }

  private static boolean isDocument(CatalogColumn column) {
    return !(column.type() instanceof ServedType.Scalar scalar)
        || scalar.type() == ColumnType.BINARY
        || (scalar.type() == ColumnType.JSON && !SHORT_JSON.contains(column.name()))
        || column.name().equals(SystemColumns.SQL_TEXT.name());
  }

  static boolean returnsStar(JsonNode query) {
    return query.path("select_list").valueStream().anyMatch(item -> SyntaxTrees.is(item, "STAR"))
        || query.path("children").valueStream().anyMatch(BoundedQueries::returnsStar);
  }

  static boolean has(JsonNode root, Predicate<JsonNode> test) {
    return !SyntaxTrees.find(root, test).isEmpty();
  }

  private List<ObjectNode> find(Predicate<JsonNode> test) {
    return SyntaxTrees.find(query.tree(), test);
  }
}
