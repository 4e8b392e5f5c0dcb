"""How a job comes out, given all the files in its folder."""

import json

import pytest
from archives import RUN_ID, jobs, jobs_json, report, run_json, zipped

GREEN, RED = report("opens closes seeks"), report(failed="seeks")
REPEATED = RED.replace("</testsuite>", '<testcase classname="io" name="seeks"/></testsuite>')
MAVEN = """[INFO] Running acme.IoTest
[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 2 s <<< FAILURE! \
-- in acme.IoTest
[ERROR] acme.IoTest.seeks -- Time elapsed: 1.5 s <<< FAILURE!
it broke
[INFO] Running acme.NetTest
[INFO] Tests run: 40, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 2 s -- in acme.NetTest
[INFO] Results:
[ERROR] Tests run: 43, Failures: 1, Errors: 0, Skipped: 0
[INFO] BUILD FAILURE
"""


def ingest(cidash, files, folder="logs/7/linux"):
    for name, content in files.items():
        cidash.write(f"{folder}/{name}", content)
    cidash.ingest("logs")


@pytest.mark.parametrize("ending, status", [
    ("./run.sh: line 4:  71 Segmentation fault      ./soak", "failure"),
    ("==9==ERROR: AddressSanitizer: stack-overflow\nCleaning up", "failure"),
    ("12 checks passed, 2 failed, 14 total\nUploading", "failure"),
    ("Traceback (most recent call last):\nKeyError: 'user'", "failure"),
    ("./run.sh: line 9: cmake: command not found", "failure"),
    ("Aborted (core dumped)\nBUILD SUCCESSFUL in 2s", "unknown"),
    ("Total: 9, Passed: 8, Failed: 1\nBuild succeeded.", "unknown"),
    ("Total: 9, Passed: 9, Failed: 0\nUploading", "success"),
    ("Passed: 9 Failed: 0\nUploading", "success"),
    ("Checks: 1 failed, 8 passed, 9 total\nUploading", "failure"),
    ("error: retrying the download\nDone", "success"),
    ("checking that a Segmentation fault is caught... yes", "success"),
    ("2 failed downloads were repeated", "success"),
])
def test_a_log_beside_a_green_report(cidash, ending, status):
    ingest(cidash, {"junit.xml": GREEN, "build.log": f"Starting\n{ending}\n"})
    assert jobs(cidash) == [("linux", status, 3, 0)]
    assert ("build.log" in cidash.value("SELECT status_reason FROM jobs")) == (status != "success")


@pytest.mark.parametrize("name, content", [
    ("server.log", "Listening\nERROR: the client hung up\n"), ("stderr.log", ""),
    ("settings.xml", "<settings/>"), ("coverage/coverage.xml", "<cover"),
    ("shot.png", b"\x89PNG\0"),
    ("../screenshots/console.log", "clicked\n"), ("../notes.txt", "hello\n"),
    ("../../notes.txt", "hello\n"), ("../../index.json", "{"),
])
def test_clutter_decides_nothing(cidash, name, content):
    ingest(cidash, {"junit.xml": GREEN, name: content})
    assert cidash.rows("SELECT r.status, j.name, j.status FROM runs r, jobs j") == [
        ("success", "linux", "success")]


@pytest.mark.parametrize("files, reason", [
    ({"junit.xml": "<testsuites/>"}, "holds no tests"),
    ({"junit.xml": GREEN.replace('time="0.25"/>', "><skipped/></testcase>")}, "were skipped"),
    ({"checks.xml": "<checks/>"}, "no format that cidash knows"),
    ({"build.log": ""}, "does not show how the job ended"),
    ({"junit.xml": GREEN, "more.xml": "<Error><Code>NoSuchKey</Code></Error>"},
     "could not be read"),
])
def test_a_job_without_evidence_is_unknown(cidash, files, reason):
    cidash.write("logs/7/windows/r.xml", GREEN)
    ingest(cidash, files)
    status, said = cidash.rows("SELECT status, status_reason FROM jobs WHERE name = 'linux'")[0]
    assert status == "unknown" and reason in said


def test_a_runners_own_folders_beside_its_report_are_no_jobs(cidash):
    ingest(cidash, {"junit.xml": GREEN, "state/args.json": "{}", "1-opens/debug.log": "Opening\n"},
           "logs/7")
    assert jobs(cidash) == [("junit", "success", 3, 0)]


def test_a_file_that_was_a_report_is_no_clutter(cidash):
    cidash.write("logs/6/linux/lint.tap", "1..1\nnot ok 1 style\n")
    ingest(cidash, {"junit.xml": GREEN, "lint.tap": "junk"})
    assert cidash.column("SELECT status FROM runs ORDER BY number") == ["failure", "unknown"]


@pytest.mark.parametrize("name, content, status", [
    ("result", "success\n", "success"), ("status.txt", "FAILED", "failure"),
    ("exit_code", "0\n", "success"), ("exit-code.txt", "137\n", "failure"),
    ("finished.json", '{"passed": false, "result": "FAILURE"}', "failure")])
def test_a_file_may_hold_just_the_outcome(cidash, name, content, status):
    ingest(cidash, {"output.log": "Cloning\n", name: content})
    assert jobs(cidash) == [("linux", status, None, None)]


@pytest.mark.parametrize("files, result", [
    ({"junit.xml": RED, "junit-rerun.xml": report("seeks")}, ("success", 3, 0, 1)),
    ({"first.xml": RED, "second.xml": report("seeks")}, ("success", 3, 0, 1)),
    ({"attempt-1/r.xml": RED, "attempt-2/r.xml": GREEN}, ("success", 3, 0, 1)),
    ({"test.xml": GREEN, "test_attempts/attempt_1.xml": RED}, ("success", 3, 0, 1)),
    ({"junit.xml": RED, "junit-rerun.xml": report("", "seeks")}, ("failure", 2, 1, 1)),
    ({"junit.xml": REPEATED, "build.log": "BUILD SUCCESSFUL in 2s\n"}, ("success", 3, 0, 1)),
    ({"junit.xml": REPEATED}, ("failure", 3, 1, 0)),
    ({"run_report.xml": RED, "run_suite_report.xml": RED}, ("failure", 2, 1, 0)),
    ({"TEST-io.xml": RED.replace("io", "acme.IoTest"), "output.log": MAVEN}, ("failure", 42, 1, 0)),
    ({"TEST-io.xml": GREEN.replace("io", "acme.IoTest"), "output.log": MAVEN},
     ("failure", 42, 1, 0)),
])
def test_several_accounts_of_one_job(cidash, files, result):
    ingest(cidash, files)
    assert cidash.rows("SELECT status, tests_passed, tests_failed, "
                       "(SELECT sum(retries) FROM results) FROM jobs") == [result]


@pytest.mark.parametrize("second, failed", [
    (report("reads"), ["seeks"]), (report("reads seeks"), []),
    (report("reads seeks").replace('"seeks" time="0.25"/>', '"seeks"><skipped/></testcase>'),
     ["seeks"]),
])
def test_an_overwritten_report_keeps_the_failures_that_nothing_answers(cidash, second, failed):
    for content in (report(failed="reads seeks"), second):
        ingest(cidash, {"junit.xml": content})
    assert cidash.column("SELECT name FROM failures") == failed
    assert cidash.value("SELECT count(*) FROM results") == 4


def test_files_join_the_listed_jobs_and_make_no_others(cidash):
    listed = jobs_json("lint", "unit (a)", "unit (b)")
    listed["jobs"][2]["conclusion"] = "failure"
    ingest(cidash, {"jobs.json": listed, "unit/gcc.xml": RED, "unit/clang.xml": GREEN[:-1],
                    "pods/web.log": "Listening\n", "build.log": "make: *** [all] Error 1\n"},
           "logs/r")
    assert cidash.column("SELECT j.name FROM failures JOIN jobs j ON j.id = job_id") == ["unit (b)"]
    assert cidash.column("SELECT name FROM jobs ORDER BY 1") == ["lint", "unit (a)", "unit (b)"]


def test_the_services_word_stands(cidash):
    ingest(cidash, {"jobs.json": jobs_json("unit"), "unit/junit.xml": RED}, "logs/r")
    assert cidash.rows("SELECT status, status_reason FROM jobs") == [
        ("success", "The service says that it succeeded, although 1 test failed.")]


def test_a_folder_may_start_with_a_dot(cidash):
    for folder in (".NET 8", ".git", ".cache"):
        cidash.write(f"logs/7/{folder}/junit.xml", RED)
    cidash.ingest("logs")
    assert cidash.column("SELECT name FROM jobs") == [".NET 8"]


def test_an_artifact_cannot_speak_for_the_service(cidash):
    folder = f"logs/CI/{RUN_ID}-1"
    cidash.write(f"{folder}/run.json", json.dumps(run_json(conclusion="failure")))
    cidash.write(f"{folder}/artifacts/results.zip", zipped({
        "junit.xml": RED,
        "later.json": json.dumps(run_json(updated_at="2024-05-09T00:00:00Z")),
        "other.json": json.dumps(run_json(RUN_ID + 1, day=2))}))
    cidash.ingest("logs")
    assert cidash.column("SELECT status FROM runs") == ["failure"]
    assert cidash.value("SELECT count(*) FROM results WHERE verdict = 'fail'") == 1
