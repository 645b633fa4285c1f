"""Runs the benchmarks that are named, or all of them."""

import argparse
import os
import platform
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import pyarrow

from bench import (
    alerts,
    browsing,
    checking,
    console,
    formats,
    incidents,
    limits,
    long_values,
    measuring,
    own_checks,
    partitions,
    profiling,
    reporting,
    rivals,
    s3,
    scaling,
    serving,
    soak,
    starting,
    streaming,
)
from bench.harness import ROOT, Benchmark, Settings, jdk_tool

BENCHMARKS: dict[str, Benchmark] = {
    "serving": serving.run,
    "large-lake": scaling.run,
    "s3": s3.run,
    "streaming": streaming.run,
    "soak": soak.run,
    "limits": limits.run,
    "long-values": long_values.run,
    "starting": starting.run,
    "version": starting.run_version,
    "browsing": browsing.run,
    "measuring": measuring.run,
    "measuring-rivals": rivals.run,
    "small-tables": rivals.run_small_tables,
    "measuring-tenfold": measuring.run_tenfold,
    "metrics": own_checks.run_metrics,
    "reconciling": own_checks.run_reconciling,
    "partitions": partitions.run,
    "formats": formats.run,
    "formats-commit": formats.run_commit,
    "formats-s3": formats.run_s3,
    "incidents": incidents.run,
    "incidents-cost": incidents.run_cost,
    "alerts": alerts.run,
    "profiling": profiling.run,
    "wide-tables": profiling.run_wide,
    "reporting": reporting.run,
    "console": console.run,
    "schema": checking.run_schema,
    "validating": checking.run_validate,
    "validating-tenfold": checking.run_validate_tenfold,
}


def platform_and_versions() -> str:
    java = subprocess.check_output([jdk_tool("java"), "--version"], text=True)
    return (
        f"{platform.machine()}, {os.cpu_count()} cores, {java.splitlines()[0]},"
        f" Python {platform.python_version()}, DuckDB {duckdb.__version__},"
        f" pyarrow {pyarrow.__version__}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="BENCHMARK", help=", ".join(BENCHMARKS))
    parser.add_argument("--quick", action="store_true", help="tiny data; targets are not judged")
    parser.add_argument("--cold", action="store_true", help="starts servers with no cache")
    parser.add_argument("--work", type=Path, default=ROOT / "bench/data", help="keeps the data")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"no benchmark {', '.join(sorted(unknown))}; try {', '.join(BENCHMARKS)}")

    settings = Settings(arguments.work.resolve(), arguments.quick, arguments.cold)
    print(platform_and_versions())
    missed = False
    for name in arguments.names or BENCHMARKS:
        print(f"\n{name}", flush=True)
        start = time.perf_counter()
        for figure in BENCHMARKS[name](settings):
            print(f"  {figure.line(judged=not settings.quick)}", flush=True)
            missed |= not figure.met
        print(f"  ({time.perf_counter() - start:,.0f} s in all)")
    return 1 if missed and not settings.quick else 0


if __name__ == "__main__":
    sys.exit(main())
