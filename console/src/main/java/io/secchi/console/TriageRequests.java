package io.secchi.console;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.table.Triage;
import io.secchi.catalog.text.MessageText;
import io.secchi.catalog.triage.Incident;
import io.secchi.catalog.triage.TriageChange;
import io.secchi.report.IncidentQueue;
import io.secchi.server.ServerAccess;
import io.secchi.server.auth.AuthenticatedUser;
import io.secchi.server.monitor.ServerEvent;
import io.secchi.sql.request.Grants;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;

/** Takes the one kind of request that writes to the lake. */
record TriageRequests(ServerAccess access, ConsoleLake lake) {
  /** Room for the most ids and the longest note. */
  private static final int LONGEST_BODY = 128 * 1024;

  private static final Set<String> TEXT_KEYS = Set.of("action", "assignee", "until", "note");

  /** Why a user cannot triage here, if they cannot. */
  Optional<String> obstacle(AuthenticatedUser user) {
    if (lake.triage().isEmpty()) {
      return Optional.of("This server only reads, since it was started without --allow-triage.");
    }
    return user.mayTriage()
        ? Optional.empty()
        : Optional.of("You may not triage. \"secchi user add NAME --triage\" grants that.");
  }

  Reply apply(Request request, AuthenticatedUser user, InetAddress from) {
    Optional<String> obstacle = obstacle(user);
    if (obstacle.isPresent()) {
      throw new HttpRefusal(HttpStatus.FORBIDDEN_403, obstacle.get());
    }
    JsonNode body = body(request);
    TriageChange change = change(body);
    // Anomalies are matched by their real partitions. Nothing of those is in the reply.
    Grants grants =
        new Grants(user.grants().connectors(), /* values= */ true, user.grants().admin());
    List<Incident> incidents =
        new IncidentQueue(lake.askedBy(user.name(), grants)).find(Json.texts(body.path("ids")));
    user.recheck().run();
    lake.triage()
        .orElseThrow()
        .apply(change, incidents, Optional.of(user.name()).filter(unused -> access.hasUsers()));
    List<String> ids = incidents.stream().map(Incident::id).toList();
    access
        .events()
        .accept(
            new ServerEvent.Triaged(user.name(), from, MessageText.lower(change.action()), ids));
    return Reply.json(Json.MAPPER.createObjectNode().put("changed", ids.size()));
  }

  private static JsonNode body(Request request) {
    try (InputStream content = Content.Source.asInputStream(request)) {
      byte[] bytes = content.readNBytes(LONGEST_BODY + 1);
      if (bytes.length > LONGEST_BODY) {
        throw new HttpRefusal(
            HttpStatus.PAYLOAD_TOO_LARGE_413,
            "A request can have at most %d KiB.".formatted(LONGEST_BODY / 1024));
      }
      return Json.MAPPER.readTree(bytes);
    } catch (IOException e) {
      throw SecchiException.invalid("The request is not JSON, or was cut short.", e);
    }
  }

  private static TriageChange change(JsonNode body) {
    boolean isWellFormed =
        body.path("ids").isArray()
            && body.propertyStream()
                .allMatch(
                    entry ->
                        entry.getKey().equals("ids")
                            || (TEXT_KEYS.contains(entry.getKey())
                                && entry.getValue().isTextual()));
    if (!isWellFormed) {
      throw SecchiException.invalid(
          "The request must have a list of \"ids\", and as text an \"action\" and any of \"assignee\", \"until\" and \"note\".");
    }
    Function<String, Optional<String>> text =
        key -> Optional.ofNullable(body.path(key).textValue());
    return new TriageChange(
        action(body.path("action").asText()),
        text.apply("assignee"),
        text.apply("until").map(typed -> TriageChange.endOfMute(typed, Instant.now())),
        text.apply("note"));
  }

  private static Triage.Action action(String name) {
    List<Triage.Action> all = List.of(Triage.Action.values());
    for (Triage.Action action : all) {
      if (MessageText.lower(action).equals(name)) {
        return action;
      }
    }
    List<String> names = all.stream().map(MessageText::lower).toList();
    throw SecchiException.invalid("The action must be " + MessageText.list(names, "or") + ".");
  }
}
