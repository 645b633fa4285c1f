package io.secchi.validate.schema;

import static java.util.stream.Collectors.joining;

import io.secchi.catalog.NameResolver;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.catalog.text.MessageText;
import io.secchi.table.DataType;
import io.secchi.table.FileColumn;
import io.secchi.table.TableSnapshot;
import io.secchi.table.parquet.AllNullColumns;
import io.secchi.table.parquet.FooterReader;
import io.secchi.validate.pipeline.DatasetRule;
import io.secchi.validate.pipeline.InputFormat;
import io.secchi.validate.pipeline.InputLocator;
import io.secchi.validate.pipeline.NameMatching;
import io.secchi.validate.pipeline.Pipeline;
import io.secchi.validate.pipeline.PipelineRule;
import io.secchi.validate.pipeline.SchemaConstraint;
import io.secchi.validate.schema.SchemaReport.Outcome;
import io.secchi.validate.schema.SchemaReport.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks Parquet files by their footers alone. What needs a row is listed, and never passed. */
public final class SchemaCheck {
  private static final String NEEDS_ROWS =
      "This check needs the rows. Run secchi validate to evaluate it.";
  private static final String NEEDS_CASTS =
      "Only the rows show whether the values convert to the types. Run secchi validate to evaluate that.";

  private final Pipeline pipeline;
  private final boolean forbidsNulls;

  private final List<Outcome> outcomes = new ArrayList<>();
  private final List<SchemaViolation> issues = new ArrayList<>();

  private SchemaCheck(Pipeline pipeline) {
    this.pipeline = pipeline;
    forbidsNulls = pipeline.declaredColumns().stream().anyMatch(column -> !column.nullable());
  }

  /**
   * Checks the file that a person typed, or else the pipeline's source.
   *
   * @throws SecchiException if a file is missing, or is not Parquet
   */
  public static SchemaReport run(Pipeline pipeline, Optional<String> typed) {
    pipeline
        .format()
        .ifPresent(format -> requireParquet("The input.type of " + pipeline.file(), format));
    return new SchemaCheck(pipeline).check(new InputLocator(pipeline).find(typed));
  }

  /** Sets up the classes that a check needs after the pipeline has been read. Any thread may. */
  public static void preload() {
    FileColumn column = new FileColumn(NameResolver.fold("A"), DataType.STRING, null, true);
    boolean unused = column.equals(column.withType(DataType.of(DataType.Kind.INT64)));
    FooterReader.preload();
    new JsonDocument().with("", SchemaReport.Status.PASS).printed();
  }

  private SchemaReport check(TableSnapshot input) {
    FooterReader footers = new FooterReader(input);
    SchemaMatcher matcher = SchemaMatcher.forSchema(pipeline);
    List<SchemaReport.CheckedFile> files = footers.mapFiles(file -> read(footers, file));
    List<List<FileColumn>> stored = new ArrayList<>();
    for (int index = 0; index < files.size(); index++) {
      SchemaReport.CheckedFile file = files.get(index);
      stored.add(
          index > 0 && file.columns().equals(files.get(index - 1).columns())
              ? stored.get(index - 1)
              : pipeline.renames().applyTo(file.uri(), file.columns(), NameMatching.EXACT));
    }
    List<List<FileColumn>> typed =
        AllNullColumns.typedByOthers(input.storage(), input.files(), stored);
    for (int index = 0; index < typed.size(); index++) {
      StoredFile file = input.files().get(index);
      for (SchemaMatcher.Result result : matcher.match(file.path(), typed.get(index))) {
        note(result, file.path());
      }
      listValueChecks(file.path());
    }
    for (DatasetRule rule : pipeline.datasetRules()) {
      needsRows(rule.code(), MessageText.lower(rule.metric()), null);
    }
    return new SchemaReport(files, outcomes, issues);
  }

  private void note(SchemaMatcher.Result result, String source) {
    String type = result.constraint().check();
    boolean castable = result.constraint().comparison() == SchemaConstraint.Comparison.CASTABLE;
    issues.addAll(result.issues());
    if (!result.issues().isEmpty()) {
      String reason =
          result.issues().stream()
              .map(issue -> issue.difference().describe())
              .collect(joining(" "));
      outcomes.add(new Outcome(result.code(), type, source, Status.FAIL, reason));
    } else if (!castable) {
      outcomes.add(new Outcome(result.code(), type, source, Status.PASS, null));
    }
    if (castable) {
      outcomes.add(new Outcome(result.code(), type, source, Status.NOT_EVALUATED, NEEDS_CASTS));
    }
  }

  private void listValueChecks(String source) {
    if (forbidsNulls) {
      needsRows(Pipeline.INGEST_SCHEMA, "not_null", source);
    }
    for (PipelineRule rule : pipeline.rules()) {
      rule.valueChecks().forEach(type -> needsRows(rule.rule().code(), type, source));
    }
  }

  private void needsRows(String code, String type, @Nullable String source) {
    outcomes.add(new Outcome(code, type, source, Status.NOT_EVALUATED, NEEDS_ROWS));
  }

  private static SchemaReport.CheckedFile read(FooterReader footers, StoredFile file) {
    try {
      FooterReader.Read footer = footers.read(file);
      return new SchemaReport.CheckedFile(file.path(), footer.rowCount(), footer.columns());
    } catch (SecchiException e) {
      InputFormat.of(file.path()).ifPresent(format -> requireParquet(file.path(), format));
      throw e;
    }
  }

  private static void requireParquet(String what, InputFormat format) {
    if (format != InputFormat.PARQUET) {
      throw SecchiException.invalid(
          "%s is %s, but this command reads only Parquet footers. Check it with \"secchi validate\"."
              .formatted(what, format));
    }
  }
}
