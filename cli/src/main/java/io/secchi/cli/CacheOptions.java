package io.secchi.cli;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TerminalText;
import io.secchi.catalog.lake.Lake;
import io.secchi.measure.config.ConfiguredTableOwners;
import io.secchi.sql.EngineSettings;
import io.secchi.sql.cache.CacheSettings;
import io.secchi.sql.cache.ConfiguredTables;
import io.secchi.sql.cache.StateSnapshot;
import io.secchi.sql.request.QueryLimits;
import java.time.Duration;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where an engine keeps its cache and finds the configs, and how long it may work on a query. */
final class CacheOptions {
  private static final Logger LOG = LoggerFactory.getLogger(CacheOptions.class);

  @Mixin CacheFolderOption cacheFolder;
  @Mixin ConfigOption config;

  @Option(
      names = "--query-timeout",
      paramLabel = "TIME",
      description = "The longest that a query may run. Default: 60s.")
  Duration queryTimeout = QueryLimits.DEFAULT.queryTime();

  /** For an engine that loads the whole lake and follows it. */
  EngineSettings forServing(
      Lake lake, LimitOptions limits, Duration sweepInterval, boolean skipUnreadable) {
    CacheSettings cache = cache(lake, sweepInterval, /* preload= */ true);
    return new EngineSettings(
        cache, limits.ofEngine(queryTimeout), skipUnreadable, /* usesWorkers= */ true);
  }

  /** For an engine that loads only what it is asked about. */
  EngineSettings onDemand(Lake lake, boolean skipUnreadable) {
    CacheSettings cache = cache(lake, CacheSettings.DEFAULT_SWEEP_INTERVAL, /* preload= */ false);
    return new EngineSettings(
        cache, QueryLimits.DEFAULT.withQueryTime(queryTimeout), skipUnreadable);
  }

  /** For a command that needs no engine. */
  <T> T readCurrentState(Lake lake, BufferAllocator memory, Function<StateSnapshot, T> reader) {
    return StateSnapshot.read(lake, cacheFolder.folder(), configured(lake), memory, reader);
  }

  private CacheSettings cache(Lake lake, Duration sweepInterval, boolean preload) {
    return new CacheSettings(cacheFolder.folder(), sweepInterval, preload, configured(lake));
  }

  private ConfiguredTables configured(Lake lake) {
    return new ConfiguredTableOwners(config.configFolder(lake), CacheOptions::warn)::read;
  }

  private static void warn(SecchiException error) {
    LOG.warn(
        "summary.table_status may lack tables that were never measured. {}",
        TerminalText.line(error.getMessage()));
  }
}
