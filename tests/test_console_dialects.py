"""Other releases and modes of the test runners, and output that only looks like theirs."""

import pytest
from test_consoles import OUTSIDE, alike, check, read_jobs

DASHES, DOTS, STARS = "-" * 79, "." * 79, "*" * 20


def catch2_failure(name):
    return f"{DASHES}\n{name}\n{DASHES}\nt.cpp:1\n{DOTS}\n\nt.cpp:1: FAILED:\n  CHECK( no )\n\n"


# Each is (log, counts, named tests).
DIALECTS = {
    "lit with the old ending": (f"""\
-- Testing: 3 tests, 4 threads --
Testing: 0 .. 10.. 20..
Testing Time: 0.11s
{STARS}
Failing Tests (1):
    Swift(macosx-x86_64) :: a (b).swift

  Expected Passes    : 1
  Unsupported Tests  : 1
  Unexpected Failures: 1
""", (1, 1, 1), [("Swift(macosx-x86_64)", "a (b).swift", "failed", 0, None)]),

    "lit with GoogleTest shards": (f"""\
-- Testing: 2 tests, 2 workers --
PASS: Lib-Unit :: Desk/./DeskTests/0/2 (1 of 2)
FAIL: Lib-Unit :: Desk/./DeskTests/1/2 (2 of 2)
{STARS} TEST 'Lib-Unit :: Desk/./DeskTests/1/2' FAILED {STARS}
card expired
{STARS}
{STARS}
Failed Tests (1):
  Lib-Unit :: Desk/./DeskTests/Desk/Lends

Testing Time: 0.11s
  Passed: 30
  Failed:  1
""", (30, 1, 0), [("Lib-Unit", "Desk/./DeskTests/Desk/Lends", "failed", 0, "card expired")]),

    "ctest with ctest in a test's output": ("""\
Test project /b
    Start 1: packaging (run 1/1)
1/2 Test #1: packaging ........................***Failed    1.00 sec
Test project /b/inner
    Start 1: inner
1/1 Test #1: inner ............................***Failed    0.01 sec
0% tests passed, 1 tests failed out of 1
    Start 2: matches
2/2 Test #2: matches ..........................***Failed  Error regular expression. Regex=[a
b]  0.01 sec

0% tests passed, 2 tests failed out of 2
""", (0, 2, 0), [alike("packaging", "failed", 0, "(in inner)"),
                 alike("matches", "failed", 0, "Regex=[ab]")]),

    "ctest on Windows": ("""\
Test project D:/b
    Start 1: burns
1/1 Test #1: burns ............................Exit code 0xc0000409
***Exception:   0.05 sec
Start 2: output
0% tests passed, 1 tests failed out of 1
""", (0, 1, 0), [alike("burns", "error", 0, "Exit code 0xc0000409")]),

    "ctest's ending alone": ("""\
67% tests passed, 1 tests failed out of 3

The following tests did not run:
\t  2 - scans (Skipped)

The following tests FAILED:
\t  4 - burns (v2) (SEGFAULT)                                 io slow
""", (1, 1, 1), [alike("scans", "skipped", 0, None), alike("burns (v2)", "error", 0, "SEGFAULT")]),

    "ctest in two configurations, which is no retry": ("""\
Test project /b
1/1 Test #1: opens ............................***Failed    0.01 sec
0% tests passed, 1 tests failed out of 1
Test project /b
1/1 Test #1: opens ............................   Passed    0.01 sec
100% tests passed out of 1
""", (1, 1, 0), [alike("opens", "failed", 0, None), alike("opens", "passed", 0, None)]),

    "ctest -V on a program that fails after its tests": ("""\
Test project /b
    Start 1: desk
1: Test timeout computed to be: 1500
1: [==========] Running 2 tests from 1 test case.
1: [ RUN      ] Desk.A
1: [       OK ] Desk.A (0 ms)
1: [ RUN      ] Desk.B
1: [       OK ] Desk.B (0 ms)
1: [==========] 2 tests from 1 test case ran. (0 ms total)
1: [  PASSED  ] 2 tests.
1: ERROR: LeakSanitizer: detected memory leaks
1/1 Test #1: desk .............................***Failed    0.01 sec
[ RUN      ] Desk.A
[       OK ] Desk.A (0 ms)
0% tests passed, 1 tests failed out of 1
""", (2, 1, 0), [alike("desk", "failed", 0, "LeakSanitizer"), ("Desk", "A", "passed", 0, None),
                 ("Desk", "B", "passed", 0, None)]),

    "GoogleTest failing in a suite's set-up": ("""\
[==========] Running 1 test from 1 test suite.
t.cc:3: Failure
no database
[==========] 1 test from 1 test suite ran. (0 ms total)
[  PASSED  ] 1 test.
[  FAILED  ] 0 tests, listed below:
[  FAILED  ] Desk: SetUpTestSuite or TearDownTestSuite
""", (1, 1, 0), [("Desk", OUTSIDE, "failed", 0, "no database")]),

    "cmocka": ("""\
[==========] tests: Running 2 test(s).
[ RUN      ] opens
[       OK ] opens
[ RUN      ] lends
[  ERROR   ] --- 0x1 != 0x2
[  FAILED  ] lends
[==========] tests: 2 test(s) run.
[  PASSED  ] 1 test(s).
[  FAILED  ] tests: 1 test(s), listed below:
[  FAILED  ] lends
""", (1, 1, 0), [(None, "opens", "passed", 0, None), (None, "lends", "failed", 0, "0x1 != 0x2")]),

    "two GoogleTest programs at once": ("""\
[==========] Running 1 test from 1 test suite.
[==========] Running 1 test from 1 test suite.
[ RUN      ] A.Slow
[ RUN      ] B.Fast
[  FAILED  ] B.Fast (1 ms)
[==========] 1 test from 1 test suite ran. (1 ms total)
[  PASSED  ] 0 tests.
[  FAILED  ] 1 test, listed below:
[  FAILED  ] B.Fast
[       OK ] A.Slow (9 ms)
[==========] 1 test from 1 test suite ran. (9 ms total)
[  PASSED  ] 1 test.
""", (1, 1, 0), [("A", "Slow", "passed", 0, None), ("B", "Fast", "failed", 0, None)]),

    "pytest with pytest in a test's output": ("""\
=== test session starts ===
tests/test_plugin.py .F                      [100%]
=== FAILURES ===
___ test_plugin ___
E   Failed: nomatch
--- Captured stdout call ---
=== test session starts ===
=== FAILURES ===
___ test_inner ___
=== short test summary info ===
FAILED test_inner.py::test_inner
=== 1 failed in 0.01s ===
=== 1 failed, 1 passed, 2 deselected, 3 pytest-warnings in 71.20s (0:01:11) ===
""", (1, 1, 0), [("tests.test_plugin", "test_plugin", "failed", 0, "Failed: nomatch")]),

    "pytest 3": ("""\
=== test session starts ===
test_a.py::TestA::()::test_b <- base.py PASSED
test_a.py::test_c xfail
=== 1 passed, 1 xfailed in 0.28 seconds ===
""", (1, 0, 1), [("test_a.TestA", "test_b", "passed", 0, None),
                 ("test_a", "test_c", "xfail", 0, None)]),

    "pytest failing to collect": ("""\
==================================== ERRORS ====================================
___ ERROR collecting tests/test_a.py ___
E     File "tests/test_a.py", line 1
E   SyntaxError: invalid syntax
=== short test summary info ===
ERROR tests/test_a.py
1 error in 0.40s
""", (0, 1, 0), [(None, "tests/test_a.py", "error", 0, "SyntaxError: invalid syntax\nE  ")]),

    "pytest crashing among its dots": ("""\
=== test session starts ===
tests/test_a.py ..s                          [ 50%]
tests/test_b.py .Fatal Python error: Segmentation fault
""", (3, 1, 1), [("tests.test_b", OUTSIDE, "error", 0, "Segmentation fault")]),

    "old go": ("""\
=== RUN TestOld
--- FAIL: TestOld (0.02 seconds)
\told_test.go:5: wrong
FAIL
exit status 1
FAIL\tpkg/old\t0.151s
ok  \tpkg/fine\t(cached)
""", (0, 1, 0), [("pkg/old", "TestOld", "failed", 0, "old_test.go:5: wrong")]),

    "go timing out without -v": ("""\
panic: test timed out after 1s
\trunning tests:
\t\tTestHang (1s)

goroutine 18 [running]:
FAIL\tpkg/slow\t1.012s
panic: no configuration
FAIL\tpkg/init\t0.012s
--- FAIL: ExampleFine (0.00s)
got:
3
FAIL
FAIL\tpkg/docs\t0.012s
""", (0, 3, 0), [("pkg/slow", "TestHang", "timeout", 0, "timed out after 1s"),
                 ("pkg/init", OUTSIDE, "error", 0, "panic: no configuration"),
                 ("pkg/docs", "ExampleFine", "failed", 0, "got:\n3")]),

    "go with a start in mid-line, and a panic that is only logged": ("""\
=== RUN   TestA
panic: recovered
setting up...=== RUN   TestA/b
    a_test.go:3: wrong
--- FAIL: TestA (0.00s)
    --- FAIL: TestA/b (0.00s)
FAIL
FAIL\tpkg\t0.1s
""", (0, 2, 0), [("pkg", "TestA", "failed", 0, None), ("pkg", "TestA/b", "failed", 0, "wrong")]),

    "go failing in TestMain": ("""\
=== RUN   TestA
--- PASS: TestA (0.00s)
PASS
found unexpected goroutines
FAIL\tpkg/leaks\t0.1s
""", (1, 1, 0), [("pkg/leaks", "TestA", "passed", 0, None),
                 ("pkg/leaks", OUTSIDE, "error", 0, "unexpected goroutines")]),

    "cargo with cargo in a test's output": ("""\
     Running `/b/target/debug/deps/ui-0123456789abcdef --test-threads 2`
running 1 test
test outer ... FAILED

failures:

---- outer stdout ----
running 2 tests
test inner ... FAILED
failures:
    inner
test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out

failures:
    outer

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out
""", (0, 1, 0), [("ui", "outer", "failed", 0, "test inner ... FAILED")]),

    "cargo crashing on several threads": ("""\
     Running tests\\a.rs (target\\debug\\deps\\a-0123456789abcdef.exe)
running 3 tests
test one ... ok
error: test failed, to rerun pass `--test a`
  process didn't exit successfully: `a.exe` (exit code: 0xc0000005, STATUS_ACCESS_VIOLATION)
""", (1, 1, 0), [("a", "one", "passed", 0, None), ("a", OUTSIDE, "error", 0, "ACCESS_VIOLATION")]),

    "old nextest, cancelled": ("""\
    Starting 4 tests across 1 binary
        FAIL [   0.016s] calc tests::div
--- STDOUT:              calc tests::div ---
running 1 test
test tests::div ... FAILED
test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 4 filtered out
--- STDERR:              calc tests::div ---
attempt to divide by zero
   Canceling due to test failure: 1 test still running
        LEAK [   0.120s] calc tests::spawn
     Summary [   0.130s] 2/4 tests run: 1 passed (1 leaky), 1 failed, 0 skipped
        FAIL [   0.016s] calc tests::div
""", (1, 1, 0), [("calc", "tests::div", "failed", 0, "divide by zero"),
                 ("calc", "tests::spawn", "passed", 0, None)]),

    "old Meson": ("""\
1/2 opens                                   OK       0.01 s
2/2 lends                                   FAIL     0.02 s (exit status 1)

OK:         1
FAIL:       1
SKIP:       0
TIMEOUT:    0

The output from the failed tests:

2/2 lends                                   FAIL     0.02 s (exit status 1)

--- command ---
lends
--- stdout ---
card expired
-------

Full log written to testlog.txt
""", (1, 1, 0), [(None, "opens", "passed", 0, None), (None, "lends", "failed", 0, "card expired")]),

    "new Meson": ("""\
1/1 core+io - demo:leap year UNEXPECTEDPASS  0.02s

Ok:                0
Fail:              0
Unexpected Pass:   1
""", (0, 1, 0), [("demo", "core+io - demo:leap year", "xpass", 0, None)]),

    "Automake's serial harness, and other errors": ("""\
ERROR: before
make  check-TESTS
PASS: opens
FAIL: lends
===================
1 of 2 tests failed
===================
ERROR: after
""", (1, 1, 0), [(None, "opens", "passed", 0, None), (None, "lends", "failed", 0, None)]),

    "Surefire 3 with JUnit 5, in two modules": ("""\
[INFO]  T E S T S
[INFO] Running a.DeskTest
[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 1, Time elapsed: 0.1 s <<< FAILURE! \
-- in a.DeskTest
[ERROR] a.DeskTest.lends(String)[2] -- Time elapsed: 0.005 s <<< FAILURE!
org.opentest4j.AssertionFailedError: card expired
[INFO] Results:
[ERROR] Failures:
[ERROR]   DeskTest.lends:9 card expired
[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 1
[INFO]  T E S T S
[INFO] Running b.ShelfIT
[ERROR] Tests run: 1, Failures: 0, Errors: 1, Skipped: 0, Time elapsed: 0.1 s <<< FAILURE! \
-- in b.ShelfIT
[ERROR] b.ShelfIT -- Time elapsed: 0.1 s <<< ERROR!
java.net.ConnectException: refused
[INFO] Results:
[ERROR] Tests run: 1, Failures: 0, Errors: 1, Skipped: 0
""", (1, 2, 1), [("a.DeskTest", "lends(String)[2]", "failed", 0, "card expired"),
                 ("b.ShelfIT", OUTSIDE, "error", 0, "refused")]),

    "old Surefire in the plain format": ("""\
 T E S T S
Running a.DeskTest
Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 1,201.5 sec <<< FAILURE!
opens(a.DeskTest)  Time elapsed: 0.5 sec
lends[a.b](a.DeskTest)  Time elapsed: 1,201 sec  <<< FAILURE!
java.lang.AssertionError: card expired

Results :

Failed tests:   lends[a.b](a.DeskTest): card expired

Tests run: 2, Failures: 1, Errors: 0, Skipped: 0
""", (1, 1, 0), [("a.DeskTest", "opens", "passed", 0, None),
                 ("a.DeskTest", "lends[a.b]", "failed", 0, "AssertionError: card expired")]),

    "Catch2 with -s": (
        catch2_failure("a").replace("FAILED", "PASSED") + catch2_failure("b")
        + "test cases: 2 | 1 passed | 1 failed\n", (1, 1, 0),
        [(None, "a", "passed", 0, None), (None, "b", "failed", 0, "CHECK( no )")]),

    "Catch2 with one of two failures tolerated, and no telling which": (
        catch2_failure("a") + catch2_failure("b")
        + "test cases: 2 | 1 failed | 1 failed as expected\n"
        + "assertions: 2 | 1 failed | 1 failed as expected\n", (0, 1, 1), []),

    "Catch2 with durations": (
        "Randomness seeded to: 1\n0.250 s: opens\nAll tests passed (3 assertions in 1 test case)\n",
        (1, 0, 0), [(None, "opens", "passed", 0, None)]),

    "Bazel's terse summary": ("""\
//desk:lends_test                                                        FAILED in 0.1s
Executed 1 out of 9 tests: 8 tests pass and 1 fails remotely.
""", (8, 1, 0), [("//desk:lends_test", "desk/lends_test", "failed", 0, None)]),

    "gotestsum": ("""\
✓  shelves (12ms)
✖  desk (1.2s)

=== Skipped
=== SKIP: desk TestScan (0.00s)
    desk_test.go:3: no scanner

=== Failed
=== FAIL: desk TestFine/year (0.00s)
    desk_test.go:9: got 365
    --- FAIL: TestFine/year (0.00s)

=== FAIL: desk TestFine (0.00s)

=== FAIL: cellar  (0.01s)
panic: flooded

DONE 12 tests, 1 skipped, 3 failures in 1.3s
""", (9, 3, 1), [("desk", "TestScan", "skipped", 0, "no scanner"),
                 ("desk", "TestFine/year", "failed", 0, "got 365"),
                 ("desk", "TestFine", "failed", 0, None),
                 ("cellar", OUTSIDE, "error", 0, "flooded")]),

    "gotestsum with reruns": ("""\
DONE 5 tests, 2 failures in 0.3s
DONE 2 runs, 7 tests, 3 failures in 0.6s

=== Failed
=== FAIL: desk TestLend (0.00s)
=== FAIL: desk TestWobble (0.00s)
    desk_test.go:9: port in use
=== FAIL: desk TestLend (re-run 1) (0.00s)
=== FAIL: desk TestLend (re-run 2) (0.00s)

DONE 3 runs, 8 tests, 4 failures in 0.9s
""", (4, 1, 0), [("desk", "TestLend", "failed", 2, None),
                 ("desk", "TestWobble", "passed", 1, "port in use")]),

    "gotestsum after all of go's output": ("""\
=== RUN   TestOpen
--- PASS: TestOpen (0.00s)
=== RUN   TestLend
--- FAIL: TestLend (0.00s)
FAIL
FAIL\texample.org/desk\t0.01s

=== Failed
=== FAIL: desk TestLend (0.00s)

DONE 2 tests, 1 failure in 0.3s
""", (1, 1, 0), [("example.org/desk", "TestOpen", "passed", 0, None),
                 ("example.org/desk", "TestLend", "failed", 0, None)]),

    "gotestsum with a package that does not build": ("""\
=== Errors
desk.go:3:1: undefined: missing

DONE 4 tests, 1 error in 0.3s
""", (4, 1, 0), [(None, OUTSIDE, "error", 0, "undefined: missing")]),

    "Chapel with an undated summary": ("""\
[Error matching program output for desk/lends]
[Error generating graphs for linux64]
[Test Summary]
[Error matching program output for desk/lends]
[Error generating graphs for linux64]
[Summary: #Successes = 1 | #Failures = 2 | #Futures = 0]
""", (1, 2, 0), [(None, "desk/lends", "failed", 0, "matching"),
                 (None, "Error generating graphs for linux64", "error", 0, "graphs")]),

    "ctest under docker compose": ("""\
desk-1  | Test project /build
desk-1  | 1/1 Test #1: lends ......***Failed    0.01 sec
db_1    | ready
desk-1  | 0% tests passed, 1 tests failed out of 1
""", (0, 1, 0), [alike("lends", "failed", 0, "ready")]),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialect(cidash, dialect):
    text, counts, tests = DIALECTS[dialect]
    check(read_jobs(cidash, {"job": text})["job"], counts, tests)


def test_a_build_log_has_no_tests(cidash):
    job = read_jobs(cidash, {"job": f"""\
[ 50%] Building CXX object desk.o
[Error] something else
ERROR: failed
FAIL: test_lend (desk.DeskTest)
PASS: gcc.dg/desk.c (test for excess errors)
     Running `rustc --crate-name desk -C extra-filename=-0123456789abcdef`
Running setup.py
1/2 Fetching OK
Ok: 3
# github.com/a/b
INFO: Found 1 target...
{DASHES}
Reactor Summary
{DASHES}
3 packages in 0.5s
=== ERRORS ===
        FAIL [   0.016s
"""})["job"]
    assert job == ((None, None, None), [], "unknown")


@pytest.mark.parametrize("text", [
    "-- Testing: 2 tests, 1 workers --\nPASS: S :: a (1 of 2)\nTesting Time: 1s\n  Passed: 1\n",
    "Test project /b\n1/2 Test #1: a ......   Passed    0.01 sec\n",
    "=== test session starts ===\n!!! KeyboardInterrupt !!!\n=== 3 passed in 1.0s ===\n",
    "=== test session starts ===\nINTERNALERROR> Traceback\n=== 3 passed in 1.0s ===\n",
    "=== RUN   TestA\n--- PASS: TestA (0.00s)\n",
    "//a:b   PASSED in 1s\n//a:c   NO STATUS\n"
    "Executed 1 out of 2 tests: 1 test passes and 1 was skipped.\n",
    "[INFO]  T E S T S\n[INFO] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0\n",
])
def test_passes_without_the_end_are_no_success(cidash, text):
    (passed, failed, _), _, status = read_jobs(cidash, {"job": text})["job"]
    assert passed > 0 and (failed, status) == (0, "unknown")


def test_durations(cidash):
    cidash.write("logs/1/job/output.log", """\
[ RUN      ] Desk.Opens
[       OK ] Desk.Opens (1500 ms)
--- FAIL: TestLend (2.25s)
FAIL\tpkg\t2.3s
1/1 Test #1: shelf ......   Passed    3.50 sec
100% tests passed out of 1
=== test session starts ===
a.py::test_due PASSED
=== slowest 1 durations ===
4.75s call     a.py::test_due
=== 1 passed in 5s ===
""")
    cidash.ingest("logs")
    assert cidash.rows("SELECT name, duration_s FROM results ORDER BY 2") == [
        ("Opens", 1.5), ("TestLend", 2.25), ("shelf", 3.5), ("test_due", 4.75)]


def test_a_long_message_keeps_its_start_and_its_end(cidash):
    text = "=== RUN   TestLoud\nfirst\n" + "noise\n" * 200_000 + "last\n--- FAIL: TestLoud (1s)\n"
    ((*_, message),) = read_jobs(cidash, {"job": text})["job"][1]
    assert message.startswith("first\n") and message.endswith("\nlast") and len(message) < 10_000
