package io.secchi.cli.durability;

import java.nio.file.Path;
import java.util.Optional;

/**
 * A moment at which a command can be interrupted.
 *
 * @param scratch the temporary file, when one is about to be given its name
 */
record Step(Action action, String path, Optional<Path> scratch) {
  /** What the command is about to do. */
  enum Action {
    READ,
    WRITE,
    RENAME,
    DELETE
  }

  @Override
  public String toString() {
    return action + " " + path;
  }
}
