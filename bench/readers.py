"""Time `cidash ingest` on the input of each reader, in processor time."""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from .formats import consoles, reports, services
from .formats.cases import Format
from .measure import row, table

GROUPS = {"Reports": reports.FORMATS, "Console output": consoles.FORMATS,
          "Services": services.FORMATS}
SMALL, USUAL, LARGE = 10_000, 500_000, 15_000_000
NIGHTS = 30
UNDERSTOOD = """SELECT (SELECT GROUP_CONCAT(DISTINCT format) FROM sources),
                       (SELECT TOTAL(tests_failed) > 0 FROM jobs)"""


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(folder: str, *command: str | Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def time_ingest(program: Path, name: str, form: Format, size: int, nights: int) -> float:
    """Seconds for a file of exactly that size, at the better of two tries."""
    text = form.text_of_size(size).encode()
    with tempfile.TemporaryDirectory() as folder:
        for night in range(nights):
            path = Path(folder, "logs", str(night + 1), form.path)
            path.parent.mkdir(parents=True)
            path.write_bytes(text)
        # The consoles' totals are made up, which cidash notices and warns of.
        strict = [] if name in consoles.FORMATS else ["--strict"]
        times = []
        for history in "first.db", "second.db":
            before = processor_seconds()
            run(folder, program, "ingest", *strict, "--db", history, "logs")
            times.append(processor_seconds() - before)
        reader, has_tests = run(folder, program, "query", "--db", history, UNDERSTOOD).split()[-2:]
    if reader != name and not (name in consoles.FORMATS and has_tests == "1"):
        sys.exit(f"the input for {name} was read as {reader}")
    return min(times) / nights * size / len(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cidash", type=Path, help="the program")
    parser.add_argument("formats", nargs="*",
                        help=", ".join(name for group in GROUPS.values() for name in group))
    options = parser.parse_args()
    program = options.cidash.resolve()
    for title, group in GROUPS.items():
        names = [name for name in group if name in (options.formats or group)]
        if names:
            table(title, "Format", "10 KB, ms", f"{NIGHTS} nights of 0.5 MB, MB/s", "15 MB, MB/s")
        for name in names:
            small, usual, large = (time_ingest(program, name, group[name], size, nights)
                                   for size, nights in [(SMALL, 1), (USUAL, NIGHTS), (LARGE, 1)])
            row(name, round(1000 * small), round(USUAL / 1e6 / usual), round(LARGE / 1e6 / large))


if __name__ == "__main__":
    main()
