"""Flaky tests and jobs, and what they are confined to."""

import pytest
from nightly import stamp
from stories import PASS, Story, cell, drawn, fail

FLAKES = "SELECT name, evidence, failures, executions, confined_to FROM flaky_tests"


@pytest.mark.parametrize("lines, expected", [
    pytest.param(".F..F...F.", [("copy", "suspected", 3, 10, "[]")], id="scattered"),
    pytest.param(".F..F.....", [], id="too few"),
    pytest.param("..r.", [("copy", "proven", 1, 4, "[]")], id="a recorded retry"),
    pytest.param(".F.sF-cXF.", [("copy", "suspected", 3, 6, "[]")], id="only executions count"),
    pytest.param("...FFFFF..", [], id="broken"),
    pytest.param(["." * 16] * 4 + [".F...F...F...F..", "...F...F...F...."],
                 [("copy", "suspected", 7, 96, '["windows"]')], id="confined"),
    pytest.param(["." * 8] * 4 + [".F...F..", "...F...."],
                 [("copy", "suspected", 3, 48, "[]")], id="perhaps by chance"),
    pytest.param({"unit": "." * 24, "asan": ".F." * 8},
                 [("copy", "suspected", 8, 48, '["asan"]')], id="no matrix"),
    pytest.param({"t (linux)": "." * 18, "t (windows)": ".F." * 6},
                 [("copy", "suspected", 6, 36, '["windows"]')], id="a single axis"),
    pytest.param({"t (linux)": "." * 12, "t (windows)": ".F." * 4},
                 [("copy", "suspected", 4, 24, "[]")], id="a single axis, perhaps by chance"),
])
def test_flaky_tests(cidash, lines, expected):
    assert Story(cidash).draw(lines).rows(FLAKES) == expected


@pytest.mark.parametrize("options", [{"attempt": 2}, {}], ids=["attempt", "another run"])
@pytest.mark.parametrize("pull", [None, 7])
def test_a_pass_on_the_same_commit_is_proof(cidash, options, pull):
    story = Story(cidash).draw("F", pull=pull)
    story.run(0.5, drawn("test", "."), pull=pull, **options)
    assert story.rows(FLAKES) == [("copy", "proven", 1, 2, "[]")]
    assert cidash.rows("SELECT last_seen FROM flaky_tests") == [(stamp(0),)]


@pytest.mark.parametrize("first, second", [
    pytest.param([cell("test", {"copy": fail()}, image=1)], [cell("test", {"copy": PASS}, image=2)],
                 id="another environment"),
    pytest.param([cell("test", [("copy", fail()), ("copy", PASS)])],
                 [cell("test", [("copy", PASS), ("copy", PASS)])], id="a repeated name"),
    pytest.param([drawn("a", "F"), drawn("b", ".")], [drawn("b", ".")], id="another cell"),
    pytest.param([drawn("test", "F")], [drawn("test", "s")], id="skipped"),
])
def test_what_proves_nothing(cidash, first, second):
    story = Story(cidash)
    story.run(0, *first)
    story.run(0.5, *second, attempt=2)
    assert story.rows(FLAKES) == []


def test_an_unknown_environment_is_no_other_environment(cidash):
    story = Story(cidash)
    story.run(0, cell("test", {"copy": fail()}, image=1))
    story.run(0.5, cell("test", {"copy": PASS}), attempt=2)
    assert story.rows("SELECT evidence FROM flaky_tests") == [("proven",)]


def test_flakes_are_ranked_by_runs_spoiled(cidash):
    story = Story(cidash)
    for night in range(12):
        story.run(night, cell("test", {"retried": fail(tag="flakyFailure"),
                                       "rare": fail() if night % 4 == 1 else PASS,
                                       "wild": fail() if night % 2 else PASS}))
    assert story.rows("SELECT name, runs_spoiled FROM flaky_tests") == [
        ("wild", 6), ("rare", 3), ("retried", 0)]


def test_flakes_before_the_window_are_forgotten(cidash):
    cidash.write("cidash.ini", "[cidash]\nwindow = 3\n")
    assert Story(cidash).draw(".F.F.F.r......").rows(FLAKES) == []


def test_a_job_without_tests_can_be_flaky(cidash):
    story = Story(cidash)
    for night in range(10):
        story.run(night, cell("docs"),
                  cell("deploy", error="curl: (6) Cannot resolve host" if night % 3 == 1 else ""))
    assert story.rows("SELECT family, evidence, failures, executions FROM flaky_jobs") == [
        ("deploy", "suspected", 3, 10)]
    assert cidash.rows(FLAKES) == []
