package io.secchi.sql.cache;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.secchi.catalog.TableName;
import io.secchi.catalog.lake.ErrorSampleFolder;
import io.secchi.catalog.lake.LakeFolder;
import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.catalog.table.Problems;
import io.secchi.catalog.table.Row;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Which version of which sidecar the cache holds: a mirror of its file table. */
final class CachedFiles {
  /**
   * A file in the cache. An unreadable one has a problem there, and no rows.
   *
   * @param sampled the tables that are listed with error samples because of it
   */
  record Entry(
      long id,
      LakeFolder folder,
      String path,
      long size,
      String version,
      boolean readable,
      Set<TableName> sampled) {
    static Entry of(long id, Sidecar sidecar, boolean readable, Set<TableName> sampled) {
      StoredFile file = sidecar.file();
      return new Entry(
          id, sidecar.folder(), file.path(), file.size(), file.version(), readable, sampled);
    }

    Row toRow() {
      return Row.EMPTY
          .with(CacheTables.FILE_ID, id)
          .withTable(folder.table())
          .with(CacheTables.KIND, folder.kind().suffix())
          .with(Problems.PATH, path)
          .with(CacheTables.SIZE, size)
          .with(CacheTables.VERSION, version)
          .with(CacheTables.READABLE, readable);
    }

    Stream<Row> sampledRows() {
      return sampled.stream().map(Row.EMPTY.with(CacheTables.FILE_ID, id)::withTable);
    }
  }

  /** How a folder differs from what the cache holds of it. */
  record Difference(List<Sidecar> added, List<Entry> removed) {
    boolean isEmpty() {
      return added.isEmpty() && removed.isEmpty();
    }
  }

  private final Table<LakeFolder, String, Entry> entries = HashBasedTable.create();
  private long lastId;

  static CachedFiles load(CacheDatabase database) throws SQLException {
    CachedFiles files = new CachedFiles();
    Map<Long, Set<TableName>> sampled = new HashMap<>();
    Map<LakeFolder, LakeFolder> shared = new HashMap<>();
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      ResultSet rows = statement.executeQuery("FROM " + CacheTables.SAMPLED);
      while (rows.next()) {
        TableName table = new TableName(rows.getString("connector"), rows.getString("table_name"));
        sampled.computeIfAbsent(rows.getLong("file_id"), unused -> new HashSet<>()).add(table);
      }
      rows =
          statement.executeQuery(
              "SELECT file_id, path, size, version, readable FROM " + CacheTables.FILES);
      while (rows.next()) {
        long id = rows.getLong(1);
        String path = rows.getString(2);
        LakeFolder folder = LakeFolder.containing(path).orElseThrow();
        Entry entry =
            new Entry(
                id,
                shared.computeIfAbsent(folder, first -> first),
                path,
                rows.getLong(3),
                rows.getString(4),
                rows.getBoolean(5),
                sampled.getOrDefault(id, Set.of()));
        files.add(entry);
        files.lastId = Math.max(files.lastId, entry.id());
      }
    }
    return files;
  }

  /** The folders of which the cache holds any file. */
  Set<LakeFolder> folders() {
    return entries.rowKeySet();
  }

  int count(LakeFolder folder) {
    return entries.row(folder).size();
  }

  /** The tables that have error samples. */
  Stream<TableName> sampled() {
    return entries.rowKeySet().stream()
        .filter(ErrorSampleFolder.class::isInstance)
        .flatMap(folder -> entries.row(folder).values().stream())
        .flatMap(entry -> entry.sampled().stream());
  }

  /** With {@code retry}, unreadable files count as changed: the fault may not have been theirs. */
  Difference compare(LakeFolder folder, List<Sidecar> live, boolean retry) {
    Map<String, Entry> unmatched = new HashMap<>(entries.row(folder));
    List<Sidecar> added = new ArrayList<>();
    for (Sidecar sidecar : live) {
      Entry entry = unmatched.get(sidecar.path());
      boolean same =
          entry != null
              && entry.size() == sidecar.file().size()
              && entry.version().equals(sidecar.file().version())
              && (entry.readable() || !retry);
      if (same) {
        unmatched.remove(sidecar.path());
      } else {
        added.add(sidecar);
      }
    }
    return new Difference(added, List.copyOf(unmatched.values()));
  }

  boolean isKnownUnreadable(Sidecar sidecar) {
    Entry entry = entries.get(sidecar.folder(), sidecar.path());
    return entry != null && !entry.readable();
  }

  long nextId() {
    return ++lastId;
  }

  void add(Entry entry) {
    entries.put(entry.folder(), entry.path(), entry);
  }

  void remove(Entry entry) {
    entries.remove(entry.folder(), entry.path());
  }
}
