package io.secchi.catalog.duckdb;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Opens DuckDB databases that work in UTC and never fetch an extension. */
public final class DuckDb {
  /** Makes a value of the row on which a result stands. */
  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  /** It has no thread of its own, and stays open until the process ends. */
  private static @Nullable DuckDBConnection shared;

  private DuckDb() {}

  /**
   * Loads the native library ahead of its first use. Only that use fails if this cannot be done.
   */
  public static void loadLibrary() {
    try {
      Class.forName("org.duckdb.DuckDBNative");
    } catch (ClassNotFoundException | LinkageError e) {
      LoggerFactory.getLogger(DuckDb.class).debug("Cannot load DuckDB", e);
    }
  }

  /** A new, empty database that lives as long as its connections. */
  public static DuckDBConnection inMemory(Map<String, String> settings) throws SQLException {
    return open("", settings);
  }

  /**
   * A new connection to the one database that the whole process shares, for statements that change
   * no setting and create nothing in it. A database of their own would take longer to start than
   * most of them take to run.
   */
  public static synchronized DuckDBConnection shared() throws SQLException {
    if (shared == null) {
      shared =
          inMemory(
              Map.of(
                  "threads", "1",
                  "temp_directory", "",
                  // It knows a file by its time to the second, and one may be rewritten sooner.
                  "enable_external_file_cache", "false",
                  // It holds nothing that an error could damage, and nothing would open it anew.
                  "disable_database_invalidation", "true"));
    }
    return (DuckDBConnection) shared.duplicate();
  }

  public static DuckDBConnection inFile(Path file, Map<String, String> settings)
      throws SQLException {
    return open(file.toAbsolutePath().toString(), settings);
  }

  /** The engine's version, on which the format of its files depends. */
  public static String version() throws SQLException {
    try (Connection connection = shared()) {
      return connection.getMetaData().getDatabaseProductVersion();
    }
  }

  public static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  public static <T> List<T> query(Connection connection, String sql, RowMapper<T> mapper)
      throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      return mapAll(rows, mapper);
    }
  }

  public static <T> List<T> mapAll(ResultSet rows, RowMapper<T> mapper) throws SQLException {
    List<T> values = new ArrayList<>();
    while (rows.next()) {
      values.add(mapper.map(rows));
    }
    return values;
  }

  private static DuckDBConnection open(String location, Map<String, String> settings)
      throws SQLException {
    // Waits for a thread that is loading it, which sets up the driver's classes in another order.
    loadLibrary();
    Properties properties = new Properties();
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("autoload_known_extensions", "false");
    properties.putAll(settings);
    DuckDBConnection connection =
        (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:" + location, properties);
    try {
      // The calendar follows the locale unless set: in Thailand, 2026 is the year 2569.
      execute(connection, "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'");
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }
}
