package io.secchi.sql.cache;

import static java.util.stream.Collectors.toSet;

import io.secchi.catalog.LakeLayout;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TableName;
import io.secchi.catalog.TerminalText;
import io.secchi.catalog.lake.ErrorSampleFolder;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.lake.LakeFolder;
import io.secchi.catalog.lake.Sidecar;
import io.secchi.catalog.lake.SidecarFolder;
import io.secchi.catalog.read.SidecarReader;
import io.secchi.catalog.storage.OutageException;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Problems;
import io.secchi.catalog.table.Problems.Problem;
import io.secchi.catalog.table.Row;
import io.secchi.sql.cache.CachedFiles.Difference;
import io.secchi.sql.schema.Catalog;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one cache database equal to a lake, a round at a time. One thread drives it. */
final class CacheSynchronizer {
  private static final Logger LOG = LoggerFactory.getLogger(CacheSynchronizer.class);

  /** A sweep only lists files, and no new file should wait for it. */
  private static final int FILES_PER_SWEEP_ROUND = 10_000;

  private final CacheDatabase database;
  private final CacheContent content;
  private final BufferAllocator memory;
  private final SidecarReader reader;
  private final CachedFiles files;
  private final ChangeDetector detector;
  private final int foldersToLoad;

  /** Folders to list again. */
  private final Set<LakeFolder> suspect = new LinkedHashSet<>();

  /** Folders to list again when no other is suspect. */
  private final Set<LakeFolder> unswept = new LinkedHashSet<>();

  /** Folders that wait for the next poll before they are suspect again. */
  private final Set<LakeFolder> unfinished = new HashSet<>();

  private final Set<LakeFolder> retryUnreadable = new HashSet<>();
  private final Set<LakeFolder> neverLoaded = new HashSet<>();
  private final Map<LakeFolder, Row> unlistable = new HashMap<>();
  private Optional<CacheLag> lag = Optional.empty();

  /** When the last sweep that reached the storage began. */
  private Instant sweptAt = Instant.now();

  /** The same, of the last one whose findings are all in the cache. */
  private Instant currentAt = sweptAt;

  /** The last instant at which the current state holds. Any thread reads it. */
  private volatile Instant stateHoldsUntil = Instant.MIN;

  private Optional<Map<TableName, Optional<String>>> storedOwners = Optional.empty();
  private boolean configsDue = true;

  private Optional<Set<Row>> storedFolderProblems = Optional.empty();
  private boolean isCatalogStored;
  private Set<SidecarFolder> listedFolders = Set.of();
  private Set<TableName> listedSamples = Set.of();
  private Catalog catalog = new Catalog(Set.of(), Set.of());

  /**
   * Lists the whole lake, to learn its tables and where the cache is behind. It reads no sidecar.
   */
  CacheSynchronizer(
      Lake lake,
      CacheDatabase database,
      CacheContent content,
      ChangeDetector.Factory detectors,
      BufferAllocator memory)
      throws SQLException, IOException {
    this.content = content;
    this.database = database;
    this.memory = memory;
    reader = new SidecarReader(lake.storage(), memory, content::selection);
    files = CachedFiles.load(database);
    detector = detectors.create(files);
    suspect.addAll(detector.sweep());
    retryUnreadable.addAll(suspect);
    if (!detector.sweepCompares()) {
      suspect.removeIf(folder -> compare(folder).isEmpty());
    }
    neverLoaded.addAll(suspect);
    foldersToLoad = neverLoaded.size();
    try (CacheTransaction transaction = database.begin()) {
      measureValues(transaction);
    }
    apply(Map.of(), List.of());
    relist();
    if (neverLoaded.isEmpty() && files.folders().isEmpty() && unlistable.isEmpty()) {
      LOG.warn("{} has no sidecars in {}/ yet, so every table is empty.", lake, LakeLayout.CATALOG);
    }
  }

  CacheDatabase database() {
    return database;
  }

  /** For any thread. */
  synchronized Catalog catalog() {
    return catalog;
  }

  /** The folders in which the cache has been behind the lake ever since it was opened. */
  Set<LakeFolder> neverLoaded() {
    return Set.copyOf(neverLoaded);
  }

  /** For any thread: how many were {@link #neverLoaded} at first. */
  int foldersToLoad() {
    return foldersToLoad;
  }

  /** Present from an outage of the storage until the cache has caught up. */
  Optional<CacheLag> lag() {
    return lag;
  }

  /** Whether the storage failed when it was last asked. Only a sweep asks it again. */
  boolean isCutOff() {
    return lag.filter(CacheLag::lasts).isPresent();
  }

  /** Notes a folder that is known to have changed. */
  void suspect(LakeFolder folder) {
    detector.outdated(folder);
    suspect.add(folder);
  }

  /** Finds the folders that have changed since the last poll. */
  void poll() throws IOException {
    suspect.addAll(unfinished);
    unfinished.clear();
    suspect.addAll(detector.poll());
    // Where every listing is a request, the configs wait for the sweep as the sidecars do.
    configsDue |= detector instanceof WatchingChangeDetector;
  }

  /** Looks at the whole lake, for what polling cannot see. */
  void sweep() throws SQLException {
    Instant start = Instant.now();
    try {
      unswept.addAll(detector.sweep());
    } catch (OutageException e) {
      fallBehind(e);
      return;
    }
    sweptAt = start;
    configsDue = true;
    lag = lag.map(CacheLag::ended);
    unswept.addAll(unlistable.keySet());
    retryUnreadable.addAll(unswept);
  }

  /** Notes that {@link #update} has found nothing left to do. */
  void settle() throws SQLException {
    if (!isCutOff()) {
      currentAt = sweptAt;
      if (lag.isPresent()) {
        lag = Optional.empty();
        apply(Map.of(), List.of());
        LOG.warn("The lake can be reached again, and the cache has caught up.");
      }
    }
  }

  /**
   * Brings some of the suspect folders that pass a test up to date.
   *
   * @return false if there were none, or an outage keeps it from them until the next sweep
   */
  boolean update(Predicate<LakeFolder> chosen) throws SQLException {
    if (isCutOff()) {
      return false;
    }
    List<LakeFolder> taken = new ArrayList<>();
    try {
      updateOneRound(chosen, taken);
      return !taken.isEmpty();
    } catch (OutageException e) {
      // The round's transaction is undone.
      suspect.addAll(taken);
      fallBehind(e);
      return false;
    }
  }

  /** For any thread: whether the current state is that of the rows in the cache, and of now. */
  boolean hasCurrentState() {
    return !Instant.now().isAfter(stateHoldsUntil);
  }

  /** Derives the current state anew, where the rows, the configs or the time have changed it. */
  void updateCurrentState(ConfiguredTables configured) throws SQLException {
    Optional<Map<TableName, Optional<String>>> owners =
        configsDue && !isCutOff() ? Optional.of(configured.owners()) : storedOwners;
    configsDue &= isCutOff();
    if (hasCurrentState() && owners.equals(storedOwners)) {
      return;
    }
    try (CacheTransaction transaction = database.begin()) {
      CurrentStateUpdate update = new CurrentStateUpdate(transaction, content);
      if (!owners.equals(storedOwners)) {
        update.configure(owners.orElseThrow());
      }
      Instant holdsUntil = update.apply();
      database.commit(transaction);
      storedOwners = owners;
      stateHoldsUntil = holdsUntil;
    }
  }

  private void fallBehind(OutageException outage) throws SQLException {
    lag = Optional.of(new CacheLag(currentAt, outage.getMessage(), true));
    apply(Map.of(), List.of());
  }

  private void updateOneRound(Predicate<LakeFolder> chosen, List<LakeFolder> taken)
      throws SQLException {
    if (suspect.stream().noneMatch(chosen)) {
      suspectSomeUnswept(chosen);
    }
    Map<LakeFolder, Difference> differences = new LinkedHashMap<>();
    detector.expect(suspect.stream().filter(chosen).limit(content.filesPerRound).toList());
    int fileCount = 0;
    for (Iterator<LakeFolder> next = suspect.iterator();
        next.hasNext() && fileCount < content.filesPerRound; ) {
      LakeFolder folder = next.next();
      if (chosen.test(folder)) {
        next.remove();
        taken.add(folder);
        Difference difference = compare(folder);
        if (!difference.isEmpty()) {
          differences.put(folder, difference);
          fileCount += difference.added().size();
        }
        retryUnreadable.remove(folder);
      }
    }
    // Their annotations may say that those runs are misdated, which every summary must know.
    Set<LakeFolder> annotations =
        apply(differences, taken).stream()
            .map(table -> SidecarFolder.of(table, Kind.ANNOTATIONS))
            .filter(suspect::contains)
            .collect(toSet());
    if (!annotations.isEmpty()) {
      List<LakeFolder> more = new ArrayList<>();
      try {
        updateOneRound(annotations::contains, more);
      } finally {
        taken.addAll(more);
      }
    }
  }

  private void suspectSomeUnswept(Predicate<LakeFolder> chosen) {
    int fileCount = 0;
    for (Iterator<LakeFolder> next = unswept.iterator();
        next.hasNext() && fileCount < FILES_PER_SWEEP_ROUND; ) {
      LakeFolder folder = next.next();
      if (chosen.test(folder)) {
        next.remove();
        suspect.add(folder);
        fileCount += 1 + files.count(folder);
      }
    }
  }

  /** A folder that cannot be listed keeps its rows, and gains a problem. */
  private Difference compare(LakeFolder folder) {
    try {
      List<Sidecar> live = detector.live(folder);
      unlistable.remove(folder);
      return files.compare(folder, live, retryUnreadable.contains(folder));
    } catch (SecchiException e) {
      unlistable.put(
          folder, ProblemRows.of(folder, Problem.UNREADABLE, ProblemRows.listingFailed(e)));
      return new Difference(List.of(), List.of());
    }
  }

  /** Returns the tables whose newest run has turned out to be stamped in the future. */
  private Set<TableName> apply(Map<LakeFolder, Difference> differences, List<LakeFolder> taken)
      throws SQLException {
    Set<Row> problems = new HashSet<>(detector.inventory().problems());
    lag.map(CacheLag::problem).ifPresent(problems::add);
    problems.addAll(unlistable.values());
    Optional<Set<Row>> newProblems =
        Optional.of(problems).filter(now -> !storedFolderProblems.equals(Optional.of(now)));
    CacheUpdate.Outcome outcome = new CacheUpdate.Outcome(false, Set.of(), Set.of(), Set.of());
    if (!differences.isEmpty() || newProblems.isPresent()) {
      stateHoldsUntil = Instant.MIN;
      try (CacheTransaction transaction = database.begin()) {
        outcome =
            new CacheUpdate(transaction, files, content)
                .apply(differences, newProblems, reader, memory);
        if (outcome.changesLengths()) {
          measureValues(transaction);
        }
        if (listedFolders.containsAll(differences.keySet())) {
          database.commit(transaction);
        } else {
          // Whoever has seen a new table's rows in a summary must find its history too.
          synchronized (this) {
            database.commit(transaction);
            relist();
          }
        }
      }
      Set<Row> known = storedFolderProblems.orElse(Set.of());
      Row first = problems.stream().filter(one -> !known.contains(one)).findFirst().orElse(null);
      if (first != null) {
        LOG.warn(
            "{}: {} See diagnostics.problems.",
            TerminalText.line(first.require(Problems.PATH)),
            TerminalText.line(first.require(Problems.MESSAGE)));
      }
      storedFolderProblems = Optional.of(problems);
    }
    unfinished.addAll(outcome.unfinished());
    for (LakeFolder folder : taken) {
      if (!outcome.outdated().contains(folder)) {
        neverLoaded.remove(folder);
      }
    }
    unfinished.addAll(outcome.outdated());
    outcome.outdated().forEach(detector::outdated);
    if (!taken.isEmpty()) {
      relist();
    }
    return outcome.inFuture();
  }

  /** Before the commit, so that no query meets a value that is longer than it was told. */
  private void measureValues(CacheTransaction transaction) throws SQLException {
    if (content == CacheContent.ALL_ROWS) {
      database.setValueLengths(LongValues.lengths(transaction));
    }
  }

  private synchronized void relist() throws SQLException {
    if (content != CacheContent.ALL_ROWS) {
      return;
    }
    Set<SidecarFolder> folders =
        Stream.of(files.folders(), neverLoaded, unlistable.keySet())
            .flatMap(Set::stream)
            .filter(SidecarFolder.class::isInstance)
            .map(SidecarFolder.class::cast)
            .collect(toSet());
    Stream<LakeFolder> unlisted =
        unlistable.keySet().stream().filter(ErrorSampleFolder.class::isInstance);
    Set<TableName> sampled =
        Stream.concat(files.sampled(), unlisted.map(LakeFolder::table)).collect(toSet());
    if (!isCatalogStored || !folders.equals(listedFolders) || !sampled.equals(listedSamples)) {
      listedFolders = folders;
      listedSamples = sampled;
      catalog = new Catalog(folders, sampled);
      database.setCatalog(catalog);
      isCatalogStored = true;
    }
  }
}
