package io.secchi.measure.check;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.secchi.catalog.Json;
import io.secchi.catalog.Sha256;
import io.secchi.drift.Baseline;
import io.secchi.drift.MetricForecast;
import io.secchi.drift.load.CurrentLoad;
import io.secchi.drift.load.Load;
import io.secchi.drift.load.StoredLoad;
import io.secchi.engine.CheckSql;
import io.secchi.engine.Segment;
import io.secchi.rules.EvaluationContext;
import io.secchi.rules.yaml.Setting;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What earlier loads say of one metric, and the note of this load that later ones read. */
final class MetricHistory {
  /**
   * A segment in one load.
   *
   * @param isGone whether it had no rows
   */
  record Reading(Optional<Number> value, boolean failed, boolean isGone) {}

  private record Entry(
      StoredLoad load,
      boolean isExpected,
      boolean hasSameDefinition,
      Map<Segment, Reading> readings) {}

  private static final String SEGMENTS = "segments";
  private static final String DEFINITION = "definition";

  private final CurrentLoad current;
  private final CheckScope scope;
  private final ZoneId zone;
  private final String key;
  private final Supplier<Optional<Entry>> last;
  private final Supplier<List<Entry>> recent;

  /**
   * A metric keeps its history while its bounds change, and starts anew with another {@code
   * filter}, aggregate or segmentation.
   */
  MetricHistory(CurrentLoad current, CheckScope scope, CheckSql sql, EvaluationContext context) {
    this.current = current;
    this.scope = scope;
    this.zone = context.zone();
    this.key =
        Sha256.nameOf(
            Stream.of(
                    Stream.of(scope.name(), sql.text().strip()),
                    context.rows().predicates(),
                    Segments.names(scope.by()).stream())
                .flatMap(part -> part));
    List<StoredLoad> loads = current.load().earlier();
    this.last =
        Suppliers.memoize(
            () -> Lists.reverse(loads).stream().flatMap(load -> entry(load).stream()).findFirst());
    this.recent =
        Suppliers.memoize(
            () ->
                loads.stream()
                    .skip(
                        loads.size()
                            - Baseline.memory(Lists.transform(loads, load -> load.time(zone))))
                    .flatMap(load -> entry(load).stream())
                    .toList());
  }

  /**
   * The segments that ought to have rows. One that has vanished stays among them while it fails,
   * until the check's settings change or someone closes the failure as expected.
   */
  Set<Segment> expectedSegments() {
    return Stream.concat(last.get().stream(), current.load().stored().flatMap(this::entry).stream())
        .flatMap(
            entry ->
                entry.readings().entrySet().stream()
                    .filter(
                        one ->
                            !one.getValue().isGone()
                                || (entry.hasSameDefinition() && !entry.isExpected())))
        .map(Map.Entry::getKey)
        .collect(toSet());
  }

  /** Whether someone has closed this very load's failure as expected. */
  boolean isExpected() {
    return current
        .load()
        .stored()
        .filter(own -> current.table().isExpected(own, scope.name()))
        .isPresent();
  }

  /** In the last load in which the segment had rows and a value. */
  Optional<Number> lastValue(Segment segment) {
    Function<Entry, Optional<Number>> value =
        entry ->
            Optional.ofNullable(entry.readings().get(segment))
                .filter(reading -> !reading.isGone())
                .flatMap(Reading::value);
    return last.get()
        .flatMap(value)
        .or(
            () ->
                Lists.reverse(recent.get()).stream()
                    .flatMap(entry -> value.apply(entry).stream())
                    .findFirst());
  }

  /** Whether it has had no value in a load that passed, since it first had one. */
  boolean isIntermittent(Segment segment) {
    return recent.get().stream()
        .map(entry -> Optional.ofNullable(entry.readings().get(segment)))
        .dropWhile(Optional::isEmpty)
        .anyMatch(
            reading -> reading.filter(own -> own.failed() || own.value().isPresent()).isEmpty());
  }

  Optional<MetricForecast> forecast(Segment segment, int segments) {
    List<MetricForecast.Point> points = new ArrayList<>();
    for (Entry entry : recent.get()) {
      Reading reading = entry.readings().get(segment);
      if (reading != null) {
        reading
            .value()
            .map(Number::doubleValue)
            .filter(Double::isFinite)
            .ifPresent(
                value ->
                    points.add(
                        new MetricForecast.Point(
                            entry.load().time(zone),
                            value,
                            reading.failed() && !entry.isExpected())));
      }
    }
    Load load = current.load();
    return MetricForecast.of(
        points, load.start(zone).orElseGet(() -> load.arrivedAt().atZone(zone)), segments);
  }

  /** {@code quotes} are the columns whose values the readings show. */
  void note(Map<Segment, Reading> readings, Collection<String> quotes) {
    ObjectNode json = Json.MAPPER.createObjectNode().put(DEFINITION, scope.definitionId());
    quotes.forEach(json.putArray(VerdictEvidence.QUOTES)::add);
    ArrayNode segments = json.putArray(SEGMENTS);
    readings.forEach(
        (segment, reading) -> {
          if (reading.failed() || !reading.isGone()) {
            ArrayNode one =
                segments
                    .addArray()
                    .add(
                        reading
                            .value()
                            .flatMap(MetricValues::exact)
                            .map(BigDecimal::toString)
                            .orElse(null))
                    .add(reading.failed())
                    .add(reading.isGone());
            segment.values().forEach(value -> one.add(value.orElse(null)));
          }
        });
    current.putMetric(key, json);
  }

  private Optional<Entry> entry(StoredLoad load) {
    JsonNode json = load.metrics().path(key);
    Map<Segment, Reading> readings = new HashMap<>();
    for (JsonNode one : json.path(SEGMENTS)) {
      readings.put(
          new Segment(
              one.valueStream()
                  .skip(3)
                  .map(value -> Optional.ofNullable(value.textValue()))
                  .toList()),
          new Reading(
              Optional.ofNullable(one.path(0).textValue())
                  .flatMap(Setting::toNumber)
                  .map(Number.class::cast),
              one.path(1).asBoolean(),
              one.path(2).asBoolean()));
    }
    return json.isObject()
        ? Optional.of(
            new Entry(
                load,
                current.table().isExpected(load, scope.name()),
                json.path(DEFINITION).asText().equals(scope.definitionId()),
                readings))
        : Optional.empty();
  }
}
