package io.secchi.measure.notify;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Hook;
import io.secchi.catalog.LakeLayout;
import io.secchi.catalog.TableName;
import io.secchi.catalog.summary.CurrentStateReader;
import io.secchi.catalog.table.Findings;
import io.secchi.catalog.table.Incidents;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.Triage.Action;
import io.secchi.catalog.triage.Incident;
import io.secchi.catalog.triage.TriageChange;
import io.secchi.measure.MeasureTestBase;
import io.secchi.measure.ProviderLake;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.notify.ServiceServer.Service;
import io.secchi.measure.notify.config.Route;
import io.secchi.measure.run.IncidentTriage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class IncidentDeliveryTest extends MeasureTestBase {
  private static final String TWINS = "SELECT 1 AS id FROM range(2)";
  private static final String CLEAN = "SELECT range::INTEGER AS id FROM range(2)";
  private static final String KEYED = "defaults: {roles: {businessKey: id}}\n";

  private final SkippingTime time = new SkippingTime();
  private final List<String> troubles = new CopyOnWriteArrayList<>();
  private ServiceServer server;
  private Map<String, String> environment;
  private int hour;

  @BeforeEach
  void start() throws IOException {
    server = new ServiceServer(time);
    environment = server.environment();
    lake.text("taps/c.yml", KEYED);
    routes(Service.SLACK.route, Service.PAGERDUTY.route);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void anIncidentIsToldOnceAsItOpensIsAcknowledgedAndEnds() throws IOException {
    lake.text("taps/c.yml", "defaults: {roles: {businessKey: id}, partitionBy: n, owner: sales}");
    lake.file("providers/c/t/n=1/a.parquet", TWINS);
    measure();
    String id = incident("t").id();
    assertThat(server.take(Service.SLACK))
        .singleElement()
        .asString()
        .contains(
            "Opened: dupe_rate of c.t",
            "In n=1: The key",
            "Owner: sales",
            Samples.CONSOLE + "#incident=" + id);

    lake.file("providers/c/t/n=2/a.parquet", TWINS);
    measure();
    assertThat(slack()).isEmpty();

    triage("t", Action.ACKNOWLEDGE);
    assertThat(server.take(Service.SLACK))
        .singleElement()
        .asString()
        .contains("Acknowledged: dupe_rate", "on-call has it. Note: Mine", "Loads: 2");

    lake.file("providers/c/t/n=1/a.parquet", CLEAN);
    lake.file("providers/c/t/n=2/a.parquet", CLEAN);
    measure();
    tell();
    assertThat(slack()).containsExactly("Resolved: dupe_rate of c.t");
    assertThat(server.take(Service.PAGERDUTY))
        .extracting(
            event -> event.get("event_action").asText() + " " + event.get("dedup_key").asText())
        .containsExactly("trigger " + id, "acknowledge " + id, "resolve " + id);
    assertThat(troubles).isEmpty();
    try (Stream<Path> files = Files.list(lake.path(LakeLayout.NOTIFIED_ROUTES))) {
      for (Path file : files.toList()) {
        assertThat(file + Files.readString(file)).doesNotContain("s3cret", "127.0.0.1", id);
      }
    }
  }

  @Test
  void whatPeopleDecideCallsThePagerOffAndBack() {
    load(TWINS);
    triage("t", Action.ACKNOWLEDGE);
    triage("t", Action.REOPEN);
    assertThat(pager()).containsExactly("trigger", "acknowledge", "resolve", "trigger");

    triage("t", Action.EXPECT);
    measure();
    assertThat(pager()).containsExactly("resolve");
    assertThat(slack())
        .extracting(title -> title.split(":", 2)[0])
        .containsExactly("Opened", "Acknowledged", "Reopened", "Expected");
  }

  @Test
  void aMutedCheckWakesNobodyUntilTheMuteEnds() throws IOException {
    try (Hook hook = new Hook()) {
      environment.putAll(hook.environment());
      routes(Service.SLACK.route, Service.PAGERDUTY.route, "webhook: '${HOOK}', events: checks");
      load(TWINS);
      triage("t", Action.MUTE);
      assertThat(pager()).containsExactly("trigger", "resolve");
      load(CLEAN);
      assertThat(slack()).containsExactly("Opened: dupe_rate of c.t", "Resolved: dupe_rate of c.t");
      assertThat(hook.take()).hasSize(2);
      assertThat(pager()).doesNotContain("trigger");

      load(TWINS);
      assertThat(List.of(slack(), pager(), hook.take())).allMatch(List::isEmpty);

      try (AlertNotifier watch = notifier()) {
        ProviderTable table = lake.providers().select(List.of()).get(0);
        watch.tell(table, time.now());
        assertThat(watch.isDue(table, time.now())).isFalse();
        time.skip(Duration.ofDays(2));
        assertThat(watch.isDue(table, time.now())).isTrue();
      }
      assertThat(slack()).containsExactly("Opened: dupe_rate of c.t");
      assertThat(pager()).containsExactly("trigger");
      tell();
      assertThat(hook.take()).hasSize(1);
    }
  }

  @Test
  void routesChooseByOwnerTableAndSeverityAndADestinationHearsOnce() {
    lake.text(
        "taps/c.yml",
        KEYED
            + """
        tables:
          orders: {owner: Sales}
          order_lines: {owner: growth, checks: {dupe_rate: {severity: warn}}}
        notify: {teams: '${TEAMS}', tables: 'ORDER_*'}
        """);
    routes(
        Service.SLACK.route + ", owners: sal*",
        Service.SLACK.route + ", tables: [c.orders, '*.users']",
        Service.GOOGLE_CHAT.route + ", tables: c, severities: warn",
        Service.PAGERDUTY.route + ", tables: 'c.order*'",
        "slack: '${UNSET}', tables: other");
    List.of("orders", "order_lines", "users").forEach(name -> lake.table(name, TWINS));
    try (AlertNotifier notifier = notifier()) {
      notifier.requireAddresses(lake.providers().select(List.of()));
    }
    measure();

    assertThat(slack())
        .containsExactly("Opened: dupe_rate of c.orders", "Opened: dupe_rate of c.users");
    assertThat(server.take(Service.TEAMS)).singleElement().asString().contains("c.order_lines");
    assertThat(server.take(Service.GOOGLE_CHAT))
        .singleElement()
        .asString()
        .contains("c.order_lines");
    assertThat(server.take(Service.PAGERDUTY)).singleElement().asString().contains("c.orders");

    routes(Service.PAGERDUTY.route + ", owners: nobody");
    tell();
    assertThat(pager()).isEmpty();
    triage("orders", Action.RESOLVE);
    assertThat(pager()).containsExactly("resolve");
    assertThat(troubles).isEmpty();
  }

  @Test
  void manyTablesMakeOneDigestAndOnePageThatEndsWithTheLast() {
    IntStream.rangeClosed(0, Dispatch.MOST_MESSAGES)
        .forEach(number -> lake.table("t" + number, TWINS));
    measure();
    assertThat(slack()).containsExactly("11 incidents in 11 tables: 11 opened");
    List<JsonNode> page = server.take(Service.PAGERDUTY);
    assertThat(page).hasSize(1);

    IntStream.rangeClosed(1, Dispatch.MOST_MESSAGES)
        .forEach(number -> lake.table("t" + number, CLEAN));
    measure();
    assertThat(slack()).hasSize(10);
    assertThat(pager()).isEmpty();

    triage("t0", Action.ACKNOWLEDGE);
    triage("t0", Action.RESOLVE);
    assertThat(server.take(Service.PAGERDUTY))
        .allMatch(event -> event.get("dedup_key").equals(page.get(0).get("dedup_key")))
        .extracting(event -> event.get("event_action").asText())
        .containsExactly("acknowledge", "resolve");
  }

  @Test
  void aLongRetryAfterHoldsForLaterRunsToo() {
    routes(Service.SLACK.route);
    server.refuse(429, "600");
    load(TWINS);
    tell();
    assertThat(slack()).isEmpty();
    assertThat(troubles)
        .hasSize(2)
        .allMatch(
            text ->
                text.startsWith(
                    "The Slack route of taps/_alerts.yml:3 was not told of dupe_rate of c.t: it has asked for no message before"));

    time.skip(Duration.ofMinutes(10));
    tell();
    assertThat(slack()).containsExactly("Opened: dupe_rate of c.t");
  }

  @Test
  void aPageThatMayHaveArrivedIsResolved() {
    routes(Service.PAGERDUTY.route);
    IntStream.range(0, 3).forEach(unused -> server.refuse(504, ""));
    load(TWINS);
    load(CLEAN);
    assertThat(pager()).containsExactly("resolve");
  }

  @Test
  void processesThatSeeOneChangeSendOneMessage() throws Exception {
    routes(Service.TEAMS.route);
    lake.table("t", TWINS);
    lake.run(ProviderLake.NOW);
    List<AlertNotifier> processes =
        Stream.generate(() -> new AlertNotifier(lake.sidecars().lake(), environment, troubles::add))
            .limit(3)
            .toList();
    processes.forEach(
        process -> process.tell(lake.providers().select(List.of()).get(0), Instant.now()));
    CompletableFuture.allOf(
            processes.stream()
                .map(
                    process ->
                        CompletableFuture.runAsync(
                            process::close, task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new))
        .get();

    assertThat(server.take(Service.TEAMS)).hasSize(1);
    assertThat(troubles).isEmpty();
  }

  @Test
  void theLeaseOfAKilledProcessAndADamagedRecordOnlyDelayOrRepeat() throws IOException {
    routes(Service.SLACK.route);
    Route route = lake.providers().alerts().get(0).routes().get(0);
    DestinationStateFile file =
        DestinationStateFile.of(lake.sidecars().lake().storage(), route.destination());
    Instant end = time.now().plusSeconds(30);
    file.update(state -> state.leasedTo(end));
    load(TWINS);
    assertThat(slack()).hasSize(1);
    assertThat(server.lastAccepted()).isAfter(end);

    lake.text(file.path(), "{");
    time.skip(Duration.ofSeconds(1));
    tell();
    tell();
    assertThat(slack()).hasSize(1);
    assertThat(troubles).singleElement().asString().contains("is damaged");
  }

  @Test
  void anUnreadableResultIsAnAlertAndNoAllClear() throws IOException {
    routes(Service.SLACK.route);
    load(TWINS);
    Path checks =
        lake.path(lake.sidecars().read("c.t", Kind.CHECKS).listing().live().get(0).path());
    byte[] whole = Files.readAllBytes(checks);
    Files.setLastModifiedTime(Files.writeString(checks, "cut short"), FileTime.from(Instant.EPOCH));
    tell();
    Files.write(checks, whole);
    tell();

    assertThat(slack())
        .containsExactly(
            "Opened: dupe_rate of c.t", "Opened: sidecars of c.t", "Resolved: sidecars of c.t");
  }

  @Test
  void aValueThatWasMaskedLaterIsNotSent() {
    lake.configure("roles: {eventTime: born}, staleAfter: 1d");
    lake.table("t", "SELECT unnest([DATE '1971-02-03', DATE '1984-05-06']) AS born");
    lake.run(ProviderLake.NOW);
    lake.configure("roles: {eventTime: born}, staleAfter: 1d, masked: born");
    tell();

    assertThat(server.take(Service.SLACK).toString())
        .contains("timeline_gaps", "staleness")
        .doesNotContain("1971-", "1984-");
  }

  private void routes(String... routes) {
    lake.text(
        "taps/_alerts.yml",
        "console: https://console.invalid\nnotify:\n"
            + Arrays.stream(routes).map(route -> "- {" + route + "}\n").collect(joining()));
  }

  private void load(String query) {
    lake.table("t", query);
    measure();
  }

  private void measure() {
    lake.run("2026-03-01T%02d:00:00Z".formatted(hour++));
    tell();
  }

  private void tell(String... names) {
    try (AlertNotifier notifier = notifier()) {
      lake.providers().select(List.of(names)).forEach(table -> notifier.tell(table, time.now()));
    }
  }

  private AlertNotifier notifier() {
    return new AlertNotifier(lake.sidecars().lake(), environment, troubles::add, time);
  }

  private void triage(String table, Action action) {
    Optional<Instant> until =
        Optional.of(time.now().plus(Duration.ofDays(1))).filter(unused -> action == Action.MUTE);
    new IncidentTriage(lake.sidecars().lake())
        .apply(
            new TriageChange(action, Optional.empty(), until, Optional.of("Mine")),
            List.of(incident(table)),
            "on-call");
    tell("c." + table);
  }

  private Incident incident(String table) {
    TableName name = new TableName("c", table);
    try (BufferAllocator memory = new RootAllocator()) {
      Row row =
          CurrentStateReader.read(lake.sidecars().lake().storage(), name, time.now(), memory)
              .incidents()
              .get(0);
      return new Incident(
          row.require(Findings.INCIDENT_ID),
          name,
          Findings.FindingKind.CHECK,
          row.require(Findings.NAME),
          Incidents.IncidentState.valueOf(row.require(Incidents.STATE)),
          row.get(Incidents.HANDLED_BY) != null,
          row.require(Incidents.LAST_FAILED_AT),
          row.require(Incidents.RUN_COUNT),
          Set.of(""));
    }
  }

  private List<String> slack() {
    return server.take(Service.SLACK).stream().map(body -> body.get("text").asText()).toList();
  }

  private List<String> pager() {
    return server.take(Service.PAGERDUTY).stream()
        .map(body -> body.get("event_action").asText())
        .toList();
  }
}
