#!/usr/bin/env python3
"""Measure how often shifts and drifts are found, missed and made up, on simulated tests or jobs."""

import argparse
import json
import random
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

FIRST_NIGHT = datetime(2025, 1, 1)


@dataclass(frozen=True)
class Scenario:
    noise: float  # the standard deviation of the logarithm
    shift: float = 1
    spike_rate: float = 0
    spike: float = 1
    drift: float = 1  # from the night `calm` on, as a share of the history, to its end
    calm: float = 0

    def durations(self, rng: random.Random, nights: int, shift_night: int) -> list[float]:
        return [rng.lognormvariate(0, self.noise)
                * self.drift ** max((night / nights - self.calm) / (1 - self.calm), 0)
                * (self.spike if rng.random() < self.spike_rate else 1)
                * (self.shift if night >= shift_night else 1) for night in range(nights)]


SCENARIOS = {
    "x2, 10% noise": Scenario(0.1, shift=2),
    "x1.4, 10% noise": Scenario(0.1, shift=1.4),
    "x1.4, 5% noise, 5% spikes of x3": Scenario(0.05, shift=1.4, spike_rate=0.05, spike=3),
    "x3, 40% noise": Scenario(0.4, shift=3),
    "none, 10% noise": Scenario(0.1),
    "none, 40% noise": Scenario(0.4),
    "none, 5% spikes of x3": Scenario(0.05, spike_rate=0.05, spike=3),
    "none, 30% slow machines of x1.5": Scenario(0.03, spike_rate=0.3, spike=1.5),
    "a steady drift to x2, 5% noise": Scenario(0.05, drift=2),
    "flat, then a drift to x2": Scenario(0.05, drift=2, calm=0.5),
}


def write_tests(folder: Path, night: int, factors: dict[str, float]) -> None:
    cases = (f'<testcase name="{name}" time="{10 * factor:.3f}"/>'
             for name, factor in factors.items())
    (folder / "unit.xml").write_text(f"<testsuite>{''.join(cases)}</testsuite>")


def write_jobs(folder: Path, night: int, factors: dict[str, float]) -> None:
    def stamp(seconds: float) -> str:
        return f"{FIRST_NIGHT + timedelta(days=night, seconds=round(seconds)):%Y-%m-%dT%H:%M:%SZ}"

    jobs = [{"id": night * len(factors) + index + 1, "run_id": night + 1, "name": name,
             "workflow_name": "CI", "status": "completed", "conclusion": "success",
             "started_at": stamp(0), "completed_at": stamp(600 * factor)}
            for index, (name, factor) in enumerate(factors.items())]
    (folder / "jobs.json").write_text(json.dumps({"total_count": len(jobs), "jobs": jobs}))


WRITERS = {"test": write_tests, "job": write_jobs}


def write_archive(logs: Path, kind: str, nights: int, count: int) -> dict[str, tuple[str, int]]:
    """Returns the scenario of each name, and the night of its shift if the scenario has one."""
    rng = random.Random(1)
    planted = {f"case{index}x{number}": (title, rng.randint(nights // 4, 3 * nights // 4))
               for index, title in enumerate(SCENARIOS) for number in range(count)}
    factors = {name: SCENARIOS[title].durations(rng, nights, night)
               for name, (title, night) in planted.items()}
    for night in range(nights):
        folder = logs / f"{FIRST_NIGHT + timedelta(days=night):%Y-%m-%d}"
        folder.mkdir(parents=True)
        WRITERS[kind](folder, night, {name: own[night] for name, own in factors.items()})
    return planted


def find_nights(cidash: Path, folder: Path, view: str, kind: str) -> dict[str, list[int]]:
    sql = f"SELECT name, date(since) AS day FROM {view} WHERE kind = '{kind}'"
    found = defaultdict(list)
    for row in json.loads(subprocess.check_output([cidash, "query", "--json", sql], cwd=folder)):
        found[row["name"]].append((datetime.fromisoformat(row["day"]) - FIRST_NIGHT).days)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cidash", type=Path, help="the program")
    parser.add_argument("--kind", choices=WRITERS, default="test")
    parser.add_argument("--nights", type=int, default=90)
    parser.add_argument("--count", type=int, default=1000, help="of series for each scenario")
    options = parser.parse_args()
    cidash = options.cidash.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        planted = write_archive(folder / "logs", options.kind, options.nights, options.count)
        subprocess.run([cidash, "ingest", "logs"], cwd=folder, check=True, capture_output=True)
        shifts = find_nights(cidash, folder, "timing_changes", options.kind)
        drifts = find_nights(cidash, folder, "timing_drifts", options.kind)
    print(f"{'Series':34}{'shift within a night':>22}{'shift elsewhere':>17}{'drift':>8}")
    for title, scenario in SCENARIOS.items():
        own = {name: night for name, (of, night) in planted.items() if of == title}
        hits = [[scenario.shift != 1 and abs(found - night) <= 1 for found in shifts[name]]
                for name, night in own.items()]
        right = sum(map(any, hits)) / options.count
        wrong = sum(not all(found) for found in hits) / options.count
        drifting = sum(name in drifts for name in own) / options.count
        print(f"{title:34}{right:22.1%}{wrong:17.1%}{drifting:8.1%}")


if __name__ == "__main__":
    main()
