"""What the benchmarks share: data that is made once, timing, figures and a running server."""

import contextlib
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Generic, TypeVar

ROOT = Path(__file__).resolve().parent.parent
SECCHI = ROOT / "bin/secchi"

T = TypeVar("T")


@dataclass(frozen=True)
class Settings:
    work: Path
    quick: bool
    cold: bool = False

    def data(self, name: str, write: Callable[[Path], None]) -> Path:
        """A folder that `write` has filled, now or in an earlier run."""
        folder = self.work / name
        if not folder.exists():
            partial = self.empty(f"{name}.partial")
            write(partial)
            partial.rename(folder)
        return folder

    def empty(self, name: str) -> Path:
        folder = self.work / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    def cache(self, lake: Path) -> Path:
        """Secchi's cache of a lake, which is kept between runs unless they are `cold`."""
        name = f"{lake.name}.cache"
        return self.empty(name) if self.cold else self.data(name, lambda _: None)


@dataclass(frozen=True)
class Figure:
    """One result, with its target if it has one."""

    label: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    note: str = ""

    @property
    def met(self) -> bool:
        return (self.at_least is None or self.value >= self.at_least) and (
            self.at_most is None or self.value <= self.at_most
        )

    def line(self, judged: bool) -> str:
        text = f"{self.label:<58}{self.value:>10,.2f} {self.unit:<5} {self.note}"
        for bound, sign in ((self.at_least, ">="), (self.at_most, "<=")):
            if bound is not None and judged:
                text += f"target {sign} {bound:g}: {'met' if self.met else 'MISSED'}"
        return text.rstrip()


Benchmark = Callable[[Settings], Iterator[Figure]]


def seconds(work: Callable[[], object], times: int) -> list[float]:
    """How long each of several runs took."""
    durations = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        durations.append(time.perf_counter() - start)
    return durations


@dataclass(frozen=True)
class Timed(Generic[T]):
    seconds: float
    answer: T


def timed(work: Callable[[], T]) -> Timed[T]:
    start = time.perf_counter()
    answer = work()
    return Timed(time.perf_counter() - start, answer)


def ratio(
    label: str,
    above: Sequence[float],
    below: Sequence[float],
    at_least: float | None = None,
    at_most: float | None = None,
) -> Figure:
    """The median and the range of the ratios of turns that two sides took alternately.

    A busy moment slows both halves of a turn, so these vary less than the times do. A side that
    ran only once stands against each turn of the other.
    """
    turns = max(len(above), len(below))
    above, below = ([*side] * turns if len(side) == 1 else side for side in (above, below))
    ratios = [a / b for a, b in zip(above, below, strict=True)]
    spread = f"({min(ratios):,.2f} to {max(ratios):,.2f}, n={turns}) "
    return Figure(label, statistics.median(ratios), "x", at_least, at_most, spread)


def median(label: str, durations: Sequence[float], at_most_ms: float | None = None) -> Figure:
    """The median of some runs in milliseconds, with their range."""
    spread = f"({min(durations) * 1e3:,.1f} to {max(durations) * 1e3:,.1f}, n={len(durations)}) "
    return Figure(label, statistics.median(durations) * 1e3, "ms", at_most=at_most_ms, note=spread)


def share(
    label: str, part: int, whole: int, at_least: float | None = None, at_most: float | None = None
) -> Figure:
    return Figure(
        label, 100 * part / max(whole, 1), "%", at_least, at_most, f"({part} of {whole}) "
    )


def jdk_tool(name: str) -> str:
    """A program of the JDK that `bin/secchi` uses."""
    home = os.environ.get("JAVA_HOME")
    return f"{home}/bin/{name}" if home else name


def empty_java(folder: Path) -> Callable[[], object]:
    """Compiles a Java program that does nothing, and gives what runs it."""
    (folder / "Empty.java").write_text("class Empty { public static void main(String[] a) {} }")
    subprocess.run([jdk_tool("javac"), folder / "Empty.java"], check=True)
    return lambda: subprocess.run([jdk_tool("java"), "-cp", folder, "Empty"], check=True)


def peak_memory_gib(pid: int) -> float:
    """The most resident memory that a process has had, as Linux counts it; 0 once it has ended."""
    _, found, rest = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")
    return int(rest.split()[0]) / 2**20 if found else 0


def _status(pid: int) -> dict[str, str]:
    return dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())


@dataclass(frozen=True)
class Server:
    uri: str
    pid: int
    output: IO[str]

    def peak_memory_gib(self) -> float:
        return peak_memory_gib(self.pid)

    def status(self) -> dict[str, str]:
        return _status(self.pid)

    def mib_with_workers(self) -> float:
        """Its resident memory now, and what its workers do not share with it."""
        kib = int(self.status()["VmRSS"].split()[0])
        for children in Path(f"/proc/{self.pid}").glob("task/*/children"):
            # A thread or a worker may end at any moment.
            with contextlib.suppress(OSError, KeyError):
                for worker in children.read_text().split():
                    # Until it has started its own program, a child shows the server's memory.
                    if b"WorkerMain" in Path(f"/proc/{worker}/cmdline").read_bytes():
                        kib += int(_status(int(worker))["RssAnon"].split()[0])
        return kib / 1024

    def cpu_seconds(self) -> float:
        """The processor time that all its threads have had, in user and kernel mode."""
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextlib.contextmanager
def listening(*command: str | Path) -> Iterator[Server]:
    """Runs a server whose first line is `listening on URI`."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            line = process.stdout.readline()
            if not line.startswith("listening on "):
                raise RuntimeError(f"{command[0]} did not start")
            yield Server(line.split()[-1], process.pid, process.stdout)
        finally:
            process.terminate()


def serve(lake: Path, cache: Path) -> contextlib.AbstractContextManager[Server]:
    # A first query may have to wait while a large lake is loaded.
    options = ("--port", "0", "--query-timeout", "30m")
    return listening(SECCHI, "serve", "--lake", lake, "--cache-dir", cache, *options)
