/* Decides which results count for a job that several reports and logs speak of. */
#pragma once

#include "placing/roster.h"

/* Returns the job's one set, which is empty if it has no results. Where that is none of the stored
 * ones, its id is 0 and `entries` has its results, in the order of their tests.
 * `uses` is as merge_choose_details gave it. */
SetRow results_join(const PlacedJob *job, const Holds *uses, const ResultSource *source,
                    GArray *entries);
