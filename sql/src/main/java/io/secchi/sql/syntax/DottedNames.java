package io.secchi.sql.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.duckdb.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads names that SQL has inside a string, such as {@code summary, "a.b".c}. */
final class DottedNames {
  private static final Pattern PART =
      Pattern.compile("\\s*+(?:\"((?:[^\"]++|\"\")++)\"\\s*+|([^\".,]++))([.,]|\\z)");

  /** A pattern's loops take stack, and no list of the catalog's names is longer. */
  private static final int MOST_CHARACTERS = 2000;

  private DottedNames() {}

  /** The table that a function's argument names, as a string or without quotes. */
  static Optional<List<String>> tableIn(JsonNode argument) {
    List<List<String>> names =
        SyntaxTrees.string(argument)
            .map(DottedNames::parse)
            .orElseGet(() -> List.of(Json.texts(argument.path("column_names"))));
    return Optional.of(names.get(0)).filter(name -> names.size() == 1 && !name.isEmpty());
  }

  /** The parts of each name in a list. */
  static List<List<String>> parse(String text) {
    if (text.length() > MOST_CHARACTERS) {
      throw SecchiException.limit("A list of names can have at most 2,000 characters.");
    }
    List<List<String>> names = new ArrayList<>();
    List<String> parts = new ArrayList<>();
    Matcher part = PART.matcher(text);
    for (int at = 0; part.region(at, text.length()).lookingAt(); at = part.end()) {
      parts.add(
          part.group(1) == null ? part.group(2).strip() : part.group(1).replace("\"\"", "\""));
      if (!part.group(3).equals(".")) {
        names.add(List.copyOf(parts));
        parts.clear();
      }
      if (part.group(3).isEmpty()) {
        return names;
      }
    }
    throw SecchiException.invalid(
        "%s is no name. Put a name that holds a dot or a comma in double quotes."
            .formatted(SqlText.literal(text)));
  }
}
