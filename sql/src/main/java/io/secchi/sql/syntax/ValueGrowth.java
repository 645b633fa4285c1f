package io.secchi.sql.syntax;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * How large the values of a query can get. DuckDB's memory limit counts no value that an expression
 * makes, and no interrupt reaches into a function. So a function is bounded only if it is known to
 * take linear time, and to give a result whose size follows from those of its arguments.
 */
final class ValueGrowth {
  private static final double UNBOUNDED = Double.POSITIVE_INFINITY;

  /** The bytes of a number or a time, also as text. */
  private static final int FIXED_BYTES = 32;

  /** What a stored value is taken to have. */
  private static final int STORED_BYTES = 128;

  /** Unlike the other sizes, which are upper bounds, that of padding is reached in every row. */
  private static final int MOST_PADDED_BYTES = 512;

  /** Escapes and encodings. */
  private static final int EXPANSION = 4;

  private static final Pattern FIXED_TYPES =
      Pattern.compile(
          "bool(ean)?|u?(tiny|small|big|huge)?int(eger|\\d)?|float\\d?|real|double|decimal|numeric|date(time)?|time(stamp)?(tz|_\\w+| with time zone)?|interval|uuid");
  private static final Pattern TEXT_TYPES = Pattern.compile("(var|bp)?char|text|string|json|blob");

  /** Only with at most one wildcard before its end is LIKE sure to take linear time. */
  private static final Pattern LINEAR_LIKE = Pattern.compile("[^%]*%?[^%]*%?");

  /** Arguments past these ask for a list of the best so many. */
  private static final Map<String, Integer> MOST_ARGUMENTS =
      Map.of("min", 1, "max", 1, "arg_min", 2, "arg_max", 2, "min_by", 2, "max_by", 2);

  private static final Set<String> STREAMING =
      Set.of("range", "generate_series", "repeat", "pg_timezone_names");

  private final Set<String> tableNames;

  /** By name, the sizes of the columns that are known to be stored ones. */
  private final Map<String, Double> stored;

  /** By folded name, whatever the scope: of two that share a name, the larger counts. */
  private final Map<String, Double> aliases = new HashMap<>();

  /** Names are not resolved: a column is taken to be the largest of any finished subquery. */
  private double largestColumn;

  private double largestRow;
  private double total;

  /** Takes all stored values to be short. */
  ValueGrowth(JsonNode query) {
    this(query, Map.of(), 0);
  }

  /**
   * {@code others} is the size of any stored value that a name in {@code stored} does not stand
   * for.
   */
  ValueGrowth(JsonNode query, Map<String, Double> stored, double others) {
    this.stored = stored;
    largestColumn = Math.max(STORED_BYTES, others);
    tableNames =
        SyntaxTrees.find(query, SyntaxTrees::isTableReference).stream()
            .filter(source -> !streams(source))
            .map(ResolvedQuery::visibleName)
            .map(SyntaxTrees::fold)
            .collect(toSet());
    visit(query);
  }

  /** The bytes of the largest select list, in values that are larger than stored ones. */
  double largestRow() {
    return largestRow;
  }

  /** The bytes of all values that the query makes of one row. */
  double total() {
    return total;
  }

  /** For a part whose values count, but are not the result. */
  private void visit(JsonNode node) {
    double unused = bytes(node);
  }

  private double bytes(JsonNode node) {
    if (SyntaxTrees.isQuery(node)) {
      return ofQuery(node);
    }
    if (!SyntaxTrees.isExpression(node)) {
      double most = ofParts(streams(node) ? node.at("/function/arguments") : node);
      if (SyntaxTrees.isTableReference(node)) {
        largestColumn = Math.max(largestColumn, most);
      }
      return most;
    }
    double bytes = ofExpression(node);
    total += bytes > STORED_BYTES ? bytes : 0;
    return bytes;
  }

  /** After FROM, these give their rows a vector at a time. */
  private static boolean streams(JsonNode source) {
    return SyntaxTrees.type(source).equals("TABLE_FUNCTION")
        && STREAMING.contains(SyntaxTrees.fold(source.at("/function/function_name").asText()));
  }

  private double ofQuery(JsonNode query) {
    visit(query.path("cte_map"));
    visit(query.path("from_table"));
    double most = 0;
    double row = 0;
    for (JsonNode item : query.path("select_list")) {
      double bytes = bytes(item);
      row += bytes > STORED_BYTES ? bytes : 0;
      aliases.merge(SyntaxTrees.fold(SyntaxTrees.alias(item)), bytes, Math::max);
      most = Math.max(most, bytes);
    }
    for (Map.Entry<String, JsonNode> part : query.properties()) {
      if (!List.of("cte_map", "from_table", "select_list").contains(part.getKey())) {
        double bytes = bytes(part.getValue());
        // The children of a set operation are its columns.
        most = query.has("select_list") ? most : Math.max(most, bytes);
      }
    }
    largestRow = Math.max(largestRow, row);
    largestColumn = Math.max(largestColumn, most);
    return most;
  }

  private double ofParts(JsonNode node) {
    double most = 0;
    for (JsonNode part : node) {
      most = Math.max(most, bytes(part));
    }
    return most;
  }

  private double ofExpression(JsonNode node) {
    return switch (node.path("class").asText()) {
      case "CONSTANT" -> Math.max(1, node.at("/literal/text").asText().length());
      case "PARAMETER" -> FIXED_BYTES;
      case "POSITIONAL_REFERENCE" -> largestColumn;
      case "COLUMN_REF" -> ofColumn(Json.texts(node.path("column_names")));
      case "STAR" ->
          node.path("columns").asBoolean() ? UNBOUNDED : Math.max(largestColumn, ofParts(node));
      case "COMPARISON", "CONJUNCTION", "BETWEEN" -> Math.min(FIXED_BYTES, ofParts(node));
      case "CASE", "COLLATE", "SUBQUERY" -> ofParts(node);
      case "OPERATOR" -> ofOperator(node);
      case "CAST" -> ofCast(node.path("type_expr"), bytes(node.path("child")));
      case "FUNCTION", "WINDOW" -> ofCall(node);
      // An arrow with a constant after it takes a part of a JSON value.
      case "LAMBDA" -> isConstant(node.path("expr")) ? ofParts(node) : UNBOUNDED;
      default -> UNBOUNDED;
    };
  }

  private double ofColumn(List<String> path) {
    String last = SyntaxTrees.fold(path.get(path.size() - 1));
    // A table's name stands for all its columns, as one struct.
    if (tableNames.contains(last) || last.startsWith("unnamed_subquery")) {
      return UNBOUNDED;
    }
    return path.stream()
        .mapToDouble(name -> aliases.getOrDefault(SyntaxTrees.fold(name), 0.0))
        .reduce(
            stored.containsKey(last) ? Math.max(STORED_BYTES, stored.get(last)) : largestColumn,
            Math::max);
  }

  private double ofOperator(JsonNode operator) {
    List<Double> operands = operator.path("children").valueStream().map(this::bytes).toList();
    return switch (SyntaxTrees.type(operator)) {
      case "OPERATOR_NOT",
          "OPERATOR_IS_NULL",
          "OPERATOR_IS_NOT_NULL",
          "COMPARE_IN",
          "COMPARE_NOT_IN",
          "GROUPING_FUNCTION" ->
          FIXED_BYTES;
      case "OPERATOR_COALESCE", "OPERATOR_TRY", "ARRAY_EXTRACT", "ARRAY_SLICE", "STRUCT_EXTRACT" ->
          max(operands);
      case "ARRAY_CONSTRUCTOR" -> sum(operands);
      default -> UNBOUNDED;
    };
  }

  private static double ofCast(JsonNode type, double bytes) {
    String name = SyntaxTrees.fold(type.path("type_name").asText());
    if (name.equals("list")) {
      return EXPANSION * Math.max(bytes, ofCast(type.at("/children/0"), bytes));
    }
    if (TEXT_TYPES.matcher(name).matches()) {
      return Math.max(FIXED_BYTES, 2 * bytes);
    }
    return FIXED_TYPES.matcher(name).matches() ? FIXED_BYTES : UNBOUNDED;
  }

  private double ofCall(JsonNode call) {
    String name = SyntaxTrees.fold(call.path("function_name").asText());
    List<JsonNode> arguments =
        call.path("arguments").valueStream().map(argument -> argument.path("expression")).toList();
    call.propertyStream()
        .filter(part -> !part.getKey().equals("arguments"))
        .forEach(part -> visit(part.getValue()));
    List<Double> sizes = arguments.stream().map(this::bytes).toList();
    if (!isPlain(call) || arguments.size() > MOST_ARGUMENTS.getOrDefault(name, Integer.MAX_VALUE)) {
      return UNBOUNDED;
    }
    boolean hasConstantPattern = arguments.stream().skip(1).allMatch(ValueGrowth::isConstant);
    return switch (AllowedFunctions.growthOf(name)) {
      case "fixed" -> FIXED_BYTES;
      case "keeping" -> Math.max(FIXED_BYTES, max(sizes));
      case "joining" ->
          sum(sizes)
              + (name.equals("concat_ws") && !sizes.isEmpty() ? sizes.size() * sizes.get(0) : 0);
      case "expanding" -> FIXED_BYTES + EXPANSION * sum(sizes);
      case "matching" -> hasConstantPattern ? max(sizes) : UNBOUNDED;
      case "like" ->
          arguments.size() > 1 && isLinearPattern(arguments.get(1)) ? FIXED_BYTES : UNBOUNDED;
      case "replacing" ->
          hasConstantPattern && sizes.size() > 2 ? ofReplacing(name, sizes) : UNBOUNDED;
      case "counting" ->
          arguments.size() > 1
              ? ofPadding(
                  count(arguments.get(1)) * (name.equals("repeat") ? sizes.get(0) : EXPANSION))
              : UNBOUNDED;
      default -> UNBOUNDED;
    };
  }

  /** A pattern may match no text at all, and then adds its replacement between all characters. */
  private static double ofReplacing(String name, List<Double> sizes) {
    return sizes.get(0) * (sizes.get(2) + (name.equals("regexp_replace") ? 1 : 0));
  }

  private static double ofPadding(double bytes) {
    return bytes > MOST_PADDED_BYTES ? UNBOUNDED : bytes;
  }

  /**
   * Not {@code value.function()}, and with no clause that has all of a group's or frame's values
   * kept.
   */
  private static boolean isPlain(JsonNode call) {
    List<String> path = SyntaxTrees.qualifiedName(call);
    return (path.size() < 2 || path.get(0).equals("main"))
        && call.at("/order_bys/orders").isEmpty()
        && call.path("arg_orders").isEmpty()
        && !(SyntaxTrees.is(call, "WINDOW") && call.path("distinct").asBoolean())
        && call.path("exclude_clause").asText("NO_OTHER").equals("NO_OTHER");
  }

  private static boolean isConstant(JsonNode node) {
    return SyntaxTrees.is(uncast(node), "CONSTANT") || SyntaxTrees.is(uncast(node), "PARAMETER");
  }

  private static boolean isLinearPattern(JsonNode pattern) {
    return isConstant(pattern)
        && LINEAR_LIKE.matcher(uncast(pattern).at("/literal/text").asText()).matches();
  }

  private static double count(JsonNode node) {
    String text = node.at("/literal/text").asText();
    return text.matches("\\d{1,9}") ? Math.max(1, Integer.parseInt(text)) : UNBOUNDED;
  }

  private static JsonNode uncast(JsonNode node) {
    return SyntaxTrees.is(node, "CAST") ? node.path("child") : node;
  }

  private static double max(List<Double> sizes) {
    return sizes.stream().reduce(1.0, Math::max);
  }

  private static double sum(List<Double> sizes) {
    return sizes.stream().reduce(1.0, Double::sum);
  }
}
