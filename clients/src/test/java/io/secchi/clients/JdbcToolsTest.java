package io.secchi.clients;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Programs that sit on the JDBC driver. */
class JdbcToolsTest extends ForeignLakeTestBase {
  @ParameterizedTest
  @MethodSource(JdbcDriver.TESTED)
  void sqlLineListsTablesAndRunsAQuery(JdbcDriver driver, @TempDir Path home) throws Exception {
    String classPath =
        Stream.concat(
                Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                    .filter(jar -> jar.matches(".*(sqlline|jline|jansi|jna)[^/]*jar")),
                Stream.of(driver.jar().toString()))
            .collect(joining(File.pathSeparator));
    Path script =
        Files.writeString(
            home.resolve("script.sql"),
            "!tables\n!columns table_stats\nSELECT table_name, captured_at FROM google.users__stats;\n");

    String output =
        Processes.output(
            Processes.command(
                Processes.JAVA,
                Processes.QUICK_START,
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-Duser.home=" + home,
                "-Duser.timezone=America/New_York",
                "-cp",
                classPath,
                "sqlline.SqlLine",
                "-u",
                server.jdbcUrl(),
                "-n",
                "",
                "-p",
                "",
                "--outputformat=csv",
                "--run=" + script),
            "");

    assertThat(output)
        .contains(
            "'providers_quality','google','users__checks','TABLE'",
            "'table_stats','row_count'",
            "'users','2026-03-02 12:00:00");
  }

  @ParameterizedTest
  @MethodSource(JdbcDriver.TESTED)
  void aHikariPoolServesManyThreads(JdbcDriver driver) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try (HikariDataSource pool = pool(driver)) {
      List<Callable<List<String>>> queries = new ArrayList<>();
      for (int number = 0; number < 60; number++) {
        int own = number;
        queries.add(
            () -> {
              try (Connection connection = pool.getConnection();
                  PreparedStatement statement =
                      connection.prepareStatement(
                          "SELECT row_count FROM summary.table_stats WHERE row_count > ? ORDER BY 1")) {
                statement.setInt(1, own);
                return rows(statement.executeQuery());
              }
            });
      }
      List<Future<List<String>>> answers = threads.invokeAll(queries);

      for (int number = 0; number < answers.size(); number++) {
        assertThat(answers.get(number).get())
            .isEqualTo(number < 40 ? List.of("40", "900") : List.of("900"));
      }
    } finally {
      threads.shutdown();
    }
  }

  /** As the source of Metabase's Flight SQL driver has it. */
  @ParameterizedTest
  @MethodSource(JdbcDriver.TESTED)
  void metabaseSyncsAndAsksAQuestion(JdbcDriver driver) throws Exception {
    try (Connection connection = driver.connect(server.jdbcUrl())) {
      connection.setReadOnly(true);
      assertThat(
              rows(
                  connection,
                  "SELECT table_name, table_schema FROM information_schema.tables WHERE LOWER(table_catalog) = LOWER('providers_quality')"))
          .contains("users__stats google");
      assertThat(
              rows(
                  connection,
                  """
                  SELECT "column_name" AS "name", "ordinal_position" AS "database-position", UPPER("data_type") AS "database-type",
                         CASE "is_nullable" WHEN 'NO' THEN TRUE ELSE FALSE END AS "database-required", NULL AS "field-comment"
                  FROM "information_schema"."columns" WHERE 1 >= 1 AND LOWER("table_name") IN ('users__stats')
                  ORDER BY "table_schema", "table_name", "ordinal_position\""""))
          .startsWith("connector 1 VARCHAR false null");
      assertThat(
              rows(
                  connection,
                  "SELECT TRUE AS \"_\" FROM \"google\".\"users__stats\" WHERE 1 <> 1 LIMIT 0"))
          .isEmpty();
      assertThat(
              bound(
                  connection,
                  """
                  -- Metabase:: userID: 1 queryType: MBQL
                  SELECT DATE_TRUNC('month', "history"."stats"."captured_at") AS "captured_at", SUM("history"."stats"."row_count") AS "sum"
                  FROM "history"."stats"
                  WHERE "history"."stats"."connector" = ?
                    AND "history"."stats"."captured_at" >= DATE_TRUNC('day', CAST(NOW() AS timestamp with time zone) + (INTERVAL '-100' year))
                  GROUP BY DATE_TRUNC('month', "history"."stats"."captured_at") ORDER BY 1 ASC""",
                  "zoom"))
          .singleElement()
          .asString()
          .endsWith(" 900");
    }
  }

  @ParameterizedTest
  @MethodSource(JdbcDriver.TESTED)
  void aConnectionHasASessionAndTransactions(JdbcDriver driver) throws Exception {
    String hour = "SELECT hour(captured_at) FROM users__stats";
    try (Connection connection = driver.connect(server.jdbcUrl());
        Connection other = driver.connect(server.jdbcUrl() + "&schema=google");
        Statement statement = connection.createStatement();
        PreparedStatement use = connection.prepareStatement("USE google")) {
      connection.setAutoCommit(false);
      assertThat(statement.execute("BEGIN")).isFalse();
      assertThat(statement.executeUpdate("SET TimeZone = 'Asia/Tokyo'")).isZero();
      use.execute();
      assertThat(rows(connection, hour)).containsExactly("21");
      assertThat(rows(other, hour)).containsExactly("12");
      statement.execute("COMMIT");
      connection.rollback();
      assertThat(rows(connection, "SELECT captured_at FROM users__stats"))
          .isEqualTo(rows(other, "SELECT captured_at FROM users__stats"));
    }
  }

  @ParameterizedTest
  @MethodSource(JdbcDriver.TESTED)
  void numberedParametersAndEscapesKeepTheirOrder(JdbcDriver driver) throws Exception {
    try (Connection connection = driver.connect(server.jdbcUrl())) {
      assertThat(bound(connection, "SELECT $2, $1, $1", "a", "b")).containsExactly("b a a");
      assertThat(bound(connection, "SELECT $t, $c, $t", "a", "b")).containsExactly("a b a");
      assertThat(bound(connection, "SELECT {fn LOCATE(?, ?)}", "n", "banana")).containsExactly("3");
    }
  }

  private static List<String> bound(Connection connection, String sql, String... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int index = 0; index < values.length; index++) {
        statement.setString(index + 1, values[index]);
      }
      return rows(statement.executeQuery());
    }
  }

  /** Hikari looks for the driver's class with the thread's class loader. */
  private static HikariDataSource pool(JdbcDriver driver) {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(driver.loader());
    try {
      HikariConfig config = new HikariConfig();
      config.setDriverClassName(JdbcDriver.CLASS_NAME);
      config.setJdbcUrl(server.jdbcUrl());
      config.setMaximumPoolSize(4);
      config.setReadOnly(true);
      config.setConnectionTestQuery("SELECT 1");
      return new HikariDataSource(config);
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }
}
