"""The commits of an incident's or a slowdown's range, from a local clone."""

import json
import shutil

import pytest

from clones import Clone
from nightly import job
from stories import cell, fail


@pytest.fixture
def clone(cidash):
    cidash.write("cidash.ini", "repository = repo")
    return Clone(cidash)


def ranked(cidash):
    cidash.ingest("logs")
    return cidash.column("SELECT subject FROM suspects ORDER BY rank")


def conclusion(cidash):
    cidash.ingest("logs")
    return cidash.value("SELECT conclusion FROM suspect_ranges")


def test_commits_rank_by_what_ties_them_to_the_failure(cidash, clone):
    order = [("named by the error", "src/net/socket.c"), ("its own file", "tests/dial_test.c"),
             ("a namesake", "lib/dial.h"), ("dial: a subject", "lib/misc.c"),
             ("a neighbour", "src/net/route.c"), ("the build", "CMakeLists.txt"),
             ("unrelated", "src/json.c"), ("docs on dial", "docs/dial.md")]
    for index in (3, 0, 7, 5, 1, 6, 2, 4):
        clone.commit(*order[index])
    clone.break_test(fail("C:\\work\\engine\\src\\net\\socket.c(40): fd >= 0"))
    assert ranked(cidash) == [subject for subject, _ in order]
    assert cidash.rows("SELECT reason, fits FROM suspects WHERE rank IN (1, 6) ORDER BY rank") == [
        ("It changed src/net/socket.c, which the error names.", 1),
        ("It changed CMakeLists.txt, which steers the build.", 0)]
    assert cidash.value("SELECT count(*) FROM suspects JOIN incidents ON id = incident_id") == 8
    assert "“named by the error”" in cidash.run("digest").stdout


@pytest.mark.parametrize("message", [
    'File "/usr/src/app/pkg/ünï wire.py", line 1\n  File "/app/pkg/wire.py", line 9, in send',
    "at Acme.Send() in /src/pkg/wire.py:line 9", "\tat pkg.Wire.send(wire.py:9)",
    "see https://example.org:8080/a and ../pkg/wire.py"])
def test_paths_are_found_in_each_spelling(cidash, clone, message):
    clone.commit("guilty", "pkg/wire.py")
    clone.commit("innocent", "example.org")
    clone.break_test(fail(message))
    assert ranked(cidash) == ["guilty", "innocent"]
    assert cidash.column("SELECT fits FROM suspects ORDER BY rank") == [1, 0]


def suspect(cidash):
    cidash.ingest("logs")
    found = json.loads(cidash.run("digest", "--json").stdout)["unresolved"][0]["suspect"]
    return found and cidash.value(f"SELECT subject FROM suspects WHERE commit_sha = '{found}'")


@pytest.mark.parametrize("commits, expected", [
    pytest.param({"a": "tests/test_json.py", "b": "src/json.py"}, None, id="the next test"),
    pytest.param({"a": "tests/server.py", "b": "src/json.py"}, "a", id="a helper beside it"),
    pytest.param({"a": "tests/server.py", "b": "tests/data.py"}, None, id="two such helpers"),
    pytest.param({"a": "tests/server.py", "b": "src/route.py"}, "b", id="its name's singular"),
    pytest.param({"Read the first line": "src/a.py", "b": "src/b.py"}, None, id="a word by chance"),
    pytest.param({"a": "tests/server.py", "Prefer longer prefixes": "src/first_match.py"},
                 "Prefer longer prefixes", id="most of its words")])
def test_only_a_commit_that_stands_out_is_called_the_suspect(cidash, clone, commits, expected):
    clone.start = clone.commit("Test routes", "tests/test_routes.py")
    for subject, path in commits.items():
        clone.commit(subject, path)
    name = "tests.test_routes.test_the_longest_prefix_matches_first"
    clone.play(cell("test", {name: ""}), cell("test", {name: fail()}))
    assert suspect(cidash) == expected
    assert (conclusion(cidash) is None) == (expected is not None)


def test_a_rare_word_counts_for_more_than_a_common_one(cidash, clone):
    for subject in "Rename packets", "Retry sooner", "Count packets", "Tidy up":
        clone.commit(subject, "src/misc.c")
    name = "dial.a_lost_packet_gets_a_retry"
    clone.play(cell("test", {name: ""}), cell("test", {name: fail()}))
    order = ranked(cidash)
    assert (order[0], order[-1]) == ("Retry sooner", "Tidy up")


def test_a_merged_branchs_commits_are_suspects_and_the_merge_is_last(cidash, clone):
    clone.git("checkout", "-qb", "side")
    clone.commit("on the side", "src/queue.h")
    clone.git("checkout", "-q", "main")
    clone.commit("on main", "other/a.c")
    clone.git("merge", "--no-ff", "-qm", "merge", "side")
    clone.play(cell("build"), cell("build", error="src/queue.h:3:1: error: unknown type"))
    assert ranked(cidash) == ["on the side", "on main", "merge"]


def test_a_slowdown_has_suspects(cidash, clone):
    clone.commit("guilty", "src/suite.c")
    clone.commit("innocent", "other/a.c")
    clone.play(*(job("test", tests={"t": seconds}) | {"files": {}} for seconds in (5, 20)), 15)
    assert ranked(cidash) == ["guilty", "innocent"]
    assert cidash.column("SELECT DISTINCT name FROM suspects JOIN timing_changes "
                         "ON id = timing_change_id") == ["t"]


@pytest.mark.parametrize("path, images, words", [
    ("src/json.c", (1, 2), "but the environment changed in its image version: 1 → 2"),
    ("src/json.c", (1, 1), "touches nothing that is involved."), ("src/dial.c", (1, 2), None)])
def test_it_says_when_no_commit_fits(cidash, clone, path, images, words):
    clone.commit("a change", path)
    clone.break_test(fail(), images)
    assert words in conclusion(cidash) if words else conclusion(cidash) is None


def test_a_shallow_clone_is_called_so_until_it_is_deepened(cidash, clone):
    for number in range(3):
        clone.commit(f"change {number}", "src/dial.c")
    clone.break_test(fail())
    clone.git("clone", "-q", "--depth=2", clone.folder.as_uri(), "../shallow")
    cidash.write("cidash.ini", "repository = shallow")
    assert "too shallow" in conclusion(cidash) and ranked(cidash) == []
    # With both ends but not all between them, the list would be a wrong one.
    clone.git("-C", "../shallow", "fetch", "-q", "--depth=1", "origin", clone.start)
    assert "too shallow" in conclusion(cidash) and ranked(cidash) == []
    clone.git("-C", "../shallow", "fetch", "-q", "--unshallow")
    assert len(ranked(cidash)) == 3


def test_a_clone_that_is_behind_says_so(cidash, clone):
    clone.git("clone", "-q", "--bare", clone.folder.as_uri(), "../old")
    clone.commit("a change", "src/dial.c")
    clone.break_test(fail())
    cidash.write("cidash.ini", "repository = old")
    assert "git fetch" in conclusion(cidash)


def test_the_history_keeps_the_commits_without_addresses_or_secrets(cidash, clone):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    clone.commit(f"Thanks to ann@example.org; bump x@1.2.3, {token}", "src/dial.c",
                 author="bo@example.org")
    clone.break_test(fail())
    cidash.ingest("logs")
    shutil.rmtree(clone.folder)
    cidash.write("cidash.ini", "window = 30")
    cidash.ingest("--db", "merged.db", "cidash.db")
    shutil.move(cidash.folder / "merged.db", cidash.folder / "cidash.db")
    assert cidash.rows("SELECT author, subject FROM suspects") == [
        ("bo", "Thanks to ann; bump x@1.2.3, ***")]
    assert b"@example.org" not in (cidash.folder / "cidash.db").read_bytes()
    cidash.run("prune", "--before", "2024-03-20")
    assert b"Thanks to" not in (cidash.folder / "cidash.db").read_bytes()


def test_the_working_directory_is_the_usual_clone(cidash):
    clone = Clone(cidash, ".")
    clone.commit("a change", "src/dial.c")
    clone.break_test(fail())
    assert ranked(cidash) == ["a change"]


def test_a_setting_that_leads_nowhere_is_reported(cidash, clone):
    clone.break_test(fail())
    for folder, words in ("nowhere", "names no folder"), ("logs", "git cannot read it"):
        cidash.write("cidash.ini", f"repository = {folder}")
        assert words in cidash.ingest("logs").stderr
