"""cidash quarantine. Each filter is tried on the real runner, from that runner's own output."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from stories import PASS, Story, cell, fail

LIT = next(iter(sorted(Path("/usr/lib").glob("llvm-*/build/utils/lit/lit.py"))), None)


def call(cidash, *command, **environment):
    return subprocess.run(command, cwd=cidash.folder, env=os.environ | environment, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False).stdout


def learn(cidash, runner, command, report=None):
    """Run twice on one commit, once with FLAKE set, and return the filter."""
    for run, flake in enumerate(["", "1"], 1):
        output = call(cidash, *command, FLAKE=flake)
        path = cidash.folder / report if report else cidash.write("output.log", output)
        cidash.ingest("--run", run, "--job", "test", "--commit", "abc1234", path)
    done = cidash.run("quarantine", "--for", runner)
    assert "stays in" not in done.stderr
    return done.stdout.rstrip("\n")


def quarantine(cidash, runner, *options):
    return cidash.run("quarantine", "--for", runner, *options).stdout.rstrip("\n")


def test_flaky_tests_less_those_broken_now(cidash):
    story = Story(cidash)
    for night in range(20):
        retried = fail(tag="flakyFailure") if night == 1 else PASS
        story.run(night, cell("test", {"proven": retried, "steady": PASS,
                                       "suspected": fail() if night % 5 == 1 else PASS,
                                       "broken": fail() if night > 12 else retried}))
    cidash.ingest("logs")
    assert quarantine(cidash, "ctest") == "^(proven|suspected)$"
    assert quarantine(cidash, "gtest", "--proven") == "-io.proven"


def test_no_flaky_tests_leave_out_nothing(cidash):
    Story(cidash).draw("..").rows("SELECT 1")
    assert [quarantine(cidash, runner) for runner in ("ctest", "gtest", "lit", "pytest", "go")] == [
        "^$", "*", "^$", "", "^$"]
    assert "ctest, gtest" in cidash.run("quarantine", "--for", "karma", status=2).stderr


def test_go_names_subtests_and_spares_namesakes(cidash):
    retried = fail(tag="flakyFailure")
    Story(cidash).run(0, cell("test", {"a.TestSum": retried, "a.TestSum/1+1": retried,
                                       "a.TestOpen": retried, "b.TestOpen": PASS,
                                       "b.TestRead": retried}))
    cidash.ingest("logs")
    done = cidash.run("quarantine", "--for", "go")
    assert done.stdout == "^TestSum$/^1\\+1$|^TestRead$\n"
    assert "a.TestOpen stays in" in done.stderr


def test_go_takes_no_healthy_subtest_along(cidash):
    retried = fail(tag="flakyFailure")
    Story(cidash).run(0, cell("test", {"a.TestGet/at_/": retried, "a.TestGet/at_/items": PASS,
                                       "a.TestPut": retried, "a.TestPut/empty": PASS}))
    cidash.ingest("logs")
    assert quarantine(cidash, "go") == "^TestGet$/^at_$/^$"


def test_ctest_takes_no_namesake_along(cidash):
    Story(cidash).run(0, cell("test", {"a.opens": fail(tag="flakyFailure"), "b.opens": PASS}))
    cidash.ingest("logs")
    assert quarantine(cidash, "ctest") == "^$"


@pytest.mark.parametrize("last, expected", [("F", "-io.copy"), ("G", "*")])
def test_a_flake_that_fails_in_a_new_way_stays_in(cidash, last, expected):
    Story(cidash).draw("...F......F......F......F........." + last)
    cidash.ingest("logs")
    assert quarantine(cidash, "gtest") == expected


@pytest.mark.skipif(not shutil.which("ctest"), reason="needs ctest")
@pytest.mark.parametrize("report", [None, "junit.xml"])
def test_ctest(cidash, report):
    flaky = ["a.b", "c++ (x|y)", "v[1]*?", "p$^"] + [f"many_{i}" for i in range(12)]
    steady = ["axb", "a.b.c", "ca.b", "v1", "y"]
    cidash.write("CTestTestfile.cmake", "".join(
        f'add_test([=[{name}]=] sh -c [=[test -z "{"$FLAKE" * (name in flaky)}"]=])\n'
        for name in flaky + steady))
    pattern = learn(cidash, "ctest", ["ctest", "--output-junit", "junit.xml"], report)
    assert re.findall(r"Test +#\d+: (.*)", call(cidash, "ctest", "-N", "-E", pattern)) == steady


@pytest.mark.skipif(not Path("/usr/include/gtest").exists() or not shutil.which("c++"),
                    reason="needs GoogleTest")
def test_googletest(cidash):
    cidash.write("a.cc", """#include <gtest/gtest.h>
        TEST(Io, Copy) { EXPECT_STREQ(getenv("FLAKE"), ""); }
        TEST(Io, CopyAll) {}
        struct Sizes : testing::TestWithParam<int> {};
        TEST_P(Sizes, Fit) { EXPECT_FALSE(GetParam() == 1 && *getenv("FLAKE")); }
        INSTANTIATE_TEST_SUITE_P(Small, Sizes, testing::Values(0, 1));""")
    assert call(cidash, "c++", "a.cc", "-lgtest", "-lgtest_main", "-pthread") == ""
    for report in (None, "test_detail.xml"):
        (cidash.folder / "cidash.db").unlink(missing_ok=True)
        pattern = learn(cidash, "gtest", ["./a.out", "--gtest_output=xml"], report)
        output = call(cidash, "./a.out", f"--gtest_filter={pattern}", FLAKE="1")
        assert re.findall(r"RUN +\] (.*)", output) == ["Io.CopyAll", "Small/Sizes.Fit/0"]


@pytest.mark.skipif(not LIT, reason="needs LLVM's lit")
@pytest.mark.parametrize("report", [None, "junit.xml", "lit.json"])
def test_lit(cidash, report):
    cidash.write("t/lit.cfg", "import lit.formats, os\nconfig.name = 'My.Suite'\n"
                              "config.test_format = lit.formats.ShTest()\n"
                              "config.suffixes = ['.test']\n"
                              "config.environment['FLAKE'] = os.environ['FLAKE']\n")
    steady = ["TOP.test", "c++/v1.2/ab.test", "other/top.test"]
    for name in ["top.test", "c++/v1.2/a+b.test"] + steady:
        cidash.write(f"t/{name}", "RUN: true" if name in steady else "RUN: sh -c 'test -z $FLAKE'")
    lit = [sys.executable, LIT, "t"]
    pattern = learn(cidash, "lit", [*lit, "-o", "lit.json", "--xunit-xml-output", "junit.xml"],
                    report)
    output = call(cidash, *lit, "--filter-out", pattern, FLAKE="1")
    assert sorted(re.findall(r"^[A-Z]+: My.Suite :: (\S+)", output, re.M)) == steady


@pytest.mark.parametrize("report", [None, "junit.xml"])
def test_pytest(cidash, report):
    cidash.write("pytest.ini", "[pytest]\n")
    cidash.write("t/test_io.py", """import os, pytest
def flake(): assert not os.environ["FLAKE"]
def test_copy(): flake()
def test_copy_all(): pass
@pytest.mark.parametrize("text", ["a b", "it's $x", "a"])
def test_text(text): text == "a" or flake()
class TestDisk:
    def test_copy(self): pass
    def test_sync(self): flake()
""")
    command = [sys.executable, "-m", "pytest", "-v", "--junitxml=junit.xml"]
    options = learn(cidash, "pytest", command, report)
    output = call(cidash, *command, PYTEST_ADDOPTS=options, FLAKE="1")
    assert re.findall(r"^t/test_io.py::(.*) (?:PASSED|FAILED)", output, re.M) == [
        "test_copy_all", "test_text[a]", "TestDisk::test_copy"]
