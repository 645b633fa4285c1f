package io.secchi.catalog.write;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TableName;
import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.lake.SidecarFolder;
import io.secchi.catalog.read.CompactedFile;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Writes sidecars in the current format. Safe to share between threads. */
public record SidecarWriter(Storage storage) {
  /**
   * Adds one file to a table's sidecars. The rows get their connector and table name from {@code
   * table}.
   *
   * @return the file's path from the lake's top
   */
  public String write(TableName table, Kind kind, List<Row> rows) {
    String path = SidecarFolder.of(table, kind).path() + "/" + RunIds.next() + ".parquet";
    try {
      storage.put(path, content(table, kind, rows, Map.of()));
      return path;
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot write " + path, e);
    }
  }

  /**
   * Commits a generation of a folder, unless another process has taken its number.
   *
   * @return the file's path from the lake's top, if it was committed
   */
  public Optional<String> commit(SidecarFolder folder, CompactedFile generation, List<Row> rows) {
    Map<String, String> keys = Map.of(CompactedFile.KEY, generation.toJson());
    String path = folder.path() + "/compact-" + generation.number() + ".parquet";
    try {
      boolean stored =
          storage.putIfAbsent(path, content(folder.table(), folder.kind(), rows, keys));
      return stored ? Optional.of(path) : Optional.empty();
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot write " + path, e);
    }
  }

  /** A sidecar of these rows, whose footer holds the format and {@code moreKeys}. */
  private Storage.Content content(
      TableName table, Kind kind, List<Row> rows, Map<String, String> moreKeys) {
    if (rows.stream().anyMatch(row -> row.get(RunColumns.CAPTURED_AT) == null)) {
      throw new IllegalArgumentException("A sidecar is unreadable if a row has no captured_at");
    }
    List<Row> named = rows.stream().map(row -> row.withTable(table)).toList();
    Map<String, String> keys = new TreeMap<>(moreKeys);
    keys.put(Sidecar.FORMAT_KEY, Integer.toString(Sidecar.FORMAT));
    return scratch -> {
      try (ParquetRowWriter file =
          new ParquetRowWriter(scratch, kind.columns(), ParquetRowWriter.Layout.SIDECAR)) {
        file.add(named);
        file.finish(keys);
      }
    };
  }
}
