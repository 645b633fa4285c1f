package io.secchi.measure.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.secchi.catalog.Causes;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.read.Footer;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.measure.Words;
import io.secchi.measure.engine.ExactType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.SchemaElement;

/**
 * One file of a table.
 *
 * @param location where DuckDB reads it: the file's address, a download, or a copy that Arrow made
 */
record ParquetFile(StoredFile stored, Footer footer, String location, boolean isCopy) {
  static ParquetFile open(Storage storage, StoredFile file) {
    Footer footer;
    try {
      footer =
          Footer.read(storage, file).orElseThrow(() -> SecchiException.unreadable(Footer.MISSING));
    } catch (IOException | SecchiException e) {
      throw unreadable(file, Causes.describe(e));
    }
    return new ParquetFile(file, footer, storage.address(file.path()), false);
  }

  static SecchiException unreadable(StoredFile file, String cause) {
    return SecchiException.unreadable(file.path() + " cannot be read: " + Words.sentence(cause));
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
    return files.stream()
        .map(file -> SqlText.literal(escaped(file.location())))
        .collect(joining(", ", "[", "]"));
  }

  /** DuckDB takes every path for a glob, and would read "x1.parquet" for "x[1].parquet". */
  static String escaped(String path) {
    return path.replaceAll("[*?\\[]", "[$0]");
  }

  /** Equal for files that one reader can take together. */
  Object shape() {
    return isCopy ? location : footer.schema();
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
    List<String> names = new ArrayList<>();
    String column = "";
    int descendants = 0;
    for (SchemaElement element : footer.schema().subList(1, footer.schema().size())) {
      if (descendants == 0) {
        column = element.getName();
      } else {
        descendants--;
      }
      descendants += element.getNum_children();
      int precision =
          element.isSetLogicalType() && element.getLogicalType().isSetDECIMAL()
              ? element.getLogicalType().getDECIMAL().getPrecision()
              : element.getPrecision();
      if (precision > ExactType.MAX_DIGITS) {
        names.add(column);
      }
    }
    return names;
  }

  /** The same file, with other names for its columns. DuckDB finds them by position. */
  ParquetFile renamed(List<String> names) {
    List<SchemaElement> schema = footer.schema().stream().map(SchemaElement::deepCopy).toList();
    Footer copy = new Footer(schema, footer.keys(), footer.rowCount());
    ParquetFile renamed = new ParquetFile(stored, copy, location, isCopy);
    List<SchemaElement> columns = renamed.topLevel();
    for (int index = 0; index < columns.size(); index++) {
      columns.get(index).setName(names.get(index));
    }
    return renamed;
  }

  ParquetFile copiedTo(Path copy) {
    return new ParquetFile(stored, footer, copy.toString(), true);
  }

  /** The very same bytes, at another place. */
  ParquetFile at(String other) {
    return new ParquetFile(stored, footer, other, isCopy);
  }
}
