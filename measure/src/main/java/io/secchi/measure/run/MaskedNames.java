package io.secchi.measure.run;

import io.secchi.catalog.Names;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TableName;
import io.secchi.catalog.storage.OutageException;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.config.Providers;
import io.secchi.measure.engine.Engine;
import io.secchi.measure.table.TableColumn;
import io.secchi.measure.table.TableSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Refuses a table if {@code masked} names no column, because the column that was meant would have
 * its values stored. A table's own name must be in some file of the table, and a name from the
 * defaults in some table of the connector. One run uses it, from any of its threads.
 */
final class MaskedNames {
  private final Providers providers;
  private final Map<TableName, TableSchema> schemas = new HashMap<>();

  MaskedNames(Providers providers) {
    this.providers = providers;
  }

  /** Opens other files only if those that are being judged lack a name. */
  void require(ProviderTable table, TableSchema judged, Engine engine) {
    boolean inherited = table.config().inheritsMasked();
    for (String name : table.config().masked().names()) {
      if (!has(judged, name)
          && !anyHas(
              inherited ? providers.tablesOf(table.name().connector()) : List.of(table),
              name,
              engine)) {
        throw SecchiException.invalid(
            "masked names \"%s\", which is no column of %s.%s The table is not measured, so that no value is stored by mistake."
                .formatted(
                    name,
                    inherited ? "any table in " + table.name().connector() : "this table",
                    Names.didYouMean(name, judged.names())));
      }
    }
  }

  /** If only a table whose store is out could have the name, that outage is thrown. */
  private boolean anyHas(List<ProviderTable> tables, String name, Engine engine) {
    OutageException outage = null;
    for (ProviderTable table : tables) {
      try {
        if (has(schemaOf(table, engine), name)) {
          return true;
        }
      } catch (OutageException e) {
        outage = e;
      }
    }
    if (outage != null) {
      throw outage;
    }
    return false;
  }

  /** A table that cannot be read vouches for no name. Its own run says what is wrong with it. */
  private synchronized TableSchema schemaOf(ProviderTable table, Engine engine) {
    return schemas.computeIfAbsent(
        table.name(),
        unused -> {
          try {
            return engine.schemaOf(table.files(), table.config().zone());
          } catch (SecchiException e) {
            return new TableSchema(List.of());
          }
        });
  }

  /** A name inside a list, a map or JSON text cannot be looked up, and masks the whole value. */
  private static boolean has(TableSchema schema, String name) {
    return has(schema.columns(), Names.fold(name));
  }

  private static boolean has(List<TableColumn> columns, String folded) {
    for (TableColumn column : columns) {
      String own = Names.fold(column.name());
      List<TableColumn> fields = column.type().fields();
      if (folded.equals(own)
          || (folded.startsWith(own + ".") && (fields.isEmpty() || has(fields, folded)))) {
        return true;
      }
    }
    return false;
  }
}
