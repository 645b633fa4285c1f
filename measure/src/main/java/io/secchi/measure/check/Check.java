package io.secchi.measure.check;

import io.secchi.engine.Capability;
import io.secchi.rules.EvaluationContext;
import java.util.List;
import java.util.Set;

/** One check, with its settings and the roles it needs. */
public interface Check {
  Threshold limit();

  CheckClassification classification();

  /** The columns that it judges, as the config names them. */
  List<String> columns();

  /** The tables that it may read, as the config names them. */
  default List<String> tables() {
    return List.of();
  }

  /** Whether its own plan judges each segment of {@code by}. If not, it is planned for each. */
  default boolean judgesSegments() {
    return false;
  }

  /** Whether it needs what earlier loads have stored in their fingerprints. */
  default boolean readsLoads() {
    return false;
  }

  /** What not every engine can do for it. */
  default Set<Capability> needs() {
    return Set.of();
  }

  /**
   * Says what to measure of a table.
   *
   * @throws SecchiException if a column or a referenced table is missing, or cannot serve
   */
  CheckPlan plan(EvaluationContext context, CheckScope scope);
}
