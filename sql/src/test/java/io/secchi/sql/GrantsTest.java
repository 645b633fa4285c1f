package io.secchi.sql;

import static io.secchi.sql.TenantLake.ANA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secchi.catalog.SecchiException;
import io.secchi.sql.request.Cancellation;
import io.secchi.sql.request.FinishedQuery;
import io.secchi.sql.request.Grants;
import io.secchi.sql.request.Query;
import io.secchi.sql.request.Session;
import io.secchi.sql.schema.CatalogTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Grants by connector, and whose queries a user sees. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GrantsTest {
  private TenantLake lake;

  @BeforeAll
  void openLake() throws Exception {
    lake = new TenantLake(true);
  }

  @AfterAll
  void closeLake() throws Exception {
    lake.close();
  }

  @Test
  void noTableNamesAnotherConnector() {
    List<CatalogTable> tables =
        lake.secchi.engine.catalog(ANA, new Cancellation()).tables().toList();

    assertThat(tables).extracting(CatalogTable::schema).contains("google", "summary");
    for (CatalogTable table : tables) {
      assertThat(table + " " + rows(ANA, "FROM " + table))
          .doesNotContain("zoom", "crm", "account__c", "meetings");
    }
  }

  @Test
  void whatIsRememberedForOneUserIsNotGivenToAnother() {
    String sql = "SELECT DISTINCT connector FROM summary.table_stats ORDER BY 1";

    for (int round = 0; round < 2; round++) {
      assertThat(rows(Session.DEFAULT, sql)).containsExactly("crm", "google", "zoom");
      assertThat(rows(ANA, sql)).containsExactly("google");
      assertThat(rows(user("ana", "crm", "absent"), sql)).containsExactly("crm");
      assertThat(rows(user("ana", "Google", "it's"), sql)).isEmpty();
      assertThat(rows(user("ana"), sql)).isEmpty();
    }
  }

  @Test
  void anotherConnectorsTableDoesNotExist() {
    assertThat(rows(Session.DEFAULT, "FROM crm.account__c__stats")).hasSize(6);
    assertThatThrownBy(() -> rows(ANA, "FROM crm.account__c__stats"))
        .hasMessageEndingWith("no schema \"crm\". information_schema.schemata lists all schemas.");
    assertThatThrownBy(() -> rows(ANA, "FROM google.acount__c__stats"))
        .message()
        .doesNotContain("account__c");
    assertThatThrownBy(
            () ->
                lake.secchi.engine.describe(
                    "FROM crm.account__c__stats WHERE row_count = ?", ANA, new Cancellation()))
        .hasMessageContaining("no schema");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "history.checks",
        "history.checks WHERE connector = 'zoom'",
        "history.error_samples WHERE table_name = 'meetings'",
        "exports.anomalies"
      })
  void anotherConnectorsUnreadableFileRefusesNothing(String rows) {
    assertThatThrownBy(() -> rows(Session.DEFAULT, "FROM " + rows))
        .hasMessageContaining("cannot be read");
    assertThat(rows(ANA, "SELECT count(*) FROM " + rows)).hasSize(1);
  }

  /** The greatest number that Ana may see is 35, and the greatest of all 5005. */
  @ParameterizedTest
  @ValueSource(ints = {100, 10_000})
  void whetherAQueryFailsDoesNotDependOnHiddenNumbers(int bound) {
    String sql =
        "FROM history.stats WHERE error('ran ' || connector) OR coalesce(row_count, 0) < " + bound;

    assertThatThrownBy(() -> rows(ANA, sql)).hasMessageEndingWith("ran google");
  }

  @Test
  void theViewsBehindAUsersTablesCannotBeNamed() {
    String printed = rows(ANA, "EXPLAIN FROM history.stats").get(2);
    String view = printed.substring(printed.indexOf("\"visible "), printed.indexOf(" OFFSET"));

    assertThatThrownBy(() -> rows(ANA, "FROM history.stats, temp.main." + view))
        .hasMessageContaining("no catalog \"temp\"");
  }

  @Test
  void aUserSeesTheirOwnQueriesAndAnAdminAll() {
    Session bo = Session.of("bo", new Grants(Optional.empty(), true, false));
    rows(ANA, "SELECT 'mine 1'");
    rows(bo, "SELECT 'mine 2'");
    String sql = "SELECT user_name FROM diagnostics.queries WHERE sql_text LIKE 'SELECT ''mine%'";

    assertThat(rows(ANA, sql)).containsExactly("ana");
    assertThat(rows(bo, sql)).containsExactly("bo");
    assertThat(rows(user("bo", "google"), sql)).as("after losing a grant").isEmpty();
    assertThat(rows(Session.DEFAULT, sql)).containsExactlyInAnyOrder("ana", "bo");
  }

  @Test
  void aFormerAdminLosesTheQueriesThatMayQuoteOtherUsers() {
    Session admin = Session.of("operator", Grants.ALL);
    Session demoted = Session.of("operator", new Grants(Optional.empty(), true, false));
    rows(admin, "SELECT 'as admin'");
    String sql = "FROM diagnostics.queries WHERE sql_text = 'SELECT ''as admin'''";

    assertThat(rows(admin, sql)).hasSize(1);
    assertThat(rows(demoted, sql)).isEmpty();
  }

  @Test
  void listenersHearOfAnswersAndRefusals() {
    List<FinishedQuery> heard = new CopyOnWriteArrayList<>();
    lake.secchi.engine.onQueryEnd(heard::add);

    rows(ANA, "FROM range(3)");
    assertThatThrownBy(() -> lake.secchi.engine.describe("FROM no.pe", ANA, new Cancellation()));

    assertThat(heard)
        .map(
            query ->
                "%s %s %d %s"
                    .formatted(
                        query.session().user(),
                        query.query().sql(),
                        query.rowCount(),
                        query.failure().map(SecchiException::category)))
        .containsExactly(
            "ana FROM range(3) 3 Optional.empty", "ana FROM no.pe 0 Optional[NOT_FOUND]");
  }

  @Test
  void nothingCanBeHiddenFromAnAdmin() {
    assertThatThrownBy(() -> new Grants(Optional.empty(), false, true))
        .hasMessageContaining("Leave out --admin");
  }

  private static Session user(String name, String... connectors) {
    return Session.of(name, new Grants(Optional.of(Set.of(connectors)), true, false));
  }

  private List<String> rows(Session session, String sql) {
    return lake.secchi.answer(Query.of(sql), session).rows().stream()
        .map(row -> String.join(" ", row))
        .toList();
  }
}
