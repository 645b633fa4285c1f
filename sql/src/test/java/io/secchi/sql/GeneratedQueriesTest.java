package io.secchi.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secchi.catalog.QuickTries;
import io.secchi.catalog.SecchiException;
import io.secchi.sql.TestEngine.Answer;
import io.secchi.sql.schema.ScanDependency;
import java.sql.SQLException;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** Compares generated queries with DuckDB. */
@StatisticsReport(onFailureOnly = true)
class GeneratedQueriesTest {
  private static ExampleLake example;

  @BeforeContainer
  static void openExample() throws Exception {
    example = new ExampleLake();
  }

  @AfterContainer
  static void closeExample() throws Exception {
    example.close();
  }

  @QuickTries(60)
  @Property(seed = "20261", tries = 250, shrinking = ShrinkingMode.OFF)
  void answersAsDuckDbDoes(@ForAll("anyQuery") String sql) throws Exception {
    Answer expected;
    try {
      expected = example.expected(sql);
    } catch (SQLException e) {
      assertThatThrownBy(() -> example.secchi.answer(sql)).isInstanceOf(SecchiException.class);
      Statistics.collect(false);
      return;
    }
    assertThat(example.secchi.answer(sql).sorted()).isEqualTo(expected.sorted());
    // A semicolon keeps a text from running as it was typed.
    assertThat(example.secchi.answer("/* ; */ " + sql).sorted()).isEqualTo(expected.sorted());
    Statistics.collect(true);
    Statistics.coverage(answered -> answered.check(true).percentage(share -> share > 70));
  }

  /** Otherwise a cold cache, or an unreadable file, could change an answer in silence. */
  @QuickTries(50)
  @Property(seed = "20262", tries = 200, shrinking = ShrinkingMode.OFF)
  void noAnswerDependsOnSidecarsThatThePlanDoesNotNeed(@ForAll("historyQuery") String sql)
      throws Exception {
    Set<ScanDependency> dependencies = example.plan(sql).dependencies();

    assertThat(example.expectedFromOnly(dependencies, sql).sorted())
        .isEqualTo(example.expected(sql).sorted());
    Statistics.collect(
        dependencies.stream()
            .allMatch(
                dependency ->
                    dependency.connectors().isPresent() || dependency.tables().isPresent()));
    Statistics.coverage(narrowed -> narrowed.check(true).percentage(share -> share > 20));
  }

  @Provide
  Arbitrary<String> anyQuery() {
    return Arbitraries.randomValue(random -> new QueryGenerator(random).anyQuery());
  }

  @Provide
  Arbitrary<String> historyQuery() {
    return Arbitraries.randomValue(random -> new QueryGenerator(random).historyQuery());
  }
}
