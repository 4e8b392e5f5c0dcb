/* Finds the likeliest sequence of levels by dynamic programming. The levels lie on a grid. A value
 * adds its log-likelihood to the few levels near it and nothing to the others, so a spike costs the
 * same however far it flies, and each value takes constant time. */
#include "findings/changes/stretches.h"

#include <math.h>

#include "findings/trends/quantile.h"

/* Some stretches are noisier than the series as a whole, so there are coarser grids too. */
enum { GRIDS = 3, COARSER = 4, SLOTS = 256 };
static const double BEST_GAIN = 6; /* of a value right on a level of the finest grid */
static const double CUT_COST = 2;  /* beyond the logarithm of the number of places for a cut */

/* The best reading of the series so far whose last stretch is on one level. */
typedef struct {
    gint64 level;
    double gain;
    guint start; /* of that stretch */
} LevelFit;

double stretches_noise(const double *values, guint count)
{
    /* Of two normal values, the median and the mean distance are these many deviations. */
    static const double MEDIAN_DISTANCE = 0.954, MEAN_DISTANCE = 1.12;
    if (count < 2)
        return 0;
    g_autofree double *distances = g_new(double, count - 1);
    for (guint i = 1; i < count; i++)
        distances[i - 1] = fabs(values[i] - values[i - 1]);
    /* The median tells which distances are ordinary, and their mean is the steadier estimate. */
    double limit = 4.5 * quantile(distances, count - 1, 0.5) / MEDIAN_DISTANCE;
    double sum = 0, ordinary = 0;
    for (guint i = 0; i + 1 < count; i++) {
        sum += distances[i] <= limit ? distances[i] : 0;
        ordinary += distances[i] <= limit;
    }
    return sum / ordinary / MEAN_DISTANCE;
}

/* Adds a value, which lies at `place` on the grid, to the readings near it. Levels that
 * are SLOTS apart share a slot, and the one that was visited last has it. */
static void visit_grid(LevelFit *grid, double place, double best_gain, LevelFit fresh,
                       LevelFit *best)
{
    double reach = sqrt(2 * best_gain);
    for (gint64 level = (gint64)ceil(place - reach); (double)level <= place + reach; level++) {
        LevelFit *reading = &grid[(guint64)level % SLOTS];
        if (reading->level != level || reading->gain < fresh.gain)
            *reading = (LevelFit){level, fresh.gain, fresh.start};
        double distance = place - (double)level;
        reading->gain += best_gain - distance * distance / 2;
        if (reading->gain > best->gain)
            *best = *reading;
    }
}

GArray *stretches_find(const double *values, guint count, double noise)
{
    LevelFit grids[GRIDS][SLOTS] = {0}, best = {0};
    double cut_cost = CUT_COST + log(count);
    g_autofree guint *starts = g_new(guint, count);
    for (guint i = 0; i < count; i++) {
        LevelFit fresh = {.gain = best.gain - cut_cost, .start = i};
        if (fresh.gain < 0)
            fresh = (LevelFit){0};
        double place = (values[i] - values[0]) / noise;
        for (guint grid = 0; grid < GRIDS; grid++) {
            visit_grid(grids[grid], place, BEST_GAIN - grid * log(COARSER), fresh, &best);
            place /= COARSER;
        }
        starts[i] = best.start;
    }

    guint stretches = 0;
    for (guint end = count; end > 0; end = starts[end - 1])
        stretches++;
    GArray *bounds = g_array_new(FALSE, TRUE, sizeof(guint));
    g_array_set_size(bounds, stretches + 1);
    for (guint end = count; end > 0; end = starts[end - 1])
        g_array_index(bounds, guint, stretches--) = end;
    return bounds;
}
