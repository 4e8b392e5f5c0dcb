/* How a job came out, and why. */
#pragma once

#include "placing/roster.h"

typedef struct {
    Status status;
    const char *reason;
    gboolean vouched;      /* a service stated the status */
    const char *trouble;   /* what went wrong beyond its named failed tests, or NULL */
    gboolean only_figures; /* its files are figures, such as coverage, that show no outcome */
} JobOutcome;

/* `claims` are those whose word counts, the most trusted first. `tests` is NULL if the job has no
 * results. The sentences are literals or lie in `text`. */
JobOutcome job_outcome_decide(const GPtrArray *claims, const SetRow *tests, GStringChunk *text);
