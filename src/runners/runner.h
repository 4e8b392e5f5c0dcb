/* What cidash knows of a test runner: how to tell its tests, and how it names, selects and leaves
 * out tests. Quarantine, shards and commands all come from these rows; table.c lists them. */
#pragma once

#include "model/history.h"
#include "runners/ids.h"

typedef struct TestRunner TestRunner;

/* A test with all that the history tells of it. No text is NULL, but any may be empty. */
typedef struct {
    const char *suite, *name, *file;
    const char *path;            /* of its file from the repository's root; only for commands */
    const char *format, *report; /* of the results that name it, and the path of their file */
    const char *message;         /* of a failure */
    const Job *job;              /* that these facts are from */
    gboolean is_changing;        /* as in Test */
    const TestRunner *runner;    /* NULL if nothing shows which one ran it */
    guint runners_seen;          /* a bit for each row of the table whose own output the job has */
} KnownTest;

/* A test as a candidate for quarantine. */
typedef struct {
    const KnownTest *test;
    char *id;          /* NULL if the runner cannot name it */
    const char *doubt; /* why it must stay in, or NULL */
    gboolean is_out;   /* it is flaky, and the filter leaves it out */
} Candidate;

/* How to run one test. */
typedef struct {
    GString *line;     /* for a POSIX shell */
    GString *verdicts; /* arms of a shell's `case` on its output; empty if that cannot be judged */
    gboolean needs_build; /* the line does not compile the test */
} Reproduction;

#define IS_GOOD(patterns) patterns ") exit 0;; "
#define IS_BAD(patterns) patterns ") exit 1;; "
#define IS_NEITHER(patterns) patterns ") ;; "

/* What a filter can say of the file, class or suite that holds a test. */
typedef enum {
    FILES_UNKNOWN, /* nothing: it sees only names */
    FILES_KNOWN,
    FILES_ONLY, /* shards have to take them whole */
} FileSupport;

struct TestRunner {
    const char *name;
    const TestRunner *kin; /* another runner whose tests it can name too */

    /* The formats that it writes itself, ending with NULL. */
    const char *const *formats;
    /* For formats that many runners write. These patterns see "SUITE\tNAME\tFILE": `shape` matches
     * where a test could be this runner's, and `own_shape` where it can hardly be another's. */
    const char *shape, *own_shape;
    /* A pattern for what it leaves in a report's path or a failure's message. */
    const char *traces;

    /* The test's id (ids.h), or NULL. Sets `doubt` if there is none, or if it may take more tests
     * than this one. */
    char *(*identify)(const KnownTest *test, const char **doubt);
    /* Optional. Changes an id in place, so that ids which a filter cannot tell apart are equal. */
    void (*blur)(char *id);
    FileSupport files;
    gboolean names_recur;    /* tests in several files often have one id */
    gboolean has_subtests;   /* a test fails with any test whose id extends its own */
    gboolean matches_inside; /* its filter is not anchored, so only whole parts of an id will do */
    gboolean takes_newlines;
    gsize longest_filter; /* in bytes; 0 for what a command line takes */

    /* Writes the filter that leaves out these ids, of which there may be none. */
    void (*leave_out)(GString *filter, const GPtrArray *ids);
    /* In its place, for a runner that has to choose among several ways. It gets every Candidate,
     * and gives a doubt to those that it keeps in after all. */
    void (*leave_out_with_care)(GString *filter, GArray *candidates);
    /* Writes the arguments that run what matches `keep`, or everything if that is NULL, but nothing
     * that matches `drop`. Only `drop` may be empty. */
    void (*select)(GString *arguments, const GPtrArray *keep, const GPtrArray *drop);
    /* Leaves the line empty if it would be a guess. */
    void (*reproduce)(Reproduction *reproduction, const KnownTest *test, const char *id);
};

extern const TestRunner runner_ctest, runner_gtest, runner_lit, runner_pytest, runner_go,
    runner_maven, runner_gradle, runner_jest, runner_vitest, runner_playwright, runner_dotnet,
    runner_nextest;

#define FORMATS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define DOUBT_NAME "its name is not one that this runner's filter knows"
#define DOUBT_NAMESAKE "this runner's filter cannot single it out"
#define DOUBT_ONE_CASE "this runner's filter takes all cases of a test, new ones too"

/* For `identify`. */
static inline char *no_id(const char **doubt, const char *reason)
{
    *doubt = reason;
    return NULL;
}
