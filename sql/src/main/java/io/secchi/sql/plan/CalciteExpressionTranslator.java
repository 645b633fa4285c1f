package io.secchi.sql.plan;

import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import io.secchi.sql.syntax.AllowedFunctions;
import io.secchi.sql.syntax.SyntaxTrees;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Restates DuckDB's expressions for Calcite. No operand is ever dropped, so no subquery is. */
record CalciteExpressionTranslator(Function<JsonNode, SqlNode> queries) {
  /** DuckDB parses these functions as column names. */
  private static final Set<String> BARE_FUNCTIONS =
      Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");

  private static final Map<String, SqlKind> COMPARISONS =
      Map.of(
          "COMPARE_EQUAL", SqlKind.EQUALS,
          "COMPARE_NOTEQUAL", SqlKind.NOT_EQUALS,
          "COMPARE_LESSTHAN", SqlKind.LESS_THAN,
          "COMPARE_GREATERTHAN", SqlKind.GREATER_THAN,
          "COMPARE_LESSTHANOREQUALTO", SqlKind.LESS_THAN_OR_EQUAL,
          "COMPARE_GREATERTHANOREQUALTO", SqlKind.GREATER_THAN_OR_EQUAL);

  SqlNode translate(JsonNode node) {
    String type = SyntaxTrees.type(node);
    return switch (node.path("class").asText()) {
      case "COLUMN_REF" -> column(Json.texts(node.path("column_names")));
      case "CONSTANT" -> constant(node.path("literal"));
      case "PARAMETER" -> new SqlDynamicParam(node.path("identifier").asInt() - 1, ZERO);
      case "CONJUNCTION" ->
          call(OpaqueOperator.closed(operatorName(type), SqlTypeName.BOOLEAN), node);
      case "COMPARISON", "BETWEEN" ->
          call(OpaqueOperator.uniform(operatorName(type), SqlTypeName.BOOLEAN), node);
      case "OPERATOR" -> {
        boolean tests = type.matches(".*_(IN|NOT|NULL)");
        SqlTypeName result = tests ? SqlTypeName.BOOLEAN : SqlTypeName.ANY;
        yield call(OpaqueOperator.uniform(operatorName(type), result), node);
      }
      case "CAST" -> cast(node);
      case "FUNCTION" -> function(node);
      case "WINDOW" -> window(node);
      case "SUBQUERY" -> subquery(node);
      case "CASE" -> call(OpaqueOperator.function("CASE", SqlTypeName.ANY), node);
      case "LAMBDA" -> lambda(node);
      default ->
          throw new UnplannableException(type.equals("STAR") ? "This use of * or COLUMNS" : type);
    };
  }

  /** DuckDB casts any condition to a boolean. */
  SqlNode condition(JsonNode node) {
    return Stream.of("CONJUNCTION", "COMPARISON", "BETWEEN")
                .anyMatch(kind -> SyntaxTrees.is(node, kind))
            || SyntaxTrees.type(node).equals("COMPARE_IN")
        ? translate(node)
        : isTrue(translate(node));
  }

  private static SqlNode isTrue(SqlNode value) {
    return OpaqueOperator.closed(OpaqueOperator.IS_TRUE, SqlTypeName.BOOLEAN)
        .createCall(ZERO, value);
  }

  SqlNodeList list(JsonNode expressions) {
    return new SqlNodeList(expressions.valueStream().map(this::translate).toList(), ZERO);
  }

  SqlNodeList orderBy(JsonNode orders) {
    SqlNodeList keys = new SqlNodeList(ZERO);
    for (JsonNode order : orders) {
      if (SyntaxTrees.is(order.path("expression"), "STAR")
          && !order.path("expression").hasNonNull("expr")) {
        continue; // ORDER BY ALL, which names nothing that is not selected.
      }
      SqlNode key = translate(order.path("expression"));
      if (SyntaxTrees.type(order).equals("DESCENDING")) {
        key = SqlStdOperatorTable.DESC.createCall(ZERO, key);
      }
      boolean nullsFirst = order.path("null_order").asText().matches("NULLS.FIRST");
      keys.add(nullsFirst ? SqlStdOperatorTable.NULLS_FIRST.createCall(ZERO, key) : key);
    }
    return keys;
  }

  /** DISTINCT ON, as a condition for QUALIFY. */
  SqlNode firstOfEach(JsonNode keys) {
    SqlNode isFirst = OpaqueOperator.aggregate("is_first").createCall(ZERO);
    return isTrue(over(isFirst, list(keys), new SqlNodeList(ZERO)));
  }

  /** Whether an expression folds the rows of its own query. */
  static boolean aggregates(JsonNode node) {
    return !SyntaxTrees.isQuery(node)
        && ((SyntaxTrees.is(node, "FUNCTION")
                && AllowedFunctions.isAggregate(node.path("function_name").asText()))
            || node.valueStream().anyMatch(CalciteExpressionTranslator::aggregates));
  }

  private static SqlNode column(List<String> name) {
    return name.size() == 1 && BARE_FUNCTIONS.contains(SyntaxTrees.fold(name.get(0)))
        ? OpaqueOperator.function(SyntaxTrees.fold(name.get(0)), SqlTypeName.ANY).createCall(ZERO)
        : new SqlIdentifier(name, ZERO);
  }

  private static SqlNode constant(JsonNode literal) {
    String text = literal.path("text").asText();
    String kind = literal.path("kind").asText();
    if (kind.equals("STRING")) {
      return SqlLiteral.createCharString(text, "UTF-16LE", ZERO);
    }
    if (text.matches("\\d{1,9}(\\.\\d{1,9})?")
        && (kind.equals("INTEGER") || kind.equals("NUMERIC"))) {
      return SqlLiteral.createExactNumeric(text, ZERO);
    }
    return OpaqueOperator.function(text.isEmpty() ? "NULL" : text, SqlTypeName.ANY)
        .createCall(ZERO);
  }

  private SqlNode cast(JsonNode node) {
    String typeName = node.path("type_expr").path("type_name").asText();
    return OpaqueOperator.closed(
            "CAST_" + typeName.toUpperCase(Locale.ROOT), CalciteTypes.ofCast(typeName))
        .createCall(ZERO, translate(node.path("child")));
  }

  private SqlNode function(JsonNode node) {
    String name = node.path("function_name").asText();
    // What "x IN [a, b]" is parsed as, and so "x IN ?" once it has its list.
    JsonNode list = node.at("/arguments/0/expression");
    if (name.equals("contains")
        && node.path("arguments").size() == 2
        && list.path("function_name").asText().equals("list_value")) {
      return OpaqueOperator.uniform(OpaqueOperator.IN, SqlTypeName.BOOLEAN)
          .createCall(ZERO, operands(node.at("/arguments/1"), list.path("arguments")));
    }
    if (AllowedFunctions.isAggregate(name)) {
      SqlNode call =
          OpaqueOperator.aggregate(name)
              .createCall(
                  quantifier(node), ZERO, operands(node.path("arguments"), node.path("order_bys")));
      return node.hasNonNull("filter")
          ? SqlStdOperatorTable.FILTER.createCall(ZERO, call, condition(node.path("filter")))
          : call;
    }
    return call(
        name.matches("[-+*/%]+")
            ? OpaqueOperator.arithmetic(name)
            : OpaqueOperator.function(name, SqlTypeName.ANY),
        node);
  }

  /** The frame's bounds and the filter become operands: they do not decide which rows are read. */
  private SqlNode window(JsonNode node) {
    ObjectNode rest = node.<ObjectNode>deepCopy().without(List.of("partitions", "orders"));
    if (!SyntaxTrees.find(rest, SyntaxTrees::isQuery).isEmpty()) {
      throw new UnplannableException("A subquery in a window function");
    }
    SqlNode function = call(OpaqueOperator.aggregate(node.path("function_name").asText()), rest);
    return over(function, list(node.path("partitions")), orderBy(node.path("orders")));
  }

  private static SqlNode over(SqlNode function, SqlNodeList partitions, SqlNodeList order) {
    SqlLiteral isRows = SqlLiteral.createBoolean(false, ZERO);
    SqlNode window =
        SqlWindow.create(null, null, partitions, order, isRows, null, null, null, ZERO);
    return SqlStdOperatorTable.OVER.createCall(ZERO, function, window);
  }

  private SqlNode subquery(JsonNode node) {
    SqlNode query = queries.apply(node.path("subquery").path("node"));
    return switch (node.path("subquery_type").asText()) {
      case "SCALAR" -> SqlStdOperatorTable.SCALAR_QUERY.createCall(ZERO, query);
      case "EXISTS" -> SqlStdOperatorTable.EXISTS.createCall(ZERO, query);
      case "ANY" ->
          anyOf(node.path("comparison_type").asText())
              .createCall(ZERO, translate(node.path("child")), query);
      default -> throw new UnplannableException("This kind of subquery");
    };
  }

  private static SqlOperator anyOf(String comparison) {
    SqlKind kind = COMPARISONS.get(comparison);
    if (kind == null) {
      throw new UnplannableException("This comparison with ANY");
    }
    return kind == SqlKind.EQUALS ? SqlStdOperatorTable.IN : SqlStdOperatorTable.some(kind);
  }

  /** A lambda can hold no subquery. The JSON operator {@code ->} is parsed as one too. */
  private SqlNode lambda(JsonNode node) {
    return node.path("syntax_type").asText().equals("LAMBDA_KEYWORD")
        ? OpaqueOperator.function("lambda", SqlTypeName.ANY).createCall(ZERO)
        : call(OpaqueOperator.function("->", SqlTypeName.ANY), node);
  }

  private static @Nullable SqlLiteral quantifier(JsonNode function) {
    return function.path("distinct").asBoolean() ? SqlSelectKeyword.DISTINCT.symbol(ZERO) : null;
  }

  private static String operatorName(String type) {
    SqlKind comparison = COMPARISONS.get(type);
    return comparison != null
        ? comparison.sql
        : type.substring(type.indexOf('_') + 1).replace('_', ' ');
  }

  private SqlNode call(SqlOperator operator, JsonNode node) {
    return operator.createCall(ZERO, operands(node.valueStream().toArray(JsonNode[]::new)));
  }

  /** The outermost expressions at or under these parts, in their order. */
  private List<SqlNode> operands(JsonNode... parts) {
    List<SqlNode> operands = new ArrayList<>();
    for (JsonNode part : parts) {
      if (SyntaxTrees.isExpression(part)) {
        operands.add(translate(part));
      } else if (part.isContainerNode()) {
        operands.addAll(operands(part.valueStream().toArray(JsonNode[]::new)));
      }
    }
    return operands;
  }
}
