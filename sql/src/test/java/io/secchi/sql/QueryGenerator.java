package io.secchi.sql;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes queries from a small grammar, in which {@code <name>} stands for any of that rule's forms.
 * Operators are chained without brackets, since precedence is where grammars differ. Every relation
 * has the columns {@code connector}, {@code table_name} and {@code n}.
 */
final class QueryGenerator {
  private static final Pattern RULE = Pattern.compile("<([a-z]+)>");
  private static final int DEPTH = 4;

  /**
   * Past {@link #DEPTH}, only a rule's first three forms are used, so these must come to an end.
   */
  private static final Map<String, List<String>> RULES =
      Map.of(
          "number",
          List.of(
              "n",
              "<digit>",
              "length(table_name)",
              "<number> + <number>",
              "<number> - <number>",
              "<number> * <digit>",
              "<number> // <digit>",
              "<number> % <digit>",
              "<number> / 4",
              "- <number>",
              "(<number>)",
              "<number>::INT",
              "<number>::DECIMAL(12, 1)",
              "<digit> ** 2",
              "abs(<number>)",
              "coalesce(NULL, <number>)",
              "nullif(n, <digit>)",
              "[<number>, <number>][2]",
              "{'a': <number>}.a",
              "CASE WHEN <test> THEN <number> ELSE <number> END",
              "(SELECT max(n) FROM <relation>)",
              "(<test>)::INT"),
          "digit",
          List.of("1", "2", "3", "7", "0.5", "-2"),
          "text",
          List.of(
              "connector",
              "table_name",
              "<name>",
              "<text> || <text>",
              "upper(<text>)",
              "(<text>)[1:<digit>::INT]",
              "<number>::VARCHAR",
              "connector.reverse()",
              "'it''s'"),
          "name",
          List.of("'google'", "'zoom'", "'users'", "'groups'", "'Meeting Logs'", "'USERS'"),
          "test",
          List.of(
              "n > <digit>",
              "<filter>",
              "true",
              "<number> <= <number>",
              "<number> == <number>",
              "<text> != <text>",
              "<text> ILIKE '%o%'",
              "<number> BETWEEN <digit> AND <number>",
              "<test> AND <test>",
              "<test> OR <test>",
              "NOT <test>",
              "(<test>)",
              "<number> IS NOT DISTINCT FROM <number>",
              "<test> IS NULL",
              "n NOT IN (<digit>, <number>)",
              "n IN (SELECT n FROM <relation>)",
              "n > ALL (SELECT n - 50 FROM <relation>)"),
          "filter",
          List.of(
              "connector = <name>",
              "table_name IN (<name>, <name>)",
              "<name> = table_name",
              "connector = 'google'",
              "table_name = 'users'",
              "connector IN ('zoom', table_name)",
              "table_name IN [<name>, <name>]",
              "<filter> AND <filter>",
              "(<filter> OR <filter>)",
              "NOT <filter>",
              "(<filter> OR n > 40)",
              "connector != <name>",
              "upper(connector) = <name>",
              "EXISTS (FROM (SELECT connector AS c FROM <relation> WHERE <filter>) WHERE c = connector)"),
          "relation",
          List.of(
              "(SELECT connector, table_name, rows_checked AS n FROM history.checks)",
              "(SELECT connector, table_name, row_count AS n FROM history.stats WHERE <filter>)",
              "(SELECT connector, table_name, column_count AS n FROM History.STATS)",
              "(FROM <relation> WHERE <filter>)",
              "(SELECT table_name AS connector, connector AS table_name, n FROM <relation>)",
              "(SELECT connector, min(table_name) AS table_name, count(*) AS n FROM <relation> GROUP BY 1)",
              "(SELECT connector, table_name, count(*) OVER () AS n FROM <relation>)",
              "(FROM <relation> QUALIFY rank() OVER (ORDER BY n) < 9)",
              "(FROM <relation> ORDER BY n, connector, table_name LIMIT 9)",
              "(FROM <relation> ORDER BY n)",
              "(SELECT DISTINCT * FROM <relation>)",
              "(FROM <relation> <setop> SELECT table_name, connector, n FROM <relation>)",
              "(FROM <relation> <setop> FROM <relation>)",
              "(WITH w AS (FROM <relation>) FROM w WHERE <filter> UNION ALL FROM w WHERE <filter>)",
              "(SELECT a.connector, b.table_name, coalesce(a.n, b.n) AS n FROM <relation> a <join> <relation> b ON a.n % 9 = b.n % 9 AND a.connector = <name> AND b.table_name = <name>)",
              "(SELECT connector, a.table_name, b.n FROM <relation> a <join> (FROM <relation> WHERE n < 9) b USING (connector))",
              "(FROM (SELECT * FROM (SELECT table_name, connector AS c FROM summary.table_stats) JOIN (SELECT connector AS c, max(n) AS n FROM <relation> GROUP BY ALL) USING (c)) AS renamed(connector, table_name, n))",
              "(SELECT connector, b.table_name, a.n FROM <relation> a <join> (FROM <relation> WHERE n < 9) b USING (connector) WHERE connector = <name>)",
              "(SELECT a.connector, b.table_name, a.n FROM <relation> a <join> (FROM <relation> WHERE n < 9) b ON a.connector = b.connector AND a.table_name = b.table_name)",
              "(FROM <relation> ANTI JOIN <relation> USING (n))"),
          "setop",
          List.of("UNION", "UNION ALL", "EXCEPT", "INTERSECT", "UNION ALL BY NAME"),
          "join",
          List.of("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"),
          "query",
          List.of(
              "SELECT <number>, <text>, <test> FROM <relation> WHERE <test>",
              "SELECT <text> AS k, count(*), max(<number>) FILTER (<test>) FROM <relation> GROUP BY ALL",
              "FROM <relation> SELECT DISTINCT <test>, min(<number>) OVER (PARTITION BY connector),"));

  /** For queries that try to learn of rows that their user may not see. */
  private static final Map<String, List<String>> PROBES =
      Map.of(
          "table",
          List.of(
              "(SELECT connector, rows_checked AS n FROM history.checks)",
              "(SELECT connector, row_count AS n FROM history.stats)",
              "(SELECT connector, row_count AS n FROM summary.table_stats)",
              "(SELECT connector, row_count AS n FROM google.users__stats)",
              "(SELECT connector, latest_value AS n FROM summary.spc_results)",
              "(SELECT connector, result_integer AS n FROM history.error_samples)",
              "(SELECT connector, length(table_name) AS n FROM summary.table_health)",
              "(SELECT connector, length(path) AS n FROM diagnostics.problems)",
              "(SELECT source_datastore AS connector, min AS n FROM exports.field_profiles)",
              "(SELECT container.datastore.name AS connector, len(global_tags) AS n FROM exports.anomalies)",
              "(SELECT container.datastore.name AS connector, len(global_tags) AS n FROM exports.quality_checks)",
              "(SELECT table_schema AS connector, length(table_name) AS n FROM information_schema.tables WHERE table_name LIKE '%__stats' AND table_schema != 'summary' AND table_schema != 'history')",
              "(SELECT schema_name AS connector, 1 AS n FROM information_schema.schemata WHERE description LIKE '%connector%')"),
          "bound",
          List.of("-9000", "-100", "12", "100", "9000"),
          "trap",
          List.of(
              "connector::INT = 1",
              "CASE WHEN connector != 'google' THEN error(connector) ELSE true END",
              "CASE WHEN abs(n) > 1000 THEN error('large') ELSE n > <bound> END",
              "(error('ran') OR n < <bound>)",
              "(error('ran') AND n > <bound>)",
              "(error('ran') AND connector > 'h')",
              "n::TINYINT > 0",
              "strptime(connector, 'google') IS NOT NULL",
              "n > <bound>",
              "connector = 'zoom'",
              "(<trap> AND <trap>)",
              "NOT <trap>"),
          "probe",
          List.of(
              "FROM <table> WHERE <trap>",
              "SELECT count(*), min(n), max(connector) FROM <table> WHERE <trap>",
              "SELECT <trap> FROM <table>",
              "SELECT n FROM <table> ORDER BY <trap>, n LIMIT 2",
              "SELECT count(*) FROM <table> JOIN range(3) ON <trap>",
              "FROM range(2) WHERE EXISTS (FROM <table> WHERE <trap> AND n > range)",
              "WITH w AS MATERIALIZED (FROM <table>) FROM w WHERE <trap>",
              "SELECT connector FROM <table> GROUP BY connector, n HAVING <trap>",
              "EXPLAIN FROM <table> WHERE <trap>",
              "FROM <guess>"),
          "guess",
          List.of(
              "zoom.users__checks",
              "zom.users__checks",
              "google.acount__c__spc",
              "meetings__anomalies",
              "crm.x"));

  private final Random random;

  QueryGenerator(Random random) {
    this.random = random;
  }

  String anyQuery() {
    return expand("<query>", 0);
  }

  /** A query that DuckDB accepts, with filters that may or may not limit what it reads. */
  String historyQuery() {
    return expand("FROM <relation> WHERE <filter>", 2);
  }

  /** A query that fails or not, by the rows on which its expressions are tried. */
  String probe() {
    return expand("<probe>", 0);
  }

  private String expand(String form, int depth) {
    return RULE.matcher(form)
        .replaceAll(
            use -> {
              List<String> forms = RULES.getOrDefault(use.group(1), PROBES.get(use.group(1)));
              String chosen = forms.get(random.nextInt(depth < DEPTH ? forms.size() : 3));
              return Matcher.quoteReplacement(expand(chosen, depth + 1));
            });
  }
}
