/* What differs between two runs, for the digest and a run's page. */
#pragma once

#include "model/findings.h"

/* Whose failure it is. */
typedef enum {
    MARK_NEW,    /* nothing explains it: it is this run's own */
    MARK_FLAKY,  /* a known flake */
    MARK_BROKEN, /* it already failed in these cells, in the other run or on the base branch */
    MARK_OUTAGE, /* the machine failed, not the test */
} Mark;

/* One test, or one family of jobs, with all the cells in which it changed in the same way. */
typedef struct {
    guint32 test;       /* or NO_TEST */
    const char *family; /* for NO_TEST; else NULL */
    Mark mark;          /* for a failure of the other run, what it was there */
    GPtrArray *jobs;    /* Job, a cell each: this run's, but the other's if resolved or not rerun */
    Scope scope;        /* counts cells */
    const Failure *failure; /* in the first of `jobs`; NULL for an unexpected pass, or a fix that a
                               mail states */
    const Flake *flake;     /* for MARK_FLAKY */
    const Breakage *breakage; /* the one that it belongs to or repeats, or NULL */
    const KnownIssue *waiver; /* if it fails in this run and is waived in each of `jobs` */
    double chance_lasting;    /* NAN unless it is still the latest word on the test */
    gboolean is_stated; /* only a mail names this test: `test` is NO_TEST, and `family` its name */
} Difference;

typedef struct {
    guint jobs, failed_jobs;
    guint unfinished_jobs; /* cancelled, running or unknown, with no failure */
    guint outages;
    gboolean has_tests; /* otherwise `tests` is unknown */
    TestCounts tests;
} RunTotals;

/* What remains of a run's trouble when the waived failures are left out. The gates judge this. */
typedef struct {
    guint failures; /* differences that are new or unresolved */
    guint own;      /* those of them that are new and have MARK_NEW */
    guint outages;
    char *doubt; /* see Run.doubt */
} Unwaived;

/* Each array of Difference is ordered by mark and then by name. */
typedef struct {
    const Run *run;
    const Run *against; /* NULL if there is no earlier run */
    guint older_jobs;   /* of `run`, which sat out `against` and are compared with older runs */
    Status status;      /* of `run`, over its attempts so far */
    RunTotals totals, totals_before;
    GPtrArray *new_failures;  /* Difference: fails here, and did not there */
    GPtrArray *unresolved;    /* Difference: fails in both */
    GPtrArray *resolved;      /* Difference: failed there, and passes here */
    GPtrArray *not_rerun;     /* Difference: failed there, and was skipped or not run here */
    GPtrArray *newly_passing; /* Difference: expected failures that began to pass */
    GArray *environment;      /* EnvironmentChange, by key */
    Unwaived unwaived;
} Comparison;

/* Compares the outcome of `run`, over its attempts so far, with that of `against`. Without
 * `against`, each cell is compared with its last finished job on the base branch before `run`,
 * and Comparison.against is the newest run of those. Takes time in step with the two runs' jobs
 * and failures. Any thread may call it. */
Comparison *comparison_new(const Findings *findings, const Run *run, const Run *against);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* "new", "known flake", "already broken" or "outage". */
const char *mark_name(Mark mark);

typedef enum {
    WHOSE_NOBODYS, /* the run passed */
    WHOSE_OTHERS,  /* each failure is known, and nothing else went wrong */
    WHOSE_UNCLEAR, /* no failure is new, but the run may hide one */
    WHOSE_OWN,     /* a failure is new */
} Whose;

typedef struct {
    Whose whose;
    const char *reason; /* for WHOSE_UNCLEAR */
} Clearance;

/* Whether the run is to blame. The gate `--fail-on new` and the pages both show this answer. */
Clearance comparison_clearance(const Comparison *comparison);

/* Whether the run passed, or failed only in what is waived: the gate `--fail-on any`. */
gboolean comparison_is_excused(const Comparison *comparison);
