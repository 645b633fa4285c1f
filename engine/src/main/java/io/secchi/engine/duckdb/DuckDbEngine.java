package io.secchi.engine.duckdb;

import io.secchi.engine.Engine;
import io.secchi.engine.FooterSchemaMapping;
import io.secchi.engine.Relation;
import io.secchi.table.TableSnapshot;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Measures with an embedded DuckDB, in bounded memory: what does not fit spills to disk. */
public final class DuckDbEngine implements Engine {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final long MEMORY_PER_THREAD = 256 << 20;

  /** Forks measure small tables only. */
  private static final long MEMORY_OF_FORKS = 1 << 30;

  /** Without these, a join of a config's query may become a product of its tables. */
  static final Set<String> JOIN_OPTIMIZERS =
      Set.of("filter_pushdown", "join_order", "build_side_probe_side");

  private static final String DISABLED_OPTIMIZERS =
      // These answer from footer statistics, which leave out NaN and may be stale.
      "statistics_propagation,filter_pushdown,join_filter_pushdown,row_group_pruner,"
          // These could put the table's own rows, and not the keys it looks up, in a hash table.
          + "join_order,build_side_probe_side,"
          // These copy all rows aside, and then read the copy once for each DISTINCT aggregate.
          + "distinct_aggregate_rewrite,common_subplan";

  private final DuckDbSession session;
  private final DuckDbMemory memory;
  private final Consumer<String> scans;
  private final boolean fetchesSmallTables;

  /** The database of the forks, once there is one. */
  private @Nullable DuckDbSession forked;

  /** Sizes itself from the machine, and spills under the Java temporary folder. */
  public DuckDbEngine() {
    this(DuckDbMemory.ofMachine());
  }

  public DuckDbEngine(DuckDbMemory memory) {
    this(memory, query -> {}, true);
  }

  /** Tells {@code scans} each statement that reads rows. */
  DuckDbEngine(Consumer<String> scans, boolean fetchesSmallTables) {
    this(DuckDbMemory.ofMachine(), scans, fetchesSmallTables);
  }

  private DuckDbEngine(DuckDbMemory memory, Consumer<String> scans, boolean fetchesSmallTables) {
    this(start(memory.threads(), memory, false, scans), memory, scans, fetchesSmallTables);
  }

  /** A session whose answers never rest on footer statistics. */
  static DuckDbSession start(int leastMemoryMib, boolean keepsOrder, Consumer<String> scans) {
    DuckDbMemory memory =
        new DuckDbMemory(Math.max((long) leastMemoryMib << 20, CORES * MEMORY_PER_THREAD));
    return start(CORES, memory, keepsOrder, scans);
  }

  private static DuckDbSession start(
      int threads, DuckDbMemory memory, boolean keepsOrder, Consumer<String> scans) {
    return DuckDbSession.start(
        Map.of(
            "threads",
            Integer.toString(threads),
            "memory_limit",
            memory.bytes() + "B",
            "disabled_optimizers",
            DISABLED_OPTIMIZERS,
            "preserve_insertion_order",
            Boolean.toString(keepsOrder),
            // It knows a file by its time to the second, and a load may rewrite one sooner.
            "enable_external_file_cache",
            "false"),
        scans);
  }

  private DuckDbEngine(
      DuckDbSession session,
      DuckDbMemory memory,
      Consumer<String> scans,
      boolean fetchesSmallTables) {
    this.fetchesSmallTables = fetchesSmallTables;
    this.memory = memory;
    this.session = session;
    this.scans = scans;
  }

  @Override
  public Relation open(TableSnapshot files, ZoneId zone) {
    DuckDbRelation table = new DuckDbRelation(session, files, zone, OpenFiles.Access.COLUMNS);
    return fetchesSmallTables ? table.fetchedIfSmall() : table;
  }

  /**
   * Reads the files' footers and no row, for an engine that runs elsewhere. The caller closes it.
   */
  public FooterSchemaMapping layout(TableSnapshot files, ZoneId zone) {
    return new DuckDbSchemaMapping(session, files, zone);
  }

  /**
   * The tables that a check's query names. None is opened.
   *
   * @throws SecchiException if the text is no query or reads anything but tables
   */
  public List<String> tablesOf(String sql) {
    return new TableQuery(session, sql).tables();
  }

  /** Forks share a database with no worker threads, since a caller spins while it waits for one. */
  @Override
  public synchronized DuckDbEngine fork() {
    if (forked == null) {
      forked = start(1, memory.atMost(MEMORY_OF_FORKS), false, scans);
    }
    return new DuckDbEngine(forked.fork(), memory, scans, fetchesSmallTables);
  }

  @Override
  public String name() {
    return "duckdb";
  }

  @Override
  public double progress() {
    return session.progress();
  }

  @Override
  public synchronized void close() {
    try (session) {
      if (forked != null) {
        forked.close();
      }
    }
  }
}
