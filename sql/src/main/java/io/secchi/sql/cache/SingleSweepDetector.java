package io.secchi.sql.cache;

import com.google.common.collect.Sets;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.lake.LakeFolder;
import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.read.SidecarFolderListing;
import io.secchi.catalog.storage.Storage;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A lake in a folder, for a command that looks at it once. Nothing is watched, and the lake is
 * listed on all cores while the cache is being opened.
 */
final class SingleSweepDetector implements ChangeDetector {
  /** A folder that could not be listed has no files here, and so is listed again. */
  private record Listed(SidecarFolderInventory inventory, Map<LakeFolder, List<Sidecar>> files) {}

  private final Storage storage;
  private final CachedFiles cached;
  private final Listed listed;

  private SingleSweepDetector(Storage storage, CachedFiles cached, Listed listed) {
    this.storage = storage;
    this.cached = cached;
    this.listed = listed;
  }

  /** Starts to list the lake. */
  static Factory start(Lake lake) {
    CompletableFuture<Listed> listing = CompletableFuture.supplyAsync(() -> list(lake));
    return cached -> new SingleSweepDetector(lake.storage(), cached, listing.join());
  }

  @Override
  public SidecarFolderInventory inventory() {
    return listed.inventory();
  }

  @Override
  public Set<LakeFolder> poll() {
    return Set.of();
  }

  @Override
  public Set<LakeFolder> sweep() {
    Set<LakeFolder> differing = new LinkedHashSet<>();
    for (LakeFolder folder : Sets.union(inventory().folders(), cached.folders())) {
      List<Sidecar> files = listed.files().getOrDefault(folder, List.of());
      if (files.isEmpty() || !cached.compare(folder, files, true).isEmpty()) {
        differing.add(folder);
      }
    }
    return differing;
  }

  @Override
  public boolean sweepCompares() {
    return true;
  }

  @Override
  public List<Sidecar> live(LakeFolder folder) {
    List<Sidecar> earlier = listed.files().get(folder);
    return (earlier == null
            ? SidecarFolderListing.of(storage, folder)
            : SidecarFolderListing.following(storage, folder, earlier))
        .live();
  }

  private static Listed list(Lake lake) {
    SidecarFolderInventory inventory = SidecarFolderInventory.of(lake);
    Map<LakeFolder, List<Sidecar>> files = new ConcurrentHashMap<>(inventory.folders().size());
    List.copyOf(inventory.folders()).parallelStream()
        .forEach(
            folder -> {
              try {
                files.put(folder, SidecarFolderListing.candidates(lake.storage(), folder));
              } catch (IOException e) {
                // Asking for this folder will fail in the same way.
              }
            });
    return new Listed(inventory, files);
  }
}
