"""Failure groups and known issues."""

import sqlite3
from contextlib import closing

import pytest
from stories import Story, cell, fail

GROUPS = "SELECT name, group_id FROM failures ORDER BY name"


def group_count(cidash, *messages):
    story = Story(cidash)
    story.run(0, cell("test", {f"case_{'abcd'[i]}": fail(text) for i, text in enumerate(messages)}))
    groups = [group for _, group in story.rows(GROUPS)]
    assert len(groups) == len(messages) and None not in groups
    return len(set(groups))


@pytest.mark.parametrize("messages", [
    ("timed out after 30 ms at 0x7ffe12", "timed out after 1200.5 ms at 0xdeadbeef"),
    ("cannot open /tmp/a-x/out.bin", r"cannot open C:\Temp\other.bin"),
    ("no session 0b7e1c2a-77aa-4bcd-9f00-12ab34cd56ef", "no session abcdefab"),
    ("worker-3 got [1, 2, 3]", "worker-12 got [7]"),
    ("case_a lost its device", "case_b lost its device"),
    ("KeyError: 'port'\n  at load(a.py)", "KeyError: 'port'\n  at start(b.py)\n  at main(c.py)"),
    ("starting up\nfatal: the index is corrupt", "warming caches\nfatal: the index is corrupt"),
    ("the server closed the connection while the client was reading from it",
     "the server closed the connection while the client was writing from it"),
])
def test_one_cause(cidash, messages):
    assert group_count(cidash, *messages) == 1


@pytest.mark.parametrize("messages", [
    ("connection refused", "connection reset"),
    ("Process completed with exit code 1.", "Process completed with exit code 1."),
    ("", ""),
    ("Failed", "Failed"),
    ("java.lang.AssertionError\n\tat A.a(A.java:3)",
     "java.lang.AssertionError\n\tat B.b(B.java:3)"),
    ("Exit Code: 1\n# RUN: at line 1\nopt /t/a.ll\n# executed command: opt /t/a.ll",
     "Exit Code: 1\n# RUN: at line 1\nopt /t/b.ll\n# executed command: opt /t/b.ll"),
    ("a.cc:3: Failure\nExpected equality of these values:\n  width\n  4",
     "a.cc:9: Failure\nExpected equality of these values:\n  queue.pending()\n  4"),
])
def test_different_causes(cidash, messages):
    assert group_count(cidash, *messages) == 2


def test_ids_survive_later_runs_and_any_order_of_ingestion(cidash):
    story = Story(cidash)
    words = ("reading", "writing", "sending")
    for night, word in enumerate(words):
        story.run(night, cell("test", {word: fail(
            f"the server closed the connection while the client was {word} its large request")}))
    cidash.ingest("logs/acme/engine/CI/1-1")
    (first,) = cidash.column("SELECT group_id FROM failures")
    cidash.ingest("logs")
    for run in (3, 2, 1):
        cidash.ingest("--db", "backwards.db", f"logs/acme/engine/CI/{run}-1")
    for name in ("cidash.db", "backwards.db"):
        with closing(sqlite3.connect(cidash.folder / name)) as plain:
            assert plain.execute(GROUPS).fetchall() == [(word, first) for word in sorted(words)]


def test_a_pruned_message_leaves_no_trace_in_groups(cidash):
    story = Story(cidash).draw("FG")
    cidash.ingest("logs")
    cidash.run("prune", "--run", 2)
    story.run(2, cell("test", {"copy": fail("the disk is full")}))
    assert story.rows("SELECT title FROM failures JOIN failure_groups ON id = group_id "
                      "ORDER BY 1") == [("the checksum differs",), ("the disk is full",)]


@pytest.mark.parametrize("header, failures", [
    ("---\ntests: copy\n---", 2),
    ("---\r\ntests:\r\n  - io.copy\r\n  - 'io::move[a, b]'\r\n---", 3),
    ("tests: [co*, missing]\n", 2),
    ("message: socket was (closed|reset)\n", 2),
    ("tests: copy\nmessage: socket\n", 1),
    ("jobs: te*\n", 3),
    ("tests: cop\n", 0),
])
def test_a_note_names_failures(cidash, header, failures):
    cidash.write("notes/bug.md", f"{header}\nIt is **known**.\n")
    story = Story(cidash).draw("FG")
    story.run(2, cell("test", {"move[a, b]": fail("the socket was reset")}))
    assert story.rows("SELECT title, failures, problem FROM known_issues") == [
        ("bug", failures, None)]


def test_a_note_gives_its_link_to_findings(cidash):
    cidash.write("notes/a.md", "---\ntitle: Bad sum\ntests: copy\nlink: https://b.example/7\n---\n")
    cidash.write("notes/b.md", "---\nmessage: (\nlink: javascript:alert(1)\n---\n")
    cidash.write("notes/c.md", "No header.\n")
    assert Story(cidash).draw(".FF").rows("SELECT issue_url FROM breakages") == [
        ("https://b.example/7",)]
    assert cidash.rows("SELECT title, url, problem IS NOT NULL FROM known_issues") == [
        ("Bad sum", "https://b.example/7", 0), ("b", None, 1), ("c", None, 1)]
