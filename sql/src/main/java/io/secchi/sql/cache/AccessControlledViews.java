package io.secchi.sql.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.RunColumns;
import io.secchi.sql.request.Grants;
import io.secchi.sql.request.ViewerPermissions;
import io.secchi.sql.schema.BuiltInTables;
import io.secchi.sql.schema.CatalogColumn;
import io.secchi.sql.schema.CatalogTable;
import io.secchi.sql.schema.InformationSchemaView;
import io.secchi.sql.schema.SystemColumns;
import io.secchi.sql.schema.TableRowSource;
import io.secchi.sql.schema.TableRowSource.Fixed;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * What stands for a catalog table in one viewer's query. This is the one place that hides rows and
 * values.
 *
 * <p>A plain subquery with a filter would not do. DuckDB moves a user's filter before it, where a
 * failing cast quotes a hidden row. It also simplifies expressions by the least and greatest value
 * of all rows, so that whether one fails tells of those. So the rows come from a secure view, which
 * passes on no statistics, under an {@code OFFSET 0}, through which no filter may be moved.
 */
public final class AccessControlledViews {
  /**
   * A query for a table's rows.
   *
   * @param setUp a statement that the connection must have run. It is no user's to see.
   * @param isUnderOwnName whether DuckDB finds the same rows under the table's own schema and name
   */
  public record Subquery(String sql, Optional<String> setUp, boolean isUnderOwnName) {}

  private static final int KEY_BYTES = 32;

  private final Redaction redaction;

  public AccessControlledViews(byte[] pseudonymKey) {
    redaction = new Redaction(pseudonymKey);
  }

  /** Its pseudonyms are like no other's. */
  public static AccessControlledViews withRandomKey() {
    byte[] key = new byte[KEY_BYTES];
    new SecureRandom().nextBytes(key);
    return new AccessControlledViews(key);
  }

  public Subquery of(CatalogTable table, ViewerPermissions viewer) {
    boolean whole =
        table.source() == Fixed.QUERIES ? viewer.grants().admin() : !viewer.grants().isRestricted();
    if (whole) {
      return new Subquery(
          CacheTables.query(table), Optional.empty(), CacheTables.isUnderOwnName(table));
    }
    String rows = visible(table, viewer);
    // Named after its definition, so that equal SQL means equal grants wherever it is remembered.
    String view =
        "temp.main."
            + SqlText.identifier("visible " + UUID.nameUUIDFromBytes(rows.getBytes(UTF_8)));
    return new Subquery(
        "SELECT * FROM " + view + " OFFSET 0",
        Optional.of("CREATE TEMPORARY SECURE VIEW IF NOT EXISTS " + view + " AS " + rows),
        false);
  }

  private String visible(CatalogTable table, ViewerPermissions viewer) {
    Grants grants = viewer.grants();
    if (table.source() instanceof TableRowSource.Export export) {
      return export
          .asset()
          .query(
              kind -> visible(kind, CacheTables.history(kind), grants),
              kind -> visible(kind, CacheTables.newest(kind), grants));
    }
    if (table.source() == Fixed.QUERIES) {
      return CacheTables.query(table)
          + " WHERE "
          + isIn(SystemColumns.VIEWER, Stream.of(viewer.id()));
    }
    return select(table.columns(), "(" + CacheTables.query(table) + ")", grants)
        + grants.connectors().map(names -> " WHERE " + granted(table.source(), names)).orElse("");
  }

  private String visible(Kind kind, String stored, Grants grants) {
    Optional<String> filter =
        grants.connectors().map(names -> " WHERE " + isIn(RunColumns.CONNECTOR, names.stream()));
    return "(" + select(BuiltInTables.columnsOf(kind), stored, grants) + filter.orElse("") + ")";
  }

  private String select(List<CatalogColumn> columns, String relation, Grants grants) {
    return "SELECT "
        + (grants.values() ? "*" : redaction.selectList(columns))
        + " FROM "
        + relation;
  }

  private static String granted(TableRowSource source, Set<String> connectors) {
    if (source instanceof InformationSchemaView view) {
      return isIn(
          view.schemaColumn(),
          Stream.concat(BuiltInTables.schemas().stream(), connectors.stream()));
    }
    String ofConnectors = isIn(RunColumns.CONNECTOR, connectors.stream());
    if (!(source instanceof Fixed fixed)) {
      return ofConnectors;
    }
    return switch (fixed) {
      case HEALTH -> ofConnectors;
      // A problem of no connector is one of the folder that holds them all.
      case PROBLEMS ->
          "connector IS NULL OR (%s AND NOT %s)".formatted(ofConnectors, ProblemRows.AMBIGUOUS);
      case QUERIES -> throw new IllegalArgumentException("Queries belong to users");
    };
  }

  private static String isIn(Column<String> column, Stream<String> values) {
    return isIn(column.name(), values);
  }

  private static String isIn(String column, Stream<String> values) {
    String list = values.map(SqlText::literal).collect(joining(", "));
    return list.isEmpty() ? "false" : SqlText.identifier(column) + " IN (" + list + ")";
  }
}
