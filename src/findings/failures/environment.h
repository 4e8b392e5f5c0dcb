/* What changed in the environments of jobs. */
#pragma once

#include "model/findings.h"

/* Equal for jobs with the same environment, and for jobs that record none. */
guint64 environment_hash(const History *history, const Job *job);

/* `pairs` holds an earlier job and a later one, again and again. Returns EnvironmentChange by key.
 * A job that records no environment changes nothing. */
GArray *environment_changes(const History *history, const GPtrArray *pairs);
