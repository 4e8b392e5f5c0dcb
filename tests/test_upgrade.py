"""A history that a release stored opens whole, although its logs are gone."""

import gzip
import random
import resource
import subprocess
import time

import pytest
from archives import jobs, report
from conftest import PROGRAM, Cidash
from github_server import REPO
from histories import FOLDER, expected, read_facts, read_pages, sql, unpack

NAMES = sorted(path.stem for path in FOLDER.glob("*.json"))
YEAR = "format-1-year"


def version(cidash):
    return sql(cidash, "PRAGMA user_version")[0][0]


@pytest.fixture
def small(cidash):
    cidash.write("cidash.db", gzip.decompress((FOLDER / "format-1.db.gz").read_bytes()))
    return cidash


@pytest.mark.parametrize("name", NAMES)
def test_the_same_runs_jobs_results_and_addresses(cidash, name):
    unpack(cidash, name)
    cidash.run("build", "site")
    assert {"facts": read_facts(cidash), "pages": read_pages(cidash)} == expected(name)
    assert sql(cidash, "PRAGMA integrity_check") == [("ok",)]


def test_reading_leaves_an_old_file_alone(small):
    stored = (small.folder / "cidash.db").read_bytes()
    assert jobs(small) == [("linux", "failure", 1, 1), ("linux", "success", 2, 0),
                           ("mac", "success", 2, 0)]
    assert small.rows("SELECT suite, name, duration_s, message FROM results "
                      "WHERE verdict = 'fail'") == [("io", "closes", 1.5, "it broke")]
    assert (small.folder / "cidash.db").read_bytes() == stored


def test_an_upgraded_history_is_like_a_new_one(small, tmp_path):
    fresh = Cidash(tmp_path / "fresh")
    for cidash in small, fresh:
        cidash.ingest(cidash.write("logs/9/linux.xml", report()))
    schema = "SELECT name, sql FROM sqlite_schema ORDER BY name"
    assert sql(small, schema) == sql(fresh, schema)


def test_the_present_format_has_a_history_here_and_has_not_changed_since(cidash):
    """If this fails, follow docs/contributing/history-format.md."""
    cidash.ingest(cidash.write("logs/9/linux.xml", report()))
    unpack(cidash, f"format-{version(cidash)}-sample", "released.db")
    kept = "SELECT sql FROM sqlite_schema JOIN own_object USING (name) WHERE kept ORDER BY name"
    assert sql(cidash, kept) == sql(cidash, kept, "released.db")


def test_an_upgrade_gives_space_back(cidash):
    path = unpack(cidash, YEAR)
    before = path.stat().st_size
    cidash.run("build", "site")
    assert path.stat().st_size < before


def test_merging_takes_an_old_format(cidash):
    old = unpack(cidash, YEAR, "old.db")
    stored = old.read_bytes()
    cidash.ingest(old)
    assert read_facts(cidash) == expected(YEAR)["facts"]
    assert old.read_bytes() == stored


def test_restore_and_save_take_an_old_format(small, github, tmp_path):
    stored = (small.folder / "cidash.db").read_bytes()
    wanted = jobs(small)
    small.run("may-publish", REPO, env=github.environment())
    small.run("save", REPO, env=github.environment())
    for number, saved in enumerate([None, stored]):
        if saved:
            github.blobs[github.assets[0]["id"]] = gzip.compress(saved)
            github.assets[0]["size"] = len(gzip.compress(saved))
        restored = Cidash(tmp_path / str(number))
        restored.run("restore", REPO, env=github.environment())
        assert (version(restored) == 1) == bool(saved)
        assert jobs(restored) == wanted


def test_killed_during_an_upgrade(cidash):
    stored = unpack(cidash, YEAR).read_bytes()
    note = cidash.write("note.md", "---\ntitle: Known\ntests: x\n---\n")
    begun = time.monotonic()
    cidash.ingest(note)
    seconds = time.monotonic() - begun
    dice, undone = random.Random(1), 0
    while undone < 12:
        path = cidash.write("cidash.db", stored)
        with subprocess.Popen([PROGRAM, "--quiet", "ingest", note], cwd=cidash.folder) as process:
            time.sleep(dice.uniform(0, seconds))
            process.kill()
        assert sql(cidash, "PRAGMA integrity_check") == [("ok",)]
        if version(cidash) == 1:
            undone += 1
            assert path.read_bytes() == stored
        else:
            seconds *= 0.9
            assert read_facts(cidash) == expected(YEAR)["facts"]


@pytest.mark.parametrize("share", [0.02, 0.5, 0.95])
def test_a_full_disk_during_an_upgrade(cidash, share):
    path = unpack(cidash, YEAR)
    stored = path.read_bytes()
    room = int(len(stored) * share)
    done = cidash.run("build", "site", status=1,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert "free space" in done.stderr
    assert version(cidash) == 1 and path.read_bytes() == stored
    cidash.run("build", "site")
    assert read_facts(cidash) == expected(YEAR)["facts"]


OWN = """CREATE TABLE "my triage" (job_id INTEGER, who TEXT);
INSERT INTO "my triage" SELECT id, 'moonbase' FROM jobs WHERE status = 'failure';
CREATE INDEX by_who ON "my triage" (who);
CREATE INDEX by_duration ON job (duration);
CREATE INDEX by_kind ON record (kind);
CREATE TRIGGER count_runs AFTER DELETE ON run BEGIN SELECT 1; END;
CREATE VIEW red AS SELECT name, who FROM jobs JOIN "my triage" ON id = job_id;
CREATE VIEW slow AS SELECT name FROM results WHERE duration_s > 1;
SELECT name, sql FROM sqlite_schema WHERE name IN
    ('my triage', 'by_who', 'by_duration', 'by_kind', 'count_runs', 'red', 'slow') ORDER BY 1"""


def test_the_users_own_objects_survive(small):
    own = sql(small, OWN)
    assert len(own) == 7
    # An upgrade of the format, a new pattern to hide, and another program each derive all anew.
    small.run("build", "site")
    small.write("cidash.ini", "[redact]\nplace = moonbase|broke\n")
    small.run("build", "site")
    sql(small, "UPDATE meta SET value = 1 WHERE key = 'program'")
    small.run("build", "site")
    assert sql(small, OWN.split(";\n")[-1]) == own
    assert small.rows("SELECT * FROM red") == [("linux", "moonbase")]
    assert small.column("SELECT * FROM slow") == ["closes"]


def test_a_users_object_gives_way_when_cidash_needs_its_name(small):
    sql(small, "CREATE TABLE Metrics (size);\nINSERT INTO Metrics VALUES (42);\n"
               "CREATE INDEX string ON Metrics (size);\n"
               "CREATE VIEW kept_logs AS SELECT 'mine'")
    small.run("build", "site")
    assert small.column("SELECT size FROM user_metrics") == [42]
    assert small.column("SELECT * FROM user_kept_logs") == ["mine"]
    assert sql(small, "SELECT tbl_name FROM sqlite_schema WHERE name = 'user_string'") == [
        ("user_Metrics",)]
    assert small.rows("SELECT job_id, unit FROM metrics") == []
