#include "findings/trends/calendar.h"

#include "base/dates.h"
#include "findings/trends/prices.h"
#include "findings/trends/quantile.h"

static const double DAY = SECONDS_PER_DAY, WEEK = 7.0 * SECONDS_PER_DAY;
static const double FIRST_MONDAY = 4.0 * SECONDS_PER_DAY; /* of 1970 */
enum { MOST_WEEKS = 53 };

/* The days from which periods are cut. */
typedef struct {
    const History *history;
    PriceList *prices;
    const Workflow *workflow;
    gboolean window_only;
    double first_day, last_day;
} Days;

static double day_of(double moment)
{
    return floor(moment / DAY) * DAY;
}

static double run_day(const Days *days, const Run *run)
{
    return run->in_window || !days->window_only ? day_of(run->facts.started_at) : NAN;
}

static void find_days(Days *days)
{
    days->first_day = days->last_day = NAN;
    for (guint i = 0; i < days->history->runs->len; i++) {
        double day = run_day(days, days->history->runs->pdata[i]);
        days->first_day = fmin(days->first_day, day);
        days->last_day = fmax(days->last_day, day);
    }
}

static SpendPeriod measure(const Days *days, double first_day, double last_day)
{
    SpendPeriod period = {fmax(first_day, days->first_day),
                          fmin(last_day, days->last_day),
                          first_day < days->first_day || last_day > days->last_day,
                          {.price = NAN}};
    if (!(period.first_day <= period.last_day))
        period.first_day = period.last_day = NAN;
    g_autoptr(GArray) durations = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < days->history->runs->len; i++) {
        const Run *run = days->history->runs->pdata[i];
        double day = run_day(days, run);
        if (!(day >= period.first_day && day <= period.last_day))
            continue;
        for (guint k = 0; k < run->jobs->len; k++) {
            const Job *job = run->jobs->pdata[k];
            if (job->facts.status != STATUS_SKIPPED && job->facts.duration >= 0)
                spend_add(&period.spend, job->facts.duration,
                          price_list_find(days->prices, job).price);
        }
        /* A later attempt repeats only some jobs, and a cancelled run stops early. */
        if (run->workflow == days->workflow && run == run->first_attempt &&
            run->facts.status != STATUS_CANCELLED && run->facts.status != STATUS_RUNNING &&
            run->facts.status != STATUS_SKIPPED && run->facts.duration >= 0)
            g_array_append_val(durations, run->facts.duration);
    }
    period.run_median = quantile_of(durations, 0.5);
    return period;
}

static const Workflow *find_busiest_workflow(const GArray *costs)
{
    const WorkflowCost *busiest = NULL;
    for (guint i = 0; i < costs->len; i++) {
        const GArray *workflows = g_array_index(costs, ProjectCost, i).workflows;
        const WorkflowCost *first =
            workflows->len ? &g_array_index(workflows, WorkflowCost, 0) : NULL;
        if (first && (!busiest || first->cost.total.seconds > busiest->cost.total.seconds))
            busiest = first;
    }
    return busiest ? busiest->workflow : NULL;
}

static double monday_of(double day)
{
    return floor((day - FIRST_MONDAY) / WEEK) * WEEK + FIRST_MONDAY;
}

static double first_of_month(double day)
{
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc((gint64)day);
    return date ? day - (g_date_time_get_day_of_month(date) - 1) * DAY : day;
}

Calendar calendar_make(const History *history, const Settings *settings, const GArray *costs)
{
    g_autoptr(PriceList) prices = price_list_new(settings);
    Days days = {history, prices, find_busiest_workflow(costs), .window_only = TRUE};
    find_days(&days);
    Calendar calendar = {days.first_day, days.last_day, days.workflow,
                         g_array_new(FALSE, FALSE, sizeof(SpendPeriod))};
    for (guint i = 0; i < MONTH_PERIODS; i++)
        calendar.months[i] = (SpendPeriod){NAN, NAN};
    if (isnan(days.last_day))
        return calendar;
    for (guint back = MOST_WEEKS; back-- > 0;) {
        double monday = monday_of(days.last_day) - back * WEEK;
        if (monday + WEEK <= days.first_day)
            continue;
        SpendPeriod week = measure(&days, monday, monday + WEEK - DAY);
        g_array_append_val(calendar.weeks, week);
    }

    /* A short window must not cut last month short. */
    days.window_only = FALSE;
    find_days(&days);
    double today = days.last_day, start = first_of_month(today);
    double before = first_of_month(start - DAY);
    calendar.months[THIS_MONTH] = measure(&days, start, today);
    calendar.months[LAST_MONTH_SO_FAR] =
        measure(&days, before, fmin(before + today - start, start - DAY));
    calendar.months[LAST_MONTH] = measure(&days, before, start - DAY);
    return calendar;
}
