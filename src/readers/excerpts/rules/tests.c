/* How test runners say why a test failed. */
#include "readers/excerpts/rules.h"

static const Rule rules[] = {
    /* pytest, unittest, nose, doctest */
    {SIGN_TEST, EXTENT_PARAGRAPH, 3, "E   ", "^E {3,}\\S"},
    {SIGN_TEST, EXTENT_SECTION, 0, "FAIL: |ERROR: ",
     "^(?:FAIL|ERROR): (?:\\w+ \\([\\w.]+\\)|Failure: \\w+|[\\w.]+\\.test_\\w+$)"},
    {SIGN_TEST, EXTENT_SECTION, 1, "Failed example", "^Failed example:$"},
    /* go test, Ginkgo, gocheck */
    {SIGN_TEST, EXTENT_AROUND, 0, "FAIL: ", "^--- FAIL: "},
    {SIGN_TEST, EXTENT_DETAILS, 1, "Error Trace", "^Error Trace:"},
    {SIGN_TEST, EXTENT_SECTION, 0, "Failure [|[FAILED]|Panic [|FAIL: ",
     "^• (?:Failure|Panic|\\[FAILED\\]) |^FAIL: \\w+\\.go:\\d+: "},
    /* cargo test */
    {SIGN_TEST, EXTENT_SECTION, 0, "stdout ----", "^---- .* stdout ----$"},
    /* GoogleTest, Catch2, doctest, Boost.Test, Unity, Check, QtTest */
    {SIGN_TEST, EXTENT_SECTION, 1, ": Failure", "^(?:\\S+:\\d+|unknown file): Failure$"},
    {SIGN_TEST, EXTENT_PARAGRAPH, 0,
     ": FAILED:|ERROR: CHECK|ERROR: REQUIRE|error: in \"|:FAIL|FAIL!  :",
     "^\\S+[:(]\\d+\\)?: ?(?:FAILED:|(?:FATAL )?ERROR: (?:CHECK|REQUIRE)|(?:fatal )?error: in \""
     "|\\w+:FAIL)|^FAIL!  : "},
    /* lit and FileCheck */
    {SIGN_TEST, EXTENT_DETAILS, 0, "error: CHECK|string not found in|string found in",
     ": error: \\S+ (?:expected|excluded) string"},
    {SIGN_TEST, EXTENT_DETAILS, 10, "command failed with exit st",
     "^(?:# )?error: command failed with exit status"},
    {SIGN_TEST_NAME, EXTENT_SECTION, 0, "FAILED ****", "^\\*{10,} TEST '.*' FAILED \\*"},
    /* Surefire, Gradle, sbt with ScalaTest, specs2 or MUnit, Ant, Spock */
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, "<<< FAILURE|<<< ERROR",
     "^(?!.*Tests run:).*<<< (?:FAILURE|ERROR)!"},
    {SIGN_TEST, EXTENT_DETAILS, 0, "FAILED",
     "^(?!> Task)\\S.* > .* FAILED(?: \\(.*\\))?$"
     "|\\*\\*\\* FAILED \\*\\*\\*(?: \\(.*\\))?$(?<!S FAILED \\*\\*\\*|T FAILED \\*\\*\\*)"},
    {SIGN_TEST, EXTENT_DETAILS, 0, "ABORTED ***|==> X |error] Test |error]  ",
     "\\*\\*\\* (?:RUN )?ABORTED \\*\\*\\*|^==> X |^\\[error\\] +(?:Test \\S+ failed|[x!] \\w)"},
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, "Failed tests:|Tests in error|ERROR] Failures:|ERROR] Errors:",
     "^(?:Failed tests:|Tests in error:|\\[ERROR\\] (?:Failures|Errors):)"},
    /* PHPUnit, JUnit's console, RSpec, Jasmine, Hspec, EUnit, Behat, Cucumber, Mocha */
    {SIGN_TEST, EXTENT_SECTION, 0, "There was |There were ",
     "^There (?:was|were) \\d+ (?:failure|error)s?:$"},
    {SIGN_TEST, EXTENT_SECTION, 0, "Failures:|Failed steps|Failing Scen|FAILED TESTS|failing",
     "^(?:Failures:|--- Failed steps:|Failing Scenarios:|FAILED TESTS:|[1-9]\\d* failing)$"},
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, "An error occurred while l|An error occurred in a",
     "^An error occurred (?:while loading|in an? `)"},
    /* Minitest, test-unit, busted, ExUnit, clojure.test, Midje, Tasty */
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, "Failure:|Error:|Failure ->|Error ->|Failure →|Error →",
     "^(?:\\d+\\) )?(?:Failure|Error)(?::$| (?:->|→) )|^(?:Failure|Error): test\\w*.*\\(\\S+\\)"},
    {SIGN_TEST, EXTENT_DETAILS, 0, "1) |2) |3) ",
     "^\\d+\\) (?:test|doctest|property) .*\\([\\w.]+\\)$|^\\d+\\) \\[\\w+\\] › "},
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, "FAIL in |ERROR in (|FAIL at |FAIL \"",
     "^(?:FAIL|ERROR) in \\(|^FAIL in \\S+ \\(|^FAIL (?:\".*\" )?at \\("},
    /* Jest, Vitest, Karma, AVA, node:test */
    {SIGN_TEST, EXTENT_SECTION, 0, "●",
     "^● (?!Console|Deprecation|Validation Warning|\\S+\\.service)\\S"},
    {SIGN_TEST, EXTENT_SECTION, 0, "Failed Tests |Failed Suites |failing tests:|Unhandled Error",
     "^(?:⎯)+ (?:Failed (?:Tests|Suites)|Unhandled Error)|^✖ failing tests:"},
    {SIGN_TEST, EXTENT_DETAILS, 0, "FAILED", "^[A-Z][\\w ]+ [\\d.]+ \\([^)]+\\) [^:].* FAILED$"},
    {SIGN_TEST_NAME, EXTENT_DETAILS, 0, ") ERROR|DISCONNECTED",
     "^[A-Z][\\w ]+ [\\d.]+ \\([^)]+\\)(?: ERROR$|: .* DISCONNECTED)"},
    /* TAP, bats, Test::More */
    {SIGN_TEST, EXTENT_DETAILS, 0, "not ok", "^not ok\\b(?!.*# *(?i:TODO|SKIP))"},
    {SIGN_TEST, EXTENT_DETAILS, 0, "Failed test", "^# +Failed test\\b"},
    {SIGN_TEST_NAME, EXTENT_PARAGRAPH, 0, "Test Summary Rep|Dubious, ",
     "^Test Summary Report$|^Dubious, test returned"},
    /* xUnit.net, dotnet test, NUnit, Pester */
    {SIGN_TEST, EXTENT_DETAILS, 0, "[FAIL]", "\\S \\[FAIL\\]$"},
    {SIGN_TEST, EXTENT_PARAGRAPH, 1, "Error Message:", "^Error Message:$"},
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, ") Failed :|) Error :|[-] ",
     "^\\d+\\) (?:Failed|Error) : |^\\[-\\] \\S"},
    /* XCTest, xcpretty, Swift Testing */
    {SIGN_TEST, EXTENT_DETAILS, 0, "error: -[|] : |recorded an issue| : XCTA",
     ":\\d+: error: (?:-\\[.*\\]|\\S+) : |^\\S+ Test .* recorded an issue"},
    {SIGN_TEST, EXTENT_SECTION, 1, "failed", "^test\\w+, .*\\bfailed\\b"},
    {SIGN_TEST_NAME, EXTENT_DETAILS, 0,
     "Failing tests:|Testing failed:", "^(?:Failing tests|Testing failed):$"},
    /* testthat, R CMD check, Julia, Dart, Common Test, Vader */
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, "Failure|Error",
     "^(?:──|--) (?:\\d+\\. )?(?:Failure|Error)\\b"},
    {SIGN_TEST, EXTENT_SECTION, 1, "Running the tests in|Running examples in",
     "^Running (?:the tests|examples) in .* failed"},
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, "Test Failed at|Error During Test| [E]",
     "(?:Test Failed|Error During Test) at |^\\d\\d:\\d\\d \\+\\d+.* \\[E\\]$"},
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, "*failed*|failed on line|> FAILED|(X) ",
     "\\.\\.\\.\\*failed\\*|^\\w+:\\w+ failed on line \\d|^%%% .*> FAILED"
     "|^\\( *\\d+/\\d+\\) \\[ *\\w+\\] \\(X\\) "},
    /* Spock, JUnit under Ant, TestNG */
    {SIGN_TEST, EXTENT_SECTION, 1, "Condition not sat|Too few invoc|Too many invoc",
     "^(?:Condition not satisfied|Too (?:few|many) invocations for):$"},
    {SIGN_TEST, EXTENT_PARAGRAPH, 1, "Caused an ERROR|Testcase: |FAILED: ",
     "Caused an ERROR$|^Testcase: .*\\sFAILED$|^FAILED: \\w+(?:\\(.*\\))?$"},
    /* NUnit 2, Fixie */
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, "Test Failure :|Test Error :|SetUp Error|' failed:",
     "^\\d+\\) (?:Test Failure|Test Error|SetUp Error) : |^Test '.*' failed:"},
    /* HUnit, QuickCheck, Haskell's doctest, test-framework */
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, "### Failure|### Error|: [Failed]|failure in expression",
     "^### (?:Failure|Error) in\\b|: \\[Failed\\]$|:\\d+: failure in expression"},
    {SIGN_TEST, EXTENT_PARAGRAPH, 1, "*** Failed!|*** Gave up", "^\\*{3} (?:Failed|Gave up)! "},
    /* EUnit, Common Test */
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, "*timed out*|setup failed ***|FAILED test case|FAILED {",
     "\\.\\.\\.\\*timed out\\*|^\\*{3} context setup failed|\\*{3} FAILED (?:test case|\\{)"},
    /* QUnit, AVA, Intern */
    {SIGN_TEST, EXTENT_PARAGRAPH, 1, ">> Message: |>> Failed|Failed assertion|✘ [fail]|× ",
     "^>> (?:Message|Failed assertion): |^Failed assertion: |^✘ \\[fail\\]: "
     "|^× (?:chrome|firefox|node)\\b.* - "},
    {SIGN_TEST, EXTENT_SECTION, 0, "tests failed|test failed",
     "^[1-9]\\d* tests? failed(?: \\[[\\d:]+\\])?$"},
    /* PHP's run-tests, phpspec */
    {SIGN_TEST, EXTENT_SECTION, 0, "=DIFF=", "^={8}DIFF={8}$"},
    {SIGN_TEST_NAME, EXTENT_PARAGRAPH, 0, "FAILED TEST SUMM", "^FAILED TEST SUMMARY$"},
    {SIGN_TEST, EXTENT_PARAGRAPH, 1, "✘ it |! it ", "^\\d+ +(?:✘|!) it "},
    /* CppUnit, cmocka, Check, Criterion, busted */
    {SIGN_TEST, EXTENT_SECTION, 0, "!!!FAILURES", "^!!!FAILURES!!!$"},
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, "[  ERROR   ]|[ ERROR    ]|FAILED   ] |:F:|:E:|[----] ",
     "^\\[ +ERROR +\\] (?!\\d+ errors?)|^\\[ +FAILED +\\] \\S+\\.lua\\b|^\\S+\\.c:\\d+:[FE]:\\w"
     "|^\\[----\\] \\S+:\\d+: "},
    /* ERT, Vim's own tests, Tcl, shUnit2, Robot Framework */
    {SIGN_TEST, EXTENT_DETAILS, 0, " condition:|ASSERT:|[err]: |[exception]: ",
     "^Test \\S+ condition:$|^ASSERT:|^(?:\\*{3} )?\\[(?:err|exception)\\]: "},
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, "Found errors in|FAILED| FAIL ",
     "^Found errors in Test|^==== \\S+ .+ FAILED$|\\| FAIL \\|$"},
    /* gotestsum, cargo-nextest, Nim */
    {SIGN_TEST, EXTENT_PARAGRAPH, 0, "=== FAIL: |Check failed: |--- STDERR:",
     "^=== FAIL: |\\.nim\\(\\d+, \\d+\\): Check failed: |^--- STDERR: .* ---$"},
};

const RuleSet test_rules = {rules, G_N_ELEMENTS(rules)};
