package io.secchi.sql;

import io.secchi.catalog.LocalFolders;
import io.secchi.catalog.TableName;
import io.secchi.catalog.TestLake;
import io.secchi.catalog.duckdb.ArrowResults;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.DuckDbArrowInput;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.lake.SidecarFolder;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RowVectors;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.table.Spc;
import io.secchi.catalog.table.Stats;
import io.secchi.sql.TestEngine.Answer;
import io.secchi.sql.plan.QueryPlan;
import io.secchi.sql.request.Query;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.request.Session;
import io.secchi.sql.schema.BuiltInTables;
import io.secchi.sql.schema.ScanDependency;
import io.secchi.sql.syntax.PivotValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;

/** A small seeded lake, served by an engine, beside a plain DuckDB that holds the same rows. */
final class ExampleLake implements AutoCloseable {
  private static final List<String> TABLES =
      List.of("google.users", "google.groups", "zoom.users", "zoom.Meeting Logs", "crm.account__c");
  private static final List<Kind> KINDS = List.of(Kind.CHECKS, Kind.SPC, Kind.STATS);
  private static final int RUNS = 4;

  final TestEngine secchi;
  private final Path folder = Files.createTempDirectory("secchi-test-");
  private final TestLake lake = new TestLake(folder.resolve("lake"));
  private final DuckDBConnection oracle = DuckDb.inMemory(Map.of());
  private final QueryCompiler compiler = new QueryCompiler(QueryLimits.DEFAULT);
  private final Random random = new Random(7);
  private long serial;

  ExampleLake() throws IOException, SQLException {
    DuckDb.execute(oracle, "ATTACH ':memory:' AS providers_quality; USE providers_quality");
    for (Kind kind : KINDS) {
      for (String table : TABLES) {
        TableName name = TestLake.table(table);
        for (int run = 0; run < RUNS; run++) {
          List<Row> rows = rows(kind, name, run);
          lake.write(table, kind, rows.toArray(Row[]::new));
          insert(name.connector(), SidecarFolder.of(name, kind).name(), kind, rows);
          insert("history", kind.suffix(), kind, rows);
          if (run == RUNS - 1) {
            insert("summary", BuiltInTables.SUMMARIES.get(kind), kind, rows);
          }
        }
      }
    }
    secchi =
        new TestEngine(
            lake,
            new EngineSettings(
                TestEngine.cache(folder.resolve("cache")), QueryLimits.DEFAULT, false, true));
  }

  /** What DuckDB itself answers. */
  Answer expected(String sql) throws SQLException, IOException {
    try (Statement statement = oracle.createStatement();
        ResultSet result = statement.executeQuery(sql);
        ArrowReader reader = ArrowResults.reader(result, lake.memory(), 1024)) {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      return Answer.read(
          batch.getSchema(), () -> loadNext(reader) ? Optional.of(batch) : Optional.empty());
    }
  }

  /** What DuckDB answers if the history holds only what these dependencies cover. */
  Answer expectedFromOnly(Collection<ScanDependency> dependencies, String sql)
      throws SQLException, IOException {
    DuckDb.execute(oracle, "BEGIN");
    try {
      for (Kind kind : KINDS) {
        for (String table : TABLES) {
          SidecarFolder sidecars = SidecarFolder.of(TestLake.table(table), kind);
          if (dependencies.stream().noneMatch(dependency -> dependency.covers(sidecars))) {
            DuckDb.execute(
                oracle,
                "DELETE FROM history.%s WHERE connector || '.' || table_name = %s"
                    .formatted(kind.suffix(), SqlText.literal(table)));
          }
        }
      }
      return expected(sql);
    } finally {
      DuckDb.execute(oracle, "ROLLBACK");
    }
  }

  QueryPlan plan(String sql) {
    return compiler
        .compile(Query.of(sql), PivotValues.NONE, Session.DEFAULT, secchi.catalog())
        .planner()
        .get();
  }

  @Override
  public void close() throws SQLException, IOException {
    secchi.close();
    compiler.close();
    oracle.close();
    lake.close();
    LocalFolders.delete(folder);
  }

  private List<Row> rows(Kind kind, TableName table, int run) {
    Row base =
        TestLake.run("2026-01-0" + (run + 1) + "T06:00:00.123456")
            .with(RunColumns.CONNECTOR, table.connector())
            .with(RunColumns.TABLE_NAME, table.table())
            .with(RunColumns.RUN_ID, "run-" + run)
            .with(RunColumns.LIFECYCLE, pick("PROMOTION", "SCHEDULED"));
    return switch (kind) {
      case CHECKS ->
          Stream.of("null_rate", "dupe_rate", "timeline_gaps")
              .map(check -> check(base, check))
              .toList();
      case SPC ->
          List.of(
              base.with(Spc.SERIES_ID, "row_count")
                  .with(Spc.LATEST_VALUE, (double) random.nextInt(100)));
      default ->
          List.of(
              base.with(Stats.ROW_COUNT, ++serial * 37 % 1009)
                  .with(Stats.COLUMN_COUNT, run == 0 ? 3L : 3L + random.nextInt(9)));
    };
  }

  private Row check(Row base, String id) {
    String status = pick("PASS", "PASS", "FAIL", "SKIPPED");
    // Sixty-fourths add up exactly, in whatever order an engine takes them.
    return base.with(Checks.CHECK_ID, id)
        .with(Checks.CHECK_NAME, id)
        .with(Checks.CHECK_STATUS, status)
        .with(Checks.OBSERVED, status.equals("SKIPPED") ? null : random.nextInt(64) / 64.0)
        .with(Checks.THRESHOLD, 0.25)
        .with(Checks.ROWS_CHECKED, ++serial)
        .with(
            Checks.EVIDENCE_JSON,
            "{\"column\": \"" + pick("id", "email") + "\", \"n\": " + random.nextInt(9) + "}");
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private void insert(String schema, String table, Kind kind, List<Row> rows) throws SQLException {
    String name = schema + "." + SqlText.identifier(table);
    DuckDb.execute(
        oracle,
        "CREATE SCHEMA IF NOT EXISTS %s; CREATE TABLE IF NOT EXISTS %s (%s)"
            .formatted(schema, name, SqlText.definitions(kind.columns())));
    try (VectorSchemaRoot vectors = RowVectors.toVectors(kind.columns(), rows, lake.memory())) {
      DuckDbArrowInput.execute(
          oracle,
          vectors,
          lake.memory(),
          "INSERT INTO " + name + " FROM " + DuckDbArrowInput.RELATION);
    }
  }

  private static boolean loadNext(ArrowReader reader) {
    try {
      return reader.loadNextBatch();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
