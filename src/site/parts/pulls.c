#include "site/parts/pulls.h"

#include "findings/sentences.h"
#include "site/parts/failures.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

enum { DESCRIPTIONS_SHOWN = 100 };

/* NULL for a run that is no pull request's. Those from a fork often state no number. */
static const char *pull_key(Arena *arena, const Run *run)
{
    const RunFacts *facts = &run->facts;
    guint project = run->workflow->project->index;
    if (facts->pull_request)
        return arena_printf(arena, "%u #%" G_GINT64_FORMAT, project, facts->pull_request);
    if (!facts->event || !g_str_has_prefix(facts->event, "pull_request"))
        return NULL;
    return arena_printf(arena, "%u %s %s", project, facts->actor ? facts->actor : "",
                        facts->branch ? facts->branch : id_text(arena, run->first_attempt->id));
}

/* For each pull request, an array of its runs' last attempts; newest first throughout. */
static GPtrArray *runs_by_pull(const Page *page)
{
    const GPtrArray *runs = page->site->history->runs;
    GPtrArray *pulls = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = runs->len; i-- > 0;) {
        Run *run = runs->pdata[i];
        const char *key = run->next_attempt ? NULL : pull_key(page->arena, run);
        GPtrArray *own = key ? g_hash_table_lookup(by_key, key) : NULL;
        if (key && !own) {
            g_ptr_array_add(pulls, own = g_ptr_array_new());
            g_hash_table_insert(by_key, (gpointer)key, own);
        }
        if (own)
            g_ptr_array_add(own, run);
    }
    return pulls;
}

static int gravity(const Run *run)
{
    Status status = run->facts.status;
    return status_is_failure(status)  ? 3
           : status == STATUS_SKIPPED ? 0
           : status == STATUS_SUCCESS ? 1
                                      : 2;
}

/* One push starts several workflows, and the pull request stands at the worst of their runs. */
static void move_worst_first(GPtrArray *runs)
{
    const Run *newest = runs->pdata[0];
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        if (g_hash_table_add(seen, run->workflow) &&
            g_strcmp0(run->facts.commit, newest->facts.commit) == 0 &&
            gravity(run) > gravity(runs->pdata[0]))
            g_ptr_array_insert(runs, 0, g_ptr_array_steal_index(runs, i));
    }
}

static void add_pull(const Page *page, Data *list, GPtrArray *runs, guint limit)
{
    Data *item = data_map(list, NULL);
    move_worst_first(runs);
    data_child(item, "latest", link_run(page, runs->pdata[0]));
    Listing listing = put_listing(page, item, "runs", runs->len, limit);
    for (guint i = 0; i < listing.shown; i++) {
        g_autoptr(Comparison) comparison =
            comparison_new(page->site->findings, runs->pdata[i], NULL);
        Data *row = data_map(listing.items, NULL);
        data_child(row, "run", link_run(page, runs->pdata[i]));
        put_owned(row, "sentence", sentence_comparison(comparison));
        const Run *run = runs->pdata[i];
        put_clipped(page, row, "status_reason",
                    run->facts.status == STATUS_SUCCESS ? NULL : run->status_reason, LINE_SHOWN);
        put_blame(page, row, comparison);
    }
}

void put_pulls(const Page *page, Data *data, guint limit, guint runs_each)
{
    g_autoptr(GPtrArray) pulls = runs_by_pull(page);
    Listing listing = put_listing(page, data, "pulls", pulls->len, limit);
    for (guint i = 0; i < listing.shown; i++)
        add_pull(page, listing.items, pulls->pdata[i], runs_each);
}

void put_descriptions(const Page *page, Data *data, gboolean only_disabling)
{
    const GArray *all = page->site->history->pull_requests;
    g_autoptr(GPtrArray) pulls = g_ptr_array_new();
    for (guint i = all->len; i-- > 0;)
        if (!only_disabling || g_array_index(all, PullRequest, i).disables_tests)
            g_ptr_array_add(pulls, &g_array_index(all, PullRequest, i));
    Listing listing = put_listing(page, data, "descriptions", pulls->len, DESCRIPTIONS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const PullRequest *pull = pulls->pdata[i];
        Data *item = data_map(listing.items, NULL);
        data_integer(item, "number", pull->number);
        put_clipped(page, item, "title", pull->title, LINE_SHOWN);
        data_text(item, "status", pull->state);
        put_url(item, "url", pull->url);
        put_day(item, "merged", pull->merged_at);
        data_flag(item, "disables_tests", pull->disables_tests);
        put_markdown(page, item, "html", pull->body, 3);
    }
}
