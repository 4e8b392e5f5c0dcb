"""A job's raw log, as a GitHub Actions runner writes it."""

from collections.abc import Iterator
from datetime import timedelta

from .model import Job, Kind, Mishap, Outcome, Run, Status, Step
from .project import COMPONENTS, REPOSITORY
from .stories import image_version

COMMANDS = {
    "Check formatting": "git clang-format --diff origin/main",
    "Run clang-tidy": "run-clang-tidy -quiet -p build",
    "Configure": "cmake --preset ci",
    "Build": "cmake --build build",
    "Install": "pip install ./python",
    "Solve the matrix collection": "build/halyard-soak --collection /data/matrices",
    "Run benchmarks": "build/halyard-bench --benchmark_out=benchmarks.json",
    "Test": "build/halyard-tests --gtest_brief=1 --gtest_output=xml:junit.xml",
}
COMPILERS = {"gcc": "GNU 13.3.0", "clang": "Clang 18.1.8", "msvc": "MSVC 19.43.34808.0"}
COMPILE_ERROR = """\
FAILED: src/CMakeFiles/halyard.dir/ordering/amd.cpp.o
clang++ -Iinclude -std=c++20 -Wall -Werror -c src/ordering/amd.cpp
In file included from src/ordering/amd.cpp:9:
src/ordering/bucket_queue.h:74:24: error: use 'template' keyword to treat 'pop' as a dependent \
template name
   74 |         return buckets.pop<Index>(degree);
      |                        ^
      |                        template
1 error generated.
ninja: build stopped: subcommand failed.""".splitlines()
PYTEST_WORDS = {Status.XFAIL: "XFAIL", Status.XPASS: "XPASS"}


def runner_name(job: Job) -> str:
    if job.cell.is_self_hosted:
        return f"{job.cell.labels[-1]}-1.ci.example.org"
    return f"GitHub Actions {job.id % 20 + 1}"


def set_up(job: Job) -> Iterator[str]:
    yield "Current runner version: '2.323.0'"
    if job.cell.is_self_hosted:
        yield f"Runner name: '{runner_name(job)}'"
    else:
        label = job.cell.labels[0]
        yield from ("##[group]Runner Image", f"Image: {label}",
                    f"Version: {image_version(label, job.occasion.ago)}", "##[endgroup]")
    yield f"Complete job name: {job.cell.name}"


def action(name: str, *inputs: str) -> Iterator[str]:
    yield from (f"##[group]Run {name}", "with:", *(f"  {line}" for line in inputs), "##[endgroup]")


def build(job: Job, line_count: int) -> Iterator[str]:
    sources = max(line_count, len(COMPONENTS))
    built = sources * 4 // 5 if job.mishap in (Mishap.COMPILE_ERROR, Mishap.SUPERSEDED) else sources
    for i in range(built):
        component = COMPONENTS[i % len(COMPONENTS)]
        yield (f"[{i + 1}/{sources}] Building CXX object src/CMakeFiles/halyard.dir/{component}/"
               f"{component}{i // len(COMPONENTS) or ''}.cpp.o")
    if job.mishap is Mishap.COMPILE_ERROR:
        yield from COMPILE_ERROR


def googletest(job: Job, step: Step) -> Iterator[str]:
    statuses = [outcome.status for outcome in job.outcomes.values()]
    total = sum(len(suite.tests) for suite in job.cell.suites) - statuses.count(Status.REMOVED)
    skipped = statuses.count(Status.SKIPPED)
    for test, outcome in job.failures.items():
        place, *details = outcome.message.splitlines()
        yield from (f"{place}: Failure", *details,
                    f"[  FAILED  ] {test.suite}.{test.name} ({test.seconds * 1000:.0f} ms)")
    yield (f"[==========] {total} tests from {len(job.cell.suites)} test suites ran. "
           f"({step.seconds * 1000} ms total)")
    yield f"[  PASSED  ] {total - skipped - len(job.failures)} tests."
    if skipped:
        yield f"[  SKIPPED ] {skipped} test{'s' * (skipped > 1)}."


def pytest(job: Job, step: Step) -> Iterator[str]:
    tests = [test for suite in job.cell.suites for test in suite.tests]
    yield " test session starts ".center(80, "=")
    yield "platform linux -- Python 3.12.3, pytest-8.3.5, pluggy-1.5.0"
    yield from (f"collecting ... collected {len(tests)} items", "")
    counts = {"passed": 0, "xfailed": 0, "xpassed": 0, "rerun": 0}
    for done, test in enumerate(tests, 1):
        outcome = job.outcomes.get(test, Outcome())
        word = PYTEST_WORDS.get(outcome.status, "PASSED")
        counts[word.lower().removesuffix("ed") + "ed"] += 1
        name = f"python/{test.suite}.py::{test.name}"
        progress = f"[{100 * done // len(tests):3}%]"
        if outcome.status is Status.RETRIED:
            counts["rerun"] += 1
            yield f"{name} RERUN".ljust(73) + f" {progress}"
        reason = f" ({outcome.message})" if outcome.message else ""
        yield f"{name} {word}{reason}".ljust(73) + f" {progress}"
    totals = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
    yield from ("", f" {totals} in {step.seconds - 0.4:.2f}s ".center(80, "="))


def script_output(job: Job, step: Step, line_count: int) -> Iterator[str]:
    if step.name == "Configure":
        compiler = next((name for name in job.cell.values if name in COMPILERS), "gcc")
        yield f"-- The CXX compiler identification is {COMPILERS[compiler]}"
        yield "-- Build files have been written to: build"
    elif step.name == "Build":
        yield from build(job, line_count)
    elif step.name == "Test" and job.mishap is None:
        yield from (pytest if job.cell.kind is Kind.PYTHON else googletest)(job, step)
    elif step.name == "Install" and job.mishap is None:
        yield "Successfully installed halyard-2.4.0"
    elif job.cell.kind is Kind.SOAK:
        yield from (f"solved {200 * i} matrices" for i in range(1, step.seconds // 300))


def step_lines(run: Run, job: Job, step: Step, line_count: int) -> Iterator[str]:
    if step.name == "Set up job":
        yield from set_up(job)
    elif step.name == "Check out":
        yield from action("actions/checkout@v4", f"repository: {REPOSITORY}")
        yield from (f"Syncing repository: {REPOSITORY}",
                    "[command]/usr/bin/git log -1 --format=%H", run.commit)
    elif step.name == "Upload test results":
        yield from action("actions/upload-artifact@v4", "path: junit.xml")
    elif step.name == "Complete job":
        yield "Cleaning up orphan processes"
    else:
        is_pytest = job.cell.kind is Kind.PYTHON and step.name == "Test"
        command = "pytest -v --reruns 1 python" if is_pytest else COMMANDS[step.name]
        yield from (f"##[group]Run {command}", f"\033[36;1m{command}\033[0m",
                    "shell: bash -e {0}", "##[endgroup]")
        yield from script_output(job, step, line_count)
    if step.conclusion == "failure":
        yield "##[error]Process completed with exit code 1."
    elif step.conclusion == "cancelled":
        yield "##[error]The operation was canceled."


def job_log(run: Run, job: Job, line_count: int) -> str:
    parts = ["\ufeff"]
    for step in job.steps:
        lines = [] if step.conclusion == "skipped" else list(step_lines(run, job, step, line_count))
        stamps = [f"{step.start + timedelta(seconds=second):%Y-%m-%dT%H:%M:%S}.0000000Z"
                  for second in range(step.seconds + 1)]
        parts += (f"{stamps[i * step.seconds // len(lines)]} {line}\n"
                  for i, line in enumerate(lines))
    return "".join(parts)
