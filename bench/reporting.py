"""`secchi status` and `secchi report` on a large lake, and the report in a browser."""

import datetime as dt
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import duckdb
from playwright.sync_api import Browser

from bench import lakes, measured_lake
from bench.browser import await_drawn, chromium
from bench.harness import SECCHI, Figure, Settings, Timed, median, peak_memory_gib, ratio, timed

# A fifth of the ratios that `status` had when it loaded the whole history.
COLD_TARGET = 0.57
CACHED_TARGET = 0.92


def todays_lake(settings: Settings) -> tuple[Path, int]:
    """With its number of tables. The views look back from today, so it is made each day."""
    tables = 40 if settings.quick else 5000
    now = dt.datetime.now(dt.timezone.utc).replace(microsecond=0)
    name = f"measured-{tables}-{now:%F}"
    return settings.data(name, lambda to: measured_lake.write(to, tables, now)), tables


def run(settings: Settings) -> Iterator[Figure]:
    """DuckDB is timed in a new database in this process, so it pays nothing to start."""
    lake, tables = todays_lake(settings)
    lakes.read_into_page_cache(lake)
    cache = settings.empty("cache")
    report = settings.empty("report") / "report.html"
    peaks: list[float] = []

    def secchi(*arguments: str | Path) -> Timed[str]:
        command = [SECCHI, *arguments, "--lake", lake, "--cache-dir", cache]
        with tempfile.TemporaryFile("w+") as output:
            start = time.perf_counter()
            with subprocess.Popen(command, stdout=output) as process:
                while process.poll() is None:
                    peaks.append(peak_memory_gib(process.pid))
                    time.sleep(0.01)
            elapsed = time.perf_counter() - start
            if process.returncode != 0:
                raise AssertionError(f"secchi {arguments[0]} exited with {process.returncode}")
            output.seek(0)
            return Timed(elapsed, output.read())

    failing = count_failing_tables(lake)

    def status() -> float:
        run = secchi("status")
        shown = re.search(r"([\d,]+) with errors", run.answer)
        if (shown[1] if shown else "0") != f"{failing:,}":
            raise AssertionError(f"DuckDB has {failing} failing tables, and status:\n{run.answer}")
        return run.seconds

    cold, loading = status(), timed(lambda: load_all_files(lake)).seconds
    yield Figure(f"secchi status of {tables:,} tables, with no cache", cold, "s")
    yield Figure("  DuckDB loading all the files", loading, "s")
    yield ratio("  Secchi against it", [cold], [loading], at_most=COLD_TARGET)
    if not settings.quick:
        pairs = [(status(), timed(lambda: count_failing_tables(lake)).seconds) for _ in range(5)]
        ours, theirs = map(list, zip(*pairs, strict=True))
        yield median("secchi status, cached", ours)
        yield median("  one DuckDB query over the files of checks", theirs)
        yield ratio("  Secchi against it", ours, theirs, at_most=CACHED_TARGET)
    yield Figure("secchi report, with no cache", secchi("report", "-o", report).seconds, "s")
    if not settings.quick:
        yield Figure("secchi report, cached", secchi("report", "-o", report).seconds, "s")
    yield Figure("Peak resident memory of these commands", max(peaks), "GiB", at_most=2)
    yield Figure("The report's size", report.stat().st_size / 2**20, "MiB")

    with chromium() as browser:
        visits = [visit(browser, report, failing) for _ in range(1 if settings.quick else 5)]
    opening, searching, reading = map(list, zip(*visits, strict=True))
    yield median("Open the report", opening, at_most_ms=3000)
    yield median("Search its tables", searching)
    yield median("Open a table, with its charts", reading)


def load_all_files(lake: Path) -> None:
    """`status` reads them all too, since one that is unreadable is a finding."""
    patterns = [f"providers_quality/*/*__{kind}/*.parquet" for kind in measured_lake.KINDS]
    with duckdb.connect() as db:
        for number, pattern in enumerate([*patterns, ".data/error_samples/*/*/*/*.parquet"]):
            load = f"CREATE TABLE kind_{number} AS FROM read_parquet(?, hive_partitioning = false)"
            db.execute(load, [str(lake / pattern)])


def count_failing_tables(lake: Path) -> int:
    query = """
        SELECT DISTINCT table_name FROM read_parquet(?)
        WHERE check_status = 'FAIL' AND severity = 'ERROR'
          AND (ago = 0 OR partition_path IS NOT NULL)"""
    with duckdb.connect() as db:
        files = str(lake / "providers_quality/*/*__checks/*.parquet")
        return len(db.execute(query, [files]).fetchall())


def visit(browser: Browser, report: Path, failing: int) -> tuple[float, float, float]:
    """The seconds that three steps take in a new profile, each until its result is drawn."""
    with browser.new_context() as context:
        page = context.new_page()

        def drawn(selector: str) -> float:
            await_drawn(page, selector)
            return time.perf_counter()

        start = time.perf_counter()
        page.goto(report.as_uri())
        opening = drawn(".of-incidents a") - start
        page.click("#to-tables")
        shown = page.inner_text(".facets [value=error] b")
        if shown != f"{failing:,}":
            raise AssertionError(f"The report has {shown} failing tables, and DuckDB {failing}")

        start = time.perf_counter()
        page.fill("#search", "table_0023")
        searching = drawn(".list tbody tr:only-child") - start

        start = time.perf_counter()
        page.click(".list tbody a")
        return opening, searching, drawn(".chart canvas") - start
