"""Nothing is lost: kills, full disks, rivals, foreign files and pruning."""

import random
import resource
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from archives import RUN_ID, VIEWS, jobs_json, report, run_json, views
from conftest import PROGRAM, Cidash

KILLS_PER_COMMAND = 67
COMMANDS = {"ingest": ["ingest", "logs"], "build": ["build", "site"],
            "prune": ["prune", "--before", "2024-05-09"]}


def write_night(cidash, day):
    folder = f"logs/CI/{RUN_ID + day}-1"
    cidash.write(f"{folder}/run.json", run_json(RUN_ID + day, day=day))
    cidash.write(f"{folder}/jobs.json", jobs_json("linux", "mac", run_id=RUN_ID + day, day=day))
    tests = " ".join(f"case_{index}" for index in range(150))
    for job in ("linux", "mac"):
        cidash.write(f"{folder}/{job}/junit.xml",
                     report(tests, f"only_on_day_{day}", message=f"night {day} " + "detail " * 500))


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    """A history and a site of twelve nights, with six more in the logs folder."""
    cidash = Cidash(tmp_path_factory.mktemp("started"))
    for day in range(1, 19):
        write_night(cidash, day)
        if day == 12:
            cidash.run("build", "site")
    return cidash.folder


def copy_of(folder, target):
    shutil.rmtree(target, ignore_errors=True)
    return Cidash(shutil.copytree(folder, target))


def sql(cidash, script):
    with closing(sqlite3.connect(cidash.folder / "cidash.db")) as connection, connection:
        return connection.execute(script).fetchall()


def state(cidash):
    """The views, with the packed results as one sum, and the site's files."""
    assert sql(cidash, "PRAGMA integrity_check") == [("ok",)]
    rows = {view: sorted(sql(cidash, f"SELECT * FROM {view}"), key=repr)
            for view in VIEWS if view != "results"}
    rows["results"] = cidash.rows(
        "SELECT count(*), sum(duration_s), sum(length(message)) FROM results")
    site = cidash.folder / "site"
    return rows, {path.relative_to(site): path.read_bytes()
                  for path in site.rglob("*") if path.is_file()}


def history_files(cidash):
    return sorted(path.name for path in cidash.folder.glob("cidash.db*"))


@pytest.mark.parametrize("command", COMMANDS)
def test_killed_at_any_moment(started, tmp_path, command):
    before = state(Cidash(started))[0]
    calm = copy_of(started, tmp_path / "work")
    begun = time.monotonic()
    calm.run(*COMMANDS[command])
    seconds = time.monotonic() - begun
    after = state(calm)
    assert before != after[0]

    rng = random.Random(command)
    killed = 0
    while killed < KILLS_PER_COMMAND:
        cidash = copy_of(started, tmp_path / "work")
        with subprocess.Popen([PROGRAM, *COMMANDS[command]], cwd=cidash.folder,
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            time.sleep(rng.uniform(0, seconds))
            process.kill()
        if process.returncode == 0:
            seconds *= 0.9
            continue
        killed += 1
        runs = cidash.value("SELECT count(*) FROM runs")
        assert runs in (len(before["runs"]), len(after[0]["runs"]))
        assert state(cidash)[0] in (before, after[0])
        cidash.run(*COMMANDS[command])
        assert state(cidash) == after
        assert history_files(cidash) == ["cidash.db"]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("share", [0.02, 0.3, 0.9])
def test_a_full_disk(started, tmp_path, command, share):
    before = state(Cidash(started))
    calm = copy_of(started, tmp_path / "work")
    calm.run(*COMMANDS[command])
    after = state(calm)

    cidash = copy_of(started, tmp_path / "work")
    room = int((started / "cidash.db").stat().st_size * share)
    done = cidash.run(*COMMANDS[command], status=1,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert "free space" in done.stderr
    assert state(cidash) == before
    cidash.run(*COMMANDS[command])
    assert state(cidash) == after


def test_several_processes_at_once(started, tmp_path):
    calm = copy_of(started, tmp_path / "work")
    calm.run("build", "site")
    after = state(calm)
    cidash = copy_of(started, tmp_path / "work")
    (cidash.folder / "cidash.db").unlink()
    rivals = [subprocess.Popen([PROGRAM, "--quiet", *COMMANDS[command]], cwd=cidash.folder)
              for command in ["build", "ingest"] * 3]
    assert [rival.wait() for rival in rivals] == [0] * 6
    assert state(cidash) == after
    assert history_files(cidash) == ["cidash.db"]


def overwrite_middle(path):
    data = path.read_bytes()
    middle = len(data) // 8192 * 4096
    path.write_bytes(data[:middle] + b"\xa5" * 32768 + data[middle + 32768:])


def make_foreign(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)")


@pytest.mark.parametrize("spoil, message", [
    (overwrite_middle, "is damaged"),
    (lambda path: path.write_bytes(path.read_bytes()[:50_000]), "is damaged"),
    (lambda path: path.write_text("my notes\n"), "not a cidash history"),
    (lambda path: path.write_text("x"), "not a cidash history"),
    (make_foreign, "not a cidash history"),
    (lambda path: sql(Cidash(path.parent), "PRAGMA user_version = 99"), "newer cidash"),
])
def test_a_bad_database_is_refused_untouched(started, tmp_path, spoil, message):
    cidash = copy_of(started, tmp_path / "work")
    path = cidash.folder / "cidash.db"
    spoil(path)
    spoiled = path.read_bytes()
    for command in COMMANDS.values():
        assert message in cidash.run(*command, status=1).stderr
    cidash.ingest("--db", "other.db", path, status=1)
    assert path.read_bytes() == spoiled
    assert history_files(cidash) == ["cidash.db"]


def test_nothing_new_leaves_the_file_alone(started, tmp_path):
    cidash = copy_of(started, tmp_path / "work")
    time.sleep(0.05)  # a file's times are trusted only once they are a little old
    cidash.run("build", "site")
    before = (cidash.folder / "cidash.db").read_bytes()
    done = cidash.run("build", "site")
    assert "Read 0 new files, 72 read before" in done.stderr and "Wrote 0 files" in done.stderr
    assert (cidash.folder / "cidash.db").read_bytes() == before


def test_the_views_work_in_plain_sqlite(started):
    for view in VIEWS:
        if view != "results":
            assert sql(Cidash(started), f"SELECT * FROM {view}") == Cidash(started).rows(
                f"SELECT * FROM {view}")


def test_a_new_pattern_cleans_what_is_stored(cidash):
    log = cidash.write("logs/7/moonbase/r.xml",
                       report("reaches_moonbase", "docks", message="no route to moonbase"))
    cidash.run("build", "site")
    cidash.write("cidash.ini", "[redact]\nproject = moon\\w+\n")
    assert cidash.column("SELECT message FROM failures") == ["no route to ***"]
    log.unlink()
    cidash.run("build", "site")
    for path in cidash.folder.rglob("*"):
        assert not path.is_file() or b"moonbase" not in path.read_bytes(), path
    assert cidash.column("SELECT substr(name, 1, 11) FROM results ORDER BY 1") == [
        "docks", "reaches_***"]


def test_prune_says_what_it_drops_and_gives_the_space_back(started, tmp_path):
    cidash = copy_of(started, tmp_path / "work")
    cidash.ingest(cidash.write("logs/undated/7/linux.xml", report()))
    path = cidash.folder / "cidash.db"
    before = path.read_bytes()
    assert "Would drop 8 of 13 runs, with 16 jobs and 2416 test results" in cidash.run(
        *COMMANDS["prune"], "--dry-run").stdout
    assert path.read_bytes() == before
    assert "Dropping 8 of 13 runs" in cidash.run(*COMMANDS["prune"]).stdout
    assert cidash.column("SELECT number FROM runs ORDER BY 1") == [7, 10, 11, 12, 13]
    assert path.stat().st_size < len(before)
    for text in "only_on_day_8", "night 8", f"{RUN_ID + 8:040x}":
        assert text.encode() in before and text.encode() not in path.read_bytes()


@pytest.mark.parametrize("choice", [["--run", RUN_ID + 1], ["--before", "2024-05-02"]])
def test_what_was_pruned_stays_away(cidash, choice):
    for day in (1, 2):
        write_night(cidash, day)
    cidash.ingest("logs")
    shutil.copy(cidash.folder / "cidash.db", cidash.folder / "old.db")
    cidash.run("prune", *choice)
    pruned = views(cidash)
    assert cidash.column("SELECT number FROM runs") == [3]

    cidash.write(f"logs/CI/{RUN_ID + 1}-1/late/junit.xml", report())
    cidash.write("logs/elsewhere/run.json", run_json(RUN_ID + 1))
    cidash.ingest("logs", "old.db")
    assert views(cidash) == pruned


def test_pruning_up_to_a_future_date_spares_later_runs(cidash):
    write_night(cidash, 1)
    cidash.write("logs/undated/7/linux.xml", report())
    cidash.ingest("logs")
    cidash.run("prune", "--before", "2999-01-01")
    write_night(cidash, 2)
    cidash.ingest("logs")
    assert cidash.column("SELECT number FROM runs ORDER BY 1") == [3, 7]


def test_a_prune_leaves_no_step_or_file_of_its_run(cidash):
    for day, word in (1, "moonbase"), (2, "orbit"):
        folder = f"logs/CI/{RUN_ID + day}-1"
        steps = [{"number": 1, "name": f"Visit {word}", "status": "completed"}]
        cidash.write(f"{folder}/run.json", run_json(RUN_ID + day, day=day))
        cidash.write(f"{folder}/jobs.json", jobs_json("unit", run_id=RUN_ID + day, steps=steps))
        cidash.write(f"{folder}/unit/r.xml",
                     f'<testsuite><testcase name="docks" file="{word}.py"/></testsuite>')
    cidash.ingest("logs")
    cidash.run("prune", "--run", RUN_ID + 1)
    assert b"moonbase" not in (cidash.folder / "cidash.db").read_bytes()
    assert cidash.rows("SELECT steps.name, file FROM steps JOIN results USING (job_id)") == [
        ("Visit orbit", "orbit.py")]
