package io.secchi.engine;

import io.secchi.catalog.storage.StoredFile;
import io.secchi.table.DataType;
import io.secchi.table.FileColumn;
import io.secchi.table.TableSchema;
import io.secchi.table.parquet.TimeEncoding;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * How files make one table, as their footers and folders say. An engine that runs elsewhere starts
 * from here, so that a table has the same columns and types whichever engine measures it.
 */
public interface FooterSchemaMapping extends AutoCloseable {
  /**
   * Files of one schema.
   *
   * @param rows as their footers declare
   * @param sources by the table's name for the column; one that is absent is NULL in these files
   */
  record Group(List<StoredFile> files, long rows, Map<String, Source> sources) {}

  /** Where a group has a column. */
  sealed interface Source {
    /** In these files, which may be narrower than in the table. */
    DataType type();
  }

  /**
   * A column of the files.
   *
   * @param isNull whether it has taken another file's type, and so must hold no value
   */
  record Stored(int position, FileColumn column, DataType type, TimeEncoding times, boolean isNull)
      implements Source {}

  /** Hive folders, with a value for each file; empty stands for NULL. */
  record Folders(List<Optional<String>> values, DataType type) implements Source {}

  TableSchema schema();

  /** A table with a log has one group, with no sources, whose rows include the deleted ones. */
  List<Group> groups();

  /** As {@link Relation#fileRows}. */
  Map<String, Long> fileRows();

  /**
   * As {@link Relation#listingSql}. There is none for files in S3.
   *
   * @param layouts of the tables that the failing rows refer to
   */
  Optional<String> listingSql(
      FailingRows failingRows,
      Predicate<String> isSecret,
      Function<Relation, FooterSchemaMapping> layouts);

  @Override
  void close();
}
