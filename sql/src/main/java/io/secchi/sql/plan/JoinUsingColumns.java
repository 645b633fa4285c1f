package io.secchi.sql.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import io.secchi.sql.syntax.ResolvedQuery;
import io.secchi.sql.syntax.SyntaxTrees;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** In WHERE, Calcite finds a column of USING ambiguous. DuckDB takes it from the first table. */
final class JoinUsingColumns extends SqlShuttle {
  private final Set<String> names;
  private final String firstTable;

  private JoinUsingColumns(Set<String> names, String firstTable) {
    this.names = names;
    this.firstTable = firstTable;
  }

  static @Nullable SqlNode qualify(@Nullable SqlNode condition, JsonNode from) {
    Set<String> names = new HashSet<>();
    JsonNode first = from;
    for (; SyntaxTrees.type(first).equals("JOIN"); first = first.path("left")) {
      // After any other join, the first table's column may be NULL where the merged one is not.
      if (!first.path("join_type").asText().matches("INNER|LEFT")) {
        return condition;
      }
      Json.texts(first.path("using_columns")).forEach(name -> names.add(SyntaxTrees.fold(name)));
    }
    return condition == null || names.isEmpty()
        ? condition
        : condition.accept(new JoinUsingColumns(names, ResolvedQuery.visibleName(first)));
  }

  @Override
  public SqlNode visit(SqlIdentifier column) {
    return column.isSimple() && names.contains(SyntaxTrees.fold(column.getSimple()))
        ? new SqlIdentifier(List.of(firstTable, column.getSimple()), SqlParserPos.ZERO)
        : column;
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    return call.isA(SqlKind.QUERY) ? call : super.visit(call);
  }
}
