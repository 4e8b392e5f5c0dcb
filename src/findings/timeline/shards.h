/* Tells shards from cells: jobs that differ in one axis, and run different tests side by side. */
#pragma once

#include "model/history.h"

typedef struct {
    guint first;           /* the position of the first series that it shares its tests with */
    gboolean skips_others; /* it names the other shards' tests as skipped */
} ShardGroup;

/* Returns an entry for each of the workflow's series. The caller frees it. */
ShardGroup *shards_find(const History *history, const Workflow *workflow);
