/* What many tools have in common, and so finds the failures of those that have no rule. */
#include "readers/excerpts/rules.h"

#define EXCEPTION "[\\w.$:\\\\]*(?:Error|Exception|Failure)"

static const Rule rules[] = {
    /* ctest, GoogleTest, Meson, Automake, Bazel, pytest, cargo, RSpec, and home-made runners */
    {SIGN_TEST_NAME, EXTENT_PARAGRAPH, 0,
     "tests FAILED:|Failed Tests (|***Failed|***Exception|***Timeout",
     "^The following tests FAILED:|^Failed Tests \\("
     "|Test +#\\d+: .*\\*\\*\\*(?:Failed|Exception|Timeout)"},
    {SIGN_TEST_NAME, EXTENT_SECTION, 0, "Failed examples:", "^Failed examples:$"},
    {SIGN_EXIT, EXTENT_SECTION, 0, "FAILED: ", "^FAILED: (?:\\[code=\\d+\\] )?\\S*[./]"},
    {SIGN_EXIT, EXTENT_BEFORE, 5, "BUILD FAIL|FAILED|FAIL\t|FAILURE: Build|Build did NOT",
     "^(?:\\[INFO\\] )?BUILD FAIL(?:URE|ED in)|^\\*\\* \\w+ FAILED|^(?:> Task )?:\\S+ FAILED$"
     "|^FAILED \\(\\w+=|^FAIL\\t|^(?:FAILED|ERROR): Build did NOT|^FAILURE: Build"},
    {SIGN_EXIT, EXTENT_BEFORE, 12, "fail",
     "^FAIL(?:ED|URES)?\\W*$|^test result: FAILED|^\\*{3} \\d+ \\w+ FAILED"
     "|^(?!\\S+:\\d)(?i:.{0,60}(?:\\d (?:\\w+ )?(?:passed|tests?|examples|specs)\\b.*\\b[1-9]\\d* "
     "fail|\\b[1-9]\\d* failed,|failed:? [1-9]\\d*,))"},
    {SIGN_TEST_NAME, EXTENT_PARAGRAPH, 0,
     "FAIL|TIMEOUT|. ERROR|.ERROR|  ERROR|: ERROR|:ERROR|\tERROR|[ERROR",
     "^(?:\\[ *FAIL(?:ED|URE)? *\\]|FAIL(?:ED)?:?) +(?!0\\b)\\S|^\\S.*(?: \\.\\.\\.|  |:"
     "|\\t) ?\\[?(?:FAIL(?:ED)?|ERROR|TIMEOUT)\\]?(?: +(?:in )?[\\[(]?[\\d. ]+[m%s].*)?$"
     "|::\\S+ FAILED|\\S FAILED$"},
    {SIGN_TEST_NAME, EXTENT_DETAILS, 0, "✗|✘|✕|✖|× ",
     "^(?:✗|✘|✕|✖|×) (?!\\d+ (?:problem|error|warning))"},

    /* Python, the JVM, Node.js, .NET, Ruby, Lua, R, PowerShell, Vim, Erlang, Emacs */
    {SIGN_EXCEPTION, EXTENT_TRACEBACK, 0, "Traceback (", "^Traceback \\(most recent call last\\):"},
    {SIGN_EXCEPTION, EXTENT_BLOCK, 0, "Error:|Error [|Exception|Error)|Failure:",
     "^(?:Uncaught |Unhandled [Ee]xception[.:] |Caused by: "
     "|Exception in thread \".*\" )?(?=\\w\\w)" EXCEPTION "(?<!^Error"
     "|^Failure)(?: \\[\\w+\\])?(?::|$)|:\\d+:in .*\\([\\w:]+(?:Error|Exception)\\)$"},
    {SIGN_EXCEPTION, EXTENT_DETAILS, 1,
     "stack traceback|Error detected wh|CRASH REPORT|ERROR REPORT",
     "^stack traceback:|^Error detected while processing|^=(?:CRASH|ERROR) REPORT="},
    {SIGN_EXCEPTION, EXTENT_DETAILS, 4, "CategoryInfo", "^\\+ CategoryInfo "},

    {SIGN_EXCEPTION, EXTENT_DETAILS, 0,
     "Debugger entered|Error in |** exception|escript: |lua: |luajit: |lua5.",
     "^Debugger entered--Lisp error|^Error in \\S.* :(?: |$)|^(?:\\*\\* |escript: )exception "
     "|^\\S*lua(?:jit|5\\.\\d)?: \\S+:\\d+: "},

    /* Assertions, in many libraries' words */
    {SIGN_EXCEPTION, EXTENT_BLOCK, 1, "assert|expected",
     "^(?:Failed asserting|Assertion (?:\\S+ ){0,3}failed|assertion failed)"
     "|^(?:\\S+: )?[Ee]xpected\\b.*\\b(?:but (?:got|was|found)|to (?:equal|be))\\b"},

    /* What wraps a command, and adds nothing */
    {SIGN_EXIT, EXTENT_BEFORE, 6,
     "*** [|npm ERR! |npm error |Command failed|exit status|exit code|exited with|non-zero"
     "|InvocationError",
     "^\\S*make(?:\\[\\d+\\])?: \\*\\*\\* \\[.*\\d$"
     "|^npm (?:ERR!|error) (?:code|Test failed|Lifecycle)|^error Command failed"
     "|^Command failed with status"
     "|(?:exit(?:ed)? (?:with )?(?:status|code)|non-zero (?:exit )?code):? [1-9]"},

    {SIGN_ERROR, EXTENT_BLOCK, 0, "error|fatal|ERR!",
     "^(?!ERROR: pip's dep)(?:\\S+:? ){0,3}?\\W{0,4}(?:(?i:error"
     "|fatal)(?:\\[[\\w-]+\\])? ?[:\\]!]|(?:ERROR|FATAL|ERR!)(?: |$))"
     "|^(?:[Ee]rror|Fatal) (?!\\d)\\w"},
    {SIGN_ERROR, EXTENT_BLOCK, 0,
     "not found|No such file|Permission denied|curl: (|not recognized as|unbound variable"
     "|syntax error",
     "command not found|: not found$|: No such file or directory|: Permission denied"
     "|^curl: \\(\\d|is not recognized as|: unbound variable|: syntax error"},

    {SIGN_ERROR, EXTENT_BLOCK, 0,
     "Failed to |Could not |Couldn't |Unable to |Cannot |Can't | Error at | Error in |error occur",
     "^(?:\\S+: |\\W+ )?(?:Failed to|Could not|Couldn't|Unable to|Cannot|Can't) "
     "|^\\w+ Error (?:at|in) |^An? (?:\\w+ )?error occurr?ed"},
    /* A command that was called wrongly says so before its usage. */
    {SIGN_ERROR, EXTENT_DETAILS, 0, " option| switch| argument| flag| command",
     "^(?:\\S+: )?(?i:unrecogni[sz]ed|unknown|illegal|invalid|bad|no such) "
     "(?:option|switch|argument|flag|command)"},
    {SIGN_ERROR, EXTENT_PARAGRAPH, 2, "@@ -", "^@@ -\\d+(?:,\\d+)? \\+\\d"},

    {SIGN_FAIL, EXTENT_BLOCK, 0, "FAIL",
     "(?<![\\w/=-])(?<!\\b0 )FAIL(?:ED|URE)?(?![\\w/=-]|:? +0\\b|, [A-Z]+,)"},

    /* flake8, pylint, RuboCop, golint, markdownlint, luacheck, erlc, and others that give a place
     */
    {SIGN_LINT, EXTENT_DETAILS, 0, NULL,
     "^" FILE_NAME ": ?\\d+(?::\\d+)?(?::| [A-Z]) ?(?!\\d|in |.{0,4}(?i:note|info|skipped)"
     "|\\w*(?i:warning))\\S"},
    {SIGN_WORDS, EXTENT_DETAILS, 0, NULL, "^" FILE_NAME ":\\d+(?::\\d+)?: (?i:warning)\\b"},
    {SIGN_WORDS, EXTENT_PARAGRAPH, 1, NULL, "^\\d+:\\d+(?:-\\d+:\\d+)? +(?:warning|⚠)  "},
    {SIGN_WORDS, EXTENT_BLOCK, 0, NULL,
     "(?i)(?<![\\w/.=-])(?<!\\b0 |no )(?:fail(?:ed|ures?|s|ing)?|errors?|errored|cannot|can't"
     "|could ?n[o']t|unable to|not found|invalid|denied|refused|timed out|unexpected|missing"
     "|mismatch|broken|aborted|violations?)(?![\\w/-]|\\.\\w|[:= ] *0\\b|(?-i:, [A-Z]+,))"},
};

const RuleSet general_rules = {rules, G_N_ELEMENTS(rules)};
