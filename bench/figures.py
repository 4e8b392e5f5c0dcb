#!/usr/bin/env python3
"""Measure how often changes in figures are found or made up, and what many figures cost."""

import argparse
import json
import random
import resource
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

FIRST_NIGHT = date(2022, 1, 1)

# Each gives a night's factor from the dice, and from how far the history has come, 0 to 1.
Shape = Callable[[random.Random, float], float]


def noise(deviation: float, stray_rate: float = 0, stray: float = 1) -> Shape:
    return lambda dice, _: (dice.lognormvariate(0, deviation)
                            * (stray if dice.random() < stray_rate else 1))


def step(factor: float, base: Shape) -> Shape:
    return lambda dice, share: base(dice, share) * (factor if share >= 0.5 else 1)


def ramp(factor: float, base: Shape) -> Shape:
    return lambda dice, share: base(dice, share) * (1 + (factor - 1) * max(2 * share - 1, 0))


SHAPES = {
    "none, 0.5% noise": noise(0.005),
    "none, 10% noise": noise(0.1),
    "none, 5% spikes of x3": noise(0.05, 0.05, 3),
    "none, 30% slow machines of x1.5": noise(0.03, 0.3, 1.5),
    "none, 50% slow machines of x1.2": noise(0.02, 0.5, 1.2),
    "step of 3%, 0.5% noise": step(1.03, noise(0.005)),
    "step of 20%, 5% spikes of x3": step(1.2, noise(0.05, 0.05, 3)),
    "step of x2, 30% slow machines": step(2, noise(0.03, 0.3, 1.5)),
    "flat, then a ramp to x2, 5% noise": ramp(2, noise(0.05)),
}


def write_archive(folder: Path, nights: int, figures: dict[str, Shape]) -> list[Path]:
    dice = random.Random(1)
    paths = [folder / "logs" / str(FIRST_NIGHT + timedelta(days=night)) / "bench.json"
             for night in range(nights)]
    for night, path in enumerate(paths):
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps([
            {"name": name, "unit": "ms", "value": 10 * shape(dice, night / nights)}
            for name, shape in figures.items()]))
    return paths


def measure_accuracy(cidash: Path, folder: Path, nights: int, count: int) -> None:
    write_archive(folder, nights, {f"{name}/{number}": shape for name, shape in SHAPES.items()
                                   for number in range(count)})
    subprocess.run([cidash, "ingest", "logs"], cwd=folder, check=True, capture_output=True)
    sql = ("SELECT name, date(since) AS day FROM metric_changes UNION ALL "
           "SELECT name, NULL FROM metric_drifts")
    found = defaultdict(set)
    for row in json.loads(subprocess.check_output([cidash, "query", "--json", sql], cwd=folder)):
        night = (date.fromisoformat(row["day"]) - FIRST_NIGHT).days if row["day"] else None
        shape = row["name"].rpartition("/")[0]
        is_right = shape.startswith("step") and night is not None and abs(night - nights / 2) <= 1
        kind = "drift" if night is None else "right" if is_right else "wrong"
        found[shape, kind].add(row["name"])
    print(f"{'Series':36}{'step within a night':>20}{'other step':>12}{'drift':>8}")
    for shape in SHAPES:
        right, wrong, drift = (len(found[shape, kind]) / count
                               for kind in ("right", "wrong", "drift"))
        print(f"{shape:36}{right:20.1%}{wrong:12.1%}{drift:8.1%}")


def processor_seconds(command: list[str | Path], folder: Path) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return used() - before


def measure_cost(cidash: Path, folder: Path, nights: int, count: int) -> None:
    paths = write_archive(folder, nights, {
        f"BM_solve/{number}": step(1.2, noise(0.02)) if number % 20 == 0 else noise(0.02)
        for number in range(count)})
    build = processor_seconds([cidash, "build", "site", "logs"], folder)
    rival = processor_seconds(["jq", "empty", *paths], folder)
    size = (folder / "cidash.db").stat().st_size / (nights * count)
    print(f"cidash build: {build:.2f} s; jq empty: {rival:.2f} s; {size:.1f} bytes a value")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cidash", type=Path, help="the program")
    parser.add_argument("--cost", action="store_true", help="measure time and size instead")
    parser.add_argument("--nights", type=int, help="default: 90, or 1000 with --cost")
    parser.add_argument("--figures", type=int, help="default: 1000 of each kind, or 2000 in all")
    options = parser.parse_args()
    measure = measure_cost if options.cost else measure_accuracy
    nights, count = (1000, 2000) if options.cost else (90, 1000)
    with tempfile.TemporaryDirectory() as folder:
        measure(options.cidash.resolve(), Path(folder), options.nights or nights,
                options.figures or count)


if __name__ == "__main__":
    main()
