/* How programs crash. */
#include "readers/excerpts/rules.h"

static const Rule rules[] = {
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
    /* glog, Swift, GHC's runtime, the Erlang VM, Objective-C */
    {SIGN_CRASH, EXTENT_DETAILS, 0,
     "Check failed:|Fatal error: |fatal error: |ghc: panic|init terminating|Kernel pid|Assertion "
     "fai",
     "^F\\d{4} .*\\] Check failed: |^[Ff]atal error: .*: file \\S+\\.swift, line|^ghc: panic!"
     "|init terminating in do_boot|^Kernel pid terminated|\\*{3} Assertion failure in "},
};

const RuleSet crash_rules = {rules, G_N_ELEMENTS(rules)};
