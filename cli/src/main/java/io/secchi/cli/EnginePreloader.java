package io.secchi.cli;

import io.secchi.catalog.Json;
import io.secchi.catalog.duckdb.DuckDb;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.memory.RootAllocator;
import org.slf4j.LoggerFactory;

/** Loads DuckDB on another core, while the command line and the config are being read. */
final class EnginePreloader implements Runnable {
  private static final Set<String> COMMANDS = Set.of("validate", "measure", "serve");

  private final Thread thread = new Thread(this, "secchi-preloader");
  private final String command;

  private EnginePreloader(String command) {
    this.command = command;
  }

  /** Does nothing for a command that may not need DuckDB. */
  static EnginePreloader startFor(String[] arguments) {
    EnginePreloader preloader = new EnginePreloader(arguments.length > 0 ? arguments[0] : "");
    if (COMMANDS.contains(preloader.command)
        || (preloader.command.equals("status") && List.of(arguments).contains("--lake"))) {
      preloader.thread.start();
    }
    return preloader;
  }

  @Override
  public void run() {
    DuckDb.loadLibrary();
    LoggerFactory.getILoggerFactory();
    if (command.equals("measure") || command.equals("status")) {
      // Each of these is slow only the first time.
      new RootAllocator().close();
      String unused = Json.textOf(Map.of("", List.of(1, 0.5)));
    }
  }

  /** A process must not exit while it loads a native library. */
  void await() throws InterruptedException {
    thread.join();
  }
}
