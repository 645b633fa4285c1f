package io.secchi.catalog.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.code_intelligence.jazzer.Jazzer;
import com.code_intelligence.jazzer.sanitizers.Constants;
import io.secchi.catalog.TestJvm;
import io.secchi.catalog.Thoroughness;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A fuzz target. Jazzer gets a JVM of its own with a 512 MiB heap, since it can fuzz only once in a
 * process and rewrites the classes that it loads. That JVM makes its own instance of the subclass,
 * without JUnit's lifecycle methods.
 *
 * <p>The run is seeded and ends after {@link #runs} inputs. With {@code -Dsecchi.fuzzSeconds=600}
 * it goes on for that long from a new seed, and keeps the inputs it has learned in {@code
 * target/fuzz}.
 */
public abstract class FuzzTestBase {
  private static final int SECONDS = Integer.getInteger("secchi.fuzzSeconds", 0);
  private static final int LONGEST_INPUT = 4096;
  private static final int SECONDS_FOR_AN_INPUT = 30;

  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  /**
   * Whatever this throws is a finding, and so is a hang or a full heap. It catches the errors that
   * bad input should get, and may assert what must hold of the rest.
   */
  protected abstract void accept(byte[] input) throws Exception;

  /** Good inputs, from which the others are made. */
  protected abstract List<byte[]> seeds() throws Exception;

  /** Keywords for the fuzzer to splice in. */
  protected List<String> words() {
    return List.of();
  }

  /**
   * The classes whose branches guide the fuzzer. Each one adds to the time that it takes to start.
   */
  protected String guides() {
    return "io.secchi.**";
  }

  /** As many inputs as take a second or two. */
  protected abstract int runs();

  /** Called once before the first input, with an empty folder. */
  protected void prepare(Path scratch) throws Exception {}

  /** Has a resource closed after the last input, unless the process just ends then. */
  protected final <T extends AutoCloseable> T keep(T resource) {
    resources.push(resource);
    return resource;
  }

  protected static List<byte[]> utf8(String... texts) {
    return Arrays.stream(texts).map(text -> text.getBytes(UTF_8)).toList();
  }

  @Test
  final void theSeedsAreAccepted(@TempDir Path scratch) throws Exception {
    prepare(scratch);
    try {
      for (byte[] seed : seeds()) {
        accept(seed);
      }
    } finally {
      while (!resources.isEmpty()) {
        resources.pop().close();
      }
    }
  }

  @Test
  final void fuzzingFindsNothing(@TempDir Path scratch) throws Exception {
    assumeTrue(Thoroughness.isThorough() || SECONDS > 0, "runs under bin/test --all");
    Path kept = Files.createDirectories(Path.of("target", "fuzz", getClass().getSimpleName()));
    Path log = kept.resolve("log.txt");
    List<String> command =
        TestJvm.command(
            Jazzer.class,
            scratch,
            "-Xmx512m",
            "-XX:-OmitStackTraceInFastThrow",
            "-D" + FuzzEntry.TARGET + "=" + getClass().getName());
    command.addAll(
        List.of(
            "--target_class=" + FuzzEntry.class.getName(),
            "--instrumentation_includes=" + guides(),
            "--custom_hook_includes=" + guides(),
            // They take a user's SQL, pattern or path for an injection, and those are features
            // here.
            "--disabled_hooks=" + String.join(File.pathSeparator, sanitizers()),
            "--reproducer_path=" + scratch,
            "-artifact_prefix=" + kept + File.separator,
            "-dict=" + dictionary(scratch),
            "-max_len=" + LONGEST_INPUT,
            "-timeout=" + SECONDS_FOR_AN_INPUT,
            "-reload=0"));
    command.addAll(
        SECONDS > 0
            ? List.of("-max_total_time=" + SECONDS)
            : List.of("-seed=1", "-runs=" + runs()));
    command.add(corpus((SECONDS > 0 ? kept : scratch).resolve("corpus")).toString());

    Process fuzzer =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      int status = fuzzer.waitFor();
      String output = new String(Files.readAllBytes(log), UTF_8);
      assertThat(status).as("Jazzer's status. See %s:%n%s", log, withoutProgress(output)).isZero();
      assertThat(withoutProgress(output)).containsPattern("Done [1-9]\\d* runs");
    } finally {
      fuzzer.destroyForcibly();
    }
  }

  private static List<String> sanitizers() {
    return Constants.SANITIZER_HOOK_NAMES.stream()
        .filter(name -> !name.endsWith("RegexRoadblocks"))
        .toList();
  }

  private Path corpus(Path folder) throws Exception {
    Files.createDirectories(folder);
    List<byte[]> seeds = seeds();
    for (int index = 0; index < seeds.size(); index++) {
      Files.write(folder.resolve("seed-" + index), seeds.get(index));
    }
    return folder;
  }

  /** libFuzzer refuses an empty dictionary, so a line feed is always in it. */
  private Path dictionary(Path scratch) throws IOException {
    HexFormat escapes = HexFormat.of().withPrefix("\\x");
    return Files.writeString(
        scratch.resolve("words.dict"),
        words().stream()
            .map(word -> '"' + escapes.formatHex(word.getBytes(UTF_8)) + "\"\n")
            .collect(joining("", "\"\\x0a\"\n", "")));
  }

  private static String withoutProgress(String output) {
    return output.lines().filter(line -> !line.matches("(#|INFO|\").*")).collect(joining("\n"));
  }
}
