package io.secchi.spark;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.text.MessageText;
import io.secchi.engine.BisectingRelation;
import io.secchi.engine.CheckSql;
import io.secchi.engine.DerivedRows;
import io.secchi.engine.FailingRows;
import io.secchi.engine.FooterSchemaMapping;
import io.secchi.engine.Measurement;
import io.secchi.engine.MeasurementResults;
import io.secchi.engine.Relation;
import io.secchi.engine.TableRows;
import io.secchi.engine.duckdb.DuckDbEngine;
import io.secchi.table.TableSchema;
import io.secchi.table.TableSnapshot;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A table as a view on the cluster. */
final class SparkRelation extends BisectingRelation<SparkQueryException> implements Relation {
  private final SparkConnectSession session;
  private final DuckDbEngine local;
  private final FooterSchemaMapping layout;
  private final SparkTableView view;

  /** Whether Spark was seen to find the rows that the footers declare. */
  private boolean counted;

  private boolean isEmptied;

  SparkRelation(
      SparkConnectSession session,
      DuckDbEngine local,
      TableSnapshot files,
      FooterSchemaMapping layout,
      ZoneId zone) {
    this.session = session;
    this.local = local;
    this.layout = layout;
    this.view = new SparkTableView(session.newName(), session.url(), files, layout, zone);
    try {
      session.set(SparkSessionSettings.of(List.of(view)));
      session.createView(view.name(), view.query(), view.readers());
    } catch (SparkQueryException e) {
      throw unreadable(e);
    }
  }

  @Override
  public TableSchema schema() {
    return layout.schema();
  }

  @Override
  public MeasurementResults measure(Collection<Measurement<?>> measurements) {
    session.set(
        SparkSessionSettings.of(
            Stream.concat(Stream.of(this), measurements.stream().flatMap(SparkRelation::references))
                .distinct()
                .map(SparkRelation::view)
                .toList()));
    return measure(
        measurements,
        measurement ->
            references(measurement).flatMap(other -> other.fault().stream()).findFirst());
  }

  @Override
  public Optional<String> listingSql(FailingRows failingRows, Predicate<String> isSecret) {
    return layout.listingSql(failingRows, isSecret, other -> ((SparkRelation) other).layout);
  }

  @Override
  public Map<String, Long> fileRows() {
    return layout.fileRows();
  }

  @Override
  public void dropRows() {
    session.dropView(view.name());
    session.createView(
        view.name(), "SELECT * FROM (" + view.query() + ") WHERE false", view.readers());
    isEmptied = true;
  }

  @Override
  public DerivedRows query(CheckSql sql, Function<String, TableRows> tables) {
    return new DerivedRows(
        new SparkTableQuery(session, sql, local.tablesOf(sql.text()), tables), Map.of());
  }

  @Override
  public void close() {
    try (layout) {
      session.dropView(view.name());
    } catch (SecchiException | SparkQueryException e) {
      // The view ends with the session, and the numbers that were taken still hold.
    }
  }

  SparkTableView view() {
    return view;
  }

  /** Spark passes over some files without a word, and may have other files at the same paths. */
  void requireRows(long found) {
    if (found > view.declaredRows()
        || (found < view.declaredRows() && !view.mayHaveFewerRows() && !isEmptied)) {
      throw SecchiException.unreadable(
          "Spark finds %s in the files of %s, whose footers declare %d. Either the cluster has other files at these paths, or it passes over one whose name starts with _ or a dot."
              .formatted(MessageText.count(found, "row"), view.root(), view.declaredRows()));
    }
    counted = true;
  }

  @Override
  protected Optional<SparkQueryException> scan(
      List<Measurement<?>> measurements, MeasurementResults results) {
    try {
      new SparkScanPlanner(session, this, results).take(measurements);
    } catch (SparkQueryException e) {
      return Optional.of(e);
    }
    count();
    return Optional.empty();
  }

  @Override
  protected boolean recover(SparkQueryException failure) {
    if (view.fault(failure).isPresent()) {
      throw unreadable(failure);
    }
    count();
    return false;
  }

  @Override
  protected Optional<MeasurementResults.Failure> explain(
      Measurement<?> measurement, SparkQueryException failure) {
    Stream<String> faults =
        references(measurement).flatMap(other -> other.view.fault(failure).stream());
    Optional<String> reason = failure.refusal().or(faults::findFirst);
    Optional<String> detail =
        reason.isPresent() ? Optional.empty() : Optional.of(failure.getMessage());
    return Optional.of(
        new MeasurementResults.Failure(
            reason.orElse("Spark could not evaluate the check."), detail));
  }

  private void count() {
    if (!counted) {
      try {
        requireRows(session.query("SELECT count(*) FROM " + view.name()).get(0).whole());
      } catch (SparkQueryException e) {
        throw unreadable(e);
      }
    }
  }

  /** Why no other table can rely on this one's rows, if there is a reason. */
  Optional<String> fault() {
    try {
      count();
      return Optional.empty();
    } catch (SecchiException e) {
      if (e.category() != SecchiException.Category.UNREADABLE) {
        throw e;
      }
      return Optional.of(e.getMessage());
    }
  }

  private SecchiException unreadable(SparkQueryException failure) {
    String cause = view.withoutPaths(failure.getMessage());
    return SecchiException.unreadable(
        view.fault(failure).orElse("Spark cannot read %s: %s".formatted(view.root(), cause)));
  }

  private static Stream<SparkRelation> references(Measurement<?> measurement) {
    return measurement.where().references().map(SparkRelation.class::cast);
  }
}
