/* Warns of jobs that are close to their time limit, or drift toward it. */
#pragma once

#include "findings/trends/tracks.h"

/* `track` has the durations of one series' jobs that ran to their end. */
void time_limits_add_warning(const TrendContext *context, const Track *track);
