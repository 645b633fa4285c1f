package io.secchi.measure.notify;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TableName;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.measure.Digests;
import io.secchi.measure.config.Webhook;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The troubles of one table that one webhook was last told of. With no file, there were none. */
record Ledger(Storage storage, String path) {
  private static final int FORMAT = 1;

  /** A webhook is known by its entry in the config, so nothing of a variable's value is stored. */
  static Ledger of(Storage storage, TableName table, Webhook webhook) {
    return new Ledger(
        storage,
        ".data/notified/%s/%s/%s.json"
            .formatted(
                table.connector(), table.table(), Digests.of(Stream.of(webhook.template()))));
  }

  /** Empty if the file is damaged. */
  Optional<Map<Subject, String>> read() {
    try {
      Optional<StoredFile> file = storage.find(path);
      if (file.isEmpty()) {
        return Optional.of(Map.of());
      }
      JsonNode json =
          Json.MAPPER.readTree(storage.read(file.get(), 0, Math.toIntExact(file.get().size())));
      Map<Subject, String> troubles = new HashMap<>();
      json.path("troubles")
          .forEach(entry -> troubles.put(Subject.of(entry), entry.path("state").asText()));
      return json.path("format").asInt() == FORMAT ? Optional.of(troubles) : Optional.empty();
    } catch (JsonProcessingException | IllegalArgumentException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot read " + path, e);
    }
  }

  void write(Map<Subject, String> troubles) {
    ObjectNode json = Json.MAPPER.createObjectNode().put("format", FORMAT);
    ArrayNode entries = json.putArray("troubles");
    troubles.forEach((subject, state) -> entries.add(subject.json().put("state", state)));
    try {
      storage.put(path, scratch -> Files.writeString(scratch, Json.text(json)));
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot write " + path, e);
    }
  }
}
