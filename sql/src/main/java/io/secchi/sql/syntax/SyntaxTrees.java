package io.secchi.sql.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import io.secchi.catalog.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reading DuckDB's syntax trees. */
public final class SyntaxTrees {
  static final String LOCATION = "query_location";

  private SyntaxTrees() {}

  public static String type(JsonNode node) {
    return node.path("type").asText();
  }

  public static boolean isExpression(JsonNode node) {
    return node.has("class");
  }

  /** Whether the node is an expression of a class, such as {@code COLUMN_REF}. */
  public static boolean is(JsonNode node, String expressionClass) {
    return node.path("class").asText().equals(expressionClass);
  }

  /** Whether the node is a SELECT, a set operation or another statement. */
  public static boolean isQuery(JsonNode node) {
    return node.has("cte_map");
  }

  /** Whether the node is something that stands after FROM. */
  public static boolean isTableReference(JsonNode node) {
    return node.has("sample") && node.has("alias");
  }

  public static String alias(JsonNode node) {
    return node.path("alias").asText();
  }

  /** The parts of a table's or function's dotted name. */
  public static List<String> qualifiedName(JsonNode node) {
    return Json.texts(node.path("qualified_name").path("path"));
  }

  /** The folded names of the functions that a node may call. Some are written as bare words. */
  static Stream<String> possibleFunctions(JsonNode node) {
    return Stream.concat(
            Stream.of(node.path("function_name").asText()),
            Json.texts(node.path("column_names")).stream())
        .map(SyntaxTrees::fold);
  }

  /** What a string constant holds; empty for any other node. */
  static Optional<String> string(JsonNode node) {
    return node.at("/literal/kind").asText().equals("STRING")
        ? Optional.of(node.at("/literal/text").asText())
        : Optional.empty();
  }

  /** Where the node starts in the text, in UTF-8 bytes, if the parser noted that. */
  public static OptionalInt offset(JsonNode node) {
    JsonNode location = node.path(LOCATION);
    return location.canConvertToInt() ? OptionalInt.of(location.intValue()) : OptionalInt.empty();
  }

  /** The nodes at or under {@code root} that pass a test, parents first. */
  public static List<ObjectNode> find(JsonNode root, Predicate<JsonNode> test) {
    List<ObjectNode> found = new ArrayList<>();
    find(root, test, found);
    return found;
  }

  /** Whether a column under {@code root} has one of these folded names in its dotted name. */
  static boolean namesAny(JsonNode root, Set<String> names) {
    return find(root, node -> is(node, "COLUMN_REF")).stream()
        .flatMap(column -> Json.texts(column.path("column_names")).stream())
        .map(SyntaxTrees::fold)
        .anyMatch(names::contains);
  }

  /** DuckDB's equality of names, which folds ASCII letters only. */
  public static String fold(String name) {
    return Ascii.toLowerCase(name);
  }

  /** Makes {@code node} a copy of {@code other}, all of whose parts are located where it was. */
  static void replace(ObjectNode node, ObjectNode other) {
    JsonNode location = node.get(LOCATION);
    node.removeAll().setAll(other.deepCopy());
    find(node, part -> part.has(LOCATION)).forEach(part -> part.set(LOCATION, location));
  }

  /** Puts the FROM item of {@code query} in the place of another, whose aliases and sample stay. */
  static void replaceTable(ObjectNode reference, JsonNode query) {
    ObjectNode kept =
        reference
            .objectNode()
            .<ObjectNode>setAll(reference)
            .retain("alias", "column_name_alias", "sample");
    replace(reference, (ObjectNode) query.path("from_table"));
    reference.setAll(kept);
  }

  private static void find(JsonNode node, Predicate<JsonNode> test, List<ObjectNode> found) {
    if (node instanceof ObjectNode object && test.test(object)) {
      found.add(object);
    }
    for (JsonNode child : node) {
      find(child, test, found);
    }
  }
}
