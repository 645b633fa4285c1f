package io.secchi.sql.worker;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.secchi.catalog.SecchiException;
import io.secchi.sql.request.Session;
import io.secchi.sql.run.DuckDbError;
import io.secchi.sql.run.ResultSchema;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What a server and its worker say on the worker's standard input and output. The server sends a
 * {@link Request}, and reads {@link Reply replies} up to the one that is last.
 */
final class WorkerProtocol {
  enum Operation {
    DESCRIBE,
    PARAMETER_TYPES,
    RUN
  }

  /**
   * One query.
   *
   * @param copy the folder of the cache's copy, if it reads stored rows
   * @param shape for {@code RUN}, the columns that the client was promised
   */
  record Request(
      Operation operation,
      @Nullable String copy,
      Map<String, byte[]> liveRows,
      List<String> setUp,
      String sql,
      Session.TypeSet types,
      int parameters,
      @Nullable Shape shape,
      int batchRows) {}

  /** A reply. Only one with a batch, which follows it as an Arrow message, is not the last. */
  record Reply(
      boolean hasBatch,
      @Nullable Failure failure,
      @Nullable Shape shape,
      List<String> parameterTypes) {
    static final Reply BATCH = new Reply(true, null, null, List.of());
    static final Reply END = new Reply(false, null, null, List.of());
  }

  /** A {@link ResultSchema}, with its Arrow schema in Base64. */
  record Shape(String schema, String sql, int prefixLength) {
    static Shape of(ResultSchema shape) {
      return new Shape(
          Base64.getEncoder().encodeToString(shape.schema().serializeAsMessage()),
          shape.sql(),
          shape.prefixLength());
    }

    ResultSchema toResultSchema() {
      return new ResultSchema(
          Schema.deserializeMessage(ByteBuffer.wrap(Base64.getDecoder().decode(schema))),
          sql,
          prefixLength);
    }
  }

  /** Secchi's own refusal or, with no category, DuckDB's. */
  record Failure(SecchiException.@Nullable Category category, String message) {
    boolean leavesDuckDbSound() {
      return category != null || new DuckDbError(new SQLException(message)).isOfQuery();
    }

    void raise() throws SQLException {
      if (category == null) {
        throw new SQLException(message);
      }
      throw new SecchiException(category, message);
    }
  }

  /** The server has limited what it sends. */
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());

  private WorkerProtocol() {}

  static void write(DataOutputStream out, Record message) throws IOException {
    byte[] bytes = JSON.writeValueAsBytes(message);
    out.writeInt(bytes.length);
    out.write(bytes);
    out.flush();
  }

  static <T extends Record> T read(DataInputStream in, Class<T> type) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return JSON.readValue(bytes, type);
  }
}
