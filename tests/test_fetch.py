"""What `cidash fetch` takes, and where it puts it."""

import gzip
import json

import pytest

from github_server import REPO, job
from loopback import Reply, stamp, zip_of


def fetch(cidash, github, *options, **more):
    github.api.requests.clear()
    return cidash.run("fetch", REPO, *options, env=github.environment(), **more)


def files(cidash, pattern="**/*"):
    logs = cidash.folder / "logs"
    return sorted(str(path.relative_to(logs)) for path in logs.glob(pattern) if path.is_file())


def whole(cidash):
    return sorted(path.split("/")[1] for path in files(cidash, "[!.]*/*/jobs.json"))


def logs_by_job_id(cidash):
    return {int(path.parent.name.split("~")[1]): gzip.decompress(path.read_bytes()).decode()
            for path in cidash.folder.glob("logs/[!.]*/*/*/job.log.gz")}


def job_ids(github, run, attempt=1):
    return [one["id"] for one in github.runs[run][attempt - 1][1]]


def test_layout_and_what_ingest_makes_of_it(cidash, github):
    note = {"annotation_level": "failure", "message": "no orbit", "path": "a.c", "start_line": 3}
    run = github.add_run(0, [job("lint"), job("unit / linux", "failure", annotations=[note]),
                             job("deploy", "skipped")])
    github.add_artifact(run, "junit-unit linux", {
        "r.xml": '<testsuite><testcase name="orbit"><failure/></testcase></testsuite>'})
    lint, unit, _ = job_ids(github, run)
    fetch(cidash, github)
    assert files(cidash) == [f"CI/{run}-1/{name}" for name in (
        "artifacts/junit-unit linux.zip", "jobs.json", f"lint~{lint}/job.log.gz", "run.json",
        f"unit _ linux~{unit}/annotations.json", f"unit _ linux~{unit}/job.log.gz")]
    described = json.loads((cidash.folder / f"logs/CI/{run}-1/run.json").read_text())
    assert described["repository"] == github.repository
    cidash.ingest("--strict", "logs")
    assert cidash.rows("select name, status, tests_failed from jobs where status != 'success' "
                       "order by name") == [("deploy", "skipped", None),
                                            ("unit / linux", "failure", 1)]
    assert cidash.rows("select name, message from annotations join jobs on id = job_id") == [
        ("unit / linux", "no orbit")]


def test_a_wide_matrix_costs_few_requests(cidash, github):
    run = github.add_run(0, [job(f"unit ({n})") for n in range(150)])
    fetch(cidash, github)
    assert len(github.api.paths(f"/runs/{run}/")) == 4  # two pages of jobs, logs, artifacts
    assert len(github.api.requests) == 8
    assert logs_by_job_id(cidash) == {
        job_id: f"output of unit ({n})\n" for n, job_id in enumerate(job_ids(github, run))}


def test_each_job_gets_its_own_log_whatever_the_zip_calls_it(cidash, github):
    names = ["a/b", "ab", "twin", "twin", "x" * 95 + "1", "x" * 95 + "2",
             "call / née: 1", "y" * 89 + "🚀", "z" * 89 + " cut"]
    run = github.add_run(0, [job(name, log=f"log {n}") for n, name in enumerate(names)])
    fetch(cidash, github)
    assert logs_by_job_id(cidash) == {
        job_id: f"log {n}" for n, job_id in enumerate(job_ids(github, run))}
    assert len(github.api.paths(r"/jobs/\d+/logs")) == 6


@pytest.mark.parametrize("archive", [
    b"no zip", zip_of([]), zip_of([("0_a.txt", "output of a\n")]).replace(b"output", b"garble")],
    ids=["no zip", "empty", "damaged"])
def test_a_useless_zip_is_replaced_by_single_logs(cidash, github, archive):
    github.add_run(0, [job("a"), job("b")])
    github.storage.fail("GET", Reply(200, archive))
    fetch(cidash, github)
    assert sorted(logs_by_job_id(cidash).values()) == ["output of a\n", "output of b\n"]


def test_expired_logs_and_artifacts_are_a_fact(cidash, github):
    old = github.add_run(0, [job("a", log=410), job("b", log=410)])
    github.add_artifact(old, "tests-1", {}, expired=True)
    del github.blobs[github.add_artifact(old, "tests-2", {})]
    lost = github.add_run(1, [job("a", "failure", log=404)])
    assert "3 jobs have no log left" in fetch(cidash, github).stderr
    assert files(cidash) == [f"CI/{run}-1/{name}.json" for run in (old, lost)
                             for name in ("jobs", "run")]
    assert len(github.api.paths("/logs|/zip")) == 3


def test_names_never_lead_out_of_the_folder_or_hide(cidash, github):
    names = ["..", "../../out", "/root", ".hidden", "a\\b\n", "é" * 300, " "]
    for name in names:
        run = github.add_run(0, [job(name)], name=name)
        github.add_artifact(run, name, {"r.txt": "x"})
    fetch(cidash, github, "--artifacts", "*")
    found = [path.relative_to(cidash.folder.parent).parts
             for path in cidash.folder.parent.rglob("*") if path.is_file()]
    assert len(found) == 4 * len(names)
    assert all(parts[:2] == ("work", "logs") and len(parts) in (5, 6) for parts in found)
    assert not [part for parts in found for part in parts if part.startswith(".")]


def test_artifacts_by_pattern_and_size(cidash, github):
    run = github.add_run(0)
    for name in ("Test-Results", "wheel-ubuntu-latest", "test/a", "test:a"):
        last = github.add_artifact(run, name, {"r.xml": name})
    github.add_artifact(run, "test-videos", {}, size_in_bytes=10**9)
    github.add_artifact(run, "test-understated", {"big": b"x" * 1_100_000}, size_in_bytes=5)
    done = fetch(cidash, github, "--artifact-size", "1")
    assert [path.split("/")[-1] for path in files(cidash, "*/*/artifacts/*")] == [
        "Test-Results.zip", "test_a.zip", f"test_a~{last}.zip"]
    assert "test-videos is left out" in done.stderr and "test-understated is left" in done.stderr

    fetch(cidash, github, "--artifacts", "wheel-*", "--logs", "other")
    assert [path.name for path in cidash.folder.glob("other/**/*.zip")] == [
        "wheel-ubuntu-latest.zip"]
    fetch(cidash, github, "--artifact-size", "0", "--no-logs", "--logs", "bare")
    assert not github.api.paths("artifacts|logs")


@pytest.mark.parametrize("held_by", ["folder", "history"])
def test_only_what_is_new_is_fetched(cidash, github, held_by):
    old = github.add_run(0, [job("a"), job("b", "failure")])
    github.add_artifact(old, "tests-first", {})
    jobless = github.add_run(1, [], conclusion="cancelled")
    going = github.add_run(20, status="in_progress", conclusion=None)
    github.add_pull(4, 1, "Disable the flaky orbit test")
    fetch(cidash, github)
    assert whole(cidash) == [f"{old}-1", f"{jobless}-1"]
    if held_by == "history":
        cidash.ingest("logs")
        assert cidash.column("select status from runs order by started_at") == [
            "failure", "cancelled", "running"]
        (cidash.folder / "logs").rename(cidash.folder / "yesterday")
    fetch(cidash, github)
    assert github.api.paths(r"/(runs|pulls|jobs)/\d") == []

    github.runs[going][0][0].update(status="completed", conclusion="success")
    github.rerun(old, 21, [job("b", log="again")])
    github.add_artifact(old, "tests-second", {})
    fetch(cidash, github, "--since", stamp(20.5))
    assert f"{going}-1" not in whole(cidash)
    fetch(cidash, github, "--since", stamp(20))
    assert files(cidash, f"CI/{old}-2/**/*") == [f"CI/{old}-2/{name}" for name in (
        "artifacts/tests-second.zip", f"b~{job_ids(github, old, 2)[0]}/job.log.gz", "jobs.json",
        "run.json")]
    cidash.ingest("logs")
    assert cidash.rows("select attempt, status from runs order by started_at") == [
        (1, "failure"), (1, "cancelled"), (1, "success"), (2, "success")]


def test_every_attempt_with_its_own_artifacts(cidash, github):
    run = github.add_run(0, [job("a", "failure")])
    for day in (1, 2, 3):
        github.add_artifact(run, f"tests-{day}", {})
        github.rerun(run, day, [job("a", "failure")])
    github.runs[run][-1][0].update(status="queued", conclusion=None)
    fetch(cidash, github)
    assert files(cidash, "*/*/artifacts/*") == [
        f"CI/{run}-{n}/artifacts/tests-{n}.zip" for n in (1, 2, 3)]
    assert whole(cidash) == [f"{run}-{n}" for n in (1, 2, 3)]


def test_a_run_that_awaits_approval_is_not_finished(cidash, github):
    github.add_run(0, [], conclusion="action_required")
    assert "1 has not ended" in fetch(cidash, github).stderr and whole(cidash) == []


def test_the_project_setting_does_not_hide_what_the_history_holds(cidash, github):
    cidash.write("cidash.ini", "[cidash]\nproject = Rocket\n")
    github.add_run(0)
    fetch(cidash, github, "--logs", "first")
    cidash.ingest("first")
    assert "1 was there already" in fetch(cidash, github).stderr


def test_pruned_runs_stay_away(cidash, github):
    runs = [github.add_run(day) for day in (0, 5, 6)]
    fetch(cidash, github, "--logs", "first")
    cidash.ingest("first")
    cidash.run("prune", "--before", stamp(3))
    cidash.run("prune", "--run", cidash.value("select id from runs where number = 2"))
    for run in runs:
        github.rerun(run, 8, [job("build")])
    fetch(cidash, github)
    assert whole(cidash) == [f"{runs[2]}-2"]


def test_a_user_s_files_in_an_unfinished_run_are_kept(cidash, github):
    run = github.add_run(0)
    summary = cidash.write(f"logs/CI/{run}-1/build~{job_ids(github, run)[0]}/summary.md", "mine")
    fetch(cidash, github)
    assert summary.read_text() == "mine" and summary.with_name("job.log.gz").exists()


@pytest.mark.parametrize("options, numbers", [
    (["--branch", "fix/a&b"], [2]),
    (["--workflow", "Nightly build"], [3]),
    (["--workflow", "nightly.yml"], [3]),
    (["--workflow", "nightly.yml", "--workflow", "CI", "--since", "2026-03-02"], [2, 3]),
    (["--skip-workflow", "ci.yml"], [3]),
    (["--since", "36500d"], [1, 2, 3]),
    (["--since", "0d"], []),
    (["--commit", "0002".ljust(40, "a")], [2]),
    (["--newest", "1", "--workflow", "1"], [2]),
])
def test_filters(cidash, github, options, numbers):
    runs = [github.add_run(0), github.add_run(1, head_branch="fix/a&b"),
            github.add_run(2, name="Nightly build", path=".github/workflows/nightly.yml")]
    fetch(cidash, github, *options)
    assert whole(cidash) == [f"{runs[number - 1]}-1" for number in numbers]


def test_a_filter_that_matches_nothing_is_pointed_out(cidash, github):
    github.add_run(0)
    assert "no run has" in fetch(cidash, github, "--workflow", "Nigthly").stderr


@pytest.mark.parametrize("options", [["--since", "2026-01-01"], ["--branch", "trunk"]])
def test_windows_get_past_the_cap_of_1000(cidash, github, options):
    places = (0, 98, 99, 100, 101, 1098, 1099, 1100, 1101, 2099)
    runs = [github.add_run(0, [], n // 7, "CI" if n in places else "Other") for n in range(2100)]
    wanted = [runs[n] for n in places]
    fetch(cidash, github, "--workflow", "CI", "--parallel", "1", *options)
    assert [int(path.split("/")[6]) for path in github.api.paths("/jobs")] == wanted[::-1]
    assert len(github.api.paths("/runs$")) == 22


def test_more_than_1000_runs_in_one_second(cidash, github):
    older = github.add_run(0)
    for _ in range(1001):
        github.add_run(1, [], name="Other")
    done = fetch(cidash, github, "--workflow", "CI", "--branch", "trunk")
    assert "lists only 1000" in done.stderr and whole(cidash) == [f"{older}-1"]


def test_pull_requests_that_disable_tests(cidash, github):
    github.add_run(0)
    github.add_pull(1, 1, "Disable the flaky orbit test", files=["tests/orbit.c"])
    github.add_pull(2, 1, "Disable the flaky launch test", merged=False)
    for number in range(3, 400):
        github.add_pull(number, 2 if number < 120 else -50, "Add a booster")
    fetch(cidash, github)
    assert files(cidash, "pulls/*") == ["pulls/1.json"]
    assert json.loads((cidash.folder / "logs/pulls/1.json").read_text())["files"] == [
        {"filename": "tests/orbit.c"}]
    assert len(github.api.paths("/pulls$")) == 2  # none older than the runs


def test_another_project_s_pull_request_is_not_overwritten(cidash, github):
    other = cidash.write("logs/pulls/1.json", {"id": 9, "number": 1})
    github.add_pull(1, 1, "Disable the flaky orbit test")
    fetch(cidash, github)
    assert json.loads(other.read_text())["id"] == 9 and len(files(cidash, "pulls/*")) == 2


@pytest.mark.parametrize("arguments", [
    [], ["rocket"], ["acme/.."], ["acme/rocket?x"], [REPO, REPO], [REPO, "--since", "soon"],
    [REPO, "--parallel=0"], [REPO, "--service=other"],
    [REPO, "--retries=-1"], [REPO, "--artifact-size=-1"], [REPO, "--api-url", "file:///"]])
def test_wrong_usage_sends_nothing(cidash, github, arguments):
    cidash.run("fetch", *arguments, env=github.environment(), status=2)
    assert github.api.requests == []


def test_a_workflow_is_not_known_by_its_runs_titles(cidash, github):
    for day, title in enumerate(["Deploy 1.2", "Deploy 1.3", "Deploy 1.4"]):
        run = github.add_run(day, title=title)
    github.rerun(run, 3, [job("build")])
    github.add_run(1, name="Dependabot Updates", title="npm in /. - Update #9", event="dynamic",
                   path="dynamic/dependabot/dependabot-updates")
    assert "fetched 4 runs" in fetch(cidash, github, "--workflow", "CI").stderr
    fetch(cidash, github)
    cidash.ingest("logs")
    assert cidash.rows("select workflow, count(*), max(title) from runs group by 1") == [
        ("CI", 4, "Deploy 1.4"), ("Dependabot Updates", 1, "npm in /. - Update #9")]


def test_a_renamed_workflow_stays_one(cidash, github):
    for day, name in enumerate(["Tests", "Checks"]):
        github.add_run(day, name=name, path=".github/workflows/ci.yml")
        fetch(cidash, github)
        cidash.ingest("logs")
    assert cidash.column("select workflow from runs") == ["Checks"] * 2


def test_a_renamed_repository_stays_one_project_with_its_addresses(cidash, github):
    def night(day):
        github.add_run(day)
        said = cidash.run("fetch", github.repository["full_name"], "--logs", f"night-{day}",
                          env=github.environment()).stderr
        cidash.run("build", "site", f"night-{day}")
        assert "fetched 1 run" in said
        return {path.name for path in cidash.folder.glob("site/badges/*")}

    badges = night(0)
    first = cidash.value("select id from runs")
    github.repository["full_name"] = "astro/booster"
    assert night(1) == night(2) == badges and len(badges) == 3
    assert cidash.column("select project from runs") == ["astro/booster"] * 3
    assert first in cidash.column("select id from runs")


@pytest.mark.parametrize("slash", ["", "_"])
def test_both_spellings_of_a_slash_in_the_zip(cidash, github, slash):
    github.slash_in_zip = slash
    for day in range(3):
        github.add_run(day, [job(f"call / unit ({n})") for n in range(30)])
    fetch(cidash, github)
    assert len(github.api.requests) == 13 and len(logs_by_job_id(cidash)) == 90


def test_the_pull_request_of_a_run_that_names_none(cidash, github):
    def add_run(day, source):
        github.add_run(day, event="pull_request", head_branch="patch-1", head_sha=f"{day}" * 40,
                       head_repository=source and {"full_name": source})

    for number, opened, closed in (7, 0, 3), (9, 4, 6):
        github.add_pull(number, closed, "Add a fin", created_at=stamp(opened),
                        closed_at=stamp(closed), head={"label": "fork:patch-1", "sha": "f" * 40})
    github.add_pull(11, 9, "Add a cone", head={"label": "unknown:patch-1", "sha": "8" * 39 + "a"})
    for day in 1, 2, 5:
        add_run(day, "fork/rocket")
    github.add_run(8, event="pull_request", head_sha="8" * 39 + "a")
    fetch(cidash, github)
    cidash.ingest("logs")
    assert cidash.column("select pull_request from runs order by started_at") == [7, 7, 9, 11]
    assert len([one for one in github.api.requests if "head" in one.query]) == 1


def test_the_pull_request_of_a_run_is_in_its_log_too(cidash, github):
    log = "".join(f"2026-03-01T02:00:11.0000000Z {line}\n" for line in (
        "##[group]Run actions/checkout@v5", "##[endgroup]", f"Syncing repository: {REPO}",
        "Working directory is '/home/runner/work/rocket/rocket'",
        "[command]/usr/bin/git checkout --progress --force refs/remotes/pull/31/merge"))
    github.add_run(0, [job("build", log=log)], event="pull_request")
    github.api.fail("/pulls$", Reply(403), times=9)
    fetch(cidash, github)
    cidash.ingest("logs")
    assert cidash.value("select pull_request from runs") == 31


def test_artifacts_that_a_rerun_removed_are_missed_aloud(cidash, github):
    run = github.add_run(0, [job("unit", "failure")])
    github.add_artifact(run, "junit", {})
    github.rerun(run, 1, [job("unit")], drop_artifacts=True)
    github.add_artifact(run, "junit", {})
    said = fetch(cidash, github).stderr
    assert f"run {run}-1 has no artifacts left" in said and "1 run has lost artifacts" in said


@pytest.mark.parametrize("known", [["2022-11-28", "2026-03-10"], ["2022-11-28"]])
def test_the_newest_api_version_that_the_server_knows(cidash, github, known):
    github.versions = known
    github.add_run(0)
    github.add_pull(4, 1, "Disable the flaky orbit test")
    fetch(cidash, github)
    assert github.api.requests[-1].headers["X-GitHub-Api-Version"] == known[-1]
    pull = json.loads((cidash.folder / "logs/pulls/4.json").read_text())
    assert pull["merge_commit_sha"] == f"{4:040}"


def test_a_repository_by_its_page(cidash, github):
    github.add_run(0)
    page = f"{github.site.url}/{REPO}/actions"
    cidash.run("fetch", page, "--api-url", github.api.url,
               env=github.environment(GITHUB_SERVER_URL=github.site.url))
    assert len(whole(cidash)) == 1 and github.site.requests == []
