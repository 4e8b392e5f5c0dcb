"""GitHub's raw job logs, log archives and `gh run view --log`."""

import zipfile

import pytest

from service_files import ENVIRONMENT, HEAD, STEPS, fixture, load, stamped

HEADER = ["Current runner version: '2.322.0'", "Complete job name: build"]
SCRIPT = ["##[group]Run make", "make", "shell: /usr/bin/bash -e {0}", "##[endgroup]"]
ACTION = ["##[group]Run acme/setup@v1", "with:", "  version: 3", "##[endgroup]"]
EXIT = "##[error]Process completed with exit code 2."
CANCEL = "##[error]The operation was canceled."
END = "Cleaning up orphan processes"


def test_job_log(cidash):
    load(cidash, "github-job.log")
    assert cidash.rows("SELECT name, status, started_at, ROUND(queued_s), ROUND(duration_s), runner"
                       " FROM jobs") == [
        ("build (gcc, Debug)", "success", "2025-03-04T10:00:07Z", 7, 35, "ubuntu-24.04")]
    assert cidash.rows("SELECT project, event, pull_request, commit_sha FROM runs") == [
        ("acme/engine", "pull_request", 41, HEAD)]
    assert cidash.rows(STEPS) == [
        ("Set up job", "success", 1), ("Run actions/checkout@v4", "success", 2),
        ("Run make check", "success", 31), ("Post job cleanup", "success", 1),
        ("Complete job", "success", 0)]
    assert cidash.rows("SELECT level, message FROM annotations") == [
        ("warning", "The cache is cold\nand will be filled")]
    assert dict(cidash.rows(ENVIRONMENT)) == {
        "runner version": "2.322.0", "os": "Ubuntu 24.04.2 LTS", "image": "ubuntu-24.04",
        "image version": "20250302.1", "actions/checkout": "v4 (d4d4d4d)",
        "C compiler": "GNU 13.3.0"}


def test_checkout_of_another_repository_is_not_the_run(cidash):
    load(cidash, "github-job.log", ("Job defined at", "Job made at"),
         ("repository: acme/engine", "repository: acme/tools"))
    assert cidash.rows("SELECT project, commit_sha FROM runs") == [(None, None)]


def test_excerpt_is_output_and_not_script(cidash):
    load(cidash, "github-job.log",
         ("All checks passed", "lexer.c:3:1: error: expected a type\n" + EXIT))
    excerpt = cidash.value("SELECT excerpt FROM jobs")
    assert "expected a type" in excerpt and "only the script" not in excerpt
    assert cidash.column("SELECT name FROM steps WHERE status = 'failure'") == ["Run make check"]


@pytest.mark.parametrize("lines, status, reason", [
    ([*SCRIPT, "##[error]a problem matcher's line", END], "success", None),
    ([*ACTION, "##[error]WARNING: You are using pip version 21", END], "success", None),
    ([*ACTION, "##[error]Version 3 was not found", END], "failure", None),
    ([*SCRIPT, EXIT], "failure", None),
    ([*SCRIPT, "##[error]No space left on device : '/runner/page.log'", END], "failure", None),
    ([*SCRIPT, "built"], "unknown", None),
    ([*SCRIPT, CANCEL, END], "cancelled", None),
    ([*SCRIPT, EXIT, *SCRIPT, CANCEL, END], "failure", None),
    ([*SCRIPT, EXIT, "##[error]The runner has received a shutdown signal.", CANCEL, END],
     "cancelled", "runner_lost"),
    ([*SCRIPT, "##[error]The action 'Build' has timed out after 5 minutes.", END], "failure", None),
    ([*ACTION, "##[start-action display=a;id=a]", *SCRIPT, EXIT,
      "##[end-action id=a;outcome=failure;conclusion=success;duration_ms=1]", END],
     "success", None),
    ([*SCRIPT[:2], END, *SCRIPT[2:]], "unknown", None),
])
def test_status(cidash, lines, status, reason):
    cidash.ingest(cidash.write("job.log", stamped(*HEADER, *lines)))
    assert cidash.rows("SELECT status, cancel_reason FROM jobs") == [(status, reason)]


def test_tests_are_found_behind_timestamps(cidash):
    cidash.ingest(cidash.write("job.log", stamped(
        *HEADER, *SCRIPT, "=== RUN   TestAdd", "--- FAIL: TestAdd (0.01s)", "FAIL",
        "FAIL\tacme/sum\t0.01s", EXIT, END)))
    assert cidash.rows("SELECT name, verdict FROM results") == [("TestAdd", "fail")]


def test_warnings_do_not_crowd_out_errors(cidash):
    warnings = [f"##[warning]number {i}" for i in range(2000)]
    cidash.ingest(cidash.write("job.log", stamped(*HEADER, *SCRIPT, *warnings, EXIT, END)))
    assert cidash.rows("SELECT level, COUNT(*) FROM annotations GROUP BY 1 ORDER BY 1") == [
        ("error", 1), ("warning", 500)]
    assert "first 500 annotations" in cidash.value("SELECT message FROM sources")


def test_logs_joined_in_one_file(cidash):
    second = fixture("github-job.log", ("gcc, Debug", "clang, Debug"), ("All checks passed", EXIT))
    cidash.ingest(cidash.write("all.log", fixture("github-job.log") + second))
    assert cidash.rows("SELECT name, status FROM jobs ORDER BY name") == [
        ("build (clang, Debug)", "failure"), ("build (gcc, Debug)", "success")]


@pytest.mark.parametrize("with_whole_log", [True, False])
def test_log_archive(cidash, with_whole_log):
    header = [HEADER[0], "Complete job name: linux / test"]
    with zipfile.ZipFile(cidash.folder / "logs.zip", "w") as archive:
        archive.writestr("linux  test/9_Complete job.txt", stamped(END))
        archive.writestr("linux  test/1_Set up job.txt", stamped(*header))
        archive.writestr("linux  test/3_Build it.txt", stamped(*SCRIPT, EXIT))
        archive.writestr("linux  test/system.txt", stamped("Requested labels: ubuntu-24.04"))
        archive.writestr("deploy/system.txt", stamped("Evaluating deploy.if", "Result: false"))
        if with_whole_log:
            archive.writestr("0_linux  test.txt", stamped(*header, *SCRIPT, EXIT, END))
            archive.writestr("1_linux  test (1).txt",
                             stamped("##[section]Starting: Prepare job test"))
    cidash.ingest("logs.zip")
    assert cidash.rows("SELECT name, status FROM jobs ORDER BY name") == [
        ("deploy", "skipped"), ("linux / test", "failure")]
    assert cidash.rows("SELECT number, name, status FROM steps ORDER BY 1") == [
        (1, "Set up job", "success"), (3, "Build it", "failure"), (9, "Complete job", "success")]
    assert cidash.value("SELECT COUNT(*) FROM annotations") == 1


@pytest.mark.parametrize("names", [["x" * 95 + "a", "x" * 95 + "b"], ["test", "test"]])
def test_folders_whose_names_collide_make_no_jobs(cidash, names):
    with zipfile.ZipFile(cidash.folder / "logs.zip", "w") as archive:
        for i, (name, ending) in enumerate(zip(names, [[END], [EXIT, END]])):
            archive.writestr(f"{i}_{name[:90]}.txt",
                             stamped(HEADER[0], f"Complete job name: {name}", *SCRIPT, *ending))
            archive.writestr(f"{name[:90]}{' (1)' * i}/system.txt",
                             stamped("Requested labels: linux"))
    cidash.ingest("logs.zip")
    assert cidash.rows("SELECT name, status FROM jobs ORDER BY status DESC") == [
        (names[0], "success"), (names[1], "failure")]


def test_a_silent_step_in_an_archive_has_no_duration(cidash):
    cidash.write("logs/build/2_Wait.txt", stamped(*SCRIPT))
    cidash.write("logs/build/3_Make.txt", stamped(*SCRIPT, "done"))
    cidash.ingest("logs")
    assert cidash.rows(STEPS) == [("Wait", "success", None), ("Make", "success", 4)]


def view(job, step, *lines):
    return "".join(f"{job}\t{step}\t{line}" for line in
                   ("\ufeff" + stamped(*lines)).splitlines(keepends=True))


def test_gh_run_view(cidash):
    cidash.ingest(cidash.write("view.log", (
        view("lint", "UNKNOWN STEP", HEADER[0], *SCRIPT, END)
        + view("test", "Set up job", HEADER[0])
        + view("test", "Compile", *SCRIPT, "a.c:1:1: ^[[31merror:^[[0m no\ttype", EXIT))))
    assert cidash.rows("SELECT name, status FROM jobs ORDER BY name") == [
        ("lint", "success"), ("test", "failure")]
    assert cidash.column("SELECT name FROM steps WHERE status = 'failure'") == ["Compile"]
    excerpt = cidash.value("SELECT excerpt FROM jobs WHERE name = 'test'")
    assert "a.c:1:1: error: no\ttype" in excerpt


def test_failed_steps_alone_do_not_time_the_job(cidash):
    cidash.ingest(cidash.write("view.log", view("test", "Compile", *SCRIPT, EXIT)))
    assert cidash.rows("SELECT status, started_at, duration_s FROM jobs") == [
        ("failure", None, None)]
