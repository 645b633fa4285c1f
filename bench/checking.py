"""`secchi schema` and `secchi validate`, against Java's start, pyarrow and hand-written SQL."""

import functools
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

from bench import checking_peers as peers
from bench.harness import (
    ROOT,
    SECCHI,
    Figure,
    Settings,
    empty_java,
    median,
    peak_memory_gib,
    seconds,
)
from bench.measuring import lake_of

EXAMPLE = ROOT / "examples/parquet-schema.yml"
PAYMENTS = """
    SELECT md5(range::VARCHAR) AS record_id, 'site ' || range % 90 AS location,
           (hash(range) >> 1)::BIGINT AS amount
    FROM range({})"""
# Secchi reads this much of a file's end at once, since that holds most footers whole.
FIRST_READ = 32 * 1024


def in_turns(times: int, *sides: Callable[[], object]) -> list[list[float]]:
    """Each side's durations, after one run to warm up. In turns, a busy moment slows them all."""
    turns = [[seconds(side, 1)[0] for side in sides] for _ in range(times + 1)]
    return [list(side) for side in zip(*turns[1:], strict=True)]


def against(label: str, ours: list[float], theirs: list[float], at_most: float | None) -> Figure:
    return Figure(label, statistics.median(ours) / statistics.median(theirs), "x", at_most=at_most)


def as_script(*arguments: str | Path) -> Callable[[], object]:
    """A peer as a whole command, which has to start Python as Secchi has to start Java."""
    return lambda: subprocess.check_output([sys.executable, peers.__file__, *arguments])


def payments(settings: Settings, rows: int, files: int = 1) -> Path:
    def write(folder: Path) -> None:
        first = folder / "00000.parquet"
        with duckdb.connect() as db:
            db.sql(PAYMENTS.format(rows)).to_parquet(str(first), compression="uncompressed")
        for index in range(1, files):
            shutil.copy(first, folder / f"{index:05}.parquet")

    return settings.data(f"payments-{rows}x{files}", write)


def schema(*arguments: str | Path, java_options: str = "") -> bytes:
    environment = os.environ | {"SECCHI_JAVA_OPTS": java_options}
    return subprocess.check_output([SECCHI, "schema", *arguments], env=environment)


def bytes_read(file: Path) -> int:
    """All that the command reads, its own code too. Linux adds a child's count to its parent's."""
    script = '"$@" >/dev/null && grep rchar /proc/$$/io; exit'
    command = [str(part) for part in (SECCHI, "schema", "-p", EXAMPLE, "-i", file)]
    return int(subprocess.check_output(["bash", "-c", script, "-", *command]).split()[1])


def require_no_engine(file: Path, log: Path) -> None:
    schema("-p", EXAMPLE, "-i", file, java_options=f"-Xlog:class+load:file={log}")
    loaded = log.read_text()
    if "io.secchi.validate.schema" not in loaded:
        raise AssertionError(f"{log} does not list the loaded classes")
    for library in ("org.duckdb", "org.apache.calcite"):
        if library in loaded:
            raise AssertionError(f"secchi schema loads {library}")


def run_schema(settings: Settings) -> Iterator[Figure]:
    rows, files, times = (1000, 20, 1) if settings.quick else (24_500_000, 10_000, 9)
    scratch = settings.empty("schema")
    large = payments(settings, rows) / "00000.parquet"
    many = payments(settings, 100, files)
    small = many / "00000.parquet"

    one = functools.partial(schema, "-p", EXAMPLE, "-i", large)
    ours, java = in_turns(times, one, empty_java(scratch))
    require_no_engine(large, scratch / "classes.log")
    yield median(f"secchi schema, one file of {large.stat().st_size / 1e9:.2f} GB", ours)
    yield median("An empty Java program", java)
    yield against("Secchi against the empty program", ours, java, at_most=10)

    # The small file is read whole, so the rest of its count is the cost of starting, which varies
    # by a few KiB.
    read = bytes_read(large) - bytes_read(small) + small.stat().st_size
    footer = pq.read_metadata(large).serialized_size
    yield Figure("Its footer", footer / 1024, "KiB")
    yield Figure("Read of it", read / 1024, "KiB", at_most=max(footer, FIRST_READ) // 1024 + 8)

    pipeline = scratch / "many.yml"
    pipeline.write_text(f"source: {{prefix: {json.dumps(str(many))}}}")

    loop = functools.partial(peers.count_rows, many)
    if json.loads(schema("-p", pipeline))["declared_rows"] != loop():
        raise AssertionError("Secchi and pyarrow count the rows differently")
    ours, theirs, script = in_turns(
        times, functools.partial(schema, "-p", pipeline), loop, as_script("footers", many)
    )
    yield median(f"secchi schema, {files:,} files", ours)
    yield median("A loop over their footers, in a running pyarrow", theirs)
    yield median("The same loop, as a Python script", script)
    yield against("Secchi against the loop", ours, theirs, at_most=1)
    yield against("Secchi against the script", ours, script, at_most=None)


def validate(orders: Path, scratch: Path, mode: str) -> tuple[dict[str, int], float]:
    """The counts of a whole command, and its peak memory."""
    rules = [
        f"  - {{code: {code}, column: {column}, checks: {{{checks}}}}}\n"
        for code, (column, checks, _) in peers.RULES.items()
    ]
    pipeline = scratch / "pipeline.yml"
    pipeline.write_text(f"source: {{prefix: {json.dumps(str(orders))}}}\nrules:\n{''.join(rules)}")
    command = [str(SECCHI), "validate", "-p", str(pipeline), "-o", str(scratch), "--mode", mode]
    peak = 0.0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, peak_memory_gib(process.pid))
        time.sleep(0.01)
    if process.returncode != 1:
        raise AssertionError(f"secchi validate exited with {process.returncode}")
    summary = json.loads((scratch / "summary.json").read_text())
    return {"total": summary["total"], "error": summary["error"], **summary["rule_counts"]}, peak


def orders_of(settings: Settings, rows: int) -> Path:
    return lake_of(settings, rows) / "providers/shop/orders"


def require_same(ours: dict[str, int], theirs: dict[str, int]) -> None:
    if ours != theirs:
        raise AssertionError(f"Secchi counts {ours}, and the SQL {theirs}")


def run_validate(settings: Settings) -> Iterator[Figure]:
    rows, times = (20_000, 1) if settings.quick else (10_000_000, 5)
    orders, tiny = orders_of(settings, rows), orders_of(settings, 1000)
    scratch = settings.empty("validated")
    start, theirs, script, ours = in_turns(
        times,
        lambda: validate(tiny, scratch, "report"),
        lambda: peers.by_hand(orders),
        as_script("rules", orders),
        lambda: validate(orders, scratch, "report"),
    )
    require_same(validate(orders, scratch, "report")[0], peers.by_hand(orders))
    yield median(f"secchi validate --mode report, {rows:,} rows", ours)
    yield median("The same, 1,000 rows", start)
    yield median("Hand-written SQL in a running DuckDB", theirs)
    yield median("The same SQL, as a Python script", script)
    yield against("The whole command, against the SQL", ours, theirs, at_most=1.3)
    yield against("The whole command, against the script", ours, script, at_most=None)
    scanning = [whole - statistics.median(start) for whole in ours]
    yield against("Less the time for 1,000 rows, against the SQL", scanning, theirs, at_most=None)


def run_validate_tenfold(settings: Settings) -> Iterator[Figure]:
    rows = 200_000 if settings.quick else 100_000_000

    def link_ten_times(folder: Path) -> None:
        for file in orders_of(settings, rows // 10).iterdir():
            for copy in range(10):
                (folder / f"{copy}-{file.name}").hardlink_to(file)

    orders = settings.data(f"repeated-orders-{rows}", link_ten_times)
    scratch = settings.empty("validated")
    start = time.perf_counter()
    counts, peak = validate(orders, scratch, "full")
    elapsed = time.perf_counter() - start
    require_same(counts, peers.by_hand(orders))
    written = [
        pq.read_metadata(scratch / f"{name}.parquet").num_rows for name in ("valid", "invalid")
    ]
    if written != [rows - counts["error"], counts["error"]]:
        raise AssertionError(f"Secchi wrote {written} rows")
    shutil.rmtree(scratch)
    yield Figure(f"secchi validate --mode full, {rows:,} rows", elapsed, "s")
    yield Figure("Its peak resident memory", peak, "GiB", at_most=1)
