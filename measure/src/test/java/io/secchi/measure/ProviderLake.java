package io.secchi.measure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.catalog.TestLake;
import io.secchi.catalog.Timestamps;
import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.duckdb.SqlText;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.table.Spc;
import io.secchi.engine.Engine;
import io.secchi.engine.duckdb.DuckDbEngine;
import io.secchi.measure.config.ConfigFolder;
import io.secchi.measure.config.ProviderTables;
import io.secchi.measure.run.LakeMeasurer;
import io.secchi.measure.run.MeasureRequest;
import io.secchi.measure.run.MeasureRun;
import io.secchi.measure.run.TableResult;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.duckdb.DuckDBConnection;

/** A temporary lake with provider tables and a config, measured for real. */
public final class ProviderLake implements AutoCloseable {
  public static final String NOW = "2026-03-10T12:00:00Z";

  /** The engines of closed lakes. Starting one takes longer than most tests do. */
  private static final Queue<Engine> IDLE = new ConcurrentLinkedQueue<>();

  public final Map<String, String> environment = new HashMap<>();

  private final TestLake lake;
  private final Engine engine = Objects.requireNonNullElseGet(IDLE.poll(), DuckDbEngine::new);
  private final LakeMeasurer measurer;
  private final DuckDBConnection writer = DuckDb.shared();

  public ProviderLake(Path folder) throws IOException, SQLException {
    lake = new TestLake(folder.resolve("it's a [lake] dt=1 100% é"));
    measurer = new LakeMeasurer(lake.lake(), engine);
  }

  public TestLake sidecars() {
    return lake;
  }

  public LakeMeasurer measurer() {
    return measurer;
  }

  public Engine engine() {
    return engine;
  }

  public Path path(String fromTop) {
    return lake.root().resolve(fromTop);
  }

  /** Writes a query's rows as the one file of the table {@code c.<name>}. */
  public Path table(String name, String query) {
    return file("providers/c/" + name + "/part-0.parquet", query);
  }

  public Path file(String fromTop, String query, String... options) {
    Path file = text(fromTop, "");
    try {
      DuckDb.execute(
          writer,
          "COPY (%s) TO %s (FORMAT parquet%s)"
              .formatted(
                  query,
                  SqlText.literal(file.toString()),
                  Arrays.stream(options).map(option -> ", " + option).collect(joining())));
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return file;
  }

  public Path text(String fromTop, String content) {
    try {
      Files.createDirectories(path(fromTop).getParent());
      return Files.writeString(path(fromTop), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Configures the table {@code c.t}, with its settings as they stand in a flow map. */
  public void configure(String settings) {
    text("taps/c.yml", "tables:\n  t: {" + settings + "}\n");
  }

  public ProviderTables providers() {
    return new ProviderTables(
        lake.lake(), ConfigFolder.of(lake.lake()).withEnvironment(environment));
  }

  public List<TableResult> run(String at, String... names) {
    MeasureRun run = MeasureRun.at(Timestamps.parse(at).orElseThrow(), RunColumns.Lifecycle.MANUAL);
    return measurer.run(providers(), MeasureRequest.of(List.of(names)), run, result -> {});
  }

  /** Measures a state of {@code c.t} that need not be its current one. */
  public List<TableResult> runAt(String snapshot) {
    MeasureRequest request =
        new MeasureRequest(
            List.of("c.t"),
            Optional.empty(),
            Optional.empty(),
            Optional.of(snapshot),
            false,
            Set.of(),
            true,
            false);
    return measurer.run(
        providers(), request, MeasureRun.now(RunColumns.Lifecycle.MANUAL), result -> {});
  }

  /** Measures {@code c.t}. */
  public TableResult.Measured measure(String at) {
    TableResult result = run(at, "c.t").get(0);
    assertThat(result).isInstanceOf(TableResult.Measured.class);
    return (TableResult.Measured) result;
  }

  /** Measures {@code c.t} now, with another engine, which stays open. */
  public TableResult.Measured measureWith(Engine other) {
    try (LakeMeasurer own = new LakeMeasurer(lake.lake(), other)) {
      MeasureRun run = MeasureRun.now(RunColumns.Lifecycle.MANUAL);
      return (TableResult.Measured)
          own.run(providers(), MeasureRequest.of(List.of("c.t")), run, done -> {}).get(0);
    }
  }

  public TableResult.Measured measure() {
    return measure(NOW);
  }

  /** Measures {@code c.t}, and gives a check's status and message. */
  public String verdict(String at, String name) {
    return verdict(measure(at), name);
  }

  public String verdict(String name) {
    return verdict(NOW, name);
  }

  public static String verdict(TableResult table, String name) {
    Row row = check((TableResult.Measured) table, name);
    return row.get(Checks.CHECK_STATUS) + " " + row.get(Checks.MESSAGE);
  }

  /** Why {@code c.t} cannot be measured. */
  public String refusal() {
    return ((TableResult.Unmeasured) run(NOW, "c.t").get(0)).reason();
  }

  public static Row check(TableResult.Measured table, String name) {
    return table.checks().stream()
        .filter(row -> name.equals(row.get(Checks.CHECK_NAME)))
        .findFirst()
        .orElseThrow();
  }

  public static Map<String, Double> values(TableResult.Measured table) {
    return table.series().stream()
        .collect(toMap(row -> row.require(Spc.SERIES_ID), row -> row.require(Spc.LATEST_VALUE)));
  }

  /** What a footer says of the first column in the first row group. */
  public static ColumnMetaData firstChunk(FileMetaData footer) {
    return footer.getRow_groups().get(0).getColumns().get(0).getMeta_data();
  }

  public static void rewriteFooter(Path file, Consumer<FileMetaData> change) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    int start = bytes.length - 8 - length;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
    change.accept(footer);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(bytes, 0, start);
    Util.writeFileMetaData(footer, out);
    out.write(
        ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(out.size() - start).array());
    out.write("PAR1".getBytes(UTF_8));
    Files.write(file, out.toByteArray());
  }

  @Override
  public void close() throws SQLException {
    measurer.close();
    IDLE.add(engine);
    writer.close();
    lake.close();
  }
}
