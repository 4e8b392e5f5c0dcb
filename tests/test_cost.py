"""Minutes, prices, waste and waiting."""

import pytest
from nightly import Nightly, job, junit

HOUR = 1 / 24


@pytest.mark.parametrize("labels, system, price", [
    (["ubuntu-latest"], "Linux", 0.006),
    (["ubuntu-24.04-arm"], "Linux", 0.005),
    (["ubuntu-22.04-16-cores"], "Linux", 0.042),
    (["windows-2022"], "Windows", 0.010),
    (["macOS-14"], "macOS", 0.062),
    (["macos-14-xlarge"], "macOS", 0.102),
    (["self-hosted", "Linux"], "Linux", 0),
    (["ubuntu-ourpool"], "Linux", None),
    (["bigbox"], None, None),
])
def test_list_prices(cidash, labels, system, price):
    nightly = Nightly(cidash)
    nightly.run(0, job("t", 541, labels=labels))
    assert nightly.rows("SELECT name, minutes, price, unpriced_minutes FROM costs "
                        "WHERE kind = 'os'") == [
        (system, 10, None, 10) if price is None else (system, 10, pytest.approx(10 * price), 0)]


def test_prices_are_settings(cidash):
    cidash.write("cidash.ini", "[prices]\ngpu-* = 0.5\nubuntu-22.04 = 0.1\n")
    nightly = Nightly(cidash)
    nightly.run(0, job("a", labels=["self-hosted", "GPU-a100"]), job("b"), job("c", labels=["x"]))
    assert nightly.rows("SELECT price, unpriced_minutes FROM costs WHERE kind = 'project'") == [
        (6, 10)]


def test_waste(cidash):
    nightly = Nightly(cidash)
    nightly.run(0, job("a", 60, status="failure"), job("b", 120, status="failure"))
    nightly.run(HOUR, job("a", 600), job("b", 600, status="failure"), attempt=2)
    nightly.run(1, job("a", 3600, status="cancelled"), pull=4)
    nightly.run(1 + HOUR, job("a", 240, status="cancelled"), pull=4)
    nightly.run(2, job("a", 600), pull=4)
    assert nightly.rows("SELECT minutes, wasted_minutes, flake_minutes, rerun_minutes, "
                        "superseded_minutes, cancelled_minutes FROM costs "
                        "WHERE kind = 'project'") == [(97, 67, 1, 2, 60, 4)]
    assert cidash.column("SELECT SUM(minutes) FROM costs GROUP BY kind") == [97] * 4


def test_queues_and_the_job_that_runs_wait_for(cidash):
    nightly = Nightly(cidash)
    for night in range(3):
        nightly.run(night, job("long", 900), job("queued", 600, queued=400 + 100 * night),
                    job("gate", 5, queued=1300))
    assert nightly.rows("SELECT name, runs_last, wait_median_s FROM job_durations "
                        "WHERE runs_last") == [("queued", 3, 200)]
    assert cidash.value("SELECT queue_median_s FROM costs WHERE name = 'queued'") == 500


def test_the_window_bounds_it(cidash):
    nightly = Nightly(cidash)
    for night in 0, 100, 101:
        nightly.run(night, job("t"))
    assert nightly.rows("SELECT jobs, minutes FROM costs WHERE kind = 'workflow'") == [(2, 20)]


def test_a_report_alone_has_no_price(cidash):
    cidash.write("logs/unit.xml", junit({"a": 3}))
    cidash.ingest("logs")
    assert cidash.rows("SELECT * FROM costs WHERE price IS NOT NULL") == []
