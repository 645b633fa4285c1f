package io.secchi.measure.check;

import com.google.common.collect.Lists;
import io.secchi.catalog.table.Checks.CheckId;
import io.secchi.catalog.text.MessageText;
import io.secchi.drift.load.CurrentLoad;
import io.secchi.drift.load.Load;
import io.secchi.drift.load.LoadRhythm;
import io.secchi.drift.load.StoredLoad;
import io.secchi.drift.load.TableLoadTimeline;
import io.secchi.rules.EvaluationContext;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** No load is overdue or was skipped, by the rhythm that the table has shown. */
record FreshnessCheck() implements LoadCheck {
  /** The loads from which it is learned how long after its start a partition arrives. */
  private static final int DELAYS = 14;

  /** A region that has missed more loads than this has ended. */
  private static final int MOST_MISSED = 14;

  static CheckType type() {
    return new CheckType(
        CheckId.FRESHNESS,
        CheckType.Form.LEARNED,
        List.of(),
        (settings, roles) -> new FreshnessCheck());
  }

  @Override
  public CheckClassification classification() {
    return new CheckClassification(
        "freshness", "timeliness", "Timeliness", CheckClassification.ALL_ROWS);
  }

  @Override
  public CheckPlan plan(EvaluationContext context, CurrentLoad current) {
    ZoneId zone = context.zone();
    Load load = current.load();
    Optional<ZonedDateTime> start = load.start(zone);
    ZonedDateTime time = start.orElseGet(() -> load.arrivedAt().atZone(zone));
    List<ZonedDateTime> earlier =
        start.isPresent()
            ? current.table().startsBefore(load.partition().orElseThrow())
            : load.earlier().stream().map(other -> other.time(zone)).toList();
    Optional<Verdict> stopped =
        current.speaksForTable() ? stoppedSeries(current.table()) : Optional.empty();
    if (stopped.isPresent()) {
      return CheckPlan.settled(stopped.get());
    }
    Optional<LoadRhythm> found =
        LoadRhythm.of(earlier)
            .or(() -> LoadRhythm.of(Stream.concat(earlier.stream(), Stream.of(time)).toList()));
    if (found.isEmpty()) {
      return CheckPlan.settled(
          new Verdict.Learning(
              "The history is too short: it takes %d loads at different times to learn the table's rhythm."
                  .formatted(LoadRhythm.LEAST_LOADS)));
    }
    LoadRhythm rhythm = found.get();
    ZonedDateTime previous = earlier.get(earlier.size() - 1);
    ZonedDateTime last = start.flatMap(unused -> current.table().lastStart()).orElse(time);
    Duration delay = start.isPresent() ? delay(load, rhythm, zone) : Duration.ZERO;
    long overdue =
        current.speaksForTable()
            ? rhythm.missingBetween(last, context.now().minus(delay).atZone(zone))
            : 0;
    long skipped =
        start.isEmpty() && isSeveralLoads(load) ? 0 : rhythm.missingBetween(previous, time);
    String what = "No load is missing";
    if (overdue > 0) {
      what =
          "%s overdue: the last that came is that of %s".formatted(loadsAre(overdue), show(last));
    } else if (skipped > 0) {
      what =
          "%s missing between %s and %s".formatted(loadsAre(skipped), show(previous), show(time));
    }
    return CheckPlan.settled(
        new Verdict.Judged(
            (double) (overdue > 0 ? overdue : skipped),
            0,
            Optional.empty(),
            "%s. The table is loaded %s.".formatted(what, rhythm),
            new VerdictEvidence()
                .with("overdue", overdue)
                .with("skipped", skipped)
                .with("interval_seconds", rhythm.step().toSeconds())));
  }

  /**
   * The first series, such as a region's, whose partitions have stopped while the others' go on.
   */
  private static Optional<Verdict> stoppedSeries(TableLoadTimeline table) {
    for (Map.Entry<String, List<ZonedDateTime>> series : table.lagging().entrySet()) {
      ZonedDateTime own = series.getValue().get(series.getValue().size() - 1);
      ZonedDateTime others = table.lastStart().orElseThrow();
      long missed =
          LoadRhythm.of(series.getValue())
              .map(rhythm -> rhythm.missingBetween(own, others))
              .orElse(0L);
      if (missed > 0 && missed <= MOST_MISSED) {
        String message =
            "The loads of %s stop at %s, while others go on to %s."
                .formatted(series.getKey(), show(own), show(others));
        return Optional.of(
            new Verdict.Judged(
                (double) missed,
                0,
                Optional.empty(),
                message,
                new VerdictEvidence().with("overdue", missed)));
      }
    }
    return Optional.empty();
  }

  /**
   * How long after its start a partition arrives, at the latest but for one. Until that has been
   * seen, it is taken to come when its period is over.
   */
  private static Duration delay(Load load, LoadRhythm rhythm, ZoneId zone) {
    List<Duration> delays =
        Lists.reverse(load.earlier()).stream()
            .filter(StoredLoad::wasNewest)
            .limit(DELAYS)
            .map(other -> Duration.between(other.time(zone).toInstant(), other.arrivedAt()))
            .sorted()
            .toList();
    return delays.size() < 3 ? rhythm.step() : delays.get(delays.size() - 2);
  }

  /** After a pause in measuring, the files of several loads are seen as one. */
  private static boolean isSeveralLoads(Load load) {
    return Lists.reverse(load.comparable()).stream()
        .limit(DELAYS)
        .allMatch(other -> other.files() < load.fileCount());
  }

  private static String loadsAre(long count) {
    return count == 1 ? "A load is" : MessageText.count(count) + " loads are";
  }

  private static String show(ZonedDateTime time) {
    return time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? time.toLocalDate().toString()
        : time.truncatedTo(ChronoUnit.MINUTES).toOffsetDateTime().toString();
  }
}
