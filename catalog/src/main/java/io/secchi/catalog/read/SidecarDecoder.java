package io.secchi.catalog.read;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.lake.LakeFolder;
import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Column.Origin;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** The typed decode: appends the batches of files with one schema to a kind's declared columns. */
final class SidecarDecoder {
  /** A batch's texts are on the heap, and one row may have many kilobytes of them. */
  private static final int ROWS_PER_BATCH = 1024;

  private final List<ColumnDecoder> columns = new ArrayList<>();
  private final List<Field> storedFields = new ArrayList<>();
  private final List<String> droppedColumns;
  private final Consumer<DecodedBatch> reduction;
  private final VectorSchemaRoot target;
  private final Set<String> unknownValues = new LinkedHashSet<>();
  private int rowCount;
  private int firstRowOfFile;
  private int rowsReadOfFile;

  SidecarDecoder(Selection selection, Schema stored, VectorSchemaRoot target) {
    List<Column<?>> declared = selection.columns();
    reduction = selection.reduction();
    this.target = target;
    for (Column<?> column : declared) {
      Optional<Field> field = find(column, stored);
      field.filter(found -> !storedFields.contains(found)).ifPresent(storedFields::add);
      if (field.isEmpty() && column.origin() instanceof Origin.Required) {
        throw SecchiException.unreadable("it has no column " + column.name());
      }
      columns.add(new ColumnDecoder(column, field.map(Field::getName), target, unknownValues));
    }
    droppedColumns =
        stored.getFields().stream()
            .filter(field -> !storedFields.contains(field))
            .map(Field::getName)
            .filter(name -> !isFromPath(declared, name))
            .toList();
  }

  /** The file's columns that {@link #append} reads. */
  List<Field> storedFields() {
    return storedFields;
  }

  /** Appends rows, of which {@code stored} gives each of the {@link #storedFields} by name. */
  void append(int rows, Function<String, StoredColumn> stored, LakeFolder folder) {
    for (int first = 0; first < rows; first += ROWS_PER_BATCH) {
      int start = first;
      appendBatch(
          Math.min(ROWS_PER_BATCH, rows - first), name -> stored.apply(name).from(start), folder);
    }
  }

  private void appendBatch(int rows, Function<String, StoredColumn> stored, LakeFolder folder) {
    DecodedBatch decoded = new DecodedBatch(rows);
    for (ColumnDecoder column : columns) {
      column.decode(stored, decoded, folder, rowsReadOfFile);
    }
    rowsReadOfFile = Math.addExact(rowsReadOfFile, rows);
    reduction.accept(decoded);
    for (ColumnDecoder column : columns) {
      column.append(decoded, rowCount);
    }
    rowCount = Math.addExact(rowCount, decoded.rowCount());
  }

  /** Ends the file whose batches were appended since the last call. */
  DecodedSidecars.Part finishFile(Sidecar sidecar) {
    DecodedSidecars.Part part =
        new DecodedSidecars.Part(
            sidecar, rowCount - firstRowOfFile, List.copyOf(unknownValues), droppedColumns);
    firstRowOfFile = rowCount;
    rowsReadOfFile = 0;
    unknownValues.clear();
    return part;
  }

  void finish() {
    target.setRowCount(rowCount);
  }

  private static Optional<Field> find(Column<?> column, Schema stored) {
    if (column.origin() instanceof Origin.Path) {
      return Optional.empty();
    }
    String name =
        column.origin() instanceof Origin.StoredOrFolder or ? or.storedName() : column.name();
    List<Field> matches =
        stored.getFields().stream().filter(field -> matches(name, field.getName())).toList();
    List<Field> exact = matches.stream().filter(field -> field.getName().equals(name)).toList();
    List<Field> best = exact.isEmpty() ? matches : exact;
    if (best.size() > 1) {
      throw SecchiException.unreadable(
          "its columns \"%s\" and \"%s\" could both be %s"
              .formatted(best.get(0).getName(), best.get(1).getName(), name));
    }
    return best.stream().findFirst();
  }

  private static boolean isFromPath(List<Column<?>> declared, String storedName) {
    return declared.stream()
        .filter(column -> column.origin() instanceof Origin.Path)
        .anyMatch(column -> matches(column.name(), storedName));
  }

  private static boolean matches(String name, String storedName) {
    return name.replace("_", "").equalsIgnoreCase(storedName.replace("_", ""));
  }
}
