package io.secchi.table;

import static java.util.stream.Collectors.groupingBy;

import io.secchi.catalog.NameResolver;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.catalog.text.MessageText;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Splits a snapshot into one for each partition by some columns. */
record PartitionSplitter(TableSnapshot table, List<String> columns) {
  NavigableMap<Partition, TableSnapshot> withFiles() {
    table.commit().ifPresent(this::requireFields);
    // By value, since writers differ in what they escape.
    Map<List<Optional<String>>, List<DataFile>> groups =
        table.dataFiles().stream()
            .collect(
                groupingBy(data -> key(data, columns).stream().map(HiveFolder::value).toList()));
    NavigableMap<Partition, List<DataFile>> sorted = new TreeMap<>();
    groups.values().forEach(group -> sorted.put(new Partition(key(group.get(0), columns)), group));
    List<StoredFile> firsts = sorted.values().stream().map(group -> group.get(0).file()).toList();
    NavigableMap<Partition, TableSnapshot> partitions = new TreeMap<>();
    for (Map.Entry<Partition, List<DataFile>> group : sorted.entrySet()) {
      List<StoredFile> near = around(partitions.size(), firsts);
      partitions.put(group.getKey(), table.part(group.getValue(), near));
    }
    return partitions;
  }

  /** An empty load whose folder lies above some of the columns has only the others. */
  NavigableMap<Partition, TableSnapshot> withEmptyLoads() {
    NavigableMap<Partition, TableSnapshot> partitions = withFiles();
    for (StoredFile marker : table.emptyLoads()) {
      DataFile own = DataFile.below(table.root(), marker);
      List<String> named =
          columns.stream().filter(column -> own.valueOf(column).isPresent()).toList();
      Partition empty = new Partition(key(own, named));
      if (named.equals(columns)
          || partitions.keySet().stream().noneMatch(other -> other.isWithin(empty))) {
        partitions.putIfAbsent(
            empty, TableSnapshot.of(table.storage(), table.root(), List.of(), List.of(marker)));
      }
    }
    partitions.replaceAll(
        (partition, own) -> own.listedBy(new PartitionListing(partition, own, columns)));
    return partitions;
  }

  /** The files 1, 2, 4 and so on places away: few to read, and far enough for a sparse column. */
  private static List<StoredFile> around(int position, List<StoredFile> files) {
    return IntStream.iterate(1, distance -> distance < files.size(), distance -> 2 * distance)
        .flatMap(distance -> IntStream.of(position - distance, position + distance))
        .filter(other -> other >= 0 && other < files.size())
        .mapToObj(files::get)
        .toList();
  }

  private void requireFields(TableCommit commit) {
    List<String> fields = commit.partitionFields().stream().map(PartitionField::name).toList();
    for (String column : columns) {
      if (NameResolver.match(column, fields).isEmpty()) {
        throw SecchiException.invalid(
            "partitionBy names \"%s\", but the table is %s."
                .formatted(
                    column,
                    fields.isEmpty()
                        ? "not partitioned"
                        : "partitioned by " + MessageText.list(fields, "and")));
      }
    }
  }

  private List<HiveFolder> key(DataFile data, List<String> named) {
    return named.stream()
        .map(column -> data.valueOf(column).orElseGet(() -> absent(data, column)))
        .toList();
  }

  private HiveFolder absent(DataFile data, String column) {
    if (DataFile.folderNames(table.root(), data.file()).stream()
        .anyMatch(HiveFolder::isNullFolder)) {
      return HiveFolder.of(column, Optional.empty());
    }
    List<String> named = data.partition().stream().map(HiveFolder::column).toList();
    throw SecchiException.invalid(
        "partitionBy names \"%s\", but %s is in no folder %s=<value>.%s"
            .formatted(column, data.file().path(), column, NameResolver.didYouMean(column, named)));
  }
}
