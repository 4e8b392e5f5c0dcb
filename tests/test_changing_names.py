"""Names that change with each run are one test, and names that only look so are not."""

import random
import uuid

import pytest
from archives import report


def nights(cidash, names_of, count=6, job="linux"):
    """`names_of(night)` gives the passed and the failed names."""
    for night in range(1, count + 1):
        cidash.write(f"logs/2024-05-{night:02}/{job}/junit.xml", report(*names_of(night)))
    cidash.ingest("logs")


def names(cidash):
    return cidash.column("SELECT DISTINCT name FROM results ORDER BY 1")


@pytest.mark.parametrize("form, wanted", [
    ("saves[{uuid}]", "saves[{id}]"),
    ("frees(0x7f{hex:010x})", "frees({id})"),
    ("equals(Order@{short:x})", "equals(Order@{id})"),
    ("expires_2024-05-{night:02}T03:1{night}:07.{short}Z", "expires_{id}"),
    ("since-17{short:08}", "since-{id}"),
    ("reads[/tmp/pytest-of-ci/pytest-{night}/a.csv]", "reads[{id}/a.csv]"),
    ("opens:C:\\Users\\ci\\AppData\\Local\\Temp\\q{night}\\db",
     "opens:C:\\Users\\ci\\AppData\\Local{id}\\db"),
    ("GET:http://localhost:4{night}871/up", "GET:http://localhost:{id}/up"),
])
def test_a_changing_part_is_masked(cidash, form, wanted):
    dice = random.Random(3)
    nights(cidash, lambda night: ["plain " + form.format(
        night=night, uuid=uuid.UUID(int=dice.getrandbits(128)), hex=dice.getrandbits(40),
        short=dice.randrange(0x10000, 0xfffff))])
    assert set(names(cidash)) == {"plain", wanted}


def test_its_failures_are_one_breakage(cidash):
    def names_of(night):
        name = f"saves[{uuid.UUID(int=night)}]"
        return (f"plain {name}", "") if night < 5 else ("plain", name)
    nights(cidash, names_of, 9)
    assert cidash.rows("SELECT name, failures, is_open FROM breakages") == [("saves[{id}]", 5, 1)]
    assert cidash.column("SELECT name FROM failures") == ["saves[{id}]"] * 5


@pytest.mark.parametrize("names_of, distinct", [
    (lambda night: ["hash[9f86d081] hash[60303ae2] hash[fd61a03a]"], 3),
    (lambda night: [f"case[a{night}b2c3d4] case[e{night}f6a7b8]"], 18),
    (lambda night: [f"pinned[c0ffee{(night - 1) // 3}]"], 3),
    (lambda night: [f"issue_{400 + night}"], 9),
    (lambda night: [f"{uuid.UUID(int=night)}"], 9),
], ids=["steady", "side by side", "lasting", "no id", "only an id"])
def test_distinct_tests_stay_apart(cidash, names_of, distinct):
    nights(cidash, names_of, 9)
    assert len(names(cidash)) == distinct


def test_one_run_shows_nothing(cidash):
    for job in range(4):
        nights(cidash, lambda night: [f"shard[abc123{job}]"], 1, f"linux-{job}")
    assert len(names(cidash)) == 4


def test_names_part_again_when_a_job_has_two(cidash):
    nights(cidash, lambda night: [f"case[a{night}b2c3d4]"], 4)
    assert names(cidash) == ["case[{id}]"]
    cidash.write("logs/2024-05-05/linux/junit.xml", report("case[a5b2c3d4]", "case[a6b2c3d4]"))
    cidash.ingest("logs")
    assert len(names(cidash)) == 6
    assert cidash.column("SELECT name FROM failures") == ["case[a6b2c3d4]"]


def test_hundreds_side_by_side_are_one_test_but_for_those_that_failed(cidash):
    def names_of(night):
        passed = (f"parses[{uuid.UUID(int=100 * night + case)}]" for case in range(40))
        return " ".join(passed), "parses[0xdeadbeef]" * (night == 4)
    nights(cidash, names_of)
    assert names(cidash) == ["parses[0xdeadbeef]", "parses[{id}]"]
    assert cidash.column("SELECT tests_passed FROM jobs") == [40] * 6


def test_hundreds_that_come_again_stay_apart(cidash):
    for job in range(5):
        own = " ".join(f"digest[{uuid.UUID(int=100 * job + case)}]" for case in range(50))
        nights(cidash, lambda night: [own], 3, f"linux-{job}")
    assert len(names(cidash)) == 250
