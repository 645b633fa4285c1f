package io.secchi.validate;

import io.secchi.catalog.SecchiException;
import io.secchi.engine.ValidationBatch;
import io.secchi.engine.ValidationEngine;
import io.secchi.table.DataType;
import io.secchi.table.FileColumn;
import io.secchi.table.TableSnapshot;
import io.secchi.table.parquet.AllNullColumns;
import io.secchi.table.parquet.FooterReader;
import io.secchi.table.parquet.RowGroupStatistics;
import io.secchi.validate.pipeline.InputFormat;
import io.secchi.validate.pipeline.InputLocator;
import io.secchi.validate.pipeline.NameMatching;
import io.secchi.validate.pipeline.Pipeline;
import io.secchi.validate.pipeline.RenameTransforms;
import io.secchi.validate.pipeline.SchemaConstraint;
import io.secchi.validate.schema.SchemaMatcher;
import io.secchi.validate.schema.SchemaViolation;
import io.secchi.validate.text.TextFilesTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A pipeline's files, as far as they are known before an engine reads them.
 *
 * @param text present for CSV and JSON
 * @param columns those of the first file, after the renames
 * @param issues how the files' columns differ from what the pipeline requires
 * @param partlyMissing the columns that only some files have
 * @param statistics present if they are trusted
 */
record ValidationInput(
    TableSnapshot files,
    RenameTransforms renames,
    Optional<TextFilesTable> text,
    List<FileColumn> columns,
    List<SchemaViolation> issues,
    List<PartlyMissingColumn> partlyMissing,
    Optional<TrustedStatistics> statistics)
    implements AutoCloseable {
  static ValidationInput read(
      Pipeline pipeline, TableSnapshot files, boolean trustsStatistics, Consumer<String> warnings) {
    InputFormat format = new InputLocator(pipeline).format(files).orElse(null);
    if (format == null) {
      throw SecchiException.invalid(
          "The extension of %s does not tell its format. Set input.type to parquet, csv or json."
              .formatted(files.files().get(0).path()));
    }
    if (format == InputFormat.PARQUET) {
      return parquet(pipeline, files, trustsStatistics);
    }
    Map<String, DataType> declared = new HashMap<>();
    for (SchemaConstraint.Column column : pipeline.declaredColumns()) {
      column.type().ifPresent(type -> declared.put(column.name(), type));
    }
    TextFilesTable.Reading reading =
        new TextFilesTable.Reading(
            format, pipeline.csv(), pipeline.renames(), pipeline.columnNames(), declared);
    TextFilesTable text = new TextFilesTable(files, reading, warnings);
    List<List<FileColumn>> columns =
        IntStream.range(0, files.files().size()).mapToObj(text::columnsOf).toList();
    return of(pipeline, files, columns, Optional.of(text), Optional.empty());
  }

  /** Those of these columns that some file lacks, unless an issue already reports that. */
  List<PartlyMissingColumn> unreportedMissing(Set<String> named) {
    List<String> reported = issues.stream().map(issue -> issue.difference().column()).toList();
    return partlyMissing.stream()
        .filter(missing -> named.stream().anyMatch(missing::isNamedBy))
        .filter(missing -> reported.stream().noneMatch(missing::isNamedBy))
        .toList();
  }

  /** The caller closes it. */
  ValidationBatch open(ValidationEngine engine) {
    return text.isPresent()
        ? engine.open(text.get())
        : engine.open(
            files, (file, names) -> renames.apply(file.path(), names, NameMatching.ANY_CASE));
  }

  @Override
  public void close() {
    text.ifPresent(TextFilesTable::close);
  }

  private static ValidationInput parquet(
      Pipeline pipeline, TableSnapshot files, boolean trustsStatistics) {
    FooterReader footers = new FooterReader(files);

    record Footer(List<FileColumn> columns, List<RowGroupStatistics> groups) {}
    List<Footer> read =
        footers.mapFiles(
            file -> {
              FooterReader.Read footer = footers.read(file);
              List<FileColumn> columns =
                  pipeline.renames().applyTo(file.path(), footer.columns(), NameMatching.ANY_CASE);
              return new Footer(
                  columns,
                  trustsStatistics
                      ? RowGroupStatistics.of(
                          footer.metadata(), columns.stream().map(FileColumn::name).toList())
                      : List.of());
            });
    List<List<FileColumn>> stored = read.stream().map(Footer::columns).toList();
    List<RowGroupStatistics> groups =
        read.stream().flatMap(footer -> footer.groups().stream()).toList();
    return of(
        pipeline,
        files,
        AllNullColumns.typedByOthers(files.storage(), files.files(), stored),
        Optional.empty(),
        trustsStatistics ? Optional.of(new TrustedStatistics(groups)) : Optional.empty());
  }

  private static ValidationInput of(
      Pipeline pipeline,
      TableSnapshot files,
      List<List<FileColumn>> columns,
      Optional<TextFilesTable> text,
      Optional<TrustedStatistics> statistics) {
    Map<String, List<FileColumn>> byFile = new LinkedHashMap<>();
    SchemaMatcher matcher = SchemaMatcher.forValidate(pipeline);
    List<SchemaViolation> issues = new ArrayList<>();
    for (int index = 0; index < columns.size(); index++) {
      String path = files.files().get(index).path();
      byFile.put(path, columns.get(index));
      matcher.match(path, columns.get(index)).forEach(result -> issues.addAll(result.issues()));
    }
    return new ValidationInput(
        files,
        pipeline.renames(),
        text,
        columns.get(0),
        issues,
        PartlyMissingColumn.findIn(byFile),
        statistics);
  }
}
