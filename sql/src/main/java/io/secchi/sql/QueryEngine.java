package io.secchi.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.secchi.catalog.Lake;
import io.secchi.catalog.SecchiException;
import io.secchi.sql.cache.CacheDatabase;
import io.secchi.sql.cache.SidecarCache;
import io.secchi.sql.request.Argument;
import io.secchi.sql.request.Cancellation;
import io.secchi.sql.request.FinishedQuery;
import io.secchi.sql.request.Grants;
import io.secchi.sql.request.Limits;
import io.secchi.sql.request.Query;
import io.secchi.sql.request.Session;
import io.secchi.sql.run.Answers;
import io.secchi.sql.run.Batches;
import io.secchi.sql.run.Clock;
import io.secchi.sql.run.CompiledQuery;
import io.secchi.sql.run.EngineError;
import io.secchi.sql.run.Execution;
import io.secchi.sql.run.ResultShape;
import io.secchi.sql.run.Supervisor;
import io.secchi.sql.schema.Catalog;
import io.secchi.sql.schema.Need;
import io.secchi.sql.schema.Source;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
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

  @FunctionalInterface
  private interface Attempt<T> {
    T on(CacheDatabase database) throws SQLException, IOException;
  }

  /** A short limit for queries must not keep the server from starting. */
  private static final Duration WARM_UP_TIME = Duration.ofHours(1);

  private final EngineSettings settings;
  private final BufferAllocator memory;
  private final SidecarCache cache;
  private final QueryCompiler compiler;
  private final Supervisor supervisor;
  private final QueryLog log = new QueryLog();
  private final Answers answers = new Answers();

  /** A shape lives as long as the compiler remembers its query. */
  private final Cache<CompiledQuery, Map<Session.TypeSet, ResultShape>> shapes =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private QueryEngine(EngineSettings settings, BufferAllocator memory, SidecarCache cache)
      throws SQLException {
    this.settings = settings;
    this.memory = memory;
    this.cache = cache;
    compiler = new QueryCompiler(settings.limits());
    supervisor = new Supervisor(settings.limits());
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
    return wholeCatalog(clock(cancellation)).visibleTo(session.grants());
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
        () -> describeWithSamples(sql, session, clock(cancellation)));
  }

  /** The schema that {@link #run} will give, without running the query. */
  public Schema schema(Query query, Session session, Cancellation cancellation) {
    return logIfFailed(
        log.start(query, session), () -> shapeOf(query, session, clock(cancellation)).schema());
  }

  /** Starts a query, whose batches {@code resultMemory} will own. The caller closes the result. */
  public QueryResult run(
      Query query, Session session, BufferAllocator resultMemory, Cancellation cancellation) {
    QueryLog.Entry entry = log.start(query, session);
    Clock clock = clock(cancellation);
    return logIfFailed(
        entry,
        () -> {
          CompiledQuery compiled = compile(query, session, clock);
          ResultShape shape = shapeOf(compiled, session, clock);
          return attempt(
              compiled,
              shape.prefixLength(),
              compiled.plan().needs(),
              clock,
              database ->
                  new QueryResult(
                      shape.schema(),
                      answer(database, compiled, shape, session, resultMemory, clock),
                      failure -> explain(failure, database, compiled, shape.prefixLength()),
                      entry));
        });
  }

  /** Plans a query that nobody asked for, since the first plan takes most of a second. */
  public void warmUp() {
    Query typical =
        Query.of(
            "SELECT connector, count(*) FROM summary.quality_checks WHERE check_status = 'FAIL' GROUP BY 1 ORDER BY 2");
    ResultShape unused =
        shapeOf(typical, Session.DEFAULT, supervisor.clock(WARM_UP_TIME, new Cancellation()));
  }

  public Limits limits() {
    return settings.limits();
  }

  /** How many queries are inside DuckDB or wait for their client. */
  public int runningQueries() {
    return supervisor.running();
  }

  /** How many queries wait for a slot. */
  public int waitingQueries() {
    return supervisor.waiting();
  }

  /** Whether the cache holds the whole lake and is sound, so that no query waits for it. */
  public boolean isLoaded() {
    return cache.isLoaded();
  }

  /** When the lake was last seen whole, if an outage has left the answers behind it. */
  public Optional<Instant> behindSince() {
    return cache.behindSince();
  }

  @Override
  public void close() {
    try (compiler;
        cache) {
      supervisor.close();
    } catch (SQLException | IOException e) {
      throw SecchiException.unavailable("Cannot close the cache", e);
    }
  }

  private Batches answer(
      CacheDatabase database,
      CompiledQuery query,
      ResultShape shape,
      Session session,
      BufferAllocator resultMemory,
      Clock clock)
      throws SQLException, IOException {
    List<Need> complete =
        settings.skipUnreadable() || session.skipUnreadable() ? List.of() : query.completeNeeds();
    Optional<CacheDatabase.Snapshot> snapshot =
        database.snapshot().filter(unused -> query.isRepeatable());
    Answers.Question question = new Answers.Question(shape.sql(), complete);
    clock.cancellation().throwIfCancelled();
    Optional<Batches> known =
        snapshot.flatMap(rows -> answers.recall(question, rows, resultMemory));
    if (known.isPresent()) {
      return known.get();
    }
    Execution execution;
    try {
      execution = start(database, query, shape, complete, session.grants(), resultMemory, clock);
    } catch (SecchiException e) {
      // Why a sidecar cannot be read may be a value in it.
      throw e.category() == SecchiException.Category.UNREADABLE && !session.grants().values()
          ? SecchiException.unreadable(
              "This history would be incomplete, because a file cannot be read. diagnostics.problems names it.")
          : e;
    }
    // Only if no change came between does the query surely read that snapshot.
    return snapshot.isPresent() && snapshot.equals(database.snapshot())
        ? answers.recording(question, snapshot.get(), execution)
        : execution;
  }

  private Execution start(
      CacheDatabase database,
      CompiledQuery query,
      ResultShape shape,
      List<Need> complete,
      Grants grants,
      BufferAllocator resultMemory,
      Clock clock)
      throws SQLException, IOException {
    if (query.reads(Source.Fixed.QUERIES)) {
      database.setQueries(log.rows());
    }
    Execution execution = new Execution(supervisor.admit(database, query.setUp(), clock));
    try {
      execution.start(shape, complete, grants, resultMemory);
      return execution;
    } catch (SQLException | IOException | RuntimeException e) {
      execution.close();
      throw e;
    }
  }

  /** A result's types can depend on the arguments, so made-up ones stand in for them. */
  private Description describeWithSamples(String sql, Session session, Clock clock) {
    List<String> names =
        sql.contains("?") || sql.contains("$")
            ? supervisor.plan(clock, () -> compiler.parameters(sql))
            : List.of();
    if (names.isEmpty()) {
      return new Description(
          new Schema(List.of()), shapeOf(Query.of(sql), session, clock).schema());
    }
    CompiledQuery unbound =
        resolved(
            catalog -> supervisor.plan(clock, () -> compiler.compileUnbound(sql, session, catalog)),
            clock);
    List<Schema> candidates =
        bind(unbound, clock, connection -> ParameterTypes.candidates(names, unbound, connection));
    for (Schema parameters : candidates) {
      List<Argument> samples =
          parameters.getFields().stream().map(field -> Argument.sampleOf(field.getType())).toList();
      try {
        return new Description(
            parameters, shapeOf(new Query(sql, List.of(samples)), session, clock).schema());
      } catch (SecchiException unsuitable) {
        clock.cancellation().throwIfCancelled();
      }
    }
    // NULL suits nearly every place, so what fails now is most likely the query's own fault.
    List<Argument> nulls = Collections.nCopies(names.size(), Argument.NULL);
    return new Description(
        candidates.get(0), shapeOf(new Query(sql, List.of(nulls)), session, clock).schema());
  }

  private CompiledQuery compile(Query query, Session session, Clock clock) {
    CompiledQuery compiled =
        resolved(
            catalog ->
                compiler
                    .recall(query, session, catalog)
                    .orElseGet(
                        () ->
                            supervisor.plan(
                                clock, () -> compiler.compile(query, session, catalog))),
            clock);
    if (!compiled.isExplain()) {
      return compiled;
    }
    // A query that DuckDB would refuse has no plan worth showing.
    ResultShape unused = shapeOf(compiled, session, clock);
    return compile(QueryCompiler.explain(compiled), session, clock);
  }

  /** Compiles a query. It waits for error samples to be read only if it could mean their tables. */
  private CompiledQuery resolved(Function<Catalog, CompiledQuery> compile, Clock clock) {
    try {
      Optional<CompiledQuery> early =
          cache.partialCatalog().map(compile).filter(query -> !query.readsSamples());
      if (early.isPresent()) {
        return early.get();
      }
    } catch (SecchiException e) {
      if (e.category() != SecchiException.Category.NOT_FOUND) {
        throw e;
      }
    }
    return compile.apply(wholeCatalog(clock));
  }

  private Catalog wholeCatalog(Clock clock) {
    return loaded(clock, () -> cache.catalog(clock.cancellation()));
  }

  /** A cache that loads on demand does so for this query, which may then take any time. */
  private <T> T loaded(Clock clock, Supplier<T> wait) {
    if (!settings.cache().preload()) {
      return wait.get();
    }
    try (Clock.Span unused = clock.start(Clock.Phase.LOADING)) {
      return wait.get();
    }
  }

  private Clock clock(Cancellation cancellation) {
    return supervisor.clock(settings.limits().queryTime(), cancellation);
  }

  private ResultShape shapeOf(Query query, Session session, Clock clock) {
    return shapeOf(compile(query, session, clock), session, clock);
  }

  private ResultShape shapeOf(CompiledQuery query, Session session, Clock clock) {
    Map<Session.TypeSet, ResultShape> known =
        shapes.get(query, unused -> new ConcurrentHashMap<>());
    ResultShape shape = known.get(session.types());
    if (shape == null) {
      shape =
          bind(
              query,
              clock,
              connection ->
                  ResultShape.of(connection, query.printed().sql(), session.types(), memory));
      known.put(session.types(), shape);
    }
    return shape;
  }

  /** Has DuckDB look at a query without running it, for which no sidecar need be loaded. */
  private <T> T bind(CompiledQuery query, Clock clock, Supervisor.Step<T> step) {
    return attempt(
        query,
        0,
        Set.of(),
        clock,
        database -> supervisor.prepare(database, query.setUp(), clock, step));
  }

  /** Tries once more, on a new cache, if the cache itself was at fault. */
  private <T> T attempt(
      CompiledQuery query, int prefixLength, Set<Need> needs, Clock clock, Attempt<T> attempt) {
    for (boolean first = true; ; first = false) {
      CacheDatabase database = loaded(clock, () -> cache.await(needs, clock.cancellation()));
      try {
        return attempt.on(database);
      } catch (SQLException | IOException e) {
        SecchiException failure = explain(e, database, query, prefixLength);
        if (!first || !new EngineError(e).isDamage()) {
          throw failure;
        }
      }
    }
  }

  private SecchiException explain(
      Exception failure, CacheDatabase database, CompiledQuery query, int prefixLength) {
    EngineError error = new EngineError(failure);
    if (error.isDamage()) {
      cache.discard(database);
    }
    return error.explain(query, prefixLength);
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
