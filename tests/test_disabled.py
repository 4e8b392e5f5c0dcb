"""Disabled tests, expected failures that pass, and tests that vanished."""

import pytest
from nightly import Nightly, commit, job, junit, stamp

LEDGER = "SELECT name, since_commit, confined_to FROM disabled_tests"
RESULTS = {".": "pass", "F": "fail", "s": "skip"}


def history(cidash, **cells):
    """For each system, a letter a night for the test `io_copy`: see RESULTS. With "-" the test is
    missing, and with " " the job."""
    nightly = Nightly(cidash)
    for night, letters in enumerate(zip(*cells.values())):
        nightly.run(night, *(
            job(f"t ({system})", tests={"other": "pass"}
                | ({"io_copy": RESULTS[letter]} if letter in RESULTS else {}))
            for system, letter in zip(cells, letters) if letter != " "))
    return nightly


def test_the_ledger(cidash):
    nightly = history(cidash, linux="..............", windows="..F...F...ssss")
    assert nightly.rows(LEDGER) == [("io_copy", commit(10), '["windows"]')]
    assert cidash.rows("SELECT since, age_days, runs_skipped, reason, failures_before, "
                       "executions_before, clean_runs_needed FROM disabled_tests") == [
        (stamp(10), 3, 4, "see bug 7", 2, 10, 14)]


@pytest.mark.parametrize("cells", [
    pytest.param({"linux": "......", "windows": "ssssss"}, id="never supported"),
    pytest.param({"linux": "..ss.."}, id="enabled again"),
    pytest.param({"linux": ".ss.ss.ss"}, id="skipped now and then"),
    pytest.param({"linux": "........", "windows": ".ss     "}, id="the cell left"),
    pytest.param({"linux": "..ss-"}, id="removed since"),
])
def test_what_is_not_disabled(cidash, cells):
    assert history(cidash, **cells).rows(LEDGER) == []


@pytest.mark.parametrize("cells, night", [
    pytest.param({"linux": "..s"}, 2, id="three runs"),
    pytest.param({"linux": "..sss..ss"}, 7, id="disabled again"),
    pytest.param({"linux": ".. sss", "macos": "..ss s"}, 2, id="gaps"),
    pytest.param({"linux": "..ssss", "windows": "ssssss"}, 2, id="beside an unsupported cell"),
    pytest.param({"ubuntu-22.04": "..ss    ", "ubuntu-24.04": "    ssss"}, 2, id="a renamed cell"),
    pytest.param({"linux": ".s..ssss"}, 4, id="for the second time"),
])
def test_sparse_histories(cidash, cells, night):
    assert history(cidash, **cells).rows(LEDGER) == [("io_copy", commit(night), "[]")]


def test_it_may_predate_the_window(cidash):
    cidash.write("cidash.ini", "[cidash]\nwindow = 3\n")
    assert history(cidash, linux="..ssssssss").rows(LEDGER) == [("io_copy", commit(2), "[]")]


def test_a_pull_request_disables_nothing(cidash):
    nightly = history(cidash, linux="...")
    nightly.run(3, job("t (linux)", tests={"io_copy": "skip"}), pull=5)
    assert nightly.rows(LEDGER) == []


def test_skips_after_a_failure_are_fallout(cidash):
    nightly = Nightly(cidash)
    for night, (first, rest) in enumerate([("pass", "pass")] * 3 + [("fail", "skip")]):
        nightly.run(night, job("t", tests={"setup": first} | {f"t{n}": rest for n in range(6)}))
    assert nightly.rows(LEDGER) == []


@pytest.mark.parametrize("names_others", [False, True])
def test_shards(cidash, names_others):
    nightly = Nightly(cidash)
    for night in range(6):
        shards = [{"own0": "pass"}, {"own1": "pass"}]
        shards[night < 3]["moves"] = "pass"
        shards[night % 2]["off"] = "pass" if night < 3 else "skip"
        others = dict.fromkeys({*shards[0], *shards[1]}, "skip") if names_others else {}
        nightly.run(night, *(job(f"t ({n})", tests=others | own) for n, own in enumerate(shards)))
    assert nightly.rows(LEDGER) == [("off", commit(3), "[]")]
    assert cidash.rows("SELECT name FROM vanished_tests") == []


def test_googletest_renames_what_it_disables(cidash):
    nightly = Nightly(cidash)
    for night in range(6):
        own = {"Copies": "pass"} if night < 3 else {"DISABLED_Copies": "skip"}
        nightly.run(night, job("t", tests={"other": "pass"} | own))
    assert nightly.rows("SELECT since_commit FROM disabled_tests") == [(commit(3),)]
    assert cidash.rows("SELECT name FROM vanished_tests") == []


@pytest.mark.parametrize("pulls, number", [
    ([(1, "Disable flaky tests", 2.5, ""), (2, "Speed up the parser", 2.6, "")], 1),
    ([(1, "Disable flaky tests", 2.5, ""), (2, "Skip a test", 2.6, "`io_copy` hangs")], 2),
    ([(1, "Disable flaky tests", 2.5, ""), (2, "Disable more tests", 2.6, "io_copy_big")], None),
    ([(1, "Disable the test io_copy", 0.5, ""), (2, "Disable the test io_copy", 4.5, "")], None),
])
def test_the_pull_request_that_did_it(cidash, pulls, number):
    nightly = history(cidash, linux="...sss")
    for pull in pulls:
        nightly.pull_request(*pull)
    assert nightly.rows("SELECT pull_request FROM disabled_tests") == [(number,)]


def test_runs_without_dates(cidash):
    for number, result in enumerate(["pass", "pass", "skip"], 1):
        cidash.write(f"logs/{number}/unit.xml", junit({"a": result, "b": "pass"}))
    cidash.ingest("logs")
    assert cidash.rows("SELECT name, since, since_commit, age_days, clean_runs_needed "
                       "FROM disabled_tests") == [("a", None, None, None, None)]


def test_projects_do_not_mix(cidash):
    Nightly(cidash, "acme/one").run(0, job("t", tests={"a": "pass"}))
    other = Nightly(cidash, "acme/two")
    other.run(1, job("t", tests={"a": "skip"}))
    assert other.rows(LEDGER) == []


def test_expected_failures_that_pass(cidash):
    for night, result in enumerate(["not ok", "ok", "ok"], 1):
        cidash.write(f"logs/2024-03-0{night}/unit.tap",
                     f"1..2\n{result} 1 - mended # TODO\nnot ok 2 - broken # TODO\n")
    cidash.ingest("logs")
    assert cidash.rows("SELECT name, since, passes FROM unexpected_passes") == [
        ("mended", stamp(1), 2)]


@pytest.mark.parametrize("cells, rows", [
    ({"linux": "..F--"}, [("io_copy", commit(3), 1)]),
    ({"linux": "....-"}, []),
    ({"linux": "-.---"}, []),
    ({"linux": "...--", "macos": "....."}, []),
])
def test_vanished_tests(cidash, cells, rows):
    assert history(cidash, **cells).rows(
        "SELECT name, since_commit, was_failing FROM vanished_tests") == rows
