"""Make inputs, and time cidash on them beside other tools. It prints Markdown tables."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from . import rivals, shapes
from .measure import Cost, Words, median, megabytes, once, over_files, remove, row, table

ROOT = Path(__file__).resolve().parent.parent
OUTPUT = ["cidash.db", "site"]
XMLLINT = ["xmllint", "--noout", "--stream"]

# Options for bench.synthetic.
ARCHIVES = {
    "small": "--unpacked --nights 8 --jobs 10 --tests 1030",
    "usual": "--unpacked --nights 42 --jobs 12 --tests 2000",
    "tenfold": "--unpacked --nights 84 --jobs 24 --tests 5000",
    "year": "--unpacked --nights 365 --jobs 48 --tests 5000",
    "logs": "--nights 20 --log-lines 20000",
}


class Bench:
    def __init__(self, program: Path, work: Path, own: list[Path]) -> None:
        self.program, self.work, self.own = program.resolve(), work.resolve(), own

    def archive(self, name: str) -> Path:
        """A folder whose logs/ is that archive. It is kept for the next time."""
        folder = self.work / name
        if not (folder / "logs").exists():
            remove(folder, ["draft"])
            subprocess.run([sys.executable, "-m", "bench.synthetic", folder / "draft",
                            *ARCHIVES[name].split()], cwd=ROOT, check=True)
            (folder / "draft").rename(folder / "logs")
        return folder

    def archives(self, *names: str) -> list[Path]:
        return [self.borrow(path) for path in self.own] or [self.archive(name) for name in names]

    def borrow(self, logs: Path) -> Path:
        folder = self.work / f"own-{logs.resolve().parent.name}"
        folder.mkdir(exist_ok=True)
        (folder / "logs").unlink(missing_ok=True)
        (folder / "logs").symlink_to(logs.resolve())
        return folder

    def first_build(self, folder: Path, *inputs: Path) -> Cost:
        return median([self.program, "build", "site", *inputs], folder, OUTPUT)

    def value(self, folder: Path, sql: str) -> Any:
        done = subprocess.run([self.program, "query", "--json", sql], cwd=folder, check=True,
                              capture_output=True)
        return next(iter(json.loads(done.stdout)[0].values()))

    def results(self, folder: Path) -> int:
        return int(self.value(
            folder, "SELECT sum(tests_passed + tests_failed + tests_skipped) FROM jobs"))

    def builds(self, *names: str) -> None:
        table("First build", "Archive", "Results", "XML", "cidash", "xmllint", "Ratio",
              "History, bytes a result", "Site")
        for folder in self.archives(*names):
            ours, theirs = self.first_build(folder), over_files(XMLLINT, folder, "*.xml")
            results = self.results(folder)
            row(folder.name, f"{results:,}", f"{megabytes(folder / 'logs', '*.xml'):,.0f} MB", ours,
                f"{theirs.seconds:.2f} s", f"{ours.seconds / theirs.seconds:.2f}",
                f"{megabytes(folder / 'cidash.db') * 1e6 / results:.2f}",
                f"{megabytes(folder / 'site'):.1f} MB")

    def next_night(self, folder: Path) -> Cost:
        """In a folder that has only the history and the newest run."""
        runs = sorted(path.parent for path in (folder / "logs").glob("CI/*/run.json"))
        others = [path for path in (folder / "logs").iterdir() if path.name != "CI"]
        fresh = folder / "next-night"
        remove(folder, [fresh.name])
        shutil.copytree(runs[-1], fresh / "logs" / "CI" / runs[-1].name)
        once([self.program, "ingest", "--db", fresh / "before.db", *runs[:-1], *others], folder)
        costs = []
        for _ in range(3):
            shutil.copy(fresh / "before.db", fresh / "cidash.db")
            remove(fresh, ["site"])
            costs.append(once([self.program, "build", "site"], fresh))
        return sorted(costs)[1]

    def commands(self, *names: str) -> None:
        folders = self.archives(*names)
        costs: dict[str, list[Cost]] = {}
        for folder in folders:
            once([self.program, "build", "site"], folder)
            job = self.value(folder, "SELECT id FROM jobs ORDER BY tests_passed DESC LIMIT 1")
            test = self.value(folder, f"SELECT name FROM results WHERE job_id = {job} LIMIT 1")
            run = self.value(folder, "SELECT min(id) FROM runs")
            commands = {
                "`build` with nothing new": ["build", "site"],
                "`query`, one test": ["query", f"SELECT * FROM results WHERE name = '{test}'"],
                "`query`, one job": ["query", f"SELECT * FROM results WHERE job_id = {job}"],
                "`digest`": ["digest"],
                "`quarantine`": ["quarantine", "--for", "ctest"],
            }
            measured = {"`build`, one more night": self.next_night(folder)}
            measured |= {what: median([self.program, *words], folder)
                         for what, words in commands.items()}
            copy: Words = [self.program, "--db", "copy.db"]
            measured["`ingest` of a history"] = median([*copy, "ingest", "cidash.db"], folder,
                                                       ["copy.db"])
            measured["`prune --run`"] = once([*copy, "prune", "--run", str(run)], folder)
            for what, cost in measured.items():
                costs.setdefault(what, []).append(cost)
        table("Other commands", "Command", *(folder.name for folder in folders))
        for what, each in costs.items():
            row(what, *each)

    def logs(self) -> None:
        table("Logs", "Input", "cidash", "gzip -dc")
        for folder in self.archives("logs"):
            row(f"{megabytes(folder / 'logs', '*.log.gz'):.0f} MB of gzipped job logs",
                self.first_build(folder),
                f"{over_files(['gzip', '-dc'], folder, '*.log.gz').seconds:.2f} s")
        row("`sample-logs/`", self.first_build(self.work, ROOT / "sample-logs"), "")

    def growth(self) -> None:
        table("Ten times the size", "Direction", "Usual size", "Usual", "Tenfold", "Time grows")
        folder = self.work / "shape"
        for direction, (usual, write) in shapes.SHAPES.items():
            costs = []
            for size in (usual, 10 * usual):
                write(folder / "logs", size)
                costs.append(self.first_build(folder))
                shutil.rmtree(folder)
            row(direction, f"{usual:,}", *costs, f"{costs[1].seconds / costs[0].seconds:.1f}×")

    def rivals(self) -> None:
        for folder in self.archives("small"):
            ours = self.first_build(folder)
            table(f"Other tools, on {self.results(folder):,} results", "Tool", "Cost", "Output",
                  "Time against cidash")
            row("cidash", ours, f"{megabytes(folder / 'site'):.1f} MB", "")
            rivals.flatten(folder)
            for name in rivals.RIVALS:
                cost, size = rivals.run_rival(name, folder, self.work)
                row(name, cost, f"{size:.1f} MB", f"{cost.seconds / ours.seconds:.0f}×")

    def readers(self) -> None:
        subprocess.run([sys.executable, "-m", "bench.readers", self.program], cwd=ROOT, check=True)


def main() -> None:
    parts = ["builds", "commands", "logs", "growth", "readers", "rivals"]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts) + "; default all")
    parser.add_argument("--year", action="store_true", help="add a year of 48 jobs (12 GB of disk)")
    parser.add_argument("--archive", type=Path, action="append", default=[], metavar="DIR",
                        help="time this logs folder instead of the generated ones")
    parser.add_argument("--work", type=Path, default=ROOT / "build-bench", help="for the inputs")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "cidash")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    options.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(options.program, options.work, options.archive)
    sizes = ["small", "usual", "tenfold"] + ["year"] * options.year
    for part in options.parts or parts:
        if part in ("builds", "commands"):
            getattr(bench, part)(*sizes)
        else:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
