package io.secchi.table;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A folder that holds tables: each a folder, or one Parquet file. */
public record TableDiscovery(Storage storage, String path) {
  private static final String EXTENSION = ".parquet";

  /** Each of its children as a table, by name. */
  public SortedMap<String, TableHandle> children() {
    return named(entries().stream().map(List::of).toList());
  }

  /** As {@link TableContainer#tables}. */
  SortedMap<String, TableHandle> tables(Predicate<String> isKnown, Predicate<String> isConfigured) {
    try {
      if (TableFormat.of(storage, path, storage.folders(path)).isPresent()) {
        throw SecchiException.invalid(
            "%s is one table. Give the folder above it.".formatted(storage.address(path)));
      }
      return named(new NestedTables(this, isKnown, isConfigured).find());
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot list " + path, e);
    }
  }

  /**
   * What writers keep beside the rows. As to Spark, {@code _load_date=2026-03-01} is a partition.
   */
  public static boolean isHidden(String name) {
    return name.startsWith(".")
        || (name.startsWith("_") && !name.contains("=") && !HiveFolder.isNullFolder(name));
  }

  static boolean hasExtension(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(EXTENSION);
  }

  static String withoutExtension(String name) {
    return hasExtension(name) ? name.substring(0, name.length() - EXTENSION.length()) : name;
  }

  /** The path of what lies under these names, each inside the one before. */
  String pathOf(List<String> names) {
    return Storage.child(path, String.join("/", names));
  }

  /** The names of its folders and Parquet files. */
  List<String> entries() {
    try {
      Stream<String> files =
          storage.filesIn(path).stream().map(StoredFile::name).filter(TableDiscovery::hasExtension);
      return Stream.concat(storage.folders(path).stream(), files)
          .filter(name -> !isHidden(name))
          .distinct()
          .toList();
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot list " + path, e);
    }
  }

  private SortedMap<String, TableHandle> named(List<List<String>> found) {
    SortedMap<String, TableHandle> tables = new TreeMap<>();
    TableNames.of(found)
        .forEach(
            (name, claims) ->
                tables.put(
                    name, new StoredTable(storage, claims.stream().map(this::pathOf).toList())));
    return tables;
  }
}
