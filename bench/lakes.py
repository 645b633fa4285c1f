"""Lakes of `checks` sidecars, written by pyarrow as another program would write them."""

import datetime as dt
import functools
import multiprocessing
import random
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from bench.harness import Settings

CONNECTORS = 20
FAILURE_RATE = 0.02
FIRST_RUN = dt.datetime(2023, 1, 1, tzinfo=dt.timezone.utc)
CHECK_IDS = (
    "null_rate",
    "dupe_rate",
    "timestamp_coverage",
    "temporal_order",
    "no_future_timestamp",
    "timeline_gaps",
    "row_count_not_suspicious",
    "string_pattern_rate",
    "referential_integrity",
)


def usual(settings: Settings) -> Path:
    tables, runs = _usual_size(settings)
    return settings.data(f"usual-{tables}x{runs}", lambda to: write_checks(to, tables, runs))


def large(settings: Settings) -> Path:
    """The usual lake and nine times as many tables that pass now, so the same checks fail."""
    tables, runs = _usual_size(settings)
    return settings.data(
        f"large-{10 * tables}x{runs}",
        lambda to: write_checks(to, 10 * tables, runs, passing_from=tables),
    )


def long(settings: Settings) -> Path:
    """4.5 million rows of history, compacted into one file for each table."""
    tables, runs = (4, 100) if settings.quick else (500, 1000)
    return settings.data(
        f"long-{tables}x{runs}", lambda to: write_checks(to, tables, runs, compacted=True)
    )


def _usual_size(settings: Settings) -> tuple[int, int]:
    return (20, 3) if settings.quick else (500, 60)


def names(number: int) -> tuple[str, str]:
    """The connector and the name of a lake's nth table."""
    return f"connector_{number % CONNECTORS:02}", f"table_{number:04}"


def folder(lake: Path, number: int) -> Path:
    connector, table = names(number)
    return lake / "providers_quality" / connector / f"{table}__checks"


def folders(lake: Path) -> list[Path]:
    return sorted(lake.glob("providers_quality/*/*__checks"))


def read_into_page_cache(lake: Path) -> None:
    """Otherwise whoever comes first would pay for the disk."""
    for file in lake.rglob("*.parquet"):
        file.read_bytes()


def write_checks(
    lake: Path, tables: int, runs: int, passing_from: int | None = None, compacted: bool = False
) -> None:
    """Daily runs of nine checks, in a file each unless `compacted`.

    Tables from number `passing_from` on have no failure in their newest run.
    """
    write = functools.partial(_write_table, lake, runs, compacted)
    passing = [passing_from is not None and number >= passing_from for number in range(tables)]
    if tables * runs < 2000:
        list(map(write, range(tables), passing))
        return
    # Forking is unsafe once gRPC or DuckDB has threads.
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        list(pool.map(write, range(tables), passing, chunksize=25))


def failing_run(number: int, day: int) -> bytes:
    """A sidecar in which every check of a table fails."""
    return _encoded(pa.table(_run(random.Random(day), number, day, failure_rate=1)))


def _write_table(lake: Path, runs: int, compacted: bool, number: int, passing: bool) -> None:
    rng = random.Random(number)
    columns: dict[str, list[Any]] = {}
    for day in range(runs):
        rate = 0 if passing and day == runs - 1 else FAILURE_RATE
        for name, values in _run(rng, number, day, rate).items():
            columns.setdefault(name, []).extend(values)
    history = pa.table(columns)
    target = folder(lake, number)
    target.mkdir(parents=True)
    rows = len(history) if compacted else len(CHECK_IDS)
    for index, first in enumerate(range(0, len(history), rows)):
        (target / f"{index:03}.parquet").write_bytes(_encoded(history.slice(first, rows)))


def _encoded(table: pa.Table) -> bytes:
    # In memory, because pyarrow would make a system call for each page of a file.
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink)
    return bytes(sink.getvalue())


def _run(rng: random.Random, number: int, day: int, failure_rate: float) -> dict[str, list[Any]]:
    connector, table = names(number)
    rows = rng.randrange(1000, 10**7)
    failed = [rng.randrange(1, rows) if rng.random() < failure_rate else 0 for _ in CHECK_IDS]
    same = {
        "connector": connector,
        "table_name": table,
        "result_id": f"{rng.getrandbits(128):032x}",
        "run_id": f"{rng.getrandbits(128):032x}",
        "captured_at": FIRST_RUN + dt.timedelta(days=day),
        "lifecycle": "SCHEDULED",
        "severity": "ERROR",
        "threshold": 0.0,
        "comparator": "<=",
        "rows_checked": rows,
        "overall_status": "FAIL" if any(failed) else "PASS",
    }
    return {
        **{name: [value] * len(CHECK_IDS) for name, value in same.items()},
        "check_id": list(CHECK_IDS),
        "check_name": list(CHECK_IDS),
        "check_status": ["FAIL" if count else "PASS" for count in failed],
        "observed": [count / rows for count in failed],
        "rows_failed": failed,
        "message": [f"{count:,} of {rows:,} rows offend." for count in failed],
        "evidence_json": [f'{{"rows": {rows}, "failed": {count}}}' for count in failed],
    }
