/* The failures that share one message. */
#include "base/hash.h"
#include "findings/scope.h"
#include "site/pages/pages.h"
#include "site/parts/bundles.h"
#include "site/parts/failures.h"
#include "site/parts/heaps.h"
#include "site/parts/links.h"
#include "site/parts/messages.h"
#include "site/parts/values.h"

enum { FAILURES_SHOWN = 16, SHARES_SHOWN = 20 };

static void put_shares(const Page *page, Data *data, const char *key, const GArray *bundles,
                       guint total)
{
    Listing listing = put_listing(page, data, key, bundles->len, SHARES_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const Bundle *bundle = &g_array_index(bundles, Bundle, i);
        const Failure *last = bundle_last(bundle);
        Data *item = data_map(listing.items, NULL);
        data_child(item, "test", last->test == NO_TEST ? NULL : link_test(page, last->test));
        data_child(item, "series", link_series(page, last->job->series));
        data_text(item, "count", count_text(page->arena, bundle->failures->len));
        put_share(item, "share", bundle->failures->len, total);
    }
}

/* The platform that it is confined to, if all its jobs are of one matrix. */
static char *find_platform(const FailureGroup *group)
{
    g_autoptr(GHashTable) hit = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < group->failures->len; i++)
        g_hash_table_add(hit, ((const Failure *)group->failures->pdata[i])->job->series);
    const Job *last = ((const Failure *)group->failures->pdata[group->failures->len - 1])->job;
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(ScopeCell));
    const GPtrArray *all = last->series->workflow->series;
    guint found = 0;
    for (guint i = 0; i < all->len; i++) {
        const Series *series = all->pdata[i];
        ScopeCell cell = {series, g_hash_table_contains(hit, series), 1};
        if (g_strcmp0(series->family, last->series->family) != 0)
            continue;
        g_array_append_val(cells, cell);
        found += cell.hits;
    }
    if (found < g_hash_table_size(hit) || !last->series->axis_count)
        return NULL;
    Scope scope = scope_find((const ScopeCell *)cells->data, cells->len, SCOPE_CERTAIN);
    return scope_text(&scope);
}

/* `by_platform`: the failures with each value of each axis. With one axis, the jobs say as much. */
static void put_platforms(const Page *page, Data *data, const FailureGroup *group)
{
    g_auto(Heaps) values = heaps_new();
    for (guint i = 0; i < group->failures->len; i++) {
        const Series *series = ((const Failure *)group->failures->pdata[i])->job->series;
        for (guint k = 0; series->axis_count > 1 && k < series->axis_count; k++)
            heaps_add(&values, hash_text(hash_text(0, series->axes[k].axis), series->axes[k].value),
                      &series->axes[k]);
    }
    heaps_sort_largest_first(&values);
    Listing listing = put_listing(page, data, "by_platform", values.all->len, SHARES_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const GPtrArray *heap = values.all->pdata[i];
        const AxisValue *value = heap->pdata[0];
        Data *item = data_map(listing.items, NULL);
        data_text(item, "axis", value->axis);
        put_clipped(page, item, "value", value->value, NAME_SHOWN);
        data_text(item, "count", count_text(page->arena, heap->len));
        put_share(item, "share", heap->len, group->failures->len);
    }
}

static void put_summary(const Page *page, Data *data, const FailureGroup *group)
{
    const History *history = page->site->history;
    g_autoptr(GArray) tests = bundles_new(history, group->failures, SAME_TEST);
    g_autoptr(GArray) jobs = bundles_new(history, group->failures, SAME_SERIES);
    bundles_sort_largest_first(tests);
    bundles_sort_largest_first(jobs);
    put_shares(page, data, "by_test", tests, group->failures->len);
    put_shares(page, data, "by_job", jobs, group->failures->len);
    put_platforms(page, data, group);
    data_flag(data, "is_repeated", group->failures->len > 1);
    put_owned(data, "platform", find_platform(group));
}

static void fill_group(Page *page, Data *data, gconstpointer subject)
{
    const FailureGroup *group = subject;
    const Failure *const *failures = (const Failure *const *)group->failures->pdata;
    const Failure *first = failures[0], *last = failures[group->failures->len - 1];
    put_clipped(page, data, "heading", group->title, LINE_SHOWN);
    put_counted(data, "failure_count", group->failures->len, "failure");
    data_integer(data, "retry_count", group->retry_count);
    put_counted(data, "test_count", group->test_count, "test");
    put_counted(data, "run_count", group->run_count, "run");
    data_flag(data, "is_recurring", first->job->run != last->job->run);
    data_child(data, "first", link_job(page, first->job));
    data_child(data, "last", link_job(page, last->job));
    put_message(page, data, last);
    put_evidence(page, data, last);

    put_issue(page, data, last->issue, TRUE);
    put_summary(page, data, group);
    put_failures(page, data, failures, group->failures->len, FAILURES_SHOWN);
}

void plan_group_pages(Site *site)
{
    static const PageKind kind = {"group.html", "failures", fill_group};
    const GPtrArray *groups = site->findings->groups;
    guint full = site->files->len + GROUP_PAGE_LIMIT;
    for (guint i = 0; i < groups->len && site->files->len < full; i++) {
        const FailureGroup *group = groups->pdata[i];
        if (group->has_cause)
            site_add_page(site, &kind, "errors", group->id, group);
    }
}
