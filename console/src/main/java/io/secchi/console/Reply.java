package io.secchi.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** The whole answer to a request. */
record Reply(int status, String body, Map<HttpHeader, String> headers) {
  static Reply html(String page) {
    return new Reply(
        HttpStatus.OK_200, page, Map.of(HttpHeader.CONTENT_TYPE, "text/html; charset=utf-8"));
  }

  static Reply json(JsonNode content) {
    return new Reply(
        HttpStatus.OK_200, Json.text(content), Map.of(HttpHeader.CONTENT_TYPE, "application/json"));
  }

  static Reply error(int status, String message) {
    Reply reply = json(Json.MAPPER.createObjectNode().put("error", message));
    return new Reply(status, reply.body, reply.headers);
  }

  static Reply empty(int status) {
    return new Reply(status, "", Map.of());
  }

  Reply with(HttpHeader header, String value) {
    Map<HttpHeader, String> all = new HashMap<>(headers);
    all.put(header, value);
    return new Reply(status, body, all);
  }

  void send(Response response, Callback callback) {

    response.setStatus(status);
    headers.forEach(response.getHeaders()::put);
    response.write(true, ByteBuffer.wrap(body.getBytes(UTF_8)), callback);
  }
}
