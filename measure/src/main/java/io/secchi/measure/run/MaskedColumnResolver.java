package io.secchi.measure.run;

import io.secchi.catalog.NameResolver;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TableName;
import io.secchi.catalog.storage.OutageException;
import io.secchi.catalog.table.Stats;
import io.secchi.catalog.text.MessageText;
import io.secchi.engine.DerivedRows;
import io.secchi.measure.config.MaskedColumns;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.config.ProviderTables;
import io.secchi.measure.config.TableConfig;
import io.secchi.table.TableColumn;
import io.secchi.table.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * Holds a config's {@code masked} against a table's columns. A name that is no column is refused,
 * and a column that may be a masked one under another name is masked too, until the config settles
 * it. One run uses it, from any of its threads.
 */
final class MaskedColumnResolver {
  private final ProviderTables providers;
  private final Map<TableName, Set<ColumnNameSet>> columnsOfTables = new HashMap<>();

  /**
   * By the reading table and the one it reads, so that a later table sees what this run has stored.
   */
  private final Map<List<TableName>, LastRun> lastRuns = new ConcurrentHashMap<>();

  private record LastRun(MeasureCheckpoint checkpoint, boolean lostItsConfig) {}

  /**
   * What a run learned, which the next one needs once the files with the old name are gone.
   *
   * @param verified the masked names that are no typing errors
   * @param had those of them that this table has had
   * @param withheld the columns that were masked on suspicion
   */
  record Memory(List<String> verified, List<String> had, List<String> withheld) {}

  /** {@code warnings} has a sentence for each suspicion. */
  record Resolution(Memory memory, List<String> warnings) {}

  MaskedColumnResolver(ProviderTables providers) {
    this.providers = providers;
  }

  /** Reads the footers of other files only if some of those that are being judged lack a name. */
  Resolution resolve(TableRun run, TableSchema schema, StoredHistory stored) {
    TableConfig config = run.table().config();
    List<String> masked = config.masked().names();
    if (masked.isEmpty()) {
      return new Resolution(MeasureCheckpoint.NONE.masks(), List.of());
    }
    Set<ColumnNameSet> judged =
        run.files().files().size() > 1
            ? ColumnNameSet.ofFiles(run.files())
            : Set.of(ColumnNameSet.of(schema.names().stream()));
    Map<String, List<ColumnNameSet>> holders = new LinkedHashMap<>();
    masked.forEach(name -> holders.put(name, holders(name, run, judged, stored)));
    holders.values().removeIf(List::isEmpty);
    Memory earlier = stored.checkpoint().masks();
    masked.stream()
        .filter(name -> !holders.containsKey(name) && !earlier.verified().contains(name))
        .forEach(name -> requireElsewhere(name, run.table(), schema));

    List<String> withheld = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    for (String name : masked) {
      List<String> suspects =
          unsettled(schema, config)
              .filter(column -> !withheld.contains(column))
              .filter(
                  column ->
                      letters(column).equals(letters(name))
                          || judged.stream()
                              .filter(file -> file.has(column) && !file.has(name))
                              .anyMatch(
                                  file ->
                                      resembles(column, name)
                                          || mayReplace(column, name, file, holders)))
              .toList();
      if (!suspects.isEmpty()) {
        withheld.addAll(suspects);
        warnings.add(
            "No value of %s is stored, since that may be the masked column %s under another name. List each such column under masked or under unmasked."
                .formatted(
                    MessageText.list(suspects.stream().map(MessageText::quote).toList(), "or"),
                    MessageText.quote(name)));
      }
    }
    return new Resolution(new Memory(masked, List.copyOf(holders.keySet()), withheld), warnings);
  }

  /**
   * What is masked in a table whose values another's check shows. Only its own run can tell where a
   * masked column has gone, so until that has seen these columns, all of them are.
   */
  List<String> ofOther(
      TableName reader, ProviderTable table, TableSchema schema, TableMeasurer.Shared shared) {
    LastRun known =
        lastRuns.computeIfAbsent(
            List.of(reader, table.name()), unused -> lastRun(table.name(), shared));
    MeasureCheckpoint last = known.checkpoint();
    ColumnNameSet columns = ColumnNameSet.of(schema.names().stream());
    List<String> masked = table.config().masked().names();
    boolean lacksOne =
        Stream.concat(table.config().ownMasked().stream(), last.masks().had().stream())
            .filter(masked::contains)
            .anyMatch(name -> !columns.has(name));
    if ((lacksOne && !last.dataVersion().equals(table.files().version()))
        || known.lostItsConfig()) {
      return List.of(DerivedRows.ANY_COLUMN);
    }
    Stream<String> alike =
        unsettled(schema, table.config())
            .filter(
                column ->
                    masked.stream()
                        .anyMatch(
                            name ->
                                letters(column).equals(letters(name))
                                    || (!columns.has(name) && resembles(column, name))));
    return Stream.of(schema.namesLike(masked).stream(), last.masks().withheld().stream(), alike)
        .flatMap(names -> names)
        .toList();
  }

  private LastRun lastRun(TableName table, TableMeasurer.Shared shared) {
    TableSidecarReader stored = new TableSidecarReader(shared.storage(), table, shared.memory());
    return new LastRun(
        MeasureCheckpoint.last(stored.annotations()),
        MissingConfig.of(table, providers, stored).isPresent());
  }

  /** The columns that stand, or stood, beside a masked one. Empty if the table never had it. */
  private List<ColumnNameSet> holders(
      String name, TableRun run, Set<ColumnNameSet> judged, StoredHistory stored) {
    boolean isWhole = run.run().partition().isEmpty() && run.request().input().isEmpty();
    Stream<ColumnNameSet> others =
        isWhole || judged.stream().allMatch(file -> file.has(name))
            ? Stream.empty()
            : columnsOf(run.table()).stream();
    List<ColumnNameSet> found =
        Stream.concat(judged.stream(), others).filter(file -> file.has(name)).toList();
    if (!found.isEmpty()) {
      return found;
    }
    Memory earlier = stored.checkpoint().masks();
    List<String> last =
        stored.evidence().stats().stream()
            .flatMap(stats -> stats.json(Stats.SCHEMA_JSON).valueStream())
            .map(column -> column.path("name").asText())
            .toList();
    boolean had =
        earlier.had().contains(name)
            || last.stream().map(NameResolver::fold).anyMatch(NameResolver.fold(name)::equals);
    // A stored schema lists no fields, so it vouches for no struct that had a doubtful one.
    MaskedColumns doubtful = new MaskedColumns(earlier.withheld()).plus(List.of(name));
    return had
        ? List.of(ColumnNameSet.of(last.stream().filter(column -> !doubtful.hides(column))))
        : List.of();
  }

  /**
   * Whether a column appeared as a masked one went. The config has settled that if it masks as many
   * of the columns that appeared as have gone.
   */
  private static boolean mayReplace(
      String column, String name, ColumnNameSet file, Map<String, List<ColumnNameSet>> holders) {
    List<ColumnNameSet> before = holders.get(name);
    if (before == null) {
      return false;
    }
    Predicate<String> wasBeside = other -> before.stream().anyMatch(set -> set.has(other));
    long gone =
        holders.keySet().stream()
            .filter(other -> !file.has(other) && (other.equals(name) || wasBeside.test(other)))
            .count();
    long appeared =
        holders.keySet().stream()
            .filter(other -> file.has(other) && !wasBeside.test(other))
            .count();
    return !wasBeside.test(column) && appeared < gone;
  }

  /**
   * The columns and fields of which the config says neither that they are masked nor that they are
   * not.
   */
  private static Stream<String> unsettled(TableSchema schema, TableConfig config) {
    return leaves(schema.columns())
        .filter(
            name ->
                !config.masked().hides(name)
                    && !NameResolver.isWithin(name, config.unmasked())
                    && !NameResolver.isWithin(name, config.partitionBy()));
  }

  private static Stream<String> leaves(List<TableColumn> columns) {
    return columns.stream()
        .flatMap(
            column ->
                column.fields().isEmpty() ? Stream.of(column.name()) : leaves(column.fields()));
  }

  /** Short names must match more closely, or "date" would resemble "name" and "ship" would "ip". */
  private static boolean resembles(String column, String masked) {
    String own = letters(column);
    String other = letters(masked);
    int edits = other.length() < 5 ? 0 : other.length() < 8 ? 1 : 2;
    return words(column).contains(other)
        || (own.contains(other)
            && (other.length() >= 5 || (other.length() == 4 && own.length() == 5)))
        || (own.length() >= 5 && other.contains(own))
        || new LevenshteinDistance(edits).apply(own, other) >= 0;
  }

  private static List<String> words(String name) {
    return Arrays.stream(name.split("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})", -1))
        .map(NameResolver::fold)
        .toList();
  }

  private static String letters(String name) {
    return NameResolver.fold(name).replaceAll("[^\\p{L}\\p{N}]", "");
  }

  /**
   * A name from the defaults need only be in some table of the connector. If only a table whose
   * store is out could have it, that outage is thrown.
   */
  private void requireElsewhere(String name, ProviderTable table, TableSchema schema) {
    boolean inherited = !table.config().ownMasked().contains(name);
    OutageException outage = null;
    for (ProviderTable other :
        inherited ? providers.tablesOf(table.name().connector()) : List.<ProviderTable>of()) {
      try {
        if (columnsOf(other).stream().anyMatch(file -> file.has(name))) {
          return;
        }
      } catch (OutageException e) {
        outage = e;
      }
    }
    if (outage != null) {
      throw outage;
    }
    throw SecchiException.invalid(
        "masked names \"%s\", which is no column of %s.%s The table is not measured, so that no value is stored by mistake."
            .formatted(
                name,
                inherited ? "any table in " + table.name().connector() : "this table",
                NameResolver.didYouMean(name, schema.names())));
  }

  /** A table that cannot be listed vouches for no name. Its own run says what is wrong with it. */
  private synchronized Set<ColumnNameSet> columnsOf(ProviderTable table) {
    return columnsOfTables.computeIfAbsent(
        table.name(),
        unused -> {
          try {
            return ColumnNameSet.ofFiles(table.files());
          } catch (SecchiException e) {
            return Set.of();
          }
        });
  }
}
