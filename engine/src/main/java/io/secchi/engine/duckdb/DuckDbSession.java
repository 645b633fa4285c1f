package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.secchi.catalog.ExceptionText;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.duckdb.ArrowResults;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.storage.ScratchFolder;
import io.secchi.catalog.text.MessageText;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.QueryProgress;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One thread's use of DuckDB. A config's SQL could read any file of the machine, so from the first
 * that it meets, it scans in a second database that reaches only the files of the open tables.
 * DuckDB cannot change that list, and a new database for every table would slow the small ones.
 */
final class DuckDbSession implements AutoCloseable {
  /** Takes what it needs from a result. */
  interface Reading<T> {
    T from(ResultSet rows) throws SQLException;
  }

  private interface Execution<T> {
    T of(Statement statement) throws SQLException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(DuckDbSession.class);

  private static final int BATCH_ROWS = 4096;
  private static final int MOST_SHAPES = 64;

  private record View(String definition, List<String> files) {}

  private final DuckDbInstance database;
  private final Map<String, String> settings;
  private final Consumer<String> scans;
  private final Map<String, View> views = new LinkedHashMap<>();
  private final StreamedViews streams = new StreamedViews();
  private final Map<Object, List<Map.Entry<String, String>>> described = new HashMap<>();
  private final ReferenceKeyCache referenceKeys = new ReferenceKeyCache();
  private boolean isConfined;
  private @Nullable DuckDbInstance confined;

  private boolean optimizesJoins;
  private @Nullable DuckDBPreparedStatement scanning;
  private int names;
  private int threads;

  private DuckDbSession(
      DuckDbInstance database, Map<String, String> settings, Consumer<String> scans) {
    this.database = database;
    this.settings = settings;
    this.scans = scans;
    threads = mostThreads();
  }

  static DuckDbSession start(Map<String, String> settings, Consumer<String> scans) {
    try {
      return new DuckDbSession(DuckDbInstance.open(settings), settings, scans);
    } catch (SQLException e) {
      throw SecchiException.unavailable("Cannot start DuckDB", e);
    }
  }

  /** Another connection to the same database, with views of its own. */
  DuckDbSession fork() {
    try {
      return new DuckDbSession(
          new DuckDbInstance((DuckDBConnection) connection().duplicate(), Optional.empty()),
          settings,
          scans);
    } catch (SQLException e) {
      throw SecchiException.unavailable("Cannot connect to DuckDB", e);
    }
  }

  /** For statements that hold no SQL of a config. */
  DuckDBConnection connection() {
    return database.connection();
  }

  ReferenceKeyCache referenceKeys() {
    return referenceKeys;
  }

  /** Confines all scans, until the last view is dropped. */
  void confine() {
    isConfined = true;
  }

  /**
   * Does confined work with {@link DuckDbEngine#JOIN_OPTIMIZERS}. Its SQL must keep filters away
   * from the files.
   */
  <T> T optimizingJoins(Supplier<T> work) {
    confine();
    try {
      closeConfined();
      optimizesJoins = true;
      try {
        return work.get();
      } finally {
        optimizesJoins = false;
        closeConfined();
      }
    } catch (SQLException e) {
      throw SecchiException.unavailable("Cannot close DuckDB", e);
    }
  }

  void createView(String name, String query, List<String> files) throws SQLException {
    View view = new View("CREATE OR REPLACE TEMP VIEW " + name + " AS " + query, files);
    execute(view.definition());
    views.put(name, view);
    closeConfined();
  }

  void dropView(String name) throws SQLException {
    views.remove(name);
    isConfined &= !views.isEmpty();
    closeConfined();
    execute("DROP VIEW IF EXISTS " + name);
    if (views.isEmpty() && threads < mostThreads()) {
      setThreads(mostThreads());
    }
  }

  /** A view whose rows come from outside DuckDB, anew for each statement that reads it. */
  void createStream(String name, RemoteFileGroup files) throws SQLException {
    execute(streams.add(name, files));
    closeConfined();
  }

  void dropStream(String name) throws SQLException {
    closeConfined();
    execute(streams.remove(name));
  }

  /** An identifier that no other object of the session has, and no column of a table. */
  String newName() {
    return "__secchi_" + names++;
  }

  /** A new path for a file that the caller deletes. */
  Path newFile() throws IOException {
    return Path.of(ScratchFolder.newPath() + ".parquet");
  }

  void execute(String sql) throws SQLException {
    LOG.debug("Running: {}", sql);
    DuckDb.execute(connection(), sql);
  }

  /** Runs a query that holds no SQL of a config, and does not count as a scan. */
  <T> T ask(String sql, Reading<T> reading) throws SQLException {
    return run(connection(), sql, statement -> reading.from(statement.executeQuery(sql)));
  }

  /** The same where the scans run, so that it sees what {@link #scanInto} has kept. */
  <T> T askAmongScans(String sql, Reading<T> reading) throws SQLException {
    return run(forScans(), sql, statement -> reading.from(statement.executeQuery(sql)));
  }

  /** Runs such a statement, and gives the number of rows that it wrote. */
  long update(String sql) throws SQLException {
    return run(connection(), sql, statement -> statement.executeLargeUpdate(sql));
  }

  /** Runs a {@code COPY} to {@code target}, and gives the number of its rows. */
  long write(String copy, Path target) throws SQLException {
    closeConfined();
    try {
      return run(
          forScans(target.toString()), copy, statement -> statement.executeLargeUpdate(copy));
    } finally {
      closeConfined();
    }
  }

  /** Keeps the rows of a query over a table in a temporary table, for the scans that follow. */
  void scanInto(String table, String query) throws SQLException {
    String sql = "CREATE TEMP TABLE " + table + " AS " + query;
    scans.accept(sql);
    LOG.debug("Scanning: {}", sql);
    long unused = run(forScans(), sql, statement -> statement.executeLargeUpdate(sql));
  }

  void dropScanned(String table) throws SQLException {
    DuckDb.execute(forScans(), "DROP TABLE IF EXISTS " + table);
  }

  /**
   * Halves the threads until the last view is dropped. Each holds 2,048 values of every column that
   * it reads, which cannot spill.
   *
   * @return false if there was only one
   */
  boolean useFewerThreads() {
    if (threads == 1) {
      return false;
    }
    setThreads(threads / 2);
    return true;
  }

  private void setThreads(int count) {
    try {
      closeConfined();
      execute("SET threads = " + count);
      threads = count;
    } catch (SQLException e) {
      throw SecchiException.unavailable("Cannot change DuckDB's threads", e);
    }
  }

  private int mostThreads() {
    return Integer.parseInt(settings.getOrDefault("threads", "1"));
  }

  /** Runs a query over a table that gives one row, on which {@code reading} then stands. */
  <T> T scan(String sql, Reading<T> reading) throws SQLException {
    return scanRows(sql, reading::from).get(0);
  }

  /** Runs a query over a table that gives a few rows, and maps each. */
  <T> List<T> scanRows(String sql, DuckDb.RowMapper<T> mapper) throws SQLException {
    return scanAll(sql, rows -> DuckDb.mapAll(rows, mapper));
  }

  /** Hands a result over in Arrow batches. */
  void scanBatches(String sql, Consumer<VectorSchemaRoot> batches) throws SQLException {
    try (BufferAllocator memory = new RootAllocator()) {
      scanAll(
          sql,
          rows -> {
            try (ArrowReader reader = ArrowResults.reader(rows, memory, BATCH_ROWS)) {
              ArrowResults.forEach(reader, batches);
              return true;
            } catch (IOException e) {
              throw new SQLException(e.getMessage(), e);
            }
          });
    }
  }

  /** The same for a result of any size, which is never held whole. */
  void stream(String sql, Consumer<VectorSchemaRoot> batches) throws SQLException {
    DuckDb.execute(forScans(), "SET SESSION jdbc_stream_results = true");
    try {
      scanBatches(sql, batches);
    } finally {
      // RESET would leave a NULL there, on which the driver fails from then on.
      DuckDb.execute(forScans(), "SET SESSION jdbc_stream_results = false");
    }
  }

  private <T> T scanAll(String sql, Reading<T> reading) throws SQLException {
    scans.accept(sql);
    LOG.debug("Scanning: {}", sql);
    return run(
        forScans(),
        sql,
        statement -> {
          watch(statement.unwrap(DuckDBPreparedStatement.class));
          try (ResultSet rows = statement.executeQuery(sql)) {
            return reading.from(rows);
          } finally {
            watch(null);
          }
        });
  }

  private <T> T run(DuckDBConnection connection, String sql, Execution<T> execution)
      throws SQLException {
    try (StreamedViews.Feeds feeds = streams.feed(connection, sql);
        Statement statement = connection.createStatement()) {
      try {
        return execution.of(statement);
      } catch (SQLException e) {
        LOG.debug("Failed: {}", describe(e));
        throw e;
      } finally {
        feeds.requireComplete();
      }
    }
  }

  /** The names and types of a query's columns. */
  List<Map.Entry<String, String>> describe(String query) throws SQLException {
    return describe(connection(), query);
  }

  /**
   * The same for a query of files, whose answer is the same for all that have one {@code shape}. So
   * a table's partitions, and a table that many refer to, are described once.
   */
  List<Map.Entry<String, String>> describe(String query, Object shape) throws SQLException {
    List<Map.Entry<String, String>> columns = described.get(shape);
    if (columns == null) {
      columns = describe(query);
      if (described.size() == MOST_SHAPES) {
        described.clear();
      }
      described.put(shape, columns);
    }
    return columns;
  }

  /** Says whether there was any shape to forget. */
  boolean forgetShapes() {
    boolean any = !described.isEmpty();
    described.clear();
    return any;
  }

  /** The same for a query that holds a config's SQL. */
  List<Map.Entry<String, String>> describeConfined(String query) throws SQLException {
    confine();
    return describe(forScans(), query);
  }

  /**
   * Unless it must number them, DuckDB gives each 2,048 columns in whichever order its threads end.
   */
  private static List<Map.Entry<String, String>> describe(Connection connection, String query)
      throws SQLException {
    return DuckDb.query(
        connection,
        "FROM (DESCRIBE " + query + "\n) ORDER BY row_number() OVER ()",
        row -> Map.entry(row.getString("column_name"), row.getString("column_type")));
  }

  synchronized double progress() {
    try {
      QueryProgress progress = scanning == null ? null : scanning.getQueryProgress();
      return progress == null
          ? 0
          : Math.max(streams.progress(), Math.min(1, progress.getPercentage() / 100));
    } catch (SQLException e) {
      return 0;
    }
  }

  /** Whether the machine, and not the query or a file, is at fault. */
  static boolean isExhaustion(SQLException failure) {
    String message = ExceptionText.describe(failure);
    return isOutOfMemory(failure) || message.contains("No space left on device");
  }

  static boolean isOutOfMemory(SQLException failure) {
    return ExceptionText.describe(failure).contains("Out of Memory Error");
  }

  static void requireResources(SQLException failure) {
    if (isExhaustion(failure)) {
      throw new SecchiException(SecchiException.Category.LIMIT, describe(failure), failure);
    }
  }

  /** DuckDB's first line, without the JDBC driver's preamble. */
  static String describe(SQLException failure) {
    String message = Objects.requireNonNullElse(failure.getMessage(), "");
    int inner = message.indexOf("\nError: ");
    String own = inner < 0 ? message : message.substring(inner + "\nError: ".length());
    return MessageText.sentence(own.strip().lines().findFirst().orElse("DuckDB gave no reason"));
  }

  @Override
  public void close() {
    try (database;
        streams) {
      closeConfined();
    } catch (SQLException e) {
      throw SecchiException.unavailable("Cannot close DuckDB", e);
    }
  }

  private DuckDBConnection forScans(String... outputs) throws SQLException {
    if (isConfined && confined == null) {
      Map<String, String> own = new HashMap<>(settings);
      own.put("threads", Integer.toString(threads));
      if (optimizesJoins) {
        own.computeIfPresent(
            "disabled_optimizers",
            (key, names) ->
                Stream.of(names.split(",", -1))
                    .filter(name -> !DuckDbEngine.JOIN_OPTIMIZERS.contains(name))
                    .collect(joining(",")));
      }
      DuckDbInstance fresh = DuckDbInstance.open(own);
      try {
        fresh.confineTo(
            Stream.concat(
                Stream.of(outputs),
                views.values().stream().flatMap(view -> view.files().stream())));
        for (String stream : streams.definitions()) {
          DuckDb.execute(fresh.connection(), stream);
        }
        for (View view : views.values()) {
          DuckDb.execute(fresh.connection(), view.definition());
        }
      } catch (SQLException e) {
        fresh.close();
        throw e;
      }
      confined = fresh;
    }
    return (confined == null ? database : confined).connection();
  }

  private void closeConfined() throws SQLException {
    DuckDbInstance open = confined;
    confined = null;
    if (open != null) {
      open.close();
    }
  }

  private synchronized void watch(@Nullable DuckDBPreparedStatement statement) {
    scanning = statement;
  }
}
