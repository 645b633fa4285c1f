"""A warm server on the usual lake, against DuckDB over the files and a bare Flight server.

A server's time is that of `asking.ask` in this process. DuckDB's is that of a query in this
process, up to an Arrow table. The bare server is handed each table's newest run ready made.
"""

import itertools
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median as middle
from threading import Barrier

from pyarrow import flight

from bench import asking, lakes
from bench.asking import FAILING, ask, latency, require_same_rows
from bench.harness import Figure, Server, Settings, median, ratio, serve, timed

CLIENTS = 16
STATUS = "FROM summary.table_status ORDER BY connector, table_name"
ALL_FINDINGS = "FROM summary.findings ORDER BY connector, table_name, name"
FINDINGS = "SELECT table_name, name FROM summary.findings ORDER BY ALL"
FAILING_NAMES = """
    SELECT table_name, check_name AS name FROM summary.quality_checks
    WHERE check_status = 'FAIL' ORDER BY ALL
"""
FAILING_TABLES = "SELECT table_name FROM summary.table_status WHERE status <> 'OK' ORDER BY ALL"
TABLES_OF_FAILING_CHECKS = f"SELECT DISTINCT table_name FROM ({FAILING_NAMES}) AS f ORDER BY ALL"
HISTORY = """
    SELECT captured_at, check_id, check_status, observed, threshold, rows_failed
    FROM {table}
    ORDER BY captured_at, check_id
"""


def run(settings: Settings) -> Iterator[Figure]:
    lake = lakes.usual(settings)
    summary = asking.summary_file(settings, lake)
    with (
        serve(lake, settings.cache(lake)) as secchi,
        asking.bare_server("summary", "quality_checks", summary) as bare,
        asking.loaded(secchi) as ours,
        flight.connect(bare.uri) as theirs,
    ):
        require_same_rows(ask(ours, FAILING), ask(theirs, FAILING))
        # Java compiles a method fully only after thousands of calls.
        latency(ours, 5 if settings.quick else 3000)
        new_texts = map(asking.never_seen, itertools.count())
        latency(ours, 5 if settings.quick else 6000, new_texts)
        latency(theirs, 5 if settings.quick else 100)
        yield from against_the_bare_server(settings, ours, theirs)
        yield from current_state(settings, ours)
        yield from one_history(settings, lake, ours)
        yield from many_clients(settings, secchi, bare, len(ask(theirs, FAILING)))
        yield from against_the_files(settings, lake, ours, new_texts)
        yield Figure("Peak resident memory", secchi.peak_memory_gib(), "GiB", at_most=1)


def against_the_files(
    settings: Settings, lake: Path, client: flight.FlightClient, new_texts: Iterator[str]
) -> Iterator[Figure]:
    """DuckDB keeps its connection, and so whatever it caches, from turn to turn."""
    turns, times = (1, 5) if settings.quick else (3, 200)
    sql = asking.failing_in(asking.files(lake))
    # As for a user with grants, Secchi must rewrite a query that names the catalog too.
    in_full = (text.replace("summary.", "providers_quality.summary.") for text in new_texts)
    new, rewritten, repeated, theirs = [], [], [], []
    with asking.connect_duckdb() as db:
        for _ in range(turns):
            peer = timed(lambda: db.sql(sql).to_arrow_table())
            require_same_rows(ask(client, FAILING), peer.answer)
            renamed = ask(client, next(new_texts)).rename_columns(peer.answer.column_names)
            require_same_rows(renamed, peer.answer)
            theirs.append(peer.seconds)
            new.append(latency(client, times, new_texts).median)
            rewritten.append(latency(client, times, in_full).median)
            repeated.append(latency(client, times).median)
    yield median("Failing checks, DuckDB over the files", theirs)
    yield median("  Secchi, in a text that it has never seen", new)
    yield ratio("  Secchi is faster by", theirs, new, at_least=1000)
    yield median("  Secchi, in a new text that it must rewrite", rewritten)
    yield ratio("  Secchi is faster by", theirs, rewritten)
    yield ratio("  and from its result cache by", theirs, repeated)


def against_the_bare_server(
    settings: Settings, secchi: flight.FlightClient, bare: flight.FlightClient
) -> Iterator[Figure]:
    turns, times = (1, 5) if settings.quick else (5, 400)
    pairs = [(latency(secchi, times), latency(bare, times)) for _ in range(turns)]
    for label, field in (("median", "median"), ("99th percentile", "p99")):
        ours, theirs = (
            [getattr(turn, field) for turn in side] for side in zip(*pairs, strict=True)
        )
        yield median(f"Failing checks, {label}, Secchi", ours)
        yield median("  the bare server", theirs)
        yield ratio("  Secchi against it", ours, theirs, at_most=1.5)

    fresh = asking.afresh(FAILING)
    require_same_rows(ask(secchi, fresh), ask(bare, FAILING))
    pairs = [(latency(secchi, times, fresh), latency(bare, times, fresh)) for _ in range(turns)]
    ours, theirs = ([turn.median for turn in side] for side in zip(*pairs, strict=True))
    yield median("The same when Secchi must run it, median", ours)
    yield median("  the bare server", theirs)
    yield ratio("  Secchi against it", ours, theirs, at_most=1.3)


def current_state(settings: Settings, client: flight.FlightClient) -> Iterator[Figure]:
    """The tables of the current state against `summary.quality_checks`, all run afresh."""
    turns, times = (1, 5) if settings.quick else (5, 400)
    checks = asking.afresh(FAILING)
    # In this lake every table is whole and every failure an error, so the three must agree.
    require_same_rows(ask(client, FINDINGS), ask(client, FAILING_NAMES))
    require_same_rows(ask(client, FAILING_TABLES), ask(client, TABLES_OF_FAILING_CHECKS))
    for table, sql in (("table_status", STATUS), ("findings", ALL_FINDINGS)):
        fresh = asking.afresh(sql)
        pairs = [
            (latency(client, times, fresh).median, latency(client, times, checks).median)
            for _ in range(turns)
        ]
        ours, theirs = zip(*pairs, strict=True)
        yield median(f"All of summary.{table}, run afresh", ours)
        yield ratio("  against the failing checks", ours, theirs, at_most=2)


def one_history(settings: Settings, lake: Path, client: flight.FlightClient) -> Iterator[Figure]:
    """Each turn asks for the same tables one after another, after a turn that warms both sides.

    DuckDB is told to keep the files' footers, which makes it faster than it is by default.
    Secchi is made to run each query, and not to recall its answer.
    """
    turns, tables = (1, 3) if settings.quick else (5, 50)
    with asking.connect_duckdb() as db:
        db.execute("SET parquet_metadata_cache = true")

        def both(number: int) -> tuple[float, float]:
            connector, table = lakes.names(number)
            files = asking.literal(lakes.folder(lake, number) / "*.parquet")
            served = asking.afresh(HISTORY.format(table=f"{connector}.{table}__checks"))
            read = HISTORY.format(table=f"read_parquet({files})")
            secchi = timed(partial(ask, client, served))
            peer = timed(lambda: db.sql(read).to_arrow_table())
            require_same_rows(secchi.answer, peer.answer)
            return secchi.seconds, peer.seconds

        _, *rounds = ([both(number) for number in range(tables)] for _ in range(1 + turns))
    ours, theirs = ([middle(pair[side] for pair in turn) for turn in rounds] for side in (0, 1))
    yield median("One table's history, Secchi", ours)
    yield median("  DuckDB over its files", theirs)
    yield ratio("  Secchi is faster by", theirs, ours, at_least=1)


def many_clients(settings: Settings, secchi: Server, bare: Server, rows: int) -> Iterator[Figure]:
    turns, duration = (1, 0.2) if settings.quick else (5, 1.5)
    pairs = [
        [queries_a_second(server, duration, rows) for server in (secchi, bare)]
        for _ in range(turns)
    ]
    ours, theirs = zip(*pairs, strict=True)
    yield Figure(f"{CLIENTS} clients at once, Secchi", middle(ours), "/s")
    yield Figure("  the bare server", middle(theirs), "/s")
    yield ratio("  Secchi against it", ours, theirs, at_least=0.8)


def queries_a_second(server: Server, duration: float, rows: int) -> float:
    """Each client is a thread with a connection of its own, which is open before the start."""
    start = Barrier(CLIENTS, timeout=60)

    def client_loop(_: int) -> tuple[float, float, int]:
        # Without this option, gRPC would put all of a process's clients on one socket.
        options = [("grpc.use_local_subchannel_pool", 1)]
        with flight.connect(server.uri, generic_options=options) as client:
            ask(client, FAILING)
            start.wait()
            began, answers = time.perf_counter(), 0
            while time.perf_counter() < began + duration:
                if (got := len(ask(client, FAILING))) != rows:
                    raise AssertionError(f"{server.uri} gave {got} rows of {rows}")
                answers += 1
            return began, time.perf_counter(), answers

    with ThreadPoolExecutor(CLIENTS) as pool:
        starts, ends, answers = zip(*pool.map(client_loop, range(CLIENTS)), strict=True)
    return float(sum(answers) / (max(ends) - min(starts)))
