"""Secrets in any field of any input reach neither the history nor the site."""

import contextlib
import json
import sqlite3
import zlib
from xml.sax.saxutils import escape

import pytest

from conftest import FIXTURES

# Secrets are put together here, so that scanners do not take this file for a leak.
CORE = "q7Xk2PzL9wHn4VbT"
SECRETS = {
    "token": "ghp" + "_" + CORE + "8yRcm3JdF6sWg1ZaU5eK",
    "url": "https://bob:" + CORE + "@example.org/x",
    "variable": "DB_PASSWORD=" + CORE,
}
KEY_LINES = [(CORE + f"+{number:03}") * 3 + "Ab/c" for number in range(50)]
KEY = ["-----BEGIN RSA PRIVATE" + " KEY-----", *KEY_LINES, "-----END RSA PRIVATE" + " KEY-----"]


def github_log(*lines):
    lines = ["Current runner version: '2.320.0'", *lines,
             "##[error]Process completed with exit code 1.", "Cleaning up orphan processes"]
    return "".join(f"2024-05-01T02:03:04.0000000Z {line}\n" for line in lines)


def junit(text, name="total"):
    return (f'<testsuite name="{name}"><properties><property name="note" value="{name}"/>'
            f'</properties><testcase classname="{name}" name="{name}"><failure message="{name}">'
            f'{escape(text)}</failure></testcase><testcase name="later"><skipped message="{name}"/>'
            '</testcase></testsuite>')


def mail(variable):
    text = (FIXTURES / "services" / "nightly.txt").read_text()
    return text.replace("CHPL_COMM: none *", variable)


def inputs(secret):
    """Files with the secret in every field that holds free text."""
    text = f"see {secret} here"
    repository = {"full_name": "acme/cart", "html_url": f"https://example.org/{secret}",
                  "default_branch": text, "private": False}
    return {
        "1/run.json": {
            "id": 1, "run_attempt": 1, "run_number": 1, "workflow_id": 1, "name": text,
            "display_title": text, "event": "push", "head_branch": text, "head_sha": "a" * 40,
            "status": "completed", "conclusion": "failure", "actor": {"login": text},
            "html_url": f"https://example.org/{secret}", "repository": repository,
            "created_at": "2024-05-01T02:03:04Z", "run_started_at": "2024-05-01T02:03:04Z"},
        "1/jobs.json": {"total_count": 1, "jobs": [{
            "id": 2, "run_id": 1, "run_attempt": 1, "name": f"test ({text}, a)",
            "status": "completed", "conclusion": "failure", "runner_name": text, "labels": [text],
            "html_url": f"https://example.org/{secret}", "started_at": "2024-05-01T02:03:04Z",
            "steps": [{"number": 1, "name": text, "status": "completed",
                       "conclusion": "failure"}]}]},
        "1/pull.json": {
            "number": 3, "title": text, "body": text, "state": "open", "merged_at": None,
            "html_url": "https://github.com/acme/cart/pull/3", "head": {"ref": text},
            "base": {"ref": "main", "repo": repository}},
        "2/log/job.log": github_log(
            f"Complete job name: {text}", f"##[group]Run {text}", f"\x1b[36;1m{text}\x1b[0m",
            "env:", f"  NOTE: {text}", "##[endgroup]", f"##[warning]{text}",
            f"{secret}.c:1:1: error: {text}", f"##[error]{text}", f"[ RUN      ] A.B/{secret}",
            text, f"[  FAILED  ] A.B/{secret} (1 ms)"),
        "2/log/annotations.json": [{"path": text, "start_line": 1, "annotation_level": "failure",
                                    "title": text, "message": text}],
        "2/log/summary.md": f"# {text}\n\n[link](https://example.org/{secret})\n",
        "2/junit/report.xml": junit(text, text),
        "2/tap/report.tap": f"TAP version 13\n1..2\nnot ok 1 - {text}\n# {text}\n"
                            f"ok 2 # SKIP {text}\n",
        "2/go/report.json": "".join(
            json.dumps({"Action": action, "Package": text, "Test": text, "Output": text}) + "\n"
            for action in ("run", "output", "fail")),
        "2/jenkins/console.log": f"Started by user {text}\nBuilding on {text}\n"
                                 f"ERROR: {text}\nFinished: FAILURE\n",
        "2/damaged/report.xml": junit(text, text)[:-30] + f"</{CORE[:3]} {text}",
        f"3/{'job' if '/' in secret else secret}/report.xml": junit("no"),
        "4/nightly.txt": mail(f"CHPL_COMM: {text}"),
        "notes/issue.md": f"---\ntests: later\n---\n{text}\n",
    }


def inflated(data):
    """Whatever in `data` is a zlib stream."""
    for start in range(len(data)):
        if data[start] == 0x78:
            try:
                yield zlib.decompressobj().decompress(memoryview(data)[start:])
            except zlib.error:
                pass


def everything_written(cidash):
    """The history's bytes, its views with what is packed in it, and the site."""
    built = cidash.run("build", "site")
    written = {str(path): path.read_bytes() for path in cidash.folder.rglob("*")
               if path.is_file() and path.relative_to(cidash.folder).parts[0] != "logs"
               and path.name != "cidash.ini"}
    written["packed"] = b"".join(inflated((cidash.folder / "cidash.db").read_bytes()))
    written["results"] = cidash.run("query", "SELECT * FROM results").stdout.encode()
    written["messages"] = (built.stdout + built.stderr).encode()
    return written


def leaks(cidash, secret=CORE):
    return [name for name, data in everything_written(cidash).items()
            if secret.lower().encode() in data.lower() or secret.lower() in name.lower()]


@pytest.mark.parametrize("kind", SECRETS)
def test_every_field(cidash, kind):
    for path, content in inputs(SECRETS[kind]).items():
        cidash.write(f"logs/{path}", content)
    assert leaks(cidash) == []
    assert cidash.rows("SELECT path FROM sources WHERE status NOT IN ('ok', 'partial')") == []
    for view, column in [("runs", "title"), ("jobs", "excerpt"), ("steps", "name"),
                         ("annotations", "message"), ("results", "message"),
                         ("pull_requests", "body"), ("environment", "value")]:
        assert any("***" in (text or "") for text in cidash.column(f"SELECT {column} FROM {view}"))


def test_the_search_finds_what_is_no_secret(cidash):
    for path, content in inputs(CORE).items():
        cidash.write(f"logs/{path}", content)
    found = leaks(cidash)
    assert str(cidash.folder / "cidash.db") in found
    assert any(name.endswith(".html") for name in found)


def test_a_variable_with_a_secret_name(cidash):
    cidash.write("logs/nightly.txt", mail(f"CHPL_API_TOKEN: {CORE}"))
    assert leaks(cidash) == []
    assert cidash.value("SELECT value FROM environment WHERE key = 'CHPL_API_TOKEN'") == "***"


def test_colour_codes_inside_a_secret(cidash):
    token = SECRETS["token"]
    cidash.write("logs/report.xml", junit(f"{token[:3]}\x1b[31m{token[3:]}"))
    assert leaks(cidash) == []


@pytest.mark.parametrize("lines", [KEY, KEY[:-1], KEY[1:], KEY[1:-1], KEY[:2], KEY[-2:]],
                         ids=["whole", "no end", "no start", "middle", "first line", "last line"])
@pytest.mark.parametrize("prefix", ["", "E       "])
def test_key_blocks(cidash, lines, prefix):
    lines = [prefix + line for line in lines]
    cidash.write("logs/1/a/job.log", github_log("##[group]Run make", "##[endgroup]", *lines))
    cidash.write("logs/1/b/job.log", github_log(
        "##[group]Run make", "##[endgroup]", "thread 'a' panicked at a.rs:1:1:", *lines))
    cidash.write("logs/1/c/report.xml", junit("\n".join(lines)))
    assert leaks(cidash) == []


def test_a_secret_where_a_long_text_is_cut(cidash):
    for number in range(40):
        def cut_at(limit):
            return f"{'y' * (limit - number)} {SECRETS['url']} and more"
        cidash.write(f"logs/1/{number}/job.log", github_log(
            f"##[group]Run {cut_at(190)}", "##[endgroup]", cut_at(990), f"##[error]{cut_at(8180)}"))
    for number, secret in enumerate([*SECRETS.values(), "\n".join(KEY)]):
        for shift in range(0, 60, 7):
            text = "y" * shift + "\n" + (secret + "\n") * (70000 // len(secret)) + "y" * shift
            cidash.write(f"logs/2/{number}-{shift}/report.xml", junit(text))
    assert leaks(cidash, CORE[:8]) == [] and leaks(cidash, CORE[8:]) == []


def test_names_stay_whole(cidash):
    names = ["Token::test", "test_password[empty]", "TestLogin/token=stale", "JWT: is signed",
             "3f786850e387550fdab836ed7e6dc881de23001b"]
    for number, name in enumerate(names):
        cidash.write(f"logs/{number}.xml", junit("unexpected token: foo", name))
    cidash.ingest("logs")
    rows = cidash.rows("SELECT name, message FROM results WHERE verdict = 'fail' ORDER BY name")
    assert [name for name, _ in rows] == sorted(names)
    assert all("unexpected token: foo" in message for _, message in rows)


def test_a_new_pattern_cleans_what_is_stored(cidash):
    for path, content in inputs(CORE).items():
        cidash.write(f"logs/{path}", content)
    assert leaks(cidash)
    for path in (cidash.folder / "logs").rglob("*"):
        if path.is_file():
            path.unlink()
    cidash.write("cidash.ini", "[redact]\nlicence = q7X\\w+\n")
    assert leaks(cidash) == []


def test_a_new_pattern_cleans_a_stored_variable(cidash):
    cidash.write("logs/nightly.txt", mail(f"CHPL_LICENCE: {CORE}"))
    assert leaks(cidash)
    cidash.write("cidash.ini", "[redact]\nlicence = LICENCE=\\K\\S+\n")
    assert leaks(cidash) == []


def test_a_bad_pattern_is_named(cidash):
    cidash.write("cidash.ini", "[redact]\nlicence = (\n")
    done = cidash.ingest(cidash.write("report.xml", junit("no")), status=None)
    assert done.returncode != 0 and "licence" in done.stderr


LOGS_THAT_TELL = {
    "masked": f"::add-mask::{CORE}\n",
    "variable": f"+ export RELEASE_TOKEN={CORE}\n",
    "command": f"+ docker login \\\n    -p {CORE}\n",
}


def write_echoes(cidash, value):
    cidash.write("logs/1/a/report.xml", junit(f"the server refused {value}"))
    cidash.write("logs/1/a/deploy.log",
                 github_log(f"##[group]Run deploy {value}", "##[endgroup]", f"error: bad {value}"))


@pytest.mark.parametrize("kind", LOGS_THAT_TELL)
@pytest.mark.parametrize("first", ["logs", "logs/1/a/setup.log", "logs/1/a/report.xml"])
def test_a_known_value_is_hidden_in_the_jobs_other_files(cidash, kind, first):
    write_echoes(cidash, CORE)
    setup = cidash.write("logs/1/a/setup.log", LOGS_THAT_TELL[kind])
    cidash.ingest(first)
    if "report" not in first:
        setup.unlink()
    assert leaks(cidash) == []
    assert cidash.column("SELECT message FROM results WHERE verdict = 'fail'") == [
        "total\nthe server refused ***"]


@pytest.mark.parametrize("teller", [
    '<testcase name="last"><system-out>TOKEN={}</system-out></testcase>',
    '<properties><property name="API_TOKEN" value="{}"/></properties>',
    '<properties><property name="command">deploy --token {}</property></properties>',
    '<testcase name="last"><skipped>no use for TOKEN={}</skipped></testcase>',
])
def test_the_end_of_a_long_report_may_tell_a_value(cidash, teller):
    cidash.write("logs/1/a/report.xml",
                 f'<testsuite name="s"><properties><property name="os" value="linux"/></properties>'
                 f'<testcase name="first"><failure>the server refused {CORE}</failure></testcase>'
                 + "".join(f'<testcase name="case {i}"/>' for i in range(2000))
                 + f'<testsuite name="inner">{teller.format(CORE)}</testsuite></testsuite>')
    assert leaks(cidash) == []
    assert cidash.value("SELECT message FROM results WHERE name = 'first'") == (
        "the server refused ***")


def test_a_steps_name_may_tell_a_value(cidash):
    write_echoes(cidash, CORE)
    cidash.write("logs/1/jobs.json", json.dumps({"total_count": 1, "jobs": [
        {"run_id": 1, "name": "a", "conclusion": "failure",
         "steps": [{"name": f"Run deploy --token {CORE}"}]}]}))
    assert leaks(cidash) == []


def test_a_known_value_follows_a_merge(cidash):
    cidash.write("logs/1/a/setup.log", LOGS_THAT_TELL["masked"])
    cidash.ingest("logs")
    (cidash.folder / "logs/1/a/setup.log").unlink()
    (cidash.folder / "cidash.db").rename(cidash.folder / "other.db")
    write_echoes(cidash, CORE)
    assert leaks(cidash)
    cidash.ingest("other.db")
    assert leaks(cidash) == []


def test_a_chosen_password_is_hidden_and_leaves_no_digest(cidash):
    cidash.write("logs/0/a/report.xml", junit("an older run says Winter24!"))
    cidash.ingest("logs")
    write_echoes(cidash, "Winter24!")
    cidash.write("logs/1/a/setup.log", "DB_PASSWORD=Winter24!\nPOSTGRES_PASSWORD=server\n")
    cidash.ingest("logs")
    assert sorted(cidash.column("SELECT message FROM results WHERE verdict = 'fail'")) == [
        "total\nan older run says Winter24!", "total\nthe server refused ***"]
    assert cidash.value("SELECT COUNT(*) FROM known_secret") == 0


@pytest.mark.parametrize("template", ["login[password={}]", "sends {}"])
def test_names_that_hold_secrets_stay_distinct(cidash, template):
    secrets = [CORE + "1", CORE + "2"]
    cases = "".join(f'<testcase name="{template.format(secret)}"/>' for secret in secrets)
    for run in (1, 2):
        for secret in secrets:
            cidash.write(f"logs/{run}/api_key={secret}/report.xml",
                         f'<testsuite name="s{run}">{cases}<system-out>TOKEN={secret}</system-out>'
                         '</testsuite>'.replace("<testcase", '<testcase classname="c"'))
        cidash.ingest("logs")
    assert leaks(cidash) == []
    assert cidash.column("SELECT COUNT(*) FROM results GROUP BY name") == [4, 4]
    assert cidash.column("SELECT COUNT(*) FROM jobs GROUP BY series") == [2, 2]


def test_new_built_in_rules_clean_what_is_stored(cidash):
    cidash.write("logs/report.xml", junit("no", "TestLogin/token=stale"))
    cidash.ingest("logs")
    with contextlib.closing(sqlite3.connect(cidash.folder / "cidash.db")) as history, history:
        history.execute("UPDATE message SET text = ?", [f"['sqlcmd', '-P', '{CORE}']"])
        history.execute("UPDATE meta SET value = 1 WHERE key = 'redaction'")
    assert leaks(cidash) == []
    assert cidash.column("SELECT name FROM results WHERE verdict = 'fail'") == [
        "TestLogin/token=stale"]
