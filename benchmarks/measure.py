"""Time a whole process, and find the peak memory of it and its children together."""

import gzip
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import psutil

SOLPRED = Path(sys.executable).with_name("solpred")


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def measure(*command: object, cwd: Path, repeat: int = 1) -> Cost:
    """Return the median cost of running a command."""
    return race(command, cwd=cwd, repeat=repeat)[0]


def race(*commands: Sequence[object], cwd: Path, repeat: int) -> list[Cost]:
    """Return median costs. The commands take turns, so that a slow spell falls on all of them."""
    rounds = [[_once(list(map(str, command)), cwd) for command in commands] for _ in range(repeat)]
    return [sorted(costs)[repeat // 2] for costs in zip(*rounds, strict=True)]


def _once(command: list[str], cwd: Path) -> Cost:
    with open(cwd / "log.txt", "w") as log:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=log)
        root = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in (root, *root.children(True))))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.01 if time.perf_counter() - start < 2 else 0.1)
        seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{(cwd / 'log.txt').read_text()[-2000:]}")
    return Cost(seconds, peak / 1e6)


def library(data: Path, count: int) -> list[str]:
    """Return structures from the timing library, which repeats if it runs out."""
    with gzip.open(data / "library.smi.gz", "rt") as stream:
        return list(islice(cycle(line.split()[0] for line in stream), count))


def library_csv(data: Path, count: int, folder: Path) -> Path:
    """Write some of the library to a file."""
    path = folder / f"library{count}.csv"
    path.write_text("\n".join(["smiles", *library(data, count), ""]))
    return path
