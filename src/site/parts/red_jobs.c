#include "site/parts/red_jobs.h"

#include "base/order.h"
#include "findings/findings.h"
#include "findings/sentences.h"
#include "outcomes/run.h"
#include "site/parts/bundles.h"
#include "site/parts/failures.h"
#include "site/parts/links.h"
#include "site/parts/messages.h"
#include "site/parts/values.h"

static gint compare_widest_first(gconstpointer a, gconstpointer b)
{
    const Bundle *one = a, *other = b;
    return one->series_count != other->series_count ? ORDER(other->series_count, one->series_count)
                                                    : ORDER(other->test_count, one->test_count);
}

/* In how many of its jobs the bundle's tests are all that failed. */
static guint count_sole_causes(const GArray *bundles, const Bundle *bundle)
{
    g_autoptr(GHashTable) jobs = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < bundle->failures->len; i++)
        g_hash_table_add(jobs, (gpointer)((const Failure *)bundle->failures->pdata[i])->job);
    for (guint i = 0; i < bundles->len; i++) {
        const Bundle *other = &g_array_index(bundles, Bundle, i);
        for (guint k = 0; other != bundle && k < other->failures->len; k++)
            g_hash_table_remove(jobs, ((const Failure *)other->failures->pdata[k])->job);
    }
    return g_hash_table_size(jobs);
}

void put_common_failures(const Page *page, Data *data, const GPtrArray *jobs)
{
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    guint failed = 0;
    for (guint i = 0; i < jobs->len; i++) {
        guint count;
        Failure *own = failure_list_of_job(page->site->findings->list, jobs->pdata[i], &count);
        failed += job_verdict(jobs->pdata[i]) == VERDICT_FAIL;
        for (guint k = 0; k < count && job_verdict(jobs->pdata[i]) == VERDICT_FAIL; k++)
            if (own[k].test != NO_TEST && (k == 0 || own[k].test != own[k - 1].test))
                g_ptr_array_add(failures, &own[k]);
    }
    if (failed < 2 || !failures->len)
        return;
    g_autoptr(GArray) bundles = bundles_new(page->site->history, failures, SAME_JOBS);
    g_array_sort(bundles, compare_widest_first);
    const Bundle *widest = &g_array_index(bundles, Bundle, 0);
    if (widest->series_count < 2 || 2 * widest->series_count < failed)
        return;
    guint sole = count_sole_causes(bundles, widest);
    Data *common = data_map(data, "common");
    data_child(common, "test", link_test(page, bundle_first(widest)->test));
    data_integer(common, "companions", widest->test_count - 1);
    data_integer(common, "hit", widest->series_count < failed ? widest->series_count : 0);
    data_integer(common, "failed", failed);
    data_flag(common, "is_pair", failed == 2);
    data_integer(common, "sole", sole);
    data_flag(common, "is_always_sole", sole == widest->series_count);
}

static gint compare_newest_first(gconstpointer a, gconstpointer b)
{
    const Failure *one = bundle_first(a), *other = bundle_first(b);
    if (one->streak != other->streak)
        return ORDER(one->streak, other->streak);
    return !one->flake != !other->flake ? ORDER(!other->flake, !one->flake)
                                        : compare_widest_first(a, b);
}

/* Logs that differ may still have no more to say than the same "Build failure". */
static guint count_headlines(const Page *page, const GArray *errors)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < errors->len; i++) {
        const char *headline = headline_of(page, bundle_first(&g_array_index(errors, Bundle, i)));
        g_hash_table_add(seen, (gpointer)(headline ? headline : ""));
    }
    return g_hash_table_size(seen);
}

/* The commonest of the bundle's errors stands for it. */
static void add_loose_failure(const Page *page, Data *list, const Bundle *bundle)
{
    g_autoptr(GArray) errors = bundles_new(page->site->history, bundle->failures, SAME_ERROR);
    bundles_sort_largest_first(errors);
    const Failure *failure = bundle_first(&g_array_index(errors, Bundle, 0));
    Data *item = failure_new(page, failure);
    data_child(list, NULL, item);
    data_integer(item, "companions", bundle->test_count - 1);
    put_counted(item, "other_jobs", bundle->series_count - 1, "more job");
    put_counted(item, "other_errors", count_headlines(page, errors) - 1, "other error");
    data_flag(item, "is_new",
              failure->streak == 1 && !failure->flake &&
                  failure->job != failure->job->series->jobs->pdata[0]);
    put_owned(item, "forecast",
              sentence_forecast(failure->outage ? NAN : failure->chance_lasting, FALSE));
}

void put_loose_failures(const Page *page, Data *data, const GPtrArray *open, guint limit)
{
    g_autoptr(GPtrArray) loose = g_ptr_array_new();
    const Outage *told = NULL;
    for (guint i = 0; i < open->len; i++) {
        const Failure *failure = open->pdata[i];
        if (!(failure->breakage && failure->breakage->span.is_open) &&
            !(told && failure->outage == told))
            g_ptr_array_add(loose, (gpointer)failure);
        told = failure->outage ? failure->outage : told;
    }
    g_autoptr(GArray) bundles =
        bundles_new(page->site->history, loose, SAME_ERROR | SAME_SUITE | SAME_JOBS);
    g_array_sort(bundles, compare_newest_first);
    Listing listing = put_listing(page, data, "loose_failures", bundles->len, limit);
    for (guint i = 0; i < listing.shown; i++)
        add_loose_failure(page, listing.items, &g_array_index(bundles, Bundle, i));
}

static gint compare_longest_red(gconstpointer a, gconstpointer b)
{
    return (gint)(*(const CellState *const *)b)->red_runs -
           (gint)(*(const CellState *const *)a)->red_runs;
}

void put_red_cells(const Page *page, Data *data, const Branch *branch, guint limit)
{
    g_autoptr(GPtrArray) states = workflow_states(page->site->findings, branch);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (guint i = 0; i < states->len; i++) {
        const WorkflowState *state = states->pdata[i];
        for (guint k = 0; workflow_is_current(state) && k < state->cells->len; k++)
            if (g_array_index(state->cells, CellState, k).red_since)
                g_ptr_array_add(cells, &g_array_index(state->cells, CellState, k));
    }
    g_ptr_array_sort(cells, compare_longest_red);
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (guint i = 0; i < cells->len; i++)
        g_ptr_array_add(jobs, (gpointer)((const CellState *)cells->pdata[i])->job);
    put_common_failures(page, data, jobs);

    Listing listing = put_listing(page, data, "red_cells", cells->len, limit);
    for (guint i = 0; i < listing.shown; i++) {
        const CellState *cell = cells->pdata[i];
        Data *item = data_map(listing.items, NULL);
        data_child(item, "job", link_job(page, cell->job));
        data_child(item, "since", link_run(page, cell->red_since->run));
        data_child(item, "last_green",
                   cell->last_green ? link_run(page, cell->last_green->run) : NULL);
        put_count(item, "red_runs", cell->red_runs);
        put_count(item, "failed", cell->job->has_tests ? (double)cell->job->tests.failed : NAN);
    }
    const GPtrArray *all = page->site->findings->open_failures;
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (branch_is_meant(((const Failure *)all->pdata[i])->job->run->branch, branch))
            g_ptr_array_add(open, all->pdata[i]);
    put_loose_failures(page, data, open, limit);
}
