"""A long history over the wire, from Secchi and from pyarrow's C++ Flight server over DuckDB.

Each side is timed in this process from GetFlightInfo until the last batch is in an Arrow table.
The peer has the rows in memory, and Secchi in its cache. Neither sorts them.
"""

from collections.abc import Iterator
from functools import partial

import duckdb
from pyarrow import flight

from bench import asking, lakes
from bench.harness import Figure, Settings, Timed, median, ratio, serve, timed

COLUMNS = (
    "connector, table_name, run_id, captured_at, check_id, check_status, observed, threshold,"
    " rows_checked, rows_failed"
)
HISTORY = f"SELECT {COLUMNS} FROM history.checks"


def stream(client: flight.FlightClient) -> Timed[tuple[int, ...]]:
    """The time, with the number of rows and a checksum of them that ignores their order."""
    result = timed(partial(asking.ask, client, HISTORY))
    (digest,) = (
        duckdb.from_arrow(result.answer).aggregate(f"count(*), sum(hash({COLUMNS}))").fetchall()
    )
    return Timed(result.seconds, digest)


def run(settings: Settings) -> Iterator[Figure]:
    lake = lakes.long(settings)
    with (
        serve(lake, settings.cache(lake)) as secchi,
        asking.bare_server("history", "checks", asking.files(lake)) as bare,
        asking.loaded(secchi) as ours,
        flight.connect(bare.uri) as theirs,
    ):
        # Java compiles the code that sends a batch only after thousands of them.
        for _ in range(0 if settings.quick else 8):
            asking.ask(ours, HISTORY)
        # The first turn warms the peer.
        _, *turns = [(stream(ours), stream(theirs)) for _ in range(2 if settings.quick else 6)]
        peak = secchi.peak_memory_gib()
    for served, peer in turns:
        if served.answer != peer.answer:
            raise AssertionError(f"Rows and checksum: Secchi {served.answer}, peer {peer.answer}")
    our_times, their_times = ([turn[side].seconds for turn in turns] for side in (0, 1))
    yield median(f"Streaming {turns[0][0].answer[0]:,} rows, Secchi", our_times)
    yield median("  the bare server", their_times)
    yield ratio("  Secchi is faster by", their_times, our_times, at_least=1)
    yield Figure("Peak resident memory", peak, "GiB")
