"""Which tests cidash quarantine takes. tests/runners/ tries its filters on the real runners."""

import re

import pytest
from cases import learn
from stories import PASS, Story, cell, fail

RETRIED = fail(tag="flakyFailure")


def quarantine(cidash, runner, *options):
    return cidash.run("quarantine", "--for", runner, *options).stdout.rstrip("\n")


def test_flaky_tests_less_those_broken_now(cidash):
    story = Story(cidash)
    for night in range(20):
        retried = RETRIED if night == 1 else PASS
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
    Story(cidash).run(0, cell("test", {"a.TestSum": RETRIED, "a.TestSum/1+1": RETRIED,
                                       "a.TestOpen": RETRIED, "b.TestOpen": PASS,
                                       "b.TestRead": RETRIED}))
    cidash.ingest("logs")
    done = cidash.run("quarantine", "--for", "go")
    assert done.stdout == "^TestSum$/^1\\+1$|^TestRead$\n"
    assert "a.TestOpen stays in" in done.stderr


def test_go_takes_no_healthy_subtest_along(cidash):
    Story(cidash).run(0, cell("test", {"a.TestGet/at_/": RETRIED, "a.TestGet/at_/items": PASS,
                                       "a.TestPut": RETRIED, "a.TestPut/empty": PASS}))
    cidash.ingest("logs")
    assert quarantine(cidash, "go") == "^TestGet$/^at_$/^$"


def test_ctest_takes_no_namesake_along(cidash):
    Story(cidash).run(0, cell("test", {"a.opens": RETRIED, "b.opens": PASS}))
    cidash.ingest("logs")
    assert quarantine(cidash, "ctest") == "^$"


@pytest.mark.parametrize("last, expected", [("F", "-io.copy"), ("G", "*")])
def test_a_flake_that_fails_in_a_new_way_stays_in(cidash, last, expected):
    Story(cidash).draw("...F......F......F......F........." + last)
    cidash.ingest("logs")
    assert quarantine(cidash, "gtest") == expected


def test_a_flake_that_is_broken_in_one_job_stays_in(cidash):
    Story(cidash).draw({"linux": ".r...r....r...", "windows": "........GGGGGG"})
    cidash.ingest("logs")
    assert quarantine(cidash, "gtest") == "*"


@pytest.mark.parametrize("runner, suite, name, expected", [
    ("ctest", "Pool", "Steals", r"^(Pool\.Steals)$"),
    ("gtest", "Pool.Steals", "Pool.Steals", "-Pool.Steals"),
    ("ctest", "All/Sizes", "Val/1", "^$"),
    ("gtest", "All/Sizes.Val/42", "All/Sizes.Val/42", "*"),
    ("pytest", "tests.v1.2.test_old", "test_reads", "-k 'not (test_old.py and test_reads)'"),
    ("nextest", "org.acme.PoolTest", "opens", "all()"),
    ("maven", "org.acme.PoolTest", "opens a pool", ""),
    ("jest", "pool.test.js", "logs in with ***", "^"),
])
def test_a_name_is_the_runners_own_or_the_test_stays_in(cidash, runner, suite, name, expected):
    learn(cidash, (suite, name, RETRIED))
    done = cidash.run("quarantine", "--for", runner)
    assert done.stdout == expected + "\n"
    is_out = name.split(".")[-1] in expected
    assert f"leaves out {int(is_out)} flaky" in done.stderr
    assert ("stays in" in done.stderr) != is_out


def ingest_twice(cidash, path, text):
    """`text` makes a file from whether the flaky test fails."""
    for run, fails in enumerate([True, False], 1):
        cidash.ingest("--run", run, "--job", "test", "--commit", "abc1234",
                      cidash.write(f"{run}/{path}", text(fails)))


def test_the_tests_of_an_unknown_runner_are_passed_over(cidash):
    ingest_twice(cidash, "output.xml", lambda fails: f"""<robot generator="Robot 7.0">
        <suite name="Shop"><test name="checkout"><status status="{"FAIL" if fails else "PASS"}"/>
        </test></suite></robot>""")
    done = cidash.run("quarantine", "--for", "ctest")
    assert done.stdout == "^$\n"
    assert "passes over 1 flaky test" in done.stderr


def test_a_report_that_may_rename_tests_gives_no_promise(cidash):
    ingest_twice(cidash, "all.tap", lambda fails: f"1..1\n{'not ' * fails}ok 1 - checkout\n")
    done = cidash.run("quarantine", "--for", "ctest")
    assert done.stdout == "^(checkout)$\n"
    assert "1 flaky test, if ctest has the same names" in done.stderr


@pytest.mark.parametrize("other, is_out", [("Mobile Safari", False), ("Mobile2", True)])
def test_playwright_spares_a_project_with_a_longer_name(cidash, other, is_out):
    learn(cidash, ("shop/cart.spec.ts", "[Mobile] pays", RETRIED),
          ("shop/cart.spec.ts", f"[{other}] pays", PASS))
    pattern = quarantine(cidash, "playwright")[1:-1]
    assert not re.search(pattern, f" {other} shop/cart.spec.ts pays")
    assert bool(re.search(pattern, " Mobile shop/cart.spec.ts pays")) == is_out


def test_playwright_finds_the_project_in_a_suite(cidash):
    learn(cidash, ("Big Screen > cart.spec.ts", "pays", RETRIED))
    pattern = quarantine(cidash, "playwright")[1:-1]
    assert re.search(pattern, " Big Screen cart.spec.ts pays")
    assert not re.search(pattern, " Phone cart.spec.ts pays")


def test_pytest_needs_the_source_where_its_log_names_no_passes(cidash):
    ingest_twice(cidash, "job.log", lambda fails: "=== test session starts ===\n" + (
        "t/test_io.py F. [100%]\n=== short test summary info ===\n"
        "FAILED t/test_io.py::test_copy - assert 0\n=== 1 failed, 1 passed in 0.10s ===\n"
        if fails else "t/test_io.py .. [100%]\n=== 2 passed in 0.10s ===\n"))
    assert quarantine(cidash, "pytest") == ""
    cidash.write("t/test_io.py", "def test_copy(): pass\nasync def test_copy_all(): pass\n")
    assert quarantine(cidash, "pytest") == (
        "-k 'not (test_io.py and test_copy and not test_copy_all)'")


def test_pytest_uses_no_path_that_the_project_lacks(cidash):
    learn(cidash, ("t.conf.d.test_conf", "test_loads", RETRIED))
    cidash.write("t/conf.d/test_conf.py", "def test_loads(): pass\n")
    assert quarantine(cidash, "pytest") == "-k 'not (test_conf.py and test_loads)'"


def test_a_long_filter_is_cut_and_counts_what_it_holds(cidash):
    names = [f"a_rather_long_name_of_a_test_{i}" for i in range(2000)]
    learn(cidash, *((name, name, RETRIED) for name in names))
    done = cidash.run("quarantine", "--for", "ctest")
    left_out = done.stdout[2:-3].split("|")
    assert 12000 < len(done.stdout) <= 16001 and set(left_out) < set(names)
    assert f"leaves out {len(left_out)} flaky" in done.stderr
