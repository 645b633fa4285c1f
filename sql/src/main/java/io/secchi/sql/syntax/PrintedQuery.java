package io.secchi.sql.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.secchi.catalog.SecchiException;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;

/**
 * SQL for DuckDB to run. Either it is the text that was checked, or it has been parsed again and
 * found to be the very tree that was checked. So no slip of the printer can change an answer or
 * smuggle in a name.
 */
public final class PrintedQuery {
  /** Parts of a tree that do not bear on its meaning. */
  private static final Set<String> INCIDENTAL =
      Set.of(SyntaxTrees.LOCATION, "query_location_length", "is_operator", "named_param_map");

  private static final int BYTES_PER_OFFSET = 72;

  private static final CharMatcher ENDING = CharMatcher.anyOf("; \t\r\n");

  private final String sql;
  private final boolean isVerbatim;

  /** From offsets in {@link #sql} to offsets in the user's text. */
  private final NavigableMap<Integer, Integer> offsets = new TreeMap<>();

  private OptionalInt comparedUpTo = OptionalInt.empty();

  private PrintedQuery(String sql, boolean isVerbatim) {
    this.sql = sql;
    this.isVerbatim = isVerbatim;
  }

  /**
   * Empty for a text with a semicolon inside, which might not stand in parentheses, and for one
   * with Unicode's spaces, which DuckDB replaces in a step of its own before it parses.
   */
  static Optional<PrintedQuery> verbatim(SqlSource source) {
    String sql = ENDING.trimTrailingFrom(source.text());
    return sql.chars()
            .anyMatch(unit -> unit == ';' || (unit > Ascii.MAX && SqlSource.isSpace((char) unit)))
        ? Optional.empty()
        : Optional.of(new PrintedQuery(sql, true));
  }

  static PrintedQuery of(ObjectNode tree, SqlSource source, DuckDbParser parser) {
    PrintedQuery printed = new PrintedQuery(parser.print(tree), false);
    ObjectNode again;
    try {
      again = parser.parse(new SqlSource(printed.sql));
    } catch (SecchiException e) {
      throw e.category() == SecchiException.Category.LIMIT ? e : unfaithful();
    }
    try {
      printed.compare(tree, again);
    } catch (SecchiException e) {
      throw source.locate(printed.comparedUpTo, e);
    }
    return printed;
  }

  /** It may end in a comment, so whatever follows it needs a new line. */
  public String sql() {
    return sql;
  }

  /** About how much of the heap it holds. */
  public int bytes() {
    return sql.length() + BYTES_PER_OFFSET * offsets.size();
  }

  /** Where the user wrote what stands at a byte offset of {@link #sql}. */
  public OptionalInt userOffset(int offset) {
    if (isVerbatim) {
      return OptionalInt.of(offset);
    }
    Map.Entry<Integer, Integer> nearest = offsets.floorEntry(offset);
    return nearest == null ? OptionalInt.empty() : OptionalInt.of(nearest.getValue());
  }

  private void compare(JsonNode meant, JsonNode printed) {
    if (SyntaxTrees.type(meant).equals("EXPRESSION_LIST")
        && SyntaxTrees.type(printed).equals("SUBQUERY")) {
      // The printer wraps VALUES in one more SELECT *.
      compare(meant.path("values"), printed.at("/subquery/node/from_table/values"));
    } else if (meant.isObject() && printed.isObject()) {
      SyntaxTrees.offset(printed)
          .ifPresent(at -> SyntaxTrees.offset(meant).ifPresent(was -> offsets.put(at, was)));
      comparedUpTo =
          SyntaxTrees.offset(meant).isPresent() ? SyntaxTrees.offset(meant) : comparedUpTo;
      Set<String> keys = new HashSet<>();
      meant.fieldNames().forEachRemaining(keys::add);
      printed.fieldNames().forEachRemaining(keys::add);
      keys.removeAll(INCIDENTAL);
      if (isNamedArgument(meant)) {
        // The parser repeats an argument's name as its alias, except in the calls it makes itself.
        ((ObjectNode) printed.path("expression"))
            .put("alias", SyntaxTrees.alias(meant.path("expression")));
      }
      keys.forEach(key -> compare(meant.path(key), printed.path(key)));
    } else if (meant.isArray() && printed.isArray() && meant.size() == printed.size()) {
      for (int index = 0; index < meant.size(); index++) {
        compare(meant.get(index), printed.get(index));
      }
    } else if (!meant.equals(printed)) {
      throw unfaithful();
    }
  }

  private static boolean isNamedArgument(JsonNode node) {
    return !node.path("name").asText().isEmpty() && node.has("expression");
  }

  private static SecchiException unfaithful() {
    return SecchiException.invalid(
        "DuckDB cannot print this construct so that it reads back the same, and running it could give another answer. Write it with a function call or CAST.");
  }
}
