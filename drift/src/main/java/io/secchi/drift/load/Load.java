package io.secchi.drift.load;

import io.secchi.catalog.table.Fingerprints;
import io.secchi.catalog.table.Fingerprints.LoadKind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.table.Partition;
import io.secchi.table.TableSnapshot;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;

/**
 * The load that a run judges: a partition, the files that a table has gained, or the whole table.
 *
 * @param table the partition, or the whole table, of which {@code files} are a part
 * @param rewrittenHashes of the files that came with it, and hold the rows of earlier loads
 * @param stored its own row, if an earlier run has judged it
 * @param earlier the loads that it follows, oldest first
 */
public record Load(
    String id,
    LoadKind kind,
    Optional<Partition> partition,
    TableSnapshot table,
    TableSnapshot files,
    List<String> rewrittenHashes,
    Instant arrivedAt,
    Optional<StoredLoad> stored,
    List<StoredLoad> earlier) {
  /** One that no run has seen. */
  static Load fresh(
      String id,
      LoadKind kind,
      TableSnapshot table,
      TableSnapshot files,
      Instant arrivedAt,
      List<StoredLoad> earlier) {
    return new Load(
        id, kind, Optional.empty(), table, files, List.of(), arrivedAt, Optional.empty(), earlier);
  }

  /** New files of a table, which may have come with others that hold its earlier rows. */
  static Load append(
      String id,
      TableSnapshot table,
      TableSnapshot files,
      List<String> rewrittenHashes,
      Instant arrivedAt,
      List<StoredLoad> earlier) {
    return new Load(
        id,
        LoadKind.APPEND,
        Optional.empty(),
        table,
        files,
        rewrittenHashes,
        arrivedAt,
        Optional.empty(),
        earlier);
  }

  /** One that an earlier run has judged. */
  static Load again(
      StoredLoad same, TableSnapshot table, TableSnapshot files, List<StoredLoad> earlier) {
    return new Load(
        same.id(),
        same.kind(),
        Optional.empty(),
        table,
        files,
        same.rewrittenHashes(),
        same.arrivedAt(),
        Optional.of(same),
        earlier);
  }

  /** This load, as that of a partition. */
  Load in(Partition own) {
    return new Load(
        id,
        LoadKind.PARTITION,
        Optional.of(own),
        table,
        files,
        rewrittenHashes,
        arrivedAt,
        stored,
        earlier);
  }

  /** The earlier loads that are of its kind. A day's files are not like a whole table. */
  public List<StoredLoad> comparable() {
    return earlier.stream().filter(load -> load.is(kind)).toList();
  }

  /** Whether a compaction has put its rows in other files since it was judged. */
  public boolean isRewritten() {
    return stored.isPresent() && files.earlierVersion().isPresent();
  }

  /** The files that it came in. */
  public long fileCount() {
    return isRewritten() ? stored.orElseThrow().files() : files.files().size();
  }

  /** The start of its partition's period, if it has one. */
  public Optional<ZonedDateTime> start(ZoneId zone) {
    return partition.flatMap(own -> own.start(zone));
  }

  /** What its row of {@code fingerprints} says whatever the checks find. */
  public Row row(boolean isNewest) {
    Row row =
        Row.EMPTY
            .with(RunColumns.PARTITION_PATH, partition.map(Partition::path).orElse(null))
            .with(RunColumns.DATA_VERSION, files.version())
            .with(Fingerprints.LOAD_ID, id)
            .withWord(Fingerprints.LOAD_KIND, kind)
            .with(Fingerprints.ARRIVED_AT, arrivedAt)
            .with(Fingerprints.WAS_NEWEST, stored.map(StoredLoad::wasNewest).orElse(isNewest))
            .with(Fingerprints.FILE_COUNT, fileCount());
    return partition.isPresent()
        ? row
        : row.with(Fingerprints.TABLE_FILE_COUNT, (long) table.files().size())
            .with(
                Fingerprints.FILE_HASHES,
                isRewritten()
                    ? stored.orElseThrow().row().get(Fingerprints.FILE_HASHES)
                    : FileHashes.join(new FileHashes(files).all()))
            .with(
                Fingerprints.COMMIT_KEY,
                table.commit().map(commit -> commit.log().key()).orElse(null))
            .with(Fingerprints.REWRITTEN_HASHES, FileHashes.join(rewrittenHashes));
  }
}
