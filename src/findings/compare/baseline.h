/* What a run is compared with, where no other run is named. */
#pragma once

#include "findings/compare.h"

/* A new array with the last finished job on the base branch for each of the jobs in `cells`,
 * and the other jobs of the newest of their runs, which becomes Comparison.against. Where such a
 * job failed before its tests or in an outage, `stand_ins` gets the last one that did not. */
GPtrArray *baseline_find(const Findings *findings, Comparison *comparison, const GPtrArray *cells,
                         GHashTable *stand_ins);
