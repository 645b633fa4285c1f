package io.secchi.cli.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.cli.durability.Step.Action;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SideBySideTest extends DurabilityTestBase {
  /** Not a rename, at which a writer may hold the lock that the other would wait for. */
  private static final Set<Action> PAUSES = Set.of(Action.WRITE, Action.DELETE);

  @ParameterizedTest
  @CsvSource({
    "MEASURE, MEASURE, 5",
    "MEASURE, COMPACT, 5",
    "MEASURE, VACUUM, 5",
    "COMPACT, COMPACT, 7",
    "COMPACT, MEASURE, 22",
    "COMPACT, VACUUM, 7",
    "VACUUM, VACUUM, 22",
    "VACUUM, MEASURE, 22",
    "VACUUM, COMPACT, 10"
  })
  void oneWriterRunsWhileAnotherIsHeldUp(Writer held, Writer other, int stride) {
    List<Writer> both = List.of(held, other);
    atSteps(
        held + " overtaken by " + other,
        steps(held, PAUSES),
        stride,
        (trial, number) -> {
          List<Writer.Said> said = new ArrayList<>();
          Interruption pause =
              new Interruption(
                  PAUSES,
                  number,
                  step -> said.add(trial.succeed(other, Scenario.NOW.plusSeconds(60))));
          said.add(trial.run(held, pause));

          assertThat(said).hasSize(2).flatMap(Writer.Said::troubles).isEmpty();
          Stored after = trial.read();
          said.forEach(one -> Trial.assertHolds(after, one));
          Stored expected =
              both.contains(Writer.MEASURE)
                  ? scenario.clean(Writer.MEASURE).stored()
                  : scenario.before();
          assertThat(after.standing()).isEqualTo(expected.standing());
          assertThat(trial.alarms()).hasSameElementsAs(expected.failures());
          if (!both.contains(Writer.VACUUM)) {
            assertThat(after.rows()).containsAll(scenario.before().rows());
          } else if (!both.contains(Writer.MEASURE)) {
            assertThat(after.rows())
                .containsExactlyInAnyOrderElementsOf(scenario.clean(Writer.VACUUM).stored().rows());
          }
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"COMPACT", "VACUUM"})
  void upkeepChangesNoExportThatItOvertakes(Writer writer) throws Exception {
    Set<Action> reads = Set.of(Action.READ);
    Interruption counter = Interruption.never(reads);
    List<String> expected;
    try (Trial trial = trial()) {
      expected = export(trial, counter);
    }
    atSteps(
        "EXPORT overtaken by " + writer,
        counter.steps(),
        writer == Writer.VACUUM ? 8 : 25,
        (trial, number) -> {
          Interruption pause =
              new Interruption(reads, number, step -> trial.succeed(writer, Scenario.NOW));
          assertThat(export(trial, pause)).isEqualTo(expected);
          assertThat(pause.happened()).isTrue();
        });
  }

  @Test
  void allAtOnceWhileAReaderWatches() throws Exception {
    Stored measured = scenario.clean(Writer.MEASURE).stored();
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Trial trial = trial()) {
      trial.succeed(Writer.MEASURE, Scenario.NOW);
      List<Future<?>> running = new ArrayList<>();
      for (Writer writer :
          List.of(Writer.MEASURE, Writer.MEASURE, Writer.COMPACT, Writer.COMPACT, Writer.VACUUM)) {
        int second = running.size();
        running.add(
            threads.submit(
                () -> {
                  for (int round = 1; round <= (EVERY_STEP ? 10 : 2); round++) {
                    trial.succeed(writer, Scenario.NOW.plusSeconds(60L * round + second));
                  }
                }));
      }
      List<Future<?>> writers = List.copyOf(running);
      running.add(
          threads.submit(
              () -> {
                do {
                  assertThat(export(trial, Interruption.never(Set.of())).get(0))
                      .contains("POSITIVE");
                } while (!writers.stream().allMatch(Future::isDone));
                return null;
              }));
      do {
        assertThat(trial.read().failures()).hasSameElementsAs(measured.failures());
      } while (!running.stream().allMatch(Future::isDone));
      for (Future<?> one : running) {
        one.get();
      }

      assertThat(trial.read().standing()).isEqualTo(measured.standing());
      assertThat(trial.alarms()).hasSameElementsAs(measured.failures());
    } finally {
      threads.shutdownNow();
    }
  }

  private List<String> export(Trial trial, Interruption interruption) throws Exception {
    Path own = Files.createTempDirectory(scratch, "export");
    return Exports.run(
        interruption.around(trial.storage()), own.resolve("cache"), own.resolve("out"));
  }
}
