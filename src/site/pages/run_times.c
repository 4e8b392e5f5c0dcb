/* What got slower, where the minutes go, and how many are wasted. */
#include "base/order.h"
#include "runners/savings.h"
#include "site/pages/pages.h"
#include "site/parts/calendar.h"
#include "site/parts/links.h"
#include "site/parts/trends.h"
#include "site/parts/values.h"

enum { CHANGES_SHOWN = 150, ROWS_SHOWN = 100, RANKING_SHOWN = 20, AWAITED_SHOWN = 4 };

/* The minutes that go to one workflow or one system. */
typedef struct {
    const Workflow *workflow;
    const char *system;
    const Project *project;
    const Cost *cost;
} CostShare;

static gint compare_most_time(gconstpointer a, gconstpointer b)
{
    double one = ((const CostShare *)a)->cost->total.seconds;
    double other = ((const CostShare *)b)->cost->total.seconds;
    return ORDER(other, one);
}

static void put_shares(const Page *page, Data *data, const char *key, GArray *shares, double total)
{
    gboolean several = page->site->history->projects->len > 1;
    g_array_sort(shares, compare_most_time);
    /* One share is the whole, which the page has said already. */
    Listing listing =
        put_listing(page, data, key, shares->len > 1 ? shares->len : 0, RANKING_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const CostShare *share = &g_array_index(shares, CostShare, i);
        Data *item = data_map(listing.items, NULL);
        data_child(item, "workflow", share->workflow ? link_workflow(page, share->workflow) : NULL);
        data_text(item, "system", share->system);
        put_clipped(page, item, "project", several ? share->project->name : NULL, NAME_SHOWN);
        put_cost(item, share->cost);
        put_share(item, "share", share->cost->total.seconds, total);
    }
}

static void put_breakdowns(const Page *page, Data *data, double total)
{
    const GArray *costs = page->site->trends->costs;
    g_autoptr(GArray) workflows = g_array_new(FALSE, FALSE, sizeof(CostShare));
    g_autoptr(GArray) systems = g_array_new(FALSE, FALSE, sizeof(CostShare));
    for (guint i = 0; i < costs->len; i++) {
        const ProjectCost *project = &g_array_index(costs, ProjectCost, i);
        for (guint k = 0; k < project->workflows->len; k++) {
            const WorkflowCost *own = &g_array_index(project->workflows, WorkflowCost, k);
            CostShare share = {own->workflow, NULL, project->project, &own->cost};
            if (own->cost.total.jobs)
                g_array_append_val(workflows, share);
        }
        for (guint k = 0; k < project->systems->len; k++) {
            const SystemCost *own = &g_array_index(project->systems, SystemCost, k);
            CostShare share = {NULL, own->name, project->project, &own->cost};
            if (own->cost.total.jobs)
                g_array_append_val(systems, share);
        }
    }
    put_shares(page, data, "by_workflow", workflows, total);
    put_shares(page, data, "by_system", systems, total);
}

static void put_spending(const Page *page, Data *data)
{
    Cost cost = total_cost(page->site->trends);
    if (!cost.total.jobs)
        return;
    Data *spending = data_map(data, "spending");
    put_cost(spending, &cost);
    put_price(spending, "wasted_price", cost.wasted.price);
    put_counted(spending, "unpriced", llround(cost.total.unpriced_minutes), "minute");
    put_counted(
        spending, "free",
        llround(cost.total.minutes - cost.total.billed_minutes - cost.total.unpriced_minutes),
        "minute");
    data_flag(spending, "is_billed", cost.total.billed_minutes > 0);
    data_flag(spending, "has_waste", cost.wasted.jobs > 0);
    Data *kinds = data_list(spending, "waste");
    for (Waste waste = 0; waste < WASTE_KINDS; waste++) {
        Data *item = data_map(kinds, NULL);
        data_flag(data_map(item, "is"), waste_name(waste), TRUE);
        put_count(item, "job_count", cost.waste[waste].jobs);
        put_time_spent(item, "run_time", cost.waste[waste].seconds);
        put_share(item, "share", cost.waste[waste].seconds, cost.total.seconds);
    }
    put_breakdowns(page, spending, cost.total.seconds);
    put_calendar(page, spending);
}

static Data *add_series(const Page *page, Data *list, const Series *series)
{
    Data *item = data_map(list, NULL);
    data_child(item, "series", link_series(page, series));
    data_child(item, "workflow", link_workflow(page, series->workflow));
    return item;
}

static void put_series(const Page *page, Data *data, const char *key, const GPtrArray *ranking,
                       guint limit)
{
    double total = total_cost(page->site->trends).total.seconds;
    Listing listing = put_listing(page, data, key, ranking->len, limit);
    for (guint i = 0; i < listing.shown; i++) {
        const SeriesFigures *figures = ranking->pdata[i];
        Data *item = add_series(page, listing.items, figures->series);
        put_durations(item, &figures->durations);
        put_share(item, "share", figures->cost.total.seconds, total);
        put_cost(item, &figures->cost);
        data_integer(item, "runs_last", figures->runs_last);
        put_counted(item, "runs_shared", figures->runs_shared, "run");
        put_duration(item, "wait", figures->wait_median);
        if (figures->cost.queue_count)
            data_flag(listing.map, "has_queue", TRUE);
    }
}

static void put_slowest(const Page *page, Data *data)
{
    const Trends *trends = page->site->trends;
    Listing steps = put_listing(page, data, "steps", trends->steps->len, RANKING_SHOWN);
    for (guint i = 0; i < steps.shown; i++) {
        const StepFigures *step = &g_array_index(trends->steps, StepFigures, i);
        Data *item = add_series(page, steps.items, step->series);
        put_clipped(page, item, "step", step->name, LINE_SHOWN);
        put_durations(item, &step->durations);
    }
    guint count = MIN(trends->slowest_tests->len, RANKING_SHOWN);
    Listing tests = put_listing(page, data, "tests", count, count);
    for (guint i = 0; i < tests.shown; i++) {
        const SlowTest *test = &g_array_index(trends->slowest_tests, SlowTest, i);
        Data *item = add_series(page, tests.items, test->slowest_series);
        data_child(item, "test", link_test(page, test->test));
        put_durations(item, &test->durations);
        put_duration(item, "typical", test->typical);
        put_duration(item, "per_run", test->per_run);
        put_duration(item, "slowest", test->slowest);
    }
}

static void put_shards(const Page *page, Data *data)
{
    g_autoptr(GArray) savings = shard_savings(page->site->findings);
    Listing listing = put_listing(page, data, "shards", savings->len, RANKING_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const ShardSaving *saving = &g_array_index(savings, ShardSaving, i);
        Data *item = add_series(page, listing.items, saving->longest->series);
        put_count(item, "shard_count", saving->shards);
        put_duration(item, "now", saving->now);
        put_duration(item, "balanced", saving->balanced);
        put_duration(item, "saving", saving->now - saving->balanced);
    }
}

static void fill_run_times(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    const Trends *trends = page->site->trends;
    data_text(data, "heading", "Run times");
    data_integer(data, "window", page->site->settings->window);
    put_window_dates(page, data);
    data_flag(data, "single_run", page->site->history->runs->len == 1);
    data_flag(data, "several_workflows", page->site->history->workflows->len > 1);
    g_autoptr(GPtrArray) slower = changes_that_matter(trends, TRUE);
    g_autoptr(GPtrArray) faster = changes_that_matter(trends, FALSE);
    put_changes(page, data, "slowdowns", slower, CHANGES_SHOWN);
    put_changes(page, data, "speedups", faster, CHANGES_SHOWN);
    put_limit_warnings(page, data, NULL, RANKING_SHOWN);
    put_spending(page, data);
    put_series(page, data, "jobs", trends->dearest_series, ROWS_SHOWN);
    put_series(page, data, "awaited", trends->awaited_series, AWAITED_SHOWN);
    put_shards(page, data);
    put_slowest(page, data);
}

void plan_run_times_page(Site *site)
{
    static const PageKind kind = {"run-times.html", "run_times", fill_run_times};
    site_add_file(site, &kind, "run-times.html", NULL);
}
