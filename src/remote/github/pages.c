/* Whether the dashboard may become a repository's Pages site. */
#include "readers/services/service.h"
#include "remote/github/parts.h"
#include "remote/guards.h"

#define OWN_WORKFLOW ".github/workflows/cidash.yml"

static gboolean is_false(json_object *value, const char *key)
{
    return json_get(value, key) && !json_true(value, key);
}

/* GITHUB_WORKFLOW_REF is OWNER/REPO/PATH@REF, of the workflow that runs this program. */
static gboolean is_own_workflow(const char *path)
{
    const char *running = g_getenv("GITHUB_WORKFLOW_REF");
    g_autofree char *part = g_strconcat("/", path ? path : "", "@", NULL);
    return g_strcmp0(path, OWN_WORKFLOW) == 0 || (running && strstr(running, part));
}

/* Leaves `maker` as it is unless the deployment succeeded. */
static gboolean find_deployer(Api *api, json_object *deployment, Maker *maker, GError **error)
{
    g_autofree char *path = g_strdup_printf("/deployments/%" G_GINT64_FORMAT "/statuses",
                                            json_integer(deployment, "id"));
    g_autoptr(json_object) statuses = api_get(api, path, error);
    for (gsize i = 0; i < json_count(statuses); i++) {
        if (!json_is(json_item(statuses, i), "state", "success"))
            continue;
        Match match;
        *maker = MAKER_OTHER;
        if (!FIND("/actions/runs/(\\d+)", json_string(json_item(statuses, i), "log_url"), &match))
            return TRUE;
        g_autofree char *run_path =
            g_strdup_printf(RUN_PATH, g_ascii_strtoll(match.groups[1].text, NULL, 10));
        g_autoptr(json_object) run = api_get(api, run_path, error);
        *maker = is_own_workflow(json_string(run, "path")) ? MAKER_CIDASH : MAKER_OTHER;
        return run || api_forgive_gone(error);
    }
    return statuses != NULL;
}

/* For a site that cannot be looked at, or has no front page: which workflow deployed it last? */
static gboolean find_last_deployer(Api *api, Maker *maker, GError **error)
{
    g_autoptr(json_object) deployments =
        api_get(api, "/deployments?environment=github-pages", error);
    for (gsize i = 0; i < json_count(deployments) && *maker == MAKER_NOBODY; i++)
        if (!find_deployer(api, json_item(deployments, i), maker, error))
            return FALSE;
    return deployments != NULL;
}

static gboolean check_maker(Api *api, json_object *pages, GError **error)
{
    Maker maker = MAKER_NOBODY;
    const char *url = json_string(pages, "html_url");
    gboolean is_visible = url && !is_false(pages, "public");
    if (is_visible && !guard_find_maker(api, url, &maker, error))
        return FALSE;
    if (maker == MAKER_NOBODY && json_is(pages, "build_type", "legacy"))
        maker = MAKER_OTHER;
    if (maker == MAKER_NOBODY && !find_last_deployer(api, &maker, error)) {
        if (!api_forgive(error, API_DENIED))
            return FALSE;
        api_tell(api, NEWS_WARNING,
                 "who deployed the site is unknown: the token lacks deployments: read");
        maker = is_visible ? MAKER_NOBODY : MAKER_OTHER;
    }
    return maker != MAKER_OTHER || guard_refuse_replacing(api_project(api), error);
}

static gboolean check_audience(Api *api, json_object *pages, Store *history, GError **error)
{
    const char *audience = "a public Pages site";
    if (is_false(api_description(api), "private"))
        return guard_private_runs(history, audience, error);
    return is_false(pages, "public") || guard_refuse_private(api_project(api), audience, error);
}

gboolean github_check_site(Api *api, Store *history, const Settings *settings, GError **error)
{
    g_autoptr(json_object) pages = api_get(api, "/pages", error);
    gboolean is_off = api_forgive(error, API_NOT_FOUND);
    if (is_off)
        api_tell(api, NEWS_WARNING,
                 "Pages is off: under Settings > Pages, set the source to GitHub Actions");
    else if (!pages && !api_forgive(error, API_DENIED))
        return FALSE;
    if (!settings->publish_private && !check_audience(api, pages, history, error))
        return FALSE;
    if (is_off || settings->replace_site)
        return TRUE;
    return check_maker(api, pages, error);
}
