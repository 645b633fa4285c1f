package io.secchi.measure.check;

import io.secchi.drift.load.CurrentLoad;
import io.secchi.rules.EvaluationContext;
import java.util.List;

/** A check that judges a load against the table's earlier loads. It observes how much is amiss. */
public interface LoadCheck extends Check {
  /** Says what to measure of the run's relation, and notes what it finds in the load's row. */
  CheckPlan plan(EvaluationContext context, CurrentLoad load);

  @Override
  default CheckPlan plan(EvaluationContext context, CheckScope scope) {
    return scope
        .load()
        .map(load -> plan(context, load))
        .orElse(CheckPlan.settled(new Verdict.Skipped("There is no load to judge.")));
  }

  @Override
  default boolean readsLoads() {
    return true;
  }

  @Override
  default Threshold limit() {
    return new Threshold.AtMost(0);
  }

  @Override
  default List<String> columns() {
    return List.of();
  }
}
