package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.secchi.catalog.duckdb.SqlText;
import io.secchi.table.DataType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Files of one shape, which share a reader. Their columns are the {@code values} of these {@code
 * types}.
 *
 * @param stream the view that has their rows, if they are not on this machine
 * @param deleted a query for the {@code file_index} and {@code file_row_number} of their dead rows
 */
record FileGroup(
    List<ParquetFile> files,
    List<String> values,
    List<DataType> types,
    Optional<String> stream,
    Optional<String> deleted) {
  /** Asks for the types of the file at {@code location}, which has the schema of these. */
  static FileGroup of(DuckDbSession session, List<ParquetFile> files, String location)
      throws SQLException {
    ParquetFile first = files.get(0);
    List<String> values = ColumnReadSql.of(first);
    String reader = aliased(ParquetFile.reader(List.of(first.at(location))), values.size());
    List<DataType> types = new ArrayList<>();
    for (Map.Entry<String, String> column :
        session.describe(
            "SELECT " + String.join(", ", values) + " FROM " + reader,
            List.of(first.shape(), values))) {
      types.add(
          first.nullColumns().getOrDefault(types.size(), DuckDbTypes.parse(column.getValue())));
    }
    return new FileGroup(files, values, types, Optional.empty(), Optional.empty());
  }

  ParquetFile first() {
    return files.get(0);
  }

  FileGroup streamedBy(String view) {
    return new FileGroup(files, values, types, Optional.of(view), deleted);
  }

  FileGroup without(String deletedRows) {
    return new FileGroup(files, values, types, stream, Optional.of(deletedRows));
  }

  /** The same rows, read from other places. */
  FileGroup at(List<ParquetFile> others) {
    return new FileGroup(others, values, types, Optional.empty(), deleted);
  }

  /** What follows FROM: the live rows as {@code files}. Each of the options starts with a comma. */
  String source(String options) {
    return stream
            .map(view -> view + " AS files")
            .orElseGet(() -> aliased(ParquetFile.reader(files, options), types.size()))
        + deleted
            .map(
                " ANTI JOIN (%s) AS dead(file, position) ON dead.file = file_index AND dead.position = file_row_number"
                    ::formatted)
            .orElse("");
  }

  /** One value for each file, as a column. Empty stands for NULL. */
  static String perFile(List<Optional<String>> values, String type) {
    List<String> literals =
        values.stream().map(value -> value.map(SqlText::literal).orElse("NULL")).toList();
    return Set.copyOf(literals).size() == 1
        ? "CAST(%s AS %s)".formatted(literals.get(0), type)
        : "CAST([%s] AS %s[])[CAST(file_index AS BIGINT) + 1]"
            .formatted(String.join(", ", literals), type);
  }

  /** A reader whose columns are called {@code c0}, {@code c1} and so on. */
  static String aliased(String reader, int columns) {
    return IntStream.range(0, columns)
        .mapToObj(index -> "c" + index)
        .collect(joining(", ", reader + " AS files(", ")"));
  }
}
