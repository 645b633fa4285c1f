package io.secchi.sql;

import static io.secchi.catalog.TestLake.run;

import io.secchi.catalog.LakeTestBase;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Stats;
import java.nio.file.Path;

/** A lake of stats, whose cache is in the folder {@code cache}. */
abstract class CacheTestBase extends LakeTestBase {
  static final String HISTORY = "SELECT row_count FROM history.stats ORDER BY 1";

  TestEngine open() {
    return new TestEngine(lake, scratch.resolve("cache"));
  }

  Path write(String table, String at, long rowCount) {
    return lake.write(table, Kind.STATS, run(at).with(Stats.ROW_COUNT, rowCount));
  }
}
