"""A reader's fix reaches what an older reader read: from disk, the kept log, or the service."""

import shutil

import pytest
from archives import job_log, report
from github_server import REPO, job
from histories import sql

RESULTS = "SELECT name, status FROM results ORDER BY 1"
GO_FAILURE = ["=== RUN   TestDock", "    dock_test.go:12: the hatch is stuck",
              "--- FAIL: TestDock (0.01s)", "FAIL", "FAIL\tacme/ship\t0.02s",
              "##[error]Process completed with exit code 1."]
OWN_FORMAT = "[format checks]\ntests = checks\nname = title\nstatus = outcome\npassed = good\n"


def age(cidash, *faults):
    """Leaves the history as an older program with these faults would have."""
    sql(cidash, ";\n".join([*faults, "UPDATE source SET reader_version = 1",
                            "UPDATE file_stamp SET readers = 2",
                            "UPDATE meta SET value = 2 WHERE key IN ('readers', 'program')"]))


def found_no_tests(cidash):
    age(cidash, "DELETE FROM result_set", "DELETE FROM outcomes", "DELETE FROM durations",
        "DELETE FROM failed_result")


def test_what_is_still_on_disk_is_read_again(cidash):
    kept = cidash.write("logs/1/linux.xml", report())
    gone = cidash.write("logs/2/linux.xml", report(failed="locks"))
    cidash.ingest("logs")
    gone.unlink()
    age(cidash, "UPDATE result_set SET passed = 7")
    assert "Read 1 new file" in cidash.ingest(kept).stderr
    assert cidash.rows("SELECT number, tests_passed FROM runs r JOIN jobs ON run_id = r.id "
                       "ORDER BY 1") == [(1, 2), (2, 7)]
    assert cidash.value("SELECT count(*) FROM sources") == 2
    assert "Read 0 new files" in cidash.ingest(kept).stderr


def test_only_the_files_of_a_changed_reader_are_read_again(cidash):
    cidash.write("logs/1/linux/junit.xml", report())
    cidash.write("logs/1/mac/out.tap", "TAP version 13\n1..1\nok 1 - opens\n")
    cidash.ingest("logs")
    sql(cidash, "UPDATE source SET reader_version = reader_version - 1 WHERE format = 'tap';\n"
                "UPDATE file_stamp SET readers = 2")
    assert "Read 1 new file" in cidash.ingest("logs").stderr


@pytest.mark.parametrize("status", [2, 3], ids=["skipped", "unreadable"])
def test_a_file_that_no_reader_took_gets_another_chance(cidash, status):
    cidash.ingest(cidash.write("logs/1/linux.xml", report()))
    found_no_tests(cidash)
    sql(cidash, f"DELETE FROM record;\nUPDATE source SET status = {status}, format = NULL")
    cidash.ingest("logs")
    assert cidash.rows("SELECT format, status FROM sources") == [("junit", "ok")]
    assert cidash.rows(RESULTS) == [("closes", "passed"), ("opens", "passed")]


def test_a_fix_reaches_a_history_whose_logs_are_gone(cidash):
    cidash.ingest(cidash.write("logs/1/unit.log", job_log("unit", *GO_FAILURE)))
    shutil.rmtree(cidash.folder / "logs")
    found_no_tests(cidash)
    sql(cidash, "DELETE FROM excerpt")
    assert cidash.rows(RESULTS) == []
    cidash.run("build", "site")
    assert cidash.rows("SELECT name, message LIKE '%hatch is stuck%' FROM failures") == [
        ("TestDock", 1)]
    assert "hatch is stuck" in cidash.value("SELECT excerpt FROM jobs")


def test_the_kept_log_takes_nothing_away(cidash):
    passes = [line for number in range(3000) for line in (
        f"=== RUN   TestPass{number}", f"--- PASS: TestPass{number} (0.25s)")]
    cidash.ingest(cidash.write("logs/1/unit.log", job_log("unit", *passes, *GO_FAILURE)))
    assert "TestPass1500" not in cidash.value("SELECT text FROM kept_logs")
    shutil.rmtree(cidash.folder / "logs")

    def facts():
        return [cidash.rows(f"SELECT * FROM {view}") for view in ("jobs", "results", "steps")]
    before = facts()
    assert len(before[1]) == 3001
    age(cidash)
    cidash.run("build", "site")
    assert facts() == before


def test_a_failure_under_an_old_name_is_not_counted_twice(cidash):
    cidash.ingest(cidash.write("logs/1/unit.log", job_log("unit", *GO_FAILURE)))
    shutil.rmtree(cidash.folder / "logs")
    age(cidash, "UPDATE test_names SET packed = x'02' || 'Dock' || x'00'")
    cidash.run("build", "site")
    assert cidash.rows(RESULTS) == [("Dock", "failed")]


def fetch_and_forget(cidash, github):
    """One night of a workflow that keeps only the history."""
    said = cidash.run("fetch", REPO, env=github.environment()).stderr
    cidash.run("build", "site")
    shutil.rmtree(cidash.folder / "logs")
    return said


def test_fetch_takes_again_what_an_older_reader_read(cidash, github):
    github.add_artifact(github.add_run(0, [job("unit")]), "junit-unit", {"r.xml": report()})
    fetch_and_forget(cidash, github)
    assert "fetched 0 runs" in fetch_and_forget(cidash, github)
    found_no_tests(cidash)
    assert "fetched 1 run" in fetch_and_forget(cidash, github)
    assert cidash.rows(RESULTS) == [("closes", "passed"), ("opens", "passed")]
    assert "fetched 0 runs" in fetch_and_forget(cidash, github)


def test_what_has_expired_is_asked_for_once_and_stays(cidash, github):
    run = github.add_run(0, [job("unit")])
    github.add_artifact(run, "junit-unit", {"r.xml": report()})
    fetch_and_forget(cidash, github)
    github.artifacts[run].clear()
    age(cidash)
    assert "fetched 1 run" in fetch_and_forget(cidash, github)
    assert "fetched 0 runs" in fetch_and_forget(cidash, github)
    assert len(cidash.rows(RESULTS)) == 2


def test_a_new_program_with_the_same_readers_fetches_nothing_again(cidash, github):
    github.add_run(0)
    fetch_and_forget(cidash, github)
    sql(cidash, "UPDATE meta SET value = 2 WHERE key = 'program'")
    assert "fetched 0 runs" in fetch_and_forget(cidash, github)


def test_views_follow_the_notes(cidash):
    cidash.ingest(cidash.write("logs/1/linux.xml", report(failed="locks")))
    note = cidash.write("notes/locks.md", "---\ntitle: Known\ntests: locks\n---\n")
    assert cidash.column("SELECT title FROM known_issues") == ["Known"]
    note.write_text("---\ntitle: Reworded\ntests: locks\n---\n")
    cidash.run("build", "site")
    assert sql(cidash, "SELECT title FROM known_issues") == [("Reworded",)]
    shutil.rmtree(note.parent)
    cidash.run("build", "site")
    assert sql(cidash, "SELECT title FROM known_issues") == []


def test_a_mended_file_is_no_longer_listed_as_damaged(cidash):
    for text, status in (report()[:-30], "partial"), (report(), "ok"):
        cidash.ingest(cidash.write("logs/1/linux.xml", text))
        assert cidash.column("SELECT status FROM sources") == [status]


def test_a_new_format_of_the_projects_own_reaches_what_was_skipped(cidash):
    cidash.write("logs/1/linux/checks.json", {"checks": [{"title": "docks", "outcome": "good"}]})
    cidash.ingest("logs", status=None)
    assert cidash.column("SELECT status FROM sources") == ["skipped"]
    cidash.write("cidash.ini", OWN_FORMAT)
    cidash.ingest("logs")
    assert cidash.rows(RESULTS) == [("docks", "passed")]
    # Without the description no reader takes the file, which must not cost its results.
    (cidash.folder / "cidash.ini").unlink()
    cidash.ingest("logs", status=None)
    assert cidash.rows(RESULTS) == [("docks", "passed")]


def test_a_tests_file_and_line_are_kept(cidash):
    cidash.write("logs/1/linux.xml", '<testsuite name="io"><testcase name="opens" file="io.py" '
                 'line="12"/><testcase name="closes"/></testsuite>')
    cidash.ingest("--db", "other.db", "logs")
    cidash.ingest("other.db")
    assert cidash.rows("SELECT name, file, line FROM results ORDER BY 1") == [
        ("closes", None, None), ("opens", "io.py", 12)]
