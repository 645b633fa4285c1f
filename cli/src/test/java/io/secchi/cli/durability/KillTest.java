package io.secchi.cli.durability;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secchi.cli.durability.Step.Action;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KillTest extends DurabilityTestBase {
  /** A kill before a write leaves what one before its rename does, less the temporary file. */
  private static final Set<Action> KILLS =
      EVERY_STEP ? Interruption.CHANGES : Set.of(Action.RENAME, Action.DELETE);

  @ParameterizedTest
  @EnumSource
  void aKillAtAnyStepLosesAndDoublesNothing(Writer writer) {
    atSteps(
        writer + " killed",
        steps(writer, KILLS),
        1,
        (trial, number) -> {
          Interruption kill = new Interruption(KILLS, number, Interruption::kill);
          assertThatThrownBy(() -> trial.run(writer, kill)).isInstanceOf(Interruption.Killed.class);
          trial.assertRecovers(writer, scenario);
        });
  }

  @Test
  void soDoesSigkill() {
    for (Writer writer : EVERY_STEP ? List.of(Writer.values()) : List.of(Writer.MEASURE)) {
      List<Step> steps = steps(writer, Interruption.CHANGES);
      atSteps(
          writer + " sent SIGKILL",
          // At the second step, it holds the lock on a month of samples.
          EVERY_STEP ? steps : steps.subList(0, 2),
          2,
          (trial, number) -> {
            Victim.kill(trial, writer.name(), number, scratch);
            trial.assertRecovers(writer, scenario);
          });
    }
  }
}
