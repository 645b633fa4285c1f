package io.secchi.measure.upkeep;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.secchi.catalog.summary.NewestRuns;
import io.secchi.catalog.table.Annotations;
import io.secchi.catalog.table.Anomalies;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.table.Spc;
import io.secchi.catalog.upkeep.Revision;
import io.secchi.measure.check.Evidence;
import io.secchi.measure.config.Masked;
import io.secchi.measure.config.TableConfig;
import io.secchi.measure.evidence.AnomalyBook;
import io.secchi.measure.evidence.Scrubber;
import io.secchi.measure.run.Watermark;
import io.secchi.measure.spc.Baselines;
import io.secchi.measure.spc.History;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a vacuum makes of one table's rows of one kind.
 *
 * @param isLive whether the table still has the partition of a path
 */
record Retention(Kind kind, Instant cutoff, TableConfig config, Predicate<String> isLive)
    implements Revision {
  @Override
  public Function<Row, Optional<Row>> plan(List<Row> rows) {
    Set<History.RunKey> needed = new HashSet<>();
    newest(rows.stream()).ifPresent(needed::add);
    if (kind == Kind.SPC) {
      Baselines baselines = new Baselines(config.partitionBy(), config.spc(), config.zone());
      rows.forEach(baselines::add);
      needed.addAll(baselines.neededRuns());
    }
    if (kind == Kind.STATS || kind == Kind.CHECKS) {
      // Without these, a partition would be measured again, or its failure forgotten.
      rows.stream()
          .filter(row -> row.get(RunColumns.PARTITION_PATH) != null)
          .collect(groupingBy(row -> row.require(RunColumns.PARTITION_PATH)))
          .forEach(
              (path, ofPartition) ->
                  newest(ofPartition.stream())
                      .filter(unused -> isLive.test(path))
                      .ifPresent(needed::add));
    }
    if (kind == Kind.ANNOTATIONS) {
      rows.stream()
          .collect(groupingBy(row -> Optional.ofNullable(row.get(Annotations.SOURCE))))
          .values()
          .forEach(ofSource -> newest(ofSource.stream()).ifPresent(needed::add));
      newest(rows.stream().flatMap(row -> scrub(row).stream()).filter(Retention::hasWatermark))
          .ifPresent(needed::add);
    }
    Predicate<Row> isWanted =
        row ->
            !row.require(RunColumns.CAPTURED_AT).isBefore(cutoff)
                || needed.contains(History.RunKey.of(row));
    Predicate<Row> isKept = kind == Kind.ANOMALIES ? ofLiveAnomaly(rows, isWanted) : isWanted;
    return row -> isKept.test(row) ? scrub(row) : Optional.empty();
  }

  /** An anomaly goes whole or not at all: with its last change gone, an earlier one would hold. */
  private static Predicate<Row> ofLiveAnomaly(List<Row> rows, Predicate<Row> isWanted) {
    AnomalyBook book = new AnomalyBook();
    rows.forEach(book::add);
    Set<String> live =
        Stream.concat(
                rows.stream().filter(isWanted),
                book.current().stream()
                    .filter(
                        row ->
                            !AnomalyBook.status(row)
                                .equals(Optional.of(Anomalies.AnomalyStatus.RESOLVED))))
            .flatMap(row -> Stream.ofNullable(row.get(Anomalies.UUID)))
            .collect(toSet());
    return isWanted.or(row -> live.contains(row.get(Anomalies.UUID)));
  }

  /** Takes out the values of columns that were masked after the row was written. */
  private Optional<Row> scrub(Row stored) {
    Masked masked = config.masked();
    if (!masked.hidesAny()) {
      return Optional.of(stored);
    }
    String partition = stored.get(RunColumns.PARTITION_PATH);
    Row row =
        partition == null
            ? stored
            : stored.with(RunColumns.PARTITION_PATH, masked.redactPartition(partition));
    return switch (kind) {
      case CHECKS -> {
        Row scrubbed =
            Evidence.withoutListingOf(Evidence.mask(row, masked::covers), masked.names());
        String message = scrubbed.get(Checks.MESSAGE);
        yield Optional.of(
            scrubbed.with(
                Checks.MESSAGE,
                message == null ? null : masked.redact(Evidence.withoutEngineWords(message))));
      }
      case ANNOTATIONS -> Optional.of(withoutFolders(Watermark.mask(row, masked), masked));
      case SPC ->
          Optional.of(row).filter(point -> !averaged(point).filter(masked::covers).isPresent());
      case PROFILES -> Optional.of(new Scrubber(config).profile(row));
      case ANOMALIES -> Optional.of(new Scrubber(config).anomaly(row));
      case STATS, RUNS, DEFINITIONS -> Optional.of(row);
    };
  }

  /** Nothing marks where a partition's value ends in a sentence, so the sentence goes whole. */
  private static Row withoutFolders(Row annotation, Masked masked) {
    String stored = annotation.get(Annotations.HEALTH_REASON);
    if (stored == null) {
      return annotation;
    }
    String reason = masked.redact(stored);
    return annotation.with(
        Annotations.HEALTH_REASON,
        masked.mayBeNamedIn(reason)
            ? "The reason is withheld, since it names a masked folder." + Watermark.source(stored)
            : reason);
  }

  /** The column whose mean a row of {@code spc} holds, if it does. */
  private static Optional<String> averaged(Row row) {
    return Optional.ofNullable(row.get(Spc.COLUMN_NAME))
        .or(
            () ->
                Optional.ofNullable(row.get(Spc.SERIES_ID))
                    .map(id -> id.substring(id.indexOf(':') + 1)))
        .filter(column -> Spc.SeriesKind.COLUMN_AVG.name().equals(row.get(Spc.SERIES_KIND)));
  }

  private static boolean hasWatermark(Row annotation) {
    return annotation.get(Annotations.WATERMARK) != null;
  }

  private static Optional<History.RunKey> newest(Stream<Row> rows) {
    return rows.max(NewestRuns.ORDER).map(History.RunKey::of);
  }
}
