"""Which run and job a file belongs to, and how files about one job merge."""

import pytest
from archives import RUN_ID, job_json, job_log, jobs, jobs_json, report, run_json, zipped

PYTEST_CONSOLE = ["============ test session starts ============",
                  "test_io.py::test_reads PASSED [ 50%]", "test_io.py::test_writes FAILED [100%]",
                  "====== 1 failed, 1 passed in 0.12s ======"]
GO_CONSOLE = ["=== RUN   TestDial", "--- PASS: TestDial (0.00s)", "PASS", "ok  \tnet/dial\t0.01s"]


def test_one_failure_in_twelve_jobs_is_exactly_that(cidash):
    for index in range(12):
        content = report("opens", "closes") if index == 7 else report()
        cidash.write(f"results/cell{index}/junit.xml", content)
    cidash.ingest("results")
    assert cidash.rows("SELECT status, count(*) FROM jobs GROUP BY 1") == [
        ("failure", 1), ("success", 11)]
    assert cidash.rows("SELECT j.name, r.name FROM results r JOIN jobs j ON j.id = job_id "
                       "WHERE verdict = 'fail'") == [("cell7", "closes")]
    assert cidash.column("SELECT status FROM runs") == ["failure"]


@pytest.mark.parametrize("path, run, job", [
    ("2024-05-01/linux/junit.xml", (None, None, None, "2024-05-01T00:00:00Z"), "linux"),
    ("nightly/2024/05/01/linux.xml", ("nightly", None, None, "2024-05-01T00:00:00Z"), "linux"),
    ("2024/2024-05-01/linux.xml", (None, None, None, "2024-05-01T00:00:00Z"), "linux"),
    ("20240501T0230/linux.xml", (None, None, None, "2024-05-01T02:30:00Z"), "linux"),
    ("gpu/cuda/run-42/a100/out/r.xml", ("gpu/cuda", 42, None, None), "a100"),
    ("jobs/engine/builds/7/junit.xml", ("engine", 7, None, None), "junit"),
    ("CI/3f2a9c1/ubuntu-22.04/r.xml", ("CI", None, "3f2a9c1", None), "ubuntu-22.04"),
    ("CI/linux-2024-05-01.xml", ("CI", None, None, "2024-05-01T00:00:00Z"), "linux"),
    ("01-02-2024/linux.xml", (None, None, None, None), "linux"),
    ("9/test-results/linux/junit.xml", (None, 9, None, None), "linux"),
])
def test_the_path_names_run_and_job(cidash, path, run, job):
    cidash.write(f"logs/{path}", report())
    cidash.ingest("logs")
    assert cidash.rows("SELECT workflow, number, commit_sha, started_at FROM runs") == [run]
    assert cidash.column("SELECT name FROM jobs") == [job]


def test_a_folder_and_its_parent_agree(cidash):
    cidash.write("logs/CI/2024-05-01/linux.xml", report())
    for path in ("logs/CI/2024-05-01", "logs", "logs/CI/2024-05-01/linux.xml", "."):
        cidash.ingest(path)
    assert cidash.rows("SELECT workflow, tests_passed FROM runs r JOIN jobs ON run_id = r.id") == [
        ("CI", 2)]


def test_identical_reports_of_two_nights_both_count(cidash):
    for day in (1, 2):
        cidash.write(f"logs/2024-05-0{day}/junit.xml", report())
    cidash.ingest("logs")
    assert cidash.rows("SELECT count(*), count(DISTINCT series) FROM jobs") == [(2, 1)]


def test_options_beat_the_file_and_the_path(cidash):
    cidash.write("logs/2024-05-01/1_build.txt", job_log("build"))
    cidash.ingest("--workflow", "W", "--run", 5, "--job", "J", "--commit", "abc", "--branch", "b",
                  "logs")
    assert cidash.rows("SELECT workflow, number, commit_sha, branch, name FROM runs r "
                       "JOIN jobs ON run_id = r.id") == [("W", 5, "abc", "b", "J")]


def test_the_run_option_may_be_the_services_id(cidash):
    cidash.ingest("--run", RUN_ID, "--job", "lint", cidash.write("junit.xml", report()))
    cidash.ingest(cidash.write("a/run.json", run_json()),
                  cidash.write("a/j.json", jobs_json("lint")))
    assert cidash.rows("SELECT workflow, tests_passed FROM runs r JOIN jobs ON run_id = r.id") == [
        ("CI", 2)]


def test_a_layout_places_files_that_are_already_stored(cidash):
    for run in ("alpha", "beta"):
        cidash.write(f"logs/linux/{run}/nightly/junit.xml", report())
    cidash.ingest("logs")
    cidash.write("cidash.ini", "layout = {job}/{run}/{workflow}\n")
    assert cidash.rows("SELECT workflow, label, name FROM runs r JOIN jobs ON run_id = r.id "
                       "ORDER BY 2") == [
        ("nightly", "alpha", "linux"), ("nightly", "beta", "linux")]


def test_a_description_takes_the_files_that_came_before_it(cidash):
    cidash.ingest(cidash.write("logs/latest/test (3.11)/junit.xml", report()))
    cidash.write("logs/latest/run.json", run_json())
    cidash.write("logs/latest/jobs.json", jobs_json("test (3.11)", "test (3.1)"))
    cidash.ingest("logs")
    assert cidash.value("SELECT count(*) FROM runs") == 1
    assert jobs(cidash) == [("test (3.1)", "success", None, None), ("test (3.11)", "success", 2, 0)]


def test_a_folder_that_is_overwritten_each_night(cidash):
    for night, failed in enumerate(["", "seeks", "seeks tells"]):
        cidash.write("logs/latest/run.json", run_json(RUN_ID + night, day=night + 1))
        cidash.write("logs/latest/linux/junit.xml", report(failed=failed))
        cidash.ingest("logs")
    assert cidash.rows("SELECT number, tests_failed FROM runs r JOIN jobs ON run_id = r.id "
                       "ORDER BY 1") == [(1, 0), (2, 1), (3, 2)]


def test_unplaced_files_make_a_run_for_each_batch(cidash):
    for content in (report(), report(), report(failed="seeks")):
        cidash.ingest(cidash.write("junit.xml", content))
    assert jobs(cidash) == [("junit", "failure", 2, 1), ("junit", "success", 2, 0)]
    assert cidash.value("SELECT count(*) FROM runs") == 2


def test_an_overwritten_report_replaces_its_own_tests_only(cidash):
    for content, counts in [(report("opens", "closes"), (1, 1)), (report(), (2, 0)),
                            (report("opens", "closes"), (1, 1)),
                            (report("dials", suite="net"), (2, 1))]:
        cidash.ingest(cidash.write("logs/7/linux/junit.xml", content))
        assert cidash.rows("SELECT tests_passed, tests_failed FROM jobs") == [counts]


@pytest.mark.parametrize("files, names", [
    (["linux.xml", "windows.xml"], ["linux", "windows"]),
    (["reports/linux/r.xml", "reports/windows/r.xml"], ["linux", "windows"]),
    (["unit/gcc.xml", "unit/clang.xml"], ["unit / clang", "unit / gcc"]),
    (["linux/r.xml", "linux-arm/r.xml"], ["linux", "linux-arm"]),
    (["linux/r.xml", "windows.xml"], ["linux", "windows"]),
])
def test_files_that_repeat_tests_are_different_jobs(cidash, files, names):
    for file in files:
        cidash.write(f"logs/7/{file}", report())
    cidash.ingest("logs")
    assert jobs(cidash) == [(name, "success", 2, 0) for name in names]


def test_inputs_of_one_name_stay_apart(cidash):
    cidash.ingest(*(cidash.write(f"out/{os}/junit.xml", report()) for os in ("linux", "windows")))
    assert jobs(cidash) == [("linux", "success", 2, 0), ("windows", "success", 2, 0)]


def test_files_with_other_tests_are_one_job(cidash):
    for suite in ("io", "net", "ui"):
        cidash.write(f"logs/7/linux/surefire-reports/TEST-{suite}.xml", report(suite=suite))
    cidash.ingest("logs")
    assert jobs(cidash) == [("linux", "success", 6, 0)]


LONG = "build (" + ", ".join(f"-DOPTION_NUMBER_{index}=ON" for index in range(5))


@pytest.mark.parametrize("artifact, job", [
    ("test-results-ubuntu-22.04-gcc", "test (ubuntu-22.04, gcc)"),
    ("junit-windows", "test (windows-2022, msvc)"),
    ("backend  unit", "backend / unit"),
    (LONG[:90], LONG[:97] + "..."),
    (f"anything~{RUN_ID * 100 + 1}", "test (ubuntu-22.04, clang)"),
    ("junit-ubuntu-22.04", "junit-ubuntu-22.04"),
])
def test_an_artifact_finds_its_job_or_stays_apart(cidash, artifact, job):
    cidash.write("logs/r/jobs.json", jobs_json(
        "test (ubuntu-22.04, gcc)", "test (ubuntu-22.04, clang)", "test (windows-2022, msvc)",
        "backend / unit", LONG[:97] + "..."))
    cidash.write(f"logs/r/artifacts/{artifact}.zip", zipped({"out/junit.xml": report()}))
    cidash.ingest("logs")
    assert cidash.column("SELECT name FROM jobs WHERE tests_passed") == [job]


def test_logs_of_jobs_with_one_name_are_told_apart_by_time(cidash):
    cidash.write("logs/r/jobs.json", {"total_count": 2, "jobs": [
        job_json("build", 1), job_json("build", 2, started_at="2024-05-01T02:10:50Z")]})
    cidash.write("logs/r/0_build.txt", job_log("build", "##[warning]late", start="02:10:51"))
    cidash.ingest("logs")
    assert cidash.rows("SELECT service_id, message FROM jobs LEFT JOIN annotations ON job_id = id "
                       "ORDER BY 1") == [("1", None), ("2", "late")]


def test_a_report_beats_the_console_but_other_runners_count(cidash):
    cidash.write("logs/7/linux/job.log", job_log("linux", *PYTEST_CONSOLE, *GO_CONSOLE))
    cidash.write("logs/7/linux/junit.xml",
                 report("test_reads", "test_writes", "test_io", "from the report"))
    cidash.ingest("logs")
    assert cidash.rows("SELECT name, message FROM results ORDER BY 1") == [
        ("TestDial", None), ("test_reads", None), ("test_writes", "from the report")]
    assert jobs(cidash) == [("linux", "failure", 2, 1)]


def test_a_log_that_comes_twice_counts_once(cidash):
    log = job_log("linux", *GO_CONSOLE, "##[warning]slow disk")
    cidash.write("logs/r/jobs.json", jobs_json("linux"))
    cidash.write("logs/r/linux/job.log", log)
    cidash.write("logs/r/logs.zip", zipped({"0_linux.txt": log}))
    cidash.ingest("logs")
    assert jobs(cidash) == [("linux", "success", 1, 0)]
    assert cidash.column("SELECT message FROM annotations") == ["slow disk"]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_completed_record_beats_a_running_one(cidash, order):
    versions = [{"status": "in_progress", "conclusion": None}, {"conclusion": "failure"}]
    for index in order:
        cidash.write("logs/r/run.json", run_json(**versions[index]))
        cidash.write("logs/r/jobs.json", jobs_json("build", **versions[index]))
        cidash.ingest("logs")
    assert cidash.rows("SELECT r.status, j.status FROM runs r, jobs j") == [("failure", "failure")]


def test_files_go_with_the_attempt_whose_jobs_are_listed(cidash):
    cidash.write("logs/r/run.json", run_json(attempt=2))
    cidash.write("logs/r/jobs.json", jobs_json("lint", "unit"))
    cidash.ingest(cidash.write("logs/r/unit/junit.xml", report()).parent.parent)
    assert jobs(cidash) == [("lint", "success", None, None), ("unit", "success", 2, 0)]


def test_a_carried_over_job_stays_in_its_first_attempt(cidash):
    again = {"started_at": "2024-05-02T02:01:00Z", "completed_at": "2024-05-02T02:05:00Z"}
    cidash.ingest(cidash.write("logs/b/jobs.json", {"total_count": 2, "jobs": [
        job_json("lint", 3, attempt=2), job_json("test", 4, attempt=2, **again)]}))
    cidash.ingest(cidash.write("logs/a/jobs.json", jobs_json("lint", "test")))
    assert cidash.rows("SELECT attempt, name FROM runs r JOIN jobs ON run_id = r.id "
                       "ORDER BY 1, 2") == [(1, "lint"), (1, "test"), (2, "test")]


@pytest.mark.parametrize("other, content, job_status", [
    ("linux/more.xml", "", "unknown"),
    ("linux/more.xml", report(suite="net")[:-20], "unknown"),
    ("linux/job.log", job_log("linux", end=False), "unknown"),
    ("windows/junit.xml", "", "success"),
])
def test_a_run_with_a_broken_file_is_no_success(cidash, other, content, job_status):
    cidash.write("logs/7/linux/junit.xml", report())
    cidash.write(f"logs/7/{other}", content)
    cidash.ingest("logs")
    assert cidash.rows("SELECT r.status, j.status FROM runs r, jobs j WHERE name = 'linux'") == [
        ("unknown", job_status)]


def test_markdown_is_a_summary_only_in_a_jobs_folder(cidash):
    cidash.write("logs/README.md", "# About these logs")
    cidash.write("logs/7/linux/junit.xml", report())
    cidash.write("logs/7/linux/summary.md", "All *fine*")
    cidash.ingest("logs")
    assert cidash.rows("SELECT jobs.name, summary FROM job JOIN jobs USING (id)") == [
        ("linux", "All *fine*")]
    assert cidash.value("SELECT count(*) FROM runs") == 1


def test_a_failure_that_returns_unchanged_is_the_newest_run(cidash):
    for content in (report(failed="seeks"), report(), report(failed="seeks")):
        cidash.ingest(cidash.write("junit.xml", content))
    assert "seeks" in cidash.run("digest", "--fail-on", "any", status=3).stdout


def test_standard_input_never_replaces_what_it_gave_before(cidash):
    for text in ("make: *** [all] Error 2\n", "Uploading the logs\n"):
        cidash.ingest("--run", 7, "--job", "linux", "-", input=text)
    assert cidash.column("SELECT status FROM jobs") == ["failure"]


@pytest.mark.parametrize("content, status", [
    (jobs_json("lint"), "success"),
    (jobs_json("lint") | {"total_count": 120}, "unknown"),
    ({"workflow_job": job_json("lint", 1), "sender": {}}, "unknown"),
])
def test_some_of_a_runs_jobs_do_not_make_it_a_success(cidash, content, status):
    cidash.ingest(cidash.write("jobs.json", content))
    assert cidash.rows("SELECT r.status, j.status FROM runs r, jobs j") == [(status, "success")]
