package io.secchi.drift;

import static io.secchi.drift.fingerprint.QuantileGrid.CELLS;
import static io.secchi.drift.fingerprint.QuantileGrid.MEDIAN;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.secchi.catalog.text.MessageText;
import io.secchi.drift.DriftSymptom.Kind;
import io.secchi.drift.fingerprint.ColumnFingerprint;
import io.secchi.drift.fingerprint.QuantileGrid;
import io.secchi.drift.fingerprint.QuantileGrid.Axis;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Compares a column's quantiles. As in the Kolmogorov-Smirnov test, it looks at the share of values
 * beyond each of several cuts, but each cut has limits of its own, so a change in a tail shows too.
 * In a column that moves with every load, such as an id, these shares swing from none to all, and
 * their limits allow anything. Times are taken relative to the load's own.
 */
final class DistributionDrift {
  /** The cuts are the baseline's quantiles at 1%, 6%, 15%, 31% and 50%, from either end. */
  private static final int[] CUTS = {2, 5, 8, 12, MEDIAN};

  /** The knots from 15% to 85%, which stand for the bulk of the values. */
  private static final int[] BULK = IntStream.rangeClosed(8, CELLS - 8).toArray();

  private static final double LARGEST_CLUMP = 0.1;

  /** The hour that summer time moves local events by, and a margin for the luck of the draw. */
  private static final double SUMMER_TIME_SECONDS = 5400;

  private record Grid(QuantileGrid quantiles, int sampled, int top) {}

  private final String name;
  private final Axis axis;
  private final BaselineComparison<Grid> comparison;
  private final QuantileGrid own;

  /** The median of each knot over the baseline. */
  private final QuantileGrid usual;

  private DistributionDrift(String name, BaselineComparison<Grid> comparison) {
    this.name = name;
    this.comparison = comparison;
    this.own = comparison.value().quantiles();
    this.axis = own.axis();
    this.usual =
        new QuantileGrid(
            axis,
            IntStream.rangeClosed(0, CELLS)
                .mapToObj(knot -> inBaseline(knot)[comparison.baseline().size() / 2])
                .toList());
  }

  /** A category's text has no order, unless it spells times. */
  static List<DriftSymptom> of(BaselineComparison<ColumnFingerprint> column, boolean isCategory) {
    boolean isWords = isCategory && column.value().kind() == ColumnFingerprint.Kind.TEXT;
    Optional<Axis> axis = column.value().quantiles().map(QuantileGrid::axis);
    return column
        .narrow(
            (load, one) ->
                one.quantiles()
                    .filter(grid -> axis.equals(Optional.of(grid.axis())))
                    .filter(grid -> !isWords || grid.axis() == Axis.TIME)
                    .map(
                        grid ->
                            grid.axis() == Axis.TIME
                                ? grid.minus((double) load.time().toEpochSecond())
                                : grid)
                    .map(grid -> new Grid(grid, one.sampled(), one.top())))
        .flatMap(grids -> new DistributionDrift(column.value().name(), grids).find())
        .stream()
        .toList();
  }

  private Optional<DriftSymptom> find() {
    double clump =
        comparison
            .earlier()
            .mapToDouble(one -> 2.0 * one.top() / one.sampled())
            .max()
            .orElseThrow();
    clump = Math.min(clump, LARGEST_CLUMP);
    List<DriftSymptom> found = new ArrayList<>();
    for (int knot : CUTS) {
      beyond(usual.at(knot), true, clump).ifPresent(found::add);
      beyond(usual.at(CELLS - knot), false, clump).ifPresent(found::add);
    }
    // The second of the baseline's extremes, so that one stray value does not set them.
    int stray = comparison.baseline().size() < Baseline.LEAST_LOADS ? 0 : 1;
    double least = inBaseline(CUTS[0])[stray];
    double most = inBaseline(CELLS - CUTS[0])[comparison.baseline().size() - 1 - stray];
    double range = Math.max(most - least, 2 * slack());
    return beyond(least - range, true, 0)
        .or(() -> beyond(most + range, false, 0))
        .or(
            () ->
                found.stream()
                    .max(Comparator.comparing(DriftSymptom::score))
                    .filter(any -> standsOut()))
        .or(this::magnitude)
        .map(this::explained)
        .map(this::withQuantiles)
        .or(this::outlier);
  }

  /** Whether the load is further from the usual, at some cut, than nearly any other was at any. */
  private boolean standsOut() {
    double[] others = comparison.earlier().mapToDouble(this::distance).sorted().toArray();
    return others.length < 3 || distance(comparison.value()) > 1.5 * others[others.length - 2];
  }

  private double distance(Grid grid) {
    double greatest = 0;
    for (int knot : CUTS) {
      double low = usual.at(knot);
      double high = usual.at(CELLS - knot);
      greatest =
          Math.max(
              greatest,
              Math.max(
                  BaselineComparison.distance(grid.quantiles().below(low), usual.below(low)),
                  BaselineComparison.distance(grid.quantiles().above(high), usual.above(high))));
    }
    return greatest;
  }

  /** Rows with one value cross a cut together, so a change of less than a {@code clump} is none. */
  private Optional<DriftSymptom> beyond(double cut, boolean isBelow, double clump) {
    ToDoubleFunction<Grid> share =
        grid -> isBelow ? grid.quantiles().below(cut) : grid.quantiles().above(cut);
    Optional<Deviation> found =
        comparison
            .share(share, Grid::sampled, BaselineComparison.SMALL)
            .filter(change -> Math.abs(change.value() - change.expected()) > clump)
            .filter(change -> hasMoved(change, isBelow));
    String range = range(cut, isBelow);
    return found.map(
        deviation ->
            ColumnDrift.symptom(
                name,
                Kind.DISTRIBUTION,
                "is %s in %s".formatted(range, DriftMessageText.share(deviation, "its values")),
                range,
                deviation));
  }

  /**
   * Whether the values that crossed a cut went further than such values do from load to load. A
   * day's temperatures lie close together, so a slightly colder day takes all of them across.
   */
  private boolean hasMoved(Deviation share, boolean isBelow) {
    double low = Math.min(share.value(), share.expected());
    double high = Math.max(share.value(), share.expected());
    double slack = slack();
    return IntStream.rangeClosed(0, CELLS)
        .filter(knot -> QuantileGrid.rank(knot) >= low && QuantileGrid.rank(knot) <= high)
        .map(knot -> isBelow ? knot : CELLS - knot)
        .anyMatch(knot -> comparison.level(grid -> grid.quantiles().at(knot), slack).isPresent());
  }

  /** How far all values may move without it mattering. */
  private double slack() {
    if (axis != Axis.TIME) {
      return 0;
    }
    List<FingerprintedLoad> loads =
        comparison.baseline().stream().map(BaselineComparison.Part::load).toList();
    FingerprintedLoad load = comparison.judged().load();
    double gap = load.secondsAfter(loads.get(loads.size() - 1));
    // A load that comes early or late is for the freshness check to judge. Weekends and loads that
    // alarmed leave gaps of whole intervals, which are no lateness.
    double usual = FingerprintedLoad.usualGap(loads);
    double lateness = load.isDated() || usual < 60 ? 0 : Math.abs(Math.IEEEremainder(gap, usual));
    return SUMMER_TIME_SECONDS + lateness;
  }

  /** A column that moves with every load still keeps its order of magnitude. */
  private Optional<DriftSymptom> magnitude() {
    return comparison
        .narrow(
            (load, grid) ->
                Optional.of(Math.abs(grid.quantiles().at(MEDIAN)))
                    .filter(size -> axis == Axis.NUMBER && isOneSided(grid.quantiles())))
        .filter(sizes -> sizes.baseline().size() == comparison.baseline().size())
        .flatMap(sizes -> sizes.size(size -> size, 3))
        .filter(
            found -> own.at(MEDIAN) < inBaseline(CUTS[0])[0] || own.at(MEDIAN) > usual.at(CELLS))
        .map(
            found ->
                DriftSymptom.of(
                    Kind.DISTRIBUTION,
                    Optional.of(name),
                    ColumnDrift.sentence(name, "has an unusual size " + medians()),
                    "size of the median",
                    false,
                    found));
  }

  /** A few absurd values move no share. */
  private Optional<DriftSymptom> outlier() {
    int end = Math.abs(own.at(0)) > Math.abs(own.at(CELLS)) ? 0 : CELLS;
    return comparison
        .narrow(
            (load, grid) ->
                Optional.of(Math.max(-grid.quantiles().at(0), grid.quantiles().at(CELLS)))
                    .filter(size -> axis == Axis.NUMBER && size > 0))
        .flatMap(sizes -> sizes.size(size -> size, 30))
        .filter(found -> found.value() > 10 * found.usual(1))
        .map(
            found ->
                DriftSymptom.of(
                    Kind.DISTRIBUTION,
                    Optional.of(name),
                    ColumnDrift.sentence(
                        name,
                        "has the value %s (none was larger in size than %s before)"
                            .formatted(
                                DriftMessageText.number(own.at(end)),
                                DriftMessageText.number(found.usual(1)))),
                    "size of the most extreme value",
                    false,
                    found));
  }

  private static boolean isOneSided(QuantileGrid grid) {
    return grid.at(BULK[0]) > 0 || grid.at(BULK[BULK.length - 1]) < 0;
  }

  /** If the bulk of the values has moved as one, that is the likely cause. */
  private DriftSymptom explained(DriftSymptom symptom) {
    if (axis == Axis.TIME) {
      double[] shifts = Arrays.stream(BULK).mapToDouble(k -> own.at(k) - usual.at(k)).toArray();
      double shift = Median.of(shifts);
      return areAlike(shifts, 0.35) && Math.abs(shift) > slack()
          ? symptom.explained(
              Kind.TIME_SHIFT,
              ColumnDrift.sentence(
                  name,
                  "is about %s %s than usual, relative to the load's own time"
                      .formatted(
                          DriftMessageText.duration(shift), shift < 0 ? "earlier" : "later")))
          : symptom;
    }
    double ratio = own.at(MEDIAN) / usual.at(MEDIAN);
    double[] ratios =
        Arrays.stream(BULK)
            .filter(knot -> usual.at(knot) != 0)
            .mapToDouble(knot -> own.at(ratio < 0 ? CELLS - knot : knot) / usual.at(knot))
            .toArray();
    if (axis == Axis.LENGTH
        || usual.at(MEDIAN) == 0
        || !areAlike(ratios, 0.3)
        || Math.abs(Median.of(ratios) - 1) < 0.15) {
      return symptom;
    }
    double factor = Math.abs(Median.of(ratios));
    String change =
        factor > 0.5
            ? "is about %s times its usual size".formatted(MessageText.number(round(factor)))
            : "is about 1/%s of its usual size".formatted(MessageText.number(round(1 / factor)));
    return symptom.explained(
        Kind.SCALE,
        ColumnDrift.sentence(
            name, (ratio < 0 ? "has changed its sign" : change) + " " + medians()));
  }

  /** To a power of ten if it is near one, since that is what a change of unit gives. */
  private static double round(double factor) {
    double power = Math.pow(10, Math.rint(Math.log10(factor)));
    return power > 1 && Math.abs(factor / power - 1) < 0.15
        ? power
        : DriftMessageText.rounded(factor, 2);
  }

  private static boolean areAlike(double[] values, double within) {
    double median = Median.of(values);
    return median != 0
        && Arrays.stream(values).allMatch(value -> Math.abs(value / median - 1) <= within);
  }

  private String medians() {
    double[] medians = inBaseline(MEDIAN);
    int margin = medians.length / 20;
    String low = DriftMessageText.number(medians[margin]);
    String high = DriftMessageText.number(medians[medians.length - 1 - margin]);
    return "(median %s, usually %s)"
        .formatted(
            DriftMessageText.number(own.at(MEDIAN)), low.equals(high) ? low : low + " to " + high);
  }

  private String range(double cut, boolean isBelow) {
    return switch (axis) {
      case NUMBER -> (isBelow ? "below " : "above ") + MessageText.number(cut);
      case LENGTH ->
          (isBelow ? "shorter than " : "longer than ") + MessageText.count((long) cut, "character");
      case TIME ->
          "%s than %s %s the load's own time"
              .formatted(
                  isBelow ? "earlier" : "later",
                  DriftMessageText.duration(cut),
                  cut < 0 ? "before" : "after");
    };
  }

  private DriftSymptom withQuantiles(DriftSymptom symptom) {
    ArrayNode quantiles =
        symptom.evidence().put("axis", MessageText.lower(axis)).putArray("quantiles");
    for (int knot = 0; knot <= CELLS; knot++) {
      quantiles
          .addObject()
          .put("rank", DriftMessageText.rounded(QuantileGrid.rank(knot), 3))
          .put("load", own.at(knot))
          .put("baseline", usual.at(knot));
    }
    return symptom;
  }

  private double[] inBaseline(int knot) {
    return comparison.earlier().mapToDouble(grid -> grid.quantiles().at(knot)).sorted().toArray();
  }
}
