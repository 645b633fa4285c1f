package io.secchi.engine.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.SqlText;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** One SELECT as DuckDB parses it. No name in it has been looked up. */
record SyntaxTree(String sql, JsonNode root) {
  /** Text that takes the place of some bytes of the SQL. */
  record Edit(int start, int end, String text) {
    static Edit replacing(JsonNode node, String text) {
      int start = node.path("query_location").asInt();
      return new Edit(start, start + node.path("query_location_length").asInt(), text);
    }

    static Edit after(JsonNode node, String text) {
      int end = replacing(node, text).end();
      return new Edit(end, end, text);
    }
  }

  /** Throws with the parser's words if the text is not one SELECT. */
  static SyntaxTree parse(DuckDbSession session, String sql) throws SQLException {
    List<String> json =
        DuckDb.query(
            session.connection(),
            "SELECT json_serialize_sql(%s, skip_null := true, skip_empty := true)"
                .formatted(SqlText.literal(sql)),
            row -> row.getString(1));
    JsonNode tree;
    try {
      tree = Json.MAPPER.readTree(json.get(0));
    } catch (JsonProcessingException e) {
      throw new SQLException("it is nested too deeply", e);
    }
    if (tree.path("error_type").asText().equals("parser")) {
      throw new SQLException(tree.path("error_message").asText());
    }
    if (tree.path("statements").size() != 1) {
      throw new SQLException("it must be one SELECT, in which a PIVOT lists its values");
    }
    return new SyntaxTree(sql, tree.path("statements").path(0));
  }

  /** A node, and all objects inside it. */
  static Stream<JsonNode> within(JsonNode node) {
    Stream<JsonNode> inner = node.valueStream().flatMap(SyntaxTree::within);
    return node.isObject() ? Stream.concat(Stream.of(node), inner) : inner;
  }

  static boolean is(JsonNode node, String type) {
    return node.path("type").asText().equals(type);
  }

  Stream<JsonNode> all(String type) {
    return within(root).filter(node -> is(node, type));
  }

  /** The edits must not overlap. */
  String edited(List<Edit> edits) {
    byte[] bytes = sql.getBytes(UTF_8);
    StringBuilder text = new StringBuilder();
    int at = 0;
    for (Edit edit : edits.stream().sorted(Comparator.comparing(Edit::start)).toList()) {
      text.append(new String(bytes, at, edit.start() - at, UTF_8)).append(edit.text());
      at = edit.end();
    }
    return text.append(new String(bytes, at, bytes.length - at, UTF_8)).toString();
  }
}
