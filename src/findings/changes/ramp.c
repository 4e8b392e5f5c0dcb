#include "findings/changes/ramp.h"

#include <math.h>

/* Running sums, with which any one ramp is fitted in constant time. The values are taken about
 * their mean. */
typedef struct {
    double *plain, *weighted; /* of the values before each place, and of value times place */
    double mean, squares;
    guint count;
} Sums;

/* Regresses the values on the ramp's progress, which is 0 up to `from` and 1 from `to`. */
static Ramp fit_between(const Sums *sums, guint from, guint to)
{
    double span = to - from, after = sums->count - to;
    double progress = (span - 1) / 2 + after;
    double progress_squared = (span - 1) * (2 * span - 1) / (6 * span) + after;
    double on_slope =
        sums->weighted[to] - sums->weighted[from] - from * (sums->plain[to] - sums->plain[from]);
    double product = on_slope / span - sums->plain[to];
    double rise = product / (progress_squared - progress * progress / sums->count);
    double before = sums->mean - rise * progress / sums->count;
    return (Ramp){from, to, before, before + rise, sums->squares - rise * product};
}

static void keep_better(Ramp *best, Ramp other)
{
    if (other.squares < best->squares)
        *best = other;
}

Ramp ramp_fit(const double *values, guint start, guint end, guint shortest)
{
    enum { ROUNDS = 6 };
    guint count = end - start;
    if (count <= shortest)
        return (Ramp){.squares = INFINITY};
    g_autofree double *plain = g_new0(double, count + 1);
    g_autofree double *weighted = g_new0(double, count + 1);
    Sums sums = {plain, weighted, .count = count};
    for (guint i = start; i < end; i++)
        sums.mean += values[i] / count;
    for (guint i = 0; i < count; i++) {
        double value = values[start + i] - sums.mean;
        plain[i + 1] = plain[i] + value;
        weighted[i + 1] = weighted[i] + value * i;
        sums.squares += value * value;
    }

    /* Trying every pair of ends would take quadratic time, so they are moved in turns. */
    Ramp best = fit_between(&sums, 0, count - 1);
    for (guint round = 0; round < ROUNDS; round++) {
        double squares = best.squares;
        for (guint from = 0; from + shortest <= best.to; from++)
            keep_better(&best, fit_between(&sums, from, best.to));
        for (guint to = best.from + shortest; to < count; to++)
            keep_better(&best, fit_between(&sums, best.from, to));
        if (best.squares == squares)
            break;
    }
    best.from += start;
    best.to += start;
    return best;
}
