"""`cidash fetch`, `save`, `restore` and `may-publish` with a GitLab project."""

import shutil

import pytest

from conftest import Cidash
from gitlab_server import PROJECT, job
from loopback import BROKEN, TOKEN, Reply, stamp
from test_fetch import files, whole
from test_fetch_faults import kill_at

JOBS = ("select attempt, name, jobs.status, tests_passed, tests_failed from jobs "
        "join runs on runs.id = run_id order by 1, 2")


def fetch(cidash, gitlab, *options, command="fetch", status=0, **variables):
    gitlab.api.requests.clear()
    return cidash.run(command, gitlab.url, *options, env=gitlab.environment(**variables),
                      status=status).stderr


def load(cidash, gitlab):
    fetch(cidash, gitlab)
    cidash.ingest("--strict", "logs")


def junit(*failing):
    return "<testsuite>" + "".join(
        f'<testcase classname="flight" name="{name}">{"<failure/>" * (name in failing)}</testcase>'
        for name in ("launch", "orbit")) + "</testsuite>"


def test_pipelines_with_their_jobs_and_tests(cidash, gitlab):
    gitlab.add_pipeline(0, [
        job("lint"), job("deploy", "manual", started_at=None, finished_at=None),
        job("unit: [linux]", tests={"launch": "success", "orbit": "success"}),
        job("unit: [mac]", "failed", tests={"launch": "success", "orbit": "failed"})])
    gitlab.add_pipeline(1, [], ref="refs/merge-requests/8/merge", source="merge_request_event")
    gitlab.add_pipeline(2, [], source="schedule")
    load(cidash, gitlab)
    assert cidash.rows("select project, workflow, number, branch, pull_request, status from runs "
                       "order by number") == [(PROJECT, "pipeline", 1, "trunk", None, "failure"),
                                              (PROJECT, "pipeline", 2, None, 8, "success"),
                                              (PROJECT, "schedule", 3, "trunk", None, "success")]
    assert cidash.rows(JOBS) == [
        (1, "deploy", "skipped", None, None), (1, "lint", "success", None, None),
        (1, "unit: [linux]", "success", 2, 0), (1, "unit: [mac]", "failure", 1, 1)]
    kept = b"".join((cidash.folder / "logs" / name).read_bytes() for name in files(cidash))
    assert TOKEN.encode() not in kept and b"builder@" not in kept


@pytest.mark.parametrize("held_by", ["folder", "history"])
def test_a_retry_is_a_second_attempt_and_proves_a_flake(cidash, gitlab, held_by):
    def night():
        said = fetch(cidash, gitlab)
        if held_by == "history":
            cidash.run("build", "site")
            shutil.rmtree(cidash.folder / "logs")
        return said

    pipeline = gitlab.add_pipeline(0, [job("lint"), job(
        "test", "failed", {"launch": "success", "orbit": "failed"}, {"junit.xml": junit("orbit")})])
    assert "fetched 1 run" in night() and "fetched 0 runs in 3 requests" in night()
    gitlab.run_jobs(pipeline, 0.1, [job("test", tests={"launch": "success", "orbit": "success"})])
    assert "fetched 1 run" in night() and "fetched 0 runs in 3 requests" in night()
    cidash.run("build", "site")
    assert cidash.rows(JOBS) == [(1, "lint", "success", None, None), (1, "test", "failure", 1, 1),
                                 (2, "test", "success", 2, 0)]
    assert cidash.column("select status from runs order by attempt") == ["failure", "success"]
    assert cidash.rows("select name, evidence from flaky_tests") == [("orbit", "proven")]


def test_a_manual_job_that_is_played_later(cidash, gitlab):
    pipeline = gitlab.add_pipeline(0, [job("deploy", "manual", started_at=None, finished_at=None)])
    load(cidash, gitlab)
    gitlab.jobs[pipeline][0].update(status="failed", started_at=stamp(1), finished_at=stamp(1, 9))
    gitlab.pipelines[pipeline].update(status="failed", updated_at=stamp(1, 10))
    load(cidash, gitlab)
    assert cidash.rows(JOBS) == [(1, "deploy", "failure", None, None)]
    assert cidash.column("select status from runs") == ["failure"]


def test_child_pipelines_are_part_of_their_parent(cidash, gitlab):
    parent = gitlab.add_pipeline(0)
    gitlab.add_child(parent, 0, "elsewhere", [job("build")], project_id=43)
    child = gitlab.add_child(parent, 0, "engine", [job("build", "failed")], status="running")
    assert "1 has not ended" in fetch(cidash, gitlab)
    gitlab.pipelines[child]["status"] = "failed"
    load(cidash, gitlab)
    gitlab.run_jobs(child, 1, [job("build", tests={"launch": "success"})])
    load(cidash, gitlab)
    assert cidash.rows(JOBS) == [
        (1, "build", "success", None, None), (1, "elsewhere", "success", None, None),
        (1, "engine / build", "failure", None, None), (2, "engine / build", "success", 1, 0)]


def test_the_tests_of_parallel_jobs_belong_to_their_group(cidash, gitlab):
    gitlab.add_pipeline(0, [job("spec 1/2", tests={"launch": "success"}),
                            job("spec 2/2", "failed", tests={"orbit": "failed"})])
    load(cidash, gitlab)
    assert cidash.rows(JOBS) == [(1, "spec", "failure", 1, 1),
                                 (1, "spec 1/2", "success", None, None),
                                 (1, "spec 2/2", "failure", None, None)]


@pytest.mark.parametrize("reason, status, cancel_reason", [
    ("script_failure", "failure", None),
    ("server_timeout_running", "timed_out", None),
    ("job_execution_server_timeout", "timed_out", None),
    ("runner_interrupted", "failure", "runner_lost"),
    ("no_updates_running", "failure", "runner_lost"),
])
def test_failure_reasons(cidash, gitlab, reason, status, cancel_reason):
    gitlab.add_pipeline(0, [job("build", "failed", failure_reason=reason)])
    load(cidash, gitlab)
    assert cidash.rows("select status, cancel_reason from jobs") == [(status, cancel_reason)]


def test_paging_filters_and_expired_logs(cidash, gitlab):
    wanted = gitlab.add_pipeline(0, [job(f"unit {n}", log="") for n in range(120)], ref="fix/a&b")
    for day in range(1, 105):
        gitlab.add_pipeline(day, [], source="schedule")
    assert "120 jobs have no log left" in fetch(cidash, gitlab, "--workflow", "pipeline")
    assert whole(cidash) == [f"{wanted}-1"]
    assert "1 was there already" in fetch(cidash, gitlab, "--branch", "fix/a&b")
    assert "fetched 2 runs" in fetch(cidash, gitlab, "--since", stamp(103))


def test_faults_and_the_rate_limit_cost_only_time(cidash, gitlab):
    older = gitlab.add_pipeline(0)
    bad = gitlab.add_pipeline(1, [job("build", "failed")])
    gitlab.remaining = 5
    assert "GitLab's rate limit is reached" in fetch(cidash, gitlab) and whole(cidash) == []
    gitlab.remaining, gitlab.reset = 1000, gitlab.reset + 1
    gitlab.api.fail("/pipelines$", Reply(429, b"Retry later\n", {"Retry-After": 1}))
    gitlab.api.fail(f"{bad}/jobs", BROKEN, times=2)
    assert f"pipeline {bad}: HTTP 502" in fetch(cidash, gitlab, "--retries", "1", status=1)
    cidash.ingest("logs")
    assert cidash.column("select status from runs order by number") == ["success", "failure"]
    fetch(cidash, gitlab)
    assert whole(cidash) == [f"{older}-1", f"{bad}-1"]


def test_a_killed_fetch_resumes(cidash, gitlab):
    pipeline = gitlab.add_pipeline(0, [job("test", files={"junit.xml": junit()})])
    with kill_at(cidash, gitlab, gitlab.url, "/artifacts$"):
        assert whole(cidash) == []
    fetch(cidash, gitlab)
    assert whole(cidash) == [f"{pipeline}-1"] and not gitlab.api.paths("/trace")


@pytest.mark.parametrize("variables, words", [
    ({"GITLAB_TOKEN": "wrong"}, "401 Unauthorized"),
    ({"GITLAB_TOKEN": "", "GH_TOKEN": TOKEN, "JENKINS_API_TOKEN": TOKEN}, "in GITLAB_TOKEN"),
    ({"GITLAB_HOST": "gitlab.example.org"}, "is not sent"),
    ({"CI_SERVER_URL": "http://127.0.0.1:1"}, "is not sent"),
])
def test_a_private_project_needs_its_own_host_s_token(cidash, gitlab, variables, words):
    gitlab.project["visibility"] = "private"
    assert words in fetch(cidash, gitlab, status=1, **variables)
    assert all(TOKEN not in str(one.headers) for one in gitlab.api.requests)


def test_addresses(cidash, gitlab):
    for address in gitlab.url + ".git", gitlab.url + "/-/pipelines":
        cidash.run("fetch", address, env=gitlab.environment())
    cidash.run("fetch", f"{gitlab.api.url}/git/{PROJECT}",
               env=gitlab.environment(CI_API_V4_URL=f"{gitlab.api.url}/git/api/v4"))
    assert gitlab.api.paths()[-1] == "/git/api/v4/projects/42/pipelines"
    done = cidash.run("fetch", gitlab.url.replace("//", "//me:hunter2@"), status=2,
                      env=gitlab.environment())
    assert "hunter2" not in done.stderr


def test_the_history_is_kept_in_a_package(cidash, gitlab, tmp_path):
    gitlab.packages.append({"id": 1, "name": "cidash-history-old", "version": "9.0.0",
                            "status": "default"})
    for day in range(3):
        gitlab.add_pipeline(day)
        load(cidash, gitlab)
        gitlab.api.fail("PUT", BROKEN, times=day == 1)
        fetch(cidash, gitlab, "--keep", "2", command="save")
    assert [one["version"] for one in gitlab.packages] == ["9.0.0", "2.0.0", "3.0.0"]
    fresh = Cidash(tmp_path / "fresh")
    fetch(fresh, gitlab, command="restore")
    assert fresh.value("select count(*) from runs") == 3


@pytest.mark.parametrize("project, may_publish, may_save", [
    ({}, True, True),
    ({"public_jobs": False}, False, False),
    ({"visibility": "internal"}, False, False),
    ({"visibility": "private"}, True, True),
    ({"visibility": "private", "pages_access_level": "public"}, False, True),
    ({"visibility": "private", "package_registry_access_level": "public"}, True, False),
])
def test_private_logs_stay_private(cidash, gitlab, project, may_publish, may_save):
    gitlab.project.update(project)
    gitlab.add_pipeline(0)
    load(cidash, gitlab)
    fetch(cidash, gitlab, command="may-publish", status=0 if may_publish else 3)
    fetch(cidash, gitlab, command="save", status=0 if may_save else 3)
