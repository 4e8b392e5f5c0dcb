"""Named branches, and several projects in one history."""

import json

import pytest
from sites import section
from stories import Story


@pytest.fixture
def story(cidash):
    cidash.write("cidash.ini", "[cidash]\nbranches = main, stable/*\n")
    story = Story(cidash).draw("......")
    story.draw("..FFF", start=10, branch="stable/2.x").draw("FFF", start=20, branch="scratch")
    return story


def summary(cidash):
    cidash.run("build", "out")
    return json.loads((cidash.folder / "out/data/summary.json").read_text())


def test_a_named_branch_has_its_own_verdict_incidents_and_badge(cidash, story):
    assert story.rows("SELECT branch, is_open FROM incidents") == [("stable/2.x", 1)]
    assert cidash.rows("SELECT branch, streak FROM open_failures") == [("stable/2.x", 3)]
    expected = [("main", "success"), ("stable/2.x", "failure")]
    assert cidash.rows("SELECT name, status FROM branches") == expected
    found = summary(cidash)
    assert (found["status"], found["open_incidents"]) == ("success", [])
    assert [(branch["name"], branch["status"]) for branch in found["branches"]] == expected
    stable, out = found["branches"][1], cidash.folder / "out"
    assert "failing" in (out / stable["badge"]).read_text()
    assert section(out / stable["page"], "incidents").startswith("Open incidents 1 io copy ")
    assert stable["page"] in (out / "index.html").read_text()


@pytest.mark.parametrize("base, status", [("stable/2.x", 0), ("main", 3), ("scratch", 3)])
def test_a_pull_request_is_compared_with_its_own_base(cidash, story, base, status):
    story.draw("F", start=30, pull=5, base=base).rows("SELECT 1")
    cidash.run("digest", "--fail-on", "new", status=status)


def test_each_project_has_its_own_verdict(cidash):
    Story(cidash, "acme/a").draw("..F")
    other = Story(cidash, "acme/b")
    other.runs = other.jobs = 100
    other.draw("...")
    found = summary(cidash)
    assert found["status"] == "failure"
    assert [(branch["project"], branch["status"]) for branch in found["branches"]] == [
        ("acme/a", "failure"), ("acme/b", "success")]
