"""`cidash init`, and the workflow and the GitLab job that it writes."""

import json
import re
import shutil
import subprocess
import tarfile

import pytest
import yaml

from conftest import ROOT, Cidash
from github_server import REPO, job
from gitlab_server import JOB_TOKEN, PROJECT
from loopback import DROP, Reply
from runner import Machines, Runner

WORKFLOW = ".github/workflows/cidash.yml"
COPY = ".github/actions/cidash"
GREEN, RED_BUT_DEPLOYED, STOPPED = ["success"] * 2, ["failure", "success"], ["failure", "skipped"]
IGNORE_RULES = "parts/\n*.gz\n*.tar.*\ninstall\n*.bash\n*.in[i]\n!/cidash.ini\n.git?*\n!.github\n"


def action_step(cidash):
    workflow = yaml.safe_load((cidash.folder / WORKFLOW).read_text())
    return next(step for step in workflow["jobs"]["update"]["steps"] if step.get("id") == "cidash")


@pytest.fixture
def repository(cidash):
    cidash.write(".gitignore", IGNORE_RULES)
    cidash.run("init")
    return cidash


@pytest.fixture
def runner(repository, github):
    return Runner(repository, github)


def summary(github):
    return json.loads(github.site_files["data/summary.json"])


def test_init_keeps_what_exists_unless_forced(cidash):
    settings = cidash.write("cidash.ini", "# mine\n")
    assert "kept cidash.ini" in cidash.run("init", "--action", "acme/cidash@v1").stderr
    cidash.run("init", "--action", "acme/cidash@v2")
    assert settings.read_text() == "# mine\n" and action_step(cidash)["uses"] == "acme/cidash@v1"
    cidash.run("init", "--action", "acme/cidash@v2", "--force")
    assert settings.read_text() != "# mine\n" and action_step(cidash)["uses"] == "acme/cidash@v2"


def test_init_says_when_the_action_is_not_where_the_workflow_looks(cidash):
    assert "needs cidash's source in ./tools" in cidash.run("init", "--action=./tools").stderr
    assert "needs cidash's source" not in cidash.run("init", "--upgrade").stderr


def test_the_copy_is_this_program_s_source(repository):
    with tarfile.open(repository.folder / COPY / "source.tar.gz") as archive:
        names = archive.getnames()
    sources = [path for folder in ("src", "static", "templates") for kind in ("*.[ch]", "*.html")
               for path in (ROOT / folder).rglob(kind)]
    assert {str(path.relative_to(ROOT)) for path in sources} < set(names)


def test_a_tree_unpacked_by_hand_survives_the_repository_s_ignore_rules(cidash):
    cidash.write(".gitignore", IGNORE_RULES)
    cidash.write(f"{COPY}/.gitignore", (ROOT / ".gitignore").read_text())
    cidash.write(f"{COPY}/templates/parts/head.html", "")
    machines = Machines(cidash)
    machines.check_out(checkout := machines.new())
    assert (checkout / COPY / "templates/parts/head.html").exists()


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


def test_a_repository_without_runs_gets_an_empty_site(runner, github):
    assert runner.start() == GREEN, runner.log
    assert summary(github)["counts"]["runs"] == 0 and summary(github)["status"] == "unknown"
    github.add_run(0)
    assert runner.start() == GREEN and summary(github)["counts"]["runs"] == 1


def test_only_a_new_copy_is_compiled(runner, repository):
    assert runner.start() == runner.start() == GREEN and runner.compilations() == 1
    with open(repository.folder / COPY / "source.tar.gz", "ab") as archive:
        archive.write(bytes(512))
    assert runner.start() == GREEN and runner.compilations() == 2


def test_a_night_without_a_commit_deploys_or_says_that_it_did_not(runner, github):
    assert runner.start() == GREEN
    runner.deploys_a_commit_once = True
    assert runner.start() == ["success", "failure"] and "still serves the old site" in runner.log


def test_a_private_site_cannot_be_checked(runner, github):
    github.turn_on_pages(public=False)
    github.site.fail("stamp", Reply(302, headers={"Location": "/login?return_to=site"}), times=99)
    assert runner.start() == GREEN and "cannot be checked" in runner.log


def test_a_private_repository_keeps_its_history_but_publishes_nothing(runner, github):
    github.repository["private"] = True
    github.add_run(0)
    assert runner.start() == STOPPED and len(github.assets) == 1


def test_the_project_s_own_site_stays(runner, github):
    github.site_files = {"index.html": b"The manual"}
    assert runner.start() == STOPPED and "replace_site = true" in runner.log


def test_a_failed_restore_stops_everything(runner, github):
    github.add_run(0)
    runner.start()
    github.blobs[github.assets[0]["id"]] = b"damaged"
    assert runner.start() == STOPPED
    assert len(github.assets) == 1 and not github.api.paths("/actions")


@pytest.mark.parametrize("request_line", ["GET .*/artifacts", "POST .*/assets"])
def test_a_failed_fetch_or_save_is_red_but_deploys_and_can_be_rerun(runner, github, request_line):
    github.add_run(0)
    github.api.fail(request_line, Reply(403))
    assert runner.start() == RED_BUT_DEPLOYED and summary(github)["counts"]["runs"] == 1
    assert runner.rerun_failed_jobs() == GREEN and github.site_files["stamp.txt"] == b"1-2\n"


def test_a_rerun_deploys_once_pages_is_on(runner, github):
    github.pages = None
    assert runner.start() == ["success", "failure"] and "Settings > Pages" in runner.log
    github.turn_on_pages()
    assert runner.rerun_failed_jobs() == GREEN


def test_an_upgrade_from_the_first_release(runner, repository, github):
    # That release's workflow, with its history in a release that is tagged on the branch.
    shutil.copy(ROOT / "tests/workflows/first-release.yml", repository.folder / WORKFLOW)
    settings = repository.write("cidash.ini", "[cidash]\ntitle = Mine\n")
    lost = github.add_run(0)
    assert runner.start() == GREEN
    github.tags["cidash-history"] = "a" * 40
    del github.runs[lost]

    github.add_run(1)
    repository.run("init", "--upgrade")
    assert runner.start() == GREEN and "Mine" in settings.read_text()
    assert summary(github)["counts"]["runs"] == 2 and github.site_files["stamp.txt"] == b"2-1\n"
    assert github.tags["cidash-history"] != "a" * 40


def gitlab_night(machines, gitlab, cache):
    """Run the job's script on a new machine, and give its site if it passed."""
    (included,) = yaml.safe_load((machines.repository / ".gitlab-ci.yml").read_text())["include"]
    pages = yaml.safe_load((machines.repository / included["local"]).read_text())["pages"]
    machines.check_out(checkout := machines.new())
    cached = checkout / pages["cache"]["paths"][0]
    cached.parent.mkdir()
    cached.symlink_to(cache)
    done = subprocess.run(
        ["bash", "-ec", "\n".join(pages["script"]).replace("90d", "2026-01-01")], cwd=checkout,
        timeout=300, env=gitlab.environment(
            PATH=machines.path, TMPDIR=str(machines.new()), CI_PROJECT_URL=gitlab.url,
            CI_PROJECT_PATH=PROJECT, CI_SERVER_URL=gitlab.api.url, CI_JOB_TOKEN=JOB_TOKEN))
    return None if done.returncode else checkout / pages["artifacts"]["paths"][0]


def test_the_gitlab_job_keeps_its_history_from_one_machine_to_the_next(cidash, gitlab):
    cidash.write(".gitignore", IGNORE_RULES + "!.gitlab*\n")
    cidash.write(".gitlab-ci.yml", "build:\n  script: make")
    cidash.run("init", "--gitlab")
    cidash.run("init", "--gitlab", "--upgrade")
    machines = Machines(cidash)
    cache = machines.new()
    gitlab.token_may_write = False
    gitlab.pages = {"deployments": [{"path_prefix": ""}]}
    assert gitlab_night(machines, gitlab, cache) is None and not gitlab.packages

    gitlab.pages = None
    lost = gitlab.add_pipeline(0)
    assert gitlab_night(machines, gitlab, cache)
    gitlab.pages = {"deployments": [{"path_prefix": ""}]}
    gitlab.add_pipeline(1)
    del gitlab.pipelines[lost]
    site = gitlab_night(machines, gitlab, cache)
    assert json.loads((site / "data/summary.json").read_text())["counts"]["runs"] == 2
    assert machines.compilations() == 1


def test_a_gitlab_file_with_includes_of_its_own_is_kept(cidash):
    own = cidash.write(".gitlab-ci.yml", "include: ci/build.yml\n")
    assert "under `include`" in cidash.run("init", "--gitlab").stderr
    assert own.read_text() == "include: ci/build.yml\n"


def add_tests(github, run, system, failing=()):
    cases = "".join(f'<testcase classname="flight" name="{name}">'
                    + '<failure message="off course"/>' * (name in failing) + "</testcase>"
                    for name in ("launch", "orbit", "landing"))
    github.add_artifact(run, f"junit-{system}", {"junit.xml": f"<testsuite>{cases}</testsuite>"})


def add_nightly(github, day, fields=None, **failing):
    systems = ("linux", "windows")
    jobs = [job(f"unit ({one})", "failure" if one in failing else "success") for one in systems]
    run = github.add_run(day, jobs, **fields or {"event": "schedule"})
    for system in systems:
        add_tests(github, run, system, failing.get(system, ()))
    return run


def test_three_nights(runner, github, tmp_path):
    # The first night has a backlog, and the rate limit ends it after the newest runs.
    runs = [add_nightly(github, day) for day in range(6)]
    runs.append(add_nightly(github, 6, windows=["launch"]))
    github.add_run(6, name="CI dashboard", path=WORKFLOW)
    github.remaining = 128
    assert runner.start() == GREEN
    assert 2 < summary(github)["counts"]["runs"] and "the next fetch goes on" in runner.log

    # By the second, the failed job has passed on a re-run, and `landing` broke everywhere.
    # Connections are lost in a download and in the history's upload.
    github.remaining = 1000
    github.rerun(runs[6], 6, [job("unit (windows)")], seconds=7200)
    add_tests(github, runs[6], "windows")
    runs.append(add_nightly(github, 7, linux=["landing"], windows=["landing"]))
    github.storage.fail("GET", lambda request: github.storage.answer(request)._replace(cut=True))
    github.api.fail("/zip$", DROP, times=2)
    github.api.fail("POST .*/assets", DROP, times=2)
    assert runner.start() == GREEN
    assert not [fault for fault in github.api.faults + github.storage.faults if fault["times"]]

    # By the third, GitHub has forgotten the oldest runs. Only the new one is fetched.
    for run in runs[:3]:
        del github.runs[run]
    last = add_nightly(github, 8, linux=["landing"], windows=["landing"])
    assert runner.start() == GREEN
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
    assert b"landing" in github.site_files["index.html"]
    shown = summary(github)
    assert (shown["branch"], shown["status"]) == ("trunk", "failure")
    # Each of the 19 jobs took five minutes, and the re-run's were wasted.
    assert shown["counts"].items() >= {"runs": 10, "failing_jobs": 2, "open_incidents": 1,
                                       "flaky": 1, "minutes": 95, "wasted_minutes": 5}.items()
