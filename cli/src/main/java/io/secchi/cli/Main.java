package io.secchi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.OutageException;
import io.secchi.measure.run.FailOn;
import io.secchi.sql.export.PasswordRedactor;
import io.secchi.table.Partition;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the command line, runs the command, and turns its end into an exit status. */
@Command(
    name = "secchi",
    description = "A data-quality catalog for Parquet, Delta Lake and Iceberg tables.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.VersionText.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    sortSynopsis = false,
    usageHelpAutoWidth = true,
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "%nExample:",
      "  secchi demo",
      "%nEach option also has a variable: --cache-dir is SECCHI_CACHE_DIR."
    })
public final class Main {
  /** The command could not do its work: wrong input, or a failure. */
  static final int ERROR = 2;

  /** In the order of the help. */
  static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          InitCommand.class,
          ImportCommand.class,
          MeasureCommand.class,
          FailuresCommand.class,
          StatusCommand.class,
          ReportCommand.class,
          SchemaCheckCommand.class,
          ValidateCommand.class,
          ServeCommand.class,
          UserCommand.class,
          QueryCommand.class,
          ExportCommand.class,
          IncidentCommand.class,
          NotifyCommand.class,
          AnomalyCommand.class,
          AnnotateCommand.class,
          RetireCommand.class,
          CompactCommand.class,
          VacuumCommand.class,
          CompletionCommand.class);

  static {
    // Picocli would search every jar for Groovy, and load JDBC for converters that no option needs.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
  }

  private Main() {}

  /** Runs a command on the standard streams, and returns its exit status. */
  static int run(String[] arguments) {
    // Not System.out, which would hide a closed pipe or a full disk.
    PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    return run(arguments, System.getenv(), out, err);
  }

  /** Runs a command to its end, and returns its exit status. */
  static int run(
      String[] arguments, Map<String, String> environment, PrintWriter out, PrintWriter err) {
    try {
      // SQL may start with "-- a comment".
      boolean commented =
          Arrays.stream(arguments).anyMatch(word -> word.startsWith("--") && word.contains("\n"));
      return commandLine(arguments)
          .setUnmatchedOptionsArePositionalParams(commented)
          .setOut(out)
          .setErr(err)
          .setExpandAtFiles(false)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .registerConverter(Duration.class, Converters::duration)
          .registerConverter(Instant.class, Converters::instant)
          .registerConverter(Partition.class, Converters::partition)
          .registerConverter(FailOn.class, Converters::failOn)
          .registerConverter(Path.class, Converters::localPath)
          .setDefaultValueProvider(new EnvironmentDefaults(environment))
          .setParameterExceptionHandler((error, unused) -> explainUsage(error, err))
          .setExecutionExceptionHandler((error, command, unused) -> explainFailure(error, err))
          .execute(arguments);
    } catch (VirtualMachineError | LinkageError e) {
      // Left to the JVM, these would exit with 1, which a gate takes for a verdict.
      return explainFailure(e, err);
    } finally {
      out.flush();
    }
  }

  /** Builds only the command that is named, since each one loads the libraries that it uses. */
  private static CommandLine commandLine(String[] arguments) {
    String first = arguments.length > 0 ? arguments[0] : "";
    List<Class<?>> named =
        COMMANDS.stream()
            // An annotation takes a millisecond to read.
            .filter(type -> type.getSimpleName().regionMatches(true, 0, first, 0, first.length()))
            .filter(type -> type.getAnnotation(Command.class).name().equals(first))
            .toList();
    return withCommands(named.isEmpty() ? COMMANDS : named);
  }

  static CommandLine withCommands(List<Class<?>> commands) {
    CommandLine line = new CommandLine(new Main());
    commands.forEach(line::addSubcommand);
    return line;
  }

  private static int explainUsage(ParameterException error, PrintWriter err) {
    CommandLine command = error.getCommandLine();
    if (!command.getSubcommands().isEmpty() && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(err);
      return ERROR;
    }
    // It quotes the words that it did not understand, and a database's address may be among them.
    err.println("secchi: " + PasswordRedactor.hide(String.valueOf(error.getMessage())));
    UnmatchedArgumentException.printSuggestions(error, err);
    err.println(
        "Run \""
            + command.getCommandSpec().qualifiedName()
            + " --help\" for the options and an example.");
    return ERROR;
  }

  private static int explainFailure(Throwable error, PrintWriter err) {
    if (error instanceof SecchiException || error instanceof OutageException) {
      err.println("secchi: " + error.getMessage());
    } else {
      err.println(
          "secchi: an unexpected error, which is a fault in Secchi. Please report it with this trace.");
      error.printStackTrace(err);
    }
    return ERROR;
  }

  static final class VersionText implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {EntryPoint.versionLine()};
    }
  }
}
