"""The server on the large lake: its answers, its idling, and how soon it sees a new sidecar."""

import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from pyarrow import flight

from bench import asking, lakes
from bench.asking import FAILING, ask, latency
from bench.harness import Figure, Server, Settings, median, ratio, serve, timed

NEW_SIDECAR = "new.parquet"
NEW_DAY = 100
PATIENCE_SECONDS = 90


def run(settings: Settings) -> Iterator[Figure]:
    lake = lakes.large(settings)
    tables = len(lakes.folders(lake))
    # Tables that pass, spread over the lake.
    changed = range(tables - 1, tables // 10, -(tables if settings.quick else tables // 8 + 1))
    for number in changed:  # An interrupted run may have left one.
        (lakes.folder(lake, number) / NEW_SIDECAR).unlink(missing_ok=True)
    cache = settings.cache(lake)
    is_kept = any(cache.iterdir())
    start_up = "from a kept cache" if is_kept else "with no cache"
    if not is_kept:
        lakes.read_into_page_cache(lake)

    start = time.perf_counter()
    with serve(lake, cache) as server, asking.loaded(server) as client:
        loading = time.perf_counter() - start
        yield Figure(f"Loading {tables:,} tables {start_up}", loading, "s", at_most=96)
        yield from against_the_usual_lake(settings, client)
        yield idling(server, 0.5 if settings.quick else 60)
        delays = [delay_of_a_new_sidecar(client, lake, number) for number in changed]
        note = f"(median {statistics.median(delays):.2f}, n={len(delays)}) "
        yield Figure("A new sidecar shows, at worst", max(delays), "s", at_most=2, note=note)
        yield Figure(
            f"Peak resident memory, {start_up}", server.peak_memory_gib(), "GiB", at_most=2
        )


def against_the_usual_lake(settings: Settings, large: flight.FlightClient) -> Iterator[Figure]:
    """Two servers take turns. The same checks fail in both lakes."""
    warming, turns, times = (2, 1, 5) if settings.quick else (1500, 5, 200)
    lake = lakes.usual(settings)
    expected = asking.expected_failing(settings, lake)
    with serve(lake, settings.cache(lake)) as server, asking.loaded(server) as usual:
        for client in (large, usual):
            asking.require_same_rows(ask(client, FAILING), expected)
            latency(client, warming)
        pairs = [(latency(large, times).median, latency(usual, times).median) for _ in range(turns)]
    on_large, on_usual = map(list, zip(*pairs, strict=True))
    yield median(f"The {len(expected)} failing checks of the large lake", on_large)
    yield median("  of the usual lake", on_usual)
    yield ratio("  large against usual", on_large, on_usual, at_most=2)


def idling(server: Server, duration: float) -> Figure:
    """A full minute takes in one look at every file, which the server makes that often."""
    before = server.cpu_seconds()
    slept = timed(lambda: time.sleep(duration)).seconds
    share = 100 * (server.cpu_seconds() - before) / slept
    return Figure(f"The idle server's use of a core, over {duration:g} s", share, "%", at_most=15)


def delay_of_a_new_sidecar(client: flight.FlightClient, lake: Path, number: int) -> float:
    """From renaming a file into place to an answer that holds its failures. It is then removed.

    It comes just after the server has seen the last change, which is the worst time in a poll.
    """

    def failures() -> int:
        return int(ask(client, FAILING)["table_name"].to_pylist().count(lakes.names(number)[1]))

    if failures() != 0:
        raise AssertionError(f"Table {number} fails before its new run")
    staged, sidecar = lake / NEW_SIDECAR, lakes.folder(lake, number) / NEW_SIDECAR
    staged.write_bytes(lakes.failing_run(number, NEW_DAY))
    try:
        staged.rename(sidecar)
        delay = seconds_until(lambda: failures() == len(lakes.CHECK_IDS))
    finally:
        sidecar.unlink(missing_ok=True)
    seconds_until(lambda: failures() == 0)
    return delay


def seconds_until(holds: Callable[[], bool]) -> float:
    start = time.perf_counter()
    while not holds():
        if time.perf_counter() - start > PATIENCE_SECONDS:
            raise AssertionError(f"Secchi has not seen a change in {PATIENCE_SECONDS} s")
        time.sleep(0.025)
    return time.perf_counter() - start
