package io.secchi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaCheckCommandTest extends PipelineTestBase {
  private static final String PAYMENT = "SELECT 'a' AS record_id, 'x' AS location, %s AS amount";

  @Test
  void theExampleGivesTheDocumentedReport() throws Exception {
    Path input = parquet("in.parquet", PAYMENT.formatted("unnest([1, -2, 3]::BIGINT[])"));
    Path example = Path.of("../examples/parquet-schema.yml");

    JsonNode report = report(secchi("schema", "-p", example, "-i", input), 0);

    Json.MAPPER
        .readTree(
            """
        {"report_version": 2, "scope": "schema", "metadata_only": true, "validation": "not_evaluated", "compatible": true,
         "rows_checked": 0, "objects_checked": 1, "declared_rows": 3, "schema_issues": [], "differences": []}""")
        .forEachEntry((key, value) -> assertThat(report.get(key)).as(key).isEqualTo(value));
    assertThat(entries(report.get("checks"), "code", "type", "status"))
        .containsExactly(
            "INGEST_SCHEMA input_schema pass",
            "EXPECTED_SCHEMA schema_matches pass",
            "AMOUNT_NONNEGATIVE valid_range not_evaluated");
    assertThat(entries(report.at("/objects/0/fields"), "name", "type", "physical_type", "nullable"))
        .contains("amount int64 INT64 true");

    assertStatus(secchi("validate", "-p", example, "-i", input, "-o", path("out")), 1);
    assertThat(rows("invalid", "amount, __codes")).containsExactly("-2|[AMOUNT_NONNEGATIVE]");
    report(secchi("schema", "-p", example, "-i", path("out/valid.parquet")), 0);
  }

  @ParameterizedTest(name = "{1} on {0}")
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
      1 AS v ¦ input: {schema: {columns: {v: INT32, w: string}}} ¦
      1 AS v ¦ input: {schema: {columns: {v: int, w: {required: true}}}} ¦ w MISSING_COLUMN, v TYPE_MISMATCH
      1 AS v ¦ input: {schema: {columns: {V: {type: int32, required: true}}, extra_fields: error}} ¦ V MISSING_COLUMN, v UNEXPECTED_COLUMN
      NULL AS v, NULL AS w ¦ input: {schema: {columns: {v: {type: null}, w: {type: string}}}} ¦ w TYPE_MISMATCH
      1.5::DECIMAL(10, 2) AS v, v AS w, v AS x ¦ input: {schema: {columns: {v: decimal128, w: {type: decimal, precision: 10, scale: 2}, x: {type: decimal, scale: 3}}}} ¦ x TYPE_MISMATCH
      now() AS v, v AS w, v::TIMESTAMP AS x ¦ input: {schema: {columns: {v: {type: datetime, unit: us, timezone: '+00:00'}, w: {type: timestamp, unit: ms}, x: {type: timestamp, timezone: UTC}}}} ¦ w TYPE_MISMATCH, x TYPE_MISMATCH
      [{'a': 1, 'b': MAP {'k': 1.5::DOUBLE}}] AS v, v AS w, v AS x ¦ input: {schema: {columns: {v: list, w: 'list<struct<b: map<str, float>, a: int32>>', x: 'list<struct<a: int32>>'}}} ¦ x TYPE_MISMATCH
      1 AS a, 2 AS b ¦ {transforms: [{type: rename_columns, mapping: {a: b, b: c, gone: d}}], rules: [{code: R, checks: {required_columns: [a, b, c]}}]} ¦ a MISSING_COLUMN
      'x' AS v, 1 AS w ¦ rules: [{code: R, checks: {schema_matches: {columns: {v: int64}}}}] ¦
      'x' AS v, 1 AS w ¦ rules: [{code: R, checks: {schema_matches: {columns: {v: int64, u: bool}, allow_extra_columns: false}}}] ¦ u MISSING_COLUMN, w UNEXPECTED_COLUMN
      'x' AS v ¦ rules: [{code: R, checks: [{type: schema_matches, mode: strict, require_columns: false, columns: {v: int64, u: bool}}]}] ¦ v TYPE_MISMATCH
      """)
  void findsJustTheseIssues(String columns, String pipeline, String issues) throws Exception {
    JsonNode report =
        report(
            schema(pipeline, "-i", parquet("in.parquet", "SELECT " + columns)),
            issues == null ? 0 : 1);

    assertThat(String.join(", ", entries(report.get("schema_issues"), "column", "reason")))
        .isEqualTo(issues == null ? "" : issues);
  }

  @Test
  void neverPassesWhatNeedsTheRows() throws Exception {
    JsonNode report =
        report(
            schema(
                """
        input: {schema: {columns: {v: {type: string, nullable: false}}}}
        rules:
          - {code: CAST, checks: {schema_matches: {columns: {v: int64}}}}
          - {code: BOTH, level: warn, column: v, checks: {required_columns: w, not_blank: true}}
        dataset_rules: [{code: ROWS, metric: row_count, min: 1}]
        """,
                "-i",
                parquet("in.parquet", "SELECT 'x' AS v")),
            0);

    assertThat(entries(report.get("not_evaluated"), "code", "type"))
        .containsExactly(
            "CAST schema_matches", "INGEST_SCHEMA not_null", "BOTH not_blank", "ROWS row_count");
    assertThat(entries(report.get("checks"), "code", "status"))
        .contains("BOTH fail")
        .doesNotContain("CAST pass", "ROWS pass");
    assertThat(entries(report.get("schema_issues"), "code", "severity"))
        .containsExactly("BOTH warn");
  }

  @Test
  void holdsEveryFileUnderAPrefixAgainstTheFirst() throws Exception {
    parquet("data/a.parquet", "SELECT [1] AS z, 1 AS gone, now() AS at");
    parquet("data/b.parquet", "SELECT now() AS at, 2 AS gone, [2] AS z");
    parquet("data/deeper/c.PARQUET", "SELECT ['x'] AS z, now()::TIMESTAMP AS at, 1 AS more");
    file("data/notes.txt", "");
    file("data/_temporary/d.parquet", "");
    String pipeline =
        "source: {prefix: data/, filter: parquet, recursive: %s, s3: {region: eu-west-1, path_style: true}}";

    JsonNode report = report(schema(pipeline.formatted(true)), 1);

    assertThat(report.get("objects_checked").asInt()).isEqualTo(3);
    assertThat(entries(report.get("differences"), "column", "kind"))
        .containsExactly("at type_mismatch", "gone missing", "more unexpected", "z type_mismatch");
    assertThat(report.at("/differences/0/expected"))
        .hasToString(
            "{\"type\":\"timestamp\",\"precision\":null,\"scale\":null,\"unit\":\"us\",\"timezone\":\"UTC\"}");
    assertThat(report.at("/differences/3/actual/fields/item/type").asText()).isEqualTo("string");
    assertThat(schema(pipeline.formatted(true), "--format", "text").out())
        .startsWith(
            path("data/deeper/c.PARQUET")
                + "\n  ERROR  INGEST_SCHEMA: The file's columns differ from those of "
                + path("data/a.parquet"))
        .contains(
            "Column \"z\" is list<string>, not list<int32>.",
            "Not compatible: 4 errors and 0 warnings in 3 files");
    report(schema(pipeline.formatted(false)), 0);
    report(schema(pipeline.formatted(true), "-i", path("data/deeper/c.PARQUET").toUri()), 0);
  }

  @Test
  void ofManyFilesEachIsJudgedAndTheFirstUnreadableOneIsNamed() throws Exception {
    byte[] usual = Files.readAllBytes(parquet("data/100.parquet", "SELECT 1 AS v"));
    for (int number = 101; number < 200; number++) {
      file("data/" + number + ".parquet", usual);
    }
    parquet("data/150.parquet", "SELECT 'a' AS v");
    parquet("data/151.parquet", "SELECT 'a' AS v");

    JsonNode report = report(schema("source: {prefix: data}"), 1);

    assertThat(entries(report.get("differences"), "source"))
        .containsExactly(path("data/150.parquet").toString(), path("data/151.parquet").toString());
    assertThat(entries(report.get("objects"), "uri")).hasSize(100).isSorted();
    assertThat(report.at("/objects/51/fields/0/type").asText()).isEqualTo("string");
    assertThat(report.at("/objects/52/fields/0/type").asText()).isEqualTo("int32");

    for (int number = 160; number < 200; number++) {
      file("data/" + number + ".parquet", "cut short");
    }
    assertError(schema("source: {prefix: data}"), "160.parquet cannot be read");
  }

  @Test
  void readsNoPage() throws Exception {
    byte[] bytes =
        Files.readAllBytes(parquet("in.parquet", "SELECT hash(range) AS v FROM range(5000)"));
    Arrays.fill(bytes, 4, 20_000, (byte) -1);

    assertThat(
            report(schema("{}", "-i", file("in.parquet", bytes)), 0).get("declared_rows").asInt())
        .isEqualTo(5000);
    assertError(validate("{}", "-i", path("in.parquet")), "in.parquet cannot be read");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
      {} ¦ Name a file with -i
      source: {uris: [gone.parquet]} ¦ There is no file
      source: {uris: [in.csv]} ¦ secchi validate
      {source: {uris: in.parquet}, input: {type: json}} ¦ secchi validate
      source: {uris: [cut.parquet]} ¦ cut.parquet cannot be read: it has no Parquet footer
      source: {uris: ['gs://bucket/in.parquet']} ¦ is a URL
      source: {uris: ['s3://bucket/in.parquet', in.parquet]} ¦ all be local, or all in one bucket
      source: {s3: {endpoint: 'localhost:9000'}} ¦ "endpoint" must be an http:// or https:// address
      source: {prefix: ., filter: orc} ¦ holds no .orc file
      source: {prefix: gone} ¦ p.yml:1: There is no folder
      source: {prefix: ., uris: [in.parquet]} ¦ not both
      source: {s3: {regoin: x}} ¦ Did you mean "region"?
      {source: {uris: in.parquet}, transforms: [{type: rename_columns, mapping: {a: b}}]} ¦ two columns named "b" after rename_columns
      transforms: [{type: rename_colums, mapping: {}}] ¦ Did you mean "rename_columns"?
      rulez: [] ¦ p.yml:1: The file has no setting "rulez". Did you mean "rules"?
      rules: [{code: R, checks: {required_colums: [a]}}] ¦ Did you mean "required_columns"?
      rules: [{code: R, checks: {required_columns: []}}] ¦ lists no column
      rules: [{code: R, when: {column: a, op: is_null}, checks: {required_columns: a}}] ¦ checks whole files
      {rules: [{code: R, checks: {sql: a}}], dataset_rules: [{code: R, metric: row_count, min: 1}]} ¦ already has the code "R"
      rules: [{code: R, column: a, checks: {timestamp_window: {min: 01/02/2026}}}] ¦ ISO 8601
      dataset_rules: [{code: R, metric: sum, column: a}] ¦ could never fail
      dataset_rules: [{code: R, metric: null_fraction, column: a, max: 5}] ¦ a share from 0 to 1
      input: {schema: {columns: {a: strnig}}} ¦ Did you mean "string"?
      input: {schema: {columns: {a: 'map<int>'}}} ¦ is not of the form
      input: {schema: {columns: {a: {type: int, scale: 2}}}} ¦ Only the type decimal takes "scale"
      input: {csv: {null_values: [NA, NULL]}} ¦ Put them in quotes
      """)
  void saysWhatIsWrongAndPrintsNoReport(String pipeline, String words) throws Exception {
    byte[] whole = Files.readAllBytes(parquet("in.parquet", "SELECT 1 AS a, 2 AS b"));
    file("cut.parquet", Arrays.copyOf(whole, whole.length - 9));
    file("in.csv", "a\n1\n");

    Outcome outcome = schema(pipeline);

    assertError(outcome, words);
    assertThat(outcome.out()).isEmpty();
  }

  private static JsonNode report(Outcome outcome, int status) throws IOException {
    assertStatus(outcome, status);
    JsonNode report = Json.MAPPER.readTree(outcome.out());
    assertThat(report.get("compatible").asBoolean()).isEqualTo(status == 0);
    return report;
  }
}
