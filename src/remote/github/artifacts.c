/* Fetches the artifacts of an attempt that may hold test reports. */
#include "remote/github/parts.h"

/* The list is the run's, and only the time tells which attempt made an artifact. */
static gboolean is_from(const RunAttempt *attempt, json_object *artifact)
{
    double created = json_date(artifact, "created_at", NULL);
    if (isnan(created))
        return isnan(attempt->next_started_at);
    return (attempt->number == 1 || created >= attempt->started_at) &&
           !(created >= attempt->next_started_at);
}

static gboolean fetch_artifact(const Fetch *fetch, const RunAttempt *attempt, json_object *artifact,
                               GHashTable *taken, GError **error)
{
    const char *name = json_string(artifact, "name");
    gint64 id = json_integer(artifact, "id");
    gboolean first = g_hash_table_add(taken, folder_artifact_file(attempt->folder, name, 0));
    g_autofree char *file = folder_artifact_file(attempt->folder, name, first ? 0 : id);
    g_autofree char *path = g_strdup_printf("/actions/artifacts/%" G_GINT64_FORMAT "/zip", id);
    return download_artifact(fetch, path, file, name, json_integer(artifact, "size_in_bytes"),
                             error);
}

gboolean github_fetch_artifacts(Fetch *fetch, const RunAttempt *attempt, GError **error)
{
    if (!fetch->options->artifact_limit)
        return TRUE;
    g_autofree char *path = g_strdup_printf(RUN_PATH "/artifacts", attempt->run_id);
    g_autoptr(json_object) artifacts = api_list(fetch->api, path, "artifacts", error);
    if (!artifacts)
        return api_forgive_gone(error);

    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean expired = FALSE, has_any = FALSE, later_has_reports = FALSE;
    for (gsize i = 0; i < json_count(artifacts); i++) {
        json_object *artifact = json_item(artifacts, i);
        has_any |= is_from(attempt, artifact);
        if (!download_is_wanted(fetch->options, json_string(artifact, "name")))
            continue;
        later_has_reports |= json_date(artifact, "created_at", NULL) >= attempt->next_started_at;
        if (!is_from(attempt, artifact) || (!json_true(artifact, "expired") &&
                                            fetch_artifact(fetch, attempt, artifact, taken, error)))
            continue;
        if (*error && !api_forgive_gone(error))
            return FALSE;
        expired = TRUE;
    }
    gboolean replaced = later_has_reports && !has_any;
    if (replaced)
        api_tell(fetch->api, NEWS_WARNING,
                 "run %" G_GINT64_FORMAT "-%" G_GINT64_FORMAT " has no artifacts left: "
                 "\"Re-run all jobs\" removes those of earlier attempts",
                 attempt->run_id, attempt->number);
    g_atomic_int_add(&fetch->counts->artifacts_gone, expired || replaced);
    return TRUE;
}
