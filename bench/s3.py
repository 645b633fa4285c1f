"""The usual lake in MinIO against the same lake in a folder, and the requests that it takes."""

import time
from collections.abc import Iterator
from pathlib import Path

from pyarrow import flight

from bench import asking, lakes, minio
from bench.asking import FAILING, ask, latency, require_same_rows
from bench.harness import SECCHI, Figure, Settings, listening, median, ratio, serve

BUCKET = "lake"

# A refresh lists the sidecars, and last the error samples.
LAST_OF_A_REFRESH = "error_samples"


def run(settings: Settings) -> Iterator[Figure]:
    lake = lakes.usual(settings)
    refresh = "200ms" if settings.quick else "30s"
    requests: list[str] = []

    def upload(folder: Path) -> None:
        with minio.running(folder) as port:
            minio.upload(lake, port, BUCKET)

    with (
        minio.running(settings.data(f"{lake.name}.minio", upload)) as store,
        minio.relay(store, requests) as port,
        serve(lake, settings.cache(lake)) as folder,
        listening(
            *minio.pointed_at(port),
            *(SECCHI, "serve", "--lake", f"s3://{BUCKET}", "--refresh", refresh),
            *("--cache-dir", settings.empty("s3.cache"), "--port", "0", "--query-timeout", "30m"),
        ) as bucket,
        asking.loaded(folder) as local,
        asking.loaded(bucket) as remote,
    ):
        loading = len(requests)
        files = sum(1 for _ in lake.rglob("*.parquet"))
        if reads(requests) < files:
            raise AssertionError(f"The relay saw {reads(requests)} reads of {files} files")
        yield Figure(f"First load of {files:,} files, objects read", reads(requests), "")
        yield from against_the_folder(settings, remote, local)
        refresh_requests = one_refresh(requests, loading)
        yield Figure("A refresh with no change, requests", len(refresh_requests), "")
        yield Figure("  objects read since the load", reads(requests[loading:]), "", at_most=0)


def against_the_folder(
    settings: Settings, remote: flight.FlightClient, local: flight.FlightClient
) -> Iterator[Figure]:
    warming, turns, times = (5, 1, 5) if settings.quick else (3000, 9, 200)
    for label, sql in (
        ("Failing checks, S3", FAILING),
        ("The same when Secchi must run it, S3", asking.afresh(FAILING)),
    ):
        require_same_rows(ask(remote, sql), ask(local, sql))
        for client in (remote, local):
            latency(client, warming, sql)
        pairs = [[latency(c, times, sql).median for c in (remote, local)] for _ in range(turns)]
        ours, theirs = (list(side) for side in zip(*pairs, strict=True))
        yield median(label, ours)
        yield median("  a folder", theirs)
        yield ratio("  S3 against it", ours, theirs, at_most=1.1)


def reads(requests: list[str]) -> int:
    """Whatever is no listing."""
    return sum("list-type=" not in request for request in requests)


def one_refresh(requests: list[str], after: int) -> list[str]:
    """Waits for a whole refresh, and gives its requests."""
    deadline = time.monotonic() + 600
    while time.monotonic() < deadline:
        ends = [n for n in range(after, len(requests)) if LAST_OF_A_REFRESH in requests[n]]
        if len(ends) >= 2:
            return requests[ends[0] + 1 : ends[1] + 1]
        time.sleep(0.1)
    raise AssertionError("The server does not refresh")
