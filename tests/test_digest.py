"""cidash digest."""

import json
import re

import pytest
from archives import job_log
from stories import MATRIX, PASS, SKIP, Story, cell, drawn, fail, mass

LISTS = ("new", "unresolved", "resolved", "not_rerun")
FLAKY = [".F...F...F.."] + ["." * 12] * 4 + ["...F...F...."]


def digest(cidash, *options, status=0):
    cidash.ingest("logs")
    return cidash.run("digest", *options, status=status).stdout


def entries(cidash, *options):
    found = json.loads(digest(cidash, "--json", *options))
    return [(key, entry["name"], entry["mark"]) for key in LISTS for entry in found[key]]


def test_text(cidash):
    story = Story(cidash)
    for night in range(3):
        story.run(night, *(cell(name, {
            "old": fail("the port is in use"), "mended": fail() if night < 2 else PASS,
            "fresh": fail("no such device") if night == 2 and "windows" in name else PASS,
        } | ({"added": PASS} if night == 2 else {}), image=night // 2 + 1) for name in MATRIX))
    text = digest(cidash)
    assert text.startswith("Failed: 1 new failure, 1 already broken, 1 resolved.\n")
    assert "24 tests (+6), 16 passed (+10), 8 failed (-4), 0 skipped (+0), 6 jobs (+0)" in text
    assert "[new] io.fresh, in both jobs on windows\n    > no such device\n" in text
    assert "[already broken] io.old, in all 6 jobs\n" in text
    assert "Resolved (1)\n  - io.mended, in all 6 jobs\n" in text
    assert "image version: 1 → 2 (6 jobs)" in text
    assert text.count("io.fresh") == 1


@pytest.mark.parametrize("history, pull, expected", [
    pytest.param("...", "F", [("new", "copy", "new")], id="its own"),
    pytest.param(".FF", "F", [("unresolved", "copy", "already broken")], id="already broken"),
    pytest.param(".FF", "G", [("new", "copy", "new")], id="broken, with another error"),
    pytest.param(".FFc", "F", [("unresolved", "copy", "already broken")], id="past a cancellation"),
    pytest.param(".FF.", "F", [("new", "copy", "new")], id="fixed meanwhile"),
    pytest.param(".F..F..F..", "F", [("new", "copy", "known flake")], id="a known flake"),
    pytest.param(".F..F..F..", "G", [("new", "copy", "new")], id="a flake with another error"),
    pytest.param(FLAKY, ["F"] + ["."] * 5, [("new", "copy", "known flake")], id="a flake once"),
    pytest.param(FLAKY, ["F"] * 6, [("new", "copy", "new")], id="a flake in every cell"),
    pytest.param("...", "X", [("new", None, "new")], id="an unexplained job"),
    pytest.param("..X", "X", [("new", None, "new")], id="two unexplained jobs"),
    pytest.param(".X..X..X..", "X", [("new", None, "new")], id="a flaky job, unexplained"),
    pytest.param("..B", "B", [("unresolved", None, "already broken")], id="the same build error"),
    pytest.param(".FF", ".", [("resolved", "copy", "already broken")], id="a fix"),
    pytest.param(".FF", "s", [("not_rerun", "copy", "already broken")], id="skipping is no fix"),
    pytest.param(".FF", "B", [("new", None, "new"), ("not_rerun", "copy", "already broken")],
                 id="not building is no fix"),
    pytest.param(".FFX", "F", [("unresolved", "copy", "already broken")], id="past a failed job"),
    pytest.param(["..FF", "..cc"], ["c", "F"], [("unresolved", "copy", "already broken")],
                 id="in a cell that fail-fast kept cancelling"),
    pytest.param(["..FF", "...."], ["c", "F"], [("new", "copy", "new")], id="in a healthy cell"),
    pytest.param({"old": ".FF"}, {"renamed": "F"}, [("unresolved", "copy", "already broken")],
                 id="in a renamed job"),
])
def test_a_pull_request(cidash, history, pull, expected):
    Story(cidash).draw(history).draw(pull, start=20, pull=7)
    assert entries(cidash) == expected
    is_own = any(mark == "new" for _, _, mark in expected)
    is_cut_short = "c" in pull
    cidash.run("digest", "--fail-on", "new", status=3 if is_own or is_cut_short else 0)


def test_a_run_whose_jobs_are_all_new_has_a_baseline(cidash):
    Story(cidash).draw({"old": ".. ", "renamed": "  ."})
    assert json.loads(digest(cidash, "--json"))["against"]["number"] == 2


def test_a_flake_does_not_explain_a_failure_in_every_attempt(cidash):
    story = Story(cidash).draw("....F....." * 4).draw("F", start=40, pull=7)
    assert entries(cidash) == [("new", "copy", "known flake")]
    for attempt in (2, 3, 4):
        story.run(40 + attempt / 10, drawn("test", "F"), attempt=attempt, pull=7)
    assert entries(cidash) == [("new", "copy", "new")]


@pytest.mark.parametrize("line, expected", [
    (".FF.", [("resolved", "t", "already broken")]), (".FF..", []),
    (".FF..F", [("new", "t", "new")])])
def test_logs_that_never_say_how_their_job_ended(cidash, line, expected):
    for run, letter in enumerate(line, 1):
        verdict = "  FAILED  " if letter == "F" else "       OK "
        cidash.write(f"logs/{run}/linux.log", f"[ RUN      ] A.t\n[{verdict}] A.t (0 ms)\n")
    assert entries(cidash) == expected
    assert "unknown" in cidash.column("SELECT status FROM jobs")


def test_a_job_of_unknown_status_whose_tests_pass_is_neither_red_nor_green(cidash):
    for run, letter in enumerate(".FF.", 1):
        cidash.write(f"logs/{run}/a/junit.xml", drawn("a", letter)["files"]["junit.xml"])
        cidash.write(f"logs/{run}/a/job.log", job_log("a", end=False))
    assert digest(cidash).startswith("Outcome unknown: 1 job without an outcome, 1 resolved.")
    cidash.run("build", "out")
    summary = json.loads((cidash.folder / "out/data/summary.json").read_text())
    assert (summary["status"], summary["counts"]["failing_jobs"]) == ("unknown", 0)


def test_an_earlier_push_excuses_nothing(cidash):
    Story(cidash).draw("..").draw("FF", start=2, pull=7)
    assert entries(cidash) == [("new", "copy", "new")]


def test_many_failures_of_a_pull_request_are_its_own(cidash):
    story = Story(cidash)
    story.run(0, cell("a", mass(message=None)), cell("b", mass(message=None)))
    story.run(1, cell("a", mass()), cell("b", mass(message=None)), pull=7)
    text = digest(cidash, "--fail-on", "new", "--limit", 5, status=3)
    assert "60 new failures" in text and "and 55 more" in text


def test_an_outage_is_told_once_and_passes_no_gate(cidash):
    story = Story(cidash)
    story.run(0, cell("a", mass(message=None)), cell("b", mass(message=None)))
    story.run(1, cell("a", mass()), cell("b", mass(message=None)))
    assert digest(cidash, "--fail-on", "new", status=3).count("[outage]") == 1


def test_a_report_that_is_cut_short_passes_no_gate(cidash):
    cidash.write("logs/1/junit.xml", '<testsuite><testcase name="a"/><testcase name="b"/><testc')
    assert not digest(cidash, "--fail-on", "new", status=3).startswith("Passed")


def test_an_old_failure_does_not_excuse_a_timeout(cidash):
    Story(cidash).draw(".FF").run(3, cell("test", {"copy": fail()}, status="timed_out"), pull=7)
    digest(cidash, "--fail-on", "new", status=3)


def test_a_run_is_judged_across_its_attempts(cidash):
    story = Story(cidash).draw({"a": ".F", "b": ".G", "c": ".."})
    story.run(1.5, drawn("a", "."), attempt=2, conclusion="failure")
    found = json.loads(digest(cidash, "--json"))
    assert [entry["jobs"] for entry in found["new"]] == [["b"]]
    assert (found["status"], found["totals"]["jobs"]) == ("failure", 3)


def test_any_two_runs(cidash):
    Story(cidash).draw(".FFF.")
    assert entries(cidash, "--run", 4) == [("unresolved", "copy", "already broken")]
    assert entries(cidash, "--run", 4, "--against", 1) == [("new", "copy", "new")]
    assert entries(cidash, "--run", 5, "--against", 1) == []
    cidash.run("digest", "--run", 4, "--fail-on", "any", status=3)
    cidash.run("digest", "--run", 5, "--fail-on", "any")


def test_a_first_run(cidash):
    Story(cidash).run(0, cell("test", {"a": fail(), "b": SKIP}))
    text = digest(cidash)
    assert "no earlier run" in text and "2 tests, 0 passed, 1 failed, 1 skipped, 1 job\n" in text


def test_expected_failures_that_begin_to_pass(cidash):
    for run, codes in enumerate([("XFAIL", "XPASS"), ("XPASS", "XPASS")], 1):
        cidash.write(f"logs/{run}/lit.json", {"__version__": [14, 0, 0], "elapsed": 1, "tests": [
            {"name": f"s :: {name}.c", "code": code, "elapsed": 1, "output": ""}
            for name, code in zip("ab", codes)]})
    assert [entry["name"] for entry in json.loads(digest(cidash, "--json"))["newly_passing"]] == [
        "a.c"]
    assert "  - s :: a.c, in " in digest(cidash)


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
def test_text_from_logs_stays_text(cidash, form):
    attack = "::error file=a::b ##[group]c @octocat `x` <img src=y> [l](http://e) \x9b2J\u202e"
    Story(cidash).run(0, cell("job @team <b> #12", {attack: fail(f"bad {attack}\n::warning::z")}))
    output = digest(cidash, "--format", form)
    assert "##[" not in output and not re.search(r"^\s*::", output, re.M)
    if form == "json":
        assert "##[group]c" in json.loads(output)["new"][0]["message"]
        return
    assert "octocat" in output and not re.search("::error|[\x00-\x09\x7f-\x9f\u202e]", output)
    if form == "markdown":
        assert not re.search(r"@\w", output)
        outside_code = re.sub(r"(`+).*?\1(?!`)", "", output)
        assert not re.search(r"(?<!\\)<|#\d|\[l\]", outside_code)


@pytest.mark.parametrize("options, status, message", [
    (["--format", "html"], 2, "text, markdown or json"), (["--fail-on", "old"], 2, "new or any"),
    (["7"], 2, "--run"), (["--run", "99"], 1, "99"), (["--workflow", "Docs"], 1, "Docs")])
def test_wrong_usage(cidash, options, status, message):
    Story(cidash).draw(".").rows("SELECT 1")
    done = cidash.run("digest", *options, status=status)
    assert message in done.stderr and not done.stdout


def test_a_new_failure_has_its_command_unless_that_would_have_to_change(cidash):
    names = ["test_old", "test_dial[a b]", "test_mail[@team]", f"test_long[{'x' * 300}]"]
    for night, failing in enumerate([names[:1], names[:1], names], 1):
        cases = "".join(
            f'<testcase classname="tests.test_net" name="{name}">'
            + '<failure message="refused"/>' * (name in failing) + "</testcase>" for name in names)
        cidash.write(f"logs/2025-03-0{night}/a.xml",
                     f'<testsuite name="pytest">{cases}</testsuite>')
    dial, mail, long = (f"pytest 'tests/test_net.py::{name}'" for name in names[1:])
    found = json.loads(digest(cidash, "--json"))
    assert {entry["reproduce"] for entry in found["new"]} == {dial, mail, long}
    assert [entry["reproduce"] for entry in found["unresolved"]] == [None]
    assert sorted(re.findall("Reproduce: (.*)", digest(cidash))) == [dial, mail]
    assert re.findall("Reproduce: (.*)", digest(cidash, "--markdown")) == [f"`{dial}`"]
