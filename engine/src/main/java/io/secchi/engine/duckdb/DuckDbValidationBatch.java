package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.secchi.catalog.NameResolver;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.engine.Condition;
import io.secchi.engine.Measurement;
import io.secchi.engine.MeasurementResults;
import io.secchi.engine.Relation;
import io.secchi.engine.ValidationBatch;
import io.secchi.table.TableColumn;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A batch as a DuckDB view whose rows keep their order. */
record DuckDbValidationBatch(
    DuckDbSession session, DuckDbRelation table, Optional<TextToParquetFile> text)
    implements ValidationBatch {
  private interface Work<T> {
    T run() throws SQLException;
  }

  /** A subquery with the batch's columns and one flag for each mark, where NULL means false. */
  private record Flagged(String source, Map<Mark, String> flags, String order) {
    String any(Predicate<Mark> among) {
      StringJoiner any = new StringJoiner(" OR ", "(", ")").setEmptyValue("false");
      flags.entrySet().stream()
          .filter(flag -> among.test(flag.getKey()))
          .forEach(flag -> any.add(flag.getValue()));
      return any.toString();
    }
  }

  @Override
  public Relation relation() {
    return table;
  }

  @Override
  public Tally tally(List<Mark> marks) {
    PredicateValidator predicates = new PredicateValidator(session, table);
    for (Mark mark : marks) {
      Optional<String> fault = predicates.fault(mark.rows());
      if (fault.isPresent()) {
        throw faultIn(mark, fault.get());
      }
    }
    try {
      return count(marks);
    } catch (SQLException e) {
      // Measured one by one, the marks show which is at fault, and files are mended that can be.
      MeasurementResults results =
          table.measure(
              marks.stream().<Measurement<?>>map(mark -> Measurement.count(mark.rows())).toList());
      for (Mark mark : marks) {
        MeasurementResults.Failure failure =
            results.failure(Measurement.count(mark.rows())).orElse(null);
        if (failure != null) {
          throw faultIn(mark, failure.reason() + failure.detail().map(" "::concat).orElse(""));
        }
      }
      return retrying("count the rows", () -> count(marks));
    }
  }

  @Override
  public Totals totals(TableColumn column) {
    return retrying("add up column " + column, () -> ColumnTotalsSql.take(session, table, column));
  }

  @Override
  public Map<TableColumn, TableColumn> unparsed() {
    return text.map(staged -> staged.unparsed(table.schema())).orElse(Map.of());
  }

  @Override
  public Optional<Cell> first(TableColumn column, Condition where) {
    return text.flatMap(
        staged -> retrying("search column " + column, () -> first(staged, column, where)));
  }

  private Optional<Cell> first(TextToParquetFile staged, TableColumn column, Condition where)
      throws SQLException {
    DuckDbConditionTranslator rows = new DuckDbConditionTranslator(session, table);
    String filter = rows.sql(where);
    String query =
        "SELECT %s, %s FROM %s WHERE %s ORDER BY 1, 2 LIMIT 1"
            .formatted(staged.fileAndLine(), rows.values().of(column), rows.source(), filter);
    List<Cell> cells =
        session.scanRows(query, row -> new Cell(row.getInt(1), row.getLong(2), row.getString(3)));
    return cells.stream().findFirst();
  }

  @Override
  public long write(Path target, List<Mark> marks, boolean rejected, boolean withUnparsed) {
    return retrying(
        "write the rows", () -> session.write(copy(target, marks, rejected, withUnparsed), target));
  }

  private String copy(Path target, List<Mark> marks, boolean rejected, boolean withUnparsed) {
    Flagged flagged = flag(marks, true);
    StringJoiner codes = new StringJoiner(", ");
    for (Map.Entry<Mark, String> flag : flagged.flags().entrySet()) {
      if (rejected || !flag.getKey().rejects()) {
        String code = SqlText.literal(flag.getKey().code());
        codes.add("CASE WHEN %s THEN %s END".formatted(flag.getValue(), code));
      }
    }
    return """
          COPY (
            SELECT %slist_filter(CAST([%s] AS VARCHAR[]), lambda code: code IS NOT NULL) AS %s%s
            FROM %s WHERE %s %s %s
          ) TO %s (FORMAT parquet, USE_TMP_FILE false)"""
        .formatted(
            ownColumns(),
            codes,
            CODES,
            withUnparsed ? ", " + unparsedTexts() + " AS " + UNPARSED : "",
            flagged.source(),
            flagged.any(Mark::rejects),
            rejected ? "IS TRUE" : "IS NOT TRUE",
            flagged.order(),
            SqlText.literal(target.toString()));
  }

  @Override
  public void close() {
    try {
      table.close();
    } finally {
      text.ifPresent(TextToParquetFile::delete);
    }
  }

  private Tally count(List<Mark> marks) throws SQLException {
    Flagged flagged = flag(marks, false);
    String counts =
        Stream.concat(
                Stream.of(flagged.any(Mark::rejects), flagged.any(mark -> true)),
                flagged.flags().values().stream())
            .map(", coalesce(count_if(%s), 0)"::formatted)
            .collect(joining());
    return session.scan(
        "SELECT count(*)" + counts + " FROM " + flagged.source(),
        row -> {
          Map<String, Long> marked = new LinkedHashMap<>();
          for (Mark mark : marks) {
            marked.put(mark.code(), row.getLong(4 + marked.size()));
          }
          return new Tally(row.getLong(1), row.getLong(2), row.getLong(3) - row.getLong(2), marked);
        });
  }

  /** A scan keeps the rows' order, but a join may not, so before one they are numbered. */
  private Flagged flag(List<Mark> marks, boolean inOrder) {
    boolean numbered =
        inOrder
            && marks.stream()
                .flatMap(mark -> mark.rows().within())
                .anyMatch(DuckDbValidationBatch::mayJoin);
    String position = session.newName();
    String withPositions =
        "(SELECT *, row_number() OVER () AS %s FROM %s) AS %2$s".formatted(position, table.name());
    DuckDbConditionTranslator rows = new DuckDbConditionTranslator(session, table);
    if (numbered) {
      rows.readFrom(withPositions);
    }
    Map<Mark, String> flags = new LinkedHashMap<>();
    StringJoiner list = new StringJoiner(", ").add("*");
    for (Mark mark : marks) {
      flags.put(mark, session.newName());
      list.add(rows.sql(mark.rows()) + " AS " + flags.get(mark));
    }
    return new Flagged(
        "(SELECT %s FROM %s)".formatted(list, rows.source()),
        flags,
        numbered ? "ORDER BY " + position : "");
  }

  private static boolean mayJoin(Condition condition) {
    return condition instanceof Condition.Repeated
        || condition instanceof Condition.FoundIn
        || (condition instanceof Condition.Sql sql
            && sql.predicate().matches("(?is).*\\b(select|from|values)\\b.*"));
  }

  /** Rows that were written before may be checked again, and then their old codes make way. */
  private String ownColumns() {
    DuckDbValueTranslator values = new DuckDbValueTranslator(table.view());
    StringJoiner list = new StringJoiner(", ", "", ", ").setEmptyValue("");
    for (TableColumn column : table.schema().columns()) {
      if (!table.view().sql(column).equals(SqlText.identifier(column.name()))) {
        throw SecchiException.invalid(
            "Column %s cannot be written under its name, which is empty or differs from another only in letter case. Rename it with rename_columns, or use --mode report."
                .formatted(column));
      }
      if (!Set.of(CODES, UNPARSED).contains(NameResolver.fold(column.name()))) {
        list.add(values.of(column) + " AS " + SqlText.identifier(column.name()));
      }
    }
    return list.toString();
  }

  private String unparsedTexts() {
    StringJoiner entries = new StringJoiner(", ");
    for (Map.Entry<TableColumn, TableColumn> texts : unparsed().entrySet()) {
      String key = SqlText.literal(texts.getKey().name());
      entries.add("{'key': %s, 'value': %s}".formatted(key, table.view().sql(texts.getValue())));
    }
    return "map_from_entries(list_filter([%s], lambda entry: entry.value IS NOT NULL))"
        .formatted(entries);
  }

  /** Tries once more if Arrow can read a file that DuckDB failed on. */
  private <T> T retrying(String task, Work<T> work) {
    try {
      return work.run();
    } catch (SQLException e) {
      Optional<String> refusal = RaiseErrorSql.reason(e);
      if (refusal.isPresent() || DuckDbSession.isExhaustion(e) || !table.recover(e)) {
        throw new SecchiException(
            SecchiException.Category.UNAVAILABLE,
            "Cannot " + task + ": " + refusal.orElse(DuckDbSession.describe(e)),
            e);
      }
      return retrying(task, work);
    }
  }

  private static SecchiException faultIn(Mark mark, String fault) {
    return SecchiException.invalid("Rule " + mark.code() + ": " + fault);
  }
}
