"""Logs of no service, and Markdown."""

import pytest

GO_TEST = ["=== RUN   TestAdd", "    sum_test.go:9: got 3", "--- FAIL: TestAdd (0.01s)", "FAIL",
           "FAIL\tacme/sum\t0.01s"]


@pytest.mark.parametrize("prefix, started_at, duration", [
    ("", None, None),
    ("2025-03-04T10:00:0{}.123456789Z ", "2025-03-04T10:00:00Z", 4),
    ("[2025-03-04T12:00:0{}+02:00] ", "2025-03-04T10:00:00Z", 4),
    ("2025-03-04 10:00:0{},5 ", "2025-03-04T10:00:00Z", 4),
    ("10:00:0{}  ", None, 4),
    ("[10:00:0{}] ", None, 4),
])
def test_timestamps_are_taken_off(cidash, prefix, started_at, duration):
    lines = [*GO_TEST[:-1], "make: *** [Makefile:3: check] Error 1"]
    cidash.ingest(cidash.write("build.log", "".join(
        f"{prefix.format(i)}{line}\n" for i, line in enumerate(lines))))
    assert cidash.rows("SELECT name, verdict FROM results") == [("TestAdd", "fail")]
    assert cidash.rows("SELECT started_at, ROUND(duration_s) FROM jobs") == [(started_at, duration)]


@pytest.mark.parametrize("text, status", [
    ("cc -c a.c\ncc -o a a.o\n", "unknown"),
    ("[INFO] BUILD SUCCESS\n[INFO] ------\n[INFO] Total time: 3 s\n", "success"),
    ("BUILD SUCCESSFUL in 4s\n3 actionable tasks: 3 executed\n\n", "success"),
    ("BUILD SUCCESSFUL in 4s\nStarting the deployment\n", "unknown"),
    ("a.c:1:1: error: no type\nninja: build stopped: subcommand failed.\n", "failure"),
    ("BUILD FAILED in 2s\nBUILD SUCCESSFUL in 4s\n", "unknown"),
])
def test_only_a_closing_line_gives_a_status(cidash, text, status):
    cidash.ingest("-", input=text)
    assert cidash.value("SELECT status FROM jobs") == status


def test_other_text_counts_only_if_it_holds_tests(cidash):
    cidash.write("logs/1/unit/console", "\n".join(GO_TEST) + "\n")
    cidash.write("logs/1/config/settings.cfg", "depth = 3\n")
    cidash.write("logs/1/binary/a.out", bytes(range(256)) * 20)
    cidash.ingest("logs")
    assert cidash.column("SELECT name FROM jobs") == ["unit"]


def test_markdown_is_no_log(cidash):
    cidash.write("logs/1/unit/build.log", "BUILD SUCCESSFUL in 4s\n")
    cidash.write("logs/1/unit/summary.md", "# Last week\n\n" + "\n".join(GO_TEST))
    cidash.write("logs/notes/sums.md", "---\ntests: TestAdd\n---\nKnown.\n")
    cidash.ingest("logs")
    assert cidash.rows("SELECT name, status FROM jobs") == [("unit", "success")]
    assert cidash.column("SELECT format FROM sources ORDER BY 1") == ["log", "markdown", "note"]


@pytest.mark.parametrize("trailer, status", [
    ("make: Leaving directory", "success"),
    ("==7==ERROR: LeakSanitizer: detected memory leaks", "failure"),
    ("run.sh: line 3: 7 Segmentation fault (core dumped) ./tests", "failure")])
def test_a_crash_after_the_summary_is_no_success(cidash, trailer, status):
    cidash.ingest(cidash.write("job.log", (
        "[==========] Running 1 test from 1 test suite.\n[ RUN      ] A.B\n[       OK ] A.B\n"
        f"[==========] 1 test from 1 test suite ran.\n[  PASSED  ] 1 test.\n{trailer}\n")))
    assert cidash.value("SELECT status FROM jobs") == status
