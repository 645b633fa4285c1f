package io.secchi.engine.duckdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DuckDbSessionTest {
  /** Threads decide the order by chance, so it tries several times. */
  @Test
  void theColumnsOfAVeryWideQueryAreDescribedInTheirOrder() throws SQLException {
    List<String> names = IntStream.range(0, 6200).mapToObj(index -> "c" + index).toList();
    String query = names.stream().map(name -> "1 AS " + name).collect(joining(", ", "SELECT ", ""));
    try (DuckDbSession session =
        DuckDbSession.start(
            Map.of("threads", "8", "preserve_insertion_order", "false"), scan -> {})) {
      for (int turn = 0; turn < 10; turn++) {
        assertThat(session.describe(query)).extracting(Map.Entry::getKey).isEqualTo(names);
      }
    }
  }
}
