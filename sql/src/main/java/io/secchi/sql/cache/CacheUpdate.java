package io.secchi.sql.cache;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.secchi.catalog.LakeFolder;
import io.secchi.catalog.Sidecar;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.read.SidecarReader;
import io.secchi.catalog.summary.NewestRuns;
import io.secchi.catalog.summary.Revisions;
import io.secchi.catalog.summary.TableHealth;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.table.SampleKind;
import io.secchi.sql.cache.CachedFiles.Difference;
import io.secchi.sql.cache.CachedFiles.Entry;
import io.secchi.sql.schema.BuiltInTables;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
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
   * @param outdated folders that changed under the reader, and were left as they were
   * @param unfinished folders that hold a file which is still being written
   */
  record Outcome(Set<LakeFolder> outdated, Set<LakeFolder> unfinished) {}

  /** A table has a health if it has a sidecar, or anything surely its own that cannot be read. */
  private static final String TABLES =
      "(SELECT connector, table_name FROM %s WHERE kind != %s UNION SELECT connector, table_name FROM %s WHERE table_name IS NOT NULL AND NOT %s)"
          .formatted(
              CacheTables.FILES,
              SqlText.literal(SampleKind.ERROR_SAMPLES.suffix()),
              CacheTables.PROBLEMS,
              ProblemRows.AMBIGUOUS);

  private static final String TOUCHED = "touched";
  private static final List<Column<?>> TABLE_KEY =
      List.of(RunColumns.CONNECTOR, RunColumns.TABLE_NAME);

  private final Transaction transaction;
  private final CachedFiles files;

  CacheUpdate(Transaction transaction, CachedFiles files) {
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
    FileLoader loader = new FileLoader(transaction, files, memory);
    loader.load(
        reader,
        differences.values().stream().flatMap(difference -> difference.added().stream()).toList());

    // A file that is being rewritten keeps its old rows until the new ones can be read.
    Set<String> unfinishedPaths = loader.unfinished.stream().map(Sidecar::path).collect(toSet());
    List<Entry> removed =
        differences.values().stream()
            .flatMap(difference -> difference.removed().stream())
            .filter(
                entry ->
                    !loader.outdated.contains(entry.folder())
                        && !unfinishedPaths.contains(entry.path()))
            .toList();
    Map<Boolean, List<Entry>> undone =
        loader.loaded.stream()
            .collect(Collectors.partitioningBy(entry -> loader.outdated.contains(entry.folder())));
    List<Entry> added = requireNonNull(undone.get(false));

    transaction.insert(
        CacheTables.FILES, CacheTables.FILE_COLUMNS, added.stream().map(Entry::toRow).toList());
    transaction.insert(
        CacheTables.SAMPLED,
        CacheTables.SAMPLED_COLUMNS,
        added.stream().flatMap(Entry::sampledRows).toList());
    transaction.insert(CacheTables.PROBLEMS, CacheTables.PROBLEM_COLUMNS, loader.problems);
    delete(Stream.concat(removed.stream(), requireNonNull(undone.get(true)).stream()).toList());
    summarize(Stream.concat(added.stream(), removed.stream()).map(Entry::folder).collect(toSet()));
    if (folderProblems.isPresent()) {
      replaceFolderProblems(folderProblems.get());
    }

    removed.forEach(files::remove);
    added.forEach(files::add);
    return new Outcome(
        loader.outdated, loader.unfinished.stream().map(Sidecar::folder).collect(toSet()));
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
        new TreeSet<>(List.of(CacheTables.FILES, CacheTables.SAMPLED, CacheTables.PROBLEMS));
    entries.forEach(entry -> tables.add(CacheTables.history(entry.folder().kind())));
    for (String table : tables) {
      transaction.execute("DELETE FROM " + table + " WHERE file_id IN (FROM gone)");
    }
  }

  private void summarize(Set<LakeFolder> changed) throws SQLException {
    for (Kind kind : BuiltInTables.SUMMARIES.keySet()) {
      if (touch(changed.stream().filter(folder -> folder.kind() == kind))) {
        // By file, because a table's files lie together and DuckDB can skip the rest by their ids.
        String history =
            "(FROM %s WHERE file_id IN (SELECT file_id FROM %s))"
                .formatted(CacheTables.history(kind), touched(CacheTables.FILES));
        replaceTouched(
            CacheTables.newest(kind),
            "SELECT "
                + SqlText.names(kind.servedColumns())
                + " FROM ("
                + (kind == Kind.ANOMALIES
                    ? Revisions.currentAnomalies(history)
                    : NewestRuns.query(history))
                + ")");
      }
    }
    if (touch(changed.stream())) {
      replaceTouched(
          CacheTables.HEALTH,
          health(touched(TABLES), touched(CacheTables.history(Kind.ANNOTATIONS))));
    }
  }

  private void replaceFolderProblems(Set<Row> problems) throws SQLException {
    transaction.execute("DELETE FROM " + CacheTables.PROBLEMS + " WHERE file_id IS NULL");
    transaction.insert(CacheTables.PROBLEMS, CacheTables.PROBLEM_COLUMNS, List.copyOf(problems));
    transaction.execute("DELETE FROM " + CacheTables.HEALTH);
    transaction.execute(
        "INSERT INTO "
            + CacheTables.HEALTH
            + " "
            + health(TABLES, CacheTables.history(Kind.ANNOTATIONS)));
  }

  private static String health(String tables, String annotations) {
    return TableHealth.stored(tables, annotations, ProblemRows.DISCREET);
  }

  /** Notes the tables of these folders, for {@link #touched}; false if there are none. */
  private boolean touch(Stream<LakeFolder> folders) throws SQLException {
    List<Row> tables =
        folders
            .map(LakeFolder::table)
            .distinct()
            .map(
                table ->
                    Row.EMPTY
                        .with(RunColumns.CONNECTOR, table.connector())
                        .with(RunColumns.TABLE_NAME, table.table()))
            .toList();
    if (!tables.isEmpty()) {
      transaction.createTemporary(TOUCHED, TABLE_KEY, tables);
    }
    return !tables.isEmpty();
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
