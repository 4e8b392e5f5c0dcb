/* Fits the shape "flat, then a straight slope, then flat" by least squares. */
#pragma once

#include <glib.h>

typedef struct {
    guint from, to; /* the last value on the old level, and the first on the new one */
    double before, after;
    double squares; /* the sum of the squared residuals; infinite if there are too few values */
} Ramp;

/* Fits the values from `start` up to `end`, with a slope that spans `shortest` values or more. */
Ramp ramp_fit(const double *values, guint start, guint end, guint shortest);
