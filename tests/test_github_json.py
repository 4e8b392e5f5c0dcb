"""GitHub's JSON: REST, webhooks and gh."""

import json

import pytest

from service_files import HEAD, START, STEPS

SITE = "https://github.com/acme/engine"
REPOSITORY = {"id": 5, "full_name": "acme/engine", "html_url": SITE, "private": False}


def run(**fields):
    return {"id": 9001, "name": "CI", "run_number": 311, "run_attempt": 1, "event": "push",
            "display_title": "Speed up the lexer", "head_branch": "main", "head_sha": HEAD,
            "status": "completed", "conclusion": "success", "actor": {"login": "builder"},
            "created_at": "2025-03-01T00:00:00Z", "run_started_at": START,
            "updated_at": "2025-03-04T10:05:00Z", "html_url": f"{SITE}/actions/runs/9001",
            "repository": REPOSITORY, **fields}


def job(number=1, **fields):
    return {"id": number, "run_id": 9001, "run_attempt": 1, "name": f"job {number}",
            "workflow_name": "CI", "head_sha": HEAD, "status": "completed",
            "conclusion": "success", "created_at": START, "started_at": "2025-03-04T10:00:09Z",
            "completed_at": "2025-03-04T10:02:09Z", "runner_name": "builder-2",
            "html_url": f"{SITE}/actions/runs/9001/job/{number}", **fields}


def pull(title, body=None, **fields):
    return {"number": 77, "title": title, "body": body, "state": "closed", "merged_at": START,
            "html_url": f"{SITE}/pull/77", **fields}


def test_run(cidash):
    cidash.ingest(cidash.write("run.json", run()))
    assert cidash.rows("SELECT project, workflow, number, title, event, branch, commit_sha, actor,"
                       " status, started_at, duration_s FROM runs") == [
        ("acme/engine", "CI", 311, "Speed up the lexer", "push", "main", HEAD, "builder",
         "success", START, 300)]


def test_expiry_of_logs_is_not_the_end_of_a_run(cidash):
    cidash.ingest(cidash.write("run.json", run(updated_at="2025-06-02T10:05:00Z")))
    assert cidash.value("SELECT duration_s FROM runs") is None


@pytest.mark.parametrize("fields, number", [
    ({"event": "push"}, None),
    ({"event": "pull_request"}, 41),
    ({"event": "merge_group", "head_branch": f"gh-readonly-queue/main/pr-52-{HEAD}"}, 52),
])
def test_pull_request_of_a_run(cidash, fields, number):
    pulls = [{"number": 3, "base": {"repo": {"id": 6}}},
             {"number": 41, "base": {"repo": {"id": 5}}}]
    cidash.ingest(cidash.write("run.json", run(pull_requests=pulls, **fields)))
    assert cidash.value("SELECT pull_request FROM runs") == number


def test_job_with_steps(cidash):
    steps = [{"number": 1, "name": "Build", "status": "completed", "conclusion": "failure",
              "started_at": "2025-03-04T12:00:09.000+02:00",
              "completed_at": "2025-03-04T10:01:09Z"},
             {"number": 4, "name": "Test", "status": "completed", "conclusion": "skipped"}]
    cidash.ingest(cidash.write("jobs.json", {"total_count": 1, "jobs": [
        job(conclusion="failure", steps=steps)]}))
    assert cidash.rows("SELECT name, status, queued_s, duration_s, runner FROM jobs") == [
        ("job 1", "failure", 9, 120, "builder-2")]
    assert cidash.rows(STEPS) == [("Build", "failure", 60), ("Test", "skipped", None)]


def test_pages_in_one_file(cidash):
    pages = [json.dumps({"total_count": 3, "jobs": [job(number)]}) for number in (1, 2, 3)]
    cidash.ingest(cidash.write("jobs.json", pages[0] + pages[1] + "\n" + pages[2] + "\n"))
    assert cidash.rows("SELECT COUNT(DISTINCT run_id), COUNT(*) FROM jobs") == [(1, 3)]


@pytest.mark.parametrize("end, message", [(None, None), (-2, "the JSON is cut short")])
def test_slurped_pages(cidash, end, message):
    text = json.dumps([[run(id=1), run(id=2)], [], [run(id=3)]])
    cidash.ingest(cidash.write("runs.json", text[:end]))
    assert cidash.rows("SELECT (SELECT COUNT(*) FROM runs), message FROM sources") == [(3, message)]


def test_a_cut_list_of_jobs_is_no_success(cidash):
    text = json.dumps({"total_count": 2, "jobs": [job(1), job(2, conclusion="failure")]})
    cidash.ingest(cidash.write("jobs.json", text[:text.index('{"id": 2') + 5]))
    assert cidash.column("SELECT name FROM jobs") == ["job 1"]
    assert cidash.value("SELECT status FROM runs") != "success"


def test_webhooks_in_any_order(cidash):
    for name, fields in (("a", {}), ("b", {"status": "in_progress", "conclusion": None,
                                           "completed_at": None})):
        cidash.ingest(cidash.write(f"{name}.json", {"workflow_job": job(**fields), "sender": {},
                                                    "repository": REPOSITORY}))
    assert cidash.rows("SELECT project, j.status FROM jobs j JOIN runs r ON r.id = run_id") == [
        ("acme/engine", "success")]


def test_gh_run_view(cidash):
    unfinished = {"databaseId": 2, "name": "test", "status": "in_progress", "conclusion": "",
                  "startedAt": START, "completedAt": "0001-01-01T00:00:00Z", "steps": [],
                  "url": f"{SITE}/actions/runs/9001/job/2"}
    cidash.ingest(cidash.write("view.json", {"workflowName": "CI", "status": "in_progress",
                                             "conclusion": "", "jobs": [unfinished]}))
    assert cidash.rows("SELECT project, workflow, status FROM runs") == [
        ("acme/engine", "CI", "running")]
    assert cidash.rows("SELECT name, status, duration_s FROM jobs") == [("test", "running", None)]


@pytest.mark.parametrize("message, status, reason", [
    ("Canceling since a higher priority waiting request for ci-main exists",
     "cancelled", "superseded"),
    ('The job was canceled because "_3_12" failed.', "cancelled", "fail_fast"),
    ("The run was canceled by @builder.", "cancelled", "manual"),
    ("The self-hosted runner: b2 lost communication with the server.", "cancelled", "runner_lost"),
    ("The job running on runner b2 has exceeded the maximum execution time of 20 minutes.",
     "timed_out", None),
])
def test_annotations_give_the_reason_to_cancel(cidash, message, status, reason):
    cidash.write("logs/CI/9001-1/run.json", run(conclusion="cancelled"))
    cidash.write("logs/CI/9001-1/jobs.json", {"jobs": [job(conclusion="cancelled")]})
    cidash.write("logs/CI/9001-1/job 1/annotations.json", [
        {"path": ".github", "start_line": 1, "annotation_level": "failure", "message": text}
        for text in (message, "The operation was canceled.")])
    cidash.ingest("logs")
    assert cidash.rows("SELECT status, cancel_reason FROM jobs") == [(status, reason)]
    assert cidash.rows("SELECT DISTINCT level, file, line FROM annotations") == [
        ("error", None, None)]


def test_other_responses_make_no_run(cidash):
    cidash.write("logs/run.json", run())
    cidash.write("logs/artifacts.json", {"total_count": 1, "artifacts": [{"id": 1, "name": "x"}]})
    cidash.write("logs/annotations.json", [])
    cidash.ingest("--strict", "logs")
    assert cidash.rows("SELECT (SELECT COUNT(*) FROM runs), COUNT(*) FROM jobs") == [(1, 0)]


def test_states_of_pull_requests(cidash):
    cidash.ingest(cidash.write("pulls.json", [
        pull("a", number=1), pull("b", number=2, merged_at=None),
        {"number": 3, "title": "c", "state": "OPEN", "url": f"{SITE}/pull/3"}]))
    assert cidash.rows("SELECT state, merged_at, project FROM pull_requests ORDER BY number") == [
        ("merged", START, "acme/engine"), ("closed", None, "acme/engine"),
        ("open", None, "acme/engine")]


def test_wording_that_disables_tests(cidash):
    disabling = [("Disable test_upload on Windows", None), ("[GPU] Skip two flaky cases", None),
                 ("Mark the socket suite as flaky", None), ("test: skip resize on arm", None),
                 ("Temporarily ignore UploadTest", None), ("XFAIL vector/shuffle.c", None),
                 ("Disable Codec.ReadsHeader on Windows", None),
                 ("Get CI green", "This disables the e2e tests until the fix lands.")]
    others = [("Re-enable disabled tests", None), ('Revert "Disable test_upload"', None),
              ("Disable the cache in tests", None), ("Skip the latest release", None),
              ("Add an option to skip slow tests", None), ("Don't skip tests on forks", None),
              ("Fix the parser", "- [ ] I did not skip any tests"),
              ("Bump zlib from 1.2 to 1.3", "Disable a flaky test")]
    cidash.ingest(cidash.write("pulls.json", [
        pull(*words, number=i + 1) for i, words in enumerate(disabling + others)]))
    assert cidash.column("SELECT title FROM pull_requests WHERE disables_tests"
                         " ORDER BY number") == [title for title, _ in disabling]


def workflows(cidash, names, **fields):
    """Each run is titled by its name, unless `fields` say otherwise."""
    for number, name in enumerate(names, 1):
        facts = {"id": number, "run_number": number, "name": name, "display_title": name,
                 "html_url": f"{SITE}/actions/runs/{number}",
                 "path": ".github/workflows/ship.yml", **fields}
        cidash.write(f"logs/{number}/run.json", run(**facts))
        cidash.write(f"logs/{number}/job.json", job(
            number, run_id=number, name="ship", workflow_name=name,
            html_url=f"{SITE}/actions/runs/{number}/job/{number}"))
    cidash.ingest("logs")
    return cidash.column("SELECT workflow FROM runs ORDER BY number")


@pytest.mark.parametrize("fields, workflow", [
    ({"event": "push"}, "ship"), ({"event": "workflow_dispatch"}, "ship"),
    ({"event": "dynamic", "path": "dynamic/dependabot/dependabot-updates"}, "dependabot-updates"),
    ({"path": None, "workflow_id": 12}, "workflow 12")])
def test_a_runs_title_is_not_its_workflow(cidash, fields, workflow):
    assert workflows(cidash, ["Ship to eu", "Ship to us", "Ship to eu"], **fields) == [workflow] * 3
    assert cidash.column("SELECT DISTINCT series FROM jobs") == [f"{workflow} / ship"]


@pytest.mark.parametrize("names, fields", [
    (["Nightly"] * 3, {"event": "schedule"}),
    (["Nightly", "Nightly", "Soak", "Soak"], {"event": "schedule"}),
    (["Build", "Ship", "Build"], {"display_title": "Speed up the lexer"})])
def test_an_ordinary_workflow_has_its_latest_name(cidash, names, fields):
    assert workflows(cidash, names, **fields) == names[-1:] * len(names)
