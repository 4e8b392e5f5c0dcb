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

static Data *period_new(Arena *arena, const SpendPeriod *period)
{
    Data *data = data_new_map(arena);
    put_dates(data, period->first_day, period->last_day);
    put_spend(data, &period->spend);
    put_duration(data, "run_median", period->run_median);
    return data;
}

/* One thing that is followed over the periods. */
typedef struct {
    const char *key; /* of its figure in a period's data */
    gsize offset;    /* of its double in a SpendPeriod */
    gboolean is_sum; /* so a part of a period has less of it */
} Measure;

static const Measure MEASURES[] = {
    {"run_time", offsetof(SpendPeriod, spend.seconds), TRUE},
    {"price", offsetof(SpendPeriod, spend.price), TRUE},
    {"run_median", offsetof(SpendPeriod, run_median), FALSE},
};

static double value_of(const SpendPeriod *period, const Measure *measure)
{
    return G_STRUCT_MEMBER(double, period, measure->offset);
}

/* NULL if no week has any. */
static Data *week_chart_new(Arena *arena, const GArray *weeks, const Measure *measure)
{
    const SpendPeriod *all = (const SpendPeriod *)weeks->data;
    double highest = 0, pitch = 100.0 / weeks->len;
    for (guint i = 0; i < weeks->len; i++)
        highest = fmax(highest, value_of(&all[i], measure));
    if (highest == 0)
        return NULL;
    Data *chart = data_new_map(arena), *bars = data_list(chart, "bars");
    for (guint i = 0; i < weeks->len; i++) {
        double value = value_of(&all[i], measure), height = 100 * value / highest;
        if (!(value > 0))
            continue;
        Data *bar = period_new(arena, &all[i]);
        const Data *figure = data_find(bar, measure->key)->data;
        data_child(bars, NULL, bar);
        data_child(bar, "figure", figure);
        data_flag(bar, "is_cut", measure->is_sum && all[i].is_cut);
        data_decimal(bar, "x", (i + 0.1) * pitch);
        data_decimal(bar, "width", 0.8 * pitch);
        data_decimal(bar, "y", 100 - height);
        data_decimal(bar, "height", height);
        if (value == highest)
            data_child(chart, "highest", figure);
    }
    return chart;
}

static Data *weeks_new(Arena *arena, const GArray *weeks)
{
    if (weeks->len < 2)
        return NULL;
    Data *data = data_new_map(arena), *charts = data_map(data, "charts");
    for (gsize i = 0; i < G_N_ELEMENTS(MEASURES); i++)
        data_child(charts, MEASURES[i].key, week_chart_new(arena, weeks, &MEASURES[i]));
    put_dates(data, g_array_index(weeks, SpendPeriod, 0).first_day,
              g_array_index(weeks, SpendPeriod, weeks->len - 1).last_day);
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
    data_child(data, "weeks", weeks_new(page->arena, calendar->weeks));
    data_child(data, "months", months_new(page->arena, calendar->months));
}
