#include "site/parts/pulls.h"

#include "findings/sentences.h"
#include "site/parts/differences.h"
#include "site/parts/failures.h"
#include "site/parts/links.h"
#include "site/parts/messages.h"
#include "site/parts/values.h"

enum { DESCRIPTIONS_SHOWN = 100, RUNS_SHOWN = 5, TESTS_NAMED = 3 };

static const char *pull_anchor(const Page *page, const Project *project, gint64 number)
{
    if (project && page->site->history->projects->len > 1)
        return arena_printf(page->arena, "pr-%" G_GINT64_FORMAT "-%s", number,
                            id_text(page->arena, project->id));
    return arena_printf(page->arena, "pr-%" G_GINT64_FORMAT, number);
}

const char *pull_href(const Page *page, const Project *project, gint64 number)
{
    return number ? arena_join(page->arena, "pulls.html#", pull_anchor(page, project, number), NULL)
                  : "pulls.html";
}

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

/* `failing`: what fails in the run, its own failures first. */
static void put_failing(const Page *page, Data *row, const Comparison *comparison)
{
    g_autoptr(GPtrArray) failing = g_ptr_array_new();
    g_ptr_array_extend(failing, comparison->new_failures, NULL, NULL);
    g_ptr_array_extend(failing, comparison->unresolved, NULL, NULL);
    Listing listing = put_listing(page, row, "failing", failing->len, TESTS_NAMED);
    for (guint i = 0; i < listing.shown; i++) {
        const Difference *difference = failing->pdata[i];
        Data *item = data_map(listing.items, NULL);
        data_child(item, "test", link_difference(page, difference));
        data_text(item, "mark", mark_name(difference->mark));
        data_flag(item, "is_own", difference->mark == MARK_NEW);
        data_text(item, "headline",
                  difference->failure ? headline_of(page, difference->failure) : NULL);
    }
}

static void put_pull_runs(const Page *page, Data *item, GPtrArray *runs, gboolean in_full)
{
    Listing listing = put_listing(page, item, "runs", runs->len, in_full ? RUNS_SHOWN : 1);
    for (guint i = 0; i < listing.shown; i++) {
        const Run *run = runs->pdata[i];
        g_autoptr(Comparison) comparison = comparison_new(page->site->findings, run, NULL);
        Data *row = data_map(listing.items, NULL);
        data_child(row, "run", link_run(page, run));
        put_owned(row, "sentence", sentence_comparison(comparison));
        put_clipped(page, row, "status_reason",
                    run->facts.status == STATUS_SUCCESS ? NULL : run->status_reason, LINE_SHOWN);
        /* Whose fault it is matters only of the last push. */
        if (g_strcmp0(run->facts.commit, ((const Run *)runs->pdata[0])->facts.commit) == 0)
            put_blame(page, row, comparison);
        if (i == 0)
            put_failing(page, row, comparison);
    }
}

static void put_description(const Page *page, Data *item, const PullRequest *pull)
{
    data_integer(item, "number", pull->number);
    put_clipped(page, item, "title", pull->title, LINE_SHOWN);
    data_text(item, "status", pull->state);
    put_url(item, "url", pull->url);
    put_day(item, "merged", pull->merged_at);
    data_flag(item, "disables_tests", pull->disables_tests);
    put_markdown(page, item, "html", pull->body, 3);
}

/* NULL if it names none of several. */
static const Project *project_of(const History *history, const PullRequest *pull)
{
    for (guint i = 0; i < history->projects->len; i++) {
        const Project *project = history->projects->pdata[i];
        if (g_strcmp0(project->name, pull->project) == 0 ||
            (history->projects->len == 1 && !(project->name && pull->project)))
            return project;
    }
    return NULL;
}

/* Takes the description of the run's pull request out of `left`; NULL if there is none. */
static const PullRequest *take_description(const History *history, GPtrArray *left, const Run *run)
{
    for (guint i = 0; run->facts.pull_request && i < left->len; i++) {
        const PullRequest *pull = left->pdata[i];
        if (pull->number == run->facts.pull_request &&
            project_of(history, pull) == run->workflow->project)
            return g_ptr_array_steal_index(left, i);
    }
    return NULL;
}

static void add_pull(const Page *page, Data *list, GPtrArray *runs, const PullRequest *described,
                     gboolean in_full)
{
    move_worst_first(runs);
    const Run *run = runs->pdata[0];
    const Project *project = run->workflow->project;
    gint64 number = run->facts.pull_request;
    Data *item = data_map(list, NULL);
    if (described)
        put_description(page, item, described);
    if (!described || !described->title)
        put_clipped(page, item, "title", run->facts.title, LINE_SHOWN);
    data_integer(item, "number", number);
    data_text(item, "anchor", number ? pull_anchor(page, project, number) : NULL);
    data_text(item, "pull_href", pull_href(page, project, number));
    data_child(item, "latest", link_run(page, run));
    put_pull_runs(page, item, runs, in_full);
}

void put_pulls(const Page *page, Data *data, guint limit, gboolean in_full)
{
    const History *history = page->site->history;
    g_autoptr(GPtrArray) pulls = runs_by_pull(page);
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    for (guint i = history->pull_requests->len; in_full && i-- > 0;)
        g_ptr_array_add(left, &g_array_index(history->pull_requests, PullRequest, i));
    g_autofree const PullRequest **described = g_new(const PullRequest *, pulls->len);
    for (guint i = 0; i < pulls->len; i++)
        described[i] = take_description(history, left, ((GPtrArray *)pulls->pdata[i])->pdata[0]);

    Listing listing = put_listing(page, data, "pulls", pulls->len + left->len, limit);
    for (guint i = 0; i < MIN(listing.shown, pulls->len); i++)
        add_pull(page, listing.items, pulls->pdata[i], described[i], in_full);
    for (guint i = pulls->len; i < listing.shown; i++) {
        const PullRequest *pull = left->pdata[i - pulls->len];
        const Project *project = project_of(history, pull);
        Data *item = data_map(listing.items, NULL);
        put_description(page, item, pull);
        gboolean is_placed = pull->number && (project || !history->projects->len);
        data_text(item, "anchor", is_placed ? pull_anchor(page, project, pull->number) : NULL);
    }
}

void put_disabling_pulls(const Page *page, Data *data)
{
    const GArray *all = page->site->history->pull_requests;
    g_autoptr(GPtrArray) pulls = g_ptr_array_new();
    for (guint i = all->len; i-- > 0;)
        if (g_array_index(all, PullRequest, i).disables_tests)
            g_ptr_array_add(pulls, &g_array_index(all, PullRequest, i));
    Listing listing = put_listing(page, data, "descriptions", pulls->len, DESCRIPTIONS_SHOWN);
    for (guint i = 0; i < listing.shown; i++)
        put_description(page, data_map(listing.items, NULL), pulls->pdata[i]);
}
