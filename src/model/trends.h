/* What got slower, what is disabled and what it all costs. findings/trends.h computes it, and
 * docs/trends.md gives the rules. Durations are seconds, prices US dollars, and unknown is NAN or
 * NULL. Arrays are never NULL, and all text belongs to the history or to the Trends. */
#pragma once

#include "model/findings.h"

/* The cells that a finding about a test touches. */
typedef struct {
    GPtrArray *series; /* Series, in the history's order */
    Scope scope;       /* counts cells */
} Reach;

enum { SKETCH_POINTS = 30 };

/* Of the default branch's jobs in the window that ran to their end. For a cell
 * that never ran on the default branch, its other jobs stand in. */
typedef struct {
    guint count;
    double median, p90, latest;
    double recent; /* the median of the latest five */
    /* For a sparkline: the medians of equal stretches, oldest first. There are `count` at most. */
    float sketch[SKETCH_POINTS];
} Durations;

#define DURATIONS_UNKNOWN ((Durations){0, NAN, NAN, NAN, NAN})

typedef enum { TIMING_JOB, TIMING_STEP, TIMING_TEST, TIMING_QUEUE } TimingKind;

typedef struct TimingChange TimingChange;

/* A timing change as one cell shows it. */
typedef struct {
    const TimingChange *change;
    const Series *cell;  /* under its latest name */
    gboolean is_current; /* the cell has not left the matrix */
    const Job *last_before, *first_after;
    const Job *settled; /* the first job on the new level; NULL while a drift goes on */
    double before, after;
} CellShift;

/* The step that explains most of a job's change. */
typedef struct {
    const char *step;     /* NULL if none explains a third */
    double before, after; /* NAN on the side where the step does not run */
} TimingCause;

/* A lasting change in a duration, up or down: a shift from one run to the next, or a drift over
 * many runs, for which no commit is to blame. */
struct TimingChange {
    gint64 id; /* stable between builds */
    TimingKind kind;
    gboolean is_drift;
    const Project *project;
    const char *suite; /* of a test */
    const char *name;  /* of the test or the step, or the job's latest name */
    guint32 test;      /* for a test, its index in History.tests */
    /* In the cell that showed it first; see CellShift. */
    const Job *last_before, *first_after, *settled;
    double before, after;            /* over several cells, the geometric means */
    guint count_before, count_after; /* the durations behind them */
    gboolean is_current;             /* no later change follows it */
    Reach reach;                     /* for a job or a queue, its one series */
    GArray *cells;                   /* CellShift */
    TimingCause cause;               /* of a job's change */
};

/* How a duration went in one cell, from the start of the window to now. */
typedef struct {
    double before, after;
    GPtrArray *shifts;     /* CellShift, oldest first */
    const CellShift *main; /* the largest of those that lead the same way as the whole */
} CellCourse;

/* Something that is slower or faster now than at the start of the window. */
typedef struct {
    GArray *cells; /* CellCourse, largest difference first; their main shifts came together */
    gint64 id;     /* stable between builds */
} TimingCourse;

static inline const CellCourse *course_leader(const TimingCourse *course)
{
    return &g_array_index(course->cells, CellCourse, 0);
}

/* A job that is close to its time limit, or drifts toward it. */
typedef struct {
    const Series *series;
    const Job *latest;
    double limit;
    gboolean limit_assumed; /* no job stated one: it is the service's own */
    double recent;          /* the median of the latest durations */
    double growth;          /* seconds per run; 0 without a steady rise */
    double runs_left;       /* until it reaches the limit at that rate; NAN without growth */
    guint timeouts;         /* among the latest jobs */
} LimitWarning;

/* What some jobs of the window took, on all branches. */
typedef struct {
    guint jobs;              /* those with a duration */
    double seconds;          /* as they ran */
    double minutes;          /* each job is rounded up, as GitHub does */
    double billed_minutes;   /* those on runners that cost something */
    double price;            /* at list price; NAN if no job's runner has a known price */
    double unpriced_minutes; /* on runners without a known price, which `price` leaves out */
} Spend;

/* What the jobs of all projects took in some whole days, in UTC. */
typedef struct {
    double first_day, last_day; /* their midnights; NAN if there is no such period */
    gboolean is_cut;            /* the window or the history holds only a part of it */
    Spend spend;
    double run_median; /* of Calendar.workflow's runs that came to a verdict */
} SpendPeriod;

typedef enum { THIS_MONTH, LAST_MONTH_SO_FAR, LAST_MONTH, MONTH_PERIODS } MonthPeriod;

typedef struct {
    double first_day, last_day; /* of the window's runs */
    const Workflow *workflow;   /* the one whose jobs took longest, or NULL */
    GArray *weeks;              /* SpendPeriod, from Monday to Sunday, oldest first */
    SpendPeriod months[MONTH_PERIODS];
} Calendar;

/* A job is wasted for the first of these reasons that applies. */
typedef enum {
    WASTE_SUPERSEDED, /* cancelled because a newer run replaced its own */
    WASTE_FLAKE,      /* failed, and passed on a later attempt of the same run */
    WASTE_RERUN,      /* any other job that a later attempt ran again */
    WASTE_CANCELLED,  /* cancelled for another reason, or timed out */
    WASTE_KINDS,
} Waste;

typedef struct {
    Spend total;
    Spend wasted; /* the sum of `waste` */
    Spend waste[WASTE_KINDS];
    guint queue_count; /* jobs whose time in the queue is known */
    double queue_median, queue_p90;
} Cost;

typedef struct {
    const Series *series;
    Durations durations;
    double time_limit; /* the service's own only where the job comes close to it */
    Cost cost;
    /* The jobs that runs wait for: of the finished runs in which it ran beside other jobs, how many
     * it ended last, and how long, in the median, those runs then waited for it alone. */
    guint runs_shared, runs_last;
    double wait_median;
} SeriesFigures;

typedef struct {
    const Series *series;
    const char *name;
    Durations durations;
} StepFigures;

typedef struct {
    const Workflow *workflow;
    guint runs; /* in the window, not counting later attempts */
    Cost cost;
} WorkflowCost;

typedef struct {
    const char *name; /* "Linux", "Windows" or "macOS"; NULL where the runner does not tell */
    Cost cost;
} SystemCost;

typedef struct {
    const Project *project;
    Cost cost;
    GArray *workflows; /* WorkflowCost, most time first */
    GArray *systems;   /* SystemCost, most time first */
} ProjectCost;

typedef struct {
    const Project *project;
    guint32 test;
    double typical; /* the mean over its cells of its recent durations */
    double per_run; /* the sum over its cells */
    guint cells;
    const Series *slowest_series;
    double slowest;      /* its recent duration there */
    Durations durations; /* there; unknown if the test is too short to follow */
} SlowTest;

/* A test that ran before and is skipped now. */
typedef struct {
    const Project *project;
    guint32 test;
    guint32 former_test;                 /* its name without GoogleTest's DISABLED_, or NO_TEST */
    const Job *last_ran, *first_skipped; /* in the cell that has skipped it longest */
    double age_days;                     /* up to the project's newest run; NAN without dates */
    guint runs_skipped;                  /* in that cell */
    gboolean expected_failure;           /* it is marked as one, rather than skipped */
    const char *reason;                  /* the runner's message, if any */
    Reach reach;
    guint failures_before, executions_before; /* in those cells, shortly before */
    const PullRequest *pull_request;          /* the one that did it, if known */
    guint clean_runs_needed; /* passes in a row that would prove a fix; 0 if it never failed */
} DisabledTest;

/* A test that is marked as an expected failure, and passes now. */
typedef struct {
    const Project *project;
    guint32 test;
    const Job *since, *latest; /* in the cell where it has passed longest */
    guint passes;              /* in a row, there */
    Reach reach;
} UnexpectedPass;

/* A test that used to run and that no job of its project names any more. */
typedef struct {
    const Project *project;
    guint32 test;
    const Job *last_seen, *first_missing;
    gboolean was_failing; /* when last seen */
} VanishedTest;

/* Rankings run over all projects; each entry tells its own. */
struct Trends {
    GArray *changes;        /* TimingChange, largest shift in seconds first */
    GArray *courses;        /* TimingCourse, largest difference in seconds first */
    GArray *limit_warnings; /* LimitWarning, closest to its limit first */

    GArray *series;            /* SeriesFigures, by Series.index */
    GPtrArray *slowest_series; /* SeriesFigures that have durations, by median */
    GPtrArray *dearest_series; /* SeriesFigures that took any time, by minutes */
    GPtrArray *awaited_series; /* SeriesFigures that runs waited for, by how often and how long */
    GArray *steps;             /* StepFigures, by median */
    GArray *slowest_tests;     /* SlowTest, by typical duration; at most SLOWEST_TEST_LIMIT */
    float **test_seconds;      /* for trends_test_seconds */

    GArray *disabled;          /* DisabledTest, longest disabled first */
    GArray *unexpected_passes; /* UnexpectedPass, most passes first */
    GArray *vanished;          /* VanishedTest: those that were failing, then the latest first */

    GArray *costs; /* ProjectCost, by Project.index */
    Calendar calendar;
};

enum { SLOWEST_TEST_LIMIT = 200 }; /* for each project */

/* The typical duration of any test in History.tests. */
static inline double trends_test_seconds(const Trends *trends, const Project *project, guint32 test)
{
    const float *seconds = trends->test_seconds[project->index];
    return seconds ? seconds[test] : NAN;
}

static inline const char *timing_kind_name(TimingKind kind)
{
    return (const char *const[]){"job", "step", "test", "queue"}[kind];
}

static inline const char *waste_name(Waste waste)
{
    return (const char *const[]){"superseded", "flake", "rerun", "cancelled"}[waste];
}

static inline const char *month_period_name(MonthPeriod month)
{
    return (const char *const[]){"this month", "same days of last month", "last month"}[month];
}
