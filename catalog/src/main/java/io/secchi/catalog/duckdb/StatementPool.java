package io.secchi.catalog.duckdb;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Prepared statements that wait to be run again, each on a connection of its own. DuckDB takes
 * about as long to parse a small query as to answer it. Safe to share between threads.
 */
public final class StatementPool implements AutoCloseable {
  private final DuckDBConnection database;
  private final int capacity;

  /** The most recently used comes first. */
  private final Deque<Lease> idle = new ArrayDeque<>();

  private boolean closed;

  /** The caller closes the pool before {@code database}. */
  public StatementPool(DuckDBConnection database, int capacity) {
    this.database = database;
    this.capacity = capacity;
  }

  /**
   * A connection that has run the statements of {@code setUp}, and since then nothing that was
   * leased for another {@code sql}. The caller closes the lease.
   */
  public Lease lease(List<String> setUp, String sql) throws SQLException {
    Optional<Lease> kept = takeIdle(setUp, sql);
    if (kept.isPresent()) {
      return kept.get();
    }
    DuckDBConnection connection = (DuckDBConnection) database.duplicate();
    try {
      for (String statement : setUp) {
        DuckDb.execute(connection, statement);
      }
      return new Lease(connection, setUp, sql, null);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public synchronized void close() throws SQLException {
    closed = true;
    while (!idle.isEmpty()) {
      idle.remove().connection.close();
    }
  }

  private synchronized Optional<Lease> takeIdle(List<String> setUp, String sql) {
    for (Iterator<Lease> leases = idle.iterator(); leases.hasNext(); ) {
      Lease lease = leases.next();
      if (lease.sql.equals(sql) && lease.setUp.equals(setUp)) {
        leases.remove();
        return Optional.of(new Lease(lease.connection, setUp, sql, lease.statement));
      }
    }
    return Optional.empty();
  }

  /** Returns the lease for which there is no room. */
  private synchronized Optional<Lease> addIdle(Lease lease) {
    if (closed) {
      return Optional.of(lease);
    }
    idle.addFirst(lease);
    return idle.size() > capacity ? Optional.of(idle.removeLast()) : Optional.empty();
  }

  /** One statement and its connection, for one thread at a time. */
  public final class Lease implements AutoCloseable {
    private final DuckDBConnection connection;
    private final List<String> setUp;
    private final String sql;
    private @Nullable PreparedStatement statement;
    private boolean reusable;
    private boolean ended;

    private Lease(
        DuckDBConnection connection,
        List<String> setUp,
        String sql,
        @Nullable PreparedStatement statement) {
      this.connection = connection;
      this.setUp = setUp;
      this.sql = sql;
      this.statement = statement;
    }

    public DuckDBConnection connection() {
      return connection;
    }

    /** Prepares the statement, unless that has been done. It is the lease's to close. */
    public PreparedStatement statement() throws SQLException {
      if (statement == null) {
        statement = connection.prepareStatement(sql);
      }
      return statement;
    }

    /**
     * Says whether the pool gets the statement back, which by default it does not. A reusable
     * connection is in no transaction, and has no result open.
     */
    public void setReusable(boolean reusable) {
      this.reusable = reusable;
    }

    @Override
    public void close() throws SQLException {
      if (!ended) {
        ended = true;
        Optional<Lease> surplus = reusable ? addIdle(this) : Optional.of(this);
        if (surplus.isPresent()) {
          surplus.get().connection.close();
        }
      }
    }
  }
}
