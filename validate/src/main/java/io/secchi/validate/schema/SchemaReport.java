package io.secchi.validate.schema;

import io.secchi.catalog.TerminalText;
import io.secchi.catalog.table.Checks.Severity;
import io.secchi.catalog.text.MessageText;
import io.secchi.table.DataType;
import io.secchi.table.FileColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the footers of some files establish. */
public record SchemaReport(
    List<CheckedFile> files, List<Outcome> outcomes, List<SchemaViolation> issues) {
  private static final int VERSION = 2;

  /** A file, with its columns under their own names. */
  public record CheckedFile(String uri, long declaredRows, List<FileColumn> columns) {}

  /** How a check came out. */
  public enum Status {
    PASS,
    FAIL,
    NOT_EVALUATED
  }

  /**
   * One check of one file.
   *
   * @param source null for a dataset rule, which is about all the files
   * @param reason null for a pass
   */
  public record Outcome(
      String code, String type, @Nullable String source, Status status, @Nullable String reason) {}

  /** Whether no issue has the severity error. It says nothing of the values. */
  public boolean isCompatible() {
    return issues.stream().noneMatch(issue -> issue.severity() == Severity.ERROR);
  }

  public JsonDocument json() {
    return new JsonDocument()
        .with("report_version", VERSION)
        .with("scope", "schema")
        .with("metadata_only", true)
        .with("validation", Status.NOT_EVALUATED)
        .with("compatible", isCompatible())
        .with("rows_checked", 0)
        .with("objects_checked", files.size())
        .with("declared_rows", declaredRows())
        .with("schema_issues", issues.stream().map(SchemaViolation::json).toList())
        .with("differences", differences().map(SchemaReport::json).toList())
        .with("checks", outcomes.stream().map(SchemaReport::json).toList())
        .with("not_evaluated", notEvaluated().map(SchemaReport::json).toList())
        .with("objects", objects());
  }

  /** The issues by file, then what was not evaluated, then the verdict. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    String source = null;
    for (SchemaViolation issue : issues) {
      if (!issue.difference().source().equals(source)) {
        source = issue.difference().source();
        lines.add(source);
      }
      lines.add("  %-5s  %s: %s".formatted(issue.severity(), issue.code(), issue.message()));
    }
    List<String> open =
        notEvaluated()
            .map(outcome -> "  " + outcome.code() + ": " + outcome.type())
            .distinct()
            .toList();
    if (!open.isEmpty()) {
      lines.add("Not evaluated, since they need the rows that secchi validate reads:");
      lines.addAll(open);
    }
    long errors = issues.stream().filter(issue -> issue.severity() == Severity.ERROR).count();
    lines.add(
        "%s: %s and %s in %s of %s. No row was read."
            .formatted(
                isCompatible() ? "Compatible" : "Not compatible",
                MessageText.count(errors, "error"),
                MessageText.count(issues.size() - errors, "warning"),
                MessageText.count(files.size(), "file"),
                MessageText.count(declaredRows(), "row")));
    return lines.stream().map(TerminalText::line).toList();
  }

  private long declaredRows() {
    return files.stream().mapToLong(CheckedFile::declaredRows).sum();
  }

  private Stream<Outcome> notEvaluated() {
    return outcomes.stream().filter(outcome -> outcome.status() == Status.NOT_EVALUATED);
  }

  /** Each once, however many rules it breaks. */
  private Stream<SchemaDifference> differences() {
    Set<List<?>> seen = new HashSet<>();
    return issues.stream()
        .map(SchemaViolation::difference)
        .filter(
            one -> seen.add(Arrays.asList(one.source(), one.column(), one.kind(), one.expected())))
        .sorted(
            Comparator.comparing(SchemaDifference::source)
                .thenComparing(SchemaDifference::column)
                .thenComparing(SchemaDifference::kind));
  }

  private List<JsonDocument> objects() {
    // Files that follow each other with the same columns share one list of them.
    IdentityHashMap<List<FileColumn>, List<?>> fields = new IdentityHashMap<>();
    return files.stream()
        .map(
            file ->
                new JsonDocument()
                    .with("uri", file.uri())
                    .with("declared_rows", file.declaredRows())
                    .with(
                        "fields",
                        fields.computeIfAbsent(
                            file.columns(),
                            columns ->
                                columns.stream().map(column -> json(column).printed()).toList())))
        .toList();
  }

  private static JsonDocument json(FileColumn column) {
    return new JsonDocument()
        .with("name", column.name())
        .with("type", column.type().kind())
        .with("physical_type", column.physicalType())
        .with("nullable", column.nullable());
  }

  private static JsonDocument json(Outcome outcome) {
    return new JsonDocument()
        .with("code", outcome.code())
        .with("type", outcome.type())
        .with("source", outcome.source())
        .with("status", outcome.status())
        .with("reason", outcome.reason());
  }

  private static JsonDocument json(SchemaDifference difference) {
    return new JsonDocument()
        .with("source", difference.source())
        .with("column", difference.column())
        .with("kind", difference.kind())
        .with("expected", difference.expected() == null ? null : json(difference.expected()))
        .with("actual", difference.actual() == null ? null : json(difference.actual()));
  }

  private static JsonDocument json(DataType type) {
    JsonDocument json =
        new JsonDocument()
            .with("type", type.kind())
            .with("precision", type.precision())
            .with("scale", type.scale())
            .with("unit", type.unit())
            .with("timezone", type.timezone());
    if (!type.fields().isEmpty()) {
      JsonDocument fields = new JsonDocument();
      type.fields().forEach((name, field) -> fields.with(name, json(field)));
      json.with("fields", fields);
    }
    return json;
  }
}
