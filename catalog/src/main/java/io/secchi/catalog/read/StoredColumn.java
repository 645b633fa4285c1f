package io.secchi.catalog.read;

import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** Some rows of one column of a file. Rows that have the same value may share it. */
final class StoredColumn {
  /** The {@link #position} of a NULL. */
  static final int NULL = -1;

  private final FieldVector values;
  private final int @Nullable [] positions;
  private final int sharedValues;
  private final int firstRow;

  /** A column with a value of its own, or NULL, for each row. */
  StoredColumn(FieldVector values) {
    this(values, null, 0);
  }

  /** A column whose first {@code sharedValues} values are a dictionary. */
  StoredColumn(FieldVector values, int @Nullable [] positions, int sharedValues) {
    this(values, positions, sharedValues, 0);
  }

  private StoredColumn(
      FieldVector values, int @Nullable [] positions, int sharedValues, int firstRow) {
    this.firstRow = firstRow;
    this.values = values;
    this.positions = positions;
    this.sharedValues = sharedValues;
  }

  /** The rows from this one on. */
  StoredColumn from(int row) {
    return new StoredColumn(values, positions, sharedValues, firstRow + row);
  }

  FieldVector values() {
    return values;
  }

  /** Where in {@link #values} a row's value is. */
  int position(int row) {
    if (positions != null) {
      return positions[firstRow + row];
    }
    return values.isNull(firstRow + row) ? NULL : firstRow + row;
  }

  /** Only the positions below this may belong to several rows. */
  int sharedValues() {
    return sharedValues;
  }
}
