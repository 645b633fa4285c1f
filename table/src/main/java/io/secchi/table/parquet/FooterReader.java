package io.secchi.table.parquet;

import com.google.common.reflect.Reflection;
import io.secchi.catalog.ExceptionText;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.read.ParquetFooter;
import io.secchi.catalog.storage.ParallelRequests;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.catalog.text.MessageText;
import io.secchi.table.FileColumn;
import io.secchi.table.TableSnapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;

/** Reads the footers of a batch of files, and works out a run of equal schemas only once. */
public final class FooterReader {
  /** One file's footer, and the columns that it states. */
  public record Read(
      StoredFile file, List<FileColumn> columns, long rowCount, FileMetaData metadata) {}

  /** Says what came of asking for a footer. */
  private interface Answer {
    Optional<FileMetaData> get() throws IOException;
  }

  /** Columns, and all in a footer that they follow from. */
  private record Columns(List<Object> schema, List<FileColumn> columns) {}

  private final Storage storage;
  private final List<StoredFile> files;

  /** An object store is asked for the next few footers together. */
  private final Iterator<StoredFile> unasked;

  private final Map<StoredFile, Answer> ahead = new ConcurrentHashMap<>();
  private volatile Columns last = new Columns(List.of(), List.of());

  public FooterReader(TableSnapshot batch) {
    storage = batch.storage();
    files = batch.files();
    unasked = storage.isLocal() ? Collections.emptyIterator() : batch.files().iterator();
  }

  /**
   * Reads one footer. It is quickest in the order of the batch.
   *
   * @throws SecchiException that names the file, if it has none that can be read
   */
  public Read read(StoredFile file) {
    try {
      FileMetaData metadata =
          metadata(file).orElseThrow(() -> SecchiException.unreadable(ParquetFooter.MISSING));
      ParquetFooter footer = ParquetFooter.of(metadata);
      List<Object> schema =
          List.of(
              footer.schema(),
              footer.key(ArrowSchemaMetadata.KEY),
              TimeEncoding.hasInt96InUtc(footer));
      Columns known = last;
      if (!schema.equals(known.schema())) {
        known = new Columns(schema, ParquetColumns.withArrowTypes(footer));
        last = known;
      }
      return new Read(file, known.columns(), footer.rowCount(), metadata);
    } catch (IOException | SecchiException e) {
      throw unreadable(file, ExceptionText.describe(e));
    }
  }

  /**
   * Gives what {@code reading} makes of each file of the batch, in order. Local files are read on
   * all cores. Of several failures, that of the first file is thrown.
   */
  public <T> List<T> mapFiles(Function<StoredFile, T> reading) {
    AtomicReferenceArray<T> answers = new AtomicReferenceArray<>(files.size());
    NavigableMap<Integer, SecchiException> failures = new ConcurrentSkipListMap<>();
    try {
      ParallelRequests.forEach(
          IntStream.range(0, files.size()).boxed().toList(),
          storage.isLocal() ? Runtime.getRuntime().availableProcessors() : 1,
          index -> {
            try {
              answers.set(index, reading.apply(files.get(index)));
            } catch (SecchiException e) {
              failures.put(index, e);
              throw e;
            }
          });
    } catch (SecchiException e) {
      throw failures.firstEntry().getValue();
    }
    return IntStream.range(0, files.size()).mapToObj(answers::get).toList();
  }

  /** Sets up the classes that a footer is decoded into. */
  public static void preload() {
    Reflection.initialize(
        FileMetaData.class,
        SchemaElement.class,
        LogicalType.class,
        RowGroup.class,
        ColumnChunk.class,
        ColumnMetaData.class,
        Statistics.class,
        ParquetFooter.class,
        TimeEncoding.class);
  }

  /** Reads one footer by itself, and throws as {@link #read} does. */
  public static FileMetaData metadata(Storage storage, StoredFile file) {
    try {
      return ParquetFooter.metadata(storage, file)
          .orElseThrow(() -> SecchiException.unreadable(ParquetFooter.MISSING));
    } catch (IOException | SecchiException e) {
      throw unreadable(file, ExceptionText.describe(e));
    }
  }

  public static SecchiException unreadable(StoredFile file, String cause) {
    return SecchiException.unreadable(
        file.path() + " cannot be read: " + MessageText.sentence(cause));
  }

  private Optional<FileMetaData> metadata(StoredFile file) throws IOException {
    if (ahead.isEmpty() && unasked.hasNext()) {
      List<StoredFile> next = new ArrayList<>();
      while (next.size() < ParallelRequests.WIDTH && unasked.hasNext()) {
        next.add(unasked.next());
      }
      ParallelRequests.forEach(next, one -> ahead.put(one, ask(one)));
    }
    Answer answer = ahead.remove(file);
    return answer == null ? ParquetFooter.metadata(storage, file) : answer.get();
  }

  private Answer ask(StoredFile file) {
    try {
      Optional<FileMetaData> metadata = ParquetFooter.metadata(storage, file);
      return () -> metadata;
    } catch (IOException | SecchiException e) {
      return () -> {
        throw e;
      };
    }
  }
}
