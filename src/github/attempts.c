/* Fetches the attempts of one run. */
#include "github/draft.h"
#include "github/parts.h"
#include "store/holding.h"

enum {
    MOST_ATTEMPTS = 1000,        /* far above GitHub's own limit */
    MOST_FAILURES_IN_A_ROW = 10, /* then the service is down, and not just some runs */
};

static gboolean is_held(const Fetch *fetch, json_object *run, gint64 attempt)
{
    Holding holding = fetch->history ? store_holding(fetch->history, api_project(fetch->api),
                                                     json_string(run, "id"), attempt)
                                     : HOLDING_NOTHING;
    return holding == HOLDING_PRUNED ||
           (holding == HOLDING_FINISHED &&
            !folder_wants_again(fetch->folder, json_integer(run, "id"), attempt)) ||
           folder_has_attempt(fetch->folder, json_integer(run, "id"), attempt);
}

static gint64 latest_attempt(json_object *run)
{
    return CLAMP(json_integer(run, "run_attempt"), 1, MOST_ATTEMPTS);
}

static double start_of(json_object *run)
{
    double started = json_date(run, "run_started_at", NULL);
    return isnan(started) ? json_date(run, "created_at", NULL) : started;
}

/* A run's own description of its repository lacks the default branch. */
static void add_repository(const Fetch *fetch, json_object *run)
{
    if (!json_object_is_type(json_get(run, "repository"), json_type_object))
        json_object_object_add(run, "repository", json_object_new_object());
    static const char *const keys[] = {"full_name", "default_branch", "private"};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_object_add(json_get(run, "repository"), keys[i],
                               json_object_get(json_get(api_repository(fetch->api), keys[i])));
}

/* The list of runs describes the latest attempt; each earlier one costs a request. */
static json_object *describe_attempt(const Fetch *fetch, json_object *run, gint64 number,
                                     GError **error)
{
    gint64 id = json_integer(run, "id");
    g_autofree char *path = g_strdup_printf(ATTEMPT_PATH, id, number);
    g_autoptr(json_object) description =
        number == latest_attempt(run) ? json_object_get(run) : api_get(fetch->api, path, error);
    if (!description)
        return NULL;
    if (json_integer(description, "id") != id) {
        g_set_error(error, API_ERROR, API_UNAVAILABLE, "the answer describes something else");
        return NULL;
    }
    json_object_object_add(description, "run_attempt", json_object_new_int64(number));
    add_repository(fetch, description);
    return g_steal_pointer(&description);
}

/* A re-run lists again, under new ids, the jobs that it did not repeat. */
static gboolean ran_in(const Attempt *attempt, json_object *job)
{
    gboolean carried_over =
        attempt->number > 1 && json_date(job, "completed_at", NULL) < attempt->started_at;
    return !carried_over && !json_is(job, "conclusion", "skipped");
}

static gint64 check_run_id(json_object *job)
{
    const char *url = json_string(job, "check_run_url");
    const char *slash = url ? strrchr(url, '/') : NULL;
    return slash ? g_ascii_strtoll(slash + 1, NULL, 10) : json_integer(job, "id");
}

static gboolean fetch_annotations(Fetch *fetch, const Attempt *attempt, json_object *job,
                                  GError **error)
{
    g_autofree char *file = folder_job_file(attempt->folder, job, "annotations.json");
    if (json_is(job, "conclusion", "success") || fetch->annotations_denied ||
        g_file_test(file, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autofree char *path =
        g_strdup_printf("/check-runs/%" G_GINT64_FORMAT "/annotations", check_run_id(job));
    g_autoptr(json_object) annotations = api_list(fetch->api, path, "", error);
    if (annotations)
        return !json_count(annotations) || draft_write_json(file, annotations, error);
    fetch->annotations_denied = api_forgive(error, API_DENIED);
    if (fetch->annotations_denied)
        api_tell(fetch->api, NEWS_WARNING,
                 "annotations are left out: the token lacks checks: read");
    return fetch->annotations_denied || api_forgive_gone(error);
}

static gboolean gather(Fetch *fetch, const Attempt *attempt, json_object *run, GError **error)
{
    g_autofree char *path = g_strdup_printf(ATTEMPT_PATH "/jobs", attempt->run_id, attempt->number);
    g_autoptr(json_object) jobs = api_list(fetch->api, path, "jobs", error);
    if (!jobs)
        return FALSE;
    g_autoptr(GPtrArray) ran = g_ptr_array_new();
    for (gsize i = 0; i < json_count(jobs); i++)
        if (ran_in(attempt, json_item(jobs, i)))
            g_ptr_array_add(ran, json_item(jobs, i));

    if (!fetch->options->no_logs && !fetch_logs(fetch, attempt, ran, error))
        return FALSE;
    for (guint i = 0; i < ran->len; i++)
        if (!fetch_annotations(fetch, attempt, ran->pdata[i], error))
            return FALSE;
    return (!ran->len || fetch_artifacts(fetch, attempt, error)) &&
           folder_finish(fetch->folder, run, jobs, error);
}

/* Such a run is called completed, but its jobs may be yet to come. */
static gboolean awaits_approval(json_object *run, gint64 number)
{
    return number == latest_attempt(run) && json_is(run, "conclusion", "action_required");
}

/* `later` is the description of the attempt after this one, if that is known, and is replaced. */
static gboolean fetch_attempt(Fetch *fetch, json_object *run, gint64 number, json_object **later,
                              GError **error)
{
    if (number < latest_attempt(run) && json_integer(*later, "run_attempt") != number + 1) {
        json_object_put(*later);
        *later = describe_attempt(fetch, run, number + 1, error);
        if (!*later)
            return FALSE;
    }
    Attempt attempt = {json_integer(run, "id"), number, .next_started_at = start_of(*later)};
    json_object_put(*later);
    json_object *description = *later = describe_attempt(fetch, run, number, error);
    if (!description)
        return FALSE;
    attempt.started_at = start_of(description);
    if (attempt.started_at < fetch->pruned_before)
        return TRUE;
    if (!json_is(description, "status", "completed") || awaits_approval(run, number)) {
        fetch->counts->running++;
        return folder_announce(fetch->folder, description, error);
    }
    g_autofree char *folder = folder_begin(fetch->folder, description, error);
    attempt.folder = folder;
    if (!folder || !gather(fetch, &attempt, description, error))
        return FALSE;
    fetch->counts->fetched++;
    fetch->failures_in_a_row = 0;
    return TRUE;
}

/* One attempt that GitHub cannot give must not keep the older ones from being fetched. */
static gboolean get_past(Fetch *fetch, GError **error)
{
    if (api_forgive_gone(error))
        return TRUE;
    if (!g_error_matches(*error, API_ERROR, API_UNAVAILABLE) &&
        !g_error_matches(*error, API_ERROR, API_TOO_LARGE))
        return FALSE;
    fetch->counts->failed++;
    if (++fetch->failures_in_a_row == MOST_FAILURES_IN_A_ROW)
        return FALSE;
    api_tell(fetch->api, NEWS_WARNING, "%s", (*error)->message);
    g_clear_error(error);
    return TRUE;
}

gboolean fetch_run(Fetch *fetch, json_object *run, GError **error)
{
    g_autoptr(json_object) later = NULL;
    for (gint64 number = latest_attempt(run); number > 0; number--) {
        if (is_held(fetch, run, number)) {
            fetch->counts->held++;
            continue;
        }
        g_autofree char *name = g_strdup_printf("run %" G_GINT64_FORMAT "-%" G_GINT64_FORMAT,
                                                json_integer(run, "id"), number);
        api_tell(fetch->api, NEWS_PROGRESS, "%u fetched; %s", fetch->counts->fetched, name);
        if (fetch_attempt(fetch, run, number, &later, error))
            continue;
        g_prefix_error(error, "%s: ", name);
        if (!get_past(fetch, error))
            return FALSE;
    }
    return TRUE;
}
