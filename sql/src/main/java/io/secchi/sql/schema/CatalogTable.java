package io.secchi.sql.schema;

import io.secchi.catalog.table.Column;
import java.util.List;

/** A table that users can query. */
public record CatalogTable(
    String schema,
    String name,
    String description,
    List<CatalogColumn> columns,
    TableRowSource source) {

  /** Every table can only be read, but SQL tools browse tables more readily than views. */
  public static final String TYPE = "TABLE";

  /** The position of the column with this one's name, from 0; -1 if there is none. */
  public int indexOf(Column<?> column) {
    return columns.stream().map(CatalogColumn::name).toList().indexOf(column.name());
  }

  /** Whether a column's values are, or are made of, those of a sidecar's column. */
  boolean derives(CatalogColumn column, String stored) {
    return source instanceof TableRowSource.Export export
        ? export.asset().derives(column, stored)
        : column.name().equals(stored);
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
