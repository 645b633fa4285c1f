package io.secchi.sql.cache;

import io.secchi.catalog.LakeLayout;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.table.Problems.Problem;
import io.secchi.catalog.table.Row;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * An outage of the lake's storage has left the cache behind.
 *
 * @param since when the lake was last seen whole
 * @param cause a sentence
 * @param lasts false once the storage answers again, while the cache catches up
 */
record CacheLag(Instant since, String cause, boolean lasts) {
  CacheLag ended() {
    return new CacheLag(since, cause, false);
  }

  Row problem() {
    return ProblemRows.above(
        LakeLayout.CATALOG,
        null,
        Problem.BEHIND,
        "Answers come from the cache, and lack what has changed since %s. %s"
            .formatted(since.truncatedTo(ChronoUnit.SECONDS), cause));
  }

  /** For a query that needs what the outage has kept out of the cache. */
  SecchiException refusal() {
    return SecchiException.unavailable(
        "The cache does not hold all that this query needs yet. " + cause);
  }
}
