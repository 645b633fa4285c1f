package io.secchi.sql.cache;

import static java.util.stream.Collectors.toSet;

import io.secchi.catalog.duckdb.ArrowResults;
import io.secchi.catalog.duckdb.DuckDbArrowInput;
import io.secchi.sql.schema.CatalogTable;
import io.secchi.sql.schema.InformationSchemaView;
import io.secchi.sql.schema.TableRowSource;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.duckdb.DuckDBConnection;

/** The rows of the tables that live in memory, and so are in no {@link CacheCopy}. */
public final class LiveRows {
  private static final int BATCH_ROWS = 8192;

  private LiveRows() {}

  /** Whether a table has no rows but these. */
  public static boolean suffice(CatalogTable table) {
    return !behind(table).isEmpty();
  }

  /** What these tables read, as an Arrow stream for each name. */
  public static Map<String, byte[]> read(CacheDatabase database, Set<CatalogTable> tables)
      throws SQLException, IOException {
    Map<String, byte[]> rows = new HashMap<>();
    for (String name : tables.stream().flatMap(table -> behind(table).stream()).collect(toSet())) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (Connection connection = database.connect();
          Statement statement = connection.createStatement();
          ResultSet result = statement.executeQuery("FROM " + name);
          ArrowReader batches = ArrowResults.reader(result, database.memory(), BATCH_ROWS);
          ArrowStreamWriter writer =
              new ArrowStreamWriter(batches.getVectorSchemaRoot(), null, bytes)) {
        while (batches.loadNextBatch()) {
          writer.writeBatch();
        }
      }
      rows.put(name, bytes.toByteArray());
    }
    return rows;
  }

  /** Puts what {@link #read} gave in the place of another database's rows. */
  public static void write(CacheDatabase database, Map<String, byte[]> rows)
      throws SQLException, IOException {
    for (Map.Entry<String, byte[]> table : rows.entrySet()) {
      try (DuckDBConnection connection = database.connect()) {
        DuckDbArrowInput.execute(
            connection,
            new ArrowStreamReader(new ByteArrayInputStream(table.getValue()), database.memory()),
            database.memory(),
            "CREATE OR REPLACE TABLE " + table.getKey() + " AS FROM " + DuckDbArrowInput.RELATION);
      }
    }
  }

  private static List<String> behind(CatalogTable table) {
    if (table.source() instanceof InformationSchemaView) {
      return List.of(CacheTables.LISTED, CacheTables.SHAPES);
    }
    return table.source() == TableRowSource.Fixed.QUERIES
        ? List.of(CacheTables.QUERIES)
        : List.of();
  }
}
