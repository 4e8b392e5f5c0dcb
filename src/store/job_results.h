/* Decides which results count for a job that several reports and logs speak of. */
#pragma once

#include "archive/roster.h"
#include "store/rows.h"

/* The job's one set, which is stored now if it has to join several. Its id is 0 if there is none.
 * `uses` is as merge_choose_details gave it. */
SetRow job_results_assemble(Store *store, const PlacedJob *job, const Holds *uses,
                            GStringChunk *text);
