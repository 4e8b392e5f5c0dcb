/* The one detector of lasting changes in a series of durations or other figures. A series is flat,
 * steps from one level to another, or ramps between them. What counts as a change follows from the
 * series' own noise. Spikes, and a pool of fast and slow machines, are noise. */
#pragma once

#include <glib.h>

typedef struct {
    double ratio;   /* the least ratio of two levels that matters, such as 1.15; or 0 */
    double amount;  /* the least difference that matters, in the values' unit; or 0 */
    double grain;   /* what the values are rounded to, such as 0.001 s; or 0 */
    guint min_runs; /* how many values must keep to a level; three at least */
} ChangeRules;

typedef enum { CHANGE_STEP, CHANGE_RAMP } ChangeShape;

typedef struct {
    ChangeShape shape;
    guint at;    /* the first value that has left the old level */
    guint until; /* the first value on the new level: `at` for a step, and the last value of the
                  * series for a ramp that is still under way */
    guint count_before, count_after; /* the values on each level, before `at` and from `until` */
    double before, after;            /* the levels, in the values' unit */
    double noise; /* the standard deviation about the levels, as a fraction of them */
    double score; /* the size of the change in standard errors */
} Change;

/* Returns Change, in order and without overlap, or NULL if the series is flat. The values must be
 * finite. They are compared as ratios unless one is negative, or zero without a grain. The time
 * taken is close to linear. */
GArray *changes_find(const double *values, guint count, ChangeRules rules);

/* Measures a supposed step at `at` between the stretches from `start` and up to `end`, neither of
 * them empty. It does not judge whether that step is real. */
Change change_measure(const double *values, guint start, guint at, guint end, ChangeRules rules);

/* Whether two levels differ by the rules' ratio and amount. */
gboolean change_matters(double before, double after, ChangeRules rules);
