"""Chapel's nightly mail, as text, .eml and mbox."""

import html
from email.message import EmailMessage

import pytest

from service_files import fixture, load

JOBS = "SELECT name, status, tests_passed, tests_failed FROM jobs ORDER BY name"
COUNTS = "50 Tests (+1), 4 Futures (+0)\nTests run: 50 Successes (+2), 0 Failures (-1)"
NEW_ERRORS = "--- New Errors -------------------------------\n"


def message(text, subject="Cron linux64.valgrind ", **options):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "nightly@example.org", subject
    mail.set_content(text, **options)
    return mail


def test_passing_mail(cidash):
    load(cidash, "nightly.txt")
    assert cidash.rows("SELECT project, commit_sha, started_at FROM runs") == [
        ("acme/lang", "a1a1a1a1a1", "2025-03-04T01:00:00Z")]
    assert cidash.rows(JOBS) == [("linux64.valgrind", "success", 50, 0)]
    assert cidash.rows("SELECT runner, duration_s, tests_skipped, url FROM jobs") == [
        ("node1.example.org", 5400, 4, "https://ci.example.org/job/valgrind/9/")]
    assert cidash.rows("SELECT name, status FROM results") == [("maps/generic", "xfail")]
    assert cidash.rows("SELECT key, value, overridden FROM environment ORDER BY key") == [
        ("CHPL_COMM", "none", 1), ("CHPL_TARGET_COMPILER", "gnu", 1), ("CHPL_TARGET_CXX", "g++", 0)]


def test_failures_are_named_and_warnings_are_none(cidash):
    load(cidash, "nightly.txt", ("0 Failures", "1 Failures"), (NEW_ERRORS, NEW_ERRORS + (
        "[Error: Timed out executing program io/seek]\n[Warning: no tests in old/]\n")))
    assert cidash.rows(JOBS) == [("linux64.valgrind", "failure", 50, 1)]
    assert cidash.rows("SELECT name, status FROM results WHERE verdict = 'fail'") == [
        ("io/seek", "timeout")]
    assert cidash.column("SELECT level FROM annotations WHERE file IS NULL") == ["warning"]


@pytest.mark.parametrize("instead, status", [
    ("ERROR making compiler: 512\n(workspace left at /tmp/w)", "failure"),
    ("unknown number of Tests\nTests run: failed", "failure"),
    ("Built compiler and runtime but did not run tests", "success"),
])
def test_mail_without_counts(cidash, instead, status):
    load(cidash, "nightly.txt", (COUNTS, instead))
    assert cidash.rows(JOBS) == [("linux64.valgrind", status, None, None)]


@pytest.mark.parametrize("form", ["base64", "quoted-printable", "html", "alternative"])
def test_eml(cidash, form):
    text = fixture("nightly.txt", ("/ci/logs/day2-Tue-linux64.valgrind.log", "<no logfile>"))
    markup = f"<html><pre>{html.escape(text)}</pre></html>"
    if form == "html":
        mail = message(markup, subtype="html")
    elif form == "alternative":
        mail = message(text)
        mail.add_alternative(markup, subtype="html")
    else:
        mail = message(text, cte=form)
    cidash.ingest(cidash.write("mail.eml", mail.as_bytes()))
    assert cidash.rows(JOBS) == [("linux64.valgrind", "success", 50, 0)]


def test_mbox(cidash):
    mails = [message(fixture("nightly.txt"), cte="base64"), message("Lunch?", "Hello"),
             message(fixture("nightly.txt", ("linux64.valgrind", "gasnet")))]
    cidash.ingest(cidash.write("inbox", "".join(
        f"From nightly@example.org Tue Mar  4 03:00:00 2025\n{mail}\n" for mail in mails)))
    assert cidash.rows(JOBS) == [
        ("gasnet", "success", 50, 0), ("linux64.valgrind", "success", 50, 0)]
    assert cidash.value("SELECT COUNT(*) FROM runs") == 1


def test_mail_saved_from_a_web_archive(cidash):
    body = html.escape(fixture("nightly.txt")).replace("\n", "<br>\n")
    cidash.ingest(cidash.write("topic.html", f"<html><h1>Archive</h1><p>{body}</p></html>"))
    assert cidash.rows(JOBS) == [("linux64.valgrind", "success", 50, 0)]


def test_a_pasted_subject_names_a_mail_with_no_log_file(cidash):
    text = fixture("nightly.txt", ("Logfile:", "Logfile:  <no logfile>\nWas:"))
    cidash.ingest(cidash.write("mail.txt", "Cron gasnet-fast\n\n" + text))
    assert cidash.value("SELECT name FROM jobs") == "gasnet-fast"


def test_fixed_spaces_are_blanks(cidash):
    load(cidash, "nightly.txt", ("Future (", "Future\u00a0("), ("50 Succ", "50\u00a0Succ"))
    assert cidash.rows(JOBS) == [("linux64.valgrind", "success", 50, 0)]
    assert cidash.column("SELECT name FROM results") == ["maps/generic"]
