/* What changed in the environments of jobs. */
#pragma once

#include "model/findings.h"

/* The log of a job that stopped early lacks the versions of the tools that it did not reach. */
gboolean environment_is_whole(const Job *job);

/* FALSE if either job records no environment. */
gboolean environment_differs(const History *history, const Job *a, const Job *b);

/* `pairs` holds an earlier job and a later one, again and again. Returns EnvironmentChange by key.
 * A job that records no environment changes nothing. */
GArray *environment_changes(const History *history, const GPtrArray *pairs);
