package io.secchi.drift.load;

import io.secchi.engine.Relation;
import io.secchi.table.DataFile;
import io.secchi.table.TableSnapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * Tells which of a table's new files hold new rows. Where other files have gone, some may hold the
 * rows of those, as after a compaction. The footers' counts of rows show which.
 */
final class AppendDetector {
  /** A compaction may drop a few rows, such as duplicates. */
  private static final double LEAST_SHARE_REWRITTEN = 0.9;

  private AppendDetector() {}

  /**
   * The files of the {@code table} that make an append. Empty if old and new rows cannot be told
   * apart, so that only the whole table can be judged.
   *
   * @param opened the same table
   * @param added the files that it did not have at the {@code last} load
   */
  static List<DataFile> appended(
      TableSnapshot table, Relation opened, List<DataFile> added, StoredLoad last) {
    int kept = table.dataFiles().size() - added.size();
    long gone = last.tableFiles() - kept;
    if (kept == 0 && !last.isAppend()) {
      return List.of();
    }
    // No more is gone than one load had: the oldest has expired, or the last has been replaced.
    if (kept > 0 && gone <= (last.isAppend() ? last.files() : 1)) {
      return added;
    }
    Map<String, Long> byPath = opened.fileRows();
    ToLongFunction<DataFile> rows = data -> byPath.getOrDefault(data.file().path(), 0L);
    long addedRows = added.stream().mapToLong(rows).sum();
    long goneRows =
        last.tableRows() - (table.dataFiles().stream().mapToLong(rows).sum() - addedRows);
    Comparator<DataFile> oldestFirst = Comparator.comparing(file -> file.file().modifiedAt());
    Comparator<DataFile> largestFirst = Comparator.comparingLong(rows).reversed();
    boolean holdsOldRows =
        kept == 0 || (gone > added.size() && addedRows >= LEAST_SHARE_REWRITTEN * goneRows);
    return after(goneRows, added.stream().sorted(oldestFirst).toList(), rows)
        .or(() -> after(goneRows, added.stream().sorted(largestFirst).toList(), rows))
        .map(rest -> added.stream().filter(rest::contains).toList())
        .orElse(holdsOldRows ? List.of() : added);
  }

  /** Whether staged files are nearer in size to the {@code last} append than to the whole table. */
  static boolean areAppend(Relation staged, StoredLoad last) {
    long rows = staged.fileRows().values().stream().mapToLong(Long::longValue).sum();
    return last.isAppend() && rows < Math.sqrt((double) last.rows() * last.tableRows());
  }

  /** The files that follow those which have exactly so many rows, if any have. */
  private static Optional<List<DataFile>> after(
      long count, List<DataFile> files, ToLongFunction<DataFile> rows) {
    int taken = 0;
    long left = count;
    while (left > 0 && taken < files.size()) {
      left -= rows.applyAsLong(files.get(taken++));
    }
    return left == 0 ? Optional.of(files.subList(taken, files.size())) : Optional.empty();
  }
}
