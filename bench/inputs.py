"""Writes the benchmark's inputs, each into a logs folder."""

import json
import random
import subprocess
import sys
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path

from .synthetic import files
from .synthetic.github import Json, stamp
from .synthetic.project import REPOSITORY, URL

ROOT = Path(__file__).resolve().parent.parent

BUSY_RUNS = 20_000
BUSY_DAYS = 90
BUSY_WORKFLOWS = ("Backend", "Frontend", "Packaging", "Integration")
BUSY_CELLS = list(product(("ubuntu-24.04", "windows-2022"), (f"3.{n}" for n in range(9, 14))))
STEP_SECONDS = {"Set up job": 2, "Run actions/checkout@v4": 4, "Set up Python": 9,
                "Install dependencies": 45, "Run the tests": 240, "Upload the report": 6,
                "Post Run actions/checkout@v4": 1, "Complete job": 1}
LOG_BYTES = 1_000_000_000


def busy_job(dice: random.Random, run: Json, job_id: int, cell: tuple[str, str],
             created: datetime) -> Json:
    conclusion = "failure" if dice.random() < 0.015 else "success"
    moments = [created + timedelta(seconds=dice.expovariate(1 / 20))]
    for seconds in STEP_SECONDS.values():
        moments.append(moments[-1] + timedelta(seconds=seconds * dice.uniform(0.8, 1.3)))
    stamps = [stamp(moment) for moment in moments]
    return {
        "id": job_id, "run_id": run["id"], "run_attempt": 1, "name": f"test ({', '.join(cell)})",
        "workflow_name": run["name"], "head_branch": run["head_branch"],
        "head_sha": run["head_sha"], "status": "completed", "conclusion": conclusion,
        "created_at": stamp(created), "started_at": stamps[0], "completed_at": stamps[-1],
        "labels": cell[:1], "runner_name": f"GitHub Actions {dice.randrange(500)}",
        "html_url": f"{run['html_url']}/job/{job_id}",
        "steps": [{"number": index + 1, "name": name, "status": "completed",
                   "conclusion": conclusion if name == "Run the tests" else "success",
                   "started_at": stamps[index], "completed_at": stamps[index + 1]}
                  for index, name in enumerate(STEP_SECONDS)],
    }


def busy_repository(logs: Path) -> None:
    """Each push starts every workflow, and most pushes are to a pull request."""
    dice = random.Random(1)
    pushes = BUSY_RUNS // len(BUSY_WORKFLOWS)
    for push in range(1, pushes + 1):
        created = datetime(2025, 1, 1) + timedelta(days=BUSY_DAYS * push / pushes)
        pull = 0 if push % 6 == 0 else 100 + push // 6 + dice.randrange(10)
        commit = dice.randbytes(20).hex()
        for run_id, workflow in enumerate(BUSY_WORKFLOWS, 9_000_000_000 + 10 * push):
            run: Json = {
                "id": run_id, "name": workflow, "path": f".github/workflows/{workflow}.yml",
                "display_title": f"Commit {commit[:7]}", "run_number": push, "run_attempt": 1,
                "event": "pull_request" if pull else "push", "head_sha": commit,
                "head_branch": f"topic-{pull}" if pull else "main", "status": "completed",
                "pull_requests": [{"number": pull}] * bool(pull), "created_at": stamp(created),
                "run_started_at": stamp(created), "html_url": f"{URL}/actions/runs/{run_id}",
                "repository": {"full_name": REPOSITORY, "html_url": URL, "default_branch": "main"}}
            jobs = [busy_job(dice, run, job_id, cell, created)
                    for job_id, cell in enumerate(BUSY_CELLS, 10 * run_id)]
            passed = all(job["conclusion"] == "success" for job in jobs)
            run |= {"conclusion": "success" if passed else "failure",
                    "updated_at": max(str(job["completed_at"]) for job in jobs)}
            folder = logs / workflow / f"{run_id}-1"
            files.write(folder / "run.json", json.dumps(run))
            files.write(folder / "jobs.json", json.dumps({"total_count": len(jobs), "jobs": jobs}))


def nightly_matrix(logs: Path) -> None:
    subprocess.run([sys.executable, "-m", "bench.synthetic", logs, "--unpacked", "--nights", "90",
                    "--jobs", "12", "--tests", "2000"], cwd=ROOT, check=True)


def huge_log(logs: Path) -> None:
    """The log of one job that fails at its very end."""
    start = "2025-01-01T02:00:00.0000000Z "
    block = "".join(f"{start}Building CXX object src/CMakeFiles/halyard.dir/part{number}.cpp.o\n"
                    for number in range(10_000))
    path = logs / "1" / "build.log"
    files.write(path, f"{start}Current runner version: '2.320.0'\n{start}##[group]Run make\n"
                      f"{start}##[endgroup]\n")
    with path.open("a") as log:
        log.writelines(block for _ in range(LOG_BYTES // len(block)))
        log.write(f"{start}gmres.cpp:7:3: error: expected ';'\n"
                  f"{start}##[error]Process completed with exit code 2.\n")
