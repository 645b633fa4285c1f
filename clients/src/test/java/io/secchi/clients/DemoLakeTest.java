package io.secchi.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.SharedResources;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedResources.Resolver.class)
class DemoLakeTest {
  @Test
  void measuringFindsEachPlantedIncident(SharedResources resources) throws Exception {
    Demo demo = Demo.of(resources);
    assertThat(
            ask(
                demo,
                "SELECT table_name, check_name FROM summary.quality_checks WHERE check_status = 'FAIL'"))
        .containsExactlyInAnyOrder(
            "users null_rate",
            "account__c dupe_rate",
            "charges positive_amount",
            "orders drift",
            "account__c drift",
            "meetings freshness");
    assertThat(
            ask(
                demo,
                "SELECT check_name, count(*) FROM google.users__checks WHERE check_status = 'FAIL' GROUP BY ALL"))
        .containsExactlyInAnyOrder("null_rate 2", "placeholder_email 5", "known_org 1");
    assertThat(
            ask(
                demo,
                "SELECT table_name FROM history.spc WHERE series_id = 'row_count' AND series_status = 'OUT_OF_BOUNDS'"))
        .contains("users", "charges", "account__c");
    assertThat(ask(demo, "SELECT table_name FROM summary.table_health WHERE watermark_stale"))
        .containsExactly("meetings");
  }

  private static List<String> ask(Demo demo, String sql) throws SQLException {
    try (Connection connection = JdbcDriver.V18_3_0.connect(demo.server().jdbcUrl())) {
      return ForeignLakeTestBase.rows(connection, sql);
    }
  }
}
