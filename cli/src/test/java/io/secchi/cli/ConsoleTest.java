package io.secchi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Hook;
import io.secchi.catalog.Json;
import io.secchi.catalog.LocalFolders;
import io.secchi.catalog.TestCertificate;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.measure.config.ConfigFolder;
import io.secchi.server.SecchiServer;
import io.secchi.server.ServerSettings;
import io.secchi.server.auth.AuthSettings;
import io.secchi.server.auth.PasswordHash;
import io.secchi.server.auth.User;
import io.secchi.server.auth.UsersFile;
import io.secchi.server.flight.ServerLimits;
import io.secchi.server.transport.TlsFiles;
import io.secchi.sql.EngineSettings;
import io.secchi.sql.QueryEngine;
import io.secchi.sql.request.Grants;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The console's server, asked as a page asks it. report/tests opens it in browsers. */
class ConsoleTest extends SidecarCommandTestBase {
  private static final String PASSWORD = "correct horse battery";
  private static final PasswordHash HASH = PasswordHash.of(PASSWORD);
  private static final String CHECK = "check_name, check_status, message";

  private final Deque<AutoCloseable> running = new ArrayDeque<>();
  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private HttpClient client = HttpClient.newHttpClient();

  @AfterEach
  void stop() throws Exception {
    while (!running.isEmpty()) {
      running.pop().close();
    }
  }

  @Test
  void withoutUsersItOnlyReadsAndOnlyForItsOwnPageOnLoopback() throws Exception {
    store("c/t__checks", CHECK, "(1, 'x', 'FAIL', 'Bad.')");
    URI console = start(ServerSettings.local(0), false);

    HttpResponse<String> page = send(HttpRequest.newBuilder(console));
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "connect-src 'self'", "frame-ancestors 'none'")
        .doesNotContain("unsafe");
    assertThat(triage(console, "", "acknowledge", firstId(console, ""), ""))
        .startsWith("403")
        .contains("--allow-triage");

    HttpRequest.Builder data = HttpRequest.newBuilder(console.resolve("api/incidents"));
    assertThat(send(data.copy().header("Sec-Fetch-Site", "same-site")).statusCode()).isEqualTo(403);
    assertThat(send(data.copy().header("Origin", "http://other.example")).statusCode())
        .isEqualTo(403);
    assertThat(send(data.copy().POST(HttpRequest.BodyPublishers.ofString("{}"))).statusCode())
        .isEqualTo(415);
    assertThat(get(console, "", "api/table?connector=%ff")).startsWith("400");
    try (Socket socket = new Socket(console.getHost(), console.getPort())) {
      socket
          .getOutputStream()
          .write("GET /api/tables HTTP/1.0\r\nHost: other.example\r\n\r\n".getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .contains(" 421 ")
          .doesNotContain("Bad.");
    }

    assertError(
        secchi("serve", "--lake", lake.root(), "--host", "0.0.0.0", "--insecure", "--web-port", 0),
        "the console listens on loopback only");
    assertError(secchi("serve", "--lake", lake.root(), "--allow-triage"), "needs --web-port");
    assertError(
        secchi("serve", "--lake", lake.root(), "--port", 0, "--web-port", console.getPort()),
        "already in use",
        "--web-port");
  }

  @Test
  void aCompressedViewIsTheSameAndIsNotSentAgain() throws Exception {
    store("c/t__checks", CHECK, "(1, 'x', 'FAIL', 'Bad.')");
    HttpRequest.Builder plain =
        HttpRequest.newBuilder(start(ServerSettings.local(0), false).resolve("api/tables"));
    HttpRequest.Builder packed = plain.copy().header("Accept-Encoding", "gzip");

    HttpResponse<InputStream> answer =
        client.send(packed.build(), HttpResponse.BodyHandlers.ofInputStream());

    try (InputStream body = new GZIPInputStream(answer.body())) {
      assertThat(new String(body.readAllBytes(), UTF_8)).isEqualTo(send(plain).body());
    }
    String tag = answer.headers().firstValue("ETag").orElseThrow();
    assertThat(send(packed.header("If-None-Match", tag)).statusCode()).isEqualTo(304);
  }

  @Test
  void aRestrictedUserGetsWhatALakeWithoutTheHiddenTablesGives() throws Exception {
    store(
        "mine/t__checks",
        CHECK + ", evidence_json",
        "(1, 'x', 'FAIL', 'Bad.', '{\"reads\": [{\"table\": \"other.t\"}]}')");
    store("other/t__checks", CHECK, "(1, 'x', 'FAIL', 'Secret.')");
    lake.writeCutShort("other/t__spc/cut.parquet");
    ServerSettings settings = withUsers(Optional.empty());
    URI whole = start(settings, true);
    String all = signIn(whole, "all");
    JsonNode everything = json(get(whole, all, "api/incidents"));
    assertThat(everything.path("links")).hasSize(1);
    String hidden = everything.at("/incidents/1/id").asText();
    String token = signIn(whole, "limited");
    List<String> seen = tour(whole, token, hidden);

    LocalFolders.delete(lake.root().resolve("providers_quality/other"));
    assertThat(tour(start(settings, true), token, hidden)).isEqualTo(seen);
    assertThat(seen)
        .extracting(answer -> answer.substring(0, 3))
        .containsExactly("200", "200", "200", "404", "404", "404");
  }

  @Test
  void triageSendsItsAlert() throws Exception {
    Hook chat = keep(new Hook());
    environment.putAll(chat.environment());
    Files.writeString(
        Files.createDirectories(lake.root().resolve("taps")).resolve("_alerts.yml"),
        "{console: 'https://console.invalid', notify: {teams: '${HOOK}'}}");
    store("c/t__checks", CHECK, "(1, 'x', 'FAIL', 'Bad.')");
    URI console = start(ServerSettings.local(0), true);
    String id = firstId(console, "");

    triage(console, "", "acknowledge", id, "Reloading");
    JsonNode acknowledged = await().until(chat::take, bodies -> !bodies.isEmpty()).get(0);
    triage(console, "", "resolve", id, "");
    JsonNode resolved = await().until(chat::take, bodies -> !bodies.isEmpty()).get(0);

    assertThat(acknowledged.toString()).contains("Acknowledged: x of c.t", "Note: Reloading");
    assertThat(resolved.toString()).contains("Resolved: x of c.t");
    String link = URI.create(resolved.findValue("url").asText()).getFragment();
    assertThat(get(console, "", "api/" + link.replace("incident=", "incident?id=")))
        .startsWith("200");
    assertThat(warnings).isEmpty();
  }

  @Test
  void itSharesTheServersUsersCertificateAndAuditLog() throws Exception {
    store("mine/t__checks", CHECK, "(1, 'x', 'FAIL', 'It holds 4711.')");
    TestCertificate certificate = TestCertificate.create(scratch, "EC");
    trust(certificate.certificate());
    URI console =
        start(
            withUsers(Optional.of(new TlsFiles(certificate.certificate(), certificate.key()))),
            true);

    assertThat(console.getScheme()).isEqualTo("https");
    assertThat(get(console, "", "api/incidents")).startsWith("401");
    String all = signIn(console, "all");
    String blind = signIn(console, "blind");
    String id = firstId(console, all);
    assertThat(triage(console, blind, "resolve", id, ""))
        .startsWith("403")
        .contains("You may not triage");
    assertThat(triage(console, all, "delete", id, ""))
        .startsWith("400")
        .contains("The action must be");
    assertThat(triage(console, all, "note", id, "x".repeat(200_000))).startsWith("413");
    assertThat(triage(console, all, "note", id, "Still 4711")).startsWith("200");

    await().until(() -> get(console, all, "api/incident?id=" + id).contains("Still 4711"));
    assertThat(get(console, blind, "api/incident?id=" + id))
        .contains("\"NOTE\"")
        .doesNotContain("4711.", "Still");
    assertThat(Files.readString(scratch.resolve("audit.jsonl")))
        .contains(
            "\"event\":\"sign_in\",\"outcome\":\"ok\",\"user\":\"blind\"",
            "\"event\":\"query\",\"outcome\":\"ok\",\"user\":\"blind\"",
            "\"call\":\"POST /api/triage\"",
            "\"action\":\"note\",\"incident_ids\":[\"" + id + "\"]")
        .doesNotContain("Still", PASSWORD);

    assertThat(
            secchi("user", "add", "all", "--users", scratch.resolve("users.json"), "--no-triage")
                .out())
        .contains("(was: all connectors; triage)");
    await().until(() -> triage(console, all, "note", id, "Again").startsWith("403"));
  }

  @Test
  void aReferenceAReconciliationAndAQueryEachLinkATableToItsUpstream() throws Exception {
    for (String table : List.of("raw/source", "c/child", "c/copy", "c/report")) {
      Path file = lake.root().resolve("providers/" + table + "/0.parquet");
      Files.createDirectories(file.getParent());
      try (DuckDBConnection writer = DuckDb.inMemory(Map.of())) {
        DuckDb.execute(
            writer,
            "COPY (SELECT %s AS id FROM range(2)) TO %s"
                .formatted(SqlText.literal(table), SqlText.literal(file.toString())));
      }
    }
    Path taps = Files.createDirectories(lake.root().resolve("taps"));
    Files.writeString(taps.resolve("raw.yml"), "tables: {source: {roles: {businessKey: id}}}");
    Files.writeString(
        taps.resolve("c.yml"),
        """
        tables:
          copy:
            checks:
              reconciliation: [{name: same, with: raw.source, key: [id]}]
              failing_rows: [{name: looks_downstream, sql: FROM child}]
          child: {checks: {referential_integrity: [{column: id, references: {table: copy, column: id}}]}}
          report: {checks: {failing_rows: [{name: none, sql: FROM child}]}}
        """);
    secchi("measure", "--lake", lake.root());

    JsonNode view = json(get(start(ServerSettings.local(0), false), "", "api/incidents"));

    assertThat(view.path("links"))
        .extracting(
            link -> link.path("table_name").asText(),
            link -> link.path("upstream_table_name").asText())
        .containsExactly(tuple("child", "copy"), tuple("copy", "source"), tuple("report", "child"));
  }

  @Test
  void twoReplicasThatTriageAtOnceLoseNoChange() throws Exception {
    store("c/t__checks", CHECK, "(1, 'x', 'FAIL', 'Bad.')");
    List<URI> replicas =
        List.of(start(ServerSettings.local(0), true), start(ServerSettings.local(0), true));
    String id = firstId(replicas.get(0), "");
    List<String> actions =
        List.of("acknowledge", "note", "note", "assign", "note", "note", "note", "note");

    ExecutorService people = Executors.newFixedThreadPool(actions.size());
    running.push(people::shutdown);
    List<Callable<String>> changes =
        IntStream.range(0, actions.size())
            .<Callable<String>>mapToObj(
                n -> () -> triage(replicas.get(n % 2), "", actions.get(n), id, "note " + n))
            .toList();
    for (Future<String> change : people.invokeAll(changes)) {
      assertThat(change.get()).startsWith("200");
    }

    for (URI replica : replicas) {
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> {
                JsonNode view = json(get(replica, "", "api/incident?id=" + id));
                assertThat(view.path("actions").findValuesAsText("note"))
                    .doesNotHaveDuplicates()
                    .hasSameSizeAs(actions);
                assertThat(view.at("/incidents/0/state").asText()).isEqualTo("ACKNOWLEDGED");
                assertThat(view.at("/incidents/0/assignee").asText()).isEqualTo("team");
              });
    }
  }

  private List<String> tour(URI console, String cookie, String hidden) throws Exception {
    return List.of(
        get(console, cookie, "api/incidents?ended"),
        get(console, cookie, "api/tables"),
        get(console, cookie, "api/table?connector=mine&table=t"),
        get(console, cookie, "api/table?connector=other&table=t"),
        get(console, cookie, "api/incident?id=" + hidden),
        triage(console, cookie, "resolve", hidden, ""));
  }

  private ServerSettings withUsers(Optional<TlsFiles> tls) {
    Path users = scratch.resolve("users.json");
    Optional<Set<String>> mine = Optional.of(Set.of("mine"));
    new UsersFile(users)
        .edit(
            all -> {
              all.put(
                  "all", new User("all", HASH, new Grants(Optional.empty(), true, false), true));
              all.put("limited", new User("limited", HASH, new Grants(mine, true, false), true));
              return all.put("blind", new User("blind", HASH, new Grants(mine, false, false)));
            });
    return new ServerSettings(
        "127.0.0.1",
        0,
        false,
        new AuthSettings(Optional.of(users), Optional.empty(), Duration.ofHours(1)),
        tls,
        ServerLimits.DEFAULT,
        Optional.empty(),
        Optional.of(scratch.resolve("audit.jsonl")));
  }

  private URI start(ServerSettings settings, boolean allowTriage) {
    BufferAllocator memory = keep(new RootAllocator());
    QueryEngine engine =
        keep(
            QueryEngine.open(
                lake.lake(), EngineSettings.preloading(scratch.resolve("cache")), memory));
    SecchiServer server = keep(SecchiServer.start(engine, settings, memory));
    ChangeAlerts alerts =
        keep(
            new ChangeAlerts(
                lake.lake(), () -> ConfigFolder.of(lake.lake()), environment, warnings::add));
    return keep(new EngineConsole(lake.lake(), engine, memory, alerts::changed)
            .start(server, 0, allowTriage))
        .uri();
  }

  private <T extends AutoCloseable> T keep(T resource) {
    running.push(resource);
    return resource;
  }

  private void trust(Path certificate) throws Exception {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    try (InputStream pem = Files.newInputStream(certificate)) {
      store.setCertificateEntry(
          "server", CertificateFactory.getInstance("X.509").generateCertificate(pem));
    }
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    client = HttpClient.newBuilder().sslContext(context).build();
  }

  /** Returns the cookie. */
  private String signIn(URI console, String user) throws Exception {
    String secret = Base64.getEncoder().encodeToString((user + ":" + PASSWORD).getBytes(UTF_8));
    HttpRequest.Builder request =
        post(console.resolve("api/session"), "").header("Authorization", "Basic " + secret);
    String cookie = send(request).headers().firstValue("Set-Cookie").orElseThrow();
    assertThat(cookie).contains("HttpOnly", "SameSite=Strict");
    assertThat(cookie.contains("Secure")).isEqualTo(console.getScheme().equals("https"));
    return cookie.substring(0, cookie.indexOf(';'));
  }

  private String firstId(URI console, String cookie) throws Exception {
    return json(get(console, cookie, "api/incidents")).at("/incidents/0/id").asText();
  }

  private String triage(URI console, String cookie, String action, String id, String note)
      throws Exception {
    String assignee = action.equals("assign") ? "team" : "";
    String body =
        Json.textOf(
            Map.of("action", action, "ids", List.of(id), "note", note, "assignee", assignee));
    return describe(send(post(console.resolve("api/triage"), body).header("Cookie", cookie)));
  }

  private String get(URI console, String cookie, String path) throws Exception {
    return describe(send(HttpRequest.newBuilder(console.resolve(path)).header("Cookie", cookie)));
  }

  private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private static HttpRequest.Builder post(URI address, String body) {
    return HttpRequest.newBuilder(address)
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(body));
  }

  /** The status, the entity tag and the body. */
  private static String describe(HttpResponse<String> response) {
    return response.statusCode()
        + " "
        + response.headers().allValues("ETag")
        + " "
        + response.body();
  }

  private static JsonNode json(String described) throws IOException {
    return Json.MAPPER.readTree(described.substring(described.indexOf('{')));
  }
}
