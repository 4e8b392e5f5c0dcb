#include "site/parts/calendar.h"

#include "site/parts/links.h"
#include "site/parts/trends.h"
#include "site/parts/values.h"

static void put_dates(Data *data, double first_day, double last_day)
{
    put_day(data, "first_day", first_day);
    put_day(data, "last_day", last_day > first_day ? last_day : NAN);
}

void put_window_dates(const Page *page, Data *data)
{
    const Calendar *calendar = &page->site->trends->calendar;
    put_dates(data, calendar->first_day, calendar->last_day);
}

void put_period_dates(Data *data, const SpendPeriod *period)
{
    put_dates(data, period->first_day, period->last_day);
}

static Data *period_new(Arena *arena, const SpendPeriod *period)
{
    Data *data = data_new_map(arena);
    put_period_dates(data, period);
    put_spend(data, &period->spend);
    put_duration(data, "run_median", period->run_median);
    return data;
}

Data *week_chart_new(const Page *page, const double *values, PutFigure put, gboolean is_sum)
{
    const GArray *weeks = page->site->trends->calendar.weeks;
    const SpendPeriod *all = (const SpendPeriod *)weeks->data;
    double highest = 0, pitch = 100.0 / weeks->len;
    for (guint i = 0; i < weeks->len; i++)
        highest = fmax(highest, values[i]);
    if (highest == 0 || weeks->len < 2)
        return NULL;
    Data *chart = data_new_map(page->arena), *bars = data_list(chart, "bars");
    put(chart, "highest", highest);
    put_dates(chart, all[0].first_day, all[weeks->len - 1].last_day);
    for (guint i = 0; i < weeks->len; i++) {
        double height = 100 * values[i] / highest;
        if (!(height > 0))
            continue;
        Data *bar = data_map(bars, NULL);
        put_period_dates(bar, &all[i]);
        put(bar, "figure", values[i]);
        data_flag(bar, "is_cut", is_sum && all[i].is_cut);
        data_decimal(bar, "x", (i + 0.1) * pitch);
        data_decimal(bar, "width", 0.8 * pitch);
        data_decimal(bar, "y", 100 - height);
        data_decimal(bar, "height", height);
    }
    return chart;
}

static Data *weeks_new(const Page *page, const GArray *weeks)
{
    static const struct {
        const char *key;
        gsize offset; /* of its double in a SpendPeriod */
        PutFigure put;
        gboolean is_sum;
    } measures[] = {
        {"run_time", offsetof(SpendPeriod, spend.seconds), put_time_spent, TRUE},
        {"price", offsetof(SpendPeriod, spend.price), put_price, TRUE},
        {"run_median", offsetof(SpendPeriod, run_median), put_duration, FALSE},
    };
    if (weeks->len < 2)
        return NULL;
    Data *data = data_new_map(page->arena), *charts = data_map(data, "charts");
    g_autofree double *values = g_new0(double, weeks->len);
    for (gsize i = 0; i < G_N_ELEMENTS(measures); i++) {
        for (guint k = 0; k < weeks->len; k++)
            values[k] =
                G_STRUCT_MEMBER(double, &g_array_index(weeks, SpendPeriod, k), measures[i].offset);
        data_child(charts, measures[i].key,
                   week_chart_new(page, values, measures[i].put, measures[i].is_sum));
    }
    return data;
}

/* A month is compared only with days that the history holds in full. */
static Data *months_new(Arena *arena, const SpendPeriod *months)
{
    if (!months[LAST_MONTH].spend.jobs)
        return NULL;
    Data *data = data_new_map(arena), *rows = data_list(data, "rows");
    const SpendPeriod *now = &months[THIS_MONTH], *before = &months[LAST_MONTH_SO_FAR];
    for (MonthPeriod month = 0; month < MONTH_PERIODS; month++) {
        if (isnan(months[month].first_day) ||
            (month == LAST_MONTH_SO_FAR && before->last_day == months[LAST_MONTH].last_day))
            continue;
        Data *row = period_new(arena, &months[month]);
        data_text(row, "name", month_period_name(month));
        data_child(rows, NULL, row);
    }
    double ratio = before->is_cut ? NAN : now->spend.seconds / before->spend.seconds;
    data_text(data, "change", ratio != 1 ? share_text(arena, fabs(ratio - 1)) : NULL);
    data_flag(data, "more", ratio > 1);
    return data;
}

void put_calendar(const Page *page, Data *data)
{
    const Calendar *calendar = &page->site->trends->calendar;
    data_child(data, "timed_workflow",
               page->site->history->workflows->len > 1 ? link_workflow(page, calendar->workflow)
                                                       : NULL);
    data_child(data, "weeks", weeks_new(page, calendar->weeks));
    data_child(data, "months", months_new(page->arena, calendar->months));
}
