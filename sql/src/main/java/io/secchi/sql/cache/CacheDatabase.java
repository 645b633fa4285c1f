package io.secchi.sql.cache;

import io.secchi.catalog.LakeLayout;
import io.secchi.catalog.LocalFolders;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.StatementPool;
import io.secchi.catalog.table.Row;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.schema.Catalog;
import io.secchi.sql.schema.CatalogColumn;
import io.secchi.sql.schema.CatalogTable;
import io.secchi.sql.schema.SystemColumns;
import io.secchi.sql.schema.ValueLengths;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.arrow.memory.BufferAllocator;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** One generation of the cache's database, closed to the file system once it is open. */
public final class CacheDatabase implements AutoCloseable {
  /** One state of the rows, which equals no other state of any database. */
  public static final class Snapshot {
    private Snapshot() {}
  }

  /** Unless told, DuckDB spills until the disk is nearly full, and the cache cannot be updated. */
  private static final int SPILL_PER_MEMORY = 16;

  private static final long BYTES_PER_WORKER_THREAD = 128 << 20;
  private static final String FILE = LakeLayout.CATALOG + ".duckdb";
  private static final String SPILL = "spill";
  private static final String OF_WORKERS = "workers";

  private static final int IDLE_STATEMENTS = 64;

  private final DuckDBConnection root;
  private final StatementPool statements;
  private final Path folder;
  private final BufferAllocator memory;

  /** Null while a change is being committed. */
  private volatile @Nullable Snapshot snapshot = new Snapshot();

  /** Held for a commit, which may rewrite the files, and for a copy of them. */
  private final Object filesLock = new Object();

  private @Nullable CacheCopy latestCopy;
  private volatile ValueLengths valueLengths = ValueLengths.NONE;

  private CacheDatabase(DuckDBConnection root, Path folder, BufferAllocator memory) {
    this.root = root;
    statements = new StatementPool(root, IDLE_STATEMENTS);
    this.folder = folder;
    this.memory = memory;
  }

  static CacheDatabase open(Path folder, QueryLimits limits, BufferAllocator memory)
      throws SQLException, IOException {
    return locked(openForOwnQueries(folder, limits, memory));
  }

  /** The same, but its settings can still be changed. It must run no user's SQL. */
  static CacheDatabase openForOwnQueries(Path folder, QueryLimits limits, BufferAllocator memory)
      throws SQLException, IOException {
    // A process that was killed leaves what it had spilled and copied.
    LocalFolders.delete(folder.resolve(SPILL));
    LocalFolders.delete(folder.resolve(OF_WORKERS));
    return open(folder, folder.resolve(SPILL), limits.engineMemoryBytes(), Map.of(), memory);
  }

  /**
   * For a worker, which keeps its own files in {@code scratch}: the rows of a {@link CacheCopy}'s
   * folder, or with none, empty tables.
   */
  public static CacheDatabase openInWorker(
      Optional<Path> copy, Path scratch, long memoryBytes, BufferAllocator memory)
      throws SQLException {
    long threads =
        Math.min(Runtime.getRuntime().availableProcessors(), memoryBytes / BYTES_PER_WORKER_THREAD);
    return locked(
        open(
            copy.orElse(scratch),
            scratch.resolve(SPILL + "-" + UUID.randomUUID()),
            memoryBytes,
            Map.of(
                "threads",
                Long.toString(Math.max(1, threads)),
                DuckDBDriver.DUCKDB_READONLY_PROPERTY,
                Boolean.toString(copy.isPresent())),
            memory));
  }

  private static CacheDatabase locked(CacheDatabase database) throws SQLException {
    try {
      DuckDb.execute(database.root, "SET GLOBAL lock_configuration = true");
      return database;
    } catch (SQLException e) {
      database.close();
      throw e;
    }
  }

  private static CacheDatabase open(
      Path folder, Path spill, long memoryBytes, Map<String, String> more, BufferAllocator memory)
      throws SQLException {
    Map<String, String> settings = new HashMap<>(more);
    settings.put("memory_limit", memoryBytes + "B");
    settings.put("temp_directory", spill.toAbsolutePath().toString());
    settings.put("max_temp_directory_size", SPILL_PER_MEMORY * memoryBytes + "B");
    settings.put("errors_as_json", "true");
    settings.put(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    DuckDBConnection root = DuckDb.inFile(folder.resolve(FILE), settings);
    try {
      DuckDb.execute(root, "ATTACH ':memory:' AS live (READ_WRITE)");
      if (!root.isReadOnly()) {
        DuckDb.execute(
            root, "BEGIN; " + String.join("; ", CacheTables.storedDefinitions()) + "; COMMIT");
      }
      DuckDb.execute(root, String.join("; ", CacheTables.liveDefinitions()));
      DuckDb.execute(
          root,
          "SET GLOBAL enable_external_access = false; SET GLOBAL allowed_configs = ['TimeZone']");
      return new CacheDatabase(root, folder, memory);
    } catch (SQLException e) {
      root.close();
      throw e;
    }
  }

  /** A connection for one thread, which closes it. */
  public DuckDBConnection connect() throws SQLException {
    return (DuckDBConnection) root.duplicate();
  }

  /** A connection for one query, which has run the statements of {@code setUp}. */
  public StatementPool.Lease lease(List<String> setUp, String sql) throws SQLException {
    return statements.lease(setUp, sql);
  }

  /** The state that a query would read now; empty in the moment in which it changes. */
  public Optional<Snapshot> snapshot() {
    return Optional.ofNullable(snapshot);
  }

  public ValueLengths valueLengths() {
    return valueLengths;
  }

  void setValueLengths(ValueLengths lengths) {
    valueLengths = lengths;
  }

  /** The stored rows as they are now, which queries share until a change. The caller closes it. */
  public CacheCopy copy() throws SQLException {
    synchronized (filesLock) {
      if (latestCopy == null) {
        try (Connection connection = connect()) {
          latestCopy =
              new CacheCopy(
                  folder.resolve(FILE), newWorkerPath(), ProblemRows.unreadableFiles(connection));
        }
      }
      return latestCopy.share();
    }
  }

  /** A new path for a worker's files, which is deleted with the cache at the latest. */
  public Path newWorkerPath() {
    return folder.resolve(OF_WORKERS).resolve(UUID.randomUUID().toString()).toAbsolutePath();
  }

  /** Replaces the rows of {@code diagnostics.queries}. */
  public synchronized void setQueries(List<Row> queries) throws SQLException {
    // No answer over these rows is remembered, so they are no part of a snapshot.
    try (CacheTransaction transaction = begin()) {
      transaction.replace(CacheTables.QUERIES, CacheTables.QUERY_COLUMNS, queries);
      transaction.commit();
    }
  }

  /** Replaces the rows behind {@code information_schema}. */
  void setCatalog(Catalog catalog) throws SQLException {
    Map<String, List<CatalogColumn>> shapes = new HashMap<>();
    List<Row> tables = new ArrayList<>();
    for (CatalogTable table : catalog.tables().toList()) {
      shapes.put(table.source().shape(), table.columns());
      tables.add(
          Row.EMPTY
              .with(SystemColumns.TABLE_SCHEMA, table.schema())
              .with(SystemColumns.TABLE_NAME, table.name())
              .with(SystemColumns.DESCRIPTION, table.description())
              .with(CacheTables.SCHEMA_DESCRIPTION, Catalog.describeSchema(table.schema()))
              .with(CacheTables.SHAPE, table.source().shape()));
    }
    List<Row> columns = new ArrayList<>();
    shapes.forEach(
        (shape, declared) ->
            declared.forEach(
                column -> columns.add(describe(shape, column, declared.indexOf(column)))));
    try (CacheTransaction transaction = begin()) {
      transaction.replace(CacheTables.LISTED, CacheTables.LISTED_COLUMNS, tables);
      transaction.replace(CacheTables.SHAPES, CacheTables.SHAPE_COLUMNS, columns);
      commit(transaction);
    }
  }

  CacheTransaction begin() throws SQLException {
    return new CacheTransaction(connect(), memory);
  }

  /** For the one thread that changes the rows. */
  void commit(CacheTransaction transaction) throws SQLException {
    synchronized (filesLock) {
      snapshot = null;
      forgetCopy();
      transaction.commit();
      snapshot = new Snapshot();
    }
  }

  BufferAllocator memory() {
    return memory;
  }

  @Override
  public void close() throws SQLException {
    synchronized (filesLock) {
      forgetCopy();
      try (root) {
        statements.close();
      }
    }
  }

  private void forgetCopy() {
    if (latestCopy != null) {
      latestCopy.close();
      latestCopy = null;
    }
  }

  private static Row describe(String shape, CatalogColumn column, int index) {
    return Row.EMPTY
        .with(CacheTables.SHAPE, shape)
        .with(SystemColumns.COLUMN_NAME, column.name())
        .with(SystemColumns.ORDINAL_POSITION, index + 1L)
        .with(SystemColumns.DATA_TYPE, column.type().sqlName())
        .with(SystemColumns.DESCRIPTION, column.description());
  }
}
