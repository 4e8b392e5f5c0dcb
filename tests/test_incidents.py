"""How incidents are joined, ranked and told, and how histories go on under new names."""

import json

import pytest
from nightly import commit
from service_files import fixture
from sites import section
from stories import MATRIX, PASS, Story, cell, fail


def play(cidash, tests):
    """`tests` maps a name to the night from which it fails, and its message."""
    story = Story(cidash)
    for night in range(12):
        story.run(night, cell("test", {name: fail(message) if night >= start else PASS
                                       for name, (start, message) in tests.items()}))
    return story


def built(cidash, pattern):
    cidash.run("build", "out")
    return "".join(path.read_text() for path in (cidash.folder / "out").glob(pattern))


def open_incidents(cidash):
    cidash.run("build", "out")
    return section(cidash.folder / "out/index.html", "incidents")


def test_an_open_incident_has_todays_error(cidash):
    assert Story(cidash).draw("....FFFFFGG").rows("SELECT title, runs FROM incidents") == [
        ("the socket was closed early", 7)]
    assert "checksum" not in built(cidash, "incidents/*") + built(cidash, "index.html")


def test_it_names_the_cells_that_still_fail(cidash):
    story = Story(cidash).draw(["...FFF..."] * 4 + ["...FFFFFF"] * 2)
    assert story.rows("SELECT is_open, confined_to, cells FROM incidents") == [
        (1, '["windows"]', 2)]
    assert "mended in 4 jobs" in built(cidash, "index.html")


def test_it_names_the_tests_that_still_fail(cidash):
    story = Story(cidash)
    for night in range(9):
        story.run(night, cell("test", {"early": fail() if 2 < night < 6 else PASS,
                                       "stuck": fail() if 2 < night else PASS}))
    assert "io stuck" in open_incidents(cidash) and "early" not in open_incidents(cidash)
    assert built(cidash, "incidents/*").count(">mended<") == 1


def test_everywhere_means_every_cell(cidash):
    Story(cidash).draw(["..FFFF", "......", "......", "..FFFF"])
    assert "Everywhere" not in built(cidash, "incidents/*")
    assert json.loads(cidash.value("SELECT confined_to FROM breakages")) == [MATRIX[0], MATRIX[3]]


@pytest.mark.parametrize("message, incidents", [
    ("For details, see run-7/handler.log", 2), ("Test suite failed", 2),
    ("Build failure\n" + "Loading the default modules\n" * 9, 2),
    ("Testsuite failed\nbooting\nfatal: the stack overflowed\nhalted", 1)])
def test_only_a_cause_joins_unrelated_tests(cidash, message, incidents):
    story = play(cidash, {"usb.resume": (6, message), "net.ping": (6, message)})
    assert len(story.rows("SELECT * FROM incidents")) == incidents


def test_a_test_that_broke_in_two_workflows_is_one_incident(cidash):
    for workflow, message in (("gpu", "the fence was never signalled"), ("cpu", "bus error")):
        for night in range(1, 7):
            cidash.write(f"logs/{workflow}/{night}/unit/junit.xml", cell("", {
                "draw": fail(message) if night > 3 else PASS})["files"]["junit.xml"])
            cidash.ingest("--workflow", workflow, "--run", night, "--commit", commit(night),
                          f"logs/{workflow}/{night}")
    assert cidash.rows("SELECT count(*), count(DISTINCT incident_id) FROM breakages") == [(2, 1)]


def test_the_overview_has_the_greatest_impact_and_what_is_new(cidash):
    words = ("alpha", "bravo", "charlie", "delta", "echo")
    story = play(cidash, {word: (3 + i, f"{word[::-1]} is gone") for i, word in enumerate(words)}
                 | {f"big.case_{i}": (2, "the loader crashed") for i in range(9)}
                 | {"tonight": (11, "a fresh fault")})
    assert story.rows("SELECT tests FROM incidents ORDER BY impact DESC LIMIT 1") == [(9,)]
    page = built(cidash, "index.html")
    assert page.index("9 tests in ") < page.index(" alpha<") < page.index("tonight")
    assert " echo<" not in page


def test_pull_requests_add_to_the_impact(cidash):
    story = Story(cidash).draw("..FFF").draw("FF", start=5, pull=1).draw("G", start=7, pull=2)
    assert story.rows("SELECT pull_requests FROM incidents") == [(1,)]


def test_a_renamed_job_keeps_its_history(cidash):
    assert Story(cidash).draw({"old": "..FF  ", "new": "    FF"}).rows(
        "SELECT last_good_commit, runs, is_open FROM breakages") == [(commit(1), 4, 1)]


@pytest.mark.parametrize("name, is_renamed", [
    ("io.copy_large_files", True), ("disk.copy_files", True), ("io.open_socket", False)])
def test_a_renamed_test_keeps_its_history(cidash, name, is_renamed):
    story = Story(cidash)
    for night in range(9):
        story.run(night, cell("test", {"other": PASS, "io.copy_files" if night < 6 else name:
                                       fail() if night > 2 else PASS}))
    assert story.rows("SELECT last_good_commit FROM breakages WHERE is_open") == [
        (commit(2) if is_renamed else None,)]
    assert cidash.value("SELECT count(*) FROM vanished_tests") == (not is_renamed)


def test_a_lone_mail_tells_what_is_new_itself(cidash):
    new, old = (f"[Error matching program output for io/{name}]\n" for name in ("seek", "tell"))
    cidash.ingest(cidash.write("mail.txt", fixture(
        "nightly.txt", ("0 Failures", "2 Failures"), ("\n--- Resolved", f"{new}\n--- Resolved"),
        ("--- New Failing Future", f"--- Unresolved Errors ---\n{old}--- New Failing Future"))))
    found = json.loads(cidash.run("digest", "--json").stdout)
    lists = ("new", "unresolved", "resolved")
    assert [[entry["name"] for entry in found[key]] for key in lists] == [
        ["io/seek"], ["io/tell"], ["sets/union"]]
    assert cidash.rows("SELECT name, streak FROM open_failures") == [("io/seek", 1), ("io/tell", 2)]
    assert "sets/union" in built(cidash, "runs/*.html")


@pytest.mark.parametrize("line, words, brief", [
    ("FFFF", "since at least c0ffee0", "since at least 2024-03-01"),
    ("..--FF", "since c0ffee0", "since 2024-03-05"),
    ("---FFF", "since its first run there, at c0ffee0", "since its first run there, 2024-03-04")])
def test_an_incident_says_how_much_is_known_of_its_start(cidash, line, words, brief):
    Story(cidash).draw(line)
    assert f"io.copy has failed {words}" in built(cidash, "feed.xml")
    assert brief in open_incidents(cidash)
