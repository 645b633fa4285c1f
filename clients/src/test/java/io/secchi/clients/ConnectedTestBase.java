package io.secchi.clients;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a new connection through one of the drivers. */
abstract class ConnectedTestBase extends ForeignLakeTestBase {
  final JdbcDriver driver;
  Connection connection;

  ConnectedTestBase(JdbcDriver driver) {
    this.driver = driver;
  }

  @BeforeEach
  void connect() throws SQLException {
    connection = driver.connect(server.jdbcUrl());
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }
}
