/* What static/search.js finds beside tests and runs, whose lists it loads too. An entry is
 * {kind, title, detail, href}, perhaps with `words` that match too and a `name` that is exact. */
#include "base/hash.h"
#include "base/text.h"
#include "findings/findings.h"
#include "model/figures.h"
#include "site/lookup/lookup.h"
#include "site/parts/failures.h"
#include "site/parts/links.h"
#include "site/parts/messages.h"
#include "site/parts/pulls.h"
#include "site/parts/values.h"

/* An older pull request may have left that page, and leads to its latest run. */
enum { PULLS_ON_THEIR_PAGE = 50 };

enum { ERROR_LIMIT = 20000, ERRORS_PER_FILE = 1000 };

/* Of one error, whose messages differ in little more than numbers: how many of the newest are
 * read, how many bytes of each, and how many bytes are kept of their distinct lines. */
enum { MESSAGES_READ = 100, MESSAGE_READ = 4000, LINES_KEPT = 16000 };

static Data *add_entry(Data *entries, const char *kind, const char *title, const char *detail,
                       const char *href)
{
    Data *entry = data_map(entries, NULL);
    data_text(entry, "kind", kind);
    data_text(entry, "title", clip(entry->arena, title ? title : "", NAME_SHOWN));
    data_text(entry, "detail", clip(entry->arena, detail ? detail : "", NAME_SHOWN));
    data_text(entry, "href", href);
    return entry;
}

static const char *page_or(const Page *page, gconstpointer subject, const char *otherwise)
{
    const char *href = site_page_of(page->site, subject);
    return href ? href : otherwise;
}

static void add_jobs(const Page *page, Data *entries)
{
    const History *history = page->site->history;
    for (guint i = 0; i < history->workflows->len; i++) {
        const Workflow *workflow = history->workflows->pdata[i];
        add_entry(entries, "Workflow", workflow_name(workflow), workflow->project->name,
                  page_or(page, workflow, "workflows.html"));
    }
    for (guint i = 0; i < history->series->len; i++) {
        const Series *series = history->series->pdata[i];
        const char *latest = job_href(page, series->jobs->pdata[series->jobs->len - 1]);
        add_entry(entries, "Job", series->name, series->workflow->name,
                  page_or(page, series,
                          latest ? latest : page_or(page, series->workflow, "workflows.html")));
    }
}

static void add_figures(const Page *page, Data *entries)
{
    const GPtrArray *figures = page->site->findings->figures->all;
    for (guint i = 0; i < figures->len; i++) {
        const Figure *figure = figures->pdata[i];
        add_entry(entries, "Figure", figure->label.name, figure->label.suite,
                  page_or(page, figure, "benchmarks.html"));
    }
}

static void add_pull(Data *entries, GHashTable *seen, const char *project, gint64 number,
                     const char *title, const char *href)
{
    if (!g_hash_table_add(seen, GSIZE_TO_POINTER(hash_number(hash_text(0, project), number))))
        return;
    const char *name = arena_printf(entries->arena, "#%" G_GINT64_FORMAT, number);
    Data *entry = add_entry(entries, "Pull request",
                            arena_join(entries->arena, name, " ", title, NULL), project, href);
    data_text(entry, "name", name);
}

/* Those that ran, newest first, and then those of which only a description is known. */
static void add_pulls(const Page *page, Data *entries)
{
    const History *history = page->site->history;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = history->runs->len; i-- > 0;) {
        const Run *run = history->runs->pdata[i];
        const Project *project = run->workflow->project;
        gint64 number = run->facts.pull_request;
        if (!number || !run_is_proposal(&run->facts))
            continue;
        const char *href = g_hash_table_size(seen) < PULLS_ON_THEIR_PAGE
                               ? pull_href(page, project, number)
                               : site_page_of(page->site, run);
        if (!href)
            href = arena_printf(page->arena, "runs.html?runs.text=%" G_GINT64_FORMAT, number);
        add_pull(entries, seen, project->name, number, run->facts.title, href);
    }
    for (guint i = 0; i < history->pull_requests->len; i++) {
        const PullRequest *pull = &g_array_index(history->pull_requests, PullRequest, i);
        const Project *only = history->projects->len == 1 ? history->projects->pdata[0] : NULL;
        add_pull(entries, seen, pull->project || !only ? pull->project : only->name, pull->number,
                 pull->title, only ? pull_href(page, only, pull->number) : "pulls.html");
    }
}

static void fill_names(Page *page, Data *data, G_GNUC_UNUSED const Slice *slice)
{
    Data *entries = data_list(data, "rows");
    add_pulls(page, entries);
    add_jobs(page, entries);
    add_figures(page, entries);
}

static void add_new_lines(GString *lines, GHashTable *seen, const char *text)
{
    const char *end = text + (text ? text_fit(text, strlen(text), MESSAGE_READ) : 0);
    while (text < end) {
        const char *newline = memchr(text, '\n', (gsize)(end - text));
        gsize length = (gsize)((newline ? newline : end) - text);
        if (g_hash_table_add(seen, GSIZE_TO_POINTER(XXH3_64bits(text, length))))
            g_string_append_c(g_string_append_len(lines, text, (gssize)length), '\n');
        text += length + (newline != NULL);
    }
}

static const char *error_lines(const Page *page, const FailureGroup *group)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    for (guint i = group->failures->len;
         i-- > 0 && g_hash_table_size(read) < MESSAGES_READ && lines->len < LINES_KEPT;) {
        const Failure *failure = group->failures->pdata[i];
        if (!g_hash_table_add(read, failure->message ? GUINT_TO_POINTER(failure->message)
                                                     : (gpointer)failure))
            continue;
        add_new_lines(lines, seen, failure_list_message(page->site->findings->list, failure));
        if (failure->test == NO_TEST)
            add_new_lines(lines, seen, job_excerpt(page->site, failure->job));
    }
    return arena_copy(page->arena, lines->str, (gssize)lines->len);
}

static void fill_errors(Page *page, Data *data, const Slice *slice)
{
    Data *entries = data_list(data, "rows");
    for (guint i = 0; i < slice->count; i++) {
        const FailureGroup *group = page->site->findings->groups->pdata[slice->first + i];
        if (!group->has_cause)
            continue;
        const Failure *latest = group->failures->pdata[group->failures->len - 1];
        const char *place =
            latest->test == NO_TEST ? job_href(page, latest->job) : test_href(page, latest->test);
        Data *entry = add_entry(entries, "Error", group->title,
                                counted(page->arena, group->failures->len, "failure"),
                                page_or(page, group, place ? place : "failures.html"));
        data_text(entry, "words", error_lines(page, group));
        data_flag(entry, "numbers_vary", TRUE);
    }
}

void plan_search_index(Site *site, DataFiles *files)
{
    data_files_add(site, files, "names", fill_names, NULL, 1, 1);
    data_files_add(site, files, "errors", fill_errors, NULL,
                   MIN(site->findings->groups->len, ERROR_LIMIT), ERRORS_PER_FILE);
}
