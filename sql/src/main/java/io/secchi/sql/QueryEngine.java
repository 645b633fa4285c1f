package io.secchi.sql;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.lake.LakeFolder;
import io.secchi.sql.cache.CacheDatabase;
import io.secchi.sql.cache.LoadProgress;
import io.secchi.sql.cache.SidecarCache;
import io.secchi.sql.plan.QueryPlan;
import io.secchi.sql.request.Cancellation;
import io.secchi.sql.request.FinishedQuery;
import io.secchi.sql.request.Query;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.request.Session;
import io.secchi.sql.request.SessionSettings;
import io.secchi.sql.run.BatchStream;
import io.secchi.sql.run.CompiledQuery;
import io.secchi.sql.run.QueryDeadline;
import io.secchi.sql.run.QueryRunner;
import io.secchi.sql.run.QueryScheduler;
import io.secchi.sql.run.ResultCache;
import io.secchi.sql.run.ResultSchema;
import io.secchi.sql.schema.Catalog;
import io.secchi.sql.schema.ScanDependency;
import io.secchi.sql.schema.TableRowSource;
import io.secchi.sql.syntax.SessionCommand;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Answers SQL about one lake. A query gets the answer that DuckDB gives for the same text over the
 * same rows, or a {@link SecchiException} that says why not. Safe to share between threads.
 */
public final class QueryEngine implements AutoCloseable {
  /** What a client learns of a query before it binds or runs it. */
  public record Description(Schema parameters, Schema result) {}

  /** A short limit for queries must not keep the server from starting. */
  private static final Duration WARM_UP_TIME = Duration.ofHours(1);

  private static final Schema NO_COLUMNS = new Schema(List.of());

  private final EngineSettings settings;
  private final SidecarCache cache;
  private final QueryCompiler compiler;
  private final QueryScheduler scheduler;
  private final QueryRunners runners;
  private final CacheAccess access;
  private final QueryPreparer preparer;
  private final QueryLog log = new QueryLog();
  private final ResultCache resultCache = new ResultCache();

  private QueryEngine(EngineSettings settings, BufferAllocator memory, SidecarCache cache)
      throws SQLException {
    this.settings = settings;
    this.cache = cache;
    compiler = new QueryCompiler(settings.limits());
    scheduler = new QueryScheduler(settings.limits());
    access = new CacheAccess(cache, settings.cache().preload());
    runners = new QueryRunners(scheduler, settings, memory);
    preparer = new QueryPreparer(compiler, access, scheduler, runners, memory);
  }

  /** Returns once it can answer. The caller closes the engine before {@code memory}. */
  public static QueryEngine open(Lake lake, EngineSettings settings, BufferAllocator memory) {
    try {
      return new QueryEngine(
          settings, memory, SidecarCache.open(lake, settings.cache(), settings.limits(), memory));
    } catch (SQLException e) {
      throw SecchiException.unavailable("Cannot start DuckDB", e);
    }
  }

  /** The tables that exist now, as far as the session may see them. */
  public Catalog catalog(Session session, Cancellation cancellation) {
    return access.wholeCatalog(deadline(session, cancellation)).visibleTo(session.grants());
  }

  /**
   * Has {@code listener} told of every query that ends from now on, and of every one that is
   * refused, also while it is only described. It runs on the query's thread, before its user hears
   * of a refusal.
   */
  public void onQueryEnd(Consumer<FinishedQuery> listener) {
    log.listen(listener);
  }

  /**
   * Makes pseudonyms from this secret, in place of a random one, so that engines that share it give
   * the same ones. Call it while no query runs.
   */
  public void usePseudonymKey(byte[] key) {
    compiler.usePseudonymKey(key);
  }

  /** Describes a query that may have parameters, without running it. */
  public Description describe(String sql, Session session, Cancellation cancellation) {
    return logIfFailed(
        log.start(Query.of(sql), session),
        () ->
            SessionCommand.parse(sql, limits()).isPresent()
                ? new Description(NO_COLUMNS, NO_COLUMNS)
                : preparer.describe(sql, session, deadline(session, cancellation)));
  }

  /** The schema that {@link #run} will give, without running the query. */
  public Schema schema(Query query, Session session, Cancellation cancellation) {
    return logIfFailed(
        log.start(query, session),
        () ->
            SessionCommand.parse(query.sql(), limits()).isPresent()
                ? NO_COLUMNS
                : preparer.shapeOf(query, session, deadline(session, cancellation)).schema());
  }

  /**
   * The settings that a session has after a statement such as {@code SET} or {@code COMMIT}; empty
   * for a query. The engine keeps no session. Whoever does, changes it and then runs the statement,
   * which {@link #run} refuses as long as it would change anything.
   */
  public Optional<SessionSettings> settingsAfter(
      Query statement, Session session, Cancellation cancellation) {
    return logIfFailed(
        log.start(statement, session), () -> apply(statement, session, cancellation));
  }

  /** Starts a query, whose batches {@code resultMemory} will own. The caller closes the result. */
  public QueryResult run(
      Query query, Session session, BufferAllocator resultMemory, Cancellation cancellation) {
    QueryLog.Entry entry = log.start(query, session);
    QueryDeadline deadline = deadline(session, cancellation);
    return logIfFailed(
        entry,
        () -> {
          Optional<SessionSettings> after = apply(query, session, cancellation);
          if (after.isPresent()) {
            if (!after.get().equals(session.settings())) {
              throw SecchiException.invalid(
                  "There is no session here to keep a setting. Name the schema, or write AT TIME ZONE, in the query.");
            }
            return QueryResult.empty(NO_COLUMNS, entry);
          }
          CompiledQuery compiled = preparer.compile(query, session, deadline);
          ResultSchema shape = preparer.shapeOf(compiled, session, deadline);
          return preparer.withDependencies(
              compiled,
              deadline,
              needs ->
                  access.attempt(
                      compiled,
                      shape.prefixLength(),
                      needs,
                      deadline,
                      database ->
                          new QueryResult(
                              shape.schema(),
                              answer(
                                  new QueryRunner.Context(database, compiled, deadline),
                                  compiled,
                                  shape,
                                  needs,
                                  session,
                                  resultMemory),
                              failure ->
                                  access.explain(failure, database, compiled, shape.prefixLength()),
                              entry)));
        });
  }

  /** Plans a query that nobody asked for, since the first plan takes most of a second. */
  public void warmUp() {
    Query typical =
        Query.of(
            "SELECT connector, count(*) FROM summary.quality_checks WHERE check_status = 'FAIL' GROUP BY 1 ORDER BY 2");
    QueryDeadline deadline =
        scheduler.deadline(WARM_UP_TIME, Session.DEFAULT.client(), new Cancellation());
    CompiledQuery compiled = preparer.compile(typical, Session.DEFAULT, deadline);
    ResultSchema unusedShape = preparer.shapeOf(compiled, Session.DEFAULT, deadline);
    QueryPlan unusedPlan = preparer.plan(compiled, deadline);
  }

  /**
   * A token that stays equal while the cached rows stay the same; empty in the moment in which they
   * change. It speaks of all connectors, so it is no user's to see.
   */
  public Optional<?> rowsVersion() {
    return cache.snapshot();
  }

  /** Has folders that this process wrote to read again, without waiting for the next sweep. */
  public void refresh(Collection<? extends LakeFolder> folders) {
    cache.refresh(folders);
  }

  public QueryLimits limits() {
    return settings.limits();
  }

  /** How many queries are inside DuckDB or wait for their client. */
  public int runningQueries() {
    return scheduler.running();
  }

  /** How many queries wait for a slot. */
  public int waitingQueries() {
    return scheduler.waiting();
  }

  /** Whether the cache holds the whole lake and is sound, so that no query waits for it. */
  public boolean isLoaded() {
    return cache.isLoaded();
  }

  /** How much of the lake the cache has loaded since the engine was opened. */
  public LoadProgress loadProgress() {
    return cache.loadProgress();
  }

  /** When the lake was last seen whole, if an outage has left the answers behind it. */
  public Optional<Instant> behindSince() {
    return cache.behindSince();
  }

  @Override
  public void close() {
    try (compiler;
        cache;
        runners) {
      scheduler.close();
    } catch (SQLException | IOException e) {
      throw SecchiException.unavailable("Cannot close the cache", e);
    }
  }

  private Optional<SessionSettings> apply(
      Query statement, Session session, Cancellation cancellation) {
    return SessionCommand.parse(statement.sql(), limits())
        .map(command -> apply(command, session, cancellation));
  }

  private SessionSettings apply(
      SessionCommand command, Session session, Cancellation cancellation) {
    if (command instanceof SessionCommand.SetTimeZone set) {
      return session.settings().withTimeZone(compiler.timeZone(set.zone()));
    }
    if (command instanceof SessionCommand.SetSearchPath set) {
      Catalog visible = catalog(session, cancellation);
      return session
          .settings()
          .withSearchPath(
              set.entries().stream()
                  .map(entry -> visible.schemaAt(entry).orElse(SessionSettings.DEFAULT.schema()))
                  .distinct()
                  .toList());
    }
    return command instanceof SessionCommand.ResetAll
        ? SessionSettings.DEFAULT
        : session.settings();
  }

  private BatchStream answer(
      QueryRunner.Context context,
      CompiledQuery query,
      ResultSchema shape,
      Set<ScanDependency> dependencies,
      Session session,
      BufferAllocator resultMemory)
      throws SQLException, IOException {
    CacheDatabase database = context.database();
    List<ScanDependency> complete =
        settings.skipUnreadable() || session.skipUnreadable()
            ? List.of()
            : dependencies.stream().filter(ScanDependency::complete).toList();
    Optional<CacheDatabase.Snapshot> snapshot =
        database.snapshot().filter(unused -> query.isRepeatable());
    ResultCache.Key key = new ResultCache.Key(shape.sql(), query.setUp(), complete);
    context.deadline().cancellation().throwIfCancelled();
    Optional<BatchStream> known =
        snapshot.flatMap(rows -> resultCache.get(key, rows, resultMemory));
    if (known.isPresent()) {
      return known.get();
    }
    if (query.reads(TableRowSource.Fixed.QUERIES)) {
      database.setQueries(log.rows());
    }
    BatchStream execution;
    try {
      execution = runners.start(context, query, shape, complete, session, resultMemory);
    } catch (SecchiException e) {
      // Why a sidecar cannot be read may be a value in it.
      if (e.category() == SecchiException.Category.UNREADABLE && !session.grants().values()) {
        throw SecchiException.unreadable(
            "This history would be incomplete, because a file cannot be read. diagnostics.problems names it.");
      }
      throw e;
    }
    // Only if no change came between does the query surely read that snapshot.
    return snapshot.isPresent() && snapshot.equals(database.snapshot())
        ? resultCache.recording(key, snapshot.get(), execution)
        : execution;
  }

  private QueryDeadline deadline(Session session, Cancellation cancellation) {
    return scheduler.deadline(settings.limits().queryTime(), session.client(), cancellation);
  }

  private static <T> T logIfFailed(QueryLog.Entry entry, Supplier<T> work) {
    try {
      return work.get();
    } catch (SecchiException e) {
      entry.end(0, e);
      throw e;
    } catch (RuntimeException e) {
      entry.end(
          0, new SecchiException(SecchiException.Category.UNAVAILABLE, "The server failed.", e));
      throw e;
    }
  }
}
