/* Fetches the artifacts of an attempt that may hold test reports. */
#include <fnmatch.h>

#include "github/draft.h"
#include "github/parts.h"

static gboolean is_wanted(const FetchOptions *options, const char *name)
{
    static const char *const reports[] = {"*test*",   "*junit*",  "*xunit*", "*nunit*", "*trx*",
                                          "*report*", "*result*", "*ctrf*",  NULL};
    const char *const *pattern = options->artifacts ? (const char **)options->artifacts : reports;
    /* Being named after a runner such as ubuntu-latest does not make it a test's. */
    g_autoptr(GString) words = g_string_new(name);
    if (!options->artifacts)
        g_string_replace(words, "latest", "", 0);
    while (*pattern && fnmatch(*pattern, words->str, FNM_CASEFOLD) != 0)
        pattern++;
    return *pattern != NULL;
}

/* The list is the run's, and only the time tells which attempt made an artifact. */
static gboolean is_from(const Attempt *attempt, json_object *artifact)
{
    double created = json_date(artifact, "created_at", NULL);
    if (isnan(created))
        return isnan(attempt->next_started_at);
    return (attempt->number == 1 || created >= attempt->started_at) &&
           !(created >= attempt->next_started_at);
}

static gboolean fetch_artifact(const Fetch *fetch, json_object *artifact, const char *file,
                               GError **error)
{
    gint64 limit = fetch->options->artifact_limit;
    if (json_integer(artifact, "size_in_bytes") <= limit) {
        g_autofree char *path = g_strdup_printf("/actions/artifacts/%" G_GINT64_FORMAT "/zip",
                                                json_integer(artifact, "id"));
        g_autoptr(Draft) zip = draft_new(file, error);
        if (!zip)
            return FALSE;
        HttpRequest request = {.download = zip->file, .size_limit = limit};
        if (api_download(fetch->api, path, &request, error))
            return draft_keep(zip, error);
        g_prefix_error(error, "cannot download an artifact: ");
        if (!api_forgive(error, API_TOO_LARGE))
            return api_forgive_gone(error);
    }
    api_tell(fetch->api, NEWS_WARNING, "the artifact %s is left out: it is over --artifact-size",
             json_string(artifact, "name"));
    return TRUE;
}

gboolean fetch_artifacts(Fetch *fetch, const Attempt *attempt, GError **error)
{
    if (!fetch->options->artifact_limit)
        return TRUE;
    g_autofree char *path = g_strdup_printf(RUN_PATH "/artifacts", attempt->run_id);
    g_autoptr(json_object) artifacts = api_list(fetch->api, path, "artifacts", error);
    if (!artifacts)
        return api_forgive_gone(error);

    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (gsize i = 0; i < json_count(artifacts); i++) {
        json_object *artifact = json_item(artifacts, i);
        const char *name = json_string(artifact, "name");
        if (!name || json_true(artifact, "expired") || !is_wanted(fetch->options, name) ||
            !is_from(attempt, artifact))
            continue;
        gboolean first = g_hash_table_add(taken, folder_artifact_file(attempt->folder, name, 0));
        g_autofree char *file =
            folder_artifact_file(attempt->folder, name, first ? 0 : json_integer(artifact, "id"));
        if (!g_file_test(file, G_FILE_TEST_EXISTS) && !fetch_artifact(fetch, artifact, file, error))
            return FALSE;
    }
    return TRUE;
}
