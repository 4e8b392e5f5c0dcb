/* Collects the lanes that have a trait and those that lack it, for a Reach. */
#pragma once

#include "findings/timeline/lanes.h"
#include "model/trends.h"

typedef struct {
    GArray *cells; /* ScopeCell */
    GPtrArray *series;
} ReachBuilder;

ReachBuilder reach_begin(void);
void reach_hit(ReachBuilder *builder, const Lane *lane, const Job *job);
void reach_miss(ReachBuilder *builder, const Lane *lane);
Reach reach_end(ReachBuilder *builder);
