/* Finds the step that explains a change in a job's duration. */
#pragma once

#include "model/trends.h"

enum { CAUSE_JOBS = 7 }; /* on each side of the change are enough to tell */

/* Compares the steps of the jobs `before` a change of `seconds` with those of the jobs `after` it.
 * A step may have grown or shrunk, or it may be new or gone. */
TimingCause cause_find(const History *history, const GPtrArray *before, const GPtrArray *after,
                       double seconds);
