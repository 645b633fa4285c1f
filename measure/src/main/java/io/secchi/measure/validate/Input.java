package io.secchi.measure.validate;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.measure.engine.Batch;
import io.secchi.measure.engine.BatchEngine;
import io.secchi.measure.footer.Footers;
import io.secchi.measure.footer.GroupStatistics;
import io.secchi.measure.pipeline.InputFormat;
import io.secchi.measure.pipeline.Inputs;
import io.secchi.measure.pipeline.Pipeline;
import io.secchi.measure.pipeline.Renames;
import io.secchi.measure.pipeline.Spelling;
import io.secchi.measure.schema.ColumnJudge;
import io.secchi.measure.schema.Issue;
import io.secchi.measure.table.FieldType;
import io.secchi.measure.table.FileColumn;
import io.secchi.measure.table.TableFiles;
import io.secchi.measure.text.TextTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A pipeline's files, as far as they are known before an engine reads them.
 *
 * @param text present for CSV and JSON
 * @param columns those of the first file, after the renames
 * @param issues how the files' columns differ from what is demanded of them
 * @param gaps the columns that only some files have
 * @param statistics present if they are trusted
 */
record Input(
    TableFiles files,
    Renames renames,
    Optional<TextTable> text,
    List<FileColumn> columns,
    List<Issue> issues,
    List<Gap> gaps,
    Optional<TrustedStatistics> statistics)
    implements AutoCloseable {
  static Input read(
      Pipeline pipeline, TableFiles files, boolean trustsStatistics, Consumer<String> warnings) {
    InputFormat format =
        new Inputs(pipeline)
            .format(files)
            .orElseThrow(
                () ->
                    SecchiException.invalid(
                        "The extension of %s does not tell its format. Set input.type to parquet, csv or json."
                            .formatted(files.files().get(0).path())));
    if (format == InputFormat.PARQUET) {
      return parquet(pipeline, files, trustsStatistics);
    }
    Map<String, FieldType> declared = new HashMap<>();
    pipeline
        .declaredColumns()
        .forEach(column -> column.type().ifPresent(type -> declared.put(column.name(), type)));
    TextTable text =
        new TextTable(
            files,
            new TextTable.Reading(
                format, pipeline.csv(), pipeline.renames(), pipeline.columnNames(), declared),
            warnings);
    ColumnJudge judge = ColumnJudge.besideRows(pipeline);
    List<Issue> issues = new ArrayList<>();
    Gap.Finder finder = new Gap.Finder();
    for (int file = 0; file < files.files().size(); file++) {
      finder.add(text.path(file), text.columnsOf(file));
      judge
          .judge(text.path(file), text.columnsOf(file))
          .forEach(finding -> issues.addAll(finding.issues()));
    }
    return new Input(
        files,
        pipeline.renames(),
        Optional.of(text),
        text.columnsOf(0),
        issues,
        finder.gaps(),
        Optional.empty());
  }

  /** The gaps in these columns, but for those that an issue already tells of. */
  List<Gap> unreportedGaps(Set<String> named) {
    return gaps.stream()
        .filter(gap -> named.stream().anyMatch(gap::isNamedBy))
        .filter(
            gap -> issues.stream().noneMatch(issue -> gap.isNamedBy(issue.difference().column())))
        .toList();
  }

  /** The caller closes it. */
  Batch open(BatchEngine engine) {
    return text.isPresent()
        ? engine.open(text.get())
        : engine.open(files, (file, names) -> renames.apply(file.path(), names, Spelling.ANY_CASE));
  }

  @Override
  public void close() {
    text.ifPresent(TextTable::close);
  }

  private static Input parquet(Pipeline pipeline, TableFiles files, boolean trustsStatistics) {
    Footers footers = new Footers(files);
    ColumnJudge judge = ColumnJudge.besideRows(pipeline);
    List<FileColumn> first = List.of();
    List<Issue> issues = new ArrayList<>();
    List<GroupStatistics> groups = new ArrayList<>();
    Gap.Finder finder = new Gap.Finder();
    for (StoredFile file : files.files()) {
      Footers.Read footer = footers.read(file);
      List<FileColumn> columns =
          pipeline.renames().applyTo(file.path(), footer.columns(), Spelling.ANY_CASE);
      finder.add(file.path(), columns);
      first = first.isEmpty() ? columns : first;
      judge.judge(file.path(), columns).forEach(finding -> issues.addAll(finding.issues()));
      if (trustsStatistics) {
        groups.addAll(
            GroupStatistics.of(footer.metadata(), columns.stream().map(FileColumn::name).toList()));
      }
    }
    return new Input(
        files,
        pipeline.renames(),
        Optional.empty(),
        first,
        issues,
        finder.gaps(),
        trustsStatistics ? Optional.of(new TrustedStatistics(groups)) : Optional.empty());
  }
}
