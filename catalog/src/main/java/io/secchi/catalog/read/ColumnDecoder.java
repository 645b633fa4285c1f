package io.secchi.catalog.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.lake.ErrorSampleFolder;
import io.secchi.catalog.lake.LakeFolder;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Column.Origin;
import io.secchi.catalog.table.EnumSpellings;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Fills one declared column from what files store. */
final class ColumnDecoder {
  /** More than this many unknown words in one file tell a person nothing new. */
  private static final int UNKNOWN_VALUES_PER_FILE = 10;

  @SuppressWarnings("ArrayRecordComponent") // Private, and never compared or changed.
  private record Spelling(byte[] word, Optional<String> complaint) {}

  private final Column<?> column;
  private final Optional<String> storedName;
  private final FieldVector target;

  private final Set<String> unknownValues;
  private final Map<ByteBuffer, Spelling> spellings = new HashMap<>();

  /** Adds a sentence to {@code unknownValues} for each unknown status that it meets. */
  ColumnDecoder(
      Column<?> column,
      Optional<String> storedName,
      VectorSchemaRoot targets,
      Set<String> unknownValues) {
    this.column = column;
    this.storedName = storedName;
    this.target = targets.getVector(column.name());
    this.unknownValues = unknownValues;
  }

  /**
   * Adds this column to a batch that has the earlier ones.
   *
   * @param rowsBefore how many rows of the batch's file came before it
   */
  void decode(
      Function<String, StoredColumn> stored,
      DecodedBatch decoded,
      LakeFolder folder,
      int rowsBefore) {
    if (storedName.isEmpty() && column.origin() instanceof Origin.Stored) {
      return;
    }
    int rowCount = decoded.rowCount();
    ColumnBatch batch = new ColumnBatch(target, rowCount);
    fillDefaults(batch, decoded, folder);
    if (storedName.isPresent()) {
      convert(stored.apply(storedName.get()), batch, rowCount, rowsBefore);
    }
    decoded.put(column, batch);
  }

  /** Writes this column of a batch from {@code offset} on. */
  void append(DecodedBatch decoded, int offset) {
    ColumnBatch batch = decoded.column(column);
    if (batch == null) {
      ColumnBatch.fillWithNulls(target, offset + decoded.rowCount());
    } else {
      batch.appendTo(target, offset);
    }
  }

  /** Gives each row what it has if the file stores nothing. */
  private void fillDefaults(ColumnBatch batch, DecodedBatch decoded, LakeFolder folder) {
    if (column.origin() instanceof Origin.Path path) {
      batch.fill(path.part().apply(folder.table()).getBytes(UTF_8));
    } else if (column.origin() instanceof Origin.StoredOrFolder or) {
      batch.fill(((ErrorSampleFolder) folder).name(or.part()).getBytes(UTF_8));
    } else if (column.origin() instanceof Origin.StoredOr or) {
      ColumnBatch fallback = decoded.column(or.fallback());
      for (int row = 0; fallback != null && row < decoded.rowCount(); row++) {
        batch.copy(row, fallback, row);
      }
    }
  }

  private void convert(StoredColumn source, ColumnBatch batch, int rowCount, int rowsBefore) {
    // Each value of a dictionary is converted once, and then copied from the row that has it.
    int[] convertedAt = new int[source.sharedValues()];
    Arrays.fill(convertedAt, -1);
    for (int row = 0; row < rowCount; row++) {
      int position = source.position(row);
      try {
        if (position == StoredColumn.NULL) {
          if (column.origin() instanceof Origin.Required) {
            throw SecchiException.unreadable("it is NULL, and every row needs one");
          }
        } else if (position >= convertedAt.length) {
          convert(source.values(), position, batch, row);
        } else if (convertedAt[position] < 0) {
          convert(source.values(), position, batch, row);
          convertedAt[position] = row;
        } else {
          batch.copy(row, batch, convertedAt[position]);
        }
      } catch (SecchiException | ArithmeticException | DateTimeException e) {
        throw SecchiException.unreadable(
            "column %s, row %d: %s"
                .formatted(storedName.orElseThrow(), rowsBefore + row + 1, e.getMessage()),
            e);
      }
    }
  }

  private void convert(FieldVector source, int at, ColumnBatch batch, int row) {
    switch (column.type()) {
      case TEXT -> batch.set(row, respelled(CellConverter.text(source, at)));
      case JSON -> batch.set(row, CellConverter.json(source, at));
      case REAL -> batch.set(row, Double.doubleToRawLongBits(CellConverter.real(source, at)));
      case COUNT -> batch.set(row, CellConverter.count(source, at));
      case FLAG -> batch.set(row, CellConverter.flag(source, at) ? 1 : 0);
      case INSTANT, LOCAL_TIME -> batch.set(row, CellConverter.micros(source, at));
      case INTEGER -> {
        int number = Math.toIntExact(CellConverter.count(source, at));
        batch.set(row, number);
      }
      case DATE -> batch.set(row, CellConverter.epochDay(source, at));
      case TIME_OF_DAY -> batch.set(row, CellConverter.microOfDay(source, at));
      case BINARY -> batch.set(row, CellConverter.bytes(source, at));
    }
  }

  private byte[] respelled(byte[] text) {
    if (column.vocabulary().isEmpty()) {
      return text;
    }
    Spelling spelling = spellings.computeIfAbsent(ByteBuffer.wrap(text), unused -> spell(text));
    if (unknownValues.size() < UNKNOWN_VALUES_PER_FILE) {
      spelling.complaint().ifPresent(unknownValues::add);
    }
    return spelling.word();
  }

  private Spelling spell(byte[] bytes) {
    EnumSpellings vocabulary = column.vocabulary().orElseThrow();
    String text = new String(bytes, UTF_8);
    String word = vocabulary.spell(text);
    if (!vocabulary.isUnknownVerdict(text)) {
      return new Spelling(word.getBytes(UTF_8), Optional.empty());
    }
    String words = String.join(", ", vocabulary.words());
    String complaint =
        "%s holds %s, which is none of %s. It is served as %s."
            .formatted(column.name(), CellConverter.quote(text), words, CellConverter.quote(word));
    return new Spelling(word.getBytes(UTF_8), Optional.of(complaint));
  }
}
