package io.secchi.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.InputStream;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@MethodSource(JdbcDriver.TESTED)
class JdbcQueriesTest extends ConnectedTestBase {
  private static final String OLD = "2026-03-01 12:00:00.0";
  private static final String NEW = "2026-03-02 12:00:00.123456";

  JdbcQueriesTest(JdbcDriver driver) {
    super(driver);
  }

  @Test
  void theSevenQueriesRunUnchanged() throws Exception {
    List<String> queries;
    try (InputStream file = JdbcQueriesTest.class.getResourceAsStream("contract.sql")) {
      queries =
          Arrays.stream(new String(file.readAllBytes(), UTF_8).split("\n\n")).skip(1).toList();
    }

    assertThat(queries).hasSize(7);
    assertThat(rows(connection, queries.get(0)))
        .containsExactly("google users null_rate FAIL 0.25 0.125 <= " + NEW);
    assertThat(rows(connection, queries.get(1)))
        .containsExactly(
            "google users dupe_rate SKIPPED null 0.125",
            "google users null_rate FAIL 0.25 0.125",
            "zoom réunions dupe_rate FAIL 0.5 0.125");
    assertThat(rows(connection, queries.get(2)))
        .containsExactly(
            "google users row_count TABLE_ROW_COUNT 40.0 100.0 5.0 OUT_OF_BOUNDS OUT_OF_BOUNDS "
                + NEW);
    assertThat(rows(connection, queries.get(3)))
        .containsExactly("zoom réunions 900 7 4096 " + OLD, "google users 40 7 4096 " + NEW);
    assertThat(rows(connection, queries.get(4)))
        .singleElement()
        .asString()
        .startsWith(
            "zoom réunions STALE The watermark 2026-03-01T10:00:00Z is more than 1 h old. 2026-03-01 10:00:00.0 true 20");
    assertThat(rows(connection, queries.get(5)))
        .endsWith(OLD + " null_rate PASS 0.0 0.125 SCHEDULED PASS")
        .contains(
            NEW + " null_rate FAIL 0.25 0.125 PROMOTION FAIL",
            NEW + " dupe_rate SKIPPED null 0.125 PROMOTION FAIL")
        .hasSize(3);
    assertThat(rows(connection, queries.get(6)))
        .containsExactly(
            NEW + " row_count TABLE_ROW_COUNT 40.0 100.0 115.0 85.0 OUT_OF_BOUNDS",
            OLD + " row_count TABLE_ROW_COUNT 100.0 100.0 115.0 85.0 IN_BOUNDS");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true                                         | true
          -1::TINYINT                                  | -1
          2::SMALLINT                                  | 2
          3                                            | 3
          9223372036854775807                          | 9223372036854775807
          sum(4)                                       | 4
          255::UTINYINT                                | 255
          4294967295::UINTEGER                         | 4294967295
          18446744073709551615::UBIGINT                | 18446744073709551615
          0.5::FLOAT                                   | 0.5
          'NaN'::DOUBLE                                | NaN
          1.250                                        | 1.250
          'größe'                                      | größe
          'b'::ENUM('a', 'b')                          | b
          '[1]'::JSON                                  | [1]
          '00000000-0000-0000-0000-000000000001'::UUID | 00000000-0000-0000-0000-000000000001
          from_hex('00ff')                             | 00ff
          DATE '2026-03-01'                            | 2026-03-01 00:00:00.0
          TIME '12:30:01'                              | 12:30:01
          TIMESTAMP '2026-03-01 12:00:00.5'            | 2026-03-01 12:00:00.5
          TIMESTAMPTZ '2026-07-01 12:00:00+02'         | 2026-07-01 10:00:00.0
          TIMESTAMP_NS '2026-03-01 12:00:00.000000001' | 2026-03-01 12:00:00.000000001
          INTERVAL '1 day 2 hours'                     | 1 day 02:00:00
          ['a', NULL]                                  | [a, null]
          [18446744073709551615::UBIGINT]              | [18446744073709551615]
          [1, 2]::INT[2]                               | [1, 2]
          {'a': 1}                                     | {"a":1}
          histogram('x')                               | {"x":1}
          NULL                                         | null
          """)
  void getObjectReadsEveryType(String value, String expected) throws SQLException {
    assertThat(rows(connection, "SELECT " + value)).as("east of UTC").containsExactly(expected);
    TimeZone east = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      assertThat(rows(connection, "SELECT " + value)).as("west of UTC").containsExactly(expected);
    } finally {
      TimeZone.setDefault(east);
    }
    assertThat(
            rows(
                connection,
                "SELECT if(false, v, NULL) FROM (SELECT %s AS v)"
                    .formatted(value.replace("::INT[2]", ""))))
        .containsExactly("null");
  }

  @Test
  void parametersOfEachCommonTypeBind() throws SQLException {
    String sql =
        """
        SELECT check_id, observed * ? FROM history.checks
        WHERE table_name = ? AND observed > ? AND captured_at > ? AND captured_at < ? AND captured_at::DATE = ?
          AND (observed > 0) = ? AND rows_checked IS NOT DISTINCT FROM ? AND threshold = ?
        LIMIT ?""";
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setInt(1, 4);
      statement.setString(2, "users");
      statement.setDouble(3, 0.2);
      statement.setTimestamp(4, Timestamp.from(Instant.parse("2026-03-02T12:00:00.123Z")));
      statement.setTimestamp(5, Timestamp.from(Instant.parse("2026-03-02T12:00:00.124Z")));
      statement.setDate(6, java.sql.Date.valueOf("2026-03-02"), Calendar.getInstance());
      statement.setBoolean(7, true);
      statement.setNull(8, java.sql.Types.BIGINT);
      statement.setBigDecimal(9, new BigDecimal("0.125"));
      statement.setLong(10, 5);
      assertThat(rows(statement.executeQuery())).containsExactly("null_rate 1.0");

      statement.setString(2, "users' OR 1=1 --");
      assertThat(rows(statement.executeQuery())).isEmpty();
    }
  }

  @Test
  void preparingGivesTheRealColumnsWithoutRunning() throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement(
            "SELECT observed, 1.25 AS price, error('ran') FROM history.checks WHERE observed > ?")) {
      ResultSetMetaData columns = statement.getMetaData();

      assertThat(columns.getColumnCount()).isEqualTo(3);
      assertThat(columns.getColumnLabel(1)).isEqualTo("observed");
      assertThat(List.of(columns.getPrecision(2), columns.getScale(2))).containsExactly(3, 2);
      assertThat(statement.getParameterMetaData().getParameterType(1))
          .isEqualTo(java.sql.Types.DOUBLE);
    }
  }

  @Test
  void anEmptyPreparedResultHasItsColumnsOnce() throws SQLException {
    try (PreparedStatement statement =
            connection.prepareStatement("SELECT 1 AS a, 2 AS b WHERE false");
        ResultSet result = statement.executeQuery()) {
      assertThat(result.next()).isFalse();
      assertThat(result.getMetaData().getColumnCount()).isEqualTo(2);
    }
  }

  @Test
  void closingAResultAfter200RowsStopsItsQuery() throws SQLException {
    String endless = "SELECT range AS " + driver + " FROM range(1000000000000)";
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(endless)) {
      for (int row = 0; row < 200; row++) {
        assertThat(result.next()).isTrue();
      }
    }

    // A query is listed once it has ended.
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                !rows(connection, "FROM diagnostics.queries WHERE sql_text = '" + endless + "'")
                    .isEmpty());
  }

  @Test
  void cancelStopsAQueryThatIsSearchingForItsNextRows() throws SQLException {
    String stalls =
        "SELECT range AS "
            + driver
            + " FROM range(1000000000000) WHERE range < 3000000 OR hash(range) = 1";
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(stalls)) {
      assertThat(result.next()).isTrue();

      statement.cancel();

      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  !rows(connection, "FROM diagnostics.queries WHERE sql_text = '" + stalls + "'")
                      .isEmpty());
    }
  }

  @Test
  void errorsReachTheUser() {
    assertThatThrownBy(() -> rows(connection, "SELECT check_staus FROM summary.quality_checks"))
        .hasMessageContaining("Did you mean \"check_status\"?");
    assertThatThrownBy(
            () ->
                rows(connection, "SELECT if(range < 500000, 1, error('late')) FROM range(600000)"))
        .hasStackTraceContaining("late");
  }

  @Test
  void thePingsAndProbesOfDataGripAndTableauGetCleanAnswers() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      assertThatThrownBy(
              () -> statement.execute("CREATE LOCAL TEMPORARY TABLE \"#probe\" (a INTEGER)"))
          .hasMessageContaining("read-only");
      assertThatThrownBy(() -> statement.executeUpdate("DROP TABLE \"#probe\""))
          .hasMessageContaining("read-only");
    }
    assertThat(rows(connection, "SELECT 'keep alive'")).containsExactly("keep alive");
  }

  @Test
  void aCatalogInTheUrlWorksUntilTheDriverClosesItsSessionTwice() throws SQLException {
    Connection other = driver.connect(server.jdbcUrl() + "&catalog=providers_quality");

    assertThat(rows(other, "SELECT row_count FROM google.users__stats")).containsExactly("40");
    assertThatThrownBy(other::close).hasMessage("Channel shutdown invoked");
  }

  @Test
  void anEmptyPlainResultHasItsColumnsTwiceAsTheManualWarns() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT 1 AS a WHERE false")) {
      assertThat(result.getMetaData().getColumnCount()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"&user=analyst&password=anything", "&token=anything", "&timestamps=plain"})
  void urlParametersThatToolsAddAreAccepted(String parameters) throws SQLException {
    try (Connection other = driver.connect(server.jdbcUrl() + parameters + "&schema=google")) {
      assertThat(rows(other, "SELECT ROW_COUNT FROM USERS__STATS")).containsExactly("40");
    }
  }
}
