package io.secchi.server.flight;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.grpc.Status;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.fuzz.FuzzTestBase;
import io.secchi.catalog.lake.Lake;
import io.secchi.server.SecchiServer;
import io.secchi.server.auth.Authenticator;
import io.secchi.server.auth.TestUsers;
import io.secchi.server.auth.TicketSigner;
import io.secchi.sql.EngineSettings;
import io.secchi.sql.QueryEngine;
import io.secchi.sql.cache.CacheSettings;
import io.secchi.sql.request.Query;
import io.secchi.sql.request.QueryArgument;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.request.Session;
import io.secchi.sql.request.SessionSettings;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/**
 * Tokens, tickets and handles, sent to a loopback server. An input's first byte says what the rest
 * is. Some are signed first, since a server without a key cannot tell a forged signature.
 */
class CredentialsFuzzTest extends FuzzTestBase {
  private static final String USER = "analyst";

  private Authenticator authenticator;
  private String token;
  private RawCalls calls;

  @Override
  protected void prepare(Path scratch) throws Exception {
    TestSettings settings =
        new TestSettings().users(TestUsers.write(scratch.resolve("users")).path());
    authenticator = Authenticator.of(settings.auth(), InstantSource.system());
    token = TestUsers.bearer(authenticator, USER);
    Files.createDirectories(scratch.resolve("lake/providers_quality"));
    BufferAllocator memory = keep(new RootAllocator());
    QueryEngine engine =
        keep(
            QueryEngine.open(
                Lake.open(scratch.resolve("lake").toString()),
                new EngineSettings(
                    new CacheSettings(scratch.resolve("cache"), Duration.ofHours(1), true),
                    QueryLimits.DEFAULT.withQueryTime(Duration.ofSeconds(10)),
                    false),
                memory));
    calls = keep(new RawCalls(keep(SecchiServer.start(engine, settings.build(), memory))));
  }

  @Override
  protected void accept(byte[] input) {
    if (input.length == 0) {
      return;
    }
    ByteString rest = ByteString.copyFrom(input).substring(1);
    switch (input[0] & 7) {
      case 0 -> requireNoEntry(rest.toString(ISO_8859_1));
      case 1 -> requireNoEntry(spliced(token, rest.toString(ISO_8859_1)));
      case 2 -> assertThat(fetch(rest).getDescription()).contains("gave out to you");
      case 3 -> requireNoFault(fetch(sign(TicketSigner.Kind.TICKET, rest)));
      case 4 -> requireNoFault(plan(sign(TicketSigner.Kind.HANDLE, rest)));
      default -> requireNoFault(fetch(sign(TicketSigner.Kind.TICKET, ticketFor(rest))));
    }
  }

  @Override
  protected List<byte[]> seeds() {
    ByteString handle =
        new StatementHandle(
                "1",
                new Query("SELECT ?", List.of(List.of(new QueryArgument("7")))),
                List.of("$1"),
                SessionSettings.DEFAULT,
                new ClientResultFormat(true, Session.TypeSet.ARROW),
                false)
            .encode();
    return List.of(
        seed(0, ByteString.copyFromUtf8("Bearer eyJhbGciOiJub25lIn0.eyJzdWIiOiJyb290In0.")),
        seed(0, ByteString.copyFromUtf8(TestUsers.basic(USER, "guess"))),
        seed(1, ByteString.copyFromUtf8("@A")),
        seed(2, ticketFor(handle)),
        seed(3, ticketFor(handle)),
        seed(3, pack(FlightSql.CommandGetSqlInfo.newBuilder().addInfo(0).build())),
        seed(3, pack(FlightSql.CommandGetXdbcTypeInfo.newBuilder().setDataType(4).build())),
        seed(
            3,
            pack(
                FlightSql.CommandGetTables.newBuilder()
                    .setTableNameFilterPattern("q\\_%")
                    .build())),
        seed(4, handle),
        seed(5, handle));
  }

  @Override
  protected List<String> words() {
    return List.of("null", "[]", "[[]]", "[null]", "{}", "\"\"", "JDBC", "\\ud800", "\\u0000");
  }

  @Override
  protected String guides() {
    return "io.secchi.server.**";
  }

  @Override
  protected int runs() {
    return 200;
  }

  private void requireNoEntry(String header) {
    authenticator.claimedUser(header).ifPresent(name -> assertThat(name).isIn(USER, "root"));
    // A password is only parsed, since hashing it would take all the time.
    if (header.regionMatches(true, 0, "Basic ", 0, 6)) {
      return;
    }
    try {
      authenticator.authenticate(header, InetAddress.getLoopbackAddress());
      assertThat(header.strip()).as("was let in").endsWith(token.substring("Bearer".length() + 1));
    } catch (SecchiException e) {
      assertThat(e.category()).isEqualTo(SecchiException.Category.UNAUTHENTICATED);
    }
  }

  /** The edit's first character is a place in the text, and the others overwrite it from there. */
  private static String spliced(String text, String edit) {
    int at = edit.isEmpty() ? 0 : Math.min(edit.charAt(0), text.length());
    String patch = edit.isEmpty() ? "" : edit.substring(1);
    return new StringBuilder(text).replace(at, at + patch.length(), patch).toString();
  }

  private static void requireNoFault(Status status) {
    assertThat(status.getCode())
        .as("%s", status)
        .isIn(
            Status.Code.OK,
            Status.Code.INVALID_ARGUMENT,
            Status.Code.NOT_FOUND,
            Status.Code.RESOURCE_EXHAUSTED,
            Status.Code.UNIMPLEMENTED);
  }

  private Status fetch(ByteString ticket) {
    return calls
        .start("DoGet", token)
        .finish(Flight.Ticket.newBuilder().setTicket(ticket).build().toByteArray());
  }

  private Status plan(ByteString handle) {
    Message command =
        FlightSql.CommandPreparedStatementQuery.newBuilder()
            .setPreparedStatementHandle(handle)
            .build();
    return calls
        .start("GetFlightInfo", token)
        .finish(
            Flight.FlightDescriptor.newBuilder()
                .setType(Flight.FlightDescriptor.DescriptorType.CMD)
                .setCmd(pack(command))
                .build()
                .toByteArray());
  }

  private ByteString sign(TicketSigner.Kind kind, ByteString content) {
    return ByteString.copyFrom(
        authenticator.ticketSigner().sign(kind, USER, content.toByteArray()));
  }

  private static ByteString ticketFor(ByteString handle) {
    return pack(FlightSql.TicketStatementQuery.newBuilder().setStatementHandle(handle).build());
  }

  private static ByteString pack(Message message) {
    return Any.pack(message).toByteString();
  }

  private static byte[] seed(int kind, ByteString rest) {
    return ByteString.copyFrom(new byte[] {(byte) kind}).concat(rest).toByteArray();
  }
}
