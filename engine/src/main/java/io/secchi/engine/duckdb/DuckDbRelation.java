package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.ScratchFolder;
import io.secchi.engine.BisectingRelation;
import io.secchi.engine.CheckSql;
import io.secchi.engine.Condition;
import io.secchi.engine.DerivedRows;
import io.secchi.engine.FailingRows;
import io.secchi.engine.Measurement;
import io.secchi.engine.MeasurementResults;
import io.secchi.engine.Reconciliation;
import io.secchi.engine.Relation;
import io.secchi.engine.RowFileFormat;
import io.secchi.engine.SchemaChangedException;
import io.secchi.engine.TableRows;
import io.secchi.table.TableSchema;
import io.secchi.table.TableSnapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A table as a DuckDB view. */
final class DuckDbRelation extends BisectingRelation<SQLException> implements Relation, DuckDbRows {
  private static final long ROWS_OF_A_LARGE_FILE = 100_000;

  private final DuckDbSession session;
  private final TableSnapshot table;
  private final ZoneId zone;
  private final ParquetReaderGrouping grouping;
  private final String name;
  private final OpenFiles files;
  private final List<FileGroup> groups = new ArrayList<>();
  private final Map<String, RemoteFileGroup> streams = new HashMap<>();
  private final List<DeletedRows> deleted = new ArrayList<>();

  /** Each failed check's listing reads the files in the same way, and finding it takes queries. */
  private final Map<List<String>, Optional<String>> listingSources = new HashMap<>();

  private DuckDbTableView view;
  private boolean isEmptied;
  private boolean triedEachFile;
  private Optional<SmallTableScan> small = Optional.empty();

  DuckDbRelation(DuckDbSession session, TableSnapshot table, ZoneId zone, OpenFiles.Access access) {
    this(session, table, zone, access, ParquetReaderGrouping.BY_SHAPE);
  }

  DuckDbRelation(
      DuckDbSession session,
      TableSnapshot table,
      ZoneId zone,
      OpenFiles.Access access,
      ParquetReaderGrouping grouping) {
    this.grouping = grouping;
    this.session = session;
    this.table = table;
    this.zone = zone;
    this.name = session.newName();
    files = new OpenFiles(session, table.storage(), table.readableFiles(), access);
    try {
      if (table.commit().isEmpty()) {
        files.adapt(
            all ->
                NullColumnTypes.apply(session, table, all.stream().map(grouping::named).toList()));
      }
      view = define();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Lets a {@link SmallTableScan} take what it can. */
  DuckDbRelation fetchedIfSmall() {
    small = Optional.of(new SmallTableScan(session, this));
    return this;
  }

  @Override
  public TableSchema schema() {
    return view.schema();
  }

  @Override
  public MeasurementResults measure(Collection<Measurement<?>> measurements) {
    PredicateValidator predicates = new PredicateValidator(session, this);
    return measure(measurements, predicates::fault);
  }

  @Override
  public Optional<String> listingSql(FailingRows failingRows, Predicate<String> isSecret) {
    try {
      return isEmptied
          ? Optional.empty()
          : new FailingRowsQuery(session, this, isSecret).listing(failingRows);
    } catch (SQLException | IOException e) {
      throw SecchiException.unavailable("Cannot list the files of " + table.root(), e);
    }
  }

  @Override
  public Map<String, Long> fileRows() {
    return ParquetFile.rowsByPath(files.all());
  }

  @Override
  public void dropRows() {
    isEmptied = true;
    view = define();
  }

  @Override
  public DerivedRows query(CheckSql sql, Function<String, TableRows> tables) {
    return new TableQuery(session, sql.text()).over(tables);
  }

  @Override
  public DerivedRows reconcile(Condition among, TableRows other, Reconciliation how) {
    return new ReconciliationSql(session, new TableRows(this, among), other, how).rows();
  }

  @Override
  public long write(FailingRows rows, Predicate<String> isMasked, Path file, RowFileFormat format) {
    return new FailingRowsFile(session, this, isMasked).write(rows, file, format);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public DuckDbTableView view() {
    return view;
  }

  TableSnapshot files() {
    return table;
  }

  List<FileGroup> groups() {
    return groups;
  }

  Map<List<String>, Optional<String>> listingSources() {
    return listingSources;
  }

  /** A file where it is stored, and not where it was downloaded to. */
  ParquetFile original(ParquetFile file) {
    return files.original(file);
  }

  /** Whether its query names no temporary file for the deleted rows. */
  boolean listsItsDeletes() {
    return deleted.stream().allMatch(rows -> rows.file().isEmpty());
  }

  /** The view's query over the {@link #original} files, with each row's file as a last column. */
  String queryWithFiles() {
    List<FileGroup> originals =
        groups.stream()
            .map(group -> group.at(Lists.transform(group.files(), this::original)))
            .toList();
    return viewOf(originals, DuckDbTableView.Extra.FILE).query();
  }

  /** The view's rows and columns, and under another name a hash of each row's position. */
  String withPositionHash(String column) {
    return "(%s) AS %s(%s, %s)"
        .formatted(
            viewOf(groups, DuckDbTableView.Extra.POSITION_HASH).query(),
            name,
            schema().columns().stream().map(view::sql).collect(joining(", ")),
            column);
  }

  /** Whether opening the files once more costs little beside reading a few of their columns. */
  boolean isCheapToReopen() {
    return streams.isEmpty()
        && deleted.isEmpty()
        && declaredRows() > ROWS_OF_A_LARGE_FILE * files.all().size();
  }

  /** Those of the footers, less the deleted ones. */
  long declaredRows() {
    return isEmptied
        ? 0
        : files.all().stream().mapToLong(file -> file.footer().rowCount()).sum()
            - deleted.stream().mapToLong(DeletedRows::count).sum();
  }

  /**
   * Finds another way to read the files that a scan may have failed on.
   *
   * @return whether there was one, so that the scan is worth another try
   * @throws SecchiException if a file cannot be read at all
   */
  boolean mendUnreadableFiles() {
    boolean mended = mend();
    if (mended) {
      view = define();
    }
    return mended;
  }

  @Override
  public void close() {
    try (files) {
      session.dropView(name);
      dropGroups();
    } catch (SQLException e) {
      throw SecchiException.unavailable("Cannot close " + table.root(), e);
    }
  }

  @Override
  protected Optional<SQLException> scan(
      List<Measurement<?>> measurements, MeasurementResults results) {
    try {
      new DuckDbScanPlanner(session, this, results)
          .take(small.map(scan -> scan.take(measurements, results)).orElse(measurements));
      return Optional.empty();
    } catch (SQLException e) {
      return Optional.of(e);
    }
  }

  @Override
  protected boolean recover(SQLException failure) {
    if (DuckDbSession.isOutOfMemory(failure)) {
      // With one thread left, the scan is halved, since fewer columns need less memory too.
      return session.useFewerThreads();
    }
    DuckDbSession.requireResources(failure);
    TableSchema before = schema();
    boolean copied = mendUnreadableFiles();
    if (!schema().equals(before)) {
      throw new SchemaChangedException();
    }
    return copied;
  }

  @Override
  protected Optional<MeasurementResults.Failure> explain(
      Measurement<?> measurement, SQLException failure) {
    if (DuckDbSession.isOutOfMemory(failure)) {
      throw new SecchiException(
          SecchiException.Category.LIMIT,
          DuckDbSession.describe(failure)
              + " Make room in the temporary folder or, for measure, raise --memory.",
          failure);
    }
    if (RaiseErrorSql.reason(failure).isPresent()) {
      return Optional.of(failureOf(failure));
    }
    try {
      return measurement
              .where()
              .references()
              .map(DuckDbRelation.class::cast)
              .anyMatch(DuckDbRelation::mendUnreadableFiles)
          ? Optional.empty()
          : Optional.of(failureOf(failure));
    } catch (SecchiException e) {
      return Optional.of(new MeasurementResults.Failure(e.getMessage(), Optional.empty()));
    }
  }

  static MeasurementResults.Failure failureOf(SQLException failure) {
    return RaiseErrorSql.reason(failure)
        .map(reason -> new MeasurementResults.Failure(reason, Optional.empty()))
        .orElseGet(
            () ->
                new MeasurementResults.Failure(
                    "DuckDB could not evaluate the check.",
                    Optional.of(DuckDbSession.describe(failure))));
  }

  /** The one file comes first, so that a damaged one is named before a whole table is fetched. */
  private boolean mend() {
    boolean downloaded = false;
    for (RemoteFileGroup stream : streams.values()) {
      Optional<ParquetFile> failed = stream.failedFile();
      if (failed.isPresent()) {
        files.download(List.of(failed.get()));
        files.copyUnreadable();
        files.download(stream.files());
        downloaded = true;
      }
    }
    return files.copyUnreadable() || downloaded;
  }

  private DuckDbTableView define() {
    try {
      dropGroups();
      for (List<ParquetFile> alike : grouping.groups(files.all())) {
        FileGroup group;
        try {
          group =
              alike.get(0).remote().isPresent()
                  ? streamed(alike)
                  : FileGroup.of(session, alike, alike.get(0).location());
        } catch (SQLException e) {
          files.copy(alike, e);
          return define();
        }
        groups.add(alike.get(0).data().deletes().isEmpty() ? group : withoutDeleted(group));
      }
      DuckDbTableView defined = grouping.shown(viewOf(groups, DuckDbTableView.Extra.NONE));
      Stream<String> read =
          Stream.concat(
              files.all().stream()
                  .filter(file -> file.remote().isEmpty())
                  .map(ParquetFile::location),
              deleted.stream().flatMap(rows -> rows.file().stream()).map(Path::toString));
      session.createView(
          name,
          isEmptied ? "FROM (" + defined.query() + ") WHERE false" : defined.query(),
          read.toList());
      return defined;
    } catch (SQLException e) {
      DuckDbSession.requireResources(e);
      if (!triedEachFile && session.forgetShapes()) {
        // A file of a known shape was not tried on its own, and may be the one at fault.
        triedEachFile = true;
        return define();
      }
      if (table.commit().isPresent() && mend()) {
        return define();
      }
      throw SecchiException.unreadable(
          "The files of %s do not make one table: %s"
              .formatted(table.root(), DuckDbSession.describe(e)));
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot write a temporary file", e);
    }
  }

  private FileGroup streamed(List<ParquetFile> alike) throws SQLException, IOException {
    try (EmptyParquetFile empty = EmptyParquetFile.like(alike.get(0))) {
      FileGroup group = FileGroup.of(session, alike, empty.location());
      List<Map.Entry<String, String>> stored =
          session.describe(
              "FROM " + ParquetFile.reader(List.of(alike.get(0).at(empty.location()))));
      RemoteFileGroup stream =
          new RemoteFileGroup(table.storage(), alike, Lists.transform(stored, Map.Entry::getValue));
      String streamName = session.newName();
      session.createStream(streamName, stream);
      streams.put(streamName, stream);
      return group.streamedBy(streamName);
    }
  }

  private FileGroup withoutDeleted(FileGroup group) throws SQLException, IOException {
    DeletedRows rows = DeletedRows.of(session, table, group);
    deleted.add(rows);
    return group.without(rows.query());
  }

  private DuckDbTableView viewOf(List<FileGroup> some, DuckDbTableView.Extra extra) {
    return table
        .commit()
        .map(commit -> DuckDbTableView.declared(session, commit.columns(), some, extra))
        .orElseGet(() -> DuckDbTableView.merged(session, some, zone, extra));
  }

  private void dropGroups() throws SQLException {
    groups.clear();
    listingSources.clear();
    small = small.map(stale -> new SmallTableScan(session, this));
    deleted.forEach(rows -> rows.file().ifPresent(ScratchFolder::delete));
    deleted.clear();
    for (String stream : streams.keySet()) {
      session.dropStream(stream);
    }
    streams.clear();
  }
}
