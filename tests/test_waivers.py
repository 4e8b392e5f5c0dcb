"""`waive_until` in a note lets its failures pass the gates. Night 0 is 1 March 2024."""

import pytest

from stories import Story, cell, fail


def note(cidash, header, name="a"):
    cidash.write(f"notes/{name}.md", f"---\n{header}\n---\nTracked.\n")


def gates(cidash, *options):
    cidash.ingest("logs")
    return [cidash.run("digest", "--fail-on", gate, *options, status=None).returncode
            for gate in ("new", "any")]


def test_a_waiver_holds_to_the_end_of_its_day_as_seen_from_the_run(cidash):
    note(cidash, "tests: copy\nwaive_until: 2024-03-04")
    story = Story(cidash).draw("...")
    story.run(3.99, cell("test", {"other": "", "copy": fail()}), pull=7)
    story.run(4.01, cell("test", {"other": "", "copy": fail()}), pull=8)
    assert gates(cidash, "--run=4") == [0, 0]
    assert gates(cidash, "--run=5") == [3, 3]
    assert "Waived until 2024-03-04" in cidash.run("digest", "--run=4").stdout
    assert "Its waiver ended on 2024-03-04" in cidash.run("digest", "--run=5").stdout
    assert cidash.value("SELECT status FROM runs WHERE number = 4") == "failure"
    cidash.write("cidash.ini", "timezone = America/New_York")
    assert gates(cidash, "--run=5") == [0, 0]


@pytest.mark.parametrize("header, last, expected", [
    ("tests: copy", ["F", "."], [0, 0]),
    ("tests: copy\njobs: a", ["F", "F"], [3, 3]),
    ("tests: copy\nmessage: checksum", ["G", "."], [3, 3]),
    ("tests: copy", ["F", "B"], [3, 3]),
    ("tests: copy", ["F", "c"], [3, 3]),
    ("jobs: b", [".", "B"], [0, 0]),
    ("jobs: b", ["F", "B"], [3, 3]),
])
def test_a_waiver_excuses_only_what_it_names(cidash, header, last, expected):
    note(cidash, f"{header}\nwaive_until: 2024-04-01")
    Story(cidash).draw({"a": "..." + last[0], "b": "..." + last[1]})
    assert gates(cidash) == expected


def test_a_job_that_times_out_can_be_waived(cidash):
    note(cidash, "jobs: soak\nwaive_until: 2024-04-01")
    story = Story(cidash).draw({"test": "...", "soak": "..."})
    story.run(3, cell("test", {"other": "", "copy": ""}), cell("soak", status="timed_out"))
    assert gates(cidash) == [0, 0]


def test_any_note_that_fits_can_waive(cidash):
    note(cidash, "tests: copy\nwaive_until: 2024-01-01")
    note(cidash, "message: checksum\nwaive_until: 2024-04-01", "b")
    Story(cidash).draw("...F")
    assert gates(cidash) == [0, 0]


@pytest.mark.parametrize("until, expected", [("2999-01-01", 0), ("2001-01-01", 3)])
def test_a_run_without_a_date_is_judged_by_the_clock(cidash, until, expected):
    note(cidash, f"tests: t\nwaive_until: {until}")
    cidash.write("logs/junit.xml", f"<testsuite><testcase name='t'>{fail()}</testcase></testsuite>")
    assert gates(cidash) == [expected] * 2


@pytest.mark.parametrize("text, words", [
    ("---\ntests: copy\nwaive-until: 2024-04-01\n---\n", '"waive-until" is none of the keys'),
    ("---\ntests: copy\njob-name: b\nwaive_until: 2024-04-01\n---\n", "nothing is waived"),
    ("tests: copy\nwaived: 2024-04-01\n\nText", '"waived" is none of the keys'),
    ("---\ntests: copy\nwaive_until: 01/04/2024\n---\n", "so nothing is waived")])
def test_what_a_header_gets_wrong_is_reported_and_waives_nothing(cidash, text, words):
    cidash.write("notes/a.md", text)
    Story(cidash).draw("...F")
    assert words in cidash.ingest("logs").stderr
    assert words in cidash.value("SELECT problem FROM known_issues WHERE failures = 1")
    assert gates(cidash) == [3, 3]
