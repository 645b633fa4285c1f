package io.secchi.measure.run;

import static java.util.Objects.requireNonNull;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.samples.SampleFiles;
import io.secchi.catalog.storage.OutageException;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.write.SidecarWriter;
import io.secchi.measure.Words;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.config.Providers;
import io.secchi.measure.config.Selection;
import io.secchi.measure.config.TableConfig;
import io.secchi.measure.engine.ColumnsChanged;
import io.secchi.measure.engine.Engine;
import io.secchi.measure.engine.Numbers;
import io.secchi.measure.engine.Relation;
import io.secchi.measure.rule.Scope;
import io.secchi.measure.table.Partition;
import io.secchi.measure.table.TableFiles.Change;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Measures and records one table at a time, on one engine, for one run. */
record TableMeasurer(
    Engine engine,
    Storage storage,
    SidecarWriter writer,
    BufferAllocator memory,
    Providers providers,
    MaskedNames maskedNames,
    Request request,
    Run run) {
  private static final Logger LOG = LoggerFactory.getLogger(TableMeasurer.class);

  /** How often a table is measured in all, if its files keep changing under the scan. */
  private static final int ATTEMPTS = 3;

  /**
   * Hands on the result of the table or of each partition, and says whether they are stored.
   *
   * @throws OutageException if the lake's storage is lost, and no result can be stored any more
   */
  boolean measure(ProviderTable table, Consumer<String> starting, Consumer<TableResult> finished) {
    try {
      Selection.requireSidecars(table.name().connector());
      record(
          table,
          starting,
          new Recorder(
              writer, new SampleFiles(storage, memory), table.name(), request.writes(), finished));
      return true;
    } catch (SecchiException e) {
      finished.accept(unmeasured(table, Optional.empty(), e));
      return false;
    }
  }

  /** The same, for a thread that nobody follows. */
  SmallTables.Done measureQuietly(ProviderTable table) {
    List<TableResult> results = new ArrayList<>();
    return new SmallTables.Done(results, measure(table, subject -> {}, results::add));
  }

  /**
   * Throws what says nothing of the table's health: an outage of the lake, a failure to write, or a
   * mistyped partition.
   */
  private void record(ProviderTable table, Consumer<String> starting, Recorder recorder) {
    StoredHistory stored;
    try {
      stored = StoredHistory.read(storage, table, request, memory);
    } catch (OutageException ofTheLake) {
      throw ofTheLake;
    } catch (RuntimeException e) {
      recorder.finish(unmeasured(table, Optional.empty(), e), run);
      return;
    }
    List<TableRun> runs;
    try {
      recorder.follow(stored.evidence());
      Schedule.Agenda agenda = new Schedule(table, request, run, stored).agenda();
      runs = agenda.runs();
      recorder.remember(agenda.unmended());
    } catch (RuntimeException e) {
      recorder.finish(unmeasured(table, Optional.empty(), e), run);
      return;
    }
    if (runs.isEmpty()) {
      throw SecchiException.notFound(
          "It has no partition " + request.partition().orElseThrow() + ".");
    }
    for (TableRun one : runs) {
      one.run().partition().ifPresent(partition -> starting.accept(table.name() + " " + partition));
      TableResult result = measure(one, stored);
      if (one.isLast()) {
        recorder.finish(result, run);
      } else {
        if (result instanceof TableResult.Measured measured) {
          measured.series().forEach(stored.baselines()::add);
        }
        recorder.add(result);
      }
    }
  }

  private TableResult measure(TableRun planned, StoredHistory stored) {
    ProviderTable table = planned.table();
    try {
      for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
        TableRun source = attempt == 1 ? planned : planned.relisted();
        // A table that never stops growing is judged as it was listed. A staged load must be whole.
        Change borne =
            attempt == ATTEMPTS && request.input().isEmpty() ? Change.GROWN : Change.NONE;
        try (OpenReferences references = new OpenReferences(engine, providers, table)) {
          TableResult.Measured result = judge(source, references, stored);
          // Numbers from two versions of a file describe neither, nor do those of half a load.
          Change own = source.files().change();
          Change referenced = references.change();
          if (own.compareTo(borne) <= 0 && referenced.compareTo(borne) <= 0) {
            if (own == Change.GROWN) {
              result =
                  result.withCaveat(
                      "It kept gaining files while it was read, so the verdicts cover only the %s that it had then."
                          .formatted(Words.count(source.files().files().size(), "file")));
            }
            if (referenced == Change.GROWN) {
              result =
                  result.withCaveat(
                      "A table that it refers to kept gaining files while it was read, and the verdicts leave those out.");
            }
            return source.isLast()
                ? result
                    .withWarnings(stored.warnings())
                    .withWarnings(providers.missedConfig(table.name()).stream().toList())
                : result;
          }
        } catch (SecchiException e) {
          if (source.files().change().compareTo(borne) <= 0) {
            throw e;
          }
        }
      }
      return new TableResult.Unmeasured(
          table.name(),
          planned.run().partition(),
          "Its files kept changing while they were read.",
          true);
    } catch (RuntimeException e) {
      return unmeasured(table, planned.run().partition(), e);
    }
  }

  /** All that needs the rows happens in here, while the relation is open. It may be done again. */
  private TableResult.Measured judge(
      TableRun source, Scope.References references, StoredHistory stored) {
    TableConfig config = source.table().config();
    Instant now = source.run().clock().instant().truncatedTo(ChronoUnit.MILLIS);
    try (Relation relation = source.open(engine)) {
      maskedNames.require(source.table(), relation.schema(), engine);
      return ColumnsChanged.retrying(
          () -> {
            TablePlan plan =
                new TablePlan(config, source.scope(relation.schema(), now, references));
            Numbers numbers = relation.measure(plan.needs());
            return new Inquiry(
                    plan.judge(source, numbers, stored.baselines()), relation, engine.name())
                .complete(plan, numbers, stored.evidence());
          });
    }
  }

  private static TableResult unmeasured(
      ProviderTable table, Optional<Partition> partition, RuntimeException cause) {
    if (cause instanceof SecchiException || cause instanceof OutageException) {
      return new TableResult.Unmeasured(
          table.name(),
          partition,
          table.config().masked().redact(Words.sentence(requireNonNull(cause.getMessage()))),
          !(cause instanceof SecchiException known)
              || known.category() == SecchiException.Category.UNAVAILABLE);
    }
    LOG.error("A fault in Secchi stopped the measuring of {}", table.name(), cause);
    return new TableResult.Unmeasured(
        table.name(), partition, "A fault in Secchi stopped the measuring: see its log.", false);
  }
}
