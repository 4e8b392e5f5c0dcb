"""Histories that released programs wrote, and what those programs read in them.

To add one, run `python3 tests/histories.py NAME PROGRAM` with the program of the release.
"""

import hashlib
import json
import lzma
import random
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import conftest
from nightly import Nightly, job

FOLDER = conftest.FIXTURES / "histories"
# What the files said, as opposed to what cidash concludes from it, which may improve.
FACTS = {
    "runs": "id, project, workflow, number, attempt, title, event, branch, commit_sha, "
            "pull_request, actor, started_at, duration_s, url, service_id",
    "jobs": "id, run_id, name, started_at, queued_s, duration_s, runner, url, service_id, "
            "tests_passed, tests_failed, tests_skipped",
    "results": "job_id, suite, name, status, retries, duration_s, message",
    "steps": "*",
    "annotations": "*",
    "diagnostics": "*",
    "environment": "*",
    "pull_requests": "*",
}


def sql(cidash, script, database="cidash.db"):
    """Runs statements in plain SQLite, and returns the rows of the last."""
    with closing(sqlite3.connect(cidash.folder / database)) as connection, connection:
        *first, last = script.split(";\n")
        connection.executescript(";".join(first))
        return connection.execute(last).fetchall()


def unpack(cidash, name, database="cidash.db"):
    return cidash.write(database, lzma.decompress((FOLDER / f"{name}.db.xz").read_bytes()))


def summary(lines):
    text = "\n".join(sorted(lines))
    return f"{len(lines)} {hashlib.sha256(text.encode()).hexdigest()[:16]}"


def read_facts(cidash):
    """The number of rows of each view, and a digest of them."""
    return {view: summary(cidash.run("query", "--csv", f"SELECT {columns} FROM {view}")
                          .stdout.splitlines()[1:]) for view, columns in FACTS.items()}


def read_pages(cidash):
    site = cidash.folder / "site"
    return {kind: summary([path.name for path in (site / kind).glob("*.html")])
            for kind in ("runs", "workflows")}


def expected(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


def write_year(cidash):
    dice, nightly = random.Random(1), Nightly(cidash)
    for night in range(365):
        nightly.run(night, *(
            job(f"test ({system})", 600 + night % 7, steps={"Build": 200 + night % 5, "Test": 9},
                tests={"opens": 0.25, "reads": dice.choice([1.5] * 9 + ["fail"]),
                       "locks": "skip" if 100 < night < 130 else 0.125})
            for system in ("linux", "windows")))


def write_sample(cidash):
    shutil.copytree(conftest.ROOT / "sample-logs", cidash.folder / "logs")


def add(name, program):
    conftest.PROGRAM = Path(program).resolve()
    with tempfile.TemporaryDirectory() as folder:
        cidash = conftest.Cidash(Path(folder))
        (write_year if name.endswith("year") else write_sample)(cidash)
        cidash.run("build", "site")
        record = {"facts": read_facts(cidash), "pages": read_pages(cidash)}
        (FOLDER / f"{name}.json").write_text(json.dumps(record, indent=2) + "\n")
        stored = (cidash.folder / "cidash.db").read_bytes()
        (FOLDER / f"{name}.db.xz").write_bytes(lzma.compress(stored))


if __name__ == "__main__":
    add(*sys.argv[1:])
