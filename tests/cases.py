"""A history of JUnit reports in which every suite, name and duration is chosen."""

from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from stories import PASS


class Case(NamedTuple):
    suite: str
    name: str
    result: str = PASS
    seconds: float = 1


def learn(cidash, *cases, run=1, job="test", path="junit.xml"):
    """Add one job. Each case is a Case, or a tuple of its first fields."""
    text = "".join(f"<testcase classname={quoteattr(suite)} name={quoteattr(name)} "
                   f'time="{seconds:.3f}">{result}</testcase>'
                   for suite, name, result, seconds in (Case(*case) for case in cases))
    cidash.ingest("--run", run, "--job", job,
                  cidash.write(f"{run}/{job}/{path}", f"<testsuite>{text}</testsuite>"))
