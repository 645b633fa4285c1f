package io.secchi.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs programs as a user's shell would. */
final class Processes {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  static final Path SECCHI = ROOT.resolve("bin/secchi");
  static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  /** No process of a test lives long enough for the optimizing compiler to pay off. */
  static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  record Outcome(int status, String out, String err) {}

  private Processes() {}

  /** Each argument is turned into text, so that paths can be given as they are. */
  static ProcessBuilder command(Object... arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(Arrays.stream(arguments).map(Object::toString).toList());
    builder.environment().keySet().removeIf(name -> name.startsWith("SECCHI_"));
    builder.environment().put("SECCHI_JAVA_OPTS", QUICK_START);
    return builder;
  }

  /** Runs a script in {@code folder}, which also takes its caches, with secchi on the PATH. */
  static ProcessBuilder shell(Path folder, String script, Object... arguments) {
    ProcessBuilder builder =
        command(
            Stream.concat(Stream.of("bash", "-e", "-c", script, "script"), Arrays.stream(arguments))
                .toArray());
    builder.environment().put("PATH", SECCHI.getParent() + ":" + System.getenv("PATH"));
    builder.environment().put("XDG_CACHE_HOME", folder.toString());
    return builder.directory(folder.toFile());
  }

  static Outcome run(ProcessBuilder builder, String input)
      throws IOException, InterruptedException {
    Process process = builder.start();
    try {
      CompletableFuture<String> out = readInBackground(process.getInputStream());
      CompletableFuture<String> err = readInBackground(process.getErrorStream());
      try (OutputStream stdin = process.getOutputStream()) {
        stdin.write(input.getBytes(UTF_8));
      }
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("%s ends", builder.command()).isTrue();
      return new Outcome(process.exitValue(), out.join(), err.join());
    } finally {
      process.destroyForcibly();
    }
  }

  /** The standard output of a program that must succeed. */
  static String output(ProcessBuilder builder, String input)
      throws IOException, InterruptedException {
    Outcome outcome = run(builder, input);
    assertThat(outcome.status()).as(outcome.out() + outcome.err()).isZero();
    return outcome.out();
  }

  private static CompletableFuture<String> readInBackground(InputStream stream) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return new String(stream.readAllBytes(), UTF_8);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        task -> new Thread(task).start());
  }
}
