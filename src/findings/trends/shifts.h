/* Finds lasting shifts in one sequence of durations. */
#pragma once

#include <glib.h>

enum { SHIFT_MIN_RUNS = 5 }; /* on each side */

/* How large a shift must be to matter. */
typedef struct {
    double ratio;
    double seconds;
} ShiftSize;

typedef struct {
    guint at;                        /* the first duration after it */
    guint count_before, count_after; /* up to the neighbouring shifts */
    double before, after;            /* the medians of the logarithms */
    double noise;                    /* their standard deviation about those */
    double score;                    /* the shift, in standard errors */
} Shift;

/* Durations are compared as logarithms. The added millisecond gives zero one. */
double shift_log(guint32 milliseconds);
double shift_seconds(double logarithm);

/* Returns Shift, in order, or NULL if there is none; most sequences are dismissed in two passes. */
GArray *shifts_find(const double *logs, guint count, ShiftSize size);

/* Compares the stretches from `start` to `at` and from `at` to `end`, neither of them empty. */
Shift shift_measure(const double *logs, guint start, guint at, guint end);
