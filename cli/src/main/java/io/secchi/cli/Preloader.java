package io.secchi.cli;

import io.secchi.catalog.Json;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.validate.schema.SchemaCheck;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.RootAllocator;
import org.slf4j.LoggerFactory;

/**
 * Loads the libraries that a command will need on another core, while its options and its config
 * are being read. The process must not exit in the middle of that.
 */
final class Preloader implements Runnable {
  private final List<String> arguments;

  private Preloader(List<String> arguments) {
    this.arguments = arguments;
  }

  static Thread startFor(String[] arguments) {
    Thread thread = new Thread(new Preloader(List.of(arguments)), "secchi-preloader");
    thread.start();
    return thread;
  }

  @Override
  public void run() {
    switch (arguments.isEmpty() ? "" : arguments.get(0)) {
      case "schema" -> SchemaCheck.preload();
      case "validate", "serve" -> loadEngine();
      case "measure" -> loadForLake();
      case "status" -> {
        if (arguments.contains("--lake")) {
          loadForLake();
        }
      }
      default -> {}
    }
  }

  private static void loadForLake() {
    loadEngine();
    new RootAllocator().close();
    String unused = Json.textOf(Map.of("", List.of(1, 0.5)));
  }

  private static void loadEngine() {
    DuckDb.loadLibrary();
    LoggerFactory.getILoggerFactory();
  }
}
