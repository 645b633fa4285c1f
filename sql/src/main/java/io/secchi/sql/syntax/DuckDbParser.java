package io.secchi.sql.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.secchi.catalog.ExceptionText;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.duckdb.StatementPool;
import io.secchi.sql.request.QueryLimits;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;

/** DuckDB's parser and printer, in a database that holds nothing. Safe to share between threads. */
public final class DuckDbParser implements AutoCloseable {
  /** One level of nesting takes at most this many levels of JSON. */
  private static final int JSON_LEVELS = 6;

  /** In characters. A shorter text cannot overflow a thread's default stack. */
  private static final int LONG_TEXT = 2000;

  private static final int STACK_BYTES_PER_CHARACTER = 512;

  private static final List<String> WRITES =
      List.of("CREATE", "DROP", "ALTER", "INSERT", "UPDATE", "DELETE", "MERGE");

  private static final Pattern PIVOT = Pattern.compile("(?i)\\bpivot\\b");

  private static final int IDLE_STATEMENTS = 16;

  /** In characters. A statement holds on to its last argument. */
  private static final int LONGEST_KEPT_ARGUMENT = 64 << 10;

  private record Template(ObjectNode tree, long size) {}

  private final QueryLimits limits;
  private final SyntaxTreeBudget budget;
  private final DuckDBConnection engine;
  private final StatementPool statements;
  private final ObjectMapper mapper;
  private final LoadingCache<String, Template> templates =
      Caffeine.newBuilder().maximumSize(500).build(this::parseTemplate);

  public DuckDbParser(QueryLimits limits) throws SQLException {
    this.limits = limits;
    budget = new SyntaxTreeBudget(limits);
    // Secchi's own SQL must parse under any limit, and the validator holds users to the exact one.
    int depth = Math.max(limits.nestingDepth(), QueryLimits.DEFAULT.nestingDepth());
    // The parser and the printer recurse on the native stack, where an overflow ends the process.
    int engineDepth = 2 * depth;
    engine =
        DuckDb.inMemory(
            Map.of(
                "threads",
                "1",
                "enable_external_access",
                "false",
                "enable_optimizer",
                "false",
                // It holds nothing that an error could damage, and nothing would open it anew.
                "disable_database_invalidation",
                "true",
                "max_expression_depth",
                Integer.toString(engineDepth)));
    statements = new StatementPool(engine, IDLE_STATEMENTS);
    mapper =
        new ObjectMapper(
            JsonFactory.builder()
                .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(JSON_LEVELS * depth).build())
                .streamWriteConstraints(
                    StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
                .build());
  }

  /** Does all the work on one statement's trees, which must not outlive it. */
  public <T> T workOn(Supplier<T> statement) {
    return budget.use(statement);
  }

  /** Like {@link #parse}, for a text that a user has written or filled. */
  ObjectNode parseUntrusted(SqlSource source) {
    requireLength(source, limits);
    budget.requireTerms(ParseSizeEstimator.terms(source.text(), limits));
    return parse(source);
  }

  static void requireLength(SqlSource source, QueryLimits limits) {
    String text = source.text();
    if (text.length() > limits.sqlBytes() || text.getBytes(UTF_8).length > limits.sqlBytes()) {
      throw SecchiException.limit(
          "The SQL text is longer than the limit of %d bytes. Shorten it, or raise --max-sql-size."
              .formatted(limits.sqlBytes()));
    }
  }

  /**
   * DuckDB's own spelling of a time zone.
   *
   * @throws SecchiException if it knows no such zone
   */
  public String timeZone(String typed) {
    try (Connection connection = engine.duplicate()) {
      DuckDb.execute(connection, "SET SESSION TimeZone = " + SqlText.literal(typed));
      return DuckDb.query(connection, "SELECT current_setting('TimeZone')", row -> row.getString(1))
          .get(0);
    } catch (SQLException e) {
      throw SecchiException.invalid(
          "There is no time zone %s. Write a name such as 'Europe/Paris'; pg_timezone_names() lists them all."
              .formatted(SqlText.literal(typed)),
          e);
    }
  }

  SyntaxTreeBudget budget() {
    return budget;
  }

  /**
   * The tree of a text that holds exactly one query.
   *
   * @throws SecchiException for any other text
   */
  public ObjectNode parse(SqlSource source) {
    int nul = source.text().indexOf(0);
    if (nul >= 0) {
      throw source.locateIndex(
          nul, SecchiException.invalid("SQL cannot hold a NUL character. Write chr(0)."));
    }
    String json =
        source.text().length() < LONG_TEXT
            ? serialize(source.text())
            : serializeLong(source.text());
    budget.require(json.isEmpty() ? Long.MAX_VALUE : json.length());
    JsonNode parsed;
    try {
      parsed = mapper.readTree(json);
    } catch (StreamConstraintsException e) {
      throw tooDeep(limits);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("DuckDB's syntax tree is not JSON", e);
    }
    if (parsed.path("error").asBoolean()) {
      throw refusal(source, parsed);
    }
    JsonNode statements = parsed.path("statements");
    if (statements.size() != 1) {
      throw SecchiException.invalid(
          statements.isEmpty()
              ? "There is no statement to run. Try: SELECT * FROM summary.table_status"
              : "These are " + statements.size() + " statements. Send them one at a time.");
    }
    return (ObjectNode) statements.get(0).path("node");
  }

  /** A copy of the tree of Secchi's own SQL, which is parsed only once. */
  ObjectNode template(String sql) {
    return templates.get(sql).tree().deepCopy();
  }

  /** What a {@link #template} takes of the budget. */
  long templateSize(String sql) {
    return templates.get(sql).size();
  }

  public String print(ObjectNode query) {
    ObjectNode document = mapper.createObjectNode().put("error", false);
    document
        .putArray("statements")
        .addObject()
        .<ObjectNode>set("node", query)
        .putArray("named_param_map");
    try {
      return call("SELECT json_deserialize_sql(?::VARCHAR)", mapper.writeValueAsString(document));
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  /** An expression's text, which is also the name of its column if it has no alias. */
  String printExpression(JsonNode expression) {
    ObjectNode select = template("SELECT 1");
    select.putArray("select_list").add(expression);
    return print(select).substring("SELECT ".length());
  }

  static SecchiException tooDeep(QueryLimits limits) {
    return SecchiException.limit(
        "The query is nested deeper than the limit of "
            + limits.nestingDepth()
            + " levels. Name its parts in a WITH clause, or raise --max-depth.");
  }

  @Override
  public void close() throws SQLException {
    try (engine) {
      statements.close();
    }
  }

  private Template parseTemplate(String sql) {
    ObjectNode tree = parse(new SqlSource(sql));
    return new Template(tree, SyntaxTreeBudget.sizeOf(tree));
  }

  /** Empty if the tree is too large. */
  private String serialize(String sql) {
    return call(
        "SELECT if(strlen(tree) > "
            + budget.mostCharacters()
            + ", '', tree) FROM (SELECT json_serialize_sql(?::VARCHAR)::VARCHAR AS tree)",
        sql);
  }

  /**
   * DuckDB limits the depth of expressions, but recurses without limit over a chain of joins or set
   * operations. So a long text gets a stack that fits any tree of its length.
   */
  private String serializeLong(String sql) {
    long characters = Math.min(sql.length(), 4L * limits.terms());
    long stackBytes = STACK_BYTES_PER_CHARACTER * (characters + 2 * LONG_TEXT);
    try {
      return CompletableFuture.supplyAsync(
              () -> serialize(sql),
              task -> new Thread(null, task, "secchi-parser", stackBytes).start())
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof SecchiException refusal ? refusal : e;
    }
  }

  private String call(String query, String argument) {
    try (StatementPool.Lease lease = statements.lease(List.of(), query)) {
      PreparedStatement statement = lease.statement();
      statement.setString(1, argument);
      String answer;
      try (ResultSet result = statement.executeQuery()) {
        result.next();
        answer = result.getString(1);
      }
      lease.setReusable(argument.length() <= LONGEST_KEPT_ARGUMENT);
      return answer;
    } catch (SQLException e) {
      throw SecchiException.invalid(
          "DuckDB cannot take this query apart: " + ExceptionText.describe(e), e);
    }
  }

  private SecchiException refusal(SqlSource source, JsonNode error) {
    String message = error.path("error_message").asText();
    if (message.startsWith("Max expression depth")) {
      return tooDeep(limits);
    }
    if (message.startsWith("Only SELECT statements")) {
      return notAQuery(source);
    }
    // Tools probe with other dialects' DDL, and should learn more than that its syntax is wrong.
    if (WRITES.stream().anyMatch(source.wordAfter(0)::is)) {
      return notAQuery(source);
    }
    OptionalInt offset =
        error.has("position")
            ? OptionalInt.of(error.path("position").asInt())
            : OptionalInt.empty();
    return source.locate(
        offset, SecchiException.invalid(message.endsWith(".") ? message : message + "."));
  }

  private static SecchiException notAQuery(SqlSource source) {
    SqlSource.Word first = source.wordAfter(0);
    boolean startsAsQuery = Stream.of("", "SELECT", "WITH", "FROM", "PIVOT").anyMatch(first::is);
    Matcher pivot = PIVOT.matcher(source.text());
    if (startsAsQuery && pivot.find()) {
      return source.locateIndex(
          pivot.start(),
          SecchiException.invalid(
              "This PIVOT must list its values, as in ON check_status IN ('PASS', 'FAIL')."));
    }
    String what = startsAsQuery ? "This" : first.text().toUpperCase(Locale.ROOT);
    return source.locateIndex(
        first.start(),
        SecchiException.invalid(
            what + " cannot run here: the catalog is read-only, and takes one SELECT at a time."));
  }
}
