"""How cidash split deals tests. tests/runners/ tries its shards on the real runners."""

import json
import random
import re
import shlex

import pytest
from cases import Case, learn
from stories import SKIP, fail


def plan(cidash, shards, *options):
    return json.loads(cidash.run("split", "--shards", shards, "--json", *options).stdout)


def names(shards):
    return sorted(sorted(test["name"] for test in shard["tests"]) for shard in shards)


def timed(suite="io", **seconds):
    return [Case(suite, name, seconds=time) for name, time in seconds.items()]


def test_shards_are_even_where_the_longest_first_would_not_be(cidash):
    learn(cidash, *timed(a=3, b=3, c=2, d=2, e=2))
    shards = plan(cidash, 2)
    assert names(shards) == [["a", "b"], ["c", "d", "e"]]
    assert [shard["seconds"] for shard in shards] == [6, 6]


def test_a_time_is_the_median_of_the_passes(cidash):
    for run, seconds in enumerate([4, 90, 5], 1):
        learn(cidash, *timed(a=seconds), run=run)
    learn(cidash, Case("io", "a", fail(), 600), run=4)
    learn(cidash, Case("io", "a", SKIP, 0), run=5)
    assert plan(cidash, 1)[0]["seconds"] == 5


def test_a_removed_test_is_not_planned(cidash):
    learn(cidash, *timed(a=1, b=1, c=1, gone=50))
    learn(cidash, *timed(a=1, b=1, c=1), run=2)
    assert names(plan(cidash, 1)) == [["a", "b", "c"]]


def test_by_file_keeps_a_suite_together(cidash):
    learn(cidash, *timed("io", a=5, b=5), *timed("net", c=1, d=1))
    assert names(plan(cidash, 2, "--by", "file")) == [["a", "b"], ["c", "d"]]


def test_job_picks_its_tests(cidash):
    learn(cidash, *timed(a=1), job="unit")
    learn(cidash, *timed(b=1), job="system")
    assert names(plan(cidash, 1, "--job", "un*")) == [["a"]]
    assert "no recent job" in cidash.run("split", "--shards", 2, "--job", "x", status=1).stderr


def test_each_file_is_in_one_shard_in_any_order(cidash):
    learn(cidash, *timed("t.test_slow.TestDisk", a=9), *timed("t.test_quick", b=1),
          *timed("t.test_brief", c=2))
    files = ["t/test_slow.py", "t/test_quick.py", "t/test_brief.py", "t/test new [1].py"]
    shards = [cidash.run("split", "--shards", 2, "--index", index, *listed).stdout.splitlines()
              for index, listed in [(1, files), (2, files[::-1])]]
    assert shards == [files[:1], sorted(files[1:])]


def test_the_tests_of_other_runners_weigh_nothing(cidash):
    learn(cidash, *timed("app.IoTest", copy=2), *timed("app.NetTest", dial=2),
          *timed("Checkout page", pays=500), *timed("t.test_io", test_copy=500))
    assert [shard["seconds"] for shard in plan(cidash, 2, "--for", "maven")] == [2, 2]


def ctest_runs(arguments, name):
    words = shlex.split(arguments)
    patterns = dict(zip(words[::2], words[1::2]))
    return re.search(patterns.get("-R", ""), name) and not re.search(patterns.get("-E", "^$"), name)


def test_the_filters_of_50000_tests_are_short_and_take_each_name_once(cidash):
    dice = random.Random(3)
    seconds = {f"{dice.choice(['io', 'net', 'ui'])}.{dice.getrandbits(64):x}":
               dice.lognormvariate(0, 1.5) for _ in range(50000)}
    learn(cidash, *(Case(name, name, seconds=time) for name, time in seconds.items()))
    shards = plan(cidash, 16, "--for", "ctest")
    assert max(len(shard["arguments"]) for shard in shards) <= 16000
    assert max(shard["seconds"] for shard in shards) <= 1.01 * sum(seconds.values()) / 16
    for shard in shards:
        assert all(ctest_runs(shard["arguments"], test["name"]) for test in shard["tests"][::50])
    for name in [*dice.sample(sorted(seconds), 100), "io.new", "io.", "zebra", "net.1 (x|y)"]:
        assert sum(bool(ctest_runs(shard["arguments"], name)) for shard in shards) == 1


def test_a_spare_shard_runs_nothing(cidash):
    learn(cidash, *timed(a=1))
    shards = plan(cidash, 3, "--for", "ctest")
    for name, expected in [("a", [True, False, False]), ("new", [False, False, True])]:
        assert [bool(ctest_runs(shard["arguments"], name)) for shard in shards] == expected


@pytest.mark.parametrize("options, message", [
    ("", "number of shards"),
    ("--shards 2 --index 0 --for go", "counts from 1"),
    ("--shards 2 --index 3 --for go", "counts from 1"),
    ("--shards 2 --index 1", "so that new tests run too"),
    ("--shards 2 --for karma", "name the runner"),
    ("--shards 2 --for go --by file", "knows no files"),
    ("--shards 2 --for go a_test.go", "divided whole"),
])
def test_wrong_usage(cidash, options, message):
    done = cidash.run("split", *options.split(), status=2)
    assert message in done.stderr and not done.stdout
