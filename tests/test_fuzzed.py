"""Inputs of the kinds that fuzzing once broke cidash with. They are seeds for it too."""

from conftest import FIXTURES

FUZZED = FIXTURES / "fuzzed"


def test_gtest_unfinished_test_within_a_test(cidash):
    cidash.ingest(FUZZED / "gtest-unfinished-test-within-a-test.log")
    assert cidash.rows("SELECT name, status FROM results WHERE name <> 'Other'") == [
        ("Total", "failed")]


def test_pytest_failure_without_a_file(cidash):
    cidash.ingest(FUZZED / "pytest-failure-without-a-file.log")
    assert cidash.rows("SELECT name, verdict FROM results") == [("test_total", "fail")]


def test_an_id_before_a_wide_character(cidash):
    report = cidash.write("report.xml", '<testsuite><testcase name="a"/></testsuite>')
    cidash.ingest("--job", "build Debg2u03T1é", report)
    series = cidash.value("SELECT hex(series) FROM jobs")
    assert "é" in bytes.fromhex(series).decode()
