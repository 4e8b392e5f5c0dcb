/* The complaints of linters, formatters and link checkers. */
#include "readers/excerpts/rules.h"

static const Rule rules[] = {
    /* ESLint, stylelint, ShellCheck, PHP_CodeSniffer, html-proofer, rustfmt, Black, Prettier,
       pre-commit, diff */
    {SIGN_LINT, EXTENT_BLOCK, 1, "error  |✖", "^\\d+:\\d+ +(?:error|✖)  "},
    {SIGN_LINT, EXTENT_PARAGRAPH, 2, "^-- SC|-^ SC", "^\\^-.* SC\\d{4}"},
    {SIGN_LINT, EXTENT_SECTION, 2, "ERROR AFFECT|ERRORS AFFECT|ERROR AND|ERRORS AND|Issues :-(",
     "^FOUND \\d+ ERROR|^Issues :-\\($"},
    {SIGN_LINT, EXTENT_SECTION, 0, "Offenses:", "^Offenses:$"},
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
    /* JSHint, XO, standard, SCSS-Lint, markdownlint, Pylint, Credo, Luacheck, PHP CS Fixer */
    {SIGN_LINT, EXTENT_DETAILS, 0, ", col |[W] |[E] |[C] | MD0",
     "^\\S+: line \\d+, col \\d+, |^\\S+:\\d+(?::\\d+)? \\[[WEC]\\] \\w|^\\S+: ?\\d+(?::\\d+)?:? "
     "MD\\d{3}"},
    {SIGN_LINT, EXTENT_PARAGRAPH, 1, "✖ ", "^✖ +\\d+:\\d+ "},
    {SIGN_LINT, EXTENT_PARAGRAPH, 0, "standard: Use|*** Module |[R] |[F] |[W] |[C] |[D] |Checking ",
     "^(?:semi)?standard: Use |^\\*{13} Module |^┃ \\[[RFWCD]\\] "
     "|^Checking \\S+ +[1-9]\\d* (?:warning|error)s?$"},
    {SIGN_LINT, EXTENT_SECTION, 1, "begin diff", "^-+ begin diff -+$"},
    /* gofmt, Scalafmt, Spotless, mix format, codespell, the Nu HTML checker */
    {SIGN_LINT, EXTENT_PARAGRAPH, 0,
     "not formatted|n't formatted|format violations|gofmt|not properly form|formatted incorrectly",
     "(?i)(?:files?|code) (?:is|are|was|were) not (?:properly |correctly )?formatted"
     "|isn't formatted properly|had format violations|(?:not|n't) (?:been )?gofmt"
     "|formatted incorrectly"},
    {SIGN_LINT, EXTENT_DETAILS, 0,
     " ==> |\"file:", "^\\S+:\\d+: \\S+ +==> \\w|^\"file:.*\":[\\d.-]+: error: "},
    /* markdown-link-check, lychee, Sphinx's linkcheck, LinkChecker, broken-link-checker, Danger */
    {SIGN_LINT, EXTENT_DETAILS, 0, "[✖] |✗ [|) broken |BROKEN|[404]|[410]",
     "^\\[✖\\] |^✗ \\[|^\\(.*line +\\d+\\) broken |─BROKEN─ |^\\[4(?:04|10)\\] "},
    {SIGN_LINT, EXTENT_PARAGRAPH, 4, "Result     Error", "^Result {5}Error: "},
    {SIGN_LINT, EXTENT_PARAGRAPH, 0, "Errors:|## Failures", "^(?:Errors:|## Failures)$"},
};

const RuleSet linter_rules = {rules, G_N_ELEMENTS(rules)};
