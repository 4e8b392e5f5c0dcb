/* The one timeline under all findings: the lanes of each workflow on each branch, and what became
 * of a test in a job or a turn. */
#pragma once

#include "findings/timeline/renames.h"

/* The lanes of one workflow on one branch. */
typedef struct {
    GPtrArray *lanes;  /* Lane, in the workflow's order; some may be empty */
    Lane **of_series;  /* by series_position */
    GPtrArray *slices; /* see slices_find */
} LaneSet;

typedef enum {
    LANES_OF_JOBS,  /* every job */
    LANES_OF_TESTS, /* the jobs that tell what became of their tests */
} LaneKind;

Timeline *timeline_new(const History *history, const Branches *branches);
void timeline_free(Timeline *timeline);

const LaneSet *timeline_lanes(const Timeline *timeline, const Branch *branch,
                              const Workflow *workflow, LaneKind kind);

/* A new array of the lanes of all the branch's workflows, but for those that have no job. */
GPtrArray *timeline_list_lanes(const Timeline *timeline, const Branch *branch, LaneKind kind);

/* The lane of the job's series, on the branch that its run is compared with. */
const Lane *timeline_lane_of(const Timeline *timeline, const Job *job, LaneKind kind);

const Renames *timeline_renames(const Timeline *timeline, const Branch *branch);

/* Like history_results, but a job that the service calls green and that left no report has passed
 * the tests that its series usually runs. */
const JobResults *timeline_results(const Timeline *timeline, const Job *job);

/* Whether a test that the job does not name must have passed, if it was run at all. */
static inline gboolean job_implies_passes(const Job *job)
{
    return job->has_unnamed && job->failures_named;
}

/* What became of a test in one turn. */
typedef struct {
    const Job *job;         /* NULL if none named it */
    const Outcome *outcome; /* NULL for a plain pass */
} TurnResult;

static inline gboolean turn_result_ran(TurnResult result)
{
    return result.job &&
           (!result.outcome || result_verdict(result.outcome->status) != VERDICT_SKIP);
}

/* Of several results, one that ran beats a skipped one, and then the last wins. */
TurnResult lane_result(const Lane *lane, guint turn, guint32 test);

/* The test's result in the latest turn, or, where that is not whole, in one shortly before. */
TurnResult lane_latest_result(const Lane *lane, guint32 test);

enum { LANE_RECENT_TURNS = 3 }; /* so that a lost shard or a cut report hides no test */
