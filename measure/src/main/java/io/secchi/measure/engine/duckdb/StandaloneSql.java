package io.secchi.measure.engine.duckdb;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.secchi.catalog.duckdb.SqlText;
import io.secchi.measure.engine.Condition;
import io.secchi.measure.engine.Offenders;
import io.secchi.measure.table.TableColumn;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** Writes queries for a person to run in a DuckDB of their own, which knows none of our views. */
final class StandaloneSql {
  private final Session session;
  private final DuckDbRelation table;
  private final Predicate<String> isSecret;

  /** No value of a Hive folder that {@code isSecret} names enters a query. */
  StandaloneSql(Session session, DuckDbRelation table, Predicate<String> isSecret) {
    this.session = session;
    this.table = table;
    this.isSecret = isSecret;
  }

  /** Lists every offending row with its file. */
  Optional<String> listing(Offenders offenders) throws SQLException {
    String file = fileColumn();
    Optional<String> source = source(file);
    if (source.isEmpty()) {
      return source;
    }
    StringJoiner with = new StringJoiner(",\n", "WITH ", "\n").setEmptyValue("");
    List<Condition> parts = offenders.rows().within().toList();
    for (DuckDbRelation other :
        offenders.rows().references().map(DuckDbRelation.class::cast).toList()) {
      // What is secret in another table is for its own config to say.
      Optional<String> theirs =
          new StandaloneSql(session, other, name -> true).source(session.newName());
      if (theirs.isEmpty()) {
        return theirs;
      }
      with.add("%s AS (FROM %s)".formatted(other.name(), theirs.get()));
    }
    if (parts.stream().anyMatch(Condition.Repeated.class::isInstance)) {
      with.add("%s AS (FROM %s)".formatted(table.name(), source.get()));
      source = Optional.of(table.name());
    }
    Rows rows = new Rows(session, table, source.get());
    String where = rows.sql(offenders.rows());
    boolean asItIs =
        rows.source().equals(source.get())
            && table.schema().columns().stream().allMatch(this::keepsItsName);
    return Optional.of(
        "%sSELECT %s\nFROM %s\nWHERE %s%s"
            .formatted(
                with,
                asItIs ? "*" : columns() + ", " + file,
                rows.source(),
                where,
                rows.sparing(offenders.sparedKey(), file)));
  }

  private String fileColumn() {
    String name = "filename";
    while (table.schema().names().stream().anyMatch(name::equalsIgnoreCase)) {
      name = "secchi_" + name;
    }
    return name;
  }

  private String columns() {
    return table.schema().columns().stream()
        .map(
            column ->
                table.view().sql(column)
                    + (keepsItsName(column) ? "" : " AS " + SqlText.identifier(column.name())))
        .collect(joining(", "));
  }

  private boolean keepsItsName(TableColumn column) {
    return table.view().sql(column).equals(SqlText.identifier(column.name()));
  }

  /** What follows FROM: the view's columns, and each row's file as the column {@code file}. */
  private Optional<String> source(String file) throws SQLException {
    List<ParquetFile> files =
        table.groups().stream().flatMap(group -> group.files().stream()).toList();
    if (files.stream().anyMatch(ParquetFile::isCopy)) {
      return Optional.empty();
    }
    boolean pathsAreSecret =
        files.stream()
            .flatMap(one -> table.files().folderValues(one.stored()).keySet().stream())
            .anyMatch(isSecret);
    Optional<String> paths =
        pattern(files)
            .or(() -> pathsAreSecret ? Optional.empty() : Optional.of(ParquetFile.paths(files)));
    Optional<String> plain = paths.flatMap(them -> plainReader(them, file));
    if (plain.isPresent() || pathsAreSecret) {
      return plain;
    }
    String names = table.schema().columns().stream().map(table.view()::sql).collect(joining(", "));
    return Optional.of("(%s) AS data(%s, %s)".formatted(table.queryWithFiles(), names, file));
  }

  /** A glob is short for any number of files, and still works after the next load. */
  private Optional<String> pattern(List<ParquetFile> files) throws SQLException {
    Path root = Path.of(table.files().storage().uri(table.files().root()));
    if (files.get(0).location().equals(root)) {
      return Optional.of(ParquetFile.paths(files));
    }
    Path folder = root;
    for (Path part : root.relativize(files.get(0).location())) {
      Path deeper = folder.resolve(part);
      boolean secret =
          table.files().folderValues(files.get(0).stored()).keySet().stream().anyMatch(isSecret);
      if (secret
          || !files.stream()
              .allMatch(
                  file -> file.location().startsWith(deeper) && !file.location().equals(deeper))) {
        break;
      }
      folder = deeper;
    }
    String pattern = SqlText.literal(ParquetFile.escaped(folder) + "/**/*.parquet");
    Set<Path> matched =
        session.ask(
            "FROM glob(" + pattern + ")",
            rows -> {
              Set<Path> paths = new HashSet<>();
              while (rows.next()) {
                paths.add(Path.of(rows.getString(1)));
              }
              return paths;
            });
    return Optional.of(pattern)
        .filter(
            unused -> matched.equals(files.stream().map(ParquetFile::location).collect(toSet())));
  }

  /** The table reads {@code k=NULL} as NULL, but DuckDB as a word if the column is text. */
  private boolean hasTextFolderNamedNull() {
    Set<String> texts =
        table.schema().columns().stream()
            .filter(column -> column.type().isText())
            .map(TableColumn::name)
            .collect(toSet());
    return table.files().files().stream()
        .flatMap(file -> table.files().folders(file).stream())
        .anyMatch(folder -> folder.name().endsWith("=NULL") && texts.contains(folder.column()));
  }

  /** One call of {@code read_parquet}, if that gives the very columns of the view. */
  private Optional<String> plainReader(String paths, String file) {
    ParquetFile first = table.groups().get(0).first();
    Set<String> folders = table.files().folderValues(first.stored()).keySet();
    // DuckDB lets a folder win over a column of the same name.
    boolean shadowed =
        first.columnNames().stream()
            .anyMatch(name -> folders.stream().anyMatch(name::equalsIgnoreCase));
    if (table.groups().size() > 1 || hasTextFolderNamedNull()) {
      return Optional.empty();
    }
    Map<String, String> wanted = new HashMap<>(Map.of(file, "VARCHAR"));
    StringJoiner hive =
        new StringJoiner(", ", "hive_types = {", "}").setEmptyValue("hive_partitioning = false");
    for (TableColumn column : table.schema().columns()) {
      wanted.put(column.name(), column.type().name());
      if (folders.contains(column.name()) && !shadowed) {
        hive.add(SqlText.literal(column.name()) + ": " + column.type().name());
      }
    }
    String reader =
        "read_parquet(%s, %s, filename = %s)"
            .formatted(paths, hive, file.equals("filename") ? "true" : SqlText.literal(file));
    try {
      Map<String, String> found = new HashMap<>();
      session
          .describe("FROM " + reader)
          .forEach(column -> found.put(column.getKey(), column.getValue()));
      return Optional.of(reader)
          .filter(
              unused ->
                  found.equals(wanted)
                      && table.schema().columns().stream().allMatch(this::keepsItsName));
    } catch (SQLException e) {
      return Optional.empty();
    }
  }
}
