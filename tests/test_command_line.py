"""Usage, settings, `query` and the manual."""

import csv
import io
import os
import pty
import re
import subprocess

import pytest
from archives import jobs, report
from conftest import PROGRAM, ROOT


@pytest.fixture
def filled(cidash):
    cidash.write("logs/1/linux.xml", report("opens", "closes", message='=SUM(A1), "so"\nit ends'))
    cidash.write("logs/2/linux.xml", report(" ".join(f"case{index}" for index in range(30))))
    cidash.ingest("logs")
    return cidash


@pytest.mark.parametrize("arguments, status, advice", [
    ([], 2, "Commands:"),
    (["biuld"], 2, "cidash --help"),
    (["build"], 2, "OUT [INPUT...]"),
    (["build", "site", "--fast"], 2, "cidash build --help"),
    (["build", "site"], 1, "put it in logs/"),
    (["build", "site", "missing"], 1, "missing: No such file"),
    (["ingest"], 2, "INPUT..."),
    (["ingest", "--threads", "0", "."], 2, "from 1 to 256"),
    (["ingest", "--config", "missing.ini", "."], 1, "missing.ini"),
    (["ingest", "--db", "no/folder.db", "."], 1, "its folder exists"),
    (["query", "SELECT 1"], 1, "cidash ingest"),
    (["query", "SELECT", "1"], 2, "in quotes"),
    (["prune"], 2, "--before or --run"),
    (["prune", "--before", "01/02/2024"], 2, "such as 2024-05-01"),
])
def test_a_mistake_gets_advice_and_leaves_nothing(cidash, arguments, status, advice):
    done = cidash.run(*arguments, status=status)
    assert advice in done.stderr
    assert done.stdout == "" and not list(cidash.folder.iterdir())


@pytest.mark.parametrize("text, cause", [
    ("windw = 30", 'unknown key "windw"'),
    ("[site]\ntitle = x", "unknown section [site]"),
    ("window = soon", "whole number of days"),
    ("timezone = Mars/Olympus", "no time zone"),
    ("layout = {pipeline}/{run}", "{pipeline} is unknown"),
    ("[redact]\na = x\na = y", '"a" stands twice'),
    ("[redact]\nbroken = (", "broken"),
    ("[prices]\ngpu = cheap", "price of gpu"),
    ("just words", "cidash.ini"),
])
def test_bad_settings_are_named(cidash, text, cause):
    cidash.write("cidash.ini", text)
    assert cause in cidash.ingest(cidash.write("r.xml", report()), status=1).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_as_windows_saves_them(cidash, encoding):
    text = "; ours\r\n[cidash]\r\nlogs = archive \r\ntimezone = Asia/Tokyo\r\n"
    cidash.write("cidash.ini", text.encode(encoding))
    cidash.write("archive/2024-05-01/linux.xml", report())
    cidash.run("build", "site")
    assert cidash.rows("SELECT workflow, started_at FROM runs") == [(None, "2024-04-30T15:00:00Z")]


def test_a_history_alone_is_enough_and_the_site_is_no_input(cidash):
    cidash.write("linux.xml", report())
    for _ in range(2):
        cidash.run("build", "site", ".")
    cidash.run("build", "other")
    cidash.ingest(".")
    assert (cidash.folder / "other" / "index.html").exists()
    assert cidash.column("SELECT path FROM sources") == ["work/linux.xml"]
    assert len(jobs(cidash)) == 1


@pytest.mark.parametrize("arguments", [["logs"], ["logs/1", "logs/1/"]])
def test_the_site_cannot_go_where_the_logs_are(filled, arguments):
    assert "cannot be a folder of logs" in filled.run("build", *arguments, status=2).stderr
    assert not list(filled.folder.rglob("*.html"))


@pytest.mark.parametrize("is_first_command", [True, False])
def test_a_folder_of_reports_is_not_taken_for_the_site(cidash, is_first_command):
    if not is_first_command:
        cidash.ingest(cidash.write("earlier.xml", report()))
    cidash.write("results/linux/junit.xml", report())
    assert "`cidash build site/ results`" in cidash.run("build", "results", status=2).stderr
    assert [path.name for path in (cidash.folder / "results").iterdir()] == ["linux"]


def test_the_site_may_join_other_files_and_with_an_input_even_reports(filled):
    filled.write("docs/robots.txt", "User-agent: *\n")
    filled.write("docs/guide.md", "# Guide\n")
    filled.write("public/junit.xml", report())
    for arguments in (["docs"], ["public", "logs"], ["public"]):
        filled.run("build", *arguments)
        assert (filled.folder / arguments[0] / "index.html").exists()


def test_progress_shows_on_a_terminal_only(filled):
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, "build", "site"], cwd=filled.folder, stderr=theirs, check=True)
    assert b"\r\x1b[KWriting site" in os.read(ours, 65536)
    assert "Writing" not in filled.run("build", "site").stderr
    assert filled.run("build", "--quiet", "site").stderr == ""


def test_query_formats(filled):
    sql = "SELECT name, -duration_s AS n, message FROM results WHERE name LIKE '%s' ORDER BY 1"
    assert filled.rows(sql) == [("closes", -1.5, '=SUM(A1), "so"\nit ends'), ("opens", -0.25, None)]
    assert list(csv.reader(io.StringIO(filled.run("query", "--csv", sql).stdout))) == [
        ["name", "n", "message"], ["closes", "-1.5", '\'=SUM(A1), "so"\nit ends'],
        ["opens", "-0.25", ""]]
    assert filled.run("query", sql).stdout.splitlines()[:2] == [
        "name    n      message", 'closes  -1.5   =SUM(A1), "so" it ends']
    assert filled.run("query", "--json", "SELECT 1 WHERE 0").stdout == "[]\n"


@pytest.mark.parametrize("condition", [
    "name = 'case17'", "name = 'OPENS' COLLATE NOCASE", "name LIKE 'CASE2%'", "suite = 'io'",
    "verdict = 'fail'", "verdict = 'pass'", "name = 'opens' OR verdict = 'fail'",
    "name IN ('opens', 'case3')", "job_id = (SELECT min(id) FROM jobs)",
])
def test_filters_on_results_match_a_plain_scan(filled, condition):
    scanned = filled.rows("WITH plain AS MATERIALIZED (SELECT * FROM results) "
                          f"SELECT * FROM plain WHERE {condition} ORDER BY name")
    assert scanned
    assert filled.rows(f"SELECT * FROM results WHERE {condition} ORDER BY name") == scanned


def test_one_duration_is_found_among_many(cidash):
    seconds = [(index * 7919 % 40) ** 3 / 1000 for index in range(200)]
    cases = "".join(f'<testcase name="t{index}" time="{time}"/>'
                    for index, time in enumerate(seconds))
    cidash.ingest(cidash.write("r.xml", f"<testsuite>{cases}</testsuite>"))
    names = ", ".join(f"('t{index}')" for index in range(200))
    assert cidash.column("SELECT (SELECT duration_s FROM results WHERE name = column1) "
                         f"FROM (VALUES {names})") == seconds


@pytest.mark.parametrize("sql", [
    "DELETE FROM source", "DROP VIEW runs", "PRAGMA user_version = 5", "ATTACH 'new.db' AS new",
    "VACUUM INTO 'new.db'", "SELECT 1; DELETE FROM source", "SELECT load_extension('x')",
    "PRAGMA journal_mode = WAL", "SELECT nothing_here FROM runs",
])
def test_query_only_reads(filled, sql):
    before = (filled.folder / "cidash.db").read_bytes()
    assert filled.run("query", sql, status=None).returncode in (1, 2)
    assert (filled.folder / "cidash.db").read_bytes() == before
    assert sorted(path.name for path in filled.folder.iterdir()) == ["cidash.db", "logs"]


def options_in(text):
    return set(re.findall(r"--[a-z][a-z-]+", text))


def test_the_manual_matches_the_help(cidash):
    manual = (ROOT / "man" / "cidash.1").read_text().replace("\\-", "-")
    sections = {}
    for section in re.split(r'^\.S[SH] "?(?:cidash )?', manual, flags=re.M)[1:]:
        terms = re.findall(r"^\.TP\n(.*)", section, re.M)
        sections[section.split()[0].strip('"')] = options_in("\n".join(terms))
    commands = re.findall(r"^  ([a-z-]+)  +[A-Z]", cidash.run("--help").stdout, re.M)
    assert len(commands) >= 8
    for command in commands:
        listed = re.findall(r"^  (?:-., )?(--[a-z-]+)", cidash.run(command, "--help").stdout, re.M)
        shared = sections["ingest"] if command in ("build", "explain") else set()
        assert set(listed) == sections[command] | sections["OPTIONS"] | shared, command


def test_the_manual_has_every_setting(cidash):
    cidash.write("cidash.ini", "unknown = 1")
    keys = cidash.ingest(".", status=1).stderr.split("The keys are ")[1].rstrip(".\n").split(", ")
    manual = (ROOT / "man" / "cidash.ini.5").read_text()
    assert re.findall(r"^\.TP\n\.B ([a-z_]+)$", manual, re.M) == keys
