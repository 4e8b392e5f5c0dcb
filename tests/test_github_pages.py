"""GitHub's pages, pasted and saved."""

import pytest

from service_files import START, fixture, load

RUN = ("SELECT project, workflow, number, title, event, branch, commit_sha, pull_request, actor,"
       " status, started_at, duration_s FROM runs")
JOBS = "SELECT name, status, cancel_reason, duration_s FROM jobs ORDER BY name"
ANNOTATIONS = ("SELECT j.name, level, message, file, line FROM annotations a"
               " LEFT JOIN jobs j ON j.id = job_id WHERE level != 'error' ORDER BY 1")


def test_pasted_summary(cidash):
    load(cidash, "run-summary.txt")
    assert cidash.rows(RUN) == [("acme/engine", "CI", 311, "Speed up the lexer", "push", "main",
                                 "a1a1a1a", None, "builder", "failure", START, 250)]
    assert cidash.rows(JOBS) == [
        ("docs", "unknown", None, 107), ("lint", "unknown", None, 21),
        ("test (3.12)", "failure", None, None), ("test (3.13)", "cancelled", "fail_fast", None),
        ("test (3.14)", "unknown", None, None)]
    assert cidash.rows(ANNOTATIONS) == [
        (None, "warning", "This version of the action stops working soon.", None, None),
        ("lint", "warning", "unused import", "src/lexer.py", 12)]


@pytest.mark.parametrize("when", [" 2 days ago", "\nlast week"])
def test_a_relative_date_is_unknown(cidash, when):
    load(cidash, "run-summary.txt", (" March 4, 2025 10:00", when))
    assert cidash.rows("SELECT started_at, actor, branch FROM runs") == [(None, "builder", "main")]


def test_saved_summary(cidash):
    load(cidash, "run-summary.html")
    assert cidash.rows(RUN) == [("acme/engine", "CI", 312, "Parse <tags>", "pull_request", "tags",
                                 "a1a1a1a", 41, "builder", "failure", "2025-03-04T10:00:11Z", 234)]
    assert cidash.value("SELECT attempt FROM runs") == 2
    assert cidash.rows(JOBS) == [
        ("deploy", "skipped", None, None), ("lint", "success", None, 16),
        ("linux / test", "failure", None, 220), ("slow", "timed_out", None, None)]
    assert cidash.rows(ANNOTATIONS) == [("lint", "warning", "unused variable ‘n’", "src/tags.c", 7)]
    assert cidash.value("SELECT url FROM jobs WHERE name = 'lint'").endswith("/runs/9001/job/1")


SAVED_TIMES = """<html><div>CI</div><h1>Speed up the lexer <span>#311</span></h1>
<a>Learn about OS pricing on GitHub Actions</a>
<table><tr><th>Job</th><th>Run time</th><th>Billable</th></tr>
<tr><td><a>lint</a></td><td>21s</td><td>1m</td></tr>
<tr><td><a>test (3.12)</a></td><td>1h 2m 3s</td><td>1h 3m</td></tr>
<tr><td>deploy ${{ matrix.site }}</td><td>0s</td><td>0s</td></tr>
<tr><td></td><td>1h 2m 24s</td><td>1h 4m</td></tr></table><footer>Terms</footer></html>"""


@pytest.mark.parametrize("text", [fixture("run-time.txt"), SAVED_TIMES], ids=["pasted", "saved"])
def test_run_times(cidash, text):
    cidash.ingest(cidash.write("page", text))
    assert cidash.rows("SELECT workflow, number, status, duration_s FROM runs") == [
        ("CI", 311, "unknown", None)]
    assert cidash.rows(JOBS) == [
        ("deploy ${{ matrix.site }}", "skipped", None, 0), ("lint", "unknown", None, 21),
        ("test (3.12)", "unknown", None, 3723)]


def test_both_pages_of_a_run_merge(cidash):
    load(cidash, "run-time.txt")
    load(cidash, "run-summary.txt")
    assert cidash.rows("SELECT status, duration_s FROM jobs WHERE name = 'test (3.12)'") == [
        ("failure", 3723)]


@pytest.mark.parametrize("name, merged_at", [("pull-request.txt", "2025-03-04T00:00:00Z"),
                                             ("pull-request.html", "2025-03-04T10:20:30Z")])
def test_pull_request(cidash, name, merged_at):
    load(cidash, name)
    assert cidash.rows("SELECT number, title, state, merged_at, body, disables_tests"
                       " FROM pull_requests") == [
        (77, "Turn off two socket tests on macOS", "merged", merged_at,
         "They time out on one run in ten.\n\nSee the tracker.", 1)]


def test_part_of_a_summary(cidash):
    cidash.ingest(cidash.write("part.txt", (
        "Triggered via pull request 2 hours ago\n@builderbuilder\nopened\n#41\ntags\nStatus\n"
        "Success\nTotal duration\n50s\nArtifacts\n–\n\nlinux\n/\ntest\n41s\ndeploy\n0s\n"
        "test summary\nslowest case\n9s\n")))
    assert cidash.rows("SELECT number, event, pull_request, branch FROM runs") == [
        (None, "pull_request", 41, "tags")]
    assert cidash.rows(JOBS) == [
        ("deploy", "unknown", None, 0), ("linux / test", "success", None, 41)]


def paste(cidash, annotations, status="Failure",
          cause="push\n@builderbuilder\npushed a1a1a1a\nmain"):
    cidash.ingest(cidash.write("page.txt", (
        f"CI\nSpeed up the lexer #311\nTriggered via {cause}\nStatus{status}\n"
        f"Total duration1h 2m\nArtifacts–\nAnnotations\n{annotations}")))


def test_labels_that_a_copy_joins_to_their_values(cidash):
    paste(cidash, "", "Success")
    assert cidash.rows("SELECT status, duration_s FROM runs") == [("success", 3720)]


def test_a_comment_has_a_commit_and_no_branch(cidash):
    paste(cidash, "", cause="issue\n@builderbuilder\ncommented on #41 a1a1a1a")
    assert cidash.rows("SELECT pull_request, commit_sha, branch FROM runs") == [
        (None, "a1a1a1a", None)]


def test_a_message_of_several_lines_makes_no_job(cidash):
    paste(cidash, "3 errors\nlint\nFound problems\nin two files\ntest (a): tests/x.py#L3\n"
          "test_x\nassert 1 == 2\ntest (a)\nProcess completed with exit code 2.\n")
    assert cidash.rows("SELECT j.name, j.status, message FROM annotations"
                       " JOIN jobs j ON j.id = job_id ORDER BY 1, 3") == [
        ("lint", "failure", "Found problems\nin two files"),
        ("test (a)", "failure", "Process completed with exit code 2."),
        ("test (a)", "failure", "test_x\nassert 1 == 2")]


def test_jobs_named_in_prose_are_known_by_their_siblings(cidash):
    paste(cidash, "2 errors and 1 warning\nTest on linux with gcc\n"
          "Process completed with exit code 2.\nTest on macos with clang\nbuildx failed\n"
          "Deprecation notice\nThis version stops working soon.\n")
    assert cidash.rows("SELECT name, status FROM jobs ORDER BY name") == [
        ("Test on linux with gcc", "failure"), ("Test on macos with clang", "failure")]


@pytest.mark.parametrize("table", [
    "Job Run time Billable\nbuild\n1h 2m 3s 1h 3m\ndocs\n–\nlint\n3s 1m\n1h 2m 6s 1h 4m\n",
    "| Job | Run time |\n|---|---|\n| build | 1h 2m 3s |\ndocs\n–\nlint\n|\n3s |\n1h 2m 6s |\n"])
def test_other_copies_of_the_run_times(cidash, table):
    cidash.ingest(cidash.write("page.txt", "Learn about OS pricing on GitHub Actions\n" + table))
    assert cidash.rows("SELECT name, duration_s FROM jobs ORDER BY name") == [
        ("build", 3723), ("docs", None), ("lint", 3)]


def test_a_saved_page_lists_the_jobs_of_a_folded_matrix(cidash):
    links = "".join(f'<a href="/acme/engine/actions/runs/9001/job/{number}"><svg class="octicon '
                    f'octicon-{icon}-circle-fill"></svg><span>{name}</span></a>'
                    for number, icon, name in [(1, "check", "lint"), (8, "check", "fuzz (a)"),
                                               (9, "x", "fuzz (b)")])
    load(cidash, "run-summary.html", ("</body>", f"<nav>{links}</nav></body>"))
    assert cidash.rows(JOBS)[1:4] == [
        ("fuzz (a)", "success", None, None), ("fuzz (b)", "failure", None, None),
        ("lint", "success", None, 16)]
    assert cidash.value("SELECT COUNT(*) FROM jobs") == 6


@pytest.mark.parametrize("title", ["Mark the socket test unsupported ",
                                   "Disable sockets.cpp on HIP"])
def test_a_description_ends_at_the_first_event(cidash, title):
    cidash.ingest(cidash.write("pull.txt", (
        f"{title}#77\nClosed\nConversation\nIt hangs.\nbuilder\ndeleted the\nquiet\nbranch\n")))
    assert cidash.rows("SELECT title, state, body, disables_tests FROM pull_requests") == [
        (title.strip(), "closed", "It hangs.", 1)]


def test_a_tooltip_gives_a_saved_job_its_whole_name(cidash):
    load(cidash, "run-summary.html", (
        "<div>16s</div></a>",
        '<div>16s</div></a><tool-tip class="jobName-truncation-tooltip">checks / lint</tool-tip>'))
    assert cidash.rows(JOBS)[0] == ("checks / lint", "success", None, 16)
