package io.secchi.catalog.read;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.lake.LakeFolder;
import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A sidecar folder at one instant.
 *
 * @param live the files that hold the folder's rows, each row exactly once
 * @param superseded the files that upkeep has replaced but not yet deleted
 */
public record SidecarFolderListing(List<Sidecar> live, List<Sidecar> superseded) {
  private static final int ATTEMPTS = 200;

  /**
   * Lists a folder that upkeep may be working on. A single listing can miss both a new generation
   * and the files that it replaced, so the folder is listed until two listings agree.
   *
   * @throws SecchiException if the folder cannot be listed
   */
  public static SidecarFolderListing of(Storage storage, LakeFolder folder) {
    return of(storage, folder, files -> false);
  }

  /** The same, with one listing only if it shows just the files that {@code wereLive} before. */
  public static SidecarFolderListing of(
      Storage storage, LakeFolder folder, Predicate<List<Sidecar>> wereLive) {
    try {
      List<Sidecar> first = candidates(storage, folder);
      return !first.isEmpty() && wereLive.test(first)
          ? new SidecarFolderListing(first, List.of())
          : following(storage, folder, first);
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot list " + folder.path(), e);
    }
  }

  /** The same, when one listing has already given these {@link #candidates}. */
  public static SidecarFolderListing following(
      Storage storage, LakeFolder folder, List<Sidecar> first) {
    try {
      List<Sidecar> previous = first;
      for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        List<Sidecar> current = candidates(storage, folder);
        if (paths(current).equals(paths(previous))) {
          Optional<SidecarFolderListing> listing = sortOut(storage, current);
          if (listing.isPresent()) {
            return listing.get();
          }
        }
        previous = current;
      }
      throw new IOException("its files never stop changing");
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot list " + folder.path(), e);
    }
  }

  /** The same, when two listings have already agreed on these files. */
  public static SidecarFolderListing ofAgreed(
      Storage storage, LakeFolder folder, List<Sidecar> files) {
    try {
      return sortOut(storage, files).orElseGet(() -> of(storage, folder));
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot list " + folder.path(), e);
    }
  }

  /** Whether a file may hold rows, by the parts of its path below its folder. */
  public static boolean isCandidate(List<String> parts) {
    return parts.stream().noneMatch(SidecarFolderListing::isHidden)
        && isParquet(parts.get(parts.size() - 1));
  }

  /** One listing, which may miss rows or hold them twice. */
  public static List<Sidecar> candidates(Storage storage, LakeFolder folder) throws IOException {
    return storage.files(folder.path(), SidecarFolderListing::isHidden).stream()
        .filter(file -> isParquet(file.path()))
        .map(file -> new Sidecar(folder, file))
        .toList();
  }

  private static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("_");
  }

  private static boolean isParquet(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".parquet");
  }

  private static List<String> paths(List<Sidecar> files) {
    return files.stream().map(Sidecar::path).toList();
  }

  /** Empty if a file that decides this has vanished or changed since it was listed. */
  private static Optional<SidecarFolderListing> sortOut(Storage storage, List<Sidecar> files)
      throws IOException {
    Map<Sidecar, CompactedFile> generations = new HashMap<>();
    for (Sidecar sidecar : files) {
      if (CompactedFile.numberOf(sidecar).isPresent()) {
        try {
          ParquetFooter.read(storage, sidecar.file())
              .flatMap(footer -> CompactedFile.of(sidecar, footer))
              .ifPresent(generation -> generations.put(sidecar, generation));
        } catch (IOException | SecchiException e) {
          if (storage.find(sidecar.path()).isEmpty()) {
            return Optional.empty();
          }
          // It stays among the live files, where reading it reports the fault.
        }
      }
    }
    Optional<CompactedFile> highest =
        generations.values().stream().max(Comparator.comparingLong(CompactedFile::number));
    List<Sidecar> live = new ArrayList<>();
    List<Sidecar> superseded = new ArrayList<>();
    for (Sidecar sidecar : files) {
      CompactedFile own = generations.get(sidecar);
      Optional<Boolean> skipped = Optional.of(false);
      if (highest.isPresent()) {
        skipped =
            own == null
                ? highest.get().lists(sidecar, storage)
                : Optional.of(own.number() < highest.get().number());
      }
      if (skipped.isEmpty()) {
        return Optional.empty();
      }
      (skipped.get() ? superseded : live).add(sidecar);
    }
    return Optional.of(new SidecarFolderListing(List.copyOf(live), List.copyOf(superseded)));
  }
}
