"""Allure's results and generated reports. The fixtures are from allure-mocha and Allure 2,
except the attachment."""

import json
import shutil

import pytest

from conftest import FIXTURES

ALLURE = FIXTURES / "allure"
TESTS = [("basket > coupons", "discounts", "error", 0), ("basket", "pays by card", "passed", 1),
         ("basket", "prints", "skipped", 0), ("basket", "sums", "passed", 0)]


def results(cidash):
    return cidash.rows("SELECT suite, name, status, retries FROM results ORDER BY name, status")


def ingest_report(cidash, *left_out):
    report = cidash.folder / "report"
    shutil.copytree(ALLURE / "report", report, ignore=shutil.ignore_patterns(*left_out))
    cidash.write("report/data/attachments/6f3a9c01d2e4b687.json", "")
    cidash.ingest("--strict", "--job", "e2e", "report")


@pytest.mark.parametrize("left_out", ["nothing", "suites.json", "test-cases"])
def test_a_report_counts_each_test_once(cidash, left_out):
    ingest_report(cidash, left_out)
    assert results(cidash) == TESTS
    assert cidash.rows("SELECT status, started_at FROM jobs") == [(
        "failure", "2027-01-02T14:16:29Z")]


def test_a_report_gives_the_messages_of_failures_and_retries(cidash):
    ingest_report(cidash)
    messages = dict(cidash.rows("SELECT name, message FROM results"))
    assert "coupon refused" in messages["discounts"] and "declined" in messages["pays by card"]


def test_the_tree_supplies_tests_whose_files_are_missing(cidash):
    cases = (ALLURE / "report/data/test-cases").iterdir()
    ingest_report(cidash, *(path.name for path in cases if "declined" not in path.read_text()))
    assert results(cidash) == TESTS


def test_the_summary_alone_gives_totals(cidash):
    ingest_report(cidash, "suites.json", "test-cases")
    assert cidash.rows("SELECT status, tests_passed, tests_failed, tests_skipped FROM jobs") == [
        ("failure", 2, 1, 1)]


def test_results_have_the_names_of_the_report(cidash):
    cidash.ingest("--strict", ALLURE / "results")
    assert {row[:2] for row in results(cidash)} == {row[:2] for row in TESTS}
    assert cidash.column("SELECT DISTINCT format FROM sources") == ["allure"]


def result(**fields):
    return {"uuid": "1", "historyId": "c0ffee", "name": "adds", "status": "passed",
            "start": 1740823200000, "stop": 1740823201500,
            "labels": [{"name": "parentSuite", "value": "webkit"}]} | fields


@pytest.mark.parametrize("fields, name", [
    ({"parameters": [{"name": "n", "value": "2"}, {"name": "Project", "value": "webkit"},
                     {"name": "seed", "value": "9", "excluded": True}]}, "adds [2]"),
    ({"parameters": [{"name": "pin", "value": "4711", "mode": "masked"}]}, "adds [c0ffee]"),
    ({"name": "adds[a]", "parameters": [{"name": "n", "value": "'a'"}]}, "adds[a]"),
])
def test_parameters_tell_tests_apart(cidash, fields, name):
    cidash.ingest(cidash.write("1-result.json", result(**fields)))
    assert cidash.rows("SELECT suite, name, duration_s FROM results") == [("webkit", name, 1.5)]


def test_a_test_without_an_outcome_is_no_success(cidash):
    cidash.write("results/1-result.json", result())
    cidash.write("results/2-result.json", result(name="removes", status=None))
    cidash.ingest("results")
    assert cidash.column("SELECT status FROM jobs") == ["unknown"]


def test_a_report_of_allure_3(cidash):
    for name, status, is_retry in (("a1", "failed", True), ("b2", "passed", False)):
        cidash.write(f"logs/7/data/test-results/{name}.json", json.dumps({
            "id": name, "name": "lends", "status": status, "isRetry": is_retry,
            "labels": [{"name": "suite", "value": "desk"}], "groupedLabels": {"suite": ["desk"]},
            "retries": [] if is_retry else [{"status": "failed"}]}))
    cidash.ingest("logs")
    assert cidash.rows("SELECT suite, name, status, retries FROM results") == [
        ("desk", "lends", "passed", 1)]
