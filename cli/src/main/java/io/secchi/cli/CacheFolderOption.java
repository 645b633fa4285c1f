package io.secchi.cli;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The folder in which a command keeps its cache of a lake. */
final class CacheFolderOption {
  @Option(
      names = "--cache-dir",
      paramLabel = "DIR",
      description =
          "Where decoded sidecars are kept between runs. Default: secchi/ in $XDG_CACHE_HOME or ~/.cache.")
  @Nullable Path chosen;

  Path folder() {
    if (chosen != null) {
      return chosen;
    }
    String home =
        Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
    String caches = System.getenv("XDG_CACHE_HOME");
    return (caches == null || caches.isEmpty() ? Path.of(home, ".cache") : Path.of(caches))
        .resolve("secchi");
  }
}
