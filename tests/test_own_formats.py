"""[format NAME] in cidash.ini."""

import re
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[1] / "docs/own-formats.md").read_text()
EXAMPLES = re.findall(r"```(?:text|json)\n(.*?)```\s+```ini\n(.*?)```\s+((?:\|[^\n]*\n)+)", MANUAL,
                      re.DOTALL)
LOG, CHECKER, _ = EXAMPLES[0]
JOB = "SELECT status, tests_passed, tests_failed, tests_skipped FROM jobs"
GREEN = "Checking 1 cases\nGOOD power/boots (1 ms)\nDone: 1 good, 0 bad, 0 off\n"


def read(cidash, description, text, name="output.log"):
    cidash.write("cidash.ini", description)
    cidash.write(f"logs/1/job/{name}", text)
    return cidash.ingest("logs")


@pytest.mark.parametrize("example, name", [(0, "output.log"), (1, "report.json")])
def test_the_examples_of_the_manual(cidash, example, name):
    text, description, table = EXAMPLES[example]
    read(cidash, description, text, name)
    assert cidash.rows("SELECT suite, name, status, CAST(duration_s AS TEXT), "
                       "COALESCE(message, '') FROM results ORDER BY 1, 2") == [
        tuple(cell.strip() for cell in row.split("|")[1:-1]) for row in table.splitlines()[2:]]
    assert re.search(r"format (\w+)", description)[1] in cidash.run("explain", "logs").stdout


def test_inside_a_service_log_with_settings_saved_on_windows(cidash):
    text = "".join(f"2024-05-01T02:03:04.5678901Z \x1b[31m{line}\x1b[0m\r\n"
                   for line in ["##[group]Run make check", "##[endgroup]", *LOG.splitlines()])
    settings = f"title = Desk\n{CHECKER}; a comment\n[prices]\nlinux = 0.008\n"
    read(cidash, settings.replace("\n", "\r\n").encode("utf-16"), text)
    assert cidash.rows(JOB) == [("failure", 1, 1, 1)]


@pytest.mark.parametrize("text, job", [
    (GREEN, ("success", 1, 0, 0)),
    (GREEN.partition("Done")[0], ("unknown", 1, 0, 0)),
    (GREEN.replace("1 good", "2 good"), ("unknown", 2, 0, 0)),
    (GREEN.replace("0 bad", "2 bad"), ("failure", 1, 2, 0)),
    (GREEN.replace("GOOD", "HUNG").replace("1 good", "0 good"), ("failure", 0, 1, 0)),
])
def test_green_needs_totals_that_agree(cidash, text, job):
    read(cidash, CHECKER, text)
    assert cidash.rows(JOB) == [job]


@pytest.mark.parametrize("before, after, messages", [
    ("", "    too hot\n", [None, "too hot"]),
    ("    too hot\n", "    uploading 3 files\n", [None, "too hot"]),
    ("", "Why fan/spins:\n    stuck\nWhy fan/stops:\n    too hot\n", ["stuck", "too hot"]),
    ("", "fan/spins: stuck\nfan/stops: too hot\n", ["stuck", "too hot"]),
    ("fan/spins: stuck\nfan/stops: too hot\n", "", ["stuck", "too hot"]),
])
def test_messages_before_and_after_the_totals(cidash, before, after, messages):
    test = r"(?<suite>\w+)/(?<name>\w+)"
    read(cidash, f"{CHECKER}about = ^Why {test}:\nmessage = ^{test}: (?<message>.+)\n",
         "Checking 2 cases\nBAD fan/spins (1 ms)\nBAD fan/stops (1 ms)\n"
         f"{before}Done: 0 good, 2 bad, 0 off\n{after}")
    assert cidash.rows("SELECT message FROM results ORDER BY name") == [(m,) for m in messages]


def test_one_line_is_a_format(cidash):
    read(cidash, "[format short]\nresult = case (?<name>\\w+): (?<status>\\w+)\n",
         "case a: OK\n12:00 case b: Failed")
    assert cidash.rows("SELECT name, status FROM results ORDER BY 1") == [
        ("a", "passed"), ("b", "failed")]


def test_a_run_whose_results_match_nothing_is_not_green(cidash):
    read(cidash, "[format a]\nstart = ^Check\nresult failed = ^NO (?<name>.+)\nend = ^Done\n", LOG)
    assert cidash.value("SELECT status FROM jobs") == "unknown"


def test_a_changed_format_reads_files_again(cidash):
    read(cidash, CHECKER.replace("failed = BAD", "expected_failure = BAD"), LOG)
    assert cidash.value("SELECT status FROM results WHERE name = 'sleeps'") == "xfail"
    cidash.write("cidash.ini", CHECKER)
    cidash.ingest("logs")
    assert cidash.value("SELECT status FROM results WHERE name = 'sleeps'") == "failed"


@pytest.mark.parametrize("slow", ["^(a+)+$", "(a|aa)+$", "(?:a*)*a*a*[bc]"])
def test_a_slow_pattern_is_stopped_and_is_no_success(cidash, slow):
    text = GREEN.replace("Done", ("a" * 3000 + "!\n") * 3000 + "Done")
    done = read(cidash, f"{CHECKER}failure = {slow}\n", text)
    assert "cidash.ini:9: this pattern takes too long" in done.stderr
    assert cidash.rows(JOB) == [("unknown", 1, 0, 0)]


@pytest.mark.parametrize("lines, message", [
    ("[format]", "2: a format needs a name"),
    ("[format a]\nresult", '3: this line is not "key = value"'),
    ("[format a]\nresults = x", '3: unknown key "results"'),
    ("[format a]\nresult = (?<name>x", "3: missing closing parenthesis at character 9"),
    ("[format a]\nresult = (?<nmae>x)", '3: unknown group "nmae"'),
    ("[format a]\nresult = (?<name>x)", "3: a result needs a group (?<status>...)"),
    ("[format a]\nresult failed = x", "3: a test needs a group (?<name>...)"),
    ("[format a]\nresult failed in = (?<name>x)", '3: "in" must be followed by'),
    ("[format a]\nresult failed in list = (?<name>x)", '2: no key leads "to list"'),
    ("[format a]\nreplace_in_name = x", "3: write PATTERN => TEXT"),
    ("[format a]\nstart = x", "2: this format finds nothing"),
    ("[format a]\nfailure = x\n[format a]", "4: [format a] already stands on line 2"),
    ("[format a]\ntests = checks\nnmae = id", "4: "),
])
def test_a_mistake_has_its_line_and_cause(cidash, lines, message):
    cidash.write("cidash.ini", f"title = Desk\n{lines}\n")
    cidash.write("logs/1/job/output.log", LOG)
    done = cidash.ingest("logs", status=None)
    assert done.returncode != 0 and f"cidash.ini:{message}" in done.stderr
