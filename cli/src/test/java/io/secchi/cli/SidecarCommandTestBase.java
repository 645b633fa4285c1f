package io.secchi.cli;

import io.secchi.catalog.duckdb.SqlText;
import java.io.IOException;
import java.time.Instant;

/** Runs commands on sidecars that another program wrote, with few of their columns. */
abstract class SidecarCommandTestBase extends CommandTestBase {
  private final Instant now = Instant.now();
  private int files;

  /**
   * @param folder such as {@code google/users__checks}
   * @param columns those of the rows, after the first, which is how many days ago the run was
   */
  void store(String folder, String columns, String rows) throws IOException {
    lake.writeForeign(
        folder + "/" + files++ + ".parquet",
        "SELECT TIMESTAMPTZ %s - to_days(ago) AS captured_at, * FROM (VALUES %s) AS t(ago, %s)"
            .formatted(SqlText.literal(now.toString()), rows, columns));
  }
}
