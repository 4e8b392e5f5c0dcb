#include "remote/downloads.h"

#include <fnmatch.h>

Draft *download_draft(const Fetch *fetch, const char *path, const char *file, GError **error)
{
    g_autofree char *name = g_strconcat(file, ".download", NULL);
    g_autoptr(Draft) draft = draft_new(name, error);
    if (!draft || !api_transfer(fetch->api, path, &(HttpRequest){.download = draft->file}, error))
        return NULL;
    return g_steal_pointer(&draft);
}

gboolean download_compressed(const Fetch *fetch, const char *path, const char *file, GError **error)
{
    if (g_file_test(file, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autoptr(Draft) text = download_draft(fetch, path, file, error);
    g_autoptr(Draft) packed = text ? draft_new(file, error) : NULL;
    return packed && draft_compress_file(packed, text->path, error) && draft_keep(packed, error);
}

gboolean download_log(const Fetch *fetch, const char *path, const char *file, GError **error)
{
    if (fetch->options->no_logs || download_compressed(fetch, path, file, error))
        return TRUE;
    g_prefix_error(error, "cannot download a log: ");
    if (!api_forgive_gone(error))
        return FALSE;
    g_atomic_int_inc(&fetch->counts->logs_gone);
    return TRUE;
}

gboolean download_is_wanted(const FetchOptions *options, const char *name)
{
    static const char *const reports[] = {"*test*",   "*junit*",  "*xunit*", "*nunit*", "*trx*",
                                          "*report*", "*result*", "*ctrf*",  NULL};
    if (!name || !options->artifact_limit)
        return FALSE;
    const char *const *pattern = options->artifacts ? (const char **)options->artifacts : reports;
    /* Being named after a runner such as ubuntu-latest does not make it a test's. */
    g_autoptr(GString) words = g_string_new(name);
    if (!options->artifacts)
        g_string_replace(words, "latest", "", 0);
    while (*pattern && fnmatch(*pattern, words->str, FNM_CASEFOLD) != 0)
        pattern++;
    return *pattern != NULL;
}

gboolean download_artifact(const Fetch *fetch, const char *path, const char *file, const char *name,
                           gint64 size, GError **error)
{
    gint64 limit = fetch->options->artifact_limit;
    if (g_file_test(file, G_FILE_TEST_EXISTS))
        return TRUE;
    if (size <= limit) {
        g_autoptr(Draft) draft = draft_new(file, error);
        if (!draft)
            return FALSE;
        HttpRequest request = {.download = draft->file, .size_limit = limit};
        if (api_transfer(fetch->api, path, &request, error))
            return draft_keep(draft, error);
        g_prefix_error(error, "cannot download an artifact: ");
        if (!api_forgive(error, API_TOO_LARGE))
            return FALSE;
    }
    api_tell(fetch->api, NEWS_WARNING, "the artifact %s is left out: it is over --artifact-size",
             name);
    return TRUE;
}
