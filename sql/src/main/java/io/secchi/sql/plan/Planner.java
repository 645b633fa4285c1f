package io.secchi.sql.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secchi.catalog.ExceptionText;
import io.secchi.sql.schema.CatalogTable;
import io.secchi.sql.schema.ScanDependency;
import io.secchi.sql.syntax.ExpandedSizeEstimator;
import io.secchi.sql.syntax.ResolvedQuery;
import io.secchi.sql.syntax.SyntaxTrees;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Validates and plans a resolved query with Calcite. */
public final class Planner {
  private static final Logger LOG = LoggerFactory.getLogger(Planner.class);

  /** Calcite's time grows faster than a query's size, and machine-written queries get large. */
  private static final int MAX_TERMS = 2000;

  private static final int MAX_EXPANDED_TERMS = 4000;

  private static final CalciteConnectionConfig IGNORE_CASE =
      CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false");

  private static final SqlValidator.Config VALIDATION =
      SqlValidator.Config.DEFAULT
          .withConformance(
              new SqlDelegatingConformance(SqlConformanceEnum.LENIENT) {
                @Override
                public SelectAliasLookup isSelectAlias() {
                  return SelectAliasLookup.LEFT_TO_RIGHT;
                }
              })
          .withDefaultNullCollation(NullCollation.LAST)
          .withIdentifierExpansion(true)
          .withCallRewrite(false);

  private static final SqlToRelConverter.Config CONVERSION =
      SqlToRelConverter.config()
          .withExpand(false)
          .withRemoveSortInSubQuery(false)
          .addRelBuilderConfigTransform(builder -> builder.withSimplify(false));

  private Planner() {}

  /** Never fails: whether the query is right is for DuckDB to say. */
  public static QueryPlan plan(ResolvedQuery query) {
    if (query.tree().at("/from_table/show_type").asText().equals("DESCRIBE")
        && SyntaxTrees.find(query.tree(), SyntaxTrees::isQuery).size() == 2) {
      return new QueryPlan("DESCRIBE reads no rows.", Set.of(), Map.of());
    }
    try {
      if (SyntaxTrees.find(query.tree(), SyntaxTrees::isExpression).size() > MAX_TERMS) {
        return unplanned(query, "it has more than " + MAX_TERMS + " terms");
      }
      if (ExpandedSizeEstimator.inCalcite(query.tree()) > MAX_EXPANDED_TERMS) {
        return unplanned(query, "written out, it has more than " + MAX_EXPANDED_TERMS + " terms");
      }
      PredicatePushdown analysis = new PredicatePushdown(query.tables());
      RelNode plan = toRelations(query);
      analysis.visit(plan);
      return new QueryPlan(
          RelOptUtil.toString(plan).strip(), analysis.dependencies(), analysis.parameterTypes());
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      LOG.debug("Calcite cannot plan the query", e);
      return unplanned(query, ExceptionText.describe(e));
    }
  }

  /** What a query needs if none of its filters is looked at. No plan of it needs more. */
  public static Set<ScanDependency> wholeTables(
      ResolvedQuery query, Optional<Set<String>> granted) {
    return unplanned(query, "").onlyOf(granted).dependencies();
  }

  private static QueryPlan unplanned(ResolvedQuery query, String reason) {
    return new QueryPlan(
        "Not planned, so the query needs all of its tables: " + reason,
        new PredicatePushdown(query.tables()).dependencies(),
        Map.of());
  }

  private static RelNode toRelations(ResolvedQuery query) {
    RelDataTypeFactory types =
        new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT) {
          @Override
          public Charset getDefaultCharset() {
            return UTF_8;
          }
        };
    CalciteCatalogReader catalog =
        new CalciteCatalogReader(schemas(query), List.of(), types, IGNORE_CASE);
    SqlValidator validator = new Validator(catalog, types);
    SqlNode validated = validator.validate(CalciteQueryTranslator.translate(query));
    RelOptCluster cluster =
        RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), new RexBuilder(types));
    return new SqlToRelConverter(
            null, validator, catalog, cluster, StandardConvertletTable.INSTANCE, CONVERSION)
        .convertQuery(validated, false, true)
        .project();
  }

  /** Only the tables that the query names, however many the lake has. */
  private static CalciteSchema schemas(ResolvedQuery query) {
    CalciteSchema root = CalciteSchema.createRootSchema(false, false);
    Map<String, CalciteSchema> schemas = new HashMap<>();
    for (CatalogTable table : query.tables()) {
      schemas
          .computeIfAbsent(table.schema(), name -> root.add(name, new AbstractSchema()))
          .add(table.name(), new PlannerTable(table));
    }
    return root;
  }

  /** Lets a parameter stand where nothing decides its type. */
  private static final class Validator extends SqlValidatorImpl {
    Validator(CalciteCatalogReader catalog, RelDataTypeFactory types) {
      super(SqlStdOperatorTable.instance(), catalog, types, VALIDATION);
    }

    @Override
    protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
      boolean undecided = node instanceof SqlDynamicParam && inferred.equals(unknownType);
      super.inferUnknownTypes(
          undecided ? CalciteTypes.nullable(typeFactory, SqlTypeName.ANY) : inferred, scope, node);
    }
  }
}
