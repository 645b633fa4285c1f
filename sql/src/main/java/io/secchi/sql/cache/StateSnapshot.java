package io.secchi.sql.cache;

import io.secchi.catalog.duckdb.ArrowResults;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.summary.CurrentStateTable;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.schema.BuiltInTables;
import io.secchi.sql.schema.CatalogTable;
import io.secchi.sql.schema.TableRowSource;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.duckdb.DuckDBConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The current state of a lake at one instant, for a command that asks nothing else. Its queries are
 * Secchi's own, and see only the status, the findings, the open incidents, the health and the
 * problems.
 *
 * <p>It reads every sidecar, as the engine's cache does. But it has a cache of its own, which keeps
 * only what the state is derived from, and it neither follows the lake nor plans a query.
 */
public final class StateSnapshot {
  private static final Logger LOG = LoggerFactory.getLogger(StateSnapshot.class);
  private static final int BATCH_ROWS = 4096;

  /** Carries a failure of the cache through the caller's work. */
  private static final class QueryFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    QueryFailed(Exception cause) {
      super(cause);
    }
  }

  private final DuckDBConnection connection;
  private final BufferAllocator memory;

  private StateSnapshot(DuckDBConnection connection, BufferAllocator memory) {
    this.connection = connection;
    this.memory = memory;
  }

  /**
   * Brings the cache in {@code directory} up to date, and has {@code reader} query it. If the cache
   * turns out to be damaged, it is made anew and the reader starts over.
   */
  public static <T> T read(
      Lake lake,
      Path directory,
      ConfiguredTables configured,
      BufferAllocator memory,
      Function<StateSnapshot, T> reader) {
    ChangeDetector.Factory detectors =
        lake.storage().isLocal()
            ? SingleSweepDetector.start(lake)
            : cached -> ChangeDetector.of(lake, cached);
    try (LockedCacheFolder slot =
        LockedCacheFolder.acquire(directory, CacheContent.CURRENT_STATE.key(lake))) {
      for (boolean first = true; ; first = false) {
        Path folder = first ? slot.currentGeneration() : slot.newGeneration();
        try (CacheDatabase database =
                CacheDatabase.openForOwnQueries(folder, QueryLimits.DEFAULT, memory);
            DuckDBConnection connection = database.connect()) {
          CacheSynchronizer cache =
              new CacheSynchronizer(lake, database, CacheContent.CURRENT_STATE, detectors, memory);
          // The other cores decode. A thread that waits for another's insert would spin on its own.
          DuckDb.execute(connection, "SET threads = 1");
          load(cache);
          DuckDb.execute(connection, "RESET threads");
          cache.updateCurrentState(configured);
          DuckDb.execute(connection, views());
          return reader.apply(new StateSnapshot(connection, memory));
        } catch (SQLException | QueryFailed e) {
          if (!first) {
            throw LockedCacheFolder.cannotKeep(directory, e);
          }
          LOG.warn("The cache is damaged, and is being made anew.");
          LOG.debug("The cache could not be read", e);
        }
      }
    } catch (IOException | SQLException e) {
      throw LockedCacheFolder.cannotKeep(directory, e);
    }
  }

  /** Gives {@code reader} the schema, and its result each batch in turn. */
  public void query(String sql, Function<Schema, Consumer<VectorSchemaRoot>> reader) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql);
        ArrowReader batches = ArrowResults.reader(result, memory, BATCH_ROWS)) {
      ArrowResults.forEach(batches, reader.apply(batches.getVectorSchemaRoot().getSchema()));
    } catch (SQLException | IOException e) {
      throw new QueryFailed(e);
    }
  }

  private static void load(CacheSynchronizer cache) throws IOException, SQLException {
    while (!cache.neverLoaded().isEmpty()) {
      if (cache.isCutOff()) {
        throw cache.lag().orElseThrow().refusal();
      }
      if (!cache.update(folder -> true)) {
        // The folders that are left have changed under the reader.
        cache.poll();
      }
    }
  }

  private static String views() {
    StringJoiner statements = new StringJoiner("; ").add("USE " + CacheTables.IN_MEMORY);
    for (CatalogTable table : BuiltInTables.ALL) {
      if (table.source() instanceof TableRowSource.State
          || table.source() == TableRowSource.Fixed.HEALTH
          || table.source() == TableRowSource.Fixed.PROBLEMS) {
        statements.add("CREATE SCHEMA IF NOT EXISTS " + table.schema());
        boolean isIncidents =
            table.source().equals(new TableRowSource.State(CurrentStateTable.INCIDENTS));
        statements.add(
            "CREATE VIEW %s.%s AS %s%s"
                .formatted(
                    table.schema(),
                    table.name(),
                    CacheTables.query(table),
                    isIncidents ? " WHERE resolved_at IS NULL" : ""));
      }
    }
    return statements.toString();
  }
}
