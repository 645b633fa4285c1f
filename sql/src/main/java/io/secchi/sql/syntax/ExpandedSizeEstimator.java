package io.secchi.sql.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * About how many terms a query has once a planner has written out all that it repeats: an alias or
 * a WITH clause at each use, a table's columns for each star, the groups of a CUBE, the columns of
 * a PIVOT, and the arguments that some functions and operators take twice. Nested, these double the
 * work at each level, in a phase that no interrupt and no memory limit reaches.
 */
public final class ExpandedSizeEstimator {
  /** A long text is copied as well, and counts as one more term for each so many characters. */
  private static final int CHARACTERS_PER_TERM = 128;

  /** Each grouping set gets a hash table of its own. */
  private static final int TERMS_PER_GROUPING_SET = 32;

  /** About the most that a table of the catalog has. */
  private static final int TABLE_COLUMNS = 64;

  /** Far fewer of a subquery's terms are columns, and chains of them must not be overrated. */
  private static final int TERMS_PER_COLUMN = 8;

  /** The size of DuckDB's definition of the table macro. */
  private static final int HISTOGRAM_TERMS = 300;

  private final boolean inlinesAll;
  private final PivotValues pivots;

  /** By folded name, whatever the scope: of two that share a name, the larger counts. */
  private final Map<String, Double> withClauses = new HashMap<>();

  /** A WITH clause counts at its uses, but one that has none is still looked at. */
  private double largestClause;

  private ExpandedSizeEstimator(boolean inlinesAll, PivotValues pivots) {
    this.pivots = pivots;
    this.inlinesAll = inlinesAll;
  }

  /** For DuckDB, which may write out any WITH clause that is not MATERIALIZED. */
  static double inDuckDb(JsonNode query, PivotValues pivots) {
    return new ExpandedSizeEstimator(false, pivots).total(query);
  }

  /** For Calcite, which writes out every WITH clause. */
  public static double inCalcite(JsonNode query) {
    return new ExpandedSizeEstimator(true, PivotValues.NONE).total(query);
  }

  /** A double, since it cannot overflow. */
  private double total(JsonNode query) {
    double terms = terms(query, Map.of());
    return Math.max(terms, largestClause);
  }

  private double terms(JsonNode node, Map<String, Double> aliases) {
    if (node.isValueNode()) {
      return node.isTextual() ? Math.floorDiv(node.asText().length(), CHARACTERS_PER_TERM) : 0;
    }
    if (SyntaxTrees.isQuery(node)) {
      return ofQuery(node, aliases);
    }
    double terms = SyntaxTrees.isExpression(node) || SyntaxTrees.isTableReference(node) ? 1 : 0;
    if (SyntaxTrees.is(node, "COLUMN_REF")) {
      // An alias can be reached as alias.name, and a struct's field as name.field.
      for (String name : Json.texts(node.path("column_names"))) {
        terms = Math.max(terms, aliases.getOrDefault(SyntaxTrees.fold(name), 0.0));
      }
    } else if (SyntaxTrees.type(node).equals("BASE_TABLE")
        && SyntaxTrees.qualifiedName(node).size() == 1) {
      terms = withClauses.getOrDefault(SyntaxTrees.fold(node.path("table_name").asText()), 1.0);
    } else if (Histograms.isCall(node)) {
      terms += HISTOGRAM_TERMS;
    } else if (SyntaxTrees.type(node).equals("PIVOT")) {
      terms += pivotColumns(node) * (1 + terms(node.path("aggregates"), Map.of()));
    }
    for (Map.Entry<String, JsonNode> part : node.properties()) {
      if (part.getKey().equals("children") && SyntaxTrees.type(node).endsWith("_IN")) {
        terms += ofInList(part.getValue(), aliases);
      } else {
        terms += (isRepeated(node, part.getKey()) ? 2 : 1) * terms(part.getValue(), aliases);
      }
    }
    if (node.isArray()) {
      for (JsonNode element : node) {
        terms += terms(element, aliases);
      }
    }
    return terms;
  }

  private double ofQuery(JsonNode query, Map<String, Double> outer) {
    double terms = 1;
    for (JsonNode clause : query.at("/cte_map/map")) {
      double definition = terms(clause.path("value"), outer);
      largestClause = Math.max(largestClause, definition);
      if (inlinesAll || !clause.at("/value/materialized").asText().endsWith("ALWAYS")) {
        withClauses.merge(SyntaxTrees.fold(clause.path("key").asText()), definition, Math::max);
      } else {
        terms += definition;
      }
    }
    double from = terms(query.path("from_table"), outer);
    terms += stars(query.path("select_list")) * from;
    Map<String, Double> aliases = new HashMap<>(outer);
    double own = 0;
    for (JsonNode item : query.path("select_list")) {
      double size = terms(item, aliases);
      own += forEachColumn(item, size, from);
      if (size > 1 && !SyntaxTrees.alias(item).isEmpty()) {
        aliases.put(SyntaxTrees.fold(SyntaxTrees.alias(item)), size);
      }
    }
    for (Map.Entry<String, JsonNode> part : query.properties()) {
      if (!List.of("cte_map", "from_table", "select_list").contains(part.getKey())) {
        own += forEachColumn(part.getValue(), terms(part.getValue(), aliases), from);
      }
    }
    int moreSets = Math.max(0, query.path("group_sets").size() - 1);
    return terms + own + moreSets * (TERMS_PER_GROUPING_SET + own / TERMS_PER_COLUMN);
  }

  /** What holds {@code COLUMNS(…)} is copied for each column. */
  private static double forEachColumn(JsonNode expression, double size, double from) {
    return size > 2 * TERMS_PER_COLUMN
            && !SyntaxTrees.is(expression, "STAR")
            && ImplicitAliases.expandsToColumns(expression)
        ? size * (from + TABLE_COLUMNS) / TERMS_PER_COLUMN
        : size;
  }

  private double pivotColumns(JsonNode pivot) {
    return pivot
        .path("pivots")
        .valueStream()
        .mapToDouble(on -> Math.max(on.path("entries").size(), pivots.countFor(on)))
        .reduce(1, (left, right) -> left * right);
  }

  /** A list that is not all constants becomes one comparison for each of its items. */
  private double ofInList(JsonNode operands, Map<String, Double> aliases) {
    boolean constant =
        operands.valueStream().skip(1).allMatch(item -> SyntaxTrees.is(item, "CONSTANT"));
    double terms = (constant ? 2 : operands.size()) * terms(operands.path(0), aliases);
    for (int index = 1; index < operands.size(); index++) {
      terms += terms(operands.get(index), aliases);
    }
    return terms;
  }

  private static boolean isRepeated(JsonNode node, String part) {
    return switch (part) {
      case "arguments" -> AllowedFunctions.repeatsAnArgument(node.path("function_name").asText());
      case "input" -> SyntaxTrees.is(node, "BETWEEN");
      case "expr" -> SyntaxTrees.type(node).equals("LAMBDA") && !isArrow(node);
      default -> false;
    };
  }

  /** An arrow takes a part of a JSON value. */
  private static boolean isArrow(JsonNode lambda) {
    return !lambda.path("syntax_type").asText().equals("LAMBDA_KEYWORD");
  }

  /** How often a select list can repeat one column; at least once. */
  private static long stars(JsonNode selectList) {
    Map<String, Long> byTable = new HashMap<>();
    for (JsonNode item : selectList) {
      if (ImplicitAliases.expandsToColumns(item)) {
        byTable.merge(SyntaxTrees.fold(item.path("relation_name").asText()), 1L, Long::sum);
      }
    }
    long ofAll = Objects.requireNonNullElse(byTable.remove(""), 0L);
    return Math.max(1, ofAll + byTable.values().stream().reduce(0L, Math::max));
  }
}
