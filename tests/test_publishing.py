"""`cidash init`, and the workflow that it writes, with the Action's own script."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml

from conftest import PROGRAM, ROOT, Cidash
from github_server import DROP, REPO, TOKEN, Reply, job

WORKFLOW = ".github/workflows/cidash.yml"
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def action_step(cidash):
    workflow = yaml.safe_load((cidash.folder / WORKFLOW).read_text())
    return next(step for step in workflow["jobs"]["update"]["steps"] if step.get("id") == "cidash")


def night(repository, github, status=0):
    """Run the Action's update step in a new checkout, as a runner would; give the site, if any."""
    runner = Path(tempfile.mkdtemp(dir=repository.folder.parent))
    shutil.copytree(repository.folder, runner / "checkout")
    (runner / "output").touch()
    (runner / "cidash").symlink_to(PROGRAM)
    context = {"github.token": TOKEN, "github.repository": REPO}

    def expand(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context[match[1]], text)

    for name, definition in ACTION["inputs"].items():
        given = action_step(repository)["with"]
        context[f"inputs.{name}"] = expand(given.get(name, definition["default"]))
    step = next(step for step in ACTION["runs"]["steps"] if step.get("id") == "update")
    variables = github.environment(
        PATH=f"{runner}:{os.environ['PATH']}", RUNNER_TEMP=str(runner), GITHUB_REPOSITORY=REPO,
        GITHUB_ACTION_PATH=str(ROOT), GITHUB_OUTPUT=str(runner / "output"),
        **{name: expand(value) for name, value in step["env"].items()})
    github.api.requests.clear()
    done = subprocess.run(["bash", "-ec", step["run"]], cwd=runner / "checkout", env=variables,
                          capture_output=True, text=True, timeout=300)
    assert done.returncode == status, done.stderr
    output = (runner / "output").read_text()
    return Path(output.strip().removeprefix("site=")) if output else None


@pytest.fixture
def repository(cidash):
    cidash.run("init")
    return cidash


def test_init_keeps_what_exists_unless_forced(cidash):
    settings = cidash.write("cidash.ini", "# mine\n")
    assert "kept cidash.ini" in cidash.run("init", "--action", "acme/cidash@v1").stderr
    cidash.run("init", "--action", "acme/cidash@v2")
    assert settings.read_text() == "# mine\n" and action_step(cidash)["uses"] == "acme/cidash@v1"
    cidash.run("init", "--action", "acme/cidash@v2", "--force")
    assert settings.read_text() != "# mine\n" and action_step(cidash)["uses"] == "acme/cidash@v2"


def test_init_says_when_the_action_is_not_where_the_workflow_looks(cidash):
    assert "needs cidash's source in ./.github/actions/cidash" in cidash.run("init").stderr
    cidash.write(action_step(cidash)["uses"] + "/action.yml", "")
    assert "needs cidash's source" not in cidash.run("init").stderr


@pytest.mark.parametrize("action", ["", "acme/cidash", "a/b@v1\n      - run: id", "a/b@${{ x }}"])
def test_init_refuses_what_is_no_action(cidash, action):
    cidash.run("init", "--action", action, status=2)
    assert list(cidash.folder.iterdir()) == []


def test_every_setting_that_init_suggests_exists(repository):
    text = (repository.folder / "cidash.ini").read_text()
    enabled, count = re.subn(r"^# (\w+ = )", r"\1", text, flags=re.M)
    assert count > 3
    repository.write("cidash.ini", enabled)
    repository.run("init")


def test_no_expression_is_pasted_into_a_shell_line():
    assert all("${{" not in step.get("run", "") for step in ACTION["runs"]["steps"])


def test_a_repository_without_runs_saves_and_publishes_nothing(repository, github):
    assert night(repository, github, status=1) is None and github.releases == []


def test_a_private_repository_keeps_its_history_but_publishes_nothing(repository, github):
    github.repository["private"] = True
    github.add_run(0)
    assert night(repository, github, status=3) is None and len(github.assets) == 1


def test_a_failed_restore_stops_everything(repository, github):
    github.add_run(0)
    night(repository, github)
    github.blobs[github.assets[0]["id"]] = b"damaged"
    assert night(repository, github, status=1) is None
    assert len(github.assets) == 1 and not github.api.paths("/actions")


def test_a_failed_fetch_is_red_but_what_it_got_is_published(repository, github):
    github.add_run(0)
    github.api.fail("/artifacts", Reply(422))
    assert night(repository, github, status=1) and len(github.assets) == 1


def add_tests(github, run, system, failing=()):
    cases = "".join(f'<testcase classname="flight" name="{name}">'
                    + '<failure message="off course"/>' * (name in failing) + "</testcase>"
                    for name in ("launch", "orbit", "landing"))
    github.add_artifact(run, f"junit-{system}", {"junit.xml": f"<testsuite>{cases}</testsuite>"})


def add_nightly(github, day, **failing):
    systems = ("linux", "windows")
    jobs = [job(f"unit ({one})", "failure" if one in failing else "success") for one in systems]
    run = github.add_run(day, jobs, event="schedule")
    for system in systems:
        add_tests(github, run, system, failing.get(system, ()))
    return run


def test_three_nights(repository, github, tmp_path):
    # The first night has a backlog, and the rate limit ends it after the newest runs.
    runs = [add_nightly(github, day) for day in range(6)]
    runs.append(add_nightly(github, 6, windows=["launch"]))
    github.add_run(6, name="CI dashboard", path=WORKFLOW)
    github.remaining = 125
    night(repository, github)
    assert 2 < len(github.api.paths("/jobs$")) < 7

    # By the second, the failed job has passed on a re-run, and `landing` broke everywhere.
    # Connections are lost in a download and in the history's upload.
    github.remaining = 1000
    github.rerun(runs[6], 6, [job("unit (windows)")], seconds=7200)
    add_tests(github, runs[6], "windows")
    runs.append(add_nightly(github, 7, linux=["landing"], windows=["landing"]))
    github.storage.fail("GET", lambda request: github.storage.answer(request)._replace(cut=True))
    github.api.fail("/zip$", DROP, times=2)
    github.api.fail("POST .*/assets", DROP, times=2)
    night(repository, github)
    assert not [fault for fault in github.api.faults + github.storage.faults if fault["times"]]

    # By the third, GitHub has forgotten the oldest runs. Only the new one is fetched.
    for run in runs[:3]:
        del github.runs[run]
    last = add_nightly(github, 8, linux=["landing"], windows=["landing"])
    site = night(repository, github)
    assert set(re.findall(r"/runs/(\d+)", " ".join(github.api.paths()))) == {str(last)}

    history = Cidash(tmp_path / "restored")
    history.run("restore", REPO, env=github.environment())
    assert len(github.assets) == 3
    assert history.rows("select status, count(*) from runs group by 1") == [
        ("failure", 3), ("success", 7)]
    assert history.rows("select count(*), sum(tests_passed), sum(tests_failed) from jobs") == [
        (19, 52, 5)]
    assert history.rows("select name, evidence from flaky_tests") == [("launch", "proven")]
    commits = [github.runs[run][0][0]["head_sha"] for run in runs[6:]]
    assert history.rows("select name, last_good_commit, first_bad_commit from breakages "
                        "where fixed_commit is null") == [("landing", *commits)]
    assert "landing" in (site / "index.html").read_text()
    summary = json.loads((site / "data/summary.json").read_text())
    assert (summary["branch"], summary["status"]) == ("trunk", "failure")
    # Each of the 19 jobs took five minutes, and the re-run's were wasted.
    assert summary["counts"].items() >= {"runs": 10, "failing_jobs": 2, "open_incidents": 1,
                                         "flaky": 1, "minutes": 95, "wasted_minutes": 5}.items()
