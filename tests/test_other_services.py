"""Jenkins, GitLab, Travis CI, Azure Pipelines and Buildkite."""

import pytest

from service_files import ENVIRONMENT, HEAD, START, STEPS, fixture, load, stamped

JOB = "SELECT status, started_at, ROUND(duration_s), runner FROM jobs"
OUTCOME = "SELECT status, cancel_reason FROM jobs"
FAILED_STEPS = "SELECT name FROM steps WHERE status NOT IN ('success', 'skipped')"
ERROR = "lexer.c:3:1: error: expected a type"


def test_travis(cidash):
    load(cidash, "travis-job.log")
    assert cidash.rows(JOB) == [("success", START, 35, None)]
    assert cidash.rows("SELECT project, branch, commit_sha FROM runs") == [
        ("acme/engine", "main", HEAD)]
    assert cidash.rows(STEPS)[1:] == [("make check", "success", 30), ("./upload.sh", "success", 3)]
    assert dict(cidash.rows(ENVIRONMENT))["os"] == "Ubuntu 20.04.6 LTS"


def test_gitlab_trace(cidash):
    load(cidash, "gitlab-job.log")
    assert cidash.rows(JOB) == [("success", START, 37, "builder-2")]
    assert cidash.rows("SELECT branch, commit_sha FROM runs") == [("main", "a1a1a1a1")]
    assert cidash.rows(STEPS) == [
        ("prepare_executor", "success", 4), ("get_sources", "success", 2),
        ("step_script", "success", 30), ("cleanup_file_variables", "success", 1)]
    assert dict(cidash.rows(ENVIRONMENT)) == {"runner version": "17.9.0", "image": "gcc:14"}


def test_gitlab_trace_with_timestamps(cidash):
    lines = fixture("gitlab-job.log").split("\n")[:-1]
    cidash.ingest(cidash.write("job.log", "".join(
        f"2025-03-04T10:00:00.000000Z 00O {line}\n" for line in lines)))
    assert cidash.rows("SELECT status, runner FROM jobs") == [("success", "builder-2")]
    assert len(cidash.rows(STEPS)) == 4


def test_azure(cidash):
    load(cidash, "azure-job.log")
    assert cidash.rows(JOB) == [("success", START, 26, "Azure Pipelines 4")]
    assert cidash.rows("SELECT name, commit_sha FROM jobs JOIN runs r ON r.id = run_id") == [
        ("Linux gcc", HEAD)]
    assert cidash.rows(STEPS)[2] == ("Build", "success", 20)
    assert dict(cidash.rows(ENVIRONMENT))["image version"] == "20250302.1"


def test_buildkite(cidash):
    load(cidash, "buildkite-job.log")
    assert cidash.rows(JOB) == [("failure", START, 23, None)]
    assert cidash.rows("SELECT project, commit_sha FROM runs") == [("acme/engine", HEAD)]
    assert cidash.rows(STEPS) == [("Preparing working directory", "success", 2),
                                  ("Running commands", "success", 1), ("Build", "failure", 20)]
    assert "unknown type name" in cidash.value("SELECT excerpt FROM jobs")


def test_buildkite_marks_no_success(cidash):
    load(cidash, "buildkite-job.log", ("🚨 Error: ", ""))
    assert cidash.value("SELECT status FROM jobs") == "unknown"


def test_jenkins_console(cidash):
    load(cidash, "jenkins-job.log")
    assert cidash.rows(JOB) == [("success", None, None, "agent-3")]
    assert cidash.rows("SELECT actor, branch, commit_sha FROM runs") == [("builder", "main", HEAD)]
    assert cidash.column("SELECT name FROM steps ORDER BY number") == [
        "Checkout", "Build", "Deploy"]


@pytest.mark.parametrize("name, changes, step", [
    ("travis-job.log", [("Built engine", ERROR), ("exited with 0", "exited with 1")], "make check"),
    ("gitlab-job.log", [("Built engine", ERROR),
                        ("Job succeeded", "ERROR: Job failed: exit code 1")],
     "step_script"),
    ("azure-job.log", [("Built engine", ERROR + "\n##[error]Bash exited with code '2'.")], "Build"),
    ("jenkins-job.log", [("Built engine", ERROR), ("SUCCESS", "FAILURE"),
                         ("+ ./deploy.sh", 'Stage "Deploy" skipped due to earlier failure(s)')],
     "Build"),
])
def test_the_failing_step_is_blamed(cidash, name, changes, step):
    load(cidash, name, *changes)
    assert cidash.rows(OUTCOME) == [("failure", None)]
    assert cidash.column(FAILED_STEPS) == [step]
    excerpt = cidash.value("SELECT excerpt FROM jobs")
    assert ERROR in excerpt and "only the script" not in excerpt


@pytest.mark.parametrize("name, old, new, status, reason", [
    ("travis-job.log", "Done. Your build exited with 0.",
     "The job exceeded the maximum time limit for jobs, and has been terminated.",
     "timed_out", None),
    ("gitlab-job.log", "Job succeeded", "ERROR: Job failed: canceled", "cancelled", None),
    ("gitlab-job.log", "Job succeeded",
     "ERROR: Job failed: execution took longer than 1h0m0s seconds", "timed_out", None),
    ("azure-job.log", "Built engine", "##[error]The operation was canceled.", "cancelled", None),
    ("jenkins-job.log", "Finished: SUCCESS", "Aborted by builder\nFinished: ABORTED",
     "cancelled", "manual"),
    ("jenkins-job.log", "Finished: SUCCESS", "Timeout has been exceeded\nFinished: ABORTED",
     "timed_out", None),
    ("jenkins-job.log", "Finished: SUCCESS", "Aborted by signal 6\nFinished: UNSTABLE",
     "failure", None),
    ("jenkins-job.log", "Finished: SUCCESS", "Finished: SUCCESS" + "\nmore" * 9, "unknown", None),
])
def test_other_endings(cidash, name, old, new, status, reason):
    load(cidash, name, (old, new))
    assert cidash.rows(OUTCOME) == [(status, reason)]


def test_jenkins_build_folder(cidash):
    cidash.write("engine/12/build.xml", fixture("jenkins-build.xml"))
    cidash.write("engine/12/log", fixture("jenkins-job.log"))
    cidash.write("engine/12/junitResult.xml", """<result><suites><suite><cases>
        <case><duration>0.5</duration><className>Sum</className><testName>adds</testName>
          <skipped>false</skipped><failedSince>0</failedSince></case>
        <case><className>Sum</className><testName>wraps</testName><skipped>true</skipped></case>
        <case><className>Sum</className><testName>rounds</testName>
          <errorDetails>off by one</errorDetails></case>
        </cases></suite></suites></result>""")
    cidash.ingest("engine")
    assert cidash.rows("SELECT workflow, event, branch, commit_sha, status, started_at, duration_s"
                       " FROM runs") == [("engine", "schedule", "main", HEAD, "success", START, 95)]
    assert cidash.value("SELECT COUNT(*) FROM jobs") == 1
    assert cidash.rows("SELECT name, verdict, message FROM results ORDER BY name") == [
        ("adds", "pass", None), ("rounds", "fail", "off by one"), ("wraps", "skip", None)]


def test_jenkins_json_beside_its_console(cidash):
    for number in (12, 13):
        cidash.write(f"logs/{number}/{number}.json", {
            "number": number, "result": "SUCCESS", "url": f"https://ci.test/job/engine/{number}/"})
        cidash.write(f"logs/{number}/consoleText", fixture("jenkins-job.log"))
    cidash.ingest("logs")
    assert cidash.rows("SELECT name, runner FROM jobs") == [("engine", "agent-3")] * 2


def test_unfinished_jenkins_build(cidash):
    load(cidash, "jenkins-build.xml", ("<completed>true", "<completed>false"))
    assert cidash.rows("SELECT status, duration_s FROM runs") == [("running", None)]


def test_jenkins_matrix_json(cidash):
    def build(path, number, result, **fields):
        return {"number": number, "result": result, "timestamp": 1741082400000, "duration": 60000,
                "url": f"https://ci.example.org/job/tools/job/engine/{path}{number}/", **fields}

    cidash.ingest(cidash.write("build.json", build("", 12, "UNSTABLE", runs=[
        build("os=linux/", 12, "SUCCESS"), build("os=mac/", 12, "UNSTABLE"),
        build("os=retired/", 4, "FAILURE")])))
    assert cidash.rows("SELECT workflow, number, status, started_at FROM runs") == [
        ("tools/engine", 12, "failure", START)]
    assert cidash.rows("SELECT name, status, duration_s FROM jobs ORDER BY name") == [
        ("os=linux", "success", 60), ("os=mac", "failure", 60)]


def test_jenkins_test_report_json(cidash):
    cases = [{"className": "Sum", "name": name, "status": status}
             for name, status in (("a", "FIXED"), ("b", "REGRESSION"), ("c", "SKIPPED"))]
    cidash.ingest(cidash.write("report.json", {"failCount": 1, "suites": [{"cases": cases}]}))
    assert cidash.column("SELECT verdict FROM results ORDER BY name") == ["pass", "fail", "skip"]


def test_jenkins_stage_view_json(cidash):
    cidash.ingest(cidash.write("describe.json", {
        "id": "12", "status": "FAILED", "startTimeMillis": 1741082400000, "durationMillis": 9000,
        "stages": [{"name": "Build", "status": "FAILED", "durationMillis": 8000}]}))
    assert cidash.rows(JOB) == [("failure", START, 9, None)]
    assert cidash.rows(STEPS) == [("Build", "failure", 8)]


def test_gitlab_json(cidash):
    site = "https://gitlab.example.org/acme/tools/engine"
    pipeline = {"id": 70, "iid": 7, "sha": HEAD, "ref": "refs/merge-requests/41/head",
                "status": "success", "source": "merge_request_event", "started_at": START,
                "finished_at": "2025-03-04T10:03:00Z", "web_url": f"{site}/-/pipelines/70"}
    job = {"id": 1, "name": "fuzz", "stage": "test", "status": "failed", "allow_failure": True,
           "failure_reason": "job_execution_timeout", "started_at": START, "queued_duration": 4,
           "finished_at": "2025-03-04T10:01:00Z", "pipeline": pipeline}
    cidash.ingest(cidash.write("pipeline.json", pipeline), cidash.write("jobs.json", [job]))
    assert cidash.rows("SELECT project, number, event, pull_request, status, duration_s"
                       " FROM runs") == [
        ("acme/tools/engine", 7, "pull_request", 41, "success", 180)]
    assert cidash.rows("SELECT name, status, queued_s, duration_s FROM jobs") == [
        ("fuzz", "timed_out", 4, 60)]


def test_gitlab_job_hook(cidash):
    cidash.ingest(cidash.write("hook.json", {
        "object_kind": "build", "pipeline_id": 70, "ref": "main", "sha": HEAD, "build_id": 1,
        "build_name": "unit", "build_status": "canceled",
        "build_started_at": "2025-03-04 10:00:00 UTC"}))
    assert cidash.rows("SELECT name, status, started_at FROM jobs") == [
        ("unit", "cancelled", START)]


@pytest.mark.parametrize("runner, ending, status", [
    ("gitlab-ci-multi-runner 1.1.3", "ERROR: Build failed: exit code 1", "failure"),
    ("Running with gitlab-ci-multi-runner 1.7.1", "Build succeeded", "success"),
    ("Running with gitlab-runner 17.1.0", "Build succeeded", "unknown"),
    ("Running with gitlab-runner 17.1.0", "WARNING: Job failed: exit code 1", "failure")])
def test_gitlab_endings_of_other_releases(cidash, runner, ending, status):
    cidash.ingest(cidash.write("trace", f"{runner} (a1a1a1a)\n$ make\n{ending}\n"))
    assert cidash.value("SELECT status FROM jobs") == status


@pytest.mark.parametrize("second_try, status", [("done", "success"), ("##[error]again", "failure")])
def test_only_the_last_try_of_an_azure_task_counts(cidash, second_try, status):
    cidash.ingest(cidash.write("job.log", stamped(
        "##[section]Starting: Test", "##[error]Bash exited with code '1'.",
        "##[warning]RetryHelper encountered task failure, will retry (attempt #: 1 out of 1)",
        second_try, "##[section]Finishing: Test", "##[section]Starting: Finalize Job",
        "##[section]Finishing: Finalize Job")))
    assert cidash.value("SELECT status FROM jobs") == status


@pytest.mark.parametrize("build", [
    {"_class": "hudson.model.FreeStyleBuild", "result": "UNSTABLE",
     "actions": [{}, {"failCount": 2, "skipCount": 1, "totalCount": 10}]},
    "<build><actions><hudson.tasks.junit.TestResultAction><failCount>2</failCount><skipCount>1"
    "</skipCount><totalCount>10</totalCount></hudson.tasks.junit.TestResultAction></actions>"
    "<result>UNSTABLE</result></build>"], ids=["json", "xml"])
def test_jenkins_totals_stand_until_the_tests_are_known(cidash, build):
    counts = "SELECT tests_passed, tests_failed, tests_skipped FROM jobs"
    cidash.write("logs/7/build", build)
    cidash.ingest("logs")
    assert cidash.rows(counts) == [(7, 2, 1)]
    cidash.write("logs/7/log", "Started by timer\n=== test session starts ===\n"
                 "=== 2 failed, 8 passed in 0.1s ===\nFinished: UNSTABLE\n")
    cidash.ingest("logs")
    assert cidash.rows(counts) == [(8, 2, 0)]


@pytest.mark.parametrize("ending, reader", [
    ("\U0001f6a8 Error: The command exited with status 2", "buildkite-log"),
    ("Your build has been stopped.", "travis-log")])
def test_the_end_of_a_log_is_enough(cidash, ending, reader):
    cidash.ingest(cidash.write("tail.log", f"{ERROR}\n{ending}\n"))
    assert cidash.rows("SELECT format, jobs.status FROM sources, jobs") == [(reader, "failure")]
