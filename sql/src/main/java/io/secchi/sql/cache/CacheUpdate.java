package io.secchi.sql.cache;

import static java.util.stream.Collectors.toSet;

import io.secchi.catalog.TableName;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.lake.LakeFolder;
import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.read.SidecarReader;
import io.secchi.catalog.summary.MisdatedRuns;
import io.secchi.catalog.summary.RevisionOrder;
import io.secchi.catalog.summary.RunOrder;
import io.secchi.catalog.summary.TableHealth;
import io.secchi.catalog.table.ErrorSampleKind;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.sql.cache.CachedFiles.Difference;
import io.secchi.sql.cache.CachedFiles.Entry;
import io.secchi.sql.schema.BuiltInTables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;

/**
 * One transaction that brings some folders up to date: their files, history, problems, newest runs
 * and health. A folder changes whole or not at all.
 */
final class CacheUpdate {
  /**
   * What is left to do.
   *
   * @param changesLengths whether the cache's {@link ValueLengths} may have changed
   * @param outdated folders that changed under the reader, and were left as they were
   * @param unfinished folders that hold a file which is still being written
   * @param inFuture tables whose newest run is stamped in the future, as far as the cache knows
   */
  record Outcome(
      boolean changesLengths,
      Set<LakeFolder> outdated,
      Set<LakeFolder> unfinished,
      Set<TableName> inFuture) {}

  /** A table has a health if it has a sidecar, or anything surely its own that cannot be read. */
  static final String TABLES =
      "(SELECT connector, table_name FROM %s WHERE kind != %s UNION SELECT connector, table_name FROM %s WHERE table_name IS NOT NULL AND NOT %s)"
          .formatted(
              CacheTables.FILES,
              SqlText.literal(ErrorSampleKind.ERROR_SAMPLES.suffix()),
              CacheTables.PROBLEMS,
              ProblemRows.AMBIGUOUS);

  private static final String TOUCHED = "touched";
  private final CacheTransaction transaction;
  private final CachedFiles files;
  private final CacheContent content;
  private final Set<TableName> inFuture = new HashSet<>();

  CacheUpdate(CacheTransaction transaction, CachedFiles files, CacheContent content) {
    this.content = content;
    this.transaction = transaction;
    this.files = files;
  }

  /**
   * Applies the differences. The caller commits, or else discards the whole cache.
   *
   * @param folderProblems all problems that belong to no file, if they have changed
   */
  Outcome apply(
      Map<LakeFolder, Difference> differences,
      Optional<Set<Row>> folderProblems,
      SidecarReader reader,
      BufferAllocator memory)
      throws SQLException {
    SidecarLoader loader = new SidecarLoader(transaction, files, memory);
    // Files of one kind share a scan, and wait for it in memory.
    loader.load(
        reader,
        differences.values().stream()
            .flatMap(difference -> difference.added().stream())
            .sorted(Comparator.comparing(file -> file.folder().kind().suffix()))
            .toList());

    // A file that is being rewritten keeps its old rows until the new ones can be read.
    Set<String> unfinishedPaths = loader.unfinished.stream().map(Sidecar::path).collect(toSet());
    List<Entry> removed =
        differences.values().stream()
            .flatMap(difference -> difference.removed().stream())
            .filter(entry -> !loader.outdated.contains(entry.folder()))
            .filter(entry -> !unfinishedPaths.contains(entry.path()))
            .toList();
    List<Entry> added = new ArrayList<>();
    List<Entry> deleted = new ArrayList<>(removed);
    for (Entry entry : loader.loaded) {
      (loader.outdated.contains(entry.folder()) ? deleted : added).add(entry);
    }

    transaction.insert(
        CacheTables.FILES, CacheTables.FILE_COLUMNS, added.stream().map(Entry::toRow).toList());
    transaction.insert(
        CacheTables.SAMPLED,
        CacheTables.SAMPLED_COLUMNS,
        added.stream().flatMap(Entry::sampledRows).toList());
    transaction.insert(CacheTables.PROBLEMS, CacheTables.PROBLEM_COLUMNS, loader.problems);
    transaction.insert(CacheTables.LONG_VALUES, LongValues.COLUMNS, loader.longValues);
    delete(deleted);
    summarize(Stream.concat(added.stream(), removed.stream()).map(Entry::folder).collect(toSet()));
    if (folderProblems.isPresent()) {
      replaceFolderProblems(folderProblems.get());
    }

    removed.forEach(files::remove);
    added.forEach(files::add);
    return new Outcome(
        !loader.longValues.isEmpty() || !deleted.isEmpty(),
        loader.outdated,
        loader.unfinished.stream().map(Sidecar::folder).collect(toSet()),
        inFuture);
  }

  private void delete(List<Entry> entries) throws SQLException {
    if (entries.isEmpty()) {
      return;
    }
    transaction.createTemporary(
        "gone",
        List.of(CacheTables.FILE_ID),
        entries.stream().map(entry -> Row.EMPTY.with(CacheTables.FILE_ID, entry.id())).toList());
    Set<String> tables =
        new TreeSet<>(
            List.of(
                CacheTables.FILES,
                CacheTables.SAMPLED,
                CacheTables.LONG_VALUES,
                CacheTables.PROBLEMS));
    entries.forEach(entry -> tables.add(CacheTables.history(entry.folder().kind())));
    for (String table : tables) {
      transaction.execute("DELETE FROM " + table + " WHERE file_id IN (FROM gone)");
    }
  }

  private void summarize(Set<LakeFolder> changed) throws SQLException {
    Set<TableName> corrected = new HashSet<>();
    if (touch(tablesOf(changed, Kind.ANNOTATIONS))) {
      String listed = "SELECT connector, table_name FROM " + touched(CacheTables.MISDATED);
      corrected.addAll(tables(listed));
      replaceTouched(CacheTables.MISDATED, MisdatedRuns.query(touchedHistory(Kind.ANNOTATIONS)));
      corrected.addAll(tables(listed));
    }
    if (content == CacheContent.ALL_ROWS) {
      replaceNewest(changed, corrected);
    }
    if (touch(changed.stream().map(LakeFolder::table))) {
      replaceTouched(
          CacheTables.HEALTH,
          health(touched(TABLES), touched(CacheTables.history(Kind.ANNOTATIONS))));
      transaction.execute(
          "INSERT INTO %1$s FROM %2$s EXCEPT FROM %1$s".formatted(CacheTables.OUTDATED, TOUCHED));
    }
  }

  private void replaceNewest(Set<LakeFolder> changed, Set<TableName> corrected)
      throws SQLException {
    boolean anyMisdated = transaction.hasRows("FROM " + CacheTables.MISDATED);
    for (Kind kind : BuiltInTables.SUMMARIES.keySet()) {
      if (touch(Stream.concat(tablesOf(changed, kind), corrected.stream()))) {
        replaceTouched(
            CacheTables.newest(kind),
            "SELECT %s FROM (%s)"
                .formatted(SqlText.names(kind.servedColumns()), newest(kind, anyMisdated)));
        inFuture.addAll(
            tables(
                "SELECT DISTINCT connector, table_name FROM %s WHERE captured_at > now() + %s"
                    .formatted(
                        touched(CacheTables.newest(kind)), MisdatedRuns.CLOCK_TOLERANCE_SQL)));
      }
    }
  }

  private static String newest(Kind kind, boolean anyMisdated) {
    String history = touchedHistory(kind);
    if (kind == Kind.ANOMALIES) {
      return RevisionOrder.currentAnomalies(history);
    }
    return anyMisdated
        ? "SELECT * REPLACE (stamped_at AS captured_at) FROM (%s)"
            .formatted(RunOrder.query(MisdatedRuns.corrected(history, CacheTables.MISDATED)))
        : RunOrder.query(history);
  }

  private void replaceFolderProblems(Set<Row> problems) throws SQLException {
    // Every start comes here, nearly always with the problems that the last process stored.
    transaction.createTemporary("found", CacheTables.PROBLEM_COLUMNS, List.copyOf(problems));
    String stored = "(FROM " + CacheTables.PROBLEMS + " WHERE file_id IS NULL)";
    if (!transaction.hasRows(
        "(FROM found EXCEPT %1$s) UNION ALL (%1$s EXCEPT FROM found)".formatted(stored))) {
      return;
    }
    String outdate =
        "INSERT INTO %1$s SELECT connector, table_name FROM %2$s WHERE file_id IS NULL AND table_name IS NOT NULL EXCEPT FROM %1$s"
            .formatted(CacheTables.OUTDATED, CacheTables.PROBLEMS);
    transaction.execute(outdate);
    transaction.execute("DELETE FROM " + CacheTables.PROBLEMS + " WHERE file_id IS NULL");
    transaction.execute("INSERT INTO " + CacheTables.PROBLEMS + " FROM found");
    transaction.execute(outdate);
    transaction.execute("DELETE FROM " + CacheTables.HEALTH);
    String health = health(TABLES, CacheTables.history(Kind.ANNOTATIONS));
    transaction.execute("INSERT INTO " + CacheTables.HEALTH + " " + health);
  }

  private static String health(String tables, String annotations) {
    return TableHealth.stored(
        tables, MisdatedRuns.corrected(annotations, CacheTables.MISDATED), ProblemRows.DISCREET);
  }

  private static Stream<TableName> tablesOf(Set<LakeFolder> folders, Kind kind) {
    return folders.stream().filter(folder -> folder.kind() == kind).map(LakeFolder::table);
  }

  private List<TableName> tables(String query) throws SQLException {
    return transaction.query(query, row -> new TableName(row.getString(1), row.getString(2)));
  }

  /** Notes these tables, for {@link #touched}; false if there are none. */
  private boolean touch(Stream<TableName> names) throws SQLException {
    List<Row> tables = names.distinct().map(Row.EMPTY::withTable).toList();
    if (!tables.isEmpty()) {
      transaction.createTemporary(TOUCHED, CacheTables.TABLE_KEY, tables);
    }
    return !tables.isEmpty();
  }

  /** By file, because a table's files lie together and DuckDB can skip the rest by their ids. */
  private static String touchedHistory(Kind kind) {
    return "(FROM %s WHERE file_id IN (SELECT file_id FROM %s))"
        .formatted(CacheTables.history(kind), touched(CacheTables.FILES));
  }

  private static String touched(String table) {
    return "(FROM " + table + " SEMI JOIN " + TOUCHED + " USING (connector, table_name))";
  }

  private void replaceTouched(String table, String query) throws SQLException {
    transaction.execute(
        "DELETE FROM " + table + " WHERE (connector, table_name) IN (FROM " + TOUCHED + ")");
    transaction.execute("INSERT INTO " + table + " " + query);
  }
}
