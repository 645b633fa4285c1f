package io.secchi.sql.run;

import io.secchi.sql.request.Grants;
import io.secchi.sql.request.Session;
import io.secchi.sql.schema.ScanDependency;
import java.io.IOException;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/** Runs queries in this process's DuckDB. */
public final class InProcessRunner implements QueryRunner {
  private final QueryScheduler scheduler;
  private final ResultDescriber describer;

  public InProcessRunner(QueryScheduler scheduler, BufferAllocator memory) {
    this.scheduler = scheduler;
    describer = new ResultDescriber(memory);
  }

  @Override
  public ResultSchema describe(Context context, String sql, Session.TypeSet types)
      throws SQLException, IOException {
    return scheduler.prepare(
        context,
        sql,
        lease -> {
          ResultSchema shape = describer.describe(lease, context.setUp(), sql, types);
          lease.setReusable(context.keepsStatement() && shape.sql().equals(sql));
          return shape;
        });
  }

  @Override
  public List<String> parameterTypes(Context context, String sql, int count)
      throws SQLException, IOException {
    return scheduler.prepare(
        context,
        sql,
        lease -> {
          ParameterMetaData described = lease.statement().getParameterMetaData();
          List<String> types = new ArrayList<>();
          for (int number = 1; number <= count; number++) {
            types.add(described.getParameterTypeName(number));
          }
          return types;
        });
  }

  @Override
  public BatchStream start(
      Context context,
      ResultSchema shape,
      int batchRows,
      List<ScanDependency> required,
      Grants grants,
      BufferAllocator resultMemory)
      throws SQLException, IOException {
    QueryExecution execution =
        new QueryExecution(
            scheduler.admit(context, shape.sql()), context.keepsStatement(), batchRows);
    try {
      execution.start(shape, required, grants, resultMemory);
      return execution;
    } catch (SQLException | IOException | RuntimeException e) {
      execution.close();
      throw e;
    }
  }
}
