"""The outcome of runs and branches, and who is to blame for a pull request's."""

import json

import pytest
from stories import PASS, Story, cell, fail


def report(count=4, failing=False, stem="case"):
    tests = {f"{stem}_{i}": fail() if failing and i == 0 else PASS for i in range(count)}
    return cell("", tests)["files"]["junit.xml"]


REPORTS = {".": report(), "F": report(failing=True), "1": report(1), "o": report(stem="other")}


def archive(cidash, lines, root="logs/nightly"):
    """Reports that no service describes. See REPORTS; " " is a night without the job."""
    for name, line in lines.items():
        for night, letter in enumerate(line, 1):
            if letter != " ":
                cidash.write(f"{root}/2024-05-{night:02}/{name}/junit.xml", REPORTS[letter])


def summary(cidash):
    cidash.run("build", "out")
    return json.loads((cidash.folder / "out/data/summary.json").read_text())


def page(cidash, path):
    return (cidash.folder / "out" / path).read_text()


@pytest.mark.parametrize("lines, runs, branch", [
    pytest.param({"arm": "....", "x86": "... "}, "...?", "unknown", id="a job is missing"),
    pytest.param({"arm": "....", "x86": " ..."}, "?...", "success", id="from the first run"),
    pytest.param({"arm": ".....", "x86": ".. .."}, "..?..", "success", id="and comes back"),
    pytest.param({"arm": "." * 8, "x86": "....    "}, "....???.", "success", id="retired"),
    pytest.param({"arm": ".....", "x86": "   .."}, ".....", "success", id="added"),
    pytest.param({"arm": "." * 6, "x86": "    . "}, "......", "success", id="a one-off"),
    pytest.param({"arm": "." * 11, "x86": ". . .  . . "}, "." * 11, "success", id="now and then"),
    pytest.param({"arm": "....", "x86": "..F "}, "..F?", "failure", id="red, then missing"),
    pytest.param({"x86": ".FF  ", "amd64": "   .."}, ".FF..", "success", id="renamed and mended"),
    pytest.param({"x86": "... ", "docs": "   o"}, "...?", "unknown", id="replaced by other tests"),
    pytest.param({"a": "... ", "b": "... ", "c": "   ."}, "...?", "unknown", id="one for two"),
    pytest.param({"x86": "...1"}, "...?", "unknown", id="most tests are lost"),
    pytest.param({"x86": ".....1111"}, ".....???.", "success", id="for good"),
])
def test_runs_that_no_service_describes(cidash, lines, runs, branch):
    archive(cidash, lines)
    assert summary(cidash)["status"] == branch
    letters = {"success": ".", "failure": "F", "unknown": "?"}
    statuses = cidash.column("SELECT status FROM runs ORDER BY label")
    assert "".join(map(letters.get, statuses)) == runs


def test_everything_gives_the_same_answer_and_reason(cidash):
    archive(cidash, {"arm": "....", "x86": "... "})
    found = summary(cidash)
    reason = "The job “x86” is missing, though it nearly always reports."
    assert (found["status_reason"], found["workflows"][0]["status_reason"]) == (reason, reason)
    assert cidash.column("SELECT status_reason FROM runs WHERE status = 'unknown'") == [reason]
    assert reason in page(cidash, "index.html")
    assert reason in page(cidash, found["newest_run"]["page"])
    assert ">Missing <small>last green" in page(cidash, found["workflows"][0]["page"])
    assert "unknown" in page(cidash, "badges/status.svg")
    for gate in ("new", "any"):
        assert reason in cidash.run("digest", "--fail-on", gate, status=3).stdout


def test_a_missing_job_is_named_beside_a_failed_one(cidash):
    archive(cidash, {"arm": "...F", "x86": "... "})
    assert "“arm” failed" in (reason := summary(cidash)["status_reason"]) and "“x86” is" in reason


def test_jobs_that_are_named_by_their_values_form_one_table(cidash):
    archive(cidash, {f"{system}-{compiler}": "." for system in ("linux", "windows")
                     for compiler in ("gcc", "clang")})
    assert page(cidash, summary(cidash)["workflows"][0]["page"]).count("<table data-plain>") == 1


def test_tests_that_move_to_new_shards_are_not_lost(cidash):
    for night in range(1, 5):
        shards = 1 if night < 4 else 4
        for shard in range(shards):
            tests = {f"case_{i}": PASS for i in range(12) if i % shards == shard}
            cidash.write(f"logs/nightly/{night}/shard-{shard}/junit.xml",
                         cell("", tests)["files"]["junit.xml"])
    assert summary(cidash)["status"] == "success"


def test_a_red_job_that_a_green_run_no_longer_lists_is_not_red(cidash):
    Story(cidash).draw({"lint": ".XX ", "unit": "...."})
    assert summary(cidash)["status"] == "success"


def test_the_services_word_stands_against_a_job_that_may_fail(cidash):
    Story(cidash).draw({"experimental": ".F", "unit": ".."}, conclusion="success")
    found = summary(cidash)
    assert (found["status"], found["counts"]["failing_jobs"]) == ("success", 0)
    cidash.run("digest", "--fail-on", "new")


def test_a_green_job_without_a_report_passed_its_tests(cidash):
    story = Story(cidash)
    for night, letter in enumerate("..F...F....F.."):
        story.run(night, cell("unit", {"copy": fail(), "other": PASS} if letter == "F" else None))
    assert story.rows("SELECT name, failures, executions FROM flaky_tests") == [("copy", 3, 14)]
    assert cidash.rows("SELECT * FROM breakages") == []


@pytest.mark.parametrize("jobs, words", [
    pytest.param([cell("a", {"copy": fail()}), cell("b", {"copy": PASS})], "Not yours", id="known"),
    pytest.param([cell("a", {"copy": fail("double free")}), cell("b", {"copy": PASS})], "Yours",
                 id="another cause"),
    pytest.param([cell("a", {"copy": fail()}, status="timed_out"), cell("b", {"copy": PASS})],
                 "Cannot be cleared", id="hung"),
    pytest.param([cell("a", {"copy": fail()}), cell("b", status="cancelled")], "Cannot be cleared",
                 id="cut short"),
])
def test_the_gate_and_the_page_agree_on_a_pull_request(cidash, jobs, words):
    Story(cidash).draw({"a": "..FFF", "b": "....."}).run(5, *jobs, pull=3)
    summary(cidash)
    assert [one for one in ("Not yours", "Yours", "Cannot be cleared")
            if one in page(cidash, "pulls.html")] == [words]
    cidash.run("digest", "--fail-on", "new", status=0 if words == "Not yours" else 3)


@pytest.mark.parametrize("letters, status", [("F..", "failure"), ("...", "success")])
def test_runs_that_nothing_orders_are_green_only_together(cidash, letters, status):
    for word, letter in zip(("amber-otter", "quiet-falcon", "rusty-lemur"), letters):
        cidash.write(f"logs/nightly/{word}/x86/junit.xml", REPORTS[letter])
    cidash.write("cidash.ini", "[cidash]\nlayout = {workflow}/{run}/{job}\n")
    assert summary(cidash)["status"] == status


def test_one_wild_clock_hides_no_red_workflow(cidash):
    for name, letter, year in (("core", "F", 2024), ("docs", ".", 2024), ("docs", ".", 2087)):
        stamp = f'<testsuite timestamp="{year}-05-01T02:00:00">'
        for run in range(1, 4) if year == 2024 else [4]:
            cidash.write(f"logs/{name}/{run}/x86/junit.xml",
                         REPORTS[letter].replace("<testsuite>", stamp.replace("-01T", f"-0{run}T")))
    assert summary(cidash)["status"] == "failure"


def test_an_unknown_newest_run_is_not_green_from_an_older_one(cidash):
    archive(cidash, {"x86": "..."})
    cidash.write("logs/nightly/2024-05-04/x86/junit.xml", REPORTS["."][:70])
    found = summary(cidash)
    reason = cidash.value("SELECT status_reason FROM jobs WHERE status = 'unknown'")
    assert found["status"] == "unknown" and reason in found["status_reason"]
    for path in (found["newest_run"]["page"], found["workflows"][0]["page"]):
        assert reason in page(cidash, path)
