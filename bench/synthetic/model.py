"""What happened in the imaginary project's CI, before it is written in any format."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import Enum, auto


class Kind(Enum):
    """What a job does, which decides its steps and its log."""

    LINT = auto()
    NATIVE = auto()
    PYTHON = auto()
    GPU = auto()
    SOAK = auto()
    BENCHMARK = auto()


@dataclass(frozen=True)
class Test:
    suite: str
    name: str
    seconds: float


@dataclass(frozen=True, eq=False)
class Suite:
    name: str
    tests: tuple[Test, ...]


@dataclass(frozen=True)
class Cell:
    """A job as its workflow defines it."""

    kind: Kind
    family: str
    values: tuple[str, ...]
    labels: tuple[str, ...]
    suites: tuple[Suite, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.family} ({', '.join(self.values)})" if self.values else self.family

    @property
    def is_self_hosted(self) -> bool:
        return "self-hosted" in self.labels


class Status(Enum):
    PASSED = auto()
    RETRIED = auto()
    FAILED = auto()
    SKIPPED = auto()
    XFAIL = auto()
    XPASS = auto()
    REMOVED = auto()


@dataclass(frozen=True)
class Outcome:
    status: Status = Status.PASSED
    message: str = ""
    slowdown: float = 1.0


class Mishap(Enum):
    """What can end a job, other than its tests."""

    COMPILE_ERROR = auto()
    RUNNER_LOST = auto()
    SUPERSEDED = auto()
    TIME_LIMIT = auto()


@dataclass(frozen=True)
class PullRequest:
    number: int
    title: str
    branch: str
    body: str
    ago: int  # the night after which it was tested
    merged: bool = True
    superseded_pushes: int = 0


@dataclass(frozen=True)
class Occasion:
    """One cell on one night: all that a story depends on."""

    cell: Cell
    ago: int  # nights before the last
    attempt: int = 1
    pull: int = 0


@dataclass
class Step:
    name: str
    start: datetime
    seconds: int
    conclusion: str

    @property
    def end(self) -> datetime:
        return self.start + timedelta(seconds=self.seconds)


@dataclass
class Job:
    id: int
    occasion: Occasion
    outcomes: dict[Test, Outcome]  # of the tests that did not simply pass
    mishap: Mishap | None
    steps: list[Step] = field(default_factory=list)

    @property
    def cell(self) -> Cell:
        return self.occasion.cell

    @property
    def failures(self) -> dict[Test, Outcome]:
        return {test: outcome for test, outcome in self.outcomes.items()
                if outcome.status is Status.FAILED}

    @property
    def conclusion(self) -> str:
        if self.mishap in (Mishap.SUPERSEDED, Mishap.TIME_LIMIT):
            return "cancelled"
        return "failure" if self.mishap or self.failures else "success"


@dataclass
class Run:
    workflow: str
    id: int
    number: int
    commit: str
    title: str
    start: datetime
    pull: PullRequest | None = None
    attempt: int = 1
    jobs: list[Job] = field(default_factory=list)

    @property
    def branch(self) -> str:
        return self.pull.branch if self.pull else "main"

    @property
    def conclusion(self) -> str:
        conclusions = {job.conclusion for job in self.jobs}
        return next(word for word in ("failure", "cancelled", "success") if word in conclusions)
