package io.secchi.sql;

import io.secchi.catalog.table.ColumnType;
import io.secchi.sql.plan.QueryPlan;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * The types that a query's parameters are declared with. They guide drivers that bind by the
 * server's word; any value that DuckDB can use in the parameter's place is accepted.
 */
final class ParameterTypeInference {
  /** JDBC drivers send milliseconds whatever unit is declared. */
  private static final ArrowType TIMESTAMP = new ArrowType.Timestamp(TimeUnit.MILLISECOND, "UTC");

  private static final ArrowType TIME = new ArrowType.Time(TimeUnit.MILLISECOND, Integer.SIZE);

  private ParameterTypeInference() {}

  /**
   * The declarations to try, the likeliest first. DuckDB is asked first and then the plan, since
   * DuckDB gives up at the first parameter that it cannot type.
   */
  static List<Schema> candidates(List<String> names, QueryPlan plan, List<String> inDuckDb) {
    List<Optional<ArrowType>> known = new ArrayList<>();
    for (int index = 0; index < names.size(); index++) {
      Optional<ArrowType> planned =
          Optional.ofNullable(plan.parameterTypes().get(index))
              .flatMap(type -> declared(type.sqlName()));
      known.add(declared(inDuckDb.get(index)).or(() -> planned));
    }
    // A parameter whose place decides nothing is tried as each of these.
    Set<Schema> candidates = new LinkedHashSet<>();
    for (ColumnType guess : List.of(ColumnType.TEXT, ColumnType.REAL, ColumnType.COUNT)) {
      List<Field> fields = new ArrayList<>();
      for (int at = 0; at < names.size(); at++) {
        fields.add(Field.nullable("$" + names.get(at), known.get(at).orElse(guess.arrowType())));
      }
      candidates.add(new Schema(fields));
    }
    return List.copyOf(candidates);
  }

  private static Optional<ArrowType> declared(String duckDbType) {
    if (duckDbType.matches("U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)")) {
      return Optional.of(ColumnType.COUNT.arrowType());
    }
    if (duckDbType.matches("FLOAT|DOUBLE|DECIMAL\\(.*\\)")) {
      return Optional.of(ColumnType.REAL.arrowType());
    }
    if (duckDbType.matches("TIMESTAMP[A-Z_ ]*")) {
      return Optional.of(TIMESTAMP);
    }
    return switch (duckDbType) {
      case "BOOLEAN" -> Optional.of(ColumnType.FLAG.arrowType());
      case "DATE" -> Optional.of(new ArrowType.Date(DateUnit.DAY));
      case "TIME" -> Optional.of(TIME);
      case "BLOB" -> Optional.of(ColumnType.BINARY.arrowType());
      case "VARCHAR" -> Optional.of(ColumnType.TEXT.arrowType());
      default -> Optional.empty();
    };
  }
}
