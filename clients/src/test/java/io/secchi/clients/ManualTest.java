package io.secchi.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.SharedResources;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the manual's SQL, Java and shell examples against the demo. Its Python has tests of its own.
 */
@ExtendWith(SharedResources.Resolver.class)
class ManualTest {
  private static final String DOCUMENTED_ADDRESS = "127.0.0.1:32010";

  private static ServerProcess demo;
  private static Path lake;

  @BeforeAll
  static void useDemo(SharedResources shared) throws Exception {
    demo = Demo.of(shared).server();
    lake = Demo.of(shared).lake();
  }

  static Stream<String> queries() throws IOException {
    return examples("sql");
  }

  @Test
  void theDemoShowsFailingChecksAndHowToConnect() throws IOException {
    assertThat(demo.output())
        .containsPattern("google +users ")
        .contains(
            "listening on grpc://" + demo.address(), "adbc_driver_flightsql", "pyarrow.flight");
  }

  @Test
  void theDemoSaysWhereItsReportIs() throws IOException {
    String address = demo.output().replaceFirst("(?s).*offline report is (\\S+).*", "$1");

    assertThat(Path.of(URI.create(address))).content(UTF_8).contains("\"table_name\":\"users\"");
  }

  @ParameterizedTest
  @MethodSource("queries")
  void everyQueryFindsSomethingInTheDemo(String sql) throws SQLException {
    try (Connection connection = JdbcDriver.V18_3_0.connect(demo.jdbcUrl())) {
      assertThat(ForeignLakeTestBase.rows(connection, sql)).isNotEmpty();
    }
  }

  @Test
  void theShellQueriesRun() throws Exception {
    List<String> commands =
        examples("sh").filter(command -> command.startsWith("bin/secchi query --server")).toList();

    assertThat(commands).isNotEmpty();
    for (String command : commands) {
      assertThat(
              Processes.output(
                  Processes.command("bash", "-e", "-c", command).directory(Processes.ROOT.toFile()),
                  ""))
          .containsPattern("\\([1-9]\\d* rows?\\)");
    }
  }

  @Test
  void theTutorialsCommandsShowWhatItSays(@TempDir Path folder) throws Exception {
    Path tutorial = ManualPages.DOCS.resolve("tutorial/investigate-a-failure.md");
    String script =
        String.join("", ManualPages.codeBlocks(tutorial, "sh"))
            .replace("/tmp/demo", lake.toString());

    assertThat(Processes.output(Processes.shell(folder, script), ""))
        .contains("FAILING CHECKS, severity warn")
        .containsPattern("positive_amount: .* 3 of 13,520 rows")
        .containsPattern("SERIES +row_count")
        .containsPattern("Active +stripe +charges +positive_amount");
  }

  @ParameterizedTest
  @MethodSource(JdbcDriver.TESTED)
  void theJavaProgramRuns(JdbcDriver driver, @TempDir Path folder) throws Exception {
    Path program =
        Files.writeString(
            folder.resolve("Failing.java"), examples("java").findFirst().orElseThrow());

    assertThat(
            Processes.output(
                Processes.command(
                    Processes.JAVA,
                    Processes.QUICK_START,
                    "--add-opens=java.base/java.nio=ALL-UNNAMED",
                    "-cp",
                    driver.jar(),
                    program),
                ""))
        .contains("users");
  }

  @Test
  void everyJdbcUrlIsTheOneThatTheServerPrints() throws IOException {
    List<String> urls =
        examples("text").filter(text -> text.startsWith("jdbc:")).map(String::strip).toList();

    assertThat(urls).isNotEmpty().containsOnly(demo.jdbcUrl());
  }

  private static Stream<String> examples(String language) throws IOException {
    List<String> examples = new ArrayList<>();
    for (Path page : ManualPages.all()) {
      examples.addAll(ManualPages.codeBlocks(page, language));
    }
    return examples.stream().map(example -> example.replace(DOCUMENTED_ADDRESS, demo.address()));
  }
}
