package io.secchi.server;

import io.secchi.server.access.AccessSettings;
import io.secchi.server.transport.TlsFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The settings of a loopback server, with what a test wants otherwise. */
final class TestSettings {
  private Optional<Path> users = Optional.empty();
  private Optional<Path> signingKey = Optional.empty();
  private Optional<TlsFiles> tls = Optional.empty();
  private Optional<Path> auditLog = Optional.empty();
  private Optional<Integer> adminPort = Optional.empty();
  private int connections = ServerLimits.DEFAULT.connections();
  private int calls = ServerLimits.DEFAULT.calls();
  private Duration clientPatience = ServerLimits.DEFAULT.clientPatience();
  private Duration shutdownGrace = ServerLimits.DEFAULT.shutdownGrace();

  TestSettings users(Path file) {
    users = Optional.of(file);
    return this;
  }

  TestSettings signingKey(Path file) {
    signingKey = Optional.of(file);
    return this;
  }

  TestSettings tls(TlsFiles files) {
    tls = Optional.of(files);
    return this;
  }

  TestSettings watched(Path log) {
    auditLog = Optional.of(log);
    adminPort = Optional.of(0);
    return this;
  }

  TestSettings connections(int limit) {
    connections = limit;
    return this;
  }

  TestSettings calls(int limit) {
    calls = limit;
    return this;
  }

  TestSettings clientPatience(Duration time) {
    clientPatience = time;
    return this;
  }

  TestSettings shutdownGrace(Duration time) {
    shutdownGrace = time;
    return this;
  }

  AccessSettings access() {
    return new AccessSettings(users, signingKey, AccessSettings.OPEN.tokenLifetime());
  }

  ServerSettings build() {
    ServerLimits limits =
        new ServerLimits(
            connections,
            calls,
            ServerLimits.DEFAULT.parameterRows(),
            ServerLimits.DEFAULT.parameterBytes(),
            clientPatience,
            shutdownGrace);
    return new ServerSettings("127.0.0.1", 0, false, access(), tls, limits, adminPort, auditLog);
  }
}
