/* Finds a repository on GitHub. */
#include "base/error.h"
#include "readers/services/service.h"
#include "remote/github/parts.h"

#define PUBLIC_API "https://api.github.com"
#define VERSION_HEADER "X-GitHub-Api-Version: "

static const Dialect dialect = {
    .name = "GitHub",
    .token_variables = {"GH_TOKEN", "GITHUB_TOKEN"},
    .token_header = "Authorization: Bearer ",
    .limit_header = "x-ratelimit-",
    .per_minute = 800, /* its secondary limit is 900 */
};

static gboolean is_repository_name(const char *name)
{
    return FIND("\\A\\w[\\w.-]*/(?!\\.\\.?\\z)[\\w.-]+\\z", name, NULL);
}

/* `server` is NULL unless the user named the repository by its page. */
static char *find_api_url(const ApiOptions *options, const char *server)
{
    if (options->url)
        return g_strdup(options->url);
    if (server)
        return g_ascii_strcasecmp(server, "https://github.com") == 0
                   ? g_strdup(PUBLIC_API)
                   : g_strconcat(server, "/api/v3", NULL);
    char *given = api_variable((const char *[]){"GITHUB_API_URL", NULL});
    return given ? given : g_strdup(PUBLIC_API);
}

static char *base_of(const char *url, const char *name)
{
    return g_strconcat(url, g_str_has_suffix(url, "/") ? "" : "/", "repos/", name, NULL);
}

/* An Enterprise Server before 3.21 rejects the current version. */
static gboolean look_up(Api *api, GError **error)
{
    api_set_header(api, VERSION_HEADER "2026-03-10");
    if (!api_look_up(api, "", "full_name", error) && api_forgive(error, API_REJECTED)) {
        api_set_header(api, VERSION_HEADER "2022-11-28");
        api_look_up(api, "", "full_name", error);
    }
    return !*error && (is_repository_name(api_project(api)) ||
                       error_fail(error, "%s does not answer as GitHub does", api_base(api)));
}

static Api *open_repository(const ApiOptions *options, const char *target, GError **error)
{
    Match page;
    gboolean is_page =
        FIND("\\A(https?://[^/]+)/([^/]+/[^/]+?)(?:\\.git)?(?:/.*)?\\z", target, &page);
    g_autofree char *server =
        is_page ? g_strndup(page.groups[1].text, page.groups[1].length) : NULL;
    g_autofree char *name =
        is_page ? g_strndup(page.groups[2].text, page.groups[2].length) : g_strdup(target);
    if (!is_repository_name(name)) {
        error_raise(error, ERROR_USAGE,
                    "name the repository as OWNER/REPO, or give a project's URL");
        return NULL;
    }
    g_autofree char *url = find_api_url(options, server);
    g_autofree char *base = base_of(url, name);
    g_autoptr(Api) api = api_new(&dialect, options, base, error);
    if (!api || !look_up(api, error))
        return NULL;
    /* Under an old name each request would cost a redirect too. */
    g_autofree char *present = base_of(url, api_project(api));
    api_move(api, present);
    return g_steal_pointer(&api);
}

static gboolean is_private(const Api *api)
{
    return json_true(api_description(api), "private");
}

const Provider github_provider = {"github",   open_repository,  github_walk, github_find_release,
                                  is_private, github_check_site};
