package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.engine.Condition;
import io.secchi.engine.FailingRows;
import io.secchi.table.PartitionField;
import io.secchi.table.TableColumn;
import io.secchi.table.TableCommit;
import io.secchi.table.TableSnapshot;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Writes queries for a person to run in a DuckDB of their own, which knows none of our views. No
 * value of a Hive folder that {@code isSecret} names enters a query.
 */
record FailingRowsQuery(DuckDbSession session, DuckDbRelation table, Predicate<String> isSecret) {
  private static final String NO_HIVE = "hive_partitioning = false";

  /** Lists every failing row with its file. */
  Optional<String> listing(FailingRows failingRows) throws SQLException, IOException {
    String file = fileColumn();
    Optional<String> source = remembered(file);
    if (source.isEmpty()) {
      return source;
    }
    StringJoiner with = new StringJoiner(",\n", "WITH ", "\n").setEmptyValue("");
    List<Condition> parts = failingRows.rows().within().toList();
    for (DuckDbRelation other :
        failingRows.rows().references().map(DuckDbRelation.class::cast).toList()) {
      // What is secret in another table is for its own config to say.
      FailingRowsQuery query = new FailingRowsQuery(session, other, name -> true);
      Optional<String> theirs = query.remembered(query.fileColumn());
      if (theirs.isEmpty()) {
        return theirs;
      }
      with.add("%s AS (FROM %s)".formatted(other.name(), theirs.get()));
    }
    if (parts.stream().anyMatch(Condition.Repeated.class::isInstance)) {
      with.add("%s AS (FROM %s)".formatted(table.name(), source.get()));
      source = Optional.of(table.name());
    }
    DuckDbConditionTranslator rows =
        DuckDbConditionTranslator.outside(session, table, source.get());
    String where = rows.sql(failingRows.rows());
    boolean asItIs =
        rows.source().equals(source.get())
            && table.schema().columns().stream().allMatch(this::keepsItsName);
    String list = asItIs ? "*" : columns() + ", " + file;
    String sparing = rows.sparing(failingRows.sparedKey(), file);
    return Optional.of(
        "%sSELECT %s\nFROM %s\nWHERE %s%s".formatted(with, list, rows.source(), where, sparing));
  }

  private String fileColumn() {
    String name = "filename";
    while (table.schema().names().stream().anyMatch(name::equalsIgnoreCase)) {
      name = "secchi_" + name;
    }
    return name;
  }

  private String columns() {
    StringJoiner list = new StringJoiner(", ");
    for (TableColumn column : table.schema().columns()) {
      String alias = keepsItsName(column) ? "" : " AS " + SqlText.identifier(column.name());
      list.add(table.view().sql(column) + alias);
    }
    return list.toString();
  }

  private boolean keepsItsName(TableColumn column) {
    return table.view().sql(column).equals(SqlText.identifier(column.name()));
  }

  /** The {@link #source}, which depends on nothing else than which columns are secret. */
  private Optional<String> remembered(String file) throws SQLException, IOException {
    Stream<String> folders =
        table.files().readableFiles().stream()
            .flatMap(one -> one.partitionValues().keySet().stream());
    List<String> secrets =
        Stream.concat(table.schema().names().stream(), folders)
            .distinct()
            .filter(isSecret)
            .toList();
    Optional<String> known = table.listingSources().get(secrets);
    if (known == null) {
      known = source(file);
      table.listingSources().put(secrets, known);
    }
    return known;
  }

  /** What follows FROM: the view's columns, and each row's file as the column {@code file}. */
  private Optional<String> source(String file) throws SQLException, IOException {
    List<ParquetFile> files =
        table.groups().stream()
            .flatMap(group -> group.files().stream())
            .map(table::original)
            .toList();
    if (files.isEmpty()
        || files.stream().anyMatch(ParquetFile::isCopy)
        || !table.listsItsDeletes()) {
      return Optional.empty();
    }
    Optional<TableCommit> commit = table.files().commit();
    if (commit.isPresent()) {
      return commit.get().partitionFields().stream().map(PartitionField::source).anyMatch(isSecret)
          ? Optional.empty()
          : Optional.of(wholeQuery(file));
    }
    boolean pathsAreSecret =
        files.stream()
            .flatMap(one -> one.data().partitionValues().keySet().stream())
            .anyMatch(isSecret);
    Optional<String> paths =
        pattern(files)
            .or(() -> pathsAreSecret ? Optional.empty() : Optional.of(ParquetFile.paths(files)));
    Optional<String> plain = paths.flatMap(them -> plainReader(them, file));
    if (plain.isPresent() || pathsAreSecret) {
      return plain;
    }
    return Optional.of(wholeQuery(file));
  }

  private String wholeQuery(String file) {
    String names = table.schema().columns().stream().map(table.view()::sql).collect(joining(", "));
    return "(%s) AS data(%s, %s)".formatted(table.queryWithFiles(), names, file);
  }

  /** A glob is short for any number of files, and still works after the next load. */
  private Optional<String> pattern(List<ParquetFile> files) throws SQLException, IOException {
    TableSnapshot stored = table.files();
    if (stored.files().get(0).path().equals(stored.root())) {
      return Optional.of(ParquetFile.paths(files));
    }
    boolean secret = files.get(0).data().partitionValues().keySet().stream().anyMatch(isSecret);
    String folder = secret ? stored.root() : StoredFile.commonFolder(stored.files());
    Storage storage = stored.storage();
    String pattern = SqlText.literal(SqlText.glob(storage.address(folder)) + "/**/*.parquet");
    // A listing leaves out the other paths that links give a file, and a glob does not.
    boolean isExact =
        storage.isLocal()
            ? glob(pattern).equals(files.stream().map(ParquetFile::location).collect(toSet()))
            : stored.isAllOf(folder);
    return isExact ? Optional.of(pattern) : Optional.empty();
  }

  private Set<String> glob(String pattern) throws SQLException {
    return Set.copyOf(
        DuckDb.query(session.connection(), "FROM glob(" + pattern + ")", row -> row.getString(1)));
  }

  /** Whether DuckDB finds just these columns in the folders of every file's whole address. */
  private boolean addressesName(Set<String> columns) {
    for (StoredFile file : table.files().files()) {
      String[] parts = table.files().storage().address(file.path()).split("/", -1);
      Stream<String> hive =
          Arrays.stream(parts, 0, parts.length - 1).filter(one -> one.contains("="));
      if (!hive.map(one -> one.substring(0, one.lastIndexOf('=')))
          .collect(toSet())
          .equals(columns)) {
        return false;
      }
    }
    return true;
  }

  /** One call of {@code read_parquet}, if that gives the very columns of the view. */
  private Optional<String> plainReader(String paths, String file) {
    ParquetFile first = table.groups().get(0).first();
    Set<String> folders = first.data().partitionValues().keySet();
    // DuckDB lets a folder win over a column of the same name.
    boolean shadowed =
        first.columnNames().stream()
            .anyMatch(name -> folders.stream().anyMatch(name::equalsIgnoreCase));
    if (table.groups().size() > 1) {
      return Optional.empty();
    }
    Map<String, String> wanted = new HashMap<>(Map.of(file, "VARCHAR"));
    Map<String, String> ofFolders = new HashMap<>();
    StringJoiner hive = new StringJoiner(", ", "hive_types = {", "}").setEmptyValue(NO_HIVE);
    for (TableColumn column : table.schema().columns()) {
      wanted.put(column.name(), column.type().name());
      if (folders.contains(column.name()) && !shadowed) {
        ofFolders.put(column.name(), column.type().name());
        hive.add(SqlText.literal(column.name()) + ": " + column.type().name());
      }
    }
    String reader = reader(paths, hive.toString(), file);
    // This DuckDB cannot reach an object store, and an empty file lies in no folder of the table.
    boolean local = table.files().storage().isLocal();
    try (EmptyParquetFile empty = local ? null : EmptyParquetFile.like(first)) {
      String tried =
          empty == null ? reader : reader(SqlText.paths(List.of(empty.location())), NO_HIVE, file);
      Map<String, String> found = new HashMap<>();
      if (!local && addressesName(ofFolders.keySet())) {
        found.putAll(ofFolders);
      }
      // DuckDB finds Hive folders in the whole path, so only a reader without them is like others.
      (ofFolders.isEmpty()
              ? session.describe("FROM " + tried, List.of(first.shape(), file))
              : session.describe("FROM " + tried))
          .forEach(column -> found.put(column.getKey(), column.getValue()));
      boolean keepsNames = table.schema().columns().stream().allMatch(this::keepsItsName);
      return found.equals(wanted) && keepsNames ? Optional.of(reader) : Optional.empty();
    } catch (SQLException | IOException e) {
      return Optional.empty();
    }
  }

  private static String reader(String paths, String hive, String file) {
    return "read_parquet(%s, %s, filename = %s)"
        .formatted(paths, hive, file.equals("filename") ? "true" : SqlText.literal(file));
  }
}
