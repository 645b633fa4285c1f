package io.secchi.cli.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.LocalFolders;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.Thoroughness;
import io.secchi.sql.export.ExportTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The process that sees a small file system of its own. It gives each command more and more room
 * there, from none until the command succeeds.
 */
public final class SmallDisk {
  private static final int PAGE = 4096;
  private static final int AMPLE = 16 << 20;

  /** Says whether the room was enough. */
  private interface Attempt {
    boolean withRoom(long bytes) throws Exception;
  }

  private final Path disk;
  private final Path scratch;
  private final Scenario scenario;

  private SmallDisk(Path disk, Path scratch) throws Exception {
    this.disk = disk;
    this.scratch = scratch;
    this.scenario = new Scenario(scratch.resolve("scenario"));
  }

  public static void main(String[] arguments) throws Exception {
    SmallDisk small = new SmallDisk(Path.of(arguments[0]), Path.of(arguments[1]));
    for (Writer writer :
        Thoroughness.isThorough() || DurabilityTestBase.EVERY_STEP
            ? List.of(Writer.values())
            : List.of(Writer.MEASURE)) {
      small.grow(writer.name(), bytes -> small.write(writer, bytes));
    }
    small.exportEverywhere();
  }

  private void grow(String what, Attempt attempt) throws Exception {
    int failures = 0;
    for (long bytes = 0; !attempt.withRoom(bytes); bytes = next(bytes)) {
      failures++;
      LocalFolders.delete(disk.resolve("used"));
    }
    LocalFolders.delete(disk.resolve("used"));
    assertThat(failures).as(what).isPositive();
    System.out.printf("SmallDisk: %s ran out of space at %d sizes%n", what, failures);
  }

  private static long next(long bytes) {
    if (DurabilityTestBase.EVERY_STEP) {
      return bytes + PAGE + bytes / 4;
    }
    return Thoroughness.isThorough() ? 16 * bytes + 4 * PAGE : bytes + AMPLE;
  }

  private boolean write(Writer writer, long bytes) throws IOException {
    try (Trial trial = scenario.inFolder(used())) {
      Path filler = fill(bytes);
      List<String> troubles =
          trial.run(writer, Interruption.never(Interruption.CHANGES)).troubles();
      Files.delete(filler);
      assertThat(troubles).allMatch(trouble -> trouble.contains(Interruption.NO_SPACE));
      trial.assertRecovers(writer, scenario);
      return troubles.isEmpty();
    }
  }

  private void exportEverywhere() throws Exception {
    Path cache = scratch.resolve("cache");
    Path old = scratch.resolve("old.duckdb");
    try (Trial trial = scenario.inFolder(scratch)) {
      List<String> earlier = Exports.run(trial.storage(), cache, old);
      trial.succeed(Writer.MEASURE, Scenario.NOW);
      Export export =
          new Export(trial, Exports.run(trial.storage(), cache, scratch.resolve("out")));
      grow("EXPORT to a folder", bytes -> export.run(cache, used().resolve("out"), bytes, null));
      grow(
          "EXPORT to a new DuckDB file",
          bytes -> export.run(cache, used().resolve("new.duckdb"), bytes, null));
      grow(
          "EXPORT to an old DuckDB file",
          bytes ->
              export.run(cache, Files.copy(old, used().resolve("old.duckdb")), bytes, earlier));
      grow(
          "EXPORT with its cache there",
          bytes -> export.run(used().resolve("cache"), scratch.resolve("out"), bytes, null));
    }
  }

  private final class Export {
    private final Trial trial;
    private final List<String> expected;

    Export(Trial trial, List<String> expected) {
      this.trial = trial;
      this.expected = expected;
    }

    /** {@code earlier} is what a failure must leave in the target, if that is promised. */
    boolean run(Path cache, Path target, long bytes, List<String> earlier) throws Exception {
      Path filler = fill(bytes);
      boolean fitted = true;
      try {
        Exports.run(
            trial.storage(), cache, ExportTarget.parse(target.toString(), Optional.empty()));
      } catch (SecchiException e) {
        // The cache's own failures go to the log, since a server's clients get this message too.
        assertThat(e.getMessage()).containsAnyOf(Interruption.NO_SPACE, "cannot update its cache");
        fitted = false;
      }
      Files.delete(filler);
      if (fitted || earlier != null) {
        assertThat(Exports.read(target)).isEqualTo(fitted ? expected : earlier);
      }
      assertThat(Exports.run(trial.storage(), cache, target)).isEqualTo(expected);
      return fitted;
    }
  }

  private Path used() throws IOException {
    return Files.createDirectories(disk.resolve("used"));
  }

  /** Takes all the room but so many bytes. */
  private Path fill(long bytes) throws IOException {
    long free = Files.getFileStore(disk).getUsableSpace();
    return Files.write(disk.resolve("filler"), new byte[Math.toIntExact(free - bytes)]);
  }
}
