#include "remote/fetch.h"

#include "store/holding.h"

enum { SUSPICIOUS_FAILURES = 10, BAR_WIDTH = 24 };

struct Crew {
    GThreadPool *threads;
    GMutex lock;
    GCond freed;
    int busy;
    guint failures_in_a_row;
    GError *fatal;
};

typedef struct {
    char *name;
    FetchTask run;
    json_object *subject;
    gint64 number;
} Task;

static gboolean is_named(const RunTraits *run, GStrv names)
{
    for (gsize i = 0; names && i < G_N_ELEMENTS(run->workflow); i++)
        if (run->workflow[i] && g_strv_contains((const char *const *)names, run->workflow[i]))
            return TRUE;
    return FALSE;
}

gboolean fetch_chooses_workflow(const Fetch *fetch, const RunTraits *run)
{
    const FetchOptions *options = fetch->options;
    return (!options->workflows || is_named(run, options->workflows)) &&
           !is_named(run, options->skip_workflows);
}

gboolean fetch_has_enough(const Fetch *fetch)
{
    return fetch->options->newest && fetch->chosen >= fetch->options->newest;
}

gboolean fetch_chooses(Fetch *fetch, const RunTraits *run)
{
    const FetchOptions *options = fetch->options;
    gboolean chosen = !fetch_has_enough(fetch) && fetch_chooses_workflow(fetch, run) &&
                      (!options->branch || g_strcmp0(run->branch, options->branch) == 0) &&
                      (!options->commit || g_strcmp0(run->commit, options->commit) == 0);
    fetch->listed++;
    fetch->chosen += chosen;
    return chosen;
}

static void show_progress(const Fetch *fetch)
{
    gint64 total = MAX(fetch->total, fetch->listed);
    if (fetch->total < fetch->listed) {
        api_tell(fetch->api, NEWS_PROGRESS, "%" G_GINT64_FORMAT " runs", fetch->listed);
        return;
    }
    g_autofree char *bar = g_strnfill((gsize)(BAR_WIDTH * fetch->listed / MAX(total, 1)), '#');
    api_tell(fetch->api, NEWS_PROGRESS, "[%-*s] %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " runs",
             BAR_WIDTH, bar, fetch->listed, total);
}

/* Runs that the service cannot give must not keep older ones from being fetched, however many they
 * are. After many in a row they get one try each, for as long as the service answers at all. */
static gboolean get_past(Fetch *fetch, const GError *error)
{
    Crew *crew = fetch->crew;
    if (error->domain != API_ERROR || error->code == API_LIMITED ||
        (error->code == API_DENIED && !api_has_token(fetch->api)))
        return FALSE;
    g_atomic_int_inc(&fetch->counts->failed);
    if (++crew->failures_in_a_row % SUSPICIOUS_FAILURES == 0) {
        if (!api_is_up(fetch->api))
            return FALSE;
        api_set_hasty(fetch->api, TRUE);
    }
    api_tell(fetch->api, NEWS_WARNING, "%s", error->message);
    return TRUE;
}

static void work(gpointer data, gpointer shared)
{
    g_autofree Task *task = data;
    Fetch *fetch = shared;
    Crew *crew = fetch->crew;
    g_autoptr(GError) error = NULL;
    gboolean done =
        task->run(fetch, task->subject, task->number, &error) || api_forgive_gone(&error);
    g_prefix_error(&error, "%s: ", task->name);
    json_object_put(task->subject);
    g_free(task->name);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&crew->lock);
    if (done) {
        crew->failures_in_a_row = 0;
        api_set_hasty(fetch->api, FALSE);
    } else if (!crew->fatal && !get_past(fetch, error)) {
        crew->fatal = g_steal_pointer(&error);
    }
    crew->busy--;
    g_cond_signal(&crew->freed);
}

/* It returns when a thread is free again, so that the list never runs ahead of the work and spends
 * the requests that the newest runs need. */
gboolean fetch_add(Fetch *fetch, const char *name, FetchTask task, json_object *run, gint64 number,
                   GError **error)
{
    Crew *crew = fetch->crew;
    show_progress(fetch);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&crew->lock);
    if (!crew->fatal) {
        Task queued = {g_strdup(name), task, json_clone(run), number};
        crew->busy++;
        g_thread_pool_push(crew->threads, g_memdup2(&queued, sizeof queued), NULL);
    }
    while (crew->busy >= fetch->options->parallel)
        g_cond_wait(&crew->freed, &crew->lock);
    if (crew->fatal)
        g_propagate_error(error, g_error_copy(crew->fatal));
    return !crew->fatal;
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

static gboolean walk_with_crew(Fetch *fetch, FetchWalk walk, GError **error)
{
    Crew crew = {g_thread_pool_new(work, fetch, fetch->options->parallel, TRUE, error)};
    if (!crew.threads)
        return FALSE;
    g_mutex_init(&crew.lock);
    g_cond_init(&crew.freed);
    fetch->crew = &crew;
    gboolean done = walk(fetch, error);
    g_thread_pool_free(crew.threads, FALSE, TRUE);
    fetch->crew = NULL;
    g_mutex_clear(&crew.lock);
    g_cond_clear(&crew.freed);
    if (!crew.fatal)
        return done;
    g_clear_error(error);
    g_propagate_error(error, crew.fatal);
    return FALSE;
}

gboolean fetch_all(Api *api, FetchWalk walk, const FetchOptions *options, Store *history,
                   FetchCounts *counts, GError **error)
{
    g_autoptr(Folder) folder = folder_open(options->logs, error);
    if (!folder)
        return FALSE;
    if (history)
        want_outdated_attempts(folder, history, options->settings);
    double pruned_before = history ? store_pruned_before(history) : NAN;
    Fetch fetch = {api,
                   options,
                   folder,
                   counts,
                   pruned_before,
                   fmax(pruned_before, options->since),
                   .history = history};
    gboolean done = walk_with_crew(&fetch, walk, error);
    if (done && !fetch.chosen && (options->workflows || options->branch || options->commit))
        api_tell(api, NEWS_WARNING, "no run has the workflow, branch or commit that you named");
    return done && (!history || store_check(history, error));
}
