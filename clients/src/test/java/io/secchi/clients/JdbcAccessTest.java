package io.secchi.clients;

import static io.secchi.clients.ForeignLakeTestBase.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secchi.catalog.TestCertificate;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The drivers against a server with users and TLS, by the URL that it prints. */
class JdbcAccessTest {
  private static final String PASSWORD = "pä:ss w&rd";
  private static final Map<String, String> ANALYST =
      Map.of("user", "analyst", "password", PASSWORD);

  private static ServerProcess server;
  private static Path audit;

  @BeforeAll
  static void startServer(@TempDir Path scratch) throws Exception {
    Path users = scratch.resolve("users.json");
    Processes.output(
        Processes.command(
            Processes.SECCHI,
            "user",
            "add",
            "analyst",
            "--users",
            users,
            "--connectors",
            "google",
            "--password-stdin"),
        PASSWORD);
    TestCertificate tls = TestCertificate.create(scratch.resolve("my certificates"), "RSA");
    audit = scratch.resolve("audit.jsonl");
    server =
        new ServerProcess(
            scratch,
            "serve",
            "--lake=" + ForeignLake.write(scratch.resolve("lake")),
            "--users=" + users,
            "--tls-cert=" + tls.certificate(),
            "--tls-key=" + tls.key(),
            "--audit-log=" + audit);
  }

  @AfterAll
  static void stopServer() throws IOException {
    assertThat(server.stop()).isEqualTo(143);
    assertThat(server.output()).doesNotContain("Exception", "ERROR", "WARNING");
    assertThat(audit)
        .content(UTF_8)
        .contains("\"sign_in\"", "row_count > ?")
        .doesNotContain("w&rd");
  }

  @ParameterizedTest
  @MethodSource(JdbcDriver.TESTED)
  void aUserSeesTheirConnectorsInRowsAndMetadata(JdbcDriver driver) throws SQLException {
    try (Connection connection = driver.connect(server.jdbcUrl(), ANALYST);
        PreparedStatement statement =
            connection.prepareStatement(
                "SELECT connector FROM summary.table_stats WHERE row_count > ?")) {
      statement.setLong(1, 0);

      assertThat(rows(statement.executeQuery())).containsExactly("google");
      assertThat(rows(connection.getMetaData().getSchemas(), "TABLE_SCHEM"))
          .contains("google")
          .doesNotContain("zoom");
      assertThat(rows(connection, "SELECT DISTINCT user_name FROM diagnostics.queries"))
          .containsExactly("analyst");
    }
  }

  @ParameterizedTest
  @MethodSource(JdbcDriver.TESTED)
  void noAnswerComesWithoutThePasswordAndTls(JdbcDriver driver) {
    String url = server.jdbcUrl();

    assertRefused(driver, url, Map.of(), "needs a user name");
    assertRefused(driver, url, Map.of("user", "analyst", "password", "guess"), "is wrong");
    assertRefused(driver, url, Map.of("token", "forged"), "The token is altered");
    assertRefused(driver, url.replaceFirst("&tlsRootCerts=.*", ""), ANALYST, "certif");
    assertRefused(driver, url.replaceFirst("=true.*", "=false"), ANALYST, "UNAVAILABLE");
  }

  private static void assertRefused(
      JdbcDriver driver, String url, Map<String, String> login, String cause) {
    assertThatThrownBy(
            () -> {
              try (Connection connection = driver.connect(url, login)) {
                rows(connection, "SELECT 1");
              }
            })
        .hasStackTraceContaining(cause);
  }
}
