"""The `[aliases]` setting joins the histories of renamed tests and jobs."""

import pytest
from archives import report


def write_history(cidash):
    """A test breaks in the third run. In the fifth it, its suite and its job get new names."""
    for run in range(1, 9):
        job, suite, test = ("old", "disk", "seeks") if run < 5 else ("new", "storage", "finds")
        passed, failed = (f"opens {test}", "") if run < 3 else ("opens", test)
        cidash.write(f"logs/{run}/{job}/junit.xml", report(passed, failed, suite))
    cidash.ingest("logs")


@pytest.mark.parametrize("aliases", [
    "disk = storage\nseeks = finds", "disk :: seeks = storage :: finds",
    "disk = drive\ndrive = storage\nseeks = finds"])
def test_an_alias_joins_two_histories(cidash, aliases):
    write_history(cidash)
    cidash.write("cidash.ini", f"[aliases]\nold = new\n{aliases}\n")
    cidash.run("build", "site")
    assert cidash.column("SELECT DISTINCT series FROM jobs") == ["new"]
    for view in ("failures", "results WHERE verdict = 'fail'"):
        assert cidash.rows(f"SELECT suite, name, count(*) FROM {view} GROUP BY 1, 2") == [
            ("storage", "finds", 6)]
    assert cidash.rows("SELECT name, is_open FROM breakages") == [("finds", 1)]


def test_an_alias_can_be_taken_back_and_may_be_a_circle(cidash):
    write_history(cidash)
    for aliases in ("seeks = finds\nfinds = seeks\n", ""):
        cidash.write("cidash.ini", f"[aliases]\n{aliases}")
        cidash.ingest("logs")
    assert cidash.column("SELECT DISTINCT name FROM failures ORDER BY 1") == ["finds", "seeks"]
