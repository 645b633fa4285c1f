package io.secchi.sql;

import io.secchi.sql.request.Session;
import io.secchi.sql.run.CompiledQuery;
import io.secchi.sql.run.InProcessRunner;
import io.secchi.sql.run.QueryRunner;
import io.secchi.sql.run.ResultSchema;
import io.secchi.sql.worker.WorkerRunner;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Chooses where a query runs: in a worker process, unless DuckDB's own limits contain it. */
record QueryRunners(InProcessRunner inProcess, Optional<WorkerRunner> workers)
    implements AutoCloseable {
  /** A batch of results counts against no limit. */
  private static final int MOST_COLUMNS_IN_PROCESS = 256;

  private static final int MOST_TEXTS_IN_PROCESS = 64;

  QueryRunner toBind(CompiledQuery query, Session session) {
    return choose(query.isBounded(), session);
  }

  QueryRunner toRun(CompiledQuery query, ResultSchema shape, Session session) {
    return choose(query.isBounded() && isNarrow(shape.schema()), session);
  }

  @Override
  public void close() {
    workers.ifPresent(WorkerRunner::close);
  }

  static boolean isNarrow(Schema result) {
    return result.getFields().size() <= MOST_COLUMNS_IN_PROCESS
        && result.getFields().stream()
                .map(Field::getType)
                .filter(
                    type ->
                        type.isComplex()
                            || type instanceof ArrowType.Utf8
                            || type instanceof ArrowType.Binary)
                .count()
            <= MOST_TEXTS_IN_PROCESS;
  }

  private QueryRunner choose(boolean isBounded, Session session) {
    return isBounded || session.isOwnSql() || workers.isEmpty() ? inProcess : workers.get();
  }
}
