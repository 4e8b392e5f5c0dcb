"""Timing changes, time limits and duration figures."""

import random

import pytest
from nightly import Nightly, commit, job, junit

CHANGES = "SELECT kind, name, first_commit, confined_to FROM timing_changes ORDER BY 1, 2, 3"
SYSTEMS = ("linux", "macos", "windows")


def noise(seed=1, spread=0.04):
    rng = random.Random(seed)
    return lambda: rng.lognormvariate(0, spread)


def one_job(cidash, seconds):
    nightly = Nightly(cidash)
    for night, value in enumerate(seconds):
        nightly.run(night, job("build", value))
    return nightly


def test_a_job_slows_down_in_one_step(cidash):
    nightly, jitter = Nightly(cidash), noise()
    for night in range(24):
        steps = {"Fetch": 60 * jitter(), "Compile": (500 if night < 14 else 900) * jitter()}
        nightly.run(night, job("build", sum(steps.values()), steps=steps))
    assert nightly.rows(CHANGES) == [("job", "build", commit(14), "[]"),
                                     ("step", "Compile", commit(14), "[]")]
    assert cidash.rows("SELECT before_s, after_s, count_before, count_after, step, "
                       "last_commit_before FROM timing_changes WHERE kind = 'job'") == [
        (pytest.approx(560, rel=0.04), pytest.approx(960, rel=0.04), 14, 10, "Compile", commit(13))]


def test_a_change_and_its_repair(cidash):
    jitter = noise()
    nightly = one_job(cidash, [(1200 if 15 <= n < 27 else 600) * jitter() for n in range(40)])
    assert nightly.rows("SELECT first_commit, after_s > before_s, is_current FROM timing_changes "
                        "ORDER BY since") == [(commit(15), 1, 0), (commit(27), 0, 1)]


@pytest.mark.parametrize("seconds", [
    pytest.param([600] * 10 + [6000, 6000] + [600] * 10 + [6000], id="spikes"),
    pytest.param([600] * 20 + [1200] * 4, id="too short"),
    pytest.param([600] * 15 + [650] * 15, id="too small"),
    pytest.param([4] * 15 + [8] * 15, id="too few seconds"),
    pytest.param([600, 600, 1200], id="three runs"),
    pytest.param([600 * 1.02 ** n for n in range(40)], id="drift"),
    pytest.param([600, 900, 600, 600, 900, 900, 600] * 5 + [900] * 5, id="two kinds of machine"),
])
def test_what_is_no_change(cidash, seconds):
    assert one_job(cidash, seconds).rows(CHANGES) == []


def test_only_the_default_branch_and_jobs_that_ended_count(cidash):
    nightly = Nightly(cidash)
    for night in range(24):
        late = night >= 12
        nightly.run(night,
                    job("stops", 60 if late else 600, status="failure" if late else "success"),
                    job("red", 300 if late else 600, {"a": "pass", "b": "fail"}),
                    job("steady"))
        nightly.run(night + 0.5, job("steady", 3000 if late else 600), pull=night + 1)
    assert nightly.rows(CHANGES) == [("job", "red", commit(12), "[]")]


def test_a_test_changes_once_for_all_its_cells(cidash):
    nightly, jitter = Nightly(cidash), noise(spread=0.08)
    for night in range(30):
        nightly.run(night, *(job(f"t ({system})", tests={
            "everywhere": (8 if night < 10 else 4) * jitter(),
            "confined": (3 if night >= 20 and system == "windows" else 0.01) * jitter(),
            "tiny": 0.01 if night < 15 else 0.05,
            "now_fails": "fail" if night >= 15 else 5,
        }) for system in SYSTEMS))
    assert nightly.rows(CHANGES) == [("test", "confined", commit(20), '["windows"]'),
                                     ("test", "everywhere", commit(10), "[]")]


def test_cells_that_change_at_different_times(cidash):
    nightly, jitter = Nightly(cidash), noise(spread=0.02)
    for night in range(30):
        nightly.run(night, *(job(f"t ({system})", tests={"a": (2, 6)[night >= since] * jitter()})
                             for system, since in zip(SYSTEMS, (10, 14, 99))))
    assert nightly.rows(CHANGES) == [("test", "a", commit(10), '["linux"]'),
                                     ("test", "a", commit(14), '["macos"]')]


def test_a_test_is_followed_from_shard_to_shard(cidash):
    nightly = Nightly(cidash)
    for night in range(15):
        shards = [{f"own{shard}": 1} for shard in range(3)]
        shards[night % 3]["roams"] = 2 if night < 8 else 6
        nightly.run(night, *(job(f"t ({n})", tests=tests) for n, tests in enumerate(shards)))
    assert nightly.rows(CHANGES) == [("test", "roams", commit(8), "[]")]


def test_a_slower_machine_is_one_finding(cidash):
    nightly = Nightly(cidash)
    for night in range(16):
        slowness = 1 if night < 8 else 1.5
        tests = {f"t{n}": 2 * slowness for n in range(20)} | {"worse": 2 * slowness ** 4}
        nightly.run(night, job("t", 600 * slowness, tests))
    assert [row[:2] for row in nightly.rows(CHANGES)] == [("job", "t"), ("test", "worse")]


def test_runs_without_dates_or_commits(cidash):
    for number in range(1, 13):
        cidash.write(f"logs/{number}/unit.xml", junit({"a": 1 if number <= 6 else 3}))
    cidash.ingest("logs")
    assert cidash.rows("SELECT name, first_commit, since, before_s, after_s FROM timing_changes "
                       "WHERE kind = 'test'") == [("a", None, None, 1, 3)]


def test_projects_do_not_mix(cidash):
    for project, first, seconds in ("acme/one", 0, 1), ("acme/two", 8, 5):
        nightly = Nightly(cidash, project)
        for night in range(first, first + 8):
            nightly.run(night, job("t", 100 * seconds, {"a": seconds}))
    assert nightly.rows(CHANGES) == []
    assert cidash.rows("SELECT project, typical_s FROM slowest_tests") == [
        ("acme/two", 5), ("acme/one", 1)]


def test_time_limits(cidash):
    nightly = Nightly(cidash)
    for night in range(12):
        nightly.run(night, job("close", 19000), job("drifts", 12000 + 300 * night), job("short"),
                    job("own", 19000, labels=["self-hosted"]),
                    job("hit", 1800 if night == 7 else 1700,
                        status="timed_out" if night == 7 else "success"))
    assert nightly.rows("SELECT name, limit_s, limit_assumed, growth_s, runs_left, timeouts "
                        "FROM time_limit_warnings") == [
        ("hit", 1800, 0, 0, None, 1), ("close", 21600, 1, 0, None, 0),
        ("drifts", 21600, 1, 300, 23, 0)]


def test_the_slim_runner_s_limit(cidash):
    nightly = Nightly(cidash)
    for night in range(5):
        nightly.run(night, job("lint", 800, labels=["ubuntu-slim"]), job("unit", 800))
    assert nightly.rows("SELECT name, limit_s FROM time_limit_warnings") == [("lint", 900)]


def test_figures(cidash):
    nightly = Nightly(cidash)
    for night in range(11):
        nightly.run(night, job("t (linux)", 100 + 10 * night, {"a": 2, "b": "skip"},
                               steps={"Run": 50}), job("t (macos)", 30, {"a": 4, "b": "skip"}))
    assert nightly.rows("SELECT name, runs, median_s, p90_s, latest_s FROM job_durations") == [
        ("t (linux)", 11, 150, 190, 200), ("t (macos)", 11, 30, 30, 30)]
    assert cidash.rows("SELECT job, name, median_s FROM step_durations") == [
        ("t (linux)", "Run", 50)]
    assert cidash.rows("SELECT name, typical_s, per_run_s, slowest_job FROM slowest_tests") == [
        ("a", 3, 6, "t (macos)")]
