package io.secchi.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.secchi.catalog.SecchiException;
import io.secchi.sql.QueryEngine.Description;
import io.secchi.sql.plan.QueryPlan;
import io.secchi.sql.request.Query;
import io.secchi.sql.request.QueryArgument;
import io.secchi.sql.request.Session;
import io.secchi.sql.run.BatchStream;
import io.secchi.sql.run.CompiledQuery;
import io.secchi.sql.run.QueryDeadline;
import io.secchi.sql.run.QueryRunner;
import io.secchi.sql.run.QueryScheduler;
import io.secchi.sql.run.ResultSchema;
import io.secchi.sql.schema.Catalog;
import io.secchi.sql.schema.ScanDependency;
import io.secchi.sql.syntax.PivotValues;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/** Learns a query's SQL, parameters and shape. It reads no rows, but for the values of a pivot. */
final class QueryPreparer {
  private interface Binding<T> {
    T by(QueryRunner runner, QueryRunner.Context context) throws SQLException, IOException;
  }

  private final QueryCompiler compiler;
  private final CacheAccess cache;
  private final QueryScheduler scheduler;
  private final QueryRunners runners;
  private final BufferAllocator memory;

  /** A shape lives as long as the compiler remembers its query. */
  private final Cache<CompiledQuery, Map<Session.TypeSet, ResultSchema>> shapes =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  /** So does what its plan depends on. */
  private final Cache<CompiledQuery, Set<ScanDependency>> planned =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  QueryPreparer(
      QueryCompiler compiler,
      CacheAccess cache,
      QueryScheduler scheduler,
      QueryRunners runners,
      BufferAllocator memory) {
    this.runners = runners;
    this.compiler = compiler;
    this.cache = cache;
    this.scheduler = scheduler;
    this.memory = memory;
  }

  /** A result's types can depend on the arguments, so made-up ones stand in for them. */
  Description describe(String sql, Session session, QueryDeadline deadline) {
    List<String> names =
        sql.contains("?") || sql.contains("$")
            ? scheduler.plan(deadline, () -> compiler.parameters(sql))
            : List.of();
    if (names.isEmpty()) {
      return new Description(
          new Schema(List.of()), shapeOf(Query.of(sql), session, deadline).schema());
    }
    CompiledQuery unbound =
        cache.resolved(
            catalog ->
                scheduler.plan(deadline, () -> compiler.compileUnbound(sql, session, catalog)),
            deadline);
    List<String> types =
        bind(
            unbound,
            session,
            deadline,
            (runner, context) ->
                runner.parameterTypes(context, unbound.printed().sql(), names.size()));
    List<Schema> candidates =
        ParameterTypeInference.candidates(names, plan(unbound, deadline), types);
    for (Schema parameters : candidates) {
      List<QueryArgument> samples =
          parameters.getFields().stream()
              .map(field -> QueryArgument.sampleOf(field.getType()))
              .toList();
      try {
        return new Description(
            parameters, shapeOf(new Query(sql, List.of(samples)), session, deadline).schema());
      } catch (SecchiException unsuitable) {
        deadline.cancellation().throwIfCancelled();
      }
    }
    // NULL suits nearly every place, so what fails now is most likely the query's own fault.
    List<QueryArgument> nulls = Collections.nCopies(names.size(), QueryArgument.NULL);
    return new Description(
        candidates.get(0), shapeOf(new Query(sql, List.of(nulls)), session, deadline).schema());
  }

  CompiledQuery compile(Query query, Session session, QueryDeadline deadline) {
    CompiledQuery compiled =
        compileWithPivots(inUsablePrecision(query, session, deadline), session, deadline);
    if (!compiled.isExplain()) {
      return compiled;
    }
    // A query that DuckDB would refuse has no plan worth showing.
    ResultSchema unused = shapeOf(compiled, session, deadline);
    return compile(QueryCompiler.explain(compiled, plan(compiled, deadline)), session, deadline);
  }

  ResultSchema shapeOf(Query query, Session session, QueryDeadline deadline) {
    return shapeOf(compile(query, session, deadline), session, deadline);
  }

  ResultSchema shapeOf(CompiledQuery query, Session session, QueryDeadline deadline) {
    Map<Session.TypeSet, ResultSchema> known =
        shapes.get(query, unused -> new ConcurrentHashMap<>());
    ResultSchema shape = known.get(session.types());
    if (shape == null) {
      String sql = query.printed().sql();
      shape =
          bind(
              query,
              session,
              deadline,
              (runner, context) -> runner.describe(context, sql, session.types()));
      known.put(session.types(), shape);
    }
    return shape;
  }

  QueryPlan plan(CompiledQuery query, QueryDeadline deadline) {
    return scheduler.plan(deadline, query.planner());
  }

  /**
   * Starts {@code reading} with the sidecars that a query depends on. Calcite is asked which those
   * are only if it matters: when some sidecars of the query's tables are not loaded, or unreadable.
   */
  <T> T withDependencies(
      CompiledQuery query, QueryDeadline deadline, Function<Set<ScanDependency>, T> reading) {
    Set<ScanDependency> dependencies = planned.getIfPresent(query);
    if (dependencies != null) {
      return reading.apply(dependencies);
    }
    if (cache.holds(query.wholeTables())) {
      try {
        return reading.apply(query.wholeTables());
      } catch (SecchiException e) {
        if (e.category() != SecchiException.Category.UNREADABLE) {
          throw e;
        }
      }
    }
    dependencies = plan(query, deadline).dependencies();
    planned.put(query, dependencies);
    return reading.apply(dependencies);
  }

  /** DuckDB compares no nanoseconds with the catalog's timestamps, which have microseconds. */
  private Query inUsablePrecision(Query query, Session session, QueryDeadline deadline) {
    Query coarser = query.inMicroseconds();
    if (coarser.equals(query)) {
      return query;
    }
    try {
      ResultSchema unused = shapeOf(compileWithPivots(query, session, deadline), session, deadline);
      return query;
    } catch (SecchiException e) {
      if (e.category() != SecchiException.Category.INVALID) {
        throw e;
      }
      return coarser;
    }
  }

  private CompiledQuery compileWithPivots(Query query, Session session, QueryDeadline deadline) {
    PivotValues pivots = PivotValues.NONE;
    CompiledQuery compiled = recallOrCompile(query, pivots, session, deadline);
    while (compiled.findsPivotValues()) {
      pivots = pivots.plus(pivotValues(compiled, session, deadline));
      compiled = recallOrCompile(query, pivots, session, deadline);
    }
    return compiled;
  }

  private CompiledQuery recallOrCompile(
      Query query, PivotValues pivots, Session session, QueryDeadline deadline) {
    Function<Catalog, CompiledQuery> anew =
        catalog ->
            scheduler.plan(deadline, () -> compiler.compile(query, pivots, session, catalog));
    return cache.resolved(
        now -> compiler.recall(query, pivots, session, now).orElseGet(() -> anew.apply(now)),
        deadline);
  }

  /** Whether the files behind them are all readable is checked when the pivot itself runs. */
  private List<String> pivotValues(CompiledQuery finding, Session session, QueryDeadline deadline) {
    ResultSchema shape = shapeOf(finding, session, deadline);
    CacheAccess.Attempt<List<String>> read =
        database -> {
          QueryRunner.Context context = new QueryRunner.Context(database, finding, deadline);
          try (BatchStream batches =
              runners.start(context, finding, shape, List.of(), session, memory)) {
            return texts(batches, shape.schema());
          }
        };
    return withDependencies(
        finding,
        deadline,
        needs -> cache.attempt(finding, shape.prefixLength(), needs, deadline, read));
  }

  /** All values of a result that has one column, of text without NULLs. */
  private List<String> texts(BatchStream batches, Schema schema) throws SQLException, IOException {
    List<String> texts = new ArrayList<>();
    long bytes = 0;
    try (VectorSchemaRoot rows = VectorSchemaRoot.create(schema, memory)) {
      for (Optional<ArrowRecordBatch> next = batches.next();
          next.isPresent();
          next = batches.next()) {
        try (ArrowRecordBatch batch = next.get()) {
          new VectorLoader(rows).load(batch);
        }
        FieldVector column = rows.getVector(0);
        bytes += column.getBufferSize();
        if (bytes > PivotValues.MOST_BYTES) {
          throw SecchiException.limit(
              "The values are longer than the limit of %d bytes for the names of columns."
                  .formatted(PivotValues.MOST_BYTES));
        }
        for (int row = 0; row < column.getValueCount(); row++) {
          texts.add(column.getObject(row).toString());
        }
      }
    }
    return texts;
  }

  /** Has DuckDB look at a query without running it, for which no sidecar need be loaded. */
  private <T> T bind(
      CompiledQuery query, Session session, QueryDeadline deadline, Binding<T> step) {
    CacheAccess.Attempt<T> prepare =
        db -> step.by(runners.toBind(query, session), new QueryRunner.Context(db, query, deadline));
    return cache.attempt(query, 0, Set.of(), deadline, prepare);
  }
}
