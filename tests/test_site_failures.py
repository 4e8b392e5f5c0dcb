"""How the pages tell failures: short names, grids, each job's error, logs and pull requests."""

import re

import pytest

from archives import job_log, report
from conftest import FIXTURES
from nightly import Nightly, job
from sites import Page, build, only_page, section
from stories import MATRIX, PASS, Story, cell, fail


def newest_run(site):
    return site / Page(site / "index.html").links("runs/")[0].partition("#")[0]


@pytest.mark.parametrize("suite, name, shown", [
    ("motor.valve", "motor.valve.opens", "motor.valve opens"),
    ("motor.valve", "motor.valve", "motor.valve"),
    ("motor.valve", "motor.valves_open", "motor.valve motor.valves_open"),
    ("pump", "pump::primes", "pump primes"),
])
def test_a_suite_is_said_once(cidash, suite, name, shown):
    site = build(cidash, cidash.write("junit.xml", report("", name, suite)))
    assert f"Failing now 1 {shown} in " in Page(site / "index.html").text


def test_an_error_that_is_cut_says_so_and_its_page_has_the_whole_line(cidash):
    error = "error: " + "the valve is stuck and " * 12 + "stays shut"
    site = build(cidash, cidash.write("junit.xml", report("", "opens", message=error)))
    assert f"{error[:200]}…" in Page(site / "index.html").text
    assert f"{error[:200]}…" in cidash.run("digest").stdout
    assert f"<mark>{error}</mark>" in newest_run(site).read_text()


def test_a_long_start_that_all_suites_share_is_left_out(cidash):
    tests = {"org.example.rocket.fuel.TankTest.fills": fail(),
             "org.example.rocket.FinTest.ok": PASS}
    Story(cidash).run(0, cell("test", tests))
    site = build(cidash)
    assert "Failing now 1 fuel.TankTest fills" in Page(site / "index.html").text


@pytest.mark.parametrize("labels, shown", [
    (["v2.1.0-17-g0123abcd4567", "v2.1.0-40-g89abcdef0123"], "v2.1.0-40"),
    (["v2.1.0-17-g0123abcd4567", "v2.1.0-17-g89abcdef0123"], "v2.1.0-17-g89abcdef0123"),
    (["a", "nightly-on-the-big-machine-in-the-cellar-éé"], "nightly-…the-cellar-éé"),
])
def test_a_long_label_has_a_short_form_that_tells_runs_apart(cidash, labels, shown):
    for day, label in enumerate(labels, 1):
        dated = report().replace("<testsuite ", f'<testsuite timestamp="2024-05-0{day}T02:00:00" ')
        cidash.ingest(cidash.write("junit.xml", dated), "--run", label)
    site = build(cidash)
    assert f"As of {shown}, 2024-05-02" in Page(site / "index.html").text
    assert labels[1] in Page(newest_run(site)).text


def test_an_incident_leads_with_what_and_where(cidash):
    story = Story(cidash)
    for night in range(7):
        story.run(night, *(cell(name, {
            f"net.{test}": fail("no route") if night > 2 and "windows" in name else PASS
            for test in ("binds", "listens", "accepts")} | {"io.ok": PASS}) for name in MATRIX))
    assert section(build(cidash) / "index.html", "incidents").startswith(
        "Open incidents 1All failures 3 tests in net on windows no route since 2024-03-04 "
        "24 failures in 4 runs")


def test_a_runs_grid_shows_a_red_row_and_a_red_column(cidash):
    def board(name):
        return cell(name, {"a.everywhere": fail(), "a.its_twin": fail(), "c.never": PASS,
                           "b.one_board": fail("no flash") if name == "oak" else PASS})
    Story(cidash).run(0, board("ash"), board("elm"), board("oak"), cell("docs", {"d.spells": PASS}))
    assert ("Test ash elm oak Failed in "
            "a everywhere and 1 more Failed Failed Failed 3 of 3 jobs "
            "b one_board Passed Passed Failed 1 of 3 jobs Pass"
            ) in section(newest_run(build(cidash)), "tests-by-job")


def test_a_job_that_sat_out_the_last_run_is_not_said_to_have_failed_in_it(cidash):
    Story(cidash).draw({"ash": "...", "elm": "F ."})
    run = newest_run(build(cidash))
    assert ", and 1 job with an older run." in Page(run).text
    assert "They failed in the job's previous run, and pass here" in section(run, "resolved")
    assert ", and 1 job with an older run\n" in cidash.run("digest").stdout


def test_a_run_names_the_one_run_that_all_its_jobs_are_compared_with(cidash):
    Story(cidash).draw({"ash": "...", "elm": ".F."})
    run = newest_run(build(cidash))
    assert "older run" not in Page(run).text + cidash.run("digest").stdout
    assert "They failed in #2, and pass here" in section(run, "resolved")


def test_the_first_nightly_mail_has_resolved_failures_and_no_run_to_name(cidash):
    run = newest_run(build(cidash, FIXTURES / "services" / "nightly.txt"))
    assert "They failed in an earlier run, and pass here" in section(run, "resolved")


def test_a_workflows_grid_has_a_row_for_each_test_that_failed(cidash):
    Story(cidash).draw({"ash": "..FF", "elm": "...F", "oak": "...F"})
    (path,) = (build(cidash) / "workflows").iterdir()
    assert ("Verdict io copy Passed Passed Failed in 1 of 3 jobs Failed in 3 of 3 jobs "
            "Failing since #3 Pass") in section(path, "tests-by-run")
    assert path.read_text().count('<td class="failed partial">') == 1


def test_a_green_job_without_a_report_ends_a_tests_failure_in_the_grid(cidash):
    story = Story(cidash).draw(".F")
    story.run(2, cell("test"))
    (path,) = (build(cidash) / "workflows").iterdir()
    assert "Passed Failed Not among the failures Failed 1 of 3" in section(path, "tests-by-run")


def test_tests_that_fail_alike_share_an_entry_and_all_are_counted(cidash):
    tests = {f"net.case_{i}": fail("no route") for i in range(4)} | {"net.odd": fail("bad sum")}
    Story(cidash).run(0, cell("test", tests))
    text = section(newest_run(build(cidash)), "new")
    assert text.startswith("Failures 5 net case_0 and 3 more in test case_1 case_2 case_3 no route")
    assert "net odd in test bad sum" in text


def test_an_errors_page_sums_up_by_test_and_platform(cidash):
    story = Story(cidash)
    for night in range(3):
        story.run(night, *(cell(name, {
            "io.often": fail("disk quota exceeded") if "macos" in name else PASS,
            "io.seldom": fail("disk quota exceeded") if name == MATRIX[2] and night else PASS})
            for name in MATRIX))
    text = only_page(build(cidash) / "errors").text
    assert "Only on macos." in text and "By test 2 io often6× io seldom2×" in text
    assert "By job 2 t (macos, clang)5× t (macos, gcc)3×" in text


def test_a_flake_has_its_history_its_rate_and_a_mark_once_disabled(cidash):
    Story(cidash).draw(".r..r...r.sss")
    page = Page(build(cidash) / "flaky.html")
    marks = "".join(keys["class"][0] for tag, keys in page.elements if tag == "i")
    assert marks == "pfppfpppfpsss"
    assert re.search(r"io copy proven disabled .* 30%", page.text)


def test_a_pull_request_is_listed_once_with_an_anchor_and_its_failing_test(cidash):
    story = Story(cidash).draw("...").draw(".G", start=3, pull=9)
    story.pull_request(9, "Reuse sockets", 6, "It saves a handshake.")
    story.pull_request(4, "Mend the manual", 1)
    site = build(cidash)
    page = Page(site / "pulls.html")
    assert [keys["id"] for tag, keys in page.elements if tag == "li" and "id" in keys] == [
        "pr-9", "pr-4"]
    assert page.text.count("Reuse sockets") == 1 and "It saves a handshake." in page.text
    assert "io copy new the socket was closed early" in page.text
    assert Page(site / "index.html").links("pulls.html#") == ["pulls.html#pr-9"]


def logged_runs(cidash):
    usual = ["fetching 12 packages", "compiling main.c", "compiling util.c"]
    cidash.write("logs/1/build.log", job_log("build", *usual))
    cidash.write("logs/2/build.log", job_log(
        "build", "fetching 14 packages", "using the <b>new</b> toolchain", *usual[1:],
        *["compiling util.c"] * 40, "util.c:3:1: error: unknown type name 'size'",
        "##[error]Process completed with exit code 2."))


def test_a_log_marks_its_cause_and_the_lines_that_a_pass_lacked(cidash):
    logged_runs(cidash)
    site = build(cidash)
    (path,) = (site / "joblogs").iterdir()
    html = path.read_text()
    assert f"../joblogs/{path.name}#cause" in Page(newest_run(site)).links("../joblogs/")
    marked = re.findall(r"<mark[^>]*>(.*?)</mark>", html)
    assert "util.c:3:1: error: unknown type name &#39;size&#39;" in marked
    assert not any("packages" in line or "toolchain" in line for line in marked)
    new = [re.sub("<[^>]*>", "", line) for line in re.findall("<ins>(.*?)</ins>", html)]
    assert [line.split()[0] for line in new] == ["using", "util.c:3:1:", "##[error]Process"]
    assert "using the <b>new</b> toolchain" in Page(path).text and "02:01:00" not in html


def test_no_log_is_published_if_none_is_kept(cidash):
    logged_runs(cidash)
    cidash.write("cidash.ini", "[cidash]\nkeep_logs = false\n")
    site = build(cidash)
    assert not (site / "joblogs").exists() and not Page(newest_run(site)).links("../joblogs/")


def test_a_failure_has_its_command_and_an_incident_its_bisect_line(cidash):
    for night in range(6):
        folder = f"logs/acme/engine/CI/{night + 1}-1"
        result = "FAIL" if night > 1 else "PASS"
        cidash.write(f"{folder}/test/go.txt", (
            f"=== RUN   TestDial\n    dial_test.go:9: refused\n--- {result}: TestDial (0.00s)\n"
            f"{result}\n{'FAIL' if night > 1 else 'ok  '}\texample.org/net\t0.01s\n"))
    nightly = Nightly(cidash)
    for night in range(6):
        nightly.run(night, job("test", status="failure" if night > 1 else "success"))
    site = build(cidash)
    assert re.search(r"Reproduce ?go test .*TestDial", section(newest_run(site), "unresolved"))
    assert re.search(r"git bisect start c0ffee02\w+ c0ffee01\w+ .*TestDial",
                     only_page(site / "incidents").text)


def test_run_times_says_what_even_shards_would_save(cidash):
    nightly = Nightly(cidash)
    for night in range(5):
        nightly.run(night, job("test (1/2)", 360, {f"a{i}": 30 for i in range(10)}),
                    job("test (2/2)", 120, {f"b{i}": 30 for i in range(2)}))
    assert section(build(cidash) / "run-times.html", "shards").endswith(
        "test (1/2) 2 6m 00s 4m 00s 2m 00s")


def test_an_old_run_keeps_its_page_while_an_incident_or_a_grid_leads_there(cidash):
    story = Story(cidash).draw("..FFF")
    for push in range(1010):
        story.run(5 + push / 100, cell("test"), pull=push + 1)
    site = build(cidash)
    assert len(list((site / "runs").iterdir())) == 1005
    assert len(set(only_page(site / "incidents").links("../runs/"))) >= 2
