"""A server's memory while clients read, or leave unread, the long values of wide tables.

Each stored fingerprint has 20 KB, as that of a table of 50 columns does. A query may be refused
for want of memory, but one that runs alone must be answered.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import flight

from bench import asking
from bench.harness import Figure, Server, Settings, serve

ENGINE_MEMORY_MIB = 1024
ALL_ROWS = "FROM history.fingerprints"
JOINED = f"SELECT max(length({' || '.join(['fingerprint_json'] * 12)})) {ALL_ROWS}"


def write_lake(lake: Path, tables: int, loads: int) -> None:
    for table in range(tables):
        folder = lake / f"providers_quality/shop/table_{table}__fingerprints"
        folder.mkdir(parents=True)
        rows = asking.in_duckdb(f"""
            SELECT 'run ' || load AS run_id, to_timestamp(1700000000 + load * 3600) AS captured_at,
                   '["' || repeat(md5(load || ' of {table}'), 640) || '"]' AS fingerprint_json
            FROM range({loads}) AS loads(load)
        """)
        pq.write_table(rows, folder / "all.parquet")


def start_reading(server: Server, sql: str) -> tuple[flight.FlightClient, object]:
    """A connection of its own, and a result of which it has read one batch."""
    client = flight.connect(server.uri, generic_options=[("grpc.use_local_subchannel_pool", 1)])
    reader = None
    try:
        info = client.get_flight_info(flight.FlightDescriptor.for_command(sql))
        reader = client.do_get(info.endpoints[0].ticket, flight.FlightCallOptions(timeout=10))
        reader.read_chunk()
    except flight.FlightTimedOutError:
        pass  # It has waited for a worker that an unread result holds.
    except pa.ArrowException as refusal:
        if "--engine-memory" not in str(refusal):
            raise
    return client, reader


def peak_mib(server: Server, work: Callable[[], object], clients: int) -> float:
    """The most that the server has with its workers, until some clients have all done this work."""
    peak = 0.0
    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(work) for _ in range(clients)]
        while not peak or not all(one.done() for one in running):
            peak = max(peak, server.mib_with_workers())
            time.sleep(0.01)
        for one in running:
            one.result()
    return peak


def run(settings: Settings) -> Iterator[Figure]:
    tables, loads = (2, 10) if settings.quick else (30, 1000)
    lake = settings.data(f"wide-loads-{tables}x{loads}", lambda to: write_lake(to, tables, loads))
    cache = settings.empty("wide-loads.cache")
    works = [
        ("12 unread results", ALL_ROWS, 12),
        ("12 large sorts", f"{ALL_ROWS} ORDER BY captured_at DESC LIMIT 10000", 12),
        ("3 large concatenations", JOINED, 3),
    ]
    with serve(lake, cache) as server, asking.loaded(server) as client:
        if len(asking.ask(client, ALL_ROWS)) != tables * loads:
            raise AssertionError("A query that ran alone did not get all rows")
    for label, sql, clients in works[:1] if settings.quick else works:
        with serve(lake, cache) as server:
            before = server.mib_with_workers()
            peak = peak_mib(server, partial(start_reading, server, sql), clients)
        growth = (peak - before) / ENGINE_MEMORY_MIB
        yield Figure(f"Peak growth, {label}", growth, "x", at_most=1.5)
