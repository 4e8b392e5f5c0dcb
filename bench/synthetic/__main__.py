"""Write the CI archive of an imaginary project. The defaults give sample-logs/."""

import argparse
import json
from pathlib import Path

from . import figures, files, github, logs, mail, pages, reports, stories
from .model import Job, Kind, Mishap, Run
from .project import USUAL_JOBS, Project
from .simulation import Simulation

STATIC = Path(__file__).parent / "static"
LOOSE_RUNS = 10


def has_log(job: Job, options: argparse.Namespace) -> bool:
    """To keep the sample small, it has only the logs that a story needs."""
    if job.mishap in (Mishap.RUNNER_LOST, Mishap.SUPERSEDED):
        return False
    around_new_image = job.occasion.ago in (stories.NEW_WINDOWS_IMAGE + 1, 0)
    return (options.log_lines > 0 or job.conclusion != "success" or job.cell.kind is Kind.PYTHON
            or job.occasion.attempt > 1 or around_new_image)


def write_run(run: Run, options: argparse.Namespace) -> None:
    folder = options.out / run.workflow / f"{run.id}-{run.attempt}"
    files.write(folder / "run.json", json.dumps(github.run_json(run)))
    files.write(folder / ("jobs.json" if options.unpacked else "jobs.json.gz"),
                json.dumps(github.jobs_json(run)))
    results = {}
    for job in run.jobs:
        job_folder = folder / f"{job.cell.name}~{job.id}"
        if has_log(job, options):
            files.write(job_folder / "job.log.gz", logs.job_log(run, job, options.log_lines))
        if annotations := github.annotations_json(run, job):
            files.write(job_folder / "annotations.json", json.dumps(annotations))
        written = figures.files_of(job)
        if not job.mishap and job.cell.kind in (Kind.NATIVE, Kind.GPU):
            written["junit.xml"] = reports.junit(job)
        for name, text in written.items():
            if options.unpacked:
                files.write(job_folder / name, text)
            else:
                results[f"{job.cell.name}/{name}"] = text
    if results:
        files.write(folder / "artifacts" / "test-results.zip", files.zipped(results))


def write_archive(project: Project, options: argparse.Namespace) -> None:
    for run in Simulation(project).runs(options.nights):
        write_run(run, options)
    if not options.unpacked and not options.log_lines:
        for workflow in project.workflows:
            older = sorted((options.out / workflow).iterdir())[:-LOOSE_RUNS]
            files.pack_away(older, options.out / workflow / "older-runs.tar.gz")
    for pull in stories.PULLS:
        if pull.ago < options.nights:
            files.write(options.out / "pulls" / f"{pull.number}.json",
                        json.dumps(github.pull_json(pull, project.commit(pull.ago - 1))))
    files.write(options.out / "mail" / "nightly.mbox", mail.mailbox(project, options.nights))
    for name, text in pages.pages(project).items():
        files.write(options.out / "pages" / name, text)
    for path in STATIC.rglob("*.md"):
        files.write(options.out / path.relative_to(STATIC), path.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench.synthetic", description=__doc__)
    parser.add_argument("out", type=Path, help="a folder that is new or empty")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--nights", type=int, default=stories.CYCLE)
    parser.add_argument("--jobs", type=int, default=USUAL_JOBS, help="cells of the test matrix")
    parser.add_argument("--tests", type=int, default=0, help="in each cell (default and least: 46)")
    parser.add_argument("--log-lines", type=int, default=0,
                        help="give every job a log, with this many lines of build output")
    parser.add_argument("--unpacked", action="store_true",
                        help="write all but the logs as plain files")
    parser.add_argument("--clone", action="store_true",
                        help="write the project's git repository instead of its CI archive")
    options = parser.parse_args()
    if options.out.exists() and any(options.out.iterdir()):
        parser.error(f"{options.out} is not empty; remove it first")
    project = Project(options.seed, options.nights, options.jobs, options.tests)
    if options.clone:
        project.repository.write(options.out)
    else:
        write_archive(project, options)


if __name__ == "__main__":
    main()
