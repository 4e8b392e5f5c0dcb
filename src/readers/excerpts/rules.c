#include "readers/excerpts/rules.h"

#define FILE_NAME "(?:[A-Za-z]:)?[^\\s:(]+\\.\\w{1,10}"
#define EXCEPTION "[\\w.$:\\\\]*(?:Error|Exception|Failure)"

/* Sign, extent, lines before, clues, pattern. */
const Rule rule_table[] = {
    /* CI services and the kernel */
    {SIGN_STOPPED, EXTENT_PARAGRAPH, 3,
     "No output has|Too long with no|exceeded the max|log length|timed out (a|has timed out a"
     "|took longer than",
     "^No output has been received in|^Too long with no output"
     "|^The (?:job|log length).* exceeded the max|^Build timed out \\(after"
     "|^The action .*has timed out after|execution took longer than"},
    {SIGN_STOPPED, EXTENT_DETAILS, 2,
     "No space left|heap out of mem|Killed signal|shutdown signal|lost communic|OOMKilled",
     "No space left on device|heap out of memory|Killed signal terminated program"
     "|runner has received a shutdown signal|runner.* lost communication|OOMKilled\\b(?!.*false)"},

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
     "^⎯+ (?:Failed (?:Tests|Suites)|Unhandled Error)|^✖ failing tests:"},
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

    /* Sanitizers, Valgrind, Go, Rust, C and C++, the JVM, shells */
    {SIGN_CRASH, EXTENT_PARAGRAPH, 0,
     "Sanitizer:|: runtime error:|DATA RACE|Invalid read|Invalid write|definitely lost in",
     "(?:ERROR|WARNING): \\w+Sanitizer:|:\\d+: runtime error: |^WARNING: DATA RACE"
     "|^==\\d+== (?:Invalid (?:read|write)|.* definitely lost in)"},
    {SIGN_CRASH, EXTENT_DETAILS, 0, "panic: |fatal error: ",
     "^panic: |^fatal error: (?:all goroutines|concurrent map|runtime|unexpected signal)"},
    {SIGN_CRASH, EXTENT_PARAGRAPH, 0, "panicked at", "^thread '.*' (?:\\(\\d+\\) )?panicked at"},
    {SIGN_CRASH, EXTENT_DETAILS, 3,
     "Segmentation f|core dumped|: Assertion |Assertion failed|terminate called|Abort trap"
     "|Bus error|Illegal instr|Fatal Python|fatal error has been|uncaught exception|Killed",
     "Segmentation fault|\\(core dumped\\)|: Assertion [`'].* failed"
     "|^Assertion failed: .*line \\d|^terminate called|Abort trap: 6"
     "|\\d (?:Bus error|Illegal instruction|Killed)\\b|^Killed$|^Fatal Python error"
     "|A fatal error has been detected|[Tt]erminating .*uncaught exception"},

    /* gcc, clang, javac, swiftc, GHC, gfortran, mypy; MSVC, C#, tsc, nvcc; Maven, sbt, Kotlin */
    {SIGN_COMPILER, EXTENT_DETAILS, 0, ": error|: fatal error",
     "^(?:❌ +|\\[\\w+\\] +)?[^\\s:][^:]*(?::\\\\[^:]+)?(?::[\\d(][\\d:,()-]*"
     "|\\(\\d+[,\\d]*\\) ?): (?:(?:fatal )?error|Error)\\b"},
    {SIGN_COMPILER, EXTENT_DETAILS, 0, "- error TS|❌|ERROR in |: error |: fatal error ",
     ":\\d+ - error TS\\d|^❌ +\\S+:\\d+:\\d+: |^ERROR in \\S|: (?:fatal )?error [A-Z]+\\d{3,}\\b"},
    {SIGN_COMPILER, EXTENT_DETAILS, 0, "[error] |.kt:|.kts:|.groovy: |.gradle': ",
     "^\\[(?i:error)\\] (?:-- .*Error: )?" FILE_NAME ":\\[?\\d|^e: \\S+\\.kts?:"
     "|^\\S+\\.groovy: -?\\d+: "},
    /* Go, Elixir, webpack, Clojure. rustc needs two lines, and is left to diagnostics.c. */
    {SIGN_COMPILER, EXTENT_DETAILS, 0, ".go:", "^(?:vet: )?\\S+\\.go:\\d+:\\d+: (?!.*\\(\\w+\\)$)"},
    {SIGN_COMPILER, EXTENT_PARAGRAPH, 0,
     "Compilation error|CompileError|Failed to compile|Unable to compile|Module not found:"
     "|Syntax error compil|CompilerException",
     "^== Compilation error|^\\*\\* \\(CompileError\\)|^Failed to compile"
     "|Unable to compile TypeScript|^Module not found: |^Syntax error compiling"
     "|Compiler\\$?CompilerException"},
    /* Linkers */
    {SIGN_COMPILER, EXTENT_DETAILS, 1,
     "undefined ref|multiple definition|Undefined symbol|cannot find -l|ld: |lld-link:",
     ": (?:undefined reference to|multiple definition of)|^(?:❌ +)?Undefined symbols"
     "|cannot find -l|^(?:❌ +)?\\S*\\b(?:ld|lld|lld-link): (?:error|library|framework|symbol)"},
    /* TeX, PHP, Perl */
    {SIGN_COMPILER, EXTENT_PARAGRAPH, 0,
     "TeX Error|Undefined control|! Package|! Emergency|! Missing|! I can|! Font|! File",
     "^! (?! )\\w.*\\.$|^! .* Error|\\.(?:tex|sty|cls):\\d+: (?:.* Error|Undefined control)"},
    {SIGN_COMPILER, EXTENT_DETAILS, 0, "Parse error:|Fatal error:|Can't locate|syntax error at",
     "^(?:PHP )?(?:Parse|Fatal) error: |^(?:# +)?(?:Error: +)?Can't locate |^syntax error at "},

    /* ctest, GoogleTest, Meson, Automake, Bazel, pytest, cargo, and home-made runners */
    {SIGN_TEST_NAME, EXTENT_PARAGRAPH, 0,
     "tests FAILED:|Failed Tests (|***Failed|***Exception|***Timeout",
     "^The following tests FAILED:|^Failed Tests \\("
     "|Test +#\\d+: .*\\*\\*\\*(?:Failed|Exception|Timeout)"},
    {SIGN_EXIT, EXTENT_SECTION, 0, "FAILED: ", "^FAILED: (?:\\[code=\\d+\\] )?\\S*[./]"},
    {SIGN_EXIT, EXTENT_DETAILS, 4, "BUILD FAIL|TEST FAILED|FAILED|FAIL\t",
     "^(?:\\[INFO\\] )?BUILD FAIL(?:URE|ED in)|^\\*\\* \\w+ FAILED|^(?:> Task )?:\\S+ FAILED$"
     "|^FAILED \\(\\w+=|^FAIL\\t|^(?:FAILED|ERROR): Build did NOT|^FAILURE: Build"},
    {SIGN_TEST_NAME, EXTENT_PARAGRAPH, 0, "FAIL|TIMEOUT|ERROR",
     "^(?:\\[ *FAIL(?:ED|URE)? *\\]|FAIL(?:ED)?:?) +(?!0\\b)\\S|^\\S.*(?: \\.\\.\\.|  |:"
     "|\\t) ?\\[?(?:FAIL(?:ED)?|ERROR|TIMEOUT)\\]?(?: +(?:in )?[\\[(]?[\\d. ]+[m%s].*)?$"
     "|::\\S+ FAILED|\\S FAILED$"},
    {SIGN_TEST_NAME, EXTENT_DETAILS, 0, "✗|✘|✕|✖|× ",
     "^(?:✗|✘|✕|✖|×) (?!\\d+ (?:problem|error|warning))"},

    /* CMake, Autoconf, Meson, make, Ninja, Bazel */
    {SIGN_TOOL, EXTENT_DETAILS, 0,
     "CMake Error|configure: error|: ERROR: |No rule to make|No targets spec|missing separator"
     "|ninja: error",
     "^CMake Error|^configure: error|meson\\.build:\\d+:\\d+: ERROR"
     "|\\*\\*\\* (?:No rule to make|No targets specified|missing separator)|^ninja: error"},
    {SIGN_TOOL, EXTENT_DETAILS, 0, "ERROR: /|during the fetch|ERROR: no such",
     "^ERROR: (?:/\\S+:\\d+:\\d+: |An error occurred during the fetch|no such (?:package"
     "|target))"},
    /* Gradle, Maven, Ant, sbt, Leiningen, rake, mix, rebar, Cabal, Stack */
    {SIGN_TOOL, EXTENT_PARAGRAPH, 0, "What went wrong|rake aborted|rails aborted|BUILD FAILED",
     "^\\* What went wrong:|^(?:rake|rails) aborted!|^BUILD FAILED$"},
    {SIGN_TOOL, EXTENT_DETAILS, 0,
     "Failed to execute goal|[FATAL]|unresolved dep|Could not find artif|Could not transfer|** (",
     "^\\[ERROR\\] Failed to execute goal|^\\[FATAL\\]|^\\[error\\].*unresolved dependency"
     "|^Could not (?:find|transfer) artifact|^\\*\\* \\([\\w.]+\\)"},
    {SIGN_TOOL, EXTENT_PARAGRAPH, 0,
     "cabal: |While constructing|While building|Error: [Cabal|Error: [S-",
     "^cabal: |While (?:constructing the build plan|building )|^Error: \\[(?:Cabal|S)-\\d"},
    /* apt, dnf, Homebrew, pip, conda, uv, Poetry, npm, Yarn, pnpm */
    {SIGN_TOOL, EXTENT_DETAILS, 0,
     "E: Unable|E: Failed|E: Package|E: The |E: Could|E: There|E: Version|E: Sub"
     "|unmet dependencies|No match for arg|No available formula",
     "^E: [A-Z]|have unmet dependencies:|^No match for argument|No available formula"},
    {SIGN_TOOL, EXTENT_DETAILS, 0,
     "No matching dist|Could not find a version|Cannot install|requires Python|different Python"
     "|NotFoundError|PackageNotFound|Unsatisfiable|No solution found|solving failed",
     "No matching distribution found|Could not find a version that|^ERROR: Cannot install"
     "|requires (?:a different )?Python(?::| ')"
     "|^(?:PackagesNotFoundError|ResolvePackageNotFound|UnsatisfiableError)"
     "|No solution found when|version solving failed"},
    {SIGN_TOOL, EXTENT_DETAILS, 0,
     "npm ERR! |npm error |ERR_PNPM|is incompatible with|error An unexp|lockfile needs",
     "^npm (?:ERR!|error) (?:code E(?!LIFECYCLE)|[Mm]issing script)|ERR_PNPM_(?!RECURSIVE)"
     "|^error .*(?:is incompatible with this module|An unexpected error|lockfile needs)"},
    /* Bundler, Composer, CocoaPods, cargo, Go modules, R, cpanm, LuaRocks */
    {SIGN_TOOL, EXTENT_SECTION, 0, "requirements could not|Bundler could not",
     "^Your requirements could not be resolved|^Bundler could not find"},
    {SIGN_TOOL, EXTENT_PARAGRAPH, 0,
     "Gem::|Could not find gem|requires Ruby|Your bundle |[!] |Error installing",
     "^Gem::\\S+Error|^Could not find gem|requires Ruby version"
     "|^Your bundle (?:is locked|only supports)|^\\[!\\] |^ERROR: +Error installing"},
    {SIGN_TOOL, EXTENT_SECTION, 0, "failed to run custom|failed to select a",
     "^error: failed to (?:run custom build command|select a version)"},
    {SIGN_TOOL, EXTENT_DETAILS, 0,
     "cannot find package|unrecognized import|missing go.sum|unknown revision|no required module"
     "|errors parsing go",
     "cannot find package \"|unrecognized import path|missing go\\.sum entry"
     "|^go: .*(?:unknown revision|errors parsing)|no required module provides"},
    {SIGN_TOOL, EXTENT_DETAILS, 0,
     "* checking|ERROR: dependenc|! Installing|! Configure|! Couldn't",
     "^\\* checking .* (?:ERROR|WARNING)$|^ERROR: dependenc"
     "|^! (?:Installing .* failed|Configure failed|Couldn't find)"},
    /* git, Terraform, Ansible, Sphinx, Jekyll, coverage gates */
    {SIGN_TOOL, EXTENT_DETAILS, 2, "fatal: |CONFLICT (",
     "^fatal: (?:Remote branch|[Cc]ould(?: not|n't) (?:read|find)|unable to access"
     "|reference is not|Authentication|repository|\\[.*(?:FAILED|UNREACHABLE))|^CONFLICT \\("},
    {SIGN_TOOL, EXTENT_PARAGRAPH, 0,
     "│ Error:|treated as error|Sphinx error|Extension error|Liquid Exception|Conversion error",
     "^│ Error: |^(?:Warning, treated as error|Sphinx error|Extension error).*:"
     "|^(?:Liquid Exception|Conversion error):"},
    {SIGN_TOOL, EXTENT_DETAILS, 0, "coverage",
     "(?i)coverage.*(?:not (?:met|meet|reached)|is below|less than fail)"},

    /* ESLint, stylelint, ShellCheck, PHP_CodeSniffer, html-proofer, rustfmt, Black, Prettier,
       pre-commit, diff */
    {SIGN_LINT, EXTENT_PARAGRAPH, 1, "error  |✖", "^\\d+:\\d+ +(?:error|✖)  "},
    {SIGN_LINT, EXTENT_PARAGRAPH, 2, "^-- SC|-^ SC", "^\\^-.* SC\\d{4}"},
    {SIGN_LINT, EXTENT_SECTION, 2,
     "ERROR AFFECT|ERRORS AFFECT|ERROR AND|ERRORS AND|Offenses:|Issues :-(",
     "^FOUND \\d+ ERROR|^Offenses:$|^Issues :-\\($"},
    {SIGN_LINT, EXTENT_DETAILS, 1, "*  External|*  intern|*  image|*  linking|*  At ",
     "^\\*  (?:External link|internal|image|linking to|At )"},
    {SIGN_LINT, EXTENT_PARAGRAPH, 0,
     "Diff in |would reformat|Code style issues|...Failed|incorrectly sorted|diff --git|diff -u",
     "^Diff in \\S+|^[Ww]ould reformat|^\\[warn\\] Code style issues|^\\w.*\\.{3}Failed$"
     "|Imports are incorrectly sorted|^diff (?:--git|-u) "},
    /* PHPStan, Dart, HLint, SwiftLint, Checkstyle, Psalm, Perl::Critic */
    {SIGN_LINT, EXTENT_SECTION, 0, ".php|error •|warning •|.hs:",
     "^Line +\\S+\\.php$|^(?:error|warning) • |\\.hs:\\S+ Suggestion: "},
    {SIGN_LINT, EXTENT_DETAILS, 0, " Violation: |ERROR: |[ant:|(Severity: ",
     ":\\d+: (?:warning|error): .* Violation: "
     "|^(?:ERROR:(?: \\w+ -)?|\\[ant:\\w+\\] \\[ERROR\\]) " FILE_NAME "[:\\[]\\d"
     "|\\(Severity: \\d\\)$"},

    /* Python, the JVM, Node.js, .NET, Ruby, Lua, R, PowerShell, Vim, Erlang */
    {SIGN_EXCEPTION, EXTENT_TRACEBACK, 0, "Traceback (", "^Traceback \\(most recent call last\\):"},
    {SIGN_EXCEPTION, EXTENT_DETAILS, 0, "Error:|Error [|Exception|Error)|Failure:",
     "^(?:Uncaught |Unhandled [Ee]xception[.:] |Caused by: "
     "|Exception in thread \".*\" )?(?=\\w\\w)" EXCEPTION "(?<!^Error"
     "|^Failure)(?: \\[\\w+\\])?(?::|$)|:\\d+:in .*\\([\\w:]+(?:Error|Exception)\\)$"},
    {SIGN_EXCEPTION, EXTENT_DETAILS, 1,
     "stack traceback|Error detected wh|CRASH REPORT|ERROR REPORT",
     "^stack traceback:|^Error detected while processing|^=(?:CRASH|ERROR) REPORT="},
    {SIGN_EXCEPTION, EXTENT_DETAILS, 4, "CategoryInfo", "^\\+ CategoryInfo "},

    /* Assertions, in many libraries' words */
    {SIGN_EXCEPTION, EXTENT_DETAILS, 1, "assert|expected",
     "^(?:Failed asserting|Assertion (?:\\S+ ){0,3}failed|assertion failed)"
     "|^(?:\\S+: )?[Ee]xpected\\b.*\\b(?:but (?:got|was|found)|to (?:equal|be))\\b"},

    /* What wraps a command, and adds nothing */
    {SIGN_EXIT, EXTENT_DETAILS, 6,
     "*** [|npm ERR! |npm error |Command failed|exit status|exit code|exited with|non-zero"
     "|InvocationError",
     "^\\S*make(?:\\[\\d+\\])?: \\*\\*\\* \\[.*\\d$"
     "|^npm (?:ERR!|error) (?:code|Test failed|Lifecycle)|^error Command failed"
     "|(?:exit(?:ed)? (?:with )?(?:status|code)|non-zero (?:exit )?code):? [1-9]"},

    {SIGN_ERROR, EXTENT_DETAILS, 0, "error|fatal|ERR!",
     "^(?!ERROR: pip's dep)(?:\\S+:? ){0,3}?\\W{0,4}(?:(?i:error"
     "|fatal)(?:\\[[\\w-]+\\])? ?[:\\]!]|(?:ERROR|FATAL|ERR!)(?: |$))"
     "|^(?:[Ee]rror|Fatal) (?!\\d)\\w"},
    {SIGN_ERROR, EXTENT_DETAILS, 0,
     "not found|No such file|Permission denied|curl: (|not recognized as|unbound variable"
     "|syntax error",
     "command not found|: not found$|: No such file or directory|: Permission denied"
     "|^curl: \\(\\d|is not recognized as|: unbound variable|: syntax error"},

    {SIGN_ERROR, EXTENT_DETAILS, 0, "FAIL",
     "(?<![\\w/=-])(?<!\\b0 )FAIL(?:ED|URE)?(?![\\w/=-]|:? +0\\b)"},

    /* flake8, pylint, RuboCop, golint, markdownlint, luacheck, erlc, and others that give a place
     */
    {SIGN_LINT, EXTENT_DETAILS, 0, NULL,
     "^" FILE_NAME ": ?\\d+(?::\\d+)?(?::| [A-Z]) ?(?!\\d|in |.{0,4}(?i:note|info|skipped)"
     "|\\w*(?i:warning))\\S"},
    {SIGN_WORDS, EXTENT_DETAILS, 0, NULL,
     "(?i)(?<![\\w/.=-])(?<!\\b0 |no )(?:fail(?:ed|ures?|s|ing)?|errors?|errored|cannot|can't"
     "|could ?n[o']t|unable to|not found|invalid|denied|refused|timed out|unexpected|missing"
     "|mismatch|broken|aborted|violations?)(?![\\w/-]|\\.\\w|[:= ] *0\\b)"},
};

const guint rule_count = G_N_ELEMENTS(rule_table);
G_STATIC_ASSERT(G_N_ELEMENTS(rule_table) <= MOST_RULES);
