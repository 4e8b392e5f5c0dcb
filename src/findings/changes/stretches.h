/* Proposes where a series might change its level. */
#pragma once

#include <glib.h>

/* The standard deviation as neighbours show it, which steps and spikes do not raise. */
double stretches_noise(const double *values, guint count);

/* Cuts the series generously into stretches that each keep to one level. Returns their bounds as
 * guint: 0, each cut, and `count`. `noise` must be positive. Takes linear time. */
GArray *stretches_find(const double *values, guint count, double noise);
