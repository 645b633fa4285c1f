"""`secchi measure` against Soda and Great Expectations, on one large table and on many small ones.

Each side is timed as a whole process, from its start to its exit: Secchi with starting Java and
storing its sidecars, a rival with starting Python and its imports. The programs in `bench/peers`
say how each rival is set up, and what it is spared.
"""

import functools
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

from bench import measuring
from bench.harness import ROOT, Figure, Settings, Timed, median, ratio, timed
from bench.measuring import (
    CHECKS,
    COLUMNS,
    FLOATS,
    INTEGERS,
    NO_EVIDENCE,
    Measured,
    config_of,
)

SODA, GREAT_EXPECTATIONS = "with_soda", "with_great_expectations"
PACKAGES = ("soda-duckdb", "great-expectations", "duckdb", "pandas")
NO_TELEMETRY = {"SODA_CORE_TELEMETRY_ENABLED": "false", "GX_ANALYTICS_ENABLED": "false"}
NO_SERIES = "    spc: {kinds: []}\n"
NO_DRIFT = "      drift: {enabled: false}\n"
SMALL_ROWS = 1000

NINE_CHECKS = {
    "row_count_not_suspicious",
    "null_rate",
    "dupe_rate",
    "timestamp_coverage",
    "temporal_order",
    "no_future_timestamp",
    "timeline_gaps",
    "pattern",
    "orphans",
}
# Series that repeat a check's number, which a rival need not work out twice.
REPEATS = {"row_count", "validation_failure_pct:email"}
# These compare with earlier runs, and have no number in a first one.
LEARNED = {"schema_change", "freshness"}

Numbers = dict[str, dict[str, float]]


@functools.cache
def python() -> Path:
    """The interpreter of the rivals' own environment, which is made at its first use."""
    command = [f"{ROOT}/bin/venv", "peers", f"{ROOT}/bench/peers/requirements.txt"]
    # Most of their modules are never imported, and `warm_up` compiles the others.
    venv = subprocess.check_output(command, env=os.environ | {"PIP_COMPILE": "0"}, text=True)
    return Path(venv.strip()) / "bin/python"


def print_versions() -> None:
    program = (
        "import importlib.metadata as m;"
        f"print(', '.join(f'{{name}} {{m.version(name)}}' for name in {PACKAGES}))"
    )
    print(" ", subprocess.check_output([python(), "-c", program], text=True), end="", flush=True)


def by_rival(
    rival: str,
    lake: Path,
    tables: Sequence[str],
    series_over: int | None = None,
    disabled: str = "",
    schema_and_freshness: bool = False,
) -> Timed[Numbers]:
    """The nine checks, and with `series_over` the series too, for tables of that many rows."""
    series: dict[str, object] = {"distinct": {}, "averaged": []}
    if series_over is not None:
        distinct = {name: measuring.distinct_count_sql(name, series_over) for name in COLUMNS}
        series = {"distinct": distinct, "averaged": INTEGERS + FLOATS}
    command = [python(), ROOT / f"bench/peers/{rival}.py"]
    environment = os.environ | NO_TELEMETRY | {"PYTHONDONTWRITEBYTECODE": ""}
    with tempfile.TemporaryDirectory() as scratch:
        job = {
            "folder": str(lake / "providers/shop"),
            "tables": tables,
            "series": series,
            "now": measuring.NOW,
            "disabled_optimizers": disabled,
            "schema_and_freshness": schema_and_freshness,
            "scratch": scratch,
        }
        text = json.dumps(job).encode()
        done = timed(lambda: subprocess.check_output(command, input=text, env=environment))
    return Timed(done.seconds, json.loads(done.answer))


def warm_up(settings: Settings, *rivals: str) -> None:
    """An untimed run, so that no timed one compiles Python."""
    if not settings.quick:
        for rival in rivals:
            by_rival(rival, measuring.lake_of(settings, SMALL_ROWS), ["orders"])


def require_same(ours: Measured, theirs: dict[str, float], names: set[str]) -> None:
    measuring.require_same(
        {name: ours.numbers[name] for name in names}, {name: theirs[name] for name in names}
    )


def run(settings: Settings) -> Iterator[Figure]:
    """Secchi and Soda take turns. Great Expectations is slow, and runs once.

    In each turn Soda runs with and without the DuckDB optimizer that Secchi turns off, and its
    better time counts. Both also check the schema and freshness. Soda has no check for drift, so
    Secchi is timed without and with that.
    """
    rows, turns = (20_000, 1) if settings.quick else (10_000_000, 3)
    lake = measuring.lake_of(settings, rows)
    print_versions()
    warm_up(settings, SODA, GREAT_EXPECTATIONS)
    works = [("Checks and series", "", rows, 1.5), ("Checks alone", NO_SERIES, None, 1)]
    # The first takes in the second.
    for work, keys, series_over, target in works[:1] if settings.quick else works:
        config = config_of(["orders"], NO_EVIDENCE + keys + CHECKS)
        rival = functools.partial(by_rival, lake=lake, tables=["orders"], series_over=series_over)
        pairs, drifting = [], []
        for _ in range(turns):
            secchi = measuring.measure(lake, config + NO_DRIFT)
            both = [
                rival(SODA, disabled=name, schema_and_freshness=True)
                for name in ("", measuring.SLOW_REWRITE)
            ]
            if not settings.quick:
                drifting.append(measuring.measure(lake, config).seconds)
            pairs.append((secchi, min(both, key=lambda run: run.seconds)))
        slow = rival(GREAT_EXPECTATIONS)
        for secchi, soda in pairs:
            names = NINE_CHECKS | (secchi.numbers.keys() - REPEATS - LEARNED)
            require_same(secchi, soda.answer["orders"], names)
            require_same(secchi, slow.answer["orders"], names - {"timeline_gaps"})
        ours, sodas = [run.seconds for run, _ in pairs], [run.seconds for _, run in pairs]
        yield median(f"{work}, {rows:,} rows, Secchi", ours)
        yield median("  Soda", sodas)
        yield median("  Great Expectations", [slow.seconds])
        yield ratio("  Secchi is faster than Soda by", sodas, ours, at_least=target)
        if drifting:
            yield ratio("  with its drift check too, by", sodas, drifting)
        yield ratio("  and than Great Expectations by", [slow.seconds], ours, at_least=3)


def write_small_tables(lake: Path, tables: Sequence[str]) -> None:
    folder = lake / "providers/shop"
    with duckdb.connect() as db:
        rows = db.sql(measuring.orders_sql(0, len(tables) * SMALL_ROWS)).to_arrow_table()
    for number, table in enumerate(tables):
        (folder / table).mkdir(parents=True)
        pq.write_table(rows.slice(number * SMALL_ROWS, SMALL_ROWS), folder / table / "0.parquet")
    measuring.write_customers(folder)


def run_small_tables(settings: Settings) -> Iterator[Figure]:
    """Both sides have the nine checks, a check of the schema and one of freshness.

    Secchi also takes and stores the series, a profile and samples. Soda has no check for drift, so
    Secchi runs without and with that. Soda verifies all the contracts in one process, on one
    connection.
    """
    count, turns = (3, 1) if settings.quick else (500, 3)
    tables = [f"orders_{number:03}" for number in range(count)]
    lake = settings.data(f"small-{count}", lambda to: write_small_tables(to, tables))
    print_versions()
    warm_up(settings, SODA)
    ours, drifting, theirs = [], [], []
    for _ in range(turns):
        measured = measuring.measure_tables(lake, config_of(tables, CHECKS + NO_DRIFT), tables)
        soda = by_rival(SODA, lake, tables, schema_and_freshness=True)
        for table in tables:
            require_same(measured[table], soda.answer[table], NINE_CHECKS)
        whole = measuring.measure_tables(lake, config_of(tables, CHECKS), tables)[tables[0]]
        ours.append(measured[tables[0]].seconds)
        drifting.append(whole.seconds)
        theirs.append(soda.seconds)
    yield median(f"{count} tables of {SMALL_ROWS:,} rows, Secchi", ours)
    yield median("  Soda with the same checks", theirs)
    yield ratio("  Secchi is faster by", theirs, ours, at_least=2)
    yield ratio("  with its drift check too, by", theirs, drifting)
    yield Figure("Peak resident memory", whole.peak_memory_gib, "GiB")
