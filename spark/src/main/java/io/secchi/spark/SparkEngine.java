package io.secchi.spark;

import io.secchi.catalog.SecchiException;
import io.secchi.engine.Capability;
import io.secchi.engine.Engine;
import io.secchi.engine.FooterSchemaMapping;
import io.secchi.engine.Relation;
import io.secchi.engine.duckdb.DuckDbEngine;
import io.secchi.table.TableSnapshot;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Measures on a Spark cluster. This process reads the files' footers, and none of their rows. */
final class SparkEngine implements Engine {
  private final ClusterUrl url;
  private final DuckDbEngine layouts;

  /** A fork connects when it is first used, where a failure is that of one table. */
  private volatile @Nullable SparkConnectSession session;

  private SparkEngine(ClusterUrl url, DuckDbEngine layouts) {
    this.url = url;
    this.layouts = layouts;
  }

  static SparkEngine connect(ClusterUrl url) {
    SparkEngine engine = new SparkEngine(url, new DuckDbEngine());
    try {
      engine.session();
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  @Override
  public Relation open(TableSnapshot files, ZoneId zone) {
    FooterSchemaMapping layout = layouts.layout(files, zone);
    SparkConnectSession known = session;
    SparkConnectSession current = session();
    try {
      return new SparkRelation(current, layouts, files, layout, zone);
    } catch (SecchiException e) {
      // Between two runs of a watch, a session may expire and a cluster may restart.
      if (!current.equals(known) || !current.isLost()) {
        throw e;
      }
      return new SparkRelation(session(), layouts, files, layout, zone);
    }
  }

  @Override
  public String name() {
    return "spark";
  }

  @Override
  public Set<Capability> lacks() {
    return EnumSet.allOf(Capability.class);
  }

  @Override
  public Engine fork() {
    return new SparkEngine(url, layouts.fork());
  }

  @Override
  public double progress() {
    SparkConnectSession current = session;
    return current == null ? 0 : current.progress();
  }

  @Override
  public void close() {
    try (layouts) {
      endSession();
    }
  }

  private SparkConnectSession session() {
    SparkConnectSession current = session;
    if (current == null || current.isLost()) {
      endSession();
      current = SparkConnectSession.open(url);
      session = current;
    }
    return current;
  }

  private void endSession() {
    SparkConnectSession current = session;
    session = null;
    if (current != null) {
      current.close();
    }
  }
}
