package io.secchi.sql.run;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.secchi.catalog.duckdb.ArrowResults;
import io.secchi.catalog.duckdb.StatementPool;
import io.secchi.sql.request.Session;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;

/** Finds the Arrow schema of a query's result, and the casts that its client needs. */
final class ResultDescriber {
  /** Types that DuckDB exports as bytes in its own format, or with a loss. */
  private static final Map<String, String> FOR_ALL =
      Map.of(
          "BIT", "VARCHAR",
          "BIGNUM", "VARCHAR",
          "VARIANT", "VARCHAR",
          "GEOMETRY", "VARCHAR",
          "TIME WITH TIME ZONE", "VARCHAR",
          "UHUGEINT", "DECIMAL(38, 0)");

  private static final Map<String, String> FOR_JDBC =
      Map.of(
          "UTINYINT", "SMALLINT",
          "USMALLINT", "INTEGER",
          "UINTEGER", "BIGINT",
          "UBIGINT", "DECIMAL(20, 0)",
          "INTERVAL", "VARCHAR",
          // Outside UTC the driver shifts dates and times of day, but not timestamps.
          "TIME", "VARCHAR",
          "TIME_NS", "VARCHAR",
          "DATE", "TIMESTAMP");

  /** Types whose name says all about them. */
  private static final Pattern SIMPLE =
      Pattern.compile(
          "(VARCHAR|JSON|BLOB|UUID|BOOLEAN|FLOAT|DOUBLE|U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|DECIMAL\\([\\d, ]+\\)|DATE|INTERVAL|TIME[A-Z_ ]*)(\\[])?");

  private static final int KNOWN_BYTES = 2 << 20;
  private static final int ENTRY_BYTES = 512;

  /**
   * All that decides how a column is exported.
   *
   * @param setUp what its connection has run, which may have set the time zone
   */
  private record Export(String type, Session.TypeSet types, List<String> setUp) {
    int bytes() {
      return ENTRY_BYTES + setUp.stream().mapToInt(String::length).sum();
    }
  }

  private final BufferAllocator memory;

  /** The driver gives an Arrow schema only with a result, which takes a second query. */
  private final Cache<Export, Field> known =
      Caffeine.newBuilder()
          .maximumWeight(KNOWN_BYTES)
          .weigher((Export export, Field field) -> export.bytes())
          .executor(Runnable::run)
          .build();

  ResultDescriber(BufferAllocator memory) {
    this.memory = memory;
  }

  /**
   * Prepares the lease's statement, so DuckDB's errors have their offsets in {@code query} itself.
   */
  ResultSchema describe(
      StatementPool.Lease lease, List<String> setUp, String query, Session.TypeSet types)
      throws SQLException, IOException {
    List<String> names = new ArrayList<>();
    List<String> columns = new ArrayList<>();
    List<Export> exports = new ArrayList<>();
    ResultSetMetaData described = lease.statement().getMetaData();
    for (int number = 1; number <= described.getColumnCount(); number++) {
      String type = described.getColumnTypeName(number);
      names.add(described.getColumnLabel(number));
      columns.add(readable("#" + number, type, types));
      exports.add(new Export(type, types, setUp));
    }
    boolean casts = columns.stream().anyMatch(column -> !column.startsWith("#"));
    String prefix = casts ? "SELECT " + String.join(", ", columns) + " FROM (" : "";
    String sql = casts ? prefix + query + "\n)" : query;
    List<Field> fields =
        exports.stream().map(known::getIfPresent).filter(Objects::nonNull).toList();
    if (fields.size() < exports.size()) {
      fields = exported(lease.connection(), sql);
      for (int index = 0; index < exports.size(); index++) {
        if (SIMPLE.matcher(exports.get(index).type()).matches()) {
          Field field = fields.get(index);
          known.put(exports.get(index), new Field("", field.getFieldType(), field.getChildren()));
        }
      }
    }
    return new ResultSchema(ResultSchema.named(names, fields), sql, prefix.length());
  }

  /** DuckDB plans no work for LIMIT 0, but renames columns that share a name. */
  private List<Field> exported(Connection connection, String sql) throws SQLException, IOException {
    try (Statement statement = connection.createStatement();
        ResultSet none = statement.executeQuery("FROM (" + sql + "\n) LIMIT 0");
        ArrowReader reader = ArrowResults.reader(none, memory, 1)) {
      // Reading to the end ends the query's transaction.
      boolean unused = reader.loadNextBatch();
      return reader.getVectorSchemaRoot().getSchema().getFields();
    }
  }

  private static String readable(String column, String type, Session.TypeSet types) {
    if (types == Session.TypeSet.GRAFANA) {
      return inGrafana(type).map(shown -> "CAST(" + column + " AS " + shown + ")").orElse(column);
    }
    if (type.equals("ENUM") || type.equals("TYPE") || type.startsWith("UNION(")) {
      return "CAST(" + column + " AS VARCHAR)";
    }
    Map<String, String> replacements = new TreeMap<>(FOR_ALL);
    if (types == Session.TypeSet.JDBC) {
      replacements.putAll(FOR_JDBC);
    }
    String readable = column;
    for (Map.Entry<String, String> replacement : replacements.entrySet()) {
      // replace_type reaches into lists, structs and maps, and leaves a false match as it is.
      if (type.contains(replacement.getKey())
          && Pattern.compile("\\b" + replacement.getKey() + "\\b(?! ZONE)").matcher(type).find()) {
        readable =
            "replace_type(%s, NULL::%s, NULL::%s)"
                .formatted(readable, replacement.getKey(), replacement.getValue());
      }
    }
    return readable;
  }

  /** Grafana's data source drops most types, and takes every timestamp's unit for nanoseconds. */
  private static Optional<String> inGrafana(String type) {
    if (type.matches("VARCHAR|BOOLEAN|FLOAT|DOUBLE|U?(TINYINT|SMALLINT|INTEGER|BIGINT)")) {
      return Optional.empty();
    }
    if (type.matches("U?HUGEINT")) {
      return Optional.of("BIGINT");
    }
    if (type.matches("DECIMAL\\([\\d, ]*\\)")) {
      return Optional.of("DOUBLE");
    }
    if (type.matches("TIMESTAMP WITH TIME ZONE|TIMESTAMPTZ_NS")) {
      return Optional.of("TIMESTAMPTZ_NS");
    }
    return Optional.of(type.matches("DATE|TIMESTAMP(_\\w+)?") ? "TIMESTAMP_NS" : "VARCHAR");
  }
}
