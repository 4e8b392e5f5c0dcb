#include "findings/trends/causes.h"

#include "findings/trends/quantile.h"
#include "store/history.h"

static const double LEAST_SHARE = 1.0 / 3; /* of the job's change */

enum { BEFORE, AFTER, SIDES };

typedef struct {
    const char *name;
    double seconds[SIDES][CAUSE_JOBS];
    guint8 ran[SIDES][CAUSE_JOBS];
} StepTimes;

typedef struct {
    GPtrArray *steps; /* StepTimes, as first met */
    GHashTable *by_name;
    guint job_counts[SIDES]; /* of the jobs whose steps are known */
} StepComparison;

static void add_jobs(StepComparison *comparison, const History *history, const GPtrArray *jobs,
                     guint side)
{
    guint *count = &comparison->job_counts[side];
    for (guint j = 0; j < jobs->len && *count < CAUSE_JOBS; j++) {
        g_autoptr(GArray) steps = history_read_steps(history, jobs->pdata[j]);
        gboolean is_timed = FALSE;
        for (guint i = 0; i < steps->len; i++) {
            const Step *step = &g_array_index(steps, Step, i);
            if (!step->name || !(step->duration >= 0) || step->status == STATUS_SKIPPED)
                continue;
            StepTimes *times = g_hash_table_lookup(comparison->by_name, step->name);
            if (!times) {
                times = g_new0(StepTimes, 1);
                times->name = step->name;
                g_ptr_array_add(comparison->steps, times);
                g_hash_table_insert(comparison->by_name, (gpointer)step->name, times);
            }
            times->seconds[side][*count] += step->duration;
            times->ran[side][*count] = is_timed = TRUE;
        }
        *count += is_timed;
    }
}

/* NAN if most jobs of that side did not run the step. */
static double typical_seconds(const StepComparison *comparison, const StepTimes *times, guint side)
{
    guint count = comparison->job_counts[side], ran = 0;
    for (guint i = 0; i < count; i++)
        ran += times->ran[side][i];
    return 2 * ran > count ? median_of_copy(times->seconds[side], count) : NAN;
}

TimingCause cause_find(const History *history, const GPtrArray *before, const GPtrArray *after,
                       double seconds)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    StepComparison comparison = {steps, by_name};
    add_jobs(&comparison, history, before, BEFORE);
    add_jobs(&comparison, history, after, AFTER);
    TimingCause best = {NULL, NAN, NAN};
    if (!comparison.job_counts[BEFORE] || !comparison.job_counts[AFTER])
        return best;

    /* A renamed step looks like one that went and one that came, so steps that run on one side only
     * explain no more than their balance. */
    g_autofree TimingCause *all = g_new(TimingCause, steps->len);
    double balance = 0;
    for (guint i = 0; i < steps->len; i++) {
        const StepTimes *times = steps->pdata[i];
        all[i] = (TimingCause){times->name, typical_seconds(&comparison, times, BEFORE),
                               typical_seconds(&comparison, times, AFTER)};
        if (isnan(all[i].after - all[i].before))
            balance += fmax(all[i].after, 0) - fmax(all[i].before, 0);
    }
    double best_share = 0;
    for (guint i = 0; i < steps->len; i++) {
        double share = (fmax(all[i].after, 0) - fmax(all[i].before, 0)) / seconds;
        if (isnan(all[i].after - all[i].before))
            share = fmin(share, balance / seconds);
        if (share >= LEAST_SHARE && share > best_share) {
            best = all[i];
            best_share = share;
        }
    }
    return best;
}
