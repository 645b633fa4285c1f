"""The checks of the orders tables as Soda contracts, verified on DuckDB views over the files.

Reads a job as JSON on standard input, and prints each table's numbers under Secchi's names.
All nine checks are there. Soda has no check for gaps, so that one is a `metric` query. The series
are `missing`, `aggregate` and `metric` checks, whose distinct counts are sampled as they are in the
hand-fused SQL. Soda stores nothing and judges no control chart.
"""

import json
import logging
import sys
from pathlib import Path
from typing import Any

import duckdb
from soda_core.contracts import verify_contract_locally
from soda_duckdb import DuckDBDataSource

REQUIRED = ("id", "customer_id", "store")
NO_SHARE = {"metric": "percent", "must_be": 0}
ANY_NUMBER = {"must_be_greater_than": -1}


def check(kind: str, name: str, **settings: object) -> dict[str, Any]:
    return {kind: {"name": name, "qualifier": name, **settings}}


def contract(table: str, job: dict[str, Any]) -> dict[str, Any]:
    now, series = f"TIMESTAMPTZ '{job['now']}'", job["series"]
    gaps = f"""
        SELECT max(gap) FROM (
          SELECT day - lag(day) OVER (ORDER BY day) AS gap
          FROM (SELECT DISTINCT epoch_us(created_at) // 86400000000 AS day FROM {table}))"""
    offending = {
        "outside": f"created_at NOT BETWEEN '2024-02-01' AND {now}",
        "temporal_order": "valid_from > valid_to",
        "no_future_timestamp": f"loaded_at > {now} + INTERVAL 5 MINUTE",
    }
    checks = [
        check("row_count", "row_count_not_suspicious"),
        check("metric", "timeline_gaps", query=gaps, threshold={"must_be_less_than_or_equal": 7}),
        *(check("failed_rows", name, expression=sql) for name, sql in offending.items()),
        *(
            check("metric", f"distinct_count:{name}", expression=sql, threshold=ANY_NUMBER)
            for name, sql in series["distinct"].items()
        ),
    ]
    if job["schema_and_freshness"]:
        checks += [
            check("schema", "schema", allow_extra_columns=True, allow_other_column_order=True),
            check("freshness", "freshness", column="loaded_at", threshold=ANY_NUMBER),
        ]
    columns = {
        name: [check("missing", f"null_pct:{name}", threshold=NO_SHARE)]
        for name in (*REQUIRED, *series["distinct"])
    }
    for name in series["averaged"]:
        columns[name].append(
            check("aggregate", f"avg:{name}", function="avg", threshold=ANY_NUMBER)
        )
    placeholder = {"name": "placeholder", "regex": r"@example\.com$"}
    customers = {"dataset": "lake/main/customers", "column": "id"}
    columns["id"].append(check("duplicate", "dupe_rate", threshold=NO_SHARE))
    columns.setdefault("email", []).append(
        check("invalid", "pattern", invalid_format=placeholder, threshold=NO_SHARE)
    )
    columns["customer_id"].append(
        check("invalid", "orphans", valid_reference_data=customers, threshold=NO_SHARE)
    )
    return {
        "dataset": f"lake/main/{table}",
        "columns": [{"name": name, "checks": listed} for name, listed in columns.items()],
        "checks": checks,
    }


def verify(source: DuckDBDataSource, path: Path) -> dict[str, float]:
    session = verify_contract_locally(data_sources=[source], contract_file_path=str(path))
    if session.has_errors:
        raise RuntimeError(session.get_errors_str())
    (result,) = session.contract_verification_results
    numbers = {
        each.check.name: float(each.threshold_value)
        for each in result.check_results
        if each.check.name != "schema"
    }
    for name in ("dupe_rate", "pattern", "orphans"):
        numbers[name] /= 100
    numbers["null_rate"] = max(numbers[f"null_pct:{name}"] for name in REQUIRED) / 100
    numbers["timestamp_coverage"] = 1 - numbers.pop("outside") / numbers["row_count_not_suspicious"]
    return numbers


def main() -> None:
    job = json.load(sys.stdin)
    # Or it would print a table of results for each contract.
    logging.disable(logging.INFO)
    db = duckdb.connect()
    db.execute("SET TimeZone = 'UTC'; SET parquet_metadata_cache = true")
    db.execute("SET disabled_optimizers = ?", [job["disabled_optimizers"]])
    folder, path = Path(job["folder"]), Path(job["scratch"]) / "contract.yml"
    db.read_parquet(str(folder / "customers.parquet")).to_view("customers")
    source = DuckDBDataSource.from_existing_cursor(db, name="lake")
    numbers = {}
    for table in job["tables"]:
        db.read_parquet(str(folder / table / "*.parquet")).to_view(table)
        path.write_text(json.dumps(contract(table, job)))
        numbers[table] = verify(source, path)
    json.dump(numbers, sys.stdout)


if __name__ == "__main__":
    main()
