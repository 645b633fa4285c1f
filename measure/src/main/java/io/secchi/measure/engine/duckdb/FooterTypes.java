package io.secchi.measure.engine.duckdb;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.read.Footer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.FileMetaData;

/** Asks DuckDB for the types of a file wherever it lies, by way of an empty one with its schema. */
final class FooterTypes {
  private FooterTypes() {}

  static List<String> of(Session session, ParquetFile file) {
    try {
      Path empty = session.newFile();
      try {
        Files.write(
            empty, Footer.withoutRows(new FileMetaData(1, file.footer().schema(), 0, List.of())));
        return session
            .describe(
                "FROM read_parquet(%s, hive_partitioning = false)"
                    .formatted(SqlText.literal(ParquetFile.escaped(empty.toString()))))
            .stream()
            .map(Map.Entry::getValue)
            .toList();
      } finally {
        Files.deleteIfExists(empty);
      }
    } catch (SQLException e) {
      throw ParquetFile.unreadable(file.stored(), Session.describe(e));
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot write a temporary file", e);
    }
  }
}
