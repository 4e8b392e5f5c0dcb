/* The history in memory: runs and jobs after all files about them were merged. store/history.h
 * loads it. Every order here follows from the content, never from the order of ingestion. */
#pragma once

#include "model/facts.h"

typedef struct Run Run;
typedef struct Branch Branch;

typedef struct {
    guint index;
    gint64 id;
    const char
        *name; /* runs that name none belong to the only named project, if there is just one */
    const char *url;
    const char *default_branch;
    gboolean is_private;
    GPtrArray *workflows; /* Workflow, by name */
    GPtrArray *runs;      /* Run, oldest first */
    double now;           /* when its newest run started */
} Project;

typedef struct {
    guint index;
    gint64 id;
    const char *name; /* may be NULL */
    Project *project;
    GPtrArray *runs;   /* Run: every attempt, oldest first */
    GPtrArray *series; /* Series, in natural order of name */
} Workflow;

/* One cell of a workflow across runs. Its name, family and axes are those of its latest job. */
typedef struct {
    guint index;
    gint64 id;
    const char *key; /* `series` in the jobs view */
    const char *name;
    const char *family;
    const AxisValue *axes;
    guint axis_count;
    gboolean
        ambiguous; /* jobs of one run shared this name, so their order alone tells them apart */
    Workflow *workflow;
    GPtrArray *jobs; /* Job, in the order of their runs, on all branches */
} Series;

/* One attempt. The attempts of a run are adjacent in every list, placed by the first one's start.
 */
struct Run {
    guint index;
    guint holds; /* Holds: the kinds of detail that it has apart from its jobs */
    gint64 id;
    gint64 key; /* for the store */
    RunFacts facts;
    const char *label;         /* what its path or --run calls it, where no service gave it an id */
    const char *status_reason; /* why `facts.status` is what it is */
    Status stated_status;      /* the service's word */
    gboolean jobs_listed;      /* a service listed all its jobs */
    const char *gap;           /* says which file or list of jobs is incomplete, if one is */
    gboolean unordered;        /* nothing shows that it came after the run before it */
    Workflow *workflow;
    Run *first_attempt; /* itself, if it is the earliest known */
    Run *next_attempt;
    gboolean on_default_branch; /* it counts as history: no pull request, merge queue or fork */
    gboolean in_window;         /* within `window` days of its project's newest run, or undated */
    GPtrArray *jobs; /* Job, in natural order of name; none that it merely carried over */
    /* outcomes/branch.h sets these, with `facts.status` and `status_reason`: */
    const Branch *branch; /* whose history it is; NULL for a pull request or an unnamed branch */
    const Branch *base; /* that it is compared with: its own, its pull request's, or the default */
    const char *lack;   /* says which file, job or tests it lacks, or NULL */
    const char *doubt;  /* why its failures may not be all that is wrong, or NULL */
};

/* Whether it tests a change that is not merged yet. A push or a schedule lists the pull requests of
 * its branch too, without being one. */
static inline gboolean run_is_proposal(const RunFacts *facts)
{
    const char *event = facts->event;
    return facts->from_fork ||
           (event ? g_str_has_prefix(event, "pull_request") || g_str_has_prefix(event, "merge_")
                  : facts->pull_request != 0) ||
           (facts->branch && g_str_has_prefix(facts->branch, "gh-readonly-queue/"));
}

/* In its project's list. */
static inline guint workflow_position(const Workflow *workflow)
{
    return workflow->index - ((const Workflow *)workflow->project->workflows->pdata[0])->index;
}

/* In its workflow's list. */
static inline guint series_position(const Series *series)
{
    return series->index - ((const Series *)series->workflow->series->pdata[0])->index;
}

typedef struct {
    guint index;
    guint holds; /* Holds: the kinds of detail that it has, but for results */
    gint64 id;
    JobFacts facts;            /* but for `url`, which history_job_url gives */
    const char *status_reason; /* why `facts.status` is what it is */
    gboolean vouched;          /* a service stated that status */
    gboolean only_figures;     /* its files are figures, such as coverage, that show no outcome */
    const char *trouble;       /* what went wrong beyond its named failed tests, or NULL */
    Run *run;
    Series *series;
    gboolean has_tests;      /* otherwise `tests` is unknown, not zero */
    gboolean has_unnamed;    /* `tests` counts passes that have no result */
    gboolean failures_named; /* nothing was cut short, and every failure has a result */
    TestCounts tests;
    gint64 key, result_set; /* for the store */
} Job;

typedef struct {
    const char *suite; /* may be NULL */
    const char *name;  /* "" where the report gave none */
    gint64 id;         /* from suite and name */
    /* Its name changes with each run, and has "{id}" for those parts. No runner knows it so. */
    gboolean is_changing;
} Test;

/* The tests that a job names, as ascending indexes into History.tests. A name that the job repeats
 * is repeated here. Jobs with the same tests share one list, so its address can key a cache. */
typedef struct {
    const guint32 *tests;
    guint count;
} TestList;

/* A result other than a plain pass at the first try. */
typedef struct {
    guint32 test;     /* index into History.tests */
    guint32 position; /* in the job's TestList */
    guint32 message;  /* for history_message; 0 for none. Equal texts share it; never sort by it. */
    guint16 retries;
    guint8 status; /* ResultStatus */
} Outcome;

typedef struct {
    const TestList *list;    /* never NULL */
    const Outcome *outcomes; /* by position; each other test in the list passed */
    guint outcome_count;
} JobResults;

typedef struct {
    const char *path;
    const char *text;
} Note;

/* An `index` is the position in the array of that kind here; an `id` is stable between builds. */
typedef struct {
    GPtrArray *projects;   /* Project, by name */
    GPtrArray *workflows;  /* Workflow, by project and name */
    GPtrArray *series;     /* Series, by workflow and name */
    GPtrArray *runs;       /* Run, oldest first */
    GPtrArray *jobs;       /* Job, by run */
    GArray *tests;         /* Test, by suite and name; shared by all projects */
    GArray *pull_requests; /* PullRequest, by project and number */
    GArray *notes;         /* Note, by path */
    struct HistoryCache *cache;
} History;
