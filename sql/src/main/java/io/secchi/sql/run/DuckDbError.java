package io.secchi.sql.run;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.secchi.catalog.ExceptionText;
import io.secchi.catalog.Json;
import io.secchi.catalog.NameResolver;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.SecchiException.Category;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A failure that DuckDB reported, and what a user should be told of it. */
public final class DuckDbError {
  private static final String START = "{\"exception_type\"";

  /** What DuckDB's driver says when a streamed query fails before its first rows. */
  private static final String CAUSE_LOST = "Invalid result set";

  private static final Set<String> DAMAGE =
      Set.of("IO", "FATAL", "Serialization", "Data Corruption", "Connection");

  /** To DuckDB most catalog tables are subqueries, which it calls "values lists". */
  private static final Pattern NOT_IN_TABLE =
      Pattern.compile("(?:Values list|Table) \".*\" does not have a column named \"(.*)\"");

  private final Exception cause;
  private final JsonNode details;

  public DuckDbError(Exception cause) {
    this.cause = cause;
    String text = String.valueOf(cause.getMessage());
    details = parse(text.substring(Math.max(0, text.indexOf(START))));
  }

  /** Whether the cache's database can no longer be trusted, whatever the query was. */
  public boolean isDamage() {
    return DAMAGE.contains(type())
        || (details.isMissingNode()
            && String.valueOf(cause.getMessage()).contains("Connection was closed"));
  }

  /** Whether only the query was at fault, so that its database can take the next. */
  public boolean isOfQuery() {
    return !isDamage() && !type().equals("INTERNAL") && !type().isEmpty();
  }

  /** DuckDB's own words. */
  public String message() {
    return details.path("exception_message").asText(ExceptionText.describe(cause));
  }

  boolean hasLostItsCause() {
    return details.isMissingNode() && String.valueOf(cause.getMessage()).contains(CAUSE_LOST);
  }

  /** The error in the terms of the user's text. It names nothing that the user cannot see. */
  public SecchiException explain(CompiledQuery query, int prefixLength) {
    if (isDamage()) {
      return failure(
          Category.UNAVAILABLE,
          "The server's cache failed, and is being made anew. Run the query again.");
    }
    String message = message();
    if (message.startsWith("Max expression depth")) {
      return failure(
          Category.LIMIT,
          "The query is nested deeper than DuckDB's limit of 1,000 levels, of which each WITH clause is one. Use fewer of them.");
    }
    SecchiException error =
        switch (type()) {
          case "Out of Memory" ->
              failure(
                  Category.LIMIT,
                  "The query needs more than the engine's memory limit. Filter or aggregate earlier, or raise --engine-memory.");
          case "INTERNAL", "" ->
              failure(
                  Category.UNAVAILABLE,
                  "DuckDB failed on this query: " + message.lines().findFirst().orElse(""));
          // DuckDB's own words would suggest the names of the cache's tables.
          case "Catalog" -> failure(Category.INVALID, withoutSuggestions(message));
          default ->
              failure(Category.INVALID, noSuchColumn(message, query).orElse(message.strip()));
        };
    int offset = details.path("position").asInt(-1) - prefixLength;
    return query
        .source()
        .locate(offset < 0 ? OptionalInt.empty() : query.printed().userOffset(offset), error);
  }

  private Optional<String> noSuchColumn(String message, CompiledQuery query) {
    if (details.path("error_subtype").asText().equals("COLUMN_NOT_FOUND")) {
      return Optional.of(suggest(details.path("name").asText(), query));
    }
    Matcher qualified = NOT_IN_TABLE.matcher(message);
    return qualified.lookingAt()
        ? Optional.of(suggest(qualified.group(1), query))
        : Optional.empty();
  }

  private String suggest(String name, CompiledQuery query) {
    Set<String> known = new HashSet<>();
    for (String candidate : details.path("candidates").asText().split(",", -1)) {
      known.add(candidate.substring(candidate.lastIndexOf('.') + 1));
    }
    query.tables().forEach(table -> table.columns().forEach(column -> known.add(column.name())));
    known.removeIf(column -> column.isEmpty() || column.equalsIgnoreCase(name));
    String suggestion = NameResolver.didYouMean(name, known);
    String advice = " DESCRIBE lists a table's columns, and text goes in 'single quotes'.";
    return "There is no column \"%s\" here.%s"
        .formatted(name, suggestion.isEmpty() ? advice : suggestion);
  }

  private static String withoutSuggestions(String message) {
    return message.lines().findFirst().orElse("").replaceFirst("!$", ".");
  }

  private String type() {
    return details.path("exception_type").asText();
  }

  private SecchiException failure(Category category, String message) {
    return new SecchiException(category, message, cause);
  }

  /** The driver and Arrow each wrap DuckDB's JSON in words of their own. */
  private static JsonNode parse(String text) {
    try {
      ObjectReader reader =
          Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
      return text.startsWith(START) ? reader.readTree(text) : MissingNode.getInstance();
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }
}
