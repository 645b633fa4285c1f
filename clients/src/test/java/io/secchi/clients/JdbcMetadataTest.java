package io.secchi.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource(JdbcDriver.TESTED)
class JdbcMetadataTest extends ForeignLakeTestBase {
  private static final String CATALOG = "providers_quality";

  private final JdbcDriver driver;

  JdbcMetadataTest(JdbcDriver driver) {
    this.driver = driver;
  }

  @Test
  void everyDatabaseMetaDataMethodAnswers() throws Exception {
    Map<String, String> failures = new TreeMap<>();
    try (Connection connection = driver.connect(server.jdbcUrl())) {
      for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
        Object[] arguments =
            Arrays.stream(method.getParameterTypes())
                .map(type -> someValue(type, method))
                .toArray();
        try {
          if (method.invoke(connection.getMetaData(), arguments) instanceof ResultSet result) {
            rows(result);
          }
        } catch (InvocationTargetException e) {
          failures.put(method.getName(), e.getCause().toString());
        }
      }
    }
    // The driver has no code for these, and never asks the server.
    failures.values().removeIf(failure -> failure.endsWith("todo: implement this method"));
    assertThat(failures).isEmpty();
  }

  @Test
  void theAnswersAreTrue() throws SQLException {
    try (Connection connection = driver.connect(server.jdbcUrl())) {
      DatabaseMetaData metadata = connection.getMetaData();

      assertThat(metadata.getDatabaseProductName()).isEqualTo("Secchi");
      assertThat(metadata.getDatabaseProductVersion()).matches("\\d+\\.\\d+\\.\\d+");
      assertThat(metadata.isReadOnly()).isTrue();
      assertThat(metadata.supportsFullOuterJoins()).isTrue();
      assertThat(metadata.supportsUnionAll()).isTrue();
      assertThat(metadata.supportsTransactions()).isFalse();
      assertThat(metadata.getDefaultTransactionIsolation()).isEqualTo(Connection.TRANSACTION_NONE);
      for (String function :
          String.join(
                  ",",
                  metadata.getNumericFunctions(),
                  metadata.getStringFunctions(),
                  metadata.getTimeDateFunctions())
              .split(",\\s*", -1)) {
        assertThatThrownBy(
                () ->
                    rows(
                        connection,
                        "SELECT {fn %s([], {a: 1}, [], [], true)} + []".formatted(function)))
            .as(function)
            .hasMessageNotContainingAny("There is no function", "syntax error");
      }
    }
  }

  /** The calls of DBeaver 24.2's generic data source, in their order, as read from its source. */
  @Test
  void dbeaverConnectsBrowsesAndPreviews() throws SQLException {
    try (Connection connection = driver.connect(server.jdbcUrl())) {
      // JDBCExecutionContext, JDBCDataSourceInfo and JDBCSQLDialect.
      connection.setAutoCommit(true);
      DatabaseMetaData metadata = connection.getMetaData();
      assertThat(
              List.of(
                  metadata.getCatalogTerm(),
                  metadata.getSchemaTerm(),
                  metadata.getCatalogSeparator()))
          .containsExactly("catalog", "schema", ".");
      assertThat(metadata.getSQLKeywords()).contains("QUALIFY");
      String quote = metadata.getIdentifierQuoteString();
      String escape = metadata.getSearchStringEscape();
      UnaryOperator<String> escaped =
          name -> name.replace("%", escape + "%").replace("_", escape + "_");

      // GenericDataSource and GenericMetaModel fill the navigator.
      rows(metadata.getTypeInfo());
      assertThat(rows(metadata.getTableTypes())).containsExactly("TABLE");
      assertThat(rows(metadata.getCatalogs())).containsExactly(CATALOG);
      assertThat(rows(metadata.getSchemas(CATALOG, "%"), "TABLE_SCHEM"))
          .containsExactly(
              "diagnostics",
              "exports",
              "google",
              "history",
              "information_schema",
              "summary",
              "zoom");
      assertThat(
              rows(
                  metadata.getTables(CATALOG, escaped.apply("information_schema"), "%", null),
                  "TABLE_NAME"))
          .contains("columns", "schemata", "tables", "views");
      assertThat(
              rows(
                  metadata.getColumns(CATALOG, "zoom", escaped.apply("réunions__stats"), "%"),
                  "ORDINAL_POSITION",
                  "COLUMN_NAME",
                  "TYPE_NAME"))
          .hasSize(14)
          .contains("1 connector VARCHAR", "5 captured_at TIMESTAMP", "9 row_count BIGINT");
      assertThat(rows(metadata.getPrimaryKeys(CATALOG, "zoom", "réunions__stats"))).isEmpty();
      assertThat(rows(metadata.getImportedKeys(CATALOG, "zoom", "réunions__stats"))).isEmpty();
      assertThat(rows(metadata.getExportedKeys(CATALOG, "zoom", "réunions__stats"))).isEmpty();
      assertThat(rows(metadata.getIndexInfo(CATALOG, "zoom", "réunions__stats", false, true)))
          .isEmpty();

      // JDBCTable.readData sends no LIMIT, and JDBCColumnMetaData describes each column.
      try (Statement statement =
          connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY)) {
        statement.setMaxRows(200);
        assertThat(
                statement.execute(
                    "SELECT x.* FROM %s.zoom.%sréunions__stats%s x"
                        .formatted(CATALOG, quote, quote)))
            .isTrue();
        ResultSetMetaData columns = statement.getResultSet().getMetaData();
        assertThat(columns.getColumnCount()).isEqualTo(14);
        assertThat(
                List.of(
                    columns.getColumnLabel(5),
                    columns.getColumnName(5),
                    columns.getColumnTypeName(5)))
            .containsExactly("captured_at", "captured_at", "TIMESTAMP");
        assertThat(columns.isReadOnly(5)).isTrue();
        assertThat(rows(statement.getResultSet()))
            .containsExactly(
                "zoom réunions null null 2026-03-01 12:00:00.0 SCHEDULED null null 900 7 4096 null null null");
      }
      assertThat(connection.isValid(5)).isTrue();
    }
  }

  @Test
  void columnsHaveRemarksWhereTheDriverReadsThem() throws SQLException {
    try (Connection connection = driver.connect(server.jdbcUrl())) {
      assertThat(
              rows(
                  connection.getMetaData().getColumns(null, "SUMMARY", "TABLE_STATS", "row_count"),
                  "REMARKS"))
          .containsExactly(driver == JdbcDriver.V17_0_0 ? "null" : "The table's rows.");
    }
  }

  private static Object someValue(Class<?> type, Method method) {
    if (type == int.class) {
      return method.getName().contains("ResultSet")
          ? ResultSet.TYPE_FORWARD_ONLY
          : java.sql.Types.INTEGER;
    }
    return type == boolean.class ? (Object) true : type == String.class ? "%" : null;
  }
}
