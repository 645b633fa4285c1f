package io.secchi.sql.cache;

import io.secchi.catalog.duckdb.DuckDb;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.read.Selection;
import io.secchi.catalog.read.SidecarReader;
import io.secchi.catalog.summary.CurrentStateSql;
import io.secchi.catalog.summary.CurrentStateSql.IncidentScope;
import io.secchi.catalog.summary.StateInputs;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.RowKind;
import java.sql.SQLException;

/** What a cache keeps of the sidecars. It reads all of each, and so knows of every fault. */
enum CacheContent {
  /** Rounds are kept short, so that a query which waits for other folders soon has its turn. */
  ALL_ROWS(10_000, IncidentScope.ALL),

  /** Only the rows and values that the current state is derived from. No query waits its turn. */
  CURRENT_STATE(50_000, IncidentScope.OPEN);

  final int filesPerRound;
  final IncidentScope incidents;

  CacheContent(int filesPerRound, IncidentScope incidents) {
    this.incidents = incidents;
    this.filesPerRound = filesPerRound;
  }

  /** The name of a lake's cache, which changes with whatever its rows depend on. */
  String key(Lake lake) throws SQLException {
    return String.join(
        "\n",
        lake.storage().uri("").toString(),
        "decoder " + SidecarReader.DECODER_VERSION,
        "DuckDB " + DuckDb.version(),
        this == ALL_ROWS ? "all rows" : "state " + StateInputs.VERSION,
        String.join("\n", CurrentStateSql.statements(Kind::suffix, "", "", "", "", incidents)),
        String.join("\n", CacheTables.storedDefinitions()));
  }

  Selection selection(RowKind kind) {
    return this == ALL_ROWS ? Selection.of(kind.servedColumns()) : StateInputs.of(kind);
  }
}
