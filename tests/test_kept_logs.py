"""The failing step's log of a recent failed job stays in the history, and no other."""

import shutil
import subprocess
import zlib

import pytest
from archives import RUN_ID, job_log, jobs_json, run_json
from histories import sql

FAILED = "##[error]Process completed with exit code 1."
DAYS = "SELECT number - 1 FROM kept_logs JOIN jobs ON jobs.id = job_id " \
       "JOIN runs ON runs.id = run_id ORDER BY 1"


def add_night(cidash, day, *lines, conclusion="failure", ending=FAILED):
    folder = f"logs/CI/{RUN_ID + day}-1"
    cidash.write(f"{folder}/run.json", run_json(RUN_ID + day, day=day, conclusion=conclusion))
    cidash.write(f"{folder}/jobs.json",
                 jobs_json("unit", run_id=RUN_ID + day, day=day, conclusion=conclusion))
    cidash.write(f"{folder}/unit/job.log", job_log("unit", *lines, ending))


def stored_text(cidash):
    """Of all logs in the file, whether or not a view shows them."""
    return "".join(zlib.decompress(packed[1:]).decode()
                   for packed, in sql(cidash, "SELECT packed FROM kept_log"))


def test_it_is_redacted_bounded_and_compressed(cidash):
    noise = [f"compiling module {number}" for number in range(20_000)]
    add_night(cidash, 1, *noise, "curl https://ci:Zq81xkW0pLm3@example.org/", "error: no route")
    cidash.ingest("logs")
    text = cidash.value("SELECT text FROM kept_logs")
    assert "error: no route" in text and "@example.org" in text
    assert "Zq81xkW0pLm3" not in stored_text(cidash)
    assert len(text) <= 64 * 1024
    assert sql(cidash, "SELECT length(packed) FROM kept_log")[0][0] < len(text) / 4


def test_only_failed_jobs_within_the_window(cidash):
    cidash.write("cidash.ini", "[cidash]\nwindow = 5\n")
    add_night(cidash, 1, "error: first")
    add_night(cidash, 2, "error: tolerated", conclusion="success")
    add_night(cidash, 4, "error: second")
    cidash.ingest("logs")
    assert cidash.column(DAYS) == [1, 4] and "tolerated" not in stored_text(cidash)
    add_night(cidash, 8, conclusion="success", ending="done")
    cidash.ingest("logs")
    assert cidash.column(DAYS) == [4] and "first" not in stored_text(cidash)


@pytest.mark.parametrize("other_project", [False, True])
def test_of_a_long_archive_each_project_keeps_its_last_window(cidash, other_project):
    cidash.write("cidash.ini", "[cidash]\nwindow = 2\n")
    names = [f"unit {number}" for number in range(30)]
    for day in range(1, 7):
        folder = f"logs/CI/{RUN_ID + day}-1"
        cidash.write(f"{folder}/run.json", run_json(RUN_ID + day, day=day))
        cidash.write(f"{folder}/jobs.json",
                     jobs_json(*names, run_id=RUN_ID + day, day=day, conclusion="failure"))
        for name in names:
            cidash.write(f"{folder}/{name}/job.log",
                         job_log(name, FAILED).replace("2024-05-01", f"2024-05-{day:02}"))
    if other_project:
        cidash.write("logs/later/run.json", run_json(
            RUN_ID + 30, day=30, repository={"full_name": "acme/other"},
            html_url=f"https://github.com/acme/other/actions/runs/{RUN_ID + 30}"))
    cidash.ingest("logs")
    assert cidash.column(DAYS) == [4] * 30 + [5] * 30 + [6] * 30


def test_the_setting_removes_them_and_keeps_no_more(cidash):
    add_night(cidash, 1, "error: first")
    cidash.ingest("logs")
    (packed,), = sql(cidash, "SELECT packed FROM kept_log")
    cidash.write("cidash.ini", "[cidash]\nkeep_logs = false\n")
    add_night(cidash, 2, "error: second")
    cidash.ingest("logs")
    assert stored_text(cidash) == ""
    assert packed[:60] not in (cidash.folder / "cidash.db").read_bytes()


def test_scrubbing_pruning_and_merging_reach_them(cidash):
    for day in (1, 2):
        add_night(cidash, day, f"error: no route to moonbase on day {day}")
    cidash.ingest("--db", "other.db", "logs")
    shutil.rmtree(cidash.folder / "logs")
    cidash.ingest("other.db")
    assert cidash.column(DAYS) == [1, 2]
    cidash.write("cidash.ini", "[redact]\nplace = moon\\w+\n")
    cidash.run("prune", "--run", RUN_ID + 1)
    assert "no route to *** on day 2" in stored_text(cidash)
    assert "moonbase" not in stored_text(cidash) and "day 1" not in stored_text(cidash)


@pytest.mark.skipif(not shutil.which("sqlite3"), reason="needs the sqlite3 shell")
def test_the_sqlite3_shell_reads_them(cidash):
    add_night(cidash, 1, "error: no route")
    cidash.ingest("logs")
    assert "error: no route" in subprocess.check_output(
        ["sqlite3", cidash.folder / "cidash.db", "SELECT text FROM kept_logs"], text=True)
