package io.secchi.engine.duckdb;

import com.google.common.base.Suppliers;
import io.secchi.catalog.Timestamps;
import io.secchi.engine.Condition;
import io.secchi.engine.Measurement;
import io.secchi.engine.MeasurementResults;
import io.secchi.engine.RowValue;
import io.secchi.table.TableColumn;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Measures a small table by fetching its values and counting them here. On a few thousand rows,
 * DuckDB takes far longer to parse and bind each aggregate, and to set up its hash table, than to
 * compute it. What a condition means is still for DuckDB to say, by the same SQL as in any scan.
 *
 * <p>A measurement that this leaves without a result is for {@link DuckDbScanPlanner}.
 */
final class SmallTableScan implements Measurement.Visitor {
  /** Fewer than {@link DistinctCountSketch#K}, so distinct counts are exact either way. */
  private static final long MOST_ROWS = 10_000;

  private static final long MOST_CELLS = 250_000;

  /** Text is fetched up to this length, so a cell of it may take kilobytes. */
  private static final int LONGEST_TEXT = Measurement.SampledValues.LONGEST_TEXT;

  private static final int CELLS_PER_TEXT = 4;

  private final DuckDbSession session;
  private final DuckDbRelation table;
  private final MeasurementResults results;
  private final DuckDbConditionTranslator rows;
  private final Projection projection = new Projection();
  private final Map<Condition, Supplier<BitSet>> conditions = new HashMap<>();
  private final List<Runnable> answers = new ArrayList<>();
  private final Map<Measurement.Profile, FetchedDistribution> unprinted = new LinkedHashMap<>();

  private SmallTableScan(
      DuckDbSession session,
      DuckDbRelation table,
      List<Measurement<?>> measurements,
      MeasurementResults results) {
    this.session = session;
    this.table = table;
    this.results = results;
    this.rows = RowSampleSql.rowsFor(session, table, measurements);
  }

  static boolean suits(DuckDbRelation table) {
    long cellsPerRow =
        table.schema().columns().stream()
            .mapToLong(column -> column.type().isText() ? CELLS_PER_TEXT : 1)
            .sum();
    return table.declaredRows() <= MOST_ROWS && table.declaredRows() * cellsPerRow <= MOST_CELLS;
  }

  static void take(
      DuckDbSession session,
      DuckDbRelation table,
      List<Measurement<?>> measurements,
      MeasurementResults results)
      throws SQLException {
    SmallTableScan scan = new SmallTableScan(session, table, measurements, results);
    measurements.forEach(measurement -> measurement.accept(scan));
    if (!scan.answers.isEmpty()) {
      scan.projection.fetch(session, scan.rows.source());
      scan.answers.forEach(Runnable::run);
      scan.printHistograms();
    }
  }

  @Override
  public void visit(Measurement.Count count) {
    Supplier<BitSet> met = meeting(count.where());
    answers.add(() -> results.put(count, (long) met.get().cardinality()));
  }

  @Override
  public void visit(Measurement.DistinctKeys keys) {
    if (keys.key().stream().allMatch(column -> isFetchable(column) && !isRounded(column))) {
      List<List<@Nullable Object>> columns = keys.key().stream().map(this::values).toList();
      Supplier<BitSet> met = meeting(keys.where());
      answers.add(
          () -> {
            if (columns.stream().allMatch(SmallTableScan::isWhole)) {
              results.put(
                  keys,
                  met.get().stream()
                      .mapToObj(row -> columns.stream().map(column -> column.get(row)).toList())
                      .distinct()
                      .count());
            }
          });
    }
  }

  @Override
  public void visit(Measurement.DistinctValues distinct) {
    fromValues(
        distinct.column(),
        values -> {
          Set<@Nullable Object> different = new HashSet<>(values);
          different.remove(null);
          results.put(distinct, (long) different.size());
        });
  }

  @Override
  public void visit(Measurement.Mean mean) {
    fromValues(
        mean.column(),
        values -> results.put(mean, FetchedDistribution.mean(mean.column().type(), values)));
  }

  @Override
  public void visit(Measurement.Profile profile) {
    fromValues(
        profile.column(),
        values -> {
          FetchedDistribution distribution =
              new FetchedDistribution(profile.column().type(), values);
          if (distribution.needsPrinting()) {
            unprinted.put(profile, distribution);
          } else {
            results.put(profile, distribution.describe(Object::toString));
          }
        });
  }

  @Override
  public void visit(Measurement.Latest latest) {
    if (!latest.time().column().isInList()) {
      Supplier<LongStream> micros =
          integers(rows.values().finiteMicros(latest.time()), latest.where());
      answers.add(
          () ->
              results.put(
                  latest, micros.get().max().stream().mapToObj(Timestamps::fromMicros).findAny()));
    }
  }

  @Override
  public void visit(Measurement.Dates dates) {
    if (!dates.time().column().isInList()) {
      Supplier<LongStream> days = integers(rows.values().epochDay(dates.time()), dates.where());
      answers.add(
          () ->
              results.put(
                  dates, days.get().distinct().sorted().mapToObj(LocalDate::ofEpochDay).toList()));
    }
  }

  @Override
  public void visit(Measurement.SampledValues sample) {
    Supplier<BitSet> met = meeting(sample.where());
    Supplier<BitSet> drawn = RowSampleSql.isDrawn(sample, table).map(this::whereTrue).orElse(met);
    List<List<@Nullable Object>> columns =
        sample.columns().stream()
            .map(column -> projection.add(RowSampleSql.value(rows.values(), column)))
            .toList();
    answers.add(
        () -> {
          BitSet chosen = met.get();
          chosen.and(drawn.get());
          results.put(
              sample, columns.stream().map(column -> present(column, chosen).toList()).toList());
        });
  }

  @Override
  public void visit(Measurement.RowHashes request) {
    Supplier<LongStream> hashes =
        integers(RowSampleSql.hash(rows.values(), request), request.where());
    answers.add(
        () ->
            results.put(
                request,
                new Measurement.RowHashes.Digest(
                    hashes
                        .get()
                        .reduce(
                            0, (sum, hash) -> Long.remainderUnsigned(sum + hash, Long.MAX_VALUE)),
                    hashes.get().sorted().limit(Measurement.RowHashes.KEPT).boxed().toList())));
  }

  /** It needs DuckDB's order and printing of any type. */
  @Override
  public void visit(Measurement.Sample sample) {}

  /** It is a config's own SQL. */
  @Override
  public void visit(Measurement.Aggregate aggregate) {}

  /** One statement takes all measurements of a set of segments already. */
  @Override
  public void visit(Measurement.BySegment<?> segments) {}

  private void printHistograms() throws SQLException {
    if (unprinted.isEmpty()) {
      return;
    }
    Projection second = new Projection();
    List<Runnable> described = new ArrayList<>();
    unprinted.forEach(
        (profile, distribution) -> {
          String column = rows.values().asRead(profile.column());
          List<@Nullable Object> values = second.add(column);
          List<@Nullable Object> texts = second.add("CAST(" + column + " AS VARCHAR)");
          described.add(
              () ->
                  results.put(
                      profile,
                      distribution.describe(
                          value -> String.valueOf(texts.get(values.indexOf(value))))));
        });
    second.fetch(session, table.name());
    described.forEach(Runnable::run);
  }

  private void fromValues(TableColumn column, Consumer<List<@Nullable Object>> answer) {
    if (isFetchable(column)) {
      List<@Nullable Object> values = values(column);
      answers.add(
          () -> {
            if (isWhole(values)) {
              answer.accept(values);
            }
          });
    }
  }

  private List<@Nullable Object> values(TableColumn column) {
    return projection.add(
        column.type().isText()
            ? RowSampleSql.value(rows.values(), column)
            : rows.values().asRead(column));
  }

  private Supplier<LongStream> integers(String expression, Condition where) {
    List<@Nullable Object> values = projection.add(expression);
    Supplier<BitSet> met = meeting(where);
    return () -> present(values, met.get()).mapToLong(Long.class::cast);
  }

  /**
   * The rows that meet a condition, in a set of the caller's own. Checks share most of their tests,
   * so each is fetched once, and they are combined here.
   */
  private Supplier<BitSet> meeting(Condition condition) {
    Supplier<BitSet> known = conditions.get(condition);
    if (known == null) {
      known = Suppliers.memoize(combined(condition)::get);
      conditions.put(condition, known);
    }
    Supplier<BitSet> shared = known;
    return () -> (BitSet) shared.get().clone();
  }

  private Supplier<BitSet> combined(Condition condition) {
    if (condition.columns().anyMatch(TableColumn::isInList)) {
      // Parts that test one list must hold of the same element.
      return whereTrue(rows.sql(condition));
    } else if (condition instanceof Condition.All all) {
      return folded(this::allRows, all.parts(), BitSet::and);
    } else if (condition instanceof Condition.Any any) {
      return folded(BitSet::new, any.parts(), BitSet::or);
    } else if (condition instanceof Condition.Not not) {
      return folded(this::allRows, List.of(not.negated()), BitSet::andNot);
    } else if (condition instanceof Condition.Present present
        && present.value() instanceof RowValue.Stored stored
        && isFetchable(stored.column())) {
      List<@Nullable Object> values = values(stored.column());
      return () -> rowsWhere(values, Objects::nonNull);
    }
    return whereTrue(rows.sql(condition));
  }

  private Supplier<BitSet> folded(
      Supplier<BitSet> start, List<Condition> parts, BiConsumer<BitSet, BitSet> step) {
    List<Supplier<BitSet>> sets = parts.stream().map(this::meeting).toList();
    return () -> {
      BitSet result = start.get();
      sets.forEach(set -> step.accept(result, set.get()));
      return result;
    };
  }

  private Supplier<BitSet> whereTrue(String sql) {
    List<@Nullable Object> values = projection.add(sql + " IS TRUE");
    return () -> rowsWhere(values, Boolean.TRUE::equals);
  }

  private BitSet allRows() {
    BitSet all = new BitSet();
    all.set(0, projection.rows());
    return all;
  }

  private boolean isRounded(TableColumn column) {
    return table.view().rounded().contains(column.path().get(0));
  }

  private static boolean isFetchable(TableColumn column) {
    return !column.isInList() && Projection.takes(column.type());
  }

  /** Whether no text may have been cut. */
  private static boolean isWhole(List<@Nullable Object> values) {
    return values.stream()
        .noneMatch(value -> value instanceof String text && text.length() >= LONGEST_TEXT);
  }

  private static BitSet rowsWhere(List<@Nullable Object> values, Predicate<@Nullable Object> test) {
    BitSet found = new BitSet(values.size());
    for (int row = 0; row < values.size(); row++) {
      found.set(row, test.test(values.get(row)));
    }
    return found;
  }

  private static Stream<Object> present(List<@Nullable Object> values, BitSet among) {
    return among.stream().mapToObj(values::get).filter(Objects::nonNull);
  }
}
