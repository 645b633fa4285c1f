package io.secchi.catalog.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.TableName;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One immutable row of a catalog table. A column that was never set is NULL. */
public final class Row {
  public static final Row EMPTY = new Row(Map.of());

  /** A row is built by dozens of changes, so each only points to the last until the row is read. */
  private record Change(Row before, String name, @Nullable Object value) {}

  /** A {@link Change}, or the map of the values. */
  private volatile Object content;

  Row(Map<String, Object> values) {
    this.content = values;
  }

  private Row(Change change) {
    this.content = change;
  }

  public <T> @Nullable T get(Column<T> column) {
    return column.valueClass().cast(values().get(column.name()));
  }

  /** The value of a column that cannot be NULL here. */
  public <T> T require(Column<T> column) {
    return requireNonNull(get(column), column.name());
  }

  /** A missing node for NULL, and for text that is not JSON, which another program may store. */
  public JsonNode json(Column<String> column) {
    String text = get(column);
    try {
      return text == null ? Json.MAPPER.missingNode() : Json.MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      return Json.MAPPER.missingNode();
    }
  }

  public <T> Row with(Column<T> column, @Nullable T value) {
    return new Row(new Change(this, column.name(), value));
  }

  public Row withTable(TableName table) {
    return with(RunColumns.CONNECTOR, table.connector()).with(RunColumns.TABLE_NAME, table.table());
  }

  public Row only(List<Column<?>> columns) {
    Map<String, Object> kept = new HashMap<>(values());
    kept.keySet().retainAll(columns.stream().map(Column::name).toList());
    return new Row(kept);
  }

  public Row without(List<Column<?>> columns) {
    Map<String, Object> changed = new HashMap<>(values());
    columns.forEach(column -> changed.remove(column.name()));
    return new Row(changed);
  }

  /** Sets an enumerated column, in its vocabulary's spelling. */
  public Row withWord(Column<String> column, Enum<?> word) {
    return with(column, column.vocabulary().orElseThrow().spell(word.name()));
  }

  /** Throws if storing just these columns would lose a value. */
  public static void requireWithin(List<Column<?>> columns, List<Row> rows) {
    Set<String> names = columns.stream().map(Column::name).collect(toSet());
    for (Row row : rows) {
      if (!names.containsAll(row.values().keySet())) {
        throw new IllegalArgumentException("A row has columns beyond " + names + ": " + row);
      }
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row && values().equals(row.values());
  }

  @Override
  public int hashCode() {
    return values().hashCode();
  }

  @Override
  public String toString() {
    return new TreeMap<>(values()).toString();
  }

  @SuppressWarnings("unchecked") // What is no Change is the map.
  private Map<String, Object> values() {
    Object start = content;
    if (!(start instanceof Change)) {
      return (Map<String, Object>) start;
    }
    Deque<Change> changes = new ArrayDeque<>();
    while (start instanceof Change change) {
      changes.push(change);
      start = change.before().content;
    }
    Map<String, Object> values = new HashMap<>((Map<String, Object>) start);
    changes.forEach(change -> values.compute(change.name(), (name, old) -> change.value()));
    content = values;
    return values;
  }
}
