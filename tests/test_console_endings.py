"""How described runners end: green runs, totals that disagree, and failures that name no test."""

import pytest
from more_runners import NODE, OUTSIDE, errored, failed, passed, skipped
from test_consoles import LOGS, behind, check, log, read_jobs

RULE = "=" * 78
JEST_TOTALS = "Test Suites: 1 passed, 1 total\nTests:       2 passed, 2 total\n"
GRADLE_FAILURE = "DeskTest > renews() FAILED\n    port in use\n\n3 tests completed, 1 failed\n"

# Each is (log, passed tests).
GREEN = {
    "boost": ("Running 2 test cases...\n\n*** No errors detected\n", 2),
    "curl": ("test 0007...[opens]\n--pd---e--- OK (1   out of 1  , remaining: 00:00)\n"
             "TESTDONE: 1 tests out of 1 reported OK: 100%\n", 1),
    "cypress": ("  Running:  desk.cy.js      (1 of 1)\n  2 passing (1s)\n\n  (Results)\n"
                "  │ Skipped:      0   │\n  (Run Finished)\n    ✔  All specs passed!  00:01\n", 2),
    "dart": ("00:00 +0: opens\n00:00 +1: lends\n00:01 +2: All tests passed!\n", 2),
    "doctest": ("[doctest] test cases: 2 | 2 passed | 0 failed | 0 skipped\n", 2),
    "dotnet side by side": ("Test run for /a.dll (net8.0)\nTest run for /b.dll (net8.0)\n" + 2 * (
        "Passed!  - Failed:     0, Passed:     2, Skipped:     0, Total:     2\n"), 4),
    "dotnet's testing platform": ("Test run summary: Passed! - a.dll\n  total: 2\n  failed: 0\n"
                                  "  succeeded: 2\n  skipped: 0\n  duration: 80ms\n", 2),
    "exunit": ("Finished in 0.1 seconds\n1 doctest, 2 tests, 0 failures (4 excluded)\n", 3),
    "gradle with a retry": (GRADLE_FAILURE + "\nBUILD SUCCESSFUL in 9s\n", 2),
    "jest": ("PASS a.test.js\n" + JEST_TOTALS, 2),
    "kunit.py": ("[02:03:04] ==== desk (1 subtest) ====\n[02:03:04] [PASSED] desk_opens\n"
                 "[02:03:04] Testing complete. Ran 1 tests: passed: 1\n", 1),
    "minitest": ("# Running:\n\n..\n2 runs, 3 assertions, 0 failures, 0 errors, 0 skips\n", 2),
    "mocha after other ticks": ("  ✓ built in 2s\n\n  desk\n    ✔ opens\n\n  1 passing (2ms)\n", 1),
    "phpunit": ("PHPUnit 11.0.1 by Sebastian Bergmann\nOK (2 tests, 3 assertions)\n", 2),
    "playwright": ("Running 2 tests using 1 worker\n··\n  2 passed (1.0s)\n", 2),
    "robot": (f"{RULE}\nDesk\n{RULE}\n{'Opens':70}| PASS |\n{'-' * 78}\n{'Desk':70}| PASS |\n"
              f"1 critical test, 1 passed, 0 failed\n1 test total, 1 passed, 0 failed\n{RULE}\n"
              "Output:  output.xml\n", 1),
    "playwright with the GitHub reporter": (
        "Running 3 tests using 1 worker\n" + 2 * "  1 flaky\n  2 passed (1.0s)\n", 3),
    "rspec side by side": (2 * "Finished in 1 second\n2 examples, 0 failures\n"
                           + "\n4 examples, 0 failures\n", 4),
    "sbt": ("[info] Run completed in 1 second.\n[info] Tests: succeeded 2, failed 0, ignored 0\n"
            "[info] All tests passed.\n[info] Passed: Total 3, Failed 0, Errors 0, Passed 3\n", 3),
    "surefire's own summary file": (
        "Test set: a.DeskTest\nTests run: 2, Failures: 0, Errors: 0, Skipped: 0, "
        "Time elapsed: 0.1 s -- in a.DeskTest\n", 2),
    "tox": ("py: commands[0]> python -m unittest\nRan 2 tests in 0.1s\n\nOK\n"
            "  py: OK (1.0 seconds)\n  congratulations :) (1.1 seconds)\n", 2),
    "unity": ("t.c:3:test_opens:PASS\n1 Tests 0 Failures 0 Ignored\nOK\n", 1),
    "vitest": (" RUN  v4.0.0 /src\n      Tests 1 passed (2)\n      Tests  2 passed (2)\n", 2),
}

# These have passing tests and no failing one.
NOT_GREEN = {
    "cypress between specs": GREEN["cypress"][0].partition("  (Run Finished)")[0],
    "dotnet with an assembly still running": GREEN["dotnet side by side"][0].rpartition("Pas")[0],
    "tox between environments": GREEN["tox"][0].partition("  py: OK")[0],
    "mocha cut before its failures": "    ✔ opens\n    1) fines\n\n  1 passing (2ms)\n",
    "mocha's dots cut likewise": "  ..!\n\n  2 passing (2ms)\n",
    "fewer results than totals": "t.c:3:test_opens:PASS\n2 Tests 0 Failures 0 Ignored\nOK\n",
    "more results than totals": "PASS a.test.js\n  ✓ a\n  ✓ b\n  ✓ c\n\n" + JEST_TOTALS,
    "more results than pytest's totals": (
        "=== test session starts ===\na.py::test_a PASSED\na.py::test_b PASSED\n"
        "=== warnings summary ===\n=== 1 passed in 1.0s ===\n"),
    "totals that do not add up": "Tests:       2 passed, 3 total\n",
    "playwright interrupted": "Running 3 tests using 1 worker\n  1 interrupted\n  2 passed (1s)\n",
}

# Each is (log, counts, named tests).
RED = {
    "totals alone": ("Ran 5 tests in 0.1s\n\nFAILED (failures=2)\n", (3, 2, 0), []),
    "jest's coverage": (
        'PASS a.test.js\nJest: "global" coverage threshold for lines (50%) not met: 3%\n'
        + JEST_TOTALS, (2, 1, 0), [errored(None, OUTSIDE, "coverage threshold")]),
    "vitest's unhandled error": (
        " RUN  v3.0.0 /src\n      Tests  2 passed (2)\n     Errors  1 error\n", (2, 1, 0),
        [errored(None, OUTSIDE, "1 error")]),
    "dotnet's host crashes": (
        "Test run for /a.dll (net8.0)\nThe active test run was aborted. Reason: crashed\n"
        "Passed!  - Failed:     0, Passed:     2, Skipped:     0, Total:     2\n", (2, 1, 0),
        [errored(None, OUTSIDE, "Reason: crashed")]),
    "gradle ignoring failures": (
        GRADLE_FAILURE + "There were failing tests. See the report\nBUILD SUCCESSFUL in 9s\n",
        (2, 1, 0), [failed("DeskTest", "renews()", "port in use")]),
    "rspec cannot load a file": (
        "An error occurred while loading ./spec/a_spec.rb.\nLoadError: no shelf\n"
        "Finished in 0.1 seconds\n0 examples, 0 failures, 1 error occurred outside of examples\n",
        (0, 1, 0), [errored("spec/a_spec.rb", OUTSIDE, "no shelf")]),
    "pytest failing in a call and its teardown": (
        "=== test session starts ===\na.py::test_a FAILED\na.py::test_a ERROR\n"
        "=== 1 failed, 1 error in 1.0s ===\n", (0, 1, 0), [failed("a", "test_a", None)]),
    "tox around a failed test adds none": (
        "Ran 1 test in 0.1s\n\nFAILED (errors=1)\n  py: FAIL code 1 (1 seconds)\n"
        "  evaluation failed :( (1 seconds)\n", (0, 1, 0), []),
    "unittest interrupted": (
        "test_a (t.T.test_a) ... ok\ntest_b (t.T.test_b) ... Traceback\nKeyboardInterrupt\n",
        (1, 1, 0), [passed("t.T", "test_a"), errored("t.T", "test_b", "KeyboardInterrupt")]),
    "xctest crashes": (
        "Test Case 'DeskTests.testFines' started at 2024\nDesk.swift:3: Fatal error: no shelf\n",
        (0, 1, 0), [errored("DeskTests", "testFines", "no shelf")]),
    "xcpretty": (
        "All tests\nDeskTests\n    ✗ testFines, 365\n    ✗ testFines, 366\n"
        "    ✓ testOpens (0.1 seconds)\n\t Executed 2 tests, with 2 failures (0 unexpected) in 1\n",
        (1, 1, 0), [failed("DeskTests", "testFines", "365\n366"),
                    passed("DeskTests", "testOpens")]),
    "old surefire's list alone": (
        " T E S T S\nResults :\n\nFailed tests:   fines(a.DeskTest): 365\n  lends(a.DeskTest)\n\n"
        "Tests run: 3, Failures: 2, Errors: 0, Skipped: 0\n", (1, 2, 0),
        [failed("a.DeskTest", "fines", "365"), failed("a.DeskTest", "lends", None)]),
    "node's TAP in a long log": (
        "building\n" * 30 + (LOGS / "node.tap").read_text(), (3, 1, 1),
        [*NODE, skipped("desk > loans", "scans")]),
}


def test_green(cidash):
    jobs = read_jobs(cidash, {i: text for i, (text, _) in enumerate(GREEN.values())})
    assert {name: jobs[str(i)][::2] for i, name in enumerate(GREEN)} == {
        name: ((count, 0, 0), "success") for name, (_, count) in GREEN.items()}


@pytest.mark.parametrize("name", NOT_GREEN)
def test_not_green(cidash, name):
    (passes, failures, _), _, status = read_jobs(cidash, {"job": NOT_GREEN[name]})["job"]
    assert passes > 0 and (failures, status) == (0, "unknown")


@pytest.mark.parametrize("name", RED)
def test_red(cidash, name):
    text, counts, tests = RED[name]
    job = read_jobs(cidash, {"job": text})["job"]
    check(job, counts, tests)
    assert job[2] == "failure"


def test_ticks_and_rules_in_a_build_log_are_no_tests(cidash):
    text = "compiling\n" * 30 + (
        f"{RULE}\nBuilding\n{RULE}\n  ✓ 12 modules\n  - desk.js\n✔ linted (1.5ms)\n✅ done\n"
        "ok 1 step\n1..4\nFailures:\n[info] Compiling:\nPHPUnit 9.6.7 by Sebastian Bergmann\n")
    assert read_jobs(cidash, {"job": text})["job"] == ((None, None, None), [], "unknown")


def test_dart_on_github_actions(cidash):
    text = log("dart-github").replace(b"::group::", b"##[group]").replace(
        b"::endgroup::", b"##[endgroup]").replace(b"::error::", b"##[error]")
    text = behind(b"2024-05-01T02:03:04.5678901Z ", b"##[group]Run test\n##[endgroup]\n" + text)
    job = read_jobs(cidash, {"job": text})["job"]
    assert job[0] == (1, 1, 1)
    assert ("desk fines", "failed") in [test[1:3] for test in job[1]]


def test_files_and_lines(cidash):
    names = ["doctest", "exunit", "minitest", "node", "phpunit", "playwright", "rspec", "unity"]
    read_jobs(cidash, {name: log(name) for name in names})
    assert cidash.rows("SELECT file, line FROM results WHERE verdict = 'fail' "
                       "AND name LIKE '%fines%' ORDER BY 1") == [
        ("/src/library/DeskTest.php", 6), ("desk.test.js", 6), ("desk_test.rb", 4),
        ("shelf.cpp", 5), ("spec/desk_spec.rb", 4), ("test/desk_test.exs", 4), ("test_desk.c", 5),
        ("tests/desk.spec.js", 4)]
