"""`cidash fetch` with a Jenkins job or folder."""

import shutil

import pytest

from jenkins_server import CREDENTIAL
from loopback import BROKEN, TOKEN, Reply, stamp
from test_fetch import files, whole
from test_fetch_faults import kill_at
from test_fetch_gitlab import junit

JOBS = ("select runs.workflow, number, name, jobs.status, tests_passed, tests_failed from jobs "
        "join runs on runs.id = run_id order by 1, 2, 3")


def fetch(cidash, jenkins, name, *options, status=0, **variables):
    jenkins.api.requests.clear()
    return cidash.run("fetch", jenkins.url(name), *options, env=jenkins.environment(**variables),
                      status=status).stderr


@pytest.fixture
def rocket(jenkins):
    jenkins.add_item("rocket")
    return jenkins


def test_builds_with_their_stages_tests_and_artifacts(cidash, rocket):
    rocket.add_build("rocket", 0, "UNSTABLE", tests={"launch": "PASSED", "orbit": "FAILED"},
                     artifacts={"reports/junit.xml": junit("orbit").encode()},
                     stages={"Build": "SUCCESS", "Test": "UNSTABLE"})
    rocket.add_build("rocket", 1, artifacts={
        "test out/junit.xml": junit().encode(), "test.tar": b"x", "../../test.xml": b"x"})
    fetch(cidash, rocket, "rocket")
    cidash.ingest("--strict", "logs")
    assert cidash.rows(JOBS) == [("rocket", 1, "rocket", "failure", 1, 1),
                                 ("rocket", 2, "rocket", "success", 2, 0)]
    assert cidash.rows("select name, status from steps") == [("Build", "success"),
                                                             ("Test", "failure")]
    assert rocket.storage.paths() == ["/0"]
    kept = b"".join((cidash.folder / "logs" / name).read_bytes() for name in files(cidash))
    assert not [text for text in (TOKEN, CREDENTIAL, "a parameter") if text.encode() in kept]


def test_the_modules_of_a_maven_job(cidash, rocket):
    rocket.add_build("rocket", 0, "UNSTABLE", tests={"orbit": "FAILED"})
    path = f"{rocket.path('rocket')}/1/testReport"
    other = {"suites": [{"cases": [{"className": "fuel", "name": "flows", "status": "PASSED"}]}]}
    rocket.objects[path] = {"_class": "hudson.maven.reporters.SurefireAggregatedReport",
                            "failCount": 1,
                            "childReports": [{"result": rocket.objects[path]}, {"result": other}]}
    fetch(cidash, rocket, "rocket")
    cidash.ingest("--strict", "logs")
    assert cidash.rows(JOBS) == [("rocket", 1, "rocket", "failure", 1, 1)]


def test_a_folder_with_a_matrix(cidash, jenkins):
    jenkins.add_item("acme", "folder")
    jenkins.add_item("acme/unit tests", "matrix")
    jenkins.add_item("acme/lint")
    jenkins.add_build("acme/lint", 0)
    for day, cells in enumerate([{"linux": "PASSED", "mac": "FAILED"}, {"linux": "PASSED"}]):
        build = jenkins.add_build("acme/unit tests", day, "SUCCESS" if day else "UNSTABLE")
        for system, status in cells.items():
            result = "SUCCESS" if status == "PASSED" else "UNSTABLE"
            jenkins.add_build("acme/unit tests", day, result, f"jdk=17,os={system}",
                              {"orbit": status})
    build["runs"].append(jenkins.objects["/ci/job/acme/job/unit tests/jdk=17,os=mac/1"])
    fetch(cidash, jenkins, "acme")
    cidash.ingest("--strict", "logs")
    assert cidash.rows(JOBS) == [("acme/lint", 1, "acme/lint", "success", None, None),
                                 ("acme/unit tests", 1, "jdk=17,os=linux", "success", 1, 0),
                                 ("acme/unit tests", 1, "jdk=17,os=mac", "failure", 0, 1),
                                 ("acme/unit tests", 2, "jdk=17,os=linux", "success", 1, 0)]


def test_the_branches_of_a_project_are_one_workflow(cidash, jenkins):
    jenkins.add_item("rocket", "multibranch")
    for day, branch in enumerate(["main", "fix%2Ffin", "PR-7"]):
        jenkins.add_item(f"rocket/{branch}")
        jenkins.add_build(f"rocket/{branch}", day, tests={"orbit": "PASSED"})
    fetch(cidash, jenkins, "rocket/PR-7")
    assert "fetched 1 run" in fetch(cidash, jenkins, "rocket", "--branch", "fix/fin")
    fetch(cidash, jenkins, "rocket")
    cidash.ingest("--strict", "logs")
    assert cidash.rows("select workflow, branch, pull_request from runs order by started_at") == [
        ("rocket", "main", None), ("rocket", "fix/fin", None), ("rocket", None, 7)]
    assert cidash.rows(JOBS) == [("rocket", 1, "rocket", "success", 1, 0)] * 3


@pytest.mark.parametrize("held_by", ["folder", "history"])
def test_only_what_is_new_is_fetched(cidash, rocket, held_by):
    rocket.add_build("rocket", 0)
    going = rocket.add_build("rocket", 1, None)
    assert "1 has not ended" in fetch(cidash, rocket, "rocket")
    if held_by == "history":
        cidash.ingest("logs")
        shutil.rmtree(cidash.folder / "logs")
    going.update(building=False, result="FAILURE")
    fetch(cidash, rocket, "rocket")
    assert not rocket.api.paths("/1/")
    cidash.ingest("logs")
    assert cidash.column("select status from runs order by number") == ["success", "failure"]
    assert "fetched 0 runs in 2 requests" in fetch(cidash, rocket, "rocket")


def test_paging_while_a_build_arrives(cidash, rocket):
    for day in range(130):
        rocket.add_build("rocket", day)
    del rocket.files["/ci/job/rocket/1/consoleText"]
    rocket.api.fail("/130/api", lambda request: (
        rocket.add_build("rocket", 130), rocket.answer(request))[-1])
    assert "1 job has no log left" in fetch(cidash, rocket, "rocket")
    assert len(whole(cidash)) == len(rocket.api.paths("/consoleText")) == 130
    assert "fetched 2 runs" in fetch(cidash, rocket, "rocket", "--since", stamp(129), "--logs", "b")


def test_a_bad_job_or_build_blocks_no_other(cidash, jenkins):
    jenkins.add_item("acme", "folder")
    for name in "abc":
        jenkins.add_item(f"acme/{name}")
        jenkins.add_build(f"acme/{name}", 0)
    jenkins.api.fail("/job/acme/api", Reply(429, b"A proxy's limit", {"Retry-After": 1}))
    jenkins.api.fail("/job/a/api|/job/b/1/console", BROKEN, times=2)
    fetch(cidash, jenkins, "acme", "--retries", "0", status=1)
    assert files(cidash, "[!.]*/*/jobs.json") == ["acme_c/1/jobs.json"]


def test_a_killed_fetch_resumes(cidash, rocket):
    rocket.add_build("rocket", 0, tests={"orbit": "PASSED"})
    with kill_at(cidash, rocket, rocket.url("rocket"), "/testReport"):
        assert whole(cidash) == []
    fetch(cidash, rocket, "rocket")
    assert whole(cidash) == ["1"] and not rocket.api.paths("/consoleText")


@pytest.mark.parametrize("variables, status, words", [
    ({"JENKINS_API_TOKEN": "wrong"}, 1, "HTTP 401"),
    ({"JENKINS_API_TOKEN": "", "GITLAB_TOKEN": TOKEN}, 1, "put a token in JENKINS_API_TOKEN"),
    ({"JENKINS_USER_ID": ""}, 2, "JENKINS_USER_ID"),
    ({"JENKINS_URL": "https://ci.example.org/"}, 1, "is not sent"),
])
def test_a_private_job_needs_its_own_host_s_token(cidash, rocket, variables, status, words):
    rocket.is_private = True
    assert words in fetch(cidash, rocket, "rocket", status=status, **variables)
    assert all(TOKEN not in str(one.headers) for one in rocket.api.requests)


@pytest.mark.parametrize("is_private", [False, True])
def test_what_a_visitor_cannot_read_is_not_published(cidash, rocket, github, is_private):
    rocket.is_private = is_private
    rocket.add_build("rocket", 0)
    fetch(cidash, rocket, "rocket")
    cidash.ingest("logs")
    cidash.run("may-publish", "acme/rocket", env=github.environment(), status=3 * is_private)
