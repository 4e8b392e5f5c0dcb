/* What was concluded from a history; findings/findings.h computes it and docs/findings.md gives the
 * rules. Everything here belongs to the Findings and points into the History, which must outlive
 * it. No array is NULL. An `id` is stable between builds, and no finding mixes projects. */
#pragma once

#include "model/branches.h"

typedef struct Trends Trends;
typedef struct Failure Failure;
typedef struct Incident Incident;

/* In place of an index into History.tests, where a job failed and no test did. */
#define NO_TEST G_MAXUINT32

/* Both of its texts are NULL for NO_TEST. */
static inline Test test_or_none(const History *history, guint32 test)
{
    return test == NO_TEST ? (Test){0} : g_array_index(history->tests, Test, test);
}

enum { SCOPE_MAX_VALUES = 8 };

/* What a finding is confined to. A cell is inside if, on each axis named here, it has one of that
 * axis's values. No values means everywhere. Outside a matrix, the axis is "job". */
typedef struct {
    AxisValue values[SCOPE_MAX_VALUES]; /* those of one axis are adjacent */
    guint count;
    guint hits, trials;   /* inside */
    guint trials_outside; /* none of which was a hit */
} Scope;

/* A file in the notes folder. */
typedef struct {
    gint64 id;
    const char *path;
    const char *title;   /* its own, else the file's name */
    const char *url;     /* an http or https link to the tracker, or NULL */
    const char *body;    /* Markdown, without the header */
    const char *problem; /* why its header can match nothing, or NULL */
    guint failure_count;
} KnownIssue;

/* Failures whose messages differ only in numbers, addresses, paths and ids, on any branch. */
typedef struct {
    gint64 id;
    const Project *project;
    const char *title;   /* the telling line of its first message, else the test's or job's name */
    gboolean has_cause;  /* FALSE where the messages say nothing, so it holds one test or job */
    GPtrArray *failures; /* Failure, oldest first */
    GArray *shapes;      /* guint64: the message_shape of each of its causes */
    guint test_count, run_count;
} FailureGroup;

typedef enum { OUTAGE_MANY_TESTS, OUTAGE_RUNNER_LOST } OutageKind;

/* A job that failed for a reason that says nothing about its tests. */
typedef struct {
    OutageKind kind;
    const Job *job;
    const FailureGroup *group; /* NULL for a lost runner whose job counts as cancelled */
    guint test_count;          /* that it made fail */
} Outage;

typedef struct {
    const char *key;
    const char *before, *after; /* NULL where it was not set */
    guint cell_count;
} EnvironmentChange;

/* Where something broke and was mended. Each run is a first attempt on the default branch. */
typedef struct {
    const Run *last_good; /* NULL if it never passed before */
    const Run *first_bad;
    const Run *last_bad;
    const Run *fixed;        /* NULL if no pass followed */
    gboolean is_open;        /* it fails now; FALSE with no `fixed` if it is no longer run */
    const char *compare_url; /* from the last good to the first bad commit, or NULL */
} Period;

/* A stretch in which a test, or a job with no failed test, fails every time in some cells. */
typedef struct {
    gint64 id;
    const Workflow *workflow;
    guint32 test;       /* or NO_TEST */
    const char *family; /* the job's, for NO_TEST; else NULL */
    Period span;
    Scope scope;         /* counts cells */
    GPtrArray *series;   /* Series: the cells that it fails in */
    GPtrArray *failures; /* Failure, oldest first */
    guint run_count;
    const FailureGroup *group; /* that of most of its failures */
    const KnownIssue *issue;   /* or NULL */
    const Incident *incident;
} Breakage;

/* Breakages with one cause and overlapping ranges of suspect commits. */
struct Incident {
    gint64 id;
    const Project *project;
    Period span; /* from last_good to first_bad is the intersection of its breakages' ranges */
    Scope scope;
    GPtrArray *breakages; /* Breakage, by workflow and test */
    GPtrArray *series;    /* Series */
    guint test_count, failure_count, run_count;
    const Failure *example; /* the first failure of its cause */
    const FailureGroup *group;
    const KnownIssue *issue; /* or NULL */
    GArray *environment;     /* EnvironmentChange, between the last good and first bad jobs */
};

/* A flaky test, or a family of jobs that fails now and then with no failed test. The numbers cover
 * the window on the default branch, plus what retries proved elsewhere. */
typedef struct {
    gint64 id;
    const Project *project;
    guint32 test;             /* or NO_TEST */
    const Workflow *workflow; /* for NO_TEST; else NULL */
    const char *family;       /* likewise */
    gboolean proven;          /* otherwise suspected */
    guint failure_count;      /* executions that failed, or passed only at a retry */
    guint executions;
    guint retry_passes; /* executions that passed at a retry inside their job */
    guint rerun_passes; /* failures of which another job on the same commit passed */
    guint runs_spoiled;
    gboolean broken_now;       /* it also has an open breakage */
    Scope scope;               /* counts executions */
    GPtrArray *jobs;           /* Job: where it flaked, oldest first; never empty */
    const FailureGroup *group; /* that of most of its failures, or NULL */
    const KnownIssue *issue;   /* or NULL */
} Flake;

/* A failed result, or a job that failed with none. At most one of `outage`, `breakage` and `flake`
 * is set; with none, nothing explains it yet, or it is a pull request's own. */
struct Failure {
    const Job *job;
    guint32 test;    /* or NO_TEST */
    guint32 message; /* for history_message; failure_message also serves NO_TEST */
    const FailureGroup *group;
    const KnownIssue *issue; /* or NULL */
    const Outage *outage;
    const Breakage *breakage;
    const Flake *flake;
    gboolean is_mirror; /* its job only sums up the others, and one of those did not pass */
};

typedef struct Findings {
    const History *history;
    Branches *branches;
    GArray *failures;          /* Failure, by job and then by test; all branches, all time */
    GPtrArray *groups;         /* FailureGroup, largest first */
    GPtrArray *outages;        /* Outage, oldest first */
    GPtrArray *breakages;      /* Breakage: open ones first, then newest first */
    GPtrArray *incidents;      /* Incident, likewise */
    GPtrArray *flakes;         /* Flake, tests and jobs, by runs spoiled */
    GPtrArray *issues;         /* KnownIssue, by path */
    const char **excerpts;     /* by Job.index; NULL where the job's first excerpt stands */
    const char **job_messages; /* by Job.index: why it failed, where no test did; else NULL */
    Trends *trends;            /* NULL under FINDINGS_FAILURES */
    struct FindingsIndex *index;
} Findings;
