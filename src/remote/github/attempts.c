/* Fetches one attempt of a run. */
#include "remote/github/parts.h"

enum { MOST_ATTEMPTS = 1000 }; /* far above GitHub's own limit */

gint64 github_latest_attempt(json_object *run)
{
    return CLAMP(json_integer(run, "run_attempt"), 1, MOST_ATTEMPTS);
}

static double start_of(json_object *run)
{
    double started = json_date(run, "run_started_at", NULL);
    return isnan(started) ? json_date(run, "created_at", NULL) : started;
}

/* The list of runs describes the latest attempt; each earlier one costs a request. */
static json_object *describe_attempt(const Fetch *fetch, json_object *run, gint64 number,
                                     GError **error)
{
    gint64 id = json_integer(run, "id");
    g_autofree char *path = g_strdup_printf(ATTEMPT_PATH, id, number);
    g_autoptr(json_object) description = number == github_latest_attempt(run)
                                             ? json_object_get(run)
                                             : api_get(fetch->api, path, error);
    if (!description)
        return NULL;
    if (json_integer(description, "id") != id) {
        g_set_error(error, API_ERROR, API_UNAVAILABLE, "the answer describes something else");
        return NULL;
    }
    json_object_object_add(description, "run_attempt", json_object_new_int64(number));
    /* The walk has corrected and completed these. */
    static const char *const keys[] = {"name", "repository", "pull_requests"};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        json_set(description, keys[i], json_clone(json_get(run, keys[i])));
    return g_steal_pointer(&description);
}

/* A re-run lists again, under new ids, the jobs that it did not repeat. */
static gboolean ran_in(const RunAttempt *attempt, json_object *job)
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

static gboolean fetch_annotations(Fetch *fetch, const RunAttempt *attempt, json_object *job,
                                  GError **error)
{
    g_autofree char *file = folder_job_file(attempt->folder, job, "annotations.json");
    if (json_is(job, "conclusion", "success") || g_atomic_int_get(&fetch->optional_denied) ||
        g_file_test(file, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autofree char *path =
        g_strdup_printf("/check-runs/%" G_GINT64_FORMAT "/annotations", check_run_id(job));
    g_autoptr(json_object) annotations = api_list(fetch->api, path, "", error);
    if (annotations)
        return !json_count(annotations) || draft_write_json(file, annotations, error);
    if (!api_forgive(error, API_DENIED))
        return api_forgive_gone(error);
    if (g_atomic_int_compare_and_exchange(&fetch->optional_denied, FALSE, TRUE))
        api_tell(fetch->api, NEWS_WARNING,
                 "annotations are left out: the token lacks checks: read");
    return TRUE;
}

static Slot slot_of(json_object *run)
{
    return (Slot){json_string(run, "name"), json_integer(run, "id"),
                  json_integer(run, "run_attempt")};
}

static gboolean gather(Fetch *fetch, const RunAttempt *attempt, json_object *run, GError **error)
{
    g_autofree char *path = g_strdup_printf(ATTEMPT_PATH "/jobs", attempt->run_id, attempt->number);
    json_object *jobs = api_list(fetch->api, path, "jobs", error);
    if (!jobs)
        return FALSE;
    g_autoptr(json_object) list = json_object_new_object();
    json_set(list, "total_count", json_object_new_uint64(json_count(jobs)));
    json_set(list, "jobs", jobs);
    g_autoptr(GPtrArray) ran = g_ptr_array_new();
    for (gsize i = 0; i < json_count(jobs); i++) {
        json_set_text(json_item(jobs, i), "workflow_name", json_string(run, "name"));
        if (ran_in(attempt, json_item(jobs, i)))
            g_ptr_array_add(ran, json_item(jobs, i));
    }

    if (!fetch->options->no_logs && !github_fetch_logs(fetch, attempt, ran, error))
        return FALSE;
    for (guint i = 0; i < ran->len; i++)
        if (!fetch_annotations(fetch, attempt, ran->pdata[i], error))
            return FALSE;
    return (!ran->len || github_fetch_artifacts(fetch, attempt, error)) &&
           folder_finish(fetch->folder, slot_of(run), run, list, error);
}

/* Such a run is called completed, but its jobs may be yet to come. */
static gboolean awaits_approval(json_object *run, gint64 number)
{
    return number == github_latest_attempt(run) && json_is(run, "conclusion", "action_required");
}

gboolean github_fetch_attempt(Fetch *fetch, json_object *run, gint64 number, GError **error)
{
    g_autoptr(json_object) later = NULL;
    if (number < github_latest_attempt(run)) {
        later = describe_attempt(fetch, run, number + 1, error);
        if (!later)
            return FALSE;
    }
    g_autoptr(json_object) description = describe_attempt(fetch, run, number, error);
    if (!description)
        return FALSE;
    if (start_of(description) < fetch->pruned_before)
        return TRUE;
    if (!folder_announce(fetch->folder, slot_of(description), description, error))
        return FALSE;
    if (!json_is(description, "status", "completed") || awaits_approval(run, number)) {
        g_atomic_int_inc(&fetch->counts->running);
        return TRUE;
    }
    g_autofree char *folder = folder_staging(fetch->folder, slot_of(description));
    RunAttempt attempt = {json_integer(run, "id"), number, start_of(description), start_of(later),
                          folder};
    if (!gather(fetch, &attempt, description, error))
        return FALSE;
    g_atomic_int_inc(&fetch->counts->fetched);
    return TRUE;
}
