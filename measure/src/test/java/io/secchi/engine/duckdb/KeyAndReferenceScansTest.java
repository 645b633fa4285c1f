package io.secchi.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.table.Checks;
import io.secchi.engine.Engine;
import io.secchi.measure.MeasureTestBase;
import io.secchi.measure.ProviderLake;
import io.secchi.measure.run.TableResult;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bitmap and a hash table give the same counts, at the edges of each type too. */
class KeyAndReferenceScansTest extends MeasureTestBase {
  private final List<String> scans = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TINYINT  | -128, -128, -1, 0, 0                                           | 2 | true
          INTEGER  | 7                                                              | 0 | true
          INTEGER  | 1, NULL, NULL, 8, 9, 9                                         | 2 | true
          UINTEGER | 4294967295, 4294967294, 4294967295                             | 1 | true
          BIGINT   | 9223372036854775807, 9223372036854775806, 9223372036854775807  | 1 | true
          BIGINT   | -9223372036854775808, -9223372036854775807                     | 0 | true
          BIGINT   | -9223372036854775808, 9223372036854775807, 9223372036854775807 | 1 | false
          BIGINT   | 1, 1, 1000000                                                  | 1 | false
          BIGINT   | NULL, NULL                                                     | 1 | false
          UBIGINT  | 18446744073709551615, 18446744073709551615                     | 1 | false
          """)
  void countsRepeatedKeys(String type, String values, long repeats, boolean inBitmap) {
    lake.table("t", "SELECT unnest([%s])::%s AS id".formatted(values, type));

    TableResult.Measured result = measure("roles: {businessKey: id}");

    assertThat(ProviderLake.check(result, "dupe_rate").get(Checks.ROWS_FAILED)).isEqualTo(repeats);
    assertThat(scans.stream().anyMatch(sql -> sql.contains("bit_count"))).isEqualTo(inBitmap);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 * i - 100                  | TINYINT | -128, -101, -100, -99, 0, 1, 126, NULL            | 4 | true
          (2 * i)::INTEGER             | BIGINT  | 131070, 131071, 131072, 4294967296, -4294967296   | 4 | true
          if(i = 5, NULL, i)           | INTEGER | 4, 5, 6, NULL                                     | 1 | true
          9223372036854775807 - i      | BIGINT  | 9223372036854775807, -9223372036854775808, 0      | 2 | true
          -9223372036854775807 - 1 + i | BIGINT  | 9223372036854775807, -9223372036854775808, 0      | 2 | true
          1000 * i                     | INTEGER | 1000, 1001                                        | 1 | false
          NULL::BIGINT                 | INTEGER | 0, 1, NULL                                        | 2 | false
          i                            | DOUBLE  | 1, 1.5                                            | 1 | false
          """)
  void countsOrphans(String parent, String type, String values, long orphans, boolean inBitmap) {
    lake.table(
        "parent",
        "SELECT %s AS id FROM range(%d) AS rows(i)"
            .formatted(parent, KeyAndReferenceScans.LEAST_ROWS_FOR_LOOKUP));
    lake.table("t", "SELECT unnest([%s])::%s AS id".formatted(values, type));

    TableResult.Measured result =
        measure(
            "checks: {referential_integrity: {name: r, column: id, references: {table: parent, column: id}}}");

    assertThat(ProviderLake.check(result, "r").get(Checks.ROWS_FAILED)).isEqualTo(orphans);
    assertThat(scans.stream().anyMatch(sql -> sql.contains("get_bit"))).isEqualTo(inBitmap);
  }

  private TableResult.Measured measure(String settings) {
    lake.configure("profile: false, samples: {limit: 0}, spc: {kinds: []}, " + settings);
    try (Engine engine = new DuckDbEngine(scans::add, /* fetchesSmallTables= */ false)) {
      return lake.measureWith(engine);
    }
  }
}
