"""Ten minutes of 64 clients, some slow, vanishing or runaway, while sidecars arrive and compact.

The server has users, TLS and an audit log. A wrong answer or an unexpected error ends the run.
What the server holds is sampled ten times a second, and the last fifth of the run is held against
the second, by when Java has compiled its code and sized its heap.
"""

import http.client
import random
import statistics
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from pathlib import Path

from bench import lakes
from bench import soak_clients as clients
from bench.harness import SECCHI, Figure, Server, Settings, listening
from bench.soak_lake import GrowingLake

Turn = Callable[[clients.Scene, random.Random], None]

CLIENTS: dict[Turn, int] = {
    clients.steady: 30,
    clients.in_workers: 3,
    clients.runaway: 3,
    clients.binding: 16,
    clients.slow: 6,
    clients.stalling: 2,
    clients.vanishing: 4,
}
ENGINE_MIB = 1024
HELD = {"Resident memory": ("MiB", 1.15), "Threads": ("", 1.25), "File handles": ("", 1.25)}
LEFTOVERS = ("secchi_calls", "secchi_connections", "secchi_arrow_memory_bytes")


def run(settings: Settings) -> Iterator[Figure]:
    return soak(settings, seconds=3 if settings.quick else 600)


def soak(settings: Settings, seconds: int) -> Iterator[Figure]:
    work = settings.empty("soak")
    lake = GrowingLake(work / "lake", tables=4 if settings.quick else lakes.CONNECTORS)
    # A slow reader keeps its result waiting for up to 20 s in all, and must not be dropped.
    options = [*_protection(work), f"--client-timeout={3 if settings.quick else 40}s"]
    places = [f"--lake={lake.root}", f"--cache-dir={work / 'cache'}", "--port=0", "--admin-port=0"]
    with listening(SECCHI, "serve", *places, *options) as server:
        admin_port = _port(server.output.readline())
        scene = clients.Scene(
            _port(server.uri),
            (work / "cert.pem").read_text(),
            lake,
            # A quick run's results fit into the buffers, so a busy machine drops no slow reader.
            slow_rows=900 if settings.quick else 180_000,
            patience_seconds=0.5 if settings.quick else 15,
            over=threading.Event(),
        )
        crowd = dict.fromkeys(CLIENTS, 2) if settings.quick else CLIENTS
        turns, samples = _play(scene, crowd, server, seconds)
        _eventually("every run is shown", lambda: _shows_every_run(scene))
        _eventually(f"{LEFTOVERS} are 0", lambda: not any(_metrics(admin_port, LEFTOVERS)))

    yield Figure("Answers, all of them right", len(scene.answer_seconds), "")
    yield Figure("  median", statistics.median(scene.answer_seconds) * 1e3, "ms")
    p99 = statistics.quantiles(scene.answer_seconds, n=100, method="inclusive")[-1]
    yield Figure("  99th percentile", p99 * 1e3, "ms")
    yield Figure("  the furthest that one was behind the lake", lake.longest_lag, "s", at_most=10)
    yield Figure("Large results that were read slowly", turns[clients.slow], "")
    yield Figure("Readers that stalled and were dropped", turns[clients.stalling], "")
    yield Figure("Readers that vanished", turns[clients.vanishing], "")
    yield Figure("Runaway queries that were refused or given up", turns[clients.runaway], "")
    yield Figure("Sidecars that arrived", turns[_write], "")
    yield Figure("Compactions of the lake", turns[_compact], "")
    *held, together = zip(*samples, strict=True)
    growth = (max(together) - together[0]) / ENGINE_MIB
    yield Figure("Peak growth with the workers, against --engine-memory", growth, "x", at_most=1.5)
    for (name, (unit, bound)), series in zip(HELD.items(), held, strict=True):
        fifth = max(len(series) // 5, 1)
        early, late = (
            statistics.median(part) for part in (series[fifth:][:fifth], series[-fifth:])
        )
        yield Figure(f"{name}, in the last fifth", late, unit, note=f"(peak {max(series):,.0f}) ")
        yield Figure("  against the second fifth", late / early, "x", at_most=bound)


def _play(
    scene: clients.Scene, crowd: dict[Turn, int], server: Server, seconds: int
) -> tuple[Counter[Turn], list[tuple[float, ...]]]:
    """How many turns of each kind were taken, and the samples of `_held`."""
    actors = [*Counter(crowd).elements(), _write, _compact]

    def repeat(seed: int) -> int:
        rng, count = random.Random(seed), 0
        while not (count and scene.over.is_set()):
            actors[seed](scene, rng)
            count += 1
        return count

    with clients.signed_in(scene) as client:
        client.cells("SELECT count(*) FROM history.checks")
    samples, end = [_held(server)], time.monotonic() + seconds
    with ThreadPoolExecutor(len(actors)) as pool:
        running = [pool.submit(repeat, seed) for seed in range(len(actors))]
        try:
            while time.monotonic() < end:
                if wait(running, timeout=0.1, return_when=FIRST_EXCEPTION).done:
                    break
                samples.append(_held(server))
        finally:
            scene.over.set()
    turns: Counter[Turn] = Counter()
    for actor, done in zip(actors, running, strict=True):
        turns[actor] += done.result()
    return turns, samples


def _write(scene: clients.Scene, rng: random.Random) -> None:
    scene.lake.add_run(rng.choice(scene.lake.tables))
    scene.over.wait(0.2)


def _compact(scene: clients.Scene, rng: random.Random) -> None:
    scene.over.wait(1)
    subprocess.run(
        [SECCHI, "compact", "--lake", scene.lake.root], check=True, stdout=subprocess.DEVNULL
    )
    scene.over.wait(15)


def _protection(work: Path) -> list[str]:
    """Makes the users and a certificate, and gives the options that name them."""
    users = f"--users={work / 'users.json'}"
    connectors = ",".join(lakes.names(table)[0] for table in clients.ANALYSTS_TABLES)
    for user, grant in (
        (clients.ADMIN, "--admin"),
        (clients.EXPORTER, "--admin"),
        (clients.CARELESS, "--admin"),
        (clients.ANALYST, f"--connectors={connectors}"),
    ):
        subprocess.run(
            [SECCHI, "user", "add", user, users, grant, "--password-stdin"],
            input=clients.PASSWORD.encode(),
            check=True,
            stdout=subprocess.DEVNULL,
        )
    request = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=soak -keyout key.pem -out cert.pem"
        " -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(request.split(), cwd=work, check=True, capture_output=True)
    files = {"tls-cert": "cert.pem", "tls-key": "key.pem", "audit-log": "audit.jsonl"}
    return [users, *(f"--{option}={work / name}" for option, name in files.items())]


def _held(server: Server) -> tuple[float, ...]:
    """What is `HELD` by the server, and then its memory together with its workers' own."""
    status = server.status()
    handles = len(list(Path(f"/proc/{server.pid}/fd").iterdir()))
    resident = int(status["VmRSS"].split()[0]) / 1024
    return resident, int(status["Threads"]), handles, server.mib_with_workers()


def _shows_every_run(scene: clients.Scene) -> bool:
    lake = scene.lake
    with clients.signed_in(scene) as client:
        for table in lake.tables:
            least, asked = lake.shown()[table], time.monotonic()
            lake.require_history(table, client.cells(clients.history_of(table)), asked, least)
    return lake.shown() == lake.written()


def _metrics(port: int, names: tuple[str, ...]) -> list[float]:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    connection.request("GET", "/metrics", headers={"Connection": "close"})
    lines = connection.getresponse().read().decode().splitlines()
    values = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    return [float(values[name]) for name in names]


def _eventually(what: str, holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not holds():
        if time.monotonic() > deadline:
            raise AssertionError(f"A minute after the last client, it is not so that {what}")
        time.sleep(0.2)


def _port(address: str) -> int:
    return int(address.rpartition(":")[2])
