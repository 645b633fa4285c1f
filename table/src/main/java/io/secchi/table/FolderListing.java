package io.secchi.table;

import static java.util.function.Predicate.not;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.ParallelRequests;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What lies in a folder of data files, with the logs and markers that say which of them count. */
public final class FolderListing {
  static final String HUDI_LOG = ".hoodie";

  /** What Spark, Hive and Hadoop leave in a folder that they have finished writing. */
  private static final String LOADED = "_SUCCESS";

  /** The hidden entries that say which files count. */
  private static final Set<String> LOGS =
      Set.of(LOADED, StreamSinkLog.FOLDER, TableFormat.DELTA_LOG, HUDI_LOG);

  private final Storage storage;
  private final List<StoredFile> visible = new ArrayList<>();
  private final List<StoredFile> successes = new ArrayList<>();
  private final List<StoredFile> transactions = new ArrayList<>();
  private final Set<String> streams = new HashSet<>();
  private final Set<String> hudiTables = new TreeSet<>();
  private final Set<String> loggedTables = new TreeSet<>();

  private FolderListing(Storage storage, String root, List<StoredFile> listed) {
    this.storage = storage;
    String folder = null;
    Optional<String> stream = Optional.empty();
    boolean isHidden = false;
    for (StoredFile file : listed) {
      String name = file.name();
      // All files of a folder have the same folders above them.
      int end = file.path().length() - name.length();
      if (folder == null || folder.length() != end || !file.path().startsWith(folder)) {
        folder = file.path().substring(0, end);
        above(HUDI_LOG, root, file).ifPresent(hudiTables::add);
        above(TableFormat.DELTA_LOG, root, file).ifPresent(loggedTables::add);
        stream = above(StreamSinkLog.FOLDER, root, file);
        isHidden = DataFile.folderNames(root, file).stream().anyMatch(TableDiscovery::isHidden);
      }
      if (TableFormat.isIcebergMetadata(name)) {
        above(TableFormat.ICEBERG_METADATA, root, file).ifPresent(loggedTables::add);
      }
      if (stream.isPresent()) {
        streams.add(stream.get());
      } else if (name.equals(LOADED)) {
        successes.add(file);
      } else if (TransactionMarkers.isMarker(name)) {
        transactions.add(file);
      } else if (!isHidden && !TableDiscovery.isHidden(name)) {
        visible.add(file);
      }
    }
  }

  /** Lists some of the folders of {@code root}, which may be the root itself, to any depth. */
  static FolderListing of(Storage storage, String root, List<String> folders) throws IOException {
    List<List<StoredFile>> listed =
        ParallelRequests.ask(
            storage, folders, folder -> storage.files(folder, FolderListing::isSkipped));
    FolderListing listing =
        new FolderListing(storage, root, listed.stream().flatMap(List::stream).distinct().toList());
    if (folders.contains(root)
        ? hasEmptyStreamLog(storage, root)
        : !storage.filesIn(Storage.child(root, StreamSinkLog.FOLDER)).isEmpty()) {
      listing.streams.add(root);
    }
    return listing;
  }

  /**
   * The committed files of any format in a folder, with their paths from there.
   *
   * @throws SecchiException if some belong to a table whose files also hold deleted rows
   */
  public static List<StoredFile> looseFiles(Location folder, boolean recursive) throws IOException {
    EnclosingTables.requireNone(folder);
    Optional<String> kind = EnclosingTables.kindOf(folder);
    if (kind.filter(not(EnclosingTables.STREAM::equals)).isPresent()) {
      throw hasLog(folder);
    }
    Storage inside = folder.inside();
    FolderListing listing =
        new FolderListing(
            inside,
            "",
            recursive ? inside.files("", FolderListing::isSkipped) : inside.filesIn(""));
    Optional<String> table = listing.loggedTable().or(listing::hudiTable);
    if (table.isPresent()) {
      throw hasLog(folder.child(table.get()));
    }
    if (kind.isPresent()) {
      listing.streams.add("");
    }
    return listing.committed(listing.visible);
  }

  /** The files that are not hidden, committed or not. */
  List<StoredFile> visible() {
    return visible;
  }

  /** The markers of finished loads. */
  List<StoredFile> successes() {
    return successes;
  }

  /** The folder of a Delta Lake or Iceberg table among the files. */
  Optional<String> loggedTable() {
    return loggedTables.stream().findFirst();
  }

  Optional<String> hudiTable() {
    return hudiTables.stream().findFirst();
  }

  /** Those of the files that Spark's and Databricks' logs do not rule out. */
  List<StoredFile> committed(List<StoredFile> files) throws IOException {
    List<StoredFile> committed = TransactionMarkers.committed(storage, transactions, files);
    for (String stream : streams) {
      committed = StreamSinkLog.committed(storage, stream, committed);
    }
    return committed;
  }

  private static SecchiException hasLog(Location table) {
    return SecchiException.invalid(
        "%s is a table whose log alone says which rows count, and its files also hold deleted ones. Check it with \"secchi measure\"."
            .formatted(table));
  }

  private static boolean isSkipped(String name) {
    return TableDiscovery.isHidden(name)
        && !LOGS.contains(name)
        && !TransactionMarkers.isMarker(name);
  }

  /** That of a stream whose first batch is still running. No listing of files shows it. */
  private static boolean hasEmptyStreamLog(Storage storage, String root) {
    return storage.isLocal() && Location.in(storage, root).child(StreamSinkLog.FOLDER).isFolder();
  }

  /** The folder that has a subfolder of this name, in which the file lies. */
  private static Optional<String> above(String name, String root, StoredFile file) {
    if (root.isEmpty() && file.path().startsWith(name + "/")) {
      return Optional.of(root);
    }
    int at = file.path().indexOf("/" + name + "/", root.length());
    return at < 0 ? Optional.empty() : Optional.of(file.path().substring(0, at));
  }
}
