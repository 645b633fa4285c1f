"""A lake that grows while it is served, and knows which answers about it can be right."""

import datetime as dt
import threading
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from bench import lakes

CHECKS = len(lakes.CHECK_IDS)


def value(table: int, run: int, check: int) -> int:
    """The `rows_checked` of one row, from which its table, run and check can be read back."""
    return (table * 10**6 + run) * 10 + check


def table_of(cell: int) -> int:
    return cell // 10**7


def run_of(cell: int) -> int:
    return cell // 10 % 10**6


class GrowingLake:
    """Each table gains runs 0, 1, 2 and so on, in a sidecar each."""

    def __init__(self, root: Path, tables: int) -> None:
        self.root = root
        self.tables = range(tables)
        self.longest_lag = 0.0
        self._lock = threading.Lock()
        self._arrivals: list[list[float]] = [[] for _ in self.tables]
        self._shown = [1] * tables
        for table in self.tables:
            lakes.folder(root, table).mkdir(parents=True)
            self.add_run(table)

    def add_run(self, table: int) -> None:
        run = len(self._arrivals[table])
        rows = {
            "captured_at": [lakes.FIRST_RUN + dt.timedelta(minutes=run)] * CHECKS,
            "check_id": list(lakes.CHECK_IDS),
            "check_status": ["PASS"] * CHECKS,
            "rows_checked": [value(table, run, check) for check in range(CHECKS)],
        }
        hidden = lakes.folder(self.root, table) / f".{run}"
        pq.write_table(pa.table(rows), hidden)
        with self._lock:
            hidden.rename(hidden.with_name(f"{run}.parquet"))
            self._arrivals[table].append(time.monotonic())

    def written(self) -> list[int]:
        """How many runs each table has."""
        with self._lock:
            return [len(times) for times in self._arrivals]

    def shown(self) -> list[int]:
        """The most runs of each table that any answer has shown."""
        with self._lock:
            return list(self._shown)

    def require_history(self, table: int, cells: list[int], asked: float, least: int) -> None:
        """Every run up to some run, each exactly once."""
        runs = len(cells) // CHECKS
        _require(table, cells, range(runs))
        self._require_recent(table, runs, asked, least)

    def require_newest(self, table: int, cells: list[int], asked: float, least: int) -> None:
        """One whole run."""
        run = run_of(max(cells, default=0))
        _require(table, cells, range(run, run + 1))
        self._require_recent(table, run + 1, asked, least)

    def _require_recent(self, table: int, runs: int, asked: float, least: int) -> None:
        """No older than what had been shown before the question, and not from the future."""
        with self._lock:
            arrivals = self._arrivals[table]
            if not least <= runs <= len(arrivals):
                raise AssertionError(
                    f"Table {table} shows {runs} runs, and not {least} to {len(arrivals)}"
                )
            self._shown[table] = max(self._shown[table], runs)
            if runs < len(arrivals):
                self.longest_lag = max(self.longest_lag, asked - arrivals[runs])


def _require(table: int, cells: list[int], runs: range) -> None:
    expected = [value(table, run, check) for run in runs for check in range(CHECKS)]
    if sorted(cells) != expected:
        raise AssertionError(f"Table {table} does not show {runs}, but {sorted(cells)}")
