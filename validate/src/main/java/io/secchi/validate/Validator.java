package io.secchi.validate;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.catalog.storage.s3.S3Settings;
import io.secchi.engine.Condition;
import io.secchi.engine.SchemaChangedException;
import io.secchi.engine.ValidationBatch;
import io.secchi.engine.ValidationEngine;
import io.secchi.rules.EvaluationContext;
import io.secchi.table.LocalPath;
import io.secchi.table.Location;
import io.secchi.table.TableSchema;
import io.secchi.table.TableSnapshot;
import io.secchi.validate.pipeline.InputLocator;
import io.secchi.validate.pipeline.Pipeline;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One run of {@code secchi validate}.
 *
 * @param warnings told what a person should know of how the input was read
 */
public record Validator(ValidationRequest request, Consumer<String> warnings) {
  /**
   * Judges the input, and writes the outputs.
   *
   * @param engine stays the caller's to close
   * @throws SecchiException if there is no verdict, and then no manifest is left
   */
  public ValidationSummary run(ValidationEngine engine) {
    OutputFolder folder = new OutputFolder(request.output());
    try {
      folder.spare(new LocalPath(request.pipeline()));
      request
          .input()
          .map(typed -> InputLocator.locate(typed, S3Settings.UNSTATED))
          .ifPresent(folder::spare);
      Pipeline pipeline = Pipeline.read(request.pipeline(), request.limit());
      InputLocator locator = new InputLocator(pipeline);
      TableSnapshot files = locator.find(request.input());
      folder.spare(files);
      pipeline.referenced().files().forEach(written -> folder.spare(locator.resolve(written)));
      folder.clear();

      if (request.trustsStatistics() && !request.usesStatistics()) {
        warnings.accept(
            "Full mode reads every row, so it does not use the statistics. Choose --mode report or failures-only.");
      }
      try (ValidationInput input =
          ValidationInput.read(pipeline, files, request.usesStatistics(), warnings)) {
        for (PartlyMissingColumn gap : input.unreportedMissing(pipeline.referenced().columns())) {
          warnings.accept(gap.describe() + " The rules read it as NULL in that file.");
        }
        ValidationSummary summary = judge(pipeline, input, engine, folder);
        folder.complete(summary, files);
        return summary;
      }
    } catch (RuntimeException | Error e) {
      folder.abandon(e, request.input().isPresent());
      throw e;
    }
  }

  private ValidationSummary judge(
      Pipeline pipeline, ValidationInput input, ValidationEngine engine, OutputFolder folder) {
    Instant now = Instant.now();
    try (ValidationBatch batch = input.open(engine);
        ReferenceFiles references = new ReferenceFiles(pipeline, input, engine, warnings)) {
      return SchemaChangedException.retrying(
          () -> {
            TableSchema schema = batch.relation().schema();
            EvaluationContext scope =
                new EvaluationContext(schema, ZoneOffset.UTC, now, Condition.always(), references);
            RuleEvaluation evaluation =
                new RuleEvaluation(pipeline, input, batch, scope, request.mode());
            input
                .text()
                .ifPresent(text -> new CellWarnings(text, batch, warnings).give(evaluation));
            if (request.mode() != ValidationRequest.Mode.REPORT) {
              folder.write(OutputFolder.INVALID, file -> evaluation.write(file, true));
            }
            if (request.mode() == ValidationRequest.Mode.FULL) {
              folder.write(OutputFolder.VALID, file -> evaluation.write(file, false));
            }
            Stream.concat(Stream.of(input.files()), references.files().stream())
                .forEach(this::requireUnchanged);
            return evaluation.summary(request);
          });
    }
  }

  /** The outputs may lie below a prefix, and are no part of its load. */
  private void requireUnchanged(TableSnapshot files) {
    Predicate<StoredFile> isOutput =
        file ->
            List.of(OutputFolder.VALID, OutputFolder.INVALID).contains(file.name())
                && request.output().holds(Location.in(files.storage(), file.path()));
    if (files.change(isOutput) != TableSnapshot.Change.NONE) {
      throw SecchiException.unreadable(
          "%s changed while it was read. Validate it again when it is completely written."
              .formatted(files.root().isEmpty() ? "The input" : files.root()));
    }
  }
}
