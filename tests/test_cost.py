"""Minutes, prices, waste and waiting."""

import json

import pytest
from nightly import Nightly, job, junit
from sites import Page, build, only_page

HOUR = 1 / 24


@pytest.mark.parametrize("labels, system, price", [
    (["ubuntu-latest"], "Linux", 0.006),
    (["ubuntu-24.04-arm"], "Linux", 0.005),
    (["ubuntu-22.04-16-cores"], "Linux", 0.042),
    (["windows-2025-vs2026"], "Windows", 0.010),
    (["xcode-27"], "macOS", 0.062),
    (["xcode-27-xlarge"], "macOS", 0.102),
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


def test_billed_minutes_leave_out_what_nobody_bills(cidash):
    nightly = Nightly(cidash)
    nightly.run(0, job("hosted", 61), job("own", 600, labels=["self-hosted"]),
                job("odd", 180, labels=["bigbox"]), job("never began", 1200, status="cancelled"))
    (path,) = cidash.folder.rglob("jobs.json")
    listed = json.loads(path.read_text())
    listed["jobs"][-1]["runner_name"] = None
    path.write_text(json.dumps(listed))
    assert nightly.rows("SELECT run_time_s, billed_minutes, price FROM costs "
                        "WHERE kind = 'project'") == [(2041, 2, 0.012)]
    text = Page(build(cidash) / "run-times.html").text
    assert "up to a whole minute, which makes 2 billed minutes" in text
    assert "30 minutes that cost nothing" in text and "3 minutes on runners whose price" in text


def test_weeks_and_months(cidash):
    cidash.write("cidash.ini", "[cidash]\nwindow = 14\n")
    nightly = Nightly(cidash)
    for night in range(41):  # from 1 March to Wednesday, 10 April
        nightly.run(night, job("t", 600 if night < 31 else 900))
    assert nightly.rows("SELECT period, first_day, last_day, billed_minutes, run_median_s "
                        "FROM period_costs") == [
        ("week", "2024-03-27", "2024-03-31", 50, 600),
        ("week", "2024-04-01", "2024-04-07", 105, 900),
        ("week", "2024-04-08", "2024-04-10", 45, 900),
        ("this month", "2024-04-01", "2024-04-10", 150, 900),
        ("same days of last month", "2024-03-01", "2024-03-10", 100, 600),
        ("last month", "2024-03-01", "2024-03-31", 310, 600)]
    page = Page(build(cidash) / "run-times.html")
    assert "200 min in all, from 2024-03-27 to 2024-04-10" in page.text
    assert "50% more run time than in the same days" in page.text
    assert len(page.with_class("cut")) == 4  # the first and last week, of run time and of price
    assert len(page.with_class("sparkline")) == 1


def test_a_month_is_not_compared_with_a_part_of_one(cidash):
    nightly = Nightly(cidash)
    for night in range(5, 41):
        nightly.run(night, job("t"))
    text = Page(build(cidash, "logs") / "run-times.html").text
    assert "2024-03-06 to 2024-03-31" in text and "run time than" not in text


def test_a_usage_page_shows_its_own_total(cidash):
    cidash.write("usage.txt", "Checks\n\nChecks #7\n\nRun time\n\n"
                              "Learn about OS pricing on GitHub Actions\nJob Run time\n"
                              "docs\n2s\nlint\n9s\nunit\n55s\n1m 6s\n")
    text = Page(build(cidash, "usage.txt") / "run-times.html").text
    assert "Jobs ran for 1m 06s in all." in text
    places = [text.index(words) for words in ("unit", "lint", "docs", "Got slower")]
    assert places == sorted(places)


def critical_path(cidash, *jobs):
    Nightly(cidash).run(0, *jobs)
    text = only_page(build(cidash, "logs") / "runs").text
    return text.partition("saves up to ")[2]


def test_the_critical_path(cidash):
    path = critical_path(
        cidash, job("compile", 300, steps={"Checkout": 10, "Make": 280}), job("lint", 100),
        job("slow tests", 600, queued=20, ready=302, steps={"Run": 590}),
        job("quick tests", 500, ready=302), job("publish", 60, ready=925))
    # Lint holds the tests up for 100 s anyway, and the quick tests end 120 s before the slow ones.
    assert path.startswith("compile 0 s 5m 00s 3m 20s Make 4m 40s 3m 20s "
                           "slow tests 20 s 10m 00s 2m 00s Run 9m 50s 2m 00s "
                           "publish 0 s 1m 00s 1m 00s")


def test_a_job_that_waited_for_a_runner_needs_no_other(cidash):
    path = critical_path(cidash, job("first", 300), job("second", 200, queued=301))
    assert path.startswith("second 5m 01s 3m 20s 3m 20s") and "first" not in path
