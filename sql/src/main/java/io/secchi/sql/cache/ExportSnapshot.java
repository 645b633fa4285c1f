package io.secchi.sql.cache;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TableName;
import io.secchi.catalog.Timestamps;
import io.secchi.catalog.duckdb.ArrowResults;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.lake.LakeFolder;
import io.secchi.catalog.lake.SidecarFolder;
import io.secchi.catalog.read.SidecarFolderScan;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Profiles;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RowVectors;
import io.secchi.catalog.table.RunColumns;
import io.secchi.sql.request.Grants;
import io.secchi.sql.schema.ExportableTable;
import io.secchi.sql.schema.ScanDependency;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;

/** The cache at one instant, from which the assets of one export are taken. For one thread. */
public final class ExportSnapshot implements AutoCloseable {
  private static final String CHOSEN = "chosen";
  private static final String UNMASKED = "unmasked";
  private static final List<Column<?>> UNMASKED_COLUMNS =
      List.of(
          RunColumns.CONNECTOR,
          RunColumns.TABLE_NAME,
          RunColumns.CAPTURED_AT,
          RunColumns.RUN_ID,
          Profiles.FIELD_NAME,
          Profiles.UNMASKED_HISTOGRAM_JSON);
  private static final int BATCH_ROWS = 4096;

  private final DuckDBConnection connection;
  private final CacheTransaction transaction;
  private final BufferAllocator memory;
  private boolean narrowed;
  private boolean unmasked;

  public ExportSnapshot(CacheDatabase database, BufferAllocator memory) throws SQLException {
    this.connection = database.connect();
    this.transaction = new CacheTransaction(connection, memory);
    this.memory = memory;
  }

  /** Throws, and names the file, if one that these dependencies cover is unreadable. */
  public void requireReadable(Collection<ScanDependency> dependencies) throws SQLException {
    Optional<String> fault = ProblemRows.unreadable(connection, dependencies, Grants.ALL);
    if (fault.isPresent()) {
      throw incomplete(fault.get());
    }
  }

  /** Leaves all other tables out of what is taken from now on. */
  public void narrowTo(Set<TableName> tables) throws SQLException {
    transaction.createTemporary(
        CHOSEN, CacheTables.TABLE_KEY, tables.stream().map(Row.EMPTY::withTable).toList());
    narrowed = true;
  }

  /**
   * Puts the histograms that masking hides into the profiles. The cache has none of them, so they
   * come from the lake.
   */
  public void unmask(Storage storage) throws SQLException {
    List<Row> histograms = new ArrayList<>();
    for (Map.Entry<SidecarFolder, Instant> newest : newestProfiles().entrySet()) {
      SidecarFolderScan<List<Row>> scan =
          SidecarFolderScan.of(
              storage,
              newest.getKey(),
              memory,
              ArrayList::new,
              (rows, decoded) ->
                  RowVectors.toRows(UNMASKED_COLUMNS, decoded.rows()).stream()
                      .filter(row -> row.get(Profiles.UNMASKED_HISTOGRAM_JSON) != null)
                      .filter(row -> newest.getValue().equals(row.get(RunColumns.CAPTURED_AT)))
                      .forEach(rows::add));
      scan.unreadable()
          .forEach(
              (file, cause) -> {
                throw incomplete(
                    file.path() + " cannot be read: " + cause + " Replace or delete it");
              });
      histograms.addAll(scan.gathered());
    }
    transaction.createTemporary(
        UNMASKED, UNMASKED_COLUMNS, histograms.stream().distinct().toList());
    unmasked = true;
  }

  /**
   * Works out all of an asset's rows, so that a fault in them shows before anything is written.
   *
   * @return how many there are
   */
  public long take(ExportableTable asset) throws SQLException {
    transaction.execute(
        "CREATE TEMPORARY TABLE "
            + asset.tableName()
            + " AS "
            + asset.query(kind -> chosen(CacheTables.history(kind)), this::current));
    return transaction
        .query("SELECT count(*) FROM " + asset.tableName(), row -> row.getLong(1))
        .get(0);
  }

  /**
   * The rows of an asset that was taken. The caller closes the reader before it asks for another.
   */
  public ArrowReader read(ExportableTable asset) throws SQLException {
    // The statement is left to the connection, which closes it.
    ResultSet rows = connection.prepareStatement("FROM " + asset.tableName()).executeQuery();
    return ArrowResults.reader(rows, memory, BATCH_ROWS);
  }

  @Override
  public void close() throws SQLException {
    transaction.close();
  }

  /** The time of the newest profile, for each folder of profiles. */
  private Map<SidecarFolder, Instant> newestProfiles() throws SQLException {
    String sql =
        """
        SELECT DISTINCT path, epoch_us(captured_at)
        FROM (SELECT DISTINCT connector, table_name, captured_at FROM %s) JOIN %s USING (connector, table_name)
        WHERE kind = %s"""
            .formatted(
                chosen(CacheTables.newest(Kind.PROFILES)),
                CacheTables.FILES,
                SqlText.literal(Kind.PROFILES.suffix()));
    Map<SidecarFolder, Instant> newest = new HashMap<>();
    for (var file : transaction.query(sql, row -> Map.entry(row.getString(1), row.getLong(2)))) {
      SidecarFolder folder = (SidecarFolder) LakeFolder.containing(file.getKey()).orElseThrow();
      newest.put(folder, Timestamps.fromMicros(file.getValue()));
    }
    return newest;
  }

  private String current(Kind kind) {
    String rows = chosen(CacheTables.newest(kind));
    if (kind != Kind.PROFILES || !unmasked) {
      return rows;
    }
    return """
        (SELECT p.* REPLACE (coalesce(u.unmasked_histogram_json, p.histogram_json) AS histogram_json)
         FROM %s p LEFT JOIN %s u
           ON (p.connector, p.table_name, p.captured_at, p.run_id, p.field_name)
              IS NOT DISTINCT FROM (u.connector, u.table_name, u.captured_at, u.run_id, u.field_name))"""
        .formatted(rows, UNMASKED);
  }

  private String chosen(String table) {
    return narrowed
        ? "(FROM " + table + " SEMI JOIN " + CHOSEN + " USING (connector, table_name))"
        : table;
  }

  private static SecchiException incomplete(String fault) {
    return SecchiException.unreadable(
        "The export would be incomplete, because " + fault + ". Nothing was exported.");
  }
}
