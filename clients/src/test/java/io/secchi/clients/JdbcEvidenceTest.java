package io.secchi.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The types that only error samples, profiles and exports have. */
@ParameterizedClass
@MethodSource(JdbcDriver.TESTED)
class JdbcEvidenceTest extends ConnectedTestBase {
  JdbcEvidenceTest(JdbcDriver driver) {
    super(driver);
  }

  @Test
  void everyValueCanBeRead() throws SQLException {
    assertThat(
            rows(
                connection,
                "SELECT collected_at, sample_index, result_date, result_time FROM google.users__error_samples"))
        .containsExactly("2026-03-02 12:00:00.123 1 2026-03-01 00:00:00.0 01:02:03.004");
    assertThat(rows(connection, "SELECT kll, histogram_buckets FROM exports.field_profiles"))
        .containsExactly("00ff [{\"value\":\"pro\",\"count\":2}]");
    assertThat(
            rows(
                connection,
                "SELECT container, template, fields, global_tags FROM exports.quality_checks"))
        .singleElement(InstanceOfAssertFactories.STRING)
        .matches(
            "\\{\"id\":\\d+,\"name\":\"users\",\"datastore\":.*\"google\"}} null \\[.*\"tags\":\\[\"key\"]}] \\[pii]");
  }

  @ParameterizedTest
  @CsvSource({
    "google, users__error_samples",
    "summary, profiles",
    "exports, quality_checks",
    "exports, field_profiles"
  })
  void columnsAreListedWithTheTypesThatTheyArriveIn(String schema, String table)
      throws SQLException {
    List<String> arriving = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("FROM " + schema + "." + table)) {
      ResultSetMetaData columns = result.getMetaData();
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        arriving.add(columns.getColumnName(column) + " " + columns.getColumnType(column));
      }
      assertThat(rows(result)).hasSize(1);
    }
    assertThat(
            rows(
                connection.getMetaData().getColumns(null, schema, table, "%"),
                "COLUMN_NAME",
                "DATA_TYPE"))
        .isEqualTo(arriving);
  }

  @Test
  void everyTypeCanBeBound() throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement(
            """
        SELECT count(*) FROM history.error_samples, summary.profiles
        WHERE collected_at = ? AND sample_index = ? AND result_date = ? AND result_time = ? AND kll = ?""")) {
      statement.setTimestamp(1, Timestamp.from(Instant.parse("2026-03-02T12:00:00.123Z")));
      statement.setInt(2, 1);
      statement.setDate(3, Date.valueOf("2026-03-01"), Calendar.getInstance());
      statement.setTime(4, new Time(LocalTime.parse("01:02:03.004").toNanoOfDay() / 1_000_000));
      statement.setBytes(5, new byte[] {0, -1});
      assertThat(rows(statement.executeQuery())).containsExactly("1");
    }
  }
}
