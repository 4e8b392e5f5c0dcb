"""The commands beside a failure. tests/runners/ tries them on the real runners."""

import json
import os
import subprocess

import pytest
from cases import learn
from commands import commands
from stories import fail

AWKWARD = "it's \"$(touch made)\" `touch made`; touch made & [1] *"


def arguments_of(cidash, line):
    """What the shell hands to the programs of `line`. Each is a script that prints that."""
    for program in ("pytest", "go", "npx", "ctest", "git"):
        cidash.write(f"bin/{program}", '#!/bin/sh\nprintf "%s\\0" "$@"\n').chmod(0o755)
    environment = os.environ | {"PATH": f"{cidash.folder}/bin:{os.environ['PATH']}"}
    output = subprocess.check_output(["sh", "-c", line], cwd=cidash.folder, env=environment)
    return output.decode().split("\0")[:-1]


@pytest.mark.parametrize("suite, name, message", [
    ("t.test_io", f"test_text[{AWKWARD}]", "assert 0"),
    ("example.org/api", "TestText/" + AWKWARD.replace(" ", "_"), "refused"),
    ("io.test.js", AWKWARD, "at node_modules/jest/run.js"),
    (AWKWARD, AWKWARD, "Note: Google Test filter = Io.Copy"),
])
def test_a_name_stays_text(cidash, suite, name, message):
    learn(cidash, (suite, name, fail(message)))
    (found,) = commands(cidash)
    arguments = arguments_of(cidash, found.reproduce)
    assert name in " ".join(arguments).replace("\\", "").replace("$/^", "/")
    bisection = arguments_of(cidash, found.bisect)
    assert bisection[:5] == ["bisect", "start", "bbbb222", "aaaa111", "--"]
    assert bisection[-len(arguments):] == arguments
    # Git runs this script, and Go's has the name in it.
    script = bisection[bisection.index("-c") + 1]
    assert subprocess.run(["sh", "-c", script, "true", "true"], cwd=cidash.folder,
                          check=False).returncode == 125
    assert not (cidash.folder / "made").exists()


@pytest.mark.parametrize("suite, name", [("login-test", "login-test"), ("io", "copy")])
def test_no_command_is_a_guess(cidash, suite, name):
    learn(cidash, (suite, name, fail()))
    assert commands(cidash) == [(name, "", "")]


def test_any_report_of_the_job_may_show_the_runner(cidash):
    cidash.write("logs/a.json", {"results": {"tool": {"name": "any"}, "summary": {}, "tests": [
        {"suite": "login-test", "name": "login-test", "status": "failed", "duration": 10}]}})
    cidash.write("logs/job.log", "Test project /work/build\n    Start 1: login-test\n"
                 "1/1 Test #1: login-test .......................***Failed    0.01 sec\n\n"
                 "0% tests passed, 1 tests failed out of 1\n")
    cidash.ingest("--run", 1, "--job", "test", "logs")
    assert cidash.value("SELECT count(*) FROM sources WHERE format = 'ctrf'") == 1
    assert [one.reproduce.split()[:1] for one in commands(cidash)] == [["ctest"]]


def test_pytest_gets_the_path_that_the_clone_has(cidash):
    """Its root is the folder of pytest.ini, here api/tests."""
    cidash.write("api/tests/v1.2/test_io.py", "")
    cidash.write("cidash.ini", "repository = .")
    subprocess.run("git init -q && git add . && git -c user.name=a -c user.email=a@example.org "
                   "commit -qm Start", shell=True, cwd=cidash.folder, check=True)
    learn(cidash, ("v1.2.test_io.TestDisk", "test_copy", fail()))
    (new,) = json.loads(cidash.run("digest", "--json").stdout)["new"]
    assert new["reproduce"] == "pytest api/tests/v1.2/test_io.py::TestDisk::test_copy"


@pytest.mark.parametrize("good, bad", [("abc1234", "abc1234ff"), ("--help", "abc1234")])
def test_bisecting_needs_two_hashes(cidash, good, bad):
    learn(cidash, ("t.test_io", "test_copy", fail()))
    assert commands(cidash, good, bad) == [("test_copy", "pytest t/test_io.py::test_copy", "")]
