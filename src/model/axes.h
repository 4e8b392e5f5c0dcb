/* Infers a matrix from the names of a workflow's jobs. */
#pragma once

#include "model/facts.h"
#include "model/settings.h"

typedef struct {
    const char *name; /* given */
    /* Given, or NULL: a gint64 for each run that has a job of this name. Without it, only its shape
     * tells an opaque id from a value. */
    GArray *runs;
    char *family; /* the name without its axis values */
    char *series; /* the name without its opaque ids */
    GArray *axes; /* AxisValue, in the name's order; empty outside a matrix */
} Cell;

/* Holds the patterns of the `axes` setting, and all text and arrays that it gave to cells. */
typedef struct AxisFinder AxisFinder;

AxisFinder *axis_finder_new(const Settings *settings, GError **error);
void axis_finder_free(AxisFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AxisFinder, axis_finder_free)

/* `cells` has every distinct job name that one workflow ever had, sorted bytewise. */
void axis_finder_infer(AxisFinder *finder, Cell *cells, gsize count);
