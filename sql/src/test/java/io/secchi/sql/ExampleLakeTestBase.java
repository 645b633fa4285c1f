package io.secchi.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.secchi.catalog.SharedResources;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** Gives all tests one {@link ExampleLake}, which they only read. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ExtendWith(SharedResources.Resolver.class)
public abstract class ExampleLakeTestBase {
  ExampleLake example;
  TestEngine secchi;

  @BeforeAll
  void openExample(SharedResources shared) throws Exception {
    example = shared.get(ExampleLake.class, ExampleLake::new);
    secchi = example.secchi;
  }

  /** The entries of a script in the test resources: blocks of lines, without their comments. */
  public static List<String> script(String name) throws IOException {
    try (InputStream file = ExampleLakeTestBase.class.getResourceAsStream(name)) {
      return Arrays.stream(new String(file.readAllBytes(), UTF_8).split("\n\n"))
          .map(
              block -> block.lines().filter(line -> !line.startsWith("-- ")).collect(joining("\n")))
          .filter(block -> !block.isBlank())
          .toList();
    }
  }
}
