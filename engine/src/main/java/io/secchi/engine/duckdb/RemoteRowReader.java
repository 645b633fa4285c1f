package io.secchi.engine.duckdb;

import io.secchi.catalog.DaemonThreads;
import io.secchi.catalog.duckdb.ArrowResults;
import io.secchi.catalog.storage.OutageException;
import io.secchi.catalog.storage.ParallelRequests;
import io.secchi.catalog.storage.ScratchFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Some columns of files in an object store, followed by {@code file_index} and {@code
 * file_row_number}. A few slices are downloaded ahead, and each is deleted once it has been read.
 */
final class RemoteRowReader extends ArrowReader {
  private static final int BATCH_ROWS = 32 * 1024;
  private static final long MOST_BYTES_AHEAD = 64 << 20;
  private static final Executor THREADS =
      Executors.newCachedThreadPool(DaemonThreads.named("secchi-download"));

  private record Download(FileSlice slice, CompletableFuture<Path> path) {
    void delete() {
      path.thenAccept(ScratchFolder::delete).exceptionally(failure -> null).join();
    }
  }

  private final RemoteFileGroup files;
  private final SortedSet<Integer> columns;
  private final DuckDBConnection decoder;
  private final List<FileSlice> slices;

  /** The first is being read. */
  private final Deque<Download> downloads = new ArrayDeque<>();

  private final AtomicInteger done = new AtomicInteger();
  private @Nullable Statement statement;
  private @Nullable ArrowReader decoded;
  private long rowsLeft;
  private volatile Optional<Exception> failure = Optional.empty();

  /** Closes the {@code decoder} in the end. The files must have a row. */
  RemoteRowReader(
      RemoteFileGroup files,
      SortedSet<Integer> columns,
      DuckDBConnection decoder,
      BufferAllocator memory) {
    super(memory);
    this.files = files;
    this.columns = columns;
    this.decoder = decoder;
    this.slices = FileSlice.of(files.files(), columns);
  }

  /** Why the rows have ended early, if they have. */
  Optional<Exception> failure() {
    return failure;
  }

  double progress() {
    return (double) done.get() / slices.size();
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    prepareLoadNextBatch();
    try {
      while (done.get() < slices.size()) {
        ArrowReader slice = current();
        if (slice.loadNextBatch()) {
          rowsLeft -= slice.getVectorSchemaRoot().getRowCount();
          loadRecordBatch(new VectorUnloader(slice.getVectorSchemaRoot()).getRecordBatch());
          return true;
        }
        if (rowsLeft != 0) {
          throw new IOException("its rows are not those that its footer declares");
        }
        closeSlice();
        downloads.remove().delete();
        done.incrementAndGet();
      }
      return false;
    } catch (IOException | SQLException | RuntimeException e) {
      throw failed(e);
    }
  }

  @Override
  protected Schema readSchema() throws IOException {
    try {
      return current().getVectorSchemaRoot().getSchema();
    } catch (IOException | SQLException | RuntimeException e) {
      throw failed(e);
    }
  }

  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  protected void closeReadSource() throws IOException {
    try (decoder) {
      closeSlice();
    } catch (SQLException e) {
      throw new IOException(e);
    } finally {
      downloads.forEach(Download::delete);
    }
  }

  private ArrowReader current() throws SQLException {
    if (decoded == null) {
      downloadAhead();
      Download download = downloads.element();
      String query = download.slice().query(download.path().join(), columns);
      rowsLeft = download.slice().rows();
      statement = decoder.createStatement();
      decoded = ArrowResults.reader(statement.executeQuery(query), allocator, BATCH_ROWS);
    }
    return decoded;
  }

  /** It starts with one slice, since many a statement needs only the first rows. */
  private void downloadAhead() {
    int most = Math.min(ParallelRequests.WIDTH, 1 + 2 * done.get());
    while (downloads.size() < most
        && done.get() + downloads.size() < slices.size()
        && (downloads.size() < 2
            || downloads.stream().mapToLong(one -> one.slice().bytes()).sum() < MOST_BYTES_AHEAD)) {
      FileSlice slice = slices.get(done.get() + downloads.size());
      downloads.add(
          new Download(
              slice,
              CompletableFuture.supplyAsync(() -> slice.download(files.storage()), THREADS)));
    }
  }

  private void closeSlice() throws IOException, SQLException {
    try (Statement closedLast = statement;
        ArrowReader closedFirst = decoded) {
      statement = null;
      decoded = null;
    }
  }

  private IOException failed(Exception thrown) {
    Exception cause =
        thrown instanceof CompletionException && thrown.getCause() instanceof Exception inner
            ? inner
            : thrown;
    failure = failure.or(() -> Optional.of(cause));
    if (!(cause instanceof OutageException)) {
      files.blame(slices.get(Math.min(done.get(), slices.size() - 1)).file());
    }
    return new IOException(cause);
  }
}
