"""Times whole processes, and prints the figures as Markdown tables."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

REPEATS = 3


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 10 else 1}f} s, {self.megabytes:,.0f} MB"


def once(command: Sequence[str | Path], folder: Path, accepted: Sequence[int] = (0,)) -> Cost:
    """GNU time reads the peak memory: a child of Python would start with Python's own."""
    begun = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "--format=%M", *command], cwd=folder, text=True,
                          errors="replace", stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          check=False)
    seconds = time.perf_counter() - begun
    if done.returncode not in accepted:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return Cost(seconds, int(done.stderr.split()[-1]) * 1.024 / 1000)


def remove(folder: Path, names: Sequence[str]) -> None:
    for path in (folder / name for name in names):
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
    os.sync()


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(cost.seconds for cost in costs),
                statistics.median(cost.megabytes for cost in costs))


def megabytes(path: Path, pattern: str = "*") -> float:
    files = path.rglob(pattern) if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(title: str, *headings: str) -> None:
    print(f"\n### {title}\n")
    row(*headings)
    print("|---" + "|--:" * (len(headings) - 1) + "|")
