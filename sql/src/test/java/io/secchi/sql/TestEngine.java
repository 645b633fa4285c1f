package io.secchi.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.secchi.catalog.ArrowJson;
import io.secchi.catalog.Json;
import io.secchi.catalog.TestLake;
import io.secchi.catalog.lake.Lake;
import io.secchi.sql.cache.CacheSettings;
import io.secchi.sql.request.Cancellation;
import io.secchi.sql.request.Query;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.request.Session;
import io.secchi.sql.schema.Catalog;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** An engine over a test lake, with results as plain lists. */
public final class TestEngine implements AutoCloseable {
  /** A whole result. Each row holds its values as JSON text, and text without quotes. */
  public record Answer(List<String> names, List<ArrowType> types, List<List<String>> rows) {
    static Answer read(Schema schema, Supplier<Optional<VectorSchemaRoot>> batches) {
      List<List<String>> rows = new ArrayList<>();
      for (Optional<VectorSchemaRoot> batch = batches.get();
          batch.isPresent();
          batch = batches.get()) {
        rows.addAll(rowsOf(batch.get()));
      }
      return new Answer(
          schema.getFields().stream().map(Field::getName).toList(),
          schema.getFields().stream().map(Field::getType).toList(),
          rows);
    }

    static List<List<String>> rowsOf(VectorSchemaRoot batch) {
      List<List<String>> rows = new ArrayList<>();
      for (int row = 0; row < batch.getRowCount(); row++) {
        List<String> values = new ArrayList<>();
        for (FieldVector vector : batch.getFieldVectors()) {
          JsonNode value = ArrowJson.of(vector, row);
          values.add(value.isValueNode() ? value.asText() : Json.text(value));
        }
        rows.add(values);
      }
      return rows;
    }

    Answer sorted() {
      return new Answer(
          names, types, rows.stream().sorted(Comparator.comparing(List::toString)).toList());
    }
  }

  public final BufferAllocator memory = new RootAllocator();
  public final QueryEngine engine;

  public TestEngine(TestLake lake, EngineSettings settings) {
    this(lake.lake(), settings);
  }

  public TestEngine(Lake lake, EngineSettings settings) {
    engine = QueryEngine.open(lake, settings, memory);
  }

  public TestEngine(TestLake lake, Path cacheDir) {
    this(lake, new EngineSettings(cache(cacheDir), QueryLimits.DEFAULT, false));
  }

  public static CacheSettings cache(Path cacheDir) {
    return new CacheSettings(cacheDir, Duration.ofSeconds(1), true);
  }

  public Answer answer(Query query, Session session) {
    try (QueryResult result = engine.run(query, session, memory, new Cancellation());
        VectorSchemaRoot batch = VectorSchemaRoot.create(result.schema(), memory)) {
      return Answer.read(
          result.schema(), () -> result.next(batch) ? Optional.of(batch) : Optional.empty());
    }
  }

  public Catalog catalog() {
    return engine.catalog(Session.DEFAULT, new Cancellation());
  }

  public Answer answer(String sql) {
    return answer(Query.of(sql), Session.DEFAULT);
  }

  /** Each row's values, joined by spaces. */
  public List<String> rows(String sql) {
    return answer(sql).rows().stream().map(row -> String.join(" ", row)).toList();
  }

  /** Waits until a query gives these {@link #rows}. */
  public void eventually(String sql, String... expected) {
    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(() -> assertThat(rows(sql)).containsExactly(expected));
  }

  /** Fails if Arrow memory was left allocated. */
  @Override
  public void close() {
    engine.close();
    memory.close();
  }
}
