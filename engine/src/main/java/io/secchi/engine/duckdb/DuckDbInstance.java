package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.storage.ScratchFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection to an embedded DuckDB.
 *
 * @param spill where it spills; empty for a shared database, or if no folder can be made
 */
record DuckDbInstance(DuckDBConnection connection, Optional<Path> spill) implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DuckDbInstance.class);

  static DuckDbInstance open(Map<String, String> settings) throws SQLException {
    Optional<Path> spill = newSpillFolder();
    Map<String, String> all = new HashMap<>(settings);
    all.put("temp_directory", spill.map(Path::toString).orElse(""));
    DuckDBConnection connection = DuckDb.inMemory(all);
    DuckDb.execute(
        connection,
        "SET enable_progress_bar_print = false; SET enable_progress_bar = true;"
            + " SET GLOBAL enable_geoparquet_conversion = false;"
            // The files are local, so the kernel reads ahead, and DuckDB's own copy only costs
            // time.
            + " SET GLOBAL disable_parquet_prefetching = true");
    return new DuckDbInstance(connection, spill);
  }

  /**
   * From now on it reaches these files and its spill folder, and nothing else. There is no undoing
   * it.
   */
  void confineTo(Stream<String> files) throws SQLException {
    Stream<String> forms = files.flatMap(file -> Stream.of(file, SqlText.glob(file)));
    String paths = forms.distinct().map(SqlText::literal).collect(joining(", "));
    DuckDb.execute(
        connection,
        "SET GLOBAL allowed_paths = [" + paths + "]; SET GLOBAL enable_external_access = false");
  }

  @Override
  public void close() throws SQLException {
    connection.close();
    spill.ifPresent(ScratchFolder::delete);
  }

  /** DuckDB makes the folder when it spills, and lets everyone read it. The one above does not. */
  private static Optional<Path> newSpillFolder() {
    try {
      return Optional.of(ScratchFolder.newPath());
    } catch (IOException e) {
      LOG.debug("There is no room to spill", e);
      return Optional.empty();
    }
  }
}
