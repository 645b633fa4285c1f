"""Writes the files beside this one, which have what DuckDB's writer cannot make. Needs pyarrow."""

import datetime as dt
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent
NOON = dt.datetime(2026, 3, 1, 12)
SPARK = {"org.apache.spark.version": "3.5.1"}


def write(
    name: str, columns: dict[str, object], keys: dict[str, str] | None = None, **options: object
) -> None:
    table = pa.table(columns)
    options = {"store_schema": False, "compression": "none"} | options
    with pq.ParquetWriter(HERE / f"{name}.parquet", table.schema, **options) as out:
        out.write_table(table)
        out.add_key_value_metadata(keys or {})


def int96(
    name: str, columns: dict[str, object], keys: dict[str, str] | None = None, **options: object
) -> None:
    write(name, columns, keys, use_deprecated_int96_timestamps=True, **options)


run = {"captured_at": [NOON] * 40, "run_id": [f"run-{n}" for n in range(40)]}
pages = {"write_page_checksum": True, "data_page_size": 1, "write_batch_size": 10}
write("checksums-v1", run, use_dictionary=False, write_statistics=False, **pages)
write("checksums-v2-dictionary", run, data_page_version="2.0", write_statistics=False, **pages)

nested = pa.struct({"at": pa.timestamp("us"), "all": pa.list_(pa.timestamp("us"))})
times = {
    "t": [NOON],
    "s": pa.array([{"at": NOON, "all": [NOON]}], nested),
    "m": pa.array([{"k": NOON}], pa.map_(pa.string(), pa.timestamp("us"))),
}
int96("int96-spark", times, SPARK)
int96("int96-no-zone", times)
int96("int96-arrow-zone", {"t": pa.array([NOON], pa.timestamp("us", "UTC"))}, store_schema=True)
far = dt.datetime(2400, 5, 6, 7, 8, 9, 123456)
int96("int96-far", {"captured_at": [NOON, far]})
int96("int96-far-nested", {"captured_at": [NOON], "schema_json": [[{"at": far}]]})
int96("int96-far-unused", {"captured_at": [NOON], "extra": [far]})

write("no-columns", {})
nulls = {"id": [3] * 100, "note": pa.nulls(100, pa.float64())}
write("null-doubles", nulls)
write("null-doubles-no-statistics", nulls, write_statistics=False)
write("null-doubles-plain", nulls, write_statistics=False, use_dictionary=False)
write("null-doubles-v2", nulls, write_statistics=False, data_page_version="2.0")
write("null-lists", nulls | {"note": pa.nulls(100, pa.list_(pa.float64()))})
write("one-double-plain", {"note": [None, 0.5]}, write_statistics=False, use_dictionary=False)
write("empty-lists", {"note": pa.array([[]], pa.list_(pa.float64()))})

checks = {
    "captured_at": pa.array([NOON] * 20, pa.timestamp("s", "Asia/Tokyo")),
    "check_status": pa.array(["Pass", None, "Fail", "TimedOut"] * 5).dictionary_encode(),
    "message": pa.array([f"größe {n}" if n % 3 else None for n in range(20)], pa.large_string()),
    "observed": [n / 4 if n % 5 else None for n in range(20)],
    "rows_failed": pa.array(range(20), pa.int32()),
    "column_name": [None] * 20,
}
# So small a dictionary fills up, and the later pages are plain.
small = {"data_page_size": 1, "write_batch_size": 7, "dictionary_pagesize_limit": 20}
small |= {"store_schema": True, "write_statistics": False}
write("checks-v1", checks, **small)
write("checks-v2", checks, data_page_version="2.0", compression="snappy", **small)
write("duration", {"captured_at": [NOON], "rows_failed": [dt.timedelta(1)]}, store_schema=True)
