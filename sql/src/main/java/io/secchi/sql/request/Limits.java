package io.secchi.sql.request;

import java.time.Duration;

/**
 * What one server lets its queries use. A refusal names the option of {@code serve} that is given
 * here.
 *
 * @param sqlBytes the length of a statement, in UTF-8 ({@code --max-sql-size})
 * @param nestingDepth of expressions and subqueries; a chain of AND or OR is one level ({@code
 *     --max-depth})
 * @param queryTime the time that the engine spends on one query ({@code --query-timeout}). Waiting
 *     for the client does not count.
 * @param runningQueries how many queries run at once ({@code --max-queries})
 * @param waitingQueries how many more may wait for a slot ({@code --max-waiting})
 * @param engineMemoryBytes DuckDB's memory; past it, DuckDB spills to the cache folder ({@code
 *     --engine-memory})
 */
public record Limits(
    int sqlBytes,
    int nestingDepth,
    Duration queryTime,
    int runningQueries,
    int waitingQueries,
    long engineMemoryBytes) {

  public static final Limits DEFAULT =
      new Limits(1 << 20, 200, Duration.ofSeconds(60), 16, 256, 1L << 30);

  public Limits withQueryTime(Duration time) {
    return new Limits(
        sqlBytes, nestingDepth, time, runningQueries, waitingQueries, engineMemoryBytes);
  }
}
