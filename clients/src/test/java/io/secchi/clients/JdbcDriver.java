package io.secchi.clients;

import io.secchi.catalog.Thoroughness;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;

/** The released Flight SQL JDBC drivers, each on a class path of its own. */
enum JdbcDriver {
  V18_3_0("18.3.0"),
  V17_0_0("17.0.0");

  /** For {@code MethodSource}. */
  static final String TESTED = "io.secchi.clients.JdbcDriver#tested";

  static final String CLASS_NAME = "org.apache.arrow.driver.jdbc.ArrowFlightJdbcDriver";

  private static final Map<JdbcDriver, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  private final String version;

  JdbcDriver(String version) {
    this.version = version;
  }

  /** The older driver repeats the tests only in a thorough run. */
  static List<JdbcDriver> tested() {
    return Thoroughness.isThorough() ? List.of(values()) : List.of(V18_3_0);
  }

  Path jar() {
    return Path.of("target/drivers/flight-sql-jdbc-driver-" + version + ".jar").toAbsolutePath();
  }

  ClassLoader loader() {
    return LOADERS.computeIfAbsent(
        this,
        driver -> {
          try {
            return new URLClassLoader(
                new URL[] {jar().toUri().toURL()}, ClassLoader.getPlatformClassLoader());
          } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  Connection connect(String url) throws SQLException {
    return connect(url, Map.of());
  }

  Connection connect(String url, Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(settings);
    try {
      return ((Driver) loader().loadClass(CLASS_NAME).getConstructor().newInstance())
          .connect(url, properties);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot load the driver " + version, e);
    }
  }
}
