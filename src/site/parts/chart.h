/* Charts over runs, for parts/chart.html. Places are percentages, so a chart fits any width while
 * its text keeps its size. */
#pragma once

#include "site/parts/state.h"
#include "site/plan.h"

enum { CHART_POINTS = 90, CHART_LAYERS = 7 };

typedef enum { UNIT_SECONDS, UNIT_PERCENT, UNIT_COUNT } Unit;

typedef struct {
    const Run *run;
    const Job *job; /* may be NULL */
    State state;
    double values[CHART_LAYERS]; /* a line has only the first; NAN leaves a gap */
} ChartPoint;

typedef struct {
    const char *title;
    Unit unit;
    GArray *points;                   /* ChartPoint, oldest first */
    const char *layers[CHART_LAYERS]; /* with names here, it has stacked bars instead of a line */
    double median, p90;               /* drawn if above 0 */
    double limit;             /* a time limit, likewise; the scale stretches to one that is near */
    const GPtrArray *changes; /* TimingChange, to mark; may be NULL */
} Chart;

/* NULL with fewer than two values, which would show nothing. */
const Data *chart_new(const Page *page, const Chart *chart);

/* The finished ones of a cell's jobs in the window, on the default branch if it has any there,
 * thinned evenly to at most CHART_POINTS. The caller frees the array. */
GPtrArray *chart_jobs(const GPtrArray *all);
