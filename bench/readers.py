"""Time `cidash ingest` on each format of test report, in processor time."""

import argparse
import json
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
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
    start: str
    case: Callable[[Case], str]
    end: str


def junit(case: Case) -> str:
    return (f'<testcase classname="{case.suite}" name="{case.name}" time="{case.seconds}"'
            + case.pick("/>", f"><failure>{MESSAGE}</failure></testcase>"))


def ctest(case: Case) -> str:
    values = {"Execution Time": case.seconds, "Processors": 1, "Completion Status": "Completed",
              "Command Line": f"/build/tests/{case.name}"}
    return (f'<Test Status="{case.pick("passed", "failed")}"><Name>{case.name}</Name><Results>'
            + "".join(f'<NamedMeasurement type="text/string" name="{name}"><Value>{value}</Value>'
                      "</NamedMeasurement>\n" for name, value in values.items())
            + f'<Measurement><Value>{case.pick("ok", MESSAGE)}</Value></Measurement>'
            "</Results></Test>")


def trx(case: Case) -> str:
    error = f"<Output><ErrorInfo><Message>{MESSAGE}</Message></ErrorInfo></Output>"
    return (f'<UnitTestResult executionId="{case.number:036}" testId="{case.number:036}" '
            f'testName="{case.suite}.{case.name}" computerName="builder" '
            f'duration="00:00:{case.seconds:010.7f}" startTime="2025-03-01T11:00:00.0000000+01:00" '
            f'outcome="{case.pick("Passed", "Failed")}">{case.pick("", error)}</UnitTestResult>')


def dotnet_failure(case: Case) -> str:
    return case.pick("", f"<failure><message>{MESSAGE}</message></failure>")


def nunit(case: Case) -> str:
    return (f'<test-case id="{case.number}" name="{case.name}" fullname="{case.suite}.{case.name}" '
            f'classname="{case.suite}" runstate="Runnable" result="{case.pick("Passed", "Failed")}"'
            f' duration="{case.seconds}" asserts="1">{dotnet_failure(case)}</test-case>')


def xunit(case: Case) -> str:
    return (f'<test name="{case.suite}.{case.name}" type="{case.suite}" method="{case.name}" '
            f'time="{case.seconds}" result="{case.pick("Pass", "Fail")}">'
            f"{dotnet_failure(case)}</test>")


def testng(case: Case) -> str:
    return (f'<test-method status="{case.pick("PASS", "FAIL")}" name="{case.name}" '
            f'signature="{case.name}()[pri:0, instance:{case.suite}@1d6747b]" '
            f'duration-ms="{case.seconds * 1000:.0f}" started-at="2025-03-01T10:00:00Z">'
            + case.pick("", f"<exception><message>{MESSAGE}</message></exception>")
            + "</test-method>")


def ctrf(case: Case) -> str:
    return json.dumps({"name": case.name, "status": case.pick("passed", "failed"),
                       "duration": round(case.seconds * 1000), "suite": case.suite,
                       "filePath": f"tests/{case.suite}.spec.js",
                       "message": case.pick("", MESSAGE)}, indent=2) + ","


def lit(case: Case) -> str:
    script = f"Exit Code: 0\n\nCommand Output (stdout):\n--\n# RUN: at line 1\nopt {case.name}\n--"
    return json.dumps({"code": case.pick("PASS", "FAIL"), "elapsed": case.seconds,
                       "name": f"Halyard :: {case.suite}/{case.name}",
                       "output": case.pick(script, MESSAGE)}, indent=2) + ","


def meson(case: Case) -> str:
    return json.dumps({"name": f"halyard:{case.suite} / {case.name}",
                       "stdout": case.pick("", MESSAGE),
                       "result": case.pick("OK", "FAIL"), "starttime": 1740823200.25,
                       "duration": case.seconds, "returncode": int(case.fails),
                       "env": {"MALLOC_PERTURB_": "120", "PATH": "/usr/local/bin:/usr/bin:/bin"},
                       "command": [f"/build/tests/{case.name}"]})


def go(case: Case) -> str:
    events: list[dict[str, object]] = [
        {"Action": "run"}, {"Action": "output", "Output": f"=== RUN   {case.name}\n"},
        {"Action": "output", "Output": case.pick(f"--- PASS: {case.name} (0.00s)\n", MESSAGE)},
        {"Action": case.pick("pass", "fail"), "Elapsed": case.seconds}]
    common = {"Time": "2025-03-01T10:00:00.123456789Z", "Action": "",
              "Package": "example.org/halyard", "Test": case.name}
    return "\n".join(json.dumps(common | event, separators=(",", ":")) for event in events)


def tap(case: Case) -> str:
    return (f"{case.pick('ok', 'not ok')} {case.number + 1} - {case.suite} {case.name}\n"
            f"  ---\n  duration_ms: {case.seconds * 1000:.3f}\n  ...")


FORMATS = {
    "junit": Format("<testsuite>", junit, "</testsuite>"),
    "ctest-xml": Format("<Site><Testing>", ctest, "</Testing></Site>"),
    "trx": Format("<TestRun><Results>", trx, "</Results></TestRun>"),
    "nunit": Format("<test-run>", nunit, "</test-run>"),
    "xunit": Format("<assemblies>", xunit, "</assemblies>"),
    "testng": Format('<testng-results><class name="C">', testng, "</class></testng-results>"),
    "ctrf": Format('{"results": {"tests": [', ctrf, "{}]}}"),
    "lit-json": Format('{"__version__": [20], "tests": [', lit, "{}]}"),
    "meson-json": Format("", meson, ""),
    "go-json": Format("", go, '{"Action":"fail","Package":"example.org/halyard"}'),
    "tap": Format("", tap, "1..COUNT"),
}


def report(form: Format, count: int) -> str:
    cases = (Case(i, f"Halyard.Solvers.Suite{i // TESTS_PER_SUITE}", f"ConvergesOnMatrix{i}",
                  i * 7919 % 2000 / 1000, i % FAILING_ONE_IN == 0) for i in range(count))
    end = form.end.replace("COUNT", str(count))
    return "\n".join([form.start, *map(form.case, cases), end, ""])


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_ingest(program: Path, text: str, copies: int) -> float:
    """The least processor time of three, for that many nights of this report."""
    with tempfile.TemporaryDirectory() as folder:
        for night in range(copies):
            path = Path(folder, "logs", str(night + 1), "report")
            path.parent.mkdir(parents=True)
            path.write_text(text)
        times = []
        for attempt in range(3):
            before = processor_seconds()
            subprocess.run([program, "ingest", "--strict", "--db", f"{attempt}.db", "logs"],
                           cwd=folder, check=True, capture_output=True)
            times.append(processor_seconds() - before)
        return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cidash", type=Path, help="the program")
    parser.add_argument("formats", nargs="*", default=FORMATS, help=", ".join(FORMATS))
    options = parser.parse_args()
    program = options.cidash.resolve()
    print("| Format | 100 tests, ms | 5,000 tests × 50 nights, MB/s | 200,000 tests, MB/s |")
    print("|---|--:|--:|--:|")
    for name in options.formats:
        small, usual, large = (report(FORMATS[name], count) for count in (100, 5000, 200_000))
        print(f"| {name} | {1000 * time_ingest(program, small, 1):.0f} "
              f"| {50 * len(usual) / 1e6 / time_ingest(program, usual, 50):.0f} "
              f"| {len(large) / 1e6 / time_ingest(program, large, 1):.0f} |", flush=True)


if __name__ == "__main__":
    main()
