/* The errors of compilers and linkers. */
#include "readers/excerpts/rules.h"

static const Rule rules[] = {
    /* gcc, clang, javac, swiftc, GHC, gfortran, mypy; MSVC, C#, tsc, nvcc; Maven, sbt, Kotlin */
    {SIGN_COMPILER, EXTENT_DETAILS, 0, ": error|: fatal error",
     "^(?:❌ +|\\[\\w+\\] +)?[^\\s:][^:]*(?::\\\\[^:]+)?(?::[\\d(][\\d:,()-]*"
     "|\\(\\d+[,\\d]*\\) ?): (?:(?:fatal )?error|Error)\\b"},
    {SIGN_COMPILER, EXTENT_DETAILS, 0, "- error TS|❌|ERROR in |: error |: fatal error ",
     ":\\d+ - error TS\\d|^❌ +\\S+:\\d+:\\d+: |^ERROR in \\S"
     "|: (?:fatal )?error [A-Z]+\\d{3,}\\b"},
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
    /* GHC before 8, erlc, Mono and Roslyn without a place, Elm, Flow, Babel, Rollup, esbuild, Sass
     */
    {SIGN_COMPILER, EXTENT_DETAILS, 0,
     ".hs:|.lhs:|.erl:|.hrl:|error CS|error FS|error MSB|error NU",
     "^\\S+\\.l?hs:[\\d(][\\d:,()-]*:$|^\\S+\\.[eh]rl:\\d+:(?:\\d+:)? (?!Warning)\\S"
     "|^error (?:CS|FS|MSB|NU)\\d{4}"},
    {SIGN_COMPILER, EXTENT_SECTION, 0, "Error ---|Error ┈|.elm",
     "^Error (?:-{3}|┈).* \\S+:\\d+:\\d+$|^-- [A-Z ]+ -{3,} \\S+\\.elm$"},
    {SIGN_COMPILER, EXTENT_PARAGRAPH, 0, "[!] |✘ [ERROR]|Module build failed|Sass|Error: Undefined",
     "^\\[!\\] (?:\\(.*\\) )?\\w*Error: |^✘ \\[ERROR\\] |^Module build failed"
     "|^Sass(?:C?::Syntax)?Error: |^Error: Undefined (?:variable|mixin)"},
    /* Lua, Perl, Ruby and shells that cannot load a file */
    {SIGN_COMPILER, EXTENT_DETAILS, 0,
     "luac: |Global symbol|Bareword |syntax error, un|syntax error near|: syntax error: ",
     "^\\S*luac: |^(?:Global symbol|Bareword) \".* line \\d|\\.rb:\\d+: syntax error, "
     "|: line \\d+: syntax error"},
};

const RuleSet compiler_rules = {rules, G_N_ELEMENTS(rules)};
