/* What a failure in one run means, given the fate of its test in the same cell of the other run.
 * The digest asks for the fate that it finds. The site asks for every fate in advance, so
 * that a script can compare any two runs by looking up the answer. */
#pragma once

#include "findings/compare.h"

typedef enum {
    FATE_NOT_RUN,
    FATE_NOT_RUN_NOR_BROKEN, /* not run, in a run from before the failure's breakage began */
    FATE_FAILS_ELSEWHERE,    /* not run in this cell, and failing in another */
    FATE_PASSED,
    FATE_TESTS_FAILED, /* of a job: it got as far as its tests, and some failed */
    FATE_FAILED,       /* with another cause */
    FATE_FAILED_ALIKE,
    FATE_BROKEN_ALIKE, /* as part of a breakage */
    FATE_COUNT,
} Fate;

/* Of the failure's test, as another failure with the same group sees it. */
Fate fate_of_failure(const Failure *failure);

/* Of a test, or the job itself for NO_TEST, that has no failure in `job`. */
Fate fate_without_failure(const Findings *findings, const Job *job, guint32 test);

/* The lists of a Comparison. */
typedef enum { LIST_NONE, LIST_NEW, LIST_UNRESOLVED, LIST_RESOLVED, LIST_NOT_RERUN } ListKind;

typedef struct {
    ListKind list;
    Mark mark;
    const Flake *flake;
    const Breakage *breakage; /* NULL if it is that of the other run's failure */
} Ruling;

/* For a failure of the run that is judged, and for one of the run that it is compared with. */
Ruling rule_on_later_failure(const Findings *findings, const Failure *failure, Fate earlier);
Ruling rule_on_earlier_failure(const Failure *failure, Fate later);

/* A flake that fails in more cells or attempts than its rate explains is taken for a new failure.
 * Each failure adds its weight to that count. */
typedef struct {
    guint failing;
    guint repeats; /* how many of those were in earlier attempts */
} FlakeWeight;

FlakeWeight flake_weight(const Findings *findings, const Failure *failure);

/* How many failures, up to `most`, the flake explains in a run that has these `jobs`. */
guint flake_allowance(const Flake *flake, const GPtrArray *jobs, guint repeats, guint most);

/* Whether the test was expected to fail, and passed. */
gboolean results_have_unexpected_pass(const JobResults *results, guint32 test);

/* Jobs of two runs are in the same cell if this is equal. Shards share it, and so do namesakes in
 * two workflows. */
const char *job_cell_key(const Findings *findings, const Job *job);
