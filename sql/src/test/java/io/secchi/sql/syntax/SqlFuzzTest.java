package io.secchi.sql.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.SecchiException.Category;
import io.secchi.catalog.TableName;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.fuzz.FuzzTestBase;
import io.secchi.sql.ExampleLakeTestBase;
import io.secchi.sql.plan.Planner;
import io.secchi.sql.request.QueryArgument;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.request.SessionSettings;
import io.secchi.sql.schema.Catalog;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes any text through every step before DuckDB runs it: parse, check, bind, plan and print. */
class SqlFuzzTest extends FuzzTestBase {
  private static final List<String> VALUES = List.of("-3", SqlText.literal("' -- $1 \\"), "NULL");

  private final Catalog catalog = new Catalog(List.of(), List.of(new TableName("google", "users")));
  private DuckDbParser parser;

  @Override
  protected void prepare(Path scratch) throws SQLException {
    parser = keep(new DuckDbParser(QueryLimits.DEFAULT));
  }

  @Override
  protected void accept(byte[] input) {
    String sql = new String(input, UTF_8);
    try {
      parser.workOn(() -> compile(sql));
    } catch (SecchiException e) {
      assertThat(e.category()).isIn(Category.INVALID, Category.NOT_FOUND, Category.LIMIT);
    }
  }

  private PrintedQuery compile(String sql) {
    ParsedStatement statement = ParsedStatement.parse(sql, parser, QueryLimits.DEFAULT);
    assertThat(SyntaxTrees.find(parser.parse(statement.source()), SyntaxTrees::isExpression).size())
        .as("expressions, which the count before parsing must have foreseen")
        .isLessThanOrEqualTo(8 * (int) ParseSizeEstimator.terms(sql, QueryLimits.DEFAULT));

    List<QueryArgument> arguments =
        IntStream.range(0, statement.parameters().size())
            .mapToObj(at -> new QueryArgument(VALUES.get(at % VALUES.size())))
            .toList();
    ResolvedQuery query =
        statement.resolve(List.of(arguments), PivotValues.NONE, catalog, SessionSettings.DEFAULT);
    assertThat(Planner.plan(query).text()).isNotBlank();

    PrintedQuery printed = query.print(statement.source(), parser, table -> "SELECT 1");
    JsonNode tree = parser.parse(new SqlSource(printed.sql()));
    assertThat(SyntaxTrees.find(tree, node -> SyntaxTrees.is(node, "PARAMETER"))).isEmpty();
    assertThat(SyntaxTrees.find(tree, node -> SyntaxTrees.type(node).equals("BASE_TABLE")))
        .as("names that reach DuckDB, which must all be of WITH clauses")
        .allMatch(table -> namesAClause(table, tree));
    return printed;
  }

  private static boolean namesAClause(JsonNode table, JsonNode tree) {
    List<String> path = SyntaxTrees.qualifiedName(table).stream().map(SyntaxTrees::fold).toList();
    return SyntaxTrees.find(tree, SyntaxTrees::isQuery).stream()
        .flatMap(query -> query.at("/cte_map/map").valueStream())
        .map(clause -> SyntaxTrees.fold(clause.path("key").asText()))
        .anyMatch(name -> path.equals(List.of(name)) || path.equals(List.of("recurring", name)));
  }

  @Override
  protected List<byte[]> seeds() throws IOException {
    return utf8(
        Stream.of(
                ExampleLakeTestBase.script("same-as-duckdb.sql"),
                ExampleLakeTestBase.script("refusals.sql"),
                List.of(
                    "SELECT -?, ?[1] FROM google.users__error_samples WHERE connector IN ? LIMIT ?",
                    "EXPLAIN SELECT $a, $b || $a FROM table_stats GROUP BY CUBE (connector, 1)"))
            .flatMap(List::stream)
            .map(entry -> entry.split("\n=> ", 2)[0])
            .toArray(String[]::new));
  }

  @Override
  protected List<String> words() {
    return List.of(
        """
        SELECT ,FROM ,WHERE ,WITH ,RECURSIVE ,MATERIALIZED ,USING KEY ,UNION ,JOIN ,LATERAL ,AS ,\
        CASE ,WHEN ,THEN ,END ,OVER ,WINDOW ,GROUP BY ,ROLLUP,GROUPING SETS,ORDER BY ,LIMIT ,\
        PIVOT ,UNPIVOT ,DESCRIBE ,SUMMARIZE ,EXPLAIN ,VALUES ,TABLESAMPLE ,COLUMNS(*),lambda x:,\
        history.checks,cache.files,recurring.,$1,$99999999999,$$,E',/*,*/,--,::,:=,->,\u00A0,\uFEFF\
        """
            .split(","));
  }

  @Override
  protected int runs() {
    return 400;
  }
}
