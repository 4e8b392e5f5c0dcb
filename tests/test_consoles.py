"""Test runners' console output, from the real tools."""

import gzip

import pytest
from conftest import FIXTURES
from more_runners import MORE_RUNNERS

LOGS = FIXTURES / "consoles"
OUTSIDE = "(outside any test)"


def alike(name, *rest):
    """A test whose name is also its suite."""
    return (name, name, *rest)


# Each test is (suite, name, status, retries, part of its message).
GTEST = [
    ("Shelf", "Holds", "passed", 0, None),
    ("Shelf", "Sags", "failed", 0, "shelf.cc:5: Failure\nExpected equality"),
    ("Shelf", "DISABLED_Tilts", "skipped", 0, "Disabled"),
    ("Ladder", "Reaches", "skipped", 0, "no ladder"),
    ("Ladder", "Folds", "passed", 0, None),
    ("Sizes/Width", "Fits/0", "passed", 0, None),
    ("Sizes/Width", "Fits/1", "failed", 0, "actual: 90 vs 80"),
]
PYTEST_FAILURES = [
    ("tests.test_loans", "test_fine", "failed", 0, "assert (2 * 3) == 5"),
    ("tests.test_loans.TestDesk", "test_close", "error", 0, "OSError: desk is stuck"),
    ("tests.test_loans.TestDesk", "test_title[war - peace]", "failed", 0, "is contained here"),
    ("tests.test_returns", "test_fine", "failed", 0, "AssertionError: unpaid"),
]
PYTEST_OTHERS = [
    ("tests.test_loans", "test_lend", "passed", 0, None),
    ("tests.test_loans", "test_due", "xfail", 0, "leap years"),
    ("tests.test_loans", "test_renew", "passed", 1, None),
    ("tests.test_loans.TestDesk", "test_title[a::b]", "passed", 0, None),
    ("tests.test_returns", "test_drop", "passed", 0, None),
]
PYTEST = [*PYTEST_FAILURES, *PYTEST_OTHERS,
          ("tests.test_loans", "test_scan", "skipped", 0, "no scanner")]
GO_FAILURES = [
    ("example.org/library/loans", "TestFine", "failed", 0, None),
    ("example.org/library/loans", "TestFine/one_year", "failed", 0, "got 365, want 50"),
]
LIT_FAILURES = [
    ("Library", "desk/lends.test", "failed", 0, "card expired"),
    ("Library", "mended.test", "xpass", 0, "Exit Code: 0"),
]
MESON = [
    ("library", "library:desk / opens", "passed", 0, None),
    ("library", "library:desk / lends OK twice", "failed", 0, "card expired"),
    ("library", "library / scans", "skipped", 0, "exit status 77"),
    ("library", "library / leap year", "xfail", 0, "exit status 1"),
    ("library", "library / waits", "timeout", 0, "killed by signal 15"),
]

# The passed, failed and skipped tests of each log, and those that it names.
EXPECTED = {
    "automake": ((2, 1, 3), [
        (None, "opens.sh", "passed", 0, None),
        (None, "lends.sh", "failed", 0, "card expired"),
        (None, "scans.sh", "skipped", 0, "no scanner"),
        (None, "leap.sh", "xfail", 0, None),
        (None, "desk.tap 1 - stamps", "passed", 0, None),
        (None, "desk.tap 2 - prints", "skipped", 0, "no ink"),
    ]),
    "bazel": ((3, 3, 0), [
        ("//desk:opens_test", "desk/opens_test", "passed", 0, None),
        ("@shelves//oak:holds_test", "shelves/oak/holds_test", "passed", 0, None),
        ("//desk:scans_test", "desk/scans_test", "error", 0, "FAILED TO BUILD"),
        ("//desk:wobbles_test", "desk/wobbles_test", "passed", 1, None),
        ("//:waits_test", "waits_test", "timeout", 0, "TIMEOUT"),
        ("//desk:lends_test", "desk/lends_test", "failed", 2, "desk.cc:7: Failure\ncard expired"),
    ]),
    "cargo": ((5, 2, 1), [
        ("library", "tests::fines", "failed", 0, "left: 6"),
        ("library", "tests::lends", "passed", 0, None),
        ("library", "tests::refuses", "passed", 0, None),
        ("library", "tests::scans", "skipped", 0, "no scanner"),
        ("desk", "opens", "passed", 0, None),
        ("desk", "renews", "passed", 0, None),
        ("desk", "shuts", "error", 0, "SIGABRT"),
        ("library", "src/lib.rs - fine (line 1)", "passed", 0, None),
    ]),
    "cargo-quiet": ((2, 1, 1), [(None, "tests::fines", "failed", 0, "left: 6")]),
    "catch2": ((1, 1, 2), [
        ("desk.global", "fines/one year", "failed", 0, "CHECK( 366 == 50 )"),
        ("desk.global", "leap years", "xfail", 0, "CHECK( 28 == 29 )"),
        ("desk.global", "scans a card whose name is so long that the console reporter has to "
         "wrap it onto a second line", "skipped", 0, "no scanner"),
    ]),
    "chapel": ((2, 3, 1), [
        (None, "desk/opens", "passed", 0, None),
        (None, "desk/lends", "failed", 0, "execopts: 2)]\n1c1\n< lent"),
        (None, "desk/waits", "timeout", 0, "Timed out"),
        (None, "desk/leap.year", "xfail", 0, "in February"),
        (None, "desk/mended", "xpass", 0, "Future ()"),
        (None, "Error 1 running sub_test in cellar", "error", 0, "sub_test"),
    ]),
    "ctest": ((2, 4, 2), [
        alike("opens", "passed", 0, None),
        alike("lends (twice)", "failed", 1, "card expired"),
        alike("shelf", "failed", 1, "too heavy\n(in Shelf.Sags)"),
        alike("wobbles", "passed", 1, "port in use"),
        alike("waits", "timeout", 1, "Timeout"),
        alike("scans", "skipped", 0, None),
        alike("retired", "skipped", 0, "Disabled"),
        alike("burns", "error", 1, "SegFault"),
    ]),
    "ctest-rerun": ((2, 1, 0), [
        alike("opens", "passed", 0, None),
        alike("lends (twice)", "failed", 1, "card expired"),
        alike("wobbles", "passed", 1, None),
    ]),
    "ctest-verbose": ((4, 2, 2), [alike("opens", "passed", 0, None), *GTEST]),
    "go": ((3, 5, 1), [
        *GO_FAILURES,
        ("example.org/library/broken", OUTSIDE, "error", 0, "undefined: missing"),
        ("example.org/library/loans", "TestLend", "passed", 0, None),
        ("example.org/library/loans", "TestScan", "skipped", 0, "no scanner"),
        ("example.org/library/loans", "TestFine/one_day", "passed", 0, None),
        ("example.org/library/panics", "TestIndex", "failed", 0, "panic: no such shelf"),
        ("example.org/library/slow", "TestLend", "passed", 0, None),
        ("example.org/library/slow", "TestWait", "timeout", 0, "test timed out after 1s"),
    ]),
    "go-quiet": ((0, 2, 0), GO_FAILURES),
    "gtest": ((3, 2, 2), GTEST),
    "gtest-brief": ((3, 2, 2), [test for test in GTEST if test[2] == "failed"]),
    "gtest-crash": ((2, 2, 2), [
        *GTEST[:4], ("Ladder", "Folds", "error", 0, "never ended.\nfolding..."), GTEST[0],
    ]),
    "lit": ((2, 2, 2), [
        *LIT_FAILURES,
        ("Library", "desk/scans.test", "skipped", 0, "unavailable features: scanner"),
        ("Library", "leap.test", "xfail", 0, None),
        ("Library", "opens.test", "passed", 0, None),
        ("Library", "wobbles.test", "passed", 1, None),
    ]),
    "lit-succinct": ((2, 2, 2), LIT_FAILURES),
    "meson": ((1, 2, 2), MESON),
    "meson-verbose": ((1, 2, 2), MESON),
    "nextest": ((4, 2, 1), [
        ("library", "tests::lends", "passed", 0, None),
        ("library", "tests::fines", "failed", 1, "left: 6"),
        ("library", "tests::refuses", "passed", 0, None),
        ("library::desk", "opens", "passed", 0, None),
        ("library::desk", "shuts", "error", 1, "SIGABRT"),
        ("library::desk", "renews", "passed", 1, "port in use"),
    ]),
    "pytest": ((4, 4, 2), PYTEST),
    "pytest-crash": ((1, 1, 0), [
        ("tests.test_returns", "test_drop", "passed", 0, None),
        ("tests.test_returns", "test_fine", "error", 0, "Fatal Python error: Aborted"),
    ]),
    "pytest-dots": ((4, 4, 2), PYTEST_FAILURES),
    "pytest-nocapture": ((4, 4, 2), PYTEST),
    "pytest-quiet": ((4, 4, 2), PYTEST_FAILURES),
    "pytest-rerun": ((2, 0, 0), [("tests.test_returns", "test_fine", "passed", 1, "unpaid")]),
    "pytest-xdist": ((4, 4, 2), [*PYTEST_FAILURES, *PYTEST_OTHERS,
                                 ("tests.test_loans", "test_scan", "skipped", 0, None)]),
    "surefire": ((2, 2, 1), [
        ("org.example.DeskTest", "renews", "passed", 1, "port in use"),
        ("org.example.DeskTest", "fines", "failed", 1, "expected:<50> but was:<365>"),
        ("org.example.DeskTest", "lends", "error", 1, "card expired"),
    ]),
    "surefire-crash": ((0, 1, 0), [("org.example.DeskTest", OUTSIDE, "error", 0, "never ended")]),
    "gtest-mpi": ((2, 0, 0), [GTEST[0], ("Shelf", "Sags", "passed", 0, None)]),
    "gtest-ranks": ((1, 1, 0), [GTEST[0], ("Shelf", "Sags", "failed", 0, 'Which is: "1"')]),
    **MORE_RUNNERS,
}


def log(name):
    return (LOGS / f"{name}.log").read_bytes()


def read_jobs(cidash, files, suffix=".log"):
    """Ingest each file as a job, and give each job's counts, named tests and status."""
    for name, content in files.items():
        cidash.write(f"logs/1/job-{name}/output{suffix}", content)
    cidash.ingest("logs")
    jobs = {name: (tuple(counts), [], status) for name, status, *counts in cidash.rows(
        "SELECT SUBSTR(name, 5), status, tests_passed, tests_failed, tests_skipped FROM jobs")}
    for job, *test in cidash.rows(
            "SELECT SUBSTR(j.name, 5), r.suite, r.name, r.status, r.retries, r.message "
            "FROM results r JOIN jobs j ON j.id = r.job_id"):
        jobs[job][1].append(tuple(test))
    return jobs


def check(job, counts, tests):
    def by_name(test):
        return (test[0] or "", *test[1:4])

    found = sorted(job[1], key=by_name)
    tests = sorted(tests, key=by_name)
    assert [test[:4] for test in found] == [test[:4] for test in tests]
    for (*_, message), (*_, part) in zip(found, tests):
        assert part in message if part else message is None, (part, message)
    assert job[0] == counts


def behind(prefix, text):
    return b"".join(prefix + line for line in text.splitlines(keepends=True))


@pytest.mark.parametrize("name", EXPECTED)
def test_names_verdicts_retries_and_messages(cidash, name):
    job = read_jobs(cidash, {name: log(name)})[name]
    check(job, *EXPECTED[name])
    has_no_end = name.startswith(("go", "cargo"))
    assert job[2] == ("failure" if job[0][1] else "unknown" if has_no_end else "success")


VARIANTS = {
    "actions": lambda text: behind(b"2024-05-01T02:03:04.5678901Z ",
                                   b"##[group]Run make check\n##[endgroup]\n" + text),
    "jenkins": lambda text: behind(b"[2024-05-01T02:03:04.567Z] ", b"Started by timer\n" + text),
    "two stamps": lambda text: behind(b"2024-05-01T02:03:04Z 2024/05/01 02:03:04 ", text),
    "docker build": lambda text: behind(b"#12 34.56 ", text),
    "msbuild": lambda text: behind(b"    12>", text),
    "turborepo": lambda text: behind(b"@library/desk:test: ", text),
    "powershell": lambda text: text.decode("cp850").encode("utf-16"),
    "colour": lambda text: behind(b"\x1b[1;32m", text).replace(b"\n", b"\x1b[0m\n"),
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "utf-16": lambda text: text.decode().encode("utf-16"),
    "gzip": gzip.compress,
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_same_results_however_the_log_is_wrapped(cidash, variant):
    # mpirun has put a prefix of its own on that log, and only one is taken off.
    names = [name for name in EXPECTED if name != "gtest-ranks"]
    jobs = read_jobs(cidash, {name: VARIANTS[variant](log(name)) for name in names},
                     ".log.gz" if variant == "gzip" else ".log")
    for name in names:
        check(jobs[name], *EXPECTED[name])


def test_all_runners_in_one_log_and_each_twice(cidash):
    names = [name for name in EXPECTED if "-" not in name] * 2
    counts = tuple(sum(EXPECTED[name][0][i] for name in names) for i in range(3))
    job = read_jobs(cidash, {"all": b"".join(map(log, names))})["all"]
    check(job, counts, [test for name in names for test in EXPECTED[name][1]])


@pytest.mark.parametrize("report", [
    "catch2.xml", "ctest.xml", "go.jsonl", "gtest.xml", "lit.json", "meson.json", "nextest.xml",
    "pytest.xml", "surefire.xml", "boost.xml", "dotnet.trx", "jest.json", "mocha.json", "node.xml",
    "node.tap", "phpunit.xml", "playwright.json", "robot.xml", "rspec.json", "vitest.json"])
def test_console_and_report_name_tests_alike(cidash, report):
    runner, suffix = report.split(".")
    reported = read_jobs(cidash, {"report": (LOGS / report).read_bytes()}, f".{suffix}")["report"]
    # Go's report is of one package.
    printed = {test[:2] for test in EXPECTED[runner][1] if runner != "go" or "loans" in test[0]}
    assert printed <= {test[:2] for test in reported[1]}


@pytest.mark.parametrize("name", [name for name in EXPECTED if "-" not in name])
def test_a_log_cut_anywhere_invents_nothing_and_is_no_success(cidash, name):
    text = log(name)
    step = 17 if name not in MORE_RUNNERS else 41
    jobs = read_jobs(cidash, {f"cut{end}": text[:end] for end in range(1, len(text), step)})
    # Only the totals that follow it tell the verdict of a Robot suite from a test's.
    whole = {test[1] for test in EXPECTED[name][1]} | {OUTSIDE, "Library.Cellar", "Library.Desk"}
    assert {test[1] for job in jobs.values() for test in job[1]} <= whole
    assert "success" not in {job[2] for job in jobs.values()}
    assert any(job[1] for job in jobs.values())
