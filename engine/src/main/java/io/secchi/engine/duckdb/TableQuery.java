package io.secchi.engine.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.NameResolver;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.engine.Condition;
import io.secchi.engine.DerivedRows;
import io.secchi.engine.FailingRows;
import io.secchi.engine.Measurable;
import io.secchi.engine.Measurement;
import io.secchi.engine.MeasurementResults;
import io.secchi.engine.RowFileFormat;
import io.secchi.engine.ScanErrorMessages;
import io.secchi.engine.TableRows;
import io.secchi.table.TableSchema;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A config's query, whose tables go by their Secchi names. */
final class TableQuery {
  /** These make rows of their arguments. Every other one reads a file or the engine's state. */
  private static final Set<String> TABLE_FUNCTIONS =
      Set.of("unnest", "range", "generate_series", "json_each", "json_tree");

  private static final String PART = "(?:\"(?:[^\"]|\"\")*+\"|'[^']*+'|[^\\s.,;()\"':]++)";
  private static final Pattern NAME = Pattern.compile(PART + "(?:\\s*+\\.\\s*+" + PART + ")*+");

  private final DuckDbSession session;
  private final String written;
  private final SyntaxTree tree;
  private final List<JsonNode> references = new ArrayList<>();

  /** Throws if the text is no query, or reads anything but tables. */
  TableQuery(DuckDbSession session, String written) {
    this.session = session;
    this.written = written;
    try {
      tree = SyntaxTree.parse(session, written.strip().replaceFirst(";\\s*(--[^\\n]*\\s*)*$", ""));
    } catch (SQLException e) {
      throw cannotRun(DuckDbSession.describe(e));
    }
    for (JsonNode call : tree.all("TABLE_FUNCTION").toList()) {
      String name = call.path("function").path("function_name").asText();
      if (!TABLE_FUNCTIONS.contains(NameResolver.fold(name))) {
        throw cannotRun("it calls %s, and a check's query reads only tables.".formatted(name));
      }
    }
    if (tree.all("SHOW_REF").findAny().isPresent()) {
      throw cannotRun("a check's query reads only tables.");
    }
    collect(tree.root(), Set.of());
    if (references.stream().anyMatch(reference -> nameOf(reference).contains("/"))) {
      throw cannotRun("it names a file, and a check's query reads only tables.");
    }
  }

  List<String> tables() {
    return references.stream().map(TableQuery::nameOf).distinct().toList();
  }

  DerivedRows over(Function<String, TableRows> tables) {
    Set<DuckDbRelation> read = new HashSet<>();
    StringJoiner with = new StringJoiner(",\n", "WITH ", "\n").setEmptyValue("");
    Map<String, String> standIns = new HashMap<>();
    List<SyntaxTree.Edit> edits = new ArrayList<>();
    for (JsonNode reference : references) {
      String standIn =
          standIns.computeIfAbsent(
              nameOf(reference),
              name -> {
                TableRows rows = tables.apply(name);
                DuckDbRelation table = (DuckDbRelation) rows.relation();
                read.add(table);
                String own = session.newName();
                // No filter passes an OFFSET, so none is answered from footer statistics.
                with.add(
                    "%s AS NOT MATERIALIZED (%s OFFSET 0)"
                        .formatted(own, exactRows(table, rows.among())));
                return own;
              });
      edits.add(replacing(reference, standIn));
    }
    tree.all("COLUMN_REF").flatMap(column -> withoutConnector(column).stream()).forEach(edits::add);
    try {
      String query = with + "FROM (" + tree.edited(edits) + "\n)";
      DuckDbDerivedRelation rows = DuckDbDerivedRelation.of(session, query, read);
      Set<String> stored =
          read.stream().flatMap(table -> table.schema().names().stream()).collect(toSet());
      return new DerivedRows(
          new Optimized(session, rows), new QueryLineage(tree, stored).of(rows.schema()));
    } catch (SQLException e) {
      throw cannotRun(DuckDbSession.describe(e));
    }
  }

  /** A column whose decimals DuckDB rounds fails the query that reads it. */
  private String exactRows(DuckDbRelation table, Condition among) {
    new PredicateValidator(session, table)
        .fault(among)
        .ifPresent(
            fault -> {
              throw SecchiException.invalid(fault);
            });
    DuckDbConditionTranslator rows = new DuckDbConditionTranslator(session, table);
    String where = rows.sql(among);
    return table.schema().columns().stream()
        .map(column -> rows.values().of(column) + " AS " + rows.values().asRead(column))
        .collect(joining(", ", "SELECT ", " FROM " + rows.source() + " WHERE " + where));
  }

  /** A reference's text starts with the table's name, and may go on to an alias. */
  private SyntaxTree.Edit replacing(JsonNode reference, String standIn) {
    SyntaxTree.Edit whole = SyntaxTree.Edit.replacing(reference, "");
    String text =
        new String(tree.sql().getBytes(UTF_8), whole.start(), whole.end() - whole.start(), UTF_8);
    Matcher name = NAME.matcher(text);
    if (!name.lookingAt()) {
      throw cannotRun(
          "the name of the table %s is written in an unusual way.".formatted(nameOf(reference)));
    }
    String alias =
        reference.has("alias")
            ? ""
            : " AS " + SqlText.identifier(reference.path("table_name").asText());
    return new SyntaxTree.Edit(
        whole.start(), whole.start() + name.group().getBytes(UTF_8).length, standIn + alias);
  }

  /**
   * A stand-in has only the table's own name, so {@code shop.orders.id} becomes {@code orders.id}.
   */
  private Optional<SyntaxTree.Edit> withoutConnector(JsonNode column) {
    List<String> names = Json.texts(column.path("column_names"));
    boolean hasConnector =
        names.size() > 2
            && references.stream()
                .anyMatch(
                    table ->
                        !table.has("alias")
                            && NameResolver.fold(nameOf(table))
                                .equals(NameResolver.fold(names.get(0) + "." + names.get(1))));
    return hasConnector
        ? Optional.of(
            SyntaxTree.Edit.replacing(
                column, names.stream().skip(1).map(SqlText::identifier).collect(joining("."))))
        : Optional.empty();
  }

  /** A name is that of a table unless a WITH in scope has it. */
  private void collect(JsonNode node, Set<String> outer) {
    Set<String> scope = new HashSet<>(outer);
    if (SyntaxTree.is(node, "RECURSIVE_CTE_NODE")) {
      scope.add(NameResolver.fold(node.path("cte_name").asText()));
    }
    for (JsonNode named : node.path("cte_map").path("map")) {
      collect(named.path("value"), scope);
      scope.add(NameResolver.fold(named.path("key").asText()));
    }
    if (SyntaxTree.is(node, "BASE_TABLE")
        && (node.has("schema_name") || !scope.contains(NameResolver.fold(nameOf(node))))) {
      references.add(node);
    }
    for (JsonNode inner : node) {
      if (inner.isContainerNode() && !inner.has("map")) {
        collect(inner, scope);
      }
    }
  }

  private static String nameOf(JsonNode reference) {
    return String.join(".", Json.texts(reference.path("qualified_name").path("path")));
  }

  /** Rows whose joins DuckDB may reorder. */
  private record Optimized(DuckDbSession session, Measurable rows) implements Measurable {
    @Override
    public TableSchema schema() {
      return rows.schema();
    }

    @Override
    public MeasurementResults measure(Collection<Measurement<?>> measurements) {
      return session.optimizingJoins(() -> rows.measure(measurements));
    }

    @Override
    public long write(
        FailingRows failing, Predicate<String> isMasked, Path file, RowFileFormat format) {
      return session.optimizingJoins(() -> rows.write(failing, isMasked, file, format));
    }
  }

  private SecchiException cannotRun(String cause) {
    return SecchiException.invalid(ScanErrorMessages.aboutSql(written) + "cannot run: " + cause);
  }
}
