#!/usr/bin/env python3
"""Measure how often timing changes are found, missed and made up, on simulated tests."""

import argparse
import json
import random
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

FIRST_NIGHT = date(2025, 1, 1)


@dataclass(frozen=True)
class Scenario:
    noise: float  # the standard deviation of the logarithm
    shift: float = 1
    spike_rate: float = 0
    spike: float = 1
    drift: float = 1  # over the whole history

    def durations(self, rng: random.Random, nights: int, shift_night: int) -> list[float]:
        return [10 * rng.lognormvariate(0, self.noise) * self.drift ** (night / nights)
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
    "none, a steady drift to x2": Scenario(0.05, drift=2),
}


def write_archive(logs: Path, nights: int, tests: int) -> dict[tuple[str, str], int]:
    """Returns the night on which each test shifts, if its scenario has a shift."""
    rng = random.Random(1)
    planted = {(suite, str(number)): rng.randint(nights // 4, 3 * nights // 4)
               for suite in SCENARIOS for number in range(tests)}
    durations = {test: SCENARIOS[test[0]].durations(rng, nights, night)
                 for test, night in planted.items()}
    for night in range(nights):
        folder = logs / str(FIRST_NIGHT + timedelta(days=night))
        folder.mkdir(parents=True)
        cases = (f'<testcase classname="{suite}" name="{name}" time="{seconds[night]:.3f}"/>'
                 for (suite, name), seconds in durations.items())
        (folder / "unit.xml").write_text(f"<testsuite>{''.join(cases)}</testsuite>")
    return planted


def find_changes(cidash: Path, folder: Path) -> dict[tuple[str, str], list[int]]:
    subprocess.run([cidash, "ingest", "logs"], cwd=folder, check=True, capture_output=True)
    sql = "SELECT suite, name, date(since) AS day FROM timing_changes WHERE kind = 'test'"
    found = defaultdict(list)
    for row in json.loads(subprocess.check_output([cidash, "query", "--json", sql], cwd=folder)):
        found[row["suite"], row["name"]].append((date.fromisoformat(row["day"]) - FIRST_NIGHT).days)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cidash", type=Path, help="the program")
    parser.add_argument("--nights", type=int, default=90)
    parser.add_argument("--tests", type=int, default=1000, help="for each scenario")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        planted = write_archive(Path(folder) / "logs", options.nights, options.tests)
        found = find_changes(options.cidash.resolve(), Path(folder))
    print(f"{'Shift':34}{'within a night':>16}{'elsewhere':>11}")
    for suite, scenario in SCENARIOS.items():
        hits = [[scenario.shift != 1 and abs(night - planted[test]) <= 1 for night in nights]
                for test, nights in found.items() if test[0] == suite]
        right = sum(map(any, hits)) / options.tests
        wrong = sum(not all(own) for own in hits) / options.tests
        print(f"{suite:34}{right:16.1%}{wrong:11.1%}")


if __name__ == "__main__":
    main()
