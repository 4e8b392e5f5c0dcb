"""Inputs that are large in one direction, to show that cost grows no faster than they do."""

import random
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

WORDS = ("adapter buffer cache device entry frame graph handle index journal kernel lease mapping "
         "node offset packet queue region socket table").split()


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def report(tests: int, rng: random.Random, failure_rate: float = 0.002) -> str:
    def case(index: int) -> str:
        failure = ""
        if rng.random() < failure_rate:
            failure = f'<failure message="{" ".join(rng.choices(WORDS, k=8))} is not valid"/>'
        return (f'<testcase classname="suite{index // 50}" name="case{index}" '
                f'time="{index % 97 * rng.uniform(0.009, 0.011):.3f}">{failure}</testcase>\n')
    return f"<testsuite>{''.join(map(case, range(tests)))}</testsuite>"


def nights(logs: Path, count: int, jobs: int, tests: int, failure_rate: float = 0.002) -> None:
    rng = random.Random(1)
    for night in range(count):
        for job in range(jobs):
            name = f"test (os{job % 4}, cc{job // 4 % 4}, mode{job // 16})"
            write(logs / str(date(2025, 1, 1) + timedelta(night)) / name / "junit.xml",
                  report(tests, rng, failure_rate))


def small_runs(logs: Path, count: int) -> None:
    rng = random.Random(1)
    for number in range(count):
        write(logs / str(number + 1) / "unit.xml", report(20, rng))


def failed_log(logs: Path, size: int, line_length: int) -> None:
    stamp = "2025-01-01T02:00:00.0000000Z "
    line = "Building CXX object src/solvers/CMakeFiles/halyard.dir/gmres.cpp.o "
    line = stamp + line * max(1, line_length // len(line)) + "\n"
    path = logs / "1" / "build.log"
    write(path, f"{stamp}Current runner version: '2.320.0'\n{stamp}##[group]Run make\n"
                f"{stamp}##[endgroup]\n")
    with path.open("a") as log:
        log.writelines(line for _ in range(size // len(line)))
        log.write(f"{stamp}gmres.cpp:7:3: error: expected ';'\n"
                  f"{stamp}##[error]Process completed with exit code 2.\n")


# Each direction's usual size, and how to write an input of any size.
SHAPES: dict[str, tuple[int, Callable[[Path, int], None]]] = {
    "tests in a job": (5000, lambda logs, size: nights(logs, 20, 4, size)),
    "jobs in a run": (48, lambda logs, size: nights(logs, 20, size, 200)),
    "runs": (5000, small_runs),
    "distinct failure messages": (10_000, lambda logs, size: nights(logs, 25, 4, size // 20, 0.2)),
    "bytes in a log": (100_000_000, lambda logs, size: failed_log(logs, size, 0)),
    "bytes in a line": (1_000_000, lambda logs, size: failed_log(logs, 11 * size, size)),
}
