package io.secchi.measure.engine.duckdb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.duckdb.SqlText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** Asks DuckDB for the types of a file wherever it lies, by way of an empty one with its schema. */
final class FooterTypes {
  private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

  private FooterTypes() {}

  static List<String> of(Session session, ParquetFile file) {
    try {
      Path empty = session.newFile();
      try {
        Files.write(empty, withoutRows(file));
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

  private static byte[] withoutRows(ParquetFile file) throws IOException {
    ByteArrayOutputStream footer = new ByteArrayOutputStream();
    Util.writeFileMetaData(new FileMetaData(1, file.footer().schema(), 0, List.of()), footer);
    return ByteBuffer.allocate(footer.size() + Integer.BYTES + 2 * MAGIC.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(MAGIC)
        .put(footer.toByteArray())
        .putInt(footer.size())
        .put(MAGIC)
        .array();
  }
}
