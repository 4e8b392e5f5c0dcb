/* A lane is the course of one cell over the runs of a branch, under all the names that the cell
 * had. In the lanes of tests, shards that split a cell's tests between them share one lane, so a
 * test that moves from shard to shard keeps its history. A turn is one run of a lane, with its
 * attempts.
 */
#pragma once

#include "model/branches.h"

typedef struct Timeline Timeline;

/* A run's place in time, which its attempts share: the index of the first. */
typedef gint Moment;

#define MOMENT_NEVER (-1)
#define MOMENT_NOT_YET G_MAXINT

static inline Moment run_moment(const Run *run)
{
    return (Moment)run->first_attempt->index;
}

typedef struct Lane {
    const Timeline *timeline;
    const Series *cell; /* it stands for the lane in a scope */
    guint number;       /* in its LaneSet */
    GPtrArray *jobs;    /* Job, in the order of their runs */
    GArray *turns;      /* guint: where in `jobs` each turn begins */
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

/* An empty lane that is otherwise like `model`. */
Lane *lane_new(const Lane *model);
void lane_free(Lane *lane);

void lane_add(Lane *lane, const Job *job);
Turn lane_turn(const Lane *lane, guint turn);
Moment lane_moment(const Lane *lane, guint turn);

/* The position in `jobs` of the first job at or after `moment`. */
guint lane_position(const Lane *lane, Moment moment);

/* Whether every job ran its tests to the end, and there were as many shards as in the turn `like`.
 */
gboolean lane_turn_is_whole(const Lane *lane, guint turn, guint like);

/* The first result of the test that is no plain pass, or NULL. */
const Outcome *results_find_outcome(const JobResults *results, guint32 test);
