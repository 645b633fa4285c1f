package io.secchi.measure.engine;

import io.secchi.measure.table.DataType.Family;
import java.util.Map;

/**
 * A type with all the types inside it.
 *
 * @param name as in the table's schema
 * @param parts in order: a struct's fields, a list's item, or a map's key and value
 */
public record TypeTree(Family family, String name, Map<String, TypeTree> parts) {
  public boolean isList() {
    return name.endsWith("[]");
  }

  public boolean isMap() {
    return name.startsWith("MAP(") && !isList();
  }

  public boolean isStruct() {
    return name.startsWith("STRUCT(") && !isList();
  }

  public TypeTree part(int position) {
    return parts.values().stream().skip(position).findFirst().orElseThrow();
  }
}
