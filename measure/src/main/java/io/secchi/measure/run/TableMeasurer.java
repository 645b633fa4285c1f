package io.secchi.measure.run;

import static java.util.Objects.requireNonNull;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.samples.ErrorSampleFiles;
import io.secchi.catalog.storage.OutageException;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.table.Annotations;
import io.secchi.catalog.text.MessageText;
import io.secchi.catalog.upkeep.FolderRewriter;
import io.secchi.catalog.write.SidecarWriter;
import io.secchi.drift.load.CurrentLoad;
import io.secchi.drift.load.TableLoadTimeline;
import io.secchi.engine.Engine;
import io.secchi.engine.MeasurementResults;
import io.secchi.engine.Relation;
import io.secchi.engine.SchemaChangedException;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.config.ProviderTables;
import io.secchi.measure.config.TableSelector;
import io.secchi.measure.masking.Masker;
import io.secchi.table.Partition;
import io.secchi.table.TableSnapshot;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Measures and records one table, on one engine, for one run. */
final class TableMeasurer {
  private static final Logger LOG = LoggerFactory.getLogger(TableMeasurer.class);

  /** How often a table is measured in all, if its files keep changing under the scan. */
  private static final int ATTEMPTS = 3;

  /** What all tables of one run share. */
  record Shared(
      Storage storage,
      SidecarWriter writer,
      BufferAllocator memory,
      ProviderTables providers,
      MaskedColumnResolver maskResolver,
      MeasureRequest request,
      MeasureRun run) {}

  private final Shared shared;
  private final Engine engine;
  private final ProviderTable table;
  private final MeasureRequest request;
  private final Consumer<TableResult> finished;
  private final TableSidecarReader rows;
  private final ErrorSampleFiles samples;
  private final ResultWriter resultWriter;
  private final List<String> warnings = new ArrayList<>();
  private final PinnedSnapshots snapshots = new PinnedSnapshots();
  private MeasureCheckpoint checkpoint = MeasureCheckpoint.NONE;
  private MaskedColumnResolver.Memory masks = checkpoint.masks();

  /** {@code finished} gets the result of the table, or of each partition. */
  TableMeasurer(Shared shared, Engine engine, ProviderTable table, Consumer<TableResult> finished) {
    this.shared = shared;
    this.engine = engine;
    this.table = table;
    this.request = shared.request();
    this.finished = finished;
    this.rows = new TableSidecarReader(shared.storage(), table.name(), shared.memory());
    this.samples = new ErrorSampleFiles(shared.storage(), shared.memory());
    this.resultWriter =
        new ResultWriter(shared.writer(), samples, table.name(), request.writes(), finished);
  }

  /**
   * Says whether any result is stored, or the table is retired, so that its alerts may have ended.
   *
   * @throws OutageException if the lake's storage is lost, and no result can be stored any more
   */
  boolean measure(Consumer<String> starting) {
    try {
      TableSelector.requireSidecars(table.name().connector());
      return record(starting);
    } catch (SecchiException e) {
      finished.accept(unmeasured(Optional.empty(), e));
      return false;
    }
  }

  /**
   * Throws what says nothing of the table's health: an outage of the lake, a failure to write, or a
   * mistyped partition.
   */
  private boolean record(Consumer<String> starting) {
    StoredHistory stored;
    Optional<MissingConfig> lost;
    try {
      checkpoint = MeasureCheckpoint.last(rows.annotations());
      lost =
          MissingConfig.of(table.name(), shared.providers(), rows)
              .filter(unused -> !request.dropsConfig());
      if (lost.isEmpty()) {
        // First, since a change to an anomaly repeats what its last row says.
        scrubNewlyMasked();
      }
      stored = StoredHistory.read(rows, table.config(), request);
    } catch (OutageException ofTheLake) {
      throw ofTheLake;
    } catch (RuntimeException e) {
      finish(unmeasured(Optional.empty(), e));
      return true;
    }
    if (!request.isStaged() && stored.annotations().isRetired() && !hasNewData(stored)) {
      if (!request.names().isEmpty()) {
        LOG.warn("{} is retired and has no new data, so it is not measured.", table.name());
      }
      return true;
    }
    if (lost.isPresent()) {
      checkpoint = checkpoint.withConfig(lost.get().last(), checkpoint.owner());
      finish(
          new TableResult.Unmeasured(table.name(), Optional.empty(), lost.get().message(), false));
      return true;
    }
    checkpoint =
        checkpoint
            .withConfig(shared.providers().configSourceOf(table.name()), table.config().owner())
            .withDataVersion("");

    TableRunScheduler.Schedule schedule;
    Optional<CommitBookmark> reached;
    try {
      table.requireRunnableOn(engine);
      Optional<TableSnapshot> files =
          request.input().isPresent() ? Optional.empty() : Optional.of(list());
      reached = files.flatMap(listed -> CommitBookmark.of(listed, table.config().partitionBy()));
      files.ifPresent(listed -> checkpoint = checkpoint.withDataVersion(listed.version()));
      schedule =
          new TableRunScheduler(
                  table,
                  request,
                  shared.run(),
                  stored,
                  new ChangedReads(shared.providers(), table, snapshots))
              .schedule(files);
    } catch (RuntimeException e) {
      finish(unmeasured(Optional.empty(), e));
      return true;
    }
    if (schedule.runs().isEmpty()) {
      throw SecchiException.notFound(
          "It has no partition " + request.partition().orElseThrow() + ".");
    }
    measureAll(schedule, stored, reached, starting);
    return true;
  }

  private TableSnapshot list() {
    TableSnapshot files = table.files(request.snapshot());
    return snapshots.pin(
        table.name(), checkpoint.bookmark().map(last -> last.keepVersion(files)).orElse(files));
  }

  private void measureAll(
      TableRunScheduler.Schedule schedule,
      StoredHistory stored,
      Optional<CommitBookmark> reached,
      Consumer<String> starting) {
    boolean isComplete = schedule.isComplete();
    resultWriter.follow(stored.evidence());
    resultWriter.remember(schedule.stillUnmeasured());
    masks = checkpoint.masks();
    for (TableRun one : schedule.runs()) {
      one.run().partition().ifPresent(partition -> starting.accept(table.name() + " " + partition));
      TableResult result = measureOne(one, stored, schedule.loads());
      if (result instanceof TableResult.Measured measured) {
        schedule.load().add(measured);
        measured.evidence().fingerprints().forEach(stored.loads()::add);
        if (one.isLast()) {
          warnings.addAll(stored.warnings());
          shared.providers().missedConfig(table.name()).ifPresent(warnings::add);
          result =
              new TableLevelFailures(stored, schedule, rows::currentState)
                  .applyTo(measured.withWarnings(warnings));
        } else {
          measured.series().forEach(stored.baselines()::add);
        }
      }
      isComplete &= result instanceof TableResult.Measured;
      if (one.isLast()) {
        checkpoint = checkpoint.withResults(schedule.latestLoad(), masks);
        checkpoint = isComplete ? checkpoint.withBookmark(reached) : checkpoint;
        finish(result);
      } else {
        resultWriter.add(result);
      }
    }
  }

  private void finish(TableResult last) {
    resultWriter.finish(last, shared.run(), checkpoint, rows.newlyMisdatedRuns());
  }

  private boolean hasNewData(StoredHistory stored) {
    try {
      return !stored.hasSeen(list(), table.config().partitionBy());
    } catch (SecchiException | OutageException gone) {
      return false;
    }
  }

  /** A failure must not cost the verdicts, and the next run tries again. */
  private void scrubNewlyMasked() {
    MeasureCheckpoint.Scrubbed masked =
        new MeasureCheckpoint.Scrubbed(
            table.config().masked().names(), shared.providers().maskedElsewhere(table.name()));
    try {
      if (request.writes()
          && rows.annotations().newest(Annotations.Source.MEASURE).isPresent()
          && !checkpoint.scrubbed().covers(masked)) {
        FolderRewriter rewriter =
            new FolderRewriter(shared.storage(), shared.writer(), shared.memory());
        new HistoryScrubber(
                table.name(), table.config(), masked.elsewhere(), rows, rewriter, samples)
            .scrub(false, Runnable::run);
      }
      checkpoint = checkpoint.withScrubbed(masked);
    } catch (SecchiException e) {
      warnings.add(
          "Earlier runs may still show the values of a masked column. "
              + MessageText.sentence(e.getMessage()));
    }
  }

  private TableResult measureOne(TableRun planned, StoredHistory stored, TableLoadTimeline loads) {
    Optional<Partition> partition = planned.run().partition();
    try {
      for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
        TableRun source = attempt == 1 ? planned : planned.relisted();
        try (ReferencedTables references =
            new ReferencedTables(engine, shared, source, snapshots)) {
          TableResult.Measured result = judge(source, references, stored, loads);
          // Numbers from two versions of a file describe neither, nor do those of half a load.
          if (source.files().change() == TableSnapshot.Change.NONE
              && references.change() == TableSnapshot.Change.NONE) {
            return result;
          }
        } catch (SecchiException e) {
          if (source.files().change() == TableSnapshot.Change.NONE) {
            throw e;
          }
        }
      }
      return unmeasured(
          partition,
          new SecchiException(
              SecchiException.Category.UNAVAILABLE,
              "Its files, or those of a table that it refers to, kept changing while they were read. Measure it once the load has ended."));
    } catch (RuntimeException e) {
      return unmeasured(partition, e);
    }
  }

  /** All that needs the rows happens in here, while the relation is open. It may be done again. */
  private TableResult.Measured judge(
      TableRun planned,
      ReferencedTables references,
      StoredHistory stored,
      TableLoadTimeline loads) {
    Instant now = planned.run().clock().instant().truncatedTo(ChronoUnit.MILLIS);
    try (Relation relation = planned.open(engine)) {
      MaskedColumnResolver.Resolution resolved =
          shared.maskResolver().resolve(planned, relation.schema(), stored);
      masks = resolved.memory();
      TableRun source = planned.alsoMasking(masks.withheld(), relation.schema());
      TableResult.Measured result =
          SchemaChangedException.retrying(
              () -> {
                try (CurrentLoad opened =
                    source.table().config().readsLoads()
                        ? source.openLoad(engine, relation, loads, now)
                        : null) {
                  Optional<CurrentLoad> load = Optional.ofNullable(opened);
                  MeasurementPlan plan =
                      new MeasurementPlan(
                          source.table().config(),
                          new CheckPlanner(source, relation, references, now, load));
                  MeasurementResults results = relation.measure(plan.needs());
                  return new EvidenceCollector(
                          plan.judge(source, results, stored.baselines()),
                          relation,
                          engine.name(),
                          references.masker(source.table().config()))
                      .complete(plan, results, load, stored.evidence());
                }
              });

      resolved.warnings().stream()
          .filter(warning -> !warnings.contains(warning))
          .forEach(warnings::add);
      return result;
    }
  }

  private TableResult unmeasured(Optional<Partition> partition, RuntimeException cause) {
    boolean isKnown = cause instanceof SecchiException || cause instanceof OutageException;
    if (!isKnown) {
      LOG.error("A fault in Secchi stopped the measuring of {}", table.name(), cause);
    }
    return new TableResult.Unmeasured(
        table.name(),
        partition,
        isKnown
            ? new Masker(table.config().alsoMasking(masks.withheld()))
                .message(MessageText.sentence(requireNonNull(cause.getMessage())))
            : "A fault in Secchi stopped the measuring: see its log.",
        cause instanceof OutageException
            || (cause instanceof SecchiException known
                && known.category() == SecchiException.Category.UNAVAILABLE),
        request.gates(partition));
  }
}
