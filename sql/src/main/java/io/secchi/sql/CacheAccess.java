package io.secchi.sql;

import io.secchi.catalog.SecchiException;
import io.secchi.sql.cache.CacheDatabase;
import io.secchi.sql.cache.SidecarCache;
import io.secchi.sql.run.CompiledQuery;
import io.secchi.sql.run.DuckDbError;
import io.secchi.sql.run.QueryDeadline;
import io.secchi.sql.schema.Catalog;
import io.secchi.sql.schema.ScanDependency;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** How a query reaches the cache: it waits for what it needs, and has a damaged cache made anew. */
record CacheAccess(SidecarCache cache, boolean preload) {
  @FunctionalInterface
  interface Attempt<T> {
    T on(CacheDatabase database) throws SQLException, IOException;
  }

  /** Compiles a query. It waits for error samples to be read only if it could mean their tables. */
  CompiledQuery resolved(Function<Catalog, CompiledQuery> compile, QueryDeadline deadline) {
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
    return compile.apply(wholeCatalog(deadline));
  }

  boolean holds(Set<ScanDependency> dependencies) {
    return cache.holds(dependencies);
  }

  Catalog wholeCatalog(QueryDeadline deadline) {
    return loaded(deadline, () -> cache.catalog(deadline.cancellation()));
  }

  /** Tries once more, on a new cache, if the cache itself was at fault. */
  <T> T attempt(
      CompiledQuery query,
      int prefixLength,
      Set<ScanDependency> dependencies,
      QueryDeadline deadline,
      Attempt<T> attempt) {
    for (boolean first = true; ; first = false) {
      CacheDatabase database =
          loaded(deadline, () -> cache.await(dependencies, deadline.cancellation()));
      try {
        return attempt.on(database);
      } catch (SQLException | IOException e) {
        SecchiException failure = explain(e, database, query, prefixLength);
        if (!first || !new DuckDbError(e).isDamage()) {
          throw failure;
        }
      }
    }
  }

  SecchiException explain(
      Exception failure, CacheDatabase database, CompiledQuery query, int prefixLength) {
    DuckDbError error = new DuckDbError(failure);
    if (error.isDamage()) {
      cache.discard(database);
    }
    return error.explain(query, prefixLength);
  }

  /** A cache that loads on demand does so for this query, which may then take any time. */
  private <T> T loaded(QueryDeadline deadline, Supplier<T> wait) {
    if (!preload) {
      return wait.get();
    }
    try (QueryDeadline.Span unused = deadline.start(QueryDeadline.Phase.LOADING)) {
      return wait.get();
    }
  }
}
