package io.secchi.cli.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.secchi.catalog.TestJvm;
import io.secchi.catalog.Thoroughness;
import io.secchi.cli.durability.Step.Action;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FullDiskTest extends DurabilityTestBase {
  private static final Set<Action> FILLS = Set.of(Action.RENAME);

  /** Smaller files may fit where a large one did not, so the later writes succeed. */
  @ParameterizedTest
  @EnumSource
  void aFileThatDoesNotFitIsReportedAndCostsNoRow(Writer writer) {
    atSteps(
        writer + " out of space",
        steps(writer, FILLS),
        writer == Writer.MEASURE ? 1 : 4,
        (trial, number) -> {
          Writer.Said said =
              trial.run(writer, new Interruption(FILLS, number, Interruption::runOutOfSpace));

          assertThat(said.troubles())
              .isNotEmpty()
              .allMatch(one -> one.contains(Interruption.NO_SPACE));
          assertThat(trial.storage().files("", name -> false))
              .noneMatch(file -> file.name().endsWith(".tmp"));
          trial.assertRecovers(writer, scenario);
        });
  }

  @Test
  void aVacuumClearsWhatAKillLeavesInAnyFolder() throws IOException {
    try (Trial trial = trial()) {
      List<Path> left = new ArrayList<>();
      trial.succeed(Writer.COMPACT, Scenario.NOW);
      for (Writer writer : Writer.values()) {
        for (Step step : steps(writer, FILLS)) {
          Path file =
              Path.of(trial.address(), step.path())
                  .resolveSibling("." + UUID.randomUUID() + ".tmp");
          left.add(Files.setLastModifiedTime(Files.createFile(file), FileTime.from(Instant.EPOCH)));
        }
      }

      trial.succeed(Writer.VACUUM, Scenario.NOW);

      assertThat(left).isNotEmpty().noneMatch(Files::exists);
    }
  }

  @Test
  void aFileSystemThatIsReallyFull() throws Exception {
    Path disk = Files.createDirectory(scratch.resolve("disk"));
    List<String> mounted =
        List.of(
            "sh",
            "-c",
            "exec unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=32m none \"$0\" && exec \"$@\"' \"$@\"",
            "sh",
            disk.toString());
    assumeTrue(
        start(mounted, List.of("true")).waitFor() == 0,
        "It needs Linux's user namespaces, to mount a small file system");
    List<String> command =
        TestJvm.command(
            SmallDisk.class,
            scratch,
            "-Dsecchi.everyStep=" + EVERY_STEP,
            "-D" + Thoroughness.PROPERTY + "=" + Thoroughness.isThorough());
    command.addAll(List.of(disk.toString(), scratch.toString()));

    Process process = start(mounted, command);
    try {
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
      System.out.print(output);
    } finally {
      process.destroyForcibly();
    }
  }

  private static Process start(List<String> wrapper, List<String> command) throws IOException {
    List<String> line = new ArrayList<>(wrapper);
    line.addAll(command);
    return new ProcessBuilder(line).redirectErrorStream(true).start();
  }
}
