"""What every input is made of: a start, any number of cases, and an end."""

from collections.abc import Callable
from typing import NamedTuple

FAILING_ONE_IN = 200
TESTS_PER_SUITE = 50
MESSAGE = "expected 3, got 4\n" + "    at Halyard.Solver.Step(Int32 row) in Solver.cs:line 88\n" * 6


class Case(NamedTuple):
    number: int
    suite: str
    name: str
    seconds: float
    fails: bool

    def pick(self, passed: str, failed: str) -> str:
        return failed if self.fails else passed


class Format(NamedTuple):
    """COUNT in `end` stands for the number of cases."""

    start: str
    case: Callable[[Case], str]
    end: str
    path: str = "input"

    def text(self, count: int) -> str:
        cases = (Case(i, f"Halyard.Solvers.Suite{i // TESTS_PER_SUITE}", f"ConvergesOnMatrix{i}",
                      i * 7919 % 2000 / 1000, i % FAILING_ONE_IN == 0) for i in range(count))
        lines = [self.start, *map(self.case, cases), self.end.replace("COUNT", str(count))]
        return "\n".join(filter(None, lines)) + "\n"

    def text_of_size(self, size: int) -> str:
        return self.text(size * 1000 // len(self.text(1000)))
