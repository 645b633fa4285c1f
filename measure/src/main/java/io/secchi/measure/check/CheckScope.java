package io.secchi.measure.check;

import io.secchi.drift.load.CurrentLoad;
import io.secchi.engine.Condition;
import io.secchi.engine.Relation;
import io.secchi.rules.EvaluationContext;
import io.secchi.table.TableColumn;
import java.util.List;
import java.util.Optional;

/**
 * What a check has to hand in one run, beyond the rows that it judges.
 *
 * @param by the columns whose segments it judges one by one
 * @param load empty if no check reads loads, or if only the failing rows are wanted
 * @param sampleLimit how many failing rows are kept
 * @param businessKey the table's
 */
public record CheckScope(
    String name,
    String definitionId,
    List<TableColumn> by,
    Optional<CurrentLoad> load,
    Tables tables,
    int sampleLimit,
    List<String> businessKey) {
  /** Opens the tables that a check compares or queries, and owns them. */
  public interface Tables {
    /** The table, partition or staged input that is being judged. */
    Relation own();

    /** A table as a query names it. The measured one is {@link #own}. */
    Relation queried(String name);

    /** The rows of another table that stand for those of {@link #own}. */
    Counterpart counterpart(String name);
  }

  /** Another table's rows of the partition that is being judged, or all of them. */
  public record Counterpart(EvaluationContext.Referenced table, Condition rows) {}
}
