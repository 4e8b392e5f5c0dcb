"""`cidash fetch` under faults and rate limits, and where its token goes."""

import os
import pty
import subprocess
import threading
import time
from contextlib import contextmanager

import pytest

from conftest import PROGRAM
from github_server import REPO, job
from loopback import BROKEN, DROP, TOKEN, Reply
from test_fetch import fetch, files, logs_by_job_id, whole


@pytest.mark.parametrize("host, pattern, reply", [
    ("api", "/runs$", BROKEN),
    ("api", "/jobs$", DROP),
    ("api", "/jobs$", Reply(200, b'{"jobs": [{"id": 1}, {"id"')),
    ("api", "/jobs$", Reply(429, {"message": "Slow down"}, {"Retry-After": 1})),
    ("storage", "GET", Reply(200, b"half of a much longer log" * 10, cut=True)),
    ("storage", "GET", Reply(403, b"The signature has expired")),
])
def test_a_passing_fault_is_retried(cidash, github, host, pattern, reply):
    run = github.add_run(0)
    getattr(github, host).fail(pattern, reply, times=2 if reply == DROP else 1)
    fetch(cidash, github)
    assert whole(cidash) == [f"{run}-1"]
    assert list(logs_by_job_id(cidash).values()) == ["output of build\n"]


def test_a_lasting_fault_costs_one_run_and_no_false_green(cidash, github):
    older, newer = github.add_run(0), github.add_run(1, [job("build", "failure")])
    github.api.fail(f"{newer}/artifacts", BROKEN, times=2)
    done = fetch(cidash, github, "--retries", "1", status=1)
    assert f"run {newer}-1: HTTP 502" in done.stderr and whole(cidash) == [f"{older}-1"]
    cidash.ingest("logs")
    assert cidash.column("select status from runs order by started_at") == ["success", "failure"]
    fetch(cidash, github)
    assert whole(cidash) == [f"{older}-1", f"{newer}-1"] and not github.api.paths("/logs")


def test_an_outage_ends_the_fetch(cidash, github):
    for day in range(30):
        github.add_run(day)
    github.api.fail("/jobs$", lambda _: (github.api.fail("GET", BROKEN, times=100), BROKEN)[-1])
    fetch(cidash, github, "--retries", "0", "--parallel", "1", status=1)
    assert len(github.api.paths("/jobs$")) == 10


@pytest.mark.parametrize("reply", [BROKEN, Reply(403, {"message": "Blocked"})])
def test_no_number_of_bad_runs_blocks_an_older_one(cidash, github, reply):
    older = github.add_run(0)
    for day in range(1, 26):
        github.api.fail(f"{github.add_run(day)}/", reply, times=100)
    assert "25 runs could not" in fetch(cidash, github, "--retries", "0", status=1).stderr
    assert whole(cidash) == [f"{older}-1"]


@pytest.mark.parametrize("largest, good_pages", [(30, 0), (30, 1), (10, 0)])
def test_smaller_pages_after_a_server_s_error(cidash, github, largest, good_pages):
    github.add_run(0, [job(f"unit ({n})") for n in range(130)])
    github.api.fail("/jobs$", github.answer, times=good_pages)
    github.api.fail("/jobs$", lambda request: (
        setattr(github, "largest_page", largest), github.answer(request))[-1])
    fetch(cidash, github)
    cidash.ingest("logs")
    assert cidash.rows("select count(*), count(distinct name) from jobs") == [(130, 130)]


def test_runs_are_fetched_at_once(cidash, github):
    for day in range(6):
        github.add_run(day)
    together = threading.Barrier(3, timeout=60)
    github.api.fail("/jobs$", lambda request: (together.wait(), github.answer(request))[-1], 6)
    fetch(cidash, github, "--parallel", "3", "--retries", "0")
    assert len(whole(cidash)) == 6


def test_a_terminal_shows_a_progress_bar(cidash, github):
    for day in range(4):
        github.add_run(day)
    screen, terminal = pty.openpty()
    subprocess.run([PROGRAM, "fetch", REPO], cwd=cidash.folder, env=github.environment(),
                   stderr=terminal, check=True, timeout=300)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert b"[############            ] 2 of 4 runs" in shown.read(4096)


@pytest.mark.parametrize("budget", range(15))
def test_the_rate_limit_may_strike_anywhere(cidash, github, budget):
    github.add_pull(1, 1, "Disable the flaky orbit test")
    for day in (0, 1):
        run = github.add_run(day, [job("a"), job("b", "failure", annotations=[{"message": "x"}])])
        github.add_artifact(run, "tests", {})
    github.remaining = budget
    assert "the next fetch goes on" in fetch(cidash, github, "--parallel", "1").stderr
    assert len(github.api.requests) == max(budget, 1)
    assert whole(cidash) == ([f"{run}-1"] if budget >= 11 else [])  # the newest comes first

    github.remaining = 1000
    fetch(cidash, github)
    fetch(cidash, github, "--logs", "at-once")
    trees = [{path.relative_to(root): path.is_file() and path.read_bytes()
              for path in root.rglob("*")}
             for root in (cidash.folder / "logs", cidash.folder / "at-once")]
    assert trees[0] == trees[1]


def test_a_reserve_is_left(cidash, github):
    for day in range(9):
        github.add_run(day)
    github.remaining = 110
    fetch(cidash, github, "--reserve", "100")
    assert github.remaining == 100


def test_a_reset_that_is_near_is_waited_for(cidash, github):
    run = github.add_run(0)
    github.api.fail("/jobs$", lambda _: Reply(403, {}, {
        "X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 1}))
    assert "s for GitHub's rate limit" in fetch(cidash, github).stderr
    assert whole(cidash) == [f"{run}-1"]


def test_a_secondary_limit_without_a_time_means_a_minute(cidash, github):
    github.add_run(0)
    github.api.fail("/jobs$", Reply(403, {"message": "You have exceeded a secondary rate limit"}))
    assert "rate limit is reached" in fetch(cidash, github, "--wait", "30").stderr
    assert github.api.paths()[-1].endswith("/jobs") and whole(cidash) == []


@contextmanager
def kill_at(cidash, service, target, pattern):
    """Hold a fetch at the request that matches, and then kill it."""
    reached, killed = threading.Event(), threading.Event()
    service.api.fail(pattern, lambda _: (reached.set(), killed.wait(60), DROP)[-1])
    with subprocess.Popen([PROGRAM, "fetch", target], cwd=cidash.folder,
                          env=service.environment()) as process:
        try:
            assert reached.wait(60)
            yield
        finally:
            process.kill()
            killed.set()


def test_a_killed_fetch_resumes_and_two_never_run_at_once(cidash, github):
    run = github.add_run(0, [job("a"), job("b")])
    github.add_artifact(run, "tests", {})
    with kill_at(cidash, github, REPO, "/zip$"):
        assert "another fetch" in fetch(cidash, github, status=1).stderr
    assert files(cidash, "CI/**/*") == [f"CI/{run}-1/run.json"]
    fetch(cidash, github)
    assert len(files(cidash)) == 5 and not github.api.paths("/logs")


def test_a_paging_link_to_another_host_is_refused(cidash, github):
    github.api.fail("/runs$", Reply(200, {"workflow_runs": []}, {
        "Link": f'<{github.storage.url}/1>; rel="next"'}))
    assert "another host" in fetch(cidash, github, status=1).stderr
    assert github.storage.requests == []


@pytest.mark.parametrize("target", ["file://{folder}/private.txt", "{api}/repos/" + REPO])
def test_a_redirect_to_a_file_or_to_itself_fails(cidash, github, target):
    cidash.write("private.txt", {"full_name": REPO})
    location = target.format(folder=cidash.folder, api=github.api.url)
    github.api.fail("GET", Reply(302, headers={"Location": location}), times=100)
    assert "redirect" in fetch(cidash, github, "--retries", "0", status=1).stderr


def test_a_renamed_repository_is_followed_with_the_token(cidash, github):
    run = github.add_run(0)
    github.api.fail("/repos/acme/old$", Reply(301, headers={"Location": "/repositories/7"}))
    cidash.run("fetch", "acme/old", env=github.environment())
    assert whole(cidash) == [f"{run}-1"]
    assert all(request.headers["Authorization"] for request in github.api.requests)


def test_neither_the_token_nor_a_signed_link_is_shown_or_stored(cidash, github):
    github.add_run(0)
    github.add_run(1)
    github.api.fail("/pulls$", Reply(500, {"message": f"cannot use {TOKEN}"}))
    github.storage.fail("GET", DROP)
    done = fetch(cidash, github, "--retries", "0", status=1)
    kept = done.stdout + done.stderr + "".join(
        (cidash.folder / "logs" / name).read_text("latin-1") for name in files(cidash))
    assert "cannot use ***" in kept and TOKEN not in kept and "signature" not in kept


@pytest.mark.parametrize("variables, status, words", [
    ({"GH_TOKEN": "", "GITHUB_TOKEN": TOKEN + "\r\n"}, 0, "fetched 1 run"),
    ({"GITHUB_TOKEN": "outranked"}, 0, "fetched 1 run"),
    ({"GH_TOKEN": "wrong"}, 1, "Bad credentials"),
    ({"GH_TOKEN": "two\nlines"}, 2, "no token has"),
    ({"GH_TOKEN": ""}, 1, "put a token in GH_TOKEN"),
])
def test_the_token_s_source(cidash, github, variables, status, words):
    github.add_run(0)
    done = cidash.run("fetch", REPO, env=github.environment(**variables), status=status)
    assert words in done.stderr and len(whole(cidash)) == (status == 0)


def test_missing_permissions_that_cost_little_are_named_once(cidash, github):
    run = github.add_run(0, [job("a", "failure"), job("b", "failure")])
    github.api.fail("/annotations|/pulls", Reply(403, {"message": "Not accessible"}), times=9)
    done = fetch(cidash, github)
    assert done.stderr.count("checks: read") == done.stderr.count("pull-requests: read") == 1
    assert whole(cidash) == [f"{run}-1"]


def test_the_option_outranks_the_variable_and_an_unknown_repository_is_explained(cidash, github):
    done = cidash.run("fetch", "acme/other", "--api-url", github.api.url + "/", status=1,
                      env=github.environment(GITHUB_API_URL=github.storage.url))
    assert "check the name" in done.stderr and github.api.paths() == ["/repos/acme/other"]


def test_no_minute_has_more_requests_than_github_allows(cidash, github):
    for second in range(320):
        github.add_run(0, seconds=second)
    moments = []
    github.api.fail("GET", lambda request: (
        moments.append(time.monotonic()), github.answer(request))[-1], times=10**6)
    fetch(cidash, github, "--wait", "0")
    assert len(whole(cidash)) > 250
    assert all(later - moment >= 60 for moment, later in zip(moments, moments[900:]))
