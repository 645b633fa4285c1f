package io.secchi.cli.durability;

import io.secchi.catalog.storage.Storage;
import io.secchi.cli.durability.Step.Action;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Wraps a storage, counts the steps of some kinds, and lets something happen at one of them. */
final class Interruption {
  static final Set<Action> CHANGES = Set.of(Action.WRITE, Action.RENAME, Action.DELETE);
  static final String NO_SPACE = "No space left on device";

  /** What happens. */
  interface Event {
    void at(Step step) throws IOException;
  }

  /** No handler of the product's catches it, and the storage takes no call after it. */
  static final class Killed extends Error {
    private static final long serialVersionUID = 1;
  }

  private final Set<Action> counted;
  private final int number;
  private final Event event;
  private final List<Step> steps = new ArrayList<>();
  private volatile boolean killed;

  Interruption(Set<Action> counted, int number, Event event) {
    this.counted = counted;
    this.number = number;
    this.event = event;
  }

  /** Only counts. */
  static Interruption never(Set<Action> counted) {
    return new Interruption(counted, -1, step -> {});
  }

  /** The storage clears its own temporary file away, so a copy stands in for it. */
  static void kill(Step step) throws IOException {
    if (step.scratch().filter(file -> file.toString().endsWith(".tmp")).isPresent()) {
      Path scratch = step.scratch().get();
      Files.copy(scratch, scratch.resolveSibling("." + UUID.randomUUID() + ".tmp"));
    }
    throw new Killed();
  }

  /** Only half of the file fits. */
  static void runOutOfSpace(Step step) throws IOException {
    try (FileChannel file =
        FileChannel.open(step.scratch().orElseThrow(), StandardOpenOption.WRITE)) {
      file.truncate(file.size() / 2);
    }
    throw new IOException(NO_SPACE);
  }

  /** Those that were counted so far. */
  synchronized List<Step> steps() {
    return List.copyOf(steps);
  }

  synchronized boolean happened() {
    return steps.size() > number;
  }

  Storage around(Storage storage) {
    return (Storage)
        Proxy.newProxyInstance(
            Storage.class.getClassLoader(),
            new Class<?>[] {Storage.class},
            (proxy, method, arguments) -> {
              if (killed) {
                throw new Killed();
              }
              try {
                return method.invoke(storage, observed(method, arguments));
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private Object[] observed(Method method, Object[] arguments) throws IOException {
    String path = arguments != null && arguments[0] instanceof String text ? text : "some files";
    switch (method.getName()) {
      case "files", "fetch" -> reach(new Step(Action.READ, path, Optional.empty()));
      case "delete" -> reach(new Step(Action.DELETE, path, Optional.empty()));
      case "put", "putIfAbsent", "update" -> {
        reach(new Step(Action.WRITE, path, Optional.empty()));
        return new Object[] {path, observed(path, arguments[1])};
      }
      default -> {}
    }
    return arguments;
  }

  private Object observed(String path, Object writer) {
    if (writer instanceof Storage.Content content) {
      return (Storage.Content)
          scratch -> {
            content.writeTo(scratch);
            reach(new Step(Action.RENAME, path, Optional.of(scratch)));
          };
    }
    return (Storage.Update)
        scratch -> {
          Storage.Update.Outcome outcome = ((Storage.Update) writer).apply(scratch);
          if (outcome != Storage.Update.Outcome.UNCHANGED) {
            reach(new Step(Action.RENAME, path, Optional.of(scratch)));
          }
          return outcome;
        };
  }

  private synchronized void reach(Step step) throws IOException {
    if (counted.contains(step.action())) {
      steps.add(step);
      if (steps.size() - 1 == number) {
        try {
          event.at(step);
        } catch (Killed e) {
          killed = true;
          throw e;
        }
      }
    }
  }
}
