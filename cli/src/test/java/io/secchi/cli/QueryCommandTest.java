package io.secchi.cli;

import static io.secchi.catalog.TestLake.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.Loopback;
import io.secchi.catalog.table.Kind;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueryCommandTest extends CommandTestBase {
  private static final String VALUES =
      """
      SELECT * FROM (VALUES
        ('a,"b"', 12345678.0::DOUBLE, TIMESTAMPTZ '2026-03-01 12:00:00Z', [1, 2]),
        ('=1+1', 'NaN', NULL, NULL),
        ('', -0.5, NULL, [])) AS t(text, number, "at", list)""";

  @Test
  void everyTypeOfEvidenceIsPrintedInEveryFormat() throws IOException {
    lake.writeSamples(
        "c=shop/t=providers.orders/m=2026-03-01/errorsamples.0.parquet",
        "SELECT TIMESTAMP '2026-03-01 12:00:00' AS collected_at, 1 AS sample_index, DATE '2026-02-28' AS result_date, TIME '01:02:03.004' AS result_time");
    lake.writeForeign(
        "shop/orders__profiles/a.parquet",
        "SELECT now() AS captured_at, from_hex('00ff') AS kll, [{value: 'a', count: 2}] AS histogram_json");
    String sql =
        "SELECT collected_at t, sample_index i, result_date d, result_time c, kll k, histogram_buckets h FROM shop.orders__error_samples, exports.field_profiles";

    assertThat(secchi("query", "--lake", lake.root(), sql).out())
        .contains(
            "2026-03-01T12:00:00  1  2026-02-28  01:02:03.004  \\x00ff  [{\"value\":\"a\",\"count\":2}]");
    assertThat(secchi("query", "--lake", lake.root(), "--format", "csv", sql).out())
        .endsWith(
            "2026-03-01T12:00:00,1,2026-02-28,01:02:03.004,\\x00ff,\"[{\"\"value\"\":\"\"a\"\",\"\"count\"\":2}]\"\n");
    assertThat(secchi("query", "--lake", lake.root(), "--format", "json", sql).out())
        .isEqualToIgnoringWhitespace(
"""
[{"t": "2026-03-01T12:00:00", "i": 1, "d": "2026-02-28", "c": "01:02:03.004", "k": "\\\\x00ff", "h": [{"value": "a", "count": 2}]}]""");
  }

  @Test
  void printsATable() {
    assertThat(
            query(
                "table",
                "SELECT * FROM (VALUES ('東京', 1), ('two' || chr(10) || 'lines' || chr(27), NULL), ('x', 1000)) t(city, n)"))
        .isEqualTo(
            """
            city         n
            -----------  ----
            東京            1
            two          NULL
            lines\\u001B
            x            1000
            (3 rows)
            """);
  }

  @Test
  void printsEveryRowOfALongTable() {
    assertThat(query("table", "FROM range(2500)").lines())
        .hasSize(2503)
        .endsWith(" 2499", "(2500 rows)");
  }

  @Test
  void printsCsvInWhichTextStaysText() {
    assertThat(query("CSV", VALUES))
        .isEqualTo(
            """
            text,number,at,list
            "a,""b""\",12345678.0,2026-03-01T12:00:00Z,"[1,2]"
            '=1+1,NaN,,
            "",-0.5,,[]
            """);
  }

  @Test
  void printsStrictJson() throws IOException {
    JsonNode rows = Json.MAPPER.readTree(query("json", VALUES));

    assertThat(rows.get(0).path("number").doubleValue()).isEqualTo(12_345_678);
    assertThat(rows.get(1).toString())
        .isEqualTo("{\"text\":\"=1+1\",\"number\":\"NaN\",\"at\":null,\"list\":null}");
    assertThat(query("json", "SELECT 1 AS a, 2 AS a, 3 AS a_1"))
        .isEqualTo("[\n{\"a\":1,\"a_2\":2,\"a_1\":3}\n]\n");
    assertThat(Json.MAPPER.readTree(query("json", "SELECT 1 WHERE false"))).isEmpty();
  }

  @Test
  void aServerGivesTheSameOutput() {
    environment.put("SECCHI_LAKE", "/nowhere");

    List<Outcome> outcomes =
        withServer(
            uri ->
                List.of(
                    secchi("query", "--server", uri, VALUES),
                    secchi("query", "--server", uri, "SELECT nope")));

    assertThat(outcomes.get(0).out()).isEqualTo(query("table", VALUES));
    assertError(outcomes.get(1), "Line 1, column 8");
  }

  @Test
  void optionsComeFromVariables() {
    environment.put("SECCHI_LAKE", lake.root().toString());
    environment.put("SECCHI_FORMAT", "csv");

    assertThat(secchi("query", "SELECT '${HOME}' AS a").out()).isEqualTo("a\n${HOME}\n");
  }

  @Test
  void aQueryMayStartWithAComment() {
    assertThat(query("csv", "-- the answer\nSELECT 42 AS n")).isEqualTo("n\n42\n");
  }

  @Test
  void mistakesSayWhatToDo() throws IOException {
    assertError(secchi("query", "SELECT 1"), "either --lake or --server");
    assertError(secchi("query", "--lake", lake.root(), "SELECT FROM WHERE"), "Line 1, column");
    assertError(
        secchi("query", "--server", "http://127.0.0.1", "SELECT 1"), "should look like grpc://");
    int closedPort = Loopback.freePort();
    assertError(
        secchi("query", "--server", "grpc://127.0.0.1:" + closedPort, "SELECT 1"),
        "Cannot reach",
        "secchi serve");
  }

  @Test
  void aBrokenFileIsNamedAndCanBeSkipped() throws IOException {
    lake.write("c.t", Kind.STATS, run("2026-01-01"));
    lake.writeCutShort("c/t__stats/cut.parquet");
    String count = "SELECT count(*) AS n FROM c.t__stats";

    assertError(
        secchi("query", "--lake", lake.root(), count),
        "c/t__stats/cut.parquet",
        "cut short",
        "--skip-unreadable");
    environment.put("SECCHI_SKIP_UNREADABLE", "1");
    assertThat(query("csv", count)).isEqualTo("n\n1\n");
  }

  private String query(String format, String sql) {
    Outcome outcome = secchi("query", "--lake", lake.root(), "--format", format, sql);
    assertThat(outcome.err()).isEmpty();
    assertThat(outcome.status()).isZero();
    return outcome.out();
  }
}
