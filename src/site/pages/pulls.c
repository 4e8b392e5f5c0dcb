/* Is my pull request's failure mine? */
#include "findings/sentences.h"
#include "site/pages/pages.h"
#include "site/parts/failures.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

enum { PULLS_SHOWN = 100, RUNS_PER_PULL = 8, DESCRIPTIONS_SHOWN = 50 };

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

static void add_pull(const Page *page, Data *list, const GPtrArray *runs)
{
    Data *item = data_map(list, NULL);
    data_child(item, "latest", link_run(page, runs->pdata[0]));
    Listing listing = put_listing(page, item, "runs", runs->len, RUNS_PER_PULL);
    for (guint i = 0; i < listing.shown; i++) {
        g_autoptr(Comparison) comparison =
            comparison_new(page->site->findings, runs->pdata[i], NULL);
        Data *row = data_map(listing.items, NULL);
        data_child(row, "run", link_run(page, runs->pdata[i]));
        put_owned(row, "sentence", sentence_comparison(comparison));
        put_blame(row, comparison);
    }
}

static void put_descriptions(const Page *page, Data *data)
{
    const GArray *pulls = page->site->history->pull_requests;
    Listing listing = put_listing(page, data, "descriptions", pulls->len, DESCRIPTIONS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const PullRequest *pull = &g_array_index(pulls, PullRequest, pulls->len - 1 - i);
        Data *item = data_map(listing.items, NULL);
        data_integer(item, "number", pull->number);
        put_clipped(page, item, "title", pull->title, LINE_SHOWN);
        data_text(item, "status", pull->state);
        put_url(item, "url", pull->url);
        put_day(item, "merged", pull->merged_at);
        data_flag(item, "disables_tests", pull->disables_tests);
        put_markdown(page, item, "html", pull->body, 2);
    }
}

static void fill_pulls(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    data_text(data, "heading", "Pull requests");
    data_flag(data, "several_workflows", page->site->history->workflows->len > 1);
    g_autoptr(GPtrArray) pulls = runs_by_pull(page);
    Listing listing = put_listing(page, data, "pulls", pulls->len, PULLS_SHOWN);
    for (guint i = 0; i < listing.shown; i++)
        add_pull(page, listing.items, pulls->pdata[i]);
    put_descriptions(page, data);
}

void plan_pulls_page(Site *site)
{
    static const PageKind kind = {"pulls.html", "pulls", fill_pulls};
    site_add_file(site, &kind, "pulls.html", NULL);
}
