package io.secchi.cli;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Leaves a lake as the mishaps of a run would. */
abstract class RetryTestBase extends GateTestBase {
  /** Before the time of any other run. */
  int measureEarlier() {
    return secchi("measure", "--at", "2026-05-01").status();
  }

  /** A run that does not get to store some kinds of sidecar. */
  void without(List<String> kinds, Runnable run) throws IOException {
    Set<Path> before = sidecars();
    run.run();
    for (String kind : kinds) {
      for (Path file : Sets.difference(sidecars(kind), before)) {
        Files.delete(file);
      }
    }
  }

  /** Two runs, neither of which sees what the other stores. */
  void overlap(Runnable one, Runnable other) throws IOException {
    Set<Path> before = sidecars();
    one.run();
    Map<Path, byte[]> unseen = new HashMap<>();
    for (Path file : Sets.difference(sidecars(), before)) {
      unseen.put(file, Files.readAllBytes(file));
      Files.delete(file);
    }
    other.run();
    for (Map.Entry<Path, byte[]> file : unseen.entrySet()) {
      Files.write(file.getKey(), file.getValue());
    }
  }

  Set<Path> sidecars(String kind) throws IOException {
    return Sets.filter(sidecars(), file -> file.getParent().endsWith("t__" + kind));
  }

  private Set<Path> sidecars() throws IOException {
    try (Stream<Path> files = Files.walk(lake.root().resolve("providers_quality"))) {
      return files.filter(Files::isRegularFile).collect(toSet());
    }
  }
}
