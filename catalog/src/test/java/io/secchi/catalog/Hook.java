package io.secchi.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** A webhook on loopback, which keeps what it is sent. */
public final class Hook implements AutoCloseable {
  private final HttpServer server;
  private final Queue<JsonNode> received = new ConcurrentLinkedQueue<>();
  private final Queue<Integer> refusals = new ConcurrentLinkedQueue<>();

  public Hook() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          JsonNode body = Json.MAPPER.readTree(exchange.getRequestBody());
          Integer refusal = refusals.poll();
          if (refusal == null) {
            received.add(body);
          }
          exchange.sendResponseHeaders(refusal == null ? 204 : refusal, -1);
          exchange.close();
        });
    server.start();
  }

  /** Has its address as {@code HOOK}. */
  public Map<String, String> environment() {
    return Map.of("HOOK", "http://127.0.0.1:" + server.getAddress().getPort() + "/s3cret\n");
  }

  /** Answers the next requests with these statuses. */
  public void refuse(Integer... statuses) {
    refusals.addAll(List.of(statuses));
  }

  /** The bodies that it has accepted since the last call. */
  public List<JsonNode> take() {
    return Stream.generate(received::poll).takeWhile(Objects::nonNull).toList();
  }

  public List<String> takeTexts() {
    return take().stream().map(body -> body.get("text").asText()).toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
