package io.secchi.catalog.storage;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The temporary files that killed writers leave. No reader sees them. */
public final class Leftovers {
  /** No writer is silent for this long while it fills a temporary file. */
  private static final Duration ABANDONED_AFTER = Duration.ofMinutes(30);

  private Leftovers() {}

  /** Those that any writer left, for a folder that is Secchi's. */
  public static List<StoredFile> among(List<StoredFile> files) {
    Instant limit = Instant.now().minus(ABANDONED_AFTER);
    return files.stream()
        .filter(file -> file.name().startsWith(".") && file.name().endsWith(".tmp"))
        .filter(file -> file.modifiedAt().isBefore(limit))
        .toList();
  }

  /** Only those that are named as Secchi names them, for a folder that others use too. */
  public static List<StoredFile> ownAmong(List<StoredFile> files) {
    return among(files).stream()
        .filter(
            file ->
                file.name().matches("\\.\\p{XDigit}{8}(-\\p{XDigit}{4}){4}\\p{XDigit}{8}\\.tmp"))
        .toList();
  }
}
