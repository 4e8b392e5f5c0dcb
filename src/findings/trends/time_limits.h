/* Finds a job's time limit, and warns if the job is close to it or drifts toward it. */
#pragma once

#include "findings/trends/tracks.h"

/* `track` has the durations of one series' jobs that ran to their end, and the series' figures
 * must already sum them up. */
void time_limits_add(const TrendContext *context, const Track *track);
