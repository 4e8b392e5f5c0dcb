"""Breakages, incidents and outages."""

import json

import pytest
from nightly import commit
from service_files import fixture
from stories import MATRIX, NO_SPACE, PASS, Story, cell, drawn, fail, mass

SPANS = ("SELECT name, last_good_commit, first_bad_commit, fixed_commit, confined_to "
         "FROM breakages ORDER BY first_bad_commit")


def span(good, bad, fixed, *scope, name="copy"):
    return (name, *(None if night is None else commit(night) for night in (good, bad, fixed)),
            json.dumps(scope, separators=(",", ":")))


@pytest.mark.parametrize("lines, expected", [
    pytest.param("...FFF..", [span(2, 3, 6)], id="fixed"),
    pytest.param(".FF", [span(0, 1, None)], id="three runs"),
    pytest.param("FFF.", [span(None, 0, 3)], id="never passed before"),
    pytest.param("..F..", [], id="one failure"),
    pytest.param("..cFcFc.", [span(1, 3, 7)], id="cancelled jobs say nothing"),
    pytest.param("..FF...FFF..", [span(1, 2, 4), span(6, 7, 10)], id="twice"),
    pytest.param("..FF.FF..", [], id="twice with one pass between"),
    pytest.param(".F.FF.F..F.FF..F.", [], id="a flake that sometimes repeats"),
    pytest.param("..F....F...F....FFFFFFFF", [span(15, 16, None)], id="flaky, then broken"),
    pytest.param(["....."] * 4 + ["..F.."] * 2, [span(1, 2, 3, "windows")], id="a whole slice"),
    pytest.param(["..F..", ".....", ".....", "..F..", ".....", "....."], [], id="no slice"),
    pytest.param(["....."] * 5 + [".FFF."], [span(0, 1, 4, "windows", "gcc")], id="one cell"),
    pytest.param(["..FF."] * 4 + ["....."] * 2, [span(1, 2, 4, "linux", "macos")], id="two values"),
    pytest.param(["......"] * 4 + [". FFF.", "..cF ."], [span(1, 2, 5, "windows")], id="gaps"),
    pytest.param(["......"] * 4 + ["..FF  ", "    FF"], [span(1, 2, None, "windows")],
                 id="a cell is replaced"),
    pytest.param(["......FF"] * 2 + ["........"] * 2 + ["..FFFFFF"] * 2,
                 [span(1, 2, None, "windows"), span(5, 6, None, "linux")], id="two onsets"),
    pytest.param([".FF..."] * 3 + [".FFFF."] * 3, [span(0, 1, 5)], id="fixed in two steps"),
    pytest.param(".F....FFF", [span(5, 6, None)], id="failed once, then for good"),
    pytest.param(".F..F...F..FFFF", [span(10, 11, None)], id="often flaky, then for good"),
    pytest.param(".F..F...F..GGG..", [span(10, 11, 14)], id="flaky, then another cause"),
    pytest.param(".F..F..F..FGGGG.", [span(9, 11, 15)], id="a flake just before another cause"),
    pytest.param(".FF..F", [span(0, 1, 3)], id="a fresh failure rewrites no past"),
    pytest.param(["..Fcc.", "..cFc.", "..ccF.", "..ccc."], [span(1, 2, 5)], id="fail-fast"),
    pytest.param(["..Fccc", "..cFcF", "..ccFc", "..cccc"], [span(1, 2, None)],
                 id="fail-fast, still open"),
    pytest.param(["....."] * 4 + ["..Fc.", "..cF."], [span(1, 2, 4, "windows")],
                 id="fail-fast in a slice"),
    pytest.param(["..Fc.", "..c.F", "..c.."], [],
                 id="fail-fast with a pass between"),
    pytest.param({"one": ".--F--.", "two": "-.--F--", "three": "--.--F-"}, [span(2, 3, 6)],
                 id="a test that moves among unrelated jobs"),
])
def test_breakages(cidash, lines, expected):
    assert Story(cidash).draw(lines).rows(SPANS) == expected


def test_a_flake_next_to_a_breakage_does_not_move_it(cidash):
    lines = [".F" + "." * 17 + "FFFFF....", "....F" + "." * 15 + "FFFF....",
             "." * 9 + "F" + "." * 10 + "FFFF..F."] + ["." * 20 + "FFFF...."] * 3
    assert Story(cidash).draw(lines).rows(SPANS) == [span(19, 20, 24)]
    assert cidash.rows("SELECT name, failures FROM flaky_tests") == [("copy", 5)]


@pytest.mark.parametrize("line, is_open", [
    ("..FFF", 1), ("..FFc", 1), ("..FFX", 1), ("..FFs", 0), ("..FF-", 0)])
def test_a_breakage_is_open_until_its_test_passes_or_is_dropped(cidash, line, is_open):
    assert Story(cidash).draw(line).rows(
        "SELECT is_open, fixed_commit FROM breakages WHERE name = 'copy'") == [(is_open, None)]


@pytest.mark.parametrize("lines, is_open", [
    pytest.param({"a": ".FF ", "b": "...G"}, 1, id="missed one run"),
    pytest.param({"a": ".FF ", "b": "...."}, 0, id="not in a green run"),
    pytest.param({"a": ".FF    ", "b": "...GGGG"}, 0, id="removed"),
    pytest.param({"a": ".  F  F    ", "b": ".......GGGG"}, 1, id="runs now and then"),
    pytest.param({"a": ".FF    ", "b": "   GGGG"}, 1, id="archived apart"),
])
def test_a_breakage_closes_when_its_cell_leaves(cidash, lines, is_open):
    assert Story(cidash).draw(lines).rows(
        "SELECT is_open FROM breakages ORDER BY first_bad_commit LIMIT 1") == [(is_open,)]


def test_an_open_breakage_is_followed_back_past_the_window(cidash):
    cidash.write("cidash.ini", "[cidash]\nwindow = 3\n")
    assert Story(cidash).draw(".FF..FFFFFFFF").rows(SPANS) == [span(4, 5, None)]


def test_a_test_is_followed_from_shard_to_shard(cidash):
    story = Story(cidash)
    for night, letter in enumerate("...FFF..."):
        story.run(night, *(
            cell(f"t (shard {shard})", {f"own_{shard}": PASS} | (
                {"copy": fail() if letter == "F" else PASS} if night % 3 == shard else {}))
            for shard in range(3)))
    assert story.rows(SPANS) == [span(2, 3, 6)]
    assert cidash.rows("SELECT * FROM flaky_tests") == []


def test_jobs_without_tests(cidash):
    story = Story(cidash)
    for night in range(5):
        story.run(night, cell("docs"),
                  cell("lint", error="a.c:1:2: error: unused variable" if night > 1 else None))
    assert story.rows(SPANS) == [span(1, 2, None, "lint", name=None)]
    assert cidash.rows("SELECT DISTINCT name, message LIKE '%unused variable%' FROM failures") == [
        (None, 1)]


def test_runs_without_commits_or_dates(cidash):
    for number, child in enumerate([PASS, fail(), fail(), PASS], 9):
        cidash.write(f"logs/{number}/junit.xml", cell("", {"copy": child})["files"]["junit.xml"])
    cidash.ingest("logs")
    assert cidash.rows(SPANS) == [span(None, None, None)]
    assert cidash.rows("SELECT r.number FROM breakages JOIN runs r "
                       "ON r.id IN (last_good_run_id, first_bad_run_id, fixed_run_id) "
                       "ORDER BY 1") == [(9,), (10,), (12,)]


def test_mails_that_name_only_failures(cidash):
    for night, (broken, flaky) in enumerate(zip("....FFF...", ".F.F....F.")):
        names = ["io/seek", "io/tell"] * (broken == "F") + ["net/ping"] * (flaky == "F")
        errors = "".join(f"[Error matching program output for {name}]\n" for name in names)
        cidash.write(f"logs/mail-{night}.txt", fixture(
            "nightly.txt", ("a1a1a1a1a1", commit(night)), ("Mar  4", f"Mar {night + 10}"),
            ("0 Failures", f"{len(names)} Failures"),
            ("\n--- Resolved", f"{errors}\n--- Resolved")))
    cidash.ingest("logs")
    assert cidash.rows(SPANS) == [span(3, 4, 7, name=name) for name in ("io/seek", "io/tell")]
    assert cidash.column("SELECT tests FROM incidents") == [2]
    assert cidash.rows("SELECT name, failures, executions FROM flaky_tests") == [
        ("net/ping", 3, 10)]


def test_pull_requests_are_no_history(cidash):
    story = Story(cidash).draw("..").draw("FFFF", start=2, pull=7)
    assert story.rows(SPANS) == []
    assert cidash.rows("SELECT * FROM flaky_tests") == []
    assert cidash.value("SELECT count(*) FROM failures") == 4


def test_projects_stay_apart(cidash):
    Story(cidash, "acme/a").draw("..FFF")
    other = Story(cidash, "acme/b")
    other.runs = other.jobs = 100
    assert other.draw("..FFF").rows(
        "SELECT count(DISTINCT project), count(DISTINCT incident_id), count(DISTINCT group_id) "
        "FROM breakages") == [(2, 2, 2)]
    assert cidash.value("SELECT count(DISTINCT group_id) FROM failures") == 2


def test_an_incident_narrows_the_suspects_and_tells_what_changed(cidash):
    story = Story(cidash)
    for night in range(7):
        broken = fail(f"undefined symbol at 0x{night}f00") if night >= 3 else PASS
        tests = {"early": broken} if night in (0, 1, 3, 4, 5, 6) else {}
        tests |= {"late": broken} if night in (0, 1, 2, 4, 5, 6) else {}
        tests["unrelated"] = fail("the port is in use") if night >= 3 else PASS
        story.run(night, cell("test", tests, image=20240301 if night < 3 else 20240304))
    assert story.rows("SELECT tests, last_good_commit, first_bad_commit, compare_url "
                      "FROM incidents ORDER BY tests") == [
        (tests, commit(2), commit(3),
         f"https://github.com/acme/engine/compare/{commit(2)}...{commit(3)}") for tests in (1, 2)]
    assert cidash.rows("SELECT DISTINCT key, before, after FROM incident_environment") == [
        ("image version", "20240301", "20240304")]


def test_one_cause_at_different_times_is_two_incidents(cidash):
    story = Story(cidash)
    for night in range(7):
        story.run(night, cell("test", {"a": fail() if night > 1 else PASS,
                                       "b": fail() if night > 3 else PASS}))
    assert story.rows("SELECT count(DISTINCT incident_id) FROM breakages") == [(2,)]


def tell_masses(cidash, lines, results=mass(), nights=range(99)):
    story = Story(cidash)
    for night, letters in zip(nights, zip(*lines)):
        story.run(night, *(drawn(name, letter) if letter == "c" else
                           cell(name, results if letter == "M" else dict.fromkeys(results, PASS))
                           for name, letter in zip(MATRIX, letters)))
    return story.rows("SELECT (SELECT count(*) FROM outages), (SELECT count(*) FROM incidents), "
                      "count(*) FROM flaky_tests")[0]


@pytest.mark.parametrize("lines, outages, incidents", [
    pytest.param([".M..M..M.", "........."], 3, 0, id="now and then"),
    pytest.param([".M."], 1, 0, id="a lone job that recovers"),
    pytest.param(["..M"], 0, 0, id="too early to tell"),
    pytest.param([".MM.", "...."], 0, 1, id="again the next night"),
    pytest.param([".M.", ".M."], 0, 1, id="in every cell"),
    pytest.param(["..."] * 4 + [".M."] * 2, 0, 1, id="in a slice"),
    pytest.param([".M..M.", "......", "......"] * 2, 4, 0, id="in two unrelated cells"),
    pytest.param([".Mc.", ".cM."], 0, 1, id="fail-fast"),
])
def test_many_failures_with_one_cause(cidash, lines, outages, incidents):
    assert tell_masses(cidash, lines) == (outages, incidents, 0)


def test_many_failures_in_every_cell_that_the_same_commit_passes(cidash):
    assert tell_masses(cidash, [".M.", ".M."], nights=[0, 1, 1.5]) == (2, 0, 0)


@pytest.mark.parametrize("count, message, expected", [
    (30, "the daemon went away", (3, 0, 0)), (6, NO_SPACE, (3, 0, 0)),
    (6, "the daemon went away", (0, 0, 6))])
def test_outages_of_a_small_suite(cidash, count, message, expected):
    results = {f"case_{i}": fail(message) for i in range(count)}
    assert tell_masses(cidash, [".M..M..M."], results) == expected


def test_many_flakes_in_every_job_are_no_outage(cidash):
    story = Story(cidash)
    for night in range(15):
        story.run(night, cell("test", {name: result if number // 12 == night % 5 else PASS
                                       for number, (name, result) in enumerate(mass().items())}))
    assert story.rows("SELECT (SELECT count(*) FROM outages), count(*) FROM flaky_tests") == [
        (0, 60)]


@pytest.mark.parametrize("results", [
    mass(), mass(message="Failed"), mass() | mass(20, "cannot open the device")])
def test_a_rerun_after_an_outage_proves_no_flakes(cidash, results):
    story = Story(cidash)
    story.run(0, cell("test", results))
    story.run(0.1, cell("test", mass(message=None)), attempt=2)
    assert story.rows("SELECT kind, tests FROM outages") == [("many_tests", 60)]
    assert cidash.rows("SELECT * FROM flaky_tests") == []
