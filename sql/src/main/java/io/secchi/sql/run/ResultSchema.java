package io.secchi.sql.run;

import com.google.common.collect.Streams;
import io.secchi.catalog.SecchiException;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * The columns that a query will have, found without running it.
 *
 * @param sql the query, with casts around it if it has types that the client cannot take
 * @param prefixLength how many bytes of {@code sql} come before the query itself
 */
public record ResultSchema(Schema schema, String sql, int prefixLength) {
  /** The same columns without the names, which DuckDB changes when it casts them. */
  boolean matches(Schema actual) {
    List<Field> fields = actual.getFields();
    List<String> names = schema.getFields().stream().map(Field::getName).toList();
    return fields.size() == names.size()
        && named(names, fields).getFields().equals(schema.getFields());
  }

  static Schema named(List<String> names, List<Field> fields) {
    return new Schema(Streams.zip(names.stream(), fields.stream(), ResultSchema::plain).toList());
  }

  private static Field plain(String name, Field field) {
    if (field.getDictionary() != null) {
      throw SecchiException.invalid(
          "A list, struct or map of ENUM values cannot be sent. Cast the values to VARCHAR.");
    }
    return new Field(
        name,
        new FieldType(field.isNullable(), field.getType(), null),
        field.getChildren().stream().map(child -> plain(child.getName(), child)).toList());
  }
}
