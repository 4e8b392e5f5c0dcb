/* Fetches one pipeline, and gives it the shape that GitHub's runs have. The second try of any job
 * belongs to attempt 2, which is what shows a flake. The jobs of a child pipeline are the parent's,
 * named "TRIGGER / JOB". */
#include "base/order.h"
#include "remote/gitlab/parts.h"

enum { DEEPEST_CHILD = 4 }; /* GitLab allows 2 */

typedef struct {
    Fetch *fetch;
    json_object *run;
    json_object *jobs;      /* of all attempts and children */
    gboolean has_not_ended; /* it or a child */
} Pipeline;

static gboolean has_ended(json_object *object)
{
    /* One that waits for a manual job may wait for ever. */
    static const char *const ends[] = {"success", "failed", "canceled", "skipped", "manual", NULL};
    const char *status = json_string(object, "status");
    return status && g_strv_contains(ends, status);
}

static int compare_ids(const void *a, const void *b)
{
    return ORDER(json_integer(*(json_object *const *)a, "id"),
                 json_integer(*(json_object *const *)b, "id"));
}

/* Keeps what the reader and the downloads need, which leaves out people's profiles. */
static json_object *number_tries(json_object *listed)
{
    json_object *jobs = json_object_new_array();
    g_autoptr(json_object) latest = json_object_new_object();
    json_object_array_sort(listed, compare_ids);
    for (gsize i = 0; i < json_count(listed); i++) {
        json_object *given = json_item(listed, i);
        const char *name = json_string(given, "name");
        if (!name || (i && !compare_ids(&given, &(json_object *){json_item(listed, i - 1)})))
            continue;
        json_object *job = JSON_PICK(given, "id", "name", "stage", "status", "allow_failure",
                                     "failure_reason", "started_at", "finished_at",
                                     "queued_duration", "tag_list", "web_url", "artifacts");
        json_set(job, "runner", JSON_PICK(json_get(given, "runner"), "description"));
        json_set(job, "commit", JSON_PICK(json_get(given, "commit"), "title"));
        json_object *earlier = json_object_object_get(latest, name);
        json_set(earlier, "retried", json_object_new_boolean(TRUE));
        json_set(job, "attempt", json_object_new_int64(json_integer(earlier, "attempt") + 1));
        json_set(latest, name, json_object_get(job));
        json_object_array_add(jobs, job);
    }
    return jobs;
}

static json_object *list_of(const Pipeline *pipeline, gint64 id, const char *part, GError **error)
{
    g_autofree char *path = g_strdup_printf(PIPELINE_PATH "%s", id, part);
    return api_list(pipeline->fetch->api, path, "", error);
}

/* A job keeps the name that its own pipeline gives it as `own_name`. */
static void put_prefix(json_object *jobs, const char *prefix)
{
    for (gsize i = 0; i < json_count(jobs); i++) {
        json_object *job = json_item(jobs, i);
        g_autofree char *name = g_strconcat(prefix, json_string(job, "name"), NULL);
        json_set_text(job, "own_name", json_string(job, "name"));
        json_set_text(job, "name", name);
    }
}

static gboolean add_jobs(Pipeline *pipeline, gint64 id, const char *prefix, int depth,
                         GError **error)
{
    g_autoptr(json_object) listed = list_of(pipeline, id, "/jobs?include_retried=true", error);
    g_autoptr(json_object) triggers = listed ? list_of(pipeline, id, "/bridges", error) : NULL;
    if (!triggers)
        return FALSE;
    for (gsize i = 0; i < json_count(triggers); i++) {
        json_object *trigger = json_item(triggers, i);
        json_object *child = json_get(trigger, "downstream_pipeline");
        /* Another project's pipeline is that project's run, and its trigger stands for it here. */
        if (!child || depth == DEEPEST_CHILD || !json_string(trigger, "name") ||
            json_integer(child, "project_id") != json_integer(pipeline->run, "project.id")) {
            json_object_array_add(listed, json_object_get(trigger));
            continue;
        }
        g_autofree char *inner = g_strconcat(prefix, json_string(trigger, "name"), " / ", NULL);
        pipeline->has_not_ended |= !has_ended(child);
        if (!pipeline->has_not_ended &&
            !add_jobs(pipeline, json_integer(child, "id"), inner, depth + 1, error) &&
            !api_forgive_gone(error))
            return FALSE;
    }
    g_autoptr(json_object) jobs = number_tries(listed);
    put_prefix(jobs, prefix);
    if (!pipeline->has_not_ended &&
        !gitlab_fetch_tests(pipeline->fetch, pipeline->run, id, jobs, error))
        return FALSE;
    json_extend(pipeline->jobs, jobs);
    return TRUE;
}

static gboolean is_in_place(const Pipeline *pipeline, json_object *job, const char *name)
{
    g_autofree char *place = folder_place(pipeline->fetch->folder,
                                          gitlab_slot(pipeline->run, json_integer(job, "attempt")));
    g_autofree char *file = folder_job_file(place, job, name);
    return g_file_test(file, G_FILE_TEST_EXISTS);
}

static gboolean fetch_files(const Pipeline *pipeline, json_object *job, GError **error)
{
    const Fetch *fetch = pipeline->fetch;
    json_object *artifacts = json_get(job, "artifacts");
    /* A trigger has no list of artifacts, and no log either. */
    if (!artifacts || !json_string(job, "started_at"))
        return TRUE;
    g_autofree char *folder = gitlab_staging(fetch, pipeline->run, job);
    g_autofree char *log = folder_job_file(folder, job, LOG_FILE);
    g_autofree char *zip = folder_job_file(folder, job, "artifacts.zip");
    g_autofree char *log_path =
        g_strdup_printf("/jobs/%" G_GINT64_FORMAT "/trace", json_integer(job, "id"));
    g_autofree char *zip_path =
        g_strdup_printf("/jobs/%" G_GINT64_FORMAT "/artifacts", json_integer(job, "id"));
    if (!is_in_place(pipeline, job, LOG_FILE) && !download_log(fetch, log_path, log, error))
        return FALSE;
    const char *name = json_string(job, "name");
    for (gsize i = 0; i < json_count(artifacts); i++) {
        json_object *artifact = json_item(artifacts, i);
        if (json_is(artifact, "file_type", "archive") && download_is_wanted(fetch->options, name) &&
            !is_in_place(pipeline, job, "artifacts.zip"))
            return download_artifact(fetch, zip_path, zip, name, json_integer(artifact, "size"),
                                     error) ||
                   api_forgive_gone(error);
    }
    return TRUE;
}

/* GitLab keeps no status for the time before a retry, so it is worked out as GitLab does. */
static const char *status_after(json_object *jobs, gint64 attempt)
{
    const char *status = "success";
    for (gsize i = 0; i < json_count(jobs); i++) {
        json_object *job = json_item(jobs, i);
        gint64 own = json_integer(job, "attempt");
        if (own > attempt || (own < attempt && json_true(job, "retried")) ||
            json_true(job, "allow_failure"))
            continue;
        if (json_is(job, "status", "failed"))
            return "failed";
        status = json_is(job, "status", "canceled") ? "canceled" : status;
    }
    return status;
}

/* The earliest or, where `sign` is 1, the latest of the jobs' times. */
static const char *outermost(json_object *jobs, const char *key, int sign)
{
    json_object *found = NULL;
    for (gsize i = 0; i < json_count(jobs); i++) {
        json_object *time = json_get(json_item(jobs, i), key);
        if (time && (!found || sign * (json_date(time, "", NULL) - json_date(found, "", NULL)) > 0))
            found = time;
    }
    return json_string(found, "");
}

static gboolean finish_attempt(const Pipeline *pipeline, gint64 attempt, gboolean is_last,
                               GError **error)
{
    g_autoptr(json_object) run = json_clone(pipeline->run);
    g_autoptr(json_object) jobs = json_object_new_array();
    for (gsize i = 0; i < json_count(pipeline->jobs); i++)
        if (json_integer(json_item(pipeline->jobs, i), "attempt") == attempt)
            json_object_array_add(jobs, json_object_get(json_item(pipeline->jobs, i)));
    json_set(run, "attempt", json_object_new_int64(attempt));
    if (attempt > 1 && outermost(jobs, "started_at", -1))
        json_set_text(run, "started_at", outermost(jobs, "started_at", -1));
    if (!is_last) {
        json_set_text(run, "status", status_after(pipeline->jobs, attempt));
        json_set_text(run, "finished_at", outermost(jobs, "finished_at", 1));
        json_set(run, "updated_at", NULL);
    }
    for (gsize i = 0; i < json_count(jobs); i++) {
        json_set(json_item(jobs, i), "project",
                 JSON_PICK(json_get(run, "project"), "path_with_namespace"));
        json_set(json_item(jobs, i), "pipeline", JSON_PICK(run, "id", "attempt", "workflow"));
    }
    return folder_finish(pipeline->fetch->folder, gitlab_slot(run, attempt), run, jobs, error);
}

/* Without its times of change, it does not count as held. */
static gboolean announce(const Fetch *fetch, json_object *run, GError **error)
{
    g_autoptr(json_object) known = json_clone(run);
    json_set(known, "updated_at", NULL);
    json_set(known, "finished_at", NULL);
    json_set(known, "attempt", json_object_new_int64(1));
    return folder_announce(fetch->folder, gitlab_slot(run, 1), known, error);
}

static json_object *describe(const Fetch *fetch, json_object *listed, GError **error)
{
    g_autofree char *path = g_strdup_printf(PIPELINE_PATH, json_integer(listed, "id"));
    g_autoptr(json_object) given = api_get(fetch->api, path, error);
    if (!given)
        return NULL;
    json_object *run = JSON_PICK(given, "iid", "name", "sha", "ref", "source", "status", "web_url",
                                 "created_at", "started_at", "finished_at");
    json_set(run, "user", JSON_PICK(json_get(given, "user"), "username"));
    static const char *const keys[] = {"id", "project", "workflow", "updated_at"};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        json_set(run, keys[i], json_clone(json_get(listed, keys[i])));
    return run;
}

gboolean gitlab_fetch_pipeline(Fetch *fetch, json_object *listed, gint64 is_new, GError **error)
{
    g_autoptr(json_object) run = describe(fetch, listed, error);
    if (!run || (is_new && !announce(fetch, run, error)))
        return FALSE;
    g_autoptr(json_object) jobs = json_object_new_array();
    Pipeline pipeline = {fetch, run, jobs, !has_ended(run)};
    if (!pipeline.has_not_ended && !add_jobs(&pipeline, json_integer(run, "id"), "", 0, error))
        return FALSE;
    if (pipeline.has_not_ended) {
        g_atomic_int_inc(&fetch->counts->running);
        return TRUE;
    }
    gint64 attempts = 1;
    for (gsize i = 0; i < json_count(jobs); i++) {
        attempts = MAX(attempts, json_integer(json_item(jobs, i), "attempt"));
        if (!fetch_files(&pipeline, json_item(jobs, i), error))
            return FALSE;
    }
    /* Only the last has `updated_at`, so the pipeline is held once all are in place. */
    for (gint64 attempt = 1; attempt <= attempts; attempt++)
        if (!finish_attempt(&pipeline, attempt, attempt == attempts, error))
            return FALSE;
    g_atomic_int_inc(&fetch->counts->fetched);
    return TRUE;
}
