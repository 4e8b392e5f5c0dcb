#include "remote/guards.h"

#include "base/error.h"
#include "store/holding.h"

gboolean guard_refuse_private(const char *project, const char *audience, GError **error)
{
    return error_raise(error, ERROR_GATE,
                       "%s is private, and %s would show its logs to anyone; if you want that, "
                       "set publish_private = true in cidash.ini",
                       project, audience);
}

gboolean guard_private_runs(Store *history, const char *audience, GError **error)
{
    g_autofree char *project = store_private_project(history);
    return store_check(history, error) &&
           (!project || guard_refuse_private(project, audience, error));
}

/* Every version of cidash writes this file. A site may answer any address with a page, so it is
 * known by its content. */
static gboolean has_summary(Api *site, gboolean *found, GError **error)
{
    enum { LARGEST = 16 * 1024 * 1024 };
    FILE *file = tmpfile();
    if (!file)
        return error_fail(error, "cannot make a temporary file");
    HttpRequest request = {.download = file, .size_limit = LARGEST};
    gboolean done = api_transfer(site, "/data/summary.json", &request, error);
    rewind(file);
    g_autoptr(json_object) summary = done ? json_object_from_fd(fileno(file)) : NULL;
    fclose(file);
    *found = json_has(summary, "open_incidents") && json_has(summary, "counts");
    return done || api_forgive_gone(error) || api_forgive(error, API_TOO_LARGE);
}

gboolean guard_find_maker(const Api *api, const char *url, Maker *maker, GError **error)
{
    static const Dialect visitor = {"The site"};
    g_autofree char *base = g_strndup(url, strlen(url) - g_str_has_suffix(url, "/"));
    g_autoptr(Api) site = api_new_beside(api, &visitor, base, error);
    gboolean is_ours = FALSE;
    if (site && has_summary(site, &is_ours, error)) {
        *maker = is_ours                                             ? MAKER_CIDASH
                 : api_transfer(site, "/", &(HttpRequest){0}, error) ? MAKER_OTHER
                                                                     : MAKER_NOBODY;
        if (!*error || api_forgive_gone(error))
            return TRUE;
    }
    g_prefix_error(error, "cannot tell who made the site at %s: ", url);
    return FALSE;
}

gboolean guard_refuse_replacing(const char *project, GError **error)
{
    return error_raise(error, ERROR_GATE,
                       "%s has a Pages site that cidash is not known to have made; to replace it, "
                       "set replace_site = true in cidash.ini",
                       project);
}
