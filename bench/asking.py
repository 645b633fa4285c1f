"""What the benchmarks of the server share: its main question, and the ways to get an answer."""

import contextlib
import itertools
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
from pyarrow import flight

from bench.harness import ROOT, Server, Settings, listening, seconds

_COLUMNS = ("connector", "table_name", "check_id", "observed", "threshold", "captured_at")
_FAILING = f"""
    SELECT {", ".join(_COLUMNS)}
    FROM {{newest}}
    WHERE check_status = 'FAIL'
    ORDER BY connector, table_name, check_id
"""
FAILING = _FAILING.format(newest="summary.quality_checks")


def afresh(sql: str) -> str:
    """The same question in a form that reads the clock, so that Secchi cannot recall its answer."""
    joiner = "AND" if "WHERE" in sql else "WHERE"
    return sql.replace("ORDER BY", f"{joiner} now() IS NOT NULL ORDER BY")


def never_seen(number: int) -> str:
    """The same question, in a text of its own for each number.

    The names of the table and of the result's columns differ, and so does the order of the
    conditions. So no two have the same syntax tree, even without their constants.
    """
    t = f"checks_{number}"
    columns = ", ".join(f"{t}.{column} AS {column}_{number}" for column in _COLUMNS)
    conditions = [f"{t}.check_status = 'FAIL'", f"{t}.rows_checked > {-1 - number}"]
    return f"""
        SELECT {columns}
        FROM summary.quality_checks AS {t}
        WHERE {" AND ".join(conditions[::-1] if number % 2 else conditions)}
        ORDER BY {t}.connector, {t}.table_name, {t}.check_id
    """


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def files(lake: Path) -> str:
    """All of a lake's check results, as a table function."""
    return f"read_parquet({literal(lake / 'providers_quality/*/*__checks/*.parquet')})"


def newest(history: str) -> str:
    return f"""(
        FROM {history}
        QUALIFY rank() OVER (PARTITION BY connector, table_name
                             ORDER BY captured_at DESC, run_id DESC) = 1
    )"""


def failing_in(history: str) -> str:
    """What `FAILING` asks, for an engine that must work out each table's newest run."""
    return _FAILING.format(newest=newest(history))


def connect_duckdb() -> duckdb.DuckDBPyConnection:
    return duckdb.connect().execute("SET TimeZone = 'UTC'")


def in_duckdb(sql: str) -> pa.Table:
    """The last statement's answer, from a new database in this process."""
    with connect_duckdb() as db:
        return db.sql(sql).to_arrow_table()


def summary_file(settings: Settings, lake: Path) -> str:
    """Each table's newest run, as DuckDB worked it out once, as a table function."""

    def write(folder: Path) -> None:
        with connect_duckdb() as db:
            db.sql(newest(files(lake))).to_parquet(str(folder / "newest.parquet"))

    kept = settings.data(f"{lake.name}.summary", write)
    return f"read_parquet({literal(kept / 'newest.parquet')})"


def expected_failing(settings: Settings, lake: Path) -> pa.Table:
    return in_duckdb(_FAILING.format(newest=summary_file(settings, lake)))


def bare_server(schema: str, table: str, source: str) -> contextlib.AbstractContextManager[Server]:
    """The bare Flight server, with one table in memory."""
    set_up = f"CREATE SCHEMA {schema}; CREATE TABLE {schema}.{table} AS FROM {source}"
    return listening(sys.executable, ROOT / "bench/peers/bare_server.py", set_up)


def ask(client: flight.FlightClient, sql: str) -> pa.Table:
    """GetFlightInfo and DoGet, up to the last batch. The rows stay in Arrow."""
    info = client.get_flight_info(flight.FlightDescriptor.for_command(sql))
    return client.do_get(info.endpoints[0].ticket).read_all()


def require_same_rows(ours: pa.Table, theirs: pa.Table) -> None:
    if len(theirs) == 0:
        raise AssertionError("The peer's answer is empty, so agreeing with it would show nothing")
    if ours.to_pylist() != theirs.to_pylist():
        raise AssertionError(f"Secchi answers\n{ours}\nand its peer\n{theirs}")


@contextlib.contextmanager
def loaded(server: Server) -> Iterator[flight.FlightClient]:
    """A client of Secchi, once all of the lake is in its cache."""
    with flight.connect(server.uri) as client:
        ask(client, "SELECT count(*) FROM history.checks")
        yield client


@dataclass(frozen=True)
class Latency:
    median: float
    p99: float


def latency(client: flight.FlightClient, times: int, sql: str | Iterator[str] = FAILING) -> Latency:
    """How long one text takes, or each of several, when sent as soon as the last is answered."""
    texts = itertools.repeat(sql) if isinstance(sql, str) else sql
    durations = seconds(lambda: ask(client, next(texts)), times)
    p99 = statistics.quantiles(durations, n=100, method="inclusive")[-1]
    return Latency(statistics.median(durations), p99)
