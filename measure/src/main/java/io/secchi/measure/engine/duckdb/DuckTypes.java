package io.secchi.measure.engine.duckdb;

import io.secchi.catalog.Names;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.measure.engine.ExactType;
import io.secchi.measure.table.DataType;
import io.secchi.measure.table.DataType.Family;
import io.secchi.measure.table.TableColumn;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** DuckDB's type names, and the one type that serves a column whose files differ. */
final class DuckTypes {
  static final String NULL = "\"NULL\"";

  private DuckTypes() {}

  static Family family(String type) {
    if (type.endsWith("]") || type.matches("(?s)(STRUCT|MAP|UNION|TUPLE)\\(.*|VARIANT")) {
      return Family.NESTED;
    }
    if (type.matches("U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)")) {
      return Family.INTEGER;
    }
    if (type.startsWith("DECIMAL")) {
      return Family.DECIMAL;
    }
    return switch (type) {
      case "FLOAT", "DOUBLE" -> Family.FLOAT;
      case "BOOLEAN" -> Family.BOOLEAN;
      case "VARCHAR", "JSON", "UUID" -> Family.TEXT;
      case "DATE" -> Family.DATE;
      case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" -> Family.LOCAL_TIME;
      case "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ_NS" -> Family.INSTANT;
      case "TIME", "TIME_NS", "TIME WITH TIME ZONE" -> Family.TIME_OF_DAY;
      case NULL -> Family.NULL;
      default -> Family.OTHER_FLAT;
    };
  }

  /** A column with its struct fields, to any depth. */
  static TableColumn column(Session session, List<String> path, String type) throws SQLException {
    List<TableColumn> fields = new ArrayList<>();
    if (isStruct(type)) {
      for (Map.Entry<String, String> field :
          session.describe("SELECT s.* FROM (SELECT CAST(NULL AS %s) AS s)".formatted(type))) {
        List<String> longer = Stream.concat(path.stream(), Stream.of(field.getKey())).toList();
        fields.add(column(session, longer, field.getValue()));
      }
    }
    return new TableColumn(path, new DataType(family(type), type, List.copyOf(fields)));
  }

  /** The type that holds the values of both; empty if they are of different kinds. */
  static Optional<String> common(Session session, String first, String second) {
    if (first.equals(second) || second.equals(NULL)) {
      return Optional.of(first);
    }
    if (first.equals(NULL)) {
      return Optional.of(second);
    }
    DataType a = new DataType(family(first), first, List.of());
    DataType b = new DataType(family(second), second, List.of());
    Set<Family> families = EnumSet.of(a.family(), b.family());
    if (a.isTime() && b.isTime()) {
      return Optional.of(
          families.contains(Family.INSTANT) ? "TIMESTAMP WITH TIME ZONE" : "TIMESTAMP");
    }
    if (a.isText() && b.isText()) {
      return Optional.of("VARCHAR");
    }
    boolean numbers = a.isNumber() && b.isNumber();
    if (numbers && families.contains(Family.FLOAT)) {
      // DuckDB itself would squeeze a BIGINT into a FLOAT.
      return Optional.of("DOUBLE");
    }
    if (numbers && families.contains(Family.DECIMAL)) {
      return ExactType.of(first)
          .flatMap(x -> ExactType.of(second).map(x::with))
          .map(ExactType::name);
    }
    if (families.size() > 1) {
      return Optional.empty();
    }
    try {
      if (!a.isFlat()) {
        Optional<String> nested = commonNested(session, first, second);
        return nested.isEmpty()
            ? nested
            : Optional.of(typeOf(session, "CAST(NULL AS %s)".formatted(nested.get())));
      }
      return Optional.of(
          typeOf(session, "[CAST(NULL AS %s), CAST(NULL AS %s)][1]".formatted(first, second)));
    } catch (SQLException e) {
      return Optional.empty();
    }
  }

  static boolean isStruct(String type) {
    return type.startsWith("STRUCT(") && type.endsWith(")");
  }

  static boolean isList(String type) {
    return type.endsWith("[]");
  }

  /** The type of a list's items, or the struct of a map's key and value. */
  static String itemType(Session session, String type) throws SQLException {
    return isList(type)
        ? type.substring(0, type.length() - "[]".length())
        : typeOf(session, "map_entries(CAST(NULL AS %s))[1]".formatted(type));
  }

  static boolean isMap(String type) {
    return type.startsWith("MAP(") && type.endsWith(")");
  }

  private static Optional<String> commonNested(Session session, String first, String second)
      throws SQLException {
    if (isStruct(first) && isStruct(second)) {
      return commonStruct(session, first, second);
    }
    if (!(isList(first) && isList(second)) && !(isMap(first) && isMap(second))) {
      return Optional.empty();
    }
    Optional<String> item = common(session, itemType(session, first), itemType(session, second));
    if (item.isEmpty() || isList(first)) {
      return item.map(type -> type + "[]");
    }
    List<TableColumn> entry = column(session, List.of(), item.get()).type().fields();
    return Optional.of(
        "MAP(%s, %s)".formatted(entry.get(0).type().name(), entry.get(1).type().name()));
  }

  private static Optional<String> commonStruct(Session session, String first, String second)
      throws SQLException {
    Map<String, String> spellings = new HashMap<>();
    Map<String, String> types = new LinkedHashMap<>();
    for (String struct : List.of(first, second)) {
      for (TableColumn field : column(session, List.of(), struct).type().fields()) {
        String name = spellings.computeIfAbsent(Names.fold(field.name()), unused -> field.name());
        Optional<String> type =
            common(session, types.getOrDefault(name, NULL), field.type().name());
        if (type.isEmpty()) {
          return type;
        }
        types.put(name, type.get());
      }
    }
    StringJoiner fields = new StringJoiner(", ", "STRUCT(", ")");
    types.forEach((name, type) -> fields.add(SqlText.identifier(name) + " " + type));
    return Optional.of(fields.toString());
  }

  private static String typeOf(Session session, String expression) throws SQLException {
    return session.describe("SELECT " + expression).get(0).getValue();
  }

  /** The instant of a date or a zoneless timestamp. */
  static String inZone(String value, ZoneId zone) {
    return "timezone(%s, CAST(%s AS TIMESTAMP))"
        .formatted(SqlText.literal(isUtc(zone) ? "UTC" : zone.getId()), value);
  }

  static boolean isUtc(ZoneId zone) {
    return zone.normalized().equals(ZoneOffset.UTC);
  }
}
