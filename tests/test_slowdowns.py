"""Drifts, queues, causes, and what the pages say is slower."""

import json
import random
from xml.etree import ElementTree

import pytest
from nightly import Nightly, commit, job, stamp
from sites import Page, build

SYSTEMS = ("linux", "macos", "windows")


def history(cidash, nights, jobs_of):
    nightly = Nightly(cidash)
    for night in range(nights):
        nightly.run(night, *jobs_of(night))
    return nightly


def staged(steps):
    return job("build", sum(steps.values()), steps=steps)


def section(cidash, start, end):
    text = Page(build(cidash, "logs") / "run-times.html").text
    return text[text.index(start):text.index(end, text.index(start))]


def slower(cidash):
    return section(cidash, "Got slower", "Slowest jobs")


def test_a_drift_blames_no_commit(cidash):
    dice = random.Random(2)
    nightly = history(cidash, 50, lambda night: [staged({
        "Fetch": 60, "Test": (500 + 20 * max(night - 20, 0)) * dice.lognormvariate(0, 0.02)})])
    assert nightly.rows("SELECT * FROM timing_changes") == []
    ((since, until, before, after, step),) = cidash.rows(
        "SELECT since, until, before_s, after_s, step FROM timing_drifts WHERE kind = 'job'")
    assert stamp(16) <= since <= stamp(25) and until is None and step == "Test"
    assert (before, after) == (pytest.approx(560, rel=0.05), pytest.approx(1140, rel=0.07))
    text = slower(cidash)
    assert "Got slower 1" in text and "gradually, since" in text and "c0ffee" not in text
    site = cidash.folder / "site"
    assert "in “Test”" in Page(site / "index.html").text
    (page,) = map(Page, (site / "jobs").iterdir())
    assert len(page.with_class("drift")) == 1 and "No single commit did it" in page.text


def test_a_drift_that_ended_in_some_cells(cidash):
    def seconds(night, system):
        return 2 + 0.2 * min(max(night - 10, 0), 20) * (system != "linux")

    nightly = history(cidash, 45, lambda night: [
        job(f"t ({system})", tests={"a": seconds(night, system)}) for system in SYSTEMS])
    ((name, until, confined_to),) = nightly.rows("SELECT name, until, confined_to "
                                                 "FROM timing_drifts")
    assert (name, json.loads(confined_to)) == ("a", ["macos", "windows"])
    assert stamp(26) <= until <= stamp(32)
    assert cidash.rows("SELECT job, first_commit FROM timing_cells") == [
        ("t (macos)", None), ("t (windows)", None)]


def test_a_machine_that_drifts_is_one_finding(cidash):
    nightly = history(cidash, 40, lambda night: [
        job("t", 600 * 1.02 ** night, {f"t{n}": 2 * 1.02 ** night for n in range(20)})])
    assert nightly.rows("SELECT kind FROM timing_drifts") == [("job",)]


def test_a_partly_mended_slowdown_is_slower(cidash):
    history(cidash, 36, lambda night: [job("build", (400, 1600, 1000)[night // 12])])
    text = slower(cidash)
    assert "went from 6m 40s to 16m 40s in 2 changes" in text and "Got faster" not in text
    assert "6m 40s to 26m 40s at #13" in text and "26m 40s to 16m 40s at #25" in text
    links = [found.get("href") for _, found in Page(cidash.folder / "site/run-times.html").elements]
    assert f"https://github.com/acme/engine/compare/{commit(11)}...{commit(12)}" in links


def test_a_mended_slowdown_is_neither_slower_nor_faster(cidash):
    history(cidash, 36, lambda night: [job("build", (400, 1600, 410)[night // 12])])
    text = slower(cidash)
    assert "No lasting slowdown" in text and "Got faster" not in text


def test_each_cell_has_its_own_figures(cidash):
    usual = dict(zip(SYSTEMS, (1, 4, 10)))
    nightly = history(cidash, 20, lambda night: [
        job(f"t ({system})", tests={"a": usual[system] * (1 if night < 10 else 3)})
        for system in SYSTEMS if (night, system) != (10, "macos")])
    assert nightly.rows("SELECT workflow, job, before_s, after_s, last_commit_before, first_commit "
                        "FROM timing_cells") == [
        ("CI", "t (linux)", 1, 3, commit(9), commit(10)),
        ("CI", "t (macos)", 4, 12, commit(9), commit(11)),
        ("CI", "t (windows)", 10, 30, commit(9), commit(10))]
    text = slower(cidash)
    assert "went from 10 s to 30 s" in text and "t (macos) CI 4 s 12 s at #12" in text


def test_a_slowdown_that_was_mended_in_some_cells(cidash):
    def seconds(night, system):
        return 6 if night >= 10 and (night < 20 or system == "macos") else 2

    history(cidash, 30, lambda night: [
        job(f"t ({system})", tests={"a": seconds(night, system)}) for system in SYSTEMS])
    text = slower(cidash)
    assert "Got slower 1" in text and "went from 2 s to 6 s on t (macos) at #11" in text


def test_a_slower_queue(cidash):
    nightly = history(cidash, 20, lambda night: [
        job("gpu a", queued=5 if night < 12 else 900),
        job("gpu b", queued=0 if night < 12 else 700),
        job("cpu", queued=2 if night < 12 else 30)])
    assert nightly.rows("SELECT kind, name, first_commit, before_s, after_s "
                        "FROM timing_changes") == [
        ("queue", "gpu a", commit(12), 5, 900), ("queue", "gpu b", commit(12), 0, 700)]
    assert "The wait for a runner of gpu a and 1 more job went from 5 s to 15m" in slower(cidash)


@pytest.mark.parametrize("before, after, step, is_new, words", [
    ({"Make": 300}, {"Make": 300, "Scan": 200}, "Scan", 1, "the new step “Scan”, which takes 3m"),
    ({"Make": 300, "Scan": 200}, {"Make": 300}, "Scan", 0, "no longer runs"),
    ({"Make": 900, "Test": 100}, {"Compile": 900, "Test": 400}, "Test", 0, "1m 40s to 6m 40s"),
], ids=["new", "gone", "renamed"])
def test_the_step_that_did_it(cidash, before, after, step, is_new, words):
    nightly = history(cidash, 16, lambda night: [staged(before if night < 8 else after)])
    assert nightly.rows("SELECT step, step_is_new FROM timing_changes WHERE kind = 'job'") == [
        (step, is_new)]
    assert words in slower(cidash)


@pytest.mark.parametrize("old, new, continues", [
    ("t (macos-13, clang)", "t (macos-14, clang)", True),
    ("t (ubuntu-latest, clang)", "t (ubuntu-24.04, clang)", True),
    ("t (macos-13, clang)", "t (windows-2022, clang)", False),
    ("t (macos-13, clang)", "t (macos-14, gcc)", False),
])
def test_a_cell_outlives_its_image(cidash, old, new, continues):
    nightly = history(cidash, 16, lambda night: [
        job(old, 300) if night < 8 else job(new, 900), job("t (debian-12, gcc)")])
    assert nightly.rows("SELECT name, first_commit FROM timing_changes") == [
        (new, commit(8))] * continues


def test_a_chart_draws_the_time_limit(cidash):
    history(cidash, 8, lambda night: [
        job("hit", 1800, status="timed_out") if night == 3 else job("hit", 1000), job("free")])
    pages = [Page(path) for path in (build(cidash, "logs") / "jobs").iterdir()]
    assert sorted(("time limit 30m 00s" in page.text, "limit" in page.text,
                   len(page.with_class("limit"))) for page in pages) == [
        (False, False, 0), (True, True, 2)]


def test_the_feed_tells_of_each_slowdown_once(cidash):
    def entries():
        feed = ElementTree.parse(build(cidash, "logs") / "feed.xml")
        return [[entry.findtext("{*}" + key) for key in ("id", "title", "summary")]
                for entry in feed.findall("{*}entry")]

    def jobs_of(night):
        return job("creep", 600 + 30 * night), job("jump <&>", 100 if night < 20 else 300)

    cidash.write("cidash.ini", "[cidash]\nwindow = 30\n")
    nightly = history(cidash, 35, jobs_of)
    drift, shift = entries()
    assert drift[1] == "Slower: creep" and "gradually" in drift[2] and "commit" not in drift[2]
    assert shift[1] == "Slower: jump <&>" and f"commit {commit(20)[:7]}" in shift[2]
    for night in range(35, 38):
        nightly.run(night, *jobs_of(night))
    assert [entry[0] for entry in entries()] == [drift[0], shift[0]]
