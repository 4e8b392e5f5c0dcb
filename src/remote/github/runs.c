/* Walks the list of runs. */
#include "base/dates.h"
#include "base/pattern.h"
#include "remote/github/parts.h"
#include "store/holding.h"

enum {
    RESULT_CAP = 1000, /* of a list with a filter */
    /* The list is filtered by creation, and a run can go on or be run again for this long after. */
    RUN_LIFE_DAYS = 35,
};

typedef struct {
    Fetch *fetch;
    PullList pulls;
    const char *workflow; /* whose own list is read; NULL for the repository's */
    json_object *workflows;
    const char *project; /* as the history knows it, which may be by an older name */
    GHashTable *seen;    /* ids of runs: windows overlap, and new runs shift the pages */
    guint listed;        /* in this window */
    double oldest;       /* creation, of all runs listed */
} RunWalk;

/* With `run-name:`, and in GitHub's own workflows, a run's `name` is its title. */
static void name_workflow(const RunWalk *walk, json_object *run)
{
    for (gsize i = 0; i < json_count(walk->workflows); i++) {
        json_object *workflow = json_item(walk->workflows, i);
        if (json_integer(workflow, "id") == json_integer(run, "workflow_id") &&
            json_string(workflow, "name"))
            json_set_text(run, "name", json_string(workflow, "name"));
    }
}

static gboolean is_chosen(Fetch *fetch, json_object *run)
{
    const char *path = json_string(run, "path");
    g_autofree char *file = path ? g_path_get_basename(path) : NULL;
    return fetch_chooses(fetch, &(RunTraits){json_string(run, "head_branch"),
                                             json_string(run, "head_sha"),
                                             {json_string(run, "name"), path, file,
                                              json_string(run, "workflow_id")}});
}

static gboolean is_held(const RunWalk *walk, json_object *run, gint64 attempt)
{
    const Fetch *fetch = walk->fetch;
    Slot slot = {NULL, json_integer(run, "id"), attempt};
    Holding holding = fetch->history ? store_holding(fetch->history, walk->project,
                                                     json_string(run, "id"), attempt)
                                     : HOLDING_NOTHING;
    return holding == HOLDING_PRUNED ||
           (holding == HOLDING_FINISHED && !folder_wants_again(fetch->folder, slot)) ||
           folder_has_attempt(fetch->folder, slot);
}

/* A run's own description of its repository lacks the default branch. */
static void add_repository(const Fetch *fetch, json_object *run)
{
    json_set(run, "repository",
             JSON_PICK(api_description(fetch->api), "id", "full_name", "html_url", "default_branch",
                       "private"));
}

static gboolean take_run(RunWalk *walk, json_object *run, GError **error)
{
    Fetch *fetch = walk->fetch;
    add_repository(fetch, run);
    for (gint64 number = github_latest_attempt(run); number > 0; number--) {
        if (is_held(walk, run, number)) {
            fetch->counts->held++;
            continue;
        }
        g_autofree char *name = g_strdup_printf("run %" G_GINT64_FORMAT "-%" G_GINT64_FORMAT,
                                                json_integer(run, "id"), number);
        if (!github_number_run(fetch, &walk->pulls, run, error) ||
            !fetch_add(fetch, name, github_fetch_attempt, run, number, error))
            return FALSE;
    }
    return TRUE;
}

/* By its last activity, so that a re-run counts, and a run that was going at the time. */
static gboolean is_recent(const Fetch *fetch, json_object *run)
{
    double active =
        fmax(json_date(run, "updated_at", NULL), json_date(run, "run_started_at", NULL));
    return !json_is(run, "status", "completed") || !(active < fetch->since);
}

/* One workflow's own list spares paging through the runs of all others. */
static const char *sole_workflow(GStrv chosen, json_object *workflows)
{
    if (!chosen || g_strv_length(chosen) != 1)
        return NULL;
    for (gsize i = 0; i < json_count(workflows); i++)
        if (json_is(json_item(workflows, i), "id", chosen[0]))
            return chosen[0];
    return FIND("\\A[\\w.-]+\\.ya?ml\\z", chosen[0], NULL) ? chosen[0] : NULL;
}

static char *window_path(const RunWalk *walk, double newest)
{
    GString *path = g_string_new("/actions");
    if (walk->workflow)
        g_string_append_printf(path, "/workflows/%s", walk->workflow);
    g_string_append(path, "/runs?");
    const char *filters[][2] = {{"branch=", walk->fetch->options->branch},
                                {"head_sha=", walk->fetch->options->commit}};
    for (gsize i = 0; i < G_N_ELEMENTS(filters); i++) {
        if (!filters[i][1])
            continue;
        g_string_append_uri_escaped(g_string_append(path, filters[i][0]), filters[i][1], NULL,
                                    FALSE);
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

static gboolean take_page(RunWalk *walk, json_object *runs, GError **error)
{
    Fetch *fetch = walk->fetch;
    for (gsize i = 0; i < json_count(runs); i++)
        walk->oldest = fmin(walk->oldest, json_date(json_item(runs, i), "created_at", NULL));
    walk->listed += json_count(runs);
    /* Pull requests keep pace, so that a backlog of runs does not starve them of requests. */
    if (!fetch->options->commit && !github_fetch_pulls(fetch, &walk->pulls, walk->oldest, error))
        return FALSE;

    for (gsize i = 0; i < json_count(runs); i++) {
        json_object *run = json_item(runs, i);
        if (json_integer(run, "id") <= 0 ||
            !g_hash_table_add(walk->seen, g_strdup(json_string(run, "id"))))
            continue;
        name_workflow(walk, run);
        if (is_chosen(fetch, run) && is_recent(fetch, run) && !take_run(walk, run, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean take_window(RunWalk *walk, double newest, GError **error)
{
    g_autofree char *path = window_path(walk, newest);
    g_auto(ApiPager) pager = api_pager(walk->fetch->api, path, "workflow_runs");
    walk->listed = 0;
    while (pager.next && !fetch_has_enough(walk->fetch)) {
        g_autoptr(json_object) runs = api_pager_next(&pager, error);
        if (!runs) {
            g_prefix_error(error, "cannot list the runs%s%s: ", walk->workflow ? " of " : "",
                           walk->workflow ? walk->workflow : "");
            return FALSE;
        }
        walk->fetch->total = MAX(walk->fetch->total, pager.total);
        if (!take_page(walk, runs, error))
            return FALSE;
    }
    return TRUE;
}

/* Runs come newest first, so where a window ends at the cap, the next one starts. */
static gboolean take_windows(RunWalk *walk, GError **error)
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

gboolean github_walk(Fetch *fetch, GError **error)
{
    g_autoptr(json_object) workflows =
        api_list(fetch->api, "/actions/workflows", "workflows", error);
    if (!workflows) {
        g_prefix_error(error, "cannot list the workflows: ");
        return FALSE;
    }
    g_autofree char *known_as = NULL;
    if (fetch->history) {
        remember_jobless_attempts(fetch->folder, fetch->history);
        known_as =
            store_project_name(fetch->history, json_integer(api_description(fetch->api), "id"));
    }
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    RunWalk walk = {fetch,
                    pull_list_new(fetch),
                    sole_workflow(fetch->options->workflows, workflows),
                    workflows,
                    known_as ? known_as : api_project(fetch->api),
                    seen,
                    .oldest = NAN};
    gboolean done = take_windows(&walk, error);
    pull_list_clear(&walk.pulls);
    return done;
}
