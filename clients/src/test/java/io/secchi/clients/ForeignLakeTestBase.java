package io.secchi.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.LocalFolders;
import io.secchi.catalog.SharedResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;

/** Gives all tests one server process over the {@link ForeignLake}. This JVM is not in UTC. */
@ExtendWith(SharedResources.Resolver.class)
abstract class ForeignLakeTestBase {
  static ServerProcess server;

  private record Served(ServerProcess server, Path scratch) implements AutoCloseable {
    static Served start() throws Exception {
      Path scratch = Files.createTempDirectory("secchi-foreign-");
      Path lake = ForeignLake.write(scratch.resolve("a lake"));
      return new Served(new ServerProcess(scratch, "serve", "--lake", lake), scratch);
    }

    @Override
    public void close() throws IOException {
      assertThat(server.stop()).isEqualTo(143);
      requireQuietLog();
      LocalFolders.delete(scratch);
    }
  }

  @BeforeAll
  static void startServer(SharedResources shared) throws Exception {
    assertThat(ZoneId.systemDefault().getRules().getOffset(Instant.now()))
        .isNotEqualTo(ZoneOffset.UTC);
    server = shared.get(Served.class, Served::start).server();
  }

  @AfterAll
  static void requireQuietLog() throws IOException {
    assertThat(server.output())
        .as("the server's log")
        .doesNotContain("Exception", "ERROR", "WARNING");
  }

  /**
   * Reads and closes a result, cell by cell as tools do. Each row's values are joined by spaces.
   */
  static List<String> rows(ResultSet result, String... columns) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner(" ");
        for (String column : columns) {
          row.add(text(result.getObject(column)));
        }
        for (int column = 1;
            columns.length == 0 && column <= result.getMetaData().getColumnCount();
            column++) {
          row.add(text(result.getObject(column)));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  static List<String> rows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  private static String text(Object value) throws SQLException {
    if (value instanceof java.sql.Array array) {
      return Arrays.deepToString((Object[]) array.getArray());
    }
    if (value instanceof Struct struct) {
      return Arrays.deepToString(struct.getAttributes());
    }
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value);
  }
}
