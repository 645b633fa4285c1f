package io.secchi.measure.run;

import com.google.common.base.Suppliers;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.OutageException;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Row;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.config.ProviderTables;
import io.secchi.table.Partition;
import io.secchi.table.TableSnapshot;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Tells which stored verdicts rest on a state of another table that is no longer its state. */
final class ChangedReads {
  private record Listed(TableSnapshot whole, Supplier<CounterpartFiles> counterparts) {}

  private final ProviderTables providers;
  private final ProviderTable table;
  private final PinnedSnapshots snapshots;
  private final Map<String, Optional<Listed>> tables = new HashMap<>();
  private final IdentityHashMap<TableSnapshot, TableVersions> versions = new IdentityHashMap<>();

  ChangedReads(ProviderTables providers, ProviderTable table, PinnedSnapshots snapshots) {
    this.providers = providers;
    this.table = table;
    this.snapshots = snapshots;
  }

  /** The checks of a partition's newest run that may get another verdict now. */
  List<Row> affected(Partition partition, StoredPartitions stored) {
    return Stream.ofNullable(stored.judged().get(partition.path()))
        .flatMap(run -> run.checks().stream())
        .filter(TableRead::areIn)
        .filter(
            row ->
                table.config().checks().stream()
                    .anyMatch(check -> check.name().equals(row.get(Checks.CHECK_NAME))))
        .filter(row -> TableRead.in(row).anyMatch(read -> matters(read, partition, row)))
        .toList();
  }

  private boolean matters(TableRead read, Partition partition, Row check) {
    Optional<Listed> listed = tables.computeIfAbsent(read.table(), this::list);
    if (listed.isEmpty()) {
      return false;
    }
    // What was missing then may have been loaded since, as a later partition.
    if (read.use() == TableRead.Use.REMAINDER && CheckRows.has(check, Checks.CheckStatus.FAIL)) {
      return true;
    }
    TableSnapshot now =
        read.use() == TableRead.Use.COUNTERPART || read.use() == TableRead.Use.REMAINDER
            ? listed.get().counterparts().get().choose(partition).files()
            : listed.get().whole();
    TableVersions own = versions.computeIfAbsent(now, TableVersions::new);
    boolean growthMatters =
        read.use() != TableRead.Use.LOOKUP || CheckRows.has(check, Checks.CheckStatus.FAIL);
    return !read.version().equals(growthMatters ? own.current() : own.upTo(read.newest()))
        && !isOnlyCompacted(now, read);
  }

  private static boolean isOnlyCompacted(TableSnapshot now, TableRead read) {
    return now.commit()
        .flatMap(commit -> commit.log().since(read.commitKey()))
        .filter(
            range ->
                !range.changesRows()
                    && range.commits().stream().noneMatch(commit -> commit.files().changesSchema()))
        .isPresent();
  }

  /** A table that cannot be listed overturns nothing. The run of the last partition tells of it. */
  private Optional<Listed> list(String name) {
    try {
      TableSnapshot files = snapshots.of(providers.referenced(name, table.name().connector()));
      return Optional.of(
          new Listed(
              files,
              Suppliers.memoize(() -> new CounterpartFiles(files, table.config().partitionBy()))));
    } catch (SecchiException | OutageException e) {
      return Optional.empty();
    }
  }
}
