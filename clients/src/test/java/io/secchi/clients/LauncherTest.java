package io.secchi.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code bin/secchi} itself. */
class LauncherTest {
  @Test
  void worksThroughALinkFromAnotherFolderWithNoLocale(@TempDir Path folder) throws Exception {
    ForeignLake.write(folder.resolve("lake"));
    Path link = Files.createSymbolicLink(folder.resolve("secchi"), Processes.SECCHI);
    ProcessBuilder cron =
        Processes.command(
                link, "query", "--lake", "lake", "--cache-dir", "cache", "--format", "csv", "-")
            .directory(folder.toFile());
    cron.environment().keySet().removeIf(name -> name.startsWith("LC_") || name.equals("LANG"));

    assertThat(Processes.run(cron, "SELECT table_name, row_count FROM zoom.réunions__stats"))
        .isEqualTo(new Processes.Outcome(0, "table_name,row_count\nréunions,900\n", ""));
  }

  /** Over ssh, a client sends the names of locales that the machine may lack. */
  @ParameterizedTest
  @CsvSource({"LC_CTYPE, UTF-8", "LC_TIME, xx_XX.UTF-8"})
  @EnabledOnOs(OS.LINUX)
  void readsFileNamesAsUtf8WhenAPartOfTheLocaleIsMissing(String part, String missing)
      throws Exception {
    ProcessBuilder ssh = Processes.command(Processes.SECCHI, "--version");
    ssh.environment().keySet().removeIf(name -> name.startsWith("LC_"));
    ssh.environment()
        .putAll(
            Map.of(
                "LANG", "C.UTF-8", part, missing, "SECCHI_JAVA_OPTS", "-XshowSettings:properties"));

    assertThat(Processes.run(ssh, "").err()).contains("sun.jnu.encoding = UTF-8");
  }

  @Test
  void startsInASmallHeap() throws Exception {
    ProcessBuilder help = Processes.command(Processes.SECCHI, "measure", "--help");
    help.environment().put("SECCHI_JAVA_OPTS", "-Xmx128m");

    assertThat(Processes.output(help, "")).contains("--lake");
  }

  @Test
  void aMissingJavaSaysWhatToInstall(@TempDir Path empty) throws Exception {
    ProcessBuilder version = Processes.command(Processes.SECCHI, "--version");
    version.environment().put("JAVA_HOME", empty.toString());

    Processes.Outcome outcome = Processes.run(version, "");

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("Install version 17 or later");
  }

  @Test
  void aPreparedStatementOutlivesTheServerThatMadeIt(@TempDir Path folder) throws Exception {
    Path lake = ForeignLake.write(folder.resolve("lake"));
    try (ServerProcess first = new ServerProcess(folder, "serve", "--lake", lake);
        Connection connection =
            JdbcDriver.V18_3_0.connect(first.jdbcUrl() + "&user=analyst&password=anything");
        PreparedStatement statement =
            connection.prepareStatement(
                "SELECT row_count FROM summary.table_stats WHERE connector = ?")) {
      statement.setString(1, "zoom");
      assertThat(first.stop()).isEqualTo(143);

      try (ServerProcess second =
          new ServerProcess(
              folder, "serve", "--lake", lake, "--port", first.address().replaceFirst(".*:", ""))) {
        await()
            .atMost(Duration.ofMinutes(1))
            .ignoreExceptions()
            .until(() -> ForeignLakeTestBase.rows(statement.executeQuery()).equals(List.of("900")));
        assertThat(second.address()).isEqualTo(first.address());
        statement.close();
        connection.close();
      }
    }
  }
}
