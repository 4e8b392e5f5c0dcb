/* One job name of a workflow, and what is inferred from it. */
#pragma once

#include "model/facts.h"

typedef struct {
    const char *name; /* given */
    /* Given, or NULL: a gint64 for each run that has a job of this name. Without it, only its shape
     * tells an opaque id from a value. */
    GArray *runs;
    char *family; /* the name without its axis values */
    char *series; /* the name without its opaque ids */
    GArray *axes; /* AxisValue, in the name's order; empty outside a matrix */
} Cell;
