package io.secchi.cli;

import static java.util.Objects.requireNonNull;

import io.secchi.catalog.lake.Lake;
import io.secchi.cli.prompt.SqlSession;
import io.secchi.cli.remote.RemoteCatalog;
import io.secchi.cli.remote.RemoteServerSettings;
import io.secchi.report.QueryFunction;
import io.secchi.sql.EngineSettings;
import io.secchi.sql.QueryEngine;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** The options of the commands that ask either a lake or a running server. */
final class LakeOrServerOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(names = "--lake", paramLabel = "DIR", description = "Read this lake, with no server.")
  @Nullable String lake;

  @Option(
      names = "--server",
      paramLabel = "URI",
      description = "Ask this server, such as grpc://127.0.0.1:32010 or grpc+tls://HOST:PORT.")
  @Nullable String server;

  @Mixin SignInOptions signInOptions;

  @Mixin CacheOptions cacheOptions;

  /** The lake or the server, for a person. */
  String describe() {
    return readsLake()
        ? Lake.open(requireNonNull(lake)).toString()
        : RemoteServerSettings.parse(requireNonNull(server)).toString();
  }

  void use(boolean skipUnreadable, Consumer<SqlSession> work) {
    try (BufferAllocator memory = new RootAllocator()) {
      if (readsLake()) {
        refuseSignIn();
        Lake opened = Lake.open(requireNonNull(lake));
        EngineSettings settings = cacheOptions.onDemand(opened, skipUnreadable);
        try (QueryEngine engine = QueryEngine.open(opened, settings, memory)) {
          work.accept(new LocalSession(engine, memory));
        }
      } else {
        try (RemoteCatalog remote = connect(skipUnreadable, memory)) {
          work.accept(remote);
        }
      }
    }
  }

  /** For a reader that asks only about the current state, the health and the problems. */
  <T> T readCurrentState(Function<QueryFunction, T> reader) {
    try (BufferAllocator memory = new RootAllocator()) {
      if (readsLake()) {
        refuseSignIn();
        return cacheOptions.readCurrentState(
            Lake.open(requireNonNull(lake)), memory, state -> reader.apply(state::query));
      }
      try (RemoteCatalog remote = connect(/* skipUnreadable= */ true, memory)) {
        return reader.apply(remote);
      }
    }
  }

  private RemoteCatalog connect(boolean skipUnreadable, BufferAllocator memory) {
    RemoteServerSettings settings =
        signInOptions.settings(requireNonNull(server), EnvironmentDefaults.of(command));
    return new RemoteCatalog(settings, skipUnreadable, memory);
  }

  /** Someone who names a user would take the answer for what that user sees. */
  private void refuseSignIn() {
    for (String option : SignInOptions.NAMES) {
      if (command.commandLine().getParseResult().hasMatchedOption(option)) {
        throw new ParameterException(
            command.commandLine(), option + " is for --server. A lake is read whole, by no user.");
      }
    }
  }

  private boolean readsLake() {
    // An option that was typed wins over the other one's variable.
    ParseResult typed = command.commandLine().getParseResult();
    if (typed.hasMatchedOption("--lake") != typed.hasMatchedOption("--server")) {
      return typed.hasMatchedOption("--lake");
    }
    if ((lake == null) == (server == null)) {
      throw new ParameterException(command.commandLine(), "Give either --lake or --server.");
    }
    return lake != null;
  }
}
