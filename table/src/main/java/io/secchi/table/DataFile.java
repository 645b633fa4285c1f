package io.secchi.table;

import io.secchi.catalog.storage.StoredFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A Parquet file of a {@link TableSnapshot}.
 *
 * @param file as it is listed, or as a table's log has it
 * @param partition its Hive folders, outermost first, or the same made from the log
 * @param constants by a column's path, the value that the log gives all its rows, as SQL text
 * @param addedBy for a file that has been compacted since, the id of the commit that added it
 */
public record DataFile(
    StoredFile file,
    List<HiveFolder> partition,
    Map<List<String>, Optional<String>> constants,
    List<RowDeletes> deletes,
    Optional<String> addedBy) {
  /** A file that no log speaks of. */
  public DataFile(StoredFile file, List<HiveFolder> partition) {
    this(file, partition, Map.of(), List.of(), Optional.empty());
  }

  public DataFile withFile(StoredFile other) {
    return new DataFile(other, partition, constants, deletes, addedBy);
  }

  DataFile inPartition(List<HiveFolder> other) {
    return new DataFile(file, other, constants, deletes, addedBy);
  }

  /** A file whose folders below {@code root}, such as {@code dt=2026-03-01}, are its partition. */
  static DataFile below(String root, StoredFile file) {
    List<HiveFolder> partition = new ArrayList<>();
    for (String name : folderNames(root, file)) {
      HiveFolder.parse(name).ifPresent(partition::add);
    }
    return new DataFile(file, List.copyOf(partition));
  }

  static List<String> folderNames(String root, StoredFile file) {
    String[] parts = file.path().substring(root.length()).split("/", -1);
    return Arrays.asList(parts).subList(0, parts.length - 1);
  }

  /** By column; empty stands for NULL. */
  public Map<String, Optional<String>> partitionValues() {
    Map<String, Optional<String>> values = new LinkedHashMap<>();
    partition.forEach(folder -> values.put(folder.column(), folder.value()));
    return values;
  }

  /** The innermost value of a column, in any letter case. */
  Optional<HiveFolder> valueOf(String column) {
    return partition.stream().filter(folder -> folder.isOf(column)).reduce((outer, inner) -> inner);
  }
}
