#include "site/parts/trends.h"

#include "findings/scope.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

void put_reach(const Page *page, Data *data, const Reach *reach)
{
    put_place(data, scope_where(&reach->scope), reach->series->len);
    put_axis_filter(page, data, (const Series *const *)reach->series->pdata, reach->series->len);
}

void put_limit_warnings(const Page *page, Data *data, const Series *series, guint limit)
{
    const GArray *warnings = page->site->trends->limit_warnings;
    Data *list = data_list(data, "limit_warnings");
    for (guint i = 0; i < warnings->len && list->count < page_limit(page, limit); i++) {
        const LimitWarning *warning = &g_array_index(warnings, LimitWarning, i);
        if (series && warning->series != series)
            continue;
        Data *item = data_map(list, NULL);
        data_child(item, "series", link_series(page, warning->series));
        put_duration(item, "recent", warning->recent);
        put_duration(item, "limit", warning->limit);
        data_flag(item, "assumed", warning->limit_assumed);
        data_text(item, "growth",
                  warning->growth > 0 ? duration_text(page->arena, warning->growth) : NULL);
        put_counted(item, "runs_left",
                    isfinite(warning->runs_left) ? llround(ceil(warning->runs_left)) : 0, "run");
        put_counted(item, "timeouts", warning->timeouts, "recent job");
    }
}

Data *disabled_new(const Page *page, const DisabledTest *disabled)
{
    Data *data = data_new_map(page->arena);
    data_child(data, "test", link_test(page, disabled->test));
    data_child(data, "since", link_job(page, disabled->first_skipped));
    double days = floor(disabled->age_days);
    put_figure(data, "age", days,
               days >= 1 ? counted(page->arena, llround(days), "day") : "under a day");
    put_counted(data, "runs_skipped", disabled->runs_skipped, "run");
    data_flag(data, "expected_failure", disabled->expected_failure);
    put_clipped(page, data, "reason", disabled->reason, LINE_SHOWN);
    put_reach(page, data, &disabled->reach);
    data_integer(data, "failures_before", disabled->failures_before);
    put_counted(data, "executions_before", disabled->executions_before, "execution");
    put_counted(data, "clean_runs", disabled->clean_runs_needed, "clean run");
    Data *pull = disabled->pull_request ? data_new_map(page->arena) : NULL;
    data_child(data, "pull_request", pull);
    if (pull) {
        data_integer(pull, "number", disabled->pull_request->number);
        put_clipped(page, pull, "title", disabled->pull_request->title, LINE_SHOWN);
        put_url(pull, "url", disabled->pull_request->url);
    }
    return data;
}

void put_price(Data *data, const char *key, double dollars)
{
    gint64 cents = isfinite(dollars) ? llround(dollars * 100) : 0;
    put_figure(data, key, dollars,
               arena_printf(data->arena, "$%s.%02d", count_text(data->arena, cents / 100),
                            (int)(cents % 100)));
}

/* A plan's allowance is in minutes, so long times are too. */
void put_time_spent(Data *data, const char *key, double seconds)
{
    enum { HOUR = 3600 };
    put_figure(
        data, key, seconds,
        seconds >= HOUR
            ? arena_join(data->arena, count_text(data->arena, llround(seconds / 60)), " min", NULL)
            : duration_text(data->arena, seconds));
}

void put_spend(Data *data, const Spend *spend)
{
    put_count(data, "job_count", spend->jobs);
    put_time_spent(data, "run_time", spend->jobs ? spend->seconds : NAN);
    put_count(data, "minutes", spend->jobs ? spend->minutes : NAN);
    put_count(data, "billed", isnan(spend->price) ? NAN : spend->billed_minutes);
    put_price(data, "price", spend->price);
}

void put_cost(Data *data, const Cost *cost)
{
    put_spend(data, &cost->total);
    put_time_spent(data, "wasted", cost->total.jobs ? cost->wasted.seconds : NAN);
    put_share(data, "wasted_share", cost->wasted.seconds, cost->total.seconds);
    put_duration(data, "queue_median", cost->queue_count ? cost->queue_median : NAN);
    put_duration(data, "queue_p90", cost->queue_count ? cost->queue_p90 : NAN);
}

/* Its scale starts at zero, so that noise looks small. */
static const char *sparkline_points(Arena *arena, const Durations *durations)
{
    enum { WIDTH = 100, HEIGHT = 100, FEWEST_POINTS = 3 };
    guint count = MIN(durations->count, SKETCH_POINTS);
    double highest = 0;
    for (guint i = 0; i < count; i++)
        highest = fmax(highest, durations->sketch[i]);
    if (count < FEWEST_POINTS || highest == 0)
        return NULL;
    g_autoptr(GString) points = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(points, "%u,%ld ", i * WIDTH / (count - 1),
                               lround(HEIGHT * (1 - durations->sketch[i] / highest)));
    return arena_copy(arena, points->str, (gssize)points->len - 1);
}

void put_durations(Data *data, const Durations *durations)
{
    put_duration(data, "recent", durations->recent);
    put_duration(data, "median", durations->median);
    put_duration(data, "p90", durations->p90);
    data_decimal(data, "trend", durations->recent / durations->median);
    data_text(data, "sparkline", sparkline_points(data->arena, durations));
}

static void add_spend(Spend *sum, const Spend *spend)
{
    sum->jobs += spend->jobs;
    sum->seconds += spend->seconds;
    sum->minutes += spend->minutes;
    sum->billed_minutes += spend->billed_minutes;
    sum->unpriced_minutes += spend->unpriced_minutes;
    if (!isnan(spend->price))
        sum->price = spend->price + (isnan(sum->price) ? 0 : sum->price);
}

Cost total_cost(const Trends *trends)
{
    Cost sum = {.total.price = NAN, .wasted.price = NAN};
    for (guint i = 0; i < trends->costs->len; i++) {
        const Cost *cost = &g_array_index(trends->costs, ProjectCost, i).cost;
        if (i == 0) {
            sum = *cost;
            continue;
        }
        sum.queue_count = 0;
        add_spend(&sum.total, &cost->total);
        add_spend(&sum.wasted, &cost->wasted);
        for (Waste waste = 0; waste < WASTE_KINDS; waste++)
            add_spend(&sum.waste[waste], &cost->waste[waste]);
    }
    return sum;
}
