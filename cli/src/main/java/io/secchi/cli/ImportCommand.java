package io.secchi.cli;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TerminalText;
import io.secchi.catalog.text.MessageText;
import io.secchi.dbt.DbtImporter;
import io.secchi.dbt.ImportedConfig;
import io.secchi.dbt.Manifest;
import io.secchi.engine.duckdb.DuckDbEngine;
import io.secchi.measure.config.TableSelector;
import io.secchi.table.Location;
import io.secchi.table.TableContainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = "Write a config from the tests of another tool.",
    synopsisSubcommandLabel = "TOOL",
    subcommands = ImportCommand.Dbt.class,
    footer = {"%nExample:", ImportCommand.EXAMPLE})
final class ImportCommand {
  static final String EXAMPLE =
      "  secchi import dbt target/manifest.json --from /data/warehouse -o /data/lake/taps/shop.yml";

  @Command(
      name = "dbt",
      description = {
        "Write a config from a dbt project's tests, source freshness and owners.",
        "Each test that is not carried over is listed with the reason, and also in the config."
      },
      footer = {"%nExample:", EXAMPLE})
  static final class Dbt extends Subcommand implements Runnable {
    private static final Pattern CONFIG_NAME = Pattern.compile("(?i)(.+)\\.ya?ml");

    @Parameters(
        paramLabel = "MANIFEST",
        description = "The target/manifest.json that \"dbt compile\" has written.")
    Path file;

    @Option(
        names = "--from",
        paramLabel = "DIR",
        description =
            "The folder or Iceberg REST catalog that holds the project's tables. Default: the lake's providers/<connector>.")
    @Nullable String from;

    @Option(
        names = {"-o", "--output"},
        paramLabel = "FILE",
        description =
            "The config to write, which must be new, and whose name is the connector's. Default: standard output, for a connector named after the project.")
    @Nullable String output;

    @Override
    public void run() {
      Manifest manifest = Manifest.read(file);
      Optional<Location> target = Optional.ofNullable(output).map(Location::of);
      String connector = connector(manifest, target);
      ImportedConfig config;
      try (DuckDbEngine parser = new DuckDbEngine()) {
        config =
            DbtImporter.run(
                manifest, connector, Optional.ofNullable(from).map(this::locate), parser::tablesOf);
      }
      target.ifPresentOrElse(place -> write(place, config), () -> out().print(config.yaml()));
      out().flush();
      config.listing().forEach(err()::println);
      err()
          .printf(
              "Carried over %s%s.%n",
              MessageText.share(
                  config.carried(), config.carried() + config.omitted().size(), "test"),
              target.map(place -> " to " + place).orElse(""));
      if (!manifest.adapter().equals("duckdb")) {
        err()
            .printf(
                "The project's own SQL was written for %s, and DuckDB will run it. Review it.%n",
                TerminalText.line(manifest.adapter()));
      }
    }

    private String connector(Manifest manifest, Optional<Location> target) {
      if (target.isEmpty()) {
        return manifest
            .project()
            .filter(TableSelector::canNameAConnector)
            .orElseThrow(
                () -> usageError("The project gives no name for a connector. Add -o NAME.yml"));
      }
      Matcher name = CONFIG_NAME.matcher(target.get().name());
      if (!name.matches() || !TableSelector.canNameAConnector(name.group(1))) {
        throw usageError(
            "-o takes a file that is named after a connector, such as taps/shop.yml, and not "
                + target.get().name());
      }
      return name.group(1);
    }

    private TableContainer locate(String typed) {
      if (typed.isBlank()) {
        throw usageError("--from takes a folder");
      }
      TableContainer tables = TableContainer.of(typed, Location::of, environment());
      if (!tables.exists()) {
        throw SecchiException.notFound("The folder %s does not exist.".formatted(tables));
      }
      return tables;
    }

    /** A config that exists may have masks and checks of its own. */
    private static void write(Location target, ImportedConfig config) {
      try {
        if (!target
            .storage()
            .putIfAbsent(target.path(), scratch -> Files.writeString(scratch, config.yaml()))) {
          throw SecchiException.invalid(
              "%s exists, and is kept as it is. Write the new config to another folder, and compare the two."
                  .formatted(target));
        }
      } catch (IOException e) {
        throw SecchiException.unavailable("Cannot write " + target, e);
      }
    }
  }
}
