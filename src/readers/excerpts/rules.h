/* The lines by which tools say that something went wrong. */
#pragma once

#include "readers/excerpts/backlog.h"

/* What a line shows, the most telling first. */
typedef enum {
    SIGN_STOPPED,   /* the job ran out of time, memory or disk */
    SIGN_TEST,      /* why a test failed */
    SIGN_CRASH,     /* a sanitizer's report, a panic, a signal */
    SIGN_COMPILER,  /* a compiler's or linker's error */
    SIGN_TEST_NAME, /* that a test failed */
    SIGN_TOOL,      /* a known tool gives up, and says why */
    SIGN_LINT,      /* a linter's or formatter's complaint */
    SIGN_EXCEPTION, /* an exception, which may have been caught */
    SIGN_FAIL,      /* any line that shouts FAIL */
    SIGN_ERROR,     /* any line that calls itself an error */
    SIGN_EXIT,      /* a command failed, for a reason that it printed just before */
    SIGN_WORDS,     /* a line that merely sounds bad */
    SIGN_TAIL,      /* no rule: how the step ended */
    SIGN_COUNT,
    SIGN_NONE = SIGN_COUNT,
} FailureSign;

/* Which lines belong to a match, besides a fixed number before it. */
typedef enum {
    EXTENT_DETAILS,   /* those indented further, stack frames, notes, diffs */
    EXTENT_AROUND,    /* details, and the lines just above that are indented further */
    EXTENT_BLOCK,     /* those that indentation and blank lines show to belong to it */
    EXTENT_PARAGRAPH, /* all up to a blank line, then details */
    EXTENT_SECTION,   /* all up to the tool's summary */
    EXTENT_BEFORE,    /* what was said last before it */
    EXTENT_TRACEBACK, /* the last frames, and the exception that follows them */
} RuleExtent;

struct ExcerptRule {
    FailureSign sign;
    RuleExtent extent;
    guint lines_before;
    /* For keywords_add. A rule without clues is tried only on the last lines of a failed step. */
    const char *clues;
    const char *pattern; /* for a line less its prefix and indentation */
};

/* Each ExcerptRule of the files in rules/, in the order of their names and lines: the first that
 * matches wins. Their text is never freed. */
GArray *rules_load(void);
