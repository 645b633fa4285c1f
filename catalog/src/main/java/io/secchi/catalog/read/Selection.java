package io.secchi.catalog.read;

import io.secchi.catalog.table.Column;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a reader takes from the files of one kind.
 *
 * @param columns those that it decodes. It never looks at the others.
 * @param reduction drops what is not wanted of the decoded rows. A fault in that still counts.
 */
public record Selection(List<Column<?>> columns, Consumer<DecodedBatch> reduction) {
  /** These columns of every row. */
  public static Selection of(List<Column<?>> columns) {
    return new Selection(columns, batch -> {});
  }
}
