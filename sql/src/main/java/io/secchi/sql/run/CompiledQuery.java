package io.secchi.sql.run;

import io.secchi.catalog.table.SampleKind;
import io.secchi.sql.plan.Plan;
import io.secchi.sql.schema.CatalogTable;
import io.secchi.sql.schema.Need;
import io.secchi.sql.schema.Source;
import io.secchi.sql.syntax.PrintedQuery;
import io.secchi.sql.syntax.SqlSource;
import java.util.List;
import java.util.Set;

/**
 * A user's query, ready for DuckDB.
 *
 * @param setUp the statements that its connection must run first
 */
public record CompiledQuery(
    SqlSource source,
    boolean isExplain,
    List<String> setUp,
    PrintedQuery printed,
    Set<CatalogTable> tables,
    Plan plan,
    boolean isRepeatable) {
  /** The needs that an unreadable file would leave unmet. */
  public List<Need> completeNeeds() {
    return plan.needs().stream().filter(Need::complete).toList();
  }

  public boolean readsSamples() {
    return tables.stream()
        .anyMatch(
            read ->
                read.source() instanceof Source.History history
                    && history.kind() == SampleKind.ERROR_SAMPLES);
  }

  public boolean reads(Source table) {
    return tables.stream().anyMatch(read -> read.source().equals(table));
  }
}
