/* Cuts the sequence generously, top down, and then takes back each cut that fails the rules. */
#include "findings/trends/shifts.h"

#include <math.h>
#include <string.h>

#include "findings/trends/quantile.h"

static const double CUT_SCORE = 3.5;      /* standard errors that make a cut worth a closer look */
static const double SHIFT_SCORE = 5;      /* and that make it a shift */
static const double MIN_NOISE = 0.01;     /* no clock is steadier than this */
static const double LARGEST_JITTER = 0.7; /* a larger step between neighbours is a spike */
static const double STRAY_ODDS = 1000;    /* against a stretch being strays that came in a row */
enum { MAX_DEPTH = 12 };                  /* of cuts within cuts, which keeps the work linear */

double shift_log(guint32 milliseconds)
{
    return log(milliseconds + 1.0);
}

double shift_seconds(double logarithm)
{
    return round(expm1(logarithm)) / 1000;
}

/* The standard deviation as neighbours show it, which a shift or a spike hardly raises. */
static double jitter(const double *logs, guint count)
{
    double sum = 0;
    for (guint i = 1; i < count; i++)
        sum += MIN(fabs(logs[i] - logs[i - 1]), LARGEST_JITTER);
    return MAX(sum / (count - 1) / M_2_SQRTPI, MIN_NOISE);
}

/* Where the means of the two sides differ most surely, or 0 if they nowhere differ enough. */
static guint best_cut(const double *logs, guint start, guint end, double noise)
{
    double count = end - start, total = 0;
    for (guint i = start; i < end; i++)
        total += logs[i];
    double mean = total / count, excess = 0, best = CUT_SCORE * CUT_SCORE * noise * noise / count;
    guint cut = 0;
    for (guint at = start + 1; at + SHIFT_MIN_RUNS <= end; at++) {
        excess += logs[at - 1] - mean;
        double weight = (double)(at - start) * (end - at);
        if (at - start >= SHIFT_MIN_RUNS && excess * excess > best * weight) {
            best = excess * excess / weight;
            cut = at;
        }
    }
    return cut;
}

static void cut_up(const double *logs, guint start, guint end, double noise, guint depth,
                   GArray *cuts)
{
    guint cut = depth < MAX_DEPTH ? best_cut(logs, start, end, noise) : 0;
    if (!cut)
        return;
    cut_up(logs, start, cut, noise, depth + 1, cuts);
    g_array_append_val(cuts, cut);
    cut_up(logs, cut, end, noise, depth + 1, cuts);
}

/* A running median, which keeps steps and drops spikes of one or two runs. */
static double *without_spikes(const double *logs, guint count)
{
    enum { WIDTH = 5 };
    double *smooth = g_new(double, count);
    for (guint i = 0; i < count; i++) {
        double window[WIDTH];
        memcpy(window, logs + MIN(MAX(i, WIDTH / 2) - WIDTH / 2, count - WIDTH), sizeof window);
        smooth[i] = quantile(window, WIDTH, 0.5);
    }
    return smooth;
}

Shift shift_measure(const double *logs, guint start, guint at, guint end)
{
    /* What makes a median deviation, and a median's error, those of a normal distribution. */
    static const double DEVIATION_SCALE = 1.4826, MEDIAN_ERROR = 1.2533;
    g_autofree double *work = g_memdup2(logs + start, (end - start) * sizeof *logs);
    Shift shift = {at, at - start, end - at, quantile(work, at - start, 0.5),
                   quantile(work + (at - start), end - at, 0.5)};
    for (guint i = start; i < end; i++)
        work[i - start] = fabs(logs[i] - (i < at ? shift.before : shift.after));
    shift.noise = MAX(DEVIATION_SCALE * quantile(work, end - start, 0.5), MIN_NOISE);
    shift.score =
        fabs(shift.after - shift.before) /
        (MEDIAN_ERROR * shift.noise * sqrt(1.0 / shift.count_before + 1.0 / shift.count_after));
    return shift;
}

/* Moves a cut to where most durations lie nearer their own side's level. A duration far from both
 * levels is a spike, and has little say. */
static guint settle(const double *logs, guint start, guint end, const Shift *shift)
{
    double reach = MAX(3 * shift->noise, fabs(shift->after - shift->before) / 2);
    double cost = 0, best = INFINITY;
    guint best_at = shift->at;
    for (guint at = start + 1; at < end; at++) {
        double to_before = logs[at - 1] - shift->before, to_after = logs[at - 1] - shift->after;
        cost += log1p(pow(to_before / reach * 2, 2)) - log1p(pow(to_after / reach * 2, 2));
        if (cost < best) {
            best = cost;
            best_at = at;
        }
    }
    return best_at;
}

static double share_nearer(const double *logs, guint count, double level, double other)
{
    guint nearer = 0;
    for (guint i = 0; i < count; i++)
        nearer += fabs(logs[i] - level) < fabs(logs[i] - other);
    return (double)nearer / count;
}

/* Where a pool has fast and slow machines, a few slow ones in a row prove nothing: the shorter side
 * must keep to its level more than the longer side's strays explain. */
static gboolean outlasts_strays(const double *logs, const Shift *shift)
{
    const double *before = logs + shift->at - shift->count_before, *after = logs + shift->at;
    double kept_before = share_nearer(before, shift->count_before, shift->before, shift->after);
    double kept_after = share_nearer(after, shift->count_after, shift->after, shift->before);
    gboolean before_is_shorter = shift->count_before < shift->count_after;
    double kept = before_is_shorter ? kept_before : kept_after;
    double strays = 1 - (before_is_shorter ? kept_after : kept_before);
    guint length = MIN(shift->count_before, shift->count_after);
    if (round(kept * length) < SHIFT_MIN_RUNS || kept <= strays)
        return FALSE;
    if (strays == 0)
        return TRUE;
    double surprise =
        kept * log(kept / strays) + (kept < 1 ? (1 - kept) * log((1 - kept) / (1 - strays)) : 0);
    return length * surprise >= log(STRAY_ODDS * (shift->count_before + shift->count_after));
}

/* A steady drift has no commit to blame: half the shift must show right at the cut. */
static gboolean is_abrupt(const double *logs, const Shift *shift)
{
    guint before = MAX(SHIFT_MIN_RUNS, shift->count_before / 3);
    guint after = MAX(SHIFT_MIN_RUNS, shift->count_after / 3);
    double step =
        median_of_copy(logs + shift->at, after) - median_of_copy(logs + shift->at - before, before);
    double whole = shift->after - shift->before;
    return step / whole >= 0.5 && fabs(step) >= 2 * shift->noise;
}

static gboolean holds(const double *logs, const Shift *shift, ShiftSize size)
{
    return shift->score >= SHIFT_SCORE && fabs(shift->after - shift->before) >= log(size.ratio) &&
           fabs(shift_seconds(shift->after) - shift_seconds(shift->before)) >= size.seconds &&
           outlasts_strays(logs, shift) && is_abrupt(logs, shift);
}

/* `bounds` has the start, the cuts and the end. Settles and measures each cut, and takes back those
 * that fail, but of two such neighbours only the weaker: the other may hold once it is gone.
 * Returns whether all held. */
static gboolean review_cuts(const double *logs, GArray *bounds, ShiftSize size, GArray *shifts)
{
    guint *bound = (guint *)bounds->data, count = bounds->len - 2;
    g_autofree double *strength = g_new(double, count);
    g_array_set_size(shifts, count);
    for (guint i = 0; i < count; i++) {
        Shift *shift = &g_array_index(shifts, Shift, i);
        *shift = shift_measure(logs, bound[i], bound[i + 1], bound[i + 2]);
        bound[i + 1] = settle(logs, bound[i], bound[i + 2], shift);
        if (bound[i + 1] != shift->at)
            *shift = shift_measure(logs, bound[i], bound[i + 1], bound[i + 2]);
        strength[i] = holds(logs, shift, size) ? INFINITY : shift->score;
    }
    guint kept = 0;
    for (guint i = 0; i < count; i++)
        if (isinf(strength[i]) || (i > 0 && strength[i - 1] < strength[i]) ||
            (i + 1 < count && strength[i + 1] < strength[i]))
            bound[++kept] = bound[i + 1];
    bound[kept + 1] = bound[count + 1];
    g_array_set_size(bounds, kept + 2);
    return kept == count;
}

GArray *shifts_find(const double *logs, guint count, ShiftSize size)
{
    if (count < 2 * SHIFT_MIN_RUNS)
        return NULL;
    double noise = jitter(logs, count);
    if (!best_cut(logs, 0, count, noise))
        return NULL;

    g_autofree double *smooth = without_spikes(logs, count);
    g_autoptr(GArray) bounds = g_array_new(FALSE, TRUE, sizeof(guint));
    g_array_set_size(bounds, 1);
    /* Cuts that are too small to matter are not worth making. */
    cut_up(smooth, 0, count, MAX(noise, log(size.ratio) / 4), 0, bounds);
    g_array_append_val(bounds, count);

    g_autoptr(GArray) shifts = g_array_new(FALSE, FALSE, sizeof(Shift));
    while (!review_cuts(logs, bounds, size, shifts))
        continue;
    return shifts->len ? g_steal_pointer(&shifts) : NULL;
}
