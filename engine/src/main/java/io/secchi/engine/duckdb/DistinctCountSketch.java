package io.secchi.engine.duckdb;

import io.secchi.table.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.OptionalLong;

/**
 * Counts different values in bounded memory, by the K smallest of their hashes (Bar-Yossef and
 * others, 2002). Hashes spread evenly, so if the Kth lies at the share h of their range, there are
 * about (K - 1) / h values. Only hashes below a cut are kept, and the cut does not enter the
 * result: the same values always give the same count, and a chart sees no noise.
 *
 * @param share the part of the hash range that is kept, up to 1
 */
record DistinctCountSketch(double share) {
  /** The standard error is 1 / sqrt(K) = 0.55%, so 3% is more than five of them. */
  static final int K = 32_768;

  private static final double RANGE = 0x1p64;

  /** A list cannot spill, so it is taken only where at most about so many rows pass the cut. */
  private static final int MOST_LISTED = 1 << 20;

  /** Keeps half as many hashes again as are needed, in case the guess is too high. */
  static DistinctCountSketch forAbout(double values) {
    return new DistinctCountSketch(Math.min(1, 1.5 * K / values));
  }

  /**
   * Guesses a column's different values from how often some of them repeat: n draws from D values
   * hit D (1 - e^(-n/D)) of them. It errs low, which costs memory but no second scan.
   */
  static double guess(long seen, long draws, double rows) {
    double surelySeen = seen - 2 * Math.sqrt(draws - seen + 1.0);
    double pool = Math.max(1, surelySeen);
    while (hits(pool * 1.05, (double) draws) < surelySeen) {
      pool *= 1.05;
    }
    return hits(pool, rows);
  }

  /**
   * An aggregate that gives the number of hashes kept, up to K, and the greatest of those.
   *
   * @param filters whether a FILTER leaves out the other hashes, which otherwise count as NULL
   */
  String sql(String value, DataType type, long rows, boolean filters) {
    // DuckDB folds the halves of a 128-bit value together, so that -1 and 0 have one hash.
    boolean wide = type.name().matches("U?HUGEINT|UUID|INTERVAL|DECIMAL\\((19|[23]\\d),.*");
    String hash = wide ? "hash(CAST(" + value + " AS VARCHAR))" : "hash(" + value + ")";
    BigInteger cut = new BigDecimal(share * RANGE).toBigInteger().subtract(BigInteger.ONE);
    String isKept = "%s <= CAST(%s AS UBIGINT) AND %s IS NOT NULL".formatted(hash, cut, value);
    String kept = filters ? hash : "CASE WHEN %s THEN %s END".formatted(isKept, hash);
    String filter = filters ? " FILTER (WHERE " + isKept + ")" : "";
    // DuckDB takes the K of min for a second value to tell the rows apart by, at twice the cost.
    String smallest =
        (share * (double) rows <= MOST_LISTED
                ? "list_sort(list_filter(list(DISTINCT %s)%s, lambda one: one IS NOT NULL), 'ASC')[:%d]"
                : "min(DISTINCT %1$s, %3$d)%2$s")
            .formatted(kept, filter, K);
    return "[CAST([coalesce(len(kept), 0), coalesce(kept[-1], 0)] AS DOUBLE[]) FOR kept IN [%s]][1]"
        .formatted(smallest);
  }

  /** Empty if the cut was too low. */
  OptionalLong count(double kept, double greatest) {
    if (kept >= K) {
      return OptionalLong.of(Math.max(K, Math.round((K - 1) / (greatest / RANGE))));
    }
    return share < 1 ? OptionalLong.empty() : OptionalLong.of((long) kept);
  }

  /** The sample to try after this one kept too few. */
  DistinctCountSketch widened(double kept) {
    return forAbout(Math.max(kept, 1) / share);
  }

  private static double hits(double pool, double draws) {
    return -pool * Math.expm1(-draws / pool);
  }
}
