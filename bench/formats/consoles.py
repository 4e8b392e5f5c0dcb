"""Test runners' console output. Nearly every line is a result, which is the worst case."""

from .cases import MESSAGE, Case, Format


def lit(case: Case) -> str:
    return (f"{case.pick('PASS', 'FAIL')}: Halyard :: {case.suite}/{case.name}.cpp "
            f"({case.number + 1} of 999999)")


def ctest(case: Case) -> str:
    number, name = case.number + 1, f"{case.suite}.{case.name}"
    return (f"        Start {number}: {name}\n{number}/999999 Test #{number}: {name} ............"
            f"{case.pick('   Passed', '***Failed')}    {case.seconds:.2f} sec")


def gtest(case: Case) -> str:
    name = f"{case.suite.replace('.', '')}.{case.name}"
    return (f"[ RUN      ] {name}\n{case.pick('[       OK ]', MESSAGE + '[  FAILED  ]')} {name} "
            f"({case.seconds * 1000:.0f} ms)")


def pytest(case: Case) -> str:
    return (f"tests/{case.suite.replace('.', '/')}.py::test_{case.name} "
            f"{case.pick('PASSED', 'FAILED')} [ 50%]")


def go(case: Case) -> str:
    return (f"=== RUN   Test{case.name}\n{case.pick('--- PASS', MESSAGE + '--- FAIL')}: "
            f"Test{case.name} ({case.seconds:.2f}s)")


def gotestsum(case: Case) -> str:
    return (f"=== {case.pick('SKIP', 'FAIL')}: {case.suite} Test{case.name} (0.00s)\n"
            "    solver_test.go:88: needs a GPU\n")


def cargo(case: Case) -> str:
    return f"test {case.suite.replace('.', '::')}::{case.name} ... {case.pick('ok', 'FAILED')}"


def nextest(case: Case) -> str:
    return (f"        {case.pick('PASS', 'FAIL')} [   {case.seconds:.3f}s] halyard "
            f"{case.suite.replace('.', '::')}::{case.name}")


def meson(case: Case) -> str:
    return (f"{case.number + 1}/999999 halyard:{case.suite} / {case.name}        "
            f"{case.pick('OK  ', 'FAIL')}            {case.seconds:.2f}s")


def automake(case: Case) -> str:
    return f"{case.pick('PASS', 'FAIL')}: {case.suite}/{case.name}.sh"


def surefire(case: Case) -> str:
    name = f"{case.suite}.{case.name}Test"
    return (f"[INFO] Running {name}\n[INFO] Tests run: 9, Failures: {int(case.fails)}, Errors: 0, "
            f"Skipped: 0, Time elapsed: {case.seconds} s -- in {name}")


def catch2(case: Case) -> str:
    return (f"{'-' * 79}\n{case.name}\n{'-' * 79}\nsolver.cpp:88\n{'.' * 79}\n\n"
            f"solver.cpp:89: {case.pick('SKIPPED', 'FAILED')}:\n  needs a GPU\n")


def bazel(case: Case) -> str:
    return (f"//{case.suite.replace('.', '/')}:{case.name}".ljust(73)
            + f"{case.pick('PASSED', 'FAILED')} in {case.seconds:.1f}s")


def chapel(case: Case) -> str:
    name = f"{case.suite}/{case.name}"
    return (f"[test: {name}.chpl]\n[Executing compiler chpl -o {case.name} {case.name}.chpl]\n"
            f"[Success compiling {name}]\n[Executing diff {case.name}.good {case.name}.out.tmp]\n"
            f"[{case.pick('Success', 'Error')} matching program output for {name}]")


FORMATS = {
    "lit": Format("-- Testing: 999999 tests, 2 workers --", lit, "Testing Time: 9.00s"),
    "ctest": Format("Test project /build", ctest, "99% tests passed, 1 tests failed out of COUNT"),
    "gtest": Format("[==========] Running 999999 tests from 9 test suites.", gtest,
                    "[==========] COUNT tests from 9 test suites ran."),
    "pytest": Format("=== test session starts ===", pytest, "=== 1 failed, 1 passed in 9.00s ==="),
    "go": Format("", go, "FAIL\nFAIL\texample.org/halyard\t9.000s"),
    "gotestsum": Format("=== Skipped", gotestsum, "DONE COUNT tests, 1 failure in 9.000s"),
    "cargo": Format("running 999999 tests", cargo, "test result: FAILED. 1 passed; 1 failed;"),
    "nextest": Format("    Starting 999999 tests across 1 binary", nextest,
                      "     Summary [   9.000s] COUNT tests run: 1 passed, 1 failed"),
    "meson": Format("", meson, "Ok: 1\nFail: 1"),
    "automake": Format("make  check-TESTS", automake,
                       "Testsuite summary for halyard 1.0\n# TOTAL: COUNT"),
    "surefire": Format("[INFO]  T E S T S", surefire,
                       "[ERROR] Tests run: COUNT, Failures: 1, Errors: 0, Skipped: 0"),
    "catch2": Format("halyard is a Catch2 v3.5.0 host application.", catch2,
                     "test cases: COUNT | 1 failed"),
    "bazel": Format("", bazel, "Executed COUNT out of COUNT tests: 1 fails locally."),
    "chapel": Format("[Starting Chapel regression tests - 250301.100000]", chapel,
                     "[Summary: #Successes = 1 | #Failures = 1 | #Futures = 0]"),
}
