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

Words = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 10 else 1}f} s, {self.megabytes:,.0f} MB"


def once(command: Words, folder: Path, **environment: str) -> Cost:
    """GNU time reads the peak memory: a child of Python would start with Python's own."""
    begun = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "--format=%M", *command], cwd=folder, text=True,
                          env=os.environ | environment, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, check=False)
    seconds = time.perf_counter() - begun
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return Cost(seconds, int(done.stderr.split()[-1]) * 1.024 / 1000)


def remove(folder: Path, names: Sequence[str]) -> None:
    for path in (folder / name for name in names):
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
    os.sync()


def median(command: Words, folder: Path, fresh: Sequence[str] = ()) -> Cost:
    """Of five runs, or three if they are slow. What `fresh` names is removed before each."""
    costs: list[Cost] = []
    while len(costs) < (3 if costs and costs[0].seconds > 3 else 5):
        remove(folder, fresh)
        costs.append(once(command, folder))
    return Cost(statistics.median(cost.seconds for cost in costs),
                statistics.median(cost.megabytes for cost in costs))


def over_files(command: Words, folder: Path, pattern: str) -> Cost:
    """What another tool needs for the files of logs/ that match."""
    listing = folder / "files.list"
    listing.write_text("\0".join(map(str, sorted((folder / "logs").rglob(pattern)))))
    return median(["xargs", "-0", "--arg-file", listing, *command], folder)


def megabytes(path: Path, pattern: str = "*") -> float:
    files = path.rglob(pattern) if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(title: str, *headings: str) -> None:
    print(f"\n### {title}\n")
    row(*headings)
    print("|---" + "|--:" * (len(headings) - 1) + "|")
