#pragma once

#include <glib.h>

/* The value that `fraction` of the values lie below, interpolated; NAN if there are none.
 * Reorders `values`, and takes linear time. */
double quantile(double *values, guint count, double fraction);

/* The same for a GArray of double. */
static inline double quantile_of(GArray *values, double fraction)
{
    return quantile((double *)values->data, values->len, fraction);
}

/* Leaves `values` alone. */
double median_of_copy(const double *values, guint count);
