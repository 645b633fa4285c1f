package io.secchi.measure.check;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.LocalFolders;
import io.secchi.catalog.QuickTries;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.table.Checks;
import io.secchi.measure.ProviderLake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** Each check against a plain row-by-row version. */
class ChecksPropertyTest {
  private static final Instant NOW = Instant.parse(ProviderLake.NOW);

  record Event(Integer id, String code, Instant at, Instant until) {
    String sql() {
      return "(%s::INT, %s::VARCHAR, %s::TIMESTAMPTZ, %s::TIMESTAMP)"
          .formatted(id, literal(code), literal(at), literal(until));
    }

    private static String literal(Object value) {
      return value == null ? "NULL" : SqlText.literal(value.toString());
    }
  }

  private Path folder;
  private ProviderLake lake;

  @BeforeProperty
  void openLake() throws Exception {
    folder = Files.createTempDirectory("secchi-test");
    lake = new ProviderLake(folder);
    lake.table("parent", "FROM (VALUES (0), (1), (1), (NULL)) AS rows(id)");
    lake.configure(
        """
        roles: {required: [id, code], businessKey: [id, code], eventTime: at, effectiveFrom: at,
          effectiveTo: until, metadataTimestamps: [at, until]},
        checks: {timestamp_coverage: {window: {last: 5d}}, no_future_timestamp: {tolerance: 12h},
          string_pattern_rate: [{name: pattern, column: code, pattern: b}],
          referential_integrity: [{name: orphans, column: id, references: {table: parent, column: id}}]},
        rules: [{code: unique, column: id, checks: {is_unique: true}, when: {column: code, op: ne, value: a}}]"""
            .replace('\n', ' '));
  }

  @AfterProperty
  void closeLake() throws Exception {
    lake.close();
    LocalFolders.delete(folder);
  }

  @Provide
  Arbitrary<List<Event>> tables() {
    Arbitrary<Instant> times =
        Arbitraries.integers()
            .between(-30, 4)
            .map(n -> NOW.plus(Duration.ofHours(12L * n)))
            .injectNull(0.3);
    return Combinators.combine(
            Arbitraries.integers().between(0, 3).injectNull(0.3),
            Arbitraries.of("a", "ab", "B", "").injectNull(0.3),
            times,
            times)
        .as(Event::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(12);
  }

  @QuickTries(8)
  @Property(tries = 40, seed = "3")
  void agreesWithCountingByHand(@ForAll("tables") List<Event> rows) {
    lake.table(
        "t",
        rows.stream()
            .map(Event::sql)
            .collect(joining(", ", "FROM (VALUES ", ") AS rows(id, code, \"at\", until)")));
    double size = rows.size();
    Instant cutoff = NOW.plus(Duration.ofHours(12));
    List<Event> ruled =
        rows.stream().filter(row -> row.code != null && !row.code.equals("a")).toList();
    Map<String, Double> expected = new HashMap<>();
    expected.put("row_count_not_suspicious", size);
    expected.put(
        "null_rate",
        Math.max(count(rows, r -> r.id == null), count(rows, r -> r.code == null)) / size);
    expected.put(
        "dupe_rate",
        (size - (double) rows.stream().map(r -> Arrays.asList(r.id, r.code)).distinct().count())
            / size);
    expected.put(
        "timestamp_coverage",
        share(
            rows,
            Event::at,
            at -> !at.isAfter(NOW) && !at.isBefore(NOW.minus(Duration.ofDays(5)))));
    expected.put(
        "temporal_order",
        count(rows, r -> r.at != null && r.until != null && r.at.isAfter(r.until)));
    expected.put(
        "no_future_timestamp",
        count(rows, r -> Stream.of(r.at, r.until).anyMatch(t -> t != null && t.isAfter(cutoff))));
    expected.put("timeline_gaps", longestGap(rows));
    expected.put("pattern", share(rows, Event::code, code -> code.contains("b")));
    expected.put("orphans", share(rows, Event::id, id -> id > 1));
    expected.put(
        "unique",
        count(ruled, r -> r.id == null || count(ruled, other -> r.id.equals(other.id)) > 1) / size);

    Map<String, Double> observed = new HashMap<>();
    lake.measure().checks().stream()
        .filter(
            row ->
                !List.of("drift", "schema_change", "freshness").contains(row.get(Checks.CHECK_ID)))
        .forEach(row -> observed.put(row.get(Checks.CHECK_NAME), row.get(Checks.OBSERVED)));

    assertThat(observed).isEqualTo(expected);
  }

  private static double count(List<Event> rows, Predicate<Event> test) {
    return (double) rows.stream().filter(test).count();
  }

  private static <T> Double share(List<Event> rows, Function<Event, T> column, Predicate<T> test) {
    List<T> values = rows.stream().map(column).filter(Objects::nonNull).toList();
    return values.isEmpty()
        ? null
        : (Double) ((double) values.stream().filter(test).count() / values.size());
  }

  private static Double longestGap(List<Event> rows) {
    List<Long> days =
        rows.stream()
            .filter(r -> r.at != null)
            .map(r -> r.at.getEpochSecond() / 86_400)
            .sorted()
            .toList();
    double longest = 0;
    for (int next = 1; next < days.size(); next++) {
      longest = Math.max(longest, (double) (days.get(next) - days.get(next - 1)));
    }
    return days.isEmpty() ? null : (Double) longest;
  }
}
