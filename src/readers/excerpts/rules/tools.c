/* How build tools and package managers give up. */
#include "readers/excerpts/rules.h"

static const Rule rules[] = {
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
     "^\\[ERROR\\] Failed to execute goal(?!.*There are test failures)"
     "|^\\[FATAL\\]|^\\[error\\].*unresolved dependency"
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
    /* Docker, curl, Wget, tar, ssh, OpenSSL, GnuPG */
    {SIGN_TOOL, EXTENT_DETAILS, 0,
     "response from daemon|failed to solve|pull access denied|manifest for|COPY failed"
     "|Cannot connect to the Docker|Cannot perform an inter",
     "Error response from daemon|failed to solve\\b|^pull access denied|^manifest for .* not found"
     "|^COPY failed: |^Cannot connect to the Docker daemon|Cannot perform an interactive login"},
    {SIGN_ERROR, EXTENT_BLOCK, 0,
     "wget: |gzip: |tar: |ssh: |Host key verif|Permission denied (|bad decrypt|iv undefined|gpg: "
     "|Unable to establish SSL",
     "^wget: unable|^gzip: .*(?:not in gzip|unexpected end)|^tar: (?:This does not|Child returned)"
     "|^ssh: |^Host key verification failed|Permission denied \\(publickey|^bad decrypt"
     "|^iv undefined|^gpg: .*(?:failed|no valid)|^Unable to establish SSL"},
    /* nvm, RVM, pyenv, rbenv, phpenv, rustup, the Android SDK, Xcode, Carthage */
    {SIGN_TOOL, EXTENT_PARAGRAPH, 0,
     "not found - try|is not installed|Requested binary|Error running '|Unable to download"
     "|not accepted the|licences have not|xcodebuild: error|Task failed with exit",
     "^Version '.*' not found - try|^(?:py|rb|php)env: version .* is not installed"
     "|^Required \\S+ is not installed|^error: (?:toolchain|component|'\\S+') .*is not installed"
     "|^Requested binary installation but|^Error running '|^Unable to download .* archive"
     "|not accepted the license|licences have not been accepted|^xcodebuild: error"
     "|^Task failed with exit code"},
    /* LuaRocks, NuGet, Bower, Bundler, RubyGems, setuptools, rebar, R, knitr */
    {SIGN_TOOL, EXTENT_DETAILS, 0,
     "No results matching|Failed installing dep|Build error: |Unable to find version|ECONFLICT"
     "|ENORESTARGET|in any of the sources|While executing gem|Could not find a valid gem"
     "|find gem bundler|failed with exit status|===> |Dependency not avail",
     "^Error: (?:No results matching|Failed installing dependency|Build error: )"
     "|^Unable to find version '|^bower .*(?:ECONFLICT|ENORESTARGET)"
     "|^Could not find \\S+ in any of the sources|^ERROR: +(?:While executing gem|Could not find a)"
     "|can't find gem bundler|^error: command '.*' failed with exit status"
     "|^===> (?:Failed to|Package not found|Compiling .* failed)|^Dependency not available"},
    {SIGN_TOOL, EXTENT_PARAGRAPH, 0, "Quitting from lines|package or namespace load|ERROR: config",
     "^Quitting from lines|^Error: package or namespace load failed|^ERROR: configuration failed"},
    /* Grunt, gulp, Cake, MkDocs */
    {SIGN_EXIT, EXTENT_BEFORE, 8, "Use --force to|errored after|occurred when executing task",
     "^Warning: Task .* Use --force|^'\\S+' errored after|^An error occurred when executing task"},
    {SIGN_TOOL, EXTENT_DETAILS, 0, "Use --force to|in plugin|in strict mode",
     "^Warning: .* Use --force to continue|^\\w*Error in plugin |^Aborted with .* in strict mode"},
};

const RuleSet tool_rules = {rules, G_N_ELEMENTS(rules)};
