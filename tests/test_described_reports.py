"""What the descriptions of reports make of runs that went wrong, and a project's own reports."""

import json
import re

import pytest

from conftest import FIXTURES

OUTSIDE = "(outside any test)"


def ingest(cidash, content, name="report.json"):
    cidash.ingest(cidash.write(name, content))


def outcome(cidash):
    """The job's status, and what its source or a failure outside the tests says of it."""
    said = cidash.column(f"SELECT message FROM results WHERE name = '{OUTSIDE}' "
                         "UNION ALL SELECT message FROM sources")
    return cidash.value("SELECT status FROM jobs"), " ".join(filter(None, said))


def jest(file="/src/shop/test/a.test.js", **fields):
    test = {"ancestorTitles": [], "title": "sums", "status": "passed"}
    return {"numFailedTests": 0, "numTotalTests": 1, "success": True, "testResults": [
        {"assertionResults": [test], "name": file, "status": "passed"}]} | fields


def playwright(status="expected", expected="passed", results=("passed",), **fields):
    test = {"expectedStatus": expected, "results": [{"status": one} for one in results],
            "status": status}
    return {"config": {"rootDir": "/e2e"}, "suites": [
        {"title": "a.spec.ts", "specs": [{"title": "sums", "tests": [test]}]}]} | fields


def pytest_json(**fields):
    return {"exitcode": 0, "summary": {"total": 1},
            "tests": [{"nodeid": "a.py::test_sums", "outcome": "passed"}]} | fields


def rspec(errors):
    return {"messages": ["cannot load stock"],
            "examples": [{"full_description": "sums", "status": "passed"}],
            "summary": {"example_count": 1, "errors_outside_of_examples_count": errors}}


def cucumber(*elements):
    return [{"keyword": "Feature", "name": "Basket", "elements": list(elements)}]


def element(kind, *statuses, **fields):
    return {"type": kind, "name": "sums",
            "steps": [{"result": {"status": status}} for status in statuses]} | fields


def newman(*executions, **fields):
    return {"run": {"stats": {"assertions": {"total": 1}}, "executions": [
        {"cursor": {"ref": ref}, "item": {"name": "Get"}, "assertions": [{"assertion": "sums"}]}
        for ref in executions]} | fields}


def dart(*events):
    start = [{"protocolVersion": "0.1.1", "runnerVersion": None, "type": "start"},
             {"test": {"id": 1, "name": "sums", "groupIDs": [2]}, "type": "testStart"},
             {"testID": 1, "result": "success", "type": "testDone"}]
    return "Resolving dependencies...\n" + "".join(f"{json.dumps(e)}\n" for e in [*start, *events])


RUNS = {
    "jest": (jest(), "success", ""),
    "jest below its coverage": (jest(success=False), "failure", "no test did"),
    "jest interrupted": (jest(success=False, wasInterrupted=True), "unknown", "interrupted"),
    "jest with tests missing": (jest(numTotalTests=5), "unknown", "counts 5 tests"),
    "jest with a failure missing": (jest(numFailedTests=1), "unknown", "has a failure"),
    "jest under npm": (f"\n> shop test\n\n{json.dumps(jest())}\nDone [1s]\n", "success", ""),
    "two in one file": (json.dumps(jest()) + json.dumps(jest(success=False)), "failure", "no test"),
    "playwright": (playwright(), "success", ""),
    "playwright teardown": (playwright(errors=[{"message": "no db"}]), "failure", "no db"),
    "playwright interrupted": (playwright("skipped", results=["interrupted"]), "unknown",
                               "interrupted"),
    "playwright only listing": (playwright("skipped", results=[]), "unknown", "never ran"),
    "playwright unexpected pass": (playwright("unexpected", "failed"), "failure", ""),
    "pytest": (pytest_json(), "success", ""),
    "pytest interrupted": (pytest_json(exitcode=2), "failure", "exit code 2"),
    "pytest import error": (pytest_json(collectors=[
        {"nodeid": "b.py", "outcome": "failed", "longrepr": "no yaml"}]), "failure", "no yaml"),
    "rspec": (rspec(0), "success", ""),
    "rspec load error": (rspec(1), "failure", "cannot load stock"),
    "cucumber": (cucumber(element("background", "passed"), element("scenario", "passed")),
                 "success", ""),
    "cucumber background": (cucumber(element("background", "failed"),
                                     element("scenario", "skipped")), "failure", ""),
    "cucumber hook": (cucumber(element("scenario", "passed", after=[
        {"result": {"status": "failed"}}])), "failure", ""),
    "newman aborted": (newman("a", error={"message": "timed out"}), "failure", "timed out"),
    "gitlab unread report": ({"total_count": 1, "test_suites": [
        {"suite_error": "bad XML", "test_cases": [{"name": "sums", "status": "success"}]}]},
        "unknown", "bad XML"),
    "dart": (dart({"type": "done", "success": True}), "success", ""),
    "dart killed": (dart(), "unknown", "cut short"),
    "dart closed early": (dart({"type": "done", "success": None}), "unknown", "has a failure"),
    "boost naming no test": ("<TestLog><FatalError>no db</FatalError></TestLog>", "failure",
                             "no db"),
    "boost with only totals": ('<TestResult><TestSuite name="Shop" result="aborted"/></TestResult>',
                               "failure", "aborted"),
    "dejagnu": ("Test run by ci on Sat Mar  1 10:00:00 2025\nPASS: a\n# of expected passes\t1\n",
                "success", ""),
    "dejagnu script error": (
        "Test run by ci on Sat Mar  1 10:00:00 2025\nPASS: a\nERROR: tcl error sourcing b.exp.\n"
        "# of expected passes\t1\n", "unknown", "Tcl error"),
}


@pytest.mark.parametrize("run", RUNS)
def test_only_a_whole_run_is_a_success(cidash, run):
    content, status, cause = RUNS[run]
    ingest(cidash, content)
    found, said = outcome(cidash)
    assert found == status
    assert cause in said if cause else not said


def test_newman_counts_a_request_once_however_many_it_sends(cidash):
    ingest(cidash, newman("first", "first", "second"))
    assert cidash.value("SELECT tests_passed FROM jobs") == 2


@pytest.mark.parametrize("file, suite", [
    ("/home/runner/work/shop/shop/web/a.test.js", "web/a.test.js"),
    ("D:\\a\\shop\\shop\\src\\a.test.js", "src/a.test.js"),
    ("/builds/team/shop/a.test.js", "a.test.js"),
    ("/Users/user/src/shop/packages/till/src/a.test.js", "packages/till/src/a.test.js"),
    ("/var/lib/jenkins/workspace/shop@2/test/a.test.js", "test/a.test.js"),
    ("/opt/8f3a/a.test.js", "a.test.js"),
])
def test_a_suite_does_not_depend_on_where_the_project_lay(cidash, file, suite):
    ingest(cidash, jest(file))
    assert cidash.value("SELECT suite FROM results") == suite


@pytest.mark.parametrize("fixture, name, file, line", [
    ("jest.json", "basket > sums", "/builds/team/shop/test/basket.test.js", 3),
    ("playwright.json", "[webkit] pays by card", "basket.spec.js", 8),
    ("mochawesome.json", "sums", "/builds/team/shop/spec/basket.js", None),
    ("rspec.json", "Basket sums", "spec/basket_spec.rb", 2),
    ("pytest.json", "test_total", "test_shop.py", 3),
    ("cucumber.json", "discounts", "features/basket.feature", 6),
    ("googletest.json", "Sums", "basket_test.cc", 2),
    ("junit-googletest.xml", "Sums", "shop.cc", 2),
    ("boost-log.xml", "sums", "shop.cpp", 6),
    ("dart.jsonl", "closes", "test/basket_test.dart", 18),
    ("robot7.xml", "Discounts", "/src/shop/basket.robot", 5),
])
def test_file_and_line(cidash, fixture, name, file, line):
    cidash.ingest(FIXTURES / "reports" / fixture)
    assert cidash.rows(f"SELECT file, line FROM results WHERE name = '{name}'") == [(file, line)]


def describe(cidash, lines):
    cidash.write("cidash.ini", "[format rig]\n" + "".join(f"{line}\n" for line in lines))


RIG = ["tests = checks", "name = id", "status = verdict", "passed = OK", "failed = BAD"]


def test_what_is_passed_over_may_hold_any_text(cidash):
    texts = ["x" * length + sign for length in range(17)
             for sign in ["]", "}", "[{", '"', '"]', "\\", "\\\\]", "#", "|"]]
    unread = [{"#" + text: [text, "#"]} for text in texts]
    ingest(cidash, json.dumps({"coverageMap": unread} | jest()))
    assert outcome(cidash) == ("success", "")
    assert cidash.column("SELECT name FROM results") == ["sums"]


def test_a_projects_own_json(cidash):
    describe(cidash, [*RIG, 'suite = "{../board} > {group}"', "duration = ms", "unit = ms",
                      "message = why/text", "total = count"])
    ingest(cidash, {"checks": [
        {"group": "power", "id": "boots", "verdict": "ok", "ms": 120},
        {"group": "power", "id": "sleeps", "verdict": "BAD", "why": {"text": "drew 40 µA"}}],
        "board": "rev-c", "count": 2})
    assert sorted(cidash.rows("SELECT suite, name, status, duration_s, message FROM results")) == [
        ("rev-c > power", "boots", "passed", 0.12, None),
        ("rev-c > power", "sleeps", "failed", None, "drew 40 µA")]
    assert cidash.rows("SELECT format, status FROM sources") == [("rig", "ok")]


@pytest.mark.parametrize("lines, content", [
    (["tests = checks/*", "name = $key", "status = .", "passed = true", "failed = false"],
     {"checks": {"boots": True, "sleeps": False}}),
    (["tests = .", *RIG[1:]],
     '{"board": "c"}\n{"id": "boots", "verdict": "OK"}\nnoise\n{"id": "sleeps", "verdict": "BAD"}'),
    (["tests = groups*/checks[!off]", "name = Test id", 'status = "failed" if .[exit\\.code!=0]',
      'status = "passed"'],
     {"checks": [{"Test id": "boots", "exit.code": 0}, {"Test id": "hums", "off": 1}],
      "groups": [{"groups": [{"checks": [{"Test id": "sleeps", "exit.code": 3}]}]}]}),
    (["root = rig", "tests = check", *RIG[1:]],
     '<rig><check id="boots" verdict="OK"/>'
     '<check><id>sleeps</id><verdict>BAD</verdict></check></rig>'),
], ids=["keyed by name", "lines", "nested", "XML"])
def test_shapes_of_own_reports(cidash, lines, content):
    describe(cidash, lines)
    ingest(cidash, content)
    assert cidash.rows("SELECT name, verdict FROM results ORDER BY 1") == [
        ("boots", "pass"), ("sleeps", "fail")]


def test_an_own_format_leaves_other_json_alone(cidash):
    describe(cidash, RIG)
    ingest(cidash, jest())
    assert cidash.value("SELECT format FROM sources") == "jest-json"


def test_a_careless_description_gives_up(cidash):
    describe(cidash, [*RIG, "suite = ../checks/../checks/../checks/group"])
    ingest(cidash, {"checks": [{"id": str(n), "verdict": "OK"} for n in range(500)]})
    status, said = outcome(cidash)
    assert status == "unknown" and "too slow" in said


@pytest.mark.parametrize("line, cause", [
    ("titel = id", "no such key"), ("message = why.text", 'write "why/"'),
    ("suite = groups[0]", "needs no brackets"), ("suite = a[b=c", 'expected "]"'),
    ('suite = "{board', "brace is never closed"), ('suite = "a', "quote is never closed"),
    ("file = a/", "expected a name"), ("unit = minutes", "none of s, ms"),
    ("naming = mine", "none of dotnet"), ("root = (", "root: "),
])
def test_a_mistake_gets_its_line_and_cause(cidash, line, cause):
    describe(cidash, [*RIG, line])
    said = cidash.ingest(cidash.write("report.json", {}), status=None).stderr
    assert re.search(rf"cidash\.ini:7: .*{re.escape(cause)}", said), said


def test_a_missing_key_is_named(cidash):
    describe(cidash, RIG[:2])
    said = cidash.ingest(cidash.write("report.json", {}), status=None).stderr
    assert 'cidash.ini:2: a line "status = ..." is missing' in said
