/* The index that static/search.js loads at the first search. Each entry is
 * [title, detail, href, more words to match, key]; of entries with one key, one is shown. */
#include "findings/findings.h"
#include "model/figures.h"
#include "site/pages/pages.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

enum { MESSAGE_LIMIT = 100000, MESSAGE_INDEXED = 1500 };
enum { NAMES_PER_FILE = 2500, MESSAGES_PER_FILE = 500 };

/* Of one group, whose messages differ in little more than numbers. */
enum { VARIANT_LIMIT = 200 };

typedef struct Topic {
    const char *kind;
    const char *stem; /* of its files */
    void (*add)(const Page *page, Data *entry, const struct Topic *topic, guint index);
    guint count;
    const Failure **failures; /* for errors */
} Topic;

static void fill_entry(Data *entry, const char *title, const char *detail, const char *href)
{
    data_text(entry, NULL, clip(entry->arena, title ? title : "", NAME_SHOWN));
    data_text(entry, NULL, clip(entry->arena, detail ? detail : "", NAME_SHOWN));
    data_text(entry, NULL, href);
}

static void add_test(const Page *page, Data *entry, G_GNUC_UNUSED const Topic *topic, guint index)
{
    const Test *test = site_test(page->site, index);
    fill_entry(entry, test->name, test->suite, test_href(page, index));
}

static void add_figure(const Page *page, Data *entry, G_GNUC_UNUSED const Topic *topic, guint index)
{
    const Figure *figure = page->site->findings->figures->all->pdata[index];
    const char *href = site_page_of(page->site, figure);
    fill_entry(entry, figure->label.name, figure->label.suite, href ? href : "benchmarks.html");
}

static void add_workflow(const Page *page, Data *entry, G_GNUC_UNUSED const Topic *topic,
                         guint index)
{
    const Workflow *workflow = page->site->history->workflows->pdata[index];
    const char *href = site_page_of(page->site, workflow);
    fill_entry(entry, workflow_name(workflow), workflow->project->name,
               href ? href : "workflows.html");
}

static void add_job(const Page *page, Data *entry, G_GNUC_UNUSED const Topic *topic, guint index)
{
    const Series *series = page->site->history->series->pdata[index];
    const char *href = site_page_of(page->site, series);
    fill_entry(entry, series->name, series->workflow->name,
               href ? href : job_href(page, series->jobs->pdata[series->jobs->len - 1]));
}

/* Newest first. One that is too old for a page leads to its part of the list. */
static void add_run(const Page *page, Data *entry, G_GNUC_UNUSED const Topic *topic, guint index)
{
    const GPtrArray *runs = page->site->history->runs;
    const Run *run = runs->pdata[runs->len - 1 - index];
    const char *href = site_page_of(page->site, run);
    fill_entry(entry,
               arena_join(page->arena, workflow_name(run->workflow), " ",
                          run_description(page, run), NULL),
               run->facts.title,
               href ? href : slice_path(page->arena, "runs", index / RUNS_PER_FILE + 1, "html"));
    const char *commit = run->facts.commit ? run->facts.commit : "";
    if (run->facts.pull_request)
        data_printf(entry, NULL, "%s pull request #%" G_GINT64_FORMAT, commit,
                    run->facts.pull_request);
    else
        data_text(entry, NULL, commit);
}

static void add_message(const Page *page, Data *entry, const Topic *topic, guint index)
{
    const Failure *failure = topic->failures[index];
    const FailureGroup *group = failure->group;
    const char *href = site_page_of(page->site, group);
    if (!href)
        href = failure->test == NO_TEST ? job_href(page, failure->job)
                                        : test_href(page, failure->test);
    fill_entry(entry, group->title, counted(page->arena, group->failures->len, "failure"), href);
    const char *message = failure_list_message(page->site->findings->list, failure);
    data_text(entry, NULL,
              g_strcmp0(message, group->title) ? clip(page->arena, message, MESSAGE_INDEXED)
                                               : NULL);
    data_text(entry, NULL, id_text(page->arena, group->id));
}

static void add_pull(const Page *page, Data *entry, G_GNUC_UNUSED const Topic *topic, guint index)
{
    const PullRequest *pull =
        &g_array_index(page->site->history->pull_requests, PullRequest, index);
    fill_entry(entry,
               arena_printf(page->arena, "#%" G_GINT64_FORMAT " %s", pull->number,
                            pull->title ? pull->title : ""),
               pull->project, "pulls.html#descriptions");
}

static void fill_topic(Page *page, Data *data, gconstpointer subject)
{
    const Slice *slice = subject;
    const Topic *topic = slice->list;
    data_text(data, "kind", topic->kind);
    Data *entries = data_list(data, "entries");
    for (guint i = 0; i < slice->count; i++)
        topic->add(page, data_list(entries, NULL), topic, slice->first + i);
}

static void fill_contents(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    const GPtrArray *paths = page->site->paths;
    Data *files = data_list(data, "files");
    for (guint i = 0; i < paths->len; i++)
        if (g_str_has_prefix(paths->pdata[i], "search/"))
            data_text(files, NULL, paths->pdata[i]);
}

/* A failure for each distinct message, newest first; of an outage's many, only one. */
static const Failure **distinct_messages(Site *site, guint *count)
{
    const GArray *failures = site->findings->failures;
    const Failure **chosen =
        arena_take(site->arena, (MIN(failures->len, MESSAGE_LIMIT) + 1) * sizeof *chosen);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) variants = g_hash_table_new(NULL, NULL);
    *count = 0;
    for (guint i = failures->len; i-- > 0 && *count < MESSAGE_LIMIT;) {
        const Failure *failure = &g_array_index(failures, Failure, i);
        gconstpointer key = failure->outage    ? (gconstpointer)failure->outage
                            : failure->message ? GUINT_TO_POINTER(failure->message)
                                               : (gconstpointer)failure->group;
        guint taken = GPOINTER_TO_UINT(g_hash_table_lookup(variants, failure->group));
        if (!failure->group->has_cause || taken == VARIANT_LIMIT ||
            !g_hash_table_add(seen, (gpointer)key))
            continue;
        g_hash_table_insert(variants, (gpointer)failure->group, GUINT_TO_POINTER(taken + 1));
        chosen[(*count)++] = failure;
    }
    return chosen;
}

void plan_search_index(Site *site)
{
    static const PageKind part = SCRIPT_DATA(fill_topic), contents = SCRIPT_DATA(fill_contents);
    const History *history = site->history;
    guint message_count;
    const Failure **failures = distinct_messages(site, &message_count);
    const Topic topics[] = {
        {"Workflow", "search/workflows", add_workflow, history->workflows->len},
        {"Job", "search/jobs", add_job, history->series->len},
        {"Test", "search/tests", add_test, history->tests->len},
        {"Figure", "search/figures", add_figure, site->findings->figures->all->len},
        {"Run", "search/runs", add_run, history->runs->len},
        {"Error", "search/errors", add_message, message_count, failures},
        {"Pull", "search/pulls", add_pull, history->pull_requests->len},
    };
    Topic *kept = memcpy(arena_take(site->arena, sizeof topics), topics, sizeof topics);
    for (gsize i = 0; i < G_N_ELEMENTS(topics); i++)
        site_add_slices(site, &part, kept[i].stem, "js", &kept[i], kept[i].count,
                        kept[i].failures ? MESSAGES_PER_FILE : NAMES_PER_FILE);
    site_add_file(site, &contents, "data/search.js", NULL);
}
