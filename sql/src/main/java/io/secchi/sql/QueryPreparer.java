package io.secchi.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.secchi.catalog.SecchiException;
import io.secchi.sql.QueryEngine.Description;
import io.secchi.sql.request.Argument;
import io.secchi.sql.request.Query;
import io.secchi.sql.request.Session;
import io.secchi.sql.run.Clock;
import io.secchi.sql.run.CompiledQuery;
import io.secchi.sql.run.ResultShape;
import io.secchi.sql.run.Supervisor;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/** Learns all that can be known of a query without running it: its SQL, parameters and shape. */
final class QueryPreparer {
  private final QueryCompiler compiler;
  private final CacheAccess cache;
  private final Supervisor supervisor;
  private final BufferAllocator memory;

  /** A shape lives as long as the compiler remembers its query. */
  private final Cache<CompiledQuery, Map<Session.TypeSet, ResultShape>> shapes =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  QueryPreparer(
      QueryCompiler compiler, CacheAccess cache, Supervisor supervisor, BufferAllocator memory) {
    this.compiler = compiler;
    this.cache = cache;
    this.supervisor = supervisor;
    this.memory = memory;
  }

  /** A result's types can depend on the arguments, so made-up ones stand in for them. */
  Description describe(String sql, Session session, Clock clock) {
    List<String> names =
        sql.contains("?") || sql.contains("$")
            ? supervisor.plan(clock, () -> compiler.parameters(sql))
            : List.of();
    if (names.isEmpty()) {
      return new Description(
          new Schema(List.of()), shapeOf(Query.of(sql), session, clock).schema());
    }
    CompiledQuery unbound =
        cache.resolved(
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

  CompiledQuery compile(Query query, Session session, Clock clock) {
    CompiledQuery compiled =
        cache.resolved(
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

  ResultShape shapeOf(Query query, Session session, Clock clock) {
    return shapeOf(compile(query, session, clock), session, clock);
  }

  ResultShape shapeOf(CompiledQuery query, Session session, Clock clock) {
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
    return cache.attempt(
        query,
        0,
        Set.of(),
        clock,
        database -> supervisor.prepare(database, query.setUp(), clock, step));
  }
}
