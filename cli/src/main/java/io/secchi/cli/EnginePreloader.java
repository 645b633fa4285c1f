package io.secchi.cli;

import io.secchi.catalog.duckdb.DuckDb;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Loads DuckDB on another core, while the command line and the config are being read. */
final class EnginePreloader implements Runnable {
  private static final Set<String> COMMANDS = Set.of("validate", "measure", "serve");

  private final Thread thread = new Thread(this, "secchi-preloader");

  private EnginePreloader() {}

  /** Does nothing for a command that may not need DuckDB. */
  static EnginePreloader startFor(String[] arguments) {
    EnginePreloader preloader = new EnginePreloader();
    if (arguments.length > 0 && COMMANDS.contains(arguments[0])) {
      preloader.thread.start();
    }
    return preloader;
  }

  @Override
  public void run() {
    DuckDb.loadLibrary();
    LoggerFactory.getILoggerFactory();
  }

  /** A process must not exit while it loads a native library. */
  void await() throws InterruptedException {
    thread.join();
  }
}
