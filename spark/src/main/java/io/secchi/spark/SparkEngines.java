package io.secchi.spark;

import io.secchi.measure.engine.Engine;
import io.secchi.measure.engine.RemoteEngines;

/** Connects to {@code sc://} URLs. */
public final class SparkEngines implements RemoteEngines {
  @Override
  public Engine connect(String url) {
    return SparkEngine.connect(ClusterUrl.parse(url));
  }
}
