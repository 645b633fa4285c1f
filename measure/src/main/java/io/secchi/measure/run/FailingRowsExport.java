package io.secchi.measure.run;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.secchi.catalog.NameResolver;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.text.MessageText;
import io.secchi.engine.Condition;
import io.secchi.engine.DerivedRows;
import io.secchi.engine.Engine;
import io.secchi.engine.FailingRows;
import io.secchi.engine.Relation;
import io.secchi.engine.RowFileFormat;
import io.secchi.engine.SchemaChangedException;
import io.secchi.measure.check.CheckPlan;
import io.secchi.measure.check.Verdict;
import io.secchi.measure.config.CheckConfig;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.config.ProviderTables;
import io.secchi.measure.masking.Masker;
import io.secchi.table.Location;
import io.secchi.table.TableSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;

/** Writes every row that fails one check, as the table is now, masked like its samples. */
public final class FailingRowsExport {
  private final TableMeasurer.Shared shared;
  private final Engine engine;
  private final ProviderTable table;
  private final CheckConfig check;
  private final PinnedSnapshots snapshots = new PinnedSnapshots();

  /** Empty if an input stands in for the table. */
  private final Supplier<Optional<TableSnapshot>> files = Suppliers.memoize(this::list);

  /** Throws if the table has no such check. */
  FailingRowsExport(
      TableMeasurer.Shared shared, Engine engine, ProviderTable table, String checkName) {
    this.shared = shared;
    this.engine = engine;
    this.table = table;
    List<String> names = Lists.transform(table.config().checks(), CheckConfig::name);
    String name =
        NameResolver.match(checkName, names)
            .orElseThrow(
                () ->
                    SecchiException.notFound(
                        "%s has no check named %s. It has %s."
                            .formatted(
                                table.name(),
                                MessageText.quote(checkName),
                                MessageText.list(names, "and"))));
    this.check = table.config().checks().get(names.indexOf(name));
  }

  /** Throws if a file would replace one of those that are read, or become a part of them. */
  public void requireApartFrom(Location file) {
    TableSnapshot read =
        files
            .get()
            .orElseGet(() -> TableRunScheduler.files(table, shared.request(), Optional.empty()));
    if (Location.in(read.storage(), read.root()).holds(file)
        || Location.in(shared.storage(), ProviderTables.FOLDER).holds(file)) {
      throw SecchiException.invalid(
          "%s lies among the tables, and Secchi never writes where it reads them.".formatted(file));
    }
  }

  /** Replaces a file, and gives the number of rows in it. */
  public long write(Path file, RowFileFormat format) throws IOException {
    TableSidecarReader rows =
        new TableSidecarReader(shared.storage(), table.name(), shared.memory());
    MissingConfig.of(table.name(), shared.providers(), rows)
        .ifPresent(
            lost -> {
              throw SecchiException.invalid(lost.message());
            });
    MeasureRequest request = shared.request();
    StoredHistory stored = StoredHistory.read(rows, table.config(), request);
    List<TableRun> runs =
        new TableRunScheduler(
                table,
                request,
                shared.run(),
                stored,
                new ChangedReads(shared.providers(), table, snapshots))
            .schedule(files.get()).runs().stream()
                .filter(run -> request.gates(run.run().partition()))
                .toList();
    if (runs.isEmpty()) {
      throw SecchiException.notFound(
          "%s has no partition %s.".formatted(table.name(), request.partition().orElseThrow()));
    }
    if (runs.size() == 1) {
      return write(runs.get(0), stored, file, format);
    }
    // Each partition is judged by itself, as a run would judge it.
    Path parts = Files.createTempDirectory("secchi-failures");
    try {
      for (TableRun run : runs) {
        write(run, stored, parts.resolve(run.run().id() + ".parquet"), RowFileFormat.PARQUET);
      }
      try (Relation all =
          engine.open(Location.of(parts.toString()).asTable().snapshot(), table.config().zone())) {
        return all.write(
            FailingRows.of(Condition.always(), Optional.empty()), column -> false, file, format);
      }
    } finally {
      FileUtils.deleteQuietly(parts.toFile());
    }
  }

  private Optional<TableSnapshot> list() {
    MeasureRequest request = shared.request();
    return request.input().isPresent()
        ? Optional.empty()
        : Optional.of(snapshots.pin(table.name(), table.files(request.snapshot())));
  }

  private long write(TableRun planned, StoredHistory stored, Path file, RowFileFormat format) {
    try (ReferencedTables references = new ReferencedTables(engine, shared, planned, snapshots);
        Relation relation = planned.open(engine)) {
      TableRun run =
          planned.alsoMasking(
              shared.maskResolver().resolve(planned, relation.schema(), stored).memory().withheld(),
              relation.schema());
      return SchemaChangedException.retrying(
          () -> {
            CheckPlanner.Planned planOfCheck =
                new CheckPlanner(
                        run, relation, references, run.run().clock().instant(), Optional.empty())
                    .plan(check);
            CheckPlan plan = planOfCheck.plan();
            Verdict verdict = planOfCheck.judge(relation.measure(plan.needs()));
            Masker masker = references.masker(run.table().config());
            if (verdict instanceof Verdict.Broken
                || (plan.derived().isEmpty() && plan.failingRows().isEmpty())) {
              throw SecchiException.invalid(masker.message(whyNone(run, verdict)));
            }
            return plan.derived()
                .map(
                    derived ->
                        derived
                            .rows()
                            .write(
                                derived.failing(),
                                column ->
                                    derived
                                        .sources()
                                        .getOrDefault(column, Set.of(DerivedRows.ANY_COLUMN))
                                        .stream()
                                        .anyMatch(masker::isMaskedSource),
                                file,
                                format))
                .orElseGet(
                    () ->
                        relation.write(
                            plan.failingRows().orElseThrow(),
                            run.table().config().masked()::hides,
                            file,
                            format));
          });
    }
  }

  private String whyNone(TableRun run, Verdict verdict) {
    boolean cannotRun =
        verdict instanceof Verdict.Broken
            || (verdict instanceof Verdict.Skipped skipped && !skipped.unset().isEmpty());
    return cannotRun
        ? "%s cannot run%s. %s"
            .formatted(
                check.name(),
                run.run().partition().map(partition -> " on " + partition).orElse(""),
                verdict.message())
        : check.name() + " judges no row in particular, so it has no failing rows.";
  }
}
