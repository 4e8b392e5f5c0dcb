"""A job's results as GoogleTest's XML."""

import random
from functools import cache
from xml.sax.saxutils import quoteattr

from .model import Job, Outcome, Status, Suite, Test

# A suite in which nothing happens is one of this many texts, so that large archives are quick.
VARIANTS = 16


def case_element(test: Test, outcome: Outcome, seconds: float) -> str:
    if outcome.status is Status.REMOVED:
        return ""
    skipped = outcome.status is Status.SKIPPED
    head = (f'    <testcase name="{test.name}" status="run" '
            f'result="{"skipped" if skipped else "completed"}" '
            f'time="{0 if skipped else seconds * outcome.slowdown:.3f}" classname="{test.suite}"')
    if not outcome.message:
        return head + " />\n"
    tag = "skipped" if skipped else "failure"
    return (f"{head}>\n      <{tag} message={quoteattr(outcome.message)}>"
            f"<![CDATA[{outcome.message}]]></{tag}>\n    </testcase>\n")


def suite_element(suite: Suite, outcomes: dict[Test, Outcome], pace: float, seed: int) -> str:
    noise = random.Random(f"{suite.name} {seed}").lognormvariate
    cases = "".join(case_element(test, outcomes.get(test, Outcome()),
                                 test.seconds * pace * noise(0, 0.06)) for test in suite.tests)
    return f'  <testsuite name="{suite.name}">\n{cases}  </testsuite>\n'


@cache
def quiet_suite_element(suite: Suite, pace: float, variant: int) -> str:
    return suite_element(suite, {}, pace, variant)


def junit(job: Job) -> str:
    rng = random.Random(job.id)
    pace = 0.4 if "Release" in job.cell.values else 1
    eventful = {test.suite for test in job.outcomes}
    step = next(step for step in job.steps if step.name == "Test")
    return "".join([
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<testsuites name="AllTests" failures="{len(job.failures)}" time="{step.seconds}" '
        f'timestamp="{step.start:%Y-%m-%dT%H:%M:%S}">\n',
        *(suite_element(suite, job.outcomes, pace, job.id) if suite.name in eventful
          else quiet_suite_element(suite, pace, rng.randrange(VARIANTS))
          for suite in job.cell.suites),
        "</testsuites>\n"])
