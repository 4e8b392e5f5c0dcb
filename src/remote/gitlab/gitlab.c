/* Finds a project on GitLab, and says who can see what of it. */
#include "base/error.h"
#include "base/pattern.h"
#include "base/text.h"
#include "remote/gitlab/parts.h"
#include "remote/guards.h"

#define API_PATH "/api/v4"

static const Dialect dialect = {
    .name = "GitLab",
    .token_variables = {"GITLAB_TOKEN"},
    .host_variables = {"GITLAB_HOST", "CI_SERVER_URL"},
    .token_header = "PRIVATE-TOKEN: ",
    .limit_header = "ratelimit-",
};

/* The address under which GitLab is installed, which may have a path. */
static char *find_root(const ApiOptions *options, const char *target)
{
    g_autofree char *url = options->url ? g_strdup(options->url)
                                        : api_variable((const char *[]){"CI_API_V4_URL", NULL});
    const char *end = url ? g_strrstr(url, API_PATH) : NULL;
    if (end && (options->url || strncmp(target, url, (gsize)(end - url) + 1) == 0))
        return g_strndup(url, (gsize)(end - url));
    const char *host = strstr(target, "://");
    return host && !options->url
               ? g_strndup(target, (gsize)(host + 3 - target) + strcspn(host + 3, "/"))
               : NULL;
}

/* "group/project", from the address of any of the project's pages or of its repository. */
static char *find_path(const char *target, const char *root)
{
    const char *rest = text_after(target, root);
    Match match;
    return FIND("\\A(?:https?://[^/]+)?/?(\\w[\\w.+-]*(?:/\\w[\\w.+-]*?)+?)(?:\\.git)?/?(?:/-/"
                ".*)?\\z",
                rest ? rest : target, &match)
               ? span_dup(match.groups[1])
               : NULL;
}

static Api *open_project(const ApiOptions *options, const char *target, GError **error)
{
    g_autofree char *root = find_root(options, target);
    g_autofree char *path = root ? find_path(target, root) : NULL;
    if (!path) {
        error_raise(
            error, ERROR_USAGE,
            "name a GitLab project as https://HOST/GROUP/PROJECT; any --api-url ends in " API_PATH);
        return NULL;
    }
    g_autofree char *escaped = g_uri_escape_string(path, NULL, FALSE);
    g_autofree char *base = g_strconcat(root, API_PATH "/projects/", escaped, NULL);
    g_autoptr(Api) api = api_new(&dialect, options, base, error);
    if (!api || !api_look_up(api, "", "path_with_namespace", error))
        return NULL;
    /* The path may be an old one, by which nothing can be written. */
    g_autofree char *by_id = g_strdup_printf("%s" API_PATH "/projects/%" G_GINT64_FORMAT, root,
                                             json_integer(api_description(api), "id"));
    api_move(api, by_id);
    return g_steal_pointer(&api);
}

/* A feature's level is "private" for members, "public" for anyone, and "enabled" for those who can
 * see the project. */
static gboolean is_for_members(const Api *api, const char *level)
{
    json_object *project = api_description(api);
    return json_is(project, level, "private") ||
           (json_is(project, level, "enabled") && json_is(project, "visibility", "private"));
}

static gboolean packages_are_private(const Api *api)
{
    return is_for_members(api, "package_registry_access_level");
}

/* Only a maintainer's token may ask whether there is a site, and one for members cannot be looked
 * at. A saved history shows that it is ours, since the job saves only after it has passed here. */
static gboolean check_maker(Api *api, GError **error)
{
    g_autoptr(Shelf) shelf = gitlab_find_package(api, error);
    if (!shelf || shelf_newest(shelf))
        return shelf != NULL;
    g_autoptr(json_object) pages = api_get(api, "/pages", error);
    if (api_forgive(error, API_DENIED))
        return error_raise(error, ERROR_GATE,
                           "only a maintainer's token can tell whether %s has a Pages site; use "
                           "one, or set replace_site = true in cidash.ini",
                           api_project(api));
    if (!pages)
        return api_forgive_gone(error);
    return !json_count(json_get(pages, "deployments")) ||
           guard_refuse_replacing(api_project(api), error);
}

static gboolean check_site(Api *api, Store *history, const Settings *settings, GError **error)
{
    const char *audience = "a Pages site that is not for members only";
    gboolean is_private = is_for_members(api, "pages_access_level");
    if (!settings->publish_private && !is_private &&
        !(gitlab_hides_logs(api) ? guard_refuse_private(api_project(api), audience, error)
                                 : guard_private_runs(history, audience, error)))
        return FALSE;
    return settings->replace_site || check_maker(api, error);
}

const Provider gitlab_provider = {
    "gitlab", open_project, gitlab_walk, gitlab_find_package, packages_are_private, check_site};
