"""Plays the stories out as runs, jobs and steps."""

import itertools
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache

from . import stories
from .model import Cell, Job, Kind, Mishap, Occasion, PullRequest, Run, Step, Test
from .project import STEPS, TIME_LIMIT_MINUTES, Project, night

PACE = {"windows-2022": 1.5, "macos-15": 0.8, "clang": 0.9, "rocm": 1.2}
RELEASE_PACE = {"Build": 1.35, "Test": 0.4}


@cache
def tests_with_stories(cell: Cell) -> list[tuple[Test, stories.Story]]:
    return [(test, story) for suite in cell.suites for test in suite.tests
            if (story := stories.story_of(test))]


def usual_seconds(cell: Cell, step: str) -> float:
    seconds: float = STEPS[cell.kind][step]
    if "Release" in cell.values:
        seconds *= RELEASE_PACE.get(step, 1)
    for value in cell.values:
        seconds *= PACE.get(value, 1)
    return seconds


def ends_at(job: Job, step: str) -> bool:
    """Whether the job goes wrong in this step."""
    if job.mishap in (Mishap.COMPILE_ERROR, Mishap.SUPERSEDED):
        return step in ("Build", "Install", "Run clang-tidy")
    return step == "Test" and job.conclusion != "success"


class Simulation:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.rng = random.Random(project.seed)
        self.ids = itertools.count(14_100_000_000, 1237)
        self.numbers: dict[str, Iterator[int]] = defaultdict(lambda: itertools.count(701))

    def play_steps(self, job: Job, start: datetime, rng: random.Random) -> None:
        def add(name: str, seconds: float, conclusion: str = "success") -> None:
            begin = job.steps[-1].end if job.steps else start
            job.steps.append(Step(name, begin, round(seconds), conclusion))

        add("Set up job", 2)
        add("Check out", rng.uniform(3, 6))
        deadline = start + timedelta(minutes=TIME_LIMIT_MINUTES)
        machine = rng.lognormvariate(0, 0.03)
        stopped = False
        for name in STEPS[job.cell.kind]:
            seconds = (usual_seconds(job.cell, name) * stories.step_slowdown(job.occasion, name)
                       * machine * rng.lognormvariate(0, 0.02))
            left = (deadline - job.steps[-1].end).total_seconds()
            if stopped:
                add(name, 0, "skipped")
            elif seconds > left:
                job.mishap, stopped = Mishap.TIME_LIMIT, True
                add(name, left, job.conclusion)
            elif ends_at(job, name):
                stopped = job.mishap is not None
                add(name, seconds * (rng.uniform(0.3, 0.6) if stopped else 1), job.conclusion)
            else:
                add(name, seconds)
        add("Complete job", 1)

    def play_job(self, run: Run, occasion: Occasion, mishap: Mishap | None = None) -> None:
        mishap = mishap or stories.mishap_of(occasion)
        outcomes = {test: outcome for test, story in tests_with_stories(occasion.cell)
                    if not mishap and (outcome := story(occasion, self.rng))}
        # The benchmarks have their own dice and ids, so that they leave the other stories alone.
        is_apart = occasion.cell.kind is Kind.BENCHMARK
        job = Job(run.id + run.attempt if is_apart else next(self.ids), occasion, outcomes, mishap)
        rng = random.Random(job.id) if is_apart else self.rng
        scarce = occasion.cell.kind is Kind.GPU or "macos-15" in occasion.cell.values
        queued = 2 + round(rng.expovariate(1 / (150 if scarce else 8)))
        self.play_steps(job, run.start + timedelta(seconds=queued), rng)
        run.jobs.append(job)

    def new_run(self, workflow: str, commit: str, title: str, start: datetime) -> Run:
        return Run(workflow, next(self.ids), next(self.numbers[workflow]), commit, title, start)

    def nightly_runs(self, workflow: str, ago: int) -> Iterator[Run]:
        commit, title = self.project.tips[ago]
        start = night(ago) + timedelta(seconds=self.rng.randint(5, 400))
        run = self.new_run(workflow, commit, title, start)
        for cell in self.project.workflows[workflow]:
            self.play_job(run, Occasion(cell, ago))
        yield run
        if any(stories.is_rerun(job.occasion, job.mishap) for job in run.jobs):
            rerun = replace(run, attempt=2, start=start + timedelta(hours=6), jobs=[])
            for job in run.jobs:
                if job.conclusion != "success":
                    self.play_job(rerun, replace(job.occasion, attempt=2))
            yield rerun

    def pull_runs(self, pull: PullRequest) -> Iterator[Run]:
        for push in range(pull.superseded_pushes + 1):
            start = night(pull.ago) + timedelta(hours=11, minutes=5 * push)
            run = self.new_run("CI", self.project.pull_commit(pull.number, push), pull.title,
                               start)
            run.pull = pull
            for cell in self.project.workflows["CI"]:
                self.play_job(run, Occasion(cell, pull.ago, pull=pull.number),
                              Mishap.SUPERSEDED if push < pull.superseded_pushes else None)
            yield run

    def runs(self, nights: int) -> Iterator[Run]:
        for ago in reversed(range(nights)):
            for workflow in self.project.workflows:
                yield from self.nightly_runs(workflow, ago)
            for pull in stories.PULLS:
                if pull.ago == ago:
                    yield from self.pull_runs(pull)
