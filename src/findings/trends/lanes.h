/* A lane is the course of one cell over the runs. Shards that split one cell's tests between them
 * share a lane, so a test that moves from shard to shard keeps its history. */
#pragma once

#include "model/trends.h"

typedef struct {
    const Series *cell; /* it stands for the lane in a scope */
    GPtrArray *jobs;    /* Job, in the order of their runs */
    GArray *turns;      /* guint: where in `jobs` each run begins, with all its attempts */
    guint first_turn_in_window;
    gboolean
        is_history; /* FALSE where a cell never ran on the default branch, so others stand in */
    gboolean is_current;   /* it has not left the matrix */
    gboolean skips_others; /* each shard names the other shards' tests as skipped */
} Lane;

/* The jobs of one turn. */
typedef struct {
    const Job *const *jobs;
    guint count;
} Turn;

/* What became of a test in one turn. */
typedef struct {
    const Job *job;         /* NULL if none named it */
    const Outcome *outcome; /* NULL for a plain pass */
} TurnResult;

/* The lanes of a project's tests: they hold the jobs that name any. */
GPtrArray *lanes_find(const Findings *findings, const Project *project);

/* An empty lane for one series. */
Lane *lane_new(const Findings *findings, const Series *series);
void lane_free(Lane *lane);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lane, lane_free)

/* Whether the job is from a branch that the lane follows. */
gboolean lane_follows(const Lane *lane, const Job *job);
void lane_add(Lane *lane, const Job *job);

Turn lane_turn(const Lane *lane, guint turn);

/* Orders turns across lanes. */
guint lane_run_order(const Lane *lane, guint turn);

/* Whether every job ran its tests to the end, and there were as many shards as in the turn `like`.
 */
gboolean lane_turn_is_whole(const Lane *lane, guint turn, guint like);

/* Of several results, one that ran beats a skipped one, and then the last wins. */
TurnResult lane_result(const History *history, const Lane *lane, guint turn, guint32 test);

/* The test's result in the latest turn, or, where that is not whole, in one shortly before. */
TurnResult lane_latest_result(const History *history, const Lane *lane, guint32 test);

enum { LANE_RECENT_TURNS = 3 }; /* so that a lost shard or a cut report hides no test */

static inline gboolean turn_result_ran(TurnResult result)
{
    return result.job &&
           (!result.outcome || result_verdict(result.outcome->status) != VERDICT_SKIP);
}

/* Collects the lanes that have a trait and those that lack it, for a Reach. */
typedef struct {
    GArray *cells; /* ScopeCell */
    GPtrArray *series;
} ReachBuilder;

ReachBuilder reach_begin(void);
void reach_hit(ReachBuilder *builder, const Lane *lane, const Job *job);
void reach_miss(ReachBuilder *builder, const Lane *lane);
Reach reach_end(ReachBuilder *builder);
