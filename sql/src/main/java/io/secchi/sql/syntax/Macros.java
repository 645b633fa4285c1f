package io.secchi.sql.syntax;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.sql.request.Session;
import io.secchi.sql.request.SessionSettings;
import io.secchi.sql.schema.Catalog;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The functions that Secchi defines: those of other dialects that tools send, and those that speak
 * of the session, where DuckDB's own would speak of the cache. They are temporary macros of the
 * query's connection. So DuckDB decides whether a bare {@code user} is a column or the function.
 */
public final class Macros {
  private static final Map<String, String> OF_OTHER_DIALECTS =
      Map.of(
          "date_bin",
          // time_bucket would ignore the origin's day. The sum makes a timestamp of a date.
          """
          (stride, source, origin := TIMESTAMP '1970-01-01') AS CASE
            WHEN date_trunc('month', stride::INTERVAL) <> INTERVAL 0 DAY AND strftime(origin::TIMESTAMP, '%d %H%M%S%f') <> '01 000000000000'
            THEN error('With a stride of months, the origin of date_bin must be the start of a month.')
            ELSE time_bucket(stride::INTERVAL, source + INTERVAL 0 SECOND, origin) END""",
          "timestampadd",
          "(unit, amount, source) AS source + amount::DOUBLE * ('1 ' || unit)::INTERVAL",
          "timestampdiff",
          "(unit, earlier, later) AS date_sub(unit, earlier, later)",
          "locate",
          """
          (needle, haystack, start := 1) AS
            list_transform([instr(substring(haystack, start), needle)], lambda found: found + sign(found) * (start - 1))[1]""",
          "string_insert",
          "(string, start, count, inserted) AS left(string, start - 1) || inserted || substring(string, start + count)");

  private static final Set<String> OF_THE_USER =
      Set.of("current_role", "current_user", "session_user", "user");
  private static final Set<String> OF_THE_SETTINGS =
      Set.of("current_schema", "current_schemas", "current_setting");

  /** Where DuckDB keeps its own functions. */
  private static final Set<String> BUILT_IN_PLACES = Set.of("system", "main", "pg_catalog");

  private static final Set<String> WITH_UNIT = Set.of("timestampadd", "timestampdiff");

  /** JDBC's FRAC_SECOND is missing, because tools disagree on how long it is. */
  private static final List<String> UNITS =
      List.of(
          "microsecond",
          "millisecond",
          "second",
          "minute",
          "hour",
          "day",
          "week",
          "month",
          "quarter",
          "year");

  private Macros() {}

  /** The statements that define the macros that a query may mean. */
  public static List<String> definitions(ResolvedQuery query, Session session, Catalog catalog) {
    return SyntaxTrees.find(query.tree(), SyntaxTrees::isExpression).stream()
        .flatMap(SyntaxTrees::possibleFunctions)
        .filter(Macros::isDefined)
        .distinct()
        .map(
            name ->
                "CREATE TEMPORARY MACRO "
                    + SqlText.identifier(name)
                    + definition(name, session, catalog))
        .toList();
  }

  /** Whether {@link #normalizeCalls} may change this node. */
  static boolean isNormalized(JsonNode node) {
    String name = calledBy(node);
    return WITH_UNIT.contains(name)
        || (isDefined(name) && SyntaxTrees.qualifiedName(node).size() > 1);
  }

  /** Makes every call reach the macro, and turns the keywords of time units into text. */
  static void normalizeCalls(JsonNode query, SqlSource source, DuckDbParser parser) {
    for (ObjectNode call : SyntaxTrees.find(query, Macros::isNormalized)) {
      List<String> path = SyntaxTrees.qualifiedName(call);
      String name = path.get(path.size() - 1);
      if (!path.subList(0, path.size() - 1).stream()
          .map(SyntaxTrees::fold)
          .allMatch(BUILT_IN_PLACES::contains)) {
        throw source.refuse(call, "Call %s with nothing before its name.".formatted(name));
      }
      call.put("catalog", "")
          .put("schema", "")
          .putObject("qualified_name")
          .putArray("path")
          .add(name);
      if (WITH_UNIT.contains(calledBy(call))) {
        JsonNode keyword = call.at("/arguments/0/expression");
        String unit =
            unitOf(keyword)
                .orElseThrow(
                    () ->
                        source.refuse(
                            call,
                            "The first argument of %s must be one of %s."
                                .formatted(name, String.join(", ", UNITS))));
        SyntaxTrees.replace(
            (ObjectNode) keyword,
            (ObjectNode) parser.template("SELECT " + SqlText.literal(unit)).at("/select_list/0"));
      }
    }
  }

  private static Optional<String> unitOf(JsonNode argument) {
    String typed =
        SyntaxTrees.string(argument)
            .orElseGet(() -> String.join(".", Json.texts(argument.path("column_names"))));
    return Optional.of(SyntaxTrees.fold(typed).replaceFirst("^sql_tsi_", ""))
        .filter(UNITS::contains);
  }

  private static String calledBy(JsonNode node) {
    return SyntaxTrees.fold(node.path("function_name").asText());
  }

  private static boolean isDefined(String name) {
    return OF_OTHER_DIALECTS.containsKey(name)
        || OF_THE_USER.contains(name)
        || OF_THE_SETTINGS.contains(name);
  }

  private static String definition(String name, Session session, Catalog catalog) {
    if (OF_THE_USER.contains(name)) {
      return "() AS " + text(session.user());
    }
    if (!OF_THE_SETTINGS.contains(name)) {
      return requireNonNull(OF_OTHER_DIALECTS.get(name));
    }
    SessionSettings settings =
        session
            .settings()
            .withSearchPath(session.settings().searchPath().stream().map(catalog::schema).toList());
    return switch (name) {
      case "current_schema" -> "() AS " + text(settings.schema());
      case "current_schemas" ->
          settings.searchPath().stream()
              .map(SqlText::literal)
              .collect(joining(", ", "(include_implicit) AS [", "]"));
      default ->
          "(name) AS coalesce(MAP {'timezone': system.main.current_setting('TimeZone'), 'search_path': %s, 'schema': %s}[lower(name)], error(%s))"
              .formatted(
                  text(settings.searchPathText()),
                  text(settings.schema()),
                  SqlText.literal("There is no such setting. " + Setting.LISTED));
    };
  }

  /** Cast, because a bare string would pass for any type. */
  private static String text(String value) {
    return SqlText.literal(value) + "::VARCHAR";
  }
}
