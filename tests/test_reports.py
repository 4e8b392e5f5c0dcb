"""Test reports in every format. The fixtures come from the real tools, except those of Surefire,
MSTest, NUnit 3, xUnit.net, CTRF, Robot Framework, Allure 1, Dart and GitLab, which are written
from their documented forms."""

import base64
import json
import zlib

import pytest

from conftest import FIXTURES

OUTSIDE = "(outside any test)"
CTEST = {"sums": "passed", "discounts": "failed", "hangs": "timeout", "prints": "skipped",
         "splits": "skipped", "unbuilt": "error"}
JEST = {"basket > sums": "passed", "basket > coupons > discounts": "failed",
        "basket > prints": "skipped", "basket > splits": "skipped", "pays by card": "passed+1"}
MOCHA = {"basket": {"sums": "passed", "prints": "skipped", "pays by card": "passed+1"},
         "basket coupons": {"discounts": "failed"},
         "till": {'"before all" hook for "opens"': "failed"}}
PLAYWRIGHT = {"[chromium] basket › sums": "passed", "[chromium] basket › discounts": "passed",
              "[webkit] basket › sums": "passed", "[webkit] basket › discounts": "failed+1",
              "[webkit] basket › prints": "skipped", "[webkit] basket › rounds": "xfail",
              "[webkit] pays by card": "passed+1"}
BOOST = {None: {"opens": "passed"}, "basket": {"sums": "passed"},
         "basket/coupons": {"discounts": "failed", "stacks": "error"}}
GOOGLETEST = {"Basket": {"Sums": "passed", "Discounts": "failed", "DISABLED_Splits": "skipped"},
              "Till": {"Prints": "skipped"}}
WITHOUT_MESSAGES = {"boost-report.xml", "dejagnu.sum"}

# Each fixture's statuses, by suite and name. "+N" is the number of retries.
EXPECTED = {
    "ctest.xml": {name: {name: status} for name, status in CTEST.items()},
    "junit-ctest.xml": {name: {name: status}
                        for name, status in (CTEST | {"hangs": "failed"}).items()},
    "ctrf.json": {
        "shop > basket": {"sums": "passed", "discounts": "failed"},
        "till.spec.js": {"pays by card": "passed+1", "prints": "skipped", "rounds": "skipped"}},
    "go.jsonl": {
        "example.org/shop/basket": {
            "TestSums": "passed", "TestCoupons": "failed", "TestCoupons/valid": "passed",
            "TestCoupons/expired": "failed", "TestPrints": "skipped"},
        "example.org/shop/stock": {OUTSIDE: "error"},
        "example.org/shop/till": {"TestHangs": "timeout"}},
    "junit-googletest.xml": GOOGLETEST,
    "googletest.json": GOOGLETEST,
    "allure1.xml": {
        "shop.BasketTest": {"sums": "passed", "discounts [1.5]": "failed", "prints": "skipped"}},
    "boost-log.xml": BOOST | {"basket": {"sums": "passed", "prints": "skipped"}},
    "boost-report.xml": BOOST,
    "cucumber.json": {
        "Basket": {"sums": "passed", "discounts": "failed", "prints": "skipped",
                   "splits": "failed"}},
    "karate-json.txt": {
        "library/desk.feature": {"lends a book": "passed", "fines a reader": "failed"}},
    "dart.jsonl": {
        "test/basket_test.dart": {"basket sums": "passed", "basket discounts": "failed",
                                  "prints": "skipped", "pays by card": "passed+1",
                                  "closes": "error"},
        "test/stock_test.dart": {OUTSIDE: "error"}},
    "dejagnu.sum": {
        "shop.test/basket.exp": {
            "sums": "passed", "discounts (coupon refused)": "failed", "prints": "skipped",
            "splits": "skipped", "rounds": "xfail", "tax": "xpass", "opens": "error"}},
    "gitlab.json": {
        "shop.Basket": {"sums": "passed", "discounts": "failed", "prints": "skipped",
                        "opens": "error"}},
    "jest.json": {"test/basket.test.js": JEST | {"basket > coupons > discounts": "failed+1"},
                  "test/stock.test.js": {OUTSIDE: "error"}},
    "vitest.json": {"test/basket.test.js": JEST, "test/stock.test.js": {OUTSIDE: "error"}},
    "mocha.json": MOCHA,
    "mochawesome.json": MOCHA | {"basket": MOCHA["basket"] | {"pays by card": "passed"},
                                 "till": MOCHA["till"] | {"opens": "skipped"}},
    "newman.json": {
        "Get basket": {"sums": "passed", "discounts": "failed", "prints": "skipped"},
        "Get till": {OUTSIDE: "error"}},
    "playwright.json": {"basket.spec.js": PLAYWRIGHT},
    "junit-playwright.xml": {"basket.spec.js": PLAYWRIGHT | {
        "[webkit] basket › discounts": "error", "[webkit] basket › rounds": "passed",
        "[webkit] pays by card": "passed"}},
    "junit-node.xml": {
        None: {"prints": "skipped"}, "basket": {"sums": "passed"},
        "basket > coupons": {"sums": "failed", "stacks": "xfail"}},
    "pytest.json": {
        "test_shop": {
            "test_total": "passed", "test_coupon[a::b]": "passed", "test_coupon[<x.y>]": "failed",
            "test_receipt": "skipped", "test_rounding": "xfail", "test_tax": "xpass",
            "test_card": "passed+1"},
        "test_shop.TestTill": {"test_opens": "error"}},
    "rspec.json": {
        "spec/basket_spec.rb": {"Basket sums": "passed", "Basket with coupons discounts": "failed",
                                "Basket prints": "skipped"}},
    "junit-pytest.xml": {
        "test_shop": {
            "test_total": "passed", "test_coupon[a::b]": "passed", "test_coupon[<x.y>]": "failed",
            "test_receipt": "skipped", "test_rounding": "xfail", "test_tax": "xpass",
            "test_card": "passed+2", "test_refund": "failed+1"},
        "test_shop.TestTill": {"test_opens": "error"}},
    "junit-surefire.xml": {
        "shop.BasketTest": {"sums": "passed", "paysByCard": "passed+1", "discounts": "error+1",
                            "prints": "skipped"}},
    "lit.json": {
        "Shop": {"sub/sums.test": "passed", "card.test": "passed+1", "discounts.test": "failed",
                 "empty.test": "error", "prints.test": "skipped", "rounding.test": "xfail",
                 "tax.test": "xpass"}},
    "meson.json": {
        "shop": {"shop:basket / sums": "passed", "shop:basket / discounts": "failed",
                 "shop / prints": "skipped", "shop / rounding": "xfail", "shop / tax": "xpass",
                 "shop / hangs": "timeout"}},
    "mstest.trx": {
        "Shop.Basket": {"Sums": "passed", "Discounts (0.5)": "passed", "Discounts (1.5)": "failed"},
        "Shop.Till": {"Prints": "skipped", "Rounds": "skipped", "Hangs": "timeout"}},
    "node.tap": {
        "basket": {"sums": "passed"}, None: {"prints": "skipped"},
        "basket > coupons": {"takes #1": "failed", "stacks": "xfail"}},
    "nunit2.xml": {
        "Shop.Basket": {"Sums": "passed", "Discounts(0.5d)": "passed", "Discounts(1.5d)": "failed",
                        "Prints": "skipped", "Rounds": "skipped", "Splits": "error"}},
    "nunit3.xml": {
        'Shop.Basket("eur")': {"Sums": "passed", "Discounts(1.5d)": "error"},
        "Shop.Till": {"Opens": "passed", "Prints": "skipped", OUTSIDE: "error"}},
    "perl.tap": {
        None: {"sums": "passed", "3": "skipped", "rounding": "xfail", "tax": "xpass"},
        "coupons": {"valid": "passed", "expired": "failed"}},
    "robot3.xml": {
        "Shop.Basket": {"Sums": "passed", "Discounts": "failed", "Rounds": "xfail"},
        "Shop.Till": {"Opens": "failed"}},
    "robot7.xml": {"Basket": {"Sums": "passed", "Discounts": "failed", "Prints": "skipped"}},
    "testng.xml": {
        "shop.BasketTest": {"sums": "passed", "discounts": "failed passed", "prints": "skipped"},
        "shop.BasketTest$Till": {"unlock": "error", "opens": "skipped"}},
    "xunit.xml": {
        "Shop.Basket": {"Sums": "passed", "Discounts(rate: 1.5)": "failed",
                        "prints a café's receipt": "skipped"},
        "Shop.Till": {OUTSIDE: "error"}},
}


def statuses(cidash):
    suites = {}
    for suite, name, status, retries in cidash.rows(
            "SELECT suite, name, status, retries FROM results ORDER BY status"):
        tests = suites.setdefault(suite, {})
        tests[name] = f"{tests.get(name, '')} {status}{f'+{retries}' if retries else ''}".strip()
    return suites


def read(cidash, content, name="report.xml"):
    cidash.ingest(cidash.write(name, content))
    return statuses(cidash)


def job_status(cidash):
    return cidash.value("SELECT status FROM jobs")


def suite(body, attributes='name="s"'):
    return f"<testsuite {attributes}>{body}</testsuite>"


@pytest.mark.parametrize("path", sorted((FIXTURES / "reports").iterdir()), ids=lambda p: p.name)
def test_fixture(cidash, path):
    cidash.ingest("--strict", path)
    assert statuses(cidash) == EXPECTED[path.name]
    assert job_status(cidash) == "failure"
    assert cidash.value(
        "SELECT COUNT(*) FROM results WHERE verdict = 'fail' AND message LIKE '%refused%' "
        "AND NOT instr(message, '[31m')") == (path.name not in WITHOUT_MESSAGES)


@pytest.mark.parametrize("name", ["mstest.trx", "nunit3.xml", "xunit.xml", "ctrf.json",
                                  "robot3.xml", "robot7.xml", "allure1.xml"])
def test_times_and_host(cidash, name):
    cidash.ingest(FIXTURES / "reports" / name)
    host = None if name.startswith(("ctrf", "robot", "allure")) else "builder"
    assert cidash.rows("SELECT started_at, duration_s, runner FROM jobs") == [
        ("2025-03-01T10:00:00Z", 90, host)]
    assert cidash.value("SELECT duration_s FROM results WHERE name LIKE 'sums'") == 62.5


def test_placeholders_stay_unknown(cidash):
    read(cidash, suite('<testcase name="a"/>', 'hostname="tbd" timestamp="1970-01-01T00:00:00"'))
    assert cidash.rows("SELECT started_at, duration_s, runner, status FROM jobs") == [
        (None, None, None, "success")]
    assert cidash.value("SELECT duration_s FROM results") is None


@pytest.mark.parametrize("case, status, verdict", [
    ('status="failed">', "failed", "fail"),
    ('result="suppressed">', "skipped", "skip"),
    ('><skipped/><error message="teardown"/>', "error", "fail"),
    ('><failure/><skipped/>', "failed", "fail"),
    ('><skipped message="TEST_CASE tagged with !mayfail"/><failure/>', "xfail", "skip"),
    ('><failure message="[XPASS(strict)] fixed"/>', "xpass", "fail"),
    ('><failure type="test timeout"/>', "timeout", "fail"),
    ('><system-out><failure/></system-out>', "passed", "pass"),
])
def test_junit_verdicts(cidash, case, status, verdict):
    read(cidash, suite(f'<testcase name="a" {case}</testcase>'))
    assert cidash.rows("SELECT status, verdict FROM results") == [(status, verdict)]


def test_junit_suite_is_the_class_or_the_nearest_suite(cidash):
    inner = suite('<testcase name="a"/><testcase name="b" class="K"/><testcase name=""/>',
                  'name="inner"')
    assert read(cidash, suite(inner + '<testcase name="c" classname=""/><error>no db</error>')) == {
        "inner": {"a": "passed", "(unnamed)": "passed"}, "K": {"b": "passed"},
        "s": {"c": "passed", OUTSIDE: "error"}}


@pytest.mark.parametrize("tests, expected", [(1, "failed+2"), (3, "failed passed passed")])
def test_pytest_reruns_are_the_cases_that_the_header_does_not_count(cidash, tests, expected):
    cases = '<testcase name="a"/>' * 2 + '<testcase name="a"><failure/></testcase>'
    assert read(cidash, suite(cases, f'name="pytest" tests="{tests}"')) == {
        "pytest": {"a": expected}}


def case(name, body="", class_name="K", more=""):
    return f'<testcase classname="{class_name}" name="{name}" {more}>{body}</testcase>'


def counts(cidash):
    return cidash.rows("SELECT status, tests_passed, tests_failed, tests_skipped FROM jobs")[0]


def test_the_nameless_case_of_an_interrupted_pytest_is_no_pass(cidash):
    read(cidash, suite(case("a") + '<testcase time="0.001"/>', 'name="pytest" tests="1"'))
    assert counts(cidash) == ("unknown", 1, 0, 0)


def test_a_failed_teardown_joins_its_tests_failure(cidash):
    cases = (case("a", '<failure message="wrong sum"/>')
             + case("a", '<error message="failed on teardown with stuck"/>')
             + case("b", '<error message="failed on teardown with stuck"/>'))
    assert read(cidash, suite(cases)) == {"K": {"a": "failed", "b": "error"}}
    assert cidash.value("SELECT message FROM results WHERE name = 'a'") == (
        "wrong sum\nfailed on teardown with stuck")


@pytest.mark.parametrize("header, more, expected", [
    ('failures="0"', "", "passed+1"), ('failures="1"', "", "failed passed"),
    ("", "", "failed passed"), ('failures="0"', 'file="other.md"', "failed passed")])
def test_a_failure_was_retried_only_if_the_totals_leave_it_out(cidash, header, more, expected):
    cases = case("a", '<failure message="busy"/>') + case("b") + case("a", more=more)
    assert read(cidash, suite(cases, header)) == {"K": {"a": expected, "b": "passed"}}
    assert "busy" in cidash.column("SELECT message FROM results")


@pytest.mark.parametrize("root, header, skipped", [
    ('tests="4" skipped="3"', 'tests="4"', 3), ("", 'tests="4" skipped="3"', 3),
    ('tests="4" skipped="3"', 'tests="4" skipped="3"', 3), ("", 'tests="2" skipped="3"', 1),
    ("", 'tests="90" skipped="1"', 1)])
def test_skips_that_only_the_totals_state(cidash, root, header, skipped):
    cases = case("a") + case("b", "<skipped/>")
    read(cidash, f"<testsuites {root}>{suite(cases, header)}</testsuites>")
    assert counts(cidash) == ("success", 1, 0, skipped)


@pytest.mark.parametrize("first, second, expected", [
    ("mysql", "sqlite", {"mysql > K": {"a": "passed"}, "sqlite > K": {"a": "failed"},
                         "K": {"b": "passed"}}),
    ("K", "K", {"K": {"a": "failed passed", "b": "passed"}}),
    ("K@stress-0", "K@stress-1", {"K": {"a": "failed passed", "b": "passed"}})])
def test_the_enclosing_suite_tells_equal_names_apart(cidash, first, second, expected):
    suites = (suite(case("a") + case("b"), f'name="{first}"')
              + suite(case("a", "<failure/>"), f'name="{second}"'))
    assert read(cidash, f"<testsuites>{suites}</testsuites>") == expected


@pytest.mark.parametrize("fixture", ["junit-playwright.xml", "junit-node.xml", "lit"])
def test_names_do_not_depend_on_how_the_xml_is_laid_out(cidash, fixture):
    text = (FIXTURES / "reports" / fixture).read_text() if fixture != "lit" else (
        "<testsuites>\n" + suite(case("a.c", class_name="Lib.desk"), 'name="Lib" skipped="0"')
        + "</testsuites>")
    body = text[text.index("<testsuites"):].replace('id="" name=""', "name=''\n  id=''")
    cidash.write("logs/1/report.xml", text)
    cidash.write("logs/2/report.xml", f"<!-- {'x' * 300} -->\n" + body.replace(">\n", ">\r\n  "))
    cidash.ingest("logs")
    assert set(cidash.column("SELECT COUNT(*) FROM results GROUP BY suite, name")) == {2}


def test_junit_gives_file_and_line(cidash):
    read(cidash, "<testsuites>" + suite(case("a", more='file="t/a.py" line="0"'), 'name="pytest"')
         + suite(case("b", more='line="7"'), 'file="./b.php"') + "</testsuites>")
    assert cidash.rows("SELECT file, line FROM results ORDER BY name") == [
        ("t/a.py", 1), ("b.php", 7)]


def test_a_header_with_an_unlisted_failure_is_no_success(cidash):
    read(cidash, suite('<testcase name="a"/>', 'errors="1"'))
    assert job_status(cidash) == "unknown"
    assert "summary has a failure" in cidash.value("SELECT message FROM sources")


def test_a_failure_that_says_nothing_else_gives_its_type(cidash):
    read(cidash, suite('<testcase name="a"><error type="java.io.EOFException"/></testcase>'))
    assert cidash.value("SELECT message FROM results") == "java.io.EOFException"


@pytest.mark.parametrize("text, expected", [
    (suite('<testcase name="a"><testcase name="b"><failure/></testcase></testcase>'),
     {"s": {"a": "passed", "b": "failed"}}),
    (suite('<testcase name="a"><failure message="expected <1>"/></testcase><testcase name="b"/>'),
     {"s": {"a": "failed", "b": "passed"}}),
    (suite('<testcase name="a"><skip/></testcase><testcase name="b" status="timeout"/>'),
     {"s": {"a": "skipped", "b": "timeout"}}),
    ("<testrun>" + suite('<testcase name="a" ignored="true"/>') + "</testrun>",
     {"s": {"a": "skipped"}}),
    ('<testsuites time="1">' + suite(
        '<testcase classname="Lib.desk.oak" name="a.c"/><testcase classname="Lib.Lib" name="b.c"/>',
        'name="Lib" skipped="0"') + "</testsuites>",
     {"Lib": {"desk/oak/a.c": "passed", "b.c": "passed"}}),
    (suite('<testcase name="desk/oak/holds" status="run" duration="1"/>', 'name="desk/oak/holds"'),
     {"//desk/oak:holds": {"desk/oak/holds": "passed"}}),
], ids=["nested cases", "unescaped message", "other words", "Eclipse", "lit", "Bazel"])
def test_junit_dialect(cidash, text, expected):
    assert read(cidash, text) == expected


def test_bazel_explains_a_failure_in_the_suites_output(cidash):
    read(cidash, suite('<testcase name="a"><error message="exited with error code 1"/></testcase>'
                       "<system-out>no module named yaml</system-out>"))
    assert cidash.value("SELECT message FROM results") == (
        "exited with error code 1\nno module named yaml")


@pytest.mark.parametrize("raw, message", [
    (b"\x1b[31mred\x1b[0m &amp; &lt;b&gt;", "red & <b>"),
    (b"&#27;[1mbold&#x1B;[0m&#0;&#xFFFF;\x00\xef\xbf\xbe &#233;", "bold é"),
    (b"#x1B[31mred#x1B[0m", "red"),
    (b"\x1b]8;;https://example.org\x1b\\link\x1b]8;;\x1b\\ \x1b", "link"),
    (b"a && b &nbsp; &#x; <![CDATA[&amp; & &amp#27;[0m]]>", "a && b &nbsp; &#x; &amp; &"),
    (b"<![CDATA[a ]]]]><![CDATA[> b]]>", "a ]]> b"),
    (b"caf\xe9 &lt;", "caf\ufffd <"),
])
def test_sloppy_xml(cidash, raw, message):
    assert read(cidash, b'<testsuite><testcase name="a & b"><failure>' + raw
                + b'</failure></testcase><testcase name="c&amp;d"/></testsuite>') == {
        None: {"a & b": "failed", "c&d": "passed"}}
    assert cidash.value("SELECT message FROM results WHERE verdict = 'fail'") == message


@pytest.mark.parametrize("declared, actual, name", [
    ("ISO-8859-1", "latin-1", "café"), ("windows-1252", "cp1252", "5 €"),
    ("Shift_JIS", "shift_jis", "試験"), ("UTF-16", "utf-8", "café"), ("UTF-8", "utf-16", "café"),
    ("ISO-8859-1", "utf-16", "café"), ("no-such-encoding", "utf-8", "café")])
def test_encodings(cidash, declared, actual, name):
    text = f"<?xml version='1.0' encoding='{declared}'?>" + suite(f'<testcase name="{name}"/>')
    assert read(cidash, text.encode(actual)) == {"s": {name: "passed"}}


def test_entities_are_never_expanded(cidash):
    secret = cidash.write("outside.txt", "private")
    doctype = f'<!DOCTYPE t [<!ENTITY a "aaaa"><!ENTITY b SYSTEM "{secret}">]>'
    read(cidash, doctype + suite('<testcase name="&a;"><failure>&b;</failure></testcase>'))
    assert cidash.rows("SELECT name, message FROM results") == [("&a;", "&b;")]


def test_a_huge_message_keeps_its_ends(cidash):
    text = "first\n" + "noise\n" * 2_000_000 + "last"
    read(cidash, suite(f'<testcase name="a"><failure><![CDATA[{text}]]></failure></testcase>'))
    message = cidash.value("SELECT message FROM results")
    assert message.startswith("first") and message.endswith("last") and len(message) < 10_000


@pytest.mark.parametrize("steps", [400, 2000, 50_000])
@pytest.mark.parametrize("cause", ["pump.c:7:3: error: too few arguments", "FAILED: pump.o"])
def test_a_long_message_keeps_its_first_error(cidash, steps, cause):
    noise = "[9/80] Building strerror.o\n" * steps
    text = f"first\n{noise}{cause}\n  prime(pump);\n{noise}last"
    read(cidash, suite(f'<testcase name="a"><failure>{text}</failure></testcase>'))
    message = cidash.value("SELECT message FROM results")
    assert message.startswith("first") and message.endswith("last") and len(message) <= 8192
    assert f"\n{cause}\n  prime(pump);\n" in message


def test_documents_in_a_row_all_count(cidash):
    declaration = '<?xml version="1.0"?>\n'
    passing = f"<testsuites>{suite('<testcase name=%r/>' % 'a' * 500)}</testsuites>"
    failing = suite('<testcase name="b"><failure/></testcase>')
    read(cidash, f"> npm test\n{declaration}{passing}\nDone <1s\n{declaration}{failing}\n2 suites")
    assert cidash.rows("SELECT tests_passed, tests_failed FROM jobs") == [(500, 1)]
    assert cidash.value("SELECT message FROM sources") is None


@pytest.mark.parametrize("damage, cause", [
    ("<a>" * 300, "deeper than the limit of 256"), ("\n\n<a <b>\n", "damaged in line 3")])
def test_damage_is_named_and_no_success(cidash, damage, cause):
    assert read(cidash, suite('<testcase name="a"/>' + damage)) == {"s": {"a": "passed"}}
    assert job_status(cidash) == "unknown"
    assert cause in cidash.value("SELECT message FROM sources")


def test_junit_goes_on_after_damage(cidash):
    damaged = suite('<testcase name="a"><failure>1 < 2</failure></testcase><testcase name="b"/>'
                    '<testcase name="c"><failure message="<"/></testcase>')
    later = suite('<testcase name="d"><failure/></testcase>', 'name="t"')
    assert read(cidash, f"<testsuites>{damaged}{later}</testsuites>") == {
        "s": {"a": "failed", "b": "passed", "c": "failed"}, "t": {"d": "failed"}}


def test_ctest_unpacks_output(cidash):
    packed = base64.b64encode(zlib.compress(b"starting\n" * 9000 + b"coupon refused")).decode()
    read(cidash, '<Site><Testing><Test Status="failed"><Name>a</Name><Results><Measurement>'
         f'<Value encoding="base64" compression="gzip">{packed}</Value>'
         "</Measurement></Results></Test></Testing></Site>")
    assert cidash.value("SELECT message FROM results").endswith("starting\ncoupon refused")


def test_trx_whose_test_host_crashed(cidash):
    report = ('<TestRun><Results><UnitTestResult testName="A.b" outcome="Passed"/></Results>'
              '<ResultSummary outcome="Failed"><RunInfos><RunInfo outcome="Error">'
              "<Text>Test host crashed</Text></RunInfo></RunInfos></ResultSummary></TestRun>")
    assert read(cidash, report) == {"A": {"b": "passed"}, None: {OUTSIDE: "error"}}
    assert cidash.value("SELECT message FROM results WHERE verdict = 'fail'") == "Test host crashed"


def test_testng_folds_retries_by_parameters(cidash):
    def method(status, value, more=""):
        return (f'<test-method name="m" status="{status}" {more}><params><param><value>{value}'
                "</value></param></params></test-method>")
    methods = (method("PASS", 1) + method("SKIP", 1, 'retried="true"') + method("FAIL", 2)
               + method("PASS", 0, 'is-config="true"'))
    assert read(cidash, f'<testng-results><class name="C">{methods}</class></testng-results>') == {
        "C": {"m": "failed passed+1"}}


def ctrf(status):
    return json.dumps({"results": {"tests": [{"name": "a", "status": status}]}})


@pytest.mark.parametrize("text, status, warning", [
    (ctrf("broken"), "failure", 'unknown outcome "broken"'),
    (ctrf(None), "unknown", "a test has no status")])
def test_what_is_not_understood_is_named_and_no_success(cidash, text, status, warning):
    read(cidash, text, "report.json")
    assert job_status(cidash) == status
    assert warning in cidash.value("SELECT message FROM sources")


def go_run(**verdicts):
    events = [{"Package": "p", "Test": name, "Action": action}
              for name, verdict in verdicts.items() for action in ("run", verdict) if action]
    events.append({"Action": "fail" if "fail" in verdicts.values() else "pass", "Package": "p"})
    return "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events)


@pytest.mark.parametrize("second, expected, status", [
    ({"TestB": "pass"}, {"TestA": "passed", "TestB": "passed+1"}, "success"),
    ({"TestB": "fail"}, {"TestA": "passed", "TestB": "failed+1"}, "failure"),
    ({"TestA": "pass", "TestB": "pass"}, {"TestA": "passed passed", "TestB": "failed passed"},
     "failure")])
def test_go_folds_reruns_but_not_a_second_whole_run(cidash, second, expected, status):
    events = go_run(TestA="pass", TestB="fail") + go_run(**second)
    assert read(cidash, events, "go.json") == {"p": expected}
    assert job_status(cidash) == status


def test_go_benchmarks_get_no_verdict(cidash):
    assert read(cidash, go_run(TestA="pass", BenchmarkB=None), "go.json") == {
        "p": {"TestA": "passed"}}


@pytest.mark.parametrize("start", [
    "# q\nq.go:3:2: undefined: x\nFAIL\tq [build failed]\n",
    '{"ImportPath":"q [q.test]","Action":"build-output","Output":"q.go:3:2: undefined: x\\n"}\n'
    '{"Action":"fail","Package":"q","FailedBuild":"q [q.test]"}\n'])
def test_go_package_that_does_not_build(cidash, start):
    read(cidash, start + go_run(TestA="pass"), "go.json")
    assert job_status(cidash) == "failure"
    said = cidash.column("SELECT message FROM sources UNION SELECT message FROM results")
    assert {"q.go:3:2: undefined: x", "a package has no results: q [build failed]"} & set(said)


@pytest.mark.parametrize("text, expected, status", [
    ("1..0 # SKIP no display\n", {}, "unknown"),
    ("1..1\nok 1 a in 12ms", {None: {"a": "passed"}}, "success"),
    ("1..2\nok 1 a\n", {None: {"a": "passed"}}, "failure"),
    ("ok 1 a\n", {None: {"a": "passed"}}, "failure"),
    ("1..1\nok 1 a\nBail out! no db\n", {None: {"a": "passed", OUTSIDE: "error"}}, "failure"),
    ("1..1\nok 1 a\n  ---\n  out: |\n    not ok 2\n  ...\n", {None: {"a": "passed"}}, "success"),
    ("1..1\n    ok 1 b\nnot ok 1 a\n", {"a": {"b": "passed"}, None: {"a": "failed"}}, "failure"),
    ("1..1\n    not ok 1 b\nnot ok 1 a # TODO\n", {"a": {"b": "xfail"}}, "unknown"),
    ("t/a.t .. \n1..1\nok 1 x\nok\nt/b.t .. \nok 1 x\n1..1\nok\n",
     {"t/a.t": {"x": "passed"}, "t/b.t": {"x": "passed"}}, "success"),
    ("TAP version 14\n\t# Subtest: list\n\t1..1\n\tok 1 - adds\nok 1 - list\n",
     {"list": {"adds": "passed"}}, "success"),
    ("TAP version 14\n\t# Subtest: list\n\t1..2\n\tok 1 - adds\n",
     {"list": {"adds": "passed"}}, "failure"),
    ("1..2\n# selftests: net: a\nnot ok 1 selftests: net: a # exit=1\n"
     "not ok 2 selftests: net: b # TIMEOUT 45 seconds\n",
     {None: {"selftests: net: a": "failed", "selftests: net: b": "timeout"}}, "failure"),
])
def test_tap(cidash, text, expected, status):
    assert read(cidash, text, "results.txt") == expected
    assert job_status(cidash) == status


def test_the_kernel_explains_a_failure_before_its_point(cidash):
    read(cidash, "KTAP version 1\n1..1\n    # Subtest: list\n    1..2\n    # adds: 1 != 2\n"
                 "    not ok 1 adds\n    # drops: starting\n    ok 2 drops\nnot ok 1 list\n",
         "kunit.log")
    assert cidash.rows("SELECT suite, name, message FROM results ORDER BY name") == [
        ("list", "adds", "adds: 1 != 2"), ("list", "drops", None)]


def test_a_log_that_opens_with_tap_keeps_other_runners_failures(cidash):
    cidash.ingest(cidash.write("ci.log", "1..1\nok 1 - parses\n=== RUN   TestDial\n"
                               "--- FAIL: TestDial (0.00s)\nFAIL\nFAIL\tnet/dial\t0.01s\n"))
    assert cidash.rows("SELECT name, verdict FROM results ORDER BY 1") == [
        ("TestDial", "fail"), ("parses", "pass")]


def test_a_malformed_test_in_json_keeps_those_before_it(cidash):
    cidash.ingest(cidash.write(
        "lit.json", '{"__version__": [20], "note": "\\"tests\\": [", "tests": ['
                    '{"name": "S :: a]", "code": "PASS"}, {"name": oops}], "elapsed": 2}'))
    assert cidash.rows("SELECT r.name, j.status FROM results r, jobs j") == [("a]", "unknown")]
    assert "malformed in line 1" in cidash.value("SELECT message FROM sources")
