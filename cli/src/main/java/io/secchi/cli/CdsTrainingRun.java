package io.secchi.cli;

import io.secchi.catalog.LocalFolders;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.lake.Lake;
import io.secchi.server.SecchiServer;
import io.secchi.server.ServerSettings;
import io.secchi.sql.EngineSettings;
import io.secchi.sql.QueryEngine;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.duckdb.DuckDBConnection;

/**
 * Runs the commands for {@code files}, or those for a {@code lake}, once. The launcher archives the
 * classes that they loaded.
 */
public final class CdsTrainingRun {
  private static final String PIPELINE =
      """
      source: {prefix: input}
      input: {schema: {columns: {id: string, at: timestamp, amount: {type: decimal, precision: 9, scale: 2}}}}
      rules:
        - {code: A, checks: {schema_matches: {mode: strict, columns: {id: string}}}}
        - {code: B, column: id, checks: {is_unique: true, matches_pattern: '^\\w+\\.?$', valid_values: [a]}}
        - {code: C, column: amount, checks: {not_null: true, valid_range: {min: 0}}}
      dataset_rules: [{code: D, metric: sum, column: amount, min: 0}]
      """;

  private static final String CONFIG =
      """
      defaults:
        roles: {required: id, businessKey: id, eventTime: day, metadataTimestamps: loaded}
        checks:
          string_pattern_rate: [{column: name, pattern: 'b\\.$'}]
          timestamp_coverage: {window: {from: 2020-01-01, to: now}}
          referential_integrity:
            - {column: id, references: {table: large, column: id}}
        rules: {code: A, level: warn, column: amount, checks: {valid_range: {min: 0}}}
      tables:
        large: {profile: false, samples: {limit: 0}}
      """;

  private static final int LARGE_ROWS = 110_000;

  private CdsTrainingRun() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    Path folder = Files.createTempDirectory("secchi-");
    try {
      if (arguments[0].equals("files")) {
        checkFiles(folder);
      } else {
        workOnLake(folder);
      }
    } finally {
      LocalFolders.delete(folder);
    }
  }

  private static void checkFiles(Path folder) throws IOException {
    Path pipeline = Files.writeString(folder.resolve("pipeline.yml"), PIPELINE);
    Path text =
        Files.writeString(folder.resolve("input.csv"), "id,amount,at\na,1,2026-01-01T00:00:00\n");
    Path parquet = Files.createDirectory(folder.resolve("input")).resolve("0.parquet");
    run("validate", "-p", pipeline, "-i", text, "-o", folder);
    Files.move(folder.resolve("valid.parquet"), parquet);
    Files.copy(parquet, parquet.resolveSibling("1.parquet"));
    run("validate", "-p", pipeline, "-i", parquet, "-o", folder.resolve("again"));
    run("schema", "-p", pipeline);
  }

  private static void workOnLake(Path folder) throws IOException, SQLException {
    Path tables = Files.createDirectories(folder.resolve("providers/c"));
    // Small and large tables are measured by different code.
    writeTable(tables.resolve("t.parquet"), 1);
    writeTable(tables.resolve("large.parquet"), LARGE_ROWS);
    Files.writeString(Files.createDirectories(folder.resolve("taps")).resolve("c.yml"), CONFIG);
    run("measure", "--lake", folder);
    run("measure", "--lake", folder, "c.t", "--format", "json");
    run("status", "--lake", folder, "--cache-dir", folder.resolve("cache"));
    EngineSettings settings = EngineSettings.preloading(folder.resolve("cache"));
    try (BufferAllocator memory = new RootAllocator();
        QueryEngine engine = QueryEngine.open(Lake.open(folder.toString()), settings, memory);
        SecchiServer server = SecchiServer.start(engine, ServerSettings.local(0), memory)) {
      engine.warmUp();
      run("status", "--server", server.uri());
    }
  }

  private static void writeTable(Path file, int rows) throws SQLException {
    try (DuckDBConnection loader = DuckDb.shared()) {
      DuckDb.execute(
          loader,
          """
          COPY (SELECT range AS id, 'a' AS name, -1.5 AS amount, now() AS loaded, DATE '2026-01-01' AS day
                FROM range(%d)) TO %s"""
              .formatted(rows, SqlText.literal(file.toString())));
    }
  }

  private static void run(Object... words) {
    StringWriter said = new StringWriter();
    PrintWriter out = new PrintWriter(said);
    if (Main.run(Stream.of(words).map(Object::toString).toArray(String[]::new), Map.of(), out, out)
        != 0) {
      throw new IllegalStateException(said.toString());
    }
  }
}
