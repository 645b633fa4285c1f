package io.secchi.measure.notify.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.TextTruncation;
import io.secchi.catalog.table.Checks;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/** Sends events to PagerDuty's Events API v2. A message's key is the alert's {@code dedup_key}. */
final class PagerDutyChannel implements Channel {
  private static final int MOST_BYTES = 512_000;
  private static final int LONGEST_SUMMARY = 1024;

  private final String routingKey;
  private final URI endpoint;
  private final JsonPoster http;

  PagerDutyChannel(String routingKey, URI endpoint, JsonPoster http) {
    this.routingKey = routingKey;
    this.endpoint = endpoint;
    this.http = http;
  }

  @Override
  public Optional<Failure> attempt(AlertMessage message) throws InterruptedException {
    return http.post(endpoint, message.fitted(MOST_BYTES, fitting -> Json.text(event(fitting))));
  }

  @Override
  public int mostItems() {
    return 1000;
  }

  /** A key takes 120 events a minute. */
  @Override
  public Duration spacing() {
    return Duration.ofMillis(500);
  }

  private ObjectNode event(AlertMessage message) {
    ObjectNode event =
        Json.MAPPER
            .createObjectNode()
            .put("routing_key", routingKey)
            .put("dedup_key", message.key());
    return switch (message.phase()) {
      case OPEN -> trigger(event, message);
      case ACKNOWLEDGED -> event.put("event_action", "acknowledge");
      // An acknowledgement can time out, so only a resolve keeps a muted incident quiet.
      case MUTED, RESOLVED, EXPECTED, CLOSED -> event.put("event_action", "resolve");
    };
  }

  private static ObjectNode trigger(ObjectNode event, AlertMessage message) {
    AlertMessage.Body body = message.body();
    event.put("event_action", "trigger").put("client", "Secchi");
    body.link()
        .ifPresent(
            link ->
                event
                    .put("client_url", link)
                    .putArray("links")
                    .addObject()
                    .put("href", link)
                    .put("text", ChatChannel.LINK_TEXT));
    // PagerDuty passes the summary on to chats, whose mentions are in angle brackets.
    String summary = AlertMessage.withoutMentions(message.title() + ". " + body.lines().get(0));
    ObjectNode details =
        event
            .putObject("payload")
            // However it counts characters, a code point is at most four bytes.
            .put(
                "summary",
                TextTruncation.cut(
                    summary,
                    summary.getBytes(UTF_8).length <= LONGEST_SUMMARY
                        ? LONGEST_SUMMARY
                        : LONGEST_SUMMARY / 4 - 1))
            .put("source", "secchi")
            .put("severity", message.severity() == Checks.Severity.ERROR ? "error" : "warning")
            .putObject("custom_details")
            .put("details", String.join("\n", body.lines()));
    if (!body.items().isEmpty()) {
      ArrayNode incidents = details.putArray("incidents");
      body.items()
          .forEach(
              item ->
                  incidents.add(
                      item.title()
                          + ". "
                          + item.detail()
                          + item.link().map(link -> " " + link).orElse("")));
      body.rest().ifPresent(incidents::add);
    }
    return event;
  }
}
