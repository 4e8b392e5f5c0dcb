/* Walks the list of runs. */
#include "github/fetch.h"

#include "base/dates.h"
#include "github/parts.h"
#include "store/holding.h"

enum {
    RESULT_CAP = 1000, /* of a list with a filter */
    /* The list is filtered by creation, and a run can go on or be run again for this long after. */
    RUN_LIFE_DAYS = 35,
};

typedef struct {
    Fetch *fetch;
    PullList pulls;
    const char *workflow_file; /* whose own list is read; NULL for the repository's */
    GHashTable *seen;          /* ids of runs: windows overlap, and new runs shift the pages */
    guint matched;
    guint listed;  /* in this window */
    double oldest; /* creation, of all runs listed */
} Walk;

static gboolean is_of_workflow(json_object *run, GStrv workflows)
{
    const char *path = json_string(run, "path");
    g_autofree char *file = path ? g_path_get_basename(path) : NULL;
    for (; workflows && *workflows; workflows++)
        if (json_is(run, "name", *workflows) || json_is(run, "path", *workflows) ||
            g_strcmp0(file, *workflows) == 0)
            return TRUE;
    return FALSE;
}

static gboolean is_chosen(const FetchOptions *options, json_object *run)
{
    return (!options->branch || json_is(run, "head_branch", options->branch)) &&
           (!options->workflows || is_of_workflow(run, options->workflows)) &&
           !is_of_workflow(run, options->skip_workflows);
}

/* By its last activity, so that a re-run counts, and a run that was going at the time. */
static gboolean is_recent(const Fetch *fetch, json_object *run)
{
    double active =
        fmax(json_date(run, "updated_at", NULL), json_date(run, "run_started_at", NULL));
    return !json_is(run, "status", "completed") || !(active < fetch->since);
}

/* One workflow's own list spares paging through the runs of all others. */
static const char *sole_workflow_file(GStrv workflows)
{
    gboolean sole = workflows && g_strv_length(workflows) == 1;
    return sole && g_regex_match_simple("\\A[\\w.-]+\\.ya?ml\\z", workflows[0], G_REGEX_RAW, 0)
               ? workflows[0]
               : NULL;
}

static char *window_path(const Walk *walk, double newest)
{
    GString *path = g_string_new("/actions");
    if (walk->workflow_file)
        g_string_append_printf(path, "/workflows/%s", walk->workflow_file);
    g_string_append(path, "/runs?");
    if (walk->fetch->options->branch) {
        g_string_append(path, "branch=");
        g_string_append_uri_escaped(path, walk->fetch->options->branch, NULL, FALSE);
        g_string_append_c(path, '&');
    }
    DateText from = date_format(walk->fetch->since - RUN_LIFE_DAYS * SECONDS_PER_DAY);
    DateText to = date_format(newest);
    if (*from.text && *to.text)
        g_string_append_printf(path, "created=%s..%s&", from.text, to.text);
    else if (*from.text || *to.text)
        g_string_append_printf(path, "created=%s%s%s&", *to.text ? "%3C%3D" : "%3E%3D", from.text,
                               to.text);
    return g_string_free(g_string_truncate(path, path->len - 1), FALSE);
}

static gboolean take_page(Walk *walk, json_object *runs, GError **error)
{
    Fetch *fetch = walk->fetch;
    for (gsize i = 0; i < json_count(runs); i++)
        walk->oldest = fmin(walk->oldest, json_date(json_item(runs, i), "created_at", NULL));
    walk->listed += json_count(runs);
    /* Pull requests keep pace, so that a backlog of runs does not starve them of requests. */
    if (!fetch_pulls(fetch, &walk->pulls, walk->oldest, error))
        return FALSE;

    for (gsize i = 0; i < json_count(runs); i++) {
        json_object *run = json_item(runs, i);
        if (json_integer(run, "id") <= 0 || !is_chosen(fetch->options, run) ||
            !g_hash_table_add(walk->seen, g_strdup(json_string(run, "id"))))
            continue;
        walk->matched++;
        if (is_recent(fetch, run) && !fetch_run(fetch, run, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean take_window(Walk *walk, double newest, GError **error)
{
    g_autofree char *path = window_path(walk, newest);
    g_auto(ApiPager) pager = api_pager(walk->fetch->api, path, "workflow_runs");
    walk->listed = 0;
    while (pager.next) {
        g_autoptr(json_object) runs = api_pager_next(&pager, error);
        if (!runs) {
            g_prefix_error(error, "cannot list the runs%s%s: ", walk->workflow_file ? " of " : "",
                           walk->workflow_file ? walk->workflow_file : "");
            return FALSE;
        }
        if (!take_page(walk, runs, error))
            return FALSE;
    }
    return TRUE;
}

/* Runs come newest first, so where a window ends at the cap, the next one starts. */
static gboolean take_windows(Walk *walk, GError **error)
{
    for (double newest = NAN;;) {
        if (!take_window(walk, newest, error))
            return FALSE;
        if (walk->listed < RESULT_CAP || isnan(walk->oldest) || walk->oldest > newest)
            return TRUE;
        if (walk->oldest == newest) {
            api_tell(walk->fetch->api, NEWS_WARNING,
                     "GitHub lists only %d of the runs created at %s", RESULT_CAP,
                     date_format(newest).text);
            newest--;
        } else {
            newest = walk->oldest;
        }
    }
}

/* To the history, a run that never had jobs looks like one whose jobs are still to come. */
static void remember_jobless_attempts(Folder *folder, Store *history)
{
    g_auto(GStrv) paths = store_empty_sources(history, JOBS_FILE);
    for (char **path = paths; *path; path++)
        folder_remember_attempt(folder, *path);
}

/* An attempt that older readers read is fetched once more. If its logs have expired meanwhile they
 * stay outdated, so its list of jobs is what shows that these readers have had their turn. */
static void want_outdated_attempts(Folder *folder, Store *history, const Settings *settings)
{
    g_auto(GStrv) outdated = store_outdated_sources(history, settings);
    for (char **path = outdated; *path; path++)
        folder_want_again(folder, *path, TRUE);
    g_auto(GStrv) revisited = store_revisited_sources(history, settings, JOBS_FILE);
    for (char **path = revisited; *path; path++)
        folder_want_again(folder, *path, FALSE);
}

gboolean fetch_repository(Api *api, const FetchOptions *options, Store *history,
                          FetchCounts *counts, GError **error)
{
    g_autoptr(Folder) folder = folder_open(options->logs, error);
    if (!folder)
        return FALSE;
    if (history) {
        remember_jobless_attempts(folder, history);
        want_outdated_attempts(folder, history, options->settings);
    }
    double pruned_before = history ? store_pruned_before(history) : NAN;
    Fetch fetch = {
        api, options, history, folder, counts, pruned_before, fmax(pruned_before, options->since)};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Walk walk = {&fetch, pull_list_new(&fetch), sole_workflow_file(options->workflows), seen,
                 .oldest = NAN};
    gboolean done = take_windows(&walk, error);
    api_pager_clear(&walk.pulls.pager);
    if (done && !walk.matched && (options->workflows || options->branch))
        api_tell(api, NEWS_WARNING, "no run has the workflow or branch that you named");
    return done && (!history || store_check(history, error));
}
