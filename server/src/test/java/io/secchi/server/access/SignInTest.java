package io.secchi.server.access;

import static io.secchi.server.access.TestUsers.PASSWORD;
import static io.secchi.server.access.TestUsers.basic;
import static io.secchi.server.access.TestUsers.bearer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secchi.catalog.SecchiException;
import io.secchi.sql.request.Grants;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignInTest {
  private static final InetAddress HERE = InetAddress.getLoopbackAddress();

  @TempDir Path folder;
  private Instant now = Instant.parse("2026-03-01T12:00:00Z");
  private UsersFile file;
  private Access access;

  @BeforeEach
  void start() {
    file = TestUsers.write(folder.resolve("users"));
    access = restart(Optional.empty());
  }

  @Test
  void aTokenSurvivesARestartAndThenExpires() throws IOException {
    String token = bearer(access, "analyst");

    now = now.plusSeconds(3599);
    assertThat(restart(Optional.empty()).admit(token, HERE).user()).isEqualTo("analyst");
    now = now.plusSeconds(1);
    assertRefused(token, "expired");
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(folder.resolve("users.key"))))
        .isEqualTo("rw-------");
  }

  @Test
  void aTokenFollowsItsUsersGrantsAndDiesWithTheirPassword() {
    String token = bearer(access, "root");

    TestUsers.put(file, "root", TestUsers.GOOGLE);
    assertThat(access.admit(token, HERE).grants()).isEqualTo(TestUsers.GOOGLE);

    file.edit(users -> users.put("root", new User("root", PasswordHash.of("new"), Grants.ALL)));
    assertRefused(token, "new password");
    assertRefused(basic("root", PASSWORD), "is wrong");
    assertThat(access.admit(basic("root", "new"), HERE).token()).isPresent();
  }

  @Test
  void noCharacterOfATokenCanBeChanged() {
    String token = bearer(access, "analyst");
    for (int at = "Bearer ".length(); at < token.length(); at++) {
      // The neighbour in the alphabet differs in the bits that the last character does not use.
      char other = (char) (token.charAt(at) + 1);
      assertRefused(token.substring(0, at) + other + token.substring(at + 1), "altered");
    }
    String unsigned =
        "Bearer eyJhbGciOiJub25lIn0"
            + token.substring(token.indexOf('.'), token.lastIndexOf('.') + 1);
    assertRefused(unsigned, "altered");
  }

  @Test
  void aKeyIsTheSameHoweverItsFileEndsAndMustBeLongEnough() throws IOException {
    Path key = Files.writeString(folder.resolve("shared"), "k".repeat(32));
    String token = bearer(restart(Optional.of(key)), "analyst");

    Files.writeString(key, "\uFEFF" + "k".repeat(32) + "\r\n");
    assertThat(restart(Optional.of(key)).admit(token, HERE).user()).isEqualTo("analyst");
    assertRefused(token, "another signing key");
    Files.writeString(key, "k".repeat(31) + "\n");
    assertThatThrownBy(() -> restart(Optional.of(key))).hasMessageContaining("must have 32");
    assertThatThrownBy(() -> restart(Optional.of(folder.resolve("typo"))))
        .hasMessageContaining("typo: no such file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"analyst", "nobody"})
  void wrongPasswordsAreSlowedAlikeWhetherOrNotTheUserExists(String name) {
    for (int attempt = 0; attempt < 5; attempt++) {
      assertRefused(basic(name, "guess"), "The user name or the password is wrong.");
    }
    assertRefused(basic(name, PASSWORD), "Try again in 1 s.");
    now = now.plusSeconds(1);
    assertRefused(basic(name, "guess"), "The user name or the password is wrong.");
    assertRefused(basic(name, PASSWORD), "Try again in 2 s.");
  }

  @Test
  void aStrangersGuessesKeepNoOneOutElsewhereOrForLong() throws UnknownHostException {
    String token = bearer(access, "analyst");
    for (int attempt = 0; attempt < 5; attempt++) {
      assertRefused(basic("analyst", "guess"), "is wrong");
    }

    assertThat(access.admit(token, HERE).user()).isEqualTo("analyst");
    assertThat(access.admit(basic("root", PASSWORD), HERE).user()).isEqualTo("root");
    assertThat(access.admit(basic("analyst", PASSWORD), InetAddress.getByName("127.0.0.2")).user())
        .isEqualTo("analyst");
    now = now.plusSeconds(1);
    assertThat(access.admit(basic("analyst", PASSWORD), HERE).user()).isEqualTo("analyst");
  }

  @Test
  void theWaitStopsAtAMinuteAndOnlySoManyGuessersAreRemembered() {
    WrongPasswords wrong = new WrongPasswords(() -> now);
    IntStream.range(0, 100).forEach(unused -> wrong.add("a", "analyst"));
    assertThatThrownBy(() -> wrong.requireWaitOver("a", "analyst")).hasMessageContaining("in 60 s");

    IntStream.range(0, 10_000).forEach(name -> wrong.add("a", "u" + name));

    wrong.requireWaitOver("a", "analyst");
  }

  @Test
  void oneAddressCannotFillTheLineOfSignIns() {
    SignInLines lines = new SignInLines();
    CompletableFuture<Boolean> slowHash = new CompletableFuture<>();
    List<CompletableFuture<Boolean>> flood =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> lines.inTurn("flood", slowHash::join),
                        task -> new Thread(task).start()))
            .limit(SignInLines.PLACES / 2 + 1)
            .toList();

    assertThatThrownBy(CompletableFuture.anyOf(flood.toArray(CompletableFuture[]::new))::join)
        .hasMessageContaining("limit of waiting sign-ins");
    assertThat(lines.inTurn("elsewhere", () -> true)).isTrue();
    slowHash.complete(true);
  }

  @Test
  void whileTheUsersFileIsBrokenOrGoneNoOneGetsIn() throws IOException {
    String token = bearer(access, "analyst");
    String text = Files.readString(file.path());

    Files.writeString(file.path(), text.substring(0, 100));
    assertRefused(token, "cannot use its users file");
    Files.delete(file.path());
    assertRefused(basic("analyst", PASSWORD), "cannot use its users file");
    assertThat(access.isReady()).isFalse();
    assertThatThrownBy(() -> restart(Optional.empty())).hasMessageContaining("secchi user add");

    Files.writeString(file.path(), text);
    assertThat(access.admit(token, HERE).user()).isEqualTo("analyst");
  }

  private Access restart(Optional<Path> key) {
    return Access.of(
        new AccessSettings(Optional.of(file.path()), key, Duration.ofHours(1)), () -> now);
  }

  private void assertRefused(String authorization, String message) {
    assertThatThrownBy(() -> access.admit(authorization, HERE))
        .isInstanceOf(SecchiException.class)
        .hasMessageContaining(message);
  }
}
