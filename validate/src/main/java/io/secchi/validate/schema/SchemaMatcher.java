package io.secchi.validate.schema;

import io.secchi.catalog.table.Checks.Severity;
import io.secchi.catalog.text.MessageText;
import io.secchi.rules.Rule;
import io.secchi.table.FileColumn;
import io.secchi.validate.pipeline.Pipeline;
import io.secchi.validate.pipeline.PipelineRule;
import io.secchi.validate.pipeline.SchemaConstraint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares the columns of one file after another with a pipeline's schema constraints. */
public final class SchemaMatcher {
  /** What one constraint found in one file. */
  public record Result(String code, SchemaConstraint constraint, List<SchemaViolation> issues) {}

  private record Check(String code, Severity level, SchemaConstraint constraint, String preface) {}

  private final List<Check> checks = new ArrayList<>();
  private final boolean rowsAreRead;

  /** The last columns that met every constraint, as those of most files do, and their results. */
  private @Nullable List<FileColumn> passed;

  private List<Result> passes = List.of();

  private SchemaMatcher(Pipeline pipeline, boolean rowsAreRead) {
    this.rowsAreRead = rowsAreRead;
    if (pipeline.schema().isPresent()) {
      checks.add(new Check(Pipeline.INGEST_SCHEMA, Severity.ERROR, pipeline.schema().get(), ""));
    }
    for (PipelineRule each : pipeline.rules()) {
      Rule rule = each.rule();
      String preface = rule.message().map(own -> MessageText.sentence(own) + " ").orElse("");
      for (SchemaConstraint constraint : each.schemaConstraints()) {
        checks.add(new Check(rule.code(), rule.level(), constraint, preface));
      }
    }
  }

  /** For {@code schema}, to which a name must be exact. */
  static SchemaMatcher forSchema(Pipeline pipeline) {
    return new SchemaMatcher(pipeline, false);
  }

  /** For {@code validate}, which leaves castable types to the rows. */
  public static SchemaMatcher forValidate(Pipeline pipeline) {
    return new SchemaMatcher(pipeline, true);
  }

  /**
   * Matches the next file.
   *
   * @param columns after the renames
   */
  public List<Result> match(String source, List<FileColumn> columns) {
    if (columns.equals(passed)) {
      return passes;
    }
    List<Result> results = new ArrayList<>();
    for (Check check : checks) {
      List<SchemaViolation> issues = new ArrayList<>();
      for (var found : SchemaDifference.between(check.constraint(), source, columns, rowsAreRead)) {
        issues.add(
            new SchemaViolation(
                check.code(), check.level(), found, check.preface() + found.describe()));
      }
      results.add(new Result(check.code(), check.constraint(), issues));
    }
    // If the pipeline says nothing about the columns, the first file does.
    if (checks.isEmpty()) {
      String preface = "The file's columns differ from those of " + source + ". ";
      checks.add(
          new Check(
              Pipeline.INGEST_SCHEMA, Severity.ERROR, SchemaConstraint.like(columns), preface));
    } else if (results.stream().allMatch(result -> result.issues().isEmpty())) {
      passed = columns;
      passes = List.copyOf(results);
    }
    return results;
  }
}
