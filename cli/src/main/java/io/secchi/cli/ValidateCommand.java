package io.secchi.cli;

import io.secchi.catalog.storage.s3.S3Settings;
import io.secchi.engine.ValidationEngine;
import io.secchi.engine.duckdb.DuckDbValidationEngine;
import io.secchi.validate.ValidationRequest;
import io.secchi.validate.ValidationSummary;
import io.secchi.validate.Validator;
import io.secchi.validate.pipeline.InputLocator;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "validate",
    description = {
      "Run a pipeline's rules over every row of Parquet, CSV or JSON Lines files, and sort the rows into valid and invalid.",
      "Exits 0 if no rule of level error failed, 1 if one did, and 2 if the pipeline is wrong or a file cannot be read."
    },
    footer = {
      "%nExample:",
      "  secchi validate -p examples/parquet-schema.yml -i input.parquet -o results/"
    })
final class ValidateCommand extends Subcommand implements Callable<Integer> {
  enum Statistics {
    OFF,
    TRUSTED
  }

  @Mixin PipelineFileOptions options;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      description = "Where the rows, summary.json and manifest.json go.")
  String output;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description =
          "Which rows to write: full for all, failures-only, or report for none. Default: full.")
  ValidationRequest.Mode mode = ValidationRequest.Mode.FULL;

  @Option(
      names = "--parquet-stats",
      paramLabel = "TRUST",
      description =
          "off, or trusted to let footer statistics settle rules outside full mode. Default: off.")
  Statistics statistics = Statistics.OFF;

  @Override
  public Integer call() {

    ValidationRequest request =
        new ValidationRequest(
            options.pipeline,
            options.size.limit(),
            options.input(),
            InputLocator.locate(output, S3Settings.UNSTATED),
            mode,
            statistics == Statistics.TRUSTED);
    Consumer<String> warnings = warning -> RunPrinter.warn(err(), "warning: " + warning);
    try (ValidationEngine engine = new DuckDbValidationEngine()) {
      ValidationSummary summary = new Validator(request, warnings).run(engine);
      summary.lines().forEach(out()::println);
      return summary.passed() ? 0 : PipelineFileOptions.FAILED;
    }
  }
}
