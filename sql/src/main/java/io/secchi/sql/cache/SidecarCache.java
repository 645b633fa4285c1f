package io.secchi.sql.cache;

import io.secchi.catalog.ExceptionText;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.lake.LakeFolder;
import io.secchi.sql.request.Cancellation;
import io.secchi.sql.request.QueryLimits;
import io.secchi.sql.schema.Catalog;
import io.secchi.sql.schema.ScanDependency;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.arrow.memory.BufferAllocator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The cache of one lake, with the thread that refreshes it. Safe to share between threads. */
public final class SidecarCache implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SidecarCache.class);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
  private static final Duration LONGEST_POLL_INTERVAL = Duration.ofMillis(1200);
  private static final Duration LONGEST_PAUSE_IN_OUTAGE = Duration.ofSeconds(10);
  private static final int MOST_PAUSE_DOUBLINGS = 6;

  /** What queries see. A first failure is mended by starting anew; of a second they are told. */
  private record State(
      CacheSynchronizer synchronizer,
      Set<LakeFolder> neverLoaded,
      Optional<CacheLag> lag,
      int failures) {
    CacheDatabase database() {
      return synchronizer.database();
    }

    boolean samplesUnread() {
      return neverLoaded.stream().anyMatch(ScanDependency.SAMPLES::covers);
    }
  }

  private final Lake lake;
  private final CacheSettings settings;
  private final QueryLimits limits;
  private final BufferAllocator memory;
  private final LockedCacheFolder slot;
  private final Thread thread = new Thread(this::refreshUntilClosed, "secchi-refresh");

  // These four change under this object's monitor, which is notified whenever one does.
  private final List<Set<ScanDependency>> waiting = new ArrayList<>();
  private final Set<LakeFolder> written = new HashSet<>();
  private volatile State state;
  private boolean broken;
  private boolean closed;

  /** The refresh thread's own, once that has started. */
  private CacheSynchronizer synchronizer;

  private SidecarCache(
      Lake lake,
      CacheSettings settings,
      QueryLimits limits,
      BufferAllocator memory,
      LockedCacheFolder slot)
      throws IOException, SQLException {
    this.lake = lake;
    this.settings = settings;
    this.limits = limits;
    this.memory = memory;
    this.slot = slot;
    try {
      synchronizer = synchronizer(slot.currentGeneration());
    } catch (SQLException e) {
      LOG.warn("The cache is damaged, and is being made anew.");
      LOG.debug("The cache could not be opened", e);
      synchronizer = synchronizer(slot.newGeneration());
    }
    state = stateOf(synchronizer, 0);
  }

  /** Returns once the lake's folders are known. Their rows are loaded in the background. */
  public static SidecarCache open(
      Lake lake, CacheSettings settings, QueryLimits limits, BufferAllocator memory) {
    try {
      LockedCacheFolder slot =
          LockedCacheFolder.acquire(settings.directory(), CacheContent.ALL_ROWS.key(lake));
      try {
        SidecarCache cache = new SidecarCache(lake, settings, limits, memory, slot);
        cache.thread.setDaemon(true);
        cache.thread.start();
        return cache;
      } catch (IOException | SQLException | RuntimeException e) {
        slot.close();
        throw e;
      }
    } catch (IOException | SQLException e) {
      throw LockedCacheFolder.cannotKeep(settings.directory(), e);
    }
  }

  /** The tables that exist, once the error samples, whose rows name their tables, are read. */
  public Catalog catalog(Cancellation cancellation) {
    if (partialCatalog().isPresent()) {
      CacheDatabase unused = await(Set.of(ScanDependency.SAMPLES), cancellation);
    }
    return state.synchronizer().catalog();
  }

  /** While error samples are still unread: the tables that are known without them. */
  public Optional<Catalog> partialCatalog() {
    State now = state;
    return now.samplesUnread() ? Optional.of(now.synchronizer().catalog()) : Optional.empty();
  }

  /**
   * The database, once it holds all that these dependencies cover. They are loaded before all else.
   */
  public CacheDatabase await(Set<ScanDependency> dependencies, Cancellation cancellation) {
    synchronized (this) {
      if (isReady(dependencies)) {
        return state.database();
      }
    }
    cancellation.onCancel(this::wake);
    synchronized (this) {
      waiting.add(dependencies);
      notifyAll();
      try {
        while (!isReady(dependencies)) {
          cancellation.throwIfCancelled();
          wait();
        }
        return state.database();
      } catch (InterruptedException e) {
        throw Cancellation.interrupted(e);
      } finally {
        waiting.remove(dependencies);
      }
    }
  }

  /** Whether all that these dependencies cover has been loaded. */
  public boolean holds(Set<ScanDependency> dependencies) {
    return state.neverLoaded().stream().noneMatch(folder -> covers(dependencies, folder));
  }

  /** Whether every query could be answered without waiting. */
  public synchronized boolean isLoaded() {
    return !closed && !broken && state.failures() <= 1 && state.neverLoaded().isEmpty();
  }

  public LoadProgress loadProgress() {
    State now = state;
    int all = now.synchronizer().foldersToLoad();
    return new LoadProgress(all - now.neverLoaded().size(), all);
  }

  /** When the lake was last seen whole, if an outage has left the cache behind it. */
  public Optional<Instant> behindSince() {
    return state.lag().map(CacheLag::since);
  }

  public Optional<CacheDatabase.Snapshot> snapshot() {
    return state.database().snapshot();
  }

  /** Has these folders listed again at once. */
  public synchronized void refresh(Collection<? extends LakeFolder> folders) {
    written.addAll(folders);
    notifyAll();
  }

  /** Has the cache made anew, unless that has happened since {@code database} was handed out. */
  public synchronized void discard(CacheDatabase database) {
    if (state.database() == database) {
      broken = true;
      notifyAll();
    }
  }

  @Override
  public void close() throws SQLException, IOException {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    try {
      thread.join();
    } catch (InterruptedException e) {
      throw Cancellation.interrupted(e);
    }
    try (slot) {
      state.database().close();
    }
  }

  private boolean isReady(Collection<ScanDependency> dependencies) {
    if (closed) {
      throw SecchiException.unavailable("The server is shutting down.");
    }
    if (state.failures() > 1) {
      throw SecchiException.unavailable(
          "Secchi cannot update its cache, so its answers would be out of date. Its log says why; a full disk is the usual cause.");
    }
    boolean loaded = state.neverLoaded().stream().noneMatch(folder -> covers(dependencies, folder));
    Optional<CacheLag> outage = state.lag().filter(CacheLag::lasts);
    if (!loaded && outage.isPresent()) {
      throw outage.get().refusal();
    }
    return !broken
        && loaded
        && (state.synchronizer().hasCurrentState()
            || dependencies.stream().noneMatch(ScanDependency::currentState));
  }

  private synchronized void wake() {
    notifyAll();
  }

  private void refreshUntilClosed() {
    long nextPoll = System.nanoTime();
    long nextSweep = nextPoll + settings.sweepInterval().toNanos();
    // Since the cache last caught up with the lake.
    int failures = 0;
    while (true) {
      List<ScanDependency> wanted;
      boolean rebuild;
      synchronized (this) {
        if (closed) {
          return;
        }
        wanted = waiting.stream().flatMap(Collection::stream).toList();
        rebuild = broken;
        written.forEach(synchronizer::suspect);
        written.clear();
      }
      try {
        if (rebuild) {
          rebuild();
        }
        if (System.nanoTime() - nextPoll >= 0) {
          long start = System.nanoTime();
          synchronizer.poll();
          nextPoll = System.nanoTime() + pauseAfterPoll(System.nanoTime() - start);
        }
        if (System.nanoTime() - nextSweep >= 0) {
          synchronizer.sweep();
          nextSweep = System.nanoTime() + settings.sweepInterval().toNanos();
        }
        boolean worked =
            synchronizer.update(folder -> covers(wanted, folder))
                || (settings.preload() && synchronizer.update(folder -> true));
        if (!worked) {
          synchronizer.settle();
        }
        boolean stateWanted =
            wanted.stream().anyMatch(ScanDependency::currentState)
                && synchronizer.neverLoaded().stream().noneMatch(folder -> covers(wanted, folder));
        if (stateWanted || (settings.preload() && !worked)) {
          synchronizer.updateCurrentState(settings.configured());
        }
        failures = worked ? failures : 0;
        long retry = System.nanoTime() + LONGEST_PAUSE_IN_OUTAGE.toNanos();
        if (synchronizer.isCutOff() && nextSweep - retry > 0) {
          nextSweep = retry;
        }
        publish(stateOf(synchronizer, failures), rebuild);
        if (!worked) {
          idleUntil(
              nextPoll,
              () ->
                  broken || !written.isEmpty() || !waiting.stream().allMatch(wanted::containsAll));
        }
      } catch (SQLException | IOException | RuntimeException | OutOfMemoryError e) {
        fail(e, ++failures);
        long pause = POLL_INTERVAL.toNanos() << Math.min(failures - 1, MOST_PAUSE_DOUBLINGS);
        idleUntil(System.nanoTime() + pause, () -> false);
      }
    }
  }

  /** Polling takes at most a tenth of the time, unless new files would then show too late. */
  private static long pauseAfterPoll(long nanos) {
    return Math.max(POLL_INTERVAL.toNanos(), Math.min(9 * nanos, LONGEST_POLL_INTERVAL.toNanos()));
  }

  private void rebuild() throws IOException, SQLException {
    LOG.warn("The cache has failed, and is being made anew.");
    try {
      synchronizer.database().close();
    } catch (SQLException e) {
      LOG.debug("The failed cache did not close cleanly", e);
    }
    synchronizer = synchronizer(slot.newGeneration());
  }

  private synchronized void fail(Throwable cause, int failures) {
    LOG.warn(
        "Cannot update the cache in {}: {}", settings.directory(), ExceptionText.describe(cause));
    LOG.debug("The cache's update failed", cause);
    broken = true;
    state = new State(state.synchronizer(), state.neverLoaded(), state.lag(), failures);
    notifyAll();
  }

  private synchronized void publish(State next, boolean rebuilt) {
    state = next;
    broken &= !rebuilt;
    notifyAll();
  }

  private synchronized void idleUntil(long nanoTime, BooleanSupplier needed) {
    try {
      while (!closed && !needed.getAsBoolean() && nanoTime - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, nanoTime - System.nanoTime());
      }
    } catch (InterruptedException e) {
      closed = true;
      notifyAll();
    }
  }

  private CacheSynchronizer synchronizer(Path folder) throws IOException, SQLException {
    CacheDatabase database = CacheDatabase.open(folder, limits, memory);
    try {
      return new CacheSynchronizer(
          lake, database, CacheContent.ALL_ROWS, cached -> ChangeDetector.of(lake, cached), memory);
    } catch (IOException | SQLException | RuntimeException e) {
      database.close();
      throw e;
    }
  }

  private static State stateOf(CacheSynchronizer synchronizer, int failures) {
    return new State(synchronizer, synchronizer.neverLoaded(), synchronizer.lag(), failures);
  }

  private static boolean covers(Collection<ScanDependency> dependencies, LakeFolder folder) {
    return dependencies.stream().anyMatch(dependency -> dependency.covers(folder));
  }
}
