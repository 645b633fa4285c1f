package io.secchi.sql.cache;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.secchi.catalog.LakeLayout;
import io.secchi.catalog.TableName;
import io.secchi.catalog.TerminalText;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.lake.ErrorSampleFolder;
import io.secchi.catalog.lake.LakeFolder;
import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.read.DecodedSidecars;
import io.secchi.catalog.read.SidecarReader;
import io.secchi.catalog.table.ErrorSampleKind;
import io.secchi.catalog.table.ErrorSamples;
import io.secchi.catalog.table.Problems;
import io.secchi.catalog.table.Problems.Problem;
import io.secchi.catalog.table.Row;
import io.secchi.sql.cache.CachedFiles.Entry;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Inserts decoded sidecars into the history tables, and notes what became of each file. */
final class SidecarLoader implements SidecarReader.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(SidecarLoader.class);

  /** Carries a failure of the cache through the reader. */
  private static final class InsertFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    InsertFailed(SQLException cause) {
      super(cause);
    }
  }

  final List<Entry> loaded = new ArrayList<>();
  final List<Row> problems = new ArrayList<>();
  final List<Row> longValues = new ArrayList<>();
  final List<Sidecar> unfinished = new ArrayList<>();
  final Set<LakeFolder> outdated = new HashSet<>();

  private final CacheTransaction transaction;
  private final CachedFiles files;
  private final BufferAllocator memory;

  SidecarLoader(CacheTransaction transaction, CachedFiles files, BufferAllocator memory) {
    this.transaction = transaction;
    this.files = files;
    this.memory = memory;
  }

  void load(SidecarReader reader, List<Sidecar> sidecars) throws SQLException {
    try {
      reader.read(sidecars, this);
    } catch (InsertFailed e) {
      throw (SQLException) requireNonNull(e.getCause());
    }
  }

  @Override
  public void decoded(DecodedSidecars decoded) {
    try (BigIntVector ids = (BigIntVector) CacheTables.FILE_ID.field().createVector(memory)) {
      ids.allocateNew(decoded.rows().getRowCount());
      int row = 0;
      List<String> unservedRows = new ArrayList<>();
      for (DecodedSidecars.Part part : decoded.parts()) {
        Set<TableName> sampled = sampledTables(decoded, row, row + part.rowCount());
        Set<String> unserved =
            sampled.stream()
                .map(TableName::connector)
                .filter(name -> LakeLayout.isIdentity(name) || LakeLayout.isReserved(name))
                .collect(toSet());
        sampled.removeIf(table -> unserved.contains(table.connector()));
        Entry entry = register(part.sidecar(), true, sampled);
        for (String connector : unserved) {
          unservedRows.add(
              "file_id = " + entry.id() + " AND connector = " + SqlText.literal(connector));
          if (LakeLayout.isReserved(connector)) {
            problems.add(
                ProblemRows.reserved(entry.path(), connector)
                    .with(CacheTables.FILE_ID, entry.id()));
          }
        }
        part.unknownValues()
            .forEach(message -> problems.add(problem(entry, Problem.UNKNOWN_VALUE, message)));
        longValues.addAll(LongValues.count(entry.id(), decoded.rows(), row, row + part.rowCount()));
        for (int end = row + part.rowCount(); row < end; row++) {
          ids.set(row, entry.id());
        }
      }
      ids.setValueCount(row);
      List<FieldVector> columns = new ArrayList<>(decoded.rows().getFieldVectors());
      columns.add(ids);
      if (row > 0) {
        transaction.insert(CacheTables.history(decoded.kind()), new VectorSchemaRoot(columns));
      }
      for (String condition : unservedRows) {
        transaction.execute(
            "DELETE FROM " + CacheTables.history(decoded.kind()) + " WHERE " + condition);
      }
    } catch (SQLException e) {
      throw new InsertFailed(e);
    }
  }

  @Override
  public void unreadable(Sidecar sidecar, String cause) {
    if (!files.isKnownUnreadable(sidecar)) {
      LOG.warn(
          "{} cannot be read: {} Replace or delete the file.",
          TerminalText.line(sidecar.path()),
          TerminalText.line(cause));
    }
    // Its table stays listed, so that a query of it learns what is wrong, but not under a
    // connector that may be the wrong one.
    Set<TableName> sampled =
        sidecar.folder() instanceof ErrorSampleFolder folder && !folder.isAmbiguous()
            ? Set.of(folder.table())
            : Set.of();
    problems.add(problem(register(sidecar, false, sampled), Problem.UNREADABLE, cause));
  }

  @Override
  public void stillBeingWritten(Sidecar sidecar) {
    unfinished.add(sidecar);
  }

  @Override
  public void outdated(Sidecar sidecar) {
    outdated.add(sidecar.folder());
  }

  private Entry register(Sidecar sidecar, boolean readable, Set<TableName> sampled) {
    Entry entry = Entry.of(files.nextId(), sidecar, readable, Set.copyOf(sampled));
    loaded.add(entry);
    return entry;
  }

  /** The tables that some rows of error samples name; none for the rows of sidecars. */
  private static Set<TableName> sampledTables(DecodedSidecars decoded, int from, int to) {
    Set<TableName> tables = new HashSet<>();
    if (decoded.kind() == ErrorSampleKind.ERROR_SAMPLES) {
      FieldVector connectors = decoded.rows().getVector(ErrorSampleKind.CONNECTOR.name());
      FieldVector schemas = decoded.rows().getVector(ErrorSamples.SCHEMA_NAME.name());
      FieldVector names = decoded.rows().getVector(ErrorSamples.TABLE_NAME.name());
      for (int row = from; row < to; row++) {
        tables.add(
            ErrorSampleFolder.address(
                connectors.getObject(row).toString(),
                schemas.getObject(row).toString(),
                names.getObject(row).toString()));
      }
    }
    return tables;
  }

  private static Row problem(Entry file, Problem problem, String message) {
    return ProblemRows.of(file.folder(), problem, message)
        .with(Problems.PATH, file.path())
        .with(CacheTables.FILE_ID, file.id());
  }
}
