package io.secchi.server.flight;

import static io.secchi.catalog.TestLake.run;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secchi.catalog.LakeTestBase;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Stats;
import io.secchi.server.SecchiServer;
import io.secchi.server.ServerSettings;
import io.secchi.sql.EngineSettings;
import io.secchi.sql.QueryEngine;
import io.secchi.sql.cache.CacheSettings;
import io.secchi.sql.request.QueryLimits;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flight.CallHeaders;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightCallHeaders;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.HeaderCallOption;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A loopback server over a small lake. Closing it checks that its Arrow memory is back to zero. */
abstract class ServerTestBase extends LakeTestBase {
  /** Far more rows than any test reads. */
  static final String ENDLESS = "SELECT range, repeat('x', 100) FROM range(1000000000000)";

  final BufferAllocator serverMemory = new RootAllocator();
  final BufferAllocator clientMemory = new RootAllocator();
  QueryEngine engine;
  SecchiServer server;
  FlightClient flight;
  FlightSqlClient sql;

  @BeforeEach
  void startServer() {
    for (String table : List.of("google.users", "google.usersXX", "zoom.users")) {
      lake.write(
          table, Kind.STATS, run("2026-03-01T12:00").with(Stats.ROW_COUNT, (long) table.length()));
    }
    engine = openEngine();
    server = SecchiServer.start(engine, settings(), serverMemory);
    flight = connect(server).build();
    sql = new FlightSqlClient(flight);
  }

  @AfterEach
  void stopServer() throws InterruptedException {
    flight.close();
    server.close();
    engine.close();
    serverMemory.close();
    clientMemory.close();
  }

  QueryEngine openEngine() {
    CacheSettings cache =
        new CacheSettings(scratch.resolve("cache"), CacheSettings.DEFAULT_SWEEP_INTERVAL, true);
    return QueryEngine.open(
        lake.lake(), new EngineSettings(cache, QueryLimits.DEFAULT, false), serverMemory);
  }

  ServerSettings settings() {
    return ServerSettings.local(0);
  }

  FlightClient.Builder connect(SecchiServer target) {
    return FlightClient.builder(clientMemory, new Location(target.uri()))
        .maxInboundMessageSize(4 << 20);
  }

  /** Each row's values, joined by spaces. The stream must have the schema that was announced. */
  static List<String> fetch(FlightClient client, FlightInfo info, CallOption... options)
      throws Exception {
    assertThat(info.getEndpoints())
        .singleElement()
        .satisfies(endpoint -> assertThat(endpoint.getLocations()).isEmpty());
    List<String> rows = new ArrayList<>();
    try (FlightStream stream = client.getStream(info.getEndpoints().get(0).getTicket(), options)) {
      while (stream.next()) {
        for (int row = 0; row < stream.getRoot().getRowCount(); row++) {
          int index = row;
          rows.add(
              stream.getRoot().getFieldVectors().stream()
                  .map(vector -> String.valueOf(vector.getObject(index)))
                  .collect(joining(" ")));
        }
      }
      assertThat(info.getSchemaOptional()).contains(stream.getSchema());
    }
    return rows;
  }

  List<String> fetch(FlightInfo info) throws Exception {
    return fetch(flight, info);
  }

  static CallOption header(String name, String value) {
    CallHeaders headers = new FlightCallHeaders();
    headers.insert(name, value);
    return new HeaderCallOption(headers);
  }

  static void drain(FlightStream stream) {
    while (stream.next()) {
      assertThat(stream.getRoot().getRowCount()).isPositive();
    }
  }

  static Ticket ticketOf(FlightInfo info) {
    return info.getEndpoints().get(0).getTicket();
  }

  static void assertRefused(ThrowingCallable call, FlightStatusCode code, String message) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            FlightRuntimeException.class,
            error -> assertThat(error.status().code()).isEqualTo(code))
        .hasMessageContaining(message);
  }
}
