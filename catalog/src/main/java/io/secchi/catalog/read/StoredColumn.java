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

  /** A column with a value of its own, or NULL, for each row. */
  StoredColumn(FieldVector values) {
    this(values, null, 0);
  }

  /** A column whose first {@code sharedValues} values are a dictionary. */
  StoredColumn(FieldVector values, int @Nullable [] positions, int sharedValues) {
    this.values = values;
    this.positions = positions;
    this.sharedValues = sharedValues;
  }

  FieldVector values() {
    return values;
  }

  /** Where in {@link #values} a row's value is. */
  int position(int row) {
    if (positions != null) {
      return positions[row];
    }
    return values.isNull(row) ? NULL : row;
  }

  /** Only the positions below this may belong to several rows. */
  int sharedValues() {
    return sharedValues;
  }
}
