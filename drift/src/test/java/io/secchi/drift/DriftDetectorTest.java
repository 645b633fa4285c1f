package io.secchi.drift;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.drift.fingerprint.ColumnFingerprint;
import io.secchi.drift.fingerprint.ColumnFingerprint.Kind;
import io.secchi.drift.fingerprint.Fingerprint;
import io.secchi.drift.fingerprint.RowDigest;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DriftDetectorTest {
  private static final int ROWS = 1000;
  private static final List<String> REGIONS = List.of("EU", "US", "US", "APAC");

  private final Random random = new Random(7);
  private final List<FingerprintedLoad> earlier = new ArrayList<>();
  private ZonedDateTime time = ZonedDateTime.parse("2026-03-02T00:00Z");
  private Duration step = Duration.ofDays(1);
  private DriftSensitivity sensitivity = DriftSensitivity.MEDIUM;

  @Test
  void aShortHistoryFindsNothing() {
    learn(6, day -> List.of(amount(value -> value)));

    assertThat(load(amount(value -> value * 100))).isEmpty();
  }

  @Test
  void aChangeOfUnitIsNamedAsOne() {
    learn(20, day -> List.of(amount(value -> value)));

    assertThat(load(amount(value -> value * 100)))
        .matches(
            "Column \"amount\" is about 100 times its usual size \\(median 3,\\d+, usually 3.* to 3.*\\)\\.");
    assertThat(load(amount(value -> value / 1000))).contains("about 1/1,000 of its usual size");
    assertThat(load(amount(value -> -value))).contains("has changed its sign");
  }

  @Test
  void placeholdersAndStrayNumbersAreFound() {
    learn(20, day -> List.of(amount(value -> value)));

    assertThat(load(amount(value -> some(0.1) ? -999 : value))).contains("\"amount\" is -999 in");
    assertThat(load(amount(value -> some(0.04) ? 0 : value))).contains("placeholder");
    assertThat(load(amount(value -> some(0.05) ? Double.NaN : value))).contains("NaN");
    assertThat(load(amount(value -> some(0.003) ? 4e9 : value))).contains("4,000,000,000");
  }

  @Test
  void aLostCategoryComesBeforeTheRowsThatItTookAlong() {
    learn(20, day -> List.of(region(value -> value)));
    List<String> rest = Stream.generate(() -> some(0.5) ? "EU" : "APAC").limit(ROWS / 2).toList();

    assertThat(judge(ROWS / 2, List.of(ColumnFingerprint.ofText("region", 0, rest, true))))
        .extracting(DriftSymptom::sentence)
        .satisfiesExactly(
            first ->
                assertThat(first).startsWith("Column \"region\" has no rows for \"US\" (usually 4"),
            second ->
                assertThat(second)
                    .isEqualTo("The load has 500 rows, where about 1,000 were expected."));
  }

  @Test
  void aRenamedCategoryIsFoundEvenIfItIsMasked() {
    UnaryOperator<String> renamed = value -> value.replace("APAC", "ATLANTIS");
    learn(20, day -> List.of(region(value -> value).masked()));

    assertThat(load(region(renamed).masked())).contains("\"region\"").doesNotContain("ATLANTIS");
  }

  @Test
  void textInAnotherFormIsFound() {
    learn(20, day -> List.of(sku(value -> value)));

    assertThat(load(sku(value -> value.toLowerCase(Locale.ROOT)))).contains("\"sku\"");
    assertThat(load(sku(value -> some(0.1) ? value.replace('-', '_') : value)))
        .contains("shaped like \"A_9999\"");
    assertThat(load(sku(value -> some(0.2) ? "N/A" : value))).contains("is \"N/A\" in");
  }

  @Test
  void timesAreJudgedAgainstTheLoadsOwnDate() {
    learn(20, day -> List.of(createdAt(0)));

    assertThat(load(createdAt(-8))).contains("\"created_at\" is about 8 hours earlier than usual");
    assertThat(load(createdAt(1))).as("summer time").isEmpty();
  }

  @Test
  void swappedColumnsAreNamedTogether() {
    learn(20, day -> List.of(amount(value -> value), numbers("weight", value -> value * 40)));

    assertThat(load(amount(value -> value * 40), numbers("weight", value -> value)))
        .isEqualTo(
            "Columns \"amount\" and \"weight\" look swapped: each has the other's usual values.");
  }

  @Test
  void columnsThatMoveWithEveryLoadRaiseNothing() {
    assertThat(
            learn(
                100,
                day ->
                    List.of(
                        ColumnFingerprint.ofNumbers(
                            "id",
                            Kind.NUMBER,
                            0,
                            IntStream.range(0, ROWS)
                                .mapToDouble(row -> day * ROWS + row)
                                .toArray()),
                        numbers("month", value -> time.getMonthValue()),
                        numbers("price", value -> value * Math.pow(1.01, day)),
                        text("batch", () -> "run " + day))))
        .isZero();
  }

  @Test
  void volumeFollowsTheWeekdayAndTheTrend() {
    for (int day = 0; day < 56; day++) {
      double rows = 5000 * Math.pow(1.01, day) * (day % 7 > 4 ? 0.5 : 1);
      assertThat(judge((long) (rows * (1 + 0.02 * random.nextGaussian())), List.of())).isEmpty();
    }

    assertThat(judge(4400, List.of())).as("a Sunday's rows on a Monday").hasSize(1);
  }

  @Test
  void aNightlyBatchAmongHourlyLoadsIsLearned() {
    step = Duration.ofHours(1);
    int alarms = 0;
    for (int hour = 0; hour < 24 * 10; hour++) {
      alarms += judge(hour % 24 == 20 ? 9000 : 1000 + random.nextInt(50), List.of()).size();
    }

    assertThat(alarms).isEqualTo(3);
    assertThat(judge(9000, List.of())).as("at midnight").hasSize(1);
  }

  @Test
  void aLoadThatAlarmedHidesNoLaterOneUntilTheChangeHasLasted() {
    learn(20, day -> List.of(amount(value -> value), region(value -> value)));

    assertThat(learn(15, day -> List.of(amount(value -> value * 100), region(value -> value))))
        .isEqualTo(Baseline.LASTING);
    assertThat(load(amount(value -> value * 160), region(value -> value))).contains("1.6 times");
  }

  @Test
  void anExpectedChangeIsNormalAtOnceAndSoIsGoingBack() {
    learn(20, day -> List.of(amount(value -> value)));
    load(amount(value -> value * 100));
    FingerprintedLoad last = earlier.remove(earlier.size() - 1);
    earlier.add(
        new FingerprintedLoad(
            last.name(), last.time(), true, last.fingerprint(), last.alarms(), true));

    assertThat(load(amount(value -> value * 10_000))).isNotEmpty();
    assertThat(load(amount(value -> value * 100))).isEmpty();
    assertThat(load(amount(value -> value))).isEmpty();
  }

  @Test
  void repeatedRowsAreFound() {
    List<Long> yesterday = List.of();
    for (int day = 0; day < 20; day++) {
      yesterday = hashes(ROWS);
      assertThat(repeats(yesterday)).isEmpty();
    }
    List<Long> half = hashes(ROWS / 2);
    List<Long> overlap =
        Stream.concat(half.stream(), yesterday.stream().filter(any -> some(0.5))).toList();

    assertThat(repeats(Stream.concat(half.stream(), half.stream()).toList()))
        .isEqualTo("The load has every row twice.");
    assertThat(repeats(yesterday)).isEqualTo("The load has the very same rows as 2026-03-21.");
    assertThat(repeats(overlap)).startsWith("The load repeats about");
  }

  @Test
  void aWideTableOfSmallLoadsHasFewFalseAlarms() {
    int alarms = 0;
    int days = Boolean.getBoolean("secchi.thorough") ? 50 : 15;
    for (int day = 0; day < days; day++) {
      List<ColumnFingerprint> columns = new ArrayList<>();
      for (int column = 0; column < 200; column++) {
        double[] values =
            DoubleStream.generate(() -> Math.exp(random.nextGaussian())).limit(50).toArray();
        columns.add(ColumnFingerprint.ofNumbers("c" + column, Kind.NUMBER, 0, values));
      }
      alarms += judge(50, columns).isEmpty() ? 0 : 1;
    }

    assertThat(alarms).isLessThanOrEqualTo(1);
  }

  @Test
  void theSensitivityMovesTheLimits() {
    learn(30, day -> List.of());

    assertThat(judge(780, List.of())).isEmpty();
    sensitivity = DriftSensitivity.HIGH;
    assertThat(judge(780, List.of())).hasSize(1);
    sensitivity = DriftSensitivity.LOW;
    assertThat(judge(680, List.of())).isEmpty();
  }

  /** Returns how many of the loads alarmed. */
  private int learn(int days, IntFunction<List<ColumnFingerprint>> columns) {
    int alarms = 0;
    for (int day = 0; day < days; day++) {
      alarms += judge(ROWS, columns.apply(day)).isEmpty() ? 0 : 1;
    }
    return alarms;
  }

  private String load(ColumnFingerprint... columns) {
    return first(judge(ROWS, List.of(columns)));
  }

  private String repeats(List<Long> hashes) {
    RowDigest digest =
        RowDigest.of(
            hashes.stream().reduce(0L, (one, other) -> one ^ other),
            hashes.stream().sorted().toList(),
            earlier.stream().flatMap(load -> load.fingerprint().digest().stream()).toList());
    return first(judge(Fingerprint.of(hashes.size(), Optional.of(digest), List.of())));
  }

  private static String first(List<DriftSymptom> symptoms) {
    return symptoms.stream().map(DriftSymptom::sentence).findFirst().orElse("");
  }

  private List<DriftSymptom> judge(long rows, List<ColumnFingerprint> columns) {
    return judge(Fingerprint.of(rows, Optional.empty(), columns));
  }

  private List<DriftSymptom> judge(Fingerprint fingerprint) {
    String name = time.toLocalDate().toString();
    List<DriftSymptom> symptoms =
        new DriftDetector(
                new FingerprintedLoad(name, time, true, fingerprint, Set.of(), false),
                List.copyOf(earlier),
                sensitivity)
            .symptoms();
    Set<String> alarms =
        symptoms.stream()
            .map(one -> one.column().orElse(FingerprintedLoad.WHOLE_LOAD))
            .collect(toSet());
    earlier.add(new FingerprintedLoad(name, time, true, fingerprint, alarms, false));
    time = time.plus(step);
    return symptoms;
  }

  private List<Long> hashes(int count) {
    return random.longs(count).boxed().toList();
  }

  private boolean some(double share) {
    return random.nextDouble() < share;
  }

  private ColumnFingerprint amount(DoubleUnaryOperator change) {
    return numbers("amount", change);
  }

  private ColumnFingerprint numbers(String name, DoubleUnaryOperator change) {
    return ColumnFingerprint.ofNumbers(
        name,
        Kind.NUMBER,
        0,
        DoubleStream.generate(() -> Math.exp(3.5 + 0.6 * random.nextGaussian()))
            .limit(ROWS)
            .map(change)
            .toArray());
  }

  private ColumnFingerprint createdAt(int hoursOff) {
    return ColumnFingerprint.ofNumbers(
        "created_at",
        Kind.TIME,
        0,
        random
            .doubles(ROWS, 0, 86_400)
            .map(second -> (double) time.plusHours(hoursOff).toEpochSecond() + second)
            .toArray());
  }

  private ColumnFingerprint region(UnaryOperator<String> change) {
    return text("region", () -> change.apply(REGIONS.get(random.nextInt(REGIONS.size()))));
  }

  private ColumnFingerprint sku(UnaryOperator<String> change) {
    return text("sku", () -> change.apply("SKU-" + (1000 + random.nextInt(9000))));
  }

  private static ColumnFingerprint text(String name, Supplier<String> values) {
    return ColumnFingerprint.ofText(name, 0, Stream.generate(values).limit(ROWS).toList(), true);
  }
}
