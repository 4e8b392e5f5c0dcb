/* What even shards would save. */
#pragma once

#include "model/findings.h"

/* Jobs that divide one set of tests between them. Times are seconds, and medians of the default
 * branch's latest runs. */
typedef struct {
    const Series *series; /* one of them, for its workflow and family */
    const Job *longest;   /* in the latest of those runs */
    guint shards;
    double now;      /* the longest shard */
    double balanced; /* the same if each had an equal share of the tests; never more than `now` */
} ShardSaving;

/* A new array of ShardSaving, the largest saving first. It has those that would save nothing too,
 * but none whose tests have no durations. */
GArray *shard_savings(const Findings *findings);
