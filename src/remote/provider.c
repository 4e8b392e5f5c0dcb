#include "remote/provider.h"

#include "base/text.h"

static gboolean is_on_github(const char *url)
{
    g_autofree char *server = api_variable((const char *[]){"GITHUB_SERVER_URL", NULL});
    g_autofree char *own = server ? http_origin(server) : NULL;
    g_autofree char *origin = http_origin(url);
    return origin && (g_str_equal(origin, "https://github.com:443") || g_strcmp0(origin, own) == 0);
}

const Provider *provider_find(const char *name, const char *target)
{
    static const Provider *const all[] = {&github_provider, &gitlab_provider, &jenkins_provider};
    for (gsize i = 0; name && i < G_N_ELEMENTS(all); i++)
        if (g_str_equal(all[i]->name, name))
            return all[i];
    if (name)
        return NULL;
    if (!text_is_web_url(target) || is_on_github(target))
        return &github_provider;
    return strstr(target, "/job/") ? &jenkins_provider : &gitlab_provider;
}
