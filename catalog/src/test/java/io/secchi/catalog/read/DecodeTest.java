package io.secchi.catalog.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.LakeTestBase;
import io.secchi.catalog.TestLake;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.RunColumns;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecodeTest extends LakeTestBase {
  private static final String AT = "TIMESTAMPTZ '2026-03-01 12:00:00Z' AS captured_at";

  @Test
  void columnsMatchWhateverTheirCaseAndOrder() throws IOException {
    SidecarFolderRows read =
        read(
            "SELECT 'Fail' AS checkStatus, 'NullRate' AS CHECK_ID, 'other' AS connector, 1 AS extra, "
                + AT);

    assertThat(read.rows())
        .containsExactly(
            TestLake.run("2026-03-01T12:00")
                .with(RunColumns.CONNECTOR, "c")
                .with(RunColumns.TABLE_NAME, "t")
                .with(Checks.CHECK_ID, "null_rate")
                .with(Checks.CHECK_NAME, "null_rate")
                .with(Checks.CHECK_STATUS, "FAIL"));
    assertThat(read.files().get(0).part().droppedColumns()).containsExactly("extra");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          observed      | 3::UTINYINT                                  | 3.0
          observed      | 0.25::FLOAT                                  | 0.25
          observed      | 0.125::DECIMAL(4, 3)                         | 0.125
          observed      | 18446744073709551615::UBIGINT                | 1.8446744073709552E19
          rows_checked  | 4000000000::UINTEGER                         | 4000000000
          rows_checked  | 12.0::DOUBLE                                 | 12
          rows_checked  | 12::DECIMAL(30, 2)                           | 12
          rows_checked  | NULL::VARCHAR                                | null
          message       | encode('größe')                              | größe
          message       | 'a'::ENUM('a', 'b')                          | a
          run_id        | 42                                           | 42
          run_id        | '0195521e-7c00-7000-8000-00000000002a'::UUID | 0195521e-7c00-7000-8000-00000000002a
          evidence_json | '{"a": 1}'::JSON                             | {"a": 1}
          evidence_json | {n: 1, rates: [0.5::DOUBLE, 'NaN', NULL]}    | {"n":1,"rates":[0.5,"NaN",null]}
          evidence_json | MAP {'day': DATE '2026-03-01'}               | {"day":"2026-03-01"}
          evidence_json | [TIMESTAMPTZ '2026-03-01 12:00:00+01']       | ["2026-03-01T11:00:00Z"]
          """)
  void typesWidenWithoutLoss(String column, String stored, String expected) throws IOException {
    SidecarFolderRows read = read("SELECT %s AS %s, %s".formatted(stored, column, AT));

    Column<?> declared =
        Kind.CHECKS.columns().stream()
            .filter(c -> c.name().equals(column))
            .findFirst()
            .orElseThrow();
    assertThat(read.unreadable()).isEmpty();
    assertThat(String.valueOf(read.rows().get(0).get(declared))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TIMESTAMP '2026-03-01 00:00:00'",
        "TIMESTAMP_MS '2026-03-01 00:00:00'",
        "TIMESTAMP_NS '2026-03-01 00:00:00.000000999'",
        "DATE '2026-03-01'",
        "'2026-03-01'",
        "'2026-03-01 00:00'",
        "'2026-03-01t00:00:00z'",
        "'2026-03-01T05:30:00.000+05:30'",
        "'2026-03-01T05:30:00+0530'",
        "'20260301T000000Z'",
        "'2026-03-01T01:00:00,0+01'",
        "'2026-02-28 19:00:00-05'"
      })
  void timesAreUtc(String stored) throws IOException {
    SidecarFolderRows read = read("SELECT " + stored + " AS captured_at");

    assertThat(read.unreadable()).isEmpty();
    assertThat(read.rows().get(0).get(RunColumns.CAPTURED_AT)).isEqualTo("2026-03-01T00:00:00Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1 AS a                                      | it has no column captured_at
          NULL::TIMESTAMP AS captured_at              | column captured_at, row 1: it is NULL
          1772366400 AS capturedAt                    | column capturedAt, row 1: a bare integer is no timestamp
          '01/02/2026' AS captured_at                 | "01/02/2026" is not an ISO 8601 time
          'infinity'::TIMESTAMPTZ AS captured_at      | the time is not in the years 1 to 9999
          '2026-02-30' AS captured_at                 | "2026-02-30" is not an ISO 8601 time
          unnest([1.0, 1.5]) AS rows_failed, AT       | column rows_failed, row 2: 1.5 is not a whole number
          'NaN'::DOUBLE AS rows_failed, AT            | NaN is not a whole number
          (2::UBIGINT << 62) AS rows_failed, AT       | 9223372036854775808 is not a whole number of 64 bits
          unnest(range(3000)) / 1 + if(unnest(range(3000)) = 2500, 0.5, 0) AS rows_failed, AT | column rows_failed, row 2501: 2500.5 is not
          'high' AS observed, AT                      | column observed, row 1: it has the type Utf8, and must be a number
          '\\xFF'::BLOB AS message, AT                | its bytes are not UTF-8
          'a' AS checkId, 'b' AS check__id, AT        | "checkId" and "check__id" could both be check_id
          """)
  void whatCannotBeConvertedMakesTheFileUnreadable(String columns, String cause)
      throws IOException {
    SidecarFolderRows read = read("SELECT " + columns.replace(", AT", ", " + AT));

    assertThat(read.rows()).isEmpty();
    assertThat(read.unreadable().values()).singleElement().asString().contains(cause);
  }

  @Test
  void anUnknownStatusIsRestyledAndReported() throws IOException {
    SidecarFolderRows read = read("SELECT 'TimedOut' AS check_status, 'AdHoc' AS lifecycle, " + AT);

    assertThat(read.rows().get(0).get(Checks.CHECK_STATUS)).isEqualTo("TIMED_OUT");
    assertThat(read.rows().get(0).get(RunColumns.LIFECYCLE)).isEqualTo("AD_HOC");
    assertThat(read.files().get(0).part().unknownValues())
        .containsExactly(
            "check_status holds \"TimedOut\", which is none of PASS, FAIL, SKIPPED. It is served as \"TIMED_OUT\".");
  }

  private SidecarFolderRows read(String query) throws IOException {
    lake.writeForeign("c/t__checks/a.parquet", query);
    return lake.read("c.t", Kind.CHECKS);
  }
}
