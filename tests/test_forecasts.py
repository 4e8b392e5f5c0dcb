"""What the model makes of failures that are still open, and how a flake is trending."""

import json
import random

import pytest
from stories import PASS, Story, cell, fail, mass

OPEN = "SELECT kind, streak FROM open_failures"


def play(cidash, lines):
    """One job, and for each test its letters: "F" fails with the test's own error."""
    story = Story(cidash)
    for night, letters in enumerate(zip(*lines.values())):
        story.run(night, cell("test", {
            name: fail(f"no answer from {name[::-1]}") if letter == "F" else PASS
            for name, letter in zip(lines, letters)}))
    return story


def names(count):
    return [f"{a * 3}{b * 4}_check" for a in "ghijklmn" for b in "opqrstuvwxyz"][:count]


@pytest.mark.parametrize("line, rows", [
    ("....FFF", [("broken", 3)]), (".F..F...F..F", [("flaky", 1)]), (".....F", [("unclear", 1)]),
    ("..FFFc", [("broken", 3)]), ("..FFF.", []), ("...BB", [("broken", 2)])])
def test_open_failures(cidash, line, rows):
    assert Story(cidash).draw(line).rows(OPEN) == rows


def test_an_outage_is_not_expected_to_last(cidash):
    story = Story(cidash)
    for night, results in enumerate((mass(message=None), mass())):
        story.run(night, cell("a", results), cell("b", mass(message=None)))
    assert story.rows("SELECT DISTINCT kind, chance_lasting < 0.1 FROM open_failures") == [
        ("outage", 1)]


def test_a_longer_streak_is_likelier_to_last(cidash):
    lines = {name: "." * (30 - length) + "F" * length
             for name, length in zip(names(4), (1, 3, 10, 25))}
    chances = [chance for chance, in play(cidash, lines).rows(
        "SELECT chance_lasting FROM open_failures ORDER BY streak")]
    assert chances == sorted(set(chances)) and chances[-1] > 0.75


def test_a_few_passes_do_not_make_a_broken_test_flaky(cidash):
    Story(cidash).draw("FFFFF.FFFFFFFF.FFFFFFF.FFFFFFFFFF").rows(OPEN)
    assert cidash.rows(OPEN) == [("broken", 10)]


@pytest.mark.parametrize("rate, kind", [(0, "broken"), (0.35, "unclear")], ids=["quiet", "noisy"])
def test_two_failures_in_a_row_mean_less_in_a_noisy_project(cidash, rate, kind):
    dice = random.Random(11)
    lines = {name: "".join("F" if dice.random() < rate else "." for _ in range(8))
             for name in names(96)}
    story = play(cidash, lines | {"watched": "......FF"})
    assert story.rows("SELECT kind FROM open_failures WHERE name = 'watched'") == [(kind,)]
    assert cidash.value("SELECT count(*) FROM breakages") <= 4


def test_the_forecast_is_said_plainly(cidash):
    story = Story(cidash).draw("..." + "F" * 15)
    ((chance,),) = story.rows("SELECT chance_lasting FROM incidents")
    words = f"A re-run is unlikely to help: {round(10 * chance)} in 10 such failures lasted."
    cidash.run("build", "out")
    (page,) = (cidash.folder / "out/incidents").iterdir()
    assert words in page.read_text() and words in cidash.run("digest").stdout
    story.draw("F", start=20, pull=4).rows(OPEN)
    (entry,) = json.loads(cidash.run("digest", "--json").stdout)["unresolved"]
    assert entry["chance_lasting"] == chance


def test_a_fresh_breakage_is_not_said_to_yield_to_a_rerun(cidash):
    Story(cidash).draw(["......F"] * 6).rows(OPEN)
    assert "A re-run is unlikely to help" in cidash.run("digest").stdout


@pytest.mark.parametrize("line, trend, quiet", [
    ("..F...F....F...F...F..", "steady", 2),
    (".F.F..F.F." + "." * 25, "probably_fixed", 26),
    ("." * 26 + "F.F..F.F.F..F.", "worse", 1)])
def test_a_flakes_trend(cidash, line, trend, quiet):
    assert Story(cidash).draw(line).rows("SELECT trend, quiet_runs FROM flaky_tests") == [
        (trend, quiet)]


def test_tries_that_a_retry_mended_are_grouped(cidash):
    story = Story(cidash).draw(".r..r.")
    assert story.rows("SELECT title, failure_groups.failures, retries FROM flaky_tests "
                      "JOIN failure_groups ON id = group_id") == [("the checksum differs", 0, 2)]
    assert cidash.rows("SELECT name, message FROM retried_failures") == [
        ("copy", "the checksum differs")] * 2
    cidash.run("build", "out")
    (page,) = (cidash.folder / "out/errors").iterdir()
    assert "2 of them passed on a retry" in page.read_text()
    for night, (letter, status) in enumerate([("F", 0), ("G", 3)], 10):
        story.draw(letter, start=night, pull=night).rows(OPEN)
        cidash.run("digest", "--fail-on", "new", status=status)


@pytest.mark.parametrize("failing, kind", [(18, "broken"), (2, "unclear")])
def test_a_failure_in_most_cells_is_a_breakage_though_no_axis_picks_them(cidash, failing, kind):
    story = Story(cidash)
    for night in range(12):
        story.run(night, *(
            cell(board, {"boots": fail("no console") if night == 11 and index < failing else PASS})
            for index, board in enumerate(names(20))))
    assert story.rows(OPEN) == [(kind, 1)] * failing
