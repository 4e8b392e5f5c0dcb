"""The workflow of `cidash init --pull-requests`, and `cidash comment`."""

import pytest
import yaml

from github_server import BOT, REPO, job
from loopback import stamp
from runner import Runner
from test_publishing import add_nightly, add_tests

WORKFLOW = "cidash-pull-requests.yml"
HEAD = "c0ffee".ljust(40, "0")


def add_pull(github, number=7, head=HEAD):
    github.add_pull(number, 9, "Add a fin", merged=False, state="open", created_at=stamp(8),
                    head={"label": "fork:fin", "sha": head})


def comment(cidash, github, text, *options, **more):
    return cidash.run("comment", REPO, "--pull-request=7", *options, input=text,
                      env=github.environment(), **more)


def test_init_follows_the_workflows_that_test_pull_requests(cidash):
    for file, text in {"a.yml": "name: C++ (it's new) # why\non: [push, pull_request]\n",
                       "b.yaml": "on:\n  pull_request:\n",
                       "c.yml": 'name: "Release"\non: push # no pull_request\n',
                       "d.yml": "name: Labels\non: pull_request_target\n"}.items():
        cidash.write(f".github/workflows/{file}", text)
    cidash.run("init", "--pull-requests")
    workflow = yaml.safe_load((cidash.folder / ".github/workflows" / WORKFLOW).read_text())
    assert workflow[True]["workflow_run"]["workflows"] == [".github/workflows/b.yaml",
                                                           r"C\+\+ (it's new)"]


def test_a_fork_s_pull_request_gets_one_verdict(cidash, github):
    cidash.run("init", "--pull-requests")
    runner = Runner(cidash, github)
    for day in range(5):
        flaked = add_nightly(github, day, **{"windows": ["launch"]} if day in (1, 3) else {})
        if day in (1, 3):
            github.rerun(flaked, day, [job("unit (windows)")], seconds=7200)
            add_tests(github, flaked, "windows")
    assert runner.start() == ["success", "success"]
    # This breaks after the history was saved.
    for day in 5, 6, 7:
        add_nightly(github, day, linux=["landing"], windows=["landing"])

    add_pull(github)
    fork = {"event": "pull_request", "head_branch": "fin", "head_sha": HEAD,
            "head_repository": {"full_name": "fork/rocket"}}
    add_nightly(github, 9, fork, linux=["landing", "orbit"], windows=["landing", "launch"])
    assert runner.start(WORKFLOW, "workflow_run", head_sha=HEAD, workflow_id="1") == ["success"]
    (first,) = [one["body"] for one in github.comments]
    marks = {name: next(line for line in first.splitlines() if name in line).split("**")[1]
             for name in ("orbit", "launch", "landing")}
    assert marks == {"orbit": "new", "launch": "known flake", "landing": "already broken"}

    # Another workflow ends, whose names and log are the fork's to choose.
    hostile = "$(touch ran) @everyone <img src=x>"
    log = ("2026-03-10T02:00:10.0000000Z ##[group]Run make\n"
           f"2026-03-10T02:00:11.0000000Z ##[error]::add-mask::x {hostile}\n")
    github.add_run(9, [job(hostile, "failure", log)], name="Lint", **fork)
    assert runner.start(WORKFLOW, "workflow_run", head_sha=HEAD, workflow_id="2") == ["success"]
    (second,) = [one["body"] for one in github.comments]
    assert second.startswith(first) and "touch ran" in second and "@everyone" not in second
    assert "touch ran" not in runner.log and not list(runner.temp.rglob("ran"))
    assert len(github.assets) == 1


def test_only_its_own_comment_is_edited(cidash, github):
    add_pull(github)
    github.add_comment(7, "fork", "<!-- cidash -->\nPassed.")
    github.add_comment(7, BOT, "Another tool's words")
    for text in "Failed.", "Passed.", "Passed.":
        comment(cidash, github, text)
    assert [one["body"] for one in github.comments] == [
        "<!-- cidash -->\nPassed.", "Another tool's words", "<!-- cidash -->\nPassed."]
    assert len([one for one in github.api.requests if one.method != "GET"]) == 2


def test_a_verdict_on_another_commit_is_dropped(cidash, github):
    add_pull(github, head="1" * 40)
    assert "another commit" in comment(cidash, github, "Passed.", "--commit", HEAD).stderr
    assert github.comments == []


def test_a_long_comment_is_cut_between_lines(cidash, github):
    add_pull(github)
    comment(cidash, github, "- `a test's name`\n" * 9000)
    body = github.comments[0]["body"]
    assert len(body) < 65536 and body.endswith("`\n\nThe rest is left out.\n")


@pytest.mark.parametrize("text", ["", " \n"])
def test_no_text_is_no_comment(cidash, github, text):
    comment(cidash, github, text, status=1)
    assert github.api.requests == []
