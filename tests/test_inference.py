"""Which siblings are runs, which are jobs, and in what order the runs stand."""

import json
import os
import shutil

import pytest
from archives import jobs, report, tarred


def dated(when, *arguments, **options):
    return report(*arguments, **options).replace(" ", f' timestamp="{when}" ', 1)


def night(day):
    return f"2024-05-{day:02}T02:00:00"


def shape(cidash):
    return (cidash.value("SELECT count(*) FROM runs"),
            cidash.column("SELECT DISTINCT name FROM jobs ORDER BY 1"))


def verdict(cidash, *inputs):
    cidash.run("build", "site", *inputs)
    return json.loads((cidash.folder / "site/data/summary.json").read_text())["status"]


@pytest.mark.parametrize("names", [
    ("3.11", "3.12"), ("py3.11", "py3.12"), ("node-18", "node-20"), ("gcc-12.1.0", "gcc-13.2.0"),
    ("windows-2019", "windows-2022"), ("php-8.1", "php-8.2"), ("shard-1", "shard-2"),
    ("matlab-2023", "matlab-2024"), ("nucleo_f401re", "stm32h753zi"),
])
@pytest.mark.parametrize("minutes", [None, 0, 7])
def test_platforms_and_versions_are_jobs(cidash, names, minutes):
    for index, name in enumerate(names):
        content = report(failed="seeks") if index == 0 else report("opens closes seeks")
        if minutes is not None:
            content = content.replace(" ", f' timestamp="2024-05-01T02:0{index * minutes}:00" ', 1)
        cidash.write(f"results/{name}/junit.xml", content)
    assert verdict(cidash, "results") == "failure"
    assert shape(cidash) == (1, sorted(names))


def test_numbered_folders_that_ran_at_once_are_jobs(cidash):
    for version in (18, 20, 22):
        cidash.write(f"results/{version}/junit.xml", dated(night(1)))
    cidash.ingest("results")
    assert shape(cidash) == (1, ["18", "20", "22"])


@pytest.mark.parametrize("names", [("18", "20", "22"), ("3.11.9", "3.12.4"),
                                   ("results-0", "results-1"), ("pg-14", "pg-15", "pg-16")])
def test_bare_versions_without_times_are_jobs(cidash, names):
    for name in names:
        cidash.write(f"results/{name}/junit.xml", report())
    cidash.ingest("results")
    assert shape(cidash) == (1, list(names))


@pytest.mark.parametrize("labels", [
    "1.9.0 1.10.0 1.11.0", "rocket-1.2.3 rocket-1.2.4", "rocket-9 rocket-10 rocket-11",
    "results-40 results-41", "2024/2/28 2024/3/1", "2024/02/28/5 2024/02/28/6 2024/03/01/7",
    "9-0a1b2c3 10-f9e8d7c", "2024-W52 2025-W01", "2024-12 2025-01", "101 101-2 102",
    "older/2024-05-01 older/2024-05-02 2024-05-03"])
def test_names_alone_may_show_runs_and_their_order(cidash, labels):
    for index, label in enumerate(labels.split()):
        for job in ("linux", "windows"):
            cidash.write(f"logs/{label}/{job}/junit.xml",
                         report("opens closes seeks") if index else report(failed="seeks"))
    assert verdict(cidash) == "success"
    assert shape(cidash) == (len(labels.split()), ["linux", "windows"])


def test_a_counter_passes_through_the_versions_of_a_platform(cidash):
    for number in (9, 10, 11, 12):
        cidash.write(f"logs/windows-{number}.xml", dated(night(number)))
    cidash.ingest("logs")
    assert shape(cidash) == (4, ["windows"])


def test_an_undated_latest_hides_no_failure(cidash):
    cidash.write("logs/1/linux/junit.xml", report(failed="seeks"))
    cidash.write("logs/latest/linux/junit.xml", report("opens closes seeks"))
    assert verdict(cidash) != "success"


def test_numbered_folders_with_other_tests_are_shards(cidash):
    for shard in (1, 2, 3):
        cidash.write(f"results/{shard}/junit.xml", report(suite=f"part{shard}"))
    cidash.ingest("results")
    assert shape(cidash) == (1, ["1", "2", "3"])


def test_numbers_that_recur_under_each_night_are_jobs(cidash):
    for day in (1, 2, 3):
        for version in (311, 312):
            cidash.write(f"logs/2024-05-0{day}/{version}/junit.xml", report())
    cidash.ingest("logs")
    assert shape(cidash) == (3, ["311", "312"])


def test_a_number_above_the_dates_is_a_job(cidash):
    for day in (1, 2, 3):
        for version in (18, 20):
            cidash.write(f"logs/{version}/2024-05-0{day}/junit.xml", report())
    cidash.ingest("logs")
    assert shape(cidash) == (3, ["18", "20"])


def test_times_within_a_day_are_runs(cidash):
    for path in ("2024-05-01/02-30-00", "2024-05-01/14-30-00", "2024-05-02/02-30-00"):
        cidash.write(f"logs/{path}/linux/junit.xml", report())
    cidash.ingest("logs")
    assert cidash.column("SELECT started_at FROM runs ORDER BY 1") == [
        "2024-05-01T02:30:00Z", "2024-05-01T14:30:00Z", "2024-05-02T02:30:00Z"]


def test_a_dated_export_is_no_run_itself(cidash):
    for number in (101, 102, 103):
        cidash.write(f"export-2024-06-01/{number}/linux/junit.xml", report())
    cidash.ingest("export-2024-06-01")
    assert shape(cidash) == (3, ["linux"])


def test_a_stamped_report_for_each_class_is_one_run(cidash):
    for day in (1, 2):
        for second, suite in enumerate(("Disk", "Net", "Screen")):
            cidash.write(f"out/TEST-{suite}-2024050{day}02300{second}.xml", report(suite=suite))
    cidash.ingest("out")
    assert jobs(cidash) == [("tests", "success", 6, 0)] * 2


def test_a_folder_that_gathers_a_numbered_report_for_each_spec(cidash):
    for index in range(6):
        when = f"2024-05-0{1 + index // 2}T02:00:0{index}"
        name = f"spec_{index:03}" if index else "spec"
        cidash.write(f"out/{name}.xml", dated(when, suite=f"spec{index % 2}"))
    cidash.ingest("out")
    assert jobs(cidash) == [("results", "success", 4, 0)] * 3


def test_an_outcome_in_the_name_makes_no_job(cidash):
    for number, word in ((101, "FAILED"), (102, "PASSED"), (103, "PASSED")):
        cidash.write(f"out/soak-{number}-{word}.xml", report())
    cidash.ingest("out")
    assert shape(cidash) == (3, ["soak"])


def test_chained_jenkins_jobs_are_workflows(cidash):
    for job in ("compile", "deploy"):
        for number in (1, 2):
            cidash.write(f"jobs/{job}/builds/{number}/build.xml",
                         "<build><result>SUCCESS</result>"
                         f"<timestamp>17000{number}0000000</timestamp>"
                         f"<duration>5000</duration><builtOn>{job}</builtOn></build>")
            cidash.write(f"jobs/{job}/builds/{number}/changelog.xml", "")
    cidash.ingest("--strict", "jobs")
    assert cidash.rows("SELECT workflow, count(*) FROM runs GROUP BY 1") == [
        ("compile", 2), ("deploy", 2)]


def test_two_counters_are_two_workflows(cidash):
    for number in (1, 2, 3):
        cidash.write(f"logs/unit/{number}/junit.xml", dated(night(number)))
        cidash.write(f"logs/soak/{number}/junit.xml", dated(night(number + 10)))
    cidash.ingest("logs")
    assert cidash.rows("SELECT workflow, count(*) FROM runs GROUP BY 1") == [
        ("soak", 3), ("unit", 3)]


def test_a_pull_requests_folder_is_no_part_of_the_history(cidash):
    cidash.write("logs/101/linux/junit.xml", report())
    for number in (102, 103):
        cidash.write(f"logs/pr-7/{number}/linux/junit.xml", report(failed="seeks"))
    assert verdict(cidash) == "success"
    assert cidash.column("SELECT pull_request FROM runs ORDER BY number") == [None, 7, 7]


@pytest.mark.parametrize("older, newer", [
    ("v1.9.0", "v1.10.0"), ("v2.0.0-rc1", "v2.0.0"),
    ("v2.0.0-rc2-90-gabcdef1", "v2.0.0-4-g1234abc"),
    ("build-99", "build-100"), ("31-01-2024", "01-02-2024"), ("2024-05-01-9", "2024-05-01-10"),
    ("junit.xml.2", "junit.xml.1"),
])
def test_the_name_orders_runs(cidash, older, newer):
    place = "logs/{}" if "xml" in older else "logs/{}/linux/junit.xml"
    cidash.write(place.format(older), report("opens closes", "seeks"))
    cidash.write(place.format(newer), report("opens closes seeks"))
    if "xml" in older:
        cidash.write("logs/junit.xml", report("opens closes seeks"))
    assert verdict(cidash) == "success"


def test_a_number_beats_the_clocks(cidash):
    cidash.write("logs/8/linux/junit.xml", dated(night(9)))
    cidash.write("logs/9/linux/junit.xml", dated("2001-01-01T00:00:00", failed="seeks"))
    assert verdict(cidash) == "failure"


def test_runs_that_nothing_orders_are_not_green(cidash):
    for commit, failed in (("0a1b2c3", "seeks"), ("f9e8d7c", "")):
        path = cidash.write(f"logs/{commit}/linux/junit.xml", report(failed=failed))
        os.utime(path, (1714500000, 1714500000))
    assert "Nothing shows which run" in cidash.run("build", "site").stderr
    assert verdict(cidash) != "success"
    cidash.write("logs/5c5c5c5/linux/junit.xml", report("opens closes seeks"))
    assert verdict(cidash) == "success"


def test_one_undated_hash_among_many_versions_is_not_the_newest(cidash):
    cidash.write("logs/0a1b2c3/linux/junit.xml", report(failed="seeks"))
    for minor in range(5):
        cidash.write(f"logs/v1.{minor}/linux/junit.xml", report("opens closes seeks"))
    assert verdict(cidash) == "success"


def test_a_clock_in_the_future_leaves_the_window_alone(cidash):
    for number in (1, 2):
        cidash.write(f"logs/soak/{number}/linux/junit.xml", dated(night(number), failed="seeks"))
        cidash.write(f"logs/unit/{number}/linux/junit.xml", dated(f"209{number}-01-01T00:00:00"))
    assert verdict(cidash) == "failure"


def test_a_moved_or_packed_folder_counts_once(cidash):
    for day in (1, 2):
        cidash.write(f"here/2024-05-0{day}/linux/junit.xml", dated(night(day)))
    cidash.ingest("here")
    shutil.move(cidash.folder / "here", cidash.folder / "there")
    cidash.write("there/2024-05-02.tar", tarred({"2024-05-02/linux/junit.xml": dated(night(2))}))
    cidash.ingest("there")
    assert cidash.rows("SELECT workflow, name, tests_passed FROM runs r "
                       "JOIN jobs ON run_id = r.id") == [("there", "linux", 2)] * 2


def test_a_rotated_folder_counts_once(cidash):
    for day in (1, 2, 3):
        if day > 1:
            shutil.move(cidash.folder / "logs/out", cidash.folder / f"logs/out.{day - 1}")
        cidash.write("logs/out/junit.xml", dated(night(day), failed="seeks" * (day == 3)))
        assert verdict(cidash) == ("failure" if day == 3 else "success")
        assert cidash.value("SELECT count(*) FROM runs") == day


def test_an_unchanged_file_of_a_rewritten_folder_counts_again(cidash):
    for day in (1, 2):
        cidash.write("out/unit.xml", dated(night(day)))
        os.utime(cidash.write("out/lint.tap", "1..1\nnot ok 1 style\n"), (day * 1e6, day * 1e6))
        cidash.ingest("out")
    assert cidash.column("SELECT status FROM runs") == ["failure", "failure"]


def test_two_branches_never_share_a_run(cidash):
    for branch, failed in (("refs/heads/main", ""), ("origin/stable", "seeks")):
        cidash.ingest("--run", 7, "--job", "linux", "--branch", branch,
                      cidash.write("junit.xml", report(failed=failed)))
    assert cidash.rows("SELECT branch, status FROM runs ORDER BY 1") == [
        ("main", "success"), ("stable", "failure")]


def test_the_ref_of_a_pull_request_is_no_branch(cidash):
    cidash.ingest("--branch", "refs/pull/12/merge", cidash.write("junit.xml", report()))
    assert cidash.rows("SELECT branch, pull_request FROM runs") == [(None, 12)]


def test_a_night_that_left_only_a_screenshot_is_a_run(cidash):
    cidash.write("logs/1/linux/junit.xml", report())
    cidash.write("logs/2/linux/crash.png", b"\x89PNG\0")
    assert verdict(cidash) == "unknown"


def test_the_default_branch_is_the_one_that_runs_return_to(cidash):
    for run, branch in enumerate("stable wip wip wip wip stable".split(), 1):
        cidash.ingest("--run", run, "--job", "linux", "--branch", branch,
                      cidash.write("junit.xml", report(failed="seeks" * (branch == "stable"))))
    assert verdict(cidash) == "failure"


def test_a_file_stays_its_own_job_when_its_sibling_is_missing(cidash):
    for path in ("1/unit/gcc.xml", "1/unit/clang.xml", "2/unit/gcc.xml"):
        cidash.write(f"logs/{path}", report())
    cidash.ingest("logs")
    assert shape(cidash) == (2, ["unit / clang", "unit / gcc"])


def test_ids_of_the_documented_layout_never_change(cidash):
    cidash.write("logs/nightly/2024-05-01/linux-gcc/junit.xml", report())
    cidash.write("logs/CI/run-42/unit/gcc.xml", report())
    cidash.write("logs/CI/run-42/unit/clang.xml", report())
    cidash.ingest("logs")
    assert cidash.rows("SELECT run_id, id FROM jobs ORDER BY name") == [
        (2106809115215920, 4621627842517288), (8811706992276137, 5983608117503418),
        (8811706992276137, 4600139007096240)]


def build_xml(number, result="SUCCESS"):
    return (f"<build><actions/><number>{number}</number><startTime>{1714500000 + number * 9000}000"
            f"</startTime><result>{result}</result><duration>60000</duration></build>")


@pytest.mark.parametrize("log, results", [
    ("console/{}.log", "test-reports/{}/junit.xml"), ("builds/{}/out.log", "reports/{}/junit.xml"),
    ("logs/{}/out.log", "{}/junit.xml")])
def test_trees_for_each_kind_of_file_hold_the_same_runs(cidash, log, results):
    for day in ("2024-05-01", "2024-05-02"):
        cidash.write("ci/" + log.format(day), "make: *** [check] Error 2\n")
        cidash.write("ci/" + results.format(day), report(failed="seeks"))
    cidash.ingest("ci")
    assert cidash.rows("SELECT workflow, count(*) FROM runs GROUP BY 1") == [("ci", 2)]
    assert cidash.column("SELECT tests_failed FROM jobs") == [1, 1]


def test_mavens_summaries_of_classes_are_one_job(cidash):
    for number in (411, 412):
        for name in ("depot.DeskTest", "depot.ShelfTest"):
            cidash.write(f"ci/{number}/surefire-reports/{name}.txt",
                         f"Test set: {name}\nTests run: 2, Failures: 0, Errors: 0, Skipped: 0, "
                         f"Time elapsed: 0.1 s - in {name}\n")
    cidash.ingest("ci")
    assert cidash.rows("SELECT name, tests_passed FROM jobs") == [("tests", 4)] * 2


def test_a_services_opaque_ids_are_runs(cidash):
    for minute, name in ((10, "01HX3K9A7BQZ"), (20, "01HX3K9C2DAA")):
        content = dated(f"2024-05-01T02:{minute}:00", failed="seeks" if minute == 10 else "")
        cidash.write(f"ci/result-{name}.xml", content)
    assert verdict(cidash, "ci") == "success"
    assert shape(cidash)[0] == 2


def test_many_words_over_days_are_runs_though_some_are_close(cidash):
    times = ["01T02:00", "01T02:10", "01T02:20", "01T02:30", "03T09:00"]
    for name, time in zip(["otter", "heron", "stoat", "finch", "crane"], times):
        cidash.write(f"ci/{name}.xml", dated(f"2024-05-{time}:00"))
    cidash.ingest("ci")
    assert shape(cidash)[0] == 5


def test_a_small_number_in_a_jobs_name_yields_to_the_builds_below(cidash):
    for job, number in (("ci-stable-8", 561), ("ci-stable-9", 747)):
        cidash.write(f"logs/{job}/{number}/junit.xml", report())
    cidash.ingest("logs")
    assert cidash.rows("SELECT workflow, number FROM runs ORDER BY 1") == [
        ("ci-stable-8", 561), ("ci-stable-9", 747)]


def test_a_build_under_its_number_its_date_and_a_link_counts_once(cidash):
    for number in (1, 2):
        names = [f"builds/{number}", f"builds/2024-05-0{number}_02-00-00"]
        for name in names + ["lastSuccessful"] * (number == 2):
            cidash.write(f"job/{name}/build.xml", build_xml(number))
    cidash.ingest("job")
    assert cidash.column("SELECT number FROM runs ORDER BY 1") == [1, 2]


@pytest.mark.parametrize("trunk, change, row", [
    ("main/{}", "19/merge/{}", (None, 19)), ("main/{}", "pulls/19/build-{}", (None, 19)),
    ("branches/main/builds/{}", "branches/PR-19/builds/{}", (None, 19)),
    ("branches/main/builds/{}", "branches/fix-seek/builds/{}", ("fix-seek", None))])
def test_folders_of_branches_and_pull_requests(cidash, trunk, change, row):
    for number in (41, 42):
        cidash.write(f"ci/{trunk.format(number)}/junit.xml", report())
        cidash.write(f"ci/{change.format(number + 2)}/junit.xml", report(failed="seeks"))
    assert verdict(cidash, "ci") == "success"
    assert cidash.rows("SELECT DISTINCT workflow, branch, pull_request FROM runs "
                       "ORDER BY status DESC") == [("ci", "main", None), ("ci", *row)]


def test_a_workflow_beside_main_is_no_branch(cidash):
    cidash.write("logs/main/41/junit.xml", report())
    cidash.write("logs/nightly/7/junit.xml", report(failed="seeks"))
    assert verdict(cidash, "logs") == "failure"


def test_a_blank_report_beside_the_runs_makes_none(cidash):
    cidash.write("ci/2024-05-01/junit.xml", report())
    cidash.write("ci/surefire-reports/TEST-Runner.xml", report(""))
    assert verdict(cidash, "ci") == "success"
    assert shape(cidash)[0] == 1


def test_an_undated_first_run_does_not_stretch_the_window(cidash):
    cidash.write("logs/1/linux/junit.xml", report())
    for number, when in enumerate(["2022-05-01", "2022-05-02", "2024-05-01", "2024-05-02"], 2):
        content = dated(f"{when}T02:00:00", failed="seeks" if number < 4 else "")
        cidash.write(f"logs/{number}/linux/junit.xml", content)
    cidash.ingest("logs")
    assert cidash.rows("SELECT * FROM breakages") == []


@pytest.mark.parametrize("path", [
    "2024-05-0{run}/{job}-2024-05-0{run}.xml",
    "2024-05-0{run}/{job}_2024050{run}T023{job_index}/j.xml",
    "41{run}/{job}-41{run}.xml", "build-{run}/{run}/{job}/junit.xml"])
def test_a_label_that_is_repeated_below_the_run_names_no_job(cidash, path):
    for run in (1, 2, 3):
        for index, job in enumerate(["linux", "macos"]):
            cidash.write("ci/" + path.format(run=run, job=job, job_index=index),
                         report(failed="" if index else "seeks"))
    assert verdict(cidash, "ci") == "failure"
    assert shape(cidash) == (3, ["linux", "macos"])


def test_shard_one_of_run_one_keeps_its_name(cidash):
    for run in (1, 2):
        for shard in (1, 2):
            cidash.write(f"logs/{run}/shard-{shard}/junit.xml", report(f"test{shard}"))
    cidash.ingest("logs")
    assert shape(cidash) == (2, ["shard-1", "shard-2"])


def test_beside_jobs_a_folder_with_other_tests_is_one_more(cidash):
    for day in ("2024-05-01", "2024-05-02"):
        for gateway, tests in (("east", "pays"), ("north", "pays"), ("west", "refunds")):
            cidash.write(f"ci/{gateway}/{day}/report.xml", report(tests))
    cidash.ingest("ci")
    assert shape(cidash) == (2, ["east", "north", "west"])


def test_a_pull_request_in_a_runs_own_name(cidash):
    for name, day in (("web-3f2a9c1", 1), ("web-pr-7-5b8e0d4", 2), ("web-pr-8-9a1c7e2", 3)):
        cidash.write(f"ci/{name}/unit/junit.xml", dated(night(day), failed="x" * (day > 1)))
    assert verdict(cidash, "ci") == "success"
    assert cidash.rows("SELECT workflow, pull_request FROM runs ORDER BY 2") == [
        ("ci", None), ("ci", 7), ("ci", 8)]


def test_a_plain_list_beside_a_report_is_no_damage(cidash):
    cidash.write("logs/7/linux/junit.xml", report())
    cidash.write("logs/7/linux/order.json", '["opens", "closes"]')
    assert verdict(cidash, "logs", "--strict") == "success"


def test_platforms_that_stamp_their_own_starts_share_runs(cidash):
    for day in (1, 2):
        for job, minute in (("linux", 30), ("windows", 33)):
            cidash.write(f"ci/{job}/2024050{day}T02{minute}/junit.xml", report())
    cidash.ingest("ci")
    assert shape(cidash) == (2, ["linux", "windows"])


def test_a_jobs_number_loses_that_of_its_build(cidash):
    for build in (411, 412):
        for job in (1, 2):
            cidash.write(f"ci/{build}/{build}.{job}/junit.xml", report())
    cidash.ingest("ci")
    assert shape(cidash) == (2, ["1", "2"])
