package io.secchi.engine.duckdb;

import io.secchi.engine.Condition;
import io.secchi.engine.FailingRows;
import io.secchi.engine.FooterSchemaMapping;
import io.secchi.engine.Relation;
import io.secchi.table.TableSchema;
import io.secchi.table.TableSnapshot;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The columns that a {@link DuckDbRelation} of the same files would have. It reads no row. */
final class DuckDbSchemaMapping implements FooterSchemaMapping {
  private final DuckDbSession session;
  private final TableSnapshot table;
  private final ZoneId zone;
  private final TableSchema schema;
  private final Map<String, Long> fileRows;

  private final List<Group> groups = new ArrayList<>();

  /** Opened for the first listing. */
  private @Nullable DuckDbRelation relation;

  DuckDbSchemaMapping(DuckDbSession session, TableSnapshot table, ZoneId zone) {
    this.session = session;
    this.table = table;
    this.zone = zone;
    List<ParquetFile> stored =
        table.readableFiles().stream()
            .map(data -> ParquetFile.inPlace(table.storage(), data))
            .toList();
    fileRows = ParquetFile.rowsByPath(stored);
    if (table.commit().isPresent()) {
      schema = DeclaredColumnSql.schema(session, table.commit().get().columns());
      groups.add(
          new Group(
              table.files(),
              stored.stream().mapToLong(file -> file.footer().rowCount()).sum(),
              Map.of()));
      return;
    }
    List<ParquetFile> files = NullColumnTypes.apply(session, table, stored);
    List<FileGroup> shapes =
        ParquetReaderGrouping.BY_SHAPE.groups(files).stream()
            .map(alike -> EmptyParquetFile.groupOf(session, alike))
            .toList();
    ColumnFileMapping sources = ColumnFileMapping.of(session, shapes);
    schema = sources.union().schema();
    for (FileGroup shape : shapes) {
      groups.add(
          new Group(
              shape.files().stream().map(ParquetFile::stored).toList(),
              shape.files().stream().mapToLong(file -> file.footer().rowCount()).sum(),
              sources.ofGroups().get(groups.size())));
    }
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public List<Group> groups() {
    return groups;
  }

  @Override
  public Map<String, Long> fileRows() {
    return fileRows;
  }

  @Override
  public Optional<String> listingSql(
      FailingRows failingRows,
      Predicate<String> isSecret,
      Function<Relation, FooterSchemaMapping> layouts) {
    Function<Relation, DuckDbSchemaMapping> others =
        other -> (DuckDbSchemaMapping) layouts.apply(other);
    if (!isLocal()
        || !failingRows.rows().references().map(others).allMatch(DuckDbSchemaMapping::isLocal)) {
      return Optional.empty();
    }
    Condition rows = failingRows.rows().referringTo(other -> others.apply(other).relation());
    return relation()
        .listingSql(new FailingRows(rows, List.of(), failingRows.sparedKey()), isSecret);
  }

  @Override
  public void close() {
    if (relation != null) {
      relation.close();
    }
  }

  private boolean isLocal() {
    return table.storage().isLocal();
  }

  private DuckDbRelation relation() {
    if (relation == null) {
      relation = new DuckDbRelation(session, table, zone, OpenFiles.Access.FOOTERS);
    }
    return relation;
  }
}
