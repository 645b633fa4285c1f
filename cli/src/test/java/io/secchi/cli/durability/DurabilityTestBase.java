package io.secchi.cli.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.LocalFolders;
import io.secchi.catalog.Thoroughness;
import io.secchi.cli.durability.Step.Action;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives each test fresh copies of one {@link Scenario}, in folders unless a subclass says
 * otherwise.
 */
abstract class DurabilityTestBase {
  /** Whether each test takes every step, which costs minutes. */
  static final boolean EVERY_STEP = Boolean.getBoolean("secchi.everyStep");

  static Scenario scenario;

  @TempDir Path scratch;

  /** What is tried at one step. */
  interface Attempt {
    void at(Trial trial, int number) throws Exception;
  }

  @BeforeAll
  static void prepareOnce() throws IOException, SQLException {
    if (scenario == null) {
      Path folder = Files.createTempDirectory("secchi-durability-");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
      scenario = new Scenario(folder);
    }
  }

  Trial trial() {
    return scenario.inFolder(scratch);
  }

  /** A quick run leaves out more of the steps, and so does a bucket, which is slower. */
  int stride() {
    return Thoroughness.isThorough() ? 1 : 4;
  }

  static List<Step> steps(Writer writer, Set<Action> actions) {
    return scenario.clean(writer).steps().stream()
        .filter(step -> actions.contains(step.action()))
        .toList();
  }

  /** Makes an attempt at every {@code stride}th step, each on a lake of its own. */
  void atSteps(String what, List<Step> steps, int stride, Attempt attempt) {
    assertThat(steps).isNotEmpty();
    int apart = Math.min(stride * stride(), steps.size());
    int[] numbers =
        IntStream.range(0, steps.size())
            .filter(number -> EVERY_STEP || number % apart == apart / 2)
            .toArray();
    IntStream.of(numbers)
        .parallel()
        .forEach(
            number -> {
              try (Trial trial = trial()) {
                attempt.at(trial, number);
              } catch (Exception | AssertionError e) {
                throw new AssertionError(
                    "%s at step %d, %s: %s".formatted(what, number, steps.get(number), e), e);
              }
            });
    System.out.printf(
        "%s: %s at %d of %d steps%n",
        getClass().getSimpleName(), what, numbers.length, steps.size());
  }

  private static void delete(Path folder) {
    try {
      LocalFolders.delete(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
