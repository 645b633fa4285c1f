package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.toMap;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.read.ParquetFooter;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.engine.ExactNumberRange;
import io.secchi.table.DataFile;
import io.secchi.table.DataType;
import io.secchi.table.FileColumn;
import io.secchi.table.parquet.FooterReader;
import io.secchi.table.parquet.ParquetColumns;
import io.secchi.table.parquet.TimeEncoding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/**
 * One file of a table.
 *
 * @param location where DuckDB reads it: the file's address, a download, or a copy that Arrow made
 * @param nullColumns by position, the type that each column which is all NULL takes in place of its
 *     own. The type NULL leaves it to the other files.
 * @param remote its row groups, if it stays in an object store and each scan fetches what it needs
 */
record ParquetFile(
    DataFile data,
    ParquetFooter footer,
    String location,
    boolean isCopy,
    Map<Integer, DataType> nullColumns,
    Optional<List<RowGroup>> remote) {
  static ParquetFile of(DataFile data, FileMetaData metadata, String location) {
    return new ParquetFile(
        data, ParquetFooter.of(metadata), location, false, Map.of(), Optional.empty());
  }

  /** A file where it is stored, for a caller that reads no row. */
  static ParquetFile inPlace(Storage storage, DataFile data) {
    return of(
        data, FooterReader.metadata(storage, data.file()), storage.address(data.file().path()));
  }

  /** A file that is read where it lies in an object store. */
  static ParquetFile remote(Storage storage, DataFile data) {
    FileMetaData metadata = FooterReader.metadata(storage, data.file());
    // They are most of a footer, and no answer rests on them.
    metadata.getRow_groups().stream()
        .flatMap(group -> group.getColumns().stream())
        .filter(ColumnChunk::isSetMeta_data)
        .forEach(chunk -> chunk.getMeta_data().unsetStatistics());
    return new ParquetFile(
        data,
        ParquetFooter.of(metadata),
        storage.address(data.file().path()),
        false,
        Map.of(),
        Optional.of(metadata.getRow_groups()));
  }

  StoredFile stored() {
    return data.file();
  }

  ParquetFile withNullColumns(Map<Integer, DataType> types) {
    return new ParquetFile(data, footer, location, isCopy, types, remote);
  }

  static Map<String, Long> rowsByPath(List<ParquetFile> files) {
    return files.stream()
        .collect(toMap(file -> file.stored().path(), file -> file.footer.rowCount(), Long::sum));
  }

  /** A table function over files of one shape. */
  static String reader(List<ParquetFile> files) {
    return reader(files, "");
  }

  /** The same, with {@code options} that each start with a comma. */
  static String reader(List<ParquetFile> files, String options) {
    return "read_parquet(" + paths(files) + ", hive_partitioning = false" + options + ")";
  }

  /** The files' paths as a SQL list. */
  static String paths(List<ParquetFile> files) {
    return SqlText.paths(files.stream().map(ParquetFile::location).toList());
  }

  /** Equal for files that one reader can take together. */
  Object shape() {
    if (isCopy) {
      return location;
    }
    TimeEncoding times = TimeEncoding.of(footer);
    return List.of(
        times.hasInt96() ? columns() : List.of(),
        footer.schema(),
        times,
        nullColumns,
        remote.isPresent(),
        data.constants().keySet(),
        data.deletes().isEmpty());
  }

  /** Only for INT96 does Arrow's schema say what DuckDB should read. */
  List<FileColumn> columns() {
    try {
      return footer.hasInt96() ? ParquetColumns.withArrowTypes(footer) : ParquetColumns.of(footer);
    } catch (SecchiException e) {
      throw FooterReader.unreadable(stored(), e.getMessage());
    }
  }

  /** The columns' names as stored. DuckDB renames those that differ only in letter case. */
  List<String> columnNames() {
    return topLevel().stream().map(SchemaElement::getName).toList();
  }

  List<SchemaElement> topLevel() {
    List<SchemaElement> columns = new ArrayList<>();
    int descendants = 0;
    for (SchemaElement element : footer.schema().subList(1, footer.schema().size())) {
      if (descendants == 0) {
        columns.add(element);
      } else {
        descendants--;
      }
      descendants += element.getNum_children();
    }
    return columns;
  }

  /** The columns that hold, at any depth, a decimal too wide for DuckDB. */
  List<String> roundedColumns() {
    return columns().stream()
        .filter(column -> isRounded(column.type()))
        .map(FileColumn::name)
        .toList();
  }

  private static boolean isRounded(DataType type) {
    return (type.precision() != null && type.precision() > ExactNumberRange.MAX_DIGITS)
        || type.fields().values().stream().anyMatch(ParquetFile::isRounded);
  }

  /** The same file, with other names for its columns. DuckDB finds them by position. */
  ParquetFile renamed(List<String> names) {
    List<SchemaElement> schema = footer.schema().stream().map(SchemaElement::deepCopy).toList();
    ParquetFooter copy = new ParquetFooter(schema, footer.keys(), footer.rowCount());
    ParquetFile renamed = new ParquetFile(data, copy, location, isCopy, nullColumns, remote);
    List<SchemaElement> columns = renamed.topLevel();
    for (int index = 0; index < columns.size(); index++) {
      columns.get(index).setName(names.get(index));
    }
    return renamed;
  }

  ParquetFile copiedTo(Path copy) {
    return new ParquetFile(data, footer, copy.toString(), true, nullColumns, Optional.empty());
  }

  /** The very same bytes, at another place. */
  ParquetFile at(String other) {
    return new ParquetFile(data, footer, other, isCopy, nullColumns, Optional.empty());
  }
}
