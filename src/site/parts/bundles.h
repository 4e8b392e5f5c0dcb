/* Failures that a page tells together, since they share an error, a test or a job. */
#pragma once

#include "model/findings.h"

/* What the failures of one bundle have in common; any sum of these. */
typedef enum {
    SAME_ERROR = 1 << 0,
    SAME_TEST = 1 << 1,
    SAME_SUITE = 1 << 2,
    SAME_SERIES = 1 << 3,
    /* Their tests failed in just the same jobs, and with SAME_ERROR in the same way in each. All
     * failures of one test then share a bundle, even if its errors differ from job to job. */
    SAME_JOBS = 1 << 4,
} Likeness;

typedef struct {
    GPtrArray *failures; /* Failure, in the order given */
    guint test_count, series_count;
} Bundle;

/* Equal for failures with the same error. */
guint64 error_key(const History *history, const Failure *failure);

/* A new array of Bundle, in the order of their first failures. */
GArray *bundles_new(const History *history, const GPtrArray *failures, guint likeness);

void bundles_sort_largest_first(GArray *bundles);

static inline const Failure *bundle_first(const Bundle *bundle)
{
    return bundle->failures->pdata[0];
}

static inline const Failure *bundle_last(const Bundle *bundle)
{
    return bundle->failures->pdata[bundle->failures->len - 1];
}
