package io.secchi.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.QuickTries;
import io.secchi.catalog.SecchiException;
import io.secchi.sql.TestEngine.Answer;
import io.secchi.sql.request.Cancellation;
import io.secchi.sql.request.Grants;
import io.secchi.sql.request.Query;
import io.secchi.sql.request.Session;
import io.secchi.sql.schema.CatalogTable;
import io.secchi.sql.schema.TableRowSource;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** A restricted user cannot tell a lake from one that holds only their connectors. */
@StatisticsReport(onFailureOnly = true)
class GrantsPropertyTest {
  private static TenantLake shared;
  private static TenantLake own;

  @BeforeContainer
  static void openLakes() throws Exception {
    shared = new TenantLake(true);
    own = new TenantLake(false);
  }

  @AfterContainer
  static void closeLakes() throws Exception {
    shared.close();
    own.close();
  }

  @QuickTries(10)
  @Property(seed = "20263", tries = 30, shrinking = ShrinkingMode.OFF)
  void ordinaryQueriesAreAnsweredAsTheOwnerOfThatLakeIs(@ForAll("anyQuery") String sql) {
    Object outcome = outcome(shared, TenantLake.ANA, sql);

    assertThat(outcome).isEqualTo(outcome(own, Session.DEFAULT, sql));
    Statistics.collect(outcome instanceof Answer);
    Statistics.coverage(answered -> answered.check(true).percentage(share -> share > 70));
  }

  /**
   * Whether a query that may fail does so depends on its plan, which differs for an owner. So the
   * same user asks both lakes.
   */
  @QuickTries(30)
  @Property(seed = "20264", tries = 120, shrinking = ShrinkingMode.OFF)
  void probesHaveTheSameAnswerOrError(@ForAll("probe") String sql, @ForAll boolean values) {
    // Without values, EXPLAIN names views by a key that each server draws for itself.
    Assume.that(values || !sql.startsWith("EXPLAIN"));
    Session user =
        Session.of("analyst", new Grants(TenantLake.ANA.grants().connectors(), values, false));
    Object outcome = outcome(shared, user, sql);

    assertThat(outcome).isEqualTo(outcome(own, user, sql));
    Statistics.collect(outcome instanceof Answer);
    Statistics.coverage(
        answered -> answered.check(true).percentage(share -> share > 25 && share < 75));
  }

  /** Otherwise the probes would pass whether or not anything is hidden. */
  @QuickTries(10)
  @Property(seed = "20265", tries = 30, shrinking = ShrinkingMode.OFF)
  void probesTellTheLakesApartWhereNothingIsHidden(@ForAll("probe") String sql) {
    Statistics.collect(
        outcome(shared, Session.DEFAULT, sql).equals(outcome(own, Session.DEFAULT, sql)));
    Statistics.coverage(same -> same.check(false).percentage(share -> share > 40));
  }

  /** Generated queries read only a few of the columns. */
  @Example
  void everyColumnOfEveryTableIsThatOfTheOwner() {
    List<CatalogTable> tables = own.secchi.catalog().tables().toList();

    assertThat(shared.secchi.engine.catalog(TenantLake.ANA, new Cancellation()).tables())
        .isEqualTo(tables);
    for (CatalogTable table : tables) {
      String sql = "SELECT COLUMNS(lambda name: name != 'computed_at')::VARCHAR FROM " + table;
      if (table.source() != TableRowSource.Fixed.QUERIES && !table.name().startsWith("groups")) {
        assertThat(outcome(shared, TenantLake.ANA, sql))
            .isInstanceOf(Answer.class)
            .isEqualTo(outcome(own, Session.DEFAULT, sql));
      }
    }
  }

  @Provide
  Arbitrary<String> anyQuery() {
    return Arbitraries.randomValue(random -> new QueryGenerator(random).anyQuery());
  }

  @Provide
  Arbitrary<String> probe() {
    return Arbitraries.randomValue(random -> new QueryGenerator(random).probe());
  }

  private static Object outcome(TenantLake lake, Session session, String sql) {
    try {
      return lake.secchi.answer(Query.of(sql), session).sorted();
    } catch (SecchiException e) {
      return e.category() + ": " + e.getMessage();
    }
  }
}
