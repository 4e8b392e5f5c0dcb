"""Jobs that only sum up the others."""

import pytest
from stories import Story, cell, drawn

BROKEN = "SELECT coalesce(name, family) FROM breakages ORDER BY 1"


def summing(name, letter, seconds=3):
    return cell(name, status="failure" if letter == "X" else "success") | {
        "queued": 610, "seconds": seconds}


def tell(cidash, name, tests, own, **options):
    story = Story(cidash)
    for night, (test, letter) in enumerate(zip(tests, own)):
        story.run(night, drawn("test", test), summing(name, letter, **options))
    return story


@pytest.mark.parametrize("name, tests, own, seconds, expected", [
    pytest.param("All checks passed", "..FF", "..XX", 600, ["copy"], id="by its name"),
    pytest.param("ci-success", "..cc", "..XX", 3, [], id="after a cancellation"),
    pytest.param("verdict", "..FF", "..XX", 3, ["copy"], id="by what it does"),
    pytest.param("ci-success", "....", "..XX", 3, ["ci-success"], id="failing alone"),
    pytest.param("upload", "..FF", "..XX", 600, ["copy", "upload"], id="a long job"),
    pytest.param("upload", ".FFF", "..XX", 3, ["copy", "upload"], id="it passed beside a failure"),
    pytest.param("Quality gate", ".FFF", "..XX", 3, ["Quality gate", "copy"], id="a real check"),
])
def test_a_mirror_is_no_breakage(cidash, name, tests, own, seconds, expected):
    assert tell(cidash, name, tests, own, seconds=seconds).rows(BROKEN) == [
        (one,) for one in expected]
    assert cidash.value("SELECT count(*) FROM failures WHERE name IS NULL") == 2


@pytest.mark.parametrize("letter, status", [("F", 0), ("G", 3), (".", 3), ("c", 3)])
def test_a_mirror_trips_the_gate_only_where_nothing_else_failed(cidash, letter, status):
    story = tell(cidash, "All checks passed", ".F..F..F..", ".X..X..X..")
    story.run(11, drawn("test", letter), summing("All checks passed", "X"), pull=7)
    assert story.rows("SELECT * FROM flaky_jobs") == []
    cidash.run("digest", "--fail-on", "new", status=status)
