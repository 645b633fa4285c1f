package io.secchi.catalog.read;

import com.google.common.collect.Lists;
import io.secchi.catalog.ExceptionText;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.lake.ErrorSampleFolder;
import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.storage.LocalFiles;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.RowKind;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and decodes sidecars, whoever wrote them. One bad file never costs another its rows. */
public final class SidecarReader {
  /** Raise this when decoding changes its results: it makes every cache start anew. */
  public static final int DECODER_VERSION = 2;

  /** A file with no footer is taken as still being written for this long. */
  private static final Duration WRITING_TIME = Duration.ofMinutes(1);

  private static final Logger LOG = LoggerFactory.getLogger(SidecarReader.class);

  private static final int FILES_PER_OPENING = 16;
  private static final int FILES_PER_SCAN = 256;
  private static final long ROWS_PER_SCAN = 30_000;

  /** Uncompressed. The fingerprints of a wide table have many kilobytes in each row. */
  private static final long BYTES_PER_SCAN = 16 << 20;

  /** Bounds the heap that small files take while they wait for others of their shape. */
  private static final long MOST_HELD_BYTES = 16 << 20;

  /** Bounds the disk that copies of an object store's files take at one time. */
  private static final long BYTES_PER_FETCH = 256L << 20;

  /** Learns the outcome of every file, exactly once. */
  public interface Listener {
    /** The vectors are closed when this returns. */
    void decoded(DecodedSidecars decoded);

    /** {@code cause} completes the sentence "The file cannot be read:". */
    void unreadable(Sidecar sidecar, String cause);

    /** The file has no footer yet, and was modified a moment ago. */
    void stillBeingWritten(Sidecar sidecar);

    /** The file vanished or changed after it was listed. Its folder must be listed again. */
    void outdated(Sidecar sidecar);
  }

  /** A scan takes its schema from the first file, so only files of one shape may share one. */
  private record Shape(
      RowKind kind, List<SchemaElement> columns, Optional<String> arrowSchema, boolean isSmall) {
    Shape(OpenedSidecar file) {
      this(
          file.sidecar().folder().kind(),
          file.footer().schema(),
          file.footer().key(ParquetFooter.ARROW_SCHEMA_KEY),
          file.bytes().isPresent());
    }
  }

  /** A file that could be opened, or the {@code failure}, or neither if it has no footer. */
  private record Opening(
      Sidecar sidecar, Optional<OpenedSidecar> file, @Nullable Exception failure) {}

  /** The rows of some files, unless there was a {@code failure}. */
  private record Scanned(
      List<OpenedSidecar> files, DecodedSidecars decoded, @Nullable Exception failure)
      implements AutoCloseable {
    @Override
    public void close() {
      decoded.rows().close();
    }
  }

  /** Gathers files into scans, and starts each when it is full. */
  private static final class PendingScans {
    private final Consumer<List<OpenedSidecar>> start;
    private final Map<Shape, List<OpenedSidecar>> scans = new LinkedHashMap<>();
    private long heldBytes;

    PendingScans(Consumer<List<OpenedSidecar>> start) {
      this.start = start;
    }

    void add(OpenedSidecar file) {
      Shape shape = new Shape(file);
      List<OpenedSidecar> scan = scans.computeIfAbsent(shape, unused -> new ArrayList<>());
      scan.add(file);
      heldBytes += file.heldBytes();
      if (scan.size() == FILES_PER_SCAN
          || rowCount(scan) >= ROWS_PER_SCAN
          || uncompressedBytes(scan) >= BYTES_PER_SCAN) {
        scans.remove(shape);
        heldBytes -= scan.stream().mapToLong(OpenedSidecar::heldBytes).sum();
        start.accept(scan);
      } else if (heldBytes > MOST_HELD_BYTES) {
        startAll();
      }
    }

    void startAll() {
      scans.values().forEach(start);
      scans.clear();
      heldBytes = 0;
    }
  }

  private final Storage storage;
  private final BufferAllocator memory;
  private final Function<RowKind, Selection> selections;

  public SidecarReader(Storage storage, BufferAllocator memory) {
    this(storage, memory, kind -> Selection.of(kind.columns()));
  }

  /** A reader that takes only a part of each kind. */
  public SidecarReader(
      Storage storage, BufferAllocator memory, Function<RowKind, Selection> selections) {
    this.storage = storage;
    this.memory = memory;
    this.selections = selections;
  }

  /** Decodes on several threads, and calls the listener on this one. */
  public void read(List<Sidecar> sidecars, Listener listener) {
    for (int end = 0; end < sidecars.size(); ) {
      int start = end;
      for (long bytes = 0; end < sidecars.size() && bytes < BYTES_PER_FETCH; end++) {
        bytes += sidecars.get(end).file().size();
      }
      List<Sidecar> some = sidecars.subList(start, end);
      try (LocalFiles local = storage.fetch(some.stream().map(Sidecar::file).toList())) {
        read(some, local, listener);
      }
    }
  }

  private void read(List<Sidecar> sidecars, LocalFiles local, Listener listener) {
    try (OrderedExecutor<Scanned> decoding =
        new OrderedExecutor<>(scanned -> tell(scanned, local, listener), Scanned::close)) {
      PendingScans scans = new PendingScans(files -> decoding.add(() -> decode(files, local)));
      Consumer<Opening> sort =
          opening ->
              opening.file().ifPresentOrElse(scans::add, () -> tell(opening, local, listener));
      try (OrderedExecutor<List<Opening>> opening =
          new OrderedExecutor<>(some -> some.forEach(sort), unused -> {})) {
        for (List<Sidecar> some : Lists.partition(sidecars, FILES_PER_OPENING)) {
          opening.add(() -> some.stream().map(sidecar -> open(sidecar, local)).toList());
        }
        opening.finish();
      }
      scans.startAll();
      decoding.finish();
    }
  }

  private Opening open(Sidecar sidecar, LocalFiles local) {
    try {
      return new Opening(sidecar, OpenedSidecar.open(sidecar, storage, local), null);
    } catch (IOException | SecchiException e) {
      return new Opening(sidecar, Optional.empty(), e);
    }
  }

  /** Says why a file cannot be scanned. */
  private static void tell(Opening failed, LocalFiles local, Listener listener) {
    Sidecar sidecar = failed.sidecar();
    if (failed.failure() != null) {
      fail(sidecar, ExceptionText.describe(failed.failure()), local, listener);
    } else if (sidecar.folder() instanceof ErrorSampleFolder && !local.isCurrent(sidecar.file())) {
      // It is not growing: a month's file was replaced, and its footer lies elsewhere now.
      listener.outdated(sidecar);
    } else if (!local.areCopies() && isRecent(sidecar.file())) {
      listener.stillBeingWritten(sidecar);
    } else {
      fail(sidecar, ParquetFooter.MISSING, local, listener);
    }
  }

  private Scanned decode(List<OpenedSidecar> files, LocalFiles local) {
    RowKind kind = files.get(0).sidecar().folder().kind();
    Selection selection = selections.apply(kind);
    VectorSchemaRoot rows = VectorSchemaRoot.create(Column.schema(selection.columns()), memory);
    try {
      // A damaged footer may state any number.
      int expected = (int) Math.max(1, Math.min(rowCount(files), 2 * ROWS_PER_SCAN));
      rows.getFieldVectors().forEach(vector -> vector.setInitialCapacity(expected));
      List<DecodedSidecars.Part> parts = decode(files, selection, rows, local);
      if (!files.stream().allMatch(file -> local.isCurrent(file.sidecar().file()))) {
        throw SecchiException.unreadable("it changed while it was read");
      }
      return new Scanned(files, new DecodedSidecars(kind, rows, parts), null);
    } catch (IOException | RuntimeException e) {
      rows.clear();
      return new Scanned(files, new DecodedSidecars(kind, rows, List.of()), e);
    }
  }

  private List<DecodedSidecars.Part> decode(
      List<OpenedSidecar> files, Selection selection, VectorSchemaRoot rows, LocalFiles local)
      throws IOException {
    List<Sidecar> sidecars = files.stream().map(OpenedSidecar::sidecar).toList();
    ParquetFooter footer = files.get(0).footer();
    if (footer.isEmpty()) {
      return sidecars.stream()
          .map(file -> new DecodedSidecars.Part(file, 0, List.of(), List.of()))
          .toList();
    }
    try {
      return SmallFileScan.decode(local, files, selection, rows, memory);
    } catch (IOException | RuntimeException e) {
      LOG.debug(
          "The scan that starts with {} is left to Arrow's reader: {}",
          sidecars.get(0).path(),
          e.toString());
      rows.clear();
      return MultiFileScan.decode(local, sidecars, footer, selection, rows, memory);
    }
  }

  private void tell(Scanned scanned, LocalFiles local, Listener listener) {
    try (scanned) {
      List<OpenedSidecar> files = scanned.files();
      Exception failure = scanned.failure();
      if (failure == null) {
        listener.decoded(scanned.decoded());
      } else if (files.size() == 1) {
        Sidecar sidecar = files.get(0).sidecar();
        fail(sidecar, describe(failure, sidecar, local), local, listener);
      } else {
        // Halving finds the bad files, and keeps the others in large scans.
        int middle = files.size() / 2;
        for (var half : List.of(files.subList(0, middle), files.subList(middle, files.size()))) {
          tell(decode(half, local), local, listener);
        }
      }
    }
  }

  private static void fail(Sidecar sidecar, String cause, LocalFiles local, Listener listener) {
    if (local.isCurrent(sidecar.file())) {
      listener.unreadable(sidecar, cause.endsWith(".") ? cause : cause + ".");
    } else {
      listener.outdated(sidecar);
    }
  }

  /** Arrow's messages hold the file's full path, which is not for a server's users to see. */
  private static String describe(Exception failure, Sidecar sidecar, LocalFiles local) {
    try {
      return ExceptionText.describe(failure)
          .replace(local.path(sidecar.file()).toString(), sidecar.path());
    } catch (IOException e) {
      return ExceptionText.describe(e);
    }
  }

  private static long uncompressedBytes(List<OpenedSidecar> files) {
    long bytes = 0;
    for (OpenedSidecar file : files) {
      bytes += file.uncompressedBytes();
    }
    return bytes;
  }

  private static long rowCount(List<OpenedSidecar> files) {
    long rows = 0;
    for (OpenedSidecar file : files) {
      rows += file.footer().rowCount();
    }
    return rows;
  }

  private static boolean isRecent(StoredFile file) {
    return Duration.between(file.modifiedAt(), Instant.now()).abs().compareTo(WRITING_TIME) < 0;
  }
}
