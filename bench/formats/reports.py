"""Test reports."""

import json

from .cases import MESSAGE, Case, Format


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


def jest(case: Case) -> str:
    return json.dumps({"ancestorTitles": [case.suite], "duration": round(case.seconds * 1000),
                       "failureMessages": [MESSAGE] if case.fails else [], "invocations": 1,
                       "fullName": f"{case.suite} {case.name}", "location": None,
                       "status": case.pick("passed", "failed"), "title": case.name}) + ","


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
    "jest-json": Format('{"numTotalTests": 0, "testResults": [{"assertionResults": [', jest,
                        '{}], "name": "/builds/team/halyard/src/solver.test.js"}]}'),
    "lit-json": Format('{"__version__": [20], "tests": [', lit, "{}]}"),
    "meson-json": Format("", meson, ""),
    "go-json": Format("", go, '{"Action":"fail","Package":"example.org/halyard"}'),
    "tap": Format("", tap, "1..COUNT"),
}
