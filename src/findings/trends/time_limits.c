#include "findings/trends/time_limits.h"

#include "findings/trends/prices.h"
#include "findings/trends/quantile.h"

static const double CLOSE = 0.8;    /* of the limit */
static const double OVERRUN = 1.05; /* a job may take this much of it while it is stopped */
enum {
    FEWEST_RUNS = 3,
    TIMEOUT_RUNS = 10,
    DRIFT_RUNS = 30, /* looked back on, and ahead */
    DRIFT_MIN_RUNS = 9,
};

/* The latest limit that a job stated or ran into, unless a later job outlasted it. */
static void find_limit(const Lane *lane, LimitWarning *warning)
{
    const GPtrArray *jobs = lane->cell->jobs;
    double longest = 0;
    guint seen = 0;
    for (guint i = jobs->len; i-- > 0;) {
        const Job *job = jobs->pdata[i];
        if (lane->is_history && !job->run->on_default_branch)
            continue;
        gboolean timed_out = job->facts.status == STATUS_TIMED_OUT;
        double limit = job->facts.time_limit > 0 ? job->facts.time_limit
                       : timed_out               ? job->facts.duration
                                                 : NAN;
        if (isnan(warning->limit) && limit * OVERRUN > longest)
            warning->limit = limit;
        if (!timed_out)
            longest = fmax(longest, job->facts.duration);
        warning->timeouts += seen++ < TIMEOUT_RUNS && timed_out;
        warning->latest = warning->latest ? warning->latest : job;
    }
    if (isnan(warning->limit) && warning->latest && !isnan(runner_time_limit(warning->latest))) {
        warning->limit = runner_time_limit(warning->latest);
        warning->limit_assumed = TRUE;
    }
}

/* Seconds per run, if the medians of three thirds rise about evenly; a single step is no drift. */
static double find_growth(const double *seconds, guint count)
{
    guint third = MIN(count, DRIFT_RUNS) / 3;
    if (count < DRIFT_MIN_RUNS)
        return 0;
    const double *start = seconds + count - 3 * (gsize)third;
    double first = median_of_copy(start, third), middle = median_of_copy(start + third, third);
    double last = median_of_copy(start + 2 * (gsize)third, third), rise = last - first;
    gboolean is_steady = rise > 0.05 * first && MIN(middle - first, last - middle) >= rise / 4;
    return is_steady ? rise / (2 * third) : 0;
}

void time_limits_add(const TrendContext *context, const Track *track)
{
    const Lane *lane = track->lane;
    SeriesFigures *figures = trends_figures(context->trends, lane->cell);
    guint count;
    g_autofree double *seconds = track_seconds(track, &count);
    LimitWarning warning = {
        .series = lane->cell,
        .limit = NAN,
        .recent = figures->durations.recent,
        .growth = find_growth(seconds, count),
    };
    find_limit(lane, &warning);
    warning.runs_left =
        warning.growth > 0 ? ceil(fmax(warning.limit - warning.recent, 0) / warning.growth) : NAN;
    gboolean warns = lane->is_current && count >= FEWEST_RUNS && warning.limit > 0 &&
                     (warning.recent >= CLOSE * warning.limit || warning.runs_left <= DRIFT_RUNS);
    if (warns)
        g_array_append_val(context->trends->limit_warnings, warning);
    figures->time_limit = warns || !warning.limit_assumed ? warning.limit : NAN;
}
