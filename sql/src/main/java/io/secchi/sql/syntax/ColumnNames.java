package io.secchi.sql.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * DuckDB names a column that has no alias after its expression's text. Where Secchi is about to
 * change that text, the name is first written down as an alias.
 */
final class ColumnNames {
  private ColumnNames() {}

  static void pin(JsonNode query, SqlSource source, Grammar grammar) {
    long size = TreeSpace.sizeOf(query);
    // Outer queries come first, so their names are printed before inner ones gain aliases.
    for (ObjectNode select : Trees.find(query, node -> node.has("select_list"))) {
      for (JsonNode item : select.path("select_list")) {
        if (!Trees.alias(item).isEmpty()) {
          continue;
        }
        // DuckDB would name it after the full names of the columns, which here are the cache's.
        if (!Trees.find(item, node -> Trees.type(node).equals("OPERATOR_UNPACK")).isEmpty()) {
          throw source.refuse(
              item, "A column made from *COLUMNS(…) needs a name. Add one with AS.");
        }
        if (isNamedAfterItsText(item) && willChange(item)) {
          String name = grammar.printExpression(item);
          // A subquery's text is in the name of each column around it.
          size += name.length();
          grammar.space().require(size);
          ((ObjectNode) item).put("alias", name);
        }
      }
    }
  }

  private static boolean isNamedAfterItsText(JsonNode item) {
    return !Trees.is(item, "COLUMN_REF") && !expandsToColumns(item);
  }

  static boolean expandsToColumns(JsonNode node) {
    if (Trees.isQuery(node)) {
      return false;
    }
    return Trees.is(node, "STAR") || Trees.elements(node).anyMatch(ColumnNames::expandsToColumns);
  }

  private static boolean willChange(JsonNode item) {
    return !Trees.find(
            item,
            node ->
                Trees.isQuery(node)
                    || Trees.is(node, "PARAMETER")
                    || node.path("column_names").size() > 2)
        .isEmpty();
  }
}
