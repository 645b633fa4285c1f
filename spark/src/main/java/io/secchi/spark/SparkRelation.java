package io.secchi.spark;

import io.secchi.catalog.SecchiException;
import io.secchi.measure.Words;
import io.secchi.measure.engine.Measurement;
import io.secchi.measure.engine.Numbers;
import io.secchi.measure.engine.Offenders;
import io.secchi.measure.engine.Outline;
import io.secchi.measure.engine.Relation;
import io.secchi.measure.table.TableFiles;
import io.secchi.measure.table.TableSchema;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A table as a view on the cluster, and the search for what is to blame when a scan of it fails.
 */
final class SparkRelation implements Relation {
  private final Session session;
  private final Outline outline;
  private final TableView view;

  /** Whether Spark was seen to find the rows that the footers declare. */
  private boolean counted;

  SparkRelation(Session session, TableFiles files, Outline outline, ZoneId zone) {
    this.session = session;
    this.outline = outline;
    this.view = new TableView(session.newName(), session.url(), files, outline, zone);
    try {
      session.set(SessionSettings.of(List.of(view)));
      session.createView(view.name(), view.query(), view.readers());
    } catch (QueryFailure e) {
      throw unreadable(e);
    }
  }

  @Override
  public TableSchema schema() {
    return outline.schema();
  }

  @Override
  public Numbers measure(Collection<Measurement<?>> measurements) {
    session.set(
        SessionSettings.of(
            Stream.concat(Stream.of(this), measurements.stream().flatMap(SparkRelation::references))
                .distinct()
                .map(SparkRelation::view)
                .toList()));
    Numbers numbers = new Numbers();
    List<Measurement<?>> sound = new ArrayList<>();
    for (Measurement<?> measurement : new LinkedHashSet<>(measurements)) {
      references(measurement)
          .flatMap(other -> other.fault().stream())
          .findFirst()
          .ifPresentOrElse(
              fault -> numbers.fail(measurement, new Numbers.Failure(fault, Optional.empty())),
              () -> sound.add(measurement));
    }
    measure(sound, numbers);
    return numbers;
  }

  @Override
  public Optional<String> listingSql(Offenders offenders, Predicate<String> isSecret) {
    return outline.listingSql(offenders, isSecret, other -> ((SparkRelation) other).outline);
  }

  @Override
  public void close() {
    try (outline) {
      session.dropView(view.name());
    } catch (SecchiException | QueryFailure e) {
      // The view ends with the session, and the numbers that were taken still hold.
    }
  }

  TableView view() {
    return view;
  }

  /** Spark passes over some files without a word, and may have other files at the same paths. */
  void requireRows(long found) {
    if (found != view.declaredRows()) {
      throw SecchiException.unreadable(
          "Spark finds %s in the files of %s, whose footers declare %d. Either the cluster has other files at these paths, or it passes over one whose name starts with _ or a dot."
              .formatted(Words.count(found, "row"), view.root(), view.declaredRows()));
    }
    counted = true;
  }

  /** Halving a failed scan finds the measurements at fault, and keeps the others together. */
  private void measure(List<Measurement<?>> measurements, Numbers numbers) {
    List<Measurement<?>> open =
        measurements.stream()
            .filter(one -> !numbers.has(one) && numbers.failure(one).isEmpty())
            .toList();
    try {
      new Scans(session, this, numbers).take(open);
    } catch (QueryFailure e) {
      if (view.fault(e).isPresent()) {
        throw unreadable(e);
      }
      count();
      if (open.size() > 1) {
        measure(open.subList(0, open.size() / 2), numbers);
        measure(open.subList(open.size() / 2, open.size()), numbers);
      } else {
        numbers.fail(open.get(0), blame(open.get(0), e));
      }
    }
    if (!open.isEmpty()) {
      count();
    }
  }

  private static Numbers.Failure blame(Measurement<?> measurement, QueryFailure failure) {
    return failure
        .refusal()
        .or(
            () ->
                references(measurement)
                    .flatMap(other -> other.view.fault(failure).stream())
                    .findFirst())
        .map(reason -> new Numbers.Failure(reason, Optional.empty()))
        .orElseGet(
            () ->
                new Numbers.Failure(
                    "Spark could not evaluate the check.", Optional.of(failure.getMessage())));
  }

  private void count() {
    if (!counted) {
      try {
        requireRows(session.query("SELECT count(*) FROM " + view.name()).get(0).whole());
      } catch (QueryFailure e) {
        throw unreadable(e);
      }
    }
  }

  /** Why no other table can rely on this one's rows, if there is a reason. */
  private Optional<String> fault() {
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

  private SecchiException unreadable(QueryFailure failure) {
    return SecchiException.unreadable(
        view.fault(failure)
            .orElseGet(
                () ->
                    "Spark cannot read %s: %s"
                        .formatted(view.root(), view.withoutPaths(failure.getMessage()))));
  }

  private static Stream<SparkRelation> references(Measurement<?> measurement) {
    return measurement.where().references().map(SparkRelation.class::cast);
  }
}
