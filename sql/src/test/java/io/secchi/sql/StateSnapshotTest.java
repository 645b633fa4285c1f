package io.secchi.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.LakeTestBase;
import io.secchi.catalog.LocalFolders;
import io.secchi.sql.TestEngine.Answer;
import io.secchi.sql.cache.StateSnapshot;
import io.secchi.sql.request.QueryLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The snapshot keeps a part of the rows, and must find the state that the engine finds in all. */
class StateSnapshotTest extends LakeTestBase {
  private static final List<String> TABLES =
      List.of(
          "FROM summary.table_status",
          "FROM summary.findings",
          "FROM history.incidents WHERE resolved_at IS NULL",
          "SELECT * EXCLUDE (computed_at) FROM summary.table_health",
          "FROM diagnostics.problems");

  /** Runs share times, ids and partitions, in every way. The last lies in the future. */
  private static final String RUNS =
      """
      SELECT n, if(n = 13, TIMESTAMPTZ '2200-01-01', TIMESTAMPTZ '2026-01-01') + to_days(n // 2) AS captured_at,
        if(hash(SEED, n) % 5 = 0, NULL, 'run' || n // 3) AS run_id,
        [NULL, NULL, 'k=1', 'k=2'][1 + (hash(SEED, n, 1) % (1 + SEED % 4))::INT] AS partition_path
      FROM range(14) AS runs(n)""";

  private static final String CHECKS =
      """
      SELECT *, 'check' || c // 2 AS check_name, 'column' || c AS column_name, 'null_rate' AS check_id,
        ['PASS', 'Pass', 'PASS', 'FAIL', 'FAIL', 'SKIPPED', 'odd', NULL][1 + (hash(SEED, n, c) % 8)::INT] AS check_status,
        if(c = 1, 'WARN', 'ERROR') AS severity, if(c = 0, NULL, 'At ' || n) AS message, n / 2 AS observed,
        c / 2 AS threshold, '<=' AS comparator, n AS rows_checked, c AS rows_failed,
        if(n % 2 = 0, '{"unset":1}', '{}') AS evidence_json
      FROM (RUNS), range(4) AS checks(c) ORDER BY n, c""";

  private static final String POINTS =
      """
      SELECT *, ['avg:x', 'row_count', 'other'][1 + s] AS series_id, 'v' || n // 4 AS data_version,
        if(s = 0, 'COLUMN_AVG', 'TABLE_ROW_COUNT') AS series_kind, 10.0::DOUBLE AS mean, n / 1 + 5 AS latest_value,
        ['IN_BOUNDS', 'IN_BOUNDS', 'WARNING', 'INSUFFICIENT_HISTORY', 'OUT_OF_BOUNDS', 'OUT_OF_BOUNDS', 'odd', NULL]
          [1 + (hash(SEED, n, s) % 8)::INT] AS series_status,
        1 AS lower_control3_sigma, 2 AS upper_control3_sigma,
        if(n % 2 = 0, '[{"rule": "BEYOND_3_SIGMA", "message": "Far."}]', NULL) AS violations_json
      FROM (RUNS), range(3) AS series(s) WHERE s <> 1 OR hash(SEED, n, 2) % 2 = 0
      ORDER BY if(SEED % 3 = 0, s, n), n, s""";

  private static final String ANNOTATIONS =
      """
      SELECT *, 'MEASURE' AS source, if(hash(SEED, n, 3) % 3 = 0, 'UNHEALTHY', 'HEALTHY') AS health_state,
        TIMESTAMPTZ '2026-01-01' + to_days(n // 2) AS watermark, if(n < 9 + SEED % 5, 3600, NULL) AS stale_after_seconds,
        if(n = 11 AND SEED % 2 = 0, '["run4"]', NULL) AS misdated_runs_json
      FROM (RUNS) WHERE n < 12 OR SEED % 3 = 0""";

  @Test
  void itAgreesWithTheEngineAsTheLakeChanges() throws IOException {
    List<Path> files = new ArrayList<>();
    for (int seed = 0; seed < 16; seed++) {
      files.add(write(seed, "checks", CHECKS));
      files.add(write(seed, "spc", POINTS));
      files.add(write(seed, "annotations", ANNOTATIONS));
    }
    Path cut = lake.writeCutShort("c/t0__profiles/cut.parquet");
    write(1, "stats", "SELECT *, 'many' AS row_count FROM (RUNS)");
    write(2, "spc", "SELECT *, 'IN_BOUNDS' AS series_status, 'wide' AS stddev FROM (RUNS)");
    lake.writeSamples(
        "c=c/t=s.t/m=2026-03-01/errorsamples.0.parquet", "SELECT 'summary' AS connection_name");
    assertThat(agreedState()).allSatisfy(table -> assertThat(table.rows()).hasSizeGreaterThan(10));

    Files.delete(cut);
    LocalFolders.delete(files.get(9).getParent());
    Files.copy(files.get(1), files.get(4), StandardCopyOption.REPLACE_EXISTING);
    Files.copy(files.get(0), files.get(6).resolveSibling("more.parquet"));
    write(16, "checks", CHECKS);
    lake.writeForeign("history/t__checks/a.parquet", "SELECT 1 AS a");
    agreedState();
  }

  @Test
  void aDamagedCacheCostsTimeOnly() throws IOException {
    write(0, "checks", CHECKS);
    List<Answer> expected = snapshot();
    try (Stream<Path> files = Files.walk(scratch.resolve("cache"))) {
      Path cache =
          files.filter(file -> file.toString().endsWith(".duckdb")).findAny().orElseThrow();
      Files.write(cache, new byte[(int) Files.size(cache)]);
    }

    assertThat(snapshot()).isEqualTo(expected);
  }

  private List<Answer> agreedState() {
    List<Answer> state = snapshot();
    try (TestEngine secchi =
        new TestEngine(
            lake,
            new EngineSettings(
                TestEngine.cache(scratch.resolve("cache")), QueryLimits.DEFAULT, true))) {
      for (int table = 0; table < TABLES.size(); table++) {
        assertThat(state.get(table).rows())
            .as(TABLES.get(table))
            .containsExactlyElementsOf(secchi.answer(TABLES.get(table)).sorted().rows());
      }
    }
    return state;
  }

  private List<Answer> snapshot() {
    return StateSnapshot.read(
        lake.lake(),
        scratch.resolve("cache"),
        Map::of,
        lake.memory(),
        state -> TABLES.stream().map(sql -> answer(state, sql)).toList());
  }

  private static Answer answer(StateSnapshot state, String sql) {
    List<List<String>> rows = new ArrayList<>();
    state.query(sql, schema -> batch -> rows.addAll(Answer.rowsOf(batch)));
    return new Answer(List.of(), List.of(), rows).sorted();
  }

  private Path write(int seed, String kind, String query) throws IOException {
    return lake.writeForeign(
        "c/t%d__%s/%d.parquet".formatted(seed, kind, query.length()),
        query.replace("RUNS", RUNS).replace("SEED", Integer.toString(seed)));
  }
}
