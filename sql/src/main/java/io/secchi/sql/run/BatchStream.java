package io.secchi.sql.run;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** A query's rows, a batch at a time. */
public interface BatchStream extends AutoCloseable {
  /** The next batch; empty at the end. The caller closes it. */
  Optional<ArrowRecordBatch> next() throws SQLException, IOException;

  @Override
  void close() throws SQLException, IOException;

  /** The same batches. Closing them gives up the slot too. */
  default BatchStream holding(Slot slot) {
    BatchStream batches = this;
    AtomicBoolean isClosed = new AtomicBoolean();
    return new BatchStream() {
      @Override
      public Optional<ArrowRecordBatch> next() throws SQLException, IOException {
        return batches.next();
      }

      @Override
      public void close() throws SQLException, IOException {
        try (Slot unused = isClosed.getAndSet(true) ? Slot.NONE : slot) {
          batches.close();
        }
      }
    };
  }
}
