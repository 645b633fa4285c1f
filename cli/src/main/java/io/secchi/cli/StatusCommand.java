package io.secchi.cli;

import io.secchi.report.LakeOverview;
import io.secchi.report.StatusText;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Print what is wrong now, worst first.",
    footer = {
      "%nExamples:",
      "  secchi status --lake /data/lake",
      "  secchi status --server grpc://127.0.0.1:32010 --all google"
    })
final class StatusCommand extends Subcommand implements Runnable {
  @Mixin LakeOrServerOptions sourceOptions;

  @Option(names = "--all", description = "Print every finding, however long the lists are.")
  boolean all;

  @Mixin TableFilterOption tables;

  @Override
  public void run() {
    LakeOverview state =
        sourceOptions.readCurrentState(lake -> LakeOverview.read(lake, tables::among));
    new StatusText(out(), Instant.now(), Ansi.AUTO.enabled(), all).print(state);
  }
}
