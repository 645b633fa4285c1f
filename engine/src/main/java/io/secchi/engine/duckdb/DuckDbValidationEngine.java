package io.secchi.engine.duckdb;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.secchi.engine.TextRows;
import io.secchi.engine.ValidationBatch;
import io.secchi.engine.ValidationEngine;
import io.secchi.table.TableSnapshot;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Judges batches with an embedded DuckDB, in bounded memory: what does not fit spills to disk. */
public final class DuckDbValidationEngine implements ValidationEngine {
  private static final int LEAST_MEMORY_MIB = 512;

  /** It starts on another thread, while the caller reads the pipeline and the footers. */
  private final CompletableFuture<DuckDbSession> starting =
      CompletableFuture.supplyAsync(
          () -> DuckDbEngine.start(LEAST_MEMORY_MIB, true, query -> {}),
          task -> new Thread(task, "secchi-engine-start").start());

  @Override
  public ValidationBatch open(TableSnapshot files, Naming naming) {
    DuckDbSession session = session();
    ParquetReaderGrouping inOrder =
        new ParquetReaderGrouping() {
          @Override
          public ParquetFile named(ParquetFile file) {
            return file.renamed(naming.of(file.stored(), file.columnNames()));
          }

          @Override
          public Collection<List<ParquetFile>> groups(List<ParquetFile> all) {
            Deque<List<ParquetFile>> runs = new ArrayDeque<>();
            for (ParquetFile file : all) {
              if (runs.isEmpty() || !runs.getLast().get(0).shape().equals(file.shape())) {
                runs.add(new ArrayList<>());
              }
              runs.getLast().add(file);
            }
            return runs;
          }
        };
    return new DuckDbValidationBatch(
        session,
        new DuckDbRelation(session, files, ZoneOffset.UTC, OpenFiles.Access.WHOLE, inOrder),
        Optional.empty());
  }

  @Override
  public ValidationBatch open(TextRows rows) {
    DuckDbSession session = session();
    TextToParquetFile text = TextToParquetFile.write(session, rows);
    try {
      return new DuckDbValidationBatch(
          session,
          new DuckDbRelation(session, text.files(), ZoneOffset.UTC, OpenFiles.Access.WHOLE, text),
          Optional.of(text));
    } catch (RuntimeException e) {
      text.delete();
      throw e;
    }
  }

  @Override
  public void close() {
    // One that could not start has nothing to close.
    Optional.ofNullable(starting.exceptionally(failure -> null).join())
        .ifPresent(DuckDbSession::close);
  }

  private DuckDbSession session() {
    try {
      return starting.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }
}
