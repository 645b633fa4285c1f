package io.secchi.dbt;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import java.util.List;
import java.util.Optional;

/** A model, seed, snapshot, source or test, as the manifest describes it. */
record Node(String id, JsonNode json) {
  /** Empty if the property at this path, such as {@code /config/where}, is missing or null. */
  String text(String path) {
    return json.at(path).asText("");
  }

  Optional<String> find(String path) {
    return Optional.of(text(path)).filter(text -> !text.isBlank());
  }

  List<String> texts(String path) {
    return Json.texts(json.at(path));
  }

  String name() {
    return find("/name").orElse(id);
  }

  boolean is(String resourceType) {
    return text("/resource_type").equals(resourceType);
  }

  boolean isEnabled() {
    return json.at("/config/enabled").asBoolean(true);
  }

  /** The last part of its name in the warehouse, which includes a model's version. */
  String identifier() {
    return find("/identifier").or(() -> find("/alias")).orElse(name());
  }

  /** Whether it is only a query, with no rows of its own. */
  boolean isView() {
    return List.of("view", "ephemeral").contains(text("/config/materialized"));
  }

  /** As a message names it. */
  String label() {
    return is("source")
        ? "source %s.%s".formatted(text("/source_name"), name())
        : text("/resource_type") + " " + name() + find("/version").map(v -> " v" + v).orElse("");
  }
}
