package io.secchi.measure.run;

import io.secchi.catalog.SecchiException;
import io.secchi.drift.load.CurrentLoad;
import io.secchi.drift.load.Load;
import io.secchi.drift.load.LoadHistory;
import io.secchi.drift.load.TableLoadTimeline;
import io.secchi.engine.Condition;
import io.secchi.engine.Engine;
import io.secchi.engine.Relation;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.config.TableConfig;
import io.secchi.rules.EvaluationContext;
import io.secchi.table.TableSchema;
import io.secchi.table.TableSnapshot;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One run of one table, or of one of its partitions.
 *
 * @param neighbour for an empty load, the partition whose columns it is taken to have
 * @param previousDate for a dated partition, the date of the one before it
 * @param isLast whether it speaks for the table: it judges the whole of it, or its last partition
 * @param isBackfill whether the table already has a run of a later time
 * @param rechecked present if it is judged again only because another table has changed: the checks
 *     that read that one, and had not failed
 */
public record TableRun(
    ProviderTable table,
    TableSnapshot files,
    Optional<TableSnapshot> neighbour,
    MeasureRun run,
    MeasureRequest request,
    Optional<LocalDate> previousDate,
    boolean isLast,
    boolean isBackfill,
    Optional<Set<String>> rechecked) {

  /** Whether anything is written. */
  public boolean writes() {
    return request.writes();
  }

  /** Opens its rows. */
  Relation open(Engine engine) {
    ZoneId zone = table.config().zone();
    if (!files.files().isEmpty() || files.commit().isPresent()) {
      Relation own = engine.open(files, zone);
      // Files with no columns are an empty load too.
      if (!own.schema().columns().isEmpty() || neighbour.isEmpty()) {
        return own;
      }
      own.close();
    }
    // Judged under so short a name, it would stay in view after its partitions are loaded.
    if (run.partition().orElseThrow().columns().size() < table.config().partitionBy().size()) {
      throw SecchiException.notFound(
          "Its load has left no Parquet file. Load it again, or delete %s if it is meant to be empty."
              .formatted(files.emptyLoads().get(0).path()));
    }
    TableSnapshot similar =
        neighbour.orElseThrow(
            () -> SecchiException.notFound("Its files were removed while they were read."));
    Relation empty = engine.open(similar, zone);
    empty.dropRows();
    return empty;
  }

  /**
   * The load that it judges, of whose table {@code relation} has the rows. The caller closes it.
   */
  CurrentLoad openLoad(Engine engine, Relation relation, TableLoadTimeline loads, Instant now) {
    LoadHistory history = loads.history();
    boolean isStaged = request.isStaged();
    Load load =
        run.partition()
            .map(partition -> history.ofPartition(partition, files, run.id(), now))
            .orElseGet(
                () ->
                    request.input().isPresent()
                        ? history.ofStaged(files, relation, run.id(), now)
                        : history.ofTable(files, relation, run.id(), now));
    TableConfig config = table.config();
    Optional<Relation> ownRows =
        Optional.of(load.files())
            .filter(own -> !own.files().equals(files.files()))
            .map(own -> engine.open(own, config.zone()));
    return new CurrentLoad(
        load,
        loads,
        ownRows.orElse(relation).schema(),
        ownRows,
        new CurrentLoad.Columns(config.masked()::hides, config.profile()::excludes),
        isLast && !isStaged);
  }

  /** What the checks are applied to. */
  EvaluationContext context(
      TableSchema schema, Instant now, EvaluationContext.References references) {
    ZoneId zone = table.config().zone();
    Optional<EvaluationContext.Period> period =
        run.partition()
            .flatMap(
                partition ->
                    partition
                        .date()
                        .map(
                            date ->
                                new EvaluationContext.Period(
                                    date, partition.end(zone).orElseThrow(), previousDate)));
    return new EvaluationContext(schema, zone, now, Condition.always(), references, period);
  }

  /** The same run, with more columns masked, and those of a schema that fit a masked pattern. */
  TableRun alsoMasking(List<String> columns, TableSchema schema) {
    return new TableRun(
        table.withConfig(
            table
                .config()
                .alsoMasking(columns)
                .alsoMasking(schema.namesLike(table.config().masked().names()))),
        files,
        neighbour,
        run,
        request,
        previousDate,
        isLast,
        isBackfill,
        rechecked);
  }

  /** The same run, over the files as they are now. */
  TableRun relisted() {
    return new TableRun(
        table,
        TableRunScheduler.files(table, request, run.partition()),
        neighbour,
        run,
        request,
        previousDate,
        isLast,
        isBackfill,
        rechecked);
  }
}
