"""What the logs of further runners hold, in the form of EXPECTED in test_consoles.py."""

OUTSIDE = "(outside any test)"


def passed(suite, name, retries=0, message=None):
    return (suite, name, "passed", retries, message)


def failed(suite, name, message, retries=0):
    return (suite, name, "failed", retries, message)


def errored(suite, name, message):
    return (suite, name, "error", 0, message)


def skipped(suite, name, message=None):
    return (suite, name, "skipped", 0, message)


BOOST = [failed("desk/loans", "fines", "[365 != 50]\ncheck 366 == 50"),
         failed("desk/loans", "lends", "card expired")]
DOTNET = [failed("Library.DeskTests", "Fines(days: 36.5)", "card expired"),
          skipped("Library.DeskTests", "Scans")]
JEST = [errored("crate.test.js", OUTSIDE, "Cannot find module"),
        failed("desk.test.js", "desk > loans > fines", "card expired")]
JEST_OTHERS = [passed("desk.test.js", "desk > opens"),
               passed("desk.test.js", "desk > loans > lends"),
               passed("desk.test.js", "desk > returns > fines"),
               skipped("desk.test.js", "desk > loans > scans")]
MOCHA = [failed("desk loans", "fines", "card expired")]
NODE = [failed("desk > loans", "fines", "card expired"), passed("desk", "opens"),
        passed("desk > loans", "lends"), passed("desk > returns", "fines")]
RENEWS = passed("desk.spec.js", "[wide] desk › renews", 1, "port in use")
DESK_TEST = "tests.test_desk.DeskTest"
UNITTEST = [errored(DESK_TEST, "test_closes", "desk is stuck"),
            failed(DESK_TEST, "test_fines", "365 != 50")]

MORE_RUNNERS = {
    "boost": ((1, 2, 1), [*BOOST, skipped("desk/loans", "scans", "has failed")]),
    "boost-brief": ((2, 2, 0), BOOST),
    # The log does not show that "needs a disk" was skipped by its exit code.
    "ctest-log": ((3, 4, 2), [
        passed(None, "opens"), passed(None, "greets"), passed(None, "needs a disk"),
        failed(None, "seeks", "past the end"), failed(None, "quiet", "warning"),
        failed(None, "hangs", None), errored(None, "unbuilt", None), skipped(None, "off"),
        skipped(None, "noskip", "SKIPME")]),
    "curl": ((2, 1, 2), [
        passed(None, "7"), failed(None, "12", "+365[LF]"), skipped(None, "20", "scanner"),
        passed(None, "31", 1, "exit FAILED"), (None, "40", "xfail", 0, "exit FAILED")]),
    "cypress": ((2, 1, 2), [
        failed("desk loans", '"before each" hook for "lends"', "card expired"),
        passed("desk", "renews", 1), passed("shelf", "holds")]),
    "dart": ((1, 2, 1), [failed("test/desk_test.dart", "desk fines", "Actual: <365>"),
                         failed("test/desk_test.dart", "desk shows a card", "card expired")]),
    "dart-github": ((1, 1, 1), [
        passed("test/desk_test.dart", "desk opens"), skipped("test/desk_test.dart", "desk scans"),
        failed("test/desk_test.dart", "desk fines", "Actual: <365>")]),
    "doctest": ((2, 2, 1), [
        passed("shelf.cpp", "opens"), failed("shelf.cpp", "fines", "CHECK( 366 == 50 )"),
        passed("shelf.cpp", "leap"), failed("shelf.cpp", "lends", "card expired")]),
    "dotnet": ((1, 1, 1), [*DOTNET, passed("Library.DeskTests", "Opens")]),
    "dotnet-brief": ((1, 1, 1), DOTNET),
    "exunit": ((1, 1, 1), [
        passed("Elixir.Library.DeskTest", "test opens"),
        failed("Elixir.Library.DeskTest", "test fines (one year)", "left:  365"),
        skipped("Elixir.Library.DeskTest", "test scans")]),
    "gradle": ((1, 1, 1), [passed("DeskTest", "opens"), skipped("DeskTest", "scans"),
                           failed("DeskTest", "fines", "AssertionError at DeskTest.java:5")]),
    "jest": ((3, 2, 1), [*JEST, *JEST_OTHERS]),
    "jest-brief": ((3, 2, 1), JEST),
    "kselftest": ((1, 1, 1), [
        passed(None, "selftests: desk: opens.sh"), skipped(None, "selftests: desk: scans.sh"),
        failed(None, "selftests: desk: fines.sh", "card expired")]),
    "kunit": ((1, 1, 1), [passed("desk", "desk_opens"), skipped("desk", "desk_scans", "no scanner"),
                          failed("desk", "desk_fines", "Expected days == 50")]),
    "minitest": ((1, 2, 1), [
        passed("DeskTest", "test_opens"), failed("DeskTest", "test_fines", "Actual: 365"),
        errored("DeskTest", "test_lends", "card expired"),
        skipped("DeskTest", "test_scans", "no scanner")]),
    "mocha": ((3, 1, 1), [*MOCHA, passed("desk", "opens"), passed("desk loans", "lends"),
                          passed("desk returns", "fines"), skipped("desk loans", "scans")]),
    "mocha-dots": ((3, 1, 1), MOCHA),
    "node": ((3, 1, 1), [*NODE, skipped("desk > loans", "scans", "SKIP")]),
    "phpunit": ((3, 2, 1), [
        failed("Library.DeskTest", "testFines with data set #1", "365 is identical to 50"),
        errored("Library.DeskTest", "testLends", "card expired"),
        skipped("Library.DeskTest", "testScans", "no scanner")]),
    "playwright": ((3, 1, 1), [
        failed("desk.spec.js", "[narrow] desk › fines", "card expired", retries=1), RENEWS,
        passed("desk.spec.js", "[wide] desk › fines"),
        passed("desk.spec.js", "[wide] desk › opens"),
        skipped("desk.spec.js", "[wide] desk › scans")]),
    "playwright-dots": ((3, 1, 1), [
        failed("desk.spec.js", "[narrow] desk › fines", "card expired"), RENEWS]),
    "robot": ((2, 2, 1), [
        failed("Library.Cellar", "Opens", "door is stuck"), passed("Library.Desk", "Opens"),
        failed("Library.Desk", "Fines", "365 != 50"),
        skipped("Library.Desk", "Scans", "no scanner")]),
    "rspec": ((1, 1, 1), [failed("spec/desk_spec.rb", "Desk with a loan fines", "got: 365"),
                          skipped("spec/desk_spec.rb", "Desk with a loan scans", "no scanner")]),
    "sbt": ((3, 1, 1), [
        passed("DeskSpec", "A desk should open"),
        failed("DeskSpec", "A desk when a loan is late should fine", "365 did not equal 50"),
        skipped("DeskSpec", "A desk when a loan is late should scan")]),
    "swift_testing": ((1, 1, 1), [passed(None, "opens()"), skipped(None, "scans()", "no scanner"),
                                  failed(None, "Fines a late loan", "Expectation failed")]),
    "tox-style": ((1, 1, 0), [errored(None, OUTSIDE, "style: commands failed")]),
    "unittest": ((2, 2, 2), [
        *UNITTEST, passed(DESK_TEST, "test_lends"), passed(DESK_TEST, "test_opens"),
        (DESK_TEST, "test_leap", "xfail", 0, None),
        skipped(DESK_TEST, "test_scans", "no scanner")]),
    "unittest-dots": ((2, 2, 2), UNITTEST),
    "unittest-django": ((2, 1, 0), [errored("loans.tests.CellarTest", "setUpClass", "flooded")]),
    "unity": ((1, 1, 1), [
        passed("test_desk.c", "test_opens"), failed("test_desk.c", "test_fines", "Was 365"),
        skipped("test_desk.c", "test_scans", "no scanner")]),
    "vitest": ((4, 2, 1), [*JEST, *JEST_OTHERS, passed("desk.test.js", "renews")]),
    "vitest-brief": ((4, 2, 1), [*JEST, *JEST_OTHERS, passed("desk.test.js", "renews", 1)]),
    "xctest": ((1, 1, 1), [
        failed("DeskTests", "testFines", '("50")\nXCTAssertTrue failed'),
        passed("DeskTests", "testRenews", 1, "port in use"),
        skipped("DeskTests", "testScans", "no scanner")]),
}
