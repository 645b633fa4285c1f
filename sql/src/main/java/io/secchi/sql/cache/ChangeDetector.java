package io.secchi.sql.cache;

import io.secchi.catalog.LakeLayout;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.lake.LakeFolder;
import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * How a {@link CacheSynchronizer} learns what a lake holds, in the way that is cheap on its
 * storage.
 */
sealed interface ChangeDetector
    permits WatchingChangeDetector, ListingChangeDetector, SingleSweepDetector {
  /** Makes the detector for what a cache holds. */
  interface Factory {
    ChangeDetector create(CachedFiles cached) throws IOException;
  }

  /** Knows no folder before its first {@link #sweep}. */
  static ChangeDetector of(Lake lake, CachedFiles cached) throws IOException {
    List<Storage.Watcher> watchers = new ArrayList<>();
    for (String top : LakeLayout.SERVED_FOLDERS) {
      lake.storage().watch(top).ifPresent(watchers::add);
    }
    return watchers.isEmpty()
        ? new ListingChangeDetector(lake.storage(), cached)
        : new WatchingChangeDetector(lake, cached, watchers);
  }

  SidecarFolderInventory inventory();

  /** The folders that have changed since the last call, as far as that costs next to nothing. */
  Set<LakeFolder> poll() throws IOException;

  /** Looks at the whole lake, and gives every folder in which the cache may differ from it. */
  Set<LakeFolder> sweep();

  /** Whether {@link #sweep} has left out the folders that are the same in the cache. */
  boolean sweepCompares();

  /** Notice that {@link #live} is about to be asked for these. */
  default void expect(Collection<LakeFolder> folders) {}

  /** The files that hold a folder's rows. */
  List<Sidecar> live(LakeFolder folder);

  /** Notice that a file which {@link #live} gave has changed or vanished. */
  default void outdated(LakeFolder folder) {}
}
