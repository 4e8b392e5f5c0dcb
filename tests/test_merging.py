"""Merged histories hold the same in either order, and only true versions replace one another."""

import os
import shutil

import pytest
from archives import report, views
from histories import sql

SIGHTINGS = "SELECT path, sighting.batch FROM sighting JOIN source ON id = source_id ORDER BY 1, 2"
FAILED, PASSED = report("opens", "closes"), report("opens closes")


def ingest_report(cidash, database, text):
    cidash.ingest("--db", database, "--run", 1, "--job", "unit", cidash.write("junit.xml", text),
                  status=None)


def merged(cidash, *databases):
    """The views of the first, once each of the others has been merged into a copy of it."""
    shutil.copy(cidash.folder / databases[0], cidash.folder / "cidash.db")
    for database in databases[1:]:
        cidash.ingest(database)
    return views(cidash)


def status(cidash):
    return cidash.value("SELECT status FROM runs")


@pytest.mark.parametrize("other, wanted", [(FAILED, "failure"), ("<testsuite", "unknown")])
def test_two_machines_files_at_one_path_are_no_versions(cidash, other, wanted):
    ingest_report(cidash, "a.db", PASSED)
    ingest_report(cidash, "b.db", other)
    assert merged(cidash, "a.db", "b.db") == merged(cidash, "b.db", "a.db")
    assert status(cidash) == wanted


def test_the_order_of_the_arguments_changes_nothing_that_is_stored(cidash):
    ingest_report(cidash, "a.db", PASSED)
    ingest_report(cidash, "b.db", FAILED)
    cidash.ingest("--db", "ab.db", "a.db", "b.db")
    cidash.ingest("--db", "ba.db", "b.db", "a.db")
    assert sql(cidash, "SELECT * FROM source", "ab.db") == sql(
        cidash, "SELECT * FROM source", "ba.db")


def test_a_local_file_replaces_none_of_another_machine(cidash):
    ingest_report(cidash, "other.db", FAILED)
    cidash.ingest("other.db")
    ingest_report(cidash, "cidash.db", PASSED)
    assert status(cidash) == "failure"


def test_a_copy_that_went_on_brings_later_versions(cidash):
    ingest_report(cidash, "base.db", FAILED)
    shutil.copy(cidash.folder / "base.db", cidash.folder / "later.db")
    ingest_report(cidash, "later.db", PASSED)
    assert merged(cidash, "base.db", "later.db") == merged(cidash, "later.db", "base.db")
    assert status(cidash) == "success"


def test_two_copies_that_both_went_on_stay_apart(cidash):
    cidash.ingest("--db", "a.db", "--run", 1, "--job", "lint", cidash.write("lint.xml", PASSED))
    shutil.copy(cidash.folder / "a.db", cidash.folder / "b.db")
    ingest_report(cidash, "a.db", FAILED)
    ingest_report(cidash, "b.db", PASSED)
    assert merged(cidash, "a.db", "b.db") == merged(cidash, "b.db", "a.db")
    assert status(cidash) == "failure"


def write_reports(cidash, moment, **texts):
    for name, text in texts.items():
        os.utime(cidash.write(f"out/{name}.xml", text), (moment, moment))
    cidash.ingest("out")


def test_a_rewritten_file_is_sighted_only_beside_a_changed_one(cidash):
    write_reports(cidash, 1000, io=PASSED, net=report(suite="net"), left=report(suite="left"))
    write_reports(cidash, 2000, io=PASSED, net=report(suite="net"), left=report(suite="left"))
    assert sql(cidash, SIGHTINGS) == []
    write_reports(cidash, 3000, io=FAILED, net=report(suite="net"))
    assert sql(cidash, SIGHTINGS) == [("out/net.xml", 2)]
    assert sql(cidash, "SELECT modified FROM source ORDER BY 1") == [(1000,)] * 3 + [(3000,)]

    for _ in range(2):
        cidash.ingest("--db", "merged.db", "cidash.db")
        assert sql(cidash, SIGHTINGS, "merged.db") == [("out/net.xml", 2)]
