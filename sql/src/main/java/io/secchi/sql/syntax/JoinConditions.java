package io.secchi.sql.syntax;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells whether a join may have a condition other than equal keys. DuckDB tries such a one on 2,048
 * rows and all their partners before it looks for an interrupt.
 */
final class JoinConditions {
  /** A condition on their right side alone is applied before the join. */
  private static final Set<String> KEEPING_LEFT = Set.of("LEFT", "SEMI", "ANTI");

  private final JsonNode tree;

  /** The folded names of subqueries and WITH clauses, whose columns may be of several tables. */
  private final Set<String> derived;

  private JoinConditions(ResolvedQuery query) {
    tree = query.tree();
    derived =
        find(SyntaxTrees::isTableReference).stream()
            .filter(
                source ->
                    SyntaxTrees.type(source).equals("SUBQUERY") || query.namesWithClause(source))
            .map(JoinConditions::name)
            .collect(toSet());
  }

  static boolean areAllKeys(ResolvedQuery query) {
    return SyntaxTrees.find(query.tree(), node -> isJoin(node) || SyntaxTrees.is(node, "SUBQUERY"))
            .isEmpty()
        || !new JoinConditions(query).comparesPairs();
  }

  static boolean isJoin(JsonNode node) {
    return SyntaxTrees.type(node).equals("JOIN");
  }

  private boolean comparesPairs() {
    List<JsonNode> conditions = conditions();
    for (JsonNode select : find(node -> isJoin(node.path("from_table")))) {
      // A filter on a computed column moves into the join below it.
      select.path("select_list").valueStream().filter(this::isReferredTo).forEach(conditions::add);
    }
    return conditions.stream().flatMap(JoinConditions::conjuncts).anyMatch(this::comparesPairs)
        || find(JoinConditions::isJoin).stream().anyMatch(this::keepsAFilter)
        || !find(JoinConditions::isLoopOverSubquery).isEmpty();
  }

  private boolean comparesPairs(JsonNode condition) {
    return isEquality(condition)
        ? sources(condition.path("left")).size() > 1 || sources(condition.path("right")).size() > 1
        : sources(condition).size() > 1;
  }

  /** An outer join cannot apply a filter beforehand to a side whose rows it must all return. */
  private boolean keepsAFilter(JsonNode join) {
    String type = join.path("join_type").asText();
    return !type.equals("INNER")
        && join.hasNonNull("condition")
        && conjuncts(join.path("condition"))
            .filter(part -> !(isEquality(part) && sources(part).size() == 2))
            .anyMatch(
                filter -> !(KEEPING_LEFT.contains(type) && isOn(filter, name(join.path("right")))));
  }

  private static boolean isOn(JsonNode filter, String table) {
    return SyntaxTrees.find(filter, node -> SyntaxTrees.is(node, "COLUMN_REF")).stream()
        .allMatch(column -> SyntaxTrees.fold(column.at("/column_names/0").asText()).equals(table));
  }

  /** With several columns, IN compares each pair of rows, to tell false from NULL. */
  private static boolean isLoopOverSubquery(JsonNode node) {
    return node.path("subquery_type").asText().equals("ANY")
        && (!node.path("comparison_type").asText().equals("COMPARE_EQUAL")
            || node.at("/child/function_name").asText().matches("(?i)row|struct_pack"));
  }

  /** The tables that an expression names, and the columns whose table the text does not tell. */
  private Set<String> sources(JsonNode expression) {
    if (SyntaxTrees.is(expression, "COLUMN_REF")) {
      List<String> path = Json.texts(expression.path("column_names"));
      String first = SyntaxTrees.fold(path.get(0));
      return Set.of(derived.contains(first) ? SyntaxTrees.fold(String.join(".", path)) : first);
    }
    // A subquery's own conditions are looked at by themselves, and an aggregate follows the join.
    return SyntaxTrees.isQuery(expression)
            || AllowedFunctions.isAggregate(expression.path("function_name").asText())
        ? Set.of()
        : expression.valueStream().flatMap(part -> sources(part).stream()).collect(toSet());
  }

  private boolean isReferredTo(JsonNode item) {
    Set<String> name = Set.of(SyntaxTrees.fold(SyntaxTrees.alias(item)));
    return conditions().stream().anyMatch(condition -> SyntaxTrees.namesAny(condition, name));
  }

  private List<JsonNode> conditions() {
    List<JsonNode> conditions = new ArrayList<>();
    for (JsonNode node : find(part -> isJoin(part) || SyntaxTrees.isQuery(part))) {
      Stream.of("condition", "where_clause", "having").map(node::path).forEach(conditions::add);
    }
    return conditions;
  }

  private static Stream<JsonNode> conjuncts(JsonNode condition) {
    return SyntaxTrees.type(condition).equals("CONJUNCTION_AND")
        ? condition.path("children").valueStream().flatMap(JoinConditions::conjuncts)
        : Stream.of(condition);
  }

  private static boolean isEquality(JsonNode condition) {
    String type = SyntaxTrees.type(condition);
    return type.equals("COMPARE_EQUAL") || type.equals("COMPARE_NOT_DISTINCT_FROM");
  }

  private static String name(JsonNode source) {
    return SyntaxTrees.fold(ResolvedQuery.visibleName(source));
  }

  private List<ObjectNode> find(Predicate<JsonNode> test) {
    return SyntaxTrees.find(tree, test);
  }
}
