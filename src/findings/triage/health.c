#include "findings/triage/health.h"

#include "base/dates.h"
#include "base/hash.h"
#include "base/order.h"
#include "findings/trends/quantile.h"
#include "outcomes/run.h"

/* Something that happened at a moment, with its figure. */
typedef struct {
    double moment, value;
} TimedValue;

typedef struct {
    double start, end;
} Interval;

/* All that periods are measured from. */
typedef struct {
    GArray *passes; /* TimedValue: each run of a default branch; 1 if it passed */
    GArray *flaked; /* TimedValue: each run of the window; 1 if something flaked in it */
    GArray *fixes;  /* TimedValue: each fixed incident, with the seconds that it lasted */
    GArray
        *verdicts; /* TimedValue: each commit of a pull request, with the seconds that it waited */
    GArray *red;   /* Interval, in which a workflow of a default branch was red */
    Interval watched; /* from the first verdict of a default branch to the newest run's end */
} Annals;

static void add_event(GArray *events, double moment, double value)
{
    if (!isnan(moment) && value >= 0)
        g_array_append_val(events, ((TimedValue){moment, value}));
}

static gboolean has_verdict(const Run *run)
{
    return run->facts.status == STATUS_SUCCESS || status_is_failure(run->facts.status);
}

static double end_of(const Run *run)
{
    return run->facts.started_at + fmax(run->facts.duration, 0);
}

static void add_runs(Annals *annals, const Findings *findings)
{
    const GPtrArray *runs = findings->history->runs;
    g_autofree gboolean *has_flaked = g_new0(gboolean, runs->len + 1);
    for (guint i = 0; i < findings->flakes->len; i++) {
        const GPtrArray *failures = ((const Flake *)findings->flakes->pdata[i])->failures;
        for (guint k = 0; k < failures->len; k++)
            has_flaked[((const Failure *)failures->pdata[k])->job->run->first_attempt->index] =
                TRUE;
    }
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i], *last = run_last_attempt(run);
        annals->watched.end = fmax(annals->watched.end, end_of(run));
        if (run != run->first_attempt || !has_verdict(last))
            continue;
        if (run->on_default_branch)
            add_event(annals->passes, run->facts.started_at, last->facts.status == STATUS_SUCCESS);
        if (run->in_window)
            add_event(annals->flaked, run->facts.started_at, has_flaked[i]);
    }
}

/* A workflow that stops running counts for as long as it is part of its branch's verdict. */
static void add_red_spells(Annals *annals, const Workflow *workflow, double window)
{
    double since = NAN, latest = NAN;
    for (guint i = 0; i < workflow->runs->len; i++) {
        const Run *run = workflow->runs->pdata[i];
        if (!run->on_default_branch || !has_verdict(run) || isnan(end_of(run)))
            continue;
        latest = end_of(run);
        annals->watched.start = fmin(annals->watched.start, latest);
        if (run->facts.status != STATUS_SUCCESS) {
            since = fmin(since, latest);
        } else if (!isnan(since)) {
            g_array_append_val(annals->red, ((Interval){since, latest}));
            since = NAN;
        }
    }
    if (!isnan(since))
        g_array_append_val(annals->red, ((Interval){since, latest + window}));
}

static void add_fixes(Annals *annals, const GPtrArray *incidents)
{
    for (guint i = 0; i < incidents->len; i++) {
        const Incident *incident = incidents->pdata[i];
        const Period *span = &incident->span;
        if (span->fixed && incident->branch->is_default)
            add_event(annals->fixes, span->fixed->facts.started_at,
                      end_of(span->fixed) - end_of(span->first_bad));
    }
}

/* A commit waits for all its workflows. One of them that was cancelled leaves it without a verdict.
 */
static void add_verdicts(Annals *annals, const GPtrArray *runs)
{
    g_autoptr(GHashTable) waits = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        if (run != run->first_attempt || !run_is_proposal(&run->facts) ||
            run->facts.status == STATUS_SKIPPED || isnan(run->facts.started_at))
            continue;
        gpointer key = GSIZE_TO_POINTER(
            hash_text((guint64)(run->facts.commit ? run->workflow->project->id : run->id),
                      run->facts.commit));
        Interval *wait = g_hash_table_lookup(waits, key);
        if (!wait) {
            wait = g_memdup2(&(Interval){run->facts.started_at}, sizeof *wait);
            g_hash_table_insert(waits, key, wait);
        }
        wait->end =
            fmax(wait->end, has_verdict(run) && run->facts.duration >= 0 ? end_of(run) : INFINITY);
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, waits);
    for (Interval *wait; g_hash_table_iter_next(&iterator, NULL, (gpointer *)&wait);)
        if (isfinite(wait->end))
            add_event(annals->verdicts, wait->start, wait->end - wait->start);
}

typedef struct {
    guint count;
    double sum, median;
} PeriodTotals;

static PeriodTotals tally(const GArray *events, Interval period)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    double sum = 0;
    for (guint i = 0; i < events->len; i++) {
        const TimedValue *event = &g_array_index(events, TimedValue, i);
        if (event->moment >= period.start && event->moment < period.end) {
            g_array_append_val(values, event->value);
            sum += event->value;
        }
    }
    return (PeriodTotals){values->len, sum, quantile_of(values, 0.5)};
}

/* The spells are in order of their start, and may overlap. */
static double seconds_within(const GArray *spells, Interval period)
{
    double seconds = 0, counted_until = period.start;
    for (guint i = 0; i < spells->len; i++) {
        const Interval *spell = &g_array_index(spells, Interval, i);
        double start = fmax(spell->start, counted_until), end = fmin(spell->end, period.end);
        seconds += fmax(end - start, 0);
        counted_until = fmax(counted_until, end);
    }
    return seconds;
}

static Health measure(const Annals *annals, const SpendPeriod *days)
{
    Interval period = {days->first_day, days->last_day + SECONDS_PER_DAY};
    PeriodTotals passes = tally(annals->passes, period), flaked = tally(annals->flaked, period);
    PeriodTotals fixes = tally(annals->fixes, period), verdicts = tally(annals->verdicts, period);
    Interval watched = {fmax(period.start, annals->watched.start),
                        fmin(period.end, annals->watched.end)};
    gboolean was_watched =
        period.start < annals->watched.end && annals->watched.start < watched.end;
    double red = was_watched ? seconds_within(annals->red, watched) : NAN;
    return (Health){.period = days,
                    .runs = passes.count,
                    .pass_rate = passes.count ? passes.sum / passes.count : NAN,
                    .red_seconds = red,
                    .red_share = red / (watched.end - watched.start),
                    .fixes = fixes.count,
                    .time_to_fix = fixes.median,
                    .flake_rate = flaked.count ? flaked.sum / flaked.count : NAN,
                    .time_to_verdict = verdicts.median,
                    .run_seconds = days->spend.jobs ? days->spend.seconds : NAN,
                    .price = days->spend.jobs ? days->spend.price : NAN};
}

static int compare_spells(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Interval *)a)->start, ((const Interval *)b)->start);
}

static GArray *events_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(TimedValue));
}

void health_measure(const Findings *findings, const Settings *settings, Triage *triage)
{
    g_autoptr(GArray) passes = events_new(), flaked = events_new();
    g_autoptr(GArray) fixes = events_new(), verdicts = events_new();
    g_autoptr(GArray) red = g_array_new(FALSE, FALSE, sizeof(Interval));
    Annals annals = {passes, flaked, fixes, verdicts, red, {NAN, NAN}};
    const History *history = findings->history;
    add_runs(&annals, findings);
    for (guint i = 0; i < history->workflows->len; i++)
        add_red_spells(&annals, history->workflows->pdata[i],
                       (double)settings->window * SECONDS_PER_DAY);
    g_array_sort(red, compare_spells);
    add_fixes(&annals, findings->incidents);
    add_verdicts(&annals, history->runs);

    const Calendar *calendar = &findings->trends->calendar;
    for (guint i = 0; i < calendar->weeks->len; i++) {
        Health week = measure(&annals, &g_array_index(calendar->weeks, SpendPeriod, i));
        g_array_append_val(triage->weeks, week);
    }
    for (guint i = 0; i < MONTH_PERIODS; i++)
        triage->months[i] = measure(&annals, &calendar->months[i]);
}
