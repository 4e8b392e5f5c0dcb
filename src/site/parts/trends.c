#include "site/parts/trends.h"

#include "findings/scope.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

void put_reach(const Page *page, Data *data, const Reach *reach)
{
    put_owned(data, "where", scope_where(&reach->scope));
    put_counted(data, "cell_count", reach->series->len, "job");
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

void put_cost(Data *data, const Cost *cost)
{
    gboolean known = cost->total.jobs > 0;
    put_count(data, "job_count", cost->total.jobs);
    put_count(data, "minutes", known ? cost->total.minutes : NAN);
    put_price(data, "price", known ? cost->total.price : NAN);
    put_count(data, "wasted", known ? cost->wasted.minutes : NAN);
    put_share(data, "wasted_share", cost->wasted.minutes, cost->total.minutes);
    put_duration(data, "queue_median", cost->queue_count ? cost->queue_median : NAN);
    put_duration(data, "queue_p90", cost->queue_count ? cost->queue_p90 : NAN);
}

static void add_spend(Spend *sum, const Spend *spend)
{
    sum->jobs += spend->jobs;
    sum->seconds += spend->seconds;
    sum->minutes += spend->minutes;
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
