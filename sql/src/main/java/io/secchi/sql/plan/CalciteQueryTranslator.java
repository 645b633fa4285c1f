package io.secchi.sql.plan;

import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.Json;
import io.secchi.sql.syntax.ResolvedQuery;
import io.secchi.sql.syntax.SyntaxTrees;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Restates DuckDB's queries for Calcite. It gives up wherever the two could disagree about which
 * rows reach a filter, or about the order of columns.
 */
final class CalciteQueryTranslator {
  private final ResolvedQuery query;
  private final CalciteExpressionTranslator expressions =
      new CalciteExpressionTranslator(this::translate);
  private int unnamedSubqueries;

  private CalciteQueryTranslator(ResolvedQuery query) {
    this.query = query;
  }

  static SqlNode translate(ResolvedQuery query) {
    return new CalciteQueryTranslator(query).translate(query.tree());
  }

  private SqlNode translate(JsonNode node) {
    SqlSelect body =
        switch (SyntaxTrees.type(node)) {
          case "SELECT_NODE" -> select(node);
          case "SET_OPERATION_NODE" -> selectAll(setOperation(node));
          default -> throw new UnplannableException("WITH RECURSIVE");
        };
    node.path("modifiers").forEach(modifier -> modify(body, modifier));
    SqlNodeList definitions = new SqlNodeList(ZERO);
    for (JsonNode entry : node.path("cte_map").path("map")) {
      JsonNode columns = entry.path("value").path("aliases");
      definitions.add(
          new SqlWithItem(
              ZERO,
              new SqlIdentifier(entry.path("key").asText(), ZERO),
              columns.isEmpty() ? null : SqlNodeList.of(ZERO, identifiers(columns)),
              translate(entry.path("value").path("query_node")),
              SqlLiteral.createBoolean(false, ZERO)));
    }
    return definitions.isEmpty() ? body : new SqlWith(ZERO, definitions, body);
  }

  private SqlSelect select(JsonNode node) {
    refuseSample(node);
    SqlNodeList items = new SqlNodeList(ZERO);
    node.path("select_list").forEach(item -> items.add(selectItem(item, node)));
    JsonNode from = node.path("from_table");
    SqlSelect select = selectAll(SyntaxTrees.type(from).equals("EMPTY") ? null : from(from));
    select.setSelectList(items);
    select.setWhere(JoinUsingColumns.qualify(condition(node.path("where_clause")), from));
    select.setGroupBy(groupBy(node));
    select.setHaving(condition(node.path("having")));
    select.setQualify(condition(node.path("qualify")));
    return select;
  }

  private SqlNode selectItem(JsonNode item, JsonNode select) {
    @SuppressWarnings("ReferenceEquality") // An equal query may stand further in.
    boolean outermost = select == query.tree();
    if (!SyntaxTrees.is(item, "STAR")) {
      // On a struct it makes several columns, which would move all that follow.
      if (!outermost && item.path("function_name").asText().matches("(?i)unnest|unlist")) {
        throw new UnplannableException("unnest in a subquery");
      }
      SqlNode value = expressions.translate(item);
      return SyntaxTrees.alias(item).isEmpty()
          ? value
          : as(value, SyntaxTrees.alias(item), List.of());
    }
    // Calcite moves the columns of USING to the front, and knows none of these lists. Neither
    // matters unless another query reads the columns.
    boolean exact =
        Stream.of("exclude_list", "qualified_exclude_list", "rename_list")
                .allMatch(list -> item.path(list).isEmpty())
            && SyntaxTrees.find(select.path("from_table"), CalciteQueryTranslator::mergesColumns)
                .isEmpty();
    if (item.path("columns").asBoolean()
        || !item.path("replace_list").isEmpty()
        || !(exact || outermost)) {
      throw new UnplannableException("This use of * or COLUMNS");
    }
    String table = item.path("relation_name").asText();
    return new SqlIdentifier(table.isEmpty() ? List.of("") : List.of(table, ""), ZERO);
  }

  private @Nullable SqlNodeList groupBy(JsonNode select) {
    if (select.path("aggregate_handling").asText().equals("FORCE_AGGREGATES")) {
      SqlNodeList keys = new SqlNodeList(ZERO);
      select
          .path("select_list")
          .valueStream()
          .filter(
              item ->
                  !CalciteExpressionTranslator.aggregates(item)
                      && !SyntaxTrees.is(item, "CONSTANT"))
          .forEach(item -> keys.add(expressions.translate(item)));
      return keys;
    }
    JsonNode sets = select.path("group_sets");
    JsonNode grouped = select.path("group_expressions");
    if (sets.size() <= 1) {
      return sets.isEmpty() ? null : expressions.list(grouped);
    }
    List<SqlNode> rows = new ArrayList<>();
    for (JsonNode set : sets) {
      List<SqlNode> keys = new ArrayList<>();
      set.forEach(index -> keys.add(expressions.translate(grouped.get(index.asInt()))));
      rows.add(
          keys.isEmpty() ? new SqlNodeList(ZERO) : SqlStdOperatorTable.ROW.createCall(ZERO, keys));
    }
    return SqlNodeList.of(SqlStdOperatorTable.GROUPING_SETS.createCall(ZERO, rows));
  }

  private void modify(SqlSelect select, JsonNode modifier) {
    switch (SyntaxTrees.type(modifier)) {
      case "ORDER_MODIFIER" -> select.setOrderBy(expressions.orderBy(modifier.path("orders")));
      case "LIMIT_MODIFIER" -> {
        select.setFetch(rowCount(modifier.path("limit")));
        select.setOffset(rowCount(modifier.path("offset")));
      }
      case "DISTINCT_MODIFIER" -> {
        JsonNode keys = modifier.path("distinct_on_targets");
        if (keys.isEmpty()) {
          select.setOperand(0, SqlNodeList.of(SqlSelectKeyword.DISTINCT.symbol(ZERO)));
        } else if (select.getQualify() == null) {
          select.setQualify(expressions.firstOfEach(keys));
        } else {
          throw new UnplannableException("DISTINCT ON after QUALIFY");
        }
      }
      default -> throw new UnplannableException("A limit in percent");
    }
  }

  private @Nullable SqlNode rowCount(JsonNode node) {
    SqlNode count = node.isObject() ? expressions.translate(node) : null;
    if (count != null
        && !(count instanceof SqlNumericLiteral || count instanceof SqlDynamicParam)) {
      throw new UnplannableException("A computed LIMIT or OFFSET");
    }
    return count;
  }

  private SqlNode setOperation(JsonNode node) {
    boolean all = node.path("setop_all").asBoolean();
    SqlOperator operator =
        switch (node.path("setop_type").asText()) {
          case "UNION" -> all ? SqlStdOperatorTable.UNION_ALL : SqlStdOperatorTable.UNION;
          case "EXCEPT" -> all ? SqlStdOperatorTable.EXCEPT_ALL : SqlStdOperatorTable.EXCEPT;
          case "INTERSECT" ->
              all ? SqlStdOperatorTable.INTERSECT_ALL : SqlStdOperatorTable.INTERSECT;
          default -> throw new UnplannableException("UNION BY NAME");
        };
    return node.path("children")
        .valueStream()
        .map(this::translate)
        .reduce((left, right) -> operator.createCall(ZERO, left, right))
        .orElseThrow();
  }

  private SqlNode from(JsonNode node) {
    refuseSample(node);
    SqlNode rows =
        switch (SyntaxTrees.type(node)) {
          case "JOIN" -> join(node);
          case "BASE_TABLE" -> new SqlIdentifier(query.pathAt(node), ZERO);
          case "SUBQUERY" -> translate(node.path("subquery").path("node"));
          case "EXPRESSION_LIST" -> values(node);
          case "SHOW_REF" -> throw new UnplannableException("DESCRIBE or SUMMARIZE");
          case "TABLE_FUNCTION" -> series(node.path("function"));
          default -> throw new UnplannableException("This PIVOT or UNPIVOT");
        };
    return rows instanceof SqlJoin ? rows : named(rows, node);
  }

  private SqlNode named(SqlNode rows, JsonNode node) {
    String name = ResolvedQuery.visibleName(node);
    return as(
        rows,
        name.isEmpty() ? "$subquery" + unnamedSubqueries++ : name,
        identifiers(node.path("column_name_alias")));
  }

  private SqlNode values(JsonNode node) {
    return SqlStdOperatorTable.VALUES.createCall(
        ZERO,
        node.path("values")
            .valueStream()
            .map(row -> SqlStdOperatorTable.ROW.createCall(ZERO, expressions.list(row).getList()))
            .toList());
  }

  /** A function with one column of its own name, which is all that planning needs to know of it. */
  private SqlNode series(JsonNode function) {
    String name = SyntaxTrees.fold(function.path("function_name").asText());
    if (!Set.of("range", "generate_series").contains(name)) {
      throw new UnplannableException("The table function " + name);
    }
    SqlSelect series = selectAll(null);
    series.setSelectList(SqlNodeList.of(as(expressions.translate(function), name, List.of())));
    return series;
  }

  private SqlNode join(JsonNode node) {
    String style = node.path("ref_type").asText();
    String side = node.path("join_type").asText();
    if (!Set.of("REGULAR", "NATURAL", "CROSS").contains(style)
        || !side.matches("INNER|LEFT|RIGHT|FULL")) {
      throw new UnplannableException((side.matches("SEMI|ANTI") ? side : style) + " JOIN");
    }
    JsonNode right = node.path("right");
    // To DuckDB every subquery in FROM is lateral.
    boolean lateral =
        SyntaxTrees.type(right).equals("SUBQUERY")
            && side.matches("INNER|LEFT")
            && !mergesColumns(node);
    refuseSample(right);
    JsonNode subquery = right.path("subquery").path("node");
    SqlNode rightRows =
        lateral
            ? named(SqlStdOperatorTable.LATERAL.createCall(ZERO, translate(subquery)), right)
            : from(right);
    JsonNode using = node.path("using_columns");
    SqlNode condition =
        using.isEmpty()
            ? condition(node.path("condition"))
            : SqlNodeList.of(ZERO, identifiers(using));
    JoinConditionType conditionType =
        using.isEmpty() ? JoinConditionType.ON : JoinConditionType.USING;
    return new SqlJoin(
        ZERO,
        from(node.path("left")),
        SqlLiteral.createBoolean(style.equals("NATURAL"), ZERO),
        (style.equals("CROSS") ? JoinType.CROSS : JoinType.valueOf(side)).symbol(ZERO),
        rightRows,
        (condition == null ? JoinConditionType.NONE : conditionType).symbol(ZERO),
        condition);
  }

  private @Nullable SqlNode condition(JsonNode node) {
    return node.isObject() ? expressions.condition(node) : null;
  }

  private static boolean mergesColumns(JsonNode join) {
    return !join.path("using_columns").isEmpty()
        || join.path("ref_type").asText().equals("NATURAL");
  }

  private static void refuseSample(JsonNode node) {
    if (node.hasNonNull("sample")) {
      throw new UnplannableException("Sampling");
    }
  }

  private static SqlSelect selectAll(@Nullable SqlNode from) {
    SqlNodeList star = SqlNodeList.of(SqlIdentifier.star(ZERO));
    return new SqlSelect(
        ZERO, null, star, from, null, null, null, null, null, null, null, null, null);
  }

  private static SqlNode as(SqlNode value, String alias, List<SqlNode> columns) {
    List<SqlNode> operands = new ArrayList<>(List.of(value, new SqlIdentifier(alias, ZERO)));
    operands.addAll(columns);
    return SqlStdOperatorTable.AS.createCall(ZERO, operands);
  }

  private static List<SqlNode> identifiers(JsonNode names) {
    return Json.texts(names).stream()
        .<SqlNode>map(name -> new SqlIdentifier(name, ZERO))
        .collect(Collectors.toList());
  }
}
