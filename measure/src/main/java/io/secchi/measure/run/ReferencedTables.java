package io.secchi.measure.run;

import static java.util.Objects.requireNonNull;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TableName;
import io.secchi.engine.Condition;
import io.secchi.engine.Engine;
import io.secchi.engine.Relation;
import io.secchi.measure.check.CheckScope;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.config.TableConfig;
import io.secchi.measure.masking.Masker;
import io.secchi.rules.EvaluationContext;
import io.secchi.table.Location;
import io.secchi.table.Partition;
import io.secchi.table.TableSnapshot;
import java.time.ZoneId;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The tables that the checks of one run read, each opened once. */
final class ReferencedTables implements EvaluationContext.References, AutoCloseable {
  private final Engine engine;
  private final TableMeasurer.Shared shared;
  private final TableRun from;
  private final PinnedSnapshots snapshots;
  private final Map<Object, EvaluationContext.Referenced> open = new HashMap<>();
  private final Map<Object, TableSnapshot> files = new HashMap<>();
  private final Map<TableName, CounterpartFiles.Choice> counterparts = new HashMap<>();
  private final Map<List<?>, TableRead> states = new HashMap<>();
  private final Set<String> masked = new LinkedHashSet<>();
  private final Set<TableRead> reads = new LinkedHashSet<>();
  private boolean hasOtherConnector;

  ReferencedTables(
      Engine engine, TableMeasurer.Shared shared, TableRun from, PinnedSnapshots snapshots) {
    this.snapshots = snapshots;
    this.engine = engine;
    this.shared = shared;
    this.from = from;
  }

  @Override
  public EvaluationContext.Referenced table(String name) {
    return read(name, TableRead.Use.LOOKUP);
  }

  @Override
  public EvaluationContext.Referenced file(String typed) {
    Location file = shared.providers().configFolder().resolve(typed);
    if (!open.containsKey(file) && !file.exists()) {
      throw SecchiException.notFound("There is no reference file " + file + ".");
    }
    return open(file, typed, () -> file.asTable().snapshot(), from.table().config().zone());
  }

  /** For the checks of a run whose rows {@code own} has. */
  CheckScope.Tables beside(Relation own, EvaluationContext context) {
    return new CheckScope.Tables() {
      @Override
      public Relation own() {
        return own;
      }

      @Override
      public Relation queried(String name) {
        return isOwn(find(name, TableRead.Use.QUERY))
            ? own
            : read(name, TableRead.Use.QUERY).relation();
      }

      @Override
      public CheckScope.Counterpart counterpart(String name) {
        return counterpartIn(name, context);
      }
    };
  }

  /** The other tables that have been asked for since the last call. */
  List<TableRead> takeReads() {
    List<TableRead> taken = List.copyOf(reads);
    reads.clear();
    return taken;
  }

  /** For a table with this config, and the tables that it has asked for so far. */
  Masker masker(TableConfig config) {
    return new Masker(config, List.copyOf(masked), hasOtherConnector);
  }

  /** The worst that has become of any of them. */
  TableSnapshot.Change change() {
    return files.values().stream()
        .map(TableSnapshot::change)
        .max(Comparator.naturalOrder())
        .orElse(TableSnapshot.Change.NONE);
  }

  @Override
  public void close() {
    open.values().forEach(referenced -> referenced.relation().close());
  }

  /** The last partition also answers for the rows of partitions that this table lacks. */
  private CheckScope.Counterpart counterpartIn(String name, EvaluationContext own) {
    ProviderTable otherTable = find(name, TableRead.Use.COUNTERPART);
    if (isOwn(otherTable)) {
      throw SecchiException.invalid("A table cannot be reconciled with itself.");
    }
    if (from.run().partition().isEmpty()) {
      return new CheckScope.Counterpart(read(name, TableRead.Use.COUNTERPART), Condition.always());
    }
    Partition partition = from.run().partition().get();
    List<String> columns = from.table().config().partitionBy();
    boolean takesRemainder = from.isLast() && from.request().input().isEmpty();
    Set<Partition> earlier =
        new TreeSet<>(
            takesRemainder
                ? snapshots.of(from.table()).partitionsAndEmptyLoads(columns).keySet()
                : Set.of());
    earlier.remove(partition);
    Function<TableSnapshot, CounterpartFiles.Choice> choose =
        table -> {
          CounterpartFiles divided = new CounterpartFiles(table, columns);
          return takesRemainder ? divided.chooseExcept(earlier) : divided.choose(partition);
        };
    EvaluationContext.Referenced other =
        read(
            name,
            takesRemainder ? TableRead.Use.REMAINDER : TableRead.Use.COUNTERPART,
            partition,
            table ->
                counterparts
                    .computeIfAbsent(otherTable.name(), unused -> choose.apply(table))
                    .files());
    return new CheckScope.Counterpart(
        other,
        requireNonNull(counterparts.get(otherTable.name()))
            .rows()
            .orElseGet(
                () ->
                    takesRemainder
                        ? inAnyOf(earlier, other, own).not()
                        : inAnyOf(List.of(partition), other, own)));
  }

  private EvaluationContext.Referenced read(String name, TableRead.Use use) {
    return read(name, use, "", UnaryOperator.identity());
  }

  /** {@code part} tells the files that are chosen from other parts of the table. */
  private EvaluationContext.Referenced read(
      String name, TableRead.Use use, Object part, UnaryOperator<TableSnapshot> choose) {
    ProviderTable table = find(name, use);
    hasOtherConnector |= !table.name().connector().equals(from.table().name().connector());
    masked.addAll(table.config().masked().names());
    Object key = List.of(table.name(), part);
    try {
      EvaluationContext.Referenced other =
          open(
              key,
              table.name().toString(),
              () -> choose.apply(snapshots.of(table)),
              table.config().zone());
      if (use != TableRead.Use.LOOKUP) {
        masked.addAll(
            shared
                .maskResolver()
                .ofOther(from.table().name(), table, other.relation().schema(), shared));
      }
      return other;
    } finally {
      if (!isOwn(table)) {
        reads.add(
            files.containsKey(key)
                ? states.computeIfAbsent(
                    List.of(key, use),
                    unused -> TableRead.of(table.name(), use, requireNonNull(files.get(key))))
                : TableRead.missing(name, use));
      }
    }
  }

  private ProviderTable find(String name, TableRead.Use use) {
    try {
      return shared.providers().referenced(name, from.table().name().connector());
    } catch (SecchiException e) {
      reads.add(TableRead.missing(name, use));
      throw e;
    }
  }

  private boolean isOwn(ProviderTable table) {
    return table.name().equals(from.table().name());
  }

  private Condition inAnyOf(
      Collection<Partition> partitions, EvaluationContext.Referenced other, EvaluationContext own) {
    EvaluationContext theirs =
        new EvaluationContext(
            other.relation().schema(), other.zone(), own.now(), Condition.always(), this);
    try {
      from.table().config().partitionBy().forEach(theirs.schema()::require);
      return theirs.inAnyOf(partitions);
    } catch (SecchiException e) {
      throw new SecchiException(
          e.category(),
          "A partition is compared with the rows of %s that have its values. %s"
              .formatted(other.name(), e.getMessage()),
          e);
    }
  }

  private EvaluationContext.Referenced open(
      Object key, String name, Supplier<TableSnapshot> list, ZoneId zone) {
    return open.computeIfAbsent(
        key,
        unused ->
            new EvaluationContext.Referenced(
                name, engine.open(files.computeIfAbsent(key, same -> list.get()), zone), zone));
  }
}
