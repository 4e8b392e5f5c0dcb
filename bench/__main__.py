"""Time cidash on generated CI archives, beside jq and xmllint. It prints Markdown tables."""

import argparse
import json
import shutil
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from . import inputs
from .measure import REPEATS, Cost, median, megabytes, once, remove, row, table

OUTPUT = ["cidash.db", "site"]

# Programs that only check the syntax of a kind of file. The kind with the most bytes counts.
YARDSTICKS = {"*.json": ["jq", "empty"], "*.xml": ["xmllint", "--stream", "--noout"]}

# A column of a table: a cell for the heading of each row.
Figures = dict[str, object]


class Archive:
    """A folder to work in, with the input in its logs/."""

    def __init__(self, program: Path, folder: Path, write: Callable[[Path], object]) -> None:
        self.program, self.folder, self.logs = program, folder, folder / "logs"
        remove(folder.parent, [folder.name])
        write(self.logs)

    def time(self, *arguments: str | Path) -> Cost:
        return once([self.program, *arguments], self.folder)

    def column(self, sql: str) -> list[Any]:
        text = subprocess.check_output([self.program, "query", "--json", sql], cwd=self.folder)
        return [next(iter(each.values())) for each in json.loads(text)]

    def first_build(self) -> Cost:
        remove(self.folder, OUTPUT)
        return self.time("build", "site")

    def yardstick(self) -> tuple[str, Callable[[], Cost]]:
        pattern = max(YARDSTICKS, key=partial(megabytes, self.logs))
        listing = self.folder / "files.list"
        listing.write_bytes(b"\0".join(map(bytes, sorted(self.logs.rglob(pattern)))))
        command = YARDSTICKS[pattern]
        # A real archive has malformed files, for which xargs exits with 123.
        return " ".join(command), partial(once, ["xargs", "-0r", "-a", listing, *command],
                                          self.folder, accepted=(0, 123))

    def files_of_run(self, run: int) -> set[Path]:
        """For a member of an archive, that is the archive."""
        paths = self.column(f"SELECT path FROM placements WHERE run_id = {run}")
        return {file for path in map(self.logs.joinpath, paths) for file in (path, *path.parents)
                if file.is_file()}

    def one_more_run(self) -> Cost:
        """Builds without the newest runs, and then after each has come back."""
        newest = self.column(f"SELECT id FROM runs ORDER BY started_at DESC LIMIT {REPEATS}")
        arrivals = [self.files_of_run(run) for run in reversed(newest)]
        hidden = {file: file.with_name(f".{file.name}") for files in arrivals for file in files}
        for file, place in hidden.items():
            file.rename(place)
        remove(self.folder, OUTPUT)
        self.time("build", "site", "--allow-empty")
        costs = []
        for files in arrivals:
            for file in files & hidden.keys():
                hidden.pop(file).rename(file)
            costs.append(self.time("build", "site", "--allow-empty"))
        return median(costs)

    def builds(self) -> Figures:
        name, yardstick = self.yardstick()
        # In turns, so that a change in the machine's speed meets both.
        turns = [(self.first_build(), yardstick()) for _ in range(REPEATS)]
        first, theirs = (median(costs) for costs in zip(*turns))
        [runs], [jobs], [results] = (self.column(f"SELECT {what}") for what in (
            "count(*) FROM runs", "count(*) FROM jobs",
            "total(tests_passed + tests_failed + tests_skipped) FROM jobs"))
        history, site = (megabytes(self.folder / each) for each in OUTPUT)
        more = self.one_more_run()
        return {
            "Input": f"{megabytes(self.logs):,.0f} MB",
            "Runs": f"{runs:,}",
            "Jobs": f"{jobs:,}",
            "Test results": f"{results:,.0f}",
            "Checking only its syntax": f"{theirs.seconds:.2f} s, `{name}`",
            "First build": first,
            "First build, against that check": f"{first.seconds / theirs.seconds:.2f}",
            "One more run": more,
            "One more run, against that check": f"{more.seconds / theirs.seconds:.2f}",
            "History": f"{history:.1f} MB",
            "History, in bytes": (f"{history * 1e6 / results:.1f} a result" if results
                                  else f"{history * 1e6 / jobs:.0f} a job"),
            "Site": f"{site:.1f} MB",
        }

    def commands(self) -> Figures:
        [oldest] = self.column("SELECT id FROM runs ORDER BY started_at LIMIT 1")
        has_tests = self.column("SELECT 1 FROM jobs WHERE tests_passed LIMIT 1")
        commands = {
            "`build`, with nothing new": "build site",
            "`explain`": "explain logs",
            "`digest`": "digest",
            "`quarantine`": "quarantine --for ctest",
            "`split`": "split --shards 4" if has_tests else "",
            "`ingest` of another history": "ingest --db copy.db cidash.db",
            "`prune` of one run": f"prune --db copy.db --run {oldest}",
        }
        query = "SELECT name, avg(duration_s) FROM jobs GROUP BY name"
        return {"`query` over all jobs": self.time("query", query)} | {
            what: self.time(*words.split()) if words else "" for what, words in commands.items()}


def print_columns(title: str, columns: dict[str, Figures]) -> None:
    table(title, "", *columns)
    for heading in next(iter(columns.values())):
        row(heading, *(column[heading] for column in columns.values()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--archive", type=Path, metavar="DIR",
                        help="time a copy of this logs folder instead")
    parser.add_argument("--work", type=Path, default=inputs.ROOT / "build-bench", metavar="DIR",
                        help="where the inputs are written, and deleted again")
    parser.add_argument("--program", type=Path, default=inputs.ROOT / "build" / "cidash")
    options = parser.parse_args()
    writers: dict[str, Callable[[Path], object]] = {
        "Busy repository": inputs.busy_repository, "Nightly matrix": inputs.nightly_matrix}
    if options.archive:
        writers = {str(options.archive): partial(shutil.copytree, options.archive, symlinks=True)}
    folder = options.work.resolve() / "archive"
    make = partial(Archive, options.program.resolve(), folder)

    builds, commands = {}, {}
    for name, write in writers.items():
        archive = make(write)
        builds[name], commands[name] = archive.builds(), archive.commands()
    print_columns("Builds", builds)
    print_columns("Other commands", commands)
    if not options.archive:
        archive = make(inputs.huge_log)
        table("One huge log", "Size", "First build")
        row(f"{megabytes(archive.logs):,.0f} MB",
            median([archive.first_build() for _ in range(REPEATS)]))
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
