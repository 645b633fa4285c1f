package io.secchi.sql.cache;

import static io.secchi.catalog.table.ValueVisibility.SHOWN;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.secchi.catalog.LakeLayout;
import io.secchi.catalog.TableName;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.summary.CurrentStateTable;
import io.secchi.catalog.summary.TableHealth;
import io.secchi.catalog.table.Annotations;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.ErrorSampleKind;
import io.secchi.catalog.table.ErrorSamples;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Problems;
import io.secchi.catalog.table.RowKind;
import io.secchi.catalog.table.RunColumns;
import io.secchi.sql.schema.BuiltInTables;
import io.secchi.sql.schema.CatalogTable;
import io.secchi.sql.schema.InformationSchemaView;
import io.secchi.sql.schema.SystemColumns;
import io.secchi.sql.schema.TableRowSource;
import io.secchi.sql.schema.TableRowSource.Fixed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The cache's own tables, and the query over them that stands for each catalog table. */
final class CacheTables {
  /** The file is named after the catalog, so that {@code current_database()} tells the truth. */
  private static final String STORED = LakeLayout.CATALOG + ".cache.";

  /** What is made anew at each start lives in an attached in-memory database. */
  static final String IN_MEMORY = "live";

  private static final String LIVE = IN_MEMORY + ".main.";

  static final String FILES = STORED + "files";
  static final String PROBLEMS = STORED + "problems";
  static final String SAMPLED = STORED + "sampled";
  static final String LONG_VALUES = STORED + "long_values";
  static final String HEALTH = STORED + "health";
  static final String MISDATED = STORED + "misdated";
  static final String CONFIGURED = STORED + "configured";

  /** The tables whose current state is still to be derived from their history. */
  static final String OUTDATED = STORED + "outdated";

  static final String QUERIES = LIVE + "queries";
  static final String LISTED = LIVE + "listed";
  static final String SHAPES = LIVE + "shapes";

  /** In history and problems: the file that a row came from. */
  static final Column<Long> FILE_ID = Column.count("file_id", SHOWN, "");

  static final Column<String> KIND = Column.text("kind", SHOWN, "");
  static final Column<Long> SIZE = Column.count("size", SHOWN, "");
  static final Column<String> VERSION = Column.text("version", SHOWN, "");
  static final Column<Boolean> READABLE = Column.flag("readable", SHOWN, "");
  static final Column<String> SHAPE = Column.text("shape", SHOWN, "");
  static final Column<String> SCHEMA_DESCRIPTION = Column.text("schema_description", SHOWN, "");

  static final List<Column<?>> TABLE_KEY = List.of(RunColumns.CONNECTOR, RunColumns.TABLE_NAME);
  static final List<Column<?>> CONFIGURED_COLUMNS = plus(TABLE_KEY, Annotations.OWNER);
  static final List<Column<?>> FILE_COLUMNS =
      List.of(
          FILE_ID,
          RunColumns.CONNECTOR,
          RunColumns.TABLE_NAME,
          KIND,
          Problems.PATH,
          SIZE,
          VERSION,
          READABLE);

  /** The tables whose error samples a file holds. */
  static final List<Column<?>> SAMPLED_COLUMNS =
      List.of(FILE_ID, RunColumns.CONNECTOR, RunColumns.TABLE_NAME);

  static final List<Column<?>> PROBLEM_COLUMNS = plus(Problems.COLUMNS, FILE_ID, KIND);
  static final List<Column<?>> QUERY_COLUMNS = plus(SystemColumns.QUERIES, SystemColumns.VIEWER);
  static final List<Column<?>> LISTED_COLUMNS =
      List.of(
          SystemColumns.TABLE_SCHEMA,
          SystemColumns.TABLE_NAME,
          SystemColumns.DESCRIPTION,
          SCHEMA_DESCRIPTION,
          SHAPE);
  static final List<Column<?>> SHAPE_COLUMNS =
      List.of(
          SHAPE,
          SystemColumns.COLUMN_NAME,
          SystemColumns.ORDINAL_POSITION,
          SystemColumns.DATA_TYPE,
          SystemColumns.DESCRIPTION);

  private CacheTables() {}

  /**
   * Whether the cache has a table's rows under the table's own schema and name, stored or as a
   * view.
   */
  static boolean isUnderOwnName(CatalogTable table) {
    return List.of(LakeLayout.SUMMARY, LakeLayout.HISTORY).contains(table.schema());
  }

  /** All rows of a catalog table. Every name in the query is fully qualified. */
  static String query(CatalogTable table) {
    if (table.source() instanceof TableRowSource.Export export) {
      return export.asset().query(CacheTables::history, CacheTables::newest);
    }
    String columns =
        table.columns().stream()
            .map(column -> SqlText.identifier(column.name()))
            .collect(joining(", ", "SELECT ", " FROM "));
    if (table.source() instanceof TableRowSource.Newest newest) {
      return columns + newest(newest.kind());
    }
    if (table.source() instanceof TableRowSource.State state) {
      return columns + state(state.table());
    }
    if (table.source() instanceof TableRowSource.History history) {
      return columns
          + history(history.kind())
          + history.table().map(one -> only(one, history.kind())).orElse("");
    }
    if (table.source() instanceof InformationSchemaView view) {
      return view.query(LISTED, SHAPES);
    }
    return switch ((Fixed) table.source()) {
      case HEALTH -> TableHealth.current(HEALTH);
      case PROBLEMS -> columns + PROBLEMS;
      case QUERIES -> columns + QUERIES;
    };
  }

  static String history(RowKind kind) {
    return STORED + "history_" + kind.suffix();
  }

  static String state(CurrentStateTable table) {
    return ownName(table.schema(), table.tableName());
  }

  /** Only kinds that have a summary have this table. */
  static String newest(Kind kind) {
    return ownName(LakeLayout.SUMMARY, requireNonNull(BuiltInTables.SUMMARIES.get(kind)));
  }

  /** The statements that create whatever is missing. They are part of the cache's key. */
  static List<String> storedDefinitions() {
    List<String> statements = new ArrayList<>();
    for (String schema : List.of("cache", LakeLayout.SUMMARY, LakeLayout.HISTORY)) {
      statements.add("CREATE SCHEMA IF NOT EXISTS " + LakeLayout.CATALOG + "." + schema);
    }
    statements.add(create(FILES, FILE_COLUMNS));
    statements.add(create(PROBLEMS, PROBLEM_COLUMNS));
    statements.add(create(SAMPLED, SAMPLED_COLUMNS));
    statements.add(create(LONG_VALUES, LongValues.COLUMNS));
    for (RowKind kind : RowKind.all()) {
      statements.add(create(history(kind), plus(kind.servedColumns(), FILE_ID)));
    }
    for (Kind kind : BuiltInTables.SUMMARIES.keySet()) {
      statements.add(create(newest(kind), kind.servedColumns()));
    }
    for (CurrentStateTable table : CurrentStateTable.values()) {
      statements.add(create(state(table), table.columns()));
    }
    statements.add(create(CONFIGURED, CONFIGURED_COLUMNS));
    statements.add(create(OUTDATED, TABLE_KEY));
    statements.add(
        create(
            MISDATED,
            plus(TABLE_KEY, RunColumns.RUN_ID, Column.instant("corrected_at", SHOWN, ""))));
    String noTables = "(SELECT connector, table_name FROM " + FILES + " WHERE false)";
    statements.add(
        "CREATE TABLE IF NOT EXISTS "
            + HEALTH
            + " AS "
            + TableHealth.stored(noTables, history(Kind.ANNOTATIONS), PROBLEMS));
    for (CatalogTable table : BuiltInTables.ALL) {
      boolean isStored =
          table.source() instanceof TableRowSource.Newest
              || table.source() instanceof TableRowSource.State;
      if (isUnderOwnName(table) && !isStored) {
        statements.add(
            "CREATE VIEW IF NOT EXISTS "
                + ownName(table.schema(), table.name())
                + " AS "
                + query(table));
      }
    }
    return statements;
  }

  static List<String> liveDefinitions() {
    return List.of(
        create(QUERIES, QUERY_COLUMNS),
        create(LISTED, LISTED_COLUMNS),
        create(SHAPES, SHAPE_COLUMNS));
  }

  private static String ownName(String schema, String name) {
    return LakeLayout.CATALOG + "." + schema + "." + name;
  }

  private static String only(TableName table, RowKind kind) {
    // As SampleFolder.address has it.
    String name =
        kind == ErrorSampleKind.ERROR_SAMPLES
            ? "CASE WHEN schema_name = %s THEN table_name ELSE schema_name || '.' || table_name END"
                .formatted(SqlText.literal(ErrorSamples.OWN_SCHEMA))
            : "table_name";
    return " WHERE connector = %s AND %s = %s"
        .formatted(SqlText.literal(table.connector()), name, SqlText.literal(table.table()));
  }

  private static String create(String table, List<Column<?>> columns) {
    return "CREATE TABLE IF NOT EXISTS " + table + " (" + SqlText.definitions(columns) + ")";
  }

  private static List<Column<?>> plus(List<Column<?>> columns, Column<?>... more) {
    return Stream.concat(columns.stream(), Arrays.stream(more)).toList();
  }
}
