"""How soon Secchi is of use: a server's first answer on the usual lake, and `secchi --version`."""

import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
from pyarrow import flight

from bench import asking, lakes
from bench.harness import SECCHI, Figure, Settings, Timed, empty_java, median, ratio, serve, timed


def first_answer(lake: Path, cache: Path) -> tuple[Timed[pa.Table], float]:
    """From starting the process to the failing checks; and its peak memory once all is loaded."""
    start = time.perf_counter()
    with serve(lake, cache) as server, flight.connect(server.uri) as client:
        answer = asking.ask(client, asking.FAILING)
        elapsed = time.perf_counter() - start
        with asking.loaded(server):
            return Timed(elapsed, answer), server.peak_memory_gib()


def run(settings: Settings) -> Iterator[Figure]:
    """DuckDB is timed in a new database in this process, so it pays nothing to start.

    Against no cache, it loads all the files into a table in memory and answers from that. Against
    a restart, it answers from the files.
    """
    lake = lakes.usual(settings)
    lakes.read_into_page_cache(lake)
    files = asking.files(lake)
    load = f"CREATE TABLE history AS FROM {files}; {asking.failing_in('history')}"
    cases = [
        ("with no cache", "DuckDB loading all the files", load, 0.9),
        ("after a restart", "one DuckDB query over the files", asking.failing_in(files), 0.5),
    ]
    turns: list[list[tuple[float, float]]] = [[] for _ in cases]
    peak = 0.0
    for _ in range(1 if settings.quick else 2):
        cache = settings.empty("cache")
        for (_, _, sql, _), pairs in zip(cases, turns, strict=True):
            secchi, memory = first_answer(lake, cache)
            peer = timed(partial(asking.in_duckdb, sql))
            asking.require_same_rows(secchi.answer, peer.answer)
            pairs.append((secchi.seconds, peer.seconds))
            peak = max(peak, memory)
    for (when, peer_does, _, target), pairs in zip(cases, turns, strict=True):
        ours, theirs = map(list, zip(*pairs, strict=True))
        yield median(f"Secchi's first answer {when}", ours)
        yield median(f"  {peer_does}", theirs)
        yield ratio("  Secchi against it", ours, theirs, at_most=target)
    yield Figure("Peak resident memory", peak, "GiB", at_most=1)


def run_version(settings: Settings) -> Iterator[Figure]:
    """Both are whole processes. Secchi's includes its launcher script; Java has no flags."""
    version = partial(subprocess.check_output, [SECCHI, "--version"], text=True)
    empty = empty_java(settings.empty("empty-program"))
    if not (printed := version()).startswith("secchi "):
        raise AssertionError(f"secchi --version prints {printed!r}")
    turns = 1 if settings.quick else 20
    pairs = [(timed(version).seconds, timed(empty).seconds) for _ in range(turns)]
    ours, theirs = map(list, zip(*pairs, strict=True))
    yield median("secchi --version", ours)
    yield median("  an empty Java program", theirs)
    yield ratio("  Secchi against it", ours, theirs, at_most=3)
