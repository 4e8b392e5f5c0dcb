"""The examples in the reference pages give the answers that stand beside them."""

import re

import pytest

import manual
from conftest import ROOT
from nightly import Nightly, job
from stories import MATRIX, Story, cell, fail

INPUTS, FINDINGS, TRENDS, FIGURES = (
    (ROOT / "docs" / f"{name}.md").read_text()
    for name in ("inputs", "findings", "trends", "figures"))
FINDINGS_PARTS = manual.sections(FINDINGS)


def cases(text, heading):
    return [pytest.param(*row[:-1], id=row[0]) for row in manual.table(text, heading)]


def report(day=None):
    time = f' timestamp="2024-05-{day:02}T02:00:00"' if day else ""
    return f'<testsuite{time}><testcase name="opens"/><testcase name="closes"/></testsuite>'


@pytest.fixture
def terminal(cidash, github):
    return manual.Terminal(cidash.folder, github.environment())


def test_correcting_a_layout(cidash, terminal):
    for name in ("before-upgrade", "after-upgrade"):
        cidash.write(f"results/{name}/junit.xml", report())
    terminal.follow(manual.commands(manual.sections(INPUTS)["Correcting the layout"]))


@pytest.mark.parametrize("names, rule", [
    case for case in cases(INPUTS, "These are runs") if ", " in case.id])
def test_names_of_runs(cidash, names, rule):
    names = names.split(", ")
    for day, name in enumerate(names, 1):
        cidash.write(f"logs/{name}/junit.xml", report(day))
    cidash.ingest("logs")
    assert cidash.value("SELECT count(*) FROM runs") == len(names)
    assert cidash.value(f"SELECT run_rule FROM placements WHERE path LIKE '{names[0]}/%'") == rule


@pytest.mark.parametrize("history, kind, chance", cases(FINDINGS_PARTS["The model"], "History"))
def test_broken_or_flaky(cidash, history, kind, chance):
    letters, _, everywhere = history.partition(" ")
    story = Story(cidash).draw([letters] * len(MATRIX) if everywhere else letters)
    assert story.rows("SELECT DISTINCT kind, printf('%.2f', chance_lasting) "
                      "FROM open_failures") == [(kind, chance)]


@pytest.mark.parametrize("history, trend", cases(FINDINGS_PARTS["Flaky tests and jobs"], "History"))
def test_trends_of_flakes(cidash, history, trend):
    assert Story(cidash).draw(history).rows("SELECT trend FROM flaky_tests") == [(trend,)]


def test_groups_of_messages(cidash):
    messages = dict(manual.table(FINDINGS, "Message"))
    story = Story(cidash)
    story.run(0, cell("test", {f"case_{i}": fail(text) for i, text in enumerate(messages)}))
    groups = dict(story.rows("SELECT message, group_id FROM failures"))
    pairs = {(messages[text], groups[text]) for text in messages}
    assert len(pairs) == len(set(messages.values())) == len(set(groups.values())) > 1


@pytest.mark.parametrize("minutes, finding", cases(TRENDS, "Minutes"))
def test_shifts_and_drifts(cidash, minutes, finding):
    nightly = Nightly(cidash)
    for night, value in enumerate(minutes.split()):
        nightly.run(night, job("test", 60 * int(value)))
    found = nightly.rows("SELECT 'shift' FROM timing_changes UNION ALL "
                         "SELECT 'drift' FROM timing_drifts")
    assert found == ([] if finding == "none" else [(finding,)])


@pytest.mark.parametrize("history, disabled", cases(TRENDS, "History"))
def test_disabled_or_not(cidash, history, disabled):
    found = Story(cidash).draw(history).rows("SELECT name FROM disabled_tests")
    assert found == {"yes": [("copy",)], "no": []}[disabled]


def test_recording_a_size(cidash, terminal):
    cidash.write("app", b"\0" * 300)
    (cidash.folder / "logs/2025-04-30/bench").mkdir(parents=True)
    terminal.follow(manual.commands(FIGURES))
    cidash.ingest("logs")
    assert cidash.rows("SELECT name, value, unit FROM metrics") == [("app", 300, "bytes")]


@pytest.mark.parametrize("written, stored, better", cases(FIGURES, "Written as"))
def test_units(cidash, written, stored, better):
    value, unit = written.split()
    cidash.ingest(cidash.write("a.json", [{"name": "probe", "unit": unit, "value": int(value)}]))
    assert cidash.rows("SELECT printf('%g %s', value, unit), coalesce(better, 'unknown') "
                       "FROM metrics") == [(stored, better)]


def test_an_own_format_of_figures(cidash):
    cidash.write("cidash.ini", dict(manual.blocks(FIGURES))["ini"])
    cidash.ingest(cidash.write("rig.json", re.search(r"This reads `(.*?)`", FIGURES)[1]))
    assert cidash.rows("SELECT suite, name, value, unit, better FROM metrics") == [
        ("rev-c", "idle", 40, "mA", "lower")]
