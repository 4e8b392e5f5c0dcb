/* What was concluded from a history; findings/findings.h computes it and docs/findings.md gives the
 * rules. Everything here belongs to the Findings and points into the History, which must outlive
 * it. No array is NULL. An `id` is stable between builds, and no finding mixes projects. */
#pragma once

#include "model/branches.h"

typedef struct Trends Trends;
typedef struct Triage Triage;
typedef struct Failure Failure;
typedef struct FailureList FailureList;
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
    const char *title;       /* its own, else the file's name */
    const char *url;         /* an http or https link to the tracker, or NULL */
    const char *body;        /* Markdown, without the header */
    const char *problem;     /* why its header can match nothing, or NULL */
    const char *oddity;      /* what in its header was not understood, or NULL */
    GPtrArray *owners;       /* their names */
    const char *waive_until; /* the last day on which its failures pass the gates, or NULL */
    double waiver_end;       /* the moment at which that day ends; else NAN */
    guint failure_count;
} KnownIssue;

/* Failures whose messages differ only in numbers, addresses, paths and ids, on any branch. */
typedef struct {
    gint64 id;
    const Project *project;
    const char *title;   /* the telling line of its first message, else the test's or job's name */
    gboolean has_cause;  /* FALSE where the messages say nothing, so it holds one test or job */
    GPtrArray *failures; /* Failure, oldest first, with the tries that a retry mended */
    GArray *shapes;      /* guint64: the message_shape of each of its causes */
    guint retry_count;   /* how many of `failures` are such tries */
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

/* Where something broke and was mended. Each run is a first attempt on one branch. */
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
    const Branch *branch;
    const Workflow *workflow;
    guint32 test;       /* under its latest name; or NO_TEST */
    const char *family; /* the job's, for NO_TEST; else NULL */
    Period span;
    Scope scope;       /* of `series`; counts cells */
    GPtrArray *series; /* Series: the cells that it still fails in if it is open, else all it did */
    GPtrArray *mended; /* Series: if it is open, the other cells that it failed in */
    GPtrArray *spared; /* Series: those against which the scope sets it */
    GPtrArray *onsets; /* Job: for each cell that had passed, its last pass and first failure */
    GPtrArray *failures; /* Failure, oldest first */
    guint run_count;
    const FailureGroup *first_group; /* that of most of its failures as it began */
    const FailureGroup *group; /* if it is open, that of most cells now; else of most failures */
    const KnownIssue *issue;   /* or NULL */
    const Incident *incident;
} Breakage;

/* Breakages that began with one cause, or are of one test, and whose suspect commits overlap. While
 * it is open, its scope, cells, error and example are those of what still fails. */
struct Incident {
    gint64 id;
    const Branch *branch;
    Period span; /* from last_good to first_bad is the intersection of its breakages' ranges */
    Scope scope;
    GPtrArray *breakages; /* Breakage: the open ones first, then by workflow and test */
    GPtrArray *series;    /* Series */
    GPtrArray *mended;    /* Series: if it is open, those in which nothing of it fails any more */
    guint open_count;     /* of breakages */
    guint test_count, failure_count, run_count;
    guint pull_count;       /* pull requests that failed with it */
    double impact;          /* ranks it */
    double chance_lasting;  /* the highest of its open failures; NAN if it has none */
    gboolean is_new;        /* it is open, and began in its workflow's latest run */
    const Failure *example; /* the latest failure of its cause if it is open, else the first */
    const FailureGroup *group;
    const KnownIssue *issue; /* or NULL */
    GArray *environment;     /* EnvironmentChange, between the last good and first bad jobs */
};

typedef enum { FLAKE_STEADY, FLAKE_WORSE, FLAKE_PROBABLY_FIXED } FlakeTrend;

static inline const char *flake_trend_name(FlakeTrend trend)
{
    return (const char *const[]){"steady", "worse", "probably_fixed"}[trend];
}

/* A flaky test, or a family of jobs that fails now and then with no failed test. The numbers cover
 * the window on its branch, plus what retries proved in runs that are compared with that. */
typedef struct {
    gint64 id;
    const Branch *branch;
    guint32 test;             /* or NO_TEST */
    const Workflow *workflow; /* for NO_TEST; else NULL */
    const char *family;       /* likewise */
    gboolean proven;          /* otherwise suspected */
    guint failure_count;      /* executions that failed, or passed only at a retry */
    guint executions;
    guint retry_passes; /* executions that passed at a retry inside their job */
    guint rerun_passes; /* failures of which another job on the same commit passed */
    guint runs_spoiled;
    FlakeTrend trend;
    guint quiet_runs;          /* that ran it since it last flaked */
    gboolean broken_now;       /* it also has an open breakage */
    Scope scope;               /* counts executions */
    GPtrArray *failures;       /* Failure: one for each job in which it flaked, oldest first */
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
    const KnownIssue *issue;  /* or NULL */
    const KnownIssue *waiver; /* the note that waived it when its run took place, or NULL */
    const Outage *outage;
    const Breakage *breakage;
    const Flake *flake;
    gboolean is_mirror;     /* its job only sums up the others, and one of those did not pass */
    gboolean is_retry;      /* it is only a try, after which the test passed in the same job */
    gboolean failed_before; /* its own file says that the test failed in the run before, too */
    /* Where no pass has followed it on a branch with a history; else 0 and NAN: */
    guint streak;          /* runs in a row in which it failed */
    double chance_lasting; /* that the next three executions fail too */
};

static inline const Job *flake_last_job(const Flake *flake)
{
    return ((const Failure *)flake->failures->pdata[flake->failures->len - 1])->job;
}

/* "outage", "broken", "flaky", or NULL if nothing explains it. */
static inline const char *failure_kind(const Failure *failure)
{
    return failure->outage     ? "outage"
           : failure->breakage ? "broken"
           : failure->flake    ? "flaky"
                               : NULL;
}

/* A nightly mail compares itself with the night before. Its reader keeps that as notices with these
 * messages, whose `file` is the test. */
#define NOTICE_UNRESOLVED "It failed the night before too."
#define NOTICE_RESOLVED "It failed the night before, and no longer does."

typedef struct Findings {
    const History *history;
    Branches *branches;
    struct Timeline *timeline;
    FailureList *list;
    const GArray *failures;    /* Failure, by job and then by test; all branches, all time */
    GPtrArray *open_failures;  /* Failure: those of each current cell's latest job, by branch */
    GPtrArray *groups;         /* FailureGroup, largest first */
    GPtrArray *outages;        /* Outage, oldest first */
    GPtrArray *breakages;      /* Breakage: open ones first, then newest first */
    GPtrArray *incidents;      /* Incident: open ones by branch and impact, then the newest first */
    GPtrArray *flakes;         /* Flake, tests and jobs, by branch and runs spoiled */
    GPtrArray *issues;         /* KnownIssue, by path */
    const char **excerpts;     /* by Job.index; NULL where the job's first excerpt stands */
    const char **job_messages; /* by Job.index: why it failed, where no test did; else NULL */
    Trends *trends;            /* NULL under FINDINGS_FAILURES */
    struct FigureSet *figures; /* likewise */
    Triage *triage;
    struct FindingsIndex *index;
} Findings;
