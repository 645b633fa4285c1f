package io.secchi.engine.duckdb;

/** A measurement needs more than was fetched of a table, or something that only DuckDB can do. */
final class NotFetchedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  NotFetchedException() {
    super(null, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
  }
}
