/* A console's description, compiled into the rules that engine.c follows. docs/own-formats.md says
 * what each key and word means. */
#pragma once

#include "base/keywords.h"
#include "base/pattern.h"
#include "readers/consoles/console.h"
#include "readers/formats/description.h"

/* The words of a rule's key, in the order in which they take effect. */
/* clang-format off */
#define ACTIONS(X) \
    X(OPEN, "open") X(START, "start") X(JOIN, "join") X(RESUME, "resume") \
    X(SUITE, "suite") X(LABEL, "label") X(HEADING, "heading") X(RELIST, "relist") \
    X(FORGIVE, "forgive") X(BEGIN, "begin") X(RESULT, "result") X(ABOUT, "about") \
    X(OUTSIDE, "outside") X(AGAIN, "again") X(PART, "part") X(RETRY, "retry") X(MAYBE, "maybe") \
    X(EACH, "each") X(ABOVE, "above") X(DROP, "drop") X(MESSAGE, "message") X(NESTED, "nested") X(HIDE, "hide") \
    X(PLANNED, "planned") X(COUNTS, "counts") X(SUBTOTALS, "subtotals") X(LATEST, "latest") \
    X(TOTALS, "totals") X(END, "end") X(MORE, "more") X(FAILURE, "failure") \
    X(INCOMPLETE, "incomplete") X(REPLACE_IN_NAME, "replace_in_name") \
    X(REPLACE_IN_SUITE, "replace_in_suite")

/* The names of a pattern's groups. The first three are in the order of Verdict. */
#define GROUPS(X) \
    X(PASSED, "passed") X(FAILED, "failed") X(SKIPPED, "skipped") X(TOTAL, "total") \
    X(PLANNED, "planned") X(RETRIES, "retries") X(ATTEMPT, "attempt") X(LINE, "line") \
    X(COUNTS, "counts") X(STATUS, "status") X(SUITE, "suite") X(NAME, "name") \
    X(DURATION, "duration") X(MESSAGE, "message") X(FILE, "file") X(INDENT, "indent")
/* clang-format on */

#define ACTION_CONSTANT(name, word) ACTION_##name,
#define GROUP_CONSTANT(name, word) GROUP_##name,
enum { ACTIONS(ACTION_CONSTANT) };
typedef enum { GROUPS(GROUP_CONSTANT) GROUP_COUNT } Group;

#define DO(name) (G_GUINT64_CONSTANT(1) << ACTION_##name)
#define DO_TEST (DO(BEGIN) | DO(RESULT) | DO(ABOUT) | DO(OUTSIDE))
#define DO_COUNT (DO(COUNTS) | DO(SUBTOTALS) | DO(LATEST) | DO(TOTALS))
#define DO_REPLACE (DO(REPLACE_IN_NAME) | DO(REPLACE_IN_SUITE))

typedef struct {
    Pattern *pattern;
    Group groups[MATCH_GROUPS]; /* by number; GROUP_COUNT for one without a name */
} Matcher;

typedef struct {
    guint64 actions;
    guint32 sections;    /* a bit for each in which it applies */
    int next_section;    /* or -1 */
    ResultStatus status; /* unless the line has a word for it */
    char *source;        /* the pattern, with its definitions filled in */
    char *replacement;   /* of a rule that replaces */
    char *clues;
    guint line;
    Matcher *matcher; /* for rule_matcher */
} GrammarRule;

/* How a runner's totals relate to the tests that it names. */
enum {
    NAMES_SOME = 1,    /* it may name some passes and only count the others */
    NAMES_MORE = 2,    /* it may name tests that no totals count */
    COUNTS_TRIES = 4,  /* each try and each failing part of a test is counted */
    COUNTS_CHECKS = 8, /* its failures are assertions, of which one test can have many */
};

/* A set of rules has a bit for each. */
enum { MOST_RULES = 64 };

typedef struct {
    Runner runner; /* first, so that a Console leads here */
    const Description *description;
    gboolean is_own; /* a project wrote it */
    GrammarRule rules[MOST_RULES];
    guint rule_count;
    guint64 actions;   /* of all rules */
    guint64 openers;   /* the rules that are tried while no invocation is open */
    guint64 replacers; /* the rules that are for names and not for lines */
    guint64 clueless;
    GArray *words;           /* ResultWord */
    GStrv total_words;       /* or NULL */
    char *joiner;            /* between headings */
    gboolean headings_suite; /* headings make the suite, and not the start of the name */
    guint traits;
    Keywords *keywords; /* for grammar_candidates */
} Grammar;

/* Borrows the description. The patterns of a project's own are compiled at once, so that a mistake
 * is reported; the others wait until a line has their clue. */
Grammar *grammar_new(const Description *description, gboolean is_own, GError **error);
void grammar_free(Grammar *grammar);

/* The rules that may match the text. Threads may share the grammar here and below. */
guint64 grammar_candidates(Grammar *grammar, Span text);
const Matcher *rule_matcher(GrammarRule *rule);

/* What the description, or else common usage, means by a word such as "FAIL". */
gboolean grammar_status(const Grammar *grammar, Span word, ResultStatus *status);
